#include "study/ensemble/starts.h"

#include "base/error.h"
#include "geometry/measures.h"
#include "geometry/shape_outline.h"
#include "physics/ledger.h"
#include "study/swings.h"

enum { MOST_TRIES = 1 << 22, RIM_PROBES = 32, MOST_WIDENINGS = 50 };

// Below the scene's own streams, and above the low numbers that others use.
#define FIRST_MEMBER_STREAM ((uint64_t)1 << 61)

static batch *open_probe(const carom_scene *scene, carom_error *error) {
    return general_batch_create(&(batch_plan){.scene = scene, .solver = scene->solver}, error);
}

// Per unit mass, at a place that is behind no mirror. NAN if the solver fails there.
static double wall_potential_at(batch *probe, vec2 position) {
    const carom_scene *scene = probe->plan.scene;
    probe->place(probe, 0, (phase_point){scene->start, position, {0, 0}});
    return probe->has_failed[0] ? NAN
                                : probe->totals(probe, 0).energy / scene->balls[0].mass -
                                      field_potential(&scene->field, position, scene->start);
}

static bool is_behind_mirror(const free_region *free_space, vec2 position) {
    return kinematics_blocker(free_space->walls, free_space->scene->start, position,
                              free_space->scene->balls[0].radius, true) >= 0;
}

bool start_region_open(const start_rule *rule, free_region *free_space, carom_error *error) {
    *free_space = (free_region){.scene = rule->scene,
                                .walls = kinematics_create(rule->scene->world, error),
                                .region = rule->region};
    if (!free_space->walls || !rule->in_walls) {
        return free_space->walls;
    }
    free_space->probe = open_probe(rule->scene, error);
    return free_space->probe;
}

void start_region_close(free_region *free_space) {
    batch_destroy(free_space->probe);
    kinematics_destroy(free_space->walls);
}

static double potential_at(const free_region *space, vec2 position) {
    return wall_potential_at(space->probe, position) +
           field_potential(&space->scene->field, position, space->scene->start);
}

static bool reaches_rim(const free_region *space, box rim, double energy) {
    for (int i = 0; i < 4 * RIM_PROBES; i++) {
        double along = (double)(i % RIM_PROBES) / RIM_PROBES;
        const vec2 sides[] = {{along, 0}, {1, along}, {1 - along, 1}, {0, 1 - along}};
        vec2 place = box_map((box){{0, 0}, {1, 1}}, rim, sides[i / RIM_PROBES]);
        if (!is_behind_mirror(space, place) && potential_at(space, place) < energy) {
            return true;
        }
    }
    return false;
}

bool find_reach(const carom_scene *scene, box *reach, carom_error *error) {
    const scene_ball *first = &scene->balls[0];
    *reach = box_padded(box_with(scene->world->bounds, first->position), 0.02 * scene->length);
    free_region space;
    bool ok = start_region_open(&(start_rule){scene, .in_walls = true}, &space, error);
    double energy =
        ok ? kinetic_energy(1, first->velocity) + potential_at(&space, first->position) : 0;
    box rim = *reach;
    for (int i = 0; ok && i < MOST_WIDENINGS; i++) {
        bool is_closed = !reaches_rim(&space, rim, energy);
        rim = box_padded(rim, 0.1 * box_longer_side(rim));
        if (is_closed) {
            *reach = rim; // once more, for what lies between the probes
            break;
        }
    }
    start_region_close(&space);
    return ok;
}

static bool is_proper(box region) {
    return region.low.x <= region.high.x && region.low.y <= region.high.y;
}

static bool find_region(const carom_scene *scene, start_rule *rule, carom_error *error) {
    box *region = &rule->region;
    vec2 size = box_size(*region);
    bool is_given = taxicab(size) + taxicab(region->low) != 0;
    if (is_given && !(is_proper(*region) && isfinite(size.x + size.y))) {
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
    if (scene->start > 0 && world_moves(scene->world)) {
        kinematics *walls = kinematics_create(scene->world, error);
        if (!walls) {
            return false;
        }
        room.bounds = shape_bounds(&(shape_instant){scene->world, walls, .time = scene->start});
        kinematics_destroy(walls);
    }
    box inside = is_given ? box_shared(*region, room.bounds) : room.bounds;
    rule->in_walls = rule->is_bound =
        starts_outside(scene) || (!is_proper(inside) && isfinite(scene->shapes[0].stiffness));
    if (rule->in_walls) {
        return is_given || find_reach(scene, region, error);
    }
    *region = inside;
    return is_proper(inside) || report(error, CAROM_BAD_INPUT, "the region lies outside the room");
}

static bool find_wall_potential(const carom_scene *scene, double *potential, carom_error *error) {
    batch *probe = open_probe(scene, error);
    if (!probe) {
        return false;
    }
    *potential = wall_potential_at(probe, scene->balls[0].position);
    bool ok =
        !probe->has_failed[0] || report(error, probe->failure.status, "%s", probe->failure.message);
    batch_destroy(probe);
    return ok;
}

double start_square_speed(const start_rule *rule, vec2 position) {
    vec2 carried = times(rule->spin, sub(position, rule->pivot));
    return rule->level - 2 * field_potential(&rule->field, position, rule->scene->start) +
           dot(carried, carried) +
           2 * rule->spin * magnetic_angular_momentum(rule->cyclotron, sub(position, rule->pivot));
}

static vec2 frame_velocity(const start_rule *rule, vec2 position) {
    return times(rule->spin, left_of(sub(position, rule->pivot)));
}

bool start_rule_make(const carom_scene *scene, box region, start_rule *rule, carom_error *error) {
    const world *walls = scene->world;
    const scene_ball *first = &scene->balls[0];
    *rule = (start_rule){.scene = scene, .region = region};
    if (!find_region(scene, rule, error)) {
        return false;
    }
    bool keeps_jacobi = scene->has_jacobi && scene_walls_are_elastic(scene);
    double potential = 0;
    if ((scene_walls_are_elastic(scene) && !world_moves(walls)) || keeps_jacobi || rule->in_walls) {
        rule->cyclotron = cyclotron_frequency(scene->field.magnetic, first->charge, first->mass);
        rule->field = scene->field;
        rule->spin = keeps_jacobi ? walls->spin : 0;
        rule->pivot = walls->pivot;
        if (!find_wall_potential(scene, &potential, error)) {
            return false;
        }
    }
    vec2 own = sub(first->velocity, frame_velocity(rule, first->position));
    rule->level = dot(own, own) + 2 * potential - start_square_speed(rule, first->position);
    return true;
}

void start_rule_give(const carom_scene *scene, const carom_state *starts, int64_t count,
                     start_rule *rule) {
    *rule = (start_rule){scene, empty_box(), .in_walls = scene->world->region_count > 0,
                         .is_bound = any_outside(scene, starts, count), .given = starts};
    for (const carom_state *one = starts; one < starts + count; one++) {
        rule->region = box_with(rule->region, one->position);
        rule->level = greater(rule->level, dot(one->velocity, one->velocity));
    }
}

// At one energy a ray is n times slower in glass, and n^2 times as likely to be there.
static double square_speed_in_glass(const start_rule *rule, kinematics *walls, vec2 position,
                                    random_stream *random) {
    const carom_scene *scene = rule->scene;
    double index = scene_index_at(scene, walls, position);
    double share = index / scene->surfaces.largest_index;
    double ratio = scene_index_at(scene, walls, scene->balls[0].position) / index;
    return random_between(random, 0, 1) < share * share ? ratio * ratio * rule->level : -1;
}

bool start_draw(const start_rule *rule, free_region *free_space, int64_t member, start *drawn,
                carom_error *error) {
    random_stream random = random_open(rule->scene->seed, FIRST_MEMBER_STREAM + (uint64_t)member);
    if (rule->given) {
        *drawn = (start){rule->given[member].position, rule->given[member].velocity, random};
        return true;
    }
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        vec2 position = random_point(&random, rule->region);
        double square_speed = start_square_speed(rule, position);
        bool is_open =
            square_speed >= 0 && (rule->in_walls ? !is_behind_mirror(free_space, position)
                                                 : free_region_holds(free_space, position));
        if (is_open && rule->in_walls) {
            square_speed -= 2 * wall_potential_at(free_space->probe, position);
        }
        if (is_open && surfaces_include(&rule->scene->surfaces, SURFACE_GLASS)) {
            square_speed = square_speed_in_glass(rule, free_space->walls, position, &random);
        }
        if (is_open && square_speed >= 0) {
            vec2 velocity = add_times(frame_velocity(rule, position), sqrt(square_speed),
                                      random_direction(&random));
            *drawn = (start){position, velocity, random};
            return true;
        }
    }
    return report(error, CAROM_BAD_INPUT,
                  "no place to start member %lld: too little of the region is free and within "
                  "reach of the first ball's energy",
                  (long long)member);
}
