// What carom run writes: trajectories, events and summaries.
#include "cli/square.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 2000 };
enum { T, BALL, X, Y, VX, VY, ENERGY, COLUMNS };

static double rows[MOST_ROWS][COLUMNS];

static int read_trajectory(const char *text) {
    const char header[] = "t,ball,x,y,vx,vy,energy\n";
    assert_memory_equal(text, header, strlen(header));
    int count = 0;
    for (char *at = (char *)text + strlen(header); *at; count++) {
        assert_true(count < MOST_ROWS);
        for (int column = 0; column < COLUMNS; column++, at++) {
            rows[count][column] = strtod(at, &at);
            assert_int_equal(*at, column == COLUMNS - 1 ? '\n' : ',');
        }
    }
    return count;
}

// A number of the JSON summary, by its key there or in the first ball.
static double figure(outcome result, const char *key) {
    json_t *summary = json_loads(result.out, 0, NULL);
    json_t *value = json_object_get(summary, key);
    value =
        value ? value : json_object_get(json_array_get(json_object_get(summary, "balls"), 0), key);
    assert_true(json_is_number(value));
    double number = json_number_value(value);
    json_decref(summary);
    return number;
}

// A straight line, folded between mirrors at -1 and 1.
static double folded(double distance) {
    return fabs(fmod(distance + 3, 4) - 2) - 1;
}

static void the_trajectory_is_the_unfolded_line(void **state) {
    (void)state;
    outcome result = shell("carom run square.yaml --every 0.3 -o path.CSV --json");
    assert_status(result, 0);
    assert_int_equal(read_trajectory(read_file("path.CSV", NULL)), 35);
    for (int i = 0; i < 35; i++) {
        double time = i < 34 ? i * 3 / 10.0 : 10;
        assert_near(rows[i][T], time, 0);
        assert_near(rows[i][BALL], 0, 0);
        assert_near(rows[i][X], folded(time), 1e-13);
        assert_near(rows[i][Y], folded(0.4 * time), 1e-13);
        assert_near(rows[i][ENERGY], 0.58, 1e-15);
    }
    assert_near(rows[34][X], figure(result, "x"), 0);
    assert_near(rows[34][VY], figure(result, "vy"), 0);
}

static void the_end_comes_once(void **state) {
    (void)state;
    assert_int_equal(read_trajectory(shell("carom run square.yaml --every 2 -o -").out), 6);
    assert_int_equal(read_trajectory(shell("carom run square.yaml --every 99 -o -").out), 2);
    // 3 * 0.3 is just under 0.9.
    assert_int_equal(
        read_trajectory(shell("carom run square.yaml --time 0.9 --every 0.3 -o -").out), 4);
    assert_near(rows[3][T], 0.9, 0);
}

static void the_default_is_about_a_thousand_samples(void **state) {
    (void)state;
    const double times[] = {1e-9, 0.7, 10, 31, 33, 14999};
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
        int count = read_trajectory(shell("carom run square.yaml --time %g -o -", times[i]).out);
        assert_in_range(count, 600, 1700);
        assert_near(rows[0][T], 0, 0);
        assert_near(rows[count - 1][T], times[i], 0);
    }
}

static void sample_times_are_the_decimals_meant(void **state) {
    (void)state;
    assert_contains(shell("carom run square.yaml --time 1 --every 0.1 -o -").out, "\n0.3,0,");
    assert_contains(shell("carom run square.yaml --time 9 --every 1.1 -o -").out, "\n3.3,0,");
    assert_contains(shell("carom run square.yaml --time 50 -o -").out, "\n0.15,0,");
}

static void each_sample_has_every_ball(void **state) {
    (void)state;
    outcome result = shell("carom run square.yaml --set 'balls.1={position: [0.5, 0], mass: 2}' "
                           "--every 5 -o /dev/stdout");
    assert_int_equal(read_trajectory(result.out), 6);
    for (int i = 0; i < 6; i++) {
        assert_near(rows[i][BALL], i % 2, 0);
    }
    assert_near(rows[5][X], 0.5, 0);
    assert_contains(result.err, "bounces");
}

static void events_are_listed_in_order(void **state) {
    (void)state;
    outcome result = shell("carom run square.yaml --events - | cut -d, -f2,3,7,8");
    assert_string_equal(result.out, "kind,ball,vx,vy\nbounce,0,-1,0.4\nbounce,0,-1,-0.4\n"
                                    "bounce,0,1,-0.4\nbounce,0,-1,-0.4\nbounce,0,1,-0.4\n"
                                    "bounce,0,1,0.4\nbounce,0,-1,0.4\n");
    result = shell("carom run square.yaml --set stiffness=100 --time 2 --events - | cut -d, -f2");
    assert_string_equal(result.out, "kind\nenter\nleave\n");
    result = shell("carom run square.yaml --time 0.5 --events - --set 'balls=[{position: [0, 0], "
                   "velocity: [1, 0], radius: 0.1}, {position: [0.5, 0], radius: 0.1}]' | cut -d, "
                   "-f2-4 | sort");
    assert_string_equal(result.out, "collide,0,1\ncollide,1,0\nkind,ball,other\n");
}

static void the_section_has_a_row_for_each_bounce(void **state) {
    (void)state;
    assert_string_equal(shell("carom run square.yaml --section - | wc -l").out, "8\n");
    assert_status(shell("carom run square.yaml --section a.svg"), 0);
    assert_contains(read_file("a.svg", NULL), "</svg>");
}

static void sampling_changes_no_bit(void **state) {
    (void)state;
    const char *const scenes[] = {
        "--set stiffness=30 --set room.spin=0.5",
        "--set room.shrink=0.01 --set 'gravity=[0, -1]'",
        "--set 'balls=[{count: 20, radius: 0.05, speed: 1}]'",
        "--set 'balls=[{count: 20, radius: 0.05}]' --set 'gravity=[0, -1]' --set restitution=0.5",
    };
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        outcome plain = shell("carom run square.yaml --json %s", scenes[i]);
        outcome sampled = shell("carom run square.yaml --json %s --every 0.0137 -o a.csv %s",
                                scenes[i], i < 3 ? "--events b.csv" : "");
        assert_status(plain, 0);
        assert_string_equal(plain.out, sampled.out);
    }
}

static void bounces_run_past_the_scenes_time_but_not_the_users(void **state) {
    (void)state;
    // By t = 1001 there are 501 bounces on the sides and 200 on the top and bottom.
    outcome result = shell("carom run square.yaml --bounces 701 -o a.csv --json");
    assert_status(result, 0);
    assert_near(figure(result, "bounces"), 701, 0);
    assert_near(figure(result, "time"), 1001, 1e-9);
    int count = read_trajectory(read_file("a.csv", NULL));
    assert_in_range(count, 600, 1700);
    assert_near(rows[count - 1][T], figure(result, "time"), 0);
    assert_near(rows[count - 1][VX], -1, 1e-12);

    assert_near(figure(shell("carom run square.yaml --bounces 2 --json"), "time"), 2.5, 1e-12);
    result = shell("carom run square.yaml --bounces 701 --time 4 --json");
    assert_status(result, 0);
    assert_near(figure(result, "bounces"), 3, 0);
}

static void waiting_for_a_bounce_ends(void **state) {
    (void)state;
    write_file("open.yaml", "time: 3\nwalls: [[[0, 0], [1, 0]]]\n"
                            "balls: [{position: [0, 1], velocity: [1, -1]}]\n");
    outcome result = shell("carom run open.yaml --bounces 5 -o a.csv --json");
    assert_status(result, 1);
    assert_contains(result.err, "1 of 5 bounces");
    assert_near(figure(result, "bounces"), 1, 0);
    assert_near(rows[read_trajectory(read_file("a.csv", NULL)) - 1][T], figure(result, "time"), 0);
    assert_status(shell("carom run square.yaml --bounces 1 --set 'balls.0.velocity=[0,0]'"), 1);
}

static void a_run_cut_short_keeps_its_outputs(void **state) {
    (void)state;
    outcome result = shell("carom run square.yaml --set stiffness=100 --set room.shrink=0.5 "
                           "--every 0.3 -o a.csv --events b.csv --json");
    assert_status(result, 1);
    assert_contains(result.err, "t = ");
    assert_near(figure(result, "time"), 2, 1e-4);
    assert_int_equal(read_trajectory(read_file("a.csv", NULL)), 8);
    assert_near(rows[7][T], figure(result, "time"), 0);
    assert_contains(read_file("b.csv", NULL), ",enter,");
}

static void the_json_has_the_documented_shape(void **state) {
    (void)state;
    outcome result = shell("carom run square.yaml --set balls.0.label=A --json");
    json_t *summary = json_loads(result.out, JSON_REJECT_DUPLICATES, NULL);
    json_error_t mismatch;
    if (json_unpack_ex(
            summary, &mismatch, JSON_VALIDATE_ONLY | JSON_STRICT,
            "{s:F, s:s, s:i, s:i, s:i, s:i, s:{s:F, s:F, s:F, s:F, s:F, s:F, s:F, s:F, s:F},"
            " s:s, s:[F, F],"
            " s:F, s:F, s:F, s:[{s:s, s:F, s:F, s:F, s:F, s:F, s:F, s:F}],"
            " s:s, s:s, s:F, s:F, s:{s:F, s:F, s:F, s:F}, s:{s:{s:i, s:F, s:F}}}",
            "time", "solver", "bounces", "crossings", "collisions", "absorbed", "energy", "start",
            "end", "kinetic", "work", "lost", "heat", "absorbed", "released", "drift", "stiffness",
            "momentum", "angular_momentum", "mean_x", "std_x", "balls", "label", "x", "y", "vx",
            "vy", "mass", "radius", "energy", "method", "stiffness_reason", "pressure",
            "temperature", "center_of_mass", "x", "y", "vx", "vy", "groups", "A", "count",
            "temperature", "mean_x") != 0) {
        fail_msg("%s", mismatch.text);
    }
    json_decref(summary);
    assert_contains(result.out, "\"stiffness\": \"hard\"");
    assert_contains(shell("carom run square.yaml --set room.spin=1 --json").out, "\"jacobi\": {");
}

static void a_board_reports_bins_overlap_and_steps(void **state) {
    (void)state;
    write_file("bins.yaml",
               "solver: relax\ntime: 5\ngravity: [0, -2]\nrestitution: 0.2\nroom: {box: [2, 2]}\n"
               "compartments: {from: -1, to: 1, count: 2, floor: -1, height: 1}\n"
               "balls: [{position: [-0.7, 0], radius: 0.1}, {position: [-0.3, 0], radius: 0.1},\n"
               "        {position: [0.5, 0], radius: 0.1}]\n");
    outcome result = shell("carom run bins.yaml --json");
    assert_contains(result.out, "\"bins\": [2, 1]");
    assert_contains(result.out, "\"overlap\": {\"worst\": ");
    assert_null(strstr(result.out, "drift"));
    result = shell("carom run bins.yaml");
    assert_contains(result.out, " 2 1\n");
    assert_contains(result.out, "ms a step");
    assert_contains(shell("carom run bins.yaml --events a.csv >/dev/null && cat a.csv").out,
                    "bounce");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        square_test(the_trajectory_is_the_unfolded_line),
        square_test(the_end_comes_once),
        square_test(the_default_is_about_a_thousand_samples),
        square_test(sample_times_are_the_decimals_meant),
        square_test(each_sample_has_every_ball),
        square_test(events_are_listed_in_order),
        square_test(the_section_has_a_row_for_each_bounce),
        square_test(sampling_changes_no_bit),
        square_test(bounces_run_past_the_scenes_time_but_not_the_users),
        square_test(waiting_for_a_bounce_ends),
        square_test(a_run_cut_short_keeps_its_outputs),
        square_test(the_json_has_the_documented_shape),
        square_test(a_board_reports_bins_overlap_and_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
