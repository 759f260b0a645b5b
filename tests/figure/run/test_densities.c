// Long runs, as density images.
#include "figure/run/recorded_run.h"
#include "figure/run/running_density.h"
#include "support/program.h"
#include "support/raster.h"
#include "support/trial.h"

#include <stdlib.h>

// In a unit circle, every chord passes the centre at the same distance.
static const double NEAREST = 0.53;
static const char circle[] = "room: {circle: 1}\ntime: 20000\n"
                             "balls: [{position: [0, 0.53], velocity: [1, 0]}]\n";

static double weight_within(const density *grid, double radius) {
    box cells = {{0, 0}, {grid->columns, grid->rows}};
    double sum = 0;
    for (int row = 0; row < grid->rows; row++) {
        for (int column = 0; column < grid->columns; column++) {
            vec2 middle = box_map(cells, grid->window, (vec2){column + 0.5, row + 0.5});
            sum += norm(middle) < radius ? grid->weights[row * grid->columns + column] : 0;
        }
    }
    return sum;
}

// The share of the time that is spent within a radius of the centre, for a window of the circle.
static double time_within(double radius, const char *window) {
    carom_draft *draft = carom_draft_parse(circle, "circle", NULL);
    assert_true(carom_draft_set(draft, "picture.window", window, NULL));
    carom_scene *scene = carom_scene_create(draft, NULL);
    recorded_run survey;
    run_panel run_panel;
    assert_true(recorded_run_open(&survey, scene, NULL, NULL));
    assert_true(recorded_run_advance(&survey, scene->time, SURVEY_NOTES, NULL));
    assert_true(run_panel_open(&run_panel, survey.recorder, survey.simulation, false, NULL));
    assert_int_equal(run_panel.style, STYLE_DENSITY);
    assert_true(run_panel_fill_density(&run_panel, (box){{0, 0}, {400, 400}}, NULL, NULL));

    double sum = weight_within(&run_panel.density, radius) / scene->time;
    run_panel_close(&run_panel);
    recorded_run_close(&survey);
    carom_scene_destroy(scene);
    carom_draft_destroy(draft);
    return sum;
}

// The share of a chord that lies within a radius.
static double chord_within(double radius) {
    return sqrt((radius * radius - NEAREST * NEAREST) / (1 - NEAREST * NEAREST));
}

static void the_grid_holds_the_time_spent_in_each_place(void **state) {
    (void)state;
    const char *whole = "[[-1.1, -1.1], [1.1, 1.1]]";
    assert_near(time_within(0.48, whole), 0, 0);
    assert_near(time_within(0.7, whole), chord_within(0.7), 0.005);
    assert_near(time_within(2, whole), 1, 0.001);
}

static void a_zoom_loses_none_of_it(void **state) {
    (void)state;
    assert_near(time_within(0.6, "[[0, 0], [0.7, 0.7]]"), chord_within(0.6) / 4, 0.002);
}

typedef struct single_run {
    recorder *survey;
    running_density early;
} single_run;

static void take_flight(void *context, const carom_flight *flight) {
    single_run *run = context;
    recorder_add_flight(run->survey, flight);
    running_density_add_flight(&run->early, run->survey, flight);
}

// As time_within, from the run itself; NAN if that leaves no grid.
static double time_within_at_once(const char *text, double end, double expected_end,
                                  double radius) {
    carom_scene *scene = trial_scene(text);
    single_run run = {.survey = recorder_create(scene, NULL)};
    carom_simulation_options options = {.observer = {.context = &run, .on_flight = take_flight}};
    carom_simulation *simulation = carom_simulation_create(scene, &options, NULL);
    while (run.survey->now.time < end) {
        double next = lesser(running_density_next_note(&run.early, run.survey),
                             run.survey->now.time + end / 10);
        assert_true(carom_simulation_advance(simulation, lesser(next, end), NULL));
        recorder_note(run.survey, simulation);
        assert_true(running_density_update(&run.early, run.survey, simulation, expected_end, NULL));
    }
    run_panel run_panel;
    assert_true(run_panel_open(&run_panel, run.survey, simulation, false, NULL));
    double share = running_density_hand_over(&run.early, run.survey, &run_panel)
                       ? weight_within(&run_panel.density, radius) / end
                       : NAN;
    run_panel_close(&run_panel);
    carom_simulation_destroy(simulation);
    recorder_destroy(run.survey);
    carom_scene_destroy(scene);
    return share;
}

static void a_very_long_run_fills_the_grid_as_it_goes(void **state) {
    (void)state;
    assert_near(time_within_at_once(circle, 2e5, 2e5, 0.7), chord_within(0.7), 0.005);
    assert_near(time_within_at_once(circle, 2e5, 2e5, 2), 1, 0.001);
}

static void a_wrong_guess_is_dropped(void **state) {
    (void)state;
    assert_true(isnan(time_within_at_once(circle, 2e4, 1e9, 2)));
    const char *growing = "room: {circle: 1, scale: 1 + t/2e5}\ntime: 2e5\n"
                          "balls: [{position: [0, 0.53], velocity: [1, 0]}]\n";
    assert_true(isnan(time_within_at_once(growing, 2e5, 2e5, 2)));
}

// Dark where the chords crowd on their caustic, pale near the wall, and empty in the middle.
static void check_caustic(const char *path) {
    raster picture = read_raster(path);
    box floor = find_color(&picture, all_of(&picture), 0x00c000, 20).bounds;
    box caustic = {{-NEAREST, -NEAREST}, {NEAREST, NEAREST}};
    color middle = raster_color(&picture, pixel_of(floor, caustic, (vec2){0.1, 0}));
    color crowded = raster_color(&picture, pixel_of(floor, caustic, (vec2){0.56, 0}));
    color sparse = raster_color(&picture, pixel_of(floor, caustic, (vec2){0.9, 0}));
    assert_in_range(color_distance(middle, 0x00c000), 0, 8);
    assert_true(color_lightness(sparse) > color_lightness(crowded) + 0.25);
    free(picture.rgb);
}

static void a_long_run_is_no_blot(void **state) {
    (void)state;
    write_file("s.yaml", circle);
    assert_status(shell("carom run s.yaml --set \"picture={floor: '#00c000', size: [400, 400], "
                        "length: 0.1}\" -o s.png -o s.gif && "
                        "ffmpeg -v error -i s.gif -update 1 last.png"),
                  0);
    check_caustic("s.png");
    check_caustic("last.png");
    assert_status(shell("carom run s.yaml --set \"picture={floor: '#00c000', size: [400, 400]}\" "
                        "--bounces 1e5 -o longer.png"),
                  0);
    check_caustic("longer.png");
}

// The speed grows as 1 / scale, so the path is only ln(10^6) = 14 times what it would have been.
static void the_film_of_a_closing_room_shows_the_ball(void **state) {
    (void)state;
    carom_scene *scene = trial_scene("room: {circle: 1, shrink: 0.2}\ntime: 10\n"
                                     "balls: [{position: [0, 0.5], velocity: [1, 0]}]\n");
    recorded_run survey;
    run_panel run_panel;
    assert_true(recorded_run_open(&survey, scene, NULL, NULL));
    assert_true(recorded_run_advance(&survey, scene->time, SURVEY_NOTES, NULL));
    assert_true(survey.has_ended);
    assert_true(run_panel_open(&run_panel, survey.recorder, survey.simulation, true, NULL));
    assert_false(run_panel.is_long);
    run_panel_close(&run_panel);
    recorded_run_close(&survey);
    carom_scene_destroy(scene);
}

static void a_bounce_limit_far_before_the_time_changes_nothing(void **state) {
    (void)state;
    assert_status(
        shell("carom run breathing-room --bounces 20 --time 1e6 -o s.gp && mv s.gp first && "
              "carom run breathing-room --bounces 20 --time 1e30 -o s.gp && cmp s.gp first"),
        0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_grid_holds_the_time_spent_in_each_place),
        cmocka_unit_test(a_zoom_loses_none_of_it),
        cmocka_unit_test(a_very_long_run_fills_the_grid_as_it_goes),
        cmocka_unit_test(a_wrong_guess_is_dropped),
        cmocka_unit_test(the_film_of_a_closing_room_shows_the_ball),
        folder_test(a_bounce_limit_far_before_the_time_changes_nothing),
        folder_test(a_long_run_is_no_blot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
