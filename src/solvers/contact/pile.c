// A pile's memory.
#include "solvers/contact/pile.h"

#include <stdlib.h>
#include <string.h>

static bool allocate(pile *pile, const carom_scene *scene, const run_control *run,
                     carom_error *error) {
    size_t count = scene->ball_count;
    *pile = (struct pile){.scene = scene,
                          .run = run,
                          .count = (int)count,
                          .walls_move = world_moves(scene->world),
                          .is_live_stale = true,
                          .particles = table_allocate(count, sizeof *pile->particles),
                          .particle_of = calloc(count, sizeof *pile->particle_of),
                          .notes = calloc(count, sizeof *pile->notes),
                          .balls = calloc(count, sizeof *pile->balls),
                          .poses = calloc(2 * (size_t)scene->world->body_count, sizeof(pose)),
                          .drifts = calloc(count, sizeof *pile->drifts),
                          .kicks = calloc(count, sizeof *pile->kicks),
                          .rough_kicks = calloc(count + 1, sizeof *pile->rough_kicks),
                          .batch_of = calloc(count + 1, sizeof *pile->batch_of),
                          .parents = calloc(count, sizeof *pile->parents),
                          .islands = calloc(count, sizeof *pile->islands)};
    if (!grid_allocate(&pile->grid, pile->count) || !pile->particles || !pile->particle_of ||
        !pile->notes || !pile->balls || !pile->poses || !pile->drifts || !pile->kicks ||
        !pile->rough_kicks || !pile->batch_of || !pile->parents || !pile->islands) {
        return out_of_memory(error);
    }
    double smallest = INFINITY;
    for (size_t i = 0; i < count; i++) {
        smallest = scene->balls[i].radius > 0 ? lesser(smallest, scene->balls[i].radius) : smallest;
    }
    pile->has_pairs = count > 1 && isfinite(smallest);
    pile->size = isfinite(smallest) ? smallest : scene->length / 200;
    pile->time_unit = pile->size / scene->speed;
    pile->field_varies = !field_is_uniform(&scene->field);
    pile->may_coast = has_only_plain_walls(scene->world);
    solver_kind stepper = scene->solver == SOLVER_RELAX ? SOLVER_RK8PD : scene->solver;
    pile->workspace = workspace_create(scene, stepper, &run->observer, false, error);
    if (pile->workspace) {
        workspace_count_labels(pile->workspace, run->labels);
    }
    pile->kinematics = pile->workspace ? kinematics_create(scene->world, error) : NULL;
    return pile->kinematics;
}

particle particle_out_of_play(const pile *pile, int ball) {
    return (particle){.radius = pile->scene->balls[ball].radius,
                      .inverse_mass = 1 / pile->scene->balls[ball].mass,
                      .first_pair = -1,
                      .ball = ball,
                      .is_planned = true,
                      .is_out = true};
}

static bool add_particle(pile *pile, int number, const handover *from, carom_error *error) {
    const scene_ball *ball = &pile->scene->balls[number];
    ball_reading first =
        from->balls ? from->balls[number] : starting_reading(pile->scene, (size_t)number);
    pile->particle_of[number] = number;
    pile->particles[number] = particle_out_of_play(pile, number);
    pile->balls[number] =
        (ball_state){.mass = ball->mass, .radius = ball->radius, .number = number};
    pile->lost += first.lost;
    return ball_resume(&pile->balls[number], &first, error) &&
           place_particle(pile, &pile->particles[number], first.position, first.velocity, error);
}

bool pile_open(pile *pile, const carom_scene *scene, const run_control *run, const handover *from,
               carom_error *error) {
    if (!allocate(pile, scene, run, error)) {
        return false;
    }
    pile->start = from->time;
    pile->awake_count = pile->count;
    pile->passes = scene->relaxation;
    pile->collisions = from->totals.collisions;
    workspace_tally *tally = workspace_counts(pile->workspace);
    tally->bounces = from->totals.bounces;
    tally->crossings = from->totals.crossings;
    tally->peak_kinetic = from->totals.peak_kinetic;
    for (int i = 0; i < pile->count; i++) {
        if (!add_particle(pile, i, from, error)) {
            return false;
        }
    }
    pile->lost_before_steps = pile->lost;
    open_step_control(pile);
    return true;
}

#define copy_array(copy, original, count) memcpy(copy, original, (size_t)(count) * sizeof *(copy))
#define copy_list(copy, original)                                                                  \
    ((original).count == 0 ||                                                                      \
     (list_reserve(copy, (original).count) &&                                                      \
      copy_array((copy).items, (original).items, (copy).count = (original).count)))

bool pile_copy(pile *copy, const pile *pile, const run_control *run, carom_error *error) {
    if (!allocate(copy, pile->scene, run, error)) {
        return false;
    }
    copy->control = pile->control;
    copy->start = pile->start;
    copy->now = pile->now;
    copy->steps = pile->steps;
    copy->collisions = pile->collisions;
    copy->lost = pile->lost;
    copy->lost_before_steps = pile->lost_before_steps;
    copy->count = pile->count;
    copy->awake_count = pile->awake_count;
    copy->passes = pile->passes;
    copy->has_woken = pile->has_woken;
    copy->is_overrun = pile->is_overrun;
    copy->is_live_stale = pile->is_live_stale;
    copy->wall_speed = pile->wall_speed;
    copy->wall_travel = pile->wall_travel;
    copy->grid.listed_strays = pile->grid.listed_strays;
    copy->grid.origin = pile->grid.origin;
    copy->grid.cell = pile->grid.cell;
    copy->grid.rows = pile->grid.rows;
    copy_array(copy->grid.sites, pile->grid.sites, pile->count + 1);
    copy_array(copy->particles, pile->particles, pile->count);
    copy_array(copy->particle_of, pile->particle_of, pile->scene->ball_count);
    copy_array(copy->notes, pile->notes, pile->scene->ball_count);
    copy_array(copy->poses, pile->poses, 2 * pile->scene->world->body_count);
    workspace_copy_counts(copy->workspace, pile->workspace);
    for (size_t i = 0; i < pile->scene->ball_count; i++) {
        if (!ball_copy(&copy->balls[i], &pile->balls[i], error)) {
            return false;
        }
    }
    return (copy_list(copy->pairs, pile->pairs) && copy_list(copy->queue, pile->queue) &&
            copy_list(copy->live, pile->live) && copy_list(copy->grid.strays, pile->grid.strays)) ||
           out_of_memory(error);
}

void pile_close(pile *pile) {
    free(pile->live.items);
    free(pile->parted.items);
    free(pile->touching.items);
    free(pile->pressed.items);
    free(pile->close.items);
    free(pile->batch_notes.items);
    free(pile->wall_contacts.items);
    for (size_t i = 0; pile->balls && i < pile->scene->ball_count; i++) {
        ball_release(&pile->balls[i]);
    }
    if (pile->workspace) {
        workspace_destroy(pile->workspace);
    }
    kinematics_destroy(pile->kinematics);
    grid_free(&pile->grid);
    free(pile->particles);
    free(pile->particle_of);
    free(pile->notes);
    free(pile->balls);
    free(pile->pairs.items);
    free(pile->queue.items);
    free(pile->poses);
    free(pile->drifts);
    free(pile->kicks);
    free(pile->rough_kicks);
    free(pile->batch_of);
    free(pile->batches.items);
    free(pile->parents);
    free(pile->islands);
}
