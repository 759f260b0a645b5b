// Balls that bear on each other form an island. One that has come to rest is left out of the steps,
// until a ball or a moving wall is about to touch it.
#include "solvers/contact/pile.h"

// An island that gains speed may be toppling, however slowly. A ball that only collisions hold up
// would not be woken when the balls below it left.
static bool is_restless(pile *pile, const particle *particle, double strength, double *gain) {
    particle_notes *notes = &pile->notes[particle->ball];
    double size = size_of(pile, particle);
    double calm = CALM_DISTANCE * size;
    vec2 strayed = sub(particle->position, notes->anchor);
    if (dot(strayed, strayed) > calm * calm) {
        notes->anchor = particle->position;
        notes->anchored_since = pile->start.high;
    }
    double calm_time = pile->start.high - notes->anchored_since;
    vec2 velocity = add(particle->velocity, particle->lift);
    double speed_squared = dot(velocity, velocity);
    *gain +=
        (speed_squared - notes->speed_squared - 1e-24 * strength * size) / particle->inverse_mass;
    notes->speed_squared = speed_squared;
    bool is_held = particle->island >= 0
                       ? speed_squared < strength * calm * CALM_DISTANCE
                       : speed_squared < STILL_SPEED * STILL_SPEED * strength * size &&
                             taxicab(particle->accel) < CONTACT_NOISE * strength;
    // A soft wall may hold a pile almost, but not quite.
    is_held &= !particle->is_in_wall ||
               norm(gain_in_step(pile, particle)) < CALM_ACCEL * strength * pile->control.step;
    return !is_held || strength * calm_time * calm_time < 2 * CALM_FALL * size ||
           is_near_moving_wall(pile, particle);
}

// An island's `drive` sums its gain of kinetic energy here, and is infinite if it is restless.
static void judge_islands(pile *pile, double strength) {
    for (int i = 0; i < pile->count; i++) {
        pile->parents[i] = i;
        pile->islands[i] = (island){0};
    }
    vec2 down = unit(field_uniform_accel(&pile->scene->field));
    double allowed = pile->control.is_jammed ? INFINITY : SLEEP_OVERLAP * softness_of(pile);
    for (size_t i = 0; i < pile->pairs.count; i++) {
        const pair *pair = &pile->pairs.items[i];
        const particle *a = &pile->particles[pair->ends[0]];
        const particle *b = &pile->particles[pair->ends[1]];
        if (!a->is_asleep && !b->is_asleep && !a->is_out && !b->is_out) {
            double depth = a->radius + b->radius - norm(separation(pile, a->position, b->position));
            if (pair->force > 0) {
                join_islands(pile->parents, pair->ends[0], pair->ends[1]);
            }
            pile->islands[pair->ends[0]].drive +=
                depth > allowed * pair_size(pile, a, b) ? INFINITY : 0;
        }
    }
    for (int i = 0; i < pile->count; i++) {
        double *gain = &pile->islands[root_of(pile->parents, i)].drive;
        if (!pile->particles[i].is_asleep &&
            (is_restless(pile, &pile->particles[i], strength, gain) ||
             isinf(pile->islands[i].drive))) {
            *gain = INFINITY;
        }
        const particle *particle = &pile->particles[i];
        island *island = &pile->islands[root_of(pile->parents, i)];
        double level = cross(down, add(particle->velocity, particle->lift));
        island->mass += 1 / particle->inverse_mass;
        island->momentum += level / particle->inverse_mass;
        island->inertia += level * level / particle->inverse_mass;
    }
}

// Whether it moves across the field as one piece, so that it would lose its momentum.
static bool slides(const pile *pile, const island *island, double strength) {
    double speed = island->momentum / island->mass;
    return speed * speed > STILL_SPEED * STILL_SPEED * strength * pile->size &&
           speed * island->momentum > 0.9 * island->inertia;
}

void put_calm_islands_to_sleep(pile *pile) {
    double strength = field_strength(&pile->scene->field);
    if (strength == 0 || pile->has_woken || !field_is_steady(&pile->scene->field)) {
        return;
    }
    judge_islands(pile, strength);
    for (int i = 0; i < pile->count; i++) {
        particle *particle = &pile->particles[i];
        int root = root_of(pile->parents, i);
        if (!particle->is_asleep && pile->islands[root].drive <= 0 &&
            !slides(pile, &pile->islands[root], strength)) {
            pile->notes[particle->ball].island = pile->particles[root].ball;
            stop_particle(pile, particle);
            particle->is_asleep = true;
            pile->awake_count--;
            pile->is_live_stale = true;
        }
    }
}

void wake_island_of(pile *pile, const particle *sleeper) {
    pile->notes[pile->notes[sleeper->ball].island].is_woken = true;
    pile->has_woken = true;
}

// Whether an awake particle will press into a sleeper within the step.
static bool disturbs(const pile *pile, const particle *awake, const particle *sleeper) {
    vec2 apart = separation(pile, awake->position, sleeper->position);
    vec2 mean = add_times(add(awake->velocity, awake->lift), 0.5, gain_in_step(pile, awake));
    double reach = awake->radius + sleeper->radius - CONTACT_NOISE * pile->size;
    return dot(apart, apart) + 2 * pile->control.step * lesser(dot(apart, mean), 0) < reach * reach;
}

static void mark_disturbed_islands(pile *pile) {
    for (size_t i = 0; i < pile->live.count; i++) {
        const int *ends = pile->pairs.items[pile->live.items[i]].ends;
        const particle *a = &pile->particles[ends[0]];
        const particle *b = &pile->particles[ends[1]];
        if (a->is_asleep != b->is_asleep &&
            disturbs(pile, a->is_asleep ? b : a, a->is_asleep ? a : b)) {
            wake_island_of(pile, a->is_asleep ? a : b);
        }
    }
    for (int i = 0; pile->walls_move && i < pile->count; i++) {
        const particle *particle = &pile->particles[i];
        if (particle->is_asleep && is_near_moving_wall(pile, particle)) {
            wake_island_of(pile, particle);
        }
    }
}

void wake_disturbed_islands(pile *pile) {
    sort_out_live_pairs(pile);
    if (pile->awake_count < pile->count) {
        mark_disturbed_islands(pile);
    }
    if (!pile->has_woken) {
        return;
    }
    for (int i = 0; i < pile->count; i++) {
        particle *particle = &pile->particles[i];
        if (particle->is_asleep && pile->notes[pile->notes[particle->ball].island].is_woken) {
            cut_flight(pile, particle, 0);
            plan_flight(pile, particle);
            particle->is_asleep = false;
            pile->awake_count++;
        }
    }
    for (int i = 0; i < pile->count; i++) {
        pile->notes[pile->notes[pile->particles[i].ball].island].is_woken = false;
    }
    pile->has_woken = false;
    pile->is_live_stale = true;
    sort_out_live_pairs(pile);
}
