#include "geometry/measures.h"
#include "geometry/self_crossing.h"
#include "support/check.h"
#include "support/scenery.h"

#include <stdlib.h>
#include <string.h>

// Rows of x, y and bulge.
static shape *add_ring(scenery *scenery, const double (*rows)[3], size_t count) {
    vec2 points[16] = {0};
    shape *made = scenery_add(scenery, SHAPE_OUTLINE, points, count);
    for (size_t i = 0; i < count; i++) {
        made->vertices[i] =
            (vertex){{.start = rows[i][0]}, {.start = rows[i][1]}, .bulge = rows[i][2]};
    }
    return made;
}

// `words` are in the refusal, or NULL if there is to be none.
static void expect_verdict(const double (*rows)[3], size_t count, const char *words) {
    scenery scenery = {0};
    carom_error error = {0};
    bool ok = outline_prepare(add_ring(&scenery, rows, count), NULL, 1, &error);
    if (ok != !words || (words && !strstr(error.message, words))) {
        fail_msg("wanted '%s', got '%s'", words ? words : "", error.message);
    }
    scenery_close(&scenery);
}

#define VERDICT(words, ...)                                                                        \
    expect_verdict((const double[][3]){__VA_ARGS__},                                               \
                   sizeof((double[][3]){__VA_ARGS__}) / sizeof(double[3]), words)

static void refuses_what_has_no_inside(void **state) {
    (void)state;
    VERDICT("crosses or touches itself at (0.5, 0.5)", {0, 0}, {1, 1}, {1, 0}, {0, 1});
    VERDICT("at (1, 0)", {0, 0}, {2, 0}, {2, 1}, {1, 0}, {0, 1});
    VERDICT("at (1, 1)", {0, 0}, {1, 1}, {0, 2}, {2, 3}, {1, 1}, {2, -1});
    VERDICT("cross", {0, 0}, {2, 0}, {1, 0}, {1, 1});
    VERDICT("cross", {0, 0, -1}, {2, 0}, {2, 1}, {0, 1});
    VERDICT("cross", {0, 0, -0.3}, {2, 0}, {1, 0.5});
    VERDICT("no area", {0, 0}, {1, 1}, {2, 2});
    VERDICT("no area", {0.1, 0.3}, {0.3, 0.9}, {0.2, 0.6}, {0.7, 2.1});
    VERDICT("no area", {1, 1}, {1, 1}, {1, 1});
    VERDICT("no area", {0, 0, 1}, {1, 0, -1});
}

static void accepts_arcs_that_only_meet(void **state) {
    (void)state;
    const double quarter = tan(M_PI / 8);
    VERDICT(NULL, {-1, -1}, {1, -1, 1}, {1, 1}, {-1, 1, 1});
    VERDICT(NULL, {0, 0}, {1, 0, 1});
    VERDICT(NULL, {1, 0, quarter}, {0, 1, quarter}, {-1, 0, quarter}, {0, -1, quarter});
    VERDICT(NULL, {1, 0, -quarter}, {0, 1, -quarter}, {-1, 0, -quarter}, {0, -1, -quarter});
    VERDICT(NULL, {1, 0, -0.414214}, {0, 1, -0.414214}, {-1, 0, -0.414214}, {0, -1, -0.414214});
    VERDICT(NULL, {-2, 0, -1}, {0, 0, 1}, {2, 0, 1});
    VERDICT(NULL, {0, 0, 1e-8}, {1, 0}, {1, 1}, {0, 1});
}

static void drops_repeats_and_joints(void **state) {
    (void)state;
    const double rows[][3] = {{0.3, 0}, {0.7, 0}, {1, 0}, {1, 0, 1},
                              {1, 1},   {0, 1},   {0, 0}, {0.3, 0}};
    scenery scenery = {0};
    shape *room = add_ring(&scenery, rows, 8);
    assert_true(outline_prepare(room, NULL, 1, NULL));
    assert_int_equal(room->vertex_count, 4);
    for (int i = 0; i < 4; i++) {
        assert_near(room->vertices[i].x.start, unit_square[i].x, 0);
        assert_near(room->vertices[i].y.start, unit_square[i].y, 0);
        assert_near(room->vertices[i].bulge, i == 1, 0);
    }
    scenery_close(&scenery);
}

static void keeps_a_joint_that_will_bend(void **state) {
    (void)state;
    const double rows[][3] = {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 2}, {1, 1}};
    scenery scenery = {0};
    shape *room = add_ring(&scenery, rows, 6);
    room->vertices[1].y = scenery_function(&scenery, sin);
    room->vertices[3].y.rate = 0.1;
    room->vertices[5].x.rate = room->vertices[5].y.rate = 0.1;
    assert_true(outline_prepare(room, scenery.functions, 1, NULL));
    assert_int_equal(room->vertex_count, 4);
    assert_int_equal(room->vertices[1].y.function, 1);
    scenery_close(&scenery);
}

static void measures_a_half_disc_either_way_round(void **state) {
    (void)state;
    const double rows[][3] = {{1, 0, 1}, {-1, 0}, {0, 0}};
    for (int is_room = 0; is_room < 2; is_room++) {
        scenery scenery = {0};
        shape *half = add_ring(&scenery, rows, 3);
        half->is_room = is_room;
        half->scale.start = 3;
        half->angle.start = M_PI / 2;
        half->center_x.start = 10;
        assert_true(outline_prepare(half, NULL, 1, NULL));
        assert_int_equal(half->is_reversed, !is_room);
        shape_measures measures;
        assert_true(shape_measure(half, NULL, &measures, NULL));
        assert_near(measures.area, 4.5 * M_PI, 1e-13);
        assert_near(measures.perimeter, 6 + 3 * M_PI, 1e-13);
        assert_near(measures.centroid.x, 10 - 4 / M_PI, 1e-13);
        assert_near(measures.centroid.y, 0, 1e-13);
        assert_near(measures.bounds.low.x, 7, 1e-13);
        assert_near(measures.bounds.high.x, 10, 1e-13);
        scenery_close(&scenery);
    }
}

static bool some_pair_touches(const shape *outline, const vec2 *points) {
    for (size_t i = 0; i < outline->vertex_count; i++) {
        for (size_t j = 0; j < i; j++) {
            if (edges_approach(outline, points, i, j).distance < 1e-12) {
                return true;
            }
        }
    }
    return false;
}

// On a coarse grid, so that edges often just touch.
static void the_sweep_agrees_with_trying_every_pair(void **state) {
    (void)state;
    int simple = 0;
    for (int seed = 0; seed < 30000; seed++) {
        random_stream stream = random_open(seed, 0);
        vec2 points[12];
        size_t count = 3 + seed % 10;
        for (size_t i = 0; i < count; i++) {
            double angle = 2 * M_PI * ((double)i + random_between(&stream, 0, 2)) / (double)count;
            double reach = random_between(&stream, 1, 5);
            points[i] = (vec2){round(reach * cos(angle)), round(reach * sin(angle))};
        }
        scenery scenery = {0};
        shape *outline = scenery_add(&scenery, SHAPE_OUTLINE, points, count);
        for (size_t i = 0; i < count && seed % 3 == 0; i += 1 + random_bits(&stream) % 4) {
            outline->vertices[i].bulge = round(random_between(&stream, -3, 3)) / 2;
        }
        self_crossing crossing;
        assert_true(find_self_crossing(outline, points, 1e-14, &crossing));
        if (crossing.found != some_pair_touches(outline, points)) {
            fail_msg("seed %d", seed);
        }
        simple += !crossing.found;
        scenery_close(&scenery);
    }
    assert_in_range(simple, 5000, 25000);
}

static void finds_one_crossing_among_many_spikes(void **state) {
    (void)state;
    enum { COUNT = 100000 };
    vec2 *points = calloc(COUNT, sizeof *points);
    for (int i = 0; i < COUNT; i++) {
        double angle = 2 * M_PI * i / COUNT;
        points[i] = times(i % 2 ? 1 : 0.1, (vec2){cos(angle), sin(angle)});
    }
    for (int is_crossed = 0; is_crossed < 2; is_crossed++) {
        scenery scenery = {0};
        points[777] = is_crossed ? times(0.9, points[781]) : points[777];
        shape *star = scenery_add(&scenery, SHAPE_OUTLINE, points, COUNT);
        assert_int_equal(outline_prepare(star, NULL, 1, NULL), !is_crossed);
        scenery_close(&scenery);
    }
    free(points);
}

static void random_polygons_are_simple_and_plump(void **state) {
    (void)state;
    static vec2 points[5000];
    for (int seed = 0; seed < 300; seed++) {
        random_stream stream = random_open(seed, 0);
        size_t count = seed ? 3 + seed % 20 : 5000;
        assert_true(outline_random(&stream, count, 2, points, NULL));
        scenery scenery = {0};
        shape *room = scenery_add(&scenery, SHAPE_OUTLINE, points, count);
        assert_true(outline_prepare(room, NULL, 1, NULL));
        assert_int_equal(room->vertex_count, count);
        for (size_t i = 0; i < count; i++) {
            vec2 back = unit(sub(points[(i + count - 1) % count], points[i]));
            assert_true(dot(back, unit(sub(points[(i + 1) % count], points[i]))) < cos(M_PI / 6));
            assert_true(norm(points[i]) <= 2);
        }
        shape_measures measures;
        assert_true(shape_measure(room, NULL, &measures, NULL));
        assert_true(measures.area > 1.5);
        scenery_close(&scenery);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refuses_what_has_no_inside),
        cmocka_unit_test(accepts_arcs_that_only_meet),
        cmocka_unit_test(drops_repeats_and_joints),
        cmocka_unit_test(keeps_a_joint_that_will_bend),
        cmocka_unit_test(measures_a_half_disc_either_way_round),
        cmocka_unit_test(the_sweep_agrees_with_trying_every_pair),
        cmocka_unit_test(finds_one_crossing_among_many_spikes),
        cmocka_unit_test(random_polygons_are_simple_and_plump),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
