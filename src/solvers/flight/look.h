// A ball on a parabola or a series is known at any time without flying there. So its safe steps
// toward a body are all taken within one flight. A look at all the body's walls finds the nearest,
// and while the others are sure to be clear, the steps close in on that one alone.
#ifndef SOLVERS_FLIGHT_LOOK_H
#define SOLVERS_FLIGHT_LOOK_H

#include "solvers/flight/contacts.h"
#include "solvers/flight/series_flight.h"

enum { MOST_LOOKS = 16 };

// Its times count from that of the search's view.
typedef struct look {
    search *search;
    wall_step step;      // the shortest
    int wall;            // the one that it is for
    double clear;        // no other can be met before this
    double reach;        // in steps: `clear` is not worth finding beyond it
    const wall *ellipse; // the first quarter of the last one that was taken whole
} look;

static inline void look_note(look *look, wall_step step, int wall) {
    if (step.time < look->step.time) {
        look->clear = lesser(look->step.time, step.arrives ? step.time : look->reach * step.time);
        look->step = step;
        look->wall = wall;
    } else {
        look->clear = lesser(step.time, look->clear);
    }
}

// The stretch over which to time several lines: one in which the bounds' error stays well within
// the scene, since they lose in proportion to it.
static inline double line_horizon(const look *look, const body *body) {
    const body_view *view = &look->search->view;
    double length = look->search->workspace->scene->length;
    double jerk = view->most_jerk + view->most_scale[2] * box_magnitude(body->bounds);
    double horizon = lesser(look->clear, jerk > 0 ? 2 * look->search->sight : INFINITY);
    while (jerk * (horizon * horizon * horizon) > length) {
        horizon *= 0.75;
    }
    return horizon;
}

static ALWAYS_INLINE void open_line_list(line_list *list, const search *search, const wall *walls) {
    const carom_scene *scene = search->workspace->scene;
    list->count = 0;
    list->walls = walls;
    list->numbers = NULL;
    list->slabs = NULL;
    list->near = greater(search->length_tolerance, FAINT_GAP * scene->length);
    list->slow = IDLE_RATE * scene->speed;
    list->length = scene->length;
    list->length_tolerance = search->length_tolerance;
}

// For the nearest of several lines, which was timed over a horizon that may be far longer.
static ALWAYS_INLINE safe_step step_to_nearest(gap g, const line_times *times, double horizon,
                                               double resolution) {
    if (g.jerk == 0) {
        return (safe_step){times->first, times->first < horizon};
    }
    if (times->first > 0.25 * horizon) {
        return (safe_step){times->first, false};
    }
    safe_step step = closing_step(g.size, g.rate, g.accel, g.jerk, horizon, resolution);
    return step.time >= 0 ? step
                          : safe_step_within(g.size, g.rate, g.accel, g.jerk, horizon, resolution);
}

// Looking further pays only if no collision is likely to end the flight sooner.
static inline bool may_look_further(const workspace *workspace, const ball_state *ball) {
    return takes(workspace, FAST_MOVING_LINES) &&
           (ball->flight.kind <= FLIGHT_STEADY || ball->flight.kind == FLIGHT_SERIES) &&
           constraint_count(ball) == 0 && ball->flight.grip != GRIP_STICKS &&
           (!workspace->scene->has_discs || workspace->scene->ball_count == 1);
}

// For a flight that gets no other.
static inline look first_look(search *search, int body) {
    search_view(search, body);
    double limit = search->ball->flight.duration;
    return (look){search, clear_for(limit), .clear = limit, .reach = 1};
}

typedef void look_at_all(look *look, void *walls);

// The step toward the nearest wall alone; negative if that needs a look at all. It may then lower
// the horizon for that look.
typedef wall_step close_in(look *look, void *walls, double *horizon);

static ALWAYS_INLINE wall_step close_in_on_gap(const look *look, gap g, double resolution,
                                               double *horizon) {
    safe_step step = closing_step(g.size, g.rate, g.accel, g.jerk, look->clear, resolution);
    if (step.time < 0 && look->clear > 0.5 * look->step.time &&
        g.size > FAINT_GAP * look->search->workspace->scene->length) {
        step = safe_step_within(g.size, g.rate, g.accel, g.jerk, look->clear, resolution);
    }
    if (step.time < 0 && g.rate < 0) {
        *horizon = lesser(1.5 * g.size / -g.rate + 1e-3 * *horizon, *horizon);
    }
    return (wall_step){step.time, step.arrives, look->step.ending};
}

// Whether the bounds on the walls are too loose for one step across the room. An index needs them
// far tighter, or it offers many walls.
static inline bool needs_inner_circle(const body_view *view, const body *body) {
    double radius = view->scale * body->inner_radius;
    double speed = taxicab(view->velocity);
    double jerk = view->most_jerk + view->most_scale[2] * body->inner_radius;
    return jerk * radius * radius > (body->index ? 1e-3 : 0.15) * speed * speed * speed;
}

// When the ball is sure to be within the room's inner circle, where no wall needs a look.
typedef struct stay {
    double from, to;
} stay;

static inline stay stay_in_circle(const body_view *view, const body *body) {
    double radius = view->scale * body->inner_radius;
    gap g = inner_circle_gap(view, body);
    if (g.rate <= 0 && g.size <= 0.1 * radius) {
        return (stay){0, 0};
    }
    double to = safe_step_within(g.size, g.rate, g.accel, g.jerk, view->unturned_horizon,
                                 0.25 * INNER_MARGIN * radius)
                    .time;
    double least_accel = g.accel - g.jerk * to * (1.0 / 3);
    return (stay){g.size > 0 ? 0 : closing_time(-g.size, -g.rate, -least_accel), to};
}

// Whether the bounds for a body's walls are much the same for any horizon.
static inline bool has_steady_bounds(const body *body, const flight *flight) {
    return !body->turns && flight->jerk == 0 &&
           (body->is_polygonal ? body->is_uniform || !body->index
                               : body->is_uniform && taxicab(flight->accel) == 0);
}

// From a time `ahead` into the flight, before which the body is clear. In the result the step
// counts from the flight's start.
static ALWAYS_INLINE look follow_body(search *search, int body, double ahead, look_at_all *at_all,
                                      close_in *at_nearest, void *walls) {
    workspace *workspace = search->workspace;
    const ball_state *ball = search->ball;
    const flight *flight = &ball->flight;
    body_view *view = &search->view;
    const struct body *own = &workspace->world->bodies[body];
    double sight = has_steady_bounds(own, flight) ? INFINITY : search->sight;
    look look = {search, .reach = own->index ? 2 : DBL_MAX};
    double after_circle = INFINITY; // the horizon of the look that follows a step across it
    search->body = -1;
    for (int looks = 0; looks < MOST_LOOKS; looks++) {
        instant now = ahead > 0 ? instant_after(ball->time, ahead) : ball->time;
        const pose *pose = moving_pose_at(workspace, body, now);
        vec2 position = parabola_at(ball->position, ball->velocity, flight->accel, ahead);
        vec2 velocity = add_times(ball->velocity, ahead, flight->accel);
        vec2 accel = flight->accel;
        if (flight->kind == FLIGHT_SERIES && ahead > 0) {
            series_point point = series_point_at(workspace, ball, ahead);
            position = point.position, velocity = point.velocity, accel = point.accel;
        }
        view_move(view, pose, position, velocity, accel);
        double left = flight->duration - ahead;
        double horizon = lesser(sight, left);
        search->ahead = ahead;
        bool closes_in = look.step.ending != END_WAYPOINT && look.clear > 0;
        look.step = closes_in ? at_nearest(&look, walls, &horizon) : clear_for(-1);
        if (look.step.time < 0) {
            horizon = lesser(after_circle, horizon);
            view_bound(view, true, workspace, ball, body, pose, now, velocity, accel, horizon);
            stay inside = {0, 0};
            if (after_circle == INFINITY && needs_inner_circle(view, own) &&
                active_wall_count(ball) == 0) {
                inside = stay_in_circle(view, own);
            }
            bool crosses = inside.from < inside.to;
            look.clear = crosses ? lesser(inside.from, view->horizon) : view->horizon;
            look.step = clear_for(look.clear);
            if (!crosses || inside.from > 0) {
                at_all(&look, walls);
            }
            crosses &= look.step.time >= inside.from;
            look.step = crosses ? clear_for(inside.to) : look.step;
            after_circle = crosses ? 0.3 * inside.to : INFINITY;
        }
        if (look.step.time >= left) {
            ahead = INFINITY;
            break;
        }
        ahead += look.step.time;
        if (look.step.arrives || look.step.time == 0) {
            break;
        }
        look.clear -= look.step.time;
        view->horizon = look.clear;
    }
    search->ahead = 0;
    look.step.time = ahead;
    return look;
}

#endif
