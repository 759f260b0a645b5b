// What a still shows, found again in its pixels.
#include "figure/theme.h"
#include "support/felt.h"
#include "support/program.h"

#include <stdlib.h>
#include <string.h>

static table draw_table(const char *keys, const char *picture) {
    write_felt_scene(keys, picture);
    assert_status(shell("carom run s.yaml -o s.png"), 0);
    return read_table("s.png");
}

static void the_axes_are_equal_at_any_size(void **state) {
    (void)state;
    static const int sizes[][2] = {{900, 400}, {401, 903}};
    for (int i = 0; i < 2; i++) {
        write_felt_scene("time: 1", "");
        assert_status(
            shell("carom run s.yaml --set picture.size=[%d,%d] -o s.png", sizes[i][0], sizes[i][1]),
            0);
        table table = read_table("s.png");
        assert_int_equal(table.picture.width, sizes[i][0]);
        assert_int_equal(table.picture.height, sizes[i][1]);
        assert_near(table.walls.high.y - table.walls.low.y, 2 * table.scale, 2);
        free(table.picture.rgb);
    }
}

static void a_path_follows_its_parabola(void **state) {
    (void)state;
    table table = draw_table("time: 3\ngravity: [0, -1]\nballs: [{position: [-1.5, -0.5], "
                             "velocity: [1, 1.5], color: '#ff0000'}]",
                             "");
    for (int i = 2; i < 30; i++) {
        double t = 0.1 * i;
        vec2 point = {-1.5 + t, -0.5 + 1.5 * t - t * t / 2};
        assert_true(table_shows(&table, point, RED));
        assert_false(table_shows(&table, (vec2){point.x, point.y - 0.06}, RED));
    }
    vec2 start = table_pixel(&table, (vec2){-1.5, -0.5});
    blot ring = find_color(&table.picture, box_about(start, 11), theme_of(THEME_LIGHT)->ink, 20);
    assert_near(norm(sub(ring.middle, start)), 0, 1.5);
    free(table.picture.rgb);
}

static void colour_shows_time(void **state) {
    (void)state;
    table table = draw_table("time: 3\nballs: [{position: [-1.5, 0], velocity: [1, 0]}]", "");
    for (int stop = 1; stop < RAMP_STOPS; stop++) {
        vec2 pixel = table_pixel(&table, (vec2){-1.5 + 3.0 * stop / (RAMP_STOPS - 1), 0});
        color expected = theme_of(THEME_LIGHT)->time.stops[stop];
        assert_true(find_color(&table.picture, box_about(pixel, 3), expected, 12).count > 0);
    }
    free(table.picture.rgb);
}

static void a_moving_room_goes_from_pink_to_yellow(void **state) {
    (void)state;
    write_felt_scene("time: 5\nballs: [{position: [0, 0]}]", "");
    assert_status(shell("carom run s.yaml --set room.shrink=0.1 -o s.png"), 0);
    table table = read_table("s.png");
    assert_true(table_shows(&table, (vec2){0.3, 1}, 0xff69b4));
    assert_true(table_shows(&table, (vec2){0.3, 0.5}, 0xffd700));
    assert_false(table_shows(&table, (vec2){0.3, 0.4}, 0xffd700));
    free(table.picture.rgb);
}

static void a_squeezed_gas_shows_where_its_walls_were(void **state) {
    (void)state;
    write_felt_scene("time: 5\nballs: [{count: 30, radius: 0.02, speed: 1}]", "");
    assert_status(shell("carom run s.yaml --set room.shrink=0.1 -o s.png"), 0);
    table table = read_table("s.png");
    assert_true(table_shows(&table, (vec2){0.3, 1}, 0xff69b4));
    free(table.picture.rgb);
}

static void a_spinning_room_shows_its_energy_one_way_or_the_other(void **state) {
    (void)state;
    assert_status(shell("carom run rotating-octagon -o level.svg && "
                        "carom run rotating-octagon --set 'gravity=[0, -1]' -o upright.svg"),
                  0);
    assert_contains(read_file("level.svg", NULL), "E − ωL = ");
    assert_contains(read_file("upright.svg", NULL), "Total energy: ");
}

static void a_ball_at_rest_circles_in_the_turning_frame(void **state) {
    (void)state;
    write_felt_scene("time: pi\nballs: [{position: [0.7, 0], color: '#ff0000'}]", "frame: room");
    assert_status(shell("carom run s.yaml --set room.spin=1 -o s.png"), 0);
    table table = read_table("s.png");
    for (int i = 2; i < 10; i++) {
        vec2 above = {0.7 * cos(M_PI * i / 10), 0.7 * sin(M_PI * i / 10)};
        assert_true(table_shows(&table, (vec2){above.x, -above.y}, RED));
        assert_false(table_shows(&table, above, RED));
    }
    free(table.picture.rgb);
}

static void discs_are_drawn_to_scale(void **state) {
    (void)state;
    table table = draw_table("time: 1\nballs:\n"
                             "- {position: [-1, 0], radius: 0.5, color: '#ff0000'}\n"
                             "- {position: [1, 0.5], radius: 0.25, color: '#0000ff'}",
                             "");
    blot red = find_color(&table.picture, table.walls, RED, 100);
    blot blue = find_color(&table.picture, table.walls, BLUE, 100);
    assert_near(sqrt(red.count / M_PI), 0.5 * table.scale, 1.5);
    assert_near(sqrt(blue.count / M_PI), 0.25 * table.scale, 1.5);
    assert_near(norm(sub(blue.middle, table_pixel(&table, (vec2){1, 0.5}))), 0, 1.5);
    free(table.picture.rgb);
}

// The window is all floor, a millionth of the room, with the path along its diagonal.
static void a_deep_zoom_keeps_the_path(void **state) {
    (void)state;
    table table = draw_table("time: 1\nballs: [{position: [0, 0], velocity: [1, 0.5], "
                             "color: '#ff0000'}]",
                             "window: [[0.5 - 2e-6, 0.25 - 1e-6], [0.5 + 2e-6, 0.25 + 1e-6]]");
    for (int i = -3; i <= 3; i++) {
        assert_true(table_shows(&table, (vec2){0.5 * i, 0.25 * i}, RED));
    }
    free(table.picture.rgb);
}

static void a_disc_whose_centre_is_outside_the_window_shows(void **state) {
    (void)state;
    table table =
        draw_table("time: 1\nballs: [{position: [1.2, 0], radius: 0.5, color: '#ff0000'}]",
                   "window: [[-1, -0.5], [1, 0.5]]");
    assert_true(table_shows(&table, (vec2){1.45, 0}, RED));
    assert_false(table_shows(&table, (vec2){1.35, 0}, RED));
    vec2 beyond = table_pixel(&table, (vec2){2.02, 0});
    assert_int_equal(raster_color(&table.picture, beyond), 0xffffff);
    free(table.picture.rgb);
}

static void an_inset_magnifies_its_window(void **state) {
    (void)state;
    write_felt_scene("time: 1\nballs: [{position: [1, 0.5], radius: 0.02, color: '#0000ff'}]",
                     "inset: [[0.96, 0.46], [1.04, 0.54]]");
    assert_status(shell("carom run s.yaml -o s.png"), 0);
    raster picture = read_raster("s.png");
    box right = {{0.6 * picture.width, 0}, {picture.width, picture.height}};
    box frame = find_color(&picture, right, theme_of(THEME_LIGHT)->accent, 10).bounds;
    double radius = sqrt(find_color(&picture, frame, BLUE, 100).count / M_PI);
    assert_near(radius, (frame.high.x - frame.low.x) / 4, 3);
    assert_true(radius > 50);
    free(picture.rgb);
}

static void the_units_change_nothing_inside_the_room(void **state) {
    (void)state;
    static const char *const units[] = {"1", "1e-12", "1e15"};
    int counts[3];
    for (int i = 0; i < 3; i++) {
        write_felt_scene("time: 8\nstiffness: hard", "");
        assert_status(shell("carom run s.yaml --set room.scale=%s --set \"balls=[{position: [0, 0],"
                            " velocity: [%s, 0.7*%s], color: '#ff0000'}]\" -o s.png",
                            units[i], units[i], units[i]),
                      0);
        table table = read_table("s.png");
        assert_true(table_shows(&table, (vec2){1, 0.7}, RED));
        counts[i] = find_color(&table.picture, table.walls, RED, 100).count;
        assert_near(counts[i], counts[0], 0.02 * counts[0]);
        free(table.picture.rgb);
    }
}

static void the_dark_theme_is_dark(void **state) {
    (void)state;
    assert_status(shell("carom run triangle --set picture.theme=dark -o s.png"), 0);
    raster picture = read_raster("s.png");
    assert_true(find_color(&picture, all_of(&picture), 0, 60).count >
                0.9 * picture.width * picture.height);
    free(picture.rgb);
}

static void a_script_draws_the_same_picture_by_itself(void **state) {
    (void)state;
    assert_status(shell("carom run collisions-2d -o direct.png -o s.gp && mkdir elsewhere && "
                        "mv s.gp elsewhere && cd elsewhere && gnuplot s.gp && "
                        "cmp s.png ../direct.png"),
                  0);
}

static void vector_formats_have_the_size_asked_for(void **state) {
    (void)state;
    assert_status(shell("carom run triangle --set picture.size=[720,360] -o s.svg -o s.pdf"), 0);
    char *svg = read_file("s.svg", NULL);
    assert_contains(svg, "viewBox=\"0 0 720 360\"");
    assert_contains(svg, "</svg>");
    size_t size;
    char *pdf = read_file("s.pdf", &size);
    assert_memory_equal(pdf, "%PDF", 4);
    assert_non_null(memmem(pdf, size, "0 0 720 360", 11));
    assert_contains(pdf + size - 6, "%%EOF");
}

static void a_run_of_no_length_is_drawn(void **state) {
    (void)state;
    static const char *const names[] = {"rotating-octagon", "collisions-1d", "gas", "galton"};
    for (int i = 0; i < 4; i++) {
        assert_status(shell("carom run %s --time 0 -o s.svg", names[i]), 0);
        assert_contains(read_file("s.svg", NULL), "t = 0");
    }
}

static void a_slide_along_a_wall_shows(void **state) {
    (void)state;
    write_felt_scene("time: 3\nballs: [{position: [-1.5, -1], velocity: [1, 0], color: red}]",
                     "trail: all");
    assert_status(shell("carom run s.yaml -o s.png"), 0);
    table table = read_table("s.png");
    assert_true(table_shows(&table, (vec2){0, -1}, RED));
    free(table.picture.rgb);
}

static void a_white_ray_shows_on_a_white_floor(void **state) {
    (void)state;
    write_file("s.yaml", "time: 4\nballs: [{position: [-2, 0], velocity: [1, 0], color: white}]\n");
    assert_status(shell("carom run s.yaml --size 600x400 --window -1,-1,1,1 -o s.png"), 0);
    raster picture = read_raster("s.png");
    box middle = {{250, 120}, {350, 300}};
    assert_true(find_color(&picture, middle, 0xb0b0b0, 50).count >= 100);
    free(picture.rgb);
}

// In 96 whole turns, evenly spaced looks would all find the box as it started.
static void a_spinning_room_sweeps_its_whole_circle(void **state) {
    (void)state;
    write_felt_scene("time: 96\nballs: [{position: [0, 0]}]", "window: [[-3, -3], [3, 3]]");
    assert_status(shell("carom run s.yaml --set room.spin=2*pi -o s.png"), 0);
    raster picture = read_raster("s.png");
    box floor = find_color(&picture, all_of(&picture), FELT, 20).bounds;
    assert_near((floor.high.y - floor.low.y) / (floor.high.x - floor.low.x), 1, 0.03);
    free(picture.rgb);
}

// A box that shrinks to a hundredth multiplies the energy by about 10,000.
static void a_closing_room_has_a_logarithmic_energy_axis(void **state) {
    (void)state;
    write_file("s.yaml", "time: 99\nstiffness: hard\nroom: {box: [2, 2], shrink: 0.01}\n");
    assert_status(shell("carom run s.yaml -o s.gp && grep -q '^set logscale y' s.gp"), 0);
    assert_status(shell("carom run s.yaml --time 50 -o s.gp && ! grep -q '^set logscale y' s.gp"),
                  0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(the_axes_are_equal_at_any_size),
        folder_test(a_path_follows_its_parabola),
        folder_test(colour_shows_time),
        folder_test(a_moving_room_goes_from_pink_to_yellow),
        folder_test(a_squeezed_gas_shows_where_its_walls_were),
        folder_test(a_spinning_room_shows_its_energy_one_way_or_the_other),
        folder_test(a_ball_at_rest_circles_in_the_turning_frame),
        folder_test(discs_are_drawn_to_scale),
        folder_test(a_deep_zoom_keeps_the_path),
        folder_test(a_disc_whose_centre_is_outside_the_window_shows),
        folder_test(an_inset_magnifies_its_window),
        folder_test(the_units_change_nothing_inside_the_room),
        folder_test(the_dark_theme_is_dark),
        folder_test(a_script_draws_the_same_picture_by_itself),
        folder_test(vector_formats_have_the_size_asked_for),
        folder_test(a_run_of_no_length_is_drawn),
        folder_test(a_slide_along_a_wall_shows),
        folder_test(a_white_ray_shows_on_a_white_floor),
        folder_test(a_spinning_room_sweeps_its_whole_circle),
        folder_test(a_closing_room_has_a_logarithmic_energy_axis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
