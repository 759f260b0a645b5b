// A ball on a parabola is known at any time without flying there. So its safe steps are all taken
// within one flight, and while the other walls are sure to be clear they look at one wall alone.
#include "solvers/flight/moving_lines.h"

#include "solvers/flight/constraints.h"

enum { MOST_LOOKS = 16 };

// Bounds reach this far beyond the likely crossing, as a multiple of the time to it.
#define OVERREACH 1.125

typedef struct line_search {
    line_list lines;
    int body;
    double resolution;
    int most_looks;
    // From the last look at all the walls: the one to be met first, and a bound on its gap's third
    // derivative, which holds for as long as no other can be met.
    int nearest;
    double jerk, clear;
} line_search;

static ALWAYS_INLINE gap nearest_gap(const line_search *among, const body_view *view) {
    const wall *wall = listed_line(&among->lines, among->nearest);
    gap g = line_gap(view, wall->normal, wall->offset, view->radius);
    return among->lines.is_inside && among->lines.is_inside[among->nearest] ? gap_negated(g) : g;
}

static inline bool pushes_alone(const ball_state *ball, const wall *wall) {
    return ball->flight.kind == FLIGHT_TURNING && active_wall_count(ball) == 1 &&
           ball->contacts->active_walls[0].wall == wall;
}

// The step's time is negative if the ball lingers at a wall, where it may have to rest.
static ALWAYS_INLINE safe_step look_at_all(const search *search, line_search *among,
                                           body_view *view, instant now, vec2 velocity,
                                           double limit) {
    workspace *workspace = search->workspace;
    const flight *flight = &search->ball->flight;
    line_view seen = {{view->position, view->velocity, view->accel, view->radius, view->rate_noise,
                       view->accel_noise, .just_crossed = among->lines.just_crossed},
                      .scale = {view->scale, view->scale_rate, view->scale_accel},
                      .near =
                          greater(search->length_tolerance, FAINT_GAP * workspace->scene->length),
                      .slow = idle_rate(workspace)};
    line_gaps gaps;
    meeting likely = find_line_gaps(&among->lines, &seen, &gaps);
    if (gaps.lingers) {
        return (safe_step){-1, false};
    }
    double horizon = lesser(OVERREACH * likely.time, limit);
    double own_jerk = 0;
    among->jerk = 0;
    if (among->body != STILL_BODY || flight->jerk > 0) {
        own_jerk = view_bound(view, workspace, flight, among->body, now, velocity, horizon);
        own_jerk += view->most_scale[2] * gaps.farthest;
        among->jerk = view->most_jerk + view->most_scale[2] * gaps.farthest;
        horizon = view->horizon;
    }
    among->nearest = likely.wall < 0 ? 0 : likely.wall;
    among->clear = 0;
    for (;; horizon *= 0.25) {
        double trial = lesser(likely.time, horizon);
        if (among->jerk == 0 || among->jerk * trial * trial * trial <= 6 * among->resolution) {
            return (safe_step){trial, likely.wall >= 0 && likely.time <= horizon};
        }
        line_steps steps = line_steps_within(&gaps, among->lines.count, among->jerk, horizon);
        if (4 * steps.first >= horizon) {
            among->nearest = steps.wall;
            if (pushes_alone(search->ball, listed_line(&among->lines, steps.wall))) {
                return safe_step_within(gaps.size[steps.wall], gaps.rate[steps.wall],
                                        gaps.accel[steps.wall], own_jerk, steps.second,
                                        among->resolution);
            }
            among->clear = steps.second - steps.first;
            return (safe_step){steps.first, false};
        }
    }
}

// The time is negative if the ball lingers at a wall from the start.
static ALWAYS_INLINE safe_step step_among(const search *search, line_search *among) {
    const ball_state *ball = search->ball;
    vec2 accel = ball->flight.accel;
    double ahead = 0;
    for (int look = 0; look < among->most_looks; look++) {
        instant now = look > 0 ? instant_after(ball->time, ahead) : ball->time;
        vec2 velocity = add_times(ball->velocity, ahead, accel);
        body_view view;
        view_at(&view, search->workspace, ball, among->body, now,
                parabola_at(ball->position, ball->velocity, accel, ahead), velocity);
        double left = ball->flight.duration - ahead;
        safe_step step = {-1, false};
        if (among->clear > 0) {
            gap g = nearest_gap(among, &view);
            if (g.rate < 0 && closing_time(g.size, g.rate, g.accel) < among->clear) {
                step = safe_step_within(g.size, g.rate, g.accel, among->jerk, among->clear,
                                        among->resolution);
                among->clear -= step.time;
            }
        }
        if (step.time < 0) {
            step = look_at_all(search, among, &view, now, velocity, left);
            among->lines.just_crossed = -1;
        }
        if (step.time < 0) {
            return (safe_step){look > 0 ? ahead : -1, false};
        }
        if (step.time >= left) {
            return (safe_step){INFINITY, false};
        }
        ahead += step.time;
        if (step.arrives) {
            return (safe_step){ahead, true};
        }
    }
    return (safe_step){ahead, false};
}

static bool takes_lines(const workspace *workspace, const ball_state *ball, int count) {
    return takes(workspace, FAST_MOVING_LINES) && count <= MOST_LINES &&
           constraint_count(ball) == 0;
}

static bool takes_mirrors(const workspace *workspace, const ball_state *ball, int count) {
    return workspace->world->region_count == 0 && !ball->surfaces &&
           takes_lines(workspace, ball, count);
}

// Looking further pays only if nothing else is likely to end the flight sooner.
static int most_looks(const workspace *workspace, const ball_state *ball, bool is_last) {
    bool is_alone = !workspace->scene->has_discs || workspace->scene->ball_count == 1;
    return is_last && is_alone && ball->flight.kind <= FLIGHT_STEADY ? MOST_LOOKS : 1;
}

double horizons_in_sight(const workspace *workspace, const ball_state *ball) {
    const world *world = workspace->world;
    return most_looks(workspace, ball,
                      world->is_convex && takes_mirrors(workspace, ball, world->wall_count));
}

bool search_mirror_lines(search *search, int index) {
    const world *world = search->workspace->world;
    const body *body = &world->bodies[index];
    int count = body->endless_count + body->finite_count;
    const wall *first = &world->walls[body->first_wall];
    // A body that moves holds one shape.
    if (!(index == STILL_BODY ? world->is_convex : acts_endless(world, first)) ||
        !takes_mirrors(search->workspace, search->ball, count)) {
        return false;
    }
    line_search among = {{first, .count = count, .just_crossed = -1},
                         .body = index,
                         .resolution = 0.25 * search->length_tolerance,
                         .most_looks = most_looks(search->workspace, search->ball,
                                                  world->is_convex || world->body_count == 2)};
    safe_step step = step_among(search, &among);
    if (step.time >= 0) {
        search_offer(search, step, END_NEARS, body->first_wall + among.nearest, 0);
    }
    return step.time >= 0;
}

bool search_soft_lines(search *search, const active_set *active_set, int index, double resolution) {
    const workspace *workspace = search->workspace;
    const wall *walls = workspace->world->walls;
    const contacts *contacts = search->ball->contacts;
    const formula *formula = &active_set->formula;
    const wall *first = &walls[formula->walls[0]];
    if (!active_set->region->is_plain_sum || active_set->region->deforms ||
        !wall_is_straight(first) || !takes_lines(workspace, search->ball, formula->wall_count)) {
        return false;
    }
    bool is_last =
        index == contacts->active_set_count - 1 && !workspace->has_mirrors && !workspace->deforms;
    line_search among = {{walls, formula->walls, active_set->is_inside, formula->wall_count,
                          contacts->just_crossed ? (int)(contacts->just_crossed - walls) : -1},
                         .body = first->body,
                         .resolution = resolution,
                         .most_looks = most_looks(workspace, search->ball, is_last)};
    safe_step step = step_among(search, &among);
    if (step.time >= 0) {
        search_offer(search, step, END_CROSSES, index, among.nearest);
    }
    return step.time >= 0;
}
