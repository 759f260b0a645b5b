#include "study/explore/orbit.h"

#include "geometry/shape_outline.h"
#include "solvers/exponents.h"
#include "study/explore/frequencies.h"
#include "study/watch.h"

enum { PROBES = 8, REFINEMENTS = 3 };
enum { FEWEST_TELLING_FLIGHTS = 500, SECOND_LOOK = 12 };

#define LEAST_CORNER 1e-6 // radians; a flatter joint is no corner

typedef struct tracker {
    thread_watch watch;
    swing_finder room;
    double reach, time_inside, top_square_speed;
} tracker;

static double distance_at(const tracker *self, const carom_flight *flight, double time) {
    carom_state ball = {.position = carom_flight_position(flight, time)};
    return norm(seen_from_centroid(&self->room, ball, time).position);
}

// The cubic stays within the hull of its four control points.
static bool may_reach_farther(const tracker *self, const carom_flight *flight) {
    double third = (flight->end_time - flight->start_time) / 3;
    vec2 start = sub(flight->start_position, self->room.centroid);
    vec2 end = sub(flight->end_position, self->room.centroid);
    vec2 controls[] = {add_times(start, third, flight->start_velocity),
                       add_times(end, -third, flight->end_velocity)};
    double square = greater(greater(dot(start, start), dot(controls[0], controls[0])),
                            greater(dot(end, end), dot(controls[1], controls[1])));
    return self->room.walls || square > self->reach * self->reach;
}

// Probes the flight evenly. If the farthest probe could be a record, parabolas close in on it.
static void stretch_reach(tracker *self, const carom_flight *flight) {
    double step = (flight->end_time - flight->start_time) / PROBES;
    double best = 0;
    double time = flight->start_time;
    for (int i = 0; i <= PROBES; i++) {
        double distance = distance_at(self, flight, flight->start_time + i * step);
        time = distance > best ? flight->start_time + i * step : time;
        best = greater(distance, best);
    }
    for (int i = 0; i < REFINEMENTS && best > 0.95 * self->reach; i++) {
        step /= 8;
        double before = distance_at(self, flight, time - step);
        double after = distance_at(self, flight, time + step);
        double top = time + 0.5 * step * (after - before) / (2 * best - before - after);
        double distance =
            top > flight->start_time && top < flight->end_time ? distance_at(self, flight, top) : 0;
        if (distance <= best) {
            break;
        }
        time = top;
        best = distance;
    }
    self->reach = greater(best, self->reach);
}

static void track_flight(void *context, const carom_flight *flight) {
    tracker *self = context;
    self->time_inside += flight->in_wall ? 0 : flight->end_time - flight->start_time;
    self->top_square_speed =
        greater(dot(flight->end_velocity, flight->end_velocity), self->top_square_speed);
    if (may_reach_farther(self, flight)) {
        stretch_reach(self, flight);
    }
}

// An angle is that between the walls at a corner, on the free side.
static bool measure_room(const carom_scene *scene, carom_bound_state *state, carom_error *error) {
    shape_instant room = {scene->world, kinematics_create(scene->world, error),
                          .time = scene->start};
    if (!room.kinematics) {
        return false;
    }
    state->area = kinematics_area(room.kinematics, 0, scene->start);
    size_t count = shape_edge_count(&scene->shapes[0]);
    wall before = shape_wall(&room, count - 1);
    for (size_t i = 0; i < count; i++) {
        wall after = shape_wall(&room, i);
        vec2 from = wall_normal_at(&before, wall_point_at(&before, 1));
        vec2 to = wall_normal_at(&after, wall_point_at(&after, 0));
        double turn = atan2(cross(from, to), dot(from, to));
        if (fabs(turn) > LEAST_CORNER) {
            state->least_angle = lesser(state->least_angle, M_PI - turn);
            state->greatest_angle = greater(state->greatest_angle, M_PI - turn);
        }
        before = after;
    }
    kinematics_destroy(room.kinematics);
    return true;
}

static bool lasts_for_ever(const carom_scene *scene) {
    return !world_moves(scene->world) || scene->world->spins_uniformly;
}

static void judge(carom_exponents exponents, carom_bound_state *state) {
    state->lyapunov = exponents.spectrum[0];
    state->is_chaotic = exponents.is_chaotic;
}

// Weak chaos can look exactly like a regular orbit for a long time, so only going on tells them
// apart. The walls must last for that, and a lone round room keeps the angular momentum, so it
// has no chaos to find.
static bool may_turn_chaotic(const carom_scene *scene) {
    bool is_still = !world_moves(scene->world);
    bool is_integrable = is_still && scene->shape_count == 1 &&
                         scene->shapes[0].kind == SHAPE_CIRCLE && field_is_zero(&scene->field);
    return field_keeps_energy(&scene->field) && lasts_for_ever(scene) && !is_integrable;
}

// Goes on to `end` with a copy that nothing tracks, doubling the time until chaos shows.
static bool look_longer(const carom_simulation *simulation, double end, study_thread *thread,
                        carom_bound_state *state, carom_error *error) {
    double time = carom_simulation_time(simulation);
    thread_watch watch = {thread, time, 1, 1};
    carom_simulation_options options = {.observer = {&watch, .keep_going = thread_watch_time}};
    carom_simulation *longer = carom_simulation_clone(simulation, &options, error);
    bool ok = longer;
    while (ok && time < end && !state->is_chaotic) {
        time = lesser(2 * time, end);
        ok = carom_simulation_advance(longer, time, error);
        carom_exponents exponents = carom_simulation_exponents(longer, 0);
        if (exponents.is_chaotic) {
            judge(exponents, state);
        }
    }
    carom_simulation_destroy(longer);
    return ok;
}

bool orbit_measure(const carom_scene *scene, double default_time, study_thread *thread,
                   carom_bound_state *state, carom_error *error) {
    tracker self = {.watch = {thread, scene->time, 0, 1}};
    carom_simulation_options options = {
        .observer = {&self, .on_flight = track_flight, .keep_going = thread_watch_time},
        .lyapunov = true};
    carom_simulation *simulation =
        swing_finder_open(&self.room, scene, error) && measure_room(scene, state, error)
            ? carom_simulation_create(scene, &options, error)
            : NULL;
    bool ok = simulation && carom_simulation_advance(simulation, scene->time, error);
    if (ok) {
        carom_flight last = carom_simulation_flight(simulation, 0);
        track_flight(&self, &last);
        carom_summary summary = carom_simulation_summary(simulation);
        state->reach = self.reach;
        state->inside = lesser(self.time_inside / scene->time, 1);
        state->energy = summary.energy.start;
        state->drift = summary.energy.drift;
        judge(carom_simulation_exponents(simulation, 0), state);
        double flights =
            chances_to_part(scene, scene->time, (double)(summary.crossings + summary.bounces));
        double end = SECOND_LOOK * lesser(scene->time, default_time);
        ok = state->is_chaotic || !may_turn_chaotic(scene) ||
             look_longer(simulation, end, thread, state, error);
        state->is_brief = !state->is_chaotic && flights < FEWEST_TELLING_FLIGHTS;
    }
    if (ok && !state->is_chaotic && self.top_square_speed > 0) {
        double period = 2 * M_PI * self.reach / sqrt(self.top_square_speed);
        ok = measure_frequencies(&self.room, period, lasts_for_ever(scene) ? INFINITY : scene->time,
                                 state, error);
    }
    carom_simulation_destroy(simulation);
    swing_finder_close(&self.room);
    return ok;
}
