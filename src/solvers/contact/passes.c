// The impulses of the lasting contacts, by projected Gauss-Seidel: each pass corrects every contact
// in turn. Walls do not give. Between balls, a contact is a spring and a damper, as stiff as the
// passes can resolve, so fewer passes squash a pile more.
//
// A pass reaches only a few balls far. Two sums over each island make up for that. The impulses of
// the step before are first scaled to suit the island as a whole, so a force that has stopped a
// fall does not linger and throw the pile back up. And the dampers are set so that the island's
// slowest swaying is critically damped.
#include "solvers/contact/pile.h"

#define OVER_RELAXATION 1.4   // each correction overshoots by this factor, to reach deeper
#define SOFTNESS 0.8          // over the least that the passes resolve
#define FASTEST_PUSH_BACK 0.2 // the share of an overlap that one step takes away
#define SLOWEST_PUSH_BACK 0.002

// A contact's lasting load follows its force by this factor a step, so it knows nothing of impacts.
#define LOAD_RISE 1.15
#define FIRST_LOAD 0.02    // of the acceleration that the step allows
#define PARTING_SHARE 0.05 // of what its lasting load would add to its approach in a step

static double over_relaxation(int passes) {
    return passes > 2 ? OVER_RELAXATION : 1;
}

double compliance_of(int passes) {
    double omega = over_relaxation(passes);
    return SOFTNESS * (2 - omega) / (omega * passes);
}

// Its mean velocity over the step without a kick.
static vec2 free_drift(const pile *pile, const particle *particle) {
    vec2 accel = is_softly_in_wall(pile, particle) ? particle->accel : field_at(pile, particle);
    return add_times(particle->velocity, 0.5 * pile->control.step, accel);
}

// A root always comes before the rest of its island, so one sweep finds them all.
static void find_islands(pile *pile) {
    int *parents = pile->parents;
    for (const strip *strip = pile->strips; strip < pile->strips + pile->strip_count; strip++) {
        for (size_t k = 0; k < strip->touching.count; k++) {
            parents[strip->touching.items[k]] = strip->touching.items[k];
        }
    }
    for (const strip *strip = pile->strips; strip <= pile->strips + pile->strip_count; strip++) {
        const pair_contact *contacts = strip->contacts.items;
        for (size_t i = 0; i < strip->contacts.count; i++) {
            if ((contacts[i].impulse > 0) | (contacts[i].depth > 0)) {
                join_islands(parents, contacts[i].a, contacts[i].b);
            }
        }
    }
    for (const strip *strip = pile->strips; strip < pile->strips + pile->strip_count; strip++) {
        for (size_t k = 0; k < strip->touching.count; k++) {
            int i = strip->touching.items[k];
            const particle *particle = &pile->particles[i];
            parents[i] = parents[parents[i]];
            island *island = &pile->islands[parents[i]];
            if (parents[i] == i) {
                *island = (struct island){0};
            }
            double mass = 1 / particle->inverse_mass;
            pile->drifts[i] = free_drift(pile, particle);
            island->mass += mass;
            island->inertia += mass * dot(pile->kicks[i], pile->kicks[i]);
            island->drive -= mass * dot(pile->kicks[i], pile->drifts[i]);
        }
    }
}

// With P a contact's impulse, k a ball's kick and w its drift, and lengths divided by the step:
//     inertia = sum m k.k        strain = sum compliance P^2 / reduced mass
//     drive = sum P target (walls and open gaps) - sum m k.w        depth = sum P overlap
// By Rayleigh's quotient, the island sways at an angle of sqrt(inertia / sag) a step, where sag is
// like strain and depth, with the larger of the two for each contact.
static void weigh_islands(pile *pile) {
    double compliance = compliance_of(pile->passes);
    double per_step = 1 / pile->control.step;
    for (int s = 0; s <= pile->strip_count; s++) {
        const strip *strip = &pile->strips[s];
        for (size_t i = 0; i < strip->contacts.count; i++) {
            const pair_contact *contact = &strip->contacts.items[i];
            island *island = &pile->islands[pile->parents[contact->a]];
            double strain = compliance * contact->impulse * (contact->a_share + contact->b_share);
            double depth = contact->depth * per_step;
            island->strain += contact->impulse * strain;
            island->sag += contact->impulse * greater(strain, depth);
            island->depth += contact->impulse * greater(depth, 0);
            island->drive += contact->impulse * lesser(depth, 0);
        }
        for (size_t i = 0; i < strip->wall_contacts.count; i++) {
            const wall_contact *contact = &strip->wall_contacts.items[i];
            island *island = &pile->islands[pile->parents[contact->particle]];
            island->drive += contact->impulse * contact->target;
            island->used = greater(contact->impulse / contact->most, island->used);
        }
    }
}

static void tune_islands(pile *pile, strip *strip) {
    double slowest = SLOWEST_PUSH_BACK * pile->control.step / pile->control.easy_step;
    double pull = pile->control.accel * pile->control.step;
    slowest = pull > 0 ? slowest : FASTEST_PUSH_BACK; // without weight, nothing sways
    for (size_t k = 0; k < strip->touching.count; k++) {
        int i = strip->touching.items[k];
        island *island = &pile->islands[i];
        if (pile->parents[i] == i) {
            // The island's weight must stop what the push-back starts, and only its weight can be
            // missing from the forces. Scaling up an impact would throw the island back.
            double weight_share = lesser(pull * sqrt(island->mass / island->inertia), 1);
            double damped = 0.5 * sqrt(weight_share * island->inertia / island->sag);
            island->push_back = greater(lesser(damped, FASTEST_PUSH_BACK), slowest);
            double best = (island->drive + island->push_back * island->depth) /
                          (island->inertia + island->push_back * island->strain);
            island->scale = lesser(greater(best, 0), lesser(1 / island->used, 1 + weight_share));
        }
    }
}

static void warm_start(pile *pile, strip *strip) {
    for (size_t k = 0; k < strip->touching.count; k++) {
        int i = strip->touching.items[k];
        vec2 free = pile->drifts[i];
        pile->drifts[i] = add_times(free, pile->islands[pile->parents[i]].scale, pile->kicks[i]);
        pile->kicks[i] = free; // until the passes are done
        pile->particles[i].grip = 0;
    }
    for (size_t i = 0; i < strip->wall_contacts.count; i++) {
        wall_contact *contact = &strip->wall_contacts.items[i];
        contact->impulse *= pile->islands[pile->parents[contact->particle]].scale;
    }
}

// Balls that are apart may just close the gap. Balls that overlap part slowly unless a force
// pressed them in, or they would leap apart.
static void set_targets(const pile *pile, strip *strip) {
    double compliance = compliance_of(pile->passes);
    double per_step = 1 / pile->control.step;
    double load_unit = pile->control.step / (pile->time_unit * pile->time_unit);
    double parting_share = pile->control.accel > 0 ? PARTING_SHARE : 0;
    double per_easy_step = 1 / pile->control.easy_step;
    for (size_t i = 0; i < strip->contacts.count; i++) {
        pair_contact *contact = &strip->contacts.items[i];
        const island *island = &pile->islands[pile->parents[contact->a]];
        double share = contact->a_share + contact->b_share;
        contact->impulse *= island->scale;
        contact->give = share * compliance * island->push_back;
        contact->mass = 1 / (share + contact->give);
        double lasting =
            lesser(contact->impulse * share, contact->load * contact->size * load_unit);
        double excess = greater(contact->depth - LASTING_OVERLAP * contact->size, 0);
        double deep = greater(contact->depth - DEEP_OVERLAP * contact->size, 0);
        double parting = lesser(FASTEST_PUSH_BACK * excess, PARTING_SPEED * contact->size) +
                         FASTEST_PUSH_BACK * deep + SLOWEST_PUSH_BACK * contact->depth;
        double most =
            contact->give * contact->impulse + parting_share * lasting + parting * per_easy_step;
        double rate = contact->depth * per_step;
        contact->target = lesser(lesser(rate, rate * island->push_back), most * pile->pushes_back);
    }
}

static inline void relax_contact(vec2 *drifts, pair_contact *contact, double omega) {
    double rate = dot(contact->normal, sub(drifts[contact->a], drifts[contact->b]));
    double lack = contact->target - contact->give * contact->impulse - rate;
    double change = greater(omega * contact->mass * lack, -contact->impulse);
    contact->impulse += change;
    vec2 push = times(change, contact->normal);
    vec2 a = add_times(drifts[contact->a], contact->a_share, push);
    vec2 b = add_times(drifts[contact->b], -contact->b_share, push);
    drifts[contact->a] = a;
    drifts[contact->b] = b;
}

static void add_impulse(vec2 *drift, wall_contact *contact, double change) {
    contact->impulse += change;
    *drift = add_times(*drift, change * contact->inverse_mass, contact->normal);
}

// Passes would take very long to settle a particle between two walls, so those are solved as one.
static void solve_wedge(vec2 *drift, wall_contact *one, wall_contact *other) {
    double cosine = dot(one->normal, other->normal);
    if (cosine > -1e-9 || cosine < -1 + 1e-6) {
        return;
    }
    double lack = one->target - dot(one->normal, *drift);
    double other_lack = other->target - dot(other->normal, *drift);
    double mass = 1 / (one->inverse_mass * (1 - cosine * cosine));
    double change = mass * (lack - cosine * other_lack);
    double other_change = mass * (other_lack - cosine * lack);
    if (one->impulse + change > one->most || other->impulse + other_change > other->most) {
        return;
    }
    if (one->impulse + change < 0 || other->impulse + other_change < 0) {
        change = -one->impulse; // at most one of them pushes, and a single correction finds which
        other_change = -other->impulse;
    }
    add_impulse(drift, one, change);
    add_impulse(drift, other, other_change);
}

static void relax_wall_contacts(pile *pile, strip *strip) {
    for (size_t i = 0; i < strip->wall_contacts.count; i++) {
        wall_contact *contact = &strip->wall_contacts.items[i];
        vec2 *drift = &pile->drifts[contact->particle];
        if (i + 1 < strip->wall_contacts.count && contact[1].particle == contact->particle) {
            solve_wedge(drift, contact, contact + 1);
        }
        double lack = contact->target - dot(contact->normal, *drift);
        double change = greater(lack / contact->inverse_mass, -contact->impulse);
        add_impulse(drift, contact, lesser(change, contact->most - contact->impulse));
    }
}

// Keeps the forces for the next step, and notes what the step control needs of them.
static void keep_forces(pile *pile, strip *strip) {
    double per_time = 1 / kick_time(pile);
    double per_speed = 1 / pile->scene->speed;
    double least = CONTACT_NOISE * pile->size / pile->control.step;
    double load_unit = pile->time_unit * pile->time_unit * per_time;
    double first_load = FIRST_LOAD * STEP_SAG * load_unit * per_time;
    bool is_driven = pile->walls_move || pile->control.accel == 0;
    double most_weight = is_driven ? DRIVEN_SINKING_WEIGHT : SINKING_WEIGHT;
    contact_extremes most = {0};
    for (size_t i = 0; i < strip->contacts.count; i++) {
        const pair_contact *contact = &strip->contacts.items[i];
        pair *pair = &pile->pairs.items[contact->pair];
        particle *a = &pile->particles[contact->a];
        particle *b = &pile->particles[contact->b];
        double per_size = 1 / contact->size;
        double gain = contact->impulse * (contact->a_share + contact->b_share);
        double pushes = gain > least;
        pair->force = pushes * contact->impulse * per_time;
        a->grip += (float)(pushes * contact->impulse * contact->a_share * per_speed);
        b->grip += (float)(pushes * contact->impulse * contact->b_share * per_speed);
        double load = greater(gain * load_unit * per_size, contact->load * (1 / LOAD_RISE));
        load = lesser(load, LOAD_RISE * contact->load + first_load);
        pair->load = (float)(load > 1e-30 ? load : 0);

        vec2 drift = times(per_size, sub(pile->drifts[contact->a], pile->drifts[contact->b]));
        double depth = contact->depth * per_size;
        double excess = greater(depth * (1 / LASTING_OVERLAP), 0);
        double sinking =
            greater(-dot(contact->normal, drift), 0) * lesser(excess * excess, most_weight);
        most.load = greater(most.load, load);
        most.slip = greater(most.slip, pushes * fabs(cross(contact->normal, drift)));
        most.depth = greater(most.depth, depth);
        most.sinking += sinking * sinking;
    }
    most.load /= pile->time_unit * pile->time_unit;
    strip->extremes = most;
}

// A contact waits for the one before it, with which it shares a ball. So a pass works on several
// stretches of the list in turn, and the processor overlaps them.
static void relax_group(pile *pile, strip *strip) {
    enum { STRETCHES = 8 };
    pair_contact *contacts = strip->contacts.items;
    size_t count = strip->contacts.count;
    size_t stretch = (count + STRETCHES - 1) / STRETCHES;
    set_targets(pile, strip);
    relax_wall_contacts(pile, strip);
    for (int pass = 1; pass <= pile->passes; pass++) {
        double omega = pass < pile->passes ? over_relaxation(pile->passes) : 1;
        for (size_t first = 0; first < stretch; first++) {
            for (size_t i = first; i < count; i += stretch) {
                relax_contact(pile->drifts, &contacts[i], omega);
            }
        }
        relax_wall_contacts(pile, strip);
    }
    keep_forces(pile, strip);
}

// A ball that is too much for a soft wall goes in, and then has that force in its flight.
static void finish_kicks(pile *pile, strip *strip) {
    if (pile->strip_count > 1) {
        relax_wall_contacts(pile, strip); // the strip before may have pushed its particles since
    }
    for (size_t i = 0; i < strip->wall_contacts.count; i++) {
        wall_contact *contact = &strip->wall_contacts.items[i];
        particle_notes *notes = &pile->notes[pile->particles[contact->particle].ball];
        notes->support_forces[contact->place] = contact->impulse / kick_time(pile);
        if (contact->impulse >= contact->most * (1 - 1e-12)) {
            add_impulse(&pile->drifts[contact->particle], contact,
                        -0.5 * contact->most * pile->control.step / kick_time(pile));
        }
    }
    for (size_t k = 0; k < strip->touching.count; k++) {
        int i = strip->touching.items[k];
        if (is_softly_in_wall(pile, &pile->particles[i]) && pile->particles[i].grip > 0) {
            strip->extremes.accel = greater(strip->extremes.accel, norm(pile->particles[i].accel));
        }
        pile->particles[i].island = pile->particles[i].grip > 0 ? pile->parents[i] : -1;
        pile->kicks[i] = sub(pile->drifts[i], pile->kicks[i]);
    }
}

void solve_contacts(pile *pile, bool pushes_back) {
    pile->pushes_back = pushes_back;
    each_group(pile, find_pair_contacts);
    each_strip(pile, find_wall_contacts);
    find_islands(pile);
    weigh_islands(pile);
    each_strip(pile, tune_islands);
    each_strip(pile, warm_start);
    each_group(pile, relax_group);
    each_strip(pile, finish_kicks);
    contact_extremes most = {0};
    for (const strip *strip = pile->strips; strip <= pile->strips + pile->strip_count; strip++) {
        most.load = greater(most.load, strip->extremes.load);
        most.slip = greater(most.slip, strip->extremes.slip);
        most.depth = greater(most.depth, strip->extremes.depth);
        most.accel = greater(most.accel, strip->extremes.accel);
        most.sinking += strip->extremes.sinking;
        pile->is_short_of_memory |= strip->is_short_of_memory;
    }
    pile->control.extremes = most;
}
