#include "solvers/flight/passages.h"

#include "geometry/clearance.h"
#include "solvers/flight/flight.h"
#include "solvers/flight/notify.h"

#define GATE_STEP 0.01 // radii: the least way between looks at a ball that is nearly through

bool go_through(ball_state *ball, const wall *wall) {
    surface_state *state = ball->surfaces;
    for (int i = constraint_count(ball) - 1; i >= 0; i--) {
        if (ball->contacts->constraints[i].whole == wall) {
            contacts_drop_constraint(ball->contacts, i);
        }
    }
    ball->last_mirror = -1;
    // NOLINTNEXTLINE(bugprone-sizeof-expression)
    if (!list_reserve(state->passing, 1)) {
        return false;
    }
    state->passing.items[state->passing.count++] = wall;
    return true;
}

// A disc that lies across one edge of a gate goes through its other edges too.
bool gate_admits(workspace *workspace, ball_state *ball, const wall *wall) {
    review_passages(workspace, ball);
    double gap = touch_at(workspace, ball, wall, 0, ball->position).gap;
    if (passes_surface(ball->surfaces, wall) ||
        (ball->radius > 0 && gap < -GATE_OVERLAP * ball->radius)) {
        return true;
    }
    bool is_open = gate_is_open(surface_of(workspace->scene, wall), ball->time.high, ball->position,
                                ball->velocity);
    if (is_open) {
        record_event(workspace, ball, CAROM_PASS, wall, false, ball->velocity);
    }
    return is_open;
}

// A disc that comes in by a corner is then across the faces too, and never meets them. An edge's
// two corners and two faces lie side by side among the walls.
bool go_through_gate(const world *world, ball_state *ball, const wall *wall) {
    bool ok = go_through(ball, wall);
    ptrdiff_t own = wall - world->walls;
    for (ptrdiff_t i = own > 3 ? own - 3 : 0;
         ball->radius > 0 && i <= own + 3 && i < world->wall_count; i++) {
        const struct wall *other = &world->walls[i];
        if (other->number == wall->number && !passes_wall(ball->surfaces, other)) {
            ok = ok && go_through(ball, other);
        }
    }
    return ok;
}

// How much farther from the wall the ball must get to be clear of both its faces.
static double depth_in_passage(workspace *workspace, const ball_state *ball, const wall *wall) {
    pose pose = kinematics_pose(workspace->kinematics, wall->body, ball->time, 0);
    return ball->radius + 3 * SEGMENT_SKIN * length_tolerance_at(workspace, ball->position) -
           pose.scale *
               wall_distance_at(wall, pose_to_body(&pose, ball->position), ball->time.high);
}

void review_passages(workspace *workspace, ball_state *ball) {
    surface_state *state = ball->surfaces;
    for (size_t i = state->passing.count; i-- > 0;) {
        if (depth_in_passage(workspace, ball, state->passing.items[i]) < 0) {
            state->passing.items[i] = state->passing.items[--state->passing.count];
        }
    }
}

// A straight flight cannot come back to a still face, though it may reach the far side of a gate
// that is curved.
static void search_passage(search *search, const wall *wall) {
    const ball_state *ball = search->ball;
    const carom_scene *scene = search->workspace->scene;
    if (wall->body == STILL_BODY && taxicab(ball->flight.accel) + ball->flight.jerk == 0 &&
        (wall_is_straight(wall) || !surface_of(scene, wall)->gate)) {
        return;
    }
    const body_view *view = search_view(search, wall->body);
    double size = taxicab(view->position) / view->scale;
    double way = depth_in_passage(search->workspace, ball, wall) +
                 GATE_STEP * greater(ball->radius, 1e-3 * scene->length);
    double speed = norm(view->velocity) + fabs(view->scale_rate) * size;
    double accel =
        isinf(view->horizon) ? norm(view->accel) : view->most_accel + view->most_scale[1] * size;
    search_stop_at(search, time_to_cover(way, speed, INFINITY, accel));
}

void search_passages(search *search) {
    const surface_state *state = search->ball->surfaces;
    for (size_t i = 0; i < state->passing.count; i++) {
        search_passage(search, state->passing.items[i]);
    }
}

// A function whose second derivative is at most b strays from its chord by b h^2 / 8.
static interval range_between(double first, double last, double stray) {
    return (interval){lesser(first, last) - stray, greater(first, last) + stray, false};
}

static bool may_open_between(const ball_state *ball, const surface *gate, const double ahead[2],
                             const flight_point ends[2]) {
    double chord = 0.125 * (ahead[1] - ahead[0]) * (ahead[1] - ahead[0]);
    double swerve = chord * ball->flight.jerk;
    vec2 sag = add_times((vec2){swerve * ahead[1], swerve * ahead[1]}, chord,
                         (vec2){fabs(ball->flight.accel.x), fabs(ball->flight.accel.y)});
    return gate_may_open(gate,
                         range_between(instant_after(ball->time, ahead[0]).high,
                                       instant_after(ball->time, ahead[1]).high, 0),
                         range_between(ends[0].position.x, ends[1].position.x, sag.x),
                         range_between(ends[0].position.y, ends[1].position.y, sag.y),
                         range_between(ends[0].velocity.x, ends[1].velocity.x, swerve),
                         range_between(ends[0].velocity.y, ends[1].velocity.y, swerve));
}

// A ball that rests on a gate touches it all the time. Interval bounds show that it stays shut for
// a step, and bisection finds where they do not. A formula that lingers on its own threshold has
// no such bounds, so the step that is taken on trust grows each time that it is needed.
static void search_opening(search *search, const wall *wall) {
    workspace *workspace = search->workspace;
    const ball_state *ball = search->ball;
    const surface *gate = surface_of(workspace->scene, wall);
    double time_scale = workspace->world->plan.time_scale;
    search_stop_at(search, time_scale);
    double finest = DBL_EPSILON * (ball->time.high + time_scale);
    double trusted = finest;
    double late = ball->flight.duration;
    bool opens = gate_is_open(gate, ball->time.high, ball->position, ball->velocity);
    double ahead[2] = {0};
    flight_point ends[2] = {flight_state(workspace, ball, 0)};
    double step = late = opens ? 0 : late;
    while (late - ahead[0] > finest) {
        step = lesser(step, (opens ? 0.5 : 1) * (late - ahead[0]));
        ahead[1] = ahead[0] + step;
        ends[1] = flight_state(workspace, ball, ahead[1]);
        bool is_doubtful = may_open_between(ball, gate, ahead, ends);
        if (gate_is_open(gate, instant_after(ball->time, ahead[1]).high, ends[1].position,
                         ends[1].velocity)) {
            opens = true;
            late = ahead[1];
        } else if (is_doubtful && step > trusted) {
            step *= 0.5;
        } else {
            trusted = lesser(is_doubtful ? 4 * trusted : trusted, GATE_WATCH * time_scale);
            ahead[0] = ahead[1];
            ends[0] = ends[1];
            step *= 2;
        }
    }
    if (opens) {
        search_offer(search, (safe_step){late, true}, END_HITS,
                     (int)(wall - workspace->world->walls), 0);
    }
}

void search_openings(search *search) {
    for (int i = 0; i < constraint_count(search->ball); i++) {
        const wall *wall = search->ball->contacts->constraints[i].whole;
        if (surface_of(search->workspace->scene, wall)->gate) {
            search_opening(search, wall);
        }
    }
}
