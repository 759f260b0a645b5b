// carom ensemble and carom run --section, as a user runs them.
#include "support/program.h"
#include "support/raster.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CIRCLE "time: 30\nroom: {circle: 2}\nballs: [{position: [0, 1], velocity: [-1, 0]}]\n"
#define SPINNING "time: 8\nstiffness: 50\nroom: {regular: 5, spin: 0.7, center: [0.1, 0]}\n"
#define ALL_OUTPUTS(folder)                                                                        \
    " --lyapunov --json -o " folder "/m.csv --energy " folder "/e.csv --density " folder           \
    "/d.csv --section " folder "/s.csv > " folder "/summary.json"

// Reads the numbers of the row after the next line break, and gives where they end, or NULL.
static char *next_row(char *text, double *fields, int count) {
    text = strchr(text, '\n');
    if (!text || !text[1]) {
        return NULL;
    }
    for (int i = 0; i < count; i++) {
        fields[i] = strtod(text + 1, &text);
    }
    return text;
}

static double json_number(const char *json, const char *key) {
    assert_contains(json, key);
    return strtod(strchr(strstr(json, key), ':') + 1, NULL);
}

static void threads_and_lanes_change_no_byte(void **state) {
    (void)state;
    static const char *const scenes[] = {SPINNING, SPINNING "gravity: [0, -1]\n"};
    for (int i = 0; i < 2; i++) {
        write_file("s.yaml", scenes[i]);
        assert_status(
            shell("mkdir -p a b; c='carom ensemble s.yaml --count 211'\n"
                  "$c --threads 1" ALL_OUTPUTS("a") " &&"
                                                    "$c --threads 5 --lanes baseline" ALL_OUTPUTS(
                                                        "b") " && diff -r a b"),
            0);
        assert_status(shell("carom ensemble s.yaml --count 211 --lyapunov -o - | cmp - a/m.csv"),
                      0);
    }
    assert_contains(read_file("a/m.csv", NULL),
                    "member,x0,y0,vx0,vy0,x,y,vx,vy,bounces,energy,lyapunov\n0,");
}

// In a circle a member keeps its angle, whose sine is its angular momentum over the radius.
static void a_section_holds_every_bounce(void **state) {
    (void)state;
    write_file("s.yaml", CIRCLE);
    outcome result = shell("carom ensemble s.yaml --count 40 --json -o m.csv --section s.csv");
    assert_status(result, 0);
    char *members = read_file("m.csv", NULL);
    char *bounces = read_file("s.csv", NULL);
    assert_contains(bounces, "member,t,wall,arc_length,sine,speed\n");
    for (double member[10]; (members = next_row(members, member, 10));) {
        for (int i = 0; i < member[9]; i++) {
            double bounce[6];
            bounces = next_row(bounces, bounce, 6);
            assert_non_null(bounces);
            assert_near(bounce[0], member[0], 0);
            assert_near(bounce[4], (member[1] * member[4] - member[2] * member[3]) / 2, 1e-12);
        }
    }
    assert_string_equal(bounces, "\n");
    result = shell("carom ensemble s.yaml --section-points 50 --section s.csv && wc -l < s.csv");
    assert_contains(result.out, "50 of the bounces");
    assert_contains(result.out, "\n51\n");
}

static void lanes_and_the_general_solver_give_one_section(void **state) {
    (void)state;
    static const char *const scenes[] = {
        "s.yaml", "s.yaml --set stiffness=hard --set room.scale=2 --set room.angle=1", "stadium"};
    write_file("s.yaml", SPINNING);
    for (int i = 0; i < 3; i++) {
        assert_status(shell("c='carom ensemble %s --count 20 --time 5'\n"
                            "$c --section a.csv && $c --lanes off --section b.csv",
                            scenes[i]),
                      0);
        char *lanes = read_file("a.csv", NULL);
        char *general = read_file("b.csv", NULL);
        int rows = 0;
        for (double a[5], b[5]; (lanes = next_row(lanes, a, 5)); rows++) {
            general = next_row(general, b, 5);
            assert_non_null(general);
            for (int j = 0; j < 5; j++) {
                assert_near(a[j], b[j], 1e-8);
            }
        }
        assert_true(rows > 20);
    }
}

// The orbit is a triangle: it meets the wall at 30 degrees, a third of the way round each time.
static void run_gives_the_section_of_its_own_balls(void **state) {
    (void)state;
    write_file("s.yaml", CIRCLE);
    assert_status(shell("carom run s.yaml --bounces 6 --section s.csv"), 0);
    char *text = read_file("s.csv", NULL);
    assert_contains(text, "ball,t,wall,arc_length,sine,speed\n");
    int rows = 0;
    for (double row[5]; (text = next_row(text, row, 5)); rows++) {
        assert_near(row[3], 2 * fmod(5 * M_PI / 6 + rows * 2 * M_PI / 3, 2 * M_PI), 1e-12);
        assert_near(row[4], 0.5, 1e-12);
    }
    assert_int_equal(rows, 6);
}

static void the_density_of_a_still_room_is_uniform(void **state) {
    (void)state;
    write_file("s.yaml", CIRCLE);
    assert_status(shell("carom ensemble s.yaml --count 20000 --time 1 --density d.csv"), 0);
    char *text = read_file("d.csv", NULL);
    double sums[2] = {0};
    double cells[2] = {0};
    for (double row[3]; (text = next_row(text, row, 3));) {
        double radius = hypot(row[0], row[1]);
        if (radius > 2.02) {
            assert_near(row[2], 0, 0);
        } else if (radius < 1.98) {
            sums[radius > 1.4] += row[2];
            cells[radius > 1.4]++;
        }
    }
    assert_near(sums[0] / cells[0] * 4 * M_PI, 1, 0.025);
    assert_near(sums[1] / cells[1] * 4 * M_PI, 1, 0.025);
}

// Energy times area is an adiabatic invariant.
static void the_energy_curve_follows_a_slow_squeeze(void **state) {
    (void)state;
    write_file("s.yaml", "time: 500\nstiffness: hard\nroom: {regular: 5, shrink: 0.001}\n");
    assert_status(shell("carom ensemble s.yaml --count 50 --energy e.csv"), 0);
    char *text = read_file("e.csv", NULL);
    int rows = 0;
    for (double row[4]; (text = next_row(text, row, 4)); rows++) {
        assert_near(row[0], 5 * rows, 1e-12);
        assert_near(row[1] * pow(1 - 0.001 * row[0], 2), 0.5, 1e-3);
    }
    assert_int_equal(rows, 101);
}

static void every_picture_is_drawn(void **state) {
    (void)state;
    write_file("s.yaml", SPINNING "title: \"`touch x` 'a_b'\"\n");
    assert_status(shell("carom ensemble s.yaml --count 30 -o o.svg --energy e.svg --density d.png "
                        "--section s.png --frame room && carom run s.yaml --section r.svg"),
                  0);
    assert_string_equal(list_folder(), "d.png e.svg o.svg r.svg s.png s.yaml");
    assert_contains(read_file("o.svg", NULL), "sine of the angle");
    assert_contains(read_file("o.svg", NULL), "one standard deviation");
    assert_contains(read_file("e.svg", NULL), "30 members to t = 8");
    assert_contains(read_file("r.svg", NULL), "`touch x`");
    assert_contains(read_file("d.png", NULL), "PNG");
    assert_contains(read_file("s.png", NULL), "PNG");
}

// The ball runs up and down between the walls, at the same place along both.
static void endless_walls_do_not_overlap_in_a_section(void **state) {
    (void)state;
    write_file("s.yaml", "time: 4\nstiffness: hard\nwalls: [[[-1, 0], [0, 0]], [[1, 1], [0, 1]]]\n"
                         "balls: [{position: [0, 0.5], velocity: [0, 1]}]\n");
    assert_status(shell("carom run s.yaml --section s.png"), 0);
    raster picture = read_raster("s.png");
    blot dots = find_color(&picture, all_of(&picture), 0x2874d0, 10); // the first orbit
    assert_true(dots.count > 0);
    assert_true(dots.bounds.high.x - dots.bounds.low.x > 0.3 * picture.width);
    free(picture.rgb);
}

// A piston sweeps the right half of the room and crushes the members there.
static void failed_members_are_reported(void **state) {
    (void)state;
    write_file("s.yaml", "time: 1.5\nstiffness: hard\nrestitution: 0\nroom: {box: [4, 1]}\n"
                         "obstacles: [{box: [0.1, 2], center: [1 + t, 0]}]\n"
                         "balls: [{position: [-1, 0], velocity: [0.01, 0]}]\n");
    outcome result = shell("carom ensemble s.yaml --count 12 --json -o m.csv");
    assert_status(result, 1);
    assert_contains(result.err, "members failed");
    assert_contains(result.err, "the walls crush the ball at t = 0.95");
    char *text = read_file("m.csv", NULL);
    int rows = 0;
    int failed = 0;
    for (double row[11]; (text = next_row(text, row, 11)); rows++) {
        assert_int_equal(isnan(row[10]) != 0, row[1] > 1);
        failed += row[1] > 1;
    }
    assert_int_equal(rows, 12);
    assert_in_range(failed, 1, 11);
    assert_near(json_number(result.out, "\"failed\""), failed, 0);
}

static void a_room_that_ends_stops_every_member(void **state) {
    (void)state;
    outcome result = shell("carom ensemble triangle --set room.shrink=0.5 --count 5 --json");
    assert_status(result, 1);
    assert_near(json_number(result.out, "\"time\""), 2, 1e-5);
    assert_near(json_number(result.out, "\"failed\""), 0, 0);

    // Mirrors that close slowly keep energy times area as it was.
    write_file("s.yaml", "time: 200\nstiffness: hard\nroom: {regular: 5, shrink: 0.01}\n");
    result = shell("carom ensemble s.yaml --count 20 --json");
    assert_status(result, 1);
    assert_near(json_number(result.out, "\"time\""), 100 * (1 - sqrt(1e-3)), 1e-6);
    assert_near(json_number(result.out, "\"mean\""), 500, 10);
    assert_contains(result.err, "the members stop at t = 96.8377");

    // A room that crosses itself with area to spare lets them run until it does.
    write_file("s.yaml", "time: 10\nstiffness: hard\n"
                         "room: {vertices: [[0, 0], [2, 0], [2, 2], [1, 1 - t/5], [0, 2]]}\n");
    result = shell("carom ensemble s.yaml --count 5 --json");
    assert_near(json_number(result.out, "\"time\""), 5, 1e-4);
    assert_near(json_number(result.out, "\"failed\""), 0, 0);
}

static void bad_requests_are_refused_before_the_run(void **state) {
    (void)state;
    static const char *const mistakes[][2] = {
        {"single-wall", "--region"},
        {"s.yaml --region 5,5,6,6", "outside the room"},
        {"s.yaml --region 1.9,1.9,2,2", "no place to start"},
        {"s.yaml --count 1e13", "count"},
        {"s.yaml --lanes wide", "--lanes"},
        {"s.yaml --count 1e12 --density d.gif", "d.gif"},
        {"s.yaml --count 1e12 --section m.csv", "m.csv"},
        {"gas", "discs"},
    };
    write_file("s.yaml", CIRCLE);
    write_file("m.csv", "old");
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        outcome result = shell("carom ensemble %s -o m.csv", mistakes[i][0]);
        assert_status(result, 2);
        assert_contains(result.err, mistakes[i][1]);
    }
    assert_string_equal(read_file("m.csv", NULL), "old");
}

static void endless_members_stop_on_ctrl_c(void **state) {
    (void)state;
    static const char *const ways[] = {"", "--lyapunov", "--lanes off", "--density d.csv"};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        outcome result = interrupt_shell(
            start_shell("exec carom ensemble stadium --count 2 --time 1e13 -o m.csv %s", ways[i]));
        assert_status(result, 1);
        assert_contains(result.err, "interrupted");
        assert_string_equal(list_folder(), "");
    }
}

#ifdef CAROM_MPIEXEC

static void ranks_change_no_byte(void **state) {
    (void)state;
    write_file("s.yaml", SPINNING);
    for (int count = 1; count < 300; count += 210) {
        assert_status(shell("mkdir -p a b; c='carom ensemble s.yaml --count %d'\n"
                            "$c" ALL_OUTPUTS("a") " &&" MPIRUN
                                                  " -n 3 $c" ALL_OUTPUTS("b") " && diff -r a b",
                            count),
                      0);
    }
}

static void a_lost_rank_ends_the_job(void **state) {
    (void)state;
    write_file("m.csv", "old");
    outcome result = shell("c='carom ensemble stadium --count 100 --time 1e12 -o m.csv'\n" MPIRUN
                           " -n 1 $c : -n 1 prlimit --cpu=1 $c");
    assert_int_not_equal(result.status, 0);
    assert_contains(result.err, "carom: ");
    assert_string_equal(list_folder(), "m.csv");
    assert_string_equal(read_file("m.csv", NULL), "old");
}

static void a_mistake_on_one_rank_ends_the_job(void **state) {
    (void)state;
    outcome result = shell(MPIRUN " -n 2 carom ensemble stadium --count 1e12 --density d.gif");
    assert_status(result, 2);
    assert_contains(result.err, "d.gif");
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(threads_and_lanes_change_no_byte),
        folder_test(a_section_holds_every_bounce),
        folder_test(lanes_and_the_general_solver_give_one_section),
        folder_test(run_gives_the_section_of_its_own_balls),
        folder_test(the_density_of_a_still_room_is_uniform),
        folder_test(the_energy_curve_follows_a_slow_squeeze),
        folder_test(every_picture_is_drawn),
        folder_test(endless_walls_do_not_overlap_in_a_section),
        folder_test(failed_members_are_reported),
        folder_test(a_room_that_ends_stops_every_member),
        folder_test(bad_requests_are_refused_before_the_run),
        folder_test(endless_members_stop_on_ctrl_c),
#ifdef CAROM_MPIEXEC
        folder_test(ranks_change_no_byte),
        folder_test(a_lost_rank_ends_the_job),
        folder_test(a_mistake_on_one_rank_ends_the_job),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
