// The event solver takes the balls' events in order, one at a time.
#include "solvers/discs/system.h"

#include "physics/ledger.h"
#include "solvers/fast_paths.h"

#include <stdlib.h>

enum { EVENTS_A_POLL = 512, EVENTS_A_SUM = 32 }; // between calls of keep_going; for each ball

static void destroy(void *engine) {
    disc_system *system = engine;
    for (size_t i = 0; system->discs && i < system->count; i++) {
        ball_release(&system->discs[i].state);
    }
    grid_close(&system->grid);
    phase_tree_close(&system->tree_search.tree);
    queue_close(&system->queue);
    if (system->workspace) {
        workspace_destroy(system->workspace);
    }
    kinematics_destroy(system->kinematics);
    free(system->candidates);
    free(system->discs);
    free(system);
}

static bool equip(disc_system *system, carom_error *error) {
    const carom_scene *scene = system->scene;
    system->discs = table_allocate(system->count, sizeof *system->discs);
    size_t list_size = grid_list_size(system->count) + MOST_LANES;
    system->candidates =
        malloc((scene_is_periodic(scene) ? 9 : 2) * list_size * sizeof *system->candidates);
    if (!system->discs || !system->candidates ||
        !queue_open(&system->queue, system->discs, system->count)) {
        return out_of_memory(error);
    }
    system->other_candidates = system->candidates + list_size;
    system->workspace =
        workspace_create(scene, scene->solver, &system->control->observer, false, error);
    system->kinematics = system->workspace ? kinematics_create(scene->world, error) : NULL;
    if (!system->kinematics) {
        return false;
    }
    workspace_count_labels(system->workspace, system->control->labels);
    vec2 gravity = field_uniform_accel(&scene->field);
    system->walls = range_of_walls(scene->world, system->kinematics);
    system->tree_search =
        (tree_search){.tree = {.discs = system->discs, .count = system->count, .gravity = gravity},
                      .least_span = isfinite(scene->time) ? scene->time - scene->start : 0};
    system->rules = (meeting_rules){.discs = system->discs,
                                    .workspace = system->workspace,
                                    .gravity = gravity,
                                    .speed = scene->speed,
                                    .has_exits = scene->has_releases ||
                                                 surfaces_include(&scene->surfaces, SURFACE_ABSORB),
                                    .filter = fastest_pair_filter()};
    return true;
}

// Leaves the balls zeroed.
static disc_system *allocate(const carom_scene *scene, const run_control *control,
                             carom_error *error) {
    disc_system *system = malloc(sizeof *system);
    if (!system) {
        out_of_memory(error);
        return NULL;
    }
    bool lists = fast_paths_for(scene) & FAST_NEIGHBOURS;
    *system = (disc_system){.scene = scene,
                            .control = control,
                            .count = scene->ball_count,
                            .has_grid = lists && scene->ball_count > FEW_BALLS,
                            .prefetches = scene->ball_count >= PREFETCHED_BALLS,
                            .gravity = field_strength(&scene->field),
                            .has_plain_walls = field_is_uniform(&scene->field) &&
                                               has_only_plain_walls(scene->world)};
    if (!equip(system, error)) {
        destroy(system);
        return NULL;
    }
    return system;
}

static disc_sums sum_discs(disc_system *system) {
    system_history *run = &system->run;
    const world *world = system->scene->world;
    disc_sums sums = {.time = run->now, .collisions = run->totals.collisions};
    box area = empty_box();
    for (size_t i = 0; i < system->count; i++) {
        const disc *ball = &system->discs[i];
        motion present = motion_now(system, ball);
        area = box_joined(area, box_about(present.position, ball->radius));
        sums.kinetic += kinetic_energy(ball->state.mass, present.velocity);
        sums.work += ball->state.work;
        sums.mass += ball->state.mass;
    }
    wall_rates walls = fastest_wall(world, system->kinematics, run->now, area);
    sums.wall_speed = walls.speed;
    sums.accel = run->rattle.accel = greater(system->gravity, walls.accel);
    run->totals.peak_kinetic = greater(run->totals.peak_kinetic, sums.kinetic);
    run->until_sums = EVENTS_A_SUM * (int64_t)system->count + world->body_count;
    return sums;
}

static disc_system *finish_opening(disc_system *system, bool is_sound, carom_error *error) {
    if (is_sound && (system_open_search(system) || out_of_memory(error))) {
        return system;
    }
    destroy(system);
    return NULL;
}

static bool launch(disc_system *system, disc *self, vec2 position, vec2 velocity,
                   carom_error *error) {
    self->state.position = position;
    self->state.velocity = velocity;
    self->state.time = system->run.now;
    if (!ball_start(system->workspace, &self->state, error)) {
        return false;
    }
    system_plan(system, self);
    return true;
}

disc_system *system_take_over(const carom_scene *scene, const run_control *control,
                              const handover *from, carom_error *error) {
    disc_system *system = allocate(scene, control, error);
    if (!system) {
        return NULL;
    }
    system->run = (system_history){.now = from->time,
                                   .present = from->time,
                                   .totals = from->totals,
                                   .rattle = rattle_rule_for(scene),
                                   .last_tie = from->totals.collisions};
    system->run.totals.worst_overlap = system->run.totals.mean_overlap = 0;
    workspace_counts(system->workspace)->bounces = from->totals.bounces;
    workspace_counts(system->workspace)->crossings = from->totals.crossings;
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < system->count; i++) {
        const scene_ball *ball = &scene->balls[i];
        ball_reading start = from->balls ? from->balls[i] : starting_reading(scene, i);
        system->discs[i] = (disc){
            .radius = ball->radius,
            .state = {
                .mass = ball->mass, .radius = ball->radius, .lost = start.lost, .number = (int)i}};
        is_sound = ball_resume(&system->discs[i].state, &start, error) &&
                   launch(system, &system->discs[i], start.position, start.velocity, error);
    }
    if (is_sound) {
        system->run.crush = crush_watch_from(sum_discs(system));
    }
    return finish_opening(system, is_sound, error);
}

static void *create(const carom_scene *scene, const run_control *control, carom_error *error) {
    return system_take_over(scene, control, &(handover){.time = instant_at(scene->start)}, error);
}

// The copy finds the same events afresh, since they depend on the flights alone.
static void *clone_system(const void *engine, const run_control *control, carom_error *error) {
    const disc_system *original = engine;
    disc_system *copy = allocate(original->scene, control, error);
    if (!copy) {
        return NULL;
    }
    copy->run = original->run;
    copy->rules.forced_count = original->rules.forced_count;
    workspace_copy_counts(copy->workspace, original->workspace);
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < copy->count; i++) {
        copy->discs[i] = original->discs[i];
        copy->discs[i].state = (ball_state){0};
        is_sound = ball_copy(&copy->discs[i].state, &original->discs[i].state, error);
    }
    return finish_opening(copy, is_sound, error);
}

static bool check_for_crush(disc_system *system, carom_error *error) {
    crush_verdict verdict = crush_judge(&system->run.crush, sum_discs(system), system->scene->world,
                                        system->kinematics);
    if (verdict == NOT_CRUSHED) {
        return true;
    }
    int ball = system->run.crush.last_ball;
    const char *label = system->scene->balls[ball].label;
    return report(error, CAROM_CUT_SHORT, "ball %d%s%s%s is %s at t = %.9g: the walls %s", ball,
                  label ? " (" : "", label ? label : "", label ? ")" : "",
                  verdict == CRUSHED ? "crushed" : "squeezed", system->run.now.high,
                  verdict == CRUSHED ? "have jammed the discs together"
                                     : "come so near to jamming the discs that their collisions "
                                       "are too many to follow");
}

static bool review_search_if_due(disc_system *system, carom_error *error) {
    bool is_due = system->tree_search.is_on ? tree_search_is_due_for_review(&system->tree_search)
                                            : grid_is_due_for_review(&system->grid);
    return !is_due || system_review_search(system) || out_of_memory(error);
}

// A partner may be knocked off course first. The ball finds that out when the meeting is due.
static bool handle_event(disc_system *system, int ball, carom_error *error) {
    const disc *self = &system->discs[ball];
    if (self->next == LEAVES_CELL && system->tree_search.is_on) {
        return system_review_search(system) || out_of_memory(error); // the tree's span is over
    }
    if (self->next == LEAVES_CELL) {
        system_change_cell(system, ball);
        system_search(system, ball);
    } else if (self->next == LOOKS_AGAIN ||
               (self->next != ENDS_FLIGHT &&
                system->discs[self->partner].stamp != self->partner_stamp)) {
        system_search(system, ball);
    } else if (self->next == STAYS_IN_CONTACT) {
        system->run.has_lasting_contact = true;
    } else {
        if (self->next == MEETS_PARTNER) {
            system_collide(system, ball);
        } else if (!system_end_flight(system, ball, error)) {
            return false;
        }
        if (--system->run.until_sums == 0 && !check_for_crush(system, error)) {
            return false;
        }
    }
    return review_search_if_due(system, error);
}

// Leaves `present` at the time that the run has reached.
static bool run_events(disc_system *system, instant until, carom_error *error) {
    system_history *run = &system->run;
    const workspace_tally *tally = workspace_counts(system->workspace);
    for (uint64_t events = 1;
         !run_must_stop(system->control, tally->bounces, run->totals.collisions); events++) {
        int ball = queue_first(&system->queue);
        if (ball == NOBODY || instant_since(system->discs[ball].due, until) >= 0) {
            run->present = instant_since(until, run->now) > 0 ? until : run->now;
            return true;
        }
        run->present = run->now = system->discs[ball].due;
        if (!handle_event(system, ball, error)) {
            return false;
        }
        if (run->has_lasting_contact) {
            for (size_t i = 0; i < system->count; i++) {
                system_cut(system, &system->discs[i]);
            }
            return true;
        }
        if (events % EVENTS_A_POLL == 0 && !run_may_go_on(system->control, run->now.high, error)) {
            return false;
        }
    }
    return true;
}

static bool advance(void *engine, double until, double *now, carom_error *error) {
    disc_system *system = engine;
    bool is_sound = run_events(system, instant_at(until), error);
    *now = system->run.present.high;
    return is_sound;
}

bool system_has_let_go(const disc_system *system, instant *time) {
    *time = system->run.now;
    return system->run.has_lasting_contact;
}

static ball_reading read_ball(void *engine, size_t index) {
    disc_system *system = engine;
    return ball_reading_at(system->workspace, &system->discs[index].state, system->run.present);
}

static bool set_state(void *engine, size_t index, vec2 position, vec2 velocity,
                      carom_error *error) {
    disc_system *system = engine;
    disc *self = &system->discs[index];
    system->run.now = system->run.present;
    system_cut(system, self);
    self->rattle = 0;
    self->state.is_out = false;
    if (!launch(system, self, position, velocity, error)) {
        return false;
    }
    if (system->has_grid) {
        system_change_cell(system, (int)index);
    }
    system_search(system, (int)index);
    return review_search_if_due(system, error);
}

static size_t list_near(void *engine, vec2 place, double radius, const int **balls) {
    disc_system *system = engine;
    *balls = system->candidates;
    return system_list_near(system, system->run.present, place, radius, system->candidates);
}

static carom_flight read_flight(void *engine, size_t index) {
    disc_system *system = engine;
    const ball_state *ball = &system->discs[index].state;
    return ball_flight_so_far(system->workspace, ball, ball_flown(ball, system->run.present));
}

static engine_totals totals(void *engine) {
    disc_system *system = engine;
    const workspace_tally *tally = workspace_counts(system->workspace);
    engine_totals totals = system->run.totals;
    totals.bounces = tally->bounces;
    totals.crossings = tally->crossings;
    totals.peak_kinetic = greater(totals.peak_kinetic, tally->peak_kinetic);
    return totals;
}

const engine_type event_engine = {.create = create,
                                  .clone = clone_system,
                                  .destroy = destroy,
                                  .advance = advance,
                                  .read = read_ball,
                                  .set_state = set_state,
                                  .list_near = list_near,
                                  .flight = read_flight,
                                  .totals = totals};
