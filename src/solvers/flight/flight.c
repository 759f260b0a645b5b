#include "solvers/flight/flight.h"

#include "solvers/flight/constraints.h"
#include "solvers/flight/stepper.h"
#include "solvers/flight/turning.h"

static bool is_steady(const wall *wall) {
    return wall->body == STILL_BODY && wall->kind != WALL_ARC;
}

static flight_kind kind_of_flight(const world *world, const contacts *contacts) {
    bool steady = true;
    bool uniform = contacts->hold_count == 0;
    for (int i = 0; i < contacts->push_count; i++) {
        const wall *wall = contacts->pushes[i].wall;
        steady &= is_steady(wall);
        uniform &=
            is_steady(wall) || (wall->kind != WALL_ARC && world->bodies[wall->body].is_uniform);
    }
    for (int i = 0; i < contacts->hold_count; i++) {
        steady &= is_steady(contacts->holds[i].wall);
    }
    if (steady) {
        return contacts->push_count > 0 ? FLIGHT_STEADY : FLIGHT_PARABOLA;
    }
    return uniform ? FLIGHT_TURNING : FLIGHT_CURVED;
}

// About the time to cross the scene. Bounds taken over longer would be too loose to use.
static double horizon(const pilot *pilot, const mover *mover) {
    const carom_scene *scene = pilot->scene;
    double size = scene->length + taxicab(sub(mover->position, pilot->middle));
    double accel = taxicab(mover->leg.accel);
    double speed = taxicab(mover->velocity) + (accel > 0 ? sqrt(accel * size) : 0);
    return 2 * size / (speed + 1e-3 * scene->speed);
}

// Bounds the rate at which a wall's normal turns at the ball, and shortens the leg to keep it so.
// `forces` sums the sizes of all accelerations, since those that cancel now will not for long.
static double normal_turn_rate(pilot *pilot, mover *mover, const wall *wall, double forces) {
    leg *leg = &mover->leg;
    double rate = 0;
    if (wall->body != STILL_BODY) {
        pose_bounds bounds = stage_bounds(pilot->stage, wall->body, mover->time);
        rate = bounds.angle[0];
        leg->duration = lesser(leg->duration, bounds.span);
    }
    if (wall->kind == WALL_ARC) {
        view view;
        view_ahead(&view, pilot, mover, wall->body, 0);
        double distance = norm(add_times(view.position, -view.scale, wall->center));
        distance = greater(distance, slack_at(pilot, mover->position));
        double off_center = taxicab(wall->center);
        double speed = view.most_speed + view.most_scale[0] * off_center;
        double accel = forces + view.most_accel + view.most_scale[1] * off_center;
        // Within TURNING_LIMIT / rate the ball covers under half its distance from the center.
        rate += 2 * (speed + sqrt(accel * distance)) / distance;
    }
    if (rate * leg->duration > TURNING_LIMIT) {
        leg->duration = TURNING_LIMIT / rate;
    }
    return rate;
}

// A held gap's third derivative is zero, so along each normal the ball's jerk is what the gap's
// would be without it. The leg is then kept short enough that no hold can fail and recover in it.
static void add_jerk_of_holds(pilot *pilot, mover *mover, const load *load, double forces) {
    const contacts *contacts = mover->contacts;
    leg *leg = &mover->leg;
    double jerk = 0;
    double accels = taxicab(load->accel);
    vec2 normals[MOST_HOLDS] = {{1, 0}, {0, 1}};
    for (int i = 0; i < contacts->hold_count; i++) {
        const wall *wall = contacts->holds[i].wall;
        leg->jerk += fabs(load->lambda[i]) * normal_turn_rate(pilot, mover, wall, forces);
        view view;
        view_ahead(&view, pilot, mover, wall->body, leg->duration);
        jerk += wall_gap(&view, wall).jerk;
        accels += fabs(load->lambda[i]) + view.most_accel;
        normals[i] = touch_at(pilot, mover, wall, 0, mover->position).normal;
    }
    double wedge = contacts->hold_count == 2 ? fabs(cross(normals[0], normals[1])) : 1;
    leg->jerk += 2 * jerk / wedge;
    if (leg->jerk > 0) {
        double margin = greater(holds_margin(pilot, mover, load), 0.01 * accels);
        leg->duration = lesser(leg->duration, margin / leg->jerk);
    }
}

void flight_describe(pilot *pilot, mover *mover) {
    leg *leg = &mover->leg;
    load load = {.accel = pilot->scene->gravity};
    if (push_count(mover) + hold_count(mover) > 0) {
        leg->flight = (int)kind_of_flight(pilot->world, mover->contacts);
        if (leg->flight == FLIGHT_TURNING) {
            turning_prepare(pilot, mover);
            load = turning_load(pilot, mover, 0, mover->position);
        } else {
            load = load_at(pilot, mover, 0, mover->position, mover->velocity);
        }
    }
    leg->accel = load.accel;
    // In these two cases every gap is a parabola, whose root is exact however far off.
    if (!pilot->is_flat && !flies_a_ray(pilot, leg)) {
        leg->duration = lesser(leg->duration, horizon(pilot, mover));
    }
    if (leg->flight <= FLIGHT_STEADY) {
        return;
    }
    double forces = taxicab(pilot->scene->gravity) + fabs(load.lambda[0]) + fabs(load.lambda[1]);
    for (int i = 0; i < mover->contacts->push_count; i++) {
        forces += mover->contacts->pushes[i].force / mover->mass;
    }
    for (int i = 0; i < mover->contacts->push_count; i++) {
        const push *push = &mover->contacts->pushes[i];
        leg->jerk += push->force / mover->mass * normal_turn_rate(pilot, mover, push->wall, forces);
    }
    if (mover->contacts->hold_count > 0) {
        add_jerk_of_holds(pilot, mover, &load, forces);
    }
}

// The steps that close in on a crossing are usually this short.
void flight_check_brief(pilot *pilot, mover *mover) {
    leg *leg = &mover->leg;
    double accel = taxicab(leg->accel);
    bool is_brief = hold_count(mover) == 0 && leg->jerk * leg->duration <= 1e-3 * accel &&
                    accel * leg->duration <= 0.1 * taxicab(mover->velocity);
    for (int i = 0; is_brief && leg->flight == FLIGHT_CURVED && i < push_count(mover); i++) {
        int body = mover->contacts->pushes[i].wall->body;
        is_brief = leg->duration <= 3e-4 * stage_bounds(pilot->stage, body, mover->time).span;
    }
    if (is_brief) {
        leg->flight = leg->flight == FLIGHT_CURVED ? FLIGHT_BRIEF : FLIGHT_BRIEF_TURNING;
    }
}

static load brief_load(pilot *pilot, const mover *mover, vec2 accel, double ahead) {
    mover_state state = parabola(mover, accel, ahead);
    return mover->leg.flight == FLIGHT_BRIEF_TURNING
               ? turning_load(pilot, mover, ahead, state.position)
               : load_at(pilot, mover, ahead, state.position, state.velocity);
}

// Nystrom's fourth-order rule, for a force that does not depend on the velocity.
static mover_state fly_briefly(pilot *pilot, const mover *mover, double ahead) {
    load first = brief_load(pilot, mover, mover->leg.accel, 0);
    load middle = brief_load(pilot, mover, first.accel, 0.5 * ahead);
    load last = brief_load(pilot, mover, middle.accel, ahead);
    vec2 early = add_times(first.accel, 2, middle.accel);
    vec2 late = add_times(last.accel, 2, middle.accel);
    return (mover_state){parabola(mover, times(1.0 / 3, early), ahead).position,
                         add_times(mover->velocity, ahead / 6, add(early, late)),
                         mover->work + ahead / 6 * (first.power + 4 * middle.power + last.power)};
}

mover_state flight_in_walls(pilot *pilot, const mover *mover, double ahead) {
    const leg *leg = &mover->leg;
    if (ahead == 0 || (pilot->is_exact && leg->flight == FLIGHT_STEADY)) {
        return parabola(mover, leg->accel, ahead);
    }
    if (leg->flight >= FLIGHT_BRIEF) {
        return fly_briefly(pilot, mover, ahead);
    }
    if (pilot->is_exact && leg->flight == FLIGHT_TURNING) {
        return turning_fly(pilot, mover, ahead);
    }
    return stepper_fly(pilot, mover, ahead);
}

mover_state mover_read(pilot *pilot, const mover *mover, double ahead) {
    return flight_state(pilot, mover, ahead);
}

// The length of a parabola: the integral of sqrt(across^2 + along^2) over `along` / |a|.
double mover_free_path(const mover *mover, double ahead) {
    if (push_count(mover) > 0) {
        return mover->free_path;
    }
    vec2 accel = mover->leg.accel;
    double pull = norm(accel);
    if (pull * ahead <= 1e-5 * norm(mover->velocity)) {
        return mover->free_path + ahead * norm(add_times(mover->velocity, 0.5 * ahead, accel));
    }
    double across = fabs(cross(mover->velocity, accel)) / pull;
    double length = 0;
    for (int end = 0; end < 2; end++) {
        double along = dot(mover->velocity, accel) / pull + end * pull * ahead;
        double curl = across > 1e-9 * fabs(along) ? across * across * asinh(along / across) : 0;
        length = along * hypot(across, along) + curl - length;
    }
    return mover->free_path + length / (2 * pull);
}
