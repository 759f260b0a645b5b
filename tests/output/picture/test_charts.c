// The figures, charts and colourings that go with discs, boards and fans of rays.
#include "figure/theme.h"
#include "support/felt.h"
#include "support/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void a_collision_shows_its_totals_and_labels(void **state) {
    (void)state;
    write_file("s.yaml", "time: 2\nrestitution: 0\nballs:\n"
                         "- {label: Left, position: [0, 0], velocity: [2, 0], radius: 1, mass: 1}\n"
                         "- {label: Right, position: [4, 0], radius: 1, mass: 3}\n");
    assert_status(shell("carom run s.yaml -o s.svg"), 0);
    char *svg = read_file("s.svg", NULL);
    assert_contains(svg, "Momentum: 2 → 2<");
    assert_contains(svg, "Kinetic energy: 2 → 0.5<"); // p^2 / 2M
    assert_contains(svg, ">Left<");
    assert_contains(svg, ">Right<");
    assert_contains(svg, "1 collision ");
}

// The same speed and a third of the mass make an arrow a third as long.
static void arrows_are_as_long_as_the_momenta(void **state) {
    (void)state;
    write_felt_scene(
        "time: 0.1\nballs:\n"
        "- {position: [-1, 0.5], velocity: [1, 0], radius: 0.1, mass: 3, color: red}\n"
        "- {position: [-1, -0.5], velocity: [0, 1], radius: 0.1, mass: 1, color: blue}",
        "trail: 0");
    assert_status(shell("carom run s.yaml -o s.png"), 0);
    table table = read_table("s.png");
    box red = find_color(&table.picture, table.walls, 0xff5959, 60).bounds;
    box blue = find_color(&table.picture, table.walls, 0x5959ff, 60).bounds;
    double red_length = red.high.x - table_pixel(&table, (vec2){-0.8, 0.5}).x;
    double blue_length = table_pixel(&table, (vec2){-1, -0.3}).y - blue.low.y;
    assert_true(blue_length > 20);
    assert_near(red_length / blue_length, 3, 0.25);
    free(table.picture.rgb);
}

static void each_ray_of_a_fan_has_its_own_colour(void **state) {
    (void)state;
    write_felt_scene("time: 1\nballs:\n- {position: [0, 0], velocity: [1, 0]}\n"
                     "- {position: [0, 0], velocity: [1, 0.5]}\n"
                     "- {position: [0, 0], velocity: [1, -0.5]}",
                     "");
    assert_status(shell("carom run s.yaml -o s.png"), 0);
    table table = read_table("s.png");
    color colors[3];
    for (int i = 0; i < 3; i++) {
        colors[i] = raster_color(&table.picture, table_pixel(&table, (vec2){1, 0.5 * (i - 1)}));
        assert_true(color_distance(colors[i], FELT) > 40);
    }
    for (int i = 0; i < 3; i++) {
        assert_true(color_distance(colors[i], colors[(i + 1) % 3]) > 80);
    }
    free(table.picture.rgb);
}

// How many of the rainbow's colours the lower part of a compartment shows.
static int colors_in_compartment(const table *table, int compartment) {
    box inside = {table_pixel(table, (vec2){compartment - 1.95, -0.5}),
                  table_pixel(table, (vec2){compartment - 1.05, -1})};
    int count = 0;
    for (int band = 0; band < RAINBOW_BANDS; band++) {
        color color = rainbow_color(band / (RAINBOW_BANDS - 1.0));
        count += find_color(&table->picture, inside, color, 6).count > 20;
    }
    return count;
}

static void a_board_coloured_by_its_end_sorts_itself_into_stripes(void **state) {
    (void)state;
    write_felt_scene("time: 6\ngravity: [0, -5]\nrestitution: 0.5\n"
                     "compartments: {from: -2, to: 2, count: 4, floor: -1, height: 0.7}\n"
                     "balls: [{count: 60, radius: 0.06, speed: 3, color: final, "
                     "region: [[-2, 0], [2, 1]]}]",
                     "size: [1000, 500], length: 0.1");
    assert_status(shell("carom run s.yaml -o s.gif -o s.svg && ffmpeg -v error -i s.gif -update 1 "
                        "final.png && carom run s.yaml --set balls.0.color=random -o random.png"),
                  0);
    table final = read_table("final.png");
    table random = read_table("random.png");
    for (int i = 0; i < 4; i++) {
        assert_int_equal(colors_in_compartment(&final, i), 1);
    }
    box lowest = {table_pixel(&random, (vec2){-1.95, -0.5}),
                  table_pixel(&random, (vec2){-1.05, -1})};
    assert_true(3 * find_color(&random.picture, lowest, rainbow_color(0), 6).count <
                find_color(&final.picture, lowest, rainbow_color(0), 6).count);
    char *svg = read_file("s.svg", NULL);
    assert_contains(svg, "60 balls landed");
    assert_contains(svg, "standard deviation = ");
    free(final.picture.rgb);
    free(random.picture.rgb);
}

static void a_disc_smaller_than_a_pixel_shows(void **state) {
    (void)state;
    write_felt_scene("time: 1\nballs: [{position: [1, 0.5], radius: 1e-6, color: red}]",
                     "style: balls");
    assert_status(shell("carom run s.yaml -o s.png"), 0);
    table table = read_table("s.png");
    assert_true(table_shows(&table, (vec2){1, 0.5}, RED));
    free(table.picture.rgb);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_collision_shows_its_totals_and_labels),
        folder_test(arrows_are_as_long_as_the_momenta),
        folder_test(a_disc_smaller_than_a_pixel_shows),
        folder_test(each_ray_of_a_fan_has_its_own_colour),
        folder_test(a_board_coloured_by_its_end_sorts_itself_into_stripes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
