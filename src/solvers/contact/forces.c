// The forces of a step's lasting contacts: how many passes find them, and what is kept of them.
#include "solvers/contact/pile.h"

// A contact's lasting load follows its force by this factor a step, so it knows nothing of impacts.
#define LOAD_RISE 1.15
#define FIRST_LOAD 0.02 // of the acceleration that the step allows

// From round to round, of a contact's give, and of its push-back, which adds up along a chain.
#define FIRMER 0.125

enum { LONG_REACH = 48 }; // passes, from which it does; without weight there is little of it
enum { PASSES_A_LINK = 4, MOST_ROUND_WORK = 500000 }; // in corrections

// The share of the impulses, as a root mean square, that the latest round of passes has changed.
static double change_in_round(pile *pile, bool is_first) {
    double change = 0;
    double total = DBL_MIN;
    for (size_t i = 0; i < pile->contact_count; i++) {
        contact_notes *notes = &pile->contact_notes[i];
        double push = pile->contacts[i].push;
        double before = is_first ? notes->first_push : notes->last_push;
        change += notes->mass * (push - before) * (push - before);
        total += notes->mass * push * push;
        notes->last_push = push;
    }
    return sqrt(change / total);
}

// A blow that took several steps to cross a chain of balls would run along it as a wave, and throw
// off the far end. So where the pushes have changed, ever longer rounds of passes follow, against
// contacts that give ever less, until the blow has reached every ball. In a heap, which has more
// contacts than balls, it scatters instead.
static void spread_blow(pile *pile, int passes) {
    size_t count = pile->contact_count;
    bool is_first = true;
    while (count < pile->touching.count && (size_t)passes < PASSES_A_LINK * count &&
           (size_t)passes * count < MOST_ROUND_WORK &&
           change_in_round(pile, is_first) > (is_first ? BLOW_CHANGE : SETTLED_CHANGE)) {
        for (size_t i = 0; i < count; i++) {
            pair_contact *contact = &pile->contacts[i];
            double first = pile->contact_notes[i].first_push;
            double rate = contact->target - contact->give * first;
            contact->give *= FIRMER;
            contact->target =
                (passes < LONG_REACH || pile->control.accel == 0 ? rate
                                                                 : lesser(rate, FIRMER * rate)) +
                contact->give * first;
        }
        passes *= 2;
        make_passes(pile, passes);
        is_first = false;
    }
}

// Keeps the forces for the next step, and notes what the step control needs of them.
static void keep_forces(pile *pile) {
    double per_time = 1 / kick_time(pile);
    double per_speed = 1 / pile->scene->speed;
    double least = CONTACT_NOISE * pile->size / pile->control.step;
    double load_unit = pile->time_unit * pile->time_unit * per_time;
    double first_load = FIRST_LOAD * STEP_SAG * load_unit * per_time;
    bool is_driven = pile->walls_move || pile->control.accel == 0;
    double most_weight = is_driven ? DRIVEN_SINKING_WEIGHT : SINKING_WEIGHT;
    double per_lasting = 1 / (LASTING_OVERLAP * softness_of(pile));
    contact_extremes most = {0};
    for (size_t i = 0; i < pile->contact_count; i++) {
        const pair_contact *contact = &pile->contacts[i];
        const contact_notes *notes = &pile->contact_notes[i];
        pair *pair = &pile->pairs.items[notes->pair];
        double per_size = 1 / notes->size;
        double pushes = 0.5 - copysign(0.5, least - contact->push); // 1 or 0, without a branch
        double push = pushes * contact->push;
        pair->force = push * per_time;
        pile->particles[contact->a].grip += (float)(push * contact->a_share * per_speed);
        pile->particles[contact->b].grip += (float)(push * contact->b_share * per_speed);
        double load = greater(push * load_unit * per_size, notes->load * (1 / LOAD_RISE));
        load = lesser(load, LOAD_RISE * notes->load + first_load);
        pair->load = (float)positive_part(load - 1e-30);

        vec2 drift = sub(pile->drifts[contact->a], pile->drifts[contact->b]);
        double depth = notes->depth * per_size;
        double excess = positive_part(depth * per_lasting);
        double sinking = positive_part(-dot(contact->normal, drift) - notes->bend) * per_size *
                         lesser(excess * excess, most_weight);
        most.load = greater(most.load, load);
        most.slip = greater(most.slip, pushes * per_size * fabs(cross(contact->normal, drift)));
        most.depth = greater(most.depth, depth);
        most.sinking += sinking * sinking;
    }
    most.load /= pile->time_unit * pile->time_unit;
    pile->control.extremes = most;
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
            pile->drifts[contact->particle] =
                add_times(pile->drifts[contact->particle], -in_flight, contact->normal);
        }
    }
    for (size_t k = 0; k < pile->touching.count; k++) {
        int i = pile->touching.items[k];
        particle *particle = &pile->particles[i];
        if (is_softly_in_wall(pile, particle) && particle->grip > 0) {
            *most_accel = greater(*most_accel, norm(particle->accel));
        }
        particle->island = pile->parents[i] | -(particle->grip == 0);
        pile->kicks[i] = sub(pile->drifts[i], pile->kicks[i]);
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
    keep_forces(pile);
    finish_kicks(pile);
}
