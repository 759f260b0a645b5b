// What a renderer may rely on in a figure's data.
#include "base/random.h"
#include "figure/draw.h"
#include "support/check.h"
#include "support/scenery.h"

#include <string.h>

static const box unit_window = {{0, 0}, {1, 1}};

static void begin_panel(figure *figure) {
    figure_begin(figure, canvas_for(&(picture_settings){0}, 736, 736)); // an em of 16 pixels
    figure_panel(figure, &(panel){{{0, 0}, {700, 700}}, unit_window, .axes = AXES_FRAME});
}

static void a_clipped_area_covers_the_same_part_of_the_window(void **state) {
    (void)state;
    enum { CORNERS = 7, PROBES = 50 };
    random_stream stream = random_open(1, 0);
    figure figure = {0};
    int differences = 0;
    int hits = 0;
    for (int round = 0; round < 200; round++) {
        begin_panel(&figure);
        figure_layer(&figure, (pen){.mark = MARK_AREA});
        vec2 corners[CORNERS];
        double reach = round % 2 ? 1 : 1e6;
        for (int i = 0; i < CORNERS; i++) {
            figure_point(&figure,
                         corners[i] = random_point(&stream, box_padded(unit_window, reach)));
        }
        assert_true(figure_end(&figure, NULL));
        vec2 clipped[10 * CORNERS];
        assert_in_range(figure.points.count, 1, 10 * CORNERS);
        for (size_t i = 0; i < figure.points.count; i++) {
            clipped[i] = figure.points.items[i].at;
            assert_true(box_holds(unit_window, clipped[i]));
            assert_int_equal(figure.points.items[i].is_outset, i == 0);
        }
        for (int i = 0; i < PROBES; i++) {
            vec2 probe = random_point(&stream, unit_window);
            bool is_inside = polygon_holds(corners, CORNERS, probe);
            hits += is_inside;
            differences += is_inside != polygon_holds(clipped, figure.points.count, probe);
        }
    }
    assert_in_range(hits, 1000, 9000);
    assert_in_range(differences, 0, 2); // a corner may move by a quarter of a pixel
    figure_release(&figure);
}

static void a_line_breaks_where_it_leaves_the_window_or_has_no_value(void **state) {
    (void)state;
    static const vec2 given[] = {{0.5, 0.5}, {2.5, 1.5}, {0.5, -0.5}, {0.5, 0.25},
                                 {NAN, 0},   {0.1, 0.1}, {0.2, 0.1}};
    static const vec2 kept[] = {{0.5, 0.5},  {1, 0.75},  {0.5, 0},
                                {0.5, 0.25}, {0.1, 0.1}, {0.2, 0.1}};
    figure figure = {0};
    begin_panel(&figure);
    figure_layer(&figure, (pen){.mark = MARK_LINE});
    for (size_t i = 0; i < sizeof given / sizeof *given; i++) {
        figure_point(&figure, given[i]);
    }
    assert_true(figure_end(&figure, NULL));
    assert_int_equal(figure.points.count, sizeof kept / sizeof *kept);
    for (size_t i = 0; i < figure.points.count; i++) {
        assert_near(norm(sub(figure.points.items[i].at, kept[i])), 0, 1e-15);
        assert_int_equal(figure.points.items[i].is_outset, i % 2 == 0);
    }
    figure_release(&figure);
}

static void a_figure_owns_its_text_and_gives_sizes_in_pixels(void **state) {
    (void)state;
    char text[] = "one\ntwo\xff";
    figure figure = {0};
    begin_panel(&figure);
    figure_layer(&figure, (pen){MARK_LINE, .legend = "left out, since it is empty"});
    figure_panel(&figure, &(panel){{{0, 0}, {700, 700}}, unit_window, AXES_CHART, .title = text});
    figure_set_em(&figure, 32);
    figure_layer(&figure, (pen){MARK_DOT, 0, 3, text});
    figure_point(&figure, (vec2){0.5, 0.5});
    figure_label(&figure, (vec2){0.5, 0.5}, (lettering){.size = 0.5}, text);
    assert_true(figure_end(&figure, NULL));
    memset(text, 0, sizeof text);

    assert_int_equal(figure.panels.count, 2);
    assert_int_equal(figure.panels.items[0].layers.count, 0);
    const panel *chart = &figure.panels.items[1];
    assert_string_equal(chart->title, "one two?");
    assert_int_equal(chart->layers.count, 1);
    assert_string_equal(figure.layers.items[0].pen.legend, "one two?");
    assert_near(figure.layers.items[0].pen.size, 6, 0);
    assert_int_equal(chart->labels.count, 2);
    assert_int_equal(figure.labels.items[0].lettering.role, TEXT_CAPTION);
    assert_near(figure.labels.items[1].lettering.size, 16, 0);
    figure_release(&figure);
}

static void every_axis_has_a_range_and_a_few_numbers(void **state) {
    (void)state;
    static const vec2 ranges[] = {{0, 0},      {5, 5},         {INFINITY, -INFINITY}, {0, NAN},
                                  {-3, 1e-20}, {1e9, 1e9 + 1}, {1e-30, 7e-30}};
    figure figure = {0};
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
        box window = {{ranges[i].x, ranges[i].x}, {ranges[i].y, ranges[i].y}};
        begin_panel(&figure);
        figure_panel(&figure, &(panel){{{0, 0}, {400, 400}}, window, AXES_CHART, .log_y = true});
        assert_true(figure_end(&figure, NULL));
        const panel *chart = &figure.panels.items[1];
        assert_in_range((int)(box_size(chart->window).x / chart->x_ticks.step), 1, 8);
        assert_true(chart->window.low.y > 0 && chart->window.high.y > chart->window.low.y);
        assert_true(!chart->log_y || chart->y_ticks.step >= 10);
    }
    figure_release(&figure);
}

// At the multiples of the step, or at its powers.
static double count_numbers(double low, double high, bool is_log, double step) {
    return is_log ? floor(log(high) / log(step)) - ceil(log(low) / log(step)) + 1
                  : floor(high / step) - ceil(low / step) + 1;
}

static void every_axis_shows_at_least_two_numbers(void **state) {
    (void)state;
    random_stream stream = random_open(2, 0);
    figure figure = {0};
    for (int round = 0; round < 4000; round++) {
        double low = pow(10, random_between(&stream, -6, 6));
        double high = low * (1 + pow(10, random_between(&stream, -3, 8)));
        box place = box_about((vec2){400, 400}, random_between(&stream, 10, 300));
        bool is_log = round % 2;
        begin_panel(&figure);
        figure_panel(
            &figure,
            &(panel){
                place, {{low, low}, {high, high}}, AXES_CHART, .log_x = is_log, .log_y = is_log});
        figure_color_bar(&figure, place, &figure.theme->time, low, high, NULL);
        assert_true(figure_end(&figure, NULL));
        const panel *chart = &figure.panels.items[1];
        assert_true(count_numbers(low, high, chart->log_x, chart->x_ticks.step) >= 2);
        assert_true(count_numbers(low, high, chart->log_y, chart->y_ticks.step) >= 2);
        assert_true(figure.panels.items[2].labels.count >= 2);
    }
    figure_release(&figure);
}

static void counts_and_numbers_read_as_in_a_book(void **state) {
    (void)state;
    assert_string_equal(format_count(1, "ball").text, "1 ball");
    assert_string_equal(format_count(1002030, "ball").text, "1,002,030 balls");
    assert_string_equal(format_digits(4999.98, 3).text, "5000");
    assert_string_equal(format_digits(-0.012345, 3).text, "-0.0123");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clipped_area_covers_the_same_part_of_the_window),
        cmocka_unit_test(a_line_breaks_where_it_leaves_the_window_or_has_no_value),
        cmocka_unit_test(a_figure_owns_its_text_and_gives_sizes_in_pixels),
        cmocka_unit_test(every_axis_has_a_range_and_a_few_numbers),
        cmocka_unit_test(every_axis_shows_at_least_two_numbers),
        cmocka_unit_test(counts_and_numbers_read_as_in_a_book),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
