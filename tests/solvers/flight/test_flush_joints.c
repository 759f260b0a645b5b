// Flush joints make no difference to a ball, closed ones let none through, and endless bouncing
// ends.
#include "support/check.h"
#include "support/run.h"

// The floor y = 0 from x = -6 to 6, in pieces. Each lacks its closing brace.
static const char *const FLOORS[][4] = {
    {"vertices: [[-6, -1], [0, -1], [0, 0], [-6, 0]]",
     "vertices: [[0, -2], [6, -2], [6, 0], [0, 0]]"},
    {"vertices: [[-6, -1], [1, -1], [1, 0], [-6, 0]]",
     "vertices: [[0, -2], [6, -2], [6, 0], [0, 0]]"},
    {"vertices: [[-6, 0], [-3, -2], [0, 0]]", "vertices: [[0, 0], [3, -2], [6, 0]]"},
    {"vertices: [[-6, 0, 1], [0, 0]]", "vertices: [[0, 0, 0.5], [6, 0]]"},
    {"segment: [[-6, 0], [0, 0]]", "segment: [[6, 0], [0, 0]]"},
    {"segment: [[-6, 0], [6, 0]]", "segment: [[0, -1], [0, 0]]", "segment: [[1, 0], [2, -1]]"},
    {"vertices: [[-6, -1], [0, -1], [0, 0], [-6, 0]]", "segment: [[0, 0], [1, 0]]",
     "vertices: [[1, -1], [6, -1], [6, 0], [1, 0]]"},
    {"vertices: [[-6, -1], [6, -1], [6, 0], [-6, 0]]",
     "vertices: [[0, -2], [1, -2], [1, 0], [0, 0]]", "vertices: [[-1, -2], [0, -2], [-0.5, 0]]",
     "segment: [[1.5, 0], [1.5, -3]]"},
};
static const char *const WHOLE_FLOOR[4] = {"vertices: [[-6, -1], [6, -1], [6, 0], [-6, 0]]"};

static const char *const MOTIONS[] = {"center: [0, 0]", "center: [0.3, 7.1]", "center: [t/10, t/5]",
                                      "center: [sin(t)/9, sin(2*t)/9]", "shrink: 0.01"};

typedef struct throw {
    vec2 position, velocity;
    double gravity, restitution, radius;
}
throw;

static trial on_floor(const char *const pieces[4], int motion, double angle, throw ball) {
    vec2 turn = {cos(angle), sin(angle)};
    vec2 gravity = rotate(turn, (vec2){0, -ball.gravity});
    vec2 position = rotate(turn, add(ball.position, (vec2){0, ball.radius}));
    position = add(position, motion == 1 ? (vec2){0.3, 7.1} : (vec2){0, 0});
    vec2 velocity = rotate(turn, ball.velocity);
    scene_text scene = {.length = 0};
    scene_text_add(&scene,
                   "time: 5\nstiffness: hard\ngravity: [%.17g, %.17g]\nrestitution: %g\n"
                   "balls: [{position: [%.17g, %.17g], velocity: [%.17g, %.17g], radius: %g}]\n"
                   "obstacles:\n",
                   gravity.x, gravity.y, ball.restitution, position.x, position.y, velocity.x,
                   velocity.y, ball.radius);
    for (int i = 0; i < 4 && pieces[i]; i++) {
        scene_text_add(&scene, "- {%s, angle: %.17g, %s}\n", pieces[i], angle, MOTIONS[motion]);
    }
    return trial_watched(scene.text, NULL);
}

static void a_floor_in_pieces_is_a_floor(void **state) {
    (void)state;
    static const throw throws[] = {
        {{-2.5, 0.2}, {1, 0}, 10, 0.5, 0},
        {{2.5, 0.2}, {-1, 0}, 10, 0, 0},
        {{-2.5, 0.2}, {1, 0}, 10, 0.5, 0.3},
        {{2.5, 0.2}, {-0.9, 0}, 10, 0.2, 0.01},
        {{-1, 1}, {1, -1}, 0, 1, 0},
        {{1, 2}, {-0.5, -1}, 0, 1, 0},
        {{0, 1}, {0, -1}, 0, 1, 0},
        {{0, 1}, {0, 0}, 10, 0.5, 0},
        {{-0.01, 1}, {0.01, 0}, 10, 0.5, 0.2},
        {{-1, 1}, {1, -1}, 0, 1, 0.2},
        {{-2.5, 0.2}, {1, -1}, 0, 0, 0},
        {{2.5, 0.2}, {-1, -1}, 0, 0, 0.1},
    };
    for (int i = 0; i < (int)COUNT_OF(throws); i++) {
        for (int k = 0; k < 3 * (int)COUNT_OF(MOTIONS); k++) {
            double angle = floor((double)k / (int)COUNT_OF(MOTIONS)) * (0.37 + i);
            trial whole = on_floor(WHOLE_FLOOR, k % (int)COUNT_OF(MOTIONS), angle, throws[i]);
            for (int floor = 0; floor < (int)COUNT_OF(FLOORS); floor++) {
                trial cut = on_floor(FLOORS[floor], k % (int)COUNT_OF(MOTIONS), angle, throws[i]);
                double miss = norm(sub(cut.ball.position, whole.ball.position)) +
                              norm(sub(cut.ball.velocity, whole.ball.velocity));
                // A rim meets a corner that rounding has raised at about the square root of that.
                if (!(miss < 1e-5)) {
                    fail_msg("throw %d, case %d, floor %d: off by %g", i, k, floor, miss);
                }
            }
        }
    }
}

// Down a quarter pipe of radius 1 that stands on a floor, and up another: it comes back to the top.
static void a_ball_slides_between_tangent_arcs_and_a_floor(void **state) {
    (void)state;
    static const char *const floors[] = {
        "walls: [[[0, 0], [1, 0]]]\nobstacles:", "obstacles:\n- {box: [2, 1], center: [0, -0.5]}",
        "obstacles:\n- {segment: [[-1, 0], [1, 0]]}"};
    for (int i = 0; i < 2 * (int)COUNT_OF(floors); i++) {
        double radius = 0.25 * (i % 2);
        double arm = 1 - radius;
        // A pendulum's quarter period from the level is K(1 / sqrt 2) sqrt(R / g).
        double period = 4 * 1.8540746773013719 * sqrt(arm) + 4 / sqrt(2 * arm);
        trial run =
            trial_of("time: %.17g\nstiffness: hard\ngravity: [0, -1]\n%s\n"
                     "- {vertices: [[-2, 0], [-1, 0, -tan(pi/8)], [-2, 1], [-3, 1], [-3, 0]]}\n"
                     "- {vertices: [[1, 0], [3, 0], [3, 1], [2, 1, -tan(pi/8)]]}\n"
                     "balls: [{position: [%g, 1], radius: %g}]",
                     3 * period, floors[i / 2], -2 + radius, radius);
        assert_state(run.ball, -2 + radius, 1, 0, 0, 1e-5);
    }
}

static void a_ray_at_a_closed_joint_stays_on_its_side(void **state) {
    (void)state;
    static const char *const joints[][2] = {
        {"vertices: [[0, 0], [-4, 0], [-4, -4], [0, -4]]",
         "vertices: [[0, 0], [4, 0], [4, 4], [0, 4]]"},
        {"segment: [[0, 0], [4, 0]]", "segment: [[0, -4], [0, 0]]"},
        {"segment: [[0, 0], [-4, 0]]", "segment: [[0, 4], [0, 0]]"},
        {"segment: [[0, 0], [0, 4]]", "vertices: [[0, 0], [-4, 0], [-4, -4], [0, -4]]"}};
    for (int i = 0; i < 40 * (int)COUNT_OF(joints); i++) {
        double angle = 0.7 * (i / 8 % 4);
        vec2 turn = {cos(angle), sin(angle)};
        vec2 start = rotate(turn, (vec2){-1, ldexp(1, i / 32 - 2) * 0.5});
        trial run = trial_of(
            "time: 1.5\nstiffness: hard\nobstacles: [{%s, angle: %.17g, shrink: %g}, "
            "{%s, angle: %.17g}]\nballs: [{position: [%.17g, %.17g], velocity: [%.17g, %.17g]}]",
            joints[i % 4][0], angle, 0.01 * (i / 4 % 2), joints[i % 4][1], angle, start.x, start.y,
            -start.x, -start.y);
        vec2 end = unrotate(turn, run.ball.position);
        assert_false(end.x > 0 && end.y < 0);
    }
}

static void count_flight(void *context, const carom_flight *flight) {
    (void)flight;
    ++*(int *)context;
}

// Pegs of radius R at a pitch of 1 cross at a height of sqrt(R^2 - 1/4).
static void a_point_settles_between_pegs_within_its_bounces(void **state) {
    (void)state;
    static const double radii[] = {0.6, 0.501, 0.50001, 0.5};
    for (int i = 0; i < 4 * (int)COUNT_OF(radii); i++) {
        scene_text scene = {.length = 0};
        double radius = radii[i / 4];
        scene_text_add(
            &scene,
            "time: 60\ngravity: [0, -10]\nrestitution: %g\nobstacles: [{circle: %g, "
            "repeat: {columns: 2, rows: 1, step: [1, 0]}}]\nballs: [{position: [0.45, 0.5]}]",
            0.25 * (i % 4), radius);
        int flights = 0;
        trial run = trial_watched(
            scene.text, &(carom_observer){.context = &flights, .on_flight = count_flight});
        // Where the pegs only touch, it stops about the square root of rounding short.
        assert_state(run.ball, 0.5, sqrt(radius * radius - 0.25), 0, 0,
                     radius > 0.5 ? 1e-12 : 1e-6);
        assert_near(run.summary.energy.drift, 0, 1e-11);
        assert_true(flights < 3 * run.summary.bounces + 100);
    }
}

static void a_point_cannot_slide_under_a_peg(void **state) {
    (void)state;
    for (int i = 0; i < 6; i++) {
        double drift = 0.1 * (i / 2 % 2);
        trial run =
            trial_of("time: 4\ngravity: [0, -1]\nrestitution: %g\nwalls: [[[0, 0], [1, 0]]]\n"
                     "obstacles: [{circle: %d, center: [%g*t, %d]}]\n"
                     "balls: [{position: [-2, 0], velocity: [%g, 0]}]",
                     1 - 0.5 * (i % 2), 1 + i, drift, 1 + i, 1 + drift);
        double back = i % 2 ? 0 : -1;
        assert_state(run.ball, 4 * drift + 2 * back, 0, drift + back, 0, 1e-4);
    }
}

static void a_ball_on_the_tip_of_a_ramp_slides_down_it(void **state) {
    (void)state;
    trial run =
        trial_of("time: 1\ngravity: [0, -2]\nobstacles: [{vertices: [[0, 0], [4, 0], [0, 4]]}]\n"
                 "balls: [{position: [0, 4]}]");
    assert_state(run.ball, 0.5, 3.5, 1, -1, 1e-9);
}

// Speed times gap stays as it was. The scene's own time has no say.
static void a_crush_is_found_soon_and_always_at_the_same_time(void **state) {
    (void)state;
    static const double times[] = {1, 89.9999, 500};
    double first = 0;
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        scene_text text = {.length = 0};
        scene_text_add(&text,
                       "time: %.17g\nroom: {box: [4, 2], shrink: 0.01}\n"
                       "balls: [{position: [0, 0], velocity: [1, 1], radius: 0.1}]",
                       times[i]);
        run run = run_open(text.text, NULL);
        carom_error error;
        assert_false(carom_simulation_advance(run.simulation, 95, &error));
        assert_int_equal(error.status, CAROM_CUT_SHORT);
        carom_summary summary = carom_simulation_summary(run.simulation);
        first = i == 0 ? summary.time : first;
        assert_near(summary.time, first, 0);
        assert_near(summary.time, 90, 0.01);
        assert_true(summary.bounces < 2000000);
        run_close(run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_floor_in_pieces_is_a_floor),
        cmocka_unit_test(a_ball_slides_between_tangent_arcs_and_a_floor),
        cmocka_unit_test(a_ray_at_a_closed_joint_stays_on_its_side),
        cmocka_unit_test(a_point_cannot_slide_under_a_peg),
        cmocka_unit_test(a_ball_on_the_tip_of_a_ramp_slides_down_it),
        cmocka_unit_test(a_crush_is_found_soon_and_always_at_the_same_time),
        cmocka_unit_test(a_point_settles_between_pegs_within_its_bounces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
