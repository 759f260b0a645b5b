#include "study/ensemble/starts.h"

#include "base/error.h"
#include "geometry/measures.h"
#include "physics/ledger.h"
#include "solvers/batch/batch.h"

enum { MOST_TRIES = 1 << 22 };

// Below the scene's own streams, and above the low numbers that others use.
#define FIRST_MEMBER_STREAM ((uint64_t)1 << 61)

static bool find_region(const carom_scene *scene, box *region, carom_error *error) {
    vec2 size = sub(region->high, region->low);
    bool is_given = size.x != 0 || size.y != 0 || region->low.x != 0 || region->low.y != 0;
    if (is_given && !(size.x >= 0 && size.y >= 0 && isfinite(size.x + size.y))) {
        return report(error, CAROM_BAD_INPUT,
                      "the region must run from its low corner to its high one");
    }
    if (!scene_has_room(scene)) {
        return is_given || report(error, CAROM_BAD_INPUT,
                                  "the scene has no room, so say where members start with "
                                  "--region X0,Y0,X1,Y1");
    }
    shape_measures room;
    if (!shape_measure(&scene->shapes[0], scene->functions, &room, error)) {
        return false;
    }
    *region = is_given ? box_shared(*region, room.bounds) : room.bounds;
    return (region->low.x <= region->high.x && region->low.y <= region->high.y) ||
           report(error, CAROM_BAD_INPUT, "the region lies outside the room");
}

static bool find_wall_potential(const carom_scene *scene, double *potential, carom_error *error) {
    batch *one =
        general_batch_create(&(batch_plan){.scene = scene, .solver = scene->solver}, error);
    if (!one) {
        return false;
    }
    const scene_ball *first = &scene->balls[0];
    one->place(one, 0, (phase_point){0, first->position, first->velocity});
    bool ok = !one->has_failed[0] || report(error, one->failure.status, "%s", one->failure.message);
    if (ok) {
        *potential = one->totals(one, 0).energy -
                     ball_energy(&scene->field, first->mass, first->position, first->velocity, 0);
    }
    batch_destroy(one);
    return ok;
}

double start_square_speed(const start_rule *rule, vec2 position) {
    vec2 carried = times(rule->spin, sub(position, rule->pivot));
    return rule->level - 2 * field_potential(&rule->field, position, 0) + dot(carried, carried) +
           2 * rule->spin * magnetic_angular_momentum(rule->cyclotron, sub(position, rule->pivot));
}

static vec2 frame_velocity(const start_rule *rule, vec2 position) {
    return times(rule->spin, left_of(sub(position, rule->pivot)));
}

bool start_rule_make(const carom_scene *scene, box region, start_rule *rule, carom_error *error) {
    const world *walls = scene->world;
    const scene_ball *first = &scene->balls[0];
    *rule = (start_rule){.scene = scene, .region = region};
    bool keeps_jacobi = scene->has_jacobi && scene->wall_restitution == 1;
    double potential = 0;
    if ((scene->wall_restitution == 1 && !world_moves(walls)) || keeps_jacobi) {
        rule->cyclotron = cyclotron_frequency(scene->field.magnetic, first->charge, first->mass);
        rule->field = scene->field;
        rule->spin = keeps_jacobi ? walls->spin : 0;
        rule->pivot = walls->pivot;
        if (!find_wall_potential(scene, &potential, error)) {
            return false;
        }
    }
    vec2 own = sub(first->velocity, frame_velocity(rule, first->position));
    rule->level =
        dot(own, own) + 2 * potential / first->mass - start_square_speed(rule, first->position);
    return find_region(scene, &rule->region, error);
}

bool start_draw(const start_rule *rule, free_region *free_space, int64_t member, start *drawn,
                carom_error *error) {
    random_stream chance = random_open(rule->scene->seed, FIRST_MEMBER_STREAM + (uint64_t)member);
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        vec2 position = random_point(&chance, rule->region);
        double square_speed = start_square_speed(rule, position);
        if (square_speed >= 0 && free_region_holds(free_space, position)) {
            vec2 velocity = add_times(frame_velocity(rule, position), sqrt(square_speed),
                                      random_direction(&chance));
            *drawn = (start){position, velocity, chance};
            return true;
        }
    }
    return report(error, CAROM_BAD_INPUT,
                  "no place to start member %lld: too little of the region is free and within "
                  "reach of the first ball's energy",
                  (long long)member);
}
