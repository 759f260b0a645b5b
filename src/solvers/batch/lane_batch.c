// A batch in vector lanes: what is done a ball at a time, around the kernel.
#include "base/error.h"
#include "solvers/batch/kernel.h"

#include <stdlib.h>
#include <string.h>

enum { FLIGHTS_A_MOMENT = 4096, FLIGHTS_A_ROUND = 64 };

typedef struct lane_batch {
    batch base;
    const carom_scene *scene;
    const carom_observer *observer;
    lane_kernel *kernel;
    lane_balls balls;
    lane_room room;
} lane_batch;

// NULL if the processor lacks the instructions.
static lane_kernel *kernel_for(carom_lanes lanes) {
#ifdef __x86_64__
    if (lanes == CAROM_LANES_AVX512 && __builtin_cpu_supports("avx512dq")) {
        return lane_kernel_8;
    }
    if (lanes == CAROM_LANES_AVX2 && __builtin_cpu_supports("avx2")) {
        return lane_kernel_4;
    }
#endif
    return lanes == CAROM_LANES_BASELINE ? lane_kernel_2 : NULL;
}

bool lanes_choose(carom_lanes asked, carom_lanes *chosen, carom_error *error) {
    *chosen = asked != CAROM_LANES_AUTO        ? asked
              : kernel_for(CAROM_LANES_AVX512) ? CAROM_LANES_AVX512
              : kernel_for(CAROM_LANES_AVX2)   ? CAROM_LANES_AVX2
                                               : CAROM_LANES_BASELINE;
    return *chosen == CAROM_LANES_OFF || kernel_for(*chosen) ||
           report(error, CAROM_BAD_INPUT, "this processor lacks the lanes asked for");
}

static vec2 turn_at(const lane_room *room, double time) {
    return (vec2){cos(room->spin * time), sin(room->spin * time)};
}

static phase_point to_lab(const lane_room *room, phase_point point) {
    if (room->spin != 0) {
        vec2 turn = turn_at(room, point.time);
        point.position = add(room->pivot, rotate(turn, point.position));
        point.velocity = rotate(turn, point.velocity);
    }
    return point;
}

static phase_point to_room(const lane_room *room, phase_point point) {
    if (room->spin != 0) {
        vec2 turn = turn_at(room, point.time);
        point.position = unrotate(turn, sub(point.position, room->pivot));
        point.velocity = unrotate(turn, point.velocity);
    }
    return point;
}

static void find_soft_walls(const lane_room *room, lane_balls *balls, int slot, vec2 position) {
    vec2 accel = {0, 0};
    int depth = 0;
    for (int i = 0; i < room->edge_count; i++) {
        const lane_edge *edge = &room->edges[i];
        bool inside = dot(edge->normal, position) < edge->offset;
        balls->side[i][slot] = inside ? -1 : 1;
        accel = add_times(accel, inside * edge->push, edge->normal);
        depth += inside;
    }
    balls->ax[slot] = accel.x;
    balls->ay[slot] = accel.y;
    balls->depth[slot] = depth;
}

static void place(batch *base, int slot, phase_point start) {
    lane_batch *self = (lane_batch *)base;
    lane_balls *balls = &self->balls;
    start = to_room(&self->room, start);
    balls->x[slot] = start.position.x;
    balls->y[slot] = start.position.y;
    balls->vx[slot] = start.velocity.x;
    balls->vy[slot] = start.velocity.y;
    balls->high[slot] = start.time;
    balls->low[slot] = balls->bounces[slot] = balls->crossings[slot] = 0;
    balls->free_path[slot] = balls->work[slot] = balls->stalls[slot] = 0;
    balls->last_wall[slot] = -1;
    balls->peak_square_speed[slot] = dot(start.velocity, start.velocity);
    if (is_soft(self->room.kind)) {
        find_soft_walls(&self->room, balls, slot, start.position);
    }
    base->has_failed[slot] = false;
}

static void tell_of_bounce(const lane_batch *self) {
    const lane_balls *balls = &self->balls;
    const lane_room *room = &self->room;
    const wall *face = &self->scene->world->walls[(int)balls->last_wall[0]];
    phase_point here = {
        balls->high[0] + balls->low[0], {balls->x[0], balls->y[0]}, {balls->vx[0], balls->vy[0]}};
    phase_point lab = to_lab(room, here);
    vec2 point = pose_to_body(&room->start, add(room->pivot, here.position));
    vec2 seen = add_times(here.velocity, -room->spin, left_of(here.position));
    vec2 normal = rotate(room->start.turn, wall_normal_at(face, point));
    carom_event event = {.time = lab.time,
                         .kind = is_soft(room->kind) ? CAROM_ENTER : CAROM_BOUNCE,
                         .other = face->number,
                         .position = lab.position,
                         .velocity = lab.velocity,
                         .is_bounce = true,
                         .arc_length = wall_arc_length(face, point, room->start.scale),
                         .sine = cross(seen, normal) / norm(seen)};
    self->observer->on_event(self->observer->context, &event);
}

static bool run_observed(lane_batch *self, orders *todo) {
    bool halted = false;
    for (int flights = 0; flights < FLIGHTS_A_MOMENT && !halted; flights++) {
        double bounces = self->balls.bounces[0];
        halted = self->kernel(&self->room, &self->balls, todo, 1);
        if (self->balls.bounces[0] > bounces) {
            tell_of_bounce(self);
        }
    }
    return halted;
}

static void swap_in(column *columns, size_t count, int a, int b) {
    for (size_t i = 0; i < count; i++) {
        double kept = columns[i][a];
        columns[i][a] = columns[i][b];
        columns[i][b] = kept;
    }
}

// Both structs begin with their columns.
static void swap_slots(lane_batch *self, orders *todo, int a, int b) {
    size_t sides = is_soft(self->room.kind) ? self->room.edge_count : 0;
    swap_in((column *)&self->balls, offsetof(lane_balls, side) / sizeof(column) + sides, a, b);
    swap_in((column *)todo, offsetof(orders, end) / sizeof(column), a, b);
}

// Some balls need twice the flights of others. After each round those that have halted go to the
// back, so that the rest fill fewer vectors. All return to their own slots at the end.
static bool run_packed(lane_batch *self, orders *todo) {
    int swaps[MOST_SLOTS][2];
    int swap_count = 0;
    int moving = todo->count;
    bool halted = false;
    for (int flights = 0; flights < FLIGHTS_A_MOMENT && !halted; flights += FLIGHTS_A_ROUND) {
        column before;
        memcpy(before, self->balls.high, sizeof before);
        halted = self->kernel(&self->room, &self->balls, todo, FLIGHTS_A_ROUND);
        for (int slot = moving - 1; !halted && slot >= 0; slot--) {
            if (self->balls.high[slot] == before[slot]) {
                swaps[swap_count][0] = slot;
                swaps[swap_count++][1] = --moving;
                swap_slots(self, todo, slot, moving);
            }
        }
    }
    while (swap_count-- > 0) {
        swap_slots(self, todo, swaps[swap_count][0], swaps[swap_count][1]);
    }
    return halted;
}

static double advance(batch *base, orders *todo) {
    lane_batch *self = (lane_batch *)base;
    lane_balls *balls = &self->balls;
    bool halted = self->observer ? run_observed(self, todo) : run_packed(self, todo);
    for (int slot = 0; balls->has_given_up && slot < todo->count; slot++) {
        base->has_failed[slot] = balls->stalls[slot] >= MOST_STALLS;
    }
    balls->has_given_up = false;
    double earliest = INFINITY;
    for (int slot = 0; !halted && slot < todo->count; slot++) {
        earliest = lesser(balls->high[slot], earliest);
    }
    return halted ? INFINITY : lesser(earliest, todo->end);
}

static phase_point locate(batch *base, int slot) {
    const lane_batch *self = (lane_batch *)base;
    const lane_balls *balls = &self->balls;
    return to_lab(&self->room, (phase_point){balls->reading.time[slot],
                                             {balls->reading.x[slot], balls->reading.y[slot]},
                                             {balls->reading.vx[slot], balls->reading.vy[slot]}});
}

static account settle(batch *base, int slot) {
    const lane_batch *self = (lane_batch *)base;
    const lane_balls *balls = &self->balls;
    double mass = self->scene->balls[0].mass;
    vec2 velocity = {balls->reading.vx[slot], balls->reading.vy[slot]};
    double square_speed = dot(velocity, velocity);
    return (account){.energy = mass * (0.5 * square_speed + balls->reading.potential[slot]),
                     .work = mass * balls->reading.work[slot],
                     .peak_kinetic =
                         0.5 * mass * greater(square_speed, balls->peak_square_speed[slot]),
                     .free_path = balls->reading.free_path[slot],
                     .bounces = (int64_t)balls->bounces[slot],
                     .crossings = (int64_t)balls->crossings[slot]};
}

static void destroy(batch *base) {
    free(base);
}

batch *lane_batch_create(const batch_plan *plan, carom_error *error) {
    lane_batch *self = aligned_alloc(alignof(lane_batch), sizeof *self);
    if (!self || !lane_room_describe(plan->scene, &self->room)) {
        free(self);
        out_of_memory(error);
        return NULL;
    }
    self->base = (batch){.slot_count = MOST_SLOTS,
                         .place = place,
                         .advance = advance,
                         .locate = locate,
                         .settle = settle,
                         .destroy = destroy};
    self->scene = plan->scene;
    self->observer = plan->observer;
    self->kernel = kernel_for(plan->lanes);
    memset(&self->balls, 0, sizeof self->balls);
    return &self->base;
}
