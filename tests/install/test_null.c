// A caller may hand the NULL of a failed call on to any other.
#include "support/check.h"
#include "support/trial.h"

#include <carom/carom.h>

static carom_error error;

#define assert_refused(call)                                                                       \
    do {                                                                                           \
        error = (carom_error){0};                                                                  \
        assert_false(call);                                                                        \
        assert_int_equal(error.status, CAROM_BAD_INPUT);                                           \
        assert_contains(error.message, "is NULL");                                                 \
    } while (0)

static double one(double t, void *context) {
    (void)t, (void)context;
    return 1;
}

static void a_null_draft_is_refused(void **state) {
    (void)state;
    carom_vec2 point = {0, 0};
    assert_refused(carom_draft_copy(NULL, &error));
    assert_refused(carom_draft_set(NULL, "gravity", "[0, -1]", &error));
    assert_refused(carom_draft_set_number(NULL, "time", 1, &error));
    assert_refused(carom_draft_set_point(NULL, "gravity", point, &error));
    assert_refused(carom_draft_set_points(NULL, "room.vertices", &point, 1, &error));
    assert_refused(carom_draft_set_function(NULL, "room.scale", one, NULL, &error));
    assert_refused(carom_draft_hold_still(NULL, &error));
    assert_refused(carom_draft_text(NULL, &error));
    assert_refused(carom_scene_create(NULL, &error));
    assert_refused(carom_explore(NULL, NULL, &error));
    assert_refused(carom_compare((carom_variant[2]){{0}}, 2, NULL, &error));
}

static void a_null_text_is_refused(void **state) {
    (void)state;
    double value = 0;
    assert_refused(carom_draft_load(NULL, &error));
    assert_refused(carom_draft_parse(NULL, NULL, &error));
    assert_refused(carom_scene_load(NULL, &error));
    assert_refused(carom_view(NULL, NULL, &error));
    assert_refused(carom_evaluate(NULL, &value, &error));
    carom_draft *draft = carom_draft_create(NULL);
    assert_refused(carom_draft_set(draft, NULL, "1", &error));
    assert_refused(carom_draft_set(draft, "time", NULL, &error));
    assert_refused(carom_draft_set_number(draft, NULL, 1, &error));
    assert_refused(carom_draft_set_points(draft, "room.vertices", NULL, 3, &error));
    carom_draft_destroy(draft);
}

static void nothing_null_is_run_or_written(void **state) {
    (void)state;
    assert_refused(carom_simulation_create(NULL, NULL, &error));
    assert_refused(carom_simulation_advance(NULL, 1, &error));
    assert_refused(carom_run(NULL, NULL, &error));
    assert_refused(carom_run_ensemble(NULL, NULL, NULL, &error));
    assert_refused(carom_write_comparison(stdout, NULL, &error));
    assert_refused(carom_write_exploration(stdout, NULL, &error));
    assert_refused(carom_write_ensemble_summary(stdout, NULL, &error));
    carom_scene *scene = trial_scene("room: {regular: 3}");
    carom_simulation *simulation = carom_simulation_create(scene, NULL, NULL);
    assert_refused(carom_write_summary(NULL, scene, simulation, &error));
    assert_refused(carom_write_summary(stdout, NULL, simulation, &error));
    assert_refused(carom_write_summary(stdout, scene, NULL, &error));
    carom_simulation_destroy(simulation);
    carom_scene_destroy(scene);
}

static void nothing_null_is_computed(void **state) {
    (void)state;
    double value;
    size_t count;
    assert_refused(carom_compute_run(NULL, NULL, &error));
    assert_refused(carom_compute_ensemble(NULL, NULL, &error));
    assert_refused(carom_compute_comparison(NULL, 2, NULL, &error));
    assert_refused(carom_compute_exploration(NULL, NULL, &error));
    assert_refused(carom_explored_room(NULL, NULL, 1, &error));
    assert_refused(carom_simulation_clone(NULL, NULL, &error));
    assert_refused(carom_simulation_set_ball(NULL, 0, (vec2){0, 0}, (vec2){0, 0}, &error));
    assert_refused(carom_summary_json(NULL, &error));
    assert_refused(carom_ensemble_json(NULL, &error));
    assert_refused(carom_comparison_json(NULL, &error));
    assert_refused(carom_exploration_json(NULL, &error));
    assert_refused(carom_summary_number(NULL, "time", &value, &error));
    assert_refused(carom_ensemble_number(&(carom_ensemble_summary){0}, NULL, &value, &error));
    assert_refused(carom_walls_create(NULL, &error));
    assert_refused(carom_walls_at(NULL, 0, 0, &count, &error));
}

static void null_reads_as_empty(void **state) {
    (void)state;
    carom_simulation_set_relaxation(NULL, 3);
    carom_draft_destroy(NULL);
    carom_scene_destroy(NULL);
    carom_simulation_destroy(NULL);
    carom_run_result_destroy(NULL);
    carom_comparison_destroy(NULL);
    carom_ensemble_result_destroy(NULL);
    carom_walls_destroy(NULL);
    carom_simulation_states(NULL, NULL, NULL, NULL);
    carom_exploration_destroy(NULL);
    assert_int_equal(carom_scene_describe(NULL).ball_count, 0);
    assert_true(isnan(carom_scene_describe(NULL).time));
    assert_true(isnan(carom_simulation_time(NULL)));
    assert_true(isnan(carom_simulation_summary(NULL).time));
    assert_true(isnan(carom_simulation_ball(NULL, 0).position.x));
    assert_int_equal(carom_simulation_flight(NULL, 0).ball, -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_null_draft_is_refused),
        cmocka_unit_test(a_null_text_is_refused),
        cmocka_unit_test(nothing_null_is_run_or_written),
        cmocka_unit_test(nothing_null_is_computed),
        cmocka_unit_test(null_reads_as_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
