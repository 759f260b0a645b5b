// The soft-wall benchmark. soft_room.c holds its main(), and each driver supplies one solver.
// A ball of unit mass flies in a regular polygon of unit radius. The polygon may move, and a field
// may act.
#ifndef BENCH_SOFT_ROOM_H
#define BENCH_SOFT_ROOM_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MAX_SIDES = 8, SCENE_SIZE = 1024 };

typedef struct soft_room {
    const char *name;
    int sides;
    bool has_springs; // the walls' exponent is 2
    double angle, spin;
    double rocking, breathing;           // the amplitudes of sin(t) in the angle and in the scale
    double magnetic, quartic, quadratic; // the potential is quartic x^4 + quadratic y^2
    double stiffness, tolerance;
    double start[4];             // x, y, vx, vy
    double apothem;              // how far each wall is from the centre
    double normal[MAX_SIDES][2]; // outward, at t = 0
    const char *setting;         // the driver's own choice of method, or NULL for its best
} soft_room;

// How deep the ball is in each wall of a room that at most spins; negative on the free side.
void soft_room_depths(const soft_room *room, double t, const double state[4], double *depths);

// The rate of change of the state in a plain room, where `inside` flags the walls that push.
void soft_room_rates(const soft_room *room, const bool *inside, double t, const double state[4],
                     double rates[4]);

// Whether the room only spins, if that, and has no field and no springs.
bool soft_room_is_plain(const soft_room *room);

// The room as a Carom scene, with the setting as its solver.
void soft_room_scene(const soft_room *room, char *text, size_t size);

// A solver lives as long as its process. Creating it is not timed. NULL or false is a failure.
typedef struct solver solver;
solver *solver_create(const soft_room *room);
bool solver_advance(solver *self, double time, double state[4], long *crossings);

#ifdef __cplusplus
}
#endif

#endif
