// A batch in vector lanes: what is done a ball at a time, around the kernel.
#include "base/error.h"
#include "physics/ledger.h"
#include "physics/reflection.h"
#include "solvers/batch/kernel.h"

#include <stdlib.h>
#include <string.h>

enum { FLIGHTS_BETWEEN_POLLS = 4096, FLIGHTS_A_ROUND = 64 };

typedef struct lane_batch {
    batch base;
    lane_kernel *kernel;
    lane_room room;
    kinematics *kinematics;
    tangent_frame first_frame;
    column starts;                         // the times at which the balls were placed
    tangent_growth transients[MOST_SLOTS]; // all zero until the ball has got that far
    lane_balls balls;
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
    int active_walls = 0;
    for (int i = 0; i < room->edge_count; i++) {
        const lane_edge *edge = &room->edges[i];
        bool inside = dot(edge->normal, position) < edge->offset;
        balls->side[i][slot] = inside ? -1 : 1;
        accel = add_times(accel, inside * edge->accel, edge->normal);
        active_walls += inside;
    }
    balls->ax[slot] = accel.x;
    balls->ay[slot] = accel.y;
    balls->active_walls[slot] = active_walls;
}

static int body_of(const lane_batch *self) {
    return self->base.plan.scene->world->walls[0].body;
}

static pose pose_at(const lane_batch *self, double time) {
    return kinematics_pose(self->kinematics, body_of(self), instant_at(time), 0);
}

static void place_tangents(lane_batch *self, int slot, double time) {
    for (int i = 0; i < self->balls.tangent_count; i++) {
        lane_tangent *kept = &self->balls.tangents[i];
        tangent first = self->first_frame.vectors[i];
        if (self->room.spin != 0) {
            vec2 turn = turn_at(&self->room, time);
            first = (tangent){unrotate(turn, first.position), unrotate(turn, first.velocity)};
        }
        kept->x[slot] = first.position.x;
        kept->y[slot] = first.position.y;
        kept->vx[slot] = first.velocity.x;
        kept->vy[slot] = first.velocity.y;
        kept->rescalings[slot] = 0;
    }
    self->starts[slot] = time;
    self->transients[slot] = (tangent_growth){0};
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
    balls->wrapped_x[slot] = balls->wrapped_y[slot] = balls->is_absorbed[slot] = 0;
    balls->peak_square_speed[slot] = dot(start.velocity, start.velocity);
    if (is_soft(self->room.kind)) {
        pose pose = pose_at(self, start.time);
        find_soft_walls(&self->room, balls, slot,
                        has_windows(self->room.kind) ? pose_to_body(&pose, start.position)
                                                     : start.position);
    }
    if (balls->tangent_count > 0) {
        place_tangents(self, slot, start.time);
    }
    base->has_failed[slot] = false;
}

static void tell_of_bounce(const lane_batch *self) {
    const lane_balls *balls = &self->balls;
    const lane_room *room = &self->room;
    const wall *face = &self->base.plan.scene->world->walls[(int)balls->last_wall[0]];
    phase_point here = {
        balls->high[0] + balls->low[0], {balls->x[0], balls->y[0]}, {balls->vx[0], balls->vy[0]}};
    phase_point lab = to_lab(room, here);
    pose pose = pose_at(self, lab.time);
    vec2 point = pose_to_body(&pose, lab.position);
    face += wall_is_elliptic(face) ? ellipse_quarter_at(face, point) : 0;
    vec2 seen = sub(lab.velocity, pose_velocity_at(&pose, lab.position));
    vec2 normal = rotate(pose.turn, wall_normal_at(face, point));
    double rate = dot(normal, seen);
    vec2 kick = is_soft(room->kind) ? (vec2){0, 0} : reflection(1, normal, -rate, 0, 1).kick;
    carom_event event = {.time = lab.time,
                         .kind = is_soft(room->kind) ? CAROM_ENTER : CAROM_BOUNCE,
                         .other = face->number,
                         .position = lab.position,
                         .velocity = lab.velocity,
                         .is_bounce = true,
                         .arc_length = wall_arc_length(face, point, pose_at(self, 0).scale),
                         .sine = cross(seen, normal) / norm(seen),
                         .incoming_velocity = sub(lab.velocity, kick),
                         .impulse = times(self->base.plan.scene->balls[0].mass, kick)};
    const carom_observer *observer = self->base.plan.observer;
    observer->on_event(observer->context, &event);
}

// Finishes at most so many flights a ball. True if all have halted. Where there are windows, it
// works in the earliest that holds a ball.
static bool run_flights(lane_batch *self, int flights) {
    lane_balls *balls = &self->balls;
    if (!has_windows(self->room.kind)) {
        return self->kernel(&self->room, balls, flights);
    }
    double earliest = INFINITY;
    for (int slot = 0; slot < balls->count; slot++) {
        earliest = balls->has_halted[slot] > 0 ? earliest : lesser(balls->high[slot], earliest);
    }
    if (isfinite(earliest)) {
        if (earliest != balls->motion.start) {
            lane_motion_from(&balls->motion, self->kinematics, body_of(self), earliest);
        }
        self->kernel(&self->room, balls, flights);
    }
    return isinf(earliest);
}

static bool run_windows(lane_batch *self) {
    bool halted = false;
    for (int flights = 0; flights < FLIGHTS_BETWEEN_POLLS && !halted; flights += FLIGHTS_A_ROUND) {
        halted = run_flights(self, FLIGHTS_A_ROUND);
    }
    return halted;
}

static bool run_observed(lane_batch *self) {
    bool halted = false;
    for (int flights = 0; flights < FLIGHTS_BETWEEN_POLLS && !halted; flights++) {
        double bounces = self->balls.bounces[0];
        halted = run_flights(self, 1);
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

static void swap_slots(lane_batch *self, int a, int b) {
    size_t sides = is_soft(self->room.kind) ? self->room.edge_count : 0;
    swap_in((column *)&self->balls, offsetof(lane_balls, side) / sizeof(column) + sides, a, b);
    swap_in((column *)self->balls.tangents,
            self->balls.tangent_count * (sizeof(lane_tangent) / sizeof(column)), a, b);
}

// Some balls need twice the flights of others. After each round those that have halted go to the
// back, so that the rest fill fewer vectors. All return to their own slots at the end.
static bool run_packed(lane_batch *self) {
    int swaps[MOST_SLOTS][2];
    int swap_count = 0;
    int moving = self->balls.count;
    bool halted = false;
    for (int flights = 0; flights < FLIGHTS_BETWEEN_POLLS && !halted; flights += FLIGHTS_A_ROUND) {
        column before;
        memcpy(before, self->balls.high, sizeof before);
        halted = self->kernel(&self->room, &self->balls, FLIGHTS_A_ROUND);
        for (int slot = moving - 1; !halted && slot >= 0; slot--) {
            if (self->balls.high[slot] == before[slot]) {
                swaps[swap_count][0] = slot;
                swaps[swap_count++][1] = --moving;
                swap_slots(self, slot, moving);
            }
        }
    }
    while (swap_count-- > 0) {
        swap_slots(self, swaps[swap_count][0], swaps[swap_count][1]);
    }
    return halted;
}

// Of a ball that has halted.
static tangent_growth growth_of(const lane_batch *self, int slot) {
    const lane_balls *balls = &self->balls;
    double ahead = (balls->until[slot] - balls->high[slot]) - balls->low[slot];
    tangent_frame frame;
    for (int i = 0; i < balls->tangent_count; i++) {
        const lane_tangent *kept = &balls->tangents[i];
        tangent offset = {{kept->x[slot], kept->y[slot]}, {kept->vx[slot], kept->vy[slot]}};
        frame.vectors[i] = tangent_flown(offset, ahead);
        frame.rescalings[i] = kept->rescalings[slot];
    }
    vec2 push = {balls->ax[slot], balls->ay[slot]};
    push =
        has_windows(self->room.kind) ? rotate(pose_at(self, balls->until[slot]).turn, push) : push;
    return frame_growth(self->base.plan.scene, &frame, balls->tangent_count,
                        balls->until[slot] - self->starts[slot],
                        norm(add(push, self->room.gravity)));
}

// A ball with tangents first halts at the end of the transient. Returns a bit for each that will.
static uint64_t set_halts(lane_batch *self) {
    const batch *base = &self->base;
    lane_balls *balls = &self->balls;
    balls->count = base->count;
    memset(balls->until, 0, sizeof balls->until);
    memcpy(balls->until, base->until, base->count * sizeof *base->until);
    for (int slot = 0; slot < MOST_SLOTS; slot++) {
        balls->has_halted[slot] = slot >= base->count;
    }
    uint64_t due = 0;
    for (int slot = 0; balls->tangent_count > 0 && slot < base->count; slot++) {
        double end = self->starts[slot] + TRANSIENT_SHARE * base->plan.duration;
        if (self->transients[slot].time == 0 && self->starts[slot] < end &&
            end < base->until[slot]) {
            balls->until[slot] = end;
            due |= (uint64_t)1 << slot;
        }
    }
    return due;
}

static double advance(batch *base) {
    lane_batch *self = (lane_batch *)base;
    lane_balls *balls = &self->balls;
    uint64_t due = set_halts(self);
    bool halted = base->plan.observer            ? run_observed(self)
                  : has_windows(self->room.kind) ? run_windows(self)
                                                 : run_packed(self);
    for (int slot = 0; balls->has_given_up && slot < base->count; slot++) {
        base->has_failed[slot] = balls->stalls[slot] >= MOST_LANE_STALLS;
    }
    balls->has_given_up = false;
    double earliest = INFINITY;
    for (int slot = 0; (due || !halted) && slot < base->count; slot++) {
        earliest =
            lesser(lesser(balls->high[slot] + balls->low[slot], base->until[slot]), earliest);
        if (halted && due >> slot & 1) {
            self->transients[slot] = growth_of(self, slot);
        }
    }
    return earliest;
}

static phase_point locate(batch *base, int slot) {
    const lane_batch *self = (lane_batch *)base;
    const lane_balls *balls = &self->balls;
    double time =
        balls->is_absorbed[slot] > 0 ? balls->high[slot] + balls->low[slot] : balls->until[slot];
    return to_lab(&self->room, (phase_point){time,
                                             {balls->reading.x[slot], balls->reading.y[slot]},
                                             {balls->reading.vx[slot], balls->reading.vy[slot]}});
}

static ball_totals totals(batch *base, int slot) {
    const lane_balls *balls = &((lane_batch *)base)->balls;
    double mass = base->plan.scene->balls[0].mass;
    double kinetic = kinetic_energy(mass, (vec2){balls->reading.vx[slot], balls->reading.vy[slot]});
    vec2 position = {balls->reading.x[slot], balls->reading.y[slot]};
    double field = mass * field_potential(&base->plan.scene->field, position, 0);
    return (ball_totals){.energy = kinetic + balls->reading.potential[slot] + field,
                         .work = mass * balls->reading.work[slot],
                         .peak_kinetic =
                             greater(kinetic, 0.5 * mass * balls->peak_square_speed[slot]),
                         .free_path = balls->reading.free_path[slot],
                         .wrapped = {balls->wrapped_x[slot], balls->wrapped_y[slot]},
                         .exit = balls->is_absorbed[slot] > 0
                                     ? &base->plan.scene->world->walls[(int)balls->last_wall[slot]]
                                     : NULL,
                         .bounces = (int64_t)balls->bounces[slot],
                         .crossings = (int64_t)balls->crossings[slot]};
}

static carom_exponents exponents(batch *base, int slot) {
    const lane_batch *self = (lane_batch *)base;
    const lane_balls *balls = &self->balls;
    if (balls->tangent_count == 0) {
        return no_exponents();
    }
    tangent_growth growth = growth_of(self, slot);
    return exponents_between(base->plan.scene, balls->tangent_count, &self->transients[slot],
                             &growth, balls->bounces[slot] + balls->crossings[slot]);
}

static void destroy(batch *base) {
    kinematics_destroy(((lane_batch *)base)->kinematics);
    free(base);
}

batch *lane_batch_create(const batch_plan *plan, carom_error *error) {
    lane_batch *self = aligned_alloc(alignof(lane_batch), sizeof *self);
    if (!self || !lane_room_describe(plan->scene, &self->room) ||
        !(self->kinematics = kinematics_create(plan->scene->world, NULL))) {
        free(self);
        out_of_memory(error);
        return NULL;
    }
    self->base = (batch){.plan = *plan,
                         .slot_count = MOST_SLOTS,
                         .place = place,
                         .advance = advance,
                         .locate = locate,
                         .totals = totals,
                         .exponents = exponents,
                         .destroy = destroy};
    self->kernel = kernel_for(plan->lanes);
    self->first_frame = frame_at_start(plan->scene);
    memset(&self->balls, 0, sizeof self->balls);
    self->balls.motion.start = NAN;
    self->balls.tangent_count = plan->exponent_count;
    self->balls.time_scale = tangent_time_scale(plan->scene);
    return &self->base;
}
