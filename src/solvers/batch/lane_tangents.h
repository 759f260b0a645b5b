// The tangent map of a vector of balls at their events, by the laws that the general solver uses.
#ifndef SOLVERS_BATCH_LANE_TANGENTS_H
#define SOLVERS_BATCH_LANE_TANGENTS_H

#include "solvers/batch/lane_columns.h"

static ALWAYS_INLINE void load_frame(tangent_frame *frame, const lane_tangent *kept, int slot,
                                     int count) {
    for (int i = 0; i < count; i++) {
        frame->vectors[i] = (tangent){load_vector(kept[i].x, kept[i].y, slot),
                                      load_vector(kept[i].vx, kept[i].vy, slot)};
        frame->rescalings[i] = real_load(kept[i].rescalings + slot);
    }
}

static ALWAYS_INLINE void store_frame_if(verdict which, const tangent_frame *frame,
                                         lane_tangent *kept, int slot, int count) {
    for (int i = 0; i < count; i++) {
        store_vector_if(which, kept[i].x, kept[i].y, slot, frame->vectors[i].position);
        store_vector_if(which, kept[i].vx, kept[i].vy, slot, frame->vectors[i].velocity);
        store_if(which, kept[i].rescalings + slot, frame->rescalings[i]);
    }
}

// Both jumps are zero for a ball that crosses no wall.
static inline tangent tangent_crossed(tangent offset, real_vec accel_jump, real power_jump,
                                      real_vec velocity) {
    real rate = kink_rate(accel_jump, power_jump, velocity);
    return tangent_after_jump(offset, accel_jump, event_delay(offset, accel_jump, rate));
}

// A force that depends on the velocity jumps with the kick.
static ALWAYS_INLINE tangent tangent_bounced(const lane_room *room, bool has_field, tangent offset,
                                             const wall_approach *wall, verdict arrives) {
    real delay = event_delay(offset, wall->normal, wall->rate);
    tangent after = tangent_reflected(offset, wall, delay, 1);
    if (has_field) {
        real_vec kick = real_times(rebound(wall->rate, 1), wall->normal);
        after = tangent_after_jump(after, field_velocity_accel(&room->field, room->cyclotron, kick),
                                   delay);
    }
    return (tangent){real_vec_pick(arrives, after.position, offset.position),
                     real_vec_pick(arrives, after.velocity, offset.velocity)};
}

#endif
