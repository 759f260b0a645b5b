// Sampling, watching and interruptions change no bit of a run.
#include "support/check.h"
#include "support/relaxed.h"

enum { SHAKEN_BALLS = 60 };

static run start_shaker(const carom_simulation_options *options) {
    return relaxed_start(options,
                         "time: 1\ngravity: [0, -10]\nrestitution: 0.6\n"
                         "room: {regular: 6, angle: 0.3*sin(4*t)}\n"
                         "balls: [{count: %d, radius: [0.03, 0.08], speed: 2}]",
                         SHAKEN_BALLS);
}

// Ends both runs.
static void check_same_bits(run one, run other, double time) {
    carom_summary first = run_to(one, time);
    carom_summary second = run_to(other, time);
    assert_true(first.collisions > 100);
    assert_int_equal(first.collisions, second.collisions);
    assert_int_equal(first.bounces, second.bounces);
    assert_near(first.energy.work, second.energy.work, 0);
    for (size_t i = 0; i < one.count; i++) {
        assert_same_state(run_ball(one, i), run_ball(other, i), 0);
    }
    run_close(one);
    run_close(other);
}

static void sampling_changes_no_bit(void **state) {
    (void)state;
    run sampled = start_shaker(NULL);
    for (int i = 1; i < 1000; i++) {
        run_to(sampled, 0.003 * i);
    }
    check_same_bits(sampled, start_shaker(NULL), 3);
}

static bool refuse(void *context, double time) {
    (void)time;
    ++*(int *)context;
    return false;
}

static void an_interrupted_run_resumes(void **state) {
    (void)state;
    int calls = 0;
    run run = start_shaker(&(carom_simulation_options){.observer = {&calls, .keep_going = refuse}});
    carom_error error = {0};
    while (!carom_simulation_advance(run.simulation, 8, &error)) {
        assert_int_equal(error.status, CAROM_INTERRUPTED);
    }
    assert_true(calls > 0);
    check_same_bits(run, start_shaker(NULL), 8);
}

static void follow(void *context, const carom_flight *flight) {
    carom_flight *last = (carom_flight *)context + flight->ball;
    assert_near(flight->start_time, last->end_time, 1e-12);
    assert_true(flight->end_time >= flight->start_time);
    if (last->end_time > 0) {
        assert_near(norm(sub(flight->start_position, last->end_position)), 0, 1e-9);
    }
    *last = *flight;
}

static void flights_join_up(void **state) {
    (void)state;
    carom_flight last[SHAKEN_BALLS] = {{0}};
    run run = start_shaker(&(carom_simulation_options){.observer = {last, .on_flight = follow}});
    for (int i = 1; i <= 100; i++) {
        run_to(run, 0.02 * i);
        for (size_t ball = 0; ball < run.count; ball++) {
            carom_flight open = carom_simulation_flight(run.simulation, ball);
            assert_near(open.start_time, last[ball].end_time, 1e-12);
            assert_near(open.end_time, 0.02 * i, 1e-12);
        }
    }
    check_same_bits(run, start_shaker(NULL), 2);
}

static void time_stops_at_the_bounce_limit(void **state) {
    (void)state;
    run run = relaxed_start(&(carom_simulation_options){.bounce_limit = 3},
                            "time: 1\nroom: {box: [2.2, 2]}\n"
                            "balls: [{position: [0, 0], velocity: [1, 0], radius: 0.1}]");
    for (int i = 0; i < 2; i++) {
        carom_summary summary = run_to(run, 100);
        assert_near(summary.time, 5, 1e-9);
        assert_int_equal(summary.bounces, 3);
    }
    run_close(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sampling_changes_no_bit),
        cmocka_unit_test(an_interrupted_run_resumes),
        cmocka_unit_test(flights_join_up),
        cmocka_unit_test(time_stops_at_the_bounce_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
