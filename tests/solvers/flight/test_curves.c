// Curved walls against what theory says of them. An argument sets the rays in Penrose's room.
#include "support/run.h"

#include <carom/walls.h>

#include <stdlib.h>

#define RAY "balls: [{position: [0.1, 0.05], velocity: [0.8, 0.6]}]\n"
#define PERIMETER 9.688448220547676 // of the ellipse [2, 1]: 8 E(3/4)

static void check_measures(const char *shape, double time, double area, double perimeter) {
    scene_text text = {0};
    scene_text_add(&text, "obstacles: [{%s}]\nballs: [{position: [99, 0]}]", shape);
    carom_scene *scene = trial_scene(text.text);
    carom_walls *walls = carom_walls_create(scene, NULL);
    size_t count = 0;
    const carom_outline *outline = carom_walls_at(walls, time, 0, &count, NULL);
    assert_int_equal(count, 1);
    assert_int_equal(outline->wall_count, 1);
    assert_near(outline->area, area, 1e-13);
    assert_near(outline->perimeter, perimeter, 1e-13);
    carom_walls_destroy(walls);
    carom_scene_destroy(scene);
}

static void areas_and_perimeters(void **state) {
    (void)state;
    check_measures("ellipse: [2, 1], angle: 1, center: [3, 4]", 0, 2 * M_PI, PERIMETER);
    check_measures("ellipse: [1 + t, 1]", 1, 2 * M_PI, PERIMETER);
    check_measures("polar: 1 + cos(u)", 0, 1.5 * M_PI, 8);
    check_measures("curve: {x: cos(u)^3, y: -sin(u)^3}", 0, 3 * M_PI / 8, 6);
    check_measures("polar: 1/(abs(cos(u)) + abs(sin(u)))", 0, 2, 4 * M_SQRT2);
    check_measures("curve: {x: u - sin(u), y: cos(u)}", 0, 0, 16); // both faces of a cycloid
}

static double product_about_foci(carom_ball ball) {
    return cross(sub(ball.position, (vec2){sqrt(3), 0}), ball.velocity) *
           cross(add(ball.position, (vec2){sqrt(3), 0}), ball.velocity);
}

static void an_ellipse_keeps_the_product_of_its_angular_momenta(void **state) {
    (void)state;
    static const char *const rooms[] = {"ellipse: [2, 1]", "polar: 2/sqrt(1 + 3*sin(u)^2)"};
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        scene_text text = {0};
        scene_text_add(&text, "room: {%s}\n" RAY, rooms[i]);
        run run = run_open(text.text, &(carom_simulation_options){.bounce_limit = 1000000});
        double first = product_about_foci(run_ball(run, 0));
        assert_int_equal(run_to(run, 1e7).bounces, 1000000);
        assert_near(product_about_foci(run_ball(run, 0)), first, 1e-9);
        run_close(run);
    }
}

static void one_motion_has_many_descriptions(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {"room: {ellipse: [2, 1]}", "room: {curve: {x: 2*sin(u), y: cos(u)}}"},
        {"room: {ellipse: [2, 1]}", "room: {path: M 2 0 A 2 1 0 0 1 -2 0 A 2 1 0 0 1 2 0 Z}"},
        {"room: {circle: 1.5, shrink: 0.01}", "room: {polar: 1.5*(1 - 0.01*t)}"},
        {"room: {polar: 1 + 0.1*cos(3*u), spin: 0.2}", "room: {polar: 1 + 0.1*cos(3*u - 0.6*t)}"},
        {"room: {ellipse: [2, 1], scale: 1 + abs(sin(t))/9}",
         "room: {ellipse: [2 + abs(sin(t))/4.5, 1 + abs(sin(t))/9]}"},
        {"room: {ellipse: [2, 1]}", "room: {ellipse: [2 + sin(t), 1]}\nstill: true"},
        {"room: {ellipse: [2, 1]}\ngravity: [0, -0.2]", "room: {ellipse: [2, 1]}\npotential: y/5"},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(pairs); i++) {
        trial ends[2];
        for (int j = 0; j < 2; j++) {
            ends[j] = trial_of("time: 12\nstiffness: hard\n%s\nballs: [{position: [0.1, 0.2], "
                               "velocity: [0.8, 0.6], radius: %g}]",
                               pairs[i / 2][j], i % 2 ? 0.15 : 0);
        }
        assert_true(ends[0].summary.bounces >= 3);
        assert_same_state(ends[0].ball, ends[1].ball, 1e-9);
    }
}

// The graph of a half circle has no derivative at its ends. The motion is chaotic, so it is brief.
static void two_halves_make_a_circle(void **state) {
    (void)state;
    const char *fall = "time: 6\ngravity: [0, -2]\nstiffness: hard\n" RAY;
    trial halves = trial_of("obstacles: [{curve: {x: u, y: -sqrt(1 - u^2), from: -1, to: 1}}, "
                            "{curve: {x: cos(u), y: sin(u), from: 100*pi, to: 101*pi}}]\n%s",
                            fall);
    assert_same_state(halves.ball, trial_of("room: {circle: 1}\n%s", fall).ball, 1e-9);
}

// It flies on along the tangent at the inflection of y = -x^3, which is the x axis.
static void a_slide_ends_at_an_inflection(void **state) {
    (void)state;
    trial end = trial_of("time: 3\nobstacles: [{curve: {x: u, y: -u^3, from: -1, to: 1}}]\n"
                         "restitution: 0\nballs: [{position: [-0.5, 0.2], velocity: [0, -1]}]");
    assert_near(end.ball.position.y, 0, 1e-9);
    assert_near(end.ball.velocity.x, 0.6, 1e-9);
}

// Its period is 4 pi sqrt(a / g) at any amplitude. The cycloid ends in cusps.
static void a_slide_on_a_cycloid_is_isochronous(void **state) {
    (void)state;
    static const double starts[] = {0.01, 1, 3};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        double u = starts[i];
        trial end = trial_of("time: 2*pi\ngravity: [0, -1]\nrestitution: 0\n"
                             "obstacles: [{curve: {x: u - sin(u), y: cos(u)}}]\n"
                             "balls: [{position: [%.17g, %.17g], velocity: [0, 0]}]",
                             u - sin(u) + 1e-13, cos(u) + 1e-13);
        assert_state(end.ball, 2 * M_PI - u + sin(u), cos(u), 0, 0, 1e-6);
    }
}

static void a_tangent_ray_slides_round_a_hollow_and_passes_a_bulge(void **state) {
    (void)state;
    const char *ray = "balls: [{position: [0, 1], velocity: [1, 0]}]";
    assert_state(trial_of("time: %.17g\nroom: {ellipse: [2, 1]}\n%s", 1.5 * PERIMETER, ray).ball, 0,
                 -1, -1, 0, 1e-10);
    trial past = trial_of("time: 4\nobstacles: [{polar: 1 + 0.3*cos(u)}]\n"
                          "balls: [{position: [1.3, -2], velocity: [0, 1]}]");
    assert_state(past.ball, 1.3, 2, 0, 1, 1e-14);
}

// A circle of radius r > b^2 / a touches the ellipse twice, from x = c sqrt(1 - r^2 / b^2). One
// that fits the end exactly swings through it.
static void a_disc_comes_to_rest_in_a_bend_that_is_too_tight(void **state) {
    (void)state;
    static const double radii[] = {0.55, 0.8, 0.95};
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        trial end =
            trial_of("time: 60\ngravity: [1, 0]\nrestitution: 0.2\nroom: {ellipse: [2, 1]}\n"
                     "balls: [{position: [0, 0], velocity: [0, 0], radius: %g}]",
                     radii[i]);
        assert_state(end.ball, sqrt(3 - 3 * radii[i] * radii[i]), 0, 0, 0, 1e-12);
    }
    trial swing = trial_of("time: 3\ngravity: [1, 0]\nrestitution: 0\nroom: {ellipse: [2, 1]}\n"
                           "balls: [{position: [0, 0], velocity: [1, 0.3], radius: 0.5}]");
    assert_near(swing.summary.energy.drift, 0, 1e-8);
    assert_true(norm(swing.ball.velocity) > 0.1);
}

static void cusps_hold_a_point(void **state) {
    (void)state;
    trial back = trial_of("time: 3\nobstacles: [{polar: 1 + cos(u)}]\n"
                          "balls: [{position: [-2, 0], velocity: [1, 0]}]");
    assert_state(back.ball, -1, 0, -1, 0, 1e-8);
    trial end = trial_of("time: 30\ngravity: [0, -1]\nrestitution: 0.3\n"
                         "room: {curve: {x: cos(u)^3, y: sin(u)^3}}\n"
                         "balls: [{position: [0.01, 0], velocity: [0, 0]}]");
    assert_state(end.ball, 0, -1, 0, 0, 1e-8);
}

static void the_tip_of_a_spike_gives_a_point_back(void **state) {
    (void)state;
    trial end =
        trial_of("time: 1\nrestitution: 0.5\nballs: [{position: [0.4, 0], velocity: [-1, 0]}]\n"
                 "room: {polar: (1 + 0.1*sin(t))*(1 + cos(u)), spin: 0.1}");
    // The spike has turned by 0.04, and the point may glance off one face first.
    assert_near(norm(end.ball.velocity), 0.5, 0.04 * 0.04);
    assert_near(end.ball.position.x, 0.3, 0.04 * 0.04);
}

// In an ellipse it comes to rest at sqrt((b^2 - a^2) (a^2 - r^2)) / a from the center.
static void a_bend_that_shrinks_past_a_disc_lifts_it_out(void **state) {
    (void)state;
    static const char start[] = "time: 12\ngravity: [-1, -1]\nrestitution: 0\n"
                                "balls: [{position: [-0.7, -0.7], radius: 0.3}]";
    trial corner = trial_of(
        "%s\nroom: {path: M -2 -1.5 a .5 .5 0 0 1 .5 -.5 H 2 V 2 H -2 Z, shrink: 0.05}", start);
    assert_state(corner.ball, -0.5, -0.5, 0.1, 0.1, 1e-9);
    trial bowl = trial_of("%s\nroom: {ellipse: [1, 2], angle: -45deg, shrink: 0.05}", start);
    assert_near(norm(bowl.ball.position), sqrt(0.21), 1e-9);
}

// The disc is only just too large for the troughs, so it touches both sides of one close together.
static void a_travelling_wave_is_a_rigid_one_that_moves(void **state) {
    (void)state;
    static const char *const waves[] = {
        "y: 0.2018*cos(5*u - 0.135*t), from: -1, to: 0}",
        "y: 0.2018*cos(5*u), from: -1, to: 0}, center: [0.027*t, 0]"};
    carom_ball ends[2];
    for (int i = 0; i < 2; i++) {
        ends[i] =
            trial_of("time: 1.3\nrestitution: 0\nobstacles: [{curve: {x: u, %s}]\n"
                     "balls: [{position: [0, 1], velocity: [-0.508, -0.861], radius: 0.1987}]",
                     waves[i])
                .ball;
    }
    assert_same_state(ends[0], ends[1], 1e-9);
}

static void a_disc_settles_in_a_trough_that_travels(void **state) {
    (void)state;
    static const char *const waves[] = {"y: 0.242*cos(5*u - 0.5*t), from: 0, to: 2}",
                                        "y: 0.242*cos(5*u), from: 0, to: 2}, center: [0.1*t, 0]"};
    trial ends[2];
    for (int i = 0; i < 2; i++) {
        ends[i] = trial_of("time: 6\nrestitution: 0\ngravity: [0, -2]\ndrag: 2\n"
                           "obstacles: [{curve: {x: u, %s}]\n"
                           "balls: [{position: [0.62, 0], velocity: [0.1, 0], radius: 0.17}]",
                           waves[i]);
        assert_true(ends[i].summary.energy.drift < 1e-10);
    }
    assert_same_state(ends[0].ball, ends[1].ball, 1e-9);
    assert_near(ends[0].ball.velocity.x, 0.1, 1e-9);
}

static void a_disc_lies_still_on_a_spike_that_deforms(void **state) {
    (void)state;
    trial end =
        trial_of("time: 15\nrestitution: 0\nroom: {polar: 0.6*(1 + 0.07*sin(t))*(1 + cos(u))}\n"
                 "balls: [{position: [0.4, 0], velocity: [-1, 0], radius: 0.1}]");
    assert_state(end.ball, 0.1, 0, 0, 0, 1e-13);
}

static void a_half_circle_leaves_a_disc_no_way_out(void **state) {
    (void)state;
    run run = run_open("{seed: 3, restitution: 0.8, balls: [{count: 2, radius: 0.1, speed: 1}],\n"
                       "room: {vertices: [[-1,-1], [1,-1,1], [1,1], [-1,1,1]], shrink: 0.01}}",
                       NULL);
    carom_error error = {0};
    assert_false(carom_simulation_advance(run.simulation, 99, &error));
    assert_int_equal(error.status, CAROM_CUT_SHORT);
    assert_near(carom_simulation_summary(run.simulation).time, 90, 0.01);
    run_close(run);
}

static void a_curve_that_stops_closing_crushes_no_disc(void **state) {
    (void)state;
    run run = run_open("room: {ellipse: [2, 'max(1 - t/20, 0.2002)']}\n"
                       "balls: [{position: [0, 0], velocity: [0, 1], radius: 0.2}]",
                       NULL);
    run_to(run, 15.9961);
    // Speed times free width is an adiabatic invariant.
    assert_near(norm(run_ball(run, 0).velocity) * 0.0002, 0.8, 0.05);
    run_close(run);
}

static void a_pile_settles_in_a_bowl(void **state) {
    (void)state;
    static const char *const axes[] = {"1", "1 + 0.1*sin(t)"};
    for (int i = 0; i < 2; i++) {
        scene_text text = {0};
        scene_text_add(&text,
                       "gravity: [0, -1]\nrestitution: 0.3\nroom: {ellipse: [2, %s]}\n"
                       "balls: [{count: 30, radius: 0.12}]",
                       axes[i]);
        run run = run_open(text.text, NULL);
        assert_true(run_to(run, 2 * M_PI).has_steps);
        for (size_t ball = 0; ball < run.count; ball++) {
            vec2 foot = sub(run_ball(run, ball).position, (vec2){0, 0.119});
            assert_true(hypot(foot.x / 2, foot.y) < 1 && foot.y < 0.3);
        }
        run_close(run);
    }
}

static void keep_event(void *context, const carom_event *event) {
    *(carom_event *)context = *event;
}

static void sections_count_the_length_along_a_curve(void **state) {
    (void)state;
    carom_event last = {0};
    carom_observer observer = {&last, .on_event = keep_event};
    trial_watched(
        "time: 1.5\nroom: {ellipse: [2, 1]}\nballs: [{position: [0, 0], velocity: [0, -1]}]",
        &observer);
    assert_near(last.arc_length, 0.75 * PERIMETER, 1e-13);
    trial_watched("time: 1.5\nroom: {polar: 1 + cos(u)}\nballs: [{position: [0.1*cos(1), "
                  "0.1*sin(1)], direction: 1}]",
                  &observer);
    assert_near(last.arc_length, 4 * sin(0.5), 1e-13);
    assert_near(fabs(last.sine), sin(0.5), 1e-13);
    assert_int_equal(last.other, 0);
}

static int penrose_rays = 20000;

static void count_in_pockets(void *context, const carom_event *event) {
    *(int *)context += fabs(event->position.x) > 4 + 1e-9 && fabs(event->position.y) < 2;
}

static void no_ray_enters_the_pockets_of_penrose(void **state) {
    (void)state;
    scene_text text = {0};
    scene_text_add(&text,
                   "time: 60\nroom:\n  path: M 5 2 A 5 3 0 0 1 -5 2 V 0.6 H -4 V 2 "
                   "A 1.5 2 0 0 0 -4 -2 V -0.6 H -5 V -2 A 5 3 0 0 1 5 -2 V -0.6 H 4 V -2 "
                   "A 1.5 2 0 0 0 4 2 V 0.6 H 5 Z\n"
                   "balls: [{count: %d, position: [0.7, 0.4], fan: [0, 2*pi]}]",
                   penrose_rays);
    int lit = 0;
    trial end = trial_watched(text.text, &(carom_observer){&lit, .on_event = count_in_pockets});
    assert_true(end.summary.bounces > 8 * (int64_t)penrose_rays);
    assert_int_equal(lit, 0);
}

static void a_late_clock_loses_no_ball(void **state) {
    (void)state;
    trial end =
        trial_of("start: 1e7\ntime: 1e7 + 200\nroom: {box: [2, 2]}\nstiffness: hard\n"
                 "obstacles: [{curve: {x: u, y: sin(3*t)*u^2/9 - 0.2, from: -2, to: 2}}]\n" RAY);
    assert_true(end.summary.bounces > 50);
    assert_true(end.ball.position.y >
                sin(3 * end.summary.time) * pow(end.ball.position.x, 2) / 9 - 0.2);
}

static void faults_are_named_with_their_place(void **state) {
    (void)state;
    static const char *const faults[][2] = {
        {"polar: 1 + 2*cos(u)", "crosses or touches itself at (0, 0)"},
        {"curve: {x: 1 + sin(u), y: 2 + sin(2*u)}", "crosses or touches itself at (1, 2)"},
        {"polar: 1 + u/10", "room.polar: does not close"},
        {"polar: 1 + t*u/10", "does not close at all times"},
        {"polar: 1/cos(u)", "grows without bound at u = 1.5707963"},
        {"polar: sqrt(cos(u))", "is not finite at u = 1.5707963"},
        {"polar: 'u < 1 ? 1 : 2'", "jumps at u = 1"},
        {"polar: 0", "has no length"},
        {"polar: 2 + abs(sin(u - t))", "a corner cannot travel"},
        {"ellipse: [2, -1]", "room.ellipse.1: must be positive"},
        {"ellipse: [2, 1], stiffness: 10", "always a mirror"},
        {"curve: {x: u, y: u, to: -1}", "'to' must be greater"},
        {"polar: 1 + t*cos(u)/10", "crosses itself at t = 10.0"},
        {"ellipse: [2, 1 - t/10]", "closes up and crosses itself at t = 9.99999"},
        {"ellipse: [2, 't < 3 ? 1 : 1.2']", "jumps at t = 3"},
        {"ellipse: [2, 1 + sqrt(3 - t)]", "is not finite at t = 3"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        scene_text text = {0};
        scene_text_add(&text,
                       "time: 20\nroom: {%s}\nballs: [{position: [0.5, 0], velocity: [1, 0]}]",
                       faults[i][0]);
        carom_error error = {0};
        carom_draft *draft = carom_draft_parse(text.text, "scene", &error);
        carom_scene *scene = carom_scene_create(draft, &error);
        carom_simulation *simulation = scene ? carom_simulation_create(scene, NULL, &error) : NULL;
        assert_false(simulation && carom_simulation_advance(simulation, 20, &error));
        assert_contains(error.message, faults[i][1]);
        carom_simulation_destroy(simulation);
        carom_scene_destroy(scene);
        carom_draft_destroy(draft);
    }
}

int main(int count, char **arguments) {
    penrose_rays = count == 2 ? (int)strtol(arguments[1], NULL, 10) : penrose_rays;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(areas_and_perimeters),
        cmocka_unit_test(an_ellipse_keeps_the_product_of_its_angular_momenta),
        cmocka_unit_test(one_motion_has_many_descriptions),
        cmocka_unit_test(two_halves_make_a_circle),
        cmocka_unit_test(a_slide_ends_at_an_inflection),
        cmocka_unit_test(a_slide_on_a_cycloid_is_isochronous),
        cmocka_unit_test(a_tangent_ray_slides_round_a_hollow_and_passes_a_bulge),
        cmocka_unit_test(a_disc_comes_to_rest_in_a_bend_that_is_too_tight),
        cmocka_unit_test(cusps_hold_a_point),
        cmocka_unit_test(the_tip_of_a_spike_gives_a_point_back),
        cmocka_unit_test(a_bend_that_shrinks_past_a_disc_lifts_it_out),
        cmocka_unit_test(a_travelling_wave_is_a_rigid_one_that_moves),
        cmocka_unit_test(a_disc_settles_in_a_trough_that_travels),
        cmocka_unit_test(a_disc_lies_still_on_a_spike_that_deforms),
        cmocka_unit_test(a_half_circle_leaves_a_disc_no_way_out),
        cmocka_unit_test(a_curve_that_stops_closing_crushes_no_disc),
        cmocka_unit_test(a_pile_settles_in_a_bowl),
        cmocka_unit_test(sections_count_the_length_along_a_curve),
        cmocka_unit_test(no_ray_enters_the_pockets_of_penrose),
        cmocka_unit_test(a_late_clock_loses_no_ball),
        cmocka_unit_test(faults_are_named_with_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
