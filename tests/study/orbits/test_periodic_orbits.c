// `carom orbits`, on scenes whose orbits theory gives. docs/validation.md has more, with
// derivations.
#include "study/summaries.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define BOUND_TRIANGLE                                                                             \
    "room: {regular: 3}\nballs: [{position: [-1.2, 0], velocity: [0, 0.9], mass: 2}]\n"

static json_t *orbits_of(const char *scene, const char *options) {
    write_file("s.yaml", scene);
    return summary_of(shell("carom orbits s.yaml --json %s", options), 0, "orbits");
}

static size_t count_with_period(const json_t *orbits, double period, const char *kind) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(orbits); i++) {
        count += fabs(number_of(orbits, i, "period") - period) < 1e-9 &&
                 strcmp(text_of(orbits, i, "kind"), kind) == 0;
    }
    return count;
}

static void a_circle_has_one_family_for_each_star_polygon_and_direction(void **state) {
    (void)state;
    json_t *orbits = orbits_of("room: {circle: 1}", "--bounces 5");
    static const int stars[][2] = {{2, 1}, {3, 1}, {4, 1}, {5, 1}, {5, 2}};
    for (size_t i = 0; i < COUNT_OF(stars); i++) {
        double period = 2 * stars[i][0] * sin(M_PI * stars[i][1] / stars[i][0]);
        assert_int_equal(count_with_period(orbits, period, "marginal"), i == 0 ? 1 : 2);
    }
    assert_int_equal(json_array_size(orbits), 9);
    assert_true(json_is_true(member_of(orbits, 8, "family")));
    json_decref(orbits);
}

// The disc parts each band across the box in two, which meet the same walls.
static void families_that_are_not_connected_count_apart(void **state) {
    (void)state;
    json_t *orbits = orbits_of("room: {box: [1, 1]}\nobstacles: [{circle: 0.25}]", "--bounces 2");
    assert_int_equal(count_with_period(orbits, 2, "marginal"), 4);
    assert_int_equal(count_with_period(orbits, 0.5, "unstable"), 4);
    assert_int_equal(json_array_size(orbits), 8);
    json_decref(orbits);
}

// The diamond's flights are sqrt(5) long, and its sine at the arcs is 1 / sqrt(5). So half of it
// has the trace 2 - 2 L / (R cos) = -8 but for its sign, with L = 2 sqrt(5).
static void the_stadium_has_its_diamond_both_ways(void **state) {
    (void)state;
    json_t *orbits = summary_of(shell("carom orbits stadium --bounces 4 --json"), 0, "orbits");
    assert_int_equal(count_with_period(orbits, 4, "marginal"), 1);
    assert_int_equal(count_with_period(orbits, 4 * sqrt(5), "unstable"), 2);
    assert_near(number_of(orbits, 6, "trace"), 8 * 8 - 2, 1e-8);
    json_decref(orbits);
}

// Three flat mirrors give the trace -2. The band of six bounces round it is a family of its own,
// and three more bands meet a wall squarely.
static void fagnanos_orbit_is_alone_and_prime(void **state) {
    (void)state;
    json_t *orbits = orbits_of("stiffness: hard\nroom: {regular: 3}", "--bounces 6");
    assert_int_equal(count_with_period(orbits, 1.5 * sqrt(3), "marginal"), 2);
    assert_near(number_of(orbits, 0, "trace"), -2, 1e-9);
    assert_true(json_is_false(member_of(orbits, 0, "family")));
    assert_int_equal(count_with_period(orbits, 3 * sqrt(3), "marginal"), 2);
    assert_int_equal(count_with_period(orbits, 3, "marginal"), 3);
    assert_int_equal(json_array_size(orbits), 7);
    json_decref(orbits);
}

// Along an altitude of 1.5, the ball spends 2 / k in the wall and as long in the corner, whose two
// walls together push with k. The families that end in the corners leave no orbit there.
static void a_soft_corner_has_an_orbit_of_its_own(void **state) {
    (void)state;
    json_t *orbits = orbits_of("stiffness: 20\nroom: {regular: 3}", "--bounces 3");
    assert_int_equal(count_with_period(orbits, 3 + 4.0 / 20, "unstable"), 3);
    assert_int_equal(json_array_size(orbits), 3 + 2);
    json_decref(orbits);
}

// Arcs of radius 2 over the sides of a triangle bend inward one way round and outward the other.
static void a_magnetic_circle_has_both_triangles(void **state) {
    (void)state;
    json_t *orbits =
        orbits_of("magnetic: 0.5\nroom: {circle: 1}\nballs: [{position: [0, 0], velocity: [1, 0]}]",
                  "--bounces 3");
    assert_int_equal(count_with_period(orbits, 12 * asin(sqrt(3) / 4), "marginal"), 2);
    assert_int_equal(json_array_size(orbits), 3);
    json_decref(orbits);
}

// Along the diameter of the lens the ray is 1.5 times slower.
static void orbits_pass_through_glass_and_glued_edges(void **state) {
    (void)state;
    json_t *orbits = orbits_of("room: {box: [4, 3]}\nobstacles: [{circle: 1, index: 1.5}]\nballs: "
                               "[{position: [1.5, 0], velocity: [1, 0]}]",
                               "--bounces 2");
    assert_int_equal(count_with_period(orbits, 2 * (2 + 2 * 1.5), "stable"), 1);
    json_decref(orbits);
    orbits = orbits_of("room: {box: [1, 1], surface: periodic}\nobstacles: [{circle: 0.4}]",
                       "--bounces 2");
    assert_int_equal(count_with_period(orbits, 0.4, "unstable"), 2);
    assert_int_equal(count_with_period(orbits, 2 * (sqrt(2) - 0.8), "unstable"), 2);
    json_decref(orbits);
}

// The short axis has the trace 4 (1 - 2 / a^2)^2 - 2, which touches -2 at a = sqrt(2) and passes 2
// at a = 1.
static void stability_changes_where_the_axes_trade_places(void **state) {
    (void)state;
    json_t *orbits =
        orbits_of("room: {ellipse: [2, 1]}", "--bounces 2 --vary room.ellipse.0=2:0.8:5");
    for (size_t i = 0; i < 2; i++) {
        json_t *changes = member_of(orbits, i, "changes");
        assert_int_equal(json_array_size(changes), 1);
        assert_near(number_of(changes, 0, "value"), 1, 1e-6);
        assert_string_equal(text_of(changes, 0, "kind"), i == 0 ? "unstable" : "stable");
    }
    json_t *points = member_of(orbits, 0, "points");
    assert_int_equal(json_array_size(points), 5);
    assert_near(number_of(points, 4, "trace"), 4 * pow(1 - 2 / 0.64, 2) - 2, 1e-8);
    json_decref(orbits);
}

// The third disc comes down across the line between the other two.
static void an_orbit_vanishes_where_it_is_grazed(void **state) {
    (void)state;
    json_t *orbits = orbits_of(
        "obstacles: [{circle: 1}, {circle: 1, center: [6, 0]}, {circle: 1, center: [3, 6]}]\n"
        "balls: [{position: [0, -2], velocity: [1, 0]}]",
        "--bounces 2 --vary obstacles.2.center.1=6:0.3:4");
    json_t *changes = member_of(orbits, 0, "changes");
    assert_string_equal(text_of(changes, 0, "kind"), "vanished");
    assert_near(number_of(changes, 0, "value"), 1, 1e-6);
    assert_int_equal(json_array_size(member_of(orbits, 0, "points")), 3);
    assert_int_equal(json_array_size(member_of(orbits, 1, "points")), 4);
    json_decref(orbits);
}

// The lens between two opposite walls exists at every spin, and its trace grows to thousands.
static void a_very_unstable_orbit_does_not_vanish(void **state) {
    (void)state;
    json_t *orbits = summary_of(shell("carom orbits rotating-octagon --set stiffness=hard "
                                      "--bounces 2 --vary room.spin=1,1.3 --json"),
                                0, "orbits");
    assert_int_equal(json_array_size(member_of(orbits, 0, "changes")), 0);
    assert_int_equal(json_array_size(member_of(orbits, 0, "points")), 2);
    json_decref(orbits);
}

static void check_replays(const char *scene, const char *options, double spin) {
    json_t *orbits = orbits_of(scene, options);
    assert_true(json_array_size(orbits) >= 3);
    for (size_t i = 0; i < json_array_size(orbits) && i < 8; i++) {
        json_t *balls =
            summary_of(shell("carom run %s --json", text_of(orbits, i, "scene")), 0, "balls");
        double angle = spin * number_of(orbits, i, "period");
        static const char *const keys[][2] = {{"x", "y"}, {"vx", "vy"}};
        for (int k = 0; k < 2; k++) {
            double x = number_of(orbits, i, keys[k][0]);
            double y = number_of(orbits, i, keys[k][1]);
            assert_near(number_of(balls, 0, keys[k][0]), x * cos(angle) - y * sin(angle), 1e-8);
            assert_near(number_of(balls, 0, keys[k][1]), x * sin(angle) + y * cos(angle), 1e-8);
        }
        json_decref(balls);
    }
    json_decref(orbits);
}

// The bound state's stiffness is `auto`, which a start inside the room would change.
static void saved_orbits_close_when_they_are_run(void **state) {
    (void)state;
    check_replays("stiffness: 30\nroom: {regular: 4, spin: 0.5}", "--bounces 3 --save a", 0.5);
    check_replays(BOUND_TRIANGLE, "--bounces 2 --save b", 0);
    check_replays("gravity: [0, -1]\nroom: {box: [2, 2]}\nobstacles: [{circle: 0.3}]\n"
                  "balls: [{position: [0, 0.7], velocity: [1, 0], radius: 0.1}]",
                  "--bounces 2 --save c/d", 0);
}

static void threads_change_no_byte(void **state) {
    (void)state;
    write_file("s.yaml", "stiffness: hard\nroom: {regular: 4, spin: 0.5}");
    const char *command = "carom orbits s.yaml --bounces 2 --vary room.spin=0.5:0.7:3 --json";
    assert_status(shell("%s --threads 1 -o 1.csv --section m1.csv > 1.json && "
                        "%s --threads 3 -o 3.csv --section m3.csv > 3.json && "
                        "cmp 1.json 3.json && cmp 1.csv 3.csv && cmp m1.csv m3.csv",
                        command, command),
                  0);
    assert_contains(read_file("1.csv", NULL),
                    "orbit,value,bounces,period,trace,kind,x,y,vx,vy,family\n0,0.5,2,");
    assert_contains(read_file("m1.csv", NULL), "orbit,t,wall,arc_length,sine,speed\n0,");
}

static void pictures_show_the_orbits_or_that_there_are_none(void **state) {
    (void)state;
    write_file("s.yaml", "room: {ellipse: [2, 1]}");
    assert_status(
        shell(
            "carom orbits s.yaml --bounces 2 --vary room.ellipse.0=2,0.8 -o a.svg --section b.svg"),
        0);
    assert_contains(read_file("a.svg", NULL), "trace 194");
    assert_contains(read_file("a.svg", NULL), "changes stability");
    assert_contains(read_file("b.svg", NULL), "sine of the angle");
    assert_status(shell("carom orbits single-wall -o c.svg"), 0);
    assert_contains(read_file("c.svg", NULL), "0 periodic orbits");
}

static void what_cannot_work_is_refused_by_name(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"gas", "discs that collide"},
        {"fermi", "walls that move"},
        {"rotating-octagon --set stiffness=hard --set 'gravity=[0, -1]'", "spin under gravity"},
        {"rotating-octagon --set stiffness=auto", "set stiffness to a number"},
        {"stadium --set drag=0.1", "drag"},
        {"stadium --set friction=0.1", "friction"},
        {"stadium --set restitution=0.9", "restitution"},
        {"stadium --set 'potential=x*sin(t)'", "changes in time"},
        {"stadium --set room.surface=diffuse", "random surfaces"},
        {"sinai --set 'obstacles.0.transmit=t > 3'", "transmit"},
        {"stadium --solver relax", "relax"},
        {"stadium --bounces 33", "from 1 to 32"},
        {"stadium --vary stiffness=10,hard", "through numbers"},
        {"stadium --vary drag=0,1 --save new", "drag = 1"},
        {"stadium --save new -o sheet.gif", "gif"},
    };
    assert_refusals("orbits", rows, COUNT_OF(rows));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_circle_has_one_family_for_each_star_polygon_and_direction),
        folder_test(families_that_are_not_connected_count_apart),
        folder_test(the_stadium_has_its_diamond_both_ways),
        folder_test(fagnanos_orbit_is_alone_and_prime),
        folder_test(a_soft_corner_has_an_orbit_of_its_own),
        folder_test(a_magnetic_circle_has_both_triangles),
        folder_test(orbits_pass_through_glass_and_glued_edges),
        folder_test(stability_changes_where_the_axes_trade_places),
        folder_test(an_orbit_vanishes_where_it_is_grazed),
        folder_test(a_very_unstable_orbit_does_not_vanish),
        folder_test(saved_orbits_close_when_they_are_run),
        folder_test(threads_change_no_byte),
        folder_test(pictures_show_the_orbits_or_that_there_are_none),
        folder_test(what_cannot_work_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
