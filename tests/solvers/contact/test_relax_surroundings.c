// Piles among curves, forces and surfaces.
#include "support/check.h"
#include "support/relaxed.h"

#define FALLING "time: 1\ngravity: [0, -10]\nrestitution: 0.3\n"
#define BALLS "balls: [{count: 50, radius: 0.06, mass: 1, speed: 1}]"

// With drag the pile stops rocking. Its centres stay within the ellipse that is a radius smaller
// along each axis, which holds the curve that they can reach.
static void a_pile_comes_to_rest_in_an_ellipse(void **state) {
    (void)state;
    run run = relaxed_start(NULL, FALLING "drag: 2\nroom: {ellipse: [0.9, 0.7]}\n" BALLS);
    carom_summary summary = run_to(run, 15);
    assert_near(summary.energy.kinetic, 0, 1e-6 * summary.energy.lost);
    assert_near(summary.energy.end + summary.energy.lost, summary.energy.start, 0.1);
    assert_near(summary.worst_overlap, 0, 0.04);
    for (size_t i = 0; i < run.count; i++) {
        vec2 place = run_ball(run, i).position;
        assert_true(place.y < 0 && hypot(place.x / 0.84, place.y / 0.64) < 1.002);
    }
    run_close(run);
}

// The bowl is the parabola y = x^2 - 1.
static void a_bezier_bowl_holds_a_pile(void **state) {
    (void)state;
    run run = relaxed_start(NULL, FALLING "room: {path: M -1 0 Q 0 -2 1 0 Z}\n" BALLS);
    for (int tenths = 1; tenths <= 40; tenths++) {
        assert_near(run_to(run, 0.1 * tenths).worst_overlap, 0, 0.15);
        for (size_t i = 0; i < run.count; i++) {
            vec2 place = run_ball(run, i).position;
            assert_true(place.y - (place.x * place.x - 1) > 0.06 - 1e-9);
        }
    }
    run_close(run);
}

// The floor bears the weight and each side the same thrust, which for a stack is none.
static void walls_feel_a_stack_awake_and_asleep(void **state) {
    (void)state;
    run run = relaxed_start(NULL, FALLING "room: {box: [2, 4], center: [0, 2]}\nballs:\n"
                                          "- {position: [0, 0.1], radius: 0.1, mass: 1}\n"
                                          "- {position: [0, 0.3], radius: 0.1, mass: 2}");
    assert_near(run_to(run, 0.3).pressure, 30.0 / 12, 0.1);
    assert_near(run_to(run, 100).pressure, 30.0 / 12, 0.005);
    run_close(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pile_comes_to_rest_in_an_ellipse),
        cmocka_unit_test(a_bezier_bowl_holds_a_pile),
        cmocka_unit_test(walls_feel_a_stack_awake_and_asleep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
