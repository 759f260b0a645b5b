#include "solvers/flight/varying.h"

#include "base/gauss.h"
#include "solvers/flight/flight.h"
#include "solvers/flight/friction.h"
#include "solvers/flight/series_flight.h"

#define GENTLE_MARGIN 0.015 // of the scene
#define DRIVE_GROWTH 16     // within one flight

// How the forces change other than by turning: |da/dt| <= curvature |v| + drive.
typedef struct force_change {
    double curvature, drive;
} force_change;

static void shorten(flight *flight, double time) {
    flight->duration = lesser(flight->duration, time);
}

static bool all_contacts(const ball_state *ball, bool (*test)(const wall *wall)) {
    bool holds = true;
    for (int i = 0; i < active_wall_count(ball); i++) {
        holds &= test(ball->contacts->active_walls[i].wall);
    }
    for (int i = 0; i < constraint_count(ball); i++) {
        holds &= test(ball->contacts->constraints[i].wall);
    }
    return holds;
}

static bool is_still(const wall *wall) {
    return wall->body == STILL_BODY;
}

bool has_constant_contacts(const ball_state *ball) {
    return all_contacts(ball, wall_is_steady) && !is_in_spring(ball);
}

// At rest, at a terminal velocity, or with none but constant forces.
static bool has_constant_accel(const workspace *workspace, const ball_state *ball) {
    const force_field *field = &workspace->scene->field;
    bool is_balanced = taxicab(ball->flight.accel) == 0;
    if (is_balanced && taxicab(ball->velocity) == 0) {
        return field_is_steady(field) && all_contacts(ball, is_still);
    }
    bool is_plain = field->drag == 0 && ball->cyclotron == 0 &&
                    (field->friction == 0 || ball->flight.grip != GRIP_SLIDES);
    return !field->potential && has_constant_contacts(ball) && (is_balanced || is_plain);
}

// Of the wall along its normal, wherever the ball may get to.
static double most_wall_speed(workspace *workspace, ball_state *ball, const wall *wall,
                              double depth) {
    if (is_still(wall)) {
        return 0;
    }
    pose_bounds bounds = kinematics_bounds(workspace->kinematics, wall->body, ball->time);
    pose pose = kinematics_pose(workspace->kinematics, wall->body, ball->time, 0);
    double length = workspace->scene->length;
    // It then moves by well under the scene's length in the body's frame.
    double speed = norm(ball->velocity) + bounds.center[0];
    shorten(&ball->flight,
            lesser(bounds.span, closing_time(0.5 * length, -speed, -norm(ball->flight.accel))));
    double arm = norm(sub(ball->position, pose.center)) + length + depth + ball->radius;
    return bounds.center[0] + (bounds.angle[0] + 2 * bounds.scale[0] / pose.scale) * arm;
}

// Chooses the range of depths that the flight may cover, and sets the wall's force to the most
// there. A force that grows more slowly than the depth is steepest at the face.
static void bound_spring(workspace *workspace, ball_state *ball, active_wall *active,
                         force_change *change) {
    double k = active->stiffness;
    double p = active->exponent;
    touch touch = touch_at(workspace, ball, active->wall, 0, ball->position);
    double depth = greater(-touch.gap, 0);
    double least = STALL_LENGTH * length_tolerance_at(workspace, ball->position);
    double rate = dot(touch.normal, ball->velocity) - touch.speed;
    double sinking = wall_depth_at(k, p, 0.5 * ball->mass * rate * rate);
    active->deepest = depth + (depth + sinking + 4 * least) / greater(p - 1, 1);
    active->shallowest = p < 2 && depth > least ? 0.25 * depth : -INFINITY;
    active->force = wall_force_at(k, p, active->deepest);
    double steepest = p < 2 ? greater(active->shallowest, 0.25 * least) : active->deepest;
    double curvature = wall_force_slope(k, p, steepest) / ball->mass;
    change->curvature += curvature;
    change->drive += curvature * most_wall_speed(workspace, ball, active->wall, active->deepest);
}

static void keep_in_range(workspace *workspace, ball_state *ball, const active_wall *active) {
    if (active->exponent == 1 || (active->exponent == 2 && wall_is_steady(active->wall))) {
        return; // no bound depends on the depth
    }
    body_view view;
    view_ahead(&view, workspace, ball, active->wall->body, ball->flight.duration);
    shorten(&ball->flight, view.horizon);
    gap below = wall_gap(&view, active->wall);
    gap above = gap_negated(below);
    double depth = -touch_at(workspace, ball, active->wall, 0, ball->position).gap;
    below.size = active->deepest - depth;
    above.size = depth - active->shallowest;
    shorten(&ball->flight, gap_step(below, ball->flight.duration, 0).time);
    if (isfinite(above.size)) {
        shorten(&ball->flight, gap_step(above, ball->flight.duration, 0).time);
    }
}

void varying_survey(workspace *workspace) {
    const carom_scene *scene = workspace->scene;
    workspace->forces_vary = !field_is_uniform(&scene->field) || world_has_springs(scene->world);
    workspace->gentle_box = empty_box();
    if (scene_has_room(scene) && scene->field.potential && field_is_steady(&scene->field)) {
        box region = box_padded(scene->world->bounds, 3 * GENTLE_MARGIN * scene->length);
        potential_bounds bounds = potential_bound(scene->field.potential, region, 0, 0);
        if (!bounds.may_break &&
            sqrt(bounds.curvature) * scene->length < GENTLE_TURN * scene->speed) {
            workspace->gentle_box = region;
            workspace->gentle_curvature = bounds.curvature;
        }
    }
}

// The box that holds the flight's first parabola for a time, with a margin for what the jerk adds.
static box box_ahead(const ball_state *ball, double time, double margin) {
    vec2 end = parabola_at(ball->position, ball->velocity, ball->flight.accel, time);
    box path = box_with(box_about(ball->position, 0), end);
    return box_padded(box_with(path, add_times(ball->position, 0.5 * time, ball->velocity)),
                      margin);
}

// Within the gentle box, a flight needs no bounds of its own. Returns the margin by which it stays
// inside, or 0 if it starts too near the edge.
static double keep_in_gentle_box(const workspace *workspace, ball_state *ball) {
    double margin = GENTLE_MARGIN * workspace->scene->length;
    if (!box_holds(box_padded(workspace->gentle_box, -2 * margin), ball->position)) {
        return 0;
    }
    box inner = box_padded(workspace->gentle_box, -margin);
    vec2 below = sub(ball->position, inner.low);
    vec2 above = sub(inner.high, ball->position);
    vec2 v = ball->velocity;
    vec2 a = ball->flight.accel;
    shorten(&ball->flight,
            lesser(lesser(closing_time(below.x, v.x, a.x), closing_time(below.y, v.y, a.y)),
                   lesser(closing_time(above.x, -v.x, -a.x), closing_time(above.y, -v.y, -a.y))));
    return margin;
}

// Whether the force will change with time far faster than it does now. The bound of such a pulse
// would make every flight before it short.
static bool hides_pulse(const carom_scene *scene, box region, double now, double time,
                        double drive) {
    return drive * time * time > DBL_EPSILON * scene->speed &&
           drive > DRIVE_GROWTH * potential_bound(scene->field.potential, region, now, now).drive;
}

// A kink that lies beside the flight, and not across it, narrows the margin instead of the time.
static potential_bounds bound_ahead(const potential *potential, const ball_state *ball, double time,
                                    double least_margin, double *margin) {
    double now = ball->time.high;
    double then = instant_after(ball->time, time).high;
    potential_bounds bounds = potential_bound(potential, box_ahead(ball, time, *margin), now, then);
    if (!bounds.may_break || *margin <= 2 * least_margin ||
        potential_bound(potential, box_ahead(ball, time, least_margin), now, then).may_break) {
        return bounds;
    }
    while (bounds.may_break && *margin > least_margin) {
        *margin = greater(*margin / 16, least_margin);
        bounds = potential_bound(potential, box_ahead(ball, time, *margin), now, then);
    }
    return bounds;
}

// How far the potential differs across a tiny box. Its bounds cannot tell a step from one that the
// formula undoes, as cos(atan2(y, x)) does.
static double corner_spread(const potential *potential, box region, double now) {
    vec2 low = region.low;
    vec2 high = region.high;
    return fabs(potential_value(potential, high, now) - potential_value(potential, low, now)) +
           fabs(potential_value(potential, (vec2){low.x, high.y}, now) -
                potential_value(potential, (vec2){high.x, low.y}, now));
}

// Shortens the flight until the potential is smooth and gentle over it, and returns the margin of
// its box. A kink is closed in on, and passed in a flight no longer than rounding.
static double bound_potential(workspace *workspace, ball_state *ball, force_change *change) {
    const carom_scene *scene = workspace->scene;
    flight *flight = &ball->flight;
    double now = ball->time.high;
    double speed = norm(ball->velocity) + LEAST_SPEED * scene->speed;
    double accel = norm(flight->accel);
    bool stays = stays_at_rest(ball);
    double tolerance = length_tolerance_at(workspace, ball->position);
    double briefest = tolerance / (speed + sqrt(accel * tolerance));
    double tick = 4 * DBL_EPSILON * fabs(now); // the potential sees no finer time
    double time = greater(lesser(flight->duration, ball->smooth_time), briefest);
    for (;;) {
        double margin = stays ? 0 : 0.125 * (time * (speed + accel * time) + tolerance);
        const potential *potential = scene->field.potential;
        potential_bounds bounds = bound_ahead(potential, ball, time, 0.125 * tolerance, &margin);
        box region = box_ahead(ball, time, margin);
        double turn = stays ? 0 : time * sqrt(bounds.curvature);
        bool is_smooth = !bounds.may_break && isfinite(bounds.spread + bounds.drive + turn);
        bool is_gentle = turn <= 2 * TURNING_LIMIT &&
                         (time <= tick || !hides_pulse(scene, region, now, time, bounds.drive));
        if (is_smooth && (is_gentle || time == briefest)) {
            // Beside a kink such as that of sqrt(x^2), only the bound is so steep.
            bool falls = turn * SINGULAR_TIME * scene->length > time * scene->speed &&
                         bounds.spread > LEAST_JUMP * speed * speed;
            flight->ending = falls ? END_SINGULAR : END_WAYPOINT;
            ball->smooth_time = (turn < TURNING_LIMIT ? 2 : 1) * time;
            change->curvature += stays ? 0 : bounds.curvature;
            change->drive += bounds.drive;
            shorten(flight, falls ? 0 : time);
            return stays ? INFINITY : margin;
        }
        potential_bounds at_once =
            time <= greater(briefest, tick) ? potential_bound(potential, region, now, now) : bounds;
        if (time == briefest || (time <= tick && bounds.may_break && !at_once.may_break)) {
            bool jumps = !isfinite(at_once.spread) || !(corner_spread(potential, region, now) <=
                                                        LEAST_JUMP * scene->speed * scene->speed);
            flight->ending = jumps ? END_SINGULAR : at_once.may_break ? END_KINK : END_LAPSES;
            flight->duration = jumps ? 0 : time;
            ball->smooth_time = INFINITY;
            return INFINITY;
        }
        time = greater(time * (is_smooth && turn < 4 * TURNING_LIMIT ? 0.5 : 0.25), briefest);
    }
}

// The walls' forces at their largest, and the field's, with none cancelling another.
static double gross_accel(const workspace *workspace, const ball_state *ball, const load *load) {
    const force_field *field = &workspace->scene->field;
    double sum = taxicab(field_uniform_accel(field)) + field->friction + taxicab(load->accel) +
                 field_velocity_rate(field, ball->cyclotron) * taxicab(ball->velocity) +
                 fabs(load->lambda[0]) + fabs(load->lambda[1]);
    for (int i = 0; i < active_wall_count(ball); i++) {
        sum += ball->contacts->active_walls[i].force / ball->mass;
    }
    return sum;
}

// The forces that depend on the velocity only turn or shrink the acceleration. So over a time h
//     |a| <= |a0| + h (curvature |v| + drive)   and   |v| <= |v0| + h |a|
static double most_accel_from(const ball_state *ball, force_change change, double accel) {
    double h = ball->flight.duration;
    return (accel + h * (change.curvature * norm(ball->velocity) + change.drive)) /
           (1 - change.curvature * h * h);
}

static void bound_jerk(workspace *workspace, ball_state *ball, const load *load,
                       force_change change) {
    flight *flight = &ball->flight;
    const force_field *field = &workspace->scene->field;
    double rate = field_velocity_rate(field, ball->cyclotron);
    shorten(flight, TURNING_LIMIT / (flight->grip == GRIP_STICKS ? 0 : rate));
    shorten(flight, TURNING_LIMIT / sqrt(change.curvature));
    flight->frequency =
        (float)(sqrt(change.curvature) * workspace->scene->length / workspace->scene->speed);
    double forces = 0;
    if (!all_contacts(ball, wall_is_steady) || constraint_count(ball) > 0) {
        forces = most_accel_from(ball, change, gross_accel(workspace, ball, load));
        change.drive += flight_turning_jerk(workspace, ball, forces);
    }
    bool stays = stays_at_rest(ball);
    double accel = stays ? 0 : most_accel_from(ball, change, norm(flight->accel));
    double speed = norm(ball->velocity) + flight->duration * accel;
    flight->jerk = change.curvature * speed + change.drive + rate * accel;
    if (constraint_count(ball) > 0 && !stays) {
        // What the constraints add to the acceleration, the other forces then act on.
        double free_jerk = flight->jerk;
        flight_add_constraint_jerk(workspace, ball, load, forces);

        flight->jerk += flight->jerk - free_jerk;
    }
    if (field->friction > 0) {
        flight->jerk += friction_limit(workspace, ball, load, flight->jerk);
        flight->jerk = stays ? 0 : flight->jerk;
    }
}

// Shortens the flight to where the potential has bounds. Returns how far from its first parabola
// the ball may then stray.
static double bound_field(workspace *workspace, ball_state *ball, force_change *change) {
    if (!workspace->scene->field.potential) {
        return INFINITY;
    }
    // The flight of a free ball ends at the room's walls, which are within the gentle box.
    bool is_enclosed = box_holds(workspace->gentle_box, ball->position) && ball_is_free(ball) &&
                       !ball->surfaces && !world_moves(workspace->world);
    double margin = is_enclosed ? INFINITY : keep_in_gentle_box(workspace, ball);
    change->curvature += margin > 0 ? workspace->gentle_curvature : 0;
    return margin > 0 ? margin : bound_potential(workspace, ball, change);
}

static void keep_within(flight *flight, double margin) {
    if (flight->jerk * flight->duration * flight->duration * flight->duration > 6 * margin) {
        flight->duration = cbrt(6 * margin / flight->jerk);
    }
}

void varying_describe(workspace *workspace, ball_state *ball) {
    flight *flight = &ball->flight;
    const force_field *field = &workspace->scene->field;
    if (field_dissipates(field)) {
        friction_choose(workspace, ball);
    }
    load load = load_at(workspace, ball, 0, ball->position, ball->velocity);
    if (field_dissipates(field) &&
        taxicab(load.accel) <= RATE_NOISE * gross_accel(workspace, ball, &load)) {
        load.accel = (vec2){0, 0};
    }
    flight->kind = FLIGHT_CONSTANT;
    if (!isfinite(taxicab(load.accel))) {
        *flight = (struct flight){.ending = END_SINGULAR};
        return;
    }
    flight->accel = load.accel;
    shorten(flight, flight_horizon(workspace, ball));
    if (has_constant_accel(workspace, ball)) {
        if (field->friction > 0 && flight->grip != GRIP_SLIDES) {
            friction_limit(workspace, ball, &load, 0);
        }
        return;
    }
    force_change change = {0, 0};
    double margin = bound_field(workspace, ball, &change);
    if (flight->ending != END_WAYPOINT) {
        return;
    }
    if (flight->grip == GRIP_BRAKES) {
        friction_limit(workspace, ball, &load, 0);
    }
    if (taylor_takes(workspace, ball) && series_describe(workspace, ball, change.curvature)) {
        keep_within(flight, margin);
        return;
    }
    for (int i = 0; i < active_wall_count(ball); i++) {
        if (ball->contacts->active_walls[i].exponent > 1) {
            bound_spring(workspace, ball, &ball->contacts->active_walls[i], &change);
        }
    }
    bound_jerk(workspace, ball, &load, change);
    keep_within(flight, margin);
    for (int i = 0; i < active_wall_count(ball); i++) {
        keep_in_range(workspace, ball, &ball->contacts->active_walls[i]);
    }
    flight->kind = FLIGHT_CURVED;
}

// The power and the loss are straight lines in time, and are summed so that the ledger stays a
// check.
flight_point varying_fly_constantly(workspace *workspace, const ball_state *ball, double ahead) {
    const force_field *field = &workspace->scene->field;
    flight_point end = parabola(ball, ball->flight.accel, ahead);
    if (field_dissipates(field) || !all_contacts(ball, is_still)) {
        gauss_rule rule = gauss_rule_of(true);
        for (const gauss_node *node = rule.nodes; node < rule.nodes + rule.count; node++) {
            flight_point at = parabola(ball, ball->flight.accel, node->share * ahead);
            load load = load_at(workspace, ball, node->share * ahead, at.position, at.velocity);
            end.work += node->weight * ahead * load.power;
            end.lost += node->weight * ahead * load.loss;
        }
    }
    if (field->potential) {
        // It is at rest or passes a kink. Either is over too soon, unless the potential jumps.
        double then = ball->time.high;
        double now = instant_after(ball->time, ahead).high;
        end.work += ball->mass * (potential_value(field->potential, end.position, now) -
                                  potential_value(field->potential, end.position, then));
    }
    return end;
}

// A ball that spirals into a singularity, or rocks in a kink, takes ever shorter flights. A long
// one makes up for as many short ones as it could hold.
static bool is_trapped(const workspace *workspace, ball_state *ball) {
    const carom_scene *scene = workspace->scene;
    double share = field_dissipates(&scene->field) ? SPIRAL_TIME : RUNAWAY_STALL_LENGTH;
    double holds = floor(ball->flight.duration * scene->speed / (share * scene->length));
    ball->short_flights = (uint16_t)greater(ball->short_flights + 1 - holds, 0);
    _Static_assert(CRUSH_STALLS / 2 <= UINT16_MAX, "short_flights can count so far");
    if (ball->short_flights < CRUSH_STALLS / 2) {
        return false;
    }
    ball->short_flights = 0;
    box near = box_about(ball->position, sqrt(share) * scene->length);
    potential_bounds bounds =
        potential_bound(scene->field.potential, near, ball->time.high, ball->time.high);
    return bounds.may_break || !isfinite(bounds.curvature);
}

bool varying_check(const workspace *workspace, ball_state *ball, carom_error *error) {
    bool is_singular = ball->flight.ending == END_SINGULAR;
    return (!is_singular && !is_trapped(workspace, ball)) ||
           report(
               error, CAROM_CUT_SHORT,
               "ball %d falls into a singularity of the potential at t = %.7g, near (%.6g, "
               "%.6g): %s",
               ball->number, ball->time.high, ball->position.x, ball->position.y,
               is_singular
                   ? "it is infinite or undefined there, or jumps"
                   : "the ball turns ever faster about a pole or a kink, or the formula overflows");
}
