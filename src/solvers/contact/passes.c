// The pushes of the lasting contacts, by projected successive over-relaxation: each pass corrects
// every contact in turn, and a little too much.
#include "solvers/contact/pile.h"

#include <string.h>

#define LAST_OVERSHOOT 0.01 // what the passes leave of the first one's overshoot
#define SOFTNESS 0.8        // over the least that the passes resolve

typedef float floats __attribute__((vector_size(16), aligned(4)));
typedef int32_t masks __attribute__((vector_size(16)));
typedef double doubles __attribute__((vector_size(16)));

// Four contacts that share no ball, to be corrected at once. Speeds are in radii a step, and count
// from where the passes began, so single precision is enough.
struct contact_batch {
    floats a_normals[2], b_normals[2]; // x and y in turn, times each ball's share
    floats lack, give, least, change;
    int a[4], b[4];
};

// The overshoot dies down by this factor less 1 in each pass. With more passes it can be larger,
// so that their reach grows as their number, and not just as its square root.
static double over_relaxation(int passes) {
    return passes > 2 ? 1 + pow(LAST_OVERSHOOT, 1.0 / (passes - 1)) : 1;
}

double compliance_of(int passes) {
    double omega = over_relaxation(passes);
    return SOFTNESS * (2 - omega) / (omega * passes);
}

// Places that stay empty name the spare particle at the end.
static void fill_batches(pile *pile, double per_unit) {
    int spare = pile->count;
    contact_batch empty = {.a = {spare, spare, spare, spare}, .b = {spare, spare, spare, spare}};
    int *batch_of = pile->batch_of;
    for (size_t k = 0; k < pile->touching.count; k++) {
        batch_of[pile->touching.items[k]] = -1;
        pile->changes[pile->touching.items[k]] = (drift_change){0};
    }
    pile->batches.count = 0;
    int place = -1;
    for (size_t i = 0; i < pile->contact_count; i++) {
        const pair_contact *contact = &pile->contacts[i];
        if ((place % 4 == 3) | (batch_of[contact->a] == place >> 2) |
            (batch_of[contact->b] == place >> 2)) {
            if (!list_reserve(pile->batches, 1)) {
                pile->is_short_of_memory = true;
                pile->contact_count = i;
                return;
            }
            place |= 3;
            pile->batches.items[pile->batches.count++] = empty;
        }
        pile->contact_notes[i].place = ++place;
        batch_of[contact->a] = batch_of[contact->b] = place >> 2;
        contact_batch *batch = &pile->batches.items[place >> 2];
        int lane = place & 3;
        vec2 a_normal = times(contact->a_share, contact->normal);
        vec2 b_normal = times(contact->b_share, contact->normal);
        memcpy((drift_change *)batch->a_normals + lane,
               &(drift_change){(float)a_normal.x, (float)a_normal.y}, sizeof(drift_change));
        memcpy((drift_change *)batch->b_normals + lane,
               &(drift_change){(float)b_normal.x, (float)b_normal.y}, sizeof(drift_change));
        double rate = dot(contact->normal, sub(pile->drifts[contact->a], pile->drifts[contact->b]));
        batch->lack[lane] =
            (float)(per_unit * (contact->target - contact->give * contact->push - rate));
        batch->give[lane] = (float)contact->give;
        batch->least[lane] = (float)(-per_unit * contact->push);
        batch->a[lane] = contact->a;
        batch->b[lane] = contact->b;
    }
}

static ALWAYS_INLINE floats load_two(const drift_change *one, const drift_change *other) {
    double halves[2];
    memcpy(&halves[0], one, sizeof *one);
    memcpy(&halves[1], other, sizeof *other);
    return (floats)(doubles){halves[0], halves[1]};
}

static ALWAYS_INLINE void store_two(drift_change *one, drift_change *other, floats both) {
    double halves[2] = {((doubles)both)[0], ((doubles)both)[1]};
    memcpy(one, &halves[0], sizeof *one);
    memcpy(other, &halves[1], sizeof *other);
}

static void relax_pair_contacts(pile *pile, float omega) {
    drift_change *changes = pile->changes;
    contact_batch *end = pile->batches.items + pile->batches.count;
    for (contact_batch *batch = pile->batches.items; batch < end; batch++) {
        drift_change *a[4] = {changes + batch->a[0], changes + batch->a[1], changes + batch->a[2],
                              changes + batch->a[3]};
        drift_change *b[4] = {changes + batch->b[0], changes + batch->b[1], changes + batch->b[2],
                              changes + batch->b[3]};
        floats of_a[2] = {load_two(a[0], a[1]), load_two(a[2], a[3])};
        floats of_b[2] = {load_two(b[0], b[1]), load_two(b[2], b[3])};
        floats a_normals[2] = {batch->a_normals[0], batch->a_normals[1]};
        floats b_normals[2] = {batch->b_normals[0], batch->b_normals[1]};
        floats p = (of_a[0] - of_b[0]) * (a_normals[0] + b_normals[0]);
        floats q = (of_a[1] - of_b[1]) * (a_normals[1] + b_normals[1]);
        floats rate = (floats){p[0], p[2], q[0], q[2]} + (floats){p[1], p[3], q[1], q[3]};
        floats before = batch->change;
        floats after = before + omega * (batch->lack - batch->give * before - rate);
        floats least = batch->least;
        masks pushes = after > least;
        after = (floats)((pushes & (masks)after) | (~pushes & (masks)least));
        batch->change = after;
        floats step = after - before;
        floats low = {step[0], step[0], step[1], step[1]};
        floats high = {step[2], step[2], step[3], step[3]};
        store_two(a[0], a[1], of_a[0] + low * a_normals[0]);
        store_two(a[2], a[3], of_a[1] + high * a_normals[1]);
        store_two(b[0], b[1], of_b[0] - low * b_normals[0]);
        store_two(b[2], b[3], of_b[1] - high * b_normals[1]);
    }
}

static void add_push(vec2 *drift, wall_contact *contact, double change) {
    contact->push += change;
    *drift = add_times(*drift, change, contact->normal);
}

// Passes would take very long to settle a particle between two walls, so those are solved as one.
static void solve_wedge(vec2 *drift, wall_contact *one, wall_contact *other) {
    double cosine = dot(one->normal, other->normal);
    if (cosine > -1e-9 || cosine < -1 + 1e-6) {
        return;
    }
    double lack = one->target - dot(one->normal, *drift);
    double other_lack = other->target - dot(other->normal, *drift);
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
    add_push(drift, one, change);
    add_push(drift, other, other_change);
}

// `end` is that of the list. A wedge may start again from no push, so overshoots there would grow.
static ALWAYS_INLINE void relax_wall_contact(vec2 *drift, wall_contact *contact,
                                             const wall_contact *end, double omega) {
    bool has_next = contact + 1 < end && contact[1].particle == contact->particle;
    if (has_next) {
        solve_wedge(drift, contact, contact + 1);
    }
    omega = has_next || contact->place > 0 ? 1 : omega;
    double lack = contact->target - dot(contact->normal, *drift);
    double change = greater(omega * lack, -contact->push);
    add_push(drift, contact, lesser(change, contact->most - contact->push));
}

static void relax_wall_contacts(pile *pile, double omega, double unit) {
    double per_unit = 1 / unit;
    wall_contact *end = pile->wall_contacts.items + pile->wall_contacts.count;
    for (wall_contact *contact = pile->wall_contacts.items; contact < end; contact++) {
        drift_change *change = &pile->changes[contact->particle];
        vec2 first = pile->drifts[contact->particle];
        vec2 drift = add_times(first, unit, (vec2){change->x, change->y});
        relax_wall_contact(&drift, contact, end, omega);
        drift = times(per_unit, sub(drift, first));
        *change = (drift_change){(float)drift.x, (float)drift.y};
    }
}

// The drifts are summed anew in full precision, so that momentum is kept and no wall is entered.
static void apply_pushes(pile *pile, double unit) {
    vec2 *drifts = pile->drifts;
    for (size_t k = 0; k < pile->touching.count; k++) {
        drifts[pile->touching.items[k]] = pile->kicks[pile->touching.items[k]];
    }
    for (size_t i = 0; i < pile->contact_count; i++) {
        pair_contact *contact = &pile->contacts[i];
        int place = pile->contact_notes[i].place;
        const contact_batch *batch = &pile->batches.items[place >> 2];
        double push = unit * ((double)batch->change[place & 3] - batch->least[place & 3]);
        contact->push = push;
        drifts[contact->a] =
            add_times(drifts[contact->a], push * contact->a_share, contact->normal);
        drifts[contact->b] =
            add_times(drifts[contact->b], -push * contact->b_share, contact->normal);
    }
    wall_contact *end = pile->wall_contacts.items + pile->wall_contacts.count;
    for (wall_contact *contact = pile->wall_contacts.items; contact < end; contact++) {
        drifts[contact->particle] =
            add_times(drifts[contact->particle], contact->push, contact->normal);
    }
    for (wall_contact *contact = pile->wall_contacts.items; contact < end; contact++) {
        relax_wall_contact(&drifts[contact->particle], contact, end, 1);
    }
}

void make_passes(pile *pile, int passes) {
    double unit = pile->size / pile->control.step;
    double overshoot = over_relaxation(passes);
    fill_batches(pile, 1 / unit);
    for (int pass = 1; pass <= passes; pass++) {
        relax_wall_contacts(pile, pass > 1 ? overshoot : 1, unit);
        relax_pair_contacts(pile, pass < passes ? (float)overshoot : 1);
    }
    apply_pushes(pile, unit);
}
