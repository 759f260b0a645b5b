// No ball gets out of a room. An argument sets the number of bounces in the random rooms:
// `test_leaks 1e8` is the full run.
#include "geometry/outline.h"
#include "support/check.h"
#include "support/trial.h"

#include <stdlib.h>

enum { MOST_SIDES = 60 };

typedef struct room {
    vec2 points[MOST_SIDES];
    int count;
    double spin;
    int64_t checks;
    const char *forces; // NULL for none
} room;

// Ray casting, which shares nothing with the walls' own geometry. Negative outside.
static double clearance(const room *room, vec2 p) {
    bool is_inside = false;
    double nearest = INFINITY;
    for (int i = 0; i < room->count; i++) {
        vec2 a = room->points[i];
        vec2 edge = sub(room->points[(i + 1) % room->count], a);
        if ((a.y > p.y) != (room->points[(i + 1) % room->count].y > p.y)) {
            is_inside ^= p.x < a.x + (p.y - a.y) / edge.y * edge.x;
        }
        double along = lesser(greater(dot(sub(p, a), edge) / dot(edge, edge), 0), 1);
        nearest = lesser(nearest, norm(sub(p, add_times(a, along, edge))));
    }
    return is_inside ? nearest : -nearest;
}

static void check_flight(void *context, const carom_flight *flight) {
    room *room = context;
    // The cubic follows a curved flight less closely than this needs, so there its end is tried.
    double time = room->forces ? flight->end_time : 0.5 * (flight->start_time + flight->end_time);
    vec2 turn = {cos(room->spin * time), sin(room->spin * time)};
    vec2 p = unrotate(turn, carom_flight_position(flight, time));
    // A ball is outside exactly when a soft wall pushes on it.
    if ((flight->in_wall ? -1 : 1) * clearance(room, p) < -1e-9) {
        fail_msg("the ball is on the wrong side at t = %.17g", time);
    }
    room->checks++;
}

static room random_room(random_stream *random, vec2 *start) {
    room room = {.count = (int)random_between(random, 4, MOST_SIDES)};
    assert_true(outline_random(random, (size_t)room.count, 1, room.points, NULL));
    do {
        *start = times(random_between(random, 0, 1), random_direction(random));
    } while (clearance(&room, *start) < 1e-3);
    return room;
}

static trial run_in(room *room, const char *stiffness, double time, vec2 start, vec2 velocity) {
    scene_text scene = {.length = 0};
    scene_text_add(&scene, "%s\n", room->forces ? room->forces : "");
    scene_text_add(&scene, "time: %g\nstiffness: %s\nroom: {spin: %.17g, ", time, stiffness,
                   room->spin);
    scene_text_add_vertices(&scene, room->points, room->count);
    scene_text_add(&scene, "}\nballs: [{position: [%.17g, %.17g], velocity: [%.17g, %.17g]}]",
                   start.x, start.y, velocity.x, velocity.y);
    trial result =
        trial_watched(scene.text, &(carom_observer){.context = room, .on_flight = check_flight});
    assert_true(room->checks > 0);
    return result;
}

static void random_rooms_keep_their_balls(void **state) {
    double wanted = *(double *)*state;
    int64_t bounces = 0;
    for (uint64_t seed = 0; (double)bounces < wanted; seed++) {
        random_stream random = random_open(4, seed);
        vec2 start;
        room room = random_room(&random, &start);
        room.spin = seed % 2 ? random_between(&random, -1, 1) : 0;
        bool is_soft = seed % 8 >= 6;
        trial result = run_in(&room, is_soft ? "300" : "hard", is_soft ? 200 : 2000, start,
                              random_direction(&random));
        assert_near(result.summary.energy.drift, 0, 1e-9);
        bounces += result.summary.bounces;
    }
}

static void curved_flights_stay_in(void **state) {
    static const char *const forces[] = {"magnetic: 3",
                                         "magnetic: -0.2\ngravity: [0, -1]",
                                         "potential: cos(4*x)*y^2",
                                         "drag: 0.01\nmagnetic: 1",
                                         "friction: 0.002\ngravity: [0.1, 0]",
                                         "exponent: 2\nmagnetic: 1",
                                         "exponent: 2.5"};
    double wanted = *(double *)*state / 200;
    int64_t bounces = 0;
    for (uint64_t seed = 0; (double)bounces < wanted || seed < 56; seed++) {
        random_stream random = random_open(6, seed);
        vec2 start;
        room room = random_room(&random, &start);
        room.forces = forces[seed % 7];
        room.spin = seed % 2 ? random_between(&random, -1, 1) : 0;
        bool is_soft = seed % 8 >= 6 || seed % 7 >= 5;
        trial result = run_in(&room, is_soft ? "3000" : "hard", is_soft ? 10 : 40, start,
                              random_direction(&random));
        assert_near(result.summary.energy.drift, 0, 1e-9);
        bounces += result.summary.bounces;
    }
}

static void shots_at_vertices_stay_in(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 24; seed++) {
        random_stream random = random_open(5, seed);
        vec2 start;
        room room = random_room(&random, &start);
        for (int i = 0; i < room.count; i++) {
            // The vertex of a spinning room is met where it stands at t = 1.
            room.spin = seed % 3 == 1 ? 0.25 : 0;
            vec2 target = rotate((vec2){cos(room.spin), sin(room.spin)}, room.points[i]);
            run_in(&room, seed % 3 == 2 ? "1000" : "hard", 3, start, sub(target, start));
        }
    }
}

// From the middle of a regular room, a shot square at a wall comes back and meets the far vertex.
static void returning_shots_at_vertices_stay_in(void **state) {
    (void)state;
    for (int count = 3; count < MOST_SIDES; count += 2) {
        room room = {.count = count};
        for (int i = 0; i < count; i++) {
            room.points[i] = (vec2){cos(2 * M_PI * i / count), sin(2 * M_PI * i / count)};
        }
        for (int i = 0; i < count; i++) {
            run_in(&room, "hard", 20, (vec2){0, 0}, times(-1, room.points[i]));
        }
    }
}

// Where edges are almost in line and the ray almost parallel, rounding moves the hit the most.
static void grazing_shots_at_flat_vertices_stay_in(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 600; seed++) {
        random_stream random = random_open(6, seed);
        vec2 turn = random_direction(&random);
        double bend = pow(10, random_between(&random, -12, -2));
        double height = bend * (1 + pow(10, random_between(&random, -1, 2)));
        vec2 corners[] = {{-1, 0}, {0, seed % 2 ? bend : -bend}, {1, 0}, {1, 2}, {-1, 2}};
        room room = {.count = 5};
        for (int i = 0; i < room.count; i++) {
            room.points[i] = rotate(turn, corners[i]);
        }
        vec2 start = rotate(turn, (vec2){-0.5, height});
        run_in(&room, "hard", 6, start, sub(room.points[1], start));
    }
}

static void a_ray_along_a_slanted_wall_stays_in(void **state) {
    (void)state;
    static const vec2 corners[] = {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};
    for (int i = 0; i < 120; i++) {
        vec2 turn = {cos(0.31 * i), sin(0.31 * i)};
        room room = {.count = 6};
        for (int k = 0; k < room.count; k++) {
            room.points[k] = rotate(turn, corners[k]);
        }
        run_in(&room, i % 2 ? "hard" : "100", 4000, rotate(turn, (vec2){0.5, 0}), turn);
    }
}

static void a_ray_from_afar_cannot_enter_by_a_corner(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        random_stream random = random_open(7, seed);
        vec2 away = {random_between(&random, 1, 1e6), random_between(&random, 1, 1e6)};
        trial run = trial_of("time: 2\nstiffness: hard\nobstacles: [{box: [2, 2]}]\n"
                             "balls: [{position: [%.17g, %.17g], velocity: [%.17g, %.17g]}]",
                             1 + away.x, 1 + away.y, -away.x, -away.y);
        assert_true(run.ball.position.x > 1 || run.ball.position.y > 1);
    }
}

static void a_ray_comes_back_out_of_a_cusp(void **state) {
    (void)state;
    for (int i = 0; i < 24; i++) {
        trial run = trial_of("time: 1.5\nroom: {angle: %d, vertices: [[1, 0, -tan(pi/8)], "
                             "[0, 1, -tan(pi/8)], [-1, 0, -tan(pi/8)], [0, -1, -tan(pi/8)]]}\n"
                             "balls: [{position: [0, 0], velocity: [cos(%d), sin(%d)]}]",
                             i, i, i);
        assert_state(run.ball, 0.5 * cos(i), 0.5 * sin(i), -cos(i), -sin(i), 1e-2);
    }
}

static void a_thin_paddle_works_far_from_home(void **state) {
    (void)state;
    for (int i = 0; i < 50; i++) {
        double far = 1.37 * pow(1.3, i);
        trial run = trial_of("time: %.17g\nobstacles: [{segment: [[-0.3, -1], [0.3, 1]], "
                             "center: [t, 0]}]\nballs: [{position: [%.17g, 0]}]",
                             2 * far, far);
        assert_int_equal(run.summary.bounces, 1);
        assert_near(run.ball.velocity.x, 2 / 1.09, 1e-12);
    }
}

static void check_clear_of_paddle(void *context, const carom_flight *flight) {
    (void)context;
    for (int i = 1; i < 16; i++) {
        double time = flight->start_time + (flight->end_time - flight->start_time) * i / 16;
        vec2 p = unrotate((vec2){cos(time), sin(time)}, carom_flight_position(flight, time));
        assert_true(hypot(greater(fabs(p.x) - 1, 0), p.y) > 0.4 - 1e-9);
    }
}

// Collisions start flights just off the tip of the paddle, on the side that a disc last touched.
static void a_disc_that_rounds_a_paddle_meets_its_other_face(void **state) {
    (void)state;
    trial run = trial_watched("time: 1000\nroom: {circle: 3}\n"
                              "obstacles: [{segment: [[-1, 0], [1, 0]], spin: 1}]\n"
                              "balls: [{count: 14, radius: 0.4, speed: 1}]",
                              &(carom_observer){.on_flight = check_clear_of_paddle});
    assert_true(run.summary.bounces > 1000);
}

// They meet at t = 1000, and until then speed times gap stays as it was.
static void slowly_closing_mirrors_end_the_run(void **state) {
    (void)state;
    carom_scene *scene = trial_scene(
        "stiffness: hard\nwalls: [[[0, 0], [1, 0]], [[1, 1 - t/1000], [0, 1 - t/1000]]]\n"
        "balls: [{position: [0, 0.5], velocity: [0, 1]}]");
    carom_error error;
    carom_simulation *simulation = carom_simulation_create(scene, NULL, &error);
    assert_false(carom_simulation_advance(simulation, 2000, &error));
    assert_contains(error.message, "the walls crush ball 0 at t = 999.");
    double gap = 1 - carom_simulation_time(simulation) / 1000;
    assert_near(gap * norm(carom_simulation_ball(simulation, 0).velocity), 1, 1e-3);
    carom_simulation_destroy(simulation);
    carom_scene_destroy(scene);
}

// About 3e7 bounces, nearly all at the narrowest. The room gives back the energy that it gave.
static void mirrors_that_open_again_end_nothing(void **state) {
    (void)state;
    trial run = trial_of("time: 20000\nstiffness: hard\n"
                         "room: {box: [1, 1], scale: 1 - 0.9998*exp(-((t - 10000)/40)^2)}\n"
                         "balls: [{position: [0.1, 0.05], velocity: [0.8, 0.6]}]");
    assert_true(run.summary.bounces > 1 << 24);
    assert_near(run.summary.energy.end, 0.5, 0.01);
}

int main(int count, char **arguments) {
    double bounces = count > 1 ? strtod(arguments[1], NULL) : 4e5;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(random_rooms_keep_their_balls, &bounces),
        cmocka_unit_test_prestate(curved_flights_stay_in, &bounces),
        cmocka_unit_test(shots_at_vertices_stay_in),
        cmocka_unit_test(returning_shots_at_vertices_stay_in),
        cmocka_unit_test(grazing_shots_at_flat_vertices_stay_in),
        cmocka_unit_test(a_ray_along_a_slanted_wall_stays_in),
        cmocka_unit_test(a_ray_from_afar_cannot_enter_by_a_corner),
        cmocka_unit_test(a_ray_comes_back_out_of_a_cusp),
        cmocka_unit_test(a_thin_paddle_works_far_from_home),
        cmocka_unit_test(a_disc_that_rounds_a_paddle_meets_its_other_face),
        cmocka_unit_test(slowly_closing_mirrors_end_the_run),
        cmocka_unit_test(mirrors_that_open_again_end_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
