// Walls that run beside the one that a ball slides on, closer than rounding can tell apart.
#include "solvers/flight/constraints.h"
#include "solvers/flight/search.h"

// The wall that the ball slides on, if this one is flush with it there, or is its back.
static const wall *flush_with(const search *search, const wall *wall, gap g) {
    const ball_state *ball = search->ball;
    const carom_scene *scene = search->workspace->scene;
    if (fabs(g.size) > (2 * SEGMENT_SKIN + 1) * search->length_tolerance ||
        fabs(g.rate) > idle_rate(search->workspace) ||
        fabs(g.accel) * scene->length > LEAST_PULL * scene->speed * scene->speed) {
        return NULL;
    }
    vec2 normal = touch_at(search->workspace, ball, wall, 0, ball->position).normal;
    for (int i = 0; i < constraint_count(ball); i++) {
        const struct wall *held = ball->contacts->constraints[i].wall;
        if (!are_independent(normal,
                             touch_at(search->workspace, ball, held, 0, ball->position).normal)) {
            return held;
        }
    }
    return NULL;
}

static double step_between(const search *search, const wall *wall, const struct wall *held,
                           double ahead) {
    const ball_state *ball = search->ball;
    vec2 place = parabola_at(ball->position, ball->velocity, ball->flight.accel, ahead);
    touch own = touch_at(search->workspace, ball, wall, ahead, place);
    touch other = touch_at(search->workspace, ball, held, ahead, place);
    return own.gap - copysign(1, dot(own.normal, other.normal)) * other.gap;
}

// A bound could clear a gap that stays shut only in tiny steps. But both walls are smooth over the
// flight, so if they still agree to rounding at a few times in it, they do at all times.
static double time_flush(const search *search, const wall *wall, const struct wall *held) {
    enum { LOOKS = 3 };
    double time = search->ball->flight.duration;
    double first = step_between(search, wall, held, 0);
    for (int look = LOOKS; look > 0; look--) {
        double change = step_between(search, wall, held, time * look / LOOKS) - first;
        if (fabs(change) > 0.25 * search->length_tolerance) {
            time *= 0.25;
            look = LOOKS + 1;
        }
    }
    return time;
}

bool search_beside_slide(search *search, const wall *wall, gap *g) {
    const ball_state *ball = search->ball;
    double tolerance = search->length_tolerance;
    const struct wall *held = flush_with(search, wall, *g);
    if (held) {
        search_stop_at(search, g->jerk > 0 ? time_flush(search, wall, held) : INFINITY);
        return true;
    }
    held = ball->contacts->constraints[0].wall;
    if (ball->radius > 0 || constraint_count(ball) > 1 || g->size < -2 * tolerance ||
        (wall_is_straight(wall) && wall_is_straight(held))) {
        return false;
    }
    double cosine = dot(touch_at(search->workspace, ball, wall, 0, ball->position).normal,
                        touch_at(search->workspace, ball, held, 0, ball->position).normal);
    double opening =
        curvature_at(search->workspace, ball, wall) + curvature_at(search->workspace, ball, held);
    const surface *surface = surface_of(search->workspace->scene, wall);
    if (cosine < 0 && opening > 0 && !surface->gate && surface->law != SURFACE_GLASS) {
        // Two walls that touch leave a point no way through, though the gap never changes sign.
        g->size =
            g->size < -tolerance ? g->size : greater(g->size - 0.5 * STALL_LENGTH * tolerance, 0);
    } else if (g->size <= tolerance && cosine < CUSP_SINE * CUSP_SINE - 1) {
        // This is the other face of a spike, which the point passes behind.
        g->size += 3 * tolerance;
        search_stop_at(search, gap_step(*g, ball->flight.duration, 0.25 * tolerance).time);
        return true;
    }
    return false;
}
