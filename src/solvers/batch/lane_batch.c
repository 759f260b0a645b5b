// A batch in vector lanes: what is done a ball at a time, around the kernel.
#include "base/error.h"
#include "physics/ledger.h"
#include "physics/potential_series.h"
#include "physics/reflection.h"
#include "solvers/batch/kernel.h"

#include <stdlib.h>
#include <string.h>

enum { FLIGHTS_BETWEEN_POLLS = 4096, FLIGHTS_A_ROUND = 64, SEARCHES_A_ROUND = 16 };

typedef struct lane_batch {
    batch base;
    lane_kernel *kernel;
    lane_room room;
    tangent_frame first_frame;
    column starts;                         // the times at which the balls were placed
    tangent_growth transients[MOST_SLOTS]; // all zero until the ball has got that far
    lane_balls balls;
} lane_batch;

// NULL if the processor lacks the instructions.
static lane_kernel *kernel_for(carom_lanes lanes, bool searches) {
#ifdef __x86_64__
    if (lanes == CAROM_LANES_AVX512 && __builtin_cpu_supports("avx512dq")) {
        return searches ? search_kernel_8 : closed_form_kernel_8;
    }
    if (lanes == CAROM_LANES_AVX2 && __builtin_cpu_supports("avx2")) {
        return searches ? search_kernel_4 : closed_form_kernel_4;
    }
#endif
    return lanes != CAROM_LANES_BASELINE ? NULL : searches ? search_kernel_2 : closed_form_kernel_2;
}

bool lanes_choose(carom_lanes asked, carom_lanes *chosen, carom_error *error) {
    *chosen = asked != CAROM_LANES_AUTO               ? asked
              : kernel_for(CAROM_LANES_AVX512, false) ? CAROM_LANES_AVX512
              : kernel_for(CAROM_LANES_AVX2, false)   ? CAROM_LANES_AVX2
                                                      : CAROM_LANES_BASELINE;
    return *chosen == CAROM_LANES_OFF || kernel_for(*chosen, false) ||
           report(error, CAROM_BAD_INPUT, "this processor lacks the lanes asked for");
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

static pose pose_at(const lane_batch *self, double time) {
    return kinematics_pose(self->balls.motion.kinematics, self->room.body, instant_at(time), 0);
}

static void place_tangents(lane_batch *self, int slot, double time) {
    for (int i = 0; i < self->balls.tangent_count; i++) {
        lane_tangent *kept = &self->balls.tangents[i];
        tangent first = self->first_frame.vectors[i];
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
    balls->x[slot] = start.position.x;
    balls->y[slot] = start.position.y;
    balls->vx[slot] = start.velocity.x;
    balls->vy[slot] = start.velocity.y;
    balls->high[slot] = start.time;
    balls->low[slot] = balls->bounces[slot] = balls->crossings[slot] = 0;
    balls->free_path[slot] = balls->work[slot] = balls->lost[slot] = balls->stalls[slot] = 0;
    balls->last_wall[slot] = -1;
    balls->wrapped_x[slot] = balls->wrapped_y[slot] = balls->is_absorbed[slot] = 0;
    balls->peak_square_speed[slot] = dot(start.velocity, start.velocity);
    balls->window_start[slot] = start.time;
    balls->window_number[slot] = 0;
    if (self->room.is_soft) {
        pose pose = pose_at(self, start.time);
        find_soft_walls(&self->room, balls, slot, pose_to_body(&pose, start.position));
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
    phase_point lab = {
        balls->high[0] + balls->low[0], {balls->x[0], balls->y[0]}, {balls->vx[0], balls->vy[0]}};
    pose pose = pose_at(self, lab.time);
    vec2 point = pose_to_body(&pose, lab.position);
    face += wall_is_elliptic(face) ? ellipse_quarter_at(face, point) : 0;
    vec2 seen = sub(lab.velocity, pose_velocity_at(&pose, lab.position));
    vec2 normal = rotate(pose.turn, wall_normal_at(face, point));
    double rate = dot(normal, seen);
    vec2 kick = room->is_soft ? (vec2){0, 0} : reflection(1, normal, -rate, 0, 1).kick;
    carom_event event = {.time = lab.time,
                         .kind = room->is_soft ? CAROM_ENTER : CAROM_BOUNCE,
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

static bool run_observed(lane_batch *self) {
    bool halted = false;
    for (int flights = 0; flights < FLIGHTS_BETWEEN_POLLS && !halted; flights++) {
        double bounces = self->balls.bounces[0];
        halted = self->kernel(&self->room, &self->balls, 1);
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
    size_t sides = self->room.is_soft ? self->room.edge_count : 0;
    swap_in((column *)&self->balls, offsetof(lane_balls, side) / sizeof(column) + sides, a, b);
    size_t tangents = self->balls.tangent_count * (sizeof(lane_tangent) / sizeof(column));
    swap_in((column *)self->balls.tangents, tangents, a, b);
    swap_in((column *)self->balls.read_tangents, tangents, a, b);
}

// Some balls need twice the flights of others. After each round those that have halted go to the
// back, so that the rest fill fewer vectors. All return to their own slots at the end.
static bool run_packed(lane_batch *self) {
    int swaps[MOST_SLOTS][2];
    int swap_count = 0;
    int moving = self->balls.count;
    bool halted = false;
    int each = self->room.kind == SEARCHED ? SEARCHES_A_ROUND : FLIGHTS_A_ROUND;
    for (int flights = 0; flights < FLIGHTS_BETWEEN_POLLS && !halted; flights += each) {
        column before;
        memcpy(before, self->balls.high, sizeof before);
        halted = self->kernel(&self->room, &self->balls, each);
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
    tangent_frame frame;
    for (int i = 0; i < balls->tangent_count; i++) {
        const lane_tangent *read = &balls->read_tangents[i];
        frame.vectors[i] =
            (tangent){{read->x[slot], read->y[slot]}, {read->vx[slot], read->vy[slot]}};
        frame.rescalings[i] = read->rescalings[slot];
    }
    return frame_growth(self->base.plan.scene, &frame, balls->tangent_count,
                        balls->until[slot] - self->starts[slot], balls->reading.accel[slot]);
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
    bool halted = base->plan.observer ? run_observed(self) : run_packed(self);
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
    return (phase_point){time,
                         {balls->reading.x[slot], balls->reading.y[slot]},
                         {balls->reading.vx[slot], balls->reading.vy[slot]}};
}

static ball_totals totals(batch *base, int slot) {
    const lane_balls *balls = &((lane_batch *)base)->balls;
    double mass = base->plan.scene->balls[0].mass;
    double kinetic = kinetic_energy(mass, (vec2){balls->reading.vx[slot], balls->reading.vy[slot]});
    vec2 position = {balls->reading.x[slot], balls->reading.y[slot]};
    double field = mass * field_potential(&base->plan.scene->field, position, balls->until[slot]);
    return (ball_totals){.energy = kinetic + balls->reading.potential[slot] + field,
                         .work = mass * balls->reading.work[slot],
                         .lost = mass * balls->reading.lost[slot],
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
    lane_balls *balls = &((lane_batch *)base)->balls;
    lane_motion_close(&balls->motion);
    free(balls->workings);
    free(base);
}

static bool allocate_workings(lane_batch *self) {
    size_t size = SEARCH_COLUMNS * sizeof(column);
    if (self->room.field.potential) {
        const potential_series *potential = potential_series_of(self->room.field.potential);
        size_t rows = tape_length(potential->formulas.tape) + tape_length(potential->second.tape);
        size += rows * MOST_TERMS * WIDEST_VECTOR;
    }
    self->balls.workings = aligned_alloc(WIDEST_VECTOR, size);
    return self->balls.workings && memset(self->balls.workings, 0, size);
}

batch *lane_batch_create(const batch_plan *plan, carom_error *error) {
    lane_batch *self = aligned_alloc(alignof(lane_batch), sizeof *self);
    if (!self) {
        out_of_memory(error);
        return NULL;
    }
    memset(self, 0, sizeof *self);
    if (!lane_room_describe(plan->scene, &self->room) ||
        !lane_motion_open(&self->balls.motion, &self->room, plan->scene->world) ||
        (self->room.kind == SEARCHED && !allocate_workings(self))) {
        destroy(&self->base);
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
    self->kernel = kernel_for(plan->lanes, self->room.kind == SEARCHED);
    self->first_frame = frame_at_start(plan->scene);
    self->balls.tangent_count = plan->exponent_count;
    self->balls.time_scale = tangent_time_scale(plan->scene);
    return &self->base;
}
