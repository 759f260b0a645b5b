// What must hold in every room, tried on seeded random ones.
#include "support/check.h"
#include "support/trial.h"

enum { ROOMS = 40, MOST_SIDES = 24 };

typedef struct setup {
    vec2 points[MOST_SIDES];
    int count;
    double stiffness, mass, spin, angle, time;
    vec2 position, velocity, gravity;
    const char *solver;
    double magnetic, drag, friction, exponent;
    double depth, width, beat; // of the potential depth (x / width)^4 (1 + sin(beat t) / 2)
} setup;

// Vertices on an ellipse are convex. Drawing their distances makes most rooms non-convex.
static setup random_setup(uint64_t seed, bool convex) {
    random_stream random = random_open(2, seed);
    setup room = {.count = (int)random_between(&random, 4, MOST_SIDES) - convex,
                  .solver = "rk8pd",
                  .exponent = 1,
                  .width = 1};
    for (int i = 0; i < room.count; i++) {
        double angle = 2 * M_PI * (i + random_between(&random, 0, 0.4)) / room.count;
        double distance = convex ? 1 : random_between(&random, 0.5, 1);
        room.points[i] = times(distance, (vec2){1.3 * cos(angle), sin(angle)});
    }
    room.stiffness = exp(random_between(&random, 1, 8));
    room.mass = random_between(&random, 0.5, 2);
    room.spin = seed % 2 ? random_between(&random, -1, 1) : 0;
    room.position = times(0.02, random_direction(&random));
    room.velocity = random_direction(&random);
    room.time = 4;
    return room;
}

// Each bit of `which` brings in one of the other laws. The first three are reversible.
static setup with_forces(uint64_t seed, uint64_t which) {
    static const double exponents[] = {2, 1.5, 3, 2};
    random_stream random = random_open(6, seed);
    setup room = random_setup(seed, seed % 4 < 2);
    room.magnetic = which & 1 ? random_between(&random, -2, 2) : 0;
    room.exponent = which & 2 ? exponents[seed / 4 % 4] : 1;
    room.depth = which & 4 ? random_between(&random, 0.1, 1) : 0;
    room.beat = which & 8 ? 1.3 : 0;
    room.drag = which & 16 ? 0.1 : 0;
    room.friction = which & 32 ? 0.08 : 0;
    room.gravity.y = seed % 3 ? 0 : -0.7;
    room.stiffness = seed % 5 ? room.stiffness : INFINITY;
    return room;
}

// The plain rooms come first, and then as many with some of the other laws.
static setup any_setup(uint64_t seed, uint64_t laws) {
    return seed < ROOMS ? random_setup(seed, seed % 4 < 2)
                        : with_forces(seed, (seed * 37 >> 1) & laws);
}

static scene_text describe(const setup *room) {
    scene_text scene = {.length = 0};
    scene_text_add(&scene, "time: %.17g\nsolver: %s\ngravity: [%.17g, %.17g]\n", room->time,
                   room->solver, room->gravity.x, room->gravity.y);
    scene_text_add(&scene, "magnetic: %.17g\ndrag: %.17g\nfriction: %.17g\nexponent: %g\n",
                   room->magnetic, room->drag, room->friction, room->exponent);
    if (room->depth > 0) {
        scene_text_add(&scene,
                       room->beat > 0 ? "potential: %.17g*(x/%.17g)^4*(1 + sin(%.17g*t)/2)\n"
                                      : "potential: %.17g*(x/%.17g)^4 + %g\n",
                       room->depth, room->width, room->beat);
    }
    if (isinf(room->stiffness)) {
        scene_text_add(&scene, "stiffness: hard\n");
    } else {
        scene_text_add(&scene, "stiffness: %.17g\n", room->stiffness);
    }
    scene_text_add(&scene, "room: {spin: %.17g, angle: %.17g, ", room->spin, room->angle);
    scene_text_add_vertices(&scene, room->points, room->count);
    scene_text_add(
        &scene, "}\nballs: [{position: [%.17g, %.17g], velocity: [%.17g, %.17g], mass: %.17g}]",
        room->position.x, room->position.y, room->velocity.x, room->velocity.y, room->mass);
    return scene;
}

static trial run(const setup *room) {
    scene_text scene = describe(room);
    return trial_watched(scene.text, NULL);
}

static void the_ledger_closes(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < ROOMS; seed++) {
        setup room = random_setup(seed, seed % 4 < 2);
        room.time = 300;
        room.gravity.y = seed % 3 ? 0 : -0.7;
        room.position.x += seed % 5 ? 0 : 2;
        room.stiffness = seed % 5 ? room.stiffness : 1;
        trial result = run(&room);
        assert_true(result.summary.crossings > 20);
        assert_near(result.summary.energy.drift, 0, 1e-10);
        assert_true((result.summary.energy.work != 0) == (room.spin != 0));
    }
}

static void the_ledger_closes_under_every_mix_of_laws(void **state) {
    (void)state;
    for (uint64_t which = 1; which < 64; which++) {
        setup room = with_forces(which * 37 >> 2, which);
        room.time = 30;
        carom_ledger ledger = run(&room).summary.energy;
        assert_near(ledger.drift, 0, 1e-10);
        assert_true((ledger.lost > 0) == (room.drag + room.friction > 0));
    }
}

// With the field's part, q B r^2 / 2, in L.
static void a_spinning_room_in_a_magnetic_field_keeps_e_minus_wl(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed < ROOMS; seed += 2) {
        setup room = with_forces(seed, seed % 4);
        room.gravity.y = 0;
        room.time = 50;
        trial result = run(&room);
        vec2 x = result.ball.position;
        double momentum =
            room.mass * cross(x, result.ball.velocity) + room.magnetic * dot(x, x) / 2;
        assert_true(result.summary.has_jacobi);
        assert_near(result.ball.energy - room.spin * momentum, result.summary.jacobi_start, 1e-10);
        assert_near(result.summary.jacobi_end, result.summary.jacobi_start, 1e-10);
    }
}

static void a_spinning_room_keeps_e_minus_wl(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed < ROOMS; seed += 2) {
        setup room = random_setup(seed, seed % 4 < 2);
        room.time = 200;
        room.stiffness = seed % 3 ? room.stiffness : INFINITY;
        trial result = run(&room);
        double start = room.mass * (0.5 - room.spin * cross(room.position, room.velocity));
        double momentum = room.mass * cross(result.ball.position, result.ball.velocity);
        assert_near(result.ball.energy - room.spin * momentum, start, 1e-10);
        assert_true(result.summary.has_jacobi);
        assert_near(result.summary.jacobi_start, start, 1e-14);
        assert_near(result.summary.jacobi_end, start, 1e-10);
    }
}

static void reversing_time_retraces_the_path(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 2 * (uint64_t)ROOMS; seed++) {
        setup room = any_setup(seed, 7);
        trial there = run(&room);
        setup back = room;
        back.angle = room.spin * room.time;
        back.spin = -room.spin;
        back.magnetic = -room.magnetic;
        back.position = there.ball.position;
        back.velocity = times(-1, there.ball.velocity);
        trial home = run(&back);
        assert_state(home.ball, room.position.x, room.position.y, -room.velocity.x,
                     -room.velocity.y, 1e-9);
        assert_int_equal(home.summary.crossings, there.summary.crossings);
    }
}

static void units_do_not_matter(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 2 * (uint64_t)ROOMS; seed++) {
        random_stream random = random_open(3, seed);
        double length = pow(10, random_between(&random, -9, 9));
        double time = pow(10, random_between(&random, -9, 9));
        double mass = pow(10, random_between(&random, -25, 9));
        setup room = any_setup(seed, 63);
        room.gravity.y = seed % 3 ? 0 : -0.7;
        room.stiffness = seed % 5 ? room.stiffness : INFINITY;
        setup scaled = room;
        for (int i = 0; i < room.count; i++) {
            scaled.points[i] = times(length, room.points[i]);
        }
        scaled.position = times(length, room.position);
        scaled.velocity = times(length / time, room.velocity);
        scaled.gravity = times(length / (time * time), room.gravity);
        scaled.stiffness *= mass * pow(length, 2 - room.exponent) / (time * time);
        scaled.magnetic *= mass / time;
        scaled.drag /= time;
        scaled.friction *= length / (time * time);
        scaled.depth *= length * length / (time * time);
        scaled.width *= length;
        scaled.beat /= time;
        scaled.mass *= mass;
        scaled.spin /= time;
        scaled.time *= time;
        trial plain = run(&room);
        trial other = run(&scaled);
        other.ball.position = times(1 / length, other.ball.position);
        other.ball.velocity = times(time / length, other.ball.velocity);
        assert_same_state(other.ball, plain.ball, 1e-9);
        assert_int_equal(other.summary.crossings, plain.summary.crossings);
    }
}

static void exact_and_rk8pd_agree(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 2 * (uint64_t)ROOMS; seed++) {
        setup room = any_setup(seed, 1 | 2 | 16);
        room.exponent = room.exponent > 1 && room.spin == 0 ? 2 : 1;
        room.gravity.y = seed % 3 ? 0 : -0.7;
        trial stepped = run(&room);
        room.solver = "exact";
        trial exact = run(&room);
        assert_same_state(exact.ball, stepped.ball, 1e-10);
        assert_near(exact.summary.energy.work, stepped.summary.energy.work, 1e-10);
        assert_int_equal(exact.summary.crossings, stepped.summary.crossings);
    }
}

// A contact lasts 2 m v / k, so the difference from a mirror goes as 1 / k. That holds until
// 1 / k nears k times the rounding of a position.
static void soft_walls_converge_to_mirrors(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < ROOMS; seed++) {
        setup room = random_setup(seed, seed % 4 < 2);
        room.stiffness = INFINITY;
        trial mirror = run(&room);
        room.stiffness = 1e5;
        double soft = norm(sub(run(&room).ball.position, mirror.ball.position));
        room.stiffness = 1e6;
        double stiff = norm(sub(run(&room).ball.position, mirror.ball.position));
        assert_true(mirror.summary.bounces > 0);
        assert_near(soft, 0, 1e-3);
        assert_near(soft / stiff, 10, 0.1);
    }
}

static void the_stiffest_still_walls_keep_the_energy(void **state) {
    (void)state;
    setup room = random_setup(0, true);
    room.stiffness = 1e12;
    room.time = 1000;
    assert_near(run(&room).summary.energy.drift, 0, 1e-12);
}

static void misuse_is_an_error_and_not_a_crash(void **state) {
    (void)state;
    carom_error error;
    assert_null(carom_simulation_create(NULL, NULL, &error));
    assert_int_equal(error.status, CAROM_BAD_INPUT);
    carom_scene *scene = trial_scene("room: {regular: 3}");
    carom_simulation *simulation = carom_simulation_create(scene, NULL, NULL);
    assert_true(carom_simulation_advance(simulation, 2, NULL));
    assert_false(carom_simulation_advance(simulation, 1, NULL));
    assert_false(carom_simulation_advance(simulation, NAN, NULL));
    assert_true(isnan(carom_simulation_ball(simulation, 1).mass));
    assert_near(carom_simulation_time(simulation), 2, 0);
    carom_simulation_destroy(simulation);
    carom_scene_destroy(scene);
}

static void count_event(void *context, const carom_event *event) {
    double *seen = context;
    assert_true(event->time >= seen[1]);
    seen[0]++;
    seen[1] = event->time;
}

static void watching_and_sampling_change_no_bit(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 2 * (uint64_t)ROOMS; seed++) {
        setup room = any_setup(seed, seed % 2 ? 63 : 1);
        room.time = seed < ROOMS ? 50 : 15;
        room.stiffness = seed % 3 ? room.stiffness : INFINITY;
        scene_text text = describe(&room);
        if (seed % 5 == 0) {
            text.length--;
            scene_text_add(&text, ", {position: [0, 0], velocity: [0.3, 0.9]}]");
        }
        trial whole = trial_watched(text.text, NULL);
        carom_scene *scene = trial_scene(text.text);
        double seen[2] = {0};
        carom_simulation_options options = {.observer = {.context = seen, .on_event = count_event}};
        carom_simulation *simulation = carom_simulation_create(scene, &options, NULL);
        for (int i = 1; i <= 1000; i++) {
            assert_true(carom_simulation_advance(simulation, room.time * i / 1000, NULL));
            carom_simulation_summary(simulation);
        }
        carom_summary cut = carom_simulation_summary(simulation);
        assert_same_state(carom_simulation_ball(simulation, 0), whole.ball, 0);
        assert_near(cut.energy.drift, whole.summary.energy.drift, 0);
        assert_int_equal(seen[0], isinf(room.stiffness) ? cut.bounces : cut.crossings);
        carom_simulation_destroy(simulation);
        carom_scene_destroy(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ledger_closes),
        cmocka_unit_test(the_ledger_closes_under_every_mix_of_laws),
        cmocka_unit_test(a_spinning_room_in_a_magnetic_field_keeps_e_minus_wl),
        cmocka_unit_test(a_spinning_room_keeps_e_minus_wl),
        cmocka_unit_test(reversing_time_retraces_the_path),
        cmocka_unit_test(units_do_not_matter),
        cmocka_unit_test(exact_and_rk8pd_agree),
        cmocka_unit_test(soft_walls_converge_to_mirrors),
        cmocka_unit_test(the_stiffest_still_walls_keep_the_energy),
        cmocka_unit_test(misuse_is_an_error_and_not_a_crash),
        cmocka_unit_test(watching_and_sampling_change_no_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
