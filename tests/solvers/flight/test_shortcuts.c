// The searches that pass over most walls must find what a look at every wall finds.
#include "support/check.h"
#include "support/trial.h"

static void start_scene(scene_text *scene, int seed, const char *stiffness) {
    *scene = (scene_text){.length = 0};
    scene_text_add(scene,
                   "time: 6\nstiffness: %s\ngravity: [%g, %g]\n"
                   "balls: [{position: [0.5, 0.5], velocity: [cos(%d), sin(%d)]}]\n",
                   stiffness, 0.2 * (seed % 3 == 2), -0.5 * (seed % 3 > 0), seed, seed);
}

// An L with each side cut into pieces, which makes no difference to a ball.
static trial in_cut_room(int seed, const char *stiffness, const char *motion, int pieces) {
    static const vec2 corners[] = {{-1, -1}, {2, -1}, {2, 1}, {1, 1}, {1, 2}, {-1, 2}, {-1, -1}};
    vec2 points[6 * 40];
    for (int i = 0; i < 6 * pieces; i++) {
        const vec2 *from = &corners[i / pieces];
        points[i] = add_times(from[0], (double)(i % pieces) / pieces, sub(from[1], from[0]));
    }
    scene_text scene;
    start_scene(&scene, seed, stiffness);
    scene_text_add(&scene, "room: {%s, ", motion);
    scene_text_add_vertices(&scene, points, 6 * pieces);
    scene_text_add(&scene, "}\n");
    return trial_watched(scene.text, NULL);
}

static void an_index_changes_no_bounce(void **state) {
    (void)state;
    static const char *const motions[] = {"angle: 1", "spin: 0.6", "shrink: 0.05",
                                          "scale: 1 + sin(2*t)/5, angle: sin(t)",
                                          "center: [sin(3*t)/5, 0]"};
    for (int seed = 0; seed < 90; seed++) {
        trial whole = in_cut_room(seed, "hard", motions[seed % 5], 1);
        trial cut = in_cut_room(seed, "hard", motions[seed % 5], 40);
        assert_true(whole.summary.bounces > 0);
        assert_same_state(cut.ball, whole.ball, 1e-8);
    }
}

// Mirror after mirror in a convex room, by trying every wall.
static carom_ball reflected(const vec2 *corners, int count, carom_ball ball, double time) {
    while (time > 0) {
        double flight = time;
        vec2 normal = {0, 0};
        for (int i = 0; i < count; i++) {
            vec2 inward = unit(left_of(sub(corners[(i + 1) % count], corners[i])));
            double rate = dot(inward, ball.velocity);
            double meeting = dot(inward, sub(corners[i], ball.position)) / rate;
            if (rate < 0 && meeting < flight) {
                flight = meeting;
                normal = inward;
            }
        }
        ball.position = add_times(ball.position, flight, ball.velocity);
        ball.velocity = add_times(ball.velocity, -2 * dot(normal, ball.velocity), normal);
        time -= flight;
    }
    return ball;
}

static void a_convex_room_sends_a_ray_to_the_right_wall(void **state) {
    (void)state;
    for (int count = 3; count < 300; count += 1 + count / 16) {
        random_stream random = random_open(9, count);
        vec2 corners[300];
        for (int i = 0; i < count; i++) {
            double angle = 2 * M_PI * (i + random_between(&random, 0, 0.4)) / count;
            corners[i] = (vec2){5 + 2 * cos(angle), sin(angle)};
        }
        carom_ball start = {.position = {5, 0}, .velocity = random_direction(&random)};
        scene_text scene = {.length = 0};
        scene_text_add(&scene, "time: 200\nstiffness: hard\nroom: {");
        scene_text_add_vertices(&scene, corners, count);
        scene_text_add(&scene, "}\nballs: [{position: [5, 0], velocity: [%.17g, %.17g]}]",
                       start.velocity.x, start.velocity.y);
        carom_ball wanted = reflected(corners, count, start, 200);
        assert_same_state(trial_watched(scene.text, NULL).ball, wanted, 1e-9);
    }
}

static void a_lattice_acts_as_its_copies(void **state) {
    (void)state;
    static const char *const shapes[] = {
        "regular: 3, radius: 0.3, spin: 2", "circle: 0.25, scale: 1 + sin(2*t)/4",
        "segment: [[-0.3, 0], [0.3, sin(t)/4]]",
        "vertices: [[-0.3, -0.2], [0.3, -0.2], [sin(2*t)/5, 0.25]], spin: -1"};
    int64_t bounces = 0;
    for (int seed = 0; seed < 72; seed++) {
        const char *stiffness = seed % 8 < 4 ? "hard" : "1000";
        scene_text lattice;
        scene_text list;
        start_scene(&lattice, seed, stiffness);
        start_scene(&list, seed, stiffness);
        scene_text_add(&lattice,
                       "obstacles: [{%s, center: [-2 + sin(t)/3, -2], "
                       "repeat: {columns: 5, rows: 5, step: [1, 1]}}]",
                       shapes[seed % 4]);
        scene_text_add(&list, "obstacles:\n");
        for (int i = 0; i < 25; i++) {
            scene_text_add(&list, "- {%s, center: [%d + sin(t)/3, %d]}\n", shapes[seed % 4],
                           i % 5 - 2, i / 5 - 2);
        }
        trial together = trial_watched(lattice.text, NULL);
        trial apart = trial_watched(list.text, NULL);
        assert_int_equal(together.summary.bounces, apart.summary.bounces);
        assert_same_state(together.ball, apart.ball, 1e-6);
        bounces += apart.summary.bounces;
    }
    assert_true(bounces > 100);
}

// Some of the discs start with their rims in a peg.
static void a_disc_among_soft_pegs_is_a_point_among_larger_ones(void **state) {
    (void)state;
    for (int seed = 0; seed < 40; seed++) {
        trial runs[2];
        for (int is_disc = 0; is_disc < 2; is_disc++) {
            runs[is_disc] = trial_of(
                "time: 3\nstiffness: 20\ngravity: [0, %d]\n"
                "obstacles: [{circle: %g, center: [-4 + %g*t, -4], "
                "repeat: {columns: 9, rows: 9, step: [1, 1]}}]\n"
                "balls: [{position: [%g, 0], velocity: [cos(%d), sin(%d)], mass: 1, radius: %g}]",
                -(seed % 2), is_disc ? 0.2 : 0.35, 0.1 * (seed % 3), 0.33 + 0.005 * seed, seed,
                seed, is_disc ? 0.15 : 0);
        }
        assert_int_equal(runs[1].summary.crossings, runs[0].summary.crossings);
        assert_same_state(runs[1].ball, runs[0].ball, 1e-7);
    }
}

static void count_flight(void *context, const carom_flight *flight) {
    (void)flight;
    ++*(int *)context;
}

// The paddle is level at t = 1000 pi, when the ball arrives at arm 1/2 against its motion.
static void a_distant_spinner_costs_few_flights(void **state) {
    (void)state;
    int flights = 0;
    trial run = trial_watched("time: 1e9\nobstacles: [{segment: [[-1, 0], [1, 0]], spin: 1}]\n"
                              "balls: [{position: [0.5, 3000*pi], velocity: [0, -3]}]",
                              &(carom_observer){.context = &flights, .on_flight = count_flight});
    assert_int_equal(run.summary.bounces, 1);
    assert_near(run.ball.velocity.y, 3 + 2 * 0.5, 1e-9);
    assert_true(flights < 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_index_changes_no_bounce),
        cmocka_unit_test(a_convex_room_sends_a_ray_to_the_right_wall),
        cmocka_unit_test(a_lattice_acts_as_its_copies),
        cmocka_unit_test(a_disc_among_soft_pegs_is_a_point_among_larger_ones),
        cmocka_unit_test(a_distant_spinner_costs_few_flights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
