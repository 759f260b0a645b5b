// Random ordinary scenes under default settings, against theory and against strict settings.
#include "support/run.h"

#include "geometry/kinematics.h"

#define LENGTH_OF(list) (int)(sizeof(list) / sizeof *(list))
#define PICK(stream, list) (list)[draw_below(stream, LENGTH_OF(list))]

static int draw_below(random_stream *stream, int count) {
    return (int)random_between(stream, 0, count);
}

// Each room is about 2 across. In the last two, a partition at x = 0 touches floor and ceiling.
static const char *const ROOMS[] = {
    "room: {box: [2, 2]}",
    "room: {circle: 1.1}",
    "room: {vertices: [[-0.5, -0.8], [0.5, -0.8, 1], [0.5, 0.8], [-0.5, 0.8, 1]]}",
    "room: {regular: 6, radius: 1.2, spin: 1}",
    "room: {box: [2, 2], center: [0, 0.02 * sin(20 * t)]}",
    "room: {box: [2, 2], center: [0.1 * exp(-((t - 1) / 0.02)^2), 0]}",
    ("room: {box: [2, 2]}, obstacles: [{box: [1, 0.4], center: [-0.5, -0.8]}, {box: [1, 0.4], "
     "center: [0.5, -0.8]}]"),
    "room: {box: [2, 2]}, obstacles: [{segment: [[0, -1], [0, 1]]}]",
    "room: {box: [2, 2]}, obstacles: [{box: [0.1, 2]}]",
};
static const double RESTITUTIONS[] = {0, 0.02, 0.5, 0.9, 0.99, 0.999999, 1};
static const double GRAVITIES[] = {0, 1, 9.81, 9.81};
static const int COUNTS[] = {2, 2, 3, 5, 8, 20, 40, 100, 300};

typedef struct random_scene {
    scene_text text; // without its closing brace
    double restitution;
    bool is_parted;
} random_scene;

static void draw_scene(random_scene *scene, int seed) {
    random_stream stream = random_open((uint64_t)seed, 0);
    const char *const *room = &PICK(&stream, ROOMS);
    int count = PICK(&stream, COUNTS);
    double gravity = PICK(&stream, GRAVITIES);
    double radius = lesser(sqrt(random_between(&stream, 0.05, 0.3) / count), 0.2);
    *scene = (random_scene){.restitution = PICK(&stream, RESTITUTIONS),
                            .is_parted = LENGTH_OF(ROOMS) - (room - ROOMS) <= 2};
    scene_text_add(&scene->text,
                   "{seed: %d, time: 2, gravity: [0, -%g], restitution: %g, %s, balls: [{count: "
                   "%d, radius: [%g, %g], speed: 1}]",
                   seed, gravity, scene->restitution, *room, count, 0.7 * radius, radius);
}

static run open_with(const random_scene *scene, const char *settings,
                     const carom_simulation_options *options) {
    scene_text text = scene->text;
    scene_text_add(&text, "%s}", settings);
    return run_open(text.text, options);
}

typedef struct audit {
    const carom_scene *scene;
    carom_event first; // of a pair
    int64_t rows, shared;
    double lost;
} audit;

static bool is_sole_impulse(const carom_event *event, const scene_ball *balls) {
    vec2 kick = sub(event->velocity, event->incoming_velocity);
    return norm(add_times(kick, -1 / balls[event->ball].mass, event->impulse)) < 1e-13;
}

// Newton's law of impact, and the energy that it takes.
static void audit_collision(void *context, const carom_event *event) {
    audit *audit = context;
    if (event->kind != CAROM_COLLIDE || audit->rows++ % 2 == 0) {
        audit->first = *event;
        return;
    }
    const carom_event *first = &audit->first;
    double e = audit->scene->ball_restitution;
    vec2 normal = unit(sub(event->position, first->position));
    double approach = dot(normal, sub(first->incoming_velocity, event->incoming_velocity));
    double parting = dot(normal, sub(event->velocity, first->velocity));
    const scene_ball *balls = audit->scene->balls;
    assert_near(norm(add(event->impulse, first->impulse)), 0, 1e-13);
    if (!is_sole_impulse(first, balls) || !is_sole_impulse(event, balls)) {
        audit->shared++;
        return;
    }
    assert_near(parting, e * approach, 1e-11);
    double reduced_mass = 1 / (1 / balls[first->ball].mass + 1 / balls[event->ball].mass);
    audit->lost += (1 - e * e) * reduced_mass * approach * approach / 2;
}

static void assert_in_place(run run, kinematics *walls, const carom_summary *summary,
                            bool is_parted) {
    double squash = summary->has_steps ? 0.35 : 1e-9;
    for (size_t i = 0; i < run.count; i++) {
        carom_ball a = run_ball(run, i);
        assert_int_equal(
            kinematics_blocker(walls, summary->time, a.position, (1 - squash) * a.radius, true),
            -1);
        assert_true(!is_parted || a.position.x * run.scene->balls[i].position.x > 0);
        for (size_t j = 0; j < i && (run.count <= 40 || summary->time == run.scene->time); j++) {
            carom_ball b = run_ball(run, j);
            assert_true(norm(sub(a.position, b.position)) >= a.radius + (1 - squash) * b.radius);
        }
    }
}

static void every_impact_obeys_the_law_and_no_ball_passes_anything(void **state) {
    (void)state;
    enum { SCENES = 60, LOOKS = 8 };
    int stepped = 0;
    for (int seed = 1; seed <= SCENES; seed++) {
        random_scene scene;
        draw_scene(&scene, seed);
        audit audit = {0};
        carom_simulation_options options = {.observer = {&audit, .on_event = audit_collision}};
        run run = open_with(&scene, "", &options);
        audit.scene = run.scene;
        kinematics *walls = kinematics_create(run.scene->world, NULL);
        carom_summary summary = {0};
        for (int look = 1; look <= LOOKS; look++) {
            summary = run_to(run, run.scene->time * look / LOOKS);
            assert_in_place(run, walls, &summary, scene.is_parted);
            assert_true(summary.energy.lost >= (summary.has_steps ? 0.9 : 1 - 1e-9) * audit.lost);
        }
        assert_int_equal(audit.rows, 2 * summary.collisions);
        assert_true(summary.has_steps ? scene.restitution < 0.999 : summary.energy.drift < 1e-9);
        assert_true(scene.restitution < 1 || summary.energy.lost == 0);
        assert_true(audit.shared <= summary.collisions / 4);
        stepped += summary.has_steps;
        kinematics_destroy(walls);
        run_close(run);
    }
    assert_in_range(stepped, SCENES / 10, SCENES / 2);
}

// Each collision magnifies the rounding, so the runs stop after a few.
static void the_first_collisions_are_those_of_strict_settings(void **state) {
    (void)state;
    for (int seed = 101; seed <= 140; seed++) {
        random_scene scene;
        draw_scene(&scene, seed);
        carom_simulation_options options = {.collision_limit = 6};
        run usual = open_with(&scene, "", &options);
        run strict = open_with(&scene, ", stiffness: hard, solver: rk8pd, tolerance: 1e-14", NULL);
        carom_simulation_destroy(strict.simulation);
        strict.scene->fast_paths_off = ~0U;
        strict.simulation = carom_simulation_create(strict.scene, &options, NULL);
        assert_near(run_to(usual, 0.6).time, run_to(strict, 0.6).time, 1e-7);
        for (size_t i = 0; i < usual.count; i++) {
            assert_near(norm(sub(run_ball(usual, i).position, run_ball(strict, i).position)), 0,
                        1e-6);
        }
        run_close(usual);
        run_close(strict);
    }
}

// Discs of the area A come to fill a box of width 2 at a packing fraction f, with their centre of
// mass A / 4f above the floor. Random packings in a small box have f from 0.72 to 0.9.
static void dull_discs_settle_as_densely_as_theory_says(void **state) {
    (void)state;
    for (int seed = 1; seed <= 3; seed++) {
        int count = 40 * seed;
        double radius = sqrt(0.5 / count);
        trial end =
            trial_of("{seed: %d, time: 8, gravity: [0, -9.81], restitution: %g, room: {box: "
                     "[2, 3], center: [0, 1.5]}, balls: [{count: %d, radius: %.17g, "
                     "speed: 1}]}",
                     seed, 0.3 * (seed - 1), count, radius);
        double area = 0.5 * M_PI;
        double height = end.summary.energy.end / (9.81 * area);
        assert_near(area / (4 * height), 0.81, 0.09);
        assert_true(end.summary.energy.kinetic < 1e-3 * end.summary.energy.end);
        assert_true(end.summary.worst_overlap < 0.05);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_impact_obeys_the_law_and_no_ball_passes_anything),
        cmocka_unit_test(the_first_collisions_are_those_of_strict_settings),
        cmocka_unit_test(dull_discs_settle_as_densely_as_theory_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
