// Every feature works with every other and in every study, or the pair is refused by name. A new
// law is one more row.
#include "support/run.h"

#include <carom/ensemble.h>
#include <carom/orbits.h>

#include <string.h>

typedef struct feature {
    const char *name; // a refusal must hold the name of one of the two
    const char *scene, *room, *obstacle, *balls;
    bool is_random, is_irreversible;
} feature;

// Each has an edge or a place of its own in a box of 2 by 2.
static const feature FEATURES[] = {
    {"absorb", .obstacle = "circle: 0.1, center: [-0.6, 0.6], surface: absorb, label: door",
     .is_irreversible = true},
    {"diffuse", .obstacle = "regular: 3, radius: 0.2, center: [0, 0.6], surface: diffuse",
     .is_random = true},
    {"temperature", .obstacle = "circle: 0.15, center: [0.6, 0.6], temperature: 0.3",
     .is_random = true},
    {"restitution", .obstacle = "box: [0.3, 0.2], center: [-0.6, 0], restitution: 0.6",
     .is_irreversible = true},
    {"transmit", .obstacle = "segment: [[0.3, -1], [0.3, 0.3]], transmit: vx > 0, label: valve",
     .is_irreversible = true},
    {"transmit", .obstacle = "circle: 0.5, center: [0, -0.2], transmit: 1"},
    {"index", .obstacle = "ellipse: [0.25, 0.15], center: [-0.5, -0.6], index: 1.5"},
    {"index", .obstacle = "regular: 5, radius: 0.2, center: [0.65, -0.6], index: 2, fresnel: true",
     .is_random = true},
    {"periodic", .room = "surface: periodic"},
    {"periodic", .room = "edges: {left: {surface: periodic}}"},
    {"still", .obstacle = "box: [0.3, 0.05], center: [0.65, 0], spin: 1", .is_irreversible = true},
    {"still", .room = "scale: 1.05 + sin(t)/20", .is_irreversible = true},
    {"soft", .obstacle = "circle: 0.1, center: [0, -0.7], stiffness: 300"},
    {"soft", .obstacle = "circle: 0.1, center: [0, 0.25], stiffness: 3000, exponent: 2"},
    {"discs", .balls = "count: 1, radius: 0.05"},
    {"discs", .balls = "count: 20, radius: 0.04"},
    {"discs", .balls = "count: 5, radius: 0.03, position: [-0.3, 0.3], release: 0.5",
     .is_irreversible = true},
    {"relax", .scene = "solver: relax"},
    {"gravity", .scene = "gravity: [0.1, -1]"},
    {"forces", .scene = "magnetic: 0.8", .is_irreversible = true},
    {"forces", .scene = "potential: x^2/2 + x*y/4"},
    {"forces", .scene = "drag: 0.1", .is_irreversible = true},
    {"forces", .scene = "friction: 0.05", .is_irreversible = true},
};

static const char *either(const char *first, const char *second, const char *neither) {
    return first ? first : second ? second : neither;
}

static scene_text scene_for(const feature *a, const feature *b, int seed) {
    scene_text text = {0};
    scene_text_add(&text, "time: 6\nseed: %d\n%s\n%s\n", seed, either(a->scene, NULL, ""),
                   either(a == b ? NULL : b->scene, NULL, ""));
    scene_text_add(&text, "room: {box: [2, 2], %s, %s}\nobstacles:\n",
                   either(a->room, NULL, "angle: 0"),
                   either(a == b ? NULL : b->room, NULL, "label: room"));
    scene_text_add(&text, "- {%s}\n", either(a->obstacle, NULL, "circle: 0.01, center: [0.9, 0]"));
    if (a != b && b->obstacle) {
        scene_text_add(&text, "- {%s}\n", b->obstacle);
    }
    scene_text_add(&text, "balls: [{speed: 1.5, mass: 1, %s}]",
                   either(a->balls, b->balls, "count: 6"));
    return text;
}

static void assert_refused_by_name(const carom_error *error, const feature *a, const feature *b) {
    if (error->status != CAROM_BAD_INPUT ||
        !(strstr(error->message, a->name) || strstr(error->message, b->name))) {
        fail_msg("%s with %s: %s", a->name, b->name, error->message);
    }
}

static carom_simulation *advanced(carom_simulation *simulation, double time) {
    carom_error error;
    if (!carom_simulation_advance(simulation, time, &error)) {
        fail_msg("%s", error.message);
    }
    return simulation;
}

static void ignore_event(void *context, const carom_event *event) {
    (void)context, (void)event;
}

// The ledger closes, nothing leaks, and watching, sampling and cloning change no bit.
static void check_run(const carom_scene *scene) {
    carom_simulation *whole = advanced(carom_simulation_create(scene, NULL, NULL), scene->time);
    carom_summary summary = carom_simulation_summary(whole);
    assert_true(summary.has_steps || summary.energy.drift < 1e-9);
    carom_simulation_options watched = {.observer.on_event = ignore_event};
    carom_simulation *cut = carom_simulation_create(scene, &watched, NULL);
    for (int part = 1; part <= 7; part++) {
        carom_simulation *clone =
            carom_simulation_clone(advanced(cut, scene->time * (part / 7.0)), &watched, NULL);
        carom_simulation_destroy(cut);
        cut = clone;
    }
    for (size_t i = 0; i < scene->ball_count; i++) {
        carom_ball ball = carom_simulation_ball(whole, i);
        assert_true(greater(fabs(ball.position.x), fabs(ball.position.y)) <=
                    (world_moves(scene->world) ? 1.1 : 1) + 1e-9);
        assert_same_state(carom_simulation_ball(cut, i), ball, 0);
    }
    carom_summary again = carom_simulation_summary(cut);
    for (size_t i = 0; i < summary.surface_count; i++) {
        assert_int_equal(again.surfaces[i].hits, summary.surfaces[i].hits);
        assert_near(again.surfaces[i].impulse, summary.surfaces[i].impulse, 0);
    }
    carom_simulation_destroy(whole);
    carom_simulation_destroy(cut);
}

static void check_reversal(const carom_scene *scene) {
    carom_simulation *simulation = advanced(carom_simulation_create(scene, NULL, NULL), 1);
    for (size_t i = 0; i < scene->ball_count; i++) {
        carom_ball ball = carom_simulation_ball(simulation, i);
        assert_true(carom_simulation_set_ball(simulation, i, ball.position,
                                              times(-1, ball.velocity), NULL));
    }
    advanced(simulation, 2);
    for (size_t i = 0; i < scene->ball_count; i++) {
        const scene_ball *start = &scene->balls[i];
        assert_state(carom_simulation_ball(simulation, i), start->position.x, start->position.y,
                     -start->velocity.x, -start->velocity.y, 1e-5);
    }
    carom_simulation_destroy(simulation);
}

static void check_ensemble(const carom_scene *scene, const feature *a, const feature *b) {
    for (int has_exponents = 0; has_exponents < 2; has_exponents++) {
        carom_ensemble_options options = {.count = 3, .threads = 1, .lyapunov = has_exponents};
        carom_error error;
        carom_ensemble_result *result = carom_compute_ensemble(scene, &options, &error);
        if (result) {
            assert_false(has_exponents && (a->is_random || b->is_random));
            assert_int_equal(result->summary.failed, 0);
            assert_true(result->summary.drift < 1e-9);
        } else if (!has_exponents || !strstr(error.message, "random surfaces")) {
            assert_refused_by_name(&error, a, b);
        }
        carom_ensemble_result_destroy(result);
    }
}

static void each_pair_works_or_is_refused_by_name(void **state) {
    (void)state;
    int seed = 0;
    int refused = 0;
    for (const feature *a = FEATURES; a < FEATURES + COUNT_OF(FEATURES); a++) {
        for (const feature *b = a; b < FEATURES + COUNT_OF(FEATURES); b++) {
            scene_text text = scene_for(a, b, ++seed);
            carom_error error;
            carom_draft *draft = carom_draft_parse(text.text, "pair", &error);
            carom_scene *scene = draft ? carom_scene_create(draft, &error) : NULL;
            if (!scene) {
                refused++;
                assert_refused_by_name(&error, a, b);
            } else {
                check_run(scene);
                check_ensemble(scene, a, b);
            }
            if (scene &&
                !(a->is_random || a->is_irreversible || b->is_random || b->is_irreversible)) {
                check_reversal(scene);
            }
            carom_scene_destroy(scene);
            carom_draft_destroy(draft);
        }
    }
    // Each of the two kinds of glass with soft walls, discs and forces, and a moving periodic room.
    assert_int_equal(refused, 2 * (2 + 3 + 5) + 2);
}

static void orbits_are_found_or_refused_by_name(void **state) {
    (void)state;
    for (const feature *a = FEATURES; a < FEATURES + COUNT_OF(FEATURES); a++) {
        scene_text text = scene_for(a, a, 1);
        carom_error error;
        carom_draft *draft = carom_draft_parse(text.text, "one", NULL);
        carom_orbit_list *list =
            carom_compute_orbits(draft, &(carom_orbit_options){.bounces = 1, .threads = 1}, &error);
        assert_false(list && a->is_random);
        assert_true(list || strstr(error.message, "cannot be sought with"));
        carom_orbit_list_destroy(list);
        carom_draft_destroy(draft);
    }
}

static trial in_units(double time, double length, double mass, int seed) {
    double speed = length / time;
    return trial_of(
        "time: %.17g\nseed: %d\nroom: {box: [2, 2], scale: %.17g, edges: {left: {surface: "
        "periodic}, top: {surface: diffuse}, bottom: {temperature: %.17g}}}\n"
        "obstacles:\n- {circle: 0.3, scale: %.17g, index: 1.5, fresnel: true}\n"
        "- {segment: [[0.5, -1], [0.5, 1]], scale: %.17g, transmit: vx > 0, restitution: 0.9}\n"
        "balls: [{position: [0, 0], direction: 1, speed: %.17g, mass: %.17g}]",
        30 * time, seed, length, mass * speed * speed, length, length, speed, mass);
}

// Powers of two, since the random laws magnify any rounding as chaos does.
static void units_do_not_matter(void **state) {
    (void)state;
    for (int seed = 0; seed < 10; seed++) {
        random_stream random = random_open(5, (uint64_t)seed);
        double time = exp2(round(random_between(&random, -30, 30)));
        double length = exp2(round(random_between(&random, -30, 30)));
        double mass = exp2(round(random_between(&random, -60, 30)));
        trial plain = in_units(1.0, 1.0, 1.0, seed);
        trial other = in_units(time, length, mass, seed);
        other.ball.position = times(1 / length, other.ball.position);
        other.ball.velocity = times(time / length, other.ball.velocity);
        assert_same_state(other.ball, plain.ball, 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_pair_works_or_is_refused_by_name),
                                       cmocka_unit_test(orbits_are_found_or_refused_by_name),
                                       cmocka_unit_test(units_do_not_matter)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
