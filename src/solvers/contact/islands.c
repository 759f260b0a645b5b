// Where the passes start, and what they aim at. Walls do not give. Between balls, a contact is a
// spring and a damper, as stiff as the passes can resolve.
//
// The passes reach only so far. Two sums over each island make up for that. The pushes of the step
// before are first scaled to suit the island as a whole, so a force that has stopped a fall does
// not linger and throw the pile back up. And the dampers are set so that the island's slowest
// swaying is critically damped.
#include "solvers/contact/pile.h"

#define FASTEST_PUSH_BACK 0.2 // the share of an overlap that one step takes away
#define SLOWEST_PUSH_BACK 0.002
#define PARTING_SHARE 0.05 // of what its lasting load would add to its approach in a step

// Its mean velocity over the step without a kick.
static vec2 free_drift(const pile *pile, const particle *particle) {
    vec2 accel = is_softly_in_wall(pile, particle) ? particle->accel : field_at(pile, particle);
    return add_times(particle->velocity, 0.5 * pile->control.step, accel);
}

// A root always comes before the rest of its island, so one sweep finds them all.
static void find_islands(pile *pile) {
    int *parents = pile->parents;
    for (size_t k = 0; k < pile->touching.count; k++) {
        parents[pile->touching.items[k]] = pile->touching.items[k];
    }
    for (size_t i = 0; i < pile->contact_count; i++) {
        const pair_contact *contact = &pile->contacts[i];
        int joins = greater(contact->push, pile->contact_notes[i].depth) > 0;
        join_islands(parents, contact->a, contact->a + joins * (contact->b - contact->a));
    }
    for (size_t k = 0; k < pile->touching.count; k++) {
        pile->islands[pile->touching.items[k]] = (island){0};
    }
    for (size_t k = 0; k < pile->touching.count; k++) {
        int i = pile->touching.items[k];
        const particle *particle = &pile->particles[i];
        parents[i] = parents[parents[i]];
        island *island = &pile->islands[parents[i]];
        double mass = 1 / particle->inverse_mass;
        pile->drifts[i] = free_drift(pile, particle);
        island->mass += mass;
        island->inertia += mass * dot(pile->kicks[i], pile->kicks[i]);
        island->drive -= mass * dot(pile->kicks[i], pile->drifts[i]);
    }
}

// With P a contact's impulse, k a ball's kick and w its drift, and lengths divided by the step:
//     inertia = sum m k.k        strain = sum compliance P^2 / reduced mass
//     drive = sum P target (walls and open gaps) - sum m k.w        depth = sum P overlap
// By Rayleigh's quotient, the island sways at an angle of sqrt(inertia / sag) a step, where sag is
// like strain and depth, with the larger of the two for each contact.
static void weigh_islands(pile *pile) {
    double compliance = pile->control.compliance;
    double per_step = 1 / pile->control.step;
    for (size_t i = 0; i < pile->contact_count; i++) {
        const pair_contact *contact = &pile->contacts[i];
        const contact_notes *notes = &pile->contact_notes[i];
        island *island = &pile->islands[pile->parents[contact->a]];
        double impulse = notes->mass * contact->push;
        double strain = compliance * contact->push;
        double depth = notes->depth * per_step;
        island->strain += impulse * strain;
        island->sag += impulse * greater(strain, depth);
        island->depth += impulse * positive_part(depth);
        island->drive -= impulse * (positive_part(-depth) + notes->bend);
    }
    for (size_t i = 0; i < pile->wall_contacts.count; i++) {
        const wall_contact *contact = &pile->wall_contacts.items[i];
        island *island = &pile->islands[pile->parents[contact->particle]];
        island->drive += contact->mass * contact->push * contact->target;
        island->used = greater(contact->push / contact->most, island->used);
    }
}

// The island's weight must stop what the push-back starts, and only its weight can be missing from
// the forces. Scaling up an impact would throw the island back.
static void tune_island(const step_control *control, island *island) {
    double pull = control->accel * control->step;
    double slowest = SLOWEST_PUSH_BACK * control->step / control->easy_step;
    slowest = pull > 0 ? slowest : FASTEST_PUSH_BACK; // without weight, nothing sways
    double weight_share = lesser(pull * sqrt(island->mass / island->inertia), 1);
    double damped = 0.5 * sqrt(weight_share * island->inertia / island->sag);
    island->push_back = greater(lesser(damped, FASTEST_PUSH_BACK), slowest);
    double best = (island->drive + island->push_back * island->depth) /
                  (island->inertia + island->push_back * island->strain);
    island->scale = lesser(greater(best, 0), lesser(1 / island->used, 1 + weight_share));
}

static void warm_start(pile *pile) {
    for (size_t k = 0; k < pile->touching.count; k++) {
        int i = pile->touching.items[k];
        if (pile->parents[i] == i) {
            tune_island(&pile->control, &pile->islands[i]);
        }
        vec2 free = pile->drifts[i];
        pile->drifts[i] = add_times(free, pile->islands[pile->parents[i]].scale, pile->kicks[i]);
        pile->kicks[i] = free; // until the passes are done
        pile->particles[i].grip = 0;
    }
    for (size_t i = 0; i < pile->wall_contacts.count; i++) {
        wall_contact *contact = &pile->wall_contacts.items[i];
        contact->push *= pile->islands[pile->parents[contact->particle]].scale;
    }
}

// Balls that are apart may just close the gap. Balls that overlap part slowly unless a force
// pressed them in, or they would leap apart. Without weight nothing takes that speed back again.
static void set_targets(pile *pile, bool pushes_back) {
    const step_control control = pile->control;
    double per_step = 1 / control.step;
    double load_unit = control.step / (pile->time_unit * pile->time_unit);
    double parting_share = control.accel > 0 ? PARTING_SHARE : 0;
    double slowest = control.accel > 0 ? SLOWEST_PUSH_BACK : 0;
    double lasting_overlap = control.accel > 0 ? LASTING_OVERLAP : SLEEP_OVERLAP;
    double per_easy_step = 1 / control.easy_step;
    for (size_t i = 0; i < pile->contact_count; i++) {
        pair_contact *contact = &pile->contacts[i];
        contact_notes *notes = &pile->contact_notes[i];
        const island *island = &pile->islands[pile->parents[contact->a]];
        double push = contact->push * island->scale;
        double give = control.compliance * island->push_back;
        double lasting = lesser(push, notes->load * notes->size * load_unit);
        double excess = positive_part(notes->depth - lasting_overlap * notes->size);
        double deep = positive_part(notes->depth - DEEP_OVERLAP * notes->size);
        double parting = lesser(FASTEST_PUSH_BACK * excess, PARTING_SPEED * notes->size) +
                         FASTEST_PUSH_BACK * deep + slowest * notes->depth;
        double most = give * push + parting_share * lasting + parting * per_easy_step;
        double rate = notes->depth * per_step;
        contact->target =
            lesser(lesser(rate, rate * island->push_back), most * pushes_back) - notes->bend;
        contact->give = give;
        contact->push = notes->first_push = push;
    }
}

void prepare_passes(pile *pile, bool pushes_back) {
    find_islands(pile);
    weigh_islands(pile);
    warm_start(pile);
    set_targets(pile, pushes_back);
}
