// Cloning, setting and stopping a simulation, with every engine.
#include "support/check.h"
#include "support/trial.h"

#include <carom/run.h>

#include <string.h>

#define ELL "vertices: [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]"
#define POINT "{position: [0.5, 0.4], velocity: [1, 0.37]}"

static const char *const scenes[] = {
    "{stiffness: hard, room: {box: [2, 2]}, obstacles: [{circle: 0.3}], balls: [" POINT "]}",
    "{stiffness: hard, room: {" ELL "}, balls: [{count: 20, speed: 1}]}",
    "{stiffness: 3, room: {" ELL "}, balls: [" POINT ", {count: 3, speed: 1}]}",
    "{stiffness: 10, room: {regular: 40, radius: 1, spin: 0.7}, balls: [" POINT "]}",
    "{stiffness: 5, room: {vertices: [[0, 0], [2, 0], [2, 2], [1, 2 + 0.5*sin(t)], [0, 2]]}, "
    "balls: [" POINT "]}",
    "{stiffness: hard, gravity: [0, -1], restitution: 0.4, room: {circle: 1}, "
    "balls: [{position: [0.5, 0.4], velocity: [1, 0.37], radius: 0.1}]}",
    "{stiffness: hard, room: {box: [2, 2], scale: 1 + 0.1*sin(3*t)}, balls: [" POINT "]}",
    "{stiffness: hard, room: {box: [2, 2]}, balls: [{count: 30, radius: 0.05, speed: 1}]}",
    "{stiffness: 50, room: {box: [2, 2], spin: 0.3}, balls: [{count: 5, radius: 0.1, speed: 1}]}",
    "{gravity: [0, -1], restitution: 0.3, room: {box: [2, 2]}, balls: [{count: 20, radius: 0.1, "
    "speed: 1}]}",
};
enum { SCENE_COUNT = sizeof scenes / sizeof *scenes, END = 12 };

static carom_simulation *started(const carom_scene *scene, carom_simulation_options options) {
    carom_simulation *simulation = carom_simulation_create(scene, &options, NULL);
    assert_non_null(simulation);
    return simulation;
}

static void advance(carom_simulation *simulation, double time) {
    carom_error error;
    if (!carom_simulation_advance(simulation, time, &error)) {
        fail_msg("%s", error.message);
    }
}

static void assert_same_bits(carom_simulation *a, carom_simulation *b) {
    for (size_t i = 0; i < carom_scene_describe(carom_simulation_scene(a)).ball_count; i++) {
        assert_same_state(carom_simulation_ball(a, i), carom_simulation_ball(b, i), 0);
    }
    carom_summary first = carom_simulation_summary(a);
    carom_summary second = carom_simulation_summary(b);
    assert_int_equal(first.bounces, second.bounces);
    assert_int_equal(first.collisions, second.collisions);
    assert_int_equal(first.steps, second.steps);
    assert_memory_equal(&first.energy, &second.energy, sizeof first.energy);
}

// Each clone is made of the last, which is then destroyed, and every second one is watched.
static void a_clone_goes_on_with_the_same_bits(void **state) {
    (void)state;
    for (int i = 0; i < SCENE_COUNT; i++) {
        carom_scene *scene = trial_scene(scenes[i]);
        carom_simulation *whole = started(scene, (carom_simulation_options){0});
        carom_simulation *latest = started(scene, (carom_simulation_options){0});
        for (int k = 0; k <= 50; k++) {
            advance(latest, END * (k / 50.0));
            carom_simulation_options options = {.keeps_events = k % 2};
            carom_simulation *clone = carom_simulation_clone(latest, &options, NULL);
            assert_non_null(clone);
            carom_simulation_destroy(latest);
            latest = clone;
        }
        advance(whole, END);
        assert_same_bits(whole, latest);
        carom_simulation_destroy(latest);
        carom_simulation_destroy(whole);
        carom_scene_destroy(scene);
    }
}

static void stopping_at_each_event_changes_no_bit(void **state) {
    (void)state;
    for (int i = 0; i < SCENE_COUNT; i++) {
        carom_scene *scene = trial_scene(scenes[i]);
        carom_simulation *whole = started(scene, (carom_simulation_options){.keeps_events = true});
        carom_simulation *halting =
            started(scene, (carom_simulation_options){.keeps_events = true, .stop_at = ~0U});
        advance(whole, END);
        size_t total;
        const carom_event *all = carom_simulation_events(whole, &total);
        size_t seen = 0;
        while (carom_simulation_time(halting) < END) {
            advance(halting, END);
            size_t count;
            const carom_event *events = carom_simulation_events(halting, &count);
            assert_true(seen + count <= total);
            for (size_t k = 0; k < count; k++) {
                assert_near(events[k].time, carom_simulation_time(halting), 1e-12);
                assert_near(events[k].velocity.x, all[seen++].velocity.x, 0);
            }
        }
        assert_int_equal(seen, total);
        assert_true(total > 0 || strstr(scenes[i], "relax"));
        assert_same_bits(whole, halting);
        carom_simulation_destroy(halting);
        carom_simulation_destroy(whole);
        carom_scene_destroy(scene);
    }
}

static void the_ledger_books_a_change_of_state(void **state) {
    (void)state;
    for (int i = 0; i < SCENE_COUNT; i++) {
        carom_scene *scene = trial_scene(scenes[i]);
        carom_simulation *simulation = started(scene, (carom_simulation_options){0});
        double given = 0;
        for (int k = 1; k < END; k++) {
            advance(simulation, k);
            carom_ball before = carom_simulation_ball(simulation, 0);
            vec2 velocity = {cos(k), sin(k)};
            assert_true(carom_simulation_set_ball(simulation, 0, before.position, velocity, NULL));
            assert_state(carom_simulation_ball(simulation, 0), before.position.x, before.position.y,
                         velocity.x, velocity.y, 1e-12);
            given += 0.5 * before.mass * (1 - dot(before.velocity, before.velocity));
        }
        advance(simulation, END);
        carom_summary end = carom_simulation_summary(simulation);
        assert_near(end.energy.set, given, 1e-10);
        assert_true(end.has_steps || end.energy.drift < 1e-8);
        assert_true(!end.has_jacobi || end.energy.lost > 0 ||
                    fabs(end.jacobi_end - end.jacobi_start) < 1e-8);
        carom_simulation_destroy(simulation);
        carom_scene_destroy(scene);
    }
}

// Turned round just after an event, a ball heads into the wall that it touches.
static void a_ball_reversed_on_a_wall_retraces_its_path(void **state) {
    (void)state;
    const char *const rooms[] = {
        scenes[0],
        "{stiffness: hard, room: {" ELL
        "}, obstacles: [{segment: [[1.2, 0.2], [1.4, 0.9]]}], balls: [" POINT "]}",
        "{stiffness: hard, room: {" ELL
        "}, balls: [{position: [0.5, 0.4], velocity: [1, 0.37], radius: 0.2}]}",
        "{stiffness: 20, room: {" ELL "}, balls: [" POINT "]}"};
    for (size_t i = 0; i < sizeof rooms / sizeof *rooms; i++) {
        carom_scene *scene = trial_scene(rooms[i]);
        carom_simulation *forth = started(scene, (carom_simulation_options){.stop_at = ~0U});
        for (int k = 0; k < 8; k++) {
            advance(forth, 100);
            carom_simulation *back = carom_simulation_clone(forth, NULL, NULL);
            carom_ball ball = carom_simulation_ball(back, 0);
            assert_true(
                carom_simulation_set_ball(back, 0, ball.position, times(-1, ball.velocity), NULL));
            advance(back, 2 * carom_simulation_time(back));
            assert_state(carom_simulation_ball(back, 0), 0.5, 0.4, -1, -0.37, 1e-7);
            carom_simulation_destroy(back);
        }
        carom_simulation_destroy(forth);
        carom_scene_destroy(scene);
    }
}

// At a depth of 0.5 in a wall of k = 4, a ball has 2 of energy, and leaves at a speed of 2.
static void a_ball_can_be_put_into_a_soft_wall(void **state) {
    (void)state;
    carom_scene *scene = trial_scene("{stiffness: 4, room: {box: [2, 2]}, balls: [" POINT "]}");
    carom_simulation *simulation = started(scene, (carom_simulation_options){0});
    advance(simulation, 1);
    assert_true(carom_simulation_set_ball(simulation, 0, (vec2){1.5, 0}, (vec2){0, 0}, NULL));
    advance(simulation, 2);
    assert_state(carom_simulation_ball(simulation, 0), 0, 0, -2, 0, 1e-12);
    assert_near(carom_simulation_summary(simulation).energy.drift, 0, 1e-12);
    carom_simulation_destroy(simulation);
    carom_scene_destroy(scene);
}

#define TWO_DISCS                                                                                  \
    "{time: 50, stiffness: hard, room: {box: [4, 2]}, balls: [{position: [-1, 0], velocity: [1, "  \
    "0], "                                                                                         \
    "radius: 0.25, mass: 3}, {position: [0, 0], velocity: [0, 0], radius: 0.25, mass: 1}]}"

static void a_state_that_cannot_be_is_refused(void **state) {
    (void)state;
    carom_scene *scene = trial_scene(TWO_DISCS);
    carom_simulation *simulation = started(scene, (carom_simulation_options){0});
    const struct {
        size_t ball;
        vec2 position, velocity;
        const char *cause;
    } mistakes[] = {
        {2, {1, 0}, {0, 0}, "no ball 2"},       {0, {1.8, 0}, {0, 0}, "behind a mirror"},
        {0, {9, 9}, {0, 0}, "behind a mirror"}, {0, {0.4, 0}, {0, 0}, "overlap ball 1"},
        {0, {NAN, 0}, {0, 0}, "finite"},        {0, {1, 0}, {1e200, 0}, "finite"}};
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        carom_error error;
        assert_false(carom_simulation_set_ball(simulation, mistakes[i].ball, mistakes[i].position,
                                               mistakes[i].velocity, &error));
        assert_int_equal(error.status, CAROM_BAD_INPUT);
        assert_contains(error.message, mistakes[i].cause);
    }
    assert_state(carom_simulation_ball(simulation, 0), -1, 0, 1, 0, 0);
    carom_simulation_destroy(simulation);
    carom_scene_destroy(scene);
}

// Without gravity, nothing else changes a ball's momentum.
static void impulses_add_up_to_the_change_of_momentum(void **state) {
    (void)state;
    const char *const mirrors[] = {scenes[0], scenes[6], scenes[7]};
    for (size_t i = 0; i < sizeof mirrors / sizeof *mirrors; i++) {
        carom_scene *scene = trial_scene(mirrors[i]);
        carom_simulation *run = started(scene, (carom_simulation_options){.keeps_events = true});
        carom_ball ball = carom_simulation_ball(run, 0);
        advance(run, END);
        size_t count;
        const carom_event *events = carom_simulation_events(run, &count);
        assert_true(count > 3);
        for (size_t k = 0; k < count; k++) {
            if (events[k].ball == 0) {
                assert_near(norm(sub(events[k].incoming_velocity, ball.velocity)), 0, 1e-12);
                ball.velocity = add_times(ball.velocity, 1 / ball.mass, events[k].impulse);
            }
        }
        assert_near(norm(sub(carom_simulation_ball(run, 0).velocity, ball.velocity)), 0, 1e-12);
        carom_simulation_destroy(run);
        carom_scene_destroy(scene);
    }
}

// Masses of 3 and 1 leave their first collision at 1/2 and 3/2, with an impulse of 3/2.
static void a_run_ends_just_after_its_nth_collision(void **state) {
    (void)state;
    carom_scene *scene = trial_scene(TWO_DISCS);
    for (int limit = 1; limit <= 3; limit++) {
        carom_run_options options = {
            .collision_limit = limit, .keeps_samples = true, .keeps_events = true};
        carom_run_result *run = carom_compute_run(scene, &options, NULL);
        const carom_event *last = &run->events[run->event_count - 1];
        assert_int_equal(carom_simulation_summary(run->simulation).collisions, limit);
        assert_int_equal(last->kind, CAROM_COLLIDE);
        assert_near(run->samples.times[run->samples.count - 1], last->time, 1e-14);
        assert_near(carom_simulation_ball(run->simulation, last->ball).velocity.x, last->velocity.x,
                    0);
        assert_near(run->events[0].time, 0.5, 1e-14);
        assert_near(run->events[0].impulse.x, run->events[0].ball ? 1.5 : -1.5, 1e-14);
        carom_run_result_destroy(run);
    }
    carom_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clone_goes_on_with_the_same_bits),
        cmocka_unit_test(stopping_at_each_event_changes_no_bit),
        cmocka_unit_test(the_ledger_books_a_change_of_state),
        cmocka_unit_test(a_ball_reversed_on_a_wall_retraces_its_path),
        cmocka_unit_test(a_ball_can_be_put_into_a_soft_wall),
        cmocka_unit_test(a_state_that_cannot_be_is_refused),
        cmocka_unit_test(a_run_ends_just_after_its_nth_collision),
        cmocka_unit_test(impulses_add_up_to_the_change_of_momentum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
