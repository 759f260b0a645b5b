// Seeded random curved rooms lose no ball and keep the ledger. Each is also written out here, so
// that the check does not depend on the library's geometry. Arguments: the first seed and the last.
#include "support/run.h"

#include <stdio.h>
#include <stdlib.h>

enum { BOUNCES = 300, MOST_FLIGHTS = 400000 };

typedef enum family { ELLIPSE, STAR, CARDIOID, SCALLOP, WAVE, FAMILIES } family;

typedef struct room {
    family family;
    bool is_obstacle; // in a box; a wave always is, and parts the box in two
    int lobes;
    double depth, pulse, spin, breath, drift, radius;
    int bounces; // to run for
    double deepest;
    int64_t flights;
} room;

// Positive inside, or above the wave. Along the radius, so near a cusp it overstates rounding.
static double margin_of(const room *room, vec2 p, double t) {
    double u = atan2(p.y, p.x);
    double beat = 1 + room->pulse * sin(t);
    switch (room->family) {
    case ELLIPSE:
        return 1 - hypot(p.x / beat, p.y / (1 - 2 * room->depth));
    case STAR:
        return 1 + room->depth * cos(room->lobes * u - room->pulse * t) - norm(p);
    case CARDIOID:
        return lesser(0.6 * beat * (1 + cos(u)) - norm(p), norm(p)); // the origin is on it
    case SCALLOP:
        return 1 - room->depth * beat * fabs(sin(0.5 * room->lobes * u)) - norm(p);
    default:
        return p.y - room->depth * cos(room->lobes * p.x - room->pulse * t);
    }
}

static void add_form(scene_text *text, const room *room) {
    scene_text beat = {0};
    scene_text phase = {0};
    scene_text_add(&beat, room->pulse > 0 ? "(1 + %.17g*sin(t))" : "(1 + %g)", room->pulse);
    scene_text_add(&phase, room->pulse > 0 ? "%d*u - %.17g*t" : "%d*u - %g", room->lobes,
                   room->pulse);
    switch (room->family) {
    case ELLIPSE:
        scene_text_add(text, "ellipse: [%s, %.17g]", beat.text, 1 - 2 * room->depth);
        break;
    case STAR:
        scene_text_add(text, "polar: 1 + %.17g*cos(%s)", room->depth, phase.text);
        break;
    case CARDIOID:
        scene_text_add(text, "polar: 0.6*%s*(1 + cos(u))", beat.text);
        break;
    case SCALLOP:
        scene_text_add(text, "polar: 1 - %.17g*%s*abs(sin(%d*u/2))", room->depth, beat.text,
                       room->lobes);
        break;
    default:
        scene_text_add(text, "curve: {x: u, y: %.17g*cos(%s), from: -4, to: 4}", room->depth,
                       phase.text);
    }
}

static void check_flight(void *context, const carom_flight *flight) {
    enum { RIM_POINTS = 16 };
    room *room = context;
    double t = flight->end_time;
    vec2 turn = {cos(room->spin * t), sin(room->spin * t)};
    double sign = room->is_obstacle && room->family != WAVE ? -1 : 1;
    for (int i = 0; i < (room->radius > 0 ? RIM_POINTS : 1); i++) {
        double angle = 2 * M_PI * i / RIM_POINTS;
        vec2 x = add_times(flight->end_position, room->radius, (vec2){cos(angle), sin(angle)});
        x.y -= room->drift * sin(2 * t);
        vec2 p = times(1 / (1 + room->breath * sin(1.3 * t)), unrotate(turn, x));
        room->deepest = greater(-sign * margin_of(room, p, t), room->deepest);
    }
    room->flights++;
}

static bool is_brief(void *context, double time) {
    (void)time;
    return ((const room *)context)->flights < MOST_FLIGHTS;
}

static double sometimes(random_stream *stream, double chance, double low, double high) {
    double value = random_between(stream, low, high);
    return random_between(stream, 0, 1) < chance ? value : 0;
}

static room random_room(random_stream *stream) {
    room made = {.family = (family)(random_bits(stream) % FAMILIES)};
    made.is_obstacle = random_bits(stream) % 3 == 0 || made.family == WAVE;
    made.lobes = 1 + (int)(random_bits(stream) % 6);
    made.depth = random_between(stream, 0.02, 0.3);
    made.pulse = sometimes(stream, 0.25, 0.05, 0.2);
    made.spin = sometimes(stream, made.family == WAVE ? 0 : 0.2, -0.7, 0.7);
    made.breath = sometimes(stream, 0.15, 0.02, 0.1);
    made.drift = sometimes(stream, 0.15, 0.02, 0.1);
    made.radius = sometimes(stream, 0.4, 0.01, 0.2);
    return made;
}

// Some balls start on the axis, which leads to cusps, joints and corners.
static void describe(scene_text *text, room *room, random_stream *stream) {
    double gravity = sometimes(stream, 0.5, 0.2, 2);
    double loss = lesser(sometimes(stream, 0.3, 0.1, 1.4), 1);
    scene_text_add(text, "gravity: [0, %.17g]\nrestitution: %.17g\n%s", -gravity, 1 - loss,
                   room->is_obstacle ? "room: {box: [5, 5]}\nobstacles:\n- {" : "room: {");
    add_form(text, room);
    scene_text_add(text, ", spin: %.17g", room->spin);
    if (room->breath > 0) {
        scene_text_add(text, ", scale: 1 + %.17g*sin(1.3*t)", room->breath);
    }
    if (room->drift > 0) {
        scene_text_add(text, ", center: [0, %.17g*sin(2*t)]", room->drift);
    }
    vec2 start = room->family == WAVE ? (vec2){0, 1} : (vec2){room->is_obstacle ? -2 : 0.4, 0};
    vec2 velocity = random_direction(stream);
    if (random_bits(stream) % 5 == 0) {
        velocity = room->family == WAVE ? (vec2){0, -1} : (vec2){-1, 0};
    }
    scene_text_add(text,
                   "}\nballs: [{position: [%g, %g], velocity: [%.17g, %.17g], radius: %.17g}]\n",
                   start.x, start.y, velocity.x, velocity.y, room->radius);
    bool is_ray =
        gravity + room->pulse + fabs(room->spin) + room->breath + room->drift + room->radius == 0;
    room->bounces = is_ray ? 100 * BOUNCES : BOUNCES;
    scene_text_add(text, "time: %d\n", loss > 0 ? 15 : room->bounces);
}

static int first_seed = 1, last_seed = 60;

static void no_ball_is_lost(void **state) {
    (void)state;
    int64_t bounces = 0;
    int failures = 0;
    for (int seed = first_seed; seed <= last_seed; seed++) {
        random_stream stream = random_open(14, (uint64_t)seed);
        room room = random_room(&stream);
        scene_text text = {0};
        describe(&text, &room, &stream);
        carom_simulation_options options = {
            .observer = {&room, .on_flight = check_flight, .keep_going = is_brief},
            .bounce_limit = room.bounces};
        run run = run_open(text.text, &options);
        carom_error error = {0};
        bool ends = carom_simulation_advance(run.simulation, run.scene->time, &error);
        carom_summary summary = carom_simulation_summary(run.simulation);
        if (!ends || room.deepest > 1e-9 || !(fabs(summary.energy.drift) < 1e-9)) {
            printf("seed %d: depth %g and drift %g at t = %g, after %lld flights. %s\n%s\n", seed,
                   room.deepest, summary.energy.drift, summary.time, (long long)room.flights,
                   error.message, text.text);
            fflush(stdout);
            failures++;
        }
        bounces += summary.bounces;
        run_close(run);
    }
    printf("%lld bounces\n", (long long)bounces);
    assert_int_equal(failures, 0);
}

int main(int count, char **arguments) {
    if (count == 3) {
        first_seed = (int)strtol(arguments[1], NULL, 10);
        last_seed = (int)strtol(arguments[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_ball_is_lost)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
