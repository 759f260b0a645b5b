// One time step, stage by stage, and the threads that share it.
#include "solvers/contact/pile.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/thread_pool.h"
#include "solvers/contact/soft_walls.h"

#include <stdlib.h>

#define TRESPASS 0.4 // radii past its leeway that a particle may go

enum {
    LEAST_STRIP = 2000, // particles; less is not worth waking a thread for
    CENSUS_STEPS = 16,
};

typedef struct round_of_strips {
    pile *pile;
    int first, stride;
    strip_job *job;
} round_of_strips;

static void run_strip(void *context, int64_t item, int thread) {
    (void)thread;
    const round_of_strips *round = context;
    round->job(round->pile, &round->pile->strips[round->first + item * round->stride]);
}

static void run_strips(pile *pile, int first, int stride, int end, strip_job *job) {
    pool_run(pile->pool, (end - first + stride - 1) / stride, run_strip,
             &(round_of_strips){pile, first, stride, job});
}

void each_strip(pile *pile, strip_job *job) {
    run_strips(pile, 0, 1, pile->strip_count + 1, job);
}

void each_group(pile *pile, strip_job *job) {
    run_strips(pile, 0, 2, pile->strip_count, job);
    run_strips(pile, 1, 2, pile->strip_count, job);
    job(pile, &pile->strips[pile->strip_count]);
}

static void tally_particle(const pile *pile, strip *strip, const particle *particle) {
    if (is_alone(particle)) {
        return;
    }
    double size = size_of(pile, particle);
    strip->top_pace = greater(strip->top_pace, pace_of(pile, particle));
    // A slight trespass at worst lets two balls collide one step late.
    vec2 strayed = sub(add_times(particle->position, pile->pace.step, particle->velocity),
                       particle->listed_at);
    double allowed =
        particle->leeway + lesser(TRESPASS * size, pile->pace.step * norm(particle->velocity));
    strip->is_stale |= dot(strayed, strayed) > allowed * allowed;
}

static void finish_flights(pile *pile, strip *strip) {
    strip->top_pace = 0;
    strip->is_stale = false;
    for (int i = strip->begin; i < strip->end; i++) {
        fetch_particles_ahead(pile, strip, i);
        particle *particle = &pile->particles[i];
        if (!particle->is_asleep) {
            fly(pile, strip, particle, pile->pace.step);
            tally_particle(pile, strip, particle);
        }
    }
}

static void tally_afresh(pile *pile, strip *strip) {
    strip->top_pace = 0;
    for (int i = strip->begin; i < strip->end; i++) {
        if (!pile->particles[i].is_asleep) {
            tally_particle(pile, strip, &pile->particles[i]);
        }
    }
    strip->is_stale = true;
}

static void place_particles(pile *pile, const handover *from) {
    const carom_scene *scene = pile->scene;
    double smallest = INFINITY;
    for (int i = 0; i < pile->count; i++) {
        const scene_ball *ball = &scene->balls[i];
        ball_reading own =
            from->balls ? from->balls[i]
                        : (ball_reading){.position = ball->position, .velocity = ball->velocity};
        pile->particles[i] = (particle){.position = own.position,
                                        .velocity = own.velocity,
                                        .radius = ball->radius,
                                        .inverse_mass = 1 / ball->mass,
                                        .ball = i,
                                        .notes = i,
                                        .start_position = own.position,
                                        .start_velocity = own.velocity,
                                        .last_turn.strip = -1};
        pile->particle_of[i] = i;
        pile->notes[i] = (particle_notes){.anchor = own.position,
                                          .anchored_since = from->time.high,
                                          .work = own.work,
                                          .pushes = -1};
        smallest = ball->radius > 0 ? lesser(smallest, ball->radius) : smallest;
    }
    pile->has_pairs = pile->count > 1 && isfinite(smallest);
    pile->size = isfinite(smallest) ? smallest : scene->length / 200;
}

static bool cut_strips(pile *pile) {
    int size = (pile->count + pile->strip_count - 1) / pile->strip_count;
    for (int s = 0; s <= pile->strip_count; s++) {
        strip *strip = &pile->strips[s];
        int phase = s < pile->strip_count ? s % 2 : 2;
        strip->begin = s * size < pile->count ? s * size : pile->count;
        strip->end = strip->begin + size < pile->count ? strip->begin + size : pile->count;
        strip->first_pair = pile->first_pairs + (size_t)phase * pile->count;
        strip->crushed = -1;
        tally_afresh(pile, strip);
        if (pile->scene->world->region_count > 0) {
            strip->scales = scales_create(pile->scene->world);
            if (!strip->scales) {
                return false;
            }
        }
    }
    return true;
}

bool pile_open(pile *pile, const carom_scene *scene, const handover *from, int threads,
               carom_error *error) {
    size_t count = scene->ball_count;
    pile->scene = scene;
    pile->count = pile->awake_count = (int)count;
    pile->passes = scene->relaxation;
    int strip_fours = pile->count / (4 * LEAST_STRIP);
    pile->strip_count = strip_fours ? 4 * strip_fours : 1;
    pile->threads = thread_count(threads);
    if (2 * pile->threads > pile->strip_count) {
        pile->threads = (pile->strip_count + 1) / 2;
    }
    pile->pool = pool_create(pile->threads - 1, error);
    if (!pile->pool) {
        return false;
    }
    pile->particles = table_allocate(count, sizeof *pile->particles);
    pile->notes = table_allocate(count, sizeof *pile->notes);
    pile->particle_of = calloc(count, sizeof *pile->particle_of);
    pile->drifts = calloc(count, sizeof *pile->drifts);
    pile->first_pairs = calloc(PHASES * count, sizeof *pile->first_pairs);
    pile->strips = calloc((size_t)pile->strip_count + 1, sizeof *pile->strips);
    pile->sorter = sorter_create(pile->count);
    pile->islands = islands_create(pile->count);
    if (!pile->particles || !pile->notes || !pile->particle_of || !pile->drifts ||
        !pile->first_pairs || !pile->strips || !pile->sorter || !pile->islands) {
        return out_of_memory(error);
    }
    pile->start = from->time;
    place_particles(pile, from);
    pace_open(pile);
    return (cut_strips(pile) || out_of_memory(error)) &&
           barriers_open(&pile->barriers, scene, from->time, error) &&
           (regions_reform(&pile->barriers.regions, pile->barriers.kinematics, from->time) ||
            out_of_memory(error));
}

static void close_strip(strip *strip) {
    free(strip->pairs.items);
    free(strip->old_pairs.items);
    free(strip->strays.items);
    free(strip->live.items);
    free(strip->frontier.items);
    free(strip->struck.items);
    free(strip->agenda.impacts.items);
    free(strip->turns.items);
    free(strip->contacts.items);
    free(strip->wall_contacts.items);
    scales_destroy(strip->scales);
    for (int kind = 0; kind < EVENT_KINDS; kind++) {
        free(strip->events[kind].items);
    }
}

void pile_close(pile *pile) {
    pool_destroy(pile->pool);
    for (int s = 0; pile->strips && s <= pile->strip_count; s++) {
        close_strip(&pile->strips[s]);
    }
    barriers_close(&pile->barriers);
    sorter_destroy(pile->sorter);
    islands_destroy(pile->islands);
    free(pile->particles);
    free(pile->notes);
    free(pile->particle_of);
    free(pile->drifts);
    free(pile->first_pairs);
    free(pile->strips);
}

double pile_crush_time(const pile *pile, int *ball) {
    double time = INFINITY;
    for (int s = 0; s < pile->strip_count + 1; s++) {
        const strip *strip = &pile->strips[s];
        double own = instant_after(pile->start, strip->crush_time).high;
        if (strip->crushed >= 0 && own < time) {
            time = own;
            *ball = strip->crushed;
        }
    }
    return time;
}

// Whatever the step before left that ends the run.
static bool check_last_step(pile *pile, carom_error *error) {
    for (int s = 0; s <= pile->strip_count; s++) {
        if (pile->strips[s].is_short_of_memory) {
            return out_of_memory(error);
        }
    }
    if (pile->steps > 0 && !pace_follow_load(pile)) {
        return report(error, CAROM_CUT_SHORT, "the walls crush the balls at t = %g",
                      pile_end(pile).high);
    }
    return true;
}

bool pile_step(pile *pile, carom_error *error) {
    if (!check_last_step(pile, error)) {
        return false;
    }
    if (pile->barriers.regions.are_stale && !reform_soft_walls(pile)) {
        return out_of_memory(error);
    }
    pile->start = pile_end(pile);
    if (pile->steps % CENSUS_STEPS == CENSUS_STEPS - 1) {
        put_calm_islands_to_sleep(pile);
        if (review_loners(pile, CENSUS_STEPS + 2)) {
            each_strip(pile, tally_afresh);
        }
    }
    if (review_runners(pile)) {
        each_strip(pile, tally_afresh);
    }
    pile->steps++;
    double last_step = pile->pace.step;
    pace_choose_step(pile);
    // The listing was judged for a step like the last, and a runner's may be far longer.
    bool is_stale = pile->pace.runner_count > 0 && pile->pace.step > 1.25 * last_step;
    for (int s = 0; s <= pile->strip_count; s++) {
        is_stale |= pile->strips[s].is_stale;
        pile->strips[s].turns.count = 0;
        for (int kind = 0; kind < EVENT_KINDS; kind++) {
            pile->strips[s].events[kind].count = 0;
        }
    }

    pile->stepped_time += pile->pace.step;
    if (is_stale && pile->has_pairs) {
        list_pairs(pile);
    }
    wake_disturbed_islands(pile);
    support_particles(pile);
    if (pile->has_pairs) {
        collide_particles(pile);
    }
    each_strip(pile, finish_flights);
    return true;
}
