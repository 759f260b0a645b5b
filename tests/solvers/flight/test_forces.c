// Each force against what theory gives.
#include "support/run.h"

#include <string.h>

#define FROM_ORIGIN "balls: [{position: [0, 0], velocity: [1, 0]}]"

static const char *const SOLVERS[] = {"exact", "rk8pd", "rkck"};

static void charges_turn_by_their_sign_and_mass(void **state) {
    (void)state;
    for (int charge = -2; charge <= 2; charge += 4) {
        trial end = trial_of("time: 50\nmagnetic: 3\n"
                             "balls: [{position: [0, 0], velocity: [1, 0], charge: %d, mass: 4}]",
                             charge);
        double w = 0.75 * charge;
        assert_state(end.ball, sin(50 * w) / w, (cos(50 * w) - 1) / w, cos(50 * w), -sin(50 * w),
                     1e-13);
    }
    trial neutral = trial_of("time: 5\nmagnetic: 3\nballs: {position: [0, 0], velocity: [1, 0], "
                             "charge: 0}");
    assert_state(neutral.ball, 5, 0, 1, 0, 1e-15);
}

// From rest, a cycloid that drifts at g / w.
static void crossed_fields_make_a_ball_drift(void **state) {
    (void)state;
    trial end = trial_of("time: 7\nmagnetic: 2\ngravity: [0, -1]\n"
                         "balls: [{position: [0, 0], velocity: [0, 0]}]");
    assert_state(end.ball, (sin(14) - 14) / 4, (cos(14) - 1) / 4, (cos(14) - 1) / 2, -sin(14) / 2,
                 1e-13);
}

// The circle of radius 1 reaches y = -2, and a wall just above that is hit.
static void no_graze_is_missed(void **state) {
    (void)state;
    static const char *const fields[] = {"magnetic: 1", "magnetic: 1\ndrag: 1e-15",
                                         "potential: (x^2 + (y + 1)^2)/2"};
    static const char *const walls[] = {"box: [4, 1], center: [0", "circle: 0.5, center: [0",
                                        "ellipse: [0.8, 0.5], center: [0",
                                        "box: [4, 1], center: [sin(t)"};
    for (size_t i = 0; i < COUNT_OF(fields) * COUNT_OF(walls); i++) {
        for (int side = -1; side <= 1; side += 2) {
            trial end = trial_of("time: 4\n%s\nobstacles: [{%s, %.17g]}]\n" FROM_ORIGIN,
                                 fields[i / COUNT_OF(walls)], walls[i % COUNT_OF(walls)],
                                 -2.5 + side * 1e-10);
            assert_int_equal(end.summary.bounces, side > 0);
        }
    }
}

static void drag_leads_to_the_terminal_velocity(void **state) {
    (void)state;
    trial end = trial_of("time: 3\ndrag: 2\ngravity: [0, -4]\n" FROM_ORIGIN);
    double decay = exp(-6);
    assert_state(end.ball, (1 - decay) / 2, 1 - decay - 6, decay, 2 * (decay - 1), 1e-14);
    end = trial_of("time: 1e9\ndrag: 2\n" FROM_ORIGIN);
    assert_state(end.ball, 0.5, 0, 0, 0, 1e-15);
    assert_near(end.summary.energy.lost, 0.5, 1e-15);
}

// Under drag the hops on an elastic floor never end, and grow ever more frequent.
static void a_hopping_ball_settles_under_drag(void **state) {
    (void)state;
    trial end = trial_of(
        "time: 1000\ndrag: 2\ngravity: [0, -1]\nwalls: [[[0, -1], [1, -1]]]\n" FROM_ORIGIN);
    assert_state(end.ball, 0.5, -1, 0, 0, 1e-11);
    assert_near(end.summary.energy.lost, 1.5, 1e-11);
}

// Sent across a slope g < f, a ball stops at t = f / (f^2 - g^2), and stays.
static void a_ball_stops_on_a_sloping_cloth(void **state) {
    (void)state;
    for (int tenths = 0; tenths < 5; tenths++) {
        double g = 0.1 * tenths;
        double stop = 0.5 / (0.25 - g * g);
        const char *rest = "friction: 0.5\n" FROM_ORIGIN;
        trial late = trial_of("time: 1e6\ngravity: [0, -%.17g]\n%s", g, rest);
        assert_state(late.ball, 1 / (1 - g * g), -g / (1 - 4 * g * g), 0, 0, 1e-10);
        assert_near(late.summary.energy.drift, 0, 1e-11);
        trial early = trial_of("time: %.17g\ngravity: [0, -%.17g]\n%s", 0.999 * stop, g, rest);
        vec2 v = early.ball.velocity;
        assert_near(0.5 * norm(v) - g * v.y, 0.5 * 0.001, 1e-11);
    }
}

// The speed falls steadily while the heading turns at the cyclotron frequency.
static void friction_and_a_magnetic_field_make_a_spiral(void **state) {
    (void)state;
    trial end = trial_of("time: 9\nfriction: 0.25\nmagnetic: 1\nsolver: exact\n" FROM_ORIGIN);
    assert_state(end.ball, (1 - cos(4)) / 4, sin(4) / 4 - 1, 0, 0, 1e-14);
    assert_near(end.summary.energy.lost, 0.5, 1e-14);
}

// Each swing is 2 f shorter than the last, until the spring can no longer beat the friction.
static void an_oscillator_with_friction_sticks(void **state) {
    (void)state;
    const char *scene = "friction: 0.15\npotential: (x^2 + y^2)/2\n"
                        "balls: [{position: [0.6, 0.8], velocity: [0, 0]}]";
    assert_state(trial_of("time: 2*pi\n%s", scene).ball, 0.24, 0.32, 0, 0, 1e-10);
    assert_state(trial_of("time: 1e5\n%s", scene).ball, -0.06, -0.08, 0, 0, 1e-10);
    // With much drag too it creeps up to where the two are equal.
    assert_state(trial_of("time: 1e3\ndrag: 3\n%s", scene).ball, 0.09, 0.12, 0, 0, 1e-9);
}

static void a_ball_stays_until_it_is_pulled_harder_than_the_friction(void **state) {
    (void)state;
    const char *scene =
        "friction: 2\npotential: -x*t\nballs: [{position: [0, 0], velocity: [0, 0]}]";
    assert_state(trial_of("time: 1.999\n%s", scene).ball, 0, 0, 0, 0, 0);
    trial end = trial_of("time: 5\n%s", scene);
    assert_state(end.ball, 4.5, 0, 4.5, 0, 1e-9);
    assert_near(end.summary.energy.drift, 0, 1e-12);
}

// The wall's force is g - w v, so the ball leaves the floor once the slope has made it that fast.
static void a_magnetic_field_lifts_a_sliding_ball(void **state) {
    (void)state;
    const char *scene = "magnetic: -1\ngravity: [0.5, -2]\nwalls: [[[0, 0], [1, 0]]]\n" FROM_ORIGIN;
    assert_state(trial_of("time: 2\n%s", scene).ball, 3, 0, 2, 0, 1e-12);
    assert_near(trial_of("time: 3\n%s", scene).ball.position.y, 0.5 * (1 - sin(1)), 1e-11);
}

// The field presses it on the wall, or turns it just as the wall does.
static void a_charge_slides_round_a_circle(void **state) {
    (void)state;
    for (int halves = -1; halves <= 2; halves += 1 + (halves == -1)) {
        trial end = trial_of("time: 10\nmagnetic: %g\nroom: {circle: 1}\n"
                             "balls: {position: [0, 1], velocity: [1, 0]}",
                             0.5 * halves);
        assert_state(end.ball, sin(10), cos(10), cos(10), -sin(10), 1e-11);
    }
}

static void a_kepler_orbit_closes(void **state) {
    (void)state;
    for (int i = 1; i <= 3; i++) {
        double speed = 0.04 * i * i * i;
        trial end = trial_of("time: %.17g\npotential: -1/hypot(x, y)\n"
                             "balls: [{position: [1, 0], velocity: [0, %.17g]}]",
                             2 * M_PI * pow(2 - speed * speed, -1.5), speed);
        assert_state(end.ball, 1, 0, 0, speed, 1e-9);
    }
}

static void kinks_are_crossed_and_switches_do_work(void **state) {
    (void)state;
    trial end = trial_of("time: 41\npotential: abs(x)\n" FROM_ORIGIN);
    assert_state(end.ball, 0.5, 0, 0, 0, 1e-11);
    end = trial_of("time: 3\npotential: (t > 1)*(x + 2)\n" FROM_ORIGIN);
    assert_state(end.ball, 1, 0, -1, 0, 1e-12);
    assert_near(end.summary.energy.work, 3, 1e-12);
}

static void a_singularity_ends_the_run(void **state) {
    (void)state;
    static const struct {
        const char *keys;
        double earliest, latest;
    } falls[] = {
        {"potential: -1/hypot(x - 2, y)", 4.0 / 3 - 1e-6, 4.0 / 3}, // from infinity's speed
        {"potential: -1/hypot(x, y - 1)\ndrag: 0.5", 3, 30},
        {"potential: log(hypot(x, y - 1))\ndrag: 1", 3, 30},
        {"potential: abs(x)^1.5\ndrag: 4", 3, 30},
        {"potential: -x^4", 1, 2},
        {"potential: 0.1*sqrt(1 - x)", 0.9, 1},
        {"potential: x > 1", 1 - 1e-12, 1 + 1e-12},
    };
    for (size_t i = 0; i < COUNT_OF(falls); i++) {
        scene_text text = {0};
        scene_text_add(&text, "%s\n" FROM_ORIGIN, falls[i].keys);
        run run = run_open(text.text, NULL);
        carom_error error;
        assert_false(carom_simulation_advance(run.simulation, 100, &error));
        assert_int_equal(error.status, CAROM_CUT_SHORT);
        assert_non_null(strstr(error.message, "singularity"));
        double time = carom_simulation_time(run.simulation);
        assert_true(time >= falls[i].earliest && time <= falls[i].latest);
        run_close(run);
    }
}

// A ball at speed 1 goes to a depth d = (p / 2k)^(1 / p), and stays for 2 d B(1 / p, 1 / 2) / p.
static void a_contact_lasts_as_its_exponent_says(void **state) {
    (void)state;
    static const double exponents[] = {1, 1.1, 1.5, 2, 2.5, 3, 8};
    for (size_t i = 0; i < COUNT_OF(exponents) * COUNT_OF(SOLVERS); i++) {
        double p = exponents[i / COUNT_OF(SOLVERS)];
        if (i % COUNT_OF(SOLVERS) == 0 && p != 1 && p != 2) {
            continue;
        }
        double contact =
            2 * pow(p / 200, 1 / p) * sqrt(M_PI) * tgamma(1 + 1 / p) / tgamma(0.5 + 1 / p);
        trial end = trial_of("time: 4\nsolver: %s\nstiffness: 100\nexponent: 7\n"
                             "room: {box: [8, 8], center: [-3, 0], exponent: %g}\n" FROM_ORIGIN,
                             SOLVERS[i % COUNT_OF(SOLVERS)], p);
        assert_int_equal(end.summary.crossings, 2);
        assert_state(end.ball, contact - 2, 0, -1, 0, 1e-10);
    }
}

// Beyond a corner that juts into the room the nearer wall acts, and beyond any other both do.
static void a_depth_formula_joins_the_walls_energies(void **state) {
    (void)state;
    static const double places[][3] = {{1.3, 1.2, 0.2 * 0.2 * 0.2}, {-0.1, -0.2, 0.001 + 0.008}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        trial end = trial_of("time: 30\nstiffness: 3\nexponent: 3\n"
                             "room: {vertices: [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]}\n"
                             "balls: [{position: [%g, %g], velocity: [0.8, 0.6]}]",
                             places[i][0], places[i][1]);
        assert_near(end.summary.energy.end, 0.5 + places[i][2], 1e-10);
    }
}

static void exact_refuses_what_has_no_closed_form(void **state) {
    (void)state;
    static const char *const refusals[][2] = {
        {"potential: x^4", "it has a potential"},
        {"friction: 1\ngravity: [0, -1]", "friction"},
        {"exponent: 3", "exponent"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        scene_text text = {0};
        scene_text_add(&text, "room: {regular: 4}\n%s", refusals[i][0]);
        carom_scene *scene = trial_scene(text.text);
        assert_non_null(strstr(scene_lacks_closed_form(scene), refusals[i][1]));
        assert_int_equal(scene->solver, SOLVER_TAYLOR);
        carom_scene_destroy(scene);
    }
}

// Two equal discs that meet head on exchange their velocities, so the pair moves as if they passed.
static void discs_collide_on_curved_flights(void **state) {
    (void)state;
    trial end = trial_of("time: 2\npotential: (x^2 + y^2)/2\nballs:\n"
                         "- {position: [1, 0], radius: 0.25}\n- {position: [-1, 0], radius: 0.25}");
    double since = 2 * acos(0.25) - 2;
    assert_int_equal(end.summary.collisions, 1);
    assert_state(end.ball, cos(since), 0, sin(since), 0, 1e-11);
}

static void a_gas_keeps_its_ledger_and_its_distance(void **state) {
    (void)state;
    static const char *const fields[] = {"magnetic: 2", "drag: 0.3", "friction: 0.2",
                                         "potential: x^2 + 0.3*y*sin(t)"};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        scene_text text = {0};
        scene_text_add(
            &text, "%s\nroom: {box: [2, 2]}\nballs: {count: 40, radius: 0.07, mass: 1, speed: 1}",
            fields[i]);
        run run = run_open(text.text, NULL);
        for (int step = 1; step <= 40; step++) {
            assert_near(run_to(run, 0.1 * step).energy.drift, 0, 1e-11);
            for (size_t pair = 0; pair < run.count * run.count; pair++) {
                vec2 apart = sub(run_ball(run, pair / run.count).position,
                                 run_ball(run, pair % run.count).position);
                assert_true(pair / run.count == pair % run.count || norm(apart) > 0.14 - 1e-12);
            }
        }
        assert_true(run_to(run, 4).collisions > 100);
        run_close(run);
    }
}

// Equal discs in a bowl end as a hexagon round a seventh.
static void a_pile_settles_in_a_potential(void **state) {
    (void)state;
    run run = run_open("potential: x^2 + y^2\ndrag: 0.5\nrestitution: 0.5\nroom: {box: [2, 2]}\n"
                       "balls: {count: 7, radius: 0.1, mass: 1, speed: 1}",
                       NULL);
    carom_ledger ledger = run_to(run, 200).energy;
    assert_near(ledger.end, 6 * 0.04, 0.01);
    assert_near(ledger.kinetic, 0, 1e-6);
    assert_near(ledger.end + ledger.lost, ledger.start, 1e-3);
    run_close(run);
}

// The pull on the first is more than its own friction, but the second has as much to spare.
static void friction_holds_a_ball_that_another_leans_on(void **state) {
    (void)state;
    static const double pulls[] = {1.5, 3};
    for (size_t i = 0; i < COUNT_OF(pulls); i++) {
        trial end =
            trial_of("time: 2\nfriction: 1\nrestitution: 0\npotential: -%g*min(x, 5)\nballs:\n"
                     "- {position: [0, 0], radius: 0.1, mass: 1}\n- {position: [6, 0], radius: "
                     "5.9, mass: 1}",
                     pulls[i]);
        assert_near(end.ball.position.x, greater(pulls[i] - 2, 0), 0.01);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(charges_turn_by_their_sign_and_mass),
        cmocka_unit_test(crossed_fields_make_a_ball_drift),
        cmocka_unit_test(no_graze_is_missed),
        cmocka_unit_test(drag_leads_to_the_terminal_velocity),
        cmocka_unit_test(a_hopping_ball_settles_under_drag),
        cmocka_unit_test(a_ball_stops_on_a_sloping_cloth),
        cmocka_unit_test(friction_and_a_magnetic_field_make_a_spiral),
        cmocka_unit_test(an_oscillator_with_friction_sticks),
        cmocka_unit_test(a_ball_stays_until_it_is_pulled_harder_than_the_friction),
        cmocka_unit_test(a_magnetic_field_lifts_a_sliding_ball),
        cmocka_unit_test(a_charge_slides_round_a_circle),
        cmocka_unit_test(a_kepler_orbit_closes),
        cmocka_unit_test(kinks_are_crossed_and_switches_do_work),
        cmocka_unit_test(a_singularity_ends_the_run),
        cmocka_unit_test(a_contact_lasts_as_its_exponent_says),
        cmocka_unit_test(a_depth_formula_joins_the_walls_energies),
        cmocka_unit_test(exact_refuses_what_has_no_closed_form),
        cmocka_unit_test(discs_collide_on_curved_flights),
        cmocka_unit_test(a_gas_keeps_its_ledger_and_its_distance),
        cmocka_unit_test(a_pile_settles_in_a_potential),
        cmocka_unit_test(friction_holds_a_ball_that_another_leans_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
