#include "solvers/flight/bounce.h"

#include "solvers/flight/constraints.h"
#include "solvers/flight/notify.h"

// More bounces on the spot than any corner gives to a ball that will leave it.
enum { WEDGED = 20000 };

// Ever weaker bounces between two walls tend to a ball that moves with both.
static void settle_in_wedge(pilot *pilot, mover *mover, const wall *first, const wall *second) {
    touch touches[2] = {touch_at(pilot, mover, first, 0, mover->position),
                        touch_at(pilot, mover, second, 0, mover->position)};
    if (!are_independent(touches[0].normal, touches[1].normal)) {
        return;
    }
    double kicks[2];
    double amounts[2];
    for (int i = 0; i < 2; i++) {
        kicks[i] = touches[i].speed - dot(touches[i].normal, mover->velocity);
    }
    mover->velocity = add_normals(mover->velocity, 2, touches, kicks, amounts);
    for (int i = 0; i < 2; i++) {
        mover->work += mover->mass * amounts[i] * touches[i].speed;
        mover->lost += 0.5 * mover->mass * amounts[i] * kicks[i];
    }
}

// A cusp is a wedge of no angle, which sends a ray back the way it came after endless bounces.
static void turn_back_in_cusp(pilot *pilot, mover *mover, const wall *wall) {
    pose pose = stage_pose(pilot->stage, wall->body, mover->time, 0);
    vec2 carried = pose_velocity_at(&pose, mover->position);
    vec2 kick = times(2, sub(carried, mover->velocity));
    mover->velocity = add(mover->velocity, kick);
    mover->work += mover->mass * dot(kick, carried);
}

bool bounce_off(pilot *pilot, mover *mover, const wall *wall) {
    touch touch = touch_at(pilot, mover, wall, 0, mover->position);
    if (has_overshot(pilot, mover->position, &touch)) {
        mover->position = add_times(mover->position, -touch.gap, touch.normal);
    }
    double restitution = restitution_of(pilot, mover);
    double rate = dot(touch.normal, mover->velocity) - touch.speed;
    double noise = rate_noise(pilot, taxicab(mover->velocity));
    bool sticks = !is_brisk(pilot, mover->velocity, restitution * rate) &&
                  holds_would_stick(pilot, mover, wall, restitution * rate);
    bool is_at_rest = sticks && holds_would_stick(pilot, mover, wall, rate);
    if (rate < 0 && !is_at_rest) {
        reflect(pilot, mover, &touch, rate);
        if (mover->stalls >= WEDGED && restitution < 1 && mover->last_mirror >= 0) {
            settle_in_wedge(pilot, mover, wall, &pilot->world->walls[mover->last_mirror]);
        } else if (mover->stalls >= WEDGED && mover->stalls < 2 * WEDGED && mover->radius == 0 &&
                   !is_racing(pilot, mover->velocity)) {
            turn_back_in_cusp(pilot, mover, wall);
            mover->stalls = 2 * WEDGED; // only once
        }
        if (rate < -noise) {
            record_event(pilot, mover, CAROM_BOUNCE, wall, true);
        }
    }
    mover->last_mirror = (int)(wall - pilot->world->walls);
    return !sticks || holds_add(pilot, mover, wall);
}
