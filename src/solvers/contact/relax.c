// The engine: it takes the steps and the events within them, as far as the time asked for.
#include "solvers/contact/relax.h"

#include "solvers/contact/pile.h"

#include <stdlib.h>

enum { WORK_A_POLL = 50000, EVENT_WORK = 8 }; // in ball-steps, between calls of keep_going

// All that a clone copies, besides the pile.
typedef struct relax_progress {
    engine_totals before; // the handover's
    instant taken_over;
    double present; // the time into the step at which the balls are read
    int64_t calm_steps, calm_so_far;
    int64_t work_since_poll;
    bool has_let_go;
} relax_progress;

typedef struct relax {
    pile pile;
    relax_progress progress;
} relax;

static void destroy(void *engine) {
    relax *relax = engine;
    pile_close(&relax->pile);
    free(relax);
}

static relax *allocate(relax_progress progress, carom_error *error) {
    relax *made = calloc(1, sizeof *made);
    if (!made) {
        out_of_memory(error);
        return NULL;
    }
    made->progress = progress;
    return made;
}

void *relax_take_over(const carom_scene *scene, const run_control *control, const handover *from,
                      carom_error *error) {
    relax *made = allocate((relax_progress){.before = from->totals,
                                            .taken_over = from->time,
                                            .calm_steps = from->calm_steps},
                           error);
    if (made && !pile_open(&made->pile, scene, control, from, error)) {
        destroy(made);
        return NULL;
    }
    return made;
}

static void *create(const carom_scene *scene, const run_control *control, carom_error *error) {
    return relax_take_over(scene, control, &(handover){.time = instant_at(scene->start)}, error);
}

static void *clone_engine(const void *engine, const run_control *control, carom_error *error) {
    const relax *original = engine;
    relax *made = allocate(original->progress, error);
    if (made && !pile_copy(&made->pile, &original->pile, control, error)) {
        destroy(made);
        return NULL;
    }
    return made;
}

// In radii, among the balls that touch each other.
static void measure_overlaps(pile *pile, double time, engine_totals *totals) {
    double sum = 0;
    double count = 0;
    for (size_t i = 0; i < pile->pairs.count; i++) {
        const particle *a = &pile->particles[pile->pairs.items[i].ends[0]];
        const particle *b = &pile->particles[pile->pairs.items[i].ends[1]];
        vec2 apart = nearest_image(
            &pile->scene->surfaces.cell,
            a->is_curved || b->is_curved
                ? sub(read_particle(pile, a, time).position, read_particle(pile, b, time).position)
                : sub(position_at(a, time), position_at(b, time)));
        double overlap = (a->radius + b->radius - norm(apart)) / pair_size(pile, a, b);
        if (overlap > 0 && !a->is_out && !b->is_out) {
            totals->worst_overlap = greater(totals->worst_overlap, overlap);
            sum += overlap;
            count++;
        }
    }
    totals->mean_overlap = count > 0 ? sum / count : 0;
}

// At the end of a step.
static bool should_let_go(relax *relax) {
    pile *pile = &relax->pile;
    relax_progress *progress = &relax->progress;
    bool is_calm = progress->calm_steps > 0 && pile->steps > 0;
    for (size_t i = 0; is_calm && i < pile->pairs.count; i++) {
        is_calm = pile->pairs.items[i].force == 0;
    }
    progress->calm_so_far = is_calm ? progress->calm_so_far + 1 : 0;
    if (!is_calm || progress->calm_so_far < progress->calm_steps) {
        return false;
    }
    engine_totals totals = {0};
    measure_overlaps(pile, pile->control.step, &totals);
    return totals.worst_overlap <= CONTACT_NOISE;
}

bool relax_has_let_go(const void *engine, instant *time) {
    const relax *relax = engine;
    *time = time_into_step(&relax->pile, relax->progress.present);
    return relax->progress.has_let_go;
}

static bool take_event_or_step(relax *relax, carom_error *error) {
    pile *pile = &relax->pile;
    if (pile->queue.count > 0) {
        relax->progress.work_since_poll += EVENT_WORK;
        if (!take_next_event(pile, error)) {
            return false;
        }
        // A collapse is still fast, or a very fast ball has stirred up many: the step is too long.
        if (pile->is_overrun || pile->pairs.count > TOO_MANY_PAIRS * ((size_t)pile->count + 8)) {
            pile->is_overrun = false;
            end_step_now(pile);
        }
        return true;
    }
    pile->now = pile->control.step;
    relax->progress.work_since_poll += pile->count + pile->scene->world->body_count;
    relax->progress.has_let_go = should_let_go(relax);
    return relax->progress.has_let_go || begin_next_step(pile, error);
}

static bool run(relax *relax, instant until, carom_error *error) {
    pile *pile = &relax->pile;
    relax_progress *progress = &relax->progress;
    const workspace_tally *tally = workspace_counts(pile->workspace);
    while (!progress->has_let_go && !run_must_stop(pile->run, tally->bounces, pile->collisions)) {
        double into = instant_since(until, pile->start);
        if (into <= (pile->queue.count > 0 ? pile->queue.items[0].time : pile->control.step)) {
            progress->present = greater(into, pile->now);
            return true;
        }
        instant start = pile->start;
        bool is_sound = take_event_or_step(relax, error);
        progress->present =
            greater(pile->now, progress->present - instant_since(pile->start, start));
        if (!is_sound || pile->is_short_of_memory) {
            return is_sound && out_of_memory(error);
        }
        if (progress->work_since_poll >= WORK_A_POLL) {
            progress->work_since_poll = 0;
            if (!run_may_go_on(pile->run, time_into_step(pile, progress->present).high, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool advance(void *engine, double until, double *now, carom_error *error) {
    relax *relax = engine;
    bool is_sound = run(relax, instant_at(until), error);
    bool has_arrived =
        relax->progress.present >= instant_since(instant_at(until), relax->pile.start);
    *now = has_arrived ? until : time_into_step(&relax->pile, relax->progress.present).high;
    return is_sound;
}

static particle particle_of(const pile *pile, size_t ball) {
    int index = pile->particle_of[ball];
    return index < 0 ? particle_out_of_play(pile, (int)ball) : pile->particles[index];
}

// What collisions and contacts have taken is no single ball's, and is read with the first.
static ball_reading read_ball(void *engine, size_t ball) {
    relax *relax = engine;
    pile *pile = &relax->pile;
    particle particle = particle_of(pile, ball);
    ball_reading reading = read_particle(pile, &particle, relax->progress.present);
    reading.lost += ball == 0 ? pile->lost : 0;
    return reading;
}

static carom_flight read_flight(void *engine, size_t ball) {
    relax *relax = engine;
    particle particle = particle_of(&relax->pile, ball);
    return flight_so_far(&relax->pile, &particle, relax->progress.present);
}

// A curved flight strays far less from its parabola than the margin.
static size_t list_near(void *engine, vec2 place, double radius, const int **balls) {
    relax *relax = engine;
    pile *pile = &relax->pile;
    int *found = pile->grid.moved_to;
    size_t count = 0;
    for (int i = 0; i < pile->count; i++) {
        const particle *other = &pile->particles[i];
        vec2 apart = separation(pile, position_at(other, relax->progress.present), place);
        double reach = radius + other->radius + size_of(pile, other);
        found[count] = other->ball;
        count += dot(apart, apart) < reach * reach;
    }
    *balls = found;
    return count;
}

// A new step begins at the present time, with every ball awake.
static void disturb(relax *relax) {
    pile *pile = &relax->pile;
    pile->now = relax->progress.present;
    end_step_now(pile);
    for (int i = 0; i < pile->count; i++) {
        pile->notes[pile->particles[i].ball].anchored_since = time_into_step(pile, pile->now).high;
        wake_island_of(pile, &pile->particles[i]);
    }
}

static bool set_state(void *engine, size_t ball, vec2 position, vec2 velocity, carom_error *error) {
    relax *relax = engine;
    pile *pile = &relax->pile;
    if (pile->particle_of[ball] < 0) {
        pile->particles[pile->count] = particle_out_of_play(pile, (int)ball);
        pile->particle_of[ball] = pile->count++;
        pile->awake_count++;
    }
    particle *particle = &pile->particles[pile->particle_of[ball]];
    if (particle->is_out) { // so no sleeper rests on it
        pile->now = relax->progress.present;
        end_step_now(pile);
    } else {
        disturb(relax);
    }
    interrupt_flight(pile, particle);
    pile->balls[ball].is_out = false;
    pile->grid.rows = 0; // so that the pairs are listed anew
    return place_particle(pile, particle, position, velocity, error);
}

static void set_relaxation(void *engine, int passes) {
    relax *relax = engine;
    if (passes != relax->pile.passes) {
        relax->pile.passes = passes;
        disturb(relax);
    }
}

static engine_totals totals(void *engine) {
    relax *relax = engine;
    pile *pile = &relax->pile;
    const workspace_tally *tally = workspace_counts(pile->workspace);
    const engine_totals *before = &relax->progress.before;
    double stepped = instant_since(pile->start, relax->progress.taken_over) +
                     (isinf(pile->control.step) ? 0 : pile->control.step) +
                     before->step_length * (double)before->steps;
    int64_t steps = before->steps + pile->steps;
    engine_totals totals = {.bounces = tally->bounces,
                            .crossings = tally->crossings,
                            .collisions = pile->collisions,
                            .peak_kinetic = tally->peak_kinetic,
                            .steps = steps,
                            .step_length = steps > 0 ? stepped / (double)steps : 0};
    measure_overlaps(pile, relax->progress.present, &totals);
    return totals;
}

const engine_type relax_engine = {.create = create,
                                  .clone = clone_engine,
                                  .destroy = destroy,
                                  .advance = advance,
                                  .read = read_ball,
                                  .set_state = set_state,
                                  .list_near = list_near,
                                  .flight = read_flight,
                                  .totals = totals,
                                  .set_relaxation = set_relaxation};
