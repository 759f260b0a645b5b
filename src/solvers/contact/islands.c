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

// A root always comes before the rest of its island, so one sweep finds them all.
static void find_islands(pile *pile) {
    for (size_t i = 0; i < pile->batches.count; i++) {
        const contact_batch *batch = &pile->batches.items[i];
        four_kicks a = kicks_of(batch->a, pile->rough_kicks);
        add_to_kicks(&a, batch->push * batch->a_share, batch->normal);
        if (i < pile->pair_batches) {
            four_kicks b = kicks_of(batch->b, pile->rough_kicks);
            add_to_kicks(&b, batch->push * batch->b_share, batch->normal);
        }
    }
    int *parents = pile->parents;
    for (size_t k = 0; k < pile->touching.count; k++) {
        pile->islands[pile->touching.items[k]] = (island){0};
    }
    for (size_t k = 0; k < pile->touching.count; k++) {
        int i = pile->touching.items[k];
        parents[i] = parents[parents[i]];
        island *island = &pile->islands[parents[i]];
        double mass = 1 / pile->particles[i].inverse_mass;
        vec2 kick = {pile->rough_kicks[i].x, pile->rough_kicks[i].y};
        island->mass += mass;
        island->inertia += mass * dot(kick, kick);
    }
}

// With P a contact's impulse and k a ball's kick:
//     inertia = sum m k.k        strain = sum compliance P^2 / reduced mass
//     drive = sum P (the approach, less what the gap allows)        depth = sum P overlap
// By Rayleigh's quotient, the island sways at an angle of sqrt(inertia / sag) a step, where sag is
// like strain and depth, with the larger of the two for each contact.
static void weigh_islands(pile *pile) {
    for (size_t i = 0; i < pile->batches.count; i++) {
        const contact_batch *batch = &pile->batches.items[i];
        batch_notes *notes = &pile->batch_notes.items[i];
        // The slip may stop within the step, so it is trusted with no more than a small overlap.
        notes->bend = quad_min(notes->bend, quad_of(LASTING_OVERLAP) * notes->size);
        quad strain = batch->give * batch->push;
        quad sag = quad_max(strain, notes->depth);
        quad depth = quad_positive(notes->depth);
        quad opening = notes->rate + notes->bend + quad_positive(-notes->depth);
        for (int lane = 0; lane < notes->count; lane++) {
            island *island = &pile->islands[pile->parents[batch->a[lane]]];
            double impulse = notes->mass[lane] * batch->push[lane];
            island->strain += impulse * strain[lane];
            island->sag += impulse * sag[lane];
            island->depth += impulse * depth[lane];
            island->drive -= impulse * opening[lane];
        }
    }
    for (size_t i = 0; i < pile->wall_contacts.count; i++) {
        const wall_contact *contact = &pile->wall_contacts.items[i];
        island *island = &pile->islands[pile->parents[contact->particle]];
        island->used = greater(contact->push / contact->most, island->used);
    }
}

// The island's weight must stop what the push-back starts, and only its weight can be missing from
// the forces. Scaling up an impact would throw the island back.
static void tune_island(const pile *pile, island *island) {
    const step_control *control = &pile->control;
    double pull = control->accel * control->step / speed_unit(pile);
    double slowest = SLOWEST_PUSH_BACK * control->step / control->easy_step;
    slowest = pull > 0 ? slowest : FASTEST_PUSH_BACK; // without weight, nothing sways
    double weight_share = lesser(pull * sqrt(island->mass / island->inertia), 1);
    double damped = 0.5 * sqrt(weight_share * island->inertia / island->sag);
    island->push_back = (float)greater(lesser(damped, FASTEST_PUSH_BACK), slowest);
    double best = (island->drive + island->push_back * island->depth) /
                  (island->inertia + island->push_back * island->strain);
    island->scale = (float)lesser(greater(best, 0), lesser(1 / island->used, 1 + weight_share));
}

static void warm_start(pile *pile) {
    for (size_t k = 0; k < pile->touching.count; k++) {
        int i = pile->touching.items[k];
        if (pile->parents[i] == i) {
            tune_island(pile, &pile->islands[i]);
        }
        float scale = pile->islands[pile->parents[i]].scale;
        pile->rough_kicks[i].x *= scale;
        pile->rough_kicks[i].y *= scale;
        pile->particles[i].grip = 0;
    }
}

// Balls that are apart may just close the gap. Balls that overlap part slowly unless a force
// pressed them in, or they would leap apart. Without weight nothing takes that speed back again.
static void set_targets(pile *pile, bool pushes_back) {
    const step_control *control = &pile->control;
    bool has_weight = control->accel > 0;
    double steps = control->step / pile->time_unit;
    quad load_unit = quad_of(steps * steps);
    quad parting_share = quad_of(has_weight ? PARTING_SHARE : 0);
    quad slowest = quad_of(has_weight ? SLOWEST_PUSH_BACK : 0);
    quad lasting_overlap = quad_of(has_weight ? LASTING_OVERLAP : SLEEP_OVERLAP);
    quad easy_share = quad_of(control->step / control->easy_step);
    quad fastest = quad_of(FASTEST_PUSH_BACK);
    for (size_t i = 0; i < pile->batches.count; i++) {
        contact_batch *batch = &pile->batches.items[i];
        batch_notes *notes = &pile->batch_notes.items[i];
        const island *of[BATCH_SIZE];
        for (int lane = 0; lane < BATCH_SIZE; lane++) {
            of[lane] = &pile->islands[pile->parents[batch->a[lane < notes->count ? lane : 0]]];
        }
        quad scale = {of[0]->scale, of[1]->scale, of[2]->scale, of[3]->scale};
        quad push_back = {of[0]->push_back, of[1]->push_back, of[2]->push_back, of[3]->push_back};
        quad push = batch->push * scale;
        quad give = batch->give * push_back;
        quad depth = notes->depth;
        quad lasting = quad_min(push, notes->load * notes->size * load_unit);
        quad excess = quad_positive(depth - lasting_overlap * notes->size);
        quad deep = quad_positive(depth - quad_of(DEEP_OVERLAP) * notes->size);
        quad parting = quad_min(fastest * excess, quad_of(PARTING_SPEED) * notes->size) +
                       fastest * deep + slowest * depth;
        quad most = give * push + parting_share * lasting + parting * easy_share;
        quad target = quad_min(quad_min(depth, depth * push_back), pushes_back ? most : quad_of(0));
        batch->lack = target - notes->bend - notes->rate;
        batch->give = give;
        batch->push = notes->first_push = notes->last_push = push;
    }
}

void prepare_passes(pile *pile, bool pushes_back) {
    find_islands(pile);
    weigh_islands(pile);
    warm_start(pile);
    set_targets(pile, pushes_back);
}
