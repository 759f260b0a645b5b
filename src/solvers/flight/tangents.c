#include "solvers/flight/tangents.h"

#include "base/error.h"
#include "physics/refraction.h"
#include "physics/wall_potential.h"
#include "solvers/flight/constraints.h"
#include "solvers/flight/friction.h"
#include "solvers/flight/variation.h"

#include <stdlib.h>
#include <string.h>

bool ball_set_tangents(ball_state *ball, const ball_tangents *tangents, carom_error *error) {
    ball->tangents = ball->tangents ? ball->tangents : malloc(sizeof *ball->tangents);
    if (!ball->tangents) {
        return out_of_memory(error);
    }
    *ball->tangents = *tangents;
    return true;
}

bool ball_measure_exponents(const carom_scene *scene, ball_state *ball, int count, double duration,
                            bool may_end_early, carom_error *error) {
    double transient = TRANSIENT_SHARE * (duration > 0 ? duration : tangent_time_scale(scene));
    ball_tangents first = {.frame = frame_at_start(scene),
                           .count = count,
                           .is_orthogonal = true,
                           .start = ball->time,
                           .next_reading = may_end_early ? 0x1p-16 * transient : transient};
    return ball_set_tangents(ball, &first, error);
}

bool ball_carry_matrix(ball_state *ball, carom_error *error) {
    static const ball_tangents identity = {
        .frame.vectors = {{{1, 0}, {0, 0}}, {{0, 1}, {0, 0}}, {{0, 0}, {1, 0}}, {{0, 0}, {0, 1}}},
        .count = PHASE_DIMENSIONS,
        .next_reading = INFINITY};
    return ball_set_tangents(ball, &identity, error);
}

// Those in which neighbours can still differ; rounding must not pass for the others. A constraint
// takes a place and a velocity, and friction the velocity across a slow ball, or all of it.
static int dimensions_left(const ball_state *ball) {
    int places = 2 - constraint_count(ball);
    places -= places == 2 && ball->tangents->has_landed && ball->flight.grip != GRIP_STICKS;
    int grip = ball->flight.grip;
    return places + (grip == GRIP_STICKS ? 0 : grip >= GRIP_SLOWS && places == 2 ? 1 : places);
}

// From the load after an event; 0 if that leaves the load as it was, or the ball only grazes it.
static double rate_through_kink(const workspace *workspace, const ball_state *ball, vec2 accel,
                                double power) {
    const load *before = &ball->tangents->load_before;
    double rate =
        kink_rate(sub(accel, before->accel), (power - before->power) / ball->mass, ball->velocity);
    double accels = taxicab(before->accel) + taxicab(accel) + fabs(before->lambda[0]);
    return denoised(rate, accels * idle_rate(workspace));
}

static bool is_among_still_forces(const workspace *workspace, const ball_state *ball) {
    return !world_moves(workspace->world) && field_is_uniform(&workspace->scene->field) &&
           constraint_count(ball) == 0;
}

// Takes `frame`, which is the ball's own or a copy, to a time `ahead` into the flight.
static void advance_frame(workspace *workspace, const ball_state *ball, double ahead,
                          tangent_frame *frame) {
    const ball_tangents *self = ball->tangents;
    vec2 jump = sub(ball->flight.accel, self->load_before.accel);
    double rate = self->is_at_kink ? rate_through_kink(workspace, ball, ball->flight.accel, 0) : 0;
    for (int i = 0; (self->is_delayed || rate != 0) && i < self->count; i++) {
        double delay =
            self->is_delayed ? self->delays[i] : event_delay(frame->vectors[i], jump, rate);
        frame->vectors[i] = tangent_after_jump(frame->vectors[i], jump, delay);
    }
    // Friction turns a slow neighbour to the ball's own line at once, and holds one that has
    // stopped.
    for (int i = 0; ball->flight.grip >= GRIP_SLOWS && i < self->count; i++) {
        vec2 *velocity = &frame->vectors[i].velocity;
        *velocity = times(dot(ball->flight.heading, *velocity), ball->flight.heading);
    }
    if (self->is_orthogonal) {
        frame_orthogonalize(frame, self->count, tangent_time_scale(workspace->scene));
        for (int i = dimensions_left(ball); i < self->count; i++) {
            frame->vectors[i] = (tangent){0};
        }
    }
    variation_fly(workspace, ball, ahead, frame->vectors, self->count);
}

static double age_of(const ball_state *ball) {
    return instant_since(ball->time, ball->tangents->start);
}

static tangent_growth growth_at(workspace *workspace, const ball_state *ball, double ahead) {
    tangent_frame frame = ball->tangents->frame;
    advance_frame(workspace, ball, ahead, &frame);
    return frame_growth(workspace->scene, &frame, ball->tangents->count, age_of(ball) + ahead,
                        norm(ball->flight.accel));
}

// Into the ball's own tangents or a copy: the readings that fall due within `ahead`.
static void take_readings(workspace *workspace, const ball_state *ball, double ahead,
                          ball_tangents *into) {
    double age = age_of(ball);
    while (into->next_reading - age <= ahead) {
        memmove(into->readings + 1, into->readings, sizeof into->readings - sizeof *into->readings);
        into->readings[0] = growth_at(workspace, ball, greater(into->next_reading - age, 0));
        into->next_reading *= 2;
    }
}

// A reading that has yet to be taken is that of the start: all zero.
carom_exponents ball_exponents(workspace *workspace, const ball_state *ball, double ahead) {
    if (!ball->tangents) {
        return no_exponents();
    }
    ahead = ball->is_out ? 0 : ahead; // they are those of its time in play
    ball_tangents copy = *ball->tangents;
    take_readings(workspace, ball, ahead, &copy);
    tangent_growth late = growth_at(workspace, ball, ahead);
    const tangent_growth *early = copy.readings;
    while (early->time > M_SQRT2 * TRANSIENT_SHARE * late.time &&
           early + 1 < copy.readings + KEPT_READINGS) {
        early++;
    }
    const carom_scene *scene = workspace->scene;
    carom_exponents found = exponents_between(scene, copy.count, early, &late, (double)copy.events);
    // Friction that has stopped a ball for good has stopped its neighbours, whatever went before.
    if (stays_at_rest(ball) && field_is_steady(&scene->field) && !world_moves(scene->world)) {
        found.is_chaotic = false;
        for (int i = 0; i < copy.count; i++) {
            found.spectrum[i] = isfinite(found.spectrum[i]) ? 0 : found.spectrum[i];
        }
    }
    return found;
}

void ball_matrix(workspace *workspace, const ball_state *ball, double ahead,
                 tangent columns[PHASE_DIMENSIONS]) {
    tangent_frame frame = ball->tangents->frame;
    advance_frame(workspace, ball, ahead, &frame);
    memcpy(columns, frame.vectors, sizeof frame.vectors);
}

static int64_t events_so_far(const workspace *workspace) {
    return workspace->tally.bounces + workspace->tally.crossings;
}

static bool may_jump(const ball_state *ball) {
    return ball->flight.ending != END_WAYPOINT || constraint_count(ball) > 0 ||
           ball->flight.grip != GRIP_SLIDES;
}

void tangents_fly(workspace *workspace, const ball_state *ball, double ahead,
                  const flight_point *end) {
    ball_tangents *self = ball->tangents;
    take_readings(workspace, ball, ahead, self);
    advance_frame(workspace, ball, ahead, &self->frame);
    self->is_delayed = self->is_at_kink = false;
    self->events_before = events_so_far(workspace);
    if (ball->flight.kind <= FLIGHT_STEADY && is_among_still_forces(workspace, ball)) {
        self->load_before = (load){.accel = ball->flight.accel};
    } else if (ball->flight.ending == END_KINK) {
        self->load_before = load_at(workspace, ball, 0, ball->position, ball->velocity);
    } else if (may_jump(ball)) {
        self->load_before = load_at(workspace, ball, ahead, end->position, end->velocity);
    }
}

// The event's surface has this gradient, and the ball passes through it at this rate.
static void delay_neighbours(ball_tangents *self, vec2 gradient, double rate) {
    for (int i = 0; i < self->count; i++) {
        self->delays[i] = event_delay(self->frame.vectors[i], gradient, rate);
    }
    self->is_delayed = true;
}

void tangents_delay(const ball_state *ball, vec2 normal) {
    delay_neighbours(ball->tangents, normal, dot(normal, ball->velocity));
}

static wall_approach arrive_at(workspace *workspace, const ball_state *ball, const wall *wall) {
    ball_tangents *self = ball->tangents;
    orbit_point point = {0, ball->position, ball->velocity, self->load_before.accel};
    wall_approach near = approach_to(workspace, ball, wall, &point);
    delay_neighbours(self, near.normal, near.rate);
    return near;
}

void tangents_refract(workspace *workspace, const ball_state *ball, const wall *wall,
                      double ratio) {
    ball_tangents *self = ball->tangents;
    wall_approach near = arrive_at(workspace, ball, wall);
    for (int i = 0; i < self->count; i++) {
        self->frame.vectors[i] = tangent_refracted(self->frame.vectors[i], &near, self->delays[i],
                                                   ball->velocity, ratio);
    }
}

void tangents_reflect(workspace *workspace, const ball_state *ball, const wall *wall,
                      double restitution) {
    ball_tangents *self = ball->tangents;
    wall_approach near = arrive_at(workspace, ball, wall);
    self->has_landed |= restitution == 0;
    for (int i = 0; i < self->count; i++) {
        self->frame.vectors[i] =
            tangent_reflected(self->frame.vectors[i], &near, self->delays[i], restitution);
    }
}

void tangents_vanish(const ball_state *ball) {
    ball->tangents->frame = (tangent_frame){0};
    memset(ball->tangents->delays, 0, sizeof ball->tangents->delays);
}

// A ball that slides off the end of its wall loses that wall's force at once.
static void find_end_of_slide(workspace *workspace, const ball_state *ball) {
    const wall *wall = ball->contacts->constraints[0].wall;
    pose pose = kinematics_pose(workspace->kinematics, wall->body, ball->time, 0);
    double excess = wall_excess_posed(wall, &pose, ball->position);
    if (wall_has_ends(wall) && excess > -2 * length_tolerance_at(workspace, ball->position)) {
        vec2 along = left_of(touch_at(workspace, ball, wall, 0, ball->position).normal);
        double slip = dot(along, sub(ball->velocity, pose_velocity_at(&pose, ball->position)));
        delay_neighbours(ball->tangents, along, denoised(slip, idle_rate(workspace)));
    }
}

// A formula that moving vertices change does so for all neighbours at the same time.
void tangents_cross(workspace *workspace, const ball_state *ball) {
    ball_tangents *self = ball->tangents;
    self->events += events_so_far(workspace) - self->events_before;
    if (self->is_delayed || !may_jump(ball) || ball->flight.ending == END_LAPSES) {
        return;
    }
    const load *before = &self->load_before;
    if (ball->flight.grip != GRIP_SLIDES && norm(ball->velocity) <= idle_rate(workspace)) {
        // A faster neighbour stops later.
        for (int i = 0; i < self->count; i++) {
            tangent speeds = {.position = self->frame.vectors[i].velocity};
            self->delays[i] =
                event_delay(speeds, ball->flight.heading, dot(ball->flight.heading, before->accel));
        }
        self->is_delayed = true;
        return;
    }
    self->is_at_kink = is_among_still_forces(workspace, ball);
    if (self->is_at_kink) {
        return;
    }
    load after = load_at(workspace, ball, 0, ball->position, ball->velocity);
    double rate = rate_through_kink(workspace, ball, after.accel, after.power);
    if (rate != 0) {
        delay_neighbours(self, sub(after.accel, before->accel), rate);
    } else if (constraint_count(ball) == 1) {
        find_end_of_slide(workspace, ball);
    }
}
