// Resting and sliding, against textbook answers.
#include "support/check.h"
#include "support/trial.h"

#include <gsl/gsl_sf_ellint.h>

static const char *const WALLS[] = {"hard", "100"};

static void a_ball_slides_down_a_slope(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        trial run = trial_of("time: 2\ngravity: [0, -10]\nstiffness: %s\n"
                             "walls: [[[0, 0], [4, -3]]]\nballs: [{position: [0, 0]}]",
                             WALLS[i]);
        assert_state(run.ball, 12 * 0.8, -12 * 0.6, 12 * 0.8, -12 * 0.6, 1e-12);
        assert_int_equal(run.summary.bounces, 0);
    }
}

static void a_ball_slides_off_a_table(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        trial run = trial_of("time: 3\ngravity: [0, -2]\nstiffness: %s\n"
                             "obstacles: [{box: [2, 2], center: [0, -1]}]\n"
                             "balls: [{position: [0, 0], velocity: [0.5, 0]}]",
                             WALLS[i]);
        assert_state(run.ball, 1.5, -1, 0.5, -2, 1e-12);
    }
}

// It leaves where cos a = (2 + v0^2 / g R) / 3, and keeps the sideways speed v cos a.
static void a_ball_leaves_a_dome(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++) {
        double speed = pow(0.1, 1 + (i >> 1));
        trial run = trial_of("time: 20\ngravity: [0, -1]\nstiffness: %s\nobstacles: [{circle: 1}]\n"
                             "balls: [{position: [0, 1], velocity: [%.17g, 0]}]",
                             WALLS[i % 2], speed);
        assert_near(run.ball.velocity.x, pow((2 + speed * speed) / 3, 1.5), 1e-10);
        assert_near(run.summary.energy.drift, 0, 1e-11);
    }
}

// A disc goes round the corner of a table as a point goes over a dome of the disc's radius.
static void a_disc_rolls_round_a_corner(void **state) {
    (void)state;
    trial run = trial_of("time: 16\ngravity: [0, -1]\nobstacles: [{box: [2, 2], center: [0, -1]}]\n"
                         "balls: [{position: [0, 1], velocity: [0.1, 0], radius: 1}]");
    assert_near(run.ball.velocity.x, pow((2 + 0.01) / 3, 1.5), 1e-10);
}

// The period is 4 sqrt(R / g) K(sin(a / 2)).
static void a_ball_swings_in_a_bowl(void **state) {
    (void)state;
    double period = 4 * gsl_sf_ellint_Kcomp(sin(0.5), GSL_PREC_DOUBLE);
    for (int i = 0; i < 2; i++) {
        trial run = trial_of("time: %.17g\ngravity: [0, -1]\nstiffness: %s\nroom: {circle: 1}\n"
                             "balls: [{position: [sin(1), -cos(1)]}]",
                             10 * period, WALLS[i]);
        assert_state(run.ball, sin(1), -cos(1), 0, 0, 1e-9);
    }
}

static void a_ray_creeps_round_a_stadium(void **state) {
    (void)state;
    trial run = trial_of("time: 5 * (4 + 2*pi)\n"
                         "room: {vertices: [[-1, -1], [1, -1, 1], [1, 1], [-1, 1, 1]]}\n"
                         "balls: [{position: [0, -1], velocity: [1, 0]}]");
    assert_state(run.ball, 0, -1, 1, 0, 1e-9);
}

// The floor sin t falls away once its acceleration passes g = 1/2, at t = pi / 6.
static void a_shaking_floor_throws_the_ball(void **state) {
    (void)state;
    double flown = 2 - M_PI / 6;
    for (int i = 0; i < 2; i++) {
        trial run = trial_of("time: 2\ngravity: [0, -0.5]\nstiffness: %s\n"
                             "walls: [[[0, sin(t)], [1, sin(t)]]]\n"
                             "balls: [{position: [0, 0], velocity: [0, 1]}]",
                             WALLS[i]);
        assert_state(run.ball, 0, 0.5 + sqrt(0.75) * flown - 0.25 * flown * flown, 0,
                     sqrt(0.75) - 0.5 * flown, 1e-10);
        assert_near(run.summary.energy.drift, 0, 1e-10);
    }
}

// A bead on a turning rod moves out as r0 cosh(w t).
static void a_turning_wall_flings_the_ball(void **state) {
    (void)state;
    trial run = trial_of("time: 1\nobstacles: [{segment: [[0, 0], [5, 0]], spin: 1}]\n"
                         "restitution: 0\nballs: [{position: [1, 1e-9]}]");
    assert_near(norm(run.ball.position), cosh(1), 1e-8);
    assert_near(atan2(run.ball.position.y, run.ball.position.x), 1, 1e-12);
    assert_near(run.summary.energy.drift, 0, 1e-11);
}

static void a_wall_that_slides_along_itself_does_nothing(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        trial run =
            trial_of("time: 1000\nstiffness: %s\nroom: {box: [2, 2], center: [sin(t)/5, 0]}\n"
                     "balls: [{position: [0.5, -1]}]",
                     WALLS[i]);
        assert_state(run.ball, 0.5, -1, 0, 0, 1e-12);
        assert_int_equal(run.summary.bounces, 0);
    }
}

static void a_soft_floor_gives_way(void **state) {
    (void)state;
    trial run = trial_of("time: 2\ngravity: [0, -3]\nstiffness: 1\nwalls: [[[0, 0], [1, 0]]]\n"
                         "balls: [{position: [0, 0]}]");
    assert_state(run.ball, 0, -4, 0, -4, 1e-12);
}

static void an_inelastic_ball_settles_in_a_wedge(void **state) {
    (void)state;
    for (int i = 0; i < 30; i++) {
        double half_width = 2 * pow(0.4, i % 6);
        trial run = trial_of("time: 1e4\ngravity: [0, -1]\nrestitution: %g\n"
                             "room: {vertices: [[0, 0], [%.17g, 2], [%.17g, 2]]}\n"
                             "balls: [{position: [0, 1], velocity: [0.3, 0]}]",
                             0.2 * (i % 5), half_width, -1.3 * half_width);
        assert_state(run.ball, 0, 0, 0, 0, 1e-11);
        assert_near(run.summary.energy.lost, 1.045, 1e-11);
    }
}

// Each wall bears 1.4 / sqrt(3) of its k = 1. One alone would have to bear 1.4 sqrt(3) / 2.
static void two_soft_walls_share_a_load_that_neither_could_bear(void **state) {
    (void)state;
    trial run = trial_of("time: 2\ngravity: [0, -1.4]\nstiffness: 1\n"
                         "walls: [[[-sqrt(3), 1], [0, 0]], [[0, 0], [sqrt(3), 1]]]\n"
                         "balls: [{position: [0, 0]}]");
    assert_state(run.ball, 0, 0, 0, 0, 1e-12);
    run = trial_of("time: 2\ngravity: [0, -1]\nstiffness: 1\nobstacles: [{circle: 0.25, "
                   "center: [0, 0.2*t^2], repeat: {columns: 2, rows: 1, step: [0.5, 0]}}]\n"
                   "balls: [{position: [0.25, sqrt(3)/4], radius: 0.25, mass: 1}]");
    assert_state(run.ball, 0.25, sqrt(3) / 4 + 0.8, 0, 0.8, 1e-9);
}

static void an_inelastic_ball_tumbles_in_a_drum(void **state) {
    (void)state;
    for (int i = 0; i < 12; i++) {
        trial run = trial_of("time: 60\ngravity: [0, -10]\nrestitution: %g\n"
                             "room: {regular: %d, spin: %g}\n"
                             "balls: [{position: [0.1, 0], radius: %g}]",
                             0.3 * (i % 3), 3 + i, 0.3 * (1 + i), 0.1 * (i % 2));
        assert_true(norm(run.ball.position) < 1 + 1e-12);
        assert_near(run.summary.energy.drift, 0, 1e-9);
    }
}

// The inradius ends at 0.125, so each wall is 0.075 into the disc, and their forces cancel.
static void a_disc_stays_put_in_three_closing_walls(void **state) {
    (void)state;
    const char *solvers[] = {"rk8pd", "rkf45", "rkck", "rk4", "rk2", "msadams"};
    const char *motions[] = {"shrink: 0.5", "scale: 1 - t^2/3"};
    for (int i = 0; i < 12; i++) {
        for (int power = 2; power <= 10; power += 4) {
            double k = pow(10, power);
            trial run = trial_of("{time: 1.5, solver: %s, stiffness: %g, room: {regular: 3, %s},\n"
                                 "balls: [{position: [0, 0], radius: 0.2, mass: 1}]}",
                                 solvers[i / 2], k, motions[i % 2]);
            assert_near(run.summary.energy.end, 3 * k * 0.075, 1e-9 * k);
            assert_near(run.summary.energy.work, 3 * k * 0.075, 1e-9 * k);
        }
    }
}

static void a_soft_circle_crushes_a_disc_at_its_center(void **state) {
    (void)state;
    const double radii[] = {0.5, 0.1};
    for (int i = 0; i < 2; i++) {
        scene_text text = {0};
        scene_text_add(&text,
                       "{stiffness: 100, room: {circle: %g, shrink: 0.5},\n"
                       "balls: [{position: [0, 0], radius: 0.2, mass: 1}]}",
                       radii[i]);
        carom_scene *scene = trial_scene(text.text);
        carom_error error;
        carom_simulation *simulation = carom_simulation_create(scene, NULL, &error);
        assert_false(carom_simulation_advance(simulation, 1.5, &error));
        assert_contains(error.message, "the walls crush ball 0");
        assert_near(carom_simulation_time(simulation), fmax(2 * (1 - 0.2 / radii[i]), 0), 1e-12);
        carom_simulation_destroy(simulation);
        carom_scene_destroy(scene);
    }
}

// It turns back a little short of x = 0, where the way is narrower than rounding.
static void touching_shapes_leave_a_point_no_way_through(void **state) {
    (void)state;
    static const char *const above[] = {"circle: 1, center: [0, 1]",
                                        "ellipse: [1, 0.5], center: [0, 0.5]",
                                        "polar: 1 + 0.1*cos(2*u), center: [0, 0.9]"};
    static const char form[] =
        "time: 3\nstiffness: hard\ngravity: [%d, 0]\nobstacles: [{%s}, {%s}]\n"
        "balls: [{position: [-2, 0], velocity: [%d, 0]}]";
    for (size_t i = 0; i < COUNT_OF(above); i++) {
        const char *touching = "circle: 0.3, center: [0, -0.3]";
        const char *apart = "circle: 0.3, center: [0, -0.3000001]";
        assert_state(trial_of(form, 0, above[i], touching, 1).ball, -1, 0, -1, 0, 1e-6);
        assert_state(trial_of(form, 1, above[i], touching, 0).ball, -1.5, 0, -1, 0, 1e-6);
        assert_state(trial_of(form, 0, above[i], apart, 1).ball, 1, 0, 1, 0, 1e-14);
        assert_state(trial_of(form, 1, above[i], apart, 0).ball, 2.5, 0, 3, 0, 1e-14);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_slides_down_a_slope),
        cmocka_unit_test(a_ball_slides_off_a_table),
        cmocka_unit_test(a_ball_leaves_a_dome),
        cmocka_unit_test(a_disc_rolls_round_a_corner),
        cmocka_unit_test(a_ball_swings_in_a_bowl),
        cmocka_unit_test(a_ray_creeps_round_a_stadium),
        cmocka_unit_test(touching_shapes_leave_a_point_no_way_through),
        cmocka_unit_test(a_shaking_floor_throws_the_ball),
        cmocka_unit_test(a_turning_wall_flings_the_ball),
        cmocka_unit_test(a_wall_that_slides_along_itself_does_nothing),
        cmocka_unit_test(a_soft_floor_gives_way),
        cmocka_unit_test(an_inelastic_ball_settles_in_a_wedge),
        cmocka_unit_test(two_soft_walls_share_a_load_that_neither_could_bear),
        cmocka_unit_test(an_inelastic_ball_tumbles_in_a_drum),
        cmocka_unit_test(a_disc_stays_put_in_three_closing_walls),
        cmocka_unit_test(a_soft_circle_crushes_a_disc_at_its_center),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
