// What the program says of a run is what happened in it.
#include "support/program.h"

#include <stdlib.h>
#include <string.h>

// The state in the last row of a table, after `skipped` columns.
static void assert_last_state(const char *table, int skipped, const double wanted[4]) {
    const char *cell = table + strlen(table) - 1;
    while (cell[-1] != '\n') {
        cell--;
    }
    for (int i = 0; i < skipped + 4; i++, cell = strchr(cell, ',') + 1) {
        if (i >= skipped) {
            assert_near(strtod(cell, NULL), wanted[i - skipped], 1e-12);
        }
        if (i == skipped + 3) {
            return;
        }
    }
}

// A ball that rests in the lab goes round backwards in the room.
static void tables_follow_the_frame(void **state) {
    (void)state;
    write_file("s.yaml", "time: pi/4\nroom: {regular: 6, spin: 2}\nballs: {position: [0.5, 0]}\n");
    assert_last_state(shell("carom run s.yaml --frame room -o -").out, 2,
                      (double[]){0, -0.5, -1, 0});
    assert_last_state(shell("carom run s.yaml -o -").out, 2, (double[]){0.5, 0, 0, 0});
    // The wall meets it at a speed of 1, and it leaves at that speed.
    write_file("s.yaml",
               "time: 2\nroom: {box: [2, 2], center: [t, 0]}\nballs: {position: [0, 0]}\n");
    assert_last_state(shell("carom run s.yaml --frame room --events -").out, 4,
                      (double[]){-1, 0, 1, 0});
}

static void members_follow_the_frame(void **state) {
    (void)state;
    write_file("s.yaml", "time: 1e-3\nroom: {box: [2, 2], center: [3*t, 0]}\nballs: {speed: 0}\n");
    outcome result = shell("carom ensemble s.yaml --count 1 --frame room -o - | cut -d, -f4,5,8,9");
    assert_last_state(result.out, 0, (double[]){-3, 0, -3, 0});
}

static void summaries_say_what_ran_and_why(void **state) {
    (void)state;
    static const char *const commands[] = {"run", "ensemble --count 2"};
    write_file("s.yaml", "room: {box: [4, 2]}\nobstacles: {box: [0.2, 2]}\n");
    for (int i = 0; i < 4; i++) {
        outcome result = shell("carom %s s.yaml %s", commands[i / 2], i % 2 ? "--json" : "");
        assert_contains(result.out, "auto: mirrors, so that no ball passes");
        assert_contains(result.out, "in closed form");
        assert_null(strstr(result.out, "rk8pd"));
    }
    assert_contains(shell("carom run triangle").out, "rk8pd (stepped inside soft walls");
}

static void balls_in_no_bin_are_counted(void **state) {
    (void)state;
    write_file("s.yaml",
               "time: 0\ncompartments: {from: 0, to: 2, count: 2, height: 1}\n"
               "balls: [{position: [0.5, 0.5]}, {position: [3, 0.5]}, {position: [1.5, 2]}]");
    assert_contains(shell("carom run s.yaml").out, "2 beside, above or below");
    assert_contains(shell("carom run s.yaml --json").out, "\"outside_bins\": 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(tables_follow_the_frame), folder_test(members_follow_the_frame),
        folder_test(summaries_say_what_ran_and_why), folder_test(balls_in_no_bin_are_counted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
