// The real window, with real key presses and clicks.
#include "figure/theme.h"
#include "support/desk.h"
#include "support/program.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FLOOR = 0x00c060, BALL = 0xff00ff };

static const box ROOM = {{-2, -1}, {2, 1}};
static const double RADIUS = 0.1, CLOSE_BY = 0.025; // about five pixels

static void write_table(const char *position) {
    char text[512];
    snprintf(text, sizeof text,
             "time: 0.5\nroom: {box: [4, 2]}\npicture: {floor: '#00c060', trail: 2}\n"
             "balls: [{position: %s, velocity: [3, 0], radius: 0.1, color: '#ff00ff'}]\n",
             position);
    write_file("table.yaml", text);
}

static blot find_all(const raster *picture, uint32_t color, int tolerance) {
    return find_color(picture, all_of(picture), color, tolerance);
}

static vec2 pixel_at(const raster *picture, vec2 point) {
    return pixel_of(find_all(picture, FLOOR, 0).bounds, ROOM, point);
}

static bool shows_ball_at(const raster *picture, vec2 point) {
    vec2 wanted = pixel_at(picture, point);
    double tolerance = norm(sub(pixel_at(picture, add(point, (vec2){CLOSE_BY, 0})), wanted));
    blot ball = find_all(picture, BALL, 0);
    return ball.count > 100 && norm(sub(ball.middle, wanted)) < tolerance;
}

// Written in the colour of trouble, which nothing else in these scenes has.
static bool shows_trouble(void) {
    return find_all(look(), theme_of(THEME_LIGHT)->accent, 0).count > 100;
}

static void open_table(void) {
    write_table("[-1, 0.25]");
    start_view("table.yaml --paused");
    await(shows_ball_at(look(), (vec2){-1, 0.25}));
}

// Where free flight to `straight` ends between mirrors at -half and half.
static double folded(double straight, double half) {
    return half - fabs(fmod(fabs(straight + half), 4 * half) - 2 * half);
}

static double pause_after(double time) {
    await(shown_figure("simulated time") > time);
    press("space");
    await_words("space|continue|");
    return await_figure("simulated time");
}

static void keys_step_hurry_and_restart(void **state) {
    (void)state;
    open_table();
    await_words("kinetic energy|0.1414|"); // pi r^2 v^2 / 2
    await_words("space|start|");
    press("s s s Right s S"); // a step is 1/30
    await(shows_ball_at(look(), (vec2){-0.4, 0.25}));
    press("plus plus s");
    await(shows_ball_at(look(), (vec2){0, 0.25}));
    await_words("speed|× 4|");
    press("minus s s s");
    await(shows_ball_at(look(), (vec2){0.6, 0.25}));

    vec2 passed = pixel_at(look(), (vec2){0.3, 0.25});
    box around = box_about(passed, 6);
    assert_true(find_color(look(), around, BALL, 110).count > 0);
    press("t");
    await(find_color(look(), around, BALL, 110).count == 0 &&
          shows_ball_at(look(), (vec2){0.6, 0.25}));
    press("t");
    await(find_color(look(), around, BALL, 110).count > 0);

    press("r");
    await(shows_ball_at(look(), (vec2){-1, 0.25}));
    press("space");
    double time = pause_after(1.5); // well past the scene's end
    await(shows_ball_at(look(), (vec2){folded(-1 + 3 * time, 2 - RADIUS), 0.25}));
    await(shown_figure("elapsed") > 0);
    press("q");
    assert_status(finish_view(), 0);
}

// A resized window first scales its old picture to fit, and then stretches it for a frame. In one
// made wider and lower, only the fresh layout shows a larger room in its true proportions.
static bool shows_room_wider_than(double width) {
    const raster *seen = look();
    vec2 size = box_size(find_all(seen, FLOOR, 0).bounds);
    return size.x > width && fabs(size.x / size.y - 2) < 0.04 &&
           shows_ball_at(seen, (vec2){-1, 0.25});
}

static void clicks_place_and_aim(void **state) {
    (void)state;
    open_table();
    click_at(pixel_at(look(), (vec2){1.95, 0}));
    await_words("a wall is in the way");
    await(shows_trouble());
    await(shows_ball_at(look(), (vec2){-1, 0.25}));

    // In a window of another size, the room is laid out afresh and clicks still find it.
    double width = box_size(find_all(look(), FLOOR, 0).bounds).x;
    assert_status(shell("xdotool search --name '^Carom: table' windowsize 1290 740"), 0);
    await(shows_room_wider_than(width + 50));
    click_at(pixel_at(look(), (vec2){1, -0.5}));
    await(shows_ball_at(look(), (vec2){1, -0.5}));
    await_words("click|aim the ball|");
    assert_false(shows_trouble());

    click_at(pixel_at(look(), (vec2){1, 0.8}));
    pause_after(0);
    press("r s s s");
    await(shows_ball_at(look(), (vec2){1, -0.2}));
}

static void saving_the_scene_reloads_it(void **state) {
    (void)state;
    write_table("[-1, 0.25]");
    start_view("table.yaml --paused --set title=Kept");
    write_table("[0.5, -0.5]");
    await(shows_ball_at(look(), (vec2){0.5, -0.5}));
    await_words("Kept|");

    // One mistake that the YAML reader finds, and one that only the scene shows.
    const char *mistakes[][2] = {{"[0.5, -0.5", "table.yaml:4"}, {"[7, 0]", "(7, 0)"}};
    for (int i = 0; i < 2; i++) {
        write_table(mistakes[i][0]);
        await_words(mistakes[i][1]);
        await(shows_trouble());
        press("s");
        await(shows_ball_at(look(), (vec2){0.6 + 0.1 * i, -0.5}));
    }

    assert_status(shell("sed 's/7, 0/-1.5, 0.5/' table.yaml > new && mv new table.yaml"), 0);
    await(shows_ball_at(look(), (vec2){-1.5, 0.5}));
    await(!shows_trouble());
}

static void pictures_take_new_names(void **state) {
    (void)state;
    write_file("table-1.png", "the user's own");
    open_table();
    press("s s s p");
    await_words("Saved table-2.png");
    press("p");
    await_words("Saved table-3.png");
    assert_string_equal(list_folder(), "table-1.png table-2.png table-3.png table.yaml");
    assert_string_equal(read_file("table-1.png", NULL), "the user's own");
    raster saved = read_raster("table-2.png");
    assert_true(shows_ball_at(&saved, (vec2){-0.7, 0.25}));
    free(saved.rgb);

    press("n"); // nothing in the scene is random, so the ball gets a new direction
    await(shown_figure("simulated time") == 0 && shown_figure("momentum y") != 0);
    await_words("kinetic energy|0.1414|");
}

// Each compartment's colour is in that half of the room alone.
static bool is_sorted(void) {
    const raster *seen = look();
    box floor = find_all(seen, FLOOR, 0).bounds;
    double middle = (floor.low.x + floor.high.x) / 2;
    blot left = find_color(seen, floor, rainbow_color(0), 0);
    blot right = find_color(seen, floor, rainbow_color(1.0 / (RAINBOW_BANDS - 1)), 0);
    return left.count > 0 && right.count > 0 && left.bounds.high.x < middle &&
           right.bounds.low.x > middle;
}

static void a_board_sorts_its_colours(void **state) {
    (void)state;
    write_file("board.yaml", "time: 4\ngravity: [0, -10]\nrestitution: 0.5\nroom: {box: [2, 4]}\n"
                             "compartments: {from: -1, to: 1, count: 2, floor: -2, height: 2}\n"
                             "balls: [{count: 30, radius: 0.08, speed: 4, color: final,\n"
                             "         region: [[-1, 0.5], [1, 2]]}]\n"
                             "picture: {floor: '#00c060'}\n");
    start_view("board.yaml --paused");
    double first_mean = await_figure("mass centre x");
    press("n");
    await(fabs(shown_figure("mass centre x") - first_mean) > 0);
    press("Down Down Down Up");
    await(shown_figure("passes") == 4 && !strstr(shown_words(), "ready"));
    assert_false(is_sorted());
    press("plus plus space");
    pause_after(4);
    await(is_sorted());

    press("c");
    await_words("colours|where they start|");
    await(!is_sorted());
    press("c");
    await_words("colours|random|");
    press("c");
    await(is_sorted());
}

static void a_run_cut_short_stays_on_show(void **state) {
    (void)state;
    write_file("gone.yaml", "time: 0.1\nroom: {regular: 4, shrink: 4}\nstiffness: 100\n");
    start_view("gone.yaml");
    await_words("The run has ended");
    await(shows_trouble());
    await(shown_figure("simulated time") == 0.25);
    press("r");
    await(shown_figure("simulated time") == 0 && !shows_trouble());

    // Nor does a ball that flies off leave an empty window unexplained.
    write_file("gone.yaml",
               "title: Away\ntime: 0.1\nballs: [{position: [0, 0], velocity: [1, 0]}]\n");
    await_words("Away|");
    press("plus plus space");
    await_words("No ball is left in the picture");
}

// finish_view fails if any process is left.
static void every_ending_is_clean(void **state) {
    (void)state;
    start_view("pool");
    press("ctrl+q"); // the terminal's own way to close its window
    assert_status(finish_view(), 0);

    kill(start_view("triangle"), SIGINT);
    assert_status(finish_view(), 0);

    start_view("triangle --paused");
    pid_t gnuplot = gnuplot_of_view();
    assert_true(gnuplot > 0);
    kill(gnuplot, SIGKILL);
    outcome killed = finish_view();
    assert_status(killed, 1);
    assert_contains(killed.err, "gnuplot was ended by a signal");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        desk_test(keys_step_hurry_and_restart), desk_test(clicks_place_and_aim),
        desk_test(saving_the_scene_reloads_it), desk_test(pictures_take_new_names),
        desk_test(a_board_sorts_its_colours),   desk_test(a_run_cut_short_stays_on_show),
        desk_test(every_ending_is_clean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
