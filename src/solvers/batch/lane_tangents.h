// The tangent map for a vector of balls, by the laws that the general solver uses. Every force in
// the lanes is the same for a ball's neighbours, so only the events need more than free flight.
// Only kernel.c includes this.
#ifndef SOLVERS_BATCH_LANE_TANGENTS_H
#define SOLVERS_BATCH_LANE_TANGENTS_H

#include "physics/reflection.h"
#include "physics/wall_potential.h"
#include "solvers/batch/lane_columns.h"

// A flight that has been flown, up to the instant before its event.
typedef struct lane_arrival {
    real time;
    real_vec turn; // of a spinning room's axes, over the flight
    verdict goes, arrives;
    real_vec position, velocity;
    real_vec accel_jump; // at a soft wall
    // In a room with windows:
    real power_jump;
    wall_approach mirror;
} lane_arrival;

// Curved mirrors stand still, and spinning ones are flat. Either sign of an arc's normal will do.
static ALWAYS_INLINE wall_approach mirror_approach(room_kind kind, const lane_room *room,
                                                   const lane_flight *flight,
                                                   const lane_arrival *at) {
    if (has_windows(kind)) {
        return at->mirror;
    }
    if (spins(kind)) {
        real_vec n = flight->normal;
        return (wall_approach){.normal = n,
                               .turn_rate = real_of(room->spin),
                               .rate =
                                   real_dot(n, velocity_in_room(room, at->position, at->velocity)),
                               .accel = real_dot(n, accel_in_room(room, at->position, at->velocity,
                                                                  real_vec_of((vec2){0, 0})))};
    }
    real curvature = flight->curvature;
    real_vec n = real_times(pick(curvature > 0, curvature, real_of(1)), flight->normal);
    real slip = real_cross(n, at->velocity);
    return (wall_approach){n, curvature, curvature * slip, real_dot(n, at->velocity),
                           curvature * slip * slip};
}

static ALWAYS_INLINE tangent tangent_after(room_kind kind, const lane_room *room,
                                           const lane_flight *flight, const lane_arrival *at,
                                           tangent offset) {
    offset = tangent_flown(offset, at->time);
    if (spins(kind)) {
        offset = (tangent){real_unrotate(at->turn, offset.position),
                           real_unrotate(at->turn, offset.velocity)};
    }
    if (is_soft(kind)) {
        real power_jump =
            spins(kind) ? room->spin * real_cross(at->position, at->accel_jump) : at->power_jump;
        real rate = kink_rate(at->accel_jump, power_jump, at->velocity);
        return tangent_after_jump(offset, at->accel_jump,
                                  event_delay(offset, at->accel_jump, rate));
    }
    wall_approach wall = mirror_approach(kind, room, flight, at);
    tangent reflected =
        tangent_reflected(offset, &wall, event_delay(offset, wall.normal, wall.rate), 1);
    return (tangent){real_vec_pick(at->arrives, reflected.position, offset.position),
                     real_vec_pick(at->arrives, reflected.velocity, offset.velocity)};
}

static ALWAYS_INLINE void carry_tangents(room_kind kind, const lane_room *room, lane_balls *balls,
                                         int slot, int count, const lane_flight *flight,
                                         const lane_arrival *at) {
    tangent_frame frame;
    for (int i = 0; i < count; i++) {
        const lane_tangent *kept = &balls->tangents[i];
        tangent offset = {{real_load(kept->x + slot), real_load(kept->y + slot)},
                          {real_load(kept->vx + slot), real_load(kept->vy + slot)}};
        frame.vectors[i] = tangent_after(kind, room, flight, at, offset);
        frame.rescalings[i] = real_load(kept->rescalings + slot);
    }
    frame_orthogonalize(&frame, count, balls->time_scale);
    for (int i = 0; i < count; i++) {
        lane_tangent *kept = &balls->tangents[i];
        store_if(at->goes, kept->x + slot, frame.vectors[i].position.x);
        store_if(at->goes, kept->y + slot, frame.vectors[i].position.y);
        store_if(at->goes, kept->vx + slot, frame.vectors[i].velocity.x);
        store_if(at->goes, kept->vy + slot, frame.vectors[i].velocity.y);
        store_if(at->goes, kept->rescalings + slot, frame.rescalings[i]);
    }
}

#endif
