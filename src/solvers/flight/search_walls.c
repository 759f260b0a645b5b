// A wall is hit only from its free side and between its ends. Both conditions are gaps, and the
// ball is safe for as long as either is sure to fail.
#include "geometry/curve_gap.h"
#include "solvers/flight/constraints.h"
#include "solvers/flight/search.h"

// False if the ball can touch the wall nowhere.
static inline bool end_gaps(const body_view *view, const wall *wall, gap beyond[2]) {
    if (wall->kind == WALL_CURVE) {
        return curve_end_gaps(view, wall, beyond);
    }
    wall_end ends[2];
    wall_ends(wall, ends);
    for (int i = 0; i < 2; i++) {
        beyond[i] = line_gap(view, ends[i].normal, ends[i].offset, 0);
    }
    return true;
}

double time_beyond(const search *search, const wall *wall, gap beyond[2], double limit) {
    double times[2];
    for (int i = 0; i < 2; i++) {
        // Stopping just short of the end leaves time for a hit that rounding has put beyond it.
        beyond[i].size -= 0.75 * search->length_tolerance;
        times[i] = beyond[i].size > mirror_resolution(search)
                       ? step_for(search, beyond[i], limit).time
                       : 0;
    }
    return wall_is_wide(wall) ? lesser(times[0], times[1]) : greater(times[0], times[1]);
}

double time_past_ends(const search *search, const wall *wall, double limit) {
    gap beyond[2];
    bool has_ends = end_gaps(&search->view, wall, beyond);
    for (int end = 0; has_ends && end < 2; end++) {
        // For a ball that stays at the very end, a look after each flight is enough.
        bool stays =
            constraint_count(search->ball) == 2 || is_level(search->workspace, beyond[end]);
        bool is_pinned = stays && beyond[end].size > -4 * search->length_tolerance;
        if (beyond[end].size < 3 * search->length_tolerance && !is_pinned) {
            beyond[end].size -= 4 * search->length_tolerance;
            limit = lesser(step_for(search, gap_negated(beyond[end]), limit).time, limit);
        }
    }
    return limit;
}

// Far from where it began, rounding outgrows the thickness of a segment. The face behind the one
// that a point last touched then seems to touch it too, but can be hit only from round an end.
static bool is_back_face(search *search, const wall *wall, double size, double zone) {
    ball_state *ball = search->ball;
    const struct wall *last =
        ball->last_mirror < 0 ? wall : &search->workspace->world->walls[ball->last_mirror];
    if (ball->radius > 0 || last == wall || last->number != wall->number ||
        last->kind != WALL_EDGE || wall->kind != WALL_EDGE ||
        dot(last->normal, wall->normal) > -0.5) {
        return false;
    }
    ball->last_mirror = size > zone ? -1 : ball->last_mirror;
    return fabs(size) <= zone && wall_excess(wall, search->view.position, search->view.scale) <=
                                     2 * search->length_tolerance;
}

// A ball that runs along a wall stops to be put back on it before it can creep far behind.
static safe_step step_along(const search *search, gap g, double limit) {
    double zone = touching_zone(search->length_tolerance, search->ball->radius);
    safe_step step = step_for(search, g, limit);
    double creeping = guarded_closing_time(g.size, 0, search->view.rate_noise, zone);
    return g.size < -0.55 * zone  ? (safe_step){0, true}
           : creeping < step.time ? (safe_step){creeping, false}
                                  : step;
}

wall_step step_to_wall(search *search, const wall *wall, double limit) {
    if (wall->kind == WALL_CURVE) {
        return step_to_curve(search, wall, limit);
    }
    const workspace *workspace = search->workspace;
    double tolerance = search->length_tolerance;
    gap g = wall_gap(&search->view, wall);
    double zone = touching_zone(tolerance, search->ball->radius);
    bool is_endless = acts_endless(workspace->world, wall);
    if (!is_endless && is_back_face(search, wall, g.size, zone)) {
        return clear_for(time_past_ends(search, wall, limit));
    }
    if (constraint_count(search->ball) > 0 && search_beside_slide(search, wall, &g)) {
        return clear_for(limit);
    }
    if (is_only_a_brush(g.size, g.rate, g.accel, tolerance)) {
        g.rate = 0;
    }
    safe_step step;
    flight_ending ending = END_NEARS;
    if (g.size < -zone && !is_endless) {
        g.size += 0.5 * zone; // behind the wall: it must come round to the front first
        step = (safe_step){step_for(search, gap_negated(g), limit).time, false};
        ending = END_WAYPOINT;
    } else if (g.jerk > 0 && g.size <= greater(tolerance, FAINT_GAP * workspace->scene->length) &&
               wall->region < 0 && constraints_can_rest(search->workspace, search->ball, wall, g)) {
        step = (safe_step){0, search->ahead == 0};
        ending = END_RESTS;
    } else if (g.size <= tolerance && g.rate == 0 && !is_endless) {
        step = step_along(search, g, limit);
    } else {
        step = step_for(search, wall->kind == WALL_ARC ? seeing_grazes(search, g) : g, limit);
    }
    if (step.time < limit && !is_endless && wall_has_ends(wall)) {
        gap beyond[2];
        end_gaps(&search->view, wall, beyond);
        double clear = time_beyond(search, wall, beyond, limit);
        if (clear > step.time) {
            return clear_for(clear);
        }
    }
    return (wall_step){step.time, step.arrives, ending};
}

void search_slips(search *search) {
    for (int i = 0; i < constraint_count(search->ball); i++) {
        const wall *wall = search->ball->contacts->constraints[i].wall;
        if (wall->region < 0 && !acts_endless(search->workspace->world, wall) &&
            wall_has_ends(wall)) {
            search_view(search, wall->body);
            search_stop_at(search, time_past_ends(search, wall, search->ball->flight.duration));
        }
    }
}
