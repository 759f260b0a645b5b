// usage: DRIVER ROOM [TIME [SETTING]]
// Prints a row at four times a decade, and at TIME: t, CPU seconds, crossings, the worst relative
// drift of E - wL so far (nan where that is not conserved), x, y, vx, vy.
// Without TIME, it prints the room as a scene.
#include "soft_room.h"

#include "cpu_time.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The first three are the scenes of the same names in tests/cases/soft-walls.
static const soft_room ROOMS[] = {
    {.name = "triangle", .sides = 3, .angle = M_PI / 2},
    {.name = "octagon", .sides = 8},
    {.name = "rotating-octagon", .sides = 8, .spin = 0.5},
    {.name = "rocking-octagon", .sides = 8, .rocking = 0.3},
    {.name = "breathing-octagon", .sides = 8, .breathing = 0.05},
    {.name = "magnetic-octagon", .sides = 8, .magnetic = 0.7},
    {.name = "springy-octagon", .sides = 8, .has_springs = true},
    {.name = "quartic-octagon", .sides = 8, .quartic = 0.125, .quadratic = 0.15},
};

static void complete(soft_room *room) {
    room->stiffness = 100;
    room->tolerance = 1e-12;
    memcpy(room->start, (double[]){0.1, 0.05, 0.8, 0.6}, sizeof room->start);
    room->apothem = cos(M_PI / room->sides);
    for (int i = 0; i < room->sides; i++) {
        double angle = room->angle + M_PI * (2 * i + 1) / room->sides;
        room->normal[i][0] = cos(angle);
        room->normal[i][1] = sin(angle);
    }
}

bool soft_room_is_plain(const soft_room *room) {
    return room->rocking == 0 && room->breathing == 0 && room->magnetic == 0 &&
           room->quartic == 0 && room->quadratic == 0 && !room->has_springs;
}

void soft_room_scene(const soft_room *room, char *text, size_t size) {
    char angle[64];
    char scale[64] = "1";
    char potential[96] = "";
    char solver[64] = "";
    if (room->setting) {
        snprintf(solver, sizeof solver, " solver: %s,", room->setting);
    }
    snprintf(angle, sizeof angle, "%.17g", room->angle);
    if (room->rocking != 0) {
        snprintf(angle, sizeof angle, "%.17g + %.17g*sin(t)", room->angle, room->rocking);
    }
    if (room->breathing != 0) {
        snprintf(scale, sizeof scale, "1 + %.17g*sin(t)", room->breathing);
    }
    if (room->quartic != 0 || room->quadratic != 0) {
        snprintf(potential, sizeof potential, " potential: %.17g*x^4 + %.17g*y^2,", room->quartic,
                 room->quadratic);
    }
    snprintf(text, size,
             "{stiffness: %.17g, exponent: %d, tolerance: %.17g, magnetic: %.17g,%s%s"
             " room: {regular: %d, angle: %s, spin: %.17g, scale: %s},"
             " balls: [{position: [%.17g, %.17g], velocity: [%.17g, %.17g]}]}",
             room->stiffness, 1 + room->has_springs, room->tolerance, room->magnetic, solver,
             potential, room->sides, angle, room->spin, scale, room->start[0], room->start[1],
             room->start[2], room->start[3]);
}

// Turns a vector by the angle that the room has turned by at `t`.
static void turn(const soft_room *room, double t, double *x, double *y) {
    if (room->spin != 0) {
        double c = cos(room->spin * t);
        double s = sin(room->spin * t);
        double turned_x = c * *x - s * *y;
        *y = s * *x + c * *y;
        *x = turned_x;
    }
}

void soft_room_depths(const soft_room *room, double t, const double state[4], double *depths) {
    double x = state[0];
    double y = state[1];
    turn(room, -t, &x, &y);
    for (int i = 0; i < room->sides; i++) {
        depths[i] = room->normal[i][0] * x + room->normal[i][1] * y - room->apothem;
    }
}

void soft_room_rates(const soft_room *room, const bool *inside, double t, const double state[4],
                     double rates[4]) {
    rates[0] = state[2];
    rates[1] = state[3];
    rates[2] = rates[3] = 0;
    for (int i = 0; i < room->sides; i++) {
        if (inside[i]) {
            rates[2] -= room->stiffness * room->normal[i][0];
            rates[3] -= room->stiffness * room->normal[i][1];
        }
    }
    if (rates[2] != 0 || rates[3] != 0) {
        turn(room, t, &rates[2], &rates[3]);
    }
}

// E - wL
static double conserved(const soft_room *room, double t, const double state[4]) {
    double depths[MAX_SIDES];
    soft_room_depths(room, t, state, depths);
    double energy = (state[2] * state[2] + state[3] * state[3]) / 2;
    energy += room->quartic * pow(state[0], 4) + room->quadratic * state[1] * state[1];
    for (int i = 0; i < room->sides; i++) {
        double depth = fmax(0, depths[i]);
        energy += room->stiffness * (room->has_springs ? depth * depth / 2 : depth);
    }
    return energy - room->spin * (state[0] * state[3] - state[1] * state[2]);
}

static bool measure(const soft_room *room, double end) {
    solver *method = solver_create(room);
    double first = conserved(room, 0, room->start);
    bool conserves = room->rocking == 0 && room->breathing == 0;
    double drift = 0;
    double seconds = 0;
    double t = 0;
    for (int row = 0; method && t < end; row++) {
        t = fmin(end, pow(10, row / 4.0));
        double state[4];
        long crossings;
        double start = cpu_seconds();
        if (!solver_advance(method, t, state, &crossings)) {
            return false;
        }
        seconds += cpu_seconds() - start;
        drift = conserves ? fmax(drift, fabs(conserved(room, t, state) / first - 1)) : NAN;
        printf("%g %g %ld %g %.17g %.17g %.17g %.17g\n", t, seconds, crossings, drift, state[0],
               state[1], state[2], state[3]);
    }
    return method != NULL;
}

int main(int argc, char **argv) {
    for (size_t i = 0; argc >= 2 && i < sizeof ROOMS / sizeof *ROOMS; i++) {
        if (strcmp(argv[1], ROOMS[i].name) == 0) {
            soft_room room = ROOMS[i];
            complete(&room);
            if (argc == 2) {
                char text[SCENE_SIZE];
                soft_room_scene(&room, text, sizeof text);
                return puts(text) < 0;
            }
            room.setting = argv[3];
            return measure(&room, strtod(argv[2], NULL)) ? 0 : 1;
        }
    }
    fprintf(stderr, "usage: %s ROOM [TIME [SETTING]], with a room of bench/soft_room.c\n", argv[0]);
    return 2;
}
