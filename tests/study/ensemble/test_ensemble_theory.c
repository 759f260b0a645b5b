// What ensembles measure, against theory.
#include "base/box.h"
#include "study/ensemble/members.h"

#include <stdio.h>

#define L_ROOM "room: {vertices: [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]}\n"
#define BALL "balls: [{position: [0.4, 0.3], velocity: [0.8, 0.6]}]\n"

enum { COUNT = 4000 };

static carom_member members[COUNT];

static void the_mean_free_path_is_pi_area_over_perimeter(void **state) {
    (void)state;
    const struct {
        const char *yaml;
        double area, perimeter;
    } rooms[] = {
        {"time: 100\nstiffness: hard\n" L_ROOM BALL, 3, 8},
        {"time: 100\nstiffness: 1e4\n" L_ROOM BALL, 3, 8},
        {"time: 100\nstiffness: hard\nroom: {box: [1, 1]}\nobstacles: [{circle: 0.25}]\n" BALL,
         1 - M_PI / 16, 4 + M_PI / 2},
        {"time: 100\nstiffness: hard\n" L_ROOM
         "obstacles: [{segment: [[1, 0.2], [1.5, 0.2]]}]\n" BALL,
         3, 9},
    };
    for (size_t i = 0; i < sizeof rooms / sizeof *rooms; i++) {
        carom_ensemble_options options = {.count = COUNT};
        double path = run_members(rooms[i].yaml, options, NULL).mean_free_path;
        // Between members the rate of bounces varies by a tenth, so its mean by 0.16%.
        assert_near(path * rooms[i].perimeter / (M_PI * rooms[i].area), 1, 0.006);
    }
}

static void starts_are_uniform_in_place_and_direction(void **state) {
    (void)state;
    run_members("time: 0.1\n" L_ROOM BALL, (carom_ensemble_options){.count = COUNT}, members);
    double cells[2][2][4] = {0};
    for (int i = 0; i < COUNT; i++) {
        vec2 p = members[i].start_position;
        vec2 v = members[i].start_velocity;
        // Split at the axes and at the diagonals, which a square of directions would favour.
        cells[p.x > 1][p.y > 1][2 * (v.x > 0) + (fabs(v.x * v.y) > M_SQRT2 / 4)]++;
        assert_near(norm(v), 1, 1e-15);
    }
    for (int i = 0; i < 4; i++) {
        assert_near(cells[1][1][i], 0, 0);
        assert_near(cells[0][0][i], COUNT / 12.0, 4 * sqrt(COUNT / 12.0));
        assert_near(cells[0][1][i], COUNT / 12.0, 4 * sqrt(COUNT / 12.0));
        assert_near(cells[1][0][i], COUNT / 12.0, 4 * sqrt(COUNT / 12.0));
    }
}

// So many starts that most are decided by the cell that they are in.
static void check_start(void *counts, const carom_member *member) {
    vec2 p = member->start_position;
    assert_true(norm(sub(p, (vec2){0.5, 1.5})) >= 0.3 && lesser(p.x, p.y) <= 1);
    ((double *)counts)[p.y > 1]++;
}

static void many_starts_keep_to_the_free_region(void **state) {
    (void)state;
    carom_scene *scene = trial_scene("time: 0\nstiffness: hard\n" L_ROOM BALL
                                     "obstacles: [{circle: 0.3, center: [0.5, 1.5]}]\n");
    double counts[2] = {0};
    carom_ensemble_options options = {.count = 400000, .on_member = check_start, .context = counts};
    carom_ensemble_summary summary;
    assert_true(carom_run_ensemble(scene, &options, &summary, NULL));
    assert_near(counts[1] / counts[0], (1 - 0.09 * M_PI) / 2, 0.005);
    carom_scene_destroy(scene);
}

static void members_share_the_conserved_quantity(void **state) {
    (void)state;
    carom_ensemble_options options = {.count = 100};
    run_members("time: 5\ngravity: [0, -2]\n" L_ROOM BALL, options, members);
    for (int i = 0; i < options.count; i++) {
        assert_near(members[i].energy, 0.5 + 2 * 0.3, 1e-10);
    }
    // The first ball starts 0.5 deep in a wall.
    run_members("time: 5\nstiffness: 4\nroom: {box: [2, 2]}\n"
                "balls: [{position: [1.5, 0], velocity: [0, 1], mass: 3}]\n",
                options, members);
    for (int i = 0; i < options.count; i++) {
        assert_near(members[i].energy, 1.5 + 4 * 0.5, 1e-12);
    }
    run_members("time: 50\nroom: {regular: 5, spin: 0.7, center: [0.1, 0]}\n" BALL, options,
                members);
    for (int i = 0; i < options.count; i++) {
        double turning = cross(sub(members[i].position, (vec2){0.1, 0}), members[i].velocity);
        assert_near(members[i].energy - 0.7 * turning, 0.5 - 0.7 * (0.3 * 0.6 - 0.3 * 0.8), 1e-10);
    }
}

static void a_start_depends_only_on_the_seed_and_the_number(void **state) {
    (void)state;
    carom_member few[5];
    run_members("time: 1\n" L_ROOM BALL, (carom_ensemble_options){.count = COUNT}, members);
    run_members("time: 2\n" L_ROOM BALL, (carom_ensemble_options){.count = 5}, few);
    assert_memory_equal(&few[4], &members[4], offsetof(carom_member, position));
    run_members("time: 2\nseed: 2\n" L_ROOM BALL, (carom_ensemble_options){.count = 5}, few);
    assert_true(few[4].start_position.x != members[4].start_position.x);
}

static void the_summary_is_that_of_the_members(void **state) {
    (void)state;
    carom_ensemble_options options = {.count = COUNT, .lyapunov = true};
    carom_ensemble_summary summary = run_members(
        "time: 50\nstiffness: 30\nroom: {regular: 4, spin: 1}\n" BALL, options, members);
    double sums[2][2] = {0};
    int64_t bounces = 0;
    double chaotic = 0;
    for (int i = 0; i < COUNT; i++) {
        chaotic += members[i].is_chaotic / (double)COUNT;
        double values[] = {members[i].energy, members[i].lyapunov};
        for (int j = 0; j < 2; j++) {
            sums[j][0] += values[j] / COUNT;
            sums[j][1] += values[j] * values[j] / COUNT;
        }
        bounces += members[i].bounces;
    }
    assert_int_equal(summary.bounces, bounces);
    assert_near(summary.energy_mean, sums[0][0], 1e-12);
    assert_near(summary.energy_std, sqrt(sums[0][1] - sums[0][0] * sums[0][0]), 1e-12);
    assert_near(summary.lyapunov_mean, sums[1][0], 1e-12);
    assert_near(summary.chaotic, chaotic, 1e-12);
    assert_true(chaotic > 0 && chaotic < 1);
    double scatter = sqrt((sums[1][1] - sums[1][0] * sums[1][0]) / (COUNT - 1));
    assert_near(summary.lyapunov_error, hypot(scatter, (1 - chaotic) * log(10) / 45), 1e-12);
}

// Energy times area is an adiabatic invariant.
static void a_slowly_shrinking_room_heats_its_members(void **state) {
    (void)state;
    carom_ensemble_summary summary =
        run_members("time: 500\nstiffness: hard\nroom: {regular: 5, shrink: 0.001}\n" BALL,
                    (carom_ensemble_options){.count = 100}, NULL);
    assert_near(summary.energy_mean, 0.5 * 4, 2e-3);
    assert_near(summary.drift, 0, 1e-11);
}

// Distance grows in step with time, by a factor of ten over the last nine tenths of a run.
static void regular_rooms_have_no_exponent(void **state) {
    (void)state;
    static const char *const rooms[] = {
        "time: 2000\nroom: {circle: 1}\n" BALL,
        "time: 2000\nstiffness: hard\n" L_ROOM BALL,
        "time: 2000\nstiffness: 30\nroom: {box: [2, 1]}\n" BALL,
    };
    for (size_t i = 0; i < sizeof rooms / sizeof *rooms; i++) {
        carom_ensemble_options options = {.count = 500, .lyapunov = true};
        carom_ensemble_summary summary = run_members(rooms[i], options, NULL);
        assert_near(summary.lyapunov_mean * 1800, log(10), 0.3);
        assert_near(summary.lyapunov_mean, 0, 1.2 * summary.lyapunov_error);
        assert_near(summary.chaotic, 0, 0);
    }
}

// Here rounding alone outgrows the shear.
static void a_very_stiff_box_is_no_chaos(void **state) {
    (void)state;
    carom_ensemble_summary summary =
        run_members("time: 3e5\nstiffness: 1e8\nroom: {box: [2, 1]}\n" BALL,
                    (carom_ensemble_options){.count = 16, .lyapunov = true}, NULL);
    assert_near(summary.chaotic, 0, 0);
    assert_near(summary.lyapunov_mean, 0, summary.lyapunov_error);
}

static double stadium_exponent(double size, double speed, carom_lanes lanes) {
    char yaml[256];
    snprintf(
        yaml, sizeof yaml,
        "time: %.17g\nroom: {scale: %g, vertices: [[-1, -1], [1, -1, 1], [1, 1], [-1, 1, 1]]}\n"
        "balls: [{position: [0, 0], velocity: [%g, 0]}]\n",
        1000 * size / speed, size, speed);
    carom_ensemble_options options = {.count = 300, .lyapunov = true, .lanes = lanes};
    return run_members(yaml, options, NULL).lyapunov_mean * size / speed;
}

static void the_exponent_does_not_depend_on_the_units(void **state) {
    (void)state;
    assert_near(stadium_exponent(1e-9, 3e8, CAROM_LANES_AUTO), 0.43, 0.01);
    assert_near(stadium_exponent(1e7, 1e-4, CAROM_LANES_AUTO), 0.43, 0.01);
    assert_near(stadium_exponent(1e-9, 3e8, CAROM_LANES_OFF), 0.43, 0.01);
}

// A wavefront of curvature B widens by 1 + B t in a flight, and a disc of radius R adds
// 2 / (R cos(angle)) to B. This follows one long orbit round such a disc in a unit square.
static double sinai_exponent(double radius) {
    vec2 p = {0.4, 0.1};
    vec2 v = {cos(1), sin(1)};
    double curvature = 1;
    double growth = 0;
    double time = 0;
    for (int i = 0; i < 2000000; i++) {
        vec2 to_side = {(copysign(0.5, v.x) - p.x) / v.x, (copysign(0.5, v.y) - p.y) / v.y};
        double square = radius * radius - cross(p, v) * cross(p, v);
        bool hits_disc = dot(p, v) < 0 && square > 0;
        double flight = hits_disc ? -dot(p, v) - sqrt(square) : lesser(to_side.x, to_side.y);
        p = add_times(p, flight, v);
        time += flight;
        growth += log1p(curvature * flight);
        curvature = curvature / (1 + curvature * flight) + (hits_disc ? 2 / sqrt(square) : 0);
        vec2 normal = hits_disc ? p : (vec2){to_side.x < to_side.y, to_side.x >= to_side.y};
        v = add_times(v, -2 * dot(v, normal) / dot(normal, normal), normal);
        v = times(1 / norm(v), v);
    }
    return growth / time;
}

// Neither a loose tolerance nor a room far from the origin may blur it.
static void noise_does_not_lower_the_exponent(void **state) {
    (void)state;
    static const char *const rooms[] = {
        "time: 200\nroom: {box: [1, 1]}\nobstacles: [{circle: 0.25}]",
        "time: 200\nroom: {box: [1, 1]}\nobstacles: [{circle: 0.25}]\nsolver: rk8pd\n"
        "tolerance: 1e-8",
        "time: 200\nroom: {box: [1, 1], center: [1e5, 0]}\n"
        "obstacles: [{circle: 0.25, center: [1e5, 0]}]",
    };
    double exponent = sinai_exponent(0.25);
    for (size_t i = 0; i < sizeof rooms / sizeof *rooms; i++) {
        carom_ensemble_options options = {.count = 1000, .lyapunov = true};
        assert_near(run_members(rooms[i], options, NULL).lyapunov_mean, exponent, 0.025);
    }
}

static void missing_arguments_are_errors(void **state) {
    (void)state;
    carom_error error;
    assert_false(carom_run_ensemble(NULL, NULL, NULL, &error));
    assert_int_equal(error.status, CAROM_BAD_INPUT);
    assert_null(carom_explore(NULL, NULL, &error));
    assert_null(carom_compare((carom_variant[2]){0}, 2, NULL, &error));
    carom_scene *scene = trial_scene("{time: 1, room: {circle: 1}}");
    carom_ensemble_options nameless = {.count = 1, .output_count = 1};
    assert_false(carom_run_ensemble(scene, &nameless, NULL, &error));
    assert_true(carom_run_ensemble(scene, NULL, NULL, NULL));
    carom_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mean_free_path_is_pi_area_over_perimeter),
        cmocka_unit_test(starts_are_uniform_in_place_and_direction),
        cmocka_unit_test(many_starts_keep_to_the_free_region),
        cmocka_unit_test(members_share_the_conserved_quantity),
        cmocka_unit_test(a_start_depends_only_on_the_seed_and_the_number),
        cmocka_unit_test(the_summary_is_that_of_the_members),
        cmocka_unit_test(a_slowly_shrinking_room_heats_its_members),
        cmocka_unit_test(regular_rooms_have_no_exponent),
        cmocka_unit_test(a_very_stiff_box_is_no_chaos),
        cmocka_unit_test(the_exponent_does_not_depend_on_the_units),
        cmocka_unit_test(noise_does_not_lower_the_exponent),
        cmocka_unit_test(missing_arguments_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
