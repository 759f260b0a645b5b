#include "figure/run/recorder.h"

#include "base/error.h"
#include "physics/ledger.h"

#include <stdlib.h>
#include <string.h>

enum {
    USUAL_FLIGHTS = 1 << 13,
    MOST_FLIGHTS = 1 << 18,
    BALL_READINGS = 1 << 20, // about how many a whole run's notes may take
};

bool shows_paths(const carom_scene *scene) {
    picture_style style = scene->picture.style;
    bool is_asked_for = style != STYLE_AUTO || scene->picture.trail > 0;
    return scene->picture.frame == FRAME_UNFOLDED ||
           (style != STYLE_BALLS && (!has_many_discs(scene) || is_asked_for));
}

static size_t ring_capacity(const carom_scene *scene) {
    if (!shows_paths(scene)) {
        return 1;
    }
    bool wants_all = scene->picture.style == STYLE_PATH || scene->picture.has_trail;
    size_t capacity = USUAL_FLIGHTS;
    while (capacity < MOST_FLIGHTS && (wants_all || capacity < 16 * scene->ball_count)) {
        capacity *= 2;
    }
    return capacity;
}

int affordable_notes(const carom_scene *scene, int wanted) {
    return (int)lesser(wanted, greater(BALL_READINGS / (double)scene->ball_count, 8));
}

recorder *recorder_create(const carom_scene *scene, carom_error *error) {
    recorder *recorder = calloc(1, sizeof *recorder);
    if (recorder) {
        recorder->capacity = ring_capacity(scene);
        recorder->flights = calloc(recorder->capacity, sizeof *recorder->flights);
    }
    if (!recorder || !recorder->flights) {
        out_of_memory(error);
    } else if (camera_open(&recorder->camera, scene, error) &&
               unfolding_open(&recorder->unfolding, scene, error)) {
        recorder->reach = empty_box();
        recorder->least_energy = INFINITY;
        recorder->top_energy = -INFINITY;
        // A bounce limit may end the run long before the scene's time, so a few balls start finely.
        double time = scene->time > 0 ? scene->time : 1;
        recorder->sample_spacing =
            scene->ball_count <= FEW_BALLS
                ? lesser(time / 64, 8 * scene->length / scene->speed) / MOST_SAMPLES_KEPT
                : time / (affordable_notes(scene, MOST_SAMPLES_KEPT) - 2);
        return recorder;
    }
    recorder_destroy(recorder);
    return NULL;
}

recorder *recorder_copy(const recorder *original, carom_error *error) {
    recorder *copy = recorder_create(original->camera.scene, error);
    if (copy) {
        camera own = copy->camera;
        carom_flight *flights = copy->flights;
        unfolding *unfolding = copy->unfolding;
        unfolding_copy(unfolding, original->unfolding);
        *copy = *original;
        copy->unfolding = unfolding;
        copy->camera = own;
        copy->flights =
            memcpy(flights, original->flights, recorder_flight_count(original) * sizeof *flights);
    }
    return copy;
}

void recorder_destroy(recorder *recorder) {
    if (recorder) {
        camera_close(&recorder->camera);
        unfolding_close(recorder->unfolding);
        free(recorder->flights);
        free(recorder);
    }
}

static void reach_along(recorder *recorder, const carom_flight *flight) {
    const camera *camera = &recorder->camera;
    double duration = flight->end_time - flight->start_time;
    // The cubic stays within the hull of its ends and these two points.
    vec2 early = add_times(flight->start_position, duration / 3, flight->start_velocity);
    vec2 late = add_times(flight->end_position, -duration / 3, flight->end_velocity);
    bool may_stray = camera->turns
                         ? (size_t)recorder->flight_count < USUAL_FLIGHTS
                         : !box_holds(recorder->reach, early) || !box_holds(recorder->reach, late);
    box reach =
        box_with(recorder->reach, camera_see(camera, flight->end_position, flight->end_time));
    enum { PROBES = 16 };
    for (int i = 0; may_stray && i < PROBES; i++) {
        double time = flight->start_time + duration * i / PROBES;
        reach = box_with(reach, camera_see(camera, carom_flight_position(flight, time), time));
    }
    recorder->reach = reach;
}

void recorder_add_flight(void *context, const carom_flight *flight) {
    recorder *recorder = context;
    carom_flight unfolded = unfolding_follow(recorder->unfolding, flight);
    flight = &unfolded;
    if (recorder->density) {
        density_add_flight(recorder->density, &recorder->camera, flight);
        return;
    }
    recorder->flights[recorder->flight_count++ & (recorder->capacity - 1)] = *flight;
    reach_along(recorder, flight);
}

size_t recorder_flight_count(const recorder *recorder) {
    return recorder->flight_count < recorder->capacity ? (size_t)recorder->flight_count
                                                       : recorder->capacity;
}

const carom_flight *recorder_flight(const recorder *recorder, size_t index) {
    uint64_t oldest = recorder->flight_count - recorder_flight_count(recorder);
    return &recorder->flights[(oldest + index) & (recorder->capacity - 1)];
}

// When the list is full, every second sample goes and the later ones come half as often.
static void keep_sample(recorder *recorder) {
    int count = recorder->sample_count;
    if (count > 0 && recorder->now.time < recorder_next_note(recorder)) {
        return;
    }
    if (count >= affordable_notes(recorder->camera.scene, MOST_SAMPLES_KEPT)) {
        count = (count + 1) / 2;
        for (size_t i = 1; i < (size_t)count; i++) {
            recorder->samples[i] = recorder->samples[2 * i];
        }
        recorder->sample_spacing = 0.99 * recorder->now.time / count;
    }
    recorder->samples[count] = recorder->now;
    recorder->sample_count = count + 1;
}

double recorder_next_note(const recorder *recorder) {
    int count = recorder->sample_count;
    return count ? recorder->samples[count - 1].time + recorder->sample_spacing : 0;
}

static void note_bins(recorder *recorder, carom_simulation *simulation) {
    carom_summary summary = carom_simulation_summary(simulation);
    for (size_t i = 0; i < summary.bin_count; i++) {
        if (summary.bins[i] > recorder->top_bin) {
            recorder->top_bin = summary.bins[i];
        }
    }
}

void recorder_note(recorder *recorder, carom_simulation *simulation) {
    const carom_scene *scene = recorder->camera.scene;
    energy_sample now = {.time = carom_simulation_time(simulation)};
    double speed_sum = 0;
    vec2 chain = {0, 0};
    for (size_t i = 0; i < scene->ball_count; i++) {
        carom_ball ball = unfolded_ball(recorder->unfolding, simulation, i);
        vec2 seen = camera_see(&recorder->camera, ball.position, now.time);
        recorder->reach = box_joined(recorder->reach, box_about(seen, ball.radius));
        if (!ball.is_in_play) {
            continue;
        }
        double speed = norm(ball.velocity);
        double kinetic = kinetic_energy(ball.mass, ball.velocity);
        speed_sum += speed;
        now.kinetic += kinetic;
        now.energy += ball.energy;
        if (scene->ball_count <= FEW_BALLS) {
            now.ball_kinetic[i] = kinetic;
            recorder->top_momentum = greater(ball.mass * speed, recorder->top_momentum);
            chain = add_times(chain, ball.mass, ball.velocity);
            recorder->momentum_reach = box_with(recorder->momentum_reach, chain);
        }
    }
    // At the earlier speed: in a room that closes, the last is a million times the mean.
    recorder->distance += (now.time - recorder->now.time) * recorder->speed_sum;
    recorder->speed_sum = speed_sum;
    recorder->top_kinetic = greater(now.kinetic, recorder->top_kinetic);
    recorder->top_energy = greater(now.energy, recorder->top_energy);
    recorder->least_energy = lesser(now.energy, recorder->least_energy);
    recorder->now = now;
    keep_sample(recorder);
    if (scene->compartments.count > 0) {
        note_bins(recorder, simulation);
    }
}
