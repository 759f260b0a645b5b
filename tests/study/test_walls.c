// carom_walls_at, against formulas and against where balls bounce.
#include "support/check.h"
#include "support/trial.h"

#include <carom/carom.h>

static void a_shrinking_stadium_has_its_area_and_perimeter(void **state) {
    (void)state;
    carom_scene *scene =
        trial_scene("{room: {vertices: [[-1, -1], [1, -1, 1], [1, 1], [-1, 1, 1]], "
                    "spin: 1, shrink: 0.1}, time: 5}");
    carom_walls *walls = carom_walls_create(scene, NULL);
    size_t count;
    const carom_outline *room = carom_walls_at(walls, 5, 1e-6, &count, NULL);
    assert_int_equal(count, 1);
    assert_int_equal(room->kind, CAROM_ROOM);
    assert_near(room->area, (4 + M_PI) / 4, 1e-14);
    assert_near(room->perimeter, (4 + 2 * M_PI) / 2, 1e-14);
    double area = 0;
    for (size_t i = 1; i < room->point_count; i++) {
        area += 0.5 * cross(room->points[i - 1], room->points[i]);
    }
    assert_near(area, room->area, 1e-6 * room->perimeter);
    assert_near(room->points[0].x, 0.5 * (sin(5) - cos(5)), 1e-14);

    carom_error error;
    assert_null(carom_walls_at(walls, 11, 0, &count, &error));
    assert_int_equal(error.status, CAROM_CUT_SHORT);
    assert_null(carom_walls_at(walls, -1, 0, &count, &error));
    assert_int_equal(error.status, CAROM_BAD_INPUT);
    assert_non_null(carom_walls_at(walls, 1, 0, &count, NULL));
    carom_walls_destroy(walls);
    carom_scene_destroy(scene);
}

static double distance_to_wall(const carom_outline *outlines, size_t count, int number, vec2 p) {
    double least = INFINITY;
    for (const carom_outline *line = outlines; line < outlines + count; line++) {
        for (size_t i = 0; i + 1 < line->point_count; i++) {
            vec2 side = sub(line->points[i + 1], line->points[i]);
            vec2 arm = sub(p, line->points[i]);
            double along = dot(arm, side) / dot(side, side);
            along = line->kind == CAROM_ENDLESS_WALL ? along : fmin(fmax(along, 0), 1);
            least =
                line->walls[i] == number ? fmin(least, norm(add_times(arm, -along, side))) : least;
        }
    }
    return least;
}

static void each_bounce_is_on_the_wall_with_its_number(void **state) {
    (void)state;
    carom_scene *scene = trial_scene(
        "{time: 400, stiffness: hard, room: {vertices: [[0, 0], [0, 4], [4 + 0.1*sin(t), 4], [4, "
        "0]]}, "
        "obstacles: [{circle: 0.3, center: [1, 1], repeat: {columns: 2, rows: 1, step: [2, 0]}}, "
        "{regular: 3, radius: 0.4, center: [1, 3], spin: 0.2}, {segment: [[2.5, 2.5], [3, 3]]}], "
        "walls: [[[0, 0.2], [1, 0.2]]], balls: [{position: [2, 2], velocity: [1, 0.3]}]}");
    carom_run_result *run =
        carom_compute_run(scene, &(carom_run_options){.keeps_events = true}, NULL);
    carom_walls *walls = carom_walls_create(scene, NULL);
    unsigned hit = 0;
    for (const carom_event *event = run->events; event < run->events + run->event_count; event++) {
        size_t count;
        const carom_outline *outlines = carom_walls_at(walls, event->time, 1e-4, &count, NULL);
        assert_near(distance_to_wall(outlines, count, event->other, event->position), 0, 1e-4);
        hit |= 1U << event->other;
        if (event->other ==
            0) { // from the first typed vertex to the second, clockwise though it is
            assert_near(event->position.x, 0, 1e-12);
        }
    }
    assert_int_equal(hit, 0x7ff & ~(1U << 3)); // the endless wall hides the floor
    size_t count;
    const carom_outline *outlines = carom_walls_at(walls, 0, 0, &count, NULL);
    assert_int_equal(count, 6);
    assert_int_equal(outlines[3].first_wall, 6);
    assert_near(outlines[2].area, M_PI * 0.09, 1e-15);
    assert_near(outlines[4].perimeter, sqrt(2), 1e-15);
    assert_int_equal(outlines[5].kind, CAROM_ENDLESS_WALL);
    carom_walls_destroy(walls);
    carom_run_result_destroy(run);
    carom_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shrinking_stadium_has_its_area_and_perimeter),
        cmocka_unit_test(each_bounce_is_on_the_wall_with_its_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
