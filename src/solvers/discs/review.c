// What is done for the whole crowd now and then: sums, the check for a jam, and the choice of
// search.
#include "base/error.h"
#include "solvers/discs/crowd.h"

census crowd_take_census(crowd *crowd) {
    census sum = {.time = crowd->now.high};
    double mass = 0;
    for (size_t i = 0; i < crowd->count; i++) {
        const disc *ball = &crowd->discs[i];
        vec2 velocity = motion_now(crowd, ball).velocity;
        sum.kinetic += 0.5 * ball->state.mass * dot(velocity, velocity);
        sum.work += ball->state.work;
        mass += ball->state.mass;
    }
    crowd->peak_kinetic = greater(crowd->peak_kinetic, sum.kinetic);
    wall_pace walls = fastest_wall(crowd->scene->world, crowd->kinematics, crowd->now);
    crowd->law.press = greater(crowd->gravity, walls.accel);
    sum.carried = 0.5 * mass * walls.speed * walls.speed;
    crowd->until_census = 32 * (int64_t)crowd->count;
    return sum;
}

static bool report_jam(const crowd *crowd, int ball, jam_verdict verdict, carom_error *error) {
    for (size_t i = 0; i < crowd->count; i++) {
        ball = crowd->discs[i].rattle > crowd->discs[ball].rattle ? (int)i : ball;
    }
    const char *label = crowd->scene->balls[ball].label;
    bool is_crushed = verdict == JAM_CRUSHED;
    return report(error, CAROM_CUT_SHORT, "ball %d%s%s%s is %s at t = %.9g: the walls %s", ball,
                  label ? " (" : "", label ? label : "", label ? ")" : "",
                  is_crushed ? "crushed" : "squeezed", crowd->now.high,
                  is_crushed ? "have jammed the discs together"
                             : "come so near to jamming the discs that their collisions are too "
                               "many to follow");
}

bool crowd_check_for_jam(crowd *crowd, int ball, carom_error *error) {
    jam_verdict verdict = jam_judge(&crowd->jam, crowd_take_census(crowd), &crowd->law,
                                    crowd->scene->world, crowd->kinematics);
    if (verdict != JAM_TIGHT) {
        return verdict == JAM_NONE || report_jam(crowd, ball, verdict, error);
    }
    bool has_given = false;
    for (size_t i = 0; i < crowd->count; i++) {
        has_given |= make_room_for(&crowd->discs[i]);
    }
    if (has_given) {
        crowd_look_around(crowd);
    }
    return true;
}

static vec2 locate(void *context, int ball) {
    const crowd *crowd = context;
    return seen_from_grid(crowd, motion_now(crowd, &crowd->discs[ball])).position;
}

// Moves the cells with the balls' mean velocity, or stops them, if that halves the balls' speed
// through them. Cells that move also fall.
static bool choose_frame(crowd *crowd) {
    vec2 mean = {0, 0};
    for (size_t i = 0; i < crowd->count; i++) {
        vec2 velocity = motion_now(crowd, &crowd->discs[i]).velocity;
        mean = add_times(mean, 1 / (double)crowd->count, velocity);
    }
    double as_is = 0;
    double if_still = 0;
    double if_moving = 0;
    for (size_t i = 0; i < crowd->count; i++) {
        motion present = motion_now(crowd, &crowd->discs[i]);
        as_is += taxicab(seen_from_grid(crowd, present).velocity);
        if_still += taxicab(present.velocity);
        if_moving += taxicab(sub(present.velocity, mean));
    }
    if (2 * lesser(if_still, 2 * if_moving) >= as_is) {
        return false;
    }
    crowd->frame = if_still < 2 * if_moving
                       ? (grid_frame){0}
                       : (grid_frame){true, crowd->now, mean, crowd->rules.gravity};
    return true;
}

bool crowd_review_search(crowd *crowd, carom_error *error) {
    lull *lull = &crowd->lull;
    bool has_changed = lull->is_on;
    if (lull->is_on ? !lull_review(lull, crowd->now, crowd->candidates)
                    : !lull_consider(lull, &crowd->grid, crowd->now, crowd->candidates)) {
        return out_of_memory(error);
    }
    crowd->has_grid = !lull->is_on;
    if (crowd->has_grid) {
        has_changed |= grid_is_mostly_crossed(&crowd->grid) && choose_frame(crowd);
        if (!grid_review(&crowd->grid, locate, crowd, &has_changed)) {
            return out_of_memory(error);
        }
    }
    if (has_changed || lull->is_on) {
        crowd_look_around(crowd);
    }
    return true;
}

bool crowd_open_grid(crowd *crowd) {
    return grid_open(&crowd->grid, crowd->discs, crowd->count, locate, crowd);
}
