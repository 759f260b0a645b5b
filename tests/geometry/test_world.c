// How shapes become walls, and where a ball may stand.
#include "support/check.h"
#include "support/scenery.h"

static const vec2 l_room[] = {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};

static shape *add_stadium(scenery *scenery) {
    shape *room =
        scenery_add(scenery, SHAPE_OUTLINE, (vec2[]){{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}, 4);
    room->vertices[1].bulge = room->vertices[3].bulge = 1;
    return room;
}

static void arc_length_runs_round_a_stadium(void **state) {
    (void)state;
    scenery scenery = {0};
    add_stadium(&scenery);
    scenery.has_discs = true;
    scenery_open(&scenery);
    const wall *walls = scenery.world->walls;
    assert_int_equal(scenery.world->wall_count, 4);
    assert_near(scenery.world->perimeter, 4 + 2 * M_PI, 1e-14);
    assert_near(scenery.world->bounds.high.x, 2, 1e-15);
    assert_near(walls[1].side, -1, 0);
    assert_near(wall_arc_length(&walls[1], (vec2){2, 1}, 1), 2 + 0.75 * M_PI, 1e-14);
    assert_near(wall_arc_length(&walls[2], (vec2){0.5, 3}, 1), 2.5 + M_PI, 1e-14);
    wall_foot foot = wall_nearest(&walls[1], (vec2){0, 0.1});
    assert_true(foot.at_end && foot.point.x == 1 && foot.point.y == 1);
    scenery_close(&scenery);
}

static void walls_keep_the_numbers_that_were_typed(void **state) {
    (void)state;
    scenery scenery = {0};
    scenery_add(&scenery, SHAPE_OUTLINE, l_room, 6)->is_room = false;
    scenery_open(&scenery);
    for (int i = 0; i < 6; i++) {
        const wall *wall = &scenery.world->walls[i];
        assert_memory_equal(&wall->to, &l_room[wall->number], sizeof(vec2));
        vec2 beside = add_times(times(0.5, add(wall->from, wall->to)), 0.1, wall->normal);
        assert_false(polygon_holds(l_room, 6, beside));
    }
    scenery_close(&scenery);
}

static void discs_get_corners_that_jut(void **state) {
    (void)state;
    scenery scenery = {.has_discs = true};
    scenery_add(&scenery, SHAPE_OUTLINE, l_room, 6);
    scenery_add(&scenery, SHAPE_SEGMENT, (vec2[]){{0.25, 0.5}, {0.75, 0.5}}, 2);
    scenery_open(&scenery);
    const wall *walls = scenery.world->walls;
    assert_int_equal(scenery.world->wall_count, 11);
    assert_true(walls[3].kind == WALL_ARC && walls[3].radius == 0 && walls[3].side == 1);
    assert_near(norm(sub(walls[3].middle, unit((vec2){-1, -1}))), 0, 1e-15);
    assert_near(walls[3].cos_half, sqrt(0.5), 1e-15);
    assert_true(walls[7].center.x == 0.25 && walls[7].middle.x == -1 && walls[7].cos_half == 0);
    assert_true(walls[9].center.x == 0.75 && walls[9].middle.x == 1);
    assert_true(walls[8].number == 6 && walls[10].number == 6);
    assert_near(walls[8].offset + walls[10].offset, 4 * scenery.world->length_tolerance, 1e-16);
    scenery_close(&scenery);
}

static void walls_are_sorted_by_kind(void **state) {
    (void)state;
    scenery scenery = {0};
    shape *obstacle = scenery_add(&scenery, SHAPE_OUTLINE, unit_square, 4);
    obstacle->is_room = false;
    obstacle->stiffness = 5;
    scenery_repeat(obstacle, 5, 1, 2);
    scenery_add(&scenery, SHAPE_LINE, unit_square, 2);
    scenery_add(&scenery, SHAPE_OUTLINE, unit_square, 4)->stiffness = 7;
    scenery_open(&scenery);
    const world *world = scenery.world;
    const body *still = &world->bodies[STILL_BODY];
    assert_true(still->watched_count == 4 && still->endless_count == 1 &&
                still->finite_count == 20);
    assert_non_null(still->index);
    assert_int_equal(world->walls[4].kind, WALL_LINE);
    assert_int_equal(world->region_count, 6);
    for (int i = 0; i < 6; i++) {
        const region *region = &world->regions[i];
        assert_int_equal(region->is_watched, i == 5);
        for (int k = 0; k < 4; k++) {
            const wall *wall = &world->walls[region->walls[k]];
            assert_int_equal(wall->region, i);
            assert_memory_equal(&wall->to, &world->walls[region->walls[(k + 1) % 4]].from,
                                sizeof(vec2));
        }
    }
    scenery_close(&scenery);
}

static bool is_other_box(void *context, int item) {
    int *wanted = context;
    *wanted = *wanted == item ? -1 : *wanted;
    return *wanted >= 0;
}

static void spinning_obstacles_stay_in_their_boxes(void **state) {
    (void)state;
    scenery scenery = {0};
    for (int i = 0; i < 2; i++) {
        shape *obstacle = scenery_add(&scenery, SHAPE_OUTLINE, l_room, 6);
        obstacle->is_room = false;
        obstacle->vertices[1].bulge = 2;
        obstacle->angle.rate = i == 0;
        obstacle->center_y.rate = i == 1;
        scenery_repeat(obstacle, 4, 4, 10);
    }
    scenery_open(&scenery);
    const world *world = scenery.world;
    assert_true(world->unconfined_count == 1 && world->body_count == 18);
    for (int i = world->bodies[2].first_wall; i < world->wall_count; i++) {
        const wall *wall = &world->walls[i];
        pose pose = kinematics_pose(scenery.kinematics, wall->body, instant_at(i), 0);
        vec2 outermost = pose_to_world(&pose, wall_nearest(wall, (vec2){100, 25}).point);
        int wanted = wall->body - 2;
        index_overlap(world->confined, box_about(outermost, 0), is_other_box, &wanted);
        assert_int_equal(wanted, -1);
    }
    scenery_close(&scenery);
}

// Each bit of `motions` adds one: growing, turning, drifting and a moving vertex.
static void add_moving_lattice(scenery *scenery, int motions) {
    shape *obstacle = scenery_add(scenery, SHAPE_OUTLINE, l_room, 6);
    function_of_time wave = scenery_function(scenery, sin);
    obstacle->is_room = false;
    obstacle->vertices[1].bulge = 0.5;
    obstacle->scale = (function_of_time){2, 0, motions & 1 ? wave.function : 0};
    obstacle->angle.rate = motions & 2 ? 3 : 0;
    obstacle->center_x.function = motions & 4 ? wave.function : 0;
    obstacle->vertices[2].x.function = motions & 8 ? wave.function : 0;
    scenery_repeat(obstacle, 3, 3, 20);
}

static void a_lattice_keeps_within_its_extent(void **state) {
    (void)state;
    for (int motions = 1; motions < 16; motions++) {
        scenery scenery = {0};
        add_moving_lattice(&scenery, motions);
        scenery_open(&scenery);
        const world *world = scenery.world;
        // One that only turns is confined, and one that only drifts is a single body.
        assert_int_equal(world->lattice_count, motions != 2 && motions != 4);
        for (int step = 0; step < 50 * world->lattice_count; step++) {
            int first = world->lattices->first_body;
            int count = world->lattices->bodies_a_copy;
            instant start = instant_at(0.1 * step);
            extent reach = kinematics_extent(scenery.kinematics, first, count, start);
            double ahead = lesser(reach.span, 1) * (step % 5) / 4;
            for (const wall *wall = world->walls; wall < world->walls + world->wall_count; wall++) {
                if (wall->body >= first && wall->body <= world->unconfined_count) {
                    pose pose = kinematics_pose(scenery.kinematics, wall->body, start, ahead);
                    vec2 point = pose_to_world(&pose, wall_nearest(wall, (vec2){9, -step}).point);
                    vec2 shift = world->plan.shapes->copies[(wall->body - first) / count];
                    assert_true(box_holds(box_padded(reach.bounds, reach.spread * ahead),
                                          sub(point, shift)));
                }
            }
        }
        scenery_close(&scenery);
    }
}

static void one_spin_about_one_point_is_noticed(void **state) {
    (void)state;
    for (int is_off_center = 0; is_off_center < 2; is_off_center++) {
        scenery scenery = {0};
        shape *circle = scenery_add(&scenery, SHAPE_CIRCLE, NULL, 0);
        circle->radius = 0.1;
        circle->center_x.start = 2 + is_off_center;
        shape *room = add_stadium(&scenery);
        room->center_x.start = 2;
        room->angle.rate = 0.5;
        scenery_open(&scenery);
        assert_int_equal(scenery.world->spins_uniformly, !is_off_center);
        assert_true(is_off_center || (scenery.world->spin == 0.5 && scenery.world->pivot.x == 2));
        scenery_close(&scenery);
    }
}

static void a_ball_may_touch_but_not_overlap(void **state) {
    (void)state;
    scenery scenery = {0};
    add_stadium(&scenery)->stiffness = 1;
    scenery_add(&scenery, SHAPE_SEGMENT, (vec2[]){{0, 0}, {0, 0.5}}, 2);
    scenery_open(&scenery);
    kinematics *kinematics = scenery.kinematics;
    assert_int_equal(kinematics_blocker(kinematics, 0, (vec2){1, 0}, 1, false), -1);
    assert_int_equal(kinematics_blocker(kinematics, 0, (vec2){-1, 0}, 0, false), -1);
    assert_int_equal(kinematics_blocker(kinematics, 0, (vec2){1, 1}, 0, false), -1);
    assert_int_equal(kinematics_blocker(kinematics, 0, (vec2){1.9, 0}, 0.1, false), -1);
    assert_int_equal(kinematics_blocker(kinematics, 0, (vec2){1.9, 0}, 0.1 + 1e-12, false), 0);
    assert_int_equal(kinematics_blocker(kinematics, 0, (vec2){-3, 1}, 0, false), 0);
    assert_int_equal(kinematics_blocker(kinematics, 0, (vec2){-3, 1}, 0, true), -1);
    assert_int_equal(kinematics_blocker(kinematics, 0, (vec2){0.1, 0.2}, 0.2, true), 1);
    scenery_close(&scenery);
}

static void the_blocker_follows_a_moving_lattice(void **state) {
    (void)state;
    random_stream stream = random_open(3, 0);
    vec2 points[40];
    assert_true(outline_random(&stream, 40, 1, points, NULL));
    scenery scenery = {0};
    shape *obstacle = scenery_add(&scenery, SHAPE_OUTLINE, points, 40);
    obstacle->is_room = false;
    obstacle->angle.rate = 1;
    obstacle->center_x.rate = 2;
    scenery_repeat(obstacle, 5, 5, 1.5);
    scenery_open(&scenery);
    for (int i = 0; i < 5000; i++) {
        double t = i % 3;
        vec2 p = {random_between(&stream, -2, 12), random_between(&stream, -2, 8)};
        bool is_inside = false;
        for (size_t k = 0; k < obstacle->copy_count; k++) {
            vec2 arm = sub(p, add(obstacle->copies[k], (vec2){2 * t, 0}));
            is_inside |= polygon_holds(points, 40, unrotate((vec2){cos(t), sin(t)}, arm));
        }
        assert_int_equal(kinematics_blocker(scenery.kinematics, t, p, 0, false) == 0, is_inside);
    }
    scenery_close(&scenery);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arc_length_runs_round_a_stadium),
        cmocka_unit_test(walls_keep_the_numbers_that_were_typed),
        cmocka_unit_test(discs_get_corners_that_jut),
        cmocka_unit_test(walls_are_sorted_by_kind),
        cmocka_unit_test(spinning_obstacles_stay_in_their_boxes),
        cmocka_unit_test(a_lattice_keeps_within_its_extent),
        cmocka_unit_test(one_spin_about_one_point_is_noticed),
        cmocka_unit_test(a_ball_may_touch_but_not_overlap),
        cmocka_unit_test(the_blocker_follows_a_moving_lattice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
