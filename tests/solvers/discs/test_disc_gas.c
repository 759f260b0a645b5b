// A gas of discs against statistical mechanics, with Boltzmann's constant 1.
#include "support/run.h"

#include <stdio.h>

// In two dimensions Maxwell's speeds give a kinetic energy that is exponential with mean T. The
// gas starts with one speed for all, and its light discs with a sixteenth of the others' energy.
static void a_mixture_reaches_maxwell_and_equipartition(void **state) {
    (void)state;
    enum { EACH = 400, SAMPLES = 100, BINS = 10 };
    run run = run_open("{room: {box: [40, 40]}, balls: [{count: 400, radius: 0.5, mass: 16, speed: "
                       "1}, {count: 400, radius: 0.3, mass: 1, speed: 1}]}",
                       NULL);
    double temperature = (8 + 0.5) / 2;
    double mean[2] = {0};
    double shares[2][BINS] = {{0}};
    for (int sample = 0; sample < SAMPLES; sample++) {
        run_to(run, 30 + 3 * sample);
        for (int i = 0; i < 2 * EACH; i++) {
            double energy = run_ball(run, i).energy;
            mean[i / EACH] += energy / (EACH * SAMPLES);
            shares[i / EACH][(int)(BINS * exp(-energy / temperature))] += 1.0 / (EACH * SAMPLES);
        }
    }
    for (int kind = 0; kind < 2; kind++) {
        assert_near(mean[kind] / temperature, 1, 4 / sqrt(EACH * SAMPLES));
        for (int bin = 0; bin < BINS; bin++) {
            assert_near(shares[kind][bin], 0.1, 4 * sqrt(0.1 * 0.9 / (EACH * SAMPLES)));
        }
    }
    run_close(run);
}

static void add_impulse(void *context, const carom_event *event) {
    if (event->kind == CAROM_BOUNCE) {
        bool is_side = fabs(event->position.x) > fabs(event->position.y);
        *(double *)context += 2 * fabs(is_side ? event->velocity.x : event->velocity.y);
    }
}

// Henderson's equation of state, P / (n T) = (1 + f^2 / 8) / (1 - f)^2 at packing fraction f, is
// good to 0.2% here. The walls gather a layer of discs that takes the density between the room's
// and that of the square open to the centres; half way is right to about 0.3% at this size.
static void wall_pressure_follows_the_equation_of_state(void **state) {
    (void)state;
    static const int sides[] = {120, 72};
    for (int i = 0; i < 2; i++) {
        char yaml[128];
        snprintf(yaml, sizeof yaml,
                 "{room: {box: [%d, %d]}, balls: [{count: 2000, radius: 0.5, mass: 1, speed: 1}]}",
                 sides[i], sides[i]);
        double impulse = 0;
        carom_simulation_options options = {.observer = {&impulse, add_impulse, NULL, NULL}};
        run run = run_open(yaml, &options);
        run_to(run, 50);
        impulse = 0;
        double span = 12.0 * sides[i];
        run_to(run, 50 + span);
        double pressure = impulse / (span * 4 * (sides[i] - 1));
        double density = 2000 / pow(sides[i] - 0.5, 2);
        double packing = density * M_PI / 4;
        double want = density * 0.5 * (1 + packing * packing / 8) / pow(1 - packing, 2);
        assert_near(pressure / want, 1, 0.015);
        run_close(run);
    }
}

static void an_open_cloud_keeps_momentum_and_flies_apart_for_ever(void **state) {
    (void)state;
    run run = run_open("{restitution: 0.7, balls: [{count: 500, region: [[0, 0], [40, 40]], "
                       "radius: [0.2, 0.8], speed: 1}]}",
                       NULL);
    carom_summary start = run_to(run, 0);
    carom_summary later = run_to(run, 100);
    assert_true(later.collisions > 1000);
    assert_near(later.angular_momentum, start.angular_momentum, 1e-10);
    carom_summary end = run_to(run, 1e15);
    assert_near(end.momentum.x, start.momentum.x, 1e-12);
    assert_near(end.momentum.y, start.momentum.y, 1e-12);
    assert_near(end.energy.drift, 0, 1e-13);
    run_close(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mixture_reaches_maxwell_and_equipartition),
        cmocka_unit_test(wall_pressure_follows_the_equation_of_state),
        cmocka_unit_test(an_open_cloud_keeps_momentum_and_flies_apart_for_ever),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
