// Each fast path gives what the general solver gives. The lanes have tests/solvers/batch.
#include "solvers/fast_paths.h"
#include "support/run.h"

#define STADIUM "vertices: [[-1, -1], [1, -1, 1], [1, 1], [-1, 1, 1]]"
#define HARD "stiffness: hard\n"
#define SOFT "stiffness: 100\n"
#define STEPPED "solver: rk8pd\n"
#define FALLING "gravity: [0.3, -2]\n"

static const struct {
    fast_path path;
    const char *walls;
} SCENES[] = {
    {FAST_PARABOLAS, HARD FALLING "room: {" STADIUM "}"},
    {FAST_PARABOLAS, SOFT FALLING "room: {regular: 5}"},
    {FAST_PARABOLAS, HARD FALLING "restitution: 0.2\nroom: {regular: 5}"},
    {FAST_ENDLESS_FLIGHTS, HARD FALLING "room: {regular: 6}"},
    {FAST_ENDLESS_FLIGHTS, SOFT "room: {regular: 3}"},
    {FAST_RAYS, HARD "room: {box: [2, 2]}\nobstacles: [{circle: 0.2, center: [0.6, 0.6]}]"},
    {FAST_RAYS,
     SOFT "room: {vertices: [[-1, -1], [1, -1], [1, 0.5], [0.5, 0.5], [0.5, 1], [-1, 1]]}"},
    {FAST_RAY_LOOP, HARD "restitution: 0.9\nroom: {" STADIUM "}"},
    {FAST_RAY_LOOP, HARD "room: {random: 30, radius: 2}"},
    {FAST_CONVEX_LOOP, HARD "room: {regular: 7}"},
    {FAST_BISECTION, HARD "room: {regular: 90}"},
    {FAST_STILL_LINES, "stiffness: 2\n" FALLING "room: {random: 30, radius: 2}"},
    {FAST_STILL_LINES, "stiffness: 2\nroom: {random: 150, radius: 2}"},
    {FAST_STILL_LINES, SOFT FALLING "room: {regular: 8}"},
    {FAST_TURNING, STEPPED SOFT FALLING "room: {regular: 8, spin: 0.5}"},
    {FAST_TURNING, STEPPED SOFT "room: {regular: 4, spin: -1, shrink: 0.03, center: [t/9, 0]}"},
    {FAST_TURNING,
     STEPPED SOFT FALLING "room: {regular: 5, spin: 0.2, angle: sin(3*t), center: [t/9, 0]}"},
    {FAST_BRIEF, STEPPED SOFT "room: {regular: 5, angle: 0.3*sin(t)}"},
    {FAST_BRIEF, STEPPED SOFT "room: {circle: 1, scale: 1 + sin(t)/9}"},
    {FAST_CARRIED, HARD "restitution: 0.2\nroom: {regular: 6, spin: 2}"},
    {FAST_CARRIED, HARD FALLING "restitution: 0\nroom: {regular: 4, spin: 0.7}"},
    {FAST_CARRIED,
     HARD FALLING "restitution: 0\nroom: {box: [2, 2], center: [sin(t)/3, sin(3*t)/4]}"},
    {FAST_CARRIED,
     HARD FALLING "restitution: 0.1\nroom: {regular: 3, radius: 2, scale: 1 + sin(t)/9}"},
    {FAST_MOVING_LINES, HARD FALLING "room: {regular: 7, spin: 1.5, center: [sin(2*t)/5, 0]}"},
    {FAST_MOVING_LINES, HARD FALLING "restitution: 0.5\nroom: {regular: 5, angle: sin(3*t)/2}"},
    {FAST_MOVING_LINES, HARD "room: {regular: 3, radius: 2, scale: 1 + abs(sin(2*t))/5}"},
    {FAST_MOVING_LINES, HARD "room: {regular: 70, spin: 3, scale: 1 + sin(2*t)/9}"},
    {FAST_MOVING_LINES, HARD FALLING "room: {" STADIUM ", angle: sin(2*t)/3}"},
    {FAST_MOVING_LINES,
     HARD "room: {random: 9}\nobstacles: [{segment: [[0, 0], [0.2, 0]], spin: 4}]"},
    {FAST_MOVING_LINES, HARD FALLING "room: {ellipse: [2, 1], spin: 0.4, center: [sin(3*t)/9, 0]}"},
    {FAST_MOVING_LINES, HARD FALLING "room: {polar: 1 + 0.2*cos(3*u), scale: 1 + sin(4*t)/9}"},
    {FAST_MOVING_LINES, SOFT "room: {regular: 8, spin: 2}"},
    {FAST_PLAIN_BOUNCES, HARD FALLING "restitution: 0.8\nroom: {random: 6, spin: 0.3}"},
    {FAST_ENDLESS_FLIGHTS, HARD FALLING "room: {regular: 5, shrink: 0.05, center: [t/9, 0]}"},
    {FAST_MOVING_LINES, SOFT FALLING "room: {regular: 6, scale: 1 + sin(3*t)/9}"},
    {FAST_MOVING_LINES, SOFT "room: {box: [2, 1], center: [sin(4*t)/9, abs(sin(t))/5]}"},
    {FAST_SERIES, HARD FALLING "magnetic: 3\ndrag: 0.1\nroom: {" STADIUM "}"},
    {FAST_SERIES, HARD "magnetic: 1\nfriction: 0.2\ndrag: 0.1\nroom: {regular: 4, radius: 0.6}"},
    {FAST_SERIES, SOFT FALLING "magnetic: 1\nexponent: 2\nroom: {regular: 5}"},
    {FAST_SERIES, SOFT FALLING "drag: 0.2\nroom: {regular: 5, spin: 0.4}"},
    {FAST_SERIES, SOFT "room: {regular: 4, spin: -1, shrink: 0.03, center: [t/9, 0]}"},
    {FAST_SERIES, SOFT FALLING "room: {regular: 5, angle: abs(sin(3*t)), center: [sin(t)/9, t/9]}"},
    {FAST_SERIES,
     SOFT "exponent: 2\nroom: {regular: 6, angle: sin(t), scale: 1 + sin(2*t)/9, shrink: 0.02}"},
    {FAST_SERIES, SOFT "exponent: 4\nfriction: 0.1\nroom: {random: 9, spin: 0.3}"},
    {FAST_SERIES, SOFT FALLING "room: {circle: 1, scale: 1 + sin(t)/9, center: [0, cos(t)/9]}"},
    {FAST_SERIES,
     SOFT "exponent: 3\nroom: {circle: 1}\nobstacles: [{circle: 0.3, center: [0.5*sin(t), 0]}]"},
    {FAST_SERIES, SOFT "potential: x^4 + y*sin(t)\nmagnetic: 1\ndrag: 0.1\nroom: {regular: 6}"},
    {FAST_SERIES, HARD "potential: exp(-9*x^2)/3 + abs(y)/2\nroom: {" STADIUM "}"},
    {FAST_SERIES, HARD "potential: -1/hypot(x, y + 2)\nroom: {ellipse: [1, 0.6], spin: 0.3}"},
    {FAST_CIRCLES, SOFT "magnetic: 1.4\nroom: {regular: 8}"},
    {FAST_CIRCLE_HITS, HARD "magnetic: -1.5\nroom: {" STADIUM "}"},
    {FAST_CIRCLE_HITS,
     HARD "magnetic: 2\nroom: {random: 7}\nobstacles: [{segment: [[0, 0], [0.3, 0.2]]}]"},
    {FAST_CIRCLE_LOOP,
     HARD "magnetic: 2\nrestitution: 0.9\nroom: {box: [2, 2]}\nobstacles: [{circle: 0.3}]"},
    {FAST_BRIEF,
     STEPPED SOFT "potential: x^4 + y*sin(t)\nmagnetic: 1\ndrag: 0.1\nroom: {regular: 6}"},
    {FAST_NEIGHBOURS, HARD "room: {box: [2, 2]}"},
};

static trial run_without(unsigned paths_off, fast_path wanted, const char *text) {
    carom_scene *scene = trial_scene(text);
    assert_true(fast_paths_for(scene) & wanted);
    scene->fast_paths_off = paths_off;
    assert_int_equal(fast_paths_for(scene) & paths_off, 0);
    carom_simulation *simulation = carom_simulation_create(scene, NULL, NULL);
    assert_true(carom_simulation_advance(simulation, scene->time, NULL));
    trial result = {carom_simulation_summary(simulation), carom_simulation_ball(simulation, 0)};
    carom_simulation_destroy(simulation);
    carom_scene_destroy(scene);
    return result;
}

static void each_path_agrees_with_the_general_solver(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(SCENES); i++) {
        for (int seed = 0; seed < 6; seed++) {
            bool is_gas = SCENES[i].path == FAST_NEIGHBOURS;
            scene_text scene = {.length = 0};
            scene_text_add(
                &scene,
                "time: %d\nseed: %d\n%s\nballs: {count: %d, speed: 1.3, mass: 2, radius: %g}",
                is_gas ? 1 : 5, seed, SCENES[i].walls, is_gas ? 80 : 1,
                is_gas ? 0.04 : 0.01 * (seed % 2));
            trial general = run_without(~0U, SCENES[i].path, scene.text);
            assert_true(general.summary.bounces > 0);
            for (int is_off = 0; is_off < 2; is_off++) {
                trial fast = run_without(is_off ? SCENES[i].path : 0, SCENES[i].path, scene.text);
                assert_same_state(fast.ball, general.ball, 1e-7);
                assert_near(fast.summary.energy.work, general.summary.energy.work, 1e-7);
                assert_near(fast.summary.energy.lost, general.summary.energy.lost, 1e-7);
                // A force that changes is summed by a Gauss rule over each flight.
                assert_near(fast.summary.room_impulse, general.summary.room_impulse,
                            1e-4 * general.summary.room_impulse);
                assert_int_equal(fast.summary.crossings, general.summary.crossings);
            }
        }
    }
}

// Only points have fast paths among curves.
static void rays_meet_curves_where_the_general_solver_does(void **state) {
    (void)state;
    static const char *const walls[] = {
        "room: {polar: 1 + 0.2*cos(3*u)}",
        "room: {circle: 1}\nobstacles: [{curve: {x: u, y: u^3, from: -0.5, to: 0.6}}]",
        "room: {ellipse: [2, 1], angle: 1}\nobstacles: [{ellipse: [0.2, 0.4], scale: 0.7}]",
    };
    for (size_t i = 0; i < 20 * COUNT_OF(walls); i++) {
        scene_text scene = {.length = 0};
        scene_text_add(&scene, "time: 7\nseed: %zu\n%s\nballs: {count: 1}", i, walls[i / 20]);
        trial general = run_without(~0U, FAST_RAY_LOOP, scene.text);
        trial fast = run_without(0, FAST_RAY_LOOP, scene.text);
        assert_same_state(fast.ball, general.ball, 1e-9);
        assert_same_state(fast.ball, run_without(FAST_RAY_LOOP, FAST_RAY_LOOP, scene.text).ball, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_path_agrees_with_the_general_solver),
        cmocka_unit_test(rays_meet_curves_where_the_general_solver_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
