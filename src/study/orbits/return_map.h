// The return map of one ball, from a node of its path to the next, and its derivative. A node lies
// a fixed share of the way between two bounces, or for a bound state at the nearest point of a
// swing. In a room that spins, the room is turned back after each leg, so the map is the same at
// all times. It belongs to one thread.
#ifndef STUDY_ORBITS_RETURN_MAP_H
#define STUDY_ORBITS_RETURN_MAP_H

#include "solvers/flight/ball.h"
#include "solvers/tangent_frame.h"
#include "study/swings.h"

// A state or an offset, as x, y, vx and vy in units of the scene's length and speed.
typedef struct phase {
    double at[PHASE_DIMENSIONS];
} phase;

typedef struct return_map {
    const carom_scene *scene;
    workspace *workspace;
    ball_state ball;
    swing_finder swings;
    bool counts_swings;
    double spin;
    double level;         // of E - wL for a unit of mass, which is the energy if nothing spins
    double time_replayed; // by the earlier legs of a cycle, since each begins at the scene's start
} return_map;

typedef struct leg {
    phase end; // moved onto the level
    double time;
    double flight_time; // of the flight in which it ends
    int bounces;        // 1, but for mirrors that are met within a soft wall
    // Unit offsets at the end that are square to each other and to the flow, and keep the level.
    phase across[2];
    phase gradients[2]; // of the end's place along those two, by the start
} leg;

// Refuses by name a scene that can have no periodic orbits, or none that mean anything.
bool check_orbits(const carom_scene *scene, carom_error *error);

bool orbits_count_swings(const carom_scene *scene);

// `observer` may be NULL. Close it either way.
bool return_map_open(return_map *map, const carom_scene *scene, const carom_observer *observer,
                     carom_error *error);
void return_map_close(return_map *map);

// Both are false if the ball cannot start there or reaches no node. The first fills in only the
// times and the bounces, of which it counts those so far even then, and begins no flight after the
// time `horizon`.
bool leg_measure(return_map *map, phase start, double horizon, leg *leg);
bool leg_fly(return_map *map, phase start, bool with_gradients, leg *leg);

// Flies for a time and tells the observer, also of the last, unfinished flight.
void leg_replay(return_map *map, phase start, double time);

// The same place, with the velocity turned in the room's frame: `turn` is (cos, sin).
phase phase_turned(const return_map *map, phase state, vec2 turn);

static inline phase phase_of(const carom_scene *scene, vec2 position, vec2 velocity) {
    return (phase){{position.x / scene->length, position.y / scene->length,
                    velocity.x / scene->speed, velocity.y / scene->speed}};
}

static inline carom_state state_of(const carom_scene *scene, phase state) {
    return (carom_state){times(scene->length, (vec2){state.at[0], state.at[1]}),
                         times(scene->speed, (vec2){state.at[2], state.at[3]})};
}

// a + s b
static inline phase phase_sum(phase a, double s, phase b) {
    for (int i = 0; i < PHASE_DIMENSIONS; i++) {
        a.at[i] += s * b.at[i];
    }
    return a;
}

static inline double phase_dot(phase a, phase b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2] + a.at[3] * b.at[3];
}

static inline double phase_distance(phase a, phase b) {
    phase apart = phase_sum(a, -1, b);
    return sqrt(phase_dot(apart, apart));
}

#endif
