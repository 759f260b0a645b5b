// Cells that differ from the sample only in a lone ball's start share its scene, and run as the
// members of an ensemble if those have the measure. All others make a scene of their own.
#include "study/map/block.h"

#include "base/angle.h"
#include "base/error.h"
#include "scene/caps.h"
#include "scene/draft/draft.h"
#include "scene/words.h"
#include "study/ensemble/chunk.h"

#include <stdlib.h>
#include <string.h>

#define SPEED_RANGE 1024.0 // within this factor, one scene's tolerances suit another speed

typedef enum start_part { X, Y, VX, VY, DIRECTION, SPEED, PART_COUNT } start_part;

static const char *const part_keys[] = {"balls.0.position.0",
                                        "balls.0.position.1",
                                        "balls.0.velocity.0",
                                        "balls.0.velocity.1",
                                        "balls.0.direction",
                                        "balls.0.speed",
                                        NULL};

typedef struct cell_start {
    carom_state state;
    double speed;
    bool shares_scene;
    int mirror; // the shape that it starts behind, or -1
    int member; // of the block's ensemble, or -1
} cell_start;

struct block_worker {
    const map_plan *plan;
    kinematics *walls;        // NULL unless cells may share the sample's scene
    int varied[2];            // the part that each axis sets
    double parts[PART_COUNT]; // the sample's
    bool is_aimed;            // by direction and speed
    bool has_time;
    int enclosing_shape; // the shape in whose solid the sample starts, or -1
    cell_start starts[LARGEST_BLOCK];

    chunk_worker *members; // NULL unless they have the measure
    chunk_result *rows;
    ensemble study;
    carom_ensemble_options options;
    carom_state given[LARGEST_BLOCK];
};

bool varies_start(const carom_map *map) {
    return find_word(map->x->key, part_keys) >= 0 &&
           (!map->y || find_word(map->y->key, part_keys) >= 0);
}

// The part of a run's summary that a member has too.
static void put_member(json_writer *json, void *subject) {
    const carom_member *member = subject;
    json_put_integer(json, "bounces", member->bounces);
    json_begin_array(json, "balls");
    json_begin_object(json, NULL);
    json_put_number(json, "x", member->position.x);
    json_put_number(json, "y", member->position.y);
    json_put_number(json, "vx", member->velocity.x);
    json_put_number(json, "vy", member->velocity.y);
    json_put_number(json, "energy", member->energy);
    json_put_number(json, "exit_time", member->exit_time);
    json_put_text(json, "exit", member->exit);
    json_put_number(json, "lyapunov", member->lyapunov);
    json_put_integer(json, "chaotic", member->is_chaotic);
    json_put_numbers(json, "spectrum", member->spectrum, PHASE_DIMENSIONS);
    json_end_object(json);
    json_end_array(json);
}

static double typed_number(const node *ball, const char *key, double usual) {
    const node *typed = node_find(ball, key);
    if (typed && typed->kind == NODE_TEXT) {
        carom_evaluate(typed->text, &usual, NULL);
    }
    return typed && typed->kind == NODE_NUMBER ? typed->number : usual;
}

// False if the sample's start is not all typed, so that another's cannot be told from it.
static bool read_sample(block_worker *worker) {
    const map_plan *plan = worker->plan;
    const carom_map *map = plan->map;
    if (plan->options->count || !varies_start(map) || plan->scene->ball_count > 1) {
        return false;
    }
    const node *ball = &node_find(&plan->draft->root, "balls")->items[0];
    const scene_ball *made = plan->scene->balls;
    double *parts = worker->parts;
    worker->varied[0] = find_word(map->x->key, part_keys);
    worker->varied[1] = map->y ? find_word(map->y->key, part_keys) : -1;
    worker->is_aimed = node_find(ball, "direction");
    worker->has_time = node_find(&plan->draft->root, "time");
    parts[X] = made->position.x;
    parts[Y] = made->position.y;
    parts[VX] = made->velocity.x;
    parts[VY] = made->velocity.y;
    parts[DIRECTION] = typed_number(ball, "direction", 0);
    parts[SPEED] = worker->is_aimed ? typed_number(ball, "speed", 1) : norm(made->velocity);
    return !node_find(ball, "count") && (worker->is_aimed || !node_find(ball, "speed"));
}

static bool ignore_member(void *context, const carom_member *member, carom_error *error) {
    (void)context, (void)member, (void)error;
    return true;
}

// A scene that an ensemble refuses or ends early, or whose members would draw other random numbers
// than a run or
// not wait for their release, is left to single runs.
static bool open_ensemble(block_worker *worker, carom_error *error) {
    const map_plan *plan = worker->plan;
    json_value found;
    worker->given[0] = (carom_state){plan->scene->balls->position, plan->scene->balls->velocity};
    worker->options = (carom_ensemble_options){.count = 1,
                                               .starts = worker->given,
                                               .lyapunov = plan->lyapunov,
                                               .spectrum = plan->spectrum};
    if (plan->scene->surfaces.is_random || plan->scene->has_releases ||
        !json_look_up(plan->map->measure, &found, put_member, &(carom_member){0}) ||
        !ensemble_prepare(&worker->study, plan->scene, &worker->options, NULL) ||
        worker->study.ending.status) {
        return true;
    }
    worker->study.receive = ignore_member; // so that chunks keep their rows
    worker->rows = malloc(sizeof(chunk_result) + LARGEST_BLOCK * sizeof(carom_member));
    worker->members = chunk_worker_create(&worker->study, error);
    return worker->members && (worker->rows || out_of_memory(error));
}

block_worker *block_worker_create(const map_plan *plan, carom_error *error) {
    block_worker *worker = calloc(1, sizeof *worker);
    if (!worker) {
        out_of_memory(error);
        return NULL;
    }
    worker->plan = plan;
    if (!read_sample(worker)) {
        return worker;
    }
    worker->walls = kinematics_create(plan->scene->world, error);
    if (!worker->walls || !open_ensemble(worker, error)) {
        block_worker_destroy(worker);
        return NULL;
    }
    worker->enclosing_shape = kinematics_blocker(worker->walls, worker->plan->scene->start,
                                                 plan->scene->balls->position, 0, false);
    return worker;
}

void block_worker_destroy(block_worker *worker) {
    if (worker->members) {
        chunk_worker_destroy(worker->members);
    }
    kinematics_destroy(worker->walls);
    free(worker->rows);
    free(worker);
}

// A default time, an automatic stiffness and a seal follow from the start, so they must stay.
static bool keeps_defaults(const block_worker *worker, const cell_start *cell) {
    const carom_scene *scene = worker->plan->scene;
    stiffness_reason reason = scene->stiffness_reason;
    bool is_auto_soft = reason == SOFT_LONE_ROOM || reason == SOFT_BOUND_STATE;
    if (worker->has_time && !is_auto_soft && reason != STIFFNESS_SEALED) {
        double ratio = cell->speed / worker->parts[SPEED];
        return cell->speed == worker->parts[SPEED] ||
               (ratio > 1 / SPEED_RANGE && ratio < SPEED_RANGE);
    }
    vec2 position = cell->state.position;
    return cell->speed == worker->parts[SPEED] &&
           (same_point(position, scene->balls->position) ||
            (scene_has_room(scene) && !field_has_potential(&scene->field))) &&
           (!is_auto_soft || kinematics_blocker(worker->walls, worker->plan->scene->start, position,
                                                0, false) == worker->enclosing_shape);
}

static cell_start start_of(const block_worker *worker, int64_t number) {
    cell_start cell = {.mirror = -1, .member = -1};
    if (!worker->walls) {
        return cell;
    }
    double parts[PART_COUNT];
    memcpy(parts, worker->parts, sizeof parts);
    for (int axis = 0; axis < 2 && worker->varied[axis] >= 0; axis++) {
        parts[worker->varied[axis]] = cell_value(worker->plan->map, number, axis)->number;
    }
    cell.state = (carom_state){{parts[X], parts[Y]}, {parts[VX], parts[VY]}};
    if (worker->is_aimed) {
        cell.state.velocity = add_times((vec2){0, 0}, parts[SPEED], direction_at(parts[DIRECTION]));
    }
    cell.speed = worker->is_aimed ? parts[SPEED] : norm(cell.state.velocity);
    if (taxicab(cell.state.position) + taxicab(cell.state.velocity) <= LARGEST_NUMBER) {
        cell.mirror =
            kinematics_blocker(worker->walls, worker->plan->scene->start, cell.state.position,
                               worker->plan->scene->balls->radius, true);
        cell.shares_scene = cell.mirror < 0 && keeps_defaults(worker, &cell);
    }
    return cell;
}

static bool run_members(block_worker *worker, int64_t first, int count, study_thread *thread,
                        carom_error *error) {
    int members = 0;
    for (int i = 0; i < count; i++) {
        cell_start *cell = &worker->starts[i];
        *cell = start_of(worker, first + i);
        if (cell->shares_scene && worker->members) {
            worker->given[members] = cell->state;
            cell->member = members++;
        }
    }
    return members == 0 || chunk_run(worker->members, 0, members,
                                     memset(worker->rows, 0, sizeof *worker->rows), thread, error);
}

static bool finish_cell(block_worker *worker, int64_t number, const cell_start *start,
                        thread_watch *watch, map_cell *cell, carom_error *error) {
    const map_plan *plan = worker->plan;
    if (start->member >= 0 && !worker->rows->members[start->member].failed) {
        carom_member member = chunk_member(&worker->study, worker->rows, start->member);
        cell_read(plan, put_member, &member, cell);
        return true;
    }
    if (!start->shares_scene) {
        return cell_run(plan, number, watch, cell, error);
    }
    carom_scene scene = *plan->scene;
    scene_ball ball = *scene.balls;
    ball.position = start->state.position;
    ball.velocity = start->state.velocity;
    scene.balls = &ball;
    return cell_run_scene(plan, &scene, watch, cell, error);
}

bool block_run(block_worker *worker, int64_t first, int count, cell_block *block,
               study_thread *thread, carom_error *error) {
    if (!run_members(worker, first, count, thread, error)) {
        return false;
    }
    int refusing_mirror = -1; // a mirror that has refused a start, rather than turned soft for it
    for (int i = 0; i < count; i++) {
        const cell_start *start = &worker->starts[i];
        thread_watch watch = {thread, .from = (double)i / count, .to = (i + 1.0) / count};
        carom_error cause;
        if (start->member < 0 && !thread_report(thread, watch.from, error)) {
            return false;
        }
        if (refusing_mirror < 0 || start->mirror != refusing_mirror) {
            if (finish_cell(worker, first + i, start, &watch, &block->cells[i], &cause)) {
                continue;
            }
            if (cause.status == CAROM_INTERRUPTED || cause.status == CAROM_FAILED) {
                return report(error, cause.status, "%s", cause.message);
            }
            if (start->mirror >= 0 && cause.status == CAROM_BAD_INPUT &&
                strstr(cause.message, worker->plan->scene->shapes[start->mirror].origin)) {
                refusing_mirror = start->mirror;
            }
            if (block->failed == 0) {
                block->first_failed = i;
                block->first_failure = cause;
            }
        }
        block->failed++;
        block->cells[i].value = block->cells[i].error = NAN;
    }
    return true;
}
