// Finding where a flight must end, so that no crossing is ever missed. Each search can only shorten
// the flight, whose accel and jerk are already set.
#ifndef SOLVERS_FLIGHT_SEARCH_H
#define SOLVERS_FLIGHT_SEARCH_H

#include "solvers/flight/contacts.h"
#include "solvers/flight/gap.h"

typedef struct search {
    workspace *workspace;
    ball_state *ball;
    double length_tolerance;
    int body; // the one that `view` is from, or -1
    body_view view;
    double sight; // the longest time for which bounds are worth taking
    double ahead; // how far into the flight the view is
} search;

// A safe step toward a wall, and what happens if it arrives. With END_WAYPOINT it does not close in
// on the wall's front.
typedef struct wall_step {
    double time;
    bool arrives;
    flight_ending ending;
} wall_step;

static inline wall_step clear_for(double time) {
    return (wall_step){time, false, END_WAYPOINT};
}

// Shortens the flight to the step, if that is shorter.
static inline void search_offer(search *search, safe_step step, flight_ending ending, int target,
                                int detail) {
    flight *flight = &search->ball->flight;
    if (step.time < flight->duration) {
        flight->duration = step.time;
        flight->ending = step.arrives ? (int)ending : END_WAYPOINT;
        flight->target = target;
        flight->detail = detail;
    }
}

static inline void search_stop_at(search *search, double time) {
    flight *flight = &search->ball->flight;
    search_offer(search, (safe_step){time, false}, END_WAYPOINT, flight->target, flight->detail);
}

static inline const body_view *search_view(search *search, int body) {
    if (search->body != body) {
        search->body = body;
        view_ahead(&search->view, search->workspace, search->ball, body,
                   search->ball->flight.duration);
        search_stop_at(search, search->view.horizon);
    }
    return &search->view;
}

static inline double mirror_resolution(const search *search) {
    return 0.25 * search->length_tolerance;
}

static ALWAYS_INLINE safe_step step_for(const search *search, gap g, double limit) {
    return gap_step(g, limit, mirror_resolution(search));
}

// For a point and a wall that is not straight.
static inline gap seeing_grazes(const search *search, gap g) {
    if (search->ball->radius == 0 && constraint_count(search->ball) == 0) {
        g.size = gap_closed_at_graze(g.size, g.rate, g.accel, search->length_tolerance);
    }
    return g;
}

// Whether a gap is either open or changing briskly, so that the ball cannot be coming to rest.
static inline bool is_brisk(const search *search, gap g) {
    const carom_scene *scene = search->workspace->scene;
    double near = greater(search->length_tolerance, FAINT_GAP * scene->length);
    double slow = IDLE_RATE * scene->speed;
    return g.size > near || (g.size >= -search->length_tolerance &&
                             g.rate * g.rate > fabs(g.accel) * near + slow * slow);
}

// The walls of the soft regions that the ball follows, and the ridges of their formulas.
void search_soft_walls(search *search);

// Mirrors and the other soft regions, for any flight and any motion.
void search_mirrors(search *search);
void search_shortlist(search *search, const wall_shortlist *shortlist);

// For a ball with a constraint, and the gap to another wall, which this may narrow. Returns whether
// that wall has been dealt with.
bool search_beside_slide(search *search, const wall *wall, gap *g);

// These five are in the present view, and need not look beyond `limit`.
wall_step step_to_wall(search *search, const wall *wall, double limit);
wall_step step_to_curve(search *search, const wall *wall, double limit);

// The same in less time, for a free ball whose last step was toward this piece.
wall_step close_in_on_curve(search *search, const wall *wall, double limit);

// How long the ball is sure to stay beyond a wall's ends, given its gaps to those.
double time_beyond(const search *search, const wall *wall, gap beyond[2], double limit);

// When it is just past the wall's ends, where constraints_review lets go and the wall is out of
// reach.
double time_past_ends(const search *search, const wall *wall, double limit);

// The ends of the mirrors that the ball slides on.
void search_slips(search *search);

#endif
