// Ensembles from given starts and from outside a soft room, and the sections of bound states.
#include "study/summaries.h"

#include <carom/ensemble.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ROUND_ROOM "stiffness: 1\nroom: {circle: 1}\n"

// Reads the row after the line at `text`, and returns its start; NULL at the end.
static char *row_after(char *text, double *row, int count) {
    char *start = strchr(text, '\n') + 1;
    text = start - 1;
    for (int i = 0; *start && i < count; i++) {
        row[i] = strtod(text + 1, &text);
    }
    return *start ? start : NULL;
}

static void a_table_of_starts_may_be_saved_in_any_way(void **state) {
    (void)state;
    static const char *const tables[] = {
        "x,y,vx,vy\n0.5,0,0.25,0\n0,0,0,-1.5\n",
        "\xef\xbb\xbfname;VY;vx;x (m);y (m)\r\na;0;0,25;0,5;0\r\nb;-1,5;0;0;0\r\n",
        "# two balls\n0.5 0 0.25 0\n0 0 0 -1.5",
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        write_file("s.csv", tables[i]);
        outcome result = shell("carom ensemble stadium --time 0.5 --starts s.csv -o -");
        assert_status(result, 0);
        assert_contains(result.out,
                        "\n0,0.5,0,0.25,0,0.625,0,0.25,0,0,0.03125\n1,0,0,0,-1.5,0,-0.75,");
    }
}

static void bad_starts_are_refused(void **state) {
    (void)state;
    write_file("far.csv", "x,y,vx,vy\n0,0,1,0\n9,0,1,0\n");
    write_file("short.csv", "x,y,vx\n0,0,1\n");
    write_file("gap.csv", "x,y,vx,vy\n0,0,1,0\n0,0,,1\n");
    write_file("good.csv", "x,y,vx,vy\n0,0,1,0\n");
    static const char *const rows[][2] = {
        {"--starts far.csv", "far.csv:3: the start is behind a mirror"},
        {"--starts short.csv", "short.csv:1: a table of starts"},
        {"--starts gap.csv", "gap.csv:3: the row has no vx"},
        {"--starts none.csv", "cannot be read"},
        {"--starts good.csv --count 5", "leave out --count"},
        {"--starts good.csv --region 0,0,1,1", "region"},
        {"--starts good.csv -o good.csv", "input"},
        {"--section s.csv --section-axes t,spede", "no column 'spede'"},
        {"--section s.csv --section-axes t", "two columns"},
        {"--section s.csv --section-axes t%0,speed", "above 0"},
    };
    assert_refusals("ensemble stadium", rows, COUNT_OF(rows));
}

// The second start is at the depth 2 of a wall of stiffness 1.
static void given_starts_may_lie_in_a_soft_wall(void **state) {
    (void)state;
    carom_draft *draft =
        carom_draft_parse("time: 20\nstiffness: 1\nroom: {box: [2, 2]}", "s", NULL);
    carom_scene *scene = carom_scene_create(draft, NULL);
    carom_state starts[] = {{{0, 0}, {1, 0}}, {{3, 0}, {0, 1}}};
    carom_ensemble_options options = {.count = 2, .starts = starts};
    carom_ensemble_result *result = carom_compute_ensemble(scene, &options, NULL);
    assert_near(result->summary.energy_start, (0.5 + 2.5) / 2, 1e-14);
    assert_near(result->summary.drift, 0, 1e-12);
    carom_ensemble_result_destroy(result);
    starts[1].velocity.x = NAN;
    assert_null(carom_compute_ensemble(scene, &options, NULL));
    carom_scene_destroy(scene);
    carom_draft_destroy(draft);
}

// The energy 2 reaches to r = 3, and a ninth of that disc is the room.
static void members_of_a_bound_state_fill_all_that_its_energy_reaches(void **state) {
    (void)state;
    write_file("s.yaml", ROUND_ROOM "time: 0.1\nballs: [{position: [2.5, 0], velocity: [0, 1]}]");
    assert_status(shell("carom ensemble s.yaml --count 4000 -o m.csv"), 0);
    int inside = 0;
    double row[5];
    for (char *text = read_file("m.csv", NULL); (text = row_after(text, row, 5));) {
        double distance = hypot(row[1], row[2]);
        assert_near((row[3] * row[3] + row[4] * row[4]) / 2 + fmax(distance - 1, 0), 2, 1e-12);
        inside += distance < 1;
    }
    assert_near(inside, 4000.0 / 9, 80);
}

// Near the circle of radius r, a constant pull k gives swings of the frequency sqrt(3 k / r). At
// its far end the ball has its first speed again.
static void an_orbit_that_never_enters_has_a_section(void **state) {
    (void)state;
    write_file("s.yaml", ROUND_ROOM "time: 100\nballs: [{position: [3, 0], velocity: [0, 1.73]}]");
    write_file("one.csv", "x,y,vx,vy\n3,0,0,1.73\n");
    static const char *const commands[] = {"run", "ensemble --starts one.csv"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assert_status(shell("carom %s s.yaml --section s.csv", commands[i]), 0);
        int swings = 0;
        double row[6];
        for (char *text = read_file("s.csv", NULL); (text = row_after(text, row, 6));) {
            assert_near(row[1] / ++swings, 2 * M_PI, 0.005);
            assert_near(row[2], -1, 0);
            assert_near(row[5], 1.73, 1e-4);
        }
        assert_int_equal(swings, 15);
    }
}

static void a_section_shows_the_columns_that_are_asked_for(void **state) {
    (void)state;
    assert_status(
        shell("carom run fermi-ulam --time 50 --section s.svg --section-axes 't%%max(1, 2),speed'"),
        0);
    assert_contains(read_file("s.svg", NULL), "time, modulo 2");
    assert_contains(read_file("s.svg", NULL), ">speed<");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_table_of_starts_may_be_saved_in_any_way),
        folder_test(bad_starts_are_refused),
        folder_test(given_starts_may_lie_in_a_soft_wall),
        folder_test(members_of_a_bound_state_fill_all_that_its_energy_reaches),
        folder_test(an_orbit_that_never_enters_has_a_section),
        folder_test(a_section_shows_the_columns_that_are_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
