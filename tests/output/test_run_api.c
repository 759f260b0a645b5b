// carom_run as a library call.
#include "support/program.h"
#include "support/trial.h"

#include <carom/carom.h>

#include <signal.h>
#include <string.h>
#include <unistd.h>

static carom_scene *corridor(void) {
    return trial_scene("{time: 1000, stiffness: hard, room: {box: [2, 2]}, "
                       "balls: [{position: [0, 0], velocity: [1, 0]}]}");
}

static void the_result_can_be_read_and_advanced(void **state) {
    (void)state;
    carom_scene *scene = corridor();
    carom_run_options options = carom_default_run_options();
    options.events = "events.csv";
    carom_error error = {.status = CAROM_FAILED};
    carom_run_result *result = carom_run(scene, &options, &error);
    assert_non_null(result);
    assert_int_equal(error.status, CAROM_OK);
    assert_int_equal(carom_simulation_summary(result->simulation).bounces, 500);
    assert_true(carom_simulation_advance(result->simulation, 2000, NULL));
    assert_int_equal(carom_simulation_summary(result->simulation).bounces, 1000);
    assert_string_equal(shell("wc -l < events.csv").out, "501\n");
    carom_run_result_destroy(result);

    result = carom_run(scene, NULL, NULL);
    assert_non_null(result);
    carom_run_result_destroy(result);
    carom_scene_destroy(scene);
}

static bool until_half(void *context, const char *task, double done) {
    *(double *)context = task ? done : *(double *)context;
    return done < 0.5;
}

static void the_callback_follows_and_stops_the_run(void **state) {
    (void)state;
    carom_scene *scene = corridor();
    double done = 0;
    carom_run_options options = {
        .outputs = (const char *[]){"a.csv"}, .output_count = 1, .progress = {&done, until_half}};
    carom_error error;
    assert_null(carom_run(scene, &options, &error));
    assert_int_equal(error.status, CAROM_INTERRUPTED);
    assert_near(done, 0.5, 0.01);
    assert_string_equal(list_folder(), "");
    carom_scene_destroy(scene);
}

static void a_closed_pipe_is_an_error_and_no_signal(void **state) {
    (void)state;
    signal(SIGPIPE, SIG_DFL);
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", ends[1]);
    carom_scene *scene = corridor();
    carom_error error;
    assert_null(carom_run(scene, &(carom_run_options){.events = path}, &error));
    assert_int_equal(error.status, CAROM_FAILED);
    assert_contains(error.message, "Broken pipe");
    close(ends[1]);
    carom_scene_destroy(scene);
}

static void bad_options_are_refused(void **state) {
    (void)state;
    carom_scene *scene = corridor();
    const carom_run_options mistakes[] = {{.every = -1}, {.bounce_limit = -1}, {.threads = -1}};
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        carom_error error;
        assert_null(carom_run(scene, &mistakes[i], &error));
        assert_int_equal(error.status, CAROM_BAD_INPUT);
    }
    carom_scene_destroy(scene);
}

// The first result has kept all that the files need, and the second has to run again.
static void a_finished_ensemble_gives_the_files_of_a_fresh_one(void **state) {
    (void)state;
    carom_scene *scene = trial_scene("{time: 9, room: {box: [2, 1], scale: 1 + t/9}}");
    const char *outputs[] = {"members.csv", "all.gp"};
    carom_ensemble_options files = {
        .count = 20, .outputs = outputs, .output_count = 2, .section = "section.csv"};
    assert_true(carom_run_ensemble(scene, &files, NULL, NULL));
    assert_status(shell("mkdir fresh && mv *.* fresh"), 0);
    for (int keeps = 1; keeps >= 0; keeps--) {
        carom_ensemble_options memory = {
            .count = 20, .keeps_members = keeps, .keeps_energy = keeps, .keeps_density = keeps};
        carom_ensemble_result *result = carom_compute_ensemble(scene, &memory, NULL);
        assert_true(carom_save_ensemble(result, &files, NULL));
        assert_status(shell("diff -x fresh . fresh && rm *.*"), 0);
        carom_ensemble_result_destroy(result);
    }
    carom_scene_destroy(scene);
}

static void a_finished_comparison_gives_the_files_of_a_fresh_one(void **state) {
    (void)state;
    carom_draft *draft = carom_draft_parse("{time: 9, room: {box: [2, 1], spin: 1}}", "a", NULL);
    carom_variant_list *list = carom_variant_list_create(draft, NULL, NULL);
    const char *outputs[] = {"paths.csv", "all.gp"};
    carom_compare_options files = {.outputs = outputs, .output_count = 2, .table = "runs.csv"};
    carom_comparison_destroy(carom_compare(list->variants, 2, &files, NULL));
    assert_status(shell("mkdir fresh && mv *.* fresh"), 0);
    carom_comparison *result = carom_compute_comparison(list->variants, 2, NULL, NULL);
    assert_true(carom_save_comparison(result, &files, NULL));
    assert_status(shell("diff -x fresh . fresh"), 0);
    carom_comparison_destroy(result);
    carom_variant_list_destroy(list);
    carom_draft_destroy(draft);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(the_result_can_be_read_and_advanced),
        folder_test(the_callback_follows_and_stops_the_run),
        folder_test(a_closed_pipe_is_an_error_and_no_signal),
        folder_test(bad_options_are_refused),
        folder_test(a_finished_ensemble_gives_the_files_of_a_fresh_one),
        folder_test(a_finished_comparison_gives_the_files_of_a_fresh_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
