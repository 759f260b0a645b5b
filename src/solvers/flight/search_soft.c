#include "base/inlining.h"
#include "solvers/flight/constraints.h"
#include "solvers/flight/search.h"
#include "solvers/flight/soft.h"

static gap gap_sum(gap a, gap b) {
    return (gap){a.size + b.size, a.rate + b.rate, a.accel + b.accel, a.jerk + b.jerk};
}

// A misplaced crossing costs k times the error in energy, so soft walls are resolved far below
// the rounding of a position.
static double resolution(const search *search) {
    return search->slack * (1.0 / 1024);
}

// Where both parts of a TERM_MIN are deep, the other one may become the smaller.
static void search_ridges(search *search, const engagement *engagement, int index) {
    gap *values = search->pilot->term_depths;
    for (int i = 0; i < engagement->formula.term_count; i++) {
        term t = engagement->formula.terms[i];
        if (!engagement->is_deep[i]) {
            values[i] = (gap){0};
        } else if (t.kind == TERM_WALL) {
            values[i] = search->pilot->wall_depths[t.first];
        } else if (t.kind == TERM_SUM) {
            values[i] = gap_sum(values[t.first], values[t.second]);
        } else {
            bool second = engagement->takes_second[i];
            values[i] = values[second ? t.second : t.first];
            gap lead = gap_sum(values[second ? t.first : t.second], gap_negated(values[i]));
            lead.rate = denoised(lead.rate, 4 * search->view.rate_noise);
            lead.accel = denoised(lead.accel, 4 * search->view.accel_noise);
            // Two parts that hold the same walls are level for good.
            if (lead.size != 0 || lead.rate != 0 || lead.accel != 0) {
                safe_step step = gap_step(lead, search->mover->leg.duration, resolution(search));
                search_offer(search, step, LEG_SWITCHES, index, i);
            }
        }
    }
}

// A gap that stays shut could be cleared only in tiny steps. The ball leans on such a wall if it
// can push; on which side of any other it is hardly matters.
static void search_level_wall(search *search, engagement *engagement, int index, int i, gap g) {
    pilot *pilot = search->pilot;
    const wall *wall = engaged_wall(pilot, engagement, i);
    if (!engagement->is_inside[i] && soft_strength(pilot, engagement, i) > 0 &&
        holds_can_lean(pilot, search->mover, wall, g)) {
        search_offer(search, (safe_step){0, true}, LEG_LEANS, engagement->formula.walls[i], 0);
    } else {
        safe_step step = gap_step(g, search->mover->leg.duration, 1e-11 * pilot->scene->length);
        search_offer(search, step, LEG_CROSSES, index, i);
    }
}

// A round room that shrinks to a disc's size has reached it. For a disc at its very center, the
// gap of arc_gap only touches zero then, and shows no crossing.
static void search_fit(search *search, const wall *wall, int index, int i) {
    const view *view = search_view(search, wall->body);
    gap room = {view->scale * wall->radius - view->radius, view->scale_rate * wall->radius,
                view->scale_accel * wall->radius, view->most_scale[2] * wall->radius};
    safe_step step = gap_step(room, search->mover->leg.duration, resolution(search));
    search_offer(search, step, LEG_CROSSES, index, i);
}

static ALWAYS_INLINE void search_wall(search *search, engagement *engagement, int index, int i) {
    const wall *wall = engaged_wall(search->pilot, engagement, i);
    gap g = wall_gap(search_view(search, wall->body), wall);
    if (wall == search->mover->contacts->just_crossed) {
        g.size = 0;
    }
    if (engagement->is_inside[i]) {
        g = search->pilot->wall_depths[i] = gap_negated(g);
    } else if (wall_is_hollow(wall) && wall->body != STILL_BODY) {
        search_fit(search, wall, index, i);
    }
    if (is_held_by(search->mover, wall)) {
        return;
    }
    if (fabs(g.size) <= search->slack && g.jerk > 0 && is_level(search->pilot, g)) {
        search_level_wall(search, engagement, index, i, g);
        return;
    }
    safe_step step = gap_step(g, search->mover->leg.duration, resolution(search));
    search_offer(search, step, LEG_CROSSES, index, i);
}

// A convex room that stands still, and a ball on a parabola: the commonest case of all.
static void search_still_lines(search *search, const engagement *engagement, int index) {
    const mover *mover = search->mover;
    const wall *walls = search->pilot->world->walls;
    const wall *crossed = mover->contacts->just_crossed;
    parabolic_flight flight = {mover->position,
                               mover->velocity,
                               mover->leg.accel,
                               mover->radius,
                               rate_noise(search->pilot, taxicab(mover->velocity)),
                               accel_noise(mover->leg.accel),
                               crossed ? (int)(crossed - walls) : -1};
    meeting first = first_line_crossed(walls, engagement->formula.walls, engagement->is_inside,
                                       engagement->formula.wall_count, &flight);
    search_offer(search, (safe_step){first.time, true}, LEG_CROSSES, index, first.wall);
}

// The wall that ended the last leg goes first: it is likely to end this one too, and against a
// short leg the others are cleared at a glance.
static void search_any_walls(search *search, engagement *engagement, int index) {
    int count = engagement->formula.wall_count;
    for (int done = 0, i = engagement->likeliest; done < count; done++) {
        search_wall(search, engagement, index, i);
        i = i + 1 < count ? i + 1 : 0;
    }
    if (search->mover->leg.target == index) {
        engagement->likeliest = search->mover->leg.detail < count ? search->mover->leg.detail : 0;
    }
    if (!engagement->region->is_plain_sum) {
        search_ridges(search, engagement, index);
    }
}

// A pruned formula holds only within a square.
static void search_reach(search *search, const engagement *engagement) {
    const view *view = search_view(search, engaged_wall(search->pilot, engagement, 0)->body);
    vec2 inward = {1, 0};
    for (int side = 0; side < 4; side++, inward = left_of(inward)) {
        gap g = line_gap(view, inward, dot(inward, engagement->anchor) - engagement->reach, 0);
        safe_step step =
            gap_step(g, search->mover->leg.duration, 1e-3 * view->scale * engagement->reach);
        search_offer(search, step, LEG_REFORMS, 0, 0);
    }
}

void search_soft_walls(search *search) {
    const pilot *pilot = search->pilot;
    contacts *contacts = search->mover->contacts;
    bool is_parabola = search->mover->leg.flight <= FLIGHT_STEADY && contacts->hold_count == 0;
    for (int index = 0; index < contacts->engaged_count; index++) {
        engagement *engagement = &contacts->engaged[index];
        if (is_parabola && pilot->is_still && engagement->region->is_plain_sum &&
            engaged_wall(pilot, engagement, 0)->kind != WALL_ARC) {
            search_still_lines(search, engagement, index);
        } else {
            search_any_walls(search, engagement, index);
        }
        if (engagement->reach > 0) {
            search_reach(search, engagement);
        }
    }
    if (!is_parabola && soft_pins(search->pilot, search->mover)) {
        search_stop_at(search, 0);
    }
    contacts->just_crossed = NULL;
}
