// The core by itself, as in a browser: this links no other part of Carom and no picture library,
// and no thread can start.
#include "support/check.h"

#include <carom/carom.h>

#include <errno.h>
#include <math.h>
#include <stdlib.h>

int refuse_thread(void) __asm__("__wrap_pthread_create");

static int threads_refused;

int refuse_thread(void) {
    threads_refused++;
    return EAGAIN;
}

static carom_draft *parse(const char *text) {
    carom_draft *draft = carom_draft_parse(text, "test", NULL);
    assert_non_null(draft);
    return draft;
}

static carom_scene *scene_of(const char *text) {
    carom_draft *draft = parse(text);
    carom_scene *scene = carom_scene_create(draft, NULL);
    carom_draft_destroy(draft);
    assert_non_null(scene);
    return scene;
}

#define CORRIDOR                                                                                   \
    "{time: 10, stiffness: hard, room: {box: [2, 2]}, balls: [{position: [0, 0], velocity: [1, "   \
    "0]}]}"

static void a_run_gives_samples_events_and_a_summary(void **state) {
    (void)state;
    carom_scene *scene = scene_of(CORRIDOR);
    carom_run_options options = {.every = 0.3, .keeps_samples = true, .keeps_events = true};
    carom_run_result *result = carom_compute_run(scene, &options, NULL);
    assert_non_null(result);
    assert_int_equal(result->samples.count, 35);
    for (size_t i = 0; i < result->samples.count; i++) {
        double t = fmin(0.3 * (double)i, 10);
        assert_near(result->samples.times[i], t, 1e-14);
        assert_near(result->samples.positions[i].x, fabs(fmod(t + 3, 4) - 2) - 1, 1e-13);
        assert_near(fabs(result->samples.velocities[i].x), 1, 0);
        assert_near(result->samples.energies[i], 0.5, 0);
    }
    assert_int_equal(result->event_count, 5);
    assert_near(result->events[4].time, 9, 1e-13);
    char *json = carom_summary_json(result->simulation, NULL);
    assert_contains(json, "\"bounces\": 5,");
    free(json);
    double vx;
    assert_true(carom_summary_number(result->simulation, "balls.0.vx", &vx, NULL));
    assert_near(vx, -1, 0);
    carom_run_result_destroy(result);

    carom_error error;
    assert_null(carom_compute_run(scene, &(carom_run_options){.events = "events.csv"}, &error));
    assert_contains(error.message, "carom_run");
    carom_scene_destroy(scene);
}

static void an_ensemble_gives_its_members_and_curves(void **state) {
    (void)state;
    carom_scene *scene = scene_of(CORRIDOR);
    carom_ensemble_options options = {.count = 3000,
                                      .threads = 4,
                                      .keeps_members = true,
                                      .keeps_energy = true,
                                      .keeps_density = true,
                                      .keeps_section = true};
    threads_refused = 0;
    carom_ensemble_result *result = carom_compute_ensemble(scene, &options, NULL);
    assert_non_null(result);
    assert_true(threads_refused > 0);
    assert_int_equal(result->member_count, 3000);
    int64_t bounces = 0;
    for (size_t i = 0; i < result->member_count; i++) {
        assert_int_equal(result->members[i].number, i);
        bounces += result->members[i].bounces;
    }
    assert_int_equal(result->section_count, bounces);
    double square_sines = 0;
    for (size_t i = 0; i < result->section_count; i++) {
        square_sines += result->section[i].sine * result->section[i].sine;
    }
    assert_near(square_sines / (double)bounces, 1.0 / 3, 0.01); // the sine is even on [-1, 1]
    assert_near(result->energy[result->energy_count - 1].time, 10, 0);
    assert_near(result->energy[result->energy_count / 2].mean, 0.5, 1e-14);

    const carom_density *map = &result->density;
    double cell = (map->window.high.x - map->window.low.x) / map->columns;
    double lower_half = 0;
    for (int i = 0; i < map->columns * map->rows / 2; i++) {
        lower_half += map->values[i] * cell * cell;
    }
    assert_near(lower_half, 0.5, 0.02);
    double path;
    assert_true(carom_ensemble_number(&result->summary, "mean_free_path", &path, NULL));
    assert_near(path, M_PI / 2, 0.02);
    carom_ensemble_result_destroy(result);
    carom_scene_destroy(scene);
}

static bool stop_at_once(void *context, const char *task, double done) {
    (void)context, (void)task;
    return done == 0;
}

static void a_long_member_can_be_interrupted(void **state) {
    (void)state;
    carom_scene *scene = scene_of("{time: 1e11, stiffness: hard, room: {box: [2, 2]}}");
    carom_ensemble_options options = {.count = 1, .progress.keep_going = stop_at_once};
    carom_error error;
    assert_null(carom_compute_ensemble(scene, &options, &error));
    assert_int_equal(error.status, CAROM_INTERRUPTED);
    carom_scene_destroy(scene);
}

// Under a pull g along the corridor, the second ball is g t^2 / 2 ahead of the first.
static void a_comparison_gives_its_curves(void **state) {
    (void)state;
    carom_draft *drafts[] = {parse(CORRIDOR), parse(CORRIDOR)};
    assert_true(carom_draft_set(drafts[1], "gravity", "[0.2, 0]", NULL));
    carom_variant variants[] = {{.draft = drafts[0]}, {.draft = drafts[1]}};
    carom_comparison *result = carom_compute_comparison(variants, 2, NULL, NULL);
    assert_non_null(result);
    carom_reading early = result->runs[1].readings[result->runs[1].reading_count / 20];
    assert_near(early.time, 0.5, 0.01);
    assert_near(early.separation, 0.1 * early.time * early.time, 1e-12);
    char *json = carom_comparison_json(result, NULL);
    assert_contains(json, "\"parting_time\"");
    free(json);
    carom_comparison_destroy(result);
    carom_draft_destroy(drafts[0]);
    carom_draft_destroy(drafts[1]);
}

static void an_exploration_gives_its_rooms(void **state) {
    (void)state;
    carom_draft *model = parse("{time: 20, room: {random: 4}}");
    carom_explore_options options = {.count = 3};
    carom_exploration *found = carom_compute_exploration(model, &options, NULL);
    assert_non_null(found);
    assert_int_equal(found->count, 3);
    carom_draft *room = carom_explored_room(model, &options, found->rooms[2].seed, NULL);
    carom_scene *scene = carom_scene_create(room, NULL);
    carom_simulation *simulation = carom_simulation_create(scene, NULL, NULL);
    assert_near(carom_simulation_ball(simulation, 0).position.x, found->rooms[2].position.x, 0);
    carom_simulation_destroy(simulation);
    carom_scene_destroy(scene);
    carom_draft_destroy(room);
    carom_exploration_destroy(found);
    carom_draft_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_gives_samples_events_and_a_summary),
        cmocka_unit_test(an_ensemble_gives_its_members_and_curves),
        cmocka_unit_test(a_long_member_can_be_interrupted),
        cmocka_unit_test(a_comparison_gives_its_curves),
        cmocka_unit_test(an_exploration_gives_its_rooms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
