// Every solver against the 40-digit references in tests/cases, and against theory.
#include "support/check.h"
#include "support/trial.h"

#define START "balls: [{position: [0.1, 0.05], velocity: [0.8, 0.6]}]\n"

typedef struct reference {
    const char *scene;
    double x, y, vx, vy;
    int crossings;
    bool has_closed_form;
} reference;

static const reference REFERENCES[] = {
    {"time: 10\nstiffness: 100\nroom: {regular: 3, angle: pi/2}\n" START, 0.18091715951176877,
     0.54471229744348775, 0.8, -0.6, 26, true},
    {"time: 10\nstiffness: 100\nroom: {regular: 8, spin: 0.5}\n" START, -0.19871050867706901,
     -0.35161382714282554, 0.1349567553522558, -1.1088654335827316, 10, true},
    {"time: 8\nstiffness: 50\nroom: {regular: 5, shrink: 0.05}\n" START, -0.48498056847936476,
     -0.1011532266817119, 0.68301911217958855, -1.5033012474300615, 22, true},
    {"time: 10\nstiffness: 1\nroom: {vertices: [[0, 0], [0.6, 0.1], [0.2, 0.5]]}\n"
     "balls: [{position: [1.5, 1], velocity: [0, 0.3]}]\n",
     -0.4379072028160298, -0.53422933902819237, -0.043697412799886949, -1.1434068093936892, 9,
     true},
    {"time: 10\nstiffness: 100\n"
     "room: {vertices: [[0, 1 - 0.01*t], [-sqrt(3)/2, -0.5], [sqrt(3)/2, -0.5]]}\n" START,
     -0.34956547472624501, -0.02911434918525678, -0.79979621844047042, -0.66782909121454745, 26,
     false},
    {"time: 8\nstiffness: 100\nroom: {regular: 6, angle: sin(t)/2, scale: 1 + sin(2*t)/10}\n" START,
     -0.055838036038120407, 0.082824453058862813, -0.97684193763144861, -0.10108562743358513, 10,
     false},
};

// A step's error is held to 1e-12. The lower the order, the more steps add theirs up.
static const struct {
    const char *name;
    double tolerance;
} STEPPERS[] = {{"rk8pd", 1e-11}, {"rkf45", 1e-10},  {"rkck", 1e-10},  {"rk4", 1e-9},
                {"rk2", 1e-9},    {"msadams", 1e-8}, {"taylor", 1e-11}};

static void check(const reference *reference, const char *solver, double tolerance) {
    trial run = trial_of("solver: %s\n%s", solver, reference->scene);
    assert_state(run.ball, reference->x, reference->y, reference->vx, reference->vy, tolerance);
    assert_int_equal(run.summary.crossings, reference->crossings);
    assert_near(run.summary.energy.drift, 0, tolerance);
}

static void steppers_match_the_references(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof REFERENCES / sizeof *REFERENCES; i++) {
        for (size_t j = 0; j < sizeof STEPPERS / sizeof *STEPPERS; j++) {
            check(&REFERENCES[i], STEPPERS[j].name, STEPPERS[j].tolerance);
        }
        if (REFERENCES[i].has_closed_form) {
            check(&REFERENCES[i], "exact", 1e-11);
        }
    }
}

// Outside a soft circle the pull k is central, so m v^2 / r = k gives a circular orbit.
static double orbit_error(const char *solver, double tolerance) {
    trial run = trial_of("time: 10\nsolver: %s\ntolerance: %g\nstiffness: 2\nroom: {circle: 1}\n"
                         "balls: [{position: [2, 0], velocity: [0, 2]}]\n",
                         solver, tolerance);
    return norm(sub(run.ball.position, (vec2){2 * cos(10), 2 * sin(10)}));
}

static void the_tolerance_controls_the_error(void **state) {
    (void)state;
    for (size_t j = 0; j < sizeof STEPPERS / sizeof *STEPPERS; j++) {
        double tight = orbit_error(STEPPERS[j].name, 1e-12);
        assert_near(tight, 0, STEPPERS[j].tolerance);
        // A flight is so short that rk8pd flies it to rounding error at any tolerance.
        assert_true(j == 0 || orbit_error(STEPPERS[j].name, 1e-5) > 100 * tight);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steppers_match_the_references),
        cmocka_unit_test(the_tolerance_controls_the_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
