// Soft walls under the relax solver, against theory and against the event solver.
#include "support/check.h"
#include "support/relaxed.h"

#include <string.h>

// It lands at t = 1 with speed 10, brakes at k / m - g = 40, and turns 1.25 deep after 0.25.
static void a_ball_dives_into_a_soft_floor(void **state) {
    (void)state;
    run run = relaxed_start(NULL, "time: 9\ngravity: [0, -10]\nstiffness: 100\n"
                                  "walls: [[[0, 0], [1, 0]]]\n"
                                  "balls: [{position: [0, 5.5], radius: 0.5, mass: 2}]");
    for (int i = 1; i < 50; i++) {
        double t = 0.01 * i;
        carom_summary summary = run_to(run, 1 + t);
        assert_state(run_ball(run, 0), 0, 0.5 - 10 * t + 20 * t * t, 0, -10 + 40 * t, 1e-9);
        assert_near(summary.energy.end, 110, 1e-8);
        assert_near(summary.energy.lost, 0, 1e-8);
    }
    carom_summary summary = run_to(run, 25);
    assert_state(run_ball(run, 0), 0, 5.5, 0, 0, 1e-7);
    assert_int_equal(summary.bounces, 10);
    assert_int_equal(summary.crossings, 20);
    run_close(run);
}

static void a_floor_weaker_than_a_ball_lets_it_through(void **state) {
    (void)state;
    run run = relaxed_start(NULL, "time: 9\ngravity: [0, -10]\nstiffness: 12\n"
                                  "walls: [[[0, 0], [1, 0]]]\n"
                                  "balls: [{position: [0, 0.1], radius: 0.1, mass: 2},\n"
                                  "        {position: [1, 0.1], radius: 0.1, mass: 1}]");
    run_to(run, 3);
    assert_state(run_ball(run, 0), 0, 0.1 - 18, 0, -12, 0.03);
    assert_state(run_ball(run, 1), 1, 0.1, 0, 0, 2e-4);
    run_close(run);
}

// Each ball that is in the floor gets k, and the floor takes no energy. So a column of weight 6
// sinks to the depth d at which 6 d = k (d + (d - 2) + ...), over the balls that are in it.
static void a_column_sinks_until_the_floor_bears_it(void **state) {
    (void)state;
    const double stiffnesses[] = {1e12, 6.3, 5.7, 2.5};
    const double depths[] = {0, 0, 11.4 / 5.4, 7.5};
    for (int i = 0; i < 4; i++) {
        scene_text balls = {0};
        for (int ball = 0; ball < 6; ball++) {
            scene_text_add(&balls, "- {position: [0, %d], radius: 1, mass: 1}\n", 1 + 2 * ball);
        }
        double k = stiffnesses[i];
        run run = relaxed_start(NULL,
                                "time: 9\ngravity: [0, -1]\nrestitution: {balls: 0.3}\n"
                                "room: {box: [3, 40], center: [0, 20], stiffness: %g}\nballs:\n%s",
                                k, balls.text);
        double lowest = 1;
        for (int tenths = 1; tenths < 200; tenths++) {
            run_to(run, 0.1 * tenths);
            lowest = lesser(lowest, run_ball(run, 0).position.y);
        }
        // It falls for the first step, by 0.003, and a floor that is barely strong enough has only
        // k - 6 to stop that.
        double first_fall = k > 6 ? 0.003 * k / (k - 6) : 0;
        assert_near(1 - lowest, depths[i], 0.002 + first_fall + 0.02 * depths[i]);
        run_close(run);
    }
}

static void a_lone_ball_moves_as_with_the_event_solver(void **state) {
    (void)state;
    const char *walls[] = {
        "room: {regular: 5}",
        "room: {circle: 1}",
        "room: {regular: 5, spin: 0.7}",
        "room: {regular: 40, shrink: 0.1}",
        "room: {vertices: [[-1, -1], [1, -1], [1, 1], [0.5, 0.3], [-1, 1]]}",
        "room: {vertices: [[-1, -1], [1, -1], [1, 1], [0.5, 1.2 - t], [-1, 1]]}",
        "room: {box: [2, 2], stiffness: hard}\nobstacles: [{circle: 0.2, center: [0.6, 0.3]}]",
        "room: {box: [2, 2]}\nobstacles: [{regular: 3, radius: 0.2, center: [0.6, 0.3]}]",
        "room: {box: [2, 2]}\nobstacles: [{segment: [[0.97, -1], [0.97, 1]]}]",
    };
    const double stiffnesses[] = {8, 300, 1e5};
    for (size_t i = 0; i < sizeof walls / sizeof *walls; i++) {
        for (int j = 0; j < 6; j++) {
            scene_text scene = {0};
            scene_text_add(&scene,
                           "time: 1.6\ngravity: [0, -0.5]\nstiffness: %g\n%s\nballs:\n"
                           "- {position: [0.1, 0.1], velocity: [1.5, 0.8], radius: %g, mass: 1}\n",
                           stiffnesses[j / 2], walls[i], j % 2 * 0.05);
            trial exact = trial_of("%s", scene.text);
            trial stepped = trial_of("%ssolver: relax", scene.text);
            assert_near(norm(sub(stepped.ball.position, exact.ball.position)), 0, 1e-3);
            assert_near(stepped.summary.energy.work, exact.summary.energy.work, 0.01);
            assert_int_equal(stepped.summary.bounces, exact.summary.bounces);
        }
    }
}

static void a_gas_keeps_its_energy_at_any_stiffness(void **state) {
    (void)state;
    for (int power = 1; power <= 13; power += 2) {
        run run = relaxed_start(NULL,
                                "time: 9\nstiffness: 1e%d\nroom: {regular: 7}\n"
                                "obstacles: [{circle: 0.1, center: [-0.4, 0]},\n"
                                "            {regular: 4, radius: 0.2, center: [0.4, 0]}]\n"
                                "balls: [{count: 60, radius: 0.04, mass: 1, speed: 1}]",
                                power);
        for (int i = 1; i <= 50; i++) {
            assert_near(run_to(run, 0.4 * i).energy.end, 30, 0.15);
        }
        run_close(run);
    }
}

// Elastic balls lose nothing, so their energy changes by the walls' work alone.
static void moving_walls_balance_the_ledger_at_any_stiffness(void **state) {
    (void)state;
    const char *walls[] = {
        "room: {circle: 1, scale: 1 + 0.1*sin(3*t)}",
        "room: {regular: 30}\nobstacles: [{regular: 3, radius: 0.15, spin: 2}]",
        "room: {vertices: [[-1, -1], [0, -1 + 0.5*sin(3*t)], [1, -1], [1, 1], [-1, 1]]}"};
    for (int i = 0; i < 3; i++) {
        for (int power = 1; power <= 13; power += 3) {
            run run = relaxed_start(NULL,
                                    "time: 3\ngravity: [0, -10]\nstiffness: 3e%d\n%s\nballs:\n"
                                    "- {count: 40, radius: 0.03, mass: 1, speed: 2,\n"
                                    "   region: [[-0.6, 0.25], [0.6, 0.75]]}",
                                    power, walls[i]);
            carom_ledger energy = run_to(run, 3).energy;
            assert_near(energy.lost, 0, 0.01 * energy.kinetic);
            run_close(run);
        }
    }
}

static carom_summary squeezed_in(const char *room, double stiffness) {
    return trial_of("{time: 1.5, solver: relax, stiffness: %g, room: {%s, shrink: 0.5},\n"
                    "balls: [{position: [0, 0], radius: 0.2, mass: 1}]}",
                    stiffness, room)
        .summary;
}

// The room has an inradius of 0.125 by the end, so a ball at the centre is 0.075 deep in each
// wall, and all of that energy is the walls' work.
static void walls_that_close_on_a_ball_do_work(void **state) {
    (void)state;
    for (int power = 2; power <= 10; power += 4) {
        double k = pow(10, power);
        carom_ledger energy = squeezed_in("regular: 3", k).energy;
        assert_near(energy.end, 3 * k * 0.075, 1e-4 * k);
        assert_near(energy.work, 3 * k * 0.075, 5e-4 * k);
    }
}

// At the very centre the wall's force has no direction, so every solver stops there.
static void a_soft_circle_crushes_a_ball_at_its_centre(void **state) {
    (void)state;
    run run = relaxed_start(NULL, "time: 2\nstiffness: 100\nroom: {circle: 0.5, shrink: 0.5}\n"
                                  "balls: [{position: [0, 0], radius: 0.2, mass: 1}]");
    carom_error error = {0};
    assert_false(carom_simulation_advance(run.simulation, 1.5, &error));
    assert_int_equal(error.status, CAROM_CUT_SHORT);
    assert_non_null(strstr(error.message, "at t = 1.2,"));
    run_close(run);
}

static void a_ball_circles_in_a_room_smaller_than_itself(void **state) {
    (void)state;
    trial run = trial_of("{time: 1.5, solver: relax, stiffness: 1e6,\n"
                         "room: {circle: 0.5, shrink: 0.5}, balls: [{position: [0.1, 0.05],\n"
                         "velocity: [0.3, 0.5], radius: 0.2, mass: 1}]}");
    assert_near(run.summary.energy.lost, 0, 0.01 * run.summary.energy.work);
    assert_near(cross(run.ball.position, run.ball.velocity), 0.035, 1e-4);
}

static void a_pile_in_stiff_walls_rests_as_between_mirrors(void **state) {
    (void)state;
    for (int power = 3; power <= 15; power += 3) {
        run run = relaxed_start(NULL,
                                "time: 9\ngravity: [0, -10]\nrestitution: {balls: 0.3}\n"
                                "stiffness: 1e%d\nroom: {vertices: [[0, -2], [1, 1], [-1, 1]]}\n"
                                "balls: [{count: 60, radius: [0.04, 0.07], mass: 1, speed: 1}]",
                                power);
        carom_summary summary = run_to(run, 30);
        // The walls are elastic, so a loose ball may go on hopping.
        assert_near(summary.energy.kinetic, 0, 1e-3 * summary.energy.lost);
        assert_true(summary.worst_overlap < 0.05);
        for (size_t i = 0; i < run.count; i++) {
            carom_ball ball = run_ball(run, i);
            double gap = (ball.position.y + 2 - 3 * fabs(ball.position.x)) / sqrt(10);
            assert_true(gap > 0.99 * ball.radius);
        }
        run_close(run);
    }
}

// The row is 0.8 long and the room ends 0.7 wide, so the two depths add up to 0.1.
static void a_squeezed_row_takes_the_energy_of_its_depth(void **state) {
    (void)state;
    for (int power = 2; power <= 6; power += 2) {
        double k = pow(10, power);
        carom_ledger energy = trial_of("{time: 2, stiffness: %g, restitution: {balls: 0.3},\n"
                                       "room: {box: [1, 1], scale: 1 - 0.15*t},\n"
                                       "balls: [{position: [-0.21, 0], radius: 0.2, mass: 1},\n"
                                       "        {position: [0.21, 0], radius: 0.2, mass: 1}]}",
                                       k)
                                  .summary.energy;
        assert_near(energy.end, 0.1 * k, 0.0005 * k);
        assert_near(energy.work - energy.lost, 0.1 * k, 0.0005 * k);
        assert_true(energy.lost > 0 && energy.lost < 0.02 * energy.work);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_dives_into_a_soft_floor),
        cmocka_unit_test(a_floor_weaker_than_a_ball_lets_it_through),
        cmocka_unit_test(a_column_sinks_until_the_floor_bears_it),
        cmocka_unit_test(a_lone_ball_moves_as_with_the_event_solver),
        cmocka_unit_test(a_gas_keeps_its_energy_at_any_stiffness),
        cmocka_unit_test(moving_walls_balance_the_ledger_at_any_stiffness),
        cmocka_unit_test(walls_that_close_on_a_ball_do_work),
        cmocka_unit_test(a_soft_circle_crushes_a_ball_at_its_centre),
        cmocka_unit_test(a_ball_circles_in_a_room_smaller_than_itself),
        cmocka_unit_test(a_pile_in_stiff_walls_rests_as_between_mirrors),
        cmocka_unit_test(a_squeezed_row_takes_the_energy_of_its_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
