#include "solvers/flight/ray_run.h"

#include "solvers/flight/bounce.h"
#include "solvers/flight/ray.h"

static void aim_at(leg *leg, meeting next) {
    leg->duration = next.time;
    leg->target = next.wall;
    leg->ending = next.wall >= 0 ? LEG_HITS : LEG_WAYPOINT;
}

// The speed stays as it is, so rules with room to spare settle at once that no bounce is special.
static int run_rally(pilot *pilot, mover *mover, double until, int most) {
    double speed = taxicab(mover->velocity);
    rally_rules rules = {.least_time = 1e-5 * pilot->scene->length / speed,
                         .least_kick = 1e-2 * (speed + pilot->scene->speed),
                         .most_depth = 0.5 * pilot->world->slack,
                         .radius = mover->radius,
                         .usual_speed = pilot->scene->speed,
                         .measures_path = pilot->measures_path};
    if (!is_brisk(pilot, times(1.5, mover->velocity), rules.least_kick / 3) ||
        is_stall(pilot, times(0.5, mover->velocity), mover->radius, rules.least_time)) {
        return 0;
    }
    rally rally = {mover->position, mover->velocity, mover->time, .path = mover->free_path};
    int bounces = rally_play(pilot->lines, pilot->pair_count, &rules, until, most, &rally);
    if (bounces > 0) {
        mover->position = rally.position;
        mover->velocity = rally.velocity;
        mover->time = rally.time;
        mover->free_path = rally.path;
        mover->stalls = 0;
        mover->last_mirror = rally.last_wall;
        aim_at(&mover->leg, rally.next);
        pilot->tally.peak_kinetic =
            greater(0.5 * mover->mass * rally.top_speed_squared, pilot->tally.peak_kinetic);
    }
    return bounces;
}

__attribute__((flatten)) static int run_anywhere(pilot *pilot, mover *mover, double until,
                                                 int most) {
    struct mover ball = *mover; // a copy that can stay in registers
    int bounces = 0;
    while (bounces < most && ball.leg.ending == LEG_HITS && !mover_reaches(&ball, until)) {
        double duration = ball.leg.duration;
        vec2 place = add_times(ball.position, duration, ball.velocity);
        touch touch = touch_scaled(&pilot->world->walls[ball.leg.target], place, 1, ball.radius);
        double rate = dot(touch.normal, ball.velocity);
        if (rate >= 0 || !is_brisk(pilot, ball.velocity, restitution_of(pilot, &ball) * rate) ||
            has_overshot(pilot, place, &touch) ||
            is_stall(pilot, ball.velocity, ball.radius, duration)) {
            break;
        }
        if (pilot->measures_path) {
            ball.free_path += duration * norm(ball.velocity);
        }
        note_kinetic(pilot, ball.mass, ball.velocity);
        ball.position = place;
        ball.time = instant_after(ball.time, duration);
        ball.stalls = 0;
        ball.last_mirror = ball.leg.target;
        reflect(pilot, &ball, &touch, rate);
        bounces++;
        ray ray = ray_of(pilot, &ball);
        aim_at(&ball.leg, ray_search(pilot, mover, &ray, INFINITY));
    }
    *mover = ball;
    return bounces;
}

int ray_run(pilot *pilot, mover *mover, double until, int most) {
    bool can_rally = pilot->is_flat && pilot->pair_count > 0 && !mover->contacts &&
                     restitution_of(pilot, mover) == 1;
    int bounces =
        can_rally && mover->leg.ending == LEG_HITS ? run_rally(pilot, mover, until, most) : 0;
    bounces = bounces > 0 ? bounces : run_anywhere(pilot, mover, until, can_rally ? 1 : most);
    pilot->tally.bounces += bounces;
    return bounces;
}
