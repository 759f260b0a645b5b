// Starting a ball, flying its legs, and handing each ending to the code that deals with it.
#include "base/error.h"
#include "solvers/flight/bounce.h"
#include "solvers/flight/engage.h"
#include "solvers/flight/flight.h"
#include "solvers/flight/constraints.h"
#include "solvers/flight/ray_run.h"
#include "solvers/flight/runaway.h"
#include "solvers/flight/soft.h"

// This many events in a row without getting anywhere mean that the ball has no room left.
enum { MOST_STALLS = 200000 };

bool mover_start(pilot *pilot, mover *mover, carom_error *error) {
    mover->leg = (leg){0};
    mover->stalls = 0;
    mover->last_mirror = -1;
    pilot->pace.legs = 0;
    if (mover->contacts) {
        contacts_clear(mover->contacts);
    }
    return pilot->world->region_count == 0 || engage_at_start(pilot, mover) || out_of_memory(error);
}

static carom_flight flight_to(const mover *mover, double ahead, const mover_state *end) {
    return (carom_flight){.ball = mover->ball,
                          .in_wall = push_count(mover) > 0,
                          .start_time = mover->time.high,
                          .end_time = instant_after(mover->time, ahead).high,
                          .start_position = mover->position,
                          .start_velocity = mover->velocity,
                          .end_position = end->position,
                          .end_velocity = end->velocity};
}

carom_flight mover_flight(pilot *pilot, const mover *mover, double ahead) {
    mover_state end = flight_state(pilot, mover, ahead);
    return flight_to(mover, ahead, &end);
}

ball_reading mover_reading(pilot *pilot, const mover *mover, instant time) {
    double ahead = mover_flown(mover, time);
    mover_state state = flight_state(pilot, mover, ahead);
    return (ball_reading){state.position, state.velocity,
                          mover_wall_potential(pilot, mover, ahead, state.position), state.work,
                          mover->lost};
}

void mover_cut(pilot *pilot, mover *mover, double ahead) {
    mover_state end = flight_state(pilot, mover, ahead);
    if (hold_count(mover) > 0) {
        holds_seat(pilot, mover, ahead, &end);
    }
    if (pilot->observer.on_flight && ahead > 0) {
        carom_flight flight = flight_to(mover, ahead, &end);
        pilot->observer.on_flight(pilot->observer.context, &flight);
    }
    if (pilot->measures_path) {
        mover->free_path = mover_free_path(mover, ahead);
    }
    mover->position = end.position;
    mover->velocity = end.velocity;
    mover->work = end.work;
    mover->time = instant_after(mover->time, ahead);
    note_kinetic(pilot, mover->mass, end.velocity);
}

static bool is_beside(pilot *pilot, const mover *mover, const wall *wall) {
    if (acts_endless(pilot, wall)) {
        return true;
    }
    pose pose = stage_pose(pilot->stage, wall->body, mover->time, 0);
    vec2 p = unrotate(pose.turn, sub(mover->position, pose.center));
    return wall_excess(wall, p, pose.scale) <= 1.5 * slack_at(pilot, mover->position);
}

static bool hit(pilot *pilot, mover *mover, const wall *wall) {
    return wall->region < 0 ? bounce_off(pilot, mover, wall)
                            : engage(pilot, mover, &pilot->world->regions[wall->region]);
}

// A ball that is pulled onto a wall with next to no speed would cross it without end.
static bool comes_to_rest(pilot *pilot, mover *mover, engagement *engagement, int i) {
    const wall *wall = engaged_wall(pilot, engagement, i);
    touch touch = touch_at(pilot, mover, wall, 0, mover->position);
    double rate = dot(touch.normal, mover->velocity) - touch.speed;
    return !is_brisk(pilot, mover->velocity, rate) && holds_would_stick(pilot, mover, wall, rate) &&
           soft_strength(pilot, engagement, i) > 0;
}

// A ball that leans on one wall may come to rest as it leaves another. Otherwise the first would
// give way under the whole load, and the two would take turns for ever.
static bool cross_or_rest(pilot *pilot, mover *mover, engagement *engagement, int i) {
    bool is_leaving = engagement->is_inside[i];
    bool may_rest = !is_leaving || hold_count(mover) > 0;
    if (is_leaving) {
        soft_cross(pilot, mover, engagement, i);
    }
    if (may_rest && comes_to_rest(pilot, mover, engagement, i)) {
        return holds_add(pilot, mover, engaged_wall(pilot, engagement, i));
    }
    if (!is_leaving) {
        soft_cross(pilot, mover, engagement, i);
    }
    return true;
}

// Fails only if memory runs out.
static bool handle_ending(pilot *pilot, mover *mover) {
    const leg *leg = &mover->leg;
    const wall *walls = pilot->world->walls;
    switch ((leg_ending)leg->ending) {
    case LEG_WAYPOINT:
        return true;
    case LEG_HITS:
        return hit(pilot, mover, &walls[leg->target]);
    case LEG_MEETS:
        return !is_beside(pilot, mover, &walls[leg->target]) ||
               hit(pilot, mover, &walls[leg->target]);
    case LEG_LEANS:
        return holds_add(pilot, mover, &walls[leg->target]);
    case LEG_CROSSES:
        return cross_or_rest(pilot, mover, &mover->contacts->engaged[leg->target], leg->detail);
    case LEG_SWITCHES:
        soft_switch(pilot, mover, &mover->contacts->engaged[leg->target], leg->detail);
        return true;
    case LEG_REFORMS:
        return engage_anew(pilot, mover);
    }
    return true;
}

bool mover_finish(pilot *pilot, mover *mover, carom_error *error) {
    bool stalls = is_stall(pilot, mover->velocity, mover->radius, mover->leg.duration);
    mover->stalls = stalls ? mover->stalls + 1 : 0;
    mover_cut(pilot, mover, mover->leg.duration);
    bool is_handled = handle_ending(pilot, mover);
    mover->leg = (leg){.target = mover->leg.target};
    if (!is_handled) {
        return out_of_memory(error);
    }
    bool is_runaway = runs_away(pilot, mover);
    bool is_pinned = stalls && soft_pins(pilot, mover);
    if (mover->stalls > MOST_STALLS || is_runaway || is_pinned) {
        return report(error, CAROM_CUT_SHORT,
                      "the walls crush ball %d at t = %.7g, near (%.6g, %.6g)%s", mover->ball,
                      mover->time.high, mover->position.x, mover->position.y,
                      is_runaway ? ": its bounces grow too many to follow" : "");
    }
    if (pilot->stepper_failed || !isfinite(taxicab(mover->position) + taxicab(mover->velocity))) {
        return report(error, CAROM_FAILED, "the solver cannot follow ball %d past t = %.7g%s",
                      mover->ball, mover->time.high,
                      pilot->stepper_failed ? "; try a larger tolerance"
                                            : ": its numbers overflow");
    }
    return true;
}

bool mover_run(pilot *pilot, mover *mover, double until, int64_t bounce_limit, int leg_budget,
               carom_error *error) {
    while (leg_budget > 0 && !mover_reaches(mover, until) && pilot->tally.bounces < bounce_limit) {
        int64_t allowed = bounce_limit - pilot->tally.bounces;
        int rays =
            pilot->has_rays && hold_count(mover) == 0
                ? ray_run(pilot, mover, until, allowed < leg_budget ? (int)allowed : leg_budget)
                : 0;
        leg_budget -= rays > 0 ? rays : 1;
        if (rays > 0) {
            continue;
        }
        if (!mover_finish(pilot, mover, error)) {
            return false;
        }
        mover_plan(pilot, mover);
    }
    return true;
}
