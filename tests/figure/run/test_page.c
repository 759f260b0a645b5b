// The data of a run's picture, with no renderer.
#include "figure/run/page.h"
#include "figure/run/recorded_run.h"
#include "support/check.h"
#include "support/trial.h"

#include <string.h>

// The caller releases it.
static figure figure_of(const char *text) {
    carom_scene *scene = trial_scene(text);
    recorded_run run;
    page page;
    assert_true(recorded_run_open(&run, scene, NULL, NULL));
    assert_true(recorded_run_advance(&run, scene->time, SURVEY_NOTES, NULL));
    assert_true(page_open(&page, run.recorder, run.simulation, false, NULL));
    figure figure = {0};
    figure_begin(&figure, page.canvas);
    page_draw(&figure, &page, run.recorder, run.simulation);
    assert_true(figure_end(&figure, NULL));
    page_close(&page);
    recorded_run_close(&run);
    carom_scene_destroy(scene);
    return figure;
}

static const panel *room_of(const figure *figure) {
    return &figure->panels.items[figure->panels.count - 1];
}

// The first of a panel's layers that has this mark.
static index_range points_of(const figure *figure, const panel *panel, mark mark) {
    for (size_t i = 0; i < panel->layers.count; i++) {
        const plot_layer *layer = &figure->layers.items[panel->layers.first + i];
        if (layer->pen.mark == mark) {
            return layer->items;
        }
    }
    fail_msg("no layer has mark %d", mark);
    return (index_range){0};
}

static void a_disc_is_where_it_has_flown_to(void **state) {
    (void)state;
    figure figure = figure_of("title: Throw\ntime: 2\ngravity: [0, -1]\n"
                              "balls: [{position: [1, 2], velocity: [3, 4], radius: 0.5, "
                              "color: '#123456'}]");
    index_range discs = points_of(&figure, room_of(&figure), MARK_DISC);
    plot_point disc = figure.points.items[discs.first];
    assert_int_equal(discs.count, 1);
    assert_near(norm(sub(disc.at, (vec2){7, 8})), 0, 1e-9);
    assert_near(disc.radius, 0.5, 0);
    assert_int_equal(disc.color, 0x123456);
    assert_string_equal(figure.labels.items[0].text, "Throw");
    assert_int_equal(figure.labels.items[0].lettering.role, TEXT_HEADING);
    figure_release(&figure);
}

// A stadium's wall is at distance 1 from the segment between the centres of its ends.
static void an_outline_stays_within_a_tenth_of_a_pixel_of_its_wall(void **state) {
    (void)state;
    figure figure = figure_of("time: 0\nstiffness: hard\nroom: {vertices: [[-1, -1], [1, -1, 1], "
                              "[1, 1], [-1, 1, 1]]}\nballs: [{position: [0, 0]}]");
    index_range wall = points_of(&figure, room_of(&figure), MARK_LINE);
    const plot_point *points = &figure.points.items[wall.first];
    double length = 0;
    for (size_t i = 1; i < wall.count; i++) {
        vec2 middle = times(0.5, add(points[i - 1].at, points[i].at));
        assert_near(hypot(greater(fabs(middle.x) - 1, 0), middle.y), 1,
                    0.1 * panel_pixel(room_of(&figure)));
        length += norm(sub(points[i].at, points[i - 1].at));
    }
    assert_near(length, 4 + 2 * M_PI, 2e-3);
    figure_release(&figure);
}

static void the_maxwell_curve_is_rayleighs(void **state) {
    (void)state;
    figure figure =
        figure_of("time: 1\nroom: {box: [9, 9]}\nballs: [{count: 50, radius: 0.1, speed: 3}]");
    const panel *speeds = &figure.panels.items[0];
    assert_string_equal(speeds->y_label, "probability density");
    index_range curve = points_of(&figure, speeds, MARK_LINE);
    assert_true(curve.count > 50);
    for (size_t i = 0; i < curve.count; i++) {
        vec2 point = figure.points.items[curve.first + i].at;
        assert_near(point.y, 2 * point.x / 9 * exp(-point.x * point.x / 9), 1e-12);
    }
    figure_release(&figure);
}

// In 100 s it falls 50,000, and the shelf would be a dot.
static void a_ball_that_falls_off_leaves_the_picture(void **state) {
    (void)state;
    figure figure = figure_of("time: 100\ngravity: [0, -10]\nobstacles: [{box: [4, 1]}]\n"
                              "balls: [{position: [1, 2], velocity: [2, 0], radius: 0.2}]");
    double lowest = room_of(&figure)->window.low.y;
    assert_true(lowest < -0.5 && lowest > -10);
    figure_release(&figure);
}

static int count_text(const figure *figure, const char *text) {
    int count = 0;
    for (size_t i = 0; i < figure->labels.count; i++) {
        count += strcmp(figure->labels.items[i].text, text) == 0;
    }
    return count;
}

static void a_worksheet_has_no_answers_and_no_colour(void **state) {
    (void)state;
    figure figure =
        figure_of("time: 1\nroom: {box: [9, 9]}\n"
                  "balls: [{count: 50, radius: 0.1, speed: 3, label: argon, color: red}]\n"
                  "picture: {theme: print, floor: green, charts: none, subtitle: none, axes: "
                  "false, notes: [{at: "
                  "[0, 0], text: Why?}]}");
    assert_int_equal(figure.panels.count, 1);
    assert_int_equal(room_of(&figure)->axes, AXES_NONE);
    assert_int_equal(figure.layers.items[1].pen.color, 0xffffff); // the floor
    assert_int_equal(figure.labels.count, 3);                     // with the title
    assert_int_equal(count_text(&figure, "argon") + count_text(&figure, "Why?"), 2);
    for (size_t i = 0; i < figure.points.count; i++) {
        color own = figure.points.items[i].color;
        assert_int_equal(own & 0xffffff, 0x010101 * (own & 0xff));
    }
    figure_release(&figure);
}

// At 45 degrees, in equal masses: each leaves with half the energy, and the totals stay.
static void a_collision_and_a_bounce_show_their_numbers(void **state) {
    (void)state;
    figure figure = figure_of("time: 3\nwalls: [[[-9, -1], [9, -1]]]\nballs:\n"
                              "- {position: [0, 0], velocity: [1, 0], radius: 0.1, mass: 3}\n"
                              "- {position: [1, 0.2 * sin(45deg)], radius: 0.1, mass: 3}\n"
                              "picture: {charts: [table, split, position], angles: 1, units: "
                              "{mass: kg, length: m, time: s}}");
    assert_int_equal(count_text(&figure, "0.75"), 2);
    assert_int_equal(count_text(&figure, "0.707") + count_text(&figure, "-0.707"), 4);
    assert_int_equal(count_text(&figure, "45°"), 2);
    assert_int_equal(count_text(&figure, "J") + count_text(&figure, "position (m)"), 2);
    figure_release(&figure);
}

// Slow compression in a plane keeps P A^2, which is 200 x 8 here.
static void the_pressure_follows_the_adiabat(void **state) {
    (void)state;
    figure figure = figure_of("time: 400\nroom: {box: [4, 2], scale: 1 - t/1000}\n"
                              "balls: [{count: 400, speed: 1}]\npicture: {charts: pressure_area}");
    index_range curve = points_of(&figure, &figure.panels.items[0], MARK_LINE);
    assert_true(curve.count > 50);
    for (size_t i = 0; i < curve.count; i++) {
        vec2 point = figure.points.items[curve.first + i].at;
        assert_near(point.y * point.x * point.x, 1600, 80);
    }
    figure_release(&figure);
}

static size_t count_disc_colors(const char *theme) {
    figure figure = figure_of(format_text("time: 9\nroom: {box: [9, 9]}\npicture: {theme: %s}\n"
                                          "balls: {count: 50, radius: 0.3, speed: 3}",
                                          theme)
                                  .text);
    index_range discs = points_of(&figure, room_of(&figure), MARK_DISC);
    const plot_point *points = &figure.points.items[discs.first];
    size_t colors = 1;
    for (size_t i = 1; i < discs.count; i++) {
        colors += points[i].color != points[i - 1].color;
    }
    figure_release(&figure);
    return colors;
}

// In grey, the slow discs would fade into the paper.
static void print_has_no_colours_by_speed(void **state) {
    (void)state;
    assert_true(count_disc_colors("light") > 25);
    assert_int_equal(count_disc_colors("print"), 1);
}

// Without a size the canvas grows, and with one the charts' own text shrinks.
static void large_text_leaves_the_charts_their_space(void **state) {
    (void)state;
    static const char *const pictures[] = {
        "font_size: 60", "font_size: 60, theme: print",
        "font_size: 45, charts: [position, velocity, energy, shares]",
        "font_size: 40, size: [1200, 700]"};
    for (size_t i = 0; i < sizeof pictures / sizeof *pictures; i++) {
        for (int width = 4; width <= 12; width += 8) {
            figure figure = figure_of(format_text("time: 9\nroom: {box: [%d, 4]}\npicture: {%s}\n"
                                                  "balls: {count: 3, radius: 0.3, speed: 3}",
                                                  width, pictures[i])
                                          .text);
            for (const panel *chart = figure.panels.items; chart < room_of(&figure); chart++) {
                vec2 size = box_size(chart->place);
                assert_true(lesser(size.x, size.y) > (i < 3 ? 7 : 4) * chart->number_size);
                assert_true(i == 3 || chart->number_size == room_of(&figure)->number_size);
            }
            figure_release(&figure);
        }
    }
}

static void the_numbers_of_angles_keep_apart(void **state) {
    (void)state;
    figure figure =
        figure_of("time: 6\nobstacles: {regular: 3, index: 1.5}\npicture: {angles: 40}\n"
                  "balls: {count: 15, position: [-3, 0], fan: [-0.2, 0.2]}");
    const panel *room = room_of(&figure);
    vec2 places[80];
    int count = 0;
    for (const plot_label *label = figure.labels.items;
         label < figure.labels.items + figure.labels.count; label++) {
        if (strstr(label->text, "°")) {
            places[count] = panel_to_canvas(room, label->at);
            for (int i = 0; i < count; i++) {
                vec2 apart = times(1 / label->lettering.size, sub(places[i], places[count]));
                assert_true(fabs(apart.x) > 1.3 || fabs(apart.y) > 1);
            }
            count++;
        }
    }
    assert_true(count >= 6);
    figure_release(&figure);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_disc_is_where_it_has_flown_to),
        cmocka_unit_test(an_outline_stays_within_a_tenth_of_a_pixel_of_its_wall),
        cmocka_unit_test(the_maxwell_curve_is_rayleighs),
        cmocka_unit_test(a_ball_that_falls_off_leaves_the_picture),
        cmocka_unit_test(a_worksheet_has_no_answers_and_no_colour),
        cmocka_unit_test(a_collision_and_a_bounce_show_their_numbers),
        cmocka_unit_test(the_pressure_follows_the_adiabat),
        cmocka_unit_test(print_has_no_colours_by_speed),
        cmocka_unit_test(large_text_leaves_the_charts_their_space),
        cmocka_unit_test(the_numbers_of_angles_keep_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
