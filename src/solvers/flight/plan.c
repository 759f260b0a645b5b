// Planning a flight: freeze the contacts, then find how long they stay as they are.
#include "solvers/flight/active_sets.h"
#include "solvers/flight/circle.h"
#include "solvers/flight/constraints.h"
#include "solvers/flight/flight.h"
#include "solvers/flight/look.h"
#include "solvers/flight/ray.h"
#include "solvers/flight/search.h"
#include "solvers/flight/stepper.h"
#include "solvers/flight/surfaces.h"

static void search_ray(search *search) {
    const workspace *workspace = search->workspace;
    ball_state *ball = search->ball;
    ray ray = ray_of(workspace, ball);
    ray.normal = &ball->flight.normal;
    meeting hit = ray_search(workspace, ball, &ray, ball->flight.duration);
    search_offer(search, (safe_step){hit.time, hit.wall >= 0}, ending_at(hit),
                 wall_aimed_at(workspace, ball, hit), 0);
}

// Whether the depth formulas, the constraints and the friction are as they were, a time `ahead`
// into the flight.
static bool contacts_last(workspace *workspace, const ball_state *ball, double ahead) {
    if (workspace->deforms && ball->contacts && !formulas_last(workspace, ball, ahead)) {
        return false;
    }
    if ((constraint_count(ball) == 0 && ball->flight.grip != GRIP_STICKS) ||
        ball->flight.kind != FLIGHT_CURVED) {
        return true;
    }
    flight_point state = flight_state(workspace, ball, ahead);
    load load = load_at(workspace, ball, ahead, state.position, state.velocity);
    return constraints_margin(workspace, ball, &load) >= 0 && load.reserve >= 0 &&
           !constraints_meet_again(workspace, ball, ahead, &state);
}

// These changes come with no bounds of their own, so bisection finds them.
static void search_lapses(workspace *workspace, ball_state *ball) {
    double early = 0;
    double late = ball->flight.duration;
    if (contacts_last(workspace, ball, late)) {
        return;
    }
    for (int halvings = 0; halvings < 50; halvings++) {
        double middle = 0.5 * (early + late);
        *(contacts_last(workspace, ball, middle) ? &early : &late) = middle;
    }
    ball->flight.duration = late;
    ball->flight.ending = END_LAPSES;
}

static ALWAYS_INLINE void plan(workspace *workspace, ball_state *ball,
                               const wall_shortlist *shortlist) {
    if (ball->is_out) {
        ball_coast(ball, (vec2){0, 0}, INFINITY);
        return;
    }
    if (ball->surfaces) {
        review_passages(workspace, ball);
    }
    flight *flight = &ball->flight;
    *flight = (struct flight){.duration = shortlist ? shortlist->time : INFINITY,
                              .target = flight->target};
    if (constraint_count(ball) > 0) {
        constraints_review(workspace, ball);
    }
    flight_describe(workspace, ball);
    double described = flight->duration;
    search search;
    search.workspace = workspace;
    search.ball = ball;
    search.length_tolerance = length_tolerance_at(workspace, ball->position);
    search.body = -1;
    search.ahead = 0;
    search.sight = flight->kind == FLIGHT_SERIES ? described : 0.5 * described;
    // Each look has bounds of its own, which a long flight does not loosen.
    if (workspace->world->is_convex && workspace->world->region_count == 0 && !shortlist &&
        !ball->surfaces && flight->kind != FLIGHT_SERIES && may_look_further(workspace, ball)) {
        flight->duration *= MOST_LOOKS;
    }
    if (ball->contacts) {
        search_soft_walls(&search);
    }
    bool may_hit = workspace->has_mirrors && !follows_every_wall(workspace, ball);
    if (shortlist) {
        search_shortlist(&search, shortlist);
    } else if (may_hit && flies_a_ray(workspace, ball)) {
        search_ray(&search);
    } else if (may_hit && !(flight->kind == FLIGHT_CIRCLE && search_circle(&search))) {
        search_mirrors(&search);
    }
    if (constraint_count(ball) > 0) {
        search_slips(&search);
    }
    if (ball->surfaces) {
        search_surfaces(&search);
    }
    if ((ball->contacts || flight->grip == GRIP_STICKS) &&
        !takes(workspace, FAST_ENDLESS_FLIGHTS) && isfinite(flight->duration)) {
        search_lapses(workspace, ball);
    }
    if (flight->duration < BRIEF_SPAN * described) {
        stepper_check_brief(workspace, ball);
    }
}

void ball_plan(workspace *workspace, ball_state *ball) {
    plan(workspace, ball, NULL);
}

void ball_plan_among(workspace *workspace, ball_state *ball, const wall_shortlist *shortlist) {
    plan(workspace, ball, shortlist);
}
