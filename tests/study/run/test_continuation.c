// carom run --save, and the key `start`.
#include "study/summaries.h"

#include <string.h>

static void assert_same_balls(const json_t *got, const json_t *want, double tolerance) {
    static const char *const keys[] = {"x", "y", "vx", "vy", "mass", "radius"};
    assert_int_equal(json_array_size(got), json_array_size(want));
    for (size_t i = 0; i < json_array_size(want); i++) {
        for (size_t k = 0; k < COUNT_OF(keys); k++) {
            assert_near(number_of(got, i, keys[k]), number_of(want, i, keys[k]), tolerance);
        }
    }
}

static void two_halves_make_the_whole_run(void **state) {
    (void)state;
    static const char *const scenes[] = {
        "room: {regular: 8, spin: 0.5}\nballs: {position: [0.1, 0], velocity: [0.8, 0.6]}",
        "room: {regular: 3}\nballs: {position: [2, 0], direction: 2}",
        "room: {regular: 5}",
        ("room: {box: [2, 1], center: [3*t, 0], scale: 1 + 0.2*sin(3*t)}\nballs: [{count: 3, fan: "
         "[0, 1], speed: 4}]"),
        "room: {vertices: [[0, 0], [2 + sin(t), 0], [1, 2]]}\ngravity: [0, -1]",
        "room: {ellipse: [2, 1 + t/9], spin: 0.2}\nballs: {count: 2, beam: [[0, 0], [1, 0]]}",
        "room: {box: [2, 2], spin: 0.1}\nballs: {count: 5, radius: [0.1, 0.2], speed: 0.5}",
        "potential: x^2 + y^2*(1 + t)\nmagnetic: 1\nballs: {position: [1, 0], charge: -2}",
        "room: {box: [1, 1], temperature: 2}\nballs: {count: 3, speed: 1}",
        "room: {box: [1, 1], surface: periodic}\nballs: {position: [0, 0], velocity: [0.3, 1.1]}",
        "obstacles: {circle: 3, index: 1.5}\nballs: {position: [-4, 1], direction: 0}",
        "walls: [[[0, 0], [1, t/9]]]\nballs: {position: [0, -1], velocity: [1, 0]}",
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        write_file("a.yaml", scenes[i]);
        json_t *whole = summary_of(shell("carom run a.yaml --time 4.4 --json"), 0, "balls");
        json_t *rest = summary_of(
            shell("carom run a.yaml --time 2.2 --save b.yaml >&2 && carom run b.yaml --json"), 0,
            "balls");
        assert_same_balls(rest, whole, 1e-7);
        json_decref(whole);
        json_decref(rest);
    }
}

static void a_run_goes_on_from_a_bounce_or_a_collision(void **state) {
    (void)state;
    static const char *const stops[] = {"stadium --bounces 3", "rotating-octagon --bounces 2",
                                        "collisions-1d --collisions 1"};
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        json_t *whole = summary_of(
            shell("carom run %.*s --time 9 --json", (int)strcspn(stops[i], " "), stops[i]), 0,
            "balls");
        json_t *rest = summary_of(
            shell("carom run %s --save - | carom run /dev/stdin --time 9 --json", stops[i]), 0,
            "balls");
        assert_same_balls(rest, whole, 1e-7);
        json_decref(whole);
        json_decref(rest);
    }
    // A closes a gap of 1.9 at 1.5, and a mass of 3 at 2 sends a mass of 1 at 0.5 off at 2.75.
    json_t *first = summary_of(shell("carom run collisions-1d --collisions 1 --json"), 0, NULL);
    assert_near(json_number_value(json_object_get(first, "time")), 1.9 / 1.5, 1e-14);
    assert_near(number_of(json_object_get(first, "balls"), 1, "vx"), 2.75, 1e-14);
    json_decref(first);
}

// Saved twice on the way. The second has a backlog, and in the last a wall covers the place.
static void waiting_balls_enter_as_in_the_whole_run(void **state) {
    (void)state;
    static const char *const scenes[] = {
        "room: {box: [4, 4], surface: diffuse}\nballs: {count: 9, speed: 1, release: 0.6}",
        ("balls: {count: 12, radius: [0.2, 0.3], region: [[0, 0], [0.6, 0.6]], velocity: [1, 0], "
         "release: 0.1}"),
        ("balls: [{count: 3, position: [0, 0], fan: [0, 1], release: 1, release_from: 1.5}, "
         "{count: 2, beam: [[0, 0], [1, 0]], release: next}, {position: [1, 1], velocity: [1, 0], "
         "release_from: 4}]"),
        ("walls: [[[0, -cos(2*t)], [1, -cos(2*t)]]]\nstiffness: hard\n"
         "balls: {count: 4, position: [0, 0], velocity: [1, 3], release: 1}"),
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        write_file("a.yaml", scenes[i]);
        json_t *whole = summary_of(shell("carom run a.yaml --time 6 --json"), 0, "balls");
        json_t *rest = summary_of(shell("carom run a.yaml --time 1.4 --save b.yaml >&2 && "
                                        "carom run b.yaml --time 2.5 --save c.yaml >&2 && "
                                        "carom run c.yaml --time 6 --json"),
                                  0, "balls");
        assert_same_balls(rest, whole, i < 3 ? 1e-7 : 0.02); // a wall's leaving is polled for
        json_decref(whole);
        json_decref(rest);
    }
    write_file("a.yaml", scenes[2]);
    json_t *balls = summary_of(shell("carom run a.yaml --time 6 --json"), 0, "balls");
    assert_near(number_of(balls, 0, "x"), 6 - 1.5, 1e-14);
    assert_near(number_of(balls, 4, "y"), 6 - 5.5, 1e-14);
    assert_near(number_of(balls, 5, "x"), 1 + 6 - 4, 1e-14);
    json_decref(balls);
}

static void a_pile_stays_as_it_lay(void **state) {
    (void)state;
    write_file("a.yaml", "time: 8\ngravity: [0, -10]\nrestitution: 0.2\nroom: {box: [1, 3]}\n"
                         "balls: {count: 30, radius: 0.09}");
    json_t *before = summary_of(shell("carom run a.yaml --save b.yaml --json"), 0, "balls");
    json_t *after = summary_of(shell("carom run b.yaml --json"), 0, "balls");
    assert_same_balls(after, before, 0.01);
    json_decref(before);
    json_decref(after);
}

static void the_saved_scene_keeps_comments_tables_and_waiting_balls(void **state) {
    (void)state;
    write_file("a.yaml", "# My lesson\ntime: 2.5\nroom: {box: [4, 4], surface: absorb} # doors\n"
                         "balls: {count: 5, position: [0, 0], velocity: [1, 0], release: 1}");
    json_t *balls = summary_of(
        shell("carom run a.yaml --save b.yaml >&2 && carom run b.yaml --time 2.5 --json"), 0,
        "balls");
    assert_int_equal(json_array_size(balls), 4);
    assert_near(number_of(balls, 0, "x"), 1.5, 1e-14);
    json_decref(balls);
    assert_contains(read_file("b.yaml", NULL), "# My lesson\n");
    assert_contains(read_file("b.yaml", NULL), "absorb} # doors\n");
    write_file("room.csv", "0,0\n1,0\n0,1\n");
    write_file("a.yaml", "room: {file: room.csv}");
    assert_status(shell("mkdir far && carom run a.yaml --save far/b.yaml && carom run far/b.yaml"),
                  0);
}

// The room drifts, so the ball's place is inside it only at about the start.
static void everything_begins_at_start(void **state) {
    (void)state;
    write_file("a.yaml", "start: 10.25\ntime: 12\nroom: {box: [2, 2], center: [t, 0]}\n"
                         "balls: {position: [10, 0], velocity: [1, 0]}");
    assert_string_equal(shell("carom run a.yaml --every 1 -o - | cut -d, -f1,3").out,
                        "t,x\n10.25,10\n11,10.75\n12,11.75\n");
    assert_contains(shell("carom ensemble a.yaml --count 50 --energy - | cut -d, -f1").out,
                    "t\n10.25\n");
    assert_contains(shell("carom compare a.yaml --vary balls.0.mass=1,2 -o -").out,
                    ",10.25,0,10,0,1,0,");
    assert_status(shell("carom run a.yaml --set 'balls={count: 9, radius: 0.1}'"), 0);
    assert_status(
        shell("carom run a.yaml --set time=null -o a.png -o a.gif --size 200x200 --length 0.2"), 0);
}

static void mistakes_are_refused(void **state) {
    (void)state;
    write_file("door.yaml", "room: {box: [1, 1], surface: absorb}");
    static const char *const rows[][2] = {
        {"triangle --set start=5 --time 4", "after the end"},
        {"triangle --set start=-1", "start"},
        {"triangle --set balls.0.release=next", "must follow balls that have a release"},

        {"triangle --save a.png", "must end in .yaml"},
        {"door.yaml --save door.yaml", "it is an input"},
        {"door.yaml --save b.yaml", "no ball is left"},
        {"triangle --set balls.0.count=100001 --save b.yaml", "at most 100000 balls"},
    };
    assert_refusals("run", rows, COUNT_OF(rows));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(two_halves_make_the_whole_run),
        folder_test(a_run_goes_on_from_a_bounce_or_a_collision),
        folder_test(waiting_balls_enter_as_in_the_whole_run),
        folder_test(a_pile_stays_as_it_lay),
        folder_test(the_saved_scene_keeps_comments_tables_and_waiting_balls),
        folder_test(everything_begins_at_start),
        folder_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
