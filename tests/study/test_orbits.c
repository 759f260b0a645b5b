// The measurements of an orbit, on those whose kind and size theory gives.
#include "study/explore/orbit.h"
#include "study/explore/rooms.h"
#include "support/check.h"
#include "support/trial.h"

static carom_bound_state measured(const char *text) {
    carom_scene *scene = trial_scene(text);
    carom_bound_state state = {.least_angle = NAN, .greatest_angle = NAN};
    assert_true(orbit_measure(scene, 3000, NULL, &state, NULL));
    carom_scene_destroy(scene);
    return state;
}

// Of some seeded starts at a distance from a point, how many are chaotic.
static int count_chaotic(const char *room, vec2 middle, double distance, int starts) {
    int chaotic = 0;
    for (int i = 0; i < starts; i++) {
        random_stream chance = random_open(5, i);
        vec2 at = add_times(middle, distance, random_direction(&chance));
        vec2 velocity = random_direction(&chance);
        scene_text scene = {0};
        scene_text_add(&scene, "%s\nballs: [{position: [%.17g, %.17g], velocity: [%.17g, %.17g]}]",
                       room, at.x, at.y, velocity.x, velocity.y);
        chaotic += measured(scene.text).is_chaotic;
    }
    return chaotic;
}

static const vec2 origin = {0, 0};

// x and y each keep their own energy. Neither a short run, where log(t) / t is still large, nor a
// long one, where noise adds up, may pass for chaos.
static void a_soft_rectangle_is_regular_at_any_length(void **state) {
    (void)state;
    for (int power = 1; power <= 6; power++) {
        scene_text room = {0};
        scene_text_add(&room, "room: {box: [2, 1]}\nstiffness: 1\nsolver: exact\ntime: 1e%d",
                       power);
        assert_int_equal(count_chaotic(room.text, origin, 2, power < 5 ? 20 : 1), 0);
    }
    assert_int_equal(
        count_chaotic("room: {box: [2, 1]}\nstiffness: 1e4\ntime: 3000", origin, 0.3, 10), 0);
}

// A ball that is slow along one axis has a strong shear, which magnifies any error in the tangent
// map.
static void a_strong_shear_is_no_chaos(void **state) {
    (void)state;
    assert_false(measured("room: {box: [2, 1]}\nstiffness: 0.5\nsolver: exact\ntime: 1e6\n"
                          "balls: [{position: [2.4678, -0.2896], velocity: [0.9759, 0.2181]}]")
                     .is_chaotic);
}

// Angular momentum is kept, also by the orbits that never come inside.
static void circles_are_regular(void **state) {
    (void)state;
    assert_int_equal(count_chaotic("room: {circle: 1}\nstiffness: 0.5\ntime: 2000", origin, 2, 8),
                     0);
    assert_int_equal(count_chaotic("room: {circle: 1}\ntime: 1e4", origin, 0.6, 10), 0);
}

// Flat mirrors never focus or spread a beam.
static void mirror_polygons_are_regular(void **state) {
    (void)state;
    assert_int_equal(
        count_chaotic("room: {regular: 7}\nstiffness: hard\ntime: 1e4", origin, 0.5, 10), 0);
}

static int chaotic_in_wedge(double half_angle) {
    double x = tan(half_angle * M_PI / 180);
    scene_text wedge = {0};
    scene_text_add(&wedge,
                   "walls: [[[%.17g, 1], [0, 0]], [[0, 0], [%.17g, 1]]]\ngravity: [0, -1]\n"
                   "stiffness: hard\ntime: 3000",
                   -x, x);
    return count_chaotic(wedge.text, (vec2){0, 1}, 0.3, 10);
}

// Under gravity, a wedge is integrable at a half-angle of 45 degrees and fully chaotic above it,
// however weakly.
static void the_wedge_turns_chaotic_above_45_degrees(void **state) {
    (void)state;
    assert_int_equal(chaotic_in_wedge(45), 0);
    static const double half_angles[] = {45.001, 48, 60, 75};
    for (size_t i = 0; i < sizeof half_angles / sizeof *half_angles; i++) {
        assert_int_equal(chaotic_in_wedge(half_angles[i]), 10);
    }
}

static void the_sinai_billiard_is_chaotic(void **state) {
    (void)state;
    const char *sinai = "room: {box: [2, 2]}\nobstacles: [{circle: 0.4}]\ntime: 500";
    assert_int_equal(count_chaotic(sinai, origin, 0.7, 20), 20);
}

// Between two discs of radius R a gap g apart, the orbit along the axis grows by
// exp(acosh(1 + g / R)) in each flight.
static void the_exponent_of_a_periodic_orbit_is_known(void **state) {
    (void)state;
    carom_bound_state orbit =
        measured("obstacles: [{circle: 1, center: [-2, 0]}, {circle: 1, center: [2, 0]}]\n"
                 "balls: [{position: [0, 0], velocity: [1, 0]}]\ntime: 2000");
    assert_near(orbit.lyapunov, acosh(3) / 2, 0.01);
}

static void regular_orbits_stay_so_for_ten_times_as_long(void **state) {
    (void)state;
    carom_draft *model = carom_draft_parse("{room: {random: 3}, seed: 77}", "model", NULL);
    carom_explore_options options = {.count = 120, .threads = 1};
    room_plan plan = {model, &options};
    carom_exploration *found = carom_compute_exploration(model, &options, NULL);
    assert_true(found && found->count - found->chaotic >= 10);
    for (size_t i = 0; i < found->count; i++) {
        room made;
        if (!found->rooms[i].is_chaotic) {
            assert_true(room_open(&made, &plan, found->rooms[i].seed, NULL));
            carom_simulation *run = carom_simulation_create(
                made.scene, &(carom_simulation_options){.lyapunov = true}, NULL);
            assert_true(carom_simulation_advance(run, 10 * made.scene->time, NULL));
            assert_false(carom_simulation_exponents(run, 0).is_chaotic);
            carom_simulation_destroy(run);
            room_close(&made);
        }
    }
    carom_exploration_destroy(found);
    carom_draft_destroy(model);
}

// At speed 2 the ball crosses the room in 1, stays in a wall of k = 1 for 4, and goes 2 deep. It
// makes no difference if the room and the ball drift together.
static void reach_and_time_inside_follow_the_parabolas(void **state) {
    (void)state;
    static const char *const scenes[] = {
        "room: {box: [2, 2], center: [5, 1]}\nstiffness: 1\ntime: 1000\n"
        "balls: [{position: [5, 1], velocity: [2, 0]}]",
        "room: {box: [2, 2], center: [5, 1 + t]}\nstiffness: 1\ntime: 100\n"
        "balls: [{position: [5.3, 1], velocity: [2, 1]}]",
    };
    for (int i = 0; i < 2; i++) {
        carom_bound_state orbit = measured(scenes[i]);
        assert_near(orbit.reach, 3, 1e-10);
        assert_near(orbit.inside, 0.2, 1e-10);
        assert_near(orbit.drift, 0, 1e-11);
    }
}

// Under gravity the farthest point is within a flight, between its probes.
static void reach_is_found_within_a_flight(void **state) {
    (void)state;
    carom_bound_state orbit =
        measured("room: {box: [20, 20], stiffness: hard}\ngravity: [0, -1]\ntime: 2.7\n"
                 "balls: [{position: [0, 1], velocity: [0, 2]}]");
    assert_near(orbit.reach, 3, 1e-10);
}

// Near a circle, a constant pull gives swings sqrt(3) times as fast as the turns. The second line
// of the spectrum is their difference.
static void a_loop_has_the_frequencies_of_its_epicycle(void **state) {
    (void)state;
    carom_bound_state loop = measured("time: 100\nstiffness: 1\nroom: {circle: 1}\nballs: "
                                      "[{position: [3, 0], velocity: [0, -1.72]}]");
    assert_near(loop.frequency_ratio, sqrt(3) - 1, 1e-4);
    assert_near(loop.circulation, -1, 1e-12);
    assert_string_equal(carom_bound_state_family(&loop), "loop");
    assert_near(loop.energy, 2 + 1.72 * 1.72 / 2, 1e-12);
    assert_near(loop.area, M_PI, 1e-12);
    assert_true(isnan(loop.least_angle));
}

static void a_room_has_its_area_and_angles(void **state) {
    (void)state;
    carom_bound_state notched =
        measured("time: 5\nstiffness: 1\nroom: {vertices: [[0, 0], [0, 2], [1, 1], [2, 2], [2, "
                 "0]]}\nballs: [{position: [3, 0], velocity: [0, 1]}]");
    assert_near(notched.area, 3, 1e-12);
    assert_near(notched.least_angle, M_PI / 4, 1e-12);
    assert_near(notched.greatest_angle, 1.5 * M_PI, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_has_the_frequencies_of_its_epicycle),
        cmocka_unit_test(a_room_has_its_area_and_angles),
        cmocka_unit_test(a_soft_rectangle_is_regular_at_any_length),
        cmocka_unit_test(a_strong_shear_is_no_chaos),
        cmocka_unit_test(circles_are_regular),
        cmocka_unit_test(mirror_polygons_are_regular),
        cmocka_unit_test(the_wedge_turns_chaotic_above_45_degrees),
        cmocka_unit_test(the_sinai_billiard_is_chaotic),
        cmocka_unit_test(the_exponent_of_a_periodic_orbit_is_known),
        cmocka_unit_test(regular_orbits_stay_so_for_ten_times_as_long),
        cmocka_unit_test(reach_and_time_inside_follow_the_parabolas),
        cmocka_unit_test(reach_is_found_within_a_flight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
