// The forces of a step's lasting contacts: how many passes find them, and what is kept of them.
#include "solvers/contact/pile.h"

// A contact's lasting load follows its force by this factor a step, so it knows nothing of impacts.
#define LOAD_RISE 1.15
#define FIRST_LOAD 0.02 // of the acceleration that the step allows

// From round to round, of a contact's give, and of its push-back, which adds up along a chain.
#define FIRMER 0.125

enum { LONG_REACH = 48 }; // passes, from which it does; without weight there is little of it
enum { SINKING_ROUNDS = 3 };
enum { PASSES_A_LINK = 4, MOST_ROUND_WORK = 500000 }; // in corrections

// The share of the impulses, as a root mean square, that the latest round of passes has changed.
static double change_in_round(pile *pile) {
    double change = 0;
    double total = DBL_MIN;
    for (size_t i = 0; i < pile->pair_batches; i++) {
        batch_notes *notes = &pile->batch_notes.items[i];
        quad push = pile->batches.items[i].push;
        quad gain = push - notes->last_push;
        for (int lane = 0; lane < notes->count; lane++) {
            change += notes->mass[lane] * gain[lane] * gain[lane];
            total += notes->mass[lane] * push[lane] * push[lane];
        }
        notes->last_push = push;
    }
    return sqrt(change / total);
}

// A blow that took several steps to cross a chain of balls would run along it as a wave, and throw
// off the far end. So where the pushes have changed, ever longer rounds of passes follow, against
// contacts that give ever less, until the blow has reached every ball. In a heap, which has more
// contacts than balls, it scatters instead.
static void spread_blow(pile *pile, int passes) {
    size_t count = pile->pressed.count;
    double enough = BLOW_CHANGE;
    while (count < pile->touching.count && (size_t)passes < PASSES_A_LINK * count &&
           (size_t)passes * count < MOST_ROUND_WORK && change_in_round(pile) > enough) {
        quad slowing = quad_of(passes < LONG_REACH || pile->control.accel == 0 ? 1 : FIRMER);
        for (size_t i = 0; i < pile->pair_batches; i++) {
            contact_batch *batch = &pile->batches.items[i];
            const batch_notes *notes = &pile->batch_notes.items[i];
            quad rate = batch->lack + notes->rate - batch->give * notes->first_push;
            batch->give *= quad_of(FIRMER);
            batch->lack =
                quad_min(rate, slowing * rate) + batch->give * notes->first_push - notes->rate;
        }
        passes *= 2;
        make_passes(pile, passes);
        enough = SETTLED_CHANGE;
    }
}

static ALWAYS_INLINE quad_vec relative_kick(const pile *pile, const contact_batch *batch) {
    return quad_sub(kicks_of(batch->a, pile->rough_kicks).value,
                    kicks_of(batch->b, pile->rough_kicks).value);
}

static double largest_of(quad a) {
    return greater(greater(greater(a[0], a[1]), greater(a[2], a[3])), 0); // never -0
}

// Whether the pushes so far would let an overlap that is deep grow in this step.
static bool sinks_too_deep(const pile *pile) {
    quad deep = quad_of(deepest_overlap(pile));
    quad_mask sinks = {0};
    for (size_t i = 0; i < pile->pair_batches; i++) {
        const contact_batch *batch = &pile->batches.items[i];
        const batch_notes *notes = &pile->batch_notes.items[i];
        quad growth =
            -notes->rate - notes->bend - quad_dot(batch->normal, relative_kick(pile, batch));
        sinks |= (notes->depth + growth > deep * notes->size) &
                 (growth > quad_of(PARTING_SPEED) * notes->size);
    }
    return bits_of(sinks);
}

// The step control learns of a blow only from the overlap that it has left, so the passes go on.
static void stop_sinking(pile *pile, int passes) {
    for (int round = 0; round < SINKING_ROUNDS && sinks_too_deep(pile); round++) {
        passes *= 2;
        make_passes(pile, passes);
    }
}

// Follows the pairs' loads, and notes what the step control needs of the contacts.
static void measure_contacts(pile *pile) {
    double step = pile->control.step;
    double squared_unit = pile->time_unit * pile->time_unit;
    quad load_unit = quad_of(squared_unit / (step * kick_time(pile)));
    quad first_load =
        quad_of(FIRST_LOAD * STEP_SAG * squared_unit / (kick_time(pile) * kick_time(pile)));
    bool is_driven = pile->walls_move || pile->control.accel == 0;
    quad most_weight = quad_of(is_driven ? DRIVEN_SINKING_WEIGHT : SINKING_WEIGHT);
    quad per_lasting = quad_of(1 / (LASTING_OVERLAP * softness_of(pile)));
    quad most_load = quad_of(0);
    quad most_slip = quad_of(0);
    quad most_depth = quad_of(0);
    quad squares = quad_of(0);
    for (size_t i = 0; i < pile->pair_batches; i++) {
        contact_batch *batch = &pile->batches.items[i];
        batch_notes *notes = &pile->batch_notes.items[i];
        quad per_size = 1 / notes->size;
        quad_mask pushes = batch->push > quad_of(CONTACT_NOISE);
        batch->push = quad_pick(pushes, batch->push, quad_of(0));
        quad load =
            quad_max(batch->push * load_unit * per_size, notes->load * quad_of(1 / LOAD_RISE));
        load = quad_min(load, quad_of(LOAD_RISE) * notes->load + first_load);
        notes->load = quad_positive(load - quad_of(1e-30)); // it must not linger as a subnormal

        quad_vec kick = relative_kick(pile, batch);
        quad rate = notes->rate + quad_dot(batch->normal, kick);
        quad slip = (notes->slip + quad_cross(batch->normal, kick)) * per_size;
        quad depth = notes->depth * per_size;
        quad excess = quad_positive(depth * per_lasting);
        quad sinking =
            quad_positive(-rate - notes->bend) * per_size * quad_min(excess * excess, most_weight);
        most_load = quad_max(most_load, load);
        most_slip = quad_max(most_slip, quad_pick(pushes, quad_max(slip, -slip), quad_of(0)));
        most_depth = quad_max(most_depth, depth);
        squares += sinking * sinking;
    }
    double sum = (double)squares[0] + squares[1] + squares[2] + squares[3];
    pile->control.extremes = (contact_extremes){.load = largest_of(most_load) / squared_unit,
                                                .slip = largest_of(most_slip) / step,
                                                .depth = largest_of(most_depth),
                                                .sinking = sum / (step * step)};
}

// For the next step.
static void keep_forces(pile *pile) {
    double force_unit = speed_unit(pile) / kick_time(pile);
    quad grip_unit = quad_of(speed_unit(pile) / pile->scene->speed);
    for (size_t i = 0; i < pile->pair_batches; i++) {
        const contact_batch *batch = &pile->batches.items[i];
        const batch_notes *notes = &pile->batch_notes.items[i];
        quad a_grip = batch->push * grip_unit * batch->a_share;
        quad b_grip = batch->push * grip_unit * batch->b_share;
        for (int lane = 0; lane < notes->count; lane++) {
            pair *pair = &pile->pairs.items[notes->link[lane]];
            pair->force = force_unit * batch->push[lane];
            pair->load = notes->load[lane];
            pile->particles[batch->a[lane]].grip += a_grip[lane];
            pile->particles[batch->b[lane]].grip -= b_grip[lane];
        }
    }
}

// A ball that is too much for a soft wall goes in, and then has that force in its flight.
static void finish_kicks(pile *pile) {
    double *most_accel = &pile->control.extremes.accel;
    double per_time = 1 / kick_time(pile);
    for (size_t i = 0; i < pile->wall_contacts.count; i++) {
        wall_contact *contact = &pile->wall_contacts.items[i];
        particle_notes *notes = &pile->notes[pile->particles[contact->particle].ball];
        notes->support_forces[contact->place] = contact->push * per_time;
        if (contact->push >= contact->most * (1 - 1e-12)) {
            *most_accel = greater(*most_accel, contact->most * per_time);
            double in_flight = 0.5 * contact->most * pile->control.step * per_time;
            contact->push -= in_flight;
            pile->kicks[contact->particle] =
                add_times(pile->kicks[contact->particle], -in_flight, contact->normal);
        }
    }
    for (size_t k = 0; k < pile->touching.count; k++) {
        int i = pile->touching.items[k];
        particle *particle = &pile->particles[i];
        if (is_softly_in_wall(pile, particle) && particle->grip > 0) {
            *most_accel = greater(*most_accel, norm(particle->accel));
        }
        particle->island = pile->parents[i] | -(particle->grip == 0);
    }
}

void solve_contacts(pile *pile, bool pushes_back) {
    find_contacts(pile);
    prepare_passes(pile, pushes_back);
    // The compliance that passes resolve falls about as the square of their number.
    double stiffening = pile->control.step / pile->control.stiff_step;
    int passes = (int)lround(pile->passes * stiffening);
    make_passes(pile, passes);
    spread_blow(pile, passes);
    stop_sinking(pile, passes);
    measure_contacts(pile);
    keep_forces(pile);
    find_kicks(pile);
    finish_kicks(pile);
}
