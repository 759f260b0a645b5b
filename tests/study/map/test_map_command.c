// carom map, as a user runs it.
#include "study/summaries.h"
#include "support/raster.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char box_with_doors[] =
    "time: 10\n"
    "room: {box: [2, 2], surface: absorb, edges: {left: {label: west}, right: {label: east},\n"
    "       top: {label: '=north, \"up\"'}, bottom: {label: south}}}\n"
    "balls: [{position: [0, 0], direction: 0}]\n";

static json_t *cell_of(const json_t *values, size_t row, size_t column) {
    return json_array_get(json_array_get(values, row), column);
}

static void doors_and_times_follow_from_geometry(void **state) {
    (void)state;
    write_file("box.yaml", box_with_doors);
    const char *keys = "--x balls.0.direction=0.1:6.1:31 --y balls.0.position.0=-1.5:0.9:5";
    outcome mapped = shell("carom map box.yaml %s --measure balls.0.exit --json -o d.csv", keys);
    json_t *doors = summary_of(mapped, 0, "values");
    json_t *times = summary_of(
        shell("carom map box.yaml %s --measure balls.0.exit_time --json", keys), 0, "values");
    for (size_t row = 0; row < 5; row++) {
        for (size_t column = 0; column < 31; column++) {
            if (row == 0) {
                assert_true(json_is_null(cell_of(doors, row, column)));
                continue;
            }
            double x = -1.5 + 0.6 * (double)row, angle = 0.1 + 0.2 * (double)column;
            double across = (copysign(1, cos(angle)) - x) / cos(angle), up = 1 / fabs(sin(angle));
            assert_near(json_number_value(cell_of(times, row, column)), fmin(across, up), 1e-13);
            assert_string_equal(json_string_value(cell_of(doors, row, column)),
                                across < up      ? cos(angle) > 0 ? "east" : "west"
                                : sin(angle) > 0 ? "=north, \"up\""
                                                 : "south");
        }
    }
    assert_contains(mapped.err,
                    "31 of 155 cells cannot run. The first has balls.0.direction = 0.1, "
                    "balls.0.position.0 = -1.5: box.yaml:4");
    const char *table = read_file("d.csv", NULL);
    assert_contains(table, "balls.0.direction,balls.0.position.0,balls.0.exit\n0.1,-1.5,");
    assert_contains(table, "\n0.1,0.9,east\n");
    assert_null(strstr(table, ",=north"));
    json_decref(doors);
    json_decref(times);
}

// Only a key that begins with balls.0 can share a scene, and balls.00 names the same ball.
static void cells_that_share_a_scene_are_those_of_their_own(void **state) {
    (void)state;
    static const char *const rows[][4] = {
        {"three-doors", "position.0=-3:3:7", "direction=1:2:3", "balls.0.energy"},
        {"three-doors", "speed=0.1,1,0,-1", "direction=1,2", "balls.0.vx"},
        {"three-doors", "speed=0.1,1", "direction=1,2", "surfaces.left.impulse"},
        {"three-doors --set room.surface=diffuse --time 9", "speed=1,2", "direction=1,2",
         "balls.0.x"},
        {"triangle --time 2 --set balls.0.release_from=1", "velocity.0=0.5,1", "position.1=0,0.1",
         "balls.0.x"},
        {"triangle --set time=null", "velocity.0=0.5,1,2", "position.1=0,0.1", "bounces"},
        {"bound-state --time 5 --set stiffness=auto", "position.0=-2:2:5", "position.1=0,1",
         "balls.0.y"},
        {"bound-state --time 5 --set stiffness=auto", "velocity.0=0,1,2", "position.1=0,1",
         "balls.0.y"},
        {"rotating-octagon --set start=2 --time 6", "position.0=-1.2:1.2:5", "velocity.1=0,1",
         "balls.0.x"},
        {"rotating-octagon --time 30", "position.0=-0.5:0.5:3", "position.1=0,0.2",
         "balls.0.lyapunov"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *maps[2];
        for (int own = 0; own < 2; own++) {
            const char *ball = own ? "balls.00" : "balls.0";
            maps[own] =
                summary_of(shell("carom map %s --x %s.%s --y %s.%s --measure %s --json", rows[i][0],
                                 ball, rows[i][1], ball, rows[i][2], rows[i][3]),
                           0, "values");
        }
        for (size_t row = 0; row < json_array_size(maps[1]); row++) {
            for (size_t column = 0; cell_of(maps[1], row, column); column++) {
                json_t *shared = cell_of(maps[0], row, column),
                       *own = cell_of(maps[1], row, column);
                assert_int_equal(json_is_null(shared), json_is_null(own));
                assert_near(json_number_value(shared), json_number_value(own), 1e-4);
            }
        }
        json_decref(maps[0]);
        json_decref(maps[1]);
    }
}

static void a_cell_with_a_count_is_that_ensemble(void **state) {
    (void)state;
    const char *scene = "rotating-octagon --count 50 --time 40 --json";
    json_t *map = summary_of(
        shell("carom map %s --x room.spin=0,0.5 --measure lyapunov.mean", scene), 0, NULL);
    json_t *alone = summary_of(shell("carom ensemble %s --lyapunov", scene), 0, "lyapunov");
    assert_true(json_equal(json_array_get(json_object_get(map, "values"), 1),
                           json_object_get(alone, "mean")));
    assert_true(json_equal(json_array_get(json_object_get(map, "errors"), 1),
                           json_object_get(alone, "error")));
    json_decref(map);
    json_decref(alone);
}

static void bytes_do_not_depend_on_threads_or_ranks(void **state) {
    (void)state;
    static const char *const maps[] = {
        "three-doors --x balls.0.position.0=-3:3:70 --y balls.0.direction=0:6:33 --measure "
        "balls.0.exit",
        "rotating-octagon --x room.spin=0:1:3 --count 70 --time 20 --measure energy.mean"};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        outcome one = shell("carom map %s --threads 1 --json -o 1.csv", maps[i]);
        assert_status(one, 0);
        assert_string_equal(shell("carom map %s --threads 5 --json -o 5.csv", maps[i]).out,
                            one.out);
        assert_status(shell("cmp 1.csv 5.csv"), 0);
#ifdef CAROM_MPIEXEC
        assert_string_equal(shell(MPIRUN " -n 3 carom map %s --json -o 3.csv", maps[i]).out,
                            one.out);
        assert_status(shell("cmp 1.csv 3.csv"), 0);
#endif
    }
}

// East is the first door by name, and so blue; a range that falls is still drawn rising.
static void pictures_show_doors_and_the_still_room(void **state) {
    (void)state;
    write_file("box.yaml", box_with_doors);
    assert_status(shell("carom map box.yaml --x balls.0.direction=pi:0:2 --y balls.0.speed=1,2 "
                        "--measure balls.0.exit --size 400x300 -o d.png"),
                  0);
    raster picture = read_raster("d.png");
    assert_int_equal(raster_color(&picture, (vec2){100, 130}), 0x2874d0);
    assert_int_equal(raster_color(&picture, (vec2){260, 130}), 0xf08c1a);
    free(picture.rgb);
    assert_status(shell("carom map rotating-octagon --x room.spin=-1:1:4 --count 9 --time 5 "
                        "--measure energy.mean -o c.svg"),
                  0);
    assert_contains(read_file("c.svg", NULL), "still");
    assert_contains(read_file("c.svg", NULL), "standard error");
}

static void mistakes_are_refused(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"--measure bounces", "needs a key to vary"},
        {"--x time=1,2", "needs a measure"},
        {"--x time=1 --measure bounces", "--x needs two or more values"},
        {"--x time=1,2 --y TIME=3,4 --measure bounces", "both vary"},
        {"--x time=1:2:1e7 --measure bounces", "at most 1000000 values"},
        {"--x time=1:2:2e4 --y seed=1:2e4:2e4 --measure bounces", "more than the limit"},
        {"--x room.spinn=0:1:1e3 --y time=1:2:1e3 --measure bounces", "did you mean 'spin'"},
        {"--x time=-1,-2 --measure bounces", "no cell can run"},
        {"--x time=1,2 --measure bounce", "no figure called 'bounce'"},
        {"--x time=1,2 --measure energy", "no figure called 'energy'"},
        {"--x time=1,2 --measure chaotic", "did you mean 'balls.0.chaotic'"},
        {"--x time=1,2 --measure lyapunov --count 5", "did you mean 'lyapunov.mean'"},
        {"--x time=1,2 --measure bounces --region 0,0,1,1", "needs --count"},
        {"--x time=1,2 --measure bounces -o m.gif", "must end in"},
        {"--x time=1,2 --measure bounces --checkpoint ./old.csv", "would both go to"},
    };
    assert_refusals("map rotating-octagon", rows, COUNT_OF(rows));
    write_file("a.csv", "0,0\n1,0\n0,1\n");
    write_file("b.csv", "0,0\n2,0\n0,1\n");
    assert_contains(
        shell("carom map b.csv --x 'room={file: a.csv},{file: b.csv}' --measure bounces -o a.csv")
            .err,
        "it is an input");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(doors_and_times_follow_from_geometry),
        folder_test(cells_that_share_a_scene_are_those_of_their_own),
        folder_test(a_cell_with_a_count_is_that_ensemble),
        folder_test(bytes_do_not_depend_on_threads_or_ranks),
        folder_test(pictures_show_doors_and_the_still_room),
        folder_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
