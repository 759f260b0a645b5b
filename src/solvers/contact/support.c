// The forces of lasting contacts, found by relaxation: each pass corrects every contact in turn,
// starting from the forces of the step before.
//
// A contact between balls is a damped spring, solved implicitly. It is as stiff as the passes can
// resolve; a stiffer one would ring. So fewer passes squash a pile more.
#include "solvers/contact/pile.h"

#define SUNK 0.02           // radii; collisions have failed balls that overlap more
#define SLIGHT 0.12         // radii; up to this, an overlap that no force accounts for
#define PARTING 0.002       // is undone by this many radii in a step
#define OVER_RELAXATION 1.4 // each correction overshoots by this factor, to reach deeper
#define SKEW 0.1            // radians; see contact_normal
#define SOFTNESS 1.4        // over the least that the passes resolve

// See sway_drag.
#define BURIED 30         // times its weight, on one contact
#define SWAY_MEMORY 0.005 // the share of a sway that becomes usual in a step
#define SWAY_DRAG 0.02    // the share that a step takes away
#define MOST_DRAG 0.25    // of the weight

enum { USUAL_PASSES = 6 }; // the step is chosen as if there were this many

static double over_relaxation(int passes) {
    return passes > 2 ? OVER_RELAXATION : 1;
}

// Under a steady force F, two balls overlap by F times this, over their reduced mass.
static double compliance(const pile *pile, int passes) {
    double omega = over_relaxation(passes);
    return SOFTNESS * (2 - omega) / (omega * passes) * pile->pace.pile_step * pile->pace.pile_step;
}

// Its mean velocity over the step, if nothing touches it.
static vec2 free_drift(const pile *pile, const particle *particle) {
    return add_times(particle->velocity, 0.5 * pile->pace.step, pile->scene->gravity);
}

// The passes reach only a few balls far, so they barely damp the slow swaying of a deep pile. A
// weak drag on buried particles does, against any departure from their usual speed along gravity.
static vec2 sway_drag(const pile *pile, particle *particle, vec2 down, double gravity) {
    double sway = dot(shown_velocity(particle), down) - particle->usual_fall;
    particle->usual_fall += SWAY_MEMORY * sway;
    if (!particle->is_buried) {
        return (vec2){0, 0};
    }
    double most = MOST_DRAG * gravity * pile->pace.step;
    particle->is_buried = false;
    return times(-greater(-most, lesser(SWAY_DRAG * sway, most)), down);
}

static void start_particles(pile *pile, strip *strip) {
    double gravity = norm(pile->scene->gravity);
    vec2 down = gravity > 0 ? unit(pile->scene->gravity) : (vec2){0, 0};
    strip->wall_contacts.count = 0;
    for (int i = strip->begin; i < strip->end; i++) {
        fetch_particles_ahead(pile, strip, i);
        particle *particle = &pile->particles[i];
        if (particle->is_asleep) {
            continue;
        }
        particle->clock = 0;
        particle->leaning = (uint8_t)(particle->leaning << 1);
        particle->start_position = particle->position;
        particle->start_velocity = shown_velocity(particle);
        particle->last_turn.strip = -1;
        pile->drifts[i] = add(free_drift(pile, particle), sway_drag(pile, particle, down, gravity));
        if (pile->barriers.move) {
            particle_notes *notes = &pile->notes[particle->notes];
            notes->work += notes->step_work;
            notes->step_work = 0;
        }
        if (particle->is_on_wall || particle->clearance < TOUCH * size_of(pile, particle)) {
            find_wall_contacts(pile, strip, i);
        }
    }
}

// What all contacts between balls share in a step.
typedef struct spring {
    double per_step;
    double push_back; // the speed for each unit of overlap
    double give;
    double slight_speed, deep_push_back; // the most, where no force accounts for the overlap
} spring;

static spring spring_for(const pile *pile) {
    const pace *pace = &pile->pace;
    double push_back = 1 / (pace->step + pace->pile_step * (1 / PUSH_BACK - 1));
    return (spring){.per_step = 1 / pace->step,
                    .push_back = push_back,
                    .give = push_back * compliance(pile, pile->passes) / pace->step,
                    .slight_speed = PARTING * pile->size / pace->easy_step,
                    .deep_push_back = PUSH_BACK / pace->easy_step};
}

// Two balls that touch are left to collide if they approach fast, unless they already bear a load,
// are jolted within a pile, or have sunk into each other for all their collisions.
static bool is_lasting(const pile *pile, const pair *pair, double depth, double rate) {
    const particle *a = &pile->particles[pair->ends[0]];
    const particle *b = &pile->particles[pair->ends[1]];
    if (pair->force > 0 || rate >= -pile->pace.rest_speed) {
        return true;
    }
    if (a->is_supported && b->is_supported && (a->leaning || b->leaning) &&
        rate >= -pile->pace.jolt_speed) {
        return true;
    }
    bool are_crowded = (a->impacts || a->is_supported) && (b->impacts || b->is_supported);
    return are_crowded && depth > SUNK * pair_size(pile, a, b) &&
           (pile->scene->ball_restitution < 1 || (a->is_supported && b->is_supported));
}

static inline void apply(vec2 *drifts, const contact *contact, double impulse) {
    vec2 push = times(impulse, contact->normal);
    vec2 a = add_times(drifts[contact->a], contact->a_share, push);
    vec2 b = add_times(drifts[contact->b], -contact->b_share, push);
    drifts[contact->a] = a;
    drifts[contact->b] = b;
}

// A row that lies along a wall is so straight that walls closing on its ends would crush it. A real
// one buckles, so a hard-pressed contact in such a row is set slightly askew.
static vec2 contact_normal(const pile *pile, const particle *a, const particle *b, vec2 normal,
                           double depth) {
    if (!pile->barriers.move || !a->is_on_wall || !b->is_on_wall ||
        depth < SUNK * pair_size(pile, a, b)) {
        return normal;
    }
    return unit(add_times(normal, a->ball < b->ball ? SKEW : -SKEW, left_of(normal)));
}

// The rate at which the gap is to open. Balls that are apart may just close it. Balls that overlap
// part slowly unless a force pressed them in, or they would leap apart with energy from nowhere.
static double target_rate(const spring *spring, const contact *contact, double size) {
    double depth = contact->depth;
    double most = contact->give * contact->impulse + spring->slight_speed +
                  spring->deep_push_back * greater(depth - SLIGHT * size, 0);
    return lesser(lesser(depth * spring->per_step, depth * spring->push_back), most);
}

static void add_contact(pile *pile, strip *strip, const spring *spring, int link, vec2 normal,
                        double depth) {
    const pair *pair = &strip->pairs.items[link];
    const particle *a = &pile->particles[pair->ends[0]];
    const particle *b = &pile->particles[pair->ends[1]];
    double share = a->inverse_mass + b->inverse_mass;
    contact *made = &strip->contacts.items[strip->contacts.count++];
    *made = (contact){.normal = contact_normal(pile, a, b, normal, depth),
                      .depth = depth,
                      .impulse = pair->force * pile->pace.step,
                      .mass = 1 / (share * (1 + spring->give)),
                      .give = share * spring->give,
                      .a_share = a->inverse_mass,
                      .b_share = b->inverse_mass,
                      .a = pair->ends[0],
                      .b = pair->ends[1],
                      .pair = link};
    made->target = target_rate(spring, made, pair_size(pile, a, b));
    apply(pile->drifts, made, made->impulse);
}

static void find_contacts(pile *pile, strip *strip) {
    strip->contacts.count = 0;
    if (!list_reserve(strip->contacts, strip->live.count)) {
        strip->is_short_of_memory = true;
        return;
    }
    spring spring = spring_for(pile);
    double deepest = 0;
    for (size_t i = 0; i < strip->live.count; i++) {
        fetch_pairs_ahead(pile, strip, i, 2 * (size_t)CACHE_LINE);
        pair *pair = &strip->pairs.items[strip->live.items[i]];
        const particle *a = &pile->particles[pair->ends[0]];
        const particle *b = &pile->particles[pair->ends[1]];
        vec2 apart = sub(a->position, b->position);
        double size = pair_size(pile, a, b);
        double touching = a->radius + b->radius + TOUCH * size;
        double square = dot(apart, apart);
        if (square > touching * touching || square == 0) {
            pair->force = 0;
            continue;
        }
        double distance = sqrt(square);
        vec2 normal = times(1 / distance, apart);
        double depth = a->radius + b->radius - distance;
        if (depth > deepest * size) {
            deepest = depth / size;
        }
        if (is_lasting(pile, pair, depth, dot(normal, sub(a->start_velocity, b->start_velocity)))) {
            add_contact(pile, strip, &spring, strip->live.items[i], normal, depth);
        }
    }
    strip->deepest =
        deepest * lesser(compliance(pile, USUAL_PASSES) / compliance(pile, pile->passes), 1);
}

static inline void relax_contact(vec2 *drifts, contact *contact, double omega) {
    double rate = dot(contact->normal, sub(drifts[contact->a], drifts[contact->b]));
    double lack = contact->target - contact->give * contact->impulse - rate;
    double change = greater(omega * contact->mass * lack, -contact->impulse);
    contact->impulse += change;
    apply(drifts, contact, change);
}

double strain_of_sleepers(const pile *pile) {
    double most = 0;
    for (int s = 0; pile->awake_count < pile->count && s <= pile->strip_count; s++) {
        const pair_list *pairs = &pile->strips[s].pairs;
        for (size_t i = 0; i < pairs->count; i++) {
            const pair *pair = &pairs->items[i];
            const particle *a = &pile->particles[pair->ends[0]];
            const particle *b = &pile->particles[pair->ends[1]];
            if (a->is_asleep && b->is_asleep) {
                double share = a->inverse_mass + b->inverse_mass;
                most = greater(most, pair->force * share / pair_size(pile, a, b));
            }
        }
    }
    return compliance(pile, USUAL_PASSES) * most;
}

// Keeps the forces for the next step, and notes the strain that they cause.
static void keep_forces(pile *pile, strip *strip) {
    double per_step = 1 / pile->pace.step;
    double yield = compliance(pile, USUAL_PASSES);
    double buried = BURIED * norm(pile->scene->gravity);
    double strain = 0;
    for (size_t i = 0; i < strip->contacts.count; i++) {
        const contact *contact = &strip->contacts.items[i];
        double force = contact->impulse * per_step;
        strip->pairs.items[contact->pair].force = force;
        pile->particles[contact->a].leaning |= force > 0;
        pile->particles[contact->b].leaning |= force > 0;
        pile->particles[contact->a].is_buried |= force * contact->a_share > buried;
        pile->particles[contact->b].is_buried |= force * contact->b_share > buried;
        double depth =
            lesser(contact->depth, yield * force * (contact->a_share + contact->b_share));
        if (depth > strain * pile->size) {
            double size =
                pair_size(pile, &pile->particles[contact->a], &pile->particles[contact->b]);
            strain = greater(strain, depth / size);
        }
    }
    strip->strain = strain;
}

// A contact waits for the one before it, with which it shares a ball. So a pass works on several
// stretches of the list in turn, and the processor overlaps them.
static void relax_group(pile *pile, strip *strip) {
    enum { STRETCHES = 8 };
    contact *contacts = strip->contacts.items;
    size_t count = strip->contacts.count;
    size_t stretch = (count + STRETCHES - 1) / STRETCHES;
    // A particle that has slid onto a new wall has no force from it yet.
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

static void kick_particles(pile *pile, strip *strip) {
    if (pile->strip_count > 1) {
        relax_wall_contacts(pile, strip); // the strip before may have pushed its particles since
    }
    keep_wall_forces(pile, strip);
    for (int i = strip->begin; i < strip->end; i++) {
        particle *particle = &pile->particles[i];
        if (particle->is_asleep) {
            continue;
        }
        vec2 kick = sub(pile->drifts[i], free_drift(pile, particle));
        // A kick that comes only once stops an impact, and starts no hop.
        particle->lift = times(
            0.5, dot(kick, kick) < dot(particle->kick, particle->kick) ? kick : particle->kick);
        particle->is_supported = dot(kick, kick) + dot(particle->kick, particle->kick) > 0;
        particle->kick = kick;
        particle->velocity = add(particle->velocity, kick);
        particle->impacts = 0;
    }
}

void support_particles(pile *pile) {
    each_strip(pile, start_particles);
    each_group(pile, find_contacts);
    each_group(pile, relax_group);
    each_strip(pile, kick_particles);
}
