#include "study/explore/orbit.h"

#include "geometry/kinematics.h"
#include "geometry/measures.h"
#include "solvers/exponents.h"
#include "study/watch.h"

enum { PROBES = 8, REFINEMENTS = 36 };
enum { FEWEST_TELLING_FLIGHTS = 500, SECOND_LOOK = 12 };

typedef struct tracker {
    thread_watch watch;
    kinematics *walls; // NULL unless the room moves
    vec2 centroid;     // in the room's own coordinates if it does
    double reach, time_inside;
} tracker;

static double distance_at(const tracker *self, const carom_flight *flight, double time) {
    vec2 centroid = self->centroid;
    if (self->walls) {
        pose room = kinematics_shape_pose(self->walls, 0, time);
        centroid = pose_to_world(&room, centroid);
    }
    return norm(sub(carom_flight_position(flight, time), centroid));
}

// The cubic stays within the hull of its four control points.
static bool may_reach_farther(const tracker *self, const carom_flight *flight) {
    double third = (flight->end_time - flight->start_time) / 3;
    vec2 start = sub(flight->start_position, self->centroid);
    vec2 end = sub(flight->end_position, self->centroid);
    double hull =
        greater(greater(norm(start), norm(add_times(start, third, flight->start_velocity))),
                greater(norm(end), norm(add_times(end, -third, flight->end_velocity))));
    return self->walls || hull > self->reach;
}

// Probes the flight evenly, then closes in on the farthest probe if that could be a record.
static void stretch_reach(tracker *self, const carom_flight *flight) {
    double step = (flight->end_time - flight->start_time) / PROBES;
    double best = 0;
    double best_time = flight->start_time;
    for (int i = 0; i <= PROBES + REFINEMENTS; i++) {
        double time = flight->start_time + i * step;
        if (i > PROBES) {
            if (best < 0.95 * self->reach) {
                return;
            }
            step /= (i - PROBES) % 2 ? -2 : -1;
            time = lesser(greater(best_time + step, flight->start_time), flight->end_time);
        }
        double distance = distance_at(self, flight, time);
        best_time = distance > best ? time : best_time;
        best = greater(distance, best);
    }
    self->reach = greater(best, self->reach);
}

static void track_flight(void *context, const carom_flight *flight) {
    tracker *self = context;
    self->time_inside += flight->in_wall ? 0 : flight->end_time - flight->start_time;
    if (may_reach_farther(self, flight)) {
        stretch_reach(self, flight);
    }
}

// Without a room, reach is measured from the origin.
static bool find_centroid(tracker *self, const carom_scene *scene, carom_error *error) {
    if (!scene_has_room(scene)) {
        return true;
    }
    shape_measures measures;
    if (!shape_measure(&scene->shapes[0], scene->functions, &measures, error)) {
        return false;
    }
    self->centroid = measures.centroid;
    if (!world_moves(scene->world)) {
        return true;
    }
    self->walls = kinematics_create(scene->world, error);
    if (self->walls) {
        pose start = kinematics_shape_pose(self->walls, 0, 0);
        self->centroid = pose_to_body(&start, self->centroid);
    }
    return self->walls;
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
    return field_keeps_energy(&scene->field) && (is_still || scene->world->spins_uniformly) &&
           !is_integrable;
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
        find_centroid(&self, scene, error) ? carom_simulation_create(scene, &options, error) : NULL;
    bool ok = simulation && carom_simulation_advance(simulation, scene->time, error);
    if (ok) {
        carom_flight last = carom_simulation_flight(simulation, 0);
        track_flight(&self, &last);
        carom_summary summary = carom_simulation_summary(simulation);
        state->reach = self.reach;
        state->inside = lesser(self.time_inside / scene->time, 1);
        state->drift = summary.energy.drift;
        judge(carom_simulation_exponents(simulation, 0), state);
        double flights =
            chances_to_part(scene, scene->time, (double)(summary.crossings + summary.bounces));
        double end = SECOND_LOOK * lesser(scene->time, default_time);
        ok = state->is_chaotic || !may_turn_chaotic(scene) ||
             look_longer(simulation, end, thread, state, error);
        state->is_brief = !state->is_chaotic && flights < FEWEST_TELLING_FLIGHTS;
    }
    carom_simulation_destroy(simulation);
    kinematics_destroy(self.walls);
    return ok;
}
