// Poses, their bounds, and the end of a run.
#include "support/check.h"
#include "support/scenery.h"

#include <string.h>

static double sway(double t) {
    return 0.2 * sin(2 * t);
}

static double breath(double t) {
    return 1.5 + 0.9 * cos(3 * t);
}

static void a_late_turn_keeps_its_digits(void **state) {
    (void)state;
    scenery scenery = {0};
    scenery_add(&scenery, SHAPE_OUTLINE, unit_square, 4)->angle = (function_of_time){0.3, 0.7, 0};
    scenery_open(&scenery);
    random_stream stream = random_open(1, 0);
    double excess = 0;
    enum { TRIALS = 20000 };
    for (int i = 0; i < TRIALS; i++) {
        // A start of 26 bits, so that its products with the two halves of the spin are exact.
        instant start = {(double)(random_bits(&stream) >> 38) / 64, 1e-12};
        double ahead = random_between(&stream, 0, 0.5);
        const double parts[] = {(float)0.7 * start.high, (0.7 - (float)0.7) * start.high,
                                0.3 + 0.7 * (start.low + ahead)};
        vec2 turn = kinematics_pose(scenery.kinematics, 1, start, ahead).turn;
        excess += fma(turn.x, turn.x, -0.5) + fma(turn.y, turn.y, -0.5);
        for (int k = 0; k < 3; k++) {
            turn = unrotate((vec2){cos(parts[k]), sin(parts[k])}, turn);
        }
        assert_near(turn.x, 1, 1e-15);
        assert_near(turn.y, 0, 1e-15);
    }
    assert_near(excess / TRIALS, 0, 3e-18);
    scenery_close(&scenery);
}

// Values, rates and accelerations of the center's x and y, the angle and the scale.
typedef struct reading {
    double of[3][4];
} reading;

static reading read_body(kinematics *kinematics, int body, double start, double ahead) {
    pose now = kinematics_pose(kinematics, body, instant_at(start), ahead);
    vec2 turned = unrotate(kinematics_pose(kinematics, body, instant_at(start), 0).turn, now.turn);
    return (reading){{{now.center.x, now.center.y, atan2(turned.y, turned.x), now.scale},
                      {now.center_rate.x, now.center_rate.y, now.spin, now.scale_rate},
                      {now.center_accel.x, now.center_accel.y, now.spin_accel, now.scale_accel}}};
}

static void check_rates_and_bounds(kinematics *kinematics, int body, double start, double share) {
    const double h = 1e-5;
    pose_bounds bounds = kinematics_bounds(kinematics, body, instant_at(start));
    double ahead = share * lesser(bounds.span, 1);
    reading before = read_body(kinematics, body, start, ahead - h);
    reading now = read_body(kinematics, body, start, ahead);
    reading after = read_body(kinematics, body, start, ahead + h);
    for (int order = 0; order < 3; order++) {
        double slopes[4];
        for (int i = 0; i < 4; i++) {
            slopes[i] = (after.of[order][i] - before.of[order][i]) / (2 * h);
            if (order < 2) {
                assert_near(now.of[order + 1][i], slopes[i], 1e-6);
            }
        }
        assert_true(hypot(slopes[0], slopes[1]) <= bounds.center[order] + 1e-6);
        assert_true(fabs(slopes[2]) <= bounds.angle[order] + 1e-6);
        assert_true(fabs(slopes[3]) <= bounds.scale[order] + 1e-6);
    }
    assert_near(log2(now.of[0][3] / read_body(kinematics, body, start, 0).of[0][3]), 0, 1);
}

static void add_restless_square(scenery *scenery, unsigned motions) {
    shape *room = scenery_add(scenery, SHAPE_OUTLINE, unit_square, 4);
    function_of_time swaying = scenery_function(scenery, sway);
    room->copies[0] = (vec2){3, 4};
    room->center_x =
        (function_of_time){1, motions & 1 ? 0.3 : 0, motions & 2 ? swaying.function : 0};
    room->angle = (function_of_time){2, motions & 4 ? 0.8 : 0, motions & 8 ? swaying.function : 0};
    room->scale = motions & 16 ? scenery_function(scenery, breath) : (function_of_time){2, 0, 0};
    room->shrink = motions & 32 ? 0.1 : 0;
    room->vertices[2].x.rate = motions & 64 ? 0.2 : 0;
    room->vertices[2].y.function = motions & 128 ? swaying.function : 0;
    room->vertices[3].y.function = motions & 256 ? swaying.function : 0;
}

static void every_blend_of_motions_is_consistent(void **state) {
    (void)state;
    random_stream stream = random_open(2, 0);
    for (unsigned motions = 0; motions < 512; motions++) {
        scenery scenery = {0};
        add_restless_square(&scenery, motions);
        scenery_open(&scenery);
        for (int i = 0; i < 40; i++) {
            const wall *wall = &scenery.world->walls[i % 4];
            double t = random_between(&stream, 0, 8);
            check_rates_and_bounds(scenery.kinematics, wall->body, t,
                                   random_between(&stream, 0, 1));
            pose pose = kinematics_pose(scenery.kinematics, wall->body, instant_at(t), 0);
            vec2 from = kinematics_vertex(scenery.kinematics, 0, wall->number, t);
            vec2 to = kinematics_vertex(scenery.kinematics, 0, (wall->number + 1) % 4, t);
            assert_near(norm(sub(pose_to_world(&pose, wall->from), from)), 0, 1e-14);
            assert_near(norm(sub(pose_to_world(&pose, wall->to), to)), 0, 1e-14);
        }
        scenery_close(&scenery);
    }
}

static void a_vertex_stands_where_the_scene_says(void **state) {
    (void)state;
    scenery scenery = {0};
    add_restless_square(&scenery, 511);
    scenery_open(&scenery);
    double t = 2.5;
    double angle = 2 + 0.8 * t + sway(t);
    vec2 arm = rotate((vec2){cos(angle), sin(angle)}, (vec2){1 + 0.2 * t, 1 + sway(t)});
    vec2 want = add_times((vec2){4 + 0.3 * t + sway(t), 4}, breath(t) * (1 - 0.1 * t), arm);
    assert_near(norm(sub(kinematics_vertex(scenery.kinematics, 0, 2, t), want)), 0, 1e-14);
    scenery_close(&scenery);
}

static void a_piston_is_uniform(void **state) {
    (void)state;
    scenery scenery = {0};
    shape *line = scenery_add(&scenery, SHAPE_LINE, (vec2[]){{0, 1}, {0, 0}}, 2);
    line->vertices[0].x.rate = line->vertices[1].x.rate = 2;
    scenery_open(&scenery);
    assert_true(scenery.world->bodies[1].is_uniform);
    assert_false(scenery.world->bodies[1].turns);
    pose_bounds bounds = kinematics_bounds(scenery.kinematics, 1, instant_at(5));
    pose_bounds want = {.span = INFINITY, .center = {2}};
    assert_memory_equal(&bounds, &want, sizeof want);
    assert_true(kinematics_lifetime(scenery.kinematics, INFINITY, NULL) == INFINITY);
    scenery_close(&scenery);
}

// Asks once in one go and once in many steps, and closes the scenery.
static void expect_ending(scenery *scenery, double time, double tolerance, const char *words) {
    scenery_open(scenery);
    carom_error ending = {0};
    double found = kinematics_lifetime(scenery->kinematics, 100, &ending);
    assert_near(found, time, tolerance);
    assert_int_equal(ending.status, CAROM_CUT_SHORT);
    assert_non_null(strstr(ending.message, words));
    kinematics *second = kinematics_create(scenery->world, NULL);
    double again = INFINITY;
    for (int i = 0; again == INFINITY; i++) {
        again = kinematics_lifetime(second, 0.07 * (i + 1), NULL);
    }
    assert_near(again, found, 0);
    kinematics_destroy(second);
    scenery_close(scenery);
}

static double dwindle(double t) {
    return exp(-t);
}

static double touch_down(double t) {
    return 1 + cos(t);
}

static void a_shape_ends_at_a_millionth_of_its_size(void **state) {
    (void)state;
    scenery scenery = {0};
    scenery_add(&scenery, SHAPE_OUTLINE, unit_square, 4)->shrink = 0.5;
    expect_ending(&scenery, 2 - 2e-6, 1e-15, "the shape: it shrinks to a millionth");
    shape *room = scenery_add(&scenery, SHAPE_OUTLINE, unit_square, 4);
    room->scale = (function_of_time){3, 3, 0};
    room->shrink = 1;
    expect_ending(&scenery, sqrt(1 - 1e-6), 1e-15, "at t = 0.9999995");
    scenery_add(&scenery, SHAPE_OUTLINE, unit_square, 4)->scale =
        scenery_function(&scenery, dwindle);
    expect_ending(&scenery, log(1e6), 2e-6, "shrinks");
    scenery_add(&scenery, SHAPE_OUTLINE, unit_square, 4)->scale =
        scenery_function(&scenery, touch_down);
    expect_ending(&scenery, acos(2e-6 - 1), 1e-8, "shrinks");
}

static void an_outline_ends_where_it_closes_up(void **state) {
    (void)state;
    const vec2 triangle[] = {{-1, 0}, {1, 0}, {0, 1}};
    scenery scenery = {0};
    scenery_add(&scenery, SHAPE_OUTLINE, triangle, 3)->vertices[2].y.rate = -0.1;
    expect_ending(&scenery, 10 - 1e-5, 1e-9, "crosses itself");
    scenery_add(&scenery, SHAPE_OUTLINE, triangle, 3)->vertices[2].y =
        scenery_function(&scenery, touch_down);
    // Its least height at t = 0 is 4 / sqrt(5).
    expect_ending(&scenery, acos(4e-6 / sqrt(5) - 1), 1e-8, "crosses itself");
    scenery_add(&scenery, SHAPE_SEGMENT, unit_square, 2)->vertices[0].x.rate = 0.25;
    expect_ending(&scenery, 4 - 4e-6, 1e-9, "an edge shrinks");
    // The roof comes down on a floor that bulges up by 0.25.
    shape *room = scenery_add(&scenery, SHAPE_OUTLINE, unit_square, 4);
    room->vertices[0].bulge = -0.5;
    room->vertices[2].y.rate = room->vertices[3].y.rate = -1;
    expect_ending(&scenery, 0.75, 1e-6, "near (0.5, 0.25)");
    // The sides swing past the tangents of a floor that leaves its ends at 30 degrees.
    room = scenery_add(&scenery, SHAPE_OUTLINE, triangle, 3);
    room->vertices[0].bulge = -tan(M_PI / 12);
    room->vertices[2].y.rate = -1;
    expect_ending(&scenery, 1 - tan(M_PI / 6), 1e-3, "crosses itself");
}

static void a_vertex_is_followed_across_a_large_outline(void **state) {
    (void)state;
    vec2 points[201];
    for (int i = 0; i < 201; i++) {
        points[i] = (vec2){cos(2 * M_PI * i / 201), sin(2 * M_PI * i / 201)};
    }
    scenery scenery = {0};
    scenery_add(&scenery, SHAPE_OUTLINE, points, 201)->vertices[0].x.rate = -1;
    expect_ending(&scenery, 1 + cos(M_PI / 201), 1e-5, "crosses itself");
}

static double run_away(double t) {
    return 1 / (1 - t);
}

static void a_vertex_that_runs_away_is_not_followed_for_ever(void **state) {
    (void)state;
    scenery scenery = {0};
    scenery_add(&scenery, SHAPE_OUTLINE, unit_square, 4)->vertices[2].y =
        scenery_function(&scenery, run_away);
    scenery_open(&scenery);
    assert_near(kinematics_lifetime(scenery.kinematics, 5, NULL), 1, 1e-5);
    scenery_close(&scenery);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_late_turn_keeps_its_digits),
        cmocka_unit_test(every_blend_of_motions_is_consistent),
        cmocka_unit_test(a_vertex_stands_where_the_scene_says),
        cmocka_unit_test(a_piston_is_uniform),
        cmocka_unit_test(a_shape_ends_at_a_millionth_of_its_size),
        cmocka_unit_test(an_outline_ends_where_it_closes_up),
        cmocka_unit_test(a_vertex_is_followed_across_a_large_outline),
        cmocka_unit_test(a_vertex_that_runs_away_is_not_followed_for_ever),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
