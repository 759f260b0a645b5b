// How figures reach gnuplot.
#include "figure/draw.h"
#include "output/gnuplot/script.h"
#include "support/program.h"

#include <stdlib.h>
#include <string.h>

// Its panels and their layers differ with `kind`.
static void draw_sample(figure *figure, int kind) {
    figure_begin(figure, canvas_for(&(picture_settings){0}, 400, 300));
    figure_heading(figure, "Sample", NULL);
    for (int i = 0; i <= kind % 3; i++) {
        box place = grid_cell(canvas_body(figure->canvas), 3, 1, i, 20);
        figure_panel(figure, &(panel){place, {{0, 0}, {1, 2}}, .axes = AXES_FRAME});
        for (int layer = 0; layer < 7 * (kind + i); layer++) {
            figure_layer(figure, (pen){(mark)(layer % MARK_IMAGE), rainbow_color(0.1 * layer),
                                       .size = 1 + kind});
            figure_disc(figure, (vec2){0.02 * layer, 0.3}, 0.1, figure->pen.color);
            figure_rectangle(figure, box_about((vec2){0.5, 1}, 0.5 - 0.01 * layer));
        }
    }
    figure_color_bar(figure, (box){{380, 20}, {390, 200}}, &figure->theme->time, 0, kind, NULL);
    assert_true(figure_end(figure, NULL));
}

// Through a run of frames, with panels that are new, known and stale.
static void a_windows_frames_draw_the_same_as_stills(void **state) {
    (void)state;
    static const int kinds[] = {2, 2, 1, 0, 4, 0, 0, 2};
    enum { FRAMES = sizeof kinds / sizeof *kinds };
    figure figure = {0};
    for (int is_window = 0; is_window < 2; is_window++) {
        script_writer writer = {.is_window = is_window};
        FILE *script = fopen("s.gp", "w");
        for (int i = 0; i < FRAMES; i++) {
            draw_sample(&figure, kinds[i]);
            script_set_terminal(&writer, script, figure.canvas, "pngcairo", "");
            fprintf(script, "set output '%d-%d.png'\n", i, is_window);
            assert_true(script_write_figure(&writer, script, &figure, NULL));
        }
        fclose(script);
        script_writer_close(&writer);
        assert_status(shell("gnuplot s.gp"), 0);
    }
    figure_release(&figure);
    assert_null(strstr(read_file("s.gp", NULL), "\nplot $"));
    for (int i = 0; i < FRAMES; i++) {
        assert_status(shell("cmp %d-0.png %d-1.png >&2", i, i), 0);
    }
    assert_status(shell("cmp 1-1.png 2-1.png"), 1);
}

static void a_terminal_that_gnuplot_lacks_does_no_harm(void **state) {
    (void)state;
    assert_status(shell("carom run triangle -o plain.png && GNUTERM=aqua carom run triangle "
                        "--length 0.1 -o s.png -o s.gif && cmp s.png plain.png"),
                  0);
}

// Small or not, beside a large one or not, and above the count at which they are thinned.
static void many_discs_take_few_bytes_each(void **state) {
    (void)state;
    static const struct {
        int count;
        double radius;
    } gases[] = {{31000, 0.1}, {2000, 0.7}};
    for (int i = 0; i < 2; i++) {
        write_file("s.yaml", "time: 0\nroom: {box: [100, 100]}\n"
                             "balls: [{position: [0, 0], radius: 9}, {count: 1, radius: 1}]\n");
        assert_status(shell("carom run s.yaml --set balls.1.count=%d --set balls.1.radius=%g "
                            "-o s.svg",
                            gases[i].count, gases[i].radius),
                      0);
        size_t size;
        read_file("s.svg", &size);
        assert_in_range(size, 50 * gases[i].count, 150 * gases[i].count);
    }
}

// The svg terminal draws a point as a circle of radius 1, scaled.
static void points_in_an_svg_have_the_size_asked_for(void **state) {
    (void)state;
    for (int side = 300; side <= 2700; side *= 3) {
        figure figure = {0};
        figure_begin(&figure, canvas_for(&(picture_settings){0}, side, side));
        box whole = {{0, 0}, {side, side}};
        figure_panel(&figure, &(panel){whole, whole, .axes = AXES_NONE});
        figure_layer(&figure, (pen){.mark = MARK_DISC});
        for (int i = 0; i < 250; i++) {
            figure_disc(&figure, (vec2){20 + i, 100}, 10, 0);
        }
        assert_true(figure_end(&figure, NULL));
        script_writer writer = {0};
        FILE *script = fopen("s.gp", "w");
        script_set_terminal(&writer, script, figure.canvas, "svg", "");
        assert_true(script_write_figure(&writer, script, &figure, NULL));
        fclose(script);
        figure_release(&figure);
        const char *scale = strstr(shell("gnuplot s.gp | grep translate").out, "scale(");
        assert_non_null(scale);
        assert_near(strtod(scale + strlen("scale("), NULL), 10, 0.1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_windows_frames_draw_the_same_as_stills),
        folder_test(a_terminal_that_gnuplot_lacks_does_no_harm),
        folder_test(many_discs_take_few_bytes_each),
        folder_test(points_in_an_svg_have_the_size_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
