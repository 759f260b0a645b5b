// Starting a ball, flying its flights, and handing each ending to the code that deals with it.
#include "base/error.h"
#include "solvers/flight/active_sets.h"
#include "solvers/flight/bounce.h"
#include "solvers/flight/circle.h"
#include "solvers/flight/constraints.h"
#include "solvers/flight/crush.h"
#include "solvers/flight/flight.h"
#include "solvers/flight/joints.h"
#include "solvers/flight/pressure.h"
#include "solvers/flight/ray_loop.h"
#include "solvers/flight/soft.h"
#include "solvers/flight/surfaces.h"
#include "solvers/flight/tangents.h"
#include "solvers/flight/varying.h"

bool ball_start(workspace *workspace, ball_state *ball, carom_error *error) {
    ball->flight = (flight){0};
    ball->stalls = 0;
    ball->last_mirror = -1;
    ball->short_flights = 0;
    ball->smooth_time = INFINITY;
    double magnetic = workspace->scene->field.magnetic;
    ball->cyclotron =
        magnetic == 0 ? 0
                      : cyclotron_frequency(magnetic, workspace->scene->balls[ball->number].charge,
                                            ball->mass);
    workspace->flights.count = 0;
    if (ball->contacts) {
        contacts_clear(ball->contacts);
    }
    return (surfaces_start(workspace, ball) &&
            (workspace->world->region_count == 0 || ball->is_out ||
             active_sets_start(workspace, ball))) ||
           out_of_memory(error);
}

static carom_flight flight_to(workspace *workspace, const ball_state *ball, double ahead,
                              const flight_point *end) {
    carom_flight made = {.ball = ball->number,
                         .in_wall = active_wall_count(ball) > 0,
                         .start_time = ball->time.high,
                         .end_time = instant_after(ball->time, ahead).high,
                         .start_position = ball->position,
                         .start_velocity = ball->velocity,
                         .end_position = end->position,
                         .end_velocity = end->velocity};
    if (ball->flight.kind == FLIGHT_SERIES) {
        vec2 chord = sub(end->position, ball->position);
        vec2 first = sub(times(ahead, ball->velocity), chord);
        vec2 last = sub(times(ahead, end->velocity), chord);
        vec2 accel = load_at(workspace, ball, ahead, end->position, end->velocity).accel;
        made.start_excess =
            add_times(add_times(times(4, first), 2, last), ahead * ahead, ball->flight.accel);
        made.end_excess = add_times(add_times(times(-2, first), -4, last), ahead * ahead, accel);
    }
    return made;
}

carom_flight ball_flight_so_far(workspace *workspace, const ball_state *ball, double ahead) {
    flight_point end = flight_state(workspace, ball, ahead);
    return flight_to(workspace, ball, ahead, &end);
}

ball_reading ball_reading_at(workspace *workspace, const ball_state *ball, instant time) {
    double ahead = ball_flown(ball, time);
    if (workspace->labels) {
        push_on_labels(workspace, ball, ahead, false);
    }
    flight_point state = flight_state(workspace, ball, ahead);
    return (ball_reading){state.position,
                          state.velocity,
                          ball_wall_potential(workspace, ball, ahead, state.position),
                          state.work,
                          ball->lost + state.lost,
                          ball->is_out,
                          ball->surfaces,
                          ball->push +
                              push_in_flight(workspace->scene, workspace, ball, ahead, &state)};
}

void ball_cut(workspace *workspace, ball_state *ball, double ahead) {
    flight_point end = flight_state(workspace, ball, ahead);
    if (constraint_count(ball) > 0 && !constraints_meet_again(workspace, ball, ahead, &end)) {
        constraints_seat(workspace, ball, ahead, &end);
    }
    ball->push += push_in_flight(workspace->scene, workspace, ball, ahead, &end);
    if (workspace->labels) {
        push_on_labels(workspace, ball, ahead, true);
    }
    if (workspace->observer.on_flight && ahead > 0 && !ball->is_out) {
        carom_flight flight = flight_to(workspace, ball, ahead, &end);
        workspace->observer.on_flight(workspace->observer.context, &flight);
    }
    if (ball->tangents) {
        tangents_fly(workspace, ball, ahead, &end);
    }
    if (workspace->measures_path) {
        ball->free_path = ball_free_path(workspace, ball, ahead, &end);
    }
    ball->position = end.position;
    ball->velocity = end.velocity;
    ball->work = end.work;
    ball->lost += end.lost;
    ball->time = instant_after(ball->time, ahead);
    note_kinetic(workspace, ball->mass, end.velocity);
}

static bool hit(workspace *workspace, ball_state *ball, const wall *wall) {
    return wall->region < 0
               ? (ball->surfaces ? meet_surface : bounce_off)(workspace, ball, wall)
               : active_sets_enter(workspace, ball, &workspace->world->regions[wall->region]);
}

// The ball has reached the wall's line or circle, perhaps at or beyond an end.
static bool hit_if_beside(workspace *workspace, ball_state *ball, const wall *wall,
                          double most_excess) {
    if (acts_endless(workspace->world, wall) || !wall_has_ends(wall)) {
        return hit(workspace, ball, wall);
    }
    double excess = excess_at(workspace, ball, wall, ball->position) /
                    length_tolerance_at(workspace, ball->position);
    if (excess > most_excess) {
        return true;
    }
    bool is_point_on_mirror = ball->radius == 0 && wall->region < 0;
    if (is_point_on_mirror && ball->stalls > 0 && leaves_tip(workspace, ball, wall)) {
        return true;
    }
    if (is_point_on_mirror && excess > 1 - JOINT_STEP) {
        wall = wall_met_at_joint(workspace, ball, wall);
    }
    return !wall || hit(workspace, ball, wall);
}

// A ball that is pulled onto a wall with next to no speed would cross it without end.
static bool comes_to_rest(workspace *workspace, ball_state *ball, active_set *active_set, int i) {
    const wall *wall = wall_of_set(workspace, active_set, i);
    touch touch = touch_at(workspace, ball, wall, 0, ball->position);
    double rate = dot(touch.normal, ball->velocity) - touch.speed;
    return !is_too_fast_to_stick(workspace, ball->velocity, rate) &&
           constraints_would_stick(workspace, ball, wall, rate) &&
           soft_strength(workspace, active_set, i) > 0;
}

// A ball that rests on one wall may come to rest as it leaves another. Otherwise the first would
// give way under the whole load, and the two would take turns for ever.
static bool cross_or_rest(workspace *workspace, ball_state *ball, active_set *active_set, int i) {
    bool is_leaving = active_set->is_inside[i];
    bool may_rest = !is_leaving || constraint_count(ball) > 0;
    if (is_leaving) {
        soft_cross(workspace, ball, active_set, i);
    }
    if (may_rest && comes_to_rest(workspace, ball, active_set, i)) {
        return constraints_add(workspace, ball, wall_of_set(workspace, active_set, i));
    }
    if (!is_leaving) {
        soft_cross(workspace, ball, active_set, i);
    }
    return true;
}

// Fails only if memory runs out.
static bool handle_ending(workspace *workspace, ball_state *ball) {
    const flight *flight = &ball->flight;
    const wall *walls = workspace->world->walls;
    switch ((flight_ending)flight->ending) {
    case END_WAYPOINT:
    case END_KINK:
    case END_SINGULAR:
        return true;
    case END_HITS:
        return hit(workspace, ball, &walls[flight->target]);
    case END_HITS_END:
        return hit_if_beside(workspace, ball, &walls[flight->target], INFINITY);
    case END_NEARS:
        return hit_if_beside(workspace, ball, &walls[flight->target], 1.5);
    case END_RESTS:
        return (surface_holds(surface_of(workspace->scene, &walls[flight->target]))
                    ? constraints_add
                    : hit)(workspace, ball, &walls[flight->target]);
    case END_CROSSES:
        return cross_or_rest(workspace, ball, &ball->contacts->active_sets[flight->target],
                             flight->detail);
    case END_SWITCHES:
        soft_switch(workspace, ball, &ball->contacts->active_sets[flight->target], flight->detail);
        return true;
    case END_LAPSES:
        return !ball->contacts || active_sets_renew(workspace, ball);
    }
    return true;
}

bool ball_finish(workspace *workspace, ball_state *ball, carom_error *error) {
    bool stalls = is_stall(workspace, ball->velocity, ball->radius, ball->flight.duration);
    ball->stalls = stalls ? ball->stalls + 1 : 0;
    ball_cut(workspace, ball, ball->flight.duration);
    if (workspace->scene->field.potential && !varying_check(workspace, ball, error)) {
        ball->flight = (flight){0};
        return false;
    }
    bool is_handled = handle_ending(workspace, ball);
    if (ball->tangents) {
        tangents_cross(workspace, ball);
    }
    ball->flight = (flight){.target = ball->flight.target};
    if (!is_handled) {
        return out_of_memory(error);
    }
    if (!crush_check(workspace, ball, error)) {
        return false;
    }
    if (workspace->stepper_failed || !isfinite(taxicab(ball->position) + taxicab(ball->velocity))) {
        return report(error, CAROM_FAILED, "the solver cannot follow ball %d past t = %.7g%s",
                      ball->number, ball->time.high,
                      workspace->stepper_failed ? "; try a larger tolerance"
                                                : ": its numbers overflow");
    }
    return true;
}

// ball_finish for the commonest flight among mirrors that move or under gravity. Returns false,
// having done nothing, for any other.
static inline bool finishes_plainly(workspace *workspace, ball_state *ball) {
    const flight *flight = &ball->flight;
    if ((flight->ending != END_NEARS && flight->ending != END_HITS) ||
        flight->kind != FLIGHT_PARABOLA || ball->contacts || ball->tangents) {
        return false;
    }
    const wall *wall = &workspace->world->walls[flight->target];
    if (knows_normal(workspace, ball, wall)) {
        return false;
    }
    flight_point end = parabola(ball, flight->accel, flight->duration);
    const pose *pose =
        moving_pose_at(workspace, wall->body, instant_after(ball->time, flight->duration));
    if (flight->ending == END_NEARS && !acts_endless(workspace->world, wall) &&
        wall_has_ends(wall) &&
        (pose ? wall_excess_posed(wall, pose, end.position) : wall_excess(wall, end.position, 1)) >
            -JOINT_STEP * length_tolerance_at(workspace, end.position)) {
        return false;
    }
    touch touch = pose ? wall_touch_posed(wall, pose, end.position, ball->radius)
                       : wall_touch(wall, end.position, 1, ball->radius);
    double rate = dot(touch.normal, end.velocity) - touch.speed;
    double restitution = workspace->scene->surfaces.items->restitution;
    if (!is_plain_bounce(workspace, ball, end.position, &touch, rate, restitution) ||
        !is_too_fast_to_stick(workspace, end.velocity, restitution * rate)) {
        return false;
    }
    fly_plainly(workspace, ball, end, false);
    bounce_plainly(workspace, ball, &touch, rate, restitution);
    workspace->tally.bounces++;
    return true;
}

// Returns how many flights one of the inner loops has made, if any takes the ball.
static inline int run_a_loop(workspace *workspace, ball_state *ball, double until, int most) {
    if (takes(workspace, FAST_RAY_LOOP) && constraint_count(ball) == 0 && !ball->tangents) {
        return ray_loop(workspace, ball, until, most);
    }
    return takes(workspace, FAST_CIRCLE_LOOP) && !ball->tangents
               ? circle_loop(workspace, ball, until, most)
               : 0;
}

bool ball_run(workspace *workspace, ball_state *ball, double until, int64_t bounce_limit,
              int flight_budget, carom_error *error) {
    while (flight_budget > 0 && !ball_reaches(ball, until) &&
           workspace->tally.bounces < bounce_limit) {
        int64_t allowed = bounce_limit - workspace->tally.bounces;
        int looped = run_a_loop(workspace, ball, until,
                                allowed < flight_budget ? (int)allowed : flight_budget);
        flight_budget -= looped > 0 ? looped : 1;
        if (looped > 0) {
            continue;
        }
        if (takes(workspace, FAST_PLAIN_BOUNCES) && finishes_plainly(workspace, ball)
                ? !crush_check(workspace, ball, error)
                : !ball_finish(workspace, ball, error)) {
            return false;
        }
        ball_plan(workspace, ball);
    }
    return true;
}
