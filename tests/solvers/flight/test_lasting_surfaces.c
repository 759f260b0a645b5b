// What surfaces and friction do to a ball that rests or slides, against closed forms.
#include "support/run.h"

#define FLOOR_WITH_DOOR                                                                            \
    "time: 3\ngravity: [0, -1]\nroom: {vertices: [[0,0], [1,0], [2,0], [2,1], [0,1]], "            \
    "edges: {1: {surface: absorb}}}\n"
#define STADIUM_WITH_DOOR                                                                          \
    "time: 3\ngravity: [0, -1]\nroom: {vertices: [[0,0], [1,0,1], [1,2], [0,2,1]], "               \
    "edges: {1: {surface: absorb}}}\n"

static void a_sliding_ball_ends_at_the_edge_of_a_door(void **state) {
    (void)state;
    static const char *const rooms[] = {FLOOR_WITH_DOOR, STADIUM_WITH_DOOR};
    for (size_t i = 0; i < 2 * COUNT_OF(rooms); i++) {
        double radius = i % 2 ? 0.125 : 0;
        trial end = trial_of("%sballs: [{position: [0.5, %g], velocity: [1, 0], radius: %g}]",
                             rooms[i / 2], radius, radius);
        assert_near(end.ball.exit_time, 0.5, 1e-12);
    }
    trial round = trial_of("time: 3\nroom: {vertices: [[0,-1,1], [0,1,1]], "
                           "edges: {1: {surface: absorb}}}\n"
                           "balls: [{position: [1, 0], velocity: [0, 1]}]");
    assert_near(round.ball.exit_time, M_PI / 2, 1e-12);
}

static void a_gate_opens_under_a_ball_however_briefly(void **state) {
    (void)state;
    static const struct {
        const char *gate;
        double speed, opening;
    } cases[] = {{"abs(t - 2.5) < 1e-9", 0, 2.5 - 1e-9},
                 {"sin(t) > 1 - 2^-21", 0, 1.5698197642560916},
                 {"abs(x - 1) < 1e-7", 0.5, 2 - 2e-7},
                 {"x*x - x*x > 0 || t > 2", 0.5, 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trial end = trial_of("time: 3\ngravity: [0, -2]\n"
                             "obstacles: [{segment: [[-9, 0], [9, 0]], transmit: '%s'}]\n"
                             "balls: [{position: [0, 0.25], velocity: [%g, 0], radius: 0.25}]",
                             cases[i].gate, cases[i].speed);
        assert_near(end.ball.velocity.y, -2 * (3 - cases[i].opening), 1e-12);
    }
}

static void a_sliding_point_goes_through_a_round_counter(void **state) {
    (void)state;
    trial end = trial_of("time: 2\ngravity: [0, -1]\nroom: {box: [4, 2]}\nstiffness: hard\n"
                         "obstacles: [{circle: 0.5, center: [0, -0.7], transmit: 1, label: a}]\n"
                         "balls: [{position: [-1, -1], velocity: [1, 0]}]");
    assert_state(end.ball, 1, -1, 1, 0, 1e-12);
}

static void a_mirror_that_lies_on_the_floor_lets_no_point_out(void **state) {
    (void)state;
    trial end = trial_of("time: 1.2\ngravity: [0, -10]\n"
                         "room: {vertices: [[-1, -1], [1, -1, 1], [1, 1], [-1, 1, 1]]}\n"
                         "obstacles: [{segment: [[0, -1], [1, -1]]}]\n"
                         "balls: [{position: [0, -1], velocity: [1, 0]}]");
    assert_near(norm(sub(end.ball.position, (vec2){1, 0})), 1, 1e-12);
}

static void a_ball_at_rest_in_a_bowl_has_no_drift(void **state) {
    (void)state;
    trial end = trial_of("time: 10\ngravity: [0, -10]\nroom: {polar: 1 + 0.5*cos(u)^2}\n"
                         "balls: [{position: [0, -0.75], velocity: [0, 0], radius: 0.25}]");
    assert_true(end.summary.energy.drift < 1e-9);
}

static void count_flight(void *context, const carom_flight *flight) {
    (void)flight;
    ++*(int *)context;
}

static void friction_holds_a_ball_on_a_floor_that_slides_until_that_rises(void **state) {
    (void)state;
    int flights = 0;
    trial end = trial_watched("time: 11\ngravity: [0, -9]\nfriction: 1\nstiffness: hard\n"
                              "room: {box: [4, 2], center: ['0.2*sin(3*t)', 'max(t - 10, 0)^4']}\n"
                              "balls: [{position: [0, -0.9], velocity: [0, 0], radius: 0.1}]",
                              &(carom_observer){&flights, .on_flight = count_flight});
    assert_state(end.ball, 0, 0.1, 0, 4, 1e-9);
    assert_true(end.summary.energy.drift < 1e-9);
    assert_true(flights < 1000);
}

// It keeps the share cos(angle) of its speed, however faint the hop that it would otherwise make.
static void a_sliding_ball_goes_on_over_a_shallow_corner(void **state) {
    (void)state;
    static const char *const floors[][2] = {
        {"room: {vertices: [[1, 1], [-1, 1], [-1, 0], [0, 0], ", "]}"},
        {"room: {box: [4, 2], center: [0, 1]}\nobstacles: [{vertices: [[1, 0], [0, 0], ", "]}]"}};
    for (int i = 0; i < 12; i++) {
        double slope = 0.015 / (1 + 10 * floor(i / 4.0));
        trial end = trial_of("time: 2\ngravity: [0, -1]\nrestitution: 0\ndrag: %g\n%s[1, %.17g]%s\n"
                             "balls: [{position: [-0.1, 0], velocity: [0.1, 0]}]",
                             i & 2 ? 1e-12 : 0, floors[i % 2][0], slope, floors[i % 2][1]);
        assert_near(end.ball.velocity.x, (0.1 - slope) / (1 + slope * slope), 1e-9);
    }
}

// Where friction equals gravity, the speed plus the downhill speed is constant, and the ball ends
// with half of that. Friction then turns it far faster than anything else happens.
static void a_ball_creeps_down_a_slope_that_friction_balances(void **state) {
    (void)state;
    trial end = trial_of("time: 60\ngravity: [0, -1]\nfriction: 1\nsolver: rk8pd\n"
                         "room: {circle: 1, center: [0, 0.1*sin(5*t)]}\nstiffness: 100\n"
                         "balls: [{position: [0, -0.3], velocity: [0.01, 0]}]");
    assert_near(end.ball.velocity.y, -0.005, 1e-11);
    assert_true(end.summary.energy.drift < 1e-8);
}

static void a_point_slides_through_the_corner_of_a_gate(void **state) {
    (void)state;
    trial end =
        trial_of("time: 1\ngravity: [1, -1]\nroom: {box: [4, 2]}\nstiffness: hard\n"
                 "obstacles: [{vertices: [[1, -0.25], [2, -0.25], [2, -0.24]], transmit: 1}]\n"
                 "balls: [{position: [2, 0], velocity: [0, 0]}]");
    assert_state(end.ball, 2, -0.5, 0, -1, 1e-12);
}

static void a_stopped_ball_has_no_chaos_left(void **state) {
    (void)state;
    run run = run_open("time: 120\nfriction: 0.01\nstiffness: hard\nroom: {box: [1, 1]}\n"
                       "obstacles: [{circle: 0.3}]\n"
                       "balls: [{position: [0.4, 0.1], velocity: [0.6, 0.8]}]",
                       &(carom_simulation_options){.spectrum = true});
    run_to(run, 50);
    assert_true(carom_simulation_exponents(run.simulation, 0).is_chaotic);
    run_to(run, 120);
    carom_exponents stopped = carom_simulation_exponents(run.simulation, 0);
    assert_false(stopped.is_chaotic);
    for (int i = 0; i < 4; i++) {
        assert_true(stopped.spectrum[i] == (i < 2 ? 0 : -INFINITY));
    }
    run_close(run);
}

// Tonks: the force across a ring of length L is N kT / (L - N d).
static void a_ring_has_the_pressure_of_hard_rods(void **state) {
    (void)state;
    trial end = trial_of("time: 460\nroom: {box: [10, 2], edges: {left: {surface: periodic}}}\n"
                         "balls: [{position: [0, 0], velocity: [1, 0], radius: 0.2, mass: 1},\n"
                         "        {position: [2, 0], velocity: [-1, 0], radius: 0.2, mass: 1}]");
    assert_near(end.summary.pressure * 2, 2 / (10 - 0.8), 1e-12);
    trial channel = trial_of("time: 9\nroom: {box: [10, 2], edges: {left: {surface: periodic}}}\n"
                             "balls: [{count: 40, speed: 1}]");
    assert_near(channel.summary.pressure, 1, 1e-12);
}

static void a_closing_ellipse_soon_crushes_a_disc_that_it_holds(void **state) {
    (void)state;
    int flights = 0;
    run run =
        run_open("restitution: 0\nroom: {ellipse: [2, 1 - t]}\n"
                 "balls: [{position: [0.3, 0.1], velocity: [0, 0], radius: 0.2}]",
                 &(carom_simulation_options){.observer = {&flights, .on_flight = count_flight}});
    carom_error error = {0};
    assert_false(carom_simulation_advance(run.simulation, 0.9, &error));
    assert_int_equal(error.status, CAROM_CUT_SHORT);
    assert_near(carom_simulation_time(run.simulation), 0.8, 1e-6);
    assert_true(flights < 5000);
    run_close(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sliding_ball_ends_at_the_edge_of_a_door),
        cmocka_unit_test(a_gate_opens_under_a_ball_however_briefly),
        cmocka_unit_test(a_sliding_point_goes_through_a_round_counter),
        cmocka_unit_test(a_mirror_that_lies_on_the_floor_lets_no_point_out),
        cmocka_unit_test(a_ball_at_rest_in_a_bowl_has_no_drift),
        cmocka_unit_test(friction_holds_a_ball_on_a_floor_that_slides_until_that_rises),
        cmocka_unit_test(a_sliding_ball_goes_on_over_a_shallow_corner),
        cmocka_unit_test(a_ball_creeps_down_a_slope_that_friction_balances),
        cmocka_unit_test(a_point_slides_through_the_corner_of_a_gate),
        cmocka_unit_test(a_stopped_ball_has_no_chaos_left),
        cmocka_unit_test(a_ring_has_the_pressure_of_hard_rods),
        cmocka_unit_test(a_closing_ellipse_soon_crushes_a_disc_that_it_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
