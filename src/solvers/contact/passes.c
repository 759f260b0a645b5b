// The pushes of the lasting contacts, by projected successive over-relaxation: each pass corrects
// every contact in turn, and a little too much.
#include "solvers/contact/pile.h"

#define LAST_OVERSHOOT 0.01 // what the passes leave of the first one's overshoot
#define SOFTNESS 0.8        // over the least that the passes resolve

// The overshoot dies down by this factor less 1 in each pass. With more passes it can be larger,
// so that their reach grows as their number, and not just as its square root.
static double over_relaxation(int passes) {
    return passes > 2 ? 1 + pow(LAST_OVERSHOOT, 1.0 / (passes - 1)) : 1;
}

double compliance_of(int passes) {
    double omega = over_relaxation(passes);
    return SOFTNESS * (2 - omega) / (omega * passes);
}

// Returns the change in the pushes.
static ALWAYS_INLINE quad correct(contact_batch *batch, quad_vec kick, quad omega) {
    quad before = batch->push;
    quad lack = batch->lack - batch->give * before - quad_dot(batch->normal, kick);
    batch->push = quad_min(quad_positive(before + omega * lack), batch->most);
    return batch->push - before;
}

static void relax_pairs(pile *pile, quad omega) {
    rough_kick *kicks = pile->rough_kicks;
    contact_batch *batches = pile->batches.items;
    for (size_t i = 0, end = pile->pair_batches; i < end; i++) {
        contact_batch *batch = &batches[i];
        four_kicks a = kicks_of(batch->a, kicks);
        four_kicks b = kicks_of(batch->b, kicks);
        quad_vec normal = batch->normal;
        quad change = correct(batch, quad_sub(a.value, b.value), omega);
        add_to_kicks(&a, change * batch->a_share, normal);
        add_to_kicks(&b, change * batch->b_share, normal);
    }
}

static void relax_walls(pile *pile, quad omega) {
    rough_kick *kicks = pile->rough_kicks;
    contact_batch *batches = pile->batches.items;
    for (size_t i = pile->pair_batches, end = pile->batches.count; i < end; i++) {
        contact_batch *batch = &batches[i];
        four_kicks own = kicks_of(batch->a, kicks);
        add_to_kicks(&own, correct(batch, own.value, omega), batch->normal);
    }
}

void make_passes(pile *pile, int passes) {
    double overshoot = over_relaxation(passes);
    relax_walls(pile, quad_of(1));
    for (int pass = 1; pass <= passes; pass++) {
        quad omega = quad_of(pass < passes ? overshoot : 1);
        relax_pairs(pile, omega);
        relax_walls(pile, omega);
    }
}

static void add_push(vec2 *kick, wall_contact *contact, double change) {
    contact->push += change;
    *kick = add_times(*kick, change, contact->normal);
}

// Passes would take very long to settle a particle between two walls, so those are solved as one.
static void solve_wedge(vec2 *kick, wall_contact *one, wall_contact *other) {
    double cosine = dot(one->normal, other->normal);
    if (cosine > -1e-9 || cosine < -1 + 1e-6) {
        return;
    }
    double lack = one->lack - dot(one->normal, *kick);
    double other_lack = other->lack - dot(other->normal, *kick);
    double gain = 1 / (1 - cosine * cosine);
    double change = gain * (lack - cosine * other_lack);
    double other_change = gain * (other_lack - cosine * lack);
    if (one->push + change > one->most || other->push + other_change > other->most) {
        return;
    }
    if (one->push + change < 0 || other->push + other_change < 0) {
        change = -one->push; // at most one of them pushes, and a single correction finds which
        other_change = -other->push;
    }
    add_push(kick, one, change);
    add_push(kick, other, other_change);
}

static void settle_on_walls(pile *pile) {
    wall_contact *contacts = pile->wall_contacts.items;
    for (size_t i = 0; i < pile->wall_contacts.count; i++) {
        wall_contact *contact = &contacts[i];
        vec2 *kick = &pile->kicks[contact->particle];
        if (i + 1 < pile->wall_contacts.count && contact[1].particle == contact->particle) {
            solve_wedge(kick, contact, contact + 1);
        }
        double change = greater(contact->lack - dot(contact->normal, *kick), -contact->push);
        add_push(kick, contact, lesser(change, contact->most - contact->push));
    }
}

// The kicks are summed anew in full precision, so that momentum is kept and no wall is entered.
void find_kicks(pile *pile) {
    double unit = speed_unit(pile);
    vec2 *kicks = pile->kicks;
    for (size_t k = 0; k < pile->touching.count; k++) {
        kicks[pile->touching.items[k]] = (vec2){0, 0};
    }
    for (size_t i = 0; i < pile->pair_batches; i++) {
        const contact_batch *batch = &pile->batches.items[i];
        const batch_notes *notes = &pile->batch_notes.items[i];
        for (int lane = 0; lane < notes->count; lane++) {
            vec2 impulse = times(notes->mass[lane] * batch->push[lane], normal_of(batch, lane));
            kicks[batch->a[lane]] = add(kicks[batch->a[lane]], impulse);
            kicks[batch->b[lane]] = sub(kicks[batch->b[lane]], impulse);
        }
    }
    for (size_t k = 0; k < pile->touching.count; k++) {
        int i = pile->touching.items[k];
        kicks[i] = times(unit * pile->particles[i].inverse_mass, kicks[i]);
    }
    for (size_t i = pile->pair_batches; i < pile->batches.count; i++) {
        const batch_notes *notes = &pile->batch_notes.items[i];
        for (int lane = 0; lane < notes->count; lane++) {
            wall_contact *contact = &pile->wall_contacts.items[notes->link[lane]];
            contact->push = 0;
            add_push(&kicks[contact->particle], contact, unit * pile->batches.items[i].push[lane]);
        }
    }
    settle_on_walls(pile);
}
