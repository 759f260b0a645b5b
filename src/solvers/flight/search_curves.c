// A piece of a curve is hit only within a rectangle round it, between the normals at its ends, and
// where its gap closes. The ball is safe for as long as any of the three is sure to fail.
#include "geometry/curve_gap.h"
#include "geometry/piece_gap.h"
#include "solvers/flight/constraints.h"
#include "solvers/flight/search.h"

#define SHIELD_SHARE 0.999

// Whether the ball slides on a wall that runs into this one where the ball is.
static bool is_flush(const search *search, const wall *wall, gap g, double blur) {
    const ball_state *ball = search->ball;
    if (constraint_count(ball) == 0 || fabs(g.size) > 2 * search->length_tolerance + blur) {
        return false;
    }
    vec2 normal = touch_at(search->workspace, ball, wall, 0, ball->position).normal;
    for (int i = 0; i < constraint_count(ball); i++) {
        const struct wall *held = ball->contacts->constraints[i].wall;
        vec2 other = touch_at(search->workspace, ball, held, 0, ball->position).normal;
        if (held->body == wall->body && dot(normal, other) > 0 && !are_independent(normal, other)) {
            return true;
        }
    }
    return false;
}

// Whether a point is on the other face of a thin mirror, and so can reach this one only round an
// end. Within rounding of both, it is on the one that it last touched.
static bool is_on_other_face(search *search, const wall *wall, double size, double zone) {
    ball_state *ball = search->ball;
    if (ball->radius > 0 || wall->skin == 0) {
        return false;
    }
    const struct wall *last =
        ball->last_mirror < 0 ? wall : &search->workspace->world->walls[ball->last_mirror];
    bool was_there = last->kind == WALL_CURVE && last->piece == wall->piece &&
                     last->number == wall->number && last->side != wall->side;
    ball->last_mirror = was_there && size > zone ? -1 : ball->last_mirror;
    return size < (was_there ? zone : -zone);
}

static safe_step step_toward(const search *search, const wall *wall, const curve_approach *near,
                             gap g, double zone, double limit) {
    double tolerance = search->length_tolerance;
    bool is_behind = g.size < -zone;
    if (is_behind) { // it must come round to the front first
        g.size += 0.5 * zone;
        g = gap_negated(g);
    } else if (g.rate >= 0) { // rounding may have left it a little behind
        g.size = greater(g.size, 0);
    }
    safe_step step = gap_step(g, near->span, 0.25 * tolerance);
    if (step.arrives && step.time <= near->span && !is_behind) {
        return step;
    }
    // Near a center of curvature the span is short, but no gap closes faster than the ball moves.
    double time = greater((g.size - tolerance) / near->most_speed, lesser(step.time, near->span));
    if (!is_behind && !curve_deforms(wall)) {
        // It stops a little short of the shield, which may be the wall itself.
        gap shield = curve_shield_gap(&search->view, wall, near);
        time = shield.size < -tolerance
                   ? time
                   : greater(SHIELD_SHARE * gap_step(shield, 2 * limit, tolerance).time, time);
    }
    return (safe_step){time, false};
}

// Whether a bend that is too tight for the ball may have travelled in past an end of the piece. The
// ball can then touch it from beyond that end.
static bool may_hide_bend(const body_view *view, const wall *wall) {
    struct wall now = wall_when(wall, view->time);
    bool may = false;
    for (int s = -1; curve_deforms(wall) && view->radius > 0 && s <= 1; s += 2) {
        double stretch = 1 + curvature_of(curve_at(&now, s)) * view->radius / view->scale;
        may |= stretch >= 0 && stretch < NEAR_FIT;
    }
    return may;
}

// A short last step well within the piece needs no look at its ends afterwards.
static wall_step step_within(const search *search, const wall *wall, safe_step step,
                             bool is_mid_way) {
    const body_view *view = &search->view;
    double length = view->scale * taxicab(sub(wall->to, wall->from));
    bool hits = step.arrives && is_mid_way && step.time * view->most_speed < 1e-4 * length;
    return (wall_step){step.time, step.arrives, hits ? END_HITS : END_NEARS};
}

// For a free ball beside the piece that does not linger there. The time is negative for any other.
static wall_step step_briskly(search *search, const wall *wall, double limit) {
    const body_view *view = &search->view;
    double zone = touching_zone(search->length_tolerance, search->ball->radius);
    piece_gap found;
    if (!takes(search->workspace, FAST_MOVING_LINES) || constraint_count(search->ball) > 0 ||
        !find_piece_gap(view, wall, zone, &found) || !is_brisk(search, found.gap) ||
        (!found.is_behind && is_on_other_face(search, wall, found.gap.size, zone))) {
        return clear_for(-1);
    }
    safe_step step = brisk_step(seeing_grazes(search, found.gap), limit, mirror_resolution(search));
    if (found.is_behind || (found.gap.rate > 0 && !step.arrives)) {
        return clear_for(step.time);
    }
    return step_within(search, wall, step, found.is_mid_way);
}

wall_step step_to_curve(search *search, const wall *wall, double limit) {
    const body_view *view = &search->view;
    const ball_state *ball = search->ball;
    double tolerance = search->length_tolerance;
    double blur = curve_blur(view);
    double zone = touching_zone(tolerance, ball->radius) + blur;
    curve_clearance outside = curve_clearance_of(view, wall, 4 * (tolerance + blur), limit);
    double clear = outside.time;
    gap beyond[2];
    if (clear >= limit || outside.is_far) {
        return (wall_step){clear, false, END_NEARS};
    }
    wall_step brisk = step_briskly(search, wall, limit);
    if (brisk.time >= 0) {
        return clear > brisk.time ? (wall_step){clear, false, END_NEARS} : brisk;
    }
    if (!curve_end_gaps(view, wall, beyond)) {
        // It is too tight for the disc, at least until it has had time to change.
        double change = curve_approach_of(view, wall).most_speed - view->most_speed;
        return clear_for(greater(TIGHT_CHANGE * ball->radius / change, clear));
    }
    double beside = time_beyond(search, wall, beyond, limit);
    if (beside > 0 && !may_hide_bend(view, wall)) {
        return clear_for(greater(clear, beside));
    }
    curve_approach near = curve_approach_of(view, wall);
    gap g = near.gap;
    // In a tight bend, a disc between the ends may have no foot.
    if (near.excess > 1.5 * tolerance) {
        return clear_for(
            curve_time_apart(view, wall, greater(near.span, clear), limit, tolerance + blur));
    }
    if (is_on_other_face(search, wall, g.size, zone) || is_flush(search, wall, g, blur)) {
        return clear_for(time_past_ends(search, wall, limit));
    }
    if (constraint_count(ball) > 0 && search_beside_slide(search, wall, &g)) {
        return clear_for(near.span);
    }
    if (is_only_a_brush(g.size, g.rate, g.accel, tolerance + blur)) {
        g.rate = 0;
    }
    if (g.size >= -zone && g.size <= tolerance + blur && g.jerk > 0 &&
        constraints_can_rest(search->workspace, ball, wall, g)) {
        return (wall_step){0, search->ahead == 0, END_RESTS};
    }
    safe_step step = step_toward(search, wall, &near,
                                 curve_has_cusp(wall) ? g : seeing_grazes(search, g), zone, limit);
    if (!step.arrives && step.time >= near.span) {
        clear = curve_time_apart(view, wall, greater(step.time, clear), limit, tolerance + blur);
    }
    return clear > step.time ? clear_for(clear) : (wall_step){step.time, step.arrives, END_NEARS};
}

// The piece's rectangle and ends cannot lengthen the step of a ball that is running into it.
wall_step close_in_on_curve(search *search, const wall *wall, double limit) {
    const body_view *view = &search->view;
    if (curve_deforms(wall) && view->radius == 0 && wall->skin == 0) {
        curve_approach near = curve_approach_of(view, wall);
        if (near.excess < 0 && near.gap.rate < 0 && is_brisk(search, near.gap)) {
            safe_step step = step_toward(search, wall, &near, seeing_grazes(search, near.gap),
                                         search->length_tolerance, limit);
            return step_within(search, wall, step,
                               near.excess < -0.01 * view->scale * norm(sub(wall->to, wall->from)));
        }
    }
    wall_step step = step_briskly(search, wall, limit);
    return step.time < 0 ? step_to_curve(search, wall, limit) : step;
}
