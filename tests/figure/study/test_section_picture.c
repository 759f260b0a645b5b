// The data of a section's picture.
#include "figure/study/section.h"
#include "support/check.h"
#include "support/trial.h"

#include <stdlib.h>

// The bounces of a Sinai billiard are uniform along its discs, however the cell cuts them.
static void a_periodic_room_fills_its_axis_evenly(void **state) {
    (void)state;
    static const struct {
        const char *obstacles;
        double perimeter;
    } rows[] = {{"{circle: 0.9}", 1.8 * M_PI},
                {"{circle: 0.9, center: [1, 1]}", 1.8 * M_PI},
                {"[{circle: 0.3}, {box: [1, 0.5], center: [1, 0.8]}]", 0.6 * M_PI + 3}};
    enum { PARTS = 10 };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        carom_scene *scene = trial_scene(
            format_text("time: 40\nroom: {box: [2, 2], surface: periodic}\nobstacles: %s",
                        rows[i].obstacles)
                .text);
        carom_ensemble_result *found = carom_compute_ensemble(
            scene, &(carom_ensemble_options){.count = 100, .keeps_section = true}, NULL);
        section_sample sample;
        assert_true(section_sample_open(&sample, scene, NULL, NULL));
        for (size_t k = 0; k < found->section_count; k++) {
            section_sample_add(&sample, &found->section[k], NULL);
        }
        figure figure = {0};
        assert_true(section_figure(&figure, &sample, NULL));
        assert_near(box_size(figure.panels.items[0].window).x, rows[i].perimeter, 1e-9);
        index_range dots = figure.layers.items[0].items;
        assert_int_equal(dots.count, found->section_count);
        double shares[PARTS + 1] = {0};
        for (size_t k = 0; k < dots.count; k++) {
            double x = figure.points.items[dots.first + k].at.x;
            shares[(int)(PARTS * x / rows[i].perimeter)] += 1 / (double)dots.count;
        }
        for (int part = 0; part < PARTS; part++) {
            assert_near(shares[part], 1.0 / PARTS, 0.03);
        }
        figure_release(&figure);
        free(sample.points);
        carom_ensemble_result_destroy(found);
        carom_scene_destroy(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_periodic_room_fills_its_axis_evenly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
