// Steps change no impact and make no energy.
#include "support/check.h"
#include "support/relaxed.h"

#define ON_A_FLOOR "time: 1\ngravity: [0, -9.81]\nwalls: [[[-1, 0], [1, 0]]]\n"

// Each collision passes on (1 + e) / 2 of the speed.
static void a_cradle_obeys_its_restitution_at_any_speed_beside_a_stack(void **state) {
    (void)state;
    for (int power = 0; power > -4; power--) {
        double speed = pow(10, power);
        run run =
            relaxed_start(NULL,
                          ON_A_FLOOR "restitution: 0.99\nballs:\n"
                                     "- {position: [-0.21, 0.1], radius: 0.1, velocity: [%g, 0]}\n"
                                     "- {position: [0, 0.1], radius: 0.1}\n"
                                     "- {position: [0.2, 0.1], radius: 0.1}\n"
                                     "- {position: [-5, 0.1], radius: 0.1}\n"
                                     "- {position: [-5, 0.3], radius: 0.1}\n",
                          speed);
        run_to(run, 0.02 / speed);
        assert_near(run_ball(run, 2).velocity.x / speed, 0.995 * 0.995, 1e-9);
        run_close(run);
    }
}

static void the_loss_is_in_proportion_to_one_less_the_restitution(void **state) {
    (void)state;
    for (int power = 5; power <= 6; power++) {
        run run = relaxed_start(NULL,
                                "time: 1\ngravity: [0, -9.81]\nrestitution: 1 - 1e-%d\n"
                                "room: {box: [1, 1], center: [0, 0.5]}\n"
                                "balls: [{count: 10, radius: 0.1, mass: 1, speed: 1}]",
                                power);
        // Some 18,000 impacts each take 2 (1 - e) kT, with kT near 1.8.
        assert_near(run_to(run, 100).energy.lost * pow(10, power), 65000, 25000);
        run_close(run);
    }
}

// It lands at t = 0.452, at a speed of 4.4. Each contact may then be 4% of a radius deep.
static void a_dead_column_stays_down(void **state) {
    (void)state;
    const int counts[] = {5, 10, 20, 40, 80, 200};
    for (int k = 0; k < 6; k++) {
        int count = counts[k];
        scene_text balls = {0};
        for (int i = 0; i < count; i++) {
            scene_text_add(&balls, "- {position: [0, %g], radius: 0.05}\n", 1.05 + 0.1 * i);
        }
        run run = relaxed_start(NULL, ON_A_FLOOR "restitution: 0\nballs:\n%s", balls.text);
        for (int i = 60; i <= 120; i++) {
            run_to(run, 0.01 * i);
            assert_near(run_ball(run, (size_t)count - 1).position.y, 0.1 * count - 0.05,
                        0.04 * 0.05 * count);
            assert_true(run_ball(run, (size_t)count - 1).position.y < 0.1 * count - 0.049);
        }
        run_close(run);
    }
}

static void a_dead_row_leaves_at_one_speed(void **state) {
    (void)state;
    for (int trial = 0; trial < 3; trial++) {
        int count = trial % 2 ? 200 : 50;
        double gap = trial < 2 ? 0 : 0.01;
        scene_text balls = {0};
        for (int i = 1; i < count; i++) {
            scene_text_add(&balls, "- {position: [%.17g, 0], radius: 0.5}\n", i * (1 + gap));
        }
        run run = relaxed_start(NULL,
                                "time: 1\nrestitution: 0\nballs:\n%s"
                                "- {position: [-1, 0], velocity: [%d, 0], radius: 0.5}",
                                balls.text, count);
        run_to(run, 50);
        for (size_t i = 0; i < run.count; i++) {
            assert_near(run_ball(run, i).velocity.x, 1, 0.001);
        }
        run_close(run);
    }
}

static void a_heavy_disc_does_not_squash_light_ones(void **state) {
    (void)state;
    for (int mass = 100; mass <= 10000; mass *= 10) {
        run run = relaxed_start(
            NULL,
            "time: 1\ngravity: [0, -10]\nrestitution: 0.1\nroom: {box: [1, 2], center: [0.5, 1]}\n"
            "balls: [{count: 40, radius: 0.05, mass: 1, speed: 0, region: [[0, 0], [1, 0.6]]},\n"
            "        {position: [0.5, 1], radius: 0.2, mass: %d}]",
            mass);
        // It is still rolling about, and a blow may go deeper for a moment than its weight does.
        double mean = 0;
        for (int i = 1; i <= 20; i++) {
            double overlap = run_to(run, 5 + 0.25 * i).worst_overlap;
            assert_near(overlap, 0, 0.1);
            mean += overlap / 20;
        }
        assert_near(mean, 0, 0.04);
        run_close(run);
    }
}

// The ledger is off by no more than the hops.
static void random_scenes_make_no_energy(void **state) {
    (void)state;
    const char *restitutions[] = {"1", "0.999999", "{balls: 1, walls: 0.3}", "0.5", "0"};
    const char *rooms[] = {"box: [2, 2]", "circle: 1", "regular: 5, spin: 0.3",
                           "box: [2, 2], center: [0, 0.02*sin(20*t)]"};
    for (int seed = 0; seed < 40; seed++) {
        run run =
            relaxed_start(NULL,
                          "time: 1\nseed: %d\ngravity: [1, -9]\nrestitution: %s\nroom: {%s}\n"
                          "balls: [{count: %d, radius: [0.08, 0.15], mass: 1, speed: %d}]",
                          seed, restitutions[seed % 5], rooms[seed % 4], 3 + seed / 3, seed % 3);
        for (int i = 1; i <= 30; i++) {
            carom_summary summary = run_to(run, 0.2 * i);
            carom_ledger energy = summary.energy;
            assert_true(energy.lost >= 0);
            assert_near(energy.end + energy.lost, energy.start + energy.work,
                        0.05 * (double)run.count);
            assert_near(summary.worst_overlap, 0, 0.3);
        }
        run_close(run);
    }
}

static void check_event(void *context, const carom_event *event) {
    carom_event *last = context;
    assert_true(event->time >= last->time);
    assert_near(norm(sub(sub(event->velocity, event->incoming_velocity), event->impulse)), 0,
                1e-12);
    *last = *event;
}

static void a_pile_lists_its_impacts_in_order_and_its_clone_follows(void **state) {
    (void)state;
    carom_event last = {0};
    run run =
        relaxed_start(&(carom_simulation_options){.observer = {&last, .on_event = check_event}},
                      "time: 1\ngravity: [0, -10]\nrestitution: 0.5\nroom: {box: [1, 2]}\n"
                      "balls: [{count: 60, radius: 0.06, mass: 1, speed: 1}]");
    run_to(run, 0.7);
    assert_true(last.time > 0.6);
    carom_simulation *clone = carom_simulation_clone(run.simulation, NULL, NULL);
    assert_non_null(clone);
    assert_true(carom_simulation_advance(clone, 5, NULL));
    run_to(run, 5);
    for (size_t i = 0; i < run.count; i++) {
        assert_same_state(carom_simulation_ball(clone, i), run_ball(run, i), 0);
    }
    carom_simulation_destroy(clone);

    // A ball that is lifted out of the pile falls freely.
    assert_true(carom_simulation_set_ball(run.simulation, 0, (vec2){0, 0.9}, (vec2){0, 0}, NULL));
    run_to(run, 5.2);
    assert_state(run_ball(run, 0), 0, 0.7, 0, -2, 1e-9);
    run_close(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cradle_obeys_its_restitution_at_any_speed_beside_a_stack),
        cmocka_unit_test(the_loss_is_in_proportion_to_one_less_the_restitution),
        cmocka_unit_test(a_dead_column_stays_down),
        cmocka_unit_test(a_dead_row_leaves_at_one_speed),
        cmocka_unit_test(a_heavy_disc_does_not_squash_light_ones),
        cmocka_unit_test(random_scenes_make_no_energy),
        cmocka_unit_test(a_pile_lists_its_impacts_in_order_and_its_clone_follows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
