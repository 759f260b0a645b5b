// The engine: it steps the pile on past the time asked for, and reads the balls within that step.
#include "solvers/contact/relax.h"

#include "base/error.h"
#include "solvers/contact/reading.h"
#include "solvers/contact/soft_walls.h"

#include <stdlib.h>

enum { BALL_STEPS_PER_CALL = 50000 }; // between calls of keep_going

typedef struct relax {
    pile pile;
    const run_control *options;
    double now;
    double reported; // on_flight has heard of every flight that ends by this time into the step
    int64_t counts[EVENT_KINDS]; // before this step
    int64_t work_since_call;
    double *first_energies; // by ball, with what it had lost and without the work done on it
    engine_totals before;
    int64_t calm_steps, calm_so_far;
} relax;

static void relax_destroy(void *engine) {
    relax *relax = engine;
    pile_close(&relax->pile);
    free(relax->first_energies);
    free(relax);
}

static bool note_first_energies(relax *relax, const handover *from, carom_error *error) {
    const pile *pile = &relax->pile;
    relax->first_energies = calloc((size_t)pile->count, sizeof *relax->first_energies);
    for (int i = 0; relax->first_energies && i < pile->count; i++) {
        const particle *particle = &pile->particles[i];
        relax->first_energies[i] =
            flight_energy(pile->scene, (size_t)i, particle->position, particle->velocity) +
            wall_potential(pile, pile->strips[0].scales, particle) +
            (from->balls ? from->balls[i].lost - from->balls[i].work : 0);
    }
    return relax->first_energies || out_of_memory(error);
}

void *relax_take_over(const carom_scene *scene, const run_control *options, const handover *from,
                      carom_error *error) {
    relax *made = calloc(1, sizeof *made);
    if (!made) {
        out_of_memory(error);
        return NULL;
    }
    made->options = options;
    made->now = from->time.high;
    made->before = from->totals;
    made->calm_steps = from->calm_steps;
    made->counts[BOUNCE] = from->totals.bounces;
    made->counts[CROSSING] = from->totals.crossings;
    made->counts[COLLISION] = from->totals.collisions;
    if (!pile_open(&made->pile, scene, from, options->threads, error) ||
        !note_first_energies(made, from, error)) {
        relax_destroy(made);
        return NULL;
    }
    return made;
}

static void *relax_create(const carom_scene *scene, const run_control *options,
                          carom_error *error) {
    return relax_take_over(scene, options, &(handover){0}, error);
}

static bool is_calm(const relax *relax) {
    return relax->calm_steps > 0 && relax->calm_so_far >= relax->calm_steps;
}

bool relax_has_let_go(const void *engine, instant *time) {
    const relax *relax = engine;
    *time = pile_end(&relax->pile);
    return is_calm(relax) && relax->now >= time->high;
}

static void count_calm_steps(relax *relax) {
    const pile *pile = &relax->pile;
    bool is_free = relax->calm_steps > 0 && pile->awake_count == pile->count;
    for (int i = 0; is_free && i < pile->count; i++) {
        is_free = !(pile->particles[i].leaning & 1);
    }
    relax->calm_so_far = is_free ? relax->calm_so_far + 1 : 0;
    if (is_calm(relax) && overlaps_at(pile, pile->pace.step).worst > 1e-9) {
        relax->calm_so_far = 0;
    }
}

static double time_into_step(const relax *relax, double time) {
    double into = greater(instant_since(instant_at(time), relax->pile.start), 0);
    return is_at_rest(&relax->pile) ? into : lesser(into, relax->pile.pace.step);
}

// How many of the step's events of a kind have happened by a time.
static int64_t count_by(const pile *pile, event_kind kind, double time) {
    int64_t count = 0;
    for (int s = 0; s <= pile->strip_count; s++) {
        const time_list *times = &pile->strips[s].events[kind];
        if (isinf(time)) {
            count += (int64_t)times->count;
            continue;
        }
        for (size_t i = 0; i < times->count; i++) {
            count += instant_after(pile->start, times->items[i]).high <= time;
        }
    }
    return count;
}

// The time of the bounce that reaches the limit, if it is in this step.
static double limit_time(const relax *relax) {
    const pile *pile = &relax->pile;
    int64_t left = relax->options->bounce_limit - relax->counts[BOUNCE];
    if (relax->options->bounce_limit <= 0 || count_by(pile, BOUNCE, INFINITY) < left) {
        return INFINITY;
    }
    double early = nextafter(pile->start.high, -INFINITY);
    double late = pile_end(pile).high;
    for (;;) {
        double middle = 0.5 * (early + late);
        if (middle <= early || middle >= late) {
            return late;
        }
        *(count_by(pile, BOUNCE, middle) >= left ? &late : &early) = middle;
    }
}

static void report_flights(relax *relax, double into) {
    const carom_observer *observer = &relax->options->observer;
    const pile *pile = &relax->pile;
    for (int ball = 0; observer->on_flight && ball < pile->count; ball++) {
        for (double from = relax->reported; from < into;) {
            piece piece = piece_at(pile, ball, from);
            if (piece.to > into) {
                break;
            }
            carom_flight flight = piece_as_flight(pile, ball, &piece, piece.to);
            observer->on_flight(observer->context, &flight);
            from = piece.to;
        }
    }
    relax->reported = into;
}

static bool take_step(relax *relax, carom_error *error) {
    pile *pile = &relax->pile;
    int64_t counts[EVENT_KINDS];
    for (int kind = 0; kind < EVENT_KINDS; kind++) {
        counts[kind] = count_by(pile, kind, INFINITY);
    }
    report_flights(relax, pile->pace.step);
    if (!pile_step(pile, error)) {
        return false;
    }
    relax->reported = 0;
    count_calm_steps(relax);
    for (int kind = 0; kind < EVENT_KINDS; kind++) {
        relax->counts[kind] += counts[kind];
    }
    return true;
}

static bool may_go_on(relax *relax, carom_error *error) {
    relax->work_since_call += relax->pile.count + relax->pile.barriers.world->body_count;
    if (relax->work_since_call < BALL_STEPS_PER_CALL) {
        return true;
    }
    relax->work_since_call = 0;
    return run_may_go_on(relax->options, relax->now, error);
}

static bool step_until(relax *relax, double until, carom_error *error) {
    pile *pile = &relax->pile;
    bool is_going = true;
    while (is_going) {
        double stop = lesser(until, limit_time(relax));
        int ball = 0;
        double crush = pile_crush_time(pile, &ball);
        if (crush < stop) {
            relax->now = greater(relax->now, crush);
            is_going =
                report(error, CAROM_CUT_SHORT, "the walls crush ball %d at t = %g", ball, crush);
            break;
        }
        if (stop <= pile_end(pile).high || is_at_rest(pile)) {
            relax->now = greater(relax->now, stop);
            break;
        }
        relax->now = pile_end(pile).high;
        if (is_calm(relax)) {
            break;
        }
        is_going = may_go_on(relax, error) && take_step(relax, error);
    }
    return is_going;
}

static bool relax_advance(void *engine, double until, double *now, carom_error *error) {
    relax *relax = engine;
    bool is_done = step_until(relax, until, error);
    report_flights(relax, time_into_step(relax, relax->now));
    *now = relax->now;
    return is_done;
}

// Whatever energy a ball lacks counts as lost, so only the sum over the balls has a meaning.
static ball_reading relax_read(void *engine, size_t index) {
    const relax *relax = engine;
    const pile *pile = &relax->pile;
    double into = time_into_step(relax, relax->now);
    piece piece = piece_at(pile, (int)index, into);
    carom_flight flown = piece_as_flight(pile, (int)index, &piece, into);
    ball_reading reading = {.position = flown.end_position,
                            .velocity = flown.end_velocity,
                            .wall_potential = potential_on(pile, &piece, &flown, into),
                            .work = work_on(&piece, into)};
    reading.lost = relax->first_energies[index] + reading.work - reading.wall_potential -
                   flight_energy(pile->scene, index, reading.position, reading.velocity);
    return reading;
}

static carom_flight relax_flight(void *engine, size_t ball) {
    const relax *relax = engine;
    double into = time_into_step(relax, relax->now);
    piece piece = piece_at(&relax->pile, (int)ball, into);
    return piece_as_flight(&relax->pile, (int)ball, &piece, into);
}

static int64_t count_so_far(const relax *relax, event_kind kind) {
    return relax->counts[kind] + count_by(&relax->pile, kind, relax->now);
}

static engine_totals relax_totals(void *engine) {
    const relax *relax = engine;
    const pile *pile = &relax->pile;
    overlaps overlaps = overlaps_at(pile, time_into_step(relax, relax->now));
    return (engine_totals){.bounces = count_so_far(relax, BOUNCE),
                           .crossings = count_so_far(relax, CROSSING),
                           .collisions = count_so_far(relax, COLLISION),
                           .peak_kinetic = relax->before.peak_kinetic,
                           .steps = relax->before.steps + pile->steps,
                           .step_length =
                               pile->steps ? pile->stepped_time / (double)pile->steps : 0,
                           .worst_overlap = overlaps.worst,
                           .mean_overlap = overlaps.mean};
}

// A pile at rest is woken, to settle as the new number of passes has it.
static void relax_set_relaxation(void *engine, int passes) {
    relax *relax = engine;
    pile *pile = &relax->pile;
    if (passes == pile->passes) {
        return;
    }
    if (is_at_rest(pile)) {
        pile->pace.step = time_into_step(relax, relax->now);
    }
    pile->passes = passes;
    wake_all(pile);
}

const engine_type relax_engine = {
    .create = relax_create,
    .destroy = relax_destroy,
    .advance = relax_advance,
    .read = relax_read,
    .flight = relax_flight,
    .totals = relax_totals,
    .set_relaxation = relax_set_relaxation,
};
