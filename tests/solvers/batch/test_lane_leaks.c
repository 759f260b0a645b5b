// No ball in the lanes gets behind a mirror. Random starts never hit a joint exactly, so these are
// aimed: at each joint, and a few units of rounding to either side. An argument multiplies the
// number of shots.
#include "base/random.h"
#include "geometry/kinematics.h"
#include "geometry/outline.h"
#include "solvers/batch/batch.h"
#include "support/check.h"
#include "support/trial.h"

#include <stdlib.h>

typedef struct range {
    carom_scene *scene;
    kinematics *walls;
    batch *balls;
    int64_t shots, given_up;
} range;

static range range_open(const char *yaml) {
    range at = {.scene = trial_scene(yaml)};
    batch_plan plan = {.scene = at.scene, .solver = SOLVER_EXACT};
    assert_true(lanes_can_take(at.scene) && lanes_choose(CAROM_LANES_AUTO, &plan.lanes, NULL));
    at.walls = kinematics_create(at.scene->world, NULL);
    at.balls = lane_batch_create(&plan, NULL);
    return at;
}

// Lanes may leave a ball to the general solver, but must follow most.
static void range_close(range *at) {
    assert_true(2 * at->given_up < at->shots);
    at->balls->destroy(at->balls);
    kinematics_destroy(at->walls);
    carom_scene_destroy(at->scene);
}

// Whether the point and its neighbours, a little more than rounding away, are all behind a wall.
static bool is_behind(const range *at, phase_point ball) {
    vec2 nudge = {8 * at->scene->world->length_tolerance, 0};
    for (int i = 0; i < 4; i++, nudge = left_of(nudge)) {
        if (kinematics_blocker(at->walls, ball.time, add(ball.position, nudge), 0, true) < 0) {
            return false;
        }
    }
    return true;
}

// A fan of `width` radians, which reaches the target at t = 1.
static void shoot(range *at, vec2 from, vec2 target, double width) {
    if (kinematics_blocker(at->walls, 0, from, 4 * at->scene->world->length_tolerance, true) >= 0) {
        return;
    }
    vec2 aim = sub(target, from);
    double half = 0.5 * at->scene->field.magnetic; // of the turn on the way
    aim = half == 0 ? aim : times(half / sin(half), rotate((vec2){cos(half), sin(half)}, aim));
    at->balls->count = MOST_SLOTS;
    for (int slot = 0; slot < MOST_SLOTS; slot++) {
        vec2 velocity =
            add_times(aim, width * (slot - 0.5 * MOST_SLOTS) / MOST_SLOTS, left_of(aim));
        at->balls->place(at->balls, slot, (phase_point){0, from, velocity});
    }
    for (int reading = 0; reading < 6; reading++) {
        for (int slot = 0; slot < MOST_SLOTS; slot++) {
            at->balls->until[slot] = 1 + ldexp(0.05, reading) / norm(aim);
        }
        // A ball that skims an arc bounces very often, so it is read only if it arrives soon.
        if (!isinf(at->balls->advance(at->balls))) {
            break;
        }
        for (int slot = 0; slot < MOST_SLOTS; slot++) {
            if (!at->balls->has_failed[slot] && is_behind(at, at->balls->locate(at->balls, slot))) {
                fail_msg("ball %d from (%.17g, %.17g) to (%.17g, %.17g) leaks", slot, from.x,
                         from.y, target.x, target.y);
            }
        }
    }
    for (int slot = 0; slot < MOST_SLOTS; slot++) {
        at->shots++;
        at->given_up += at->balls->has_failed[slot];
    }
}

// Half of the shots come from anywhere, and half graze the wall that the joint ends.
static void shoot_at_joints(const char *yaml, int rounds, uint64_t seed) {
    range at = range_open(yaml);
    const world *walls = at.scene->world;
    random_stream chance = random_open(seed, 1);
    for (int i = 0; i < rounds * walls->wall_count; i++) {
        const wall *face = &walls->walls[i % walls->wall_count];
        vec2 joint = random_bits(&chance) & 1 ? face->from : face->to;
        vec2 back = random_direction(&chance);
        if (random_bits(&chance) & 1) {
            vec2 normal = wall_normal_at(face, joint);
            double slope = copysign(pow(10, random_between(&chance, -13, -1)), back.x);
            back = add_times(times(copysign(1, back.y), left_of(normal)), slope, normal);
        }
        vec2 from = add_times(joint, random_between(&chance, 0.01, 0.6), back);
        shoot(&at, from, joint, pow(10, random_between(&chance, -16, -9)));
    }
    range_close(&at);
}

static void joints_of_every_kind_hold(void **state) {
    static const char *const scenes[] = {
        "room: {vertices: [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]}",
        "room: {vertices: [[-1, -1], [1, -1, 1], [1, 1], [-1, 1, 1]], angle: 0.3}",
        "room: {vertices: [[-1, -1, -0.3], [1, -1, 2], [1, 1, -0.3], [-1, 1]], angle: 1}",
        "room: {vertices: [[-2, 0, -0.4], [0, 0, 0.4], [2, 0], [2, 2], [-2, 2]], angle: 2}",
        "room: {vertices: [[-1, -1, 1e-4], [1, -1, -1e-5], [1, 1, 1e-6], [-1, 1]], angle: 0.7}",
        "room: {vertices: [[-1, -1], [1, -1], [1, 0, -1e-5], [0, 0, -1e-5], [0, 1], [-1, 1]]}",
        "room: {vertices: [[1, 0, tan(pi/8)], [0, 1, tan(pi/8)], [-1, 0, 1]], angle: 0.2}",
        "room: {box: [4, 4]}\nobstacles: [{regular: 40, angle: 0.1}]",
        "room: {box: [4, 4]}\nobstacles: [{vertices: [[-1, 0, 1e-4], [1, 0, 0.5], [0, 1, -1e-5]]}]",
        "room: {box: [4, 4]}\nobstacles: [{vertices: [[-1, -1], [1, -1, 1], [1, 0], [-1, 0, 1]]}]",
        "room: {box: [4, 4]}\nobstacles: [{segment: [[-2, 1.5], [1, 2]]}]",
    };
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        scene_text scene = {.length = 0};
        scene_text_add(&scene, "stiffness: hard\n%s", scenes[i]);
        shoot_at_joints(scene.text, 20 * *(int *)*state, i);
        scene_text_add(&scene, "\nmagnetic: %g", i % 2 ? 1.3 : -1e-6);
        shoot_at_joints(scene.text, 20 * *(int *)*state, i);
    }
}

static void corners_of_random_rooms_hold(void **state) {
    for (int seed = 1; seed <= 20 * *(int *)*state; seed++) {
        scene_text scene = {.length = 0};
        scene_text_add(&scene, "{stiffness: hard, seed: %d, room: {random: %d}}", seed,
                       4 + seed % 20);
        shoot_at_joints(scene.text, 8, (uint64_t)seed);
    }
}

// Where edges are almost in line and the ray almost parallel, rounding moves the hit the most.
static void grazing_shots_at_flat_vertices_stay_in(void **state) {
    for (int seed = 0; seed < 300 * *(int *)*state; seed++) {
        random_stream chance = random_open(6, (uint64_t)seed);
        vec2 turn = random_direction(&chance);
        double bend = pow(10, random_between(&chance, -10, -2));
        double height = bend * (1 + pow(10, random_between(&chance, -1, 2)));
        // The notch keeps the room from being convex.
        vec2 corners[] = {{-1, 0}, {0, seed % 2 ? bend : -bend}, {1, 0}, {1, 3}, {0, 2}, {-1, 3}};
        for (int i = 0; i < 6; i++) {
            corners[i] = rotate(turn, corners[i]);
        }
        scene_text scene = {.length = 0};
        scene_text_add(&scene, "stiffness: hard\nroom: {");
        scene_text_add_vertices(&scene, corners, 6);
        scene_text_add(&scene, "}");
        range at = range_open(scene.text);
        shoot(&at, rotate(turn, (vec2){-0.5, height}), corners[1], 2e-15);
        range_close(&at);
    }
}

static void a_ray_from_afar_cannot_enter_by_a_corner(void **state) {
    range at = range_open(
        "stiffness: hard\nobstacles: [{regular: 4, angle: 0.7}]\nballs: [{position: [3, 3]}]");
    random_stream chance = random_open(7, 0);
    for (int i = 0; i < 200 * *(int *)*state; i++) {
        vec2 from = {random_between(&chance, 2, 1e6), random_between(&chance, 2, 1e6)};
        shoot(&at, from, (vec2){cos(0.7), sin(0.7)}, 1e-15);
    }
    range_close(&at);
}

static void corners_of_a_spinning_room_hold(void **state) {
    range at = range_open("{stiffness: hard, room: {regular: 5, spin: 0.7}}");
    random_stream chance = random_open(8, 0);
    for (int i = 0; i < 200 * *(int *)*state; i++) {
        double angle = 0.7 + 0.4 * M_PI * i;
        vec2 from = times(random_between(&chance, 0, 0.8), random_direction(&chance));
        shoot(&at, from, (vec2){cos(angle), sin(angle)}, 1e-14);
    }
    range_close(&at);
}

int main(int count, char **arguments) {
    int effort = count > 1 ? (int)strtol(arguments[1], NULL, 10) : 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(joints_of_every_kind_hold, &effort),
        cmocka_unit_test_prestate(corners_of_random_rooms_hold, &effort),
        cmocka_unit_test_prestate(grazing_shots_at_flat_vertices_stay_in, &effort),
        cmocka_unit_test_prestate(a_ray_from_afar_cannot_enter_by_a_corner, &effort),
        cmocka_unit_test_prestate(corners_of_a_spinning_room_hold, &effort),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
