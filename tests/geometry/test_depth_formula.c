#include "support/check.h"
#include "support/scenery.h"

#include <stdlib.h>

enum { CELLS = 12, MOST_POINTS = 2000 };

static double formula_depth(const vec2 *points, int count, const term *terms, vec2 p) {
    static double values[2 * MOST_POINTS];
    for (int i = 0; i < 2 * count - 1; i++) {
        term t = terms[i];
        if (t.kind == TERM_WALL) {
            vec2 along = unit(sub(points[(t.first + 1) % count], points[t.first]));
            values[i] = greater(0, -cross(along, sub(p, points[t.first])));
        } else {
            assert_true(t.first < i && t.second < i);
            values[i] = t.kind == TERM_SUM ? values[t.first] + values[t.second]
                                           : lesser(values[t.first], values[t.second]);
        }
    }
    return values[2 * count - 2];
}

static void check_side(const vec2 *typed, size_t typed_count, bool is_room, random_stream *stream) {
    static vec2 points[MOST_POINTS];
    scenery scenery = {0};
    shape *outline = scenery_add(&scenery, SHAPE_OUTLINE, typed, typed_count);
    outline->is_room = is_room;
    outline->stiffness = 1;
    scenery_open(&scenery);
    int count = (int)outline->vertex_count;
    for (int i = 0; i < count; i++) {
        points[i] = kinematics_vertex(scenery.kinematics, 0, i, 0);
    }
    const term *terms = scenery.world->regions[0].terms;
    assert_int_equal(scenery.world->regions[0].term_count, 2 * count - 1);
    for (int i = 0; i < count; i++) {
        vec2 chord = sub(points[(i + 1) % count], points[i]);
        vec2 on = add_times(points[i], random_between(stream, 0.01, 0.99), chord);
        vec2 step = times(1e-9, left_of(unit(chord)));
        assert_near(formula_depth(points, count, terms, sub(on, step)), 1e-9, 1e-12);
        assert_near(formula_depth(points, count, terms, add(on, step)), 0, 0);
    }
    for (int i = 0; i < 100; i++) {
        double reach = random_between(stream, 0, i % 10 ? 1.5 : 100);
        vec2 p = times(reach, random_direction(stream));
        bool is_free = polygon_holds(typed, typed_count, p) == is_room;
        assert_int_equal(formula_depth(points, count, terms, p) == 0, is_free);
    }
    scenery_close(&scenery);
}

static void check_polygon(const vec2 *points, size_t count, random_stream *stream) {
    check_side(points, count, true, stream);
    check_side(points, count, false, stream);
}

static void holds_in_random_polygons(void **state) {
    (void)state;
    static vec2 points[MOST_POINTS];
    for (int seed = 0; seed < 300; seed++) {
        random_stream stream = random_open(seed, 0);
        size_t count = seed % 100 ? 3 + seed % 30 : 1100;
        assert_true(outline_random(&stream, count, 1, points, NULL));
        check_polygon(points, count, &stream);
    }
}

typedef struct board {
    bool filled[CELLS + 2][CELLS + 2];
} board;

// Fills random cells, never closing a hole or meeting at a corner.
static board grow_board(random_stream *stream, int tries) {
    static const int round[8][2] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                    {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    board made = {0};
    made.filled[CELLS / 2][CELLS / 2] = true;
    for (int i = 0; i < tries; i++) {
        int x = 1 + (int)(random_bits(stream) % CELLS);
        int y = 1 + (int)(random_bits(stream) % CELLS);
        int changes = 0;
        int sides = 0;
        for (int k = 0; k < 8; k++) {
            bool here = made.filled[x + round[k][0]][y + round[k][1]];
            changes += here != made.filled[x + round[(k + 1) % 8][0]][y + round[(k + 1) % 8][1]];
            sides += here && k % 2 == 0;
        }
        made.filled[x][y] |= changes == 2 && (sides == 1 || (sides == 2 && i % 8 == 0));
    }
    return made;
}

// Whether the cell ahead of a grid point, and to the left, is filled.
static bool is_filled_ahead(const board *board, vec2 at, vec2 heading) {
    vec2 cell = add_times(at, 0.5, add(heading, left_of(heading)));
    return board->filled[(int)cell.x][(int)cell.y];
}

static size_t trace_board(const board *board, vec2 turn, vec2 *points) {
    vec2 start = {1, 1};
    vec2 heading = {1, 0};
    while (!is_filled_ahead(board, start, heading)) {
        start = start.x < CELLS ? add(start, heading) : (vec2){1, start.y + 1};
    }
    size_t count = 0;
    vec2 at = start;
    do {
        points[count++] = rotate(turn, add_times((vec2){-1, -1}, 1.0 / 7, at));
        at = add(at, heading);
        vec2 right = times(-1, left_of(heading));
        heading = is_filled_ahead(board, at, right)     ? right
                  : is_filled_ahead(board, at, heading) ? heading
                                                        : left_of(heading);
    } while (at.x != start.x || at.y != start.y);
    return count;
}

static void walls_on_one_line_do_not_add_up(void **state) {
    (void)state;
    static vec2 points[MOST_POINTS];
    for (int seed = 0; seed < 1000; seed++) {
        random_stream stream = random_open(seed, 1);
        board board = grow_board(&stream, 100 + 3 * seed);
        vec2 turn = seed % 2 ? random_direction(&stream) : (vec2){1, 0};
        check_polygon(points, trace_board(&board, turn, points), &stream);
    }
}

static size_t make_comb(size_t teeth, vec2 *points) {
    static const vec2 tooth[] = {{0, 0}, {0, 1}, {0.5, 1}, {0.5, 0}};
    for (size_t i = 0; i < 4 * teeth; i++) {
        size_t before = i / 4;
        points[i] = (vec2){((double)before + tooth[i % 4].x) / (double)teeth, tooth[i % 4].y};
    }
    points[0].y = points[4 * teeth - 1].y = -1;
    return 4 * teeth;
}

static void holds_in_combs(void **state) {
    (void)state;
    static vec2 points[MOST_POINTS];
    random_stream stream = random_open(1, 2);
    for (size_t teeth = 2; teeth < 400; teeth = 3 * teeth - 3) {
        check_polygon(points, make_comb(teeth, points), &stream);
    }
}

static void a_long_comb_names_each_line_once(void **state) {
    (void)state;
    enum { TEETH = 25000 };
    vec2 *points = calloc(TEETH, 4 * sizeof *points);
    term *terms = calloc(TEETH, 8 * sizeof *terms);
    int count = depth_formula_build(points, (int)make_comb(TEETH, points), terms);
    assert_int_equal(count, 8 * TEETH - 1);
    int tips = 0;
    for (int i = 0; i < count; i++) {
        tips += terms[i].kind == TERM_WALL && terms[i].first == 1;
    }
    assert_int_equal(tips, TEETH);
    free(points);
    free(terms);
}

static void convex_rooms_share_one_plain_sum(void **state) {
    (void)state;
    const vec2 kite[] = {{3, 0}, {0, 1}, {-1, 0}, {0, -1}};
    term first[7];
    term second[7];
    assert_int_equal(depth_formula_build(kite, 4, first), 7);
    assert_int_equal(depth_formula_build(unit_square, 4, second), 7);
    assert_memory_equal(first, second, sizeof first);
    assert_near(formula_depth(unit_square, 4, second, (vec2){2, 3}), 3, 0);
}

// At t = 1 the roof's ridge is flat, and about to sag.
static void follows_a_vertex_that_turns_reflex(void **state) {
    (void)state;
    const vec2 house[] = {{0, 0}, {2, 0}, {2, 2}, {1, 3}, {0, 2}};
    scenery scenery = {0};
    shape *room = scenery_add(&scenery, SHAPE_OUTLINE, house, 5);
    room->vertices[3].y.rate = -1;
    room->stiffness = 1;
    scenery_open(&scenery);
    for (int i = 1; i <= 3; i++) {
        term terms[9];
        kinematics_depth_formula(scenery.kinematics, scenery.world->regions, instant_at(0.5 * i),
                                 terms);
        int minima = 0;
        int named = 0;
        for (int k = 0; k < 9; k++) {
            minima += terms[k].kind == TERM_MIN;
            named |= terms[k].kind == TERM_WALL ? 1 << terms[k].first : 0;
        }
        assert_int_equal(minima, i > 1);
        assert_int_equal(named, 31);
    }
    scenery_close(&scenery);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(holds_in_random_polygons),
        cmocka_unit_test(walls_on_one_line_do_not_add_up),
        cmocka_unit_test(holds_in_combs),
        cmocka_unit_test(a_long_comb_names_each_line_once),
        cmocka_unit_test(convex_rooms_share_one_plain_sum),
        cmocka_unit_test(follows_a_vertex_that_turns_reflex),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
