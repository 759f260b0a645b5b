// Reading, changing and writing drafts.
#include "loading.h"
#include "scene/draft/draft.h"

#include <stdlib.h>
#include <sys/stat.h>

static void keys_and_names_take_any_case(void **state) {
    (void)state;
    carom_scene *scene = trial_scene(
        "Title: \"Mixed\\nCase\"\nSOLVER: Exact\nStiffness: HARD\nSeed: 18446744073709551615\n"
        "Room: {Regular: 4, Angle: T/2, Spin: 1}\nObstacles:\nWalls: none\n"
        "Balls: [{Color: Dark Green}, {color: '#F80'}, {color: FINAL}]\n"
        "Picture: {Theme: Dark, Trail: All, Size: [800, 600], Window: [[1, 0], [0, 2]]}\n---\n");
    assert_string_equal(scene->title, "Mixed Case");
    assert_int_equal(scene->solver, SOLVER_EXACT);
    assert_true(scene->seed == UINT64_MAX && isinf(scene->stiffness));
    assert_near(scene->shapes[0].angle.rate, 1.5, 0);
    assert_int_equal(scene->balls[0].rgb, 0x006400);
    assert_int_equal(scene->balls[1].rgb, 0xff8800);
    assert_int_equal(scene->balls[2].coloring, COLOR_FINAL);
    assert_true(scene->picture.theme == THEME_DARK && isinf(scene->picture.trail));
    assert_true(scene->picture.height == 600 && scene->picture.window.high.x == 1);
    carom_scene_destroy(scene);
}

static void aliases_and_merges_repeat_values(void **state) {
    (void)state;
    carom_scene *scene = trial_scene("balls:\n- &red {position: [0, 0], radius: &r 0.5, mass: 3}\n"
                                     "- {<<: *red, position: [2, *r]}\n");
    assert_near(scene->balls[1].mass, 3, 0);
    assert_near(scene->balls[1].position.y, 0.5, 0);
    carom_scene_destroy(scene);
}

static void lattices_and_dividers_stand_where_they_should(void **state) {
    (void)state;
    carom_scene *scene = trial_scene(
        "obstacles: {circle: 1, repeat: {columns: 3, rows: 3, step: [4, 5], stagger: true}}\n"
        "compartments: {from: 1, to: 9, count: 4, floor: -9, height: 2}");
    const shape *pegs = &scene->shapes[0], *dividers = &scene->shapes[1];
    assert_int_equal(pegs->copy_count, 8);
    assert_true(pegs->copies[4].x == 6 && pegs->copies[4].y == 5);
    assert_true(pegs->copies[7].x == 8 && pegs->copies[7].y == 10);
    assert_int_equal(dividers->copy_count, 3);
    assert_near(dividers->vertices[1].x.start + dividers->copies[2].x, 7, 0);
    assert_near(dividers->vertices[1].y.start, -7, 0);
    carom_scene_destroy(scene);
}

static void settings_reach_any_value(void **state) {
    (void)state;
    carom_draft *first =
        draft_of("restitution: 0.5\nroom: {regular: 4}\nballs: {position: [0, 0]}");
    carom_draft *draft = carom_draft_copy(first, NULL);
    carom_draft_destroy(first);
    set(draft, "Room.Regular", "null");
    set(draft, "room.circle", "2");
    set(draft, "restitution.balls", "0.25");
    set(draft, "balls.0.position.1", "1/4");
    set(draft, "balls.1.velocity", "[1,2]");
    set(draft, "balls.1.color", "#102030");
    set(draft, "obstacles.0", "{regular: 5, center: [9, 9]}");
    set(draft, "obstacles.0.edges.2.label", "door");
    set(draft, "picture.notes", "{text: a, at: [0, 0]}");
    set(draft, "picture.notes.0.text", "b");
    carom_scene *scene = scene_of(draft);
    assert_string_equal(scene->surfaces.labels.items[0], "door");
    assert_string_equal(scene->picture.notes[0].text, "b");
    assert_int_equal(scene->shapes[0].kind, SHAPE_CIRCLE);
    assert_true(scene->ball_restitution == 0.25 && scene->wall_restitution == 0.5);
    assert_near(scene->balls[0].position.y, 0.25, 0);
    assert_true(scene->balls[1].velocity.y == 2 && scene->balls[1].rgb == 0x102030);
    carom_scene_destroy(scene);
    set(draft, "room.spinn", "1");
    assert_draft_refused(draft, (carom_error){0}, "s.yaml: setting room.spinn: unknown key; did");
}

static void a_failed_setting_changes_nothing(void **state) {
    (void)state;
    const char *const cases[][3] = {{"balls.2.mass", "1", "balls has 1 items"},
                                    {"obstacles.0.center.1", "1", "center has 0 items"},
                                    {"balls.mass", "1", "as in balls.0.mass"},
                                    {"time.x", "1", "a single value"},
                                    {"room..spin", "1", "dotted path"},
                                    {"gravity", "[0,", "setting gravity: bad YAML"}};
    carom_draft *draft = draft_of("time: 1\nballs: [{mass: 2}]");
    char *before = carom_draft_text(draft, NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        carom_error error = {0};
        assert_false(carom_draft_set(draft, cases[i][0], cases[i][1], &error));
        assert_contains(error.message, cases[i][2]);
    }
    char *after = carom_draft_text(draft, NULL);
    assert_string_equal(after, before);
    free(before);
    free(after);
    carom_draft_destroy(draft);
}

static void text_replays_every_bit(void **state) {
    (void)state;
    const vec2 points[] = {{0.1 + 0.2, -1.0 / 3}, {M_PI, 1e-17}, {1, M_E}};
    carom_draft *draft = carom_draft_create(NULL);
    assert_true(carom_draft_set_points(draft, "room.vertices", points, 3, NULL));
    assert_true(carom_draft_set_point(draft, "balls.0.position", (vec2){M_SQRT2, 2.0 / 3}, NULL));
    assert_true(carom_draft_set_number(draft, "time", 1.0 / 7, NULL));
    set(draft, "title", "'null'");
    set(draft, "room.center", "['min(t, 1)', 't < 1 ? t : 1']");
    char *text = carom_draft_text(draft, NULL);
    carom_scene *scene = trial_scene(text);
    assert_string_equal(scene->title, "null");
    assert_true(scene->time == 1.0 / 7 && scene->function_count == 2);
    assert_true(scene->balls[0].position.x == M_SQRT2 && scene->balls[0].position.y == 2.0 / 3);
    for (size_t i = 0; i < 3; i++) {
        assert_near(scene->shapes[0].vertices[i].x.start, points[i].x, 0);
        assert_near(scene->shapes[0].vertices[i].y.start, points[i].y, 0);
    }
    free(text);
    carom_scene_destroy(scene);
    carom_draft_destroy(draft);
}

static double sway(double t, void *context) {
    return *(double *)context * sin(t);
}

static void a_function_moves_a_wall_as_its_formula_does(void **state) {
    (void)state;
    double amplitude = 0.25;
    carom_draft *draft = draft_of("time: 5\nroom: {regular: 5}");
    assert_true(carom_draft_set_function(draft, "room.angle", sway, &amplitude, NULL));
    assert_null(carom_draft_text(draft, NULL));
    carom_scene *scene = scene_of(draft);
    carom_simulation *run = carom_simulation_create(scene, NULL, NULL);
    assert_true(carom_simulation_advance(run, 5, NULL));
    carom_ball ball = carom_simulation_ball(run, 0);
    trial typed = trial_of("time: 5\nroom: {regular: 5, angle: 0.25*sin(t)}");
    // The two are fitted in different pieces, so they agree to rounding.
    assert_same_state(ball, typed.ball, 1e-14);
    carom_simulation_destroy(run);
    carom_scene_destroy(scene);
    assert_true(carom_draft_set_function(draft, "time", sway, &amplitude, NULL));
    assert_draft_refused(draft, (carom_error){0}, "not a function of time");
}

static void examples_load_unless_a_file_has_their_name(void **state) {
    (void)state;
    size_t count = 0;
    const carom_example *examples = carom_examples(&count);
    assert_true(count > 10);
    assert_int_equal(mkdir("galton", 0700), 0);
    for (size_t i = 0; i < count; i++) {
        carom_scene *scene = carom_scene_load(examples[i].name, NULL);
        assert_true(scene && scene->file_count == 0);
        carom_scene_destroy(scene);
    }
    write_file("triangle", "title: Mine\nroom: {circle: 1}\n");
    carom_scene *scene = carom_scene_load("triangle", NULL);
    assert_string_equal(scene->title, "Mine");
    carom_scene_destroy(scene);
}

static void json_escapes_and_all_css_colours_are_read(void **state) {
    (void)state;
    carom_scene *scene =
        trial_scene("{\"title\": \"\\ud83d\\ude00 \\\\ud83d\", \"balls\": "
                    "[{\"color\": \"greenyellow\"}, {\"color\": \"RebeccaPurple\"}]}");
    assert_string_equal(scene->title, "\xf0\x9f\x98\x80 \\ud83d");
    assert_int_equal(scene->balls[0].rgb, 0xadff2f);
    assert_int_equal(scene->balls[1].rgb, 0x663399);
    carom_scene_destroy(scene);
    assert_refused("title: \"\\ud83d alone\"", "Unicode");
}

static void assert_retyped(const char *text, const char *key, const char *value,
                           const char *wanted) {
    carom_draft *draft = carom_draft_parse(text, "scene", NULL);
    set(draft, key, value);
    char *got = draft_text_as_typed(draft, NULL);
    assert_string_equal(got, wanted);
    free(got);
    carom_draft_destroy(draft);
}

static void a_setting_keeps_the_rest_of_the_text_and_every_comment(void **state) {
    (void)state;
    const char *text = "# Notice\nTime:  2*pi # long\nroom: {file: a.csv} # mine\n\n# The end";
    assert_retyped(
        text, "room.spin", "1",
        "# Notice\nTime:  2*pi # long\n# mine\nroom: {file: a.csv, spin: 1}\n\n# The end\n");
    assert_retyped(text, "room", "null", "# Notice\nTime:  2*pi # long\n# mine\n\n# The end\n");
    assert_retyped("title: 'a # b'\n", "seed", "2", "title: 'a # b'\nseed: 2\n");
    assert_retyped("title: 'a # b'\n", "title", "c", "title: c\n");
    assert_retyped("time: &n 3\nseed: *n\n", "time", "4", "time: 4\nseed: 3\n");
    assert_retyped("{time: 3, seed: 1}", "time", "4", "time: 4\nseed: 1\n");
}

static void null_takes_an_item_out_of_a_list(void **state) {
    (void)state;
    assert_retyped("balls: [{mass: 1}, {mass: 2}]\n", "balls.0", "null", "balls:\n- {mass: 2}\n");
    assert_retyped("time: 1\n", "room.spin", "null", "time: 1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_setting_keeps_the_rest_of_the_text_and_every_comment),
        cmocka_unit_test(null_takes_an_item_out_of_a_list),
        cmocka_unit_test(json_escapes_and_all_css_colours_are_read),
        cmocka_unit_test(keys_and_names_take_any_case),
        cmocka_unit_test(aliases_and_merges_repeat_values),
        cmocka_unit_test(lattices_and_dividers_stand_where_they_should),
        cmocka_unit_test(settings_reach_any_value),
        cmocka_unit_test(a_failed_setting_changes_nothing),
        cmocka_unit_test(text_replays_every_bit),
        cmocka_unit_test(a_function_moves_a_wall_as_its_formula_does),
        folder_test(examples_load_unless_a_file_has_their_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
