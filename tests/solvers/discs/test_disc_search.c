// The grid and the queue against trying every pair.
#include "support/run.h"

#include "solvers/discs/system.h"
#include "solvers/fast_paths.h"

#include <stdlib.h>

typedef struct journal {
    carom_event *events;
    size_t count, checked;
} journal;

enum { JOURNAL_SIZE = 400000 };

static void record(void *context, const carom_event *event) {
    journal *journal = context;
    assert_true(journal->count < JOURNAL_SIZE);
    journal->events[journal->count++] = *event;
}

// A second solver that shares nothing with the engine, for elastic discs in a square.
enum { PLAIN_COUNT = 100, PLAIN_HALF_SIDE = 10 };

typedef struct plain_disc {
    long double x[2], v[2], radius, mass;
} plain_disc;

typedef struct plain_event {
    long double wait;
    int ball, other, axis; // `other` is NOBODY for a wall
} plain_event;

static long double plain_pair_wait(const plain_disc *p, const plain_disc *q) {
    long double a = 0;
    long double b = 0;
    long double c = -(p->radius + q->radius) * (p->radius + q->radius);
    for (int k = 0; k < 2; k++) {
        a += (q->v[k] - p->v[k]) * (q->v[k] - p->v[k]);
        b += (q->x[k] - p->x[k]) * (q->v[k] - p->v[k]);
        c += (q->x[k] - p->x[k]) * (q->x[k] - p->x[k]);
    }
    return b < 0 && b * b > a * c ? (-b - sqrtl(b * b - a * c)) / a : INFINITY;
}

static plain_event plain_next(const plain_disc *discs) {
    plain_event next = {INFINITY, 0, 0, 0};
    for (int i = 0; i < PLAIN_COUNT; i++) {
        const plain_disc *p = &discs[i];
        for (int k = 0; k < 2; k++) {
            long double wait =
                (copysignl(PLAIN_HALF_SIDE - p->radius, p->v[k]) - p->x[k]) / p->v[k];
            next = wait < next.wait ? (plain_event){wait, i, NOBODY, k} : next;
        }
        for (int j = i + 1; j < PLAIN_COUNT; j++) {
            long double wait = plain_pair_wait(p, &discs[j]);
            next = wait < next.wait ? (plain_event){wait, i, j, 0} : next;
        }
    }
    return next;
}

static void plain_handle(plain_disc *discs, plain_event event) {
    for (int i = 0; i < 2 * PLAIN_COUNT; i++) {
        discs[i / 2].x[i % 2] += event.wait * discs[i / 2].v[i % 2];
    }
    plain_disc *p = &discs[event.ball];
    if (event.other == NOBODY) {
        p->v[event.axis] *= -1;
        return;
    }
    plain_disc *q = &discs[event.other];
    long double angle = atan2l(q->x[1] - p->x[1], q->x[0] - p->x[0]);
    long double n[2] = {cosl(angle), sinl(angle)};
    long double approach = (p->v[0] - q->v[0]) * n[0] + (p->v[1] - q->v[1]) * n[1];
    for (int k = 0; k < 2; k++) {
        p->v[k] -= 2 * q->mass / (p->mass + q->mass) * approach * n[k];
        q->v[k] += 2 * p->mass / (p->mass + q->mass) * approach * n[k];
    }
}

// The run is short, since each collision magnifies the rounding several times.
static void an_independent_solver_finds_the_same_events(void **state) {
    journal *journal = *state;
    carom_simulation_options options = {.observer = {journal, record, NULL, NULL}};
    run run = run_open(
        "{room: {box: [20, 20]}, balls: [{count: 100, radius: [0.3, 0.9], speed: 1}]}", &options);
    plain_disc discs[PLAIN_COUNT];
    for (size_t i = 0; i < PLAIN_COUNT; i++) {
        carom_ball b = run_ball(run, i);
        discs[i] = (plain_disc){
            {b.position.x, b.position.y}, {b.velocity.x, b.velocity.y}, b.radius, b.mass};
    }
    assert_true(run_to(run, 4).collisions > 250);
    long double time = 0;
    for (size_t i = 0; i < journal->count; i++) {
        const carom_event *got = &journal->events[i];
        plain_event want = plain_next(discs);
        plain_handle(discs, want);
        time += want.wait;
        assert_near(got->time, (double)time, 1e-7);
        assert_int_equal(got->ball, want.ball);
        assert_int_equal(got->kind == CAROM_COLLIDE ? got->other : NOBODY, want.other);
        assert_near(got->velocity.x, (double)discs[want.ball].v[0], 1e-6);
        i += got->kind == CAROM_COLLIDE;
    }
    assert_true(time + plain_next(discs).wait >= 4);
    run_close(run);
}

static const char *const scenes[] = {
    "{time: 100, room: {box: [20, 20]}, balls: [{count: 150, radius: [0.2, 0.7], speed: 1}]}",
    // Three layers of discs and one of points.
    "{time: 20, room: {circle: 15}, balls: [{position: [0, 0], radius: 6, mass: 2}, {count: 6, "
    "radius: 1.5, speed: 1}, {count: 300, radius: 0.15, speed: 2}, {count: 60, speed: 3}]}",
    "{time: 30, gravity: [0.3, -2], room: {vertices: [[0, 0], [16, 0], [16, 6], [6, 6], [6, 16], "
    "[0, 16]]}, obstacles: [{circle: 1, center: [3, 3]}], balls: [{count: 70, radius: 0.35, "
    "speed: 2}]}",
    "{time: 25, room: {regular: 5, radius: 8, spin: 0.2, scale: 1 + t / 20}, balls: [{count: 80, "
    "radius: 0.4, speed: 1}]}",
    "{time: 8, stiffness: 30, room: {regular: 6, radius: 6, spin: 0.3}, balls: [{count: 50, "
    "radius: 0.4, speed: 1}]}",
    // Enough discs to prefetch.
    "{time: 0.12, room: {box: [110, 110]}, balls: [{count: 4100, radius: 0.5, speed: 2}]}",
    // A cloud in free fall, whose cells fall with it.
    "{time: 100, gravity: [1, -10], balls: [{count: 150, region: [[0, 0], [18, 18]], radius: 0.4, "
    "speed: 1}]}",
    // One that falls a long way down a chute, lands and flies back.
    "{time: 50, gravity: [0, -10], room: {box: [20, 8000], center: [0, -3980]}, balls: [{count: "
    "60, "
    "region: [[-10, 0], [10, 20]], radius: 0.4, speed: 1}]}",
    // Clumps, which overfill cells.
    "{time: 80, restitution: 0.7, room: {box: [30, 30]}, balls: [{count: 150, radius: 0.5, "
    "speed: 1}]}",
    // Two clouds that pass through each other and spread, so that the cells change size.
    "{time: 1e6, balls: [{count: 100, region: [[0, 0], [15, 15]], radius: 0.4, speed: 1}, "
    "{count: 100, region: [[60, 0], [75, 15]], radius: 0.4, speed: 5}]}",
    // The tree: before two clouds meet from afar, as they fall, and until one comes back off a
    // mirror.
    "{time: 1e5, gravity: [0, -1], balls: [{count: 100, region: [[0, 0], [15, 15]], radius: 0.4, "
    "velocity: [50, 0]}, {count: 100, region: [[1e6, 0], [1e6 + 15, 15]], radius: 0.4, "
    "velocity: [-50, 0]}, {count: 30, region: [[0, 20], [15, 30]], velocity: [51, -0.002]}]}",
    "{time: 1e5, walls: [[[1e6, 0], [1e6, 1]]], balls: [{count: 100, region: [[0, 0], [15, 15]], "
    "radius: 0.4, velocity: [50, 0]}, {count: 100, region: [[-40, 0], [-25, 15]], radius: 0.3, "
    "velocity: [-5, 0]}]}",
    "{time: 3, restitution: 0.95, gravity: [0, -10], room: {box: [4, 10]}, "
    "balls: [{count: 20, radius: 0.4, speed: 1}]}",
};

static void compare_with_journal(void *context, const carom_event *got) {
    journal *journal = context;
    assert_true(journal->checked < journal->count);
    const carom_event *want = &journal->events[journal->checked++];
    assert_near(got->time, want->time, 0);
    assert_true(got->kind == want->kind && got->ball == want->ball && got->other == want->other);
    assert_memory_equal(&got->position, &want->position, sizeof got->position);
    assert_memory_equal(&got->velocity, &want->velocity, sizeof got->velocity);
}

static uint64_t keep_all(const disc *discs, const ball_snapshot *ball, const int *candidates,
                         size_t count) {
    (void)discs;
    (void)ball;
    (void)candidates;
    return UINT64_MAX >> (FILTER_SIZE - count);
}

static engine_totals drive(carom_scene *scene, carom_observer observer, bool has_grid,
                           pair_filter *filter, int calls) {
    run_control options = {.observer = observer};
    carom_error error;
    scene->fast_paths_off = has_grid ? 0 : FAST_NEIGHBOURS;
    disc_system *system = event_engine.create(scene, &options, &error);
    assert_non_null(system);
    system->rules.filter = filter;
    system->prefetches = scene->ball_count > 4000;
    for (int call = 1; call <= calls; call++) {
        double now = 0;
        assert_true(
            event_engine.advance(system, scene->time * pow(call / (double)calls, 3), &now, &error));
        for (size_t i = 0; i < scene->ball_count; i++) {
            event_engine.read(system, i);
        }
    }
    engine_totals totals = event_engine.totals(system);
    event_engine.destroy(system);
    return totals;
}

static void no_shortcut_and_no_sampling_changes_a_bit(void **state) {
    journal *journal = *state;
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        carom_scene *scene = trial_scene(scenes[i]);
        journal->count = 0;
        engine_totals want =
            drive(scene, (carom_observer){journal, record, NULL, NULL}, false, keep_all, 1);
        assert_true(want.collisions > 300);
        pair_filter *filters[] = {filter_pairs_2, fastest_pair_filter(), fastest_pair_filter()};
#ifdef __x86_64__
        filters[1] = __builtin_cpu_supports("avx2") ? filter_pairs_4 : filter_pairs_2;
#endif
        for (int k = 0; k < 3; k++) {
            journal->checked = 0;
            carom_observer checker = {journal, compare_with_journal, NULL, NULL};
            engine_totals got = drive(scene, checker, true, filters[k], 1 + 48 * k);
            assert_int_equal(journal->checked, journal->count);
            assert_near(got.peak_kinetic, want.peak_kinetic, 0);
        }
        carom_scene_destroy(scene);
    }
}

static int open_journal(void **state) {
    static journal kept;
    kept.events = malloc(JOURNAL_SIZE * sizeof *kept.events);
    *state = &kept;
    return !kept.events;
}

static int close_journal(void **state) {
    free(((journal *)*state)->events);
    return 0;
}

static bool count_poll(void *context, double time) {
    (void)time;
    return ++*(int *)context < 100;
}

// Each disc goes a billion cells. The engine polls after a fixed number of events of any kind.
static void a_cloud_travels_at_no_cost(void **state) {
    (void)state;
    static const char *const clouds[] = {
        "{balls: [{count: 200, radius: 0.3, region: [[0, 0], [20, 20]], velocity: [1e5, 0]}]}",
        "{balls: [{count: 50, radius: 0.3, region: [[0, 0], [9, 9]], velocity: [1e5, 0]}, "
        "{count: 50, radius: 0.3, region: [[-20, 0], [-9, 9]], velocity: [-1e5, 0]}]}",
        "{balls: [{count: 1000, radius: 0.3, region: [[0, 0], [50, 50]], velocity: [1e5, 0]}, "
        "{count: 1000, radius: 0.3, region: [[-60, 0], [-9, 50]], velocity: [-1e5, 0]}]}",
        "{obstacles: [{box: [10, 2], center: [-30, 0], spin: 1}], balls: [{count: 200, radius: "
        "0.3, "
        "region: [[0, 0], [20, 20]], velocity: [1e5, 0]}]}",
        "{gravity: [0, -20], walls: [[[-100, 1], [-100, 0]]], balls: [{count: 200, radius: 0.3, "
        "region: [[0, 0], [20, 20]], speed: 0}]}",
    };
    for (size_t i = 0; i < sizeof clouds / sizeof *clouds; i++) {
        int polls = 0;
        carom_simulation_options options = {.observer = {&polls, .keep_going = count_poll}};
        run run = run_open(clouds[i], &options);
        vec2 start = run_ball(run, 7).position;
        assert_int_equal(run_to(run, 1e4).collisions, 0);
        assert_near(norm(sub(run_ball(run, 7).position, start)), 1e9, 1e-3);
        run_close(run);
    }
}

// Cells, the tree, a torus and the contact solver, each with balls in the way.
static void no_ball_is_released_into_another(void **state) {
    (void)state;
    const char *settings[] = {"room: {box: [3, 3]}", "gravity: [0, -0.01]",
                              "room: {box: [3, 3], surface: periodic}, solver: exact",
                              "room: {box: [3, 3]}, solver: relax"};
    for (int i = 0; i < 4; i++) {
        scene_text text = {0};
        scene_text_add(&text,
                       "{time: 100, %s, balls: [{count: 300, position: [1.44, 0], speed: 1,\n"
                       "radius: 0.05, release: 0.05}]}",
                       settings[i]);
        run run = run_open(text.text, NULL);
        for (int look = 1; look <= 1000; look++) {
            carom_summary summary = run_to(run, 0.1 * look);
            size_t last = run.count - summary.waiting - 1;
            for (size_t other = 0; other < last; other++) {
                vec2 apart = sub(run_ball(run, last).position, run_ball(run, other).position);
                assert_true(norm(apart) > 0.1 - 1e-9);
            }
        }
        assert_int_equal(run_to(run, 100).waiting, 0);
        run_close(run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_independent_solver_finds_the_same_events),
        cmocka_unit_test(no_shortcut_and_no_sampling_changes_a_bit),
        cmocka_unit_test(a_cloud_travels_at_no_cost),
        cmocka_unit_test(no_ball_is_released_into_another),
    };
    return cmocka_run_group_tests(tests, open_journal, close_journal);
}
