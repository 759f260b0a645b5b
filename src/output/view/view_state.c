#include "output/view/view_state.h"

#include "base/clock.h"
#include "base/progress.h"
#include "base/random.h"
#include "figure/run/recorded_run.h"

#include <inttypes.h>
#include <stdlib.h>

static const double SURVEY_SECONDS = 0.8;
static const uint64_t AIM_STREAM = 0x61696d; // apart from the scene's own random numbers

view_state *view_state_create(const carom_draft *draft, changes changes, carom_error *error) {
    view_state *state = calloc(1, sizeof *state);
    if (!state) {
        out_of_memory(error);
        return NULL;
    }
    state->changes = changes;
    state->draft = carom_draft_copy(draft, error);
    if (!state->draft) {
        free(state);
        return NULL;
    }
    return state;
}

void view_state_destroy(view_state *state) {
    if (state) {
        page_close(&state->page);
        carom_scene_destroy(state->scene);
        carom_draft_destroy(state->draft);
        free(state);
    }
}

// The first ball, and any points that start with it, as the rays of a fan do.
static bool goes_with_first(const carom_scene *scene, size_t ball) {
    return same_point(scene->balls[ball].position, scene->balls[0].position);
}

bool check_place(const carom_scene *scene, vec2 place, carom_error *error) {
    double radius = scene->balls[0].radius;
    for (size_t i = 1; i < scene->ball_count; i++) {
        const scene_ball *other = &scene->balls[i];
        if (!goes_with_first(scene, i) &&
            norm(sub(other->position, place)) < radius + other->radius) {
            return report(error, CAROM_BAD_INPUT,
                          "No ball can start at (%.3g, %.3g): another does.", place.x, place.y);
        }
    }
    kinematics *kinematics = kinematics_create(scene->world, error);
    if (!kinematics) {
        return false;
    }
    int blocker = kinematics_blocker(kinematics, scene->start, place, radius, true);
    kinematics_destroy(kinematics);
    return blocker < 0 || report(error, CAROM_BAD_INPUT,
                                 "No ball can start at (%.3g, %.3g): a wall is in the way%s.",
                                 place.x, place.y, world_moves(scene->world) ? " at t = 0" : "");
}

static void place_first(carom_scene *scene, vec2 place) {
    for (size_t i = scene->ball_count; i-- > 0;) {
        if (goes_with_first(scene, i)) {
            scene->balls[i].position = place;
        }
    }
}

// Speeds are kept, and a fan turns as a whole. A ball at rest gets the scene's own speed.
static void aim_first(carom_scene *scene, vec2 direction) {
    vec2 heading = {0, 0};
    for (size_t i = 0; i < scene->ball_count; i++) {
        heading = goes_with_first(scene, i) ? add(heading, scene->balls[i].velocity) : heading;
    }
    heading = norm(heading) > 0 ? unit(heading) : (vec2){1, 0};
    vec2 turn = unrotate(heading, direction);
    for (size_t i = 0; i < scene->ball_count; i++) {
        vec2 *velocity = &scene->balls[i].velocity;
        if (goes_with_first(scene, i)) {
            *velocity =
                norm(*velocity) > 0 ? rotate(turn, *velocity) : times(scene->speed, direction);
        }
    }
}

// The scene with a later seed. Where that changes no ball, the first gets a random direction.
static carom_scene *reseeded(const view_state *state, const carom_scene *written,
                             carom_error *error) {
    char seed[24];
    snprintf(seed, sizeof seed, "%" PRIu64, written->seed + state->changes.set);
    carom_draft *draft = carom_draft_copy(state->draft, error);
    carom_scene *scene = draft && carom_draft_set(draft, "seed", seed, error)
                             ? carom_scene_create(draft, error)
                             : NULL;
    carom_draft_destroy(draft);
    if (scene && scenes_start_alike(scene, written)) {
        random_stream stream = random_open(scene->seed, AIM_STREAM);
        aim_first(scene, random_direction(&stream));
    }
    return scene;
}

bool view_state_build(view_state *state, carom_error *error) {
    if (state->scene) {
        return true;
    }
    const changes *changes = &state->changes;
    carom_scene *written = carom_scene_create(state->draft, error);
    state->scene = written;
    if (written && changes->set > 0) {
        state->scene = reseeded(state, written, error);
        carom_scene_destroy(written);
    }
    carom_scene *scene = state->scene;
    if (!scene || (changes->is_placed && !check_place(scene, changes->place, error))) {
        return false;
    }
    if (changes->is_placed) {
        place_first(scene, changes->place);
    }
    if (changes->is_aimed && !same_point(changes->aim, changes->place)) {
        aim_first(scene, unit(sub(changes->aim, changes->place)));
    }
    scene->relaxation = changes->passes > 0 ? changes->passes : scene->relaxation;
    return true;
}

typedef struct survey_limit {
    const carom_progress *progress;
    double deadline;
} survey_limit;

static bool survey_goes_on(void *context, const char *task, double done) {
    const survey_limit *limit = context;
    return clock_seconds() < limit->deadline && tell_progress(limit->progress, task, done, NULL);
}

bool view_state_survey(view_state *state, const carom_progress *progress, carom_error *error) {
    const carom_scene *scene = state->scene;
    bool needs_end = needs_landings(scene, state->changes.coloring);
    survey_limit limit = {progress, needs_end ? INFINITY : clock_seconds() + SURVEY_SECONDS};
    carom_progress limited = {&limit, survey_goes_on};
    recorded_run survey;
    if (!recorded_run_open(&survey, scene, &limited, error)) {
        return false;
    }
    carom_error ending = {0};
    survey.task = "surveying";
    recorded_run_advance(&survey, scene->time, SURVEY_NOTES, &ending);
    // Whatever else ended the survey will end the shown run too, and be told then.
    state->knows_landings = ending.status != CAROM_INTERRUPTED;
    recorder_note(survey.recorder, survey.simulation);
    bool is_ready = tell_progress(progress, NULL, 0, error) &&
                    page_open(&state->page, survey.recorder, survey.simulation, true, error);
    recorded_run_close(&survey);
    return is_ready;
}
