#include "study/explore/orbit.h"

#include "geometry/kinematics.h"
#include "geometry/measures.h"
#include "study/lyapunov.h"
#include "study/watch.h"

enum { MARKS = 10, PROBES = 8, REFINEMENTS = 36 };
enum { FEWEST_TELLING_FLIGHTS = 500, MOST_DOUBTED_FLIGHTS = 50000, SECOND_LOOK = 16 };

#define CHAOS_MARGIN 8.0 // the logarithm of a factor of about 3,000
#define TWIN_OFFSET 1e-6 // the largest, in the scene's own scales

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

static bool follow(const carom_scene *scene, study_thread *thread, carom_bound_state *state,
                   double *flights, carom_error *error) {
    tracker self = {.watch = {thread, scene->time, 0, 1.0 / 3}};
    carom_simulation_options options = {
        .observer = {&self, .on_flight = track_flight, .keep_going = thread_watch_time}};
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
        // An orbit that circles a round room meets no wall at all.
        *flights = greater((double)(summary.crossings + summary.bounces),
                           scene->time * scene->speed / scene->length);
    }
    carom_simulation_destroy(simulation);
    kinematics_destroy(self.walls);
    return ok;
}

// Neighbours of a regular orbit shear away in proportion to the time, so the logarithm of their
// growth is log(flights) and a constant, and growth / t falls as log(t) / t without ever being 0.
// The twin's relative error adds its 2/3 power for each flight: the solver's noise over the offset,
// and a few times the offset, since it is not infinitely small. Chaos outgrows both.
static double most_regular_growth(const carom_scene *scene, double flights) {
    double ratio = lesser(solver_noise(scene, scene->solver) / TWIN_OFFSET + 3 * TWIN_OFFSET, 1e-3);
    return log1p(flights) + CHAOS_MARGIN + flights * cbrt(ratio * ratio);
}

// The growth over the last nine tenths of a run. In the first tenth, the twin has yet to find the
// direction that grows fastest.
static double late_growth(const double growth[MARKS]) {
    return growth[MARKS - 1] - growth[0];
}

static void judge(const carom_scene *scene, const double growth[MARKS], double flights,
                  carom_bound_state *state) {
    state->lyapunov = late_growth(growth) / (scene->time * (MARKS - 1) / MARKS);
    state->is_chaotic = growth[MARKS - 1] > most_regular_growth(scene, flights);
    state->is_brief = !state->is_chaotic && flights < FEWEST_TELLING_FLIGHTS;
}

// Shear alone parts the twins tenfold in that time. Anything else may be the start of weak chaos.
static bool is_in_doubt(const carom_scene *scene, const double growth[MARKS], double flights) {
    bool walls_last = !world_moves(scene->world) || scene->world->spins_uniformly;
    return walls_last && flights >= FEWEST_TELLING_FLIGHTS && flights <= MOST_DOUBTED_FLIGHTS &&
           fabs(late_growth(growth) - log(MARKS)) > log(1.5);
}

static bool look_longer(const carom_scene *scene, study_thread *thread, double flights,
                        carom_bound_state *state, carom_error *error) {
    carom_scene longer = *scene;
    longer.time *= SECOND_LOOK;
    thread_watch watch = {thread, longer.time, 1, 1};
    carom_observer observer = {&watch, .keep_going = thread_watch_time};
    double growth[MARKS];
    if (!lyapunov_growth(&longer, scene->solver, &observer, growth, MARKS, error)) {
        return false;
    }
    if (growth[MARKS - 1] > most_regular_growth(scene, SECOND_LOOK * flights)) {
        judge(&longer, growth, SECOND_LOOK * flights, state);
    }
    return true;
}

bool orbit_measure(const carom_scene *scene, study_thread *thread, carom_bound_state *state,
                   carom_error *error) {
    thread_watch watch = {thread, scene->time, 1.0 / 3, 1};
    carom_observer observer = {&watch, .keep_going = thread_watch_time};
    double flights = 0;
    double growth[MARKS];
    if (!follow(scene, thread, state, &flights, error) ||
        !lyapunov_growth(scene, scene->solver, &observer, growth, MARKS, error)) {
        return false;
    }
    judge(scene, growth, flights, state);
    return state->is_chaotic || !is_in_doubt(scene, growth, flights) ||
           look_longer(scene, thread, flights, state, error);
}
