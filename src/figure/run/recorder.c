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

bool shows_all_paths(const carom_scene *scene) {
    picture_style style = scene->picture.style;
    bool is_asked_for = style != STYLE_AUTO || scene->picture.trail > 0;
    return scene->picture.frame == FRAME_UNFOLDED ||
           (style != STYLE_BALLS && (!has_many_discs(scene) || is_asked_for));
}

bool has_own_trails(const carom_scene *scene) {
    bool has_any = false;
    for (size_t i = 0; i < scene->group_count && !has_any; i++) {
        has_any = scene->groups[i].trail > 0;
    }
    return has_any;
}

bool shows_paths(const carom_scene *scene) {
    return shows_all_paths(scene) || has_own_trails(scene);
}

static size_t ring_capacity(const carom_scene *scene) {
    if (!shows_paths(scene)) {
        return 1;
    }
    bool wants_all =
        scene->picture.style == STYLE_PATH || scene->picture.has_trail || has_own_trails(scene);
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
        recorder->keeps_all_paths = shows_all_paths(scene);
        recorder->now.time = scene->start;
        // A bounce limit may end the run long before the scene's time, so a few balls start finely.
        double time = scene->time > scene->start ? scene->time - scene->start : 1;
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
    if (!recorder->keeps_all_paths &&
        scene_group_of(recorder->camera.scene, (size_t)flight->ball)->trail == 0) {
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
        recorder->sample_spacing = 0.99 * (recorder->now.time - recorder->samples[0].time) / count;
    }
    recorder->samples[count] = recorder->now;
    recorder->sample_count = count + 1;
}

double recorder_next_note(const recorder *recorder) {
    int count = recorder->sample_count;
    return count ? recorder->samples[count - 1].time + recorder->sample_spacing : 0;
}

static void note_summary(recorder *recorder, carom_simulation *simulation) {
    carom_summary summary = carom_simulation_summary(simulation);
    recorder->now.area = summary.room_area;
    recorder->now.length = summary.room_length;
    recorder->now.impulse = summary.room_impulse;
    for (size_t i = 0; i < summary.bin_count; i++) {
        if (summary.bins[i] > recorder->top_bin) {
            recorder->top_bin = summary.bins[i];
        }
    }
}

static void note_ball(recorder *recorder, carom_ball ball, track_sample *track) {
    const camera *camera = &recorder->camera;
    run_sample *now = &recorder->now;
    vec2 seen = camera_see(camera, ball.position, now->time);
    recorder->reach = box_joined(recorder->reach, box_about(seen, ball.radius));
    if (!ball.is_in_play) {
        return;
    }
    vec2 velocity = sub(ball.velocity, camera_drift(camera, now->time));
    double kinetic = kinetic_energy(ball.mass, velocity);
    double speed = norm(velocity);
    recorder->speed_sum += speed;
    recorder->top_arrow =
        greater(recorder->top_arrow, arrow_factor(camera->scene, ball.mass) * speed);
    now->energy += ball.energy + (kinetic - kinetic_energy(ball.mass, ball.velocity));
    track->count++;
    track->mass += ball.mass;
    track->kinetic += kinetic;
    track->position = add_times(track->position, ball.mass, seen);
    track->velocity = add_times(track->velocity, ball.mass, velocity);
}

// Turns each track's sums into means, which are NAN where no ball is in play.
static void sum_tracks(recorder *recorder) {
    run_sample *now = &recorder->now;
    double mass = 0;
    vec2 chain = {0, 0};
    for (int i = 0; i < track_count(recorder->camera.scene); i++) {
        track_sample *track = &now->tracks[i];
        mass += track->mass;
        now->count += track->count;
        now->kinetic += track->kinetic;
        now->center = add(now->center, track->position);
        chain = add(chain, track->velocity);
        recorder->momentum_reach = box_with(recorder->momentum_reach, chain);
        track->position = times(1 / track->mass, track->position);
        track->velocity = times(1 / track->mass, track->velocity);
        if (track->count > 0) {
            recorder->top_velocity.x = greater(recorder->top_velocity.x, fabs(track->velocity.x));
            recorder->top_velocity.y = greater(recorder->top_velocity.y, fabs(track->velocity.y));
            recorder->top_rms_speed =
                greater(recorder->top_rms_speed, sqrt(2 * track->kinetic / track->mass));
        }
    }
    now->center = times(1 / mass, now->center);
}

void recorder_note(recorder *recorder, carom_simulation *simulation) {
    const carom_scene *scene = recorder->camera.scene;
    run_sample *now = &recorder->now;
    double time = carom_simulation_time(simulation);
    // At the earlier speed: in a room that closes, the last is a million times the mean.
    recorder->distance += (time - now->time) * recorder->speed_sum;
    recorder->speed_sum = 0;
    *now = (run_sample){.time = time};
    for (const scene_group *group = scene->groups; group < scene->groups + scene->group_count;
         group++) {
        for (size_t i = group->first; i < group->first + group->count; i++) {
            note_ball(recorder, unfolded_ball(recorder->unfolding, simulation, i),
                      &now->tracks[track_of(scene, group, i)]);
        }
    }
    sum_tracks(recorder);
    recorder->top_kinetic = greater(now->kinetic, recorder->top_kinetic);
    recorder->least_energy = lesser(now->energy, recorder->least_energy);
    if (scene->compartments.count > 0 || names_chart(&scene->picture, CHART_PRESSURE) ||
        names_chart(&scene->picture, CHART_PRESSURE_AREA)) {
        note_summary(recorder, simulation);
    }
    keep_sample(recorder);
}

bool shows_events(const carom_scene *scene) {
    return scene->picture.angles > 0 || names_chart(&scene->picture, CHART_SPLIT);
}

// A mirror or glass pushes along its normal. Other walls tell it by the sine, if they stand still.
static vec2 normal_of(const carom_scene *scene, const carom_event *event) {
    if (event->kind == CAROM_REFRACT ||
        (event->kind == CAROM_BOUNCE && !scene->surfaces.is_random)) {
        return unit(event->impulse);
    }
    double cosine = sqrt(greater(1 - event->sine * event->sine, 0));
    vec2 turn = {event->kind == CAROM_ENTER ? -cosine : cosine, event->sine};
    return world_moves(scene->world) ? (vec2){NAN, NAN} : rotate(unit(event->velocity), turn);
}

void recorder_add_event(recorder *recorder, const carom_event *event) {
    const carom_scene *scene = recorder->camera.scene;
    if (event->kind == CAROM_COLLIDE) {
        recorder->collision[0] = recorder->collision[1];
        recorder->collision[1] = *event;
        recorder->has_collision = true;
    } else if (event->kind == CAROM_LEAVE) {
        for (seen_bounce *bounce = recorder->bounces;
             bounce < recorder->bounces + recorder->bounce_count; bounce++) {
            bool is_open = bounce->ball == event->ball && isnan(bounce->outgoing.x);
            bounce->outgoing = is_open ? event->velocity : bounce->outgoing;
        }
    } else if ((event->is_bounce || event->kind == CAROM_REFRACT) && !recorder->unfolding &&
               recorder->bounce_count < scene->picture.angles) {
        seen_bounce *bounce = &recorder->bounces[recorder->bounce_count];
        *bounce = (seen_bounce){event->ball,
                                event->time,
                                event->position,
                                normal_of(scene, event),
                                event->incoming_velocity,
                                event->kind == CAROM_ENTER ? (vec2){NAN, NAN} : event->velocity};
        recorder->bounce_count += isfinite(bounce->normal.x);
    }
}
