// carom compare, as a user runs it.
#include "study/summaries.h"
#include "support/program.h"
#include "support/raster.h"

#include <stdio.h>
#include <string.h>

#define OPEN_FLOOR "time: 4\nroom: {box: [20, 20]}\nballs: [{position: [0, 0], velocity: [1, 0]}]\n"

static void assert_ends_like(const json_t *runs, size_t index, const char *arguments) {
    json_t *alone = summary_of(shell("carom run --json %s", arguments), 0, "balls");
    assert_true(json_equal(member_of(runs, index, "balls"), alone));
    json_decref(alone);
}

static void a_moving_scene_meets_itself_held_still(void **state) {
    (void)state;
    json_t *runs = summary_of(shell("carom compare rotating-octagon --json"), 0, "runs");
    assert_int_equal(json_array_size(runs), 2);
    assert_string_equal(text_of(runs, 0, "name"), "still");
    assert_ends_like(runs, 0, "rotating-octagon --set room.spin=0");
    assert_ends_like(runs, 1, "rotating-octagon");
    json_decref(runs);
}

static void values_may_be_lists_formulas_and_ranges(void **state) {
    (void)state;
    write_file("s.yaml", OPEN_FLOOR);
    json_t *runs = summary_of(
        shell("carom compare s.yaml --json --vary 'balls.0.velocity=[1, 0], [1,\"min(2, 0.7)\"]'"),
        0, "runs");
    assert_near(number_of(runs, 1, "separation"), 0.7 * 4, 1e-14);
    assert_near(number_of(runs, 1, "parting_time"), 0.1 * 20 / 0.7, 4.0 / 1000);
    json_decref(runs);

    runs = summary_of(shell("carom compare s.yaml --json --vary "
                            "'balls.0.mass=max(2,3),0.1:0.4:4,1:100:3:log'"),
                      0, "runs");
    static const double masses[] = {3, 0.1, 0.2, 0.3, 0.4, 1, 10, 100};
    assert_int_equal(json_array_size(runs), 8);
    for (size_t i = 0; i < 8; i++) {
        assert_near(number_of(member_of(runs, i, "balls"), 0, "mass"), masses[i], 0);
        assert_near(number_of(runs, i, "value"), masses[i], 0);
    }
    assert_string_equal(text_of(runs, 3, "name"), "balls.0.mass = 0.3");
    json_decref(runs);
}

static void scenes_share_the_first_start_and_time(void **state) {
    (void)state;
    write_file("a.yaml", OPEN_FLOOR);
    write_file("b.yaml",
               "time: 9\nroom: {circle: 3}\nballs: [{position: [1, 1], velocity: [0, 5]}]");
    write_file("c.csv", "-9,-9\n9,-9\n9,20\n-9,9\n");
    write_file("far.yaml", "room: {circle: 1, center: [7, 7]}\n");
    json_t *runs =
        summary_of(shell("carom compare a.yaml b.yaml c.csv far.yaml --json"), 0, "runs");
    assert_near(number_of(member_of(runs, 1, "balls"), 0, "x"), 2, 1e-14);
    assert_near(number_of(runs, 2, "separation"), 0, 1e-14);
    assert_string_equal(text_of(runs, 2, "start"), "shared");
    assert_string_equal(text_of(runs, 3, "start"), "own");
    assert_ends_like(runs, 3, "far.yaml --time 4");
    json_decref(runs);

    runs = summary_of(shell("carom compare a.yaml b.yaml --own-starts --json"), 0, "runs");
    assert_ends_like(runs, 1, "b.yaml --time 4");
    json_decref(runs);
    runs = summary_of(shell("carom compare a.yaml --vary time=1,3 --json"), 0, "runs");
    assert_near(number_of(runs, 0, "time"), 1, 0);
    assert_near(number_of(runs, 1, "time"), 3, 0);
    json_decref(runs);
}

static void the_csv_holds_each_trajectory(void **state) {
    (void)state;
    assert_status(shell("carom compare rotating-octagon --every 0.5 -o - > both.csv &&"
                        "carom run rotating-octagon --every 0.5 -o alone.csv &&"
                        "grep -v ^still both.csv | cut -d, -f2- | cmp - alone.csv"),
                  0);
}

static void a_run_cut_short_keeps_the_others(void **state) {
    (void)state;
    write_file("s.yaml", "time: 4\nstiffness: 5\nroom: {regular: 5}\n");
    outcome result = shell(
        "carom compare s.yaml --vary room.shrink=0.5,0 --json -o s.png -o s.csv --table t.csv");
    assert_contains(result.err, "room.shrink = 0.5");
    json_t *runs = summary_of(result, 1, "runs");
    assert_near(number_of(runs, 0, "time"), 2, 1e-5);
    assert_non_null(text_of(runs, 0, "ending"));
    assert_near(number_of(runs, 1, "time"), 4, 0);
    assert_string_equal(list_folder(), "s.csv s.png s.yaml t.csv");
    json_decref(runs);
}

static void threads_change_no_byte_of_a_sweep(void **state) {
    (void)state;
    assert_status(shell("for n in 1 5; do mkdir $n; carom compare rotating-octagon --time 9 --vary "
                        "room.spin=0:1:40 --threads $n -o $n/s.gp -o $n/s.csv --table $n/t.csv "
                        "--json > $n/s.json || exit; done; diff -r 1 5 && grep -q Bounces 1/s.gp"),
                  0);
}

// The floors give each panel's place and scale, and the discs stand out on them.
static void find_the_balls_in(const char *film) {
    assert_status(shell("carom compare a.yaml b.yaml --fps 5 --length 1 --trail 0 -o %s &&"
                        "ffmpeg -y -v error -i %s -fps_mode passthrough f%%d.png",
                        film, film),
                  0);
    static const uint32_t floors[] = {0xffff00, 0xff00ff};
    static const uint32_t balls[] = {0x2874d0, 0x2ba35c};
    static const double xs[2][5] = {{0, 1, 2, 3, 4}, {0, 1, 2, 2, 1}};
    static const box rooms[] = {{{-5, -3}, {5, 3}}, {{-3, -3}, {3, 3}}};
    for (int frame = 0; frame < 5; frame++) {
        char path[16];
        snprintf(path, sizeof path, "f%d.png", frame + 1);
        raster picture = read_raster(path);
        double scales[2];
        for (int run = 0; run < 2; run++) {
            box floor = find_color(&picture, all_of(&picture), floors[run], 60).bounds;
            vec2 ball = find_color(&picture, floor, balls[run], 40).middle;
            assert_near(norm(sub(ball, pixel_of(floor, rooms[run], (vec2){xs[run][frame], 0}))), 0,
                        3);
            scales[run] = floor.high.y - floor.low.y;
        }
        assert_near(scales[0], scales[1], 2);
        free(picture.rgb);
    }
}

static void films_show_each_ball_on_one_scale(void **state) {
    (void)state;
    write_file("a.yaml", "time: 4\nroom: {box: [10, 6]}\npicture: {floor: '#ffff00'}\n"
                         "balls: [{position: [0, 0], velocity: [1, 0], radius: 0.5}]\n");
    write_file("b.yaml", "room: {box: [6, 6]}\npicture: {floor: '#ff00ff'}\n");
    find_the_balls_in("s.gif");
    find_the_balls_in("s.mp4");
}

static void every_kind_of_scene_can_be_drawn(void **state) {
    (void)state;
    static const char *const requests[] = {
        "rotating-octagon --frame room --theme dark",
        "galton --time 0.5 --vary relaxation=1:9:9",
        "pool --time 1 --vary restitution=1,0.9",
        "stadium --time 3000 --vary seed=1,2",
        "triangle triangle --time 0",
    };
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
        outcome drawn = shell("carom compare %s --size 500x400 -o s.png", requests[i]);
        assert_status(drawn, 0);
        assert_string_equal(drawn.err, "");
    }
}

static void mistakes_are_named(void **state) {
    (void)state;
    write_file("room.csv", "0,0\n1,0\n0,1\n");
    static const char *const rows[][2] = {
        {"triangle", "nothing to compare it with"},
        {"triangle --vary stiffness", "KEY=A,B"},
        {"triangle --vary stiffness=3", "two or more values"},
        {"triangle --vary stiffness=3,,4", "empty"},
        {"triangle --vary stiffness=1:9", "FROM:TO:COUNT"},
        {"triangle --vary stiffness=0:9:3:log", "FROM:TO:COUNT"},
        {"triangle --vary stiffness=1:9:1e12", "at most 10000"},
        {"triangle --vary stiffness=1,-1", "stiffness = -1"},
        {"triangle --vary room.spn=1,2", "spin"},
        {"triangle stadium --vary seed=1,2", "single scene"},
        {"triangle room.csv -o room.csv", "input"},
    };
    assert_refusals("compare", rows, sizeof rows / sizeof *rows);
}

static void an_interruption_keeps_the_old_file(void **state) {
    (void)state;
    write_file("s.csv", "old");
    outcome result =
        interrupt_shell(start_shell("exec carom compare rotating-octagon --time 1e12 -o s.csv"));
    assert_status(result, 1);
    assert_string_equal(read_file("s.csv", NULL), "old");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_moving_scene_meets_itself_held_still),
        folder_test(values_may_be_lists_formulas_and_ranges),
        folder_test(scenes_share_the_first_start_and_time),
        folder_test(the_csv_holds_each_trajectory),
        folder_test(a_run_cut_short_keeps_the_others),
        folder_test(threads_change_no_byte_of_a_sweep),
        folder_test(films_show_each_ball_on_one_scale),
        folder_test(every_kind_of_scene_can_be_drawn),
        folder_test(mistakes_are_named),
        folder_test(an_interruption_keeps_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
