// A ball that falls out of an open scene gets ever faster, and would shorten every step. While it
// has nothing to meet it is a loner: it makes no pairs, and has no say in the step.
#include "solvers/contact/pile.h"

#define PLUNGE 6 // radii in the longest step; a slower fall is not worth watching

static bool is_plunging(const pile *pile, const particle *particle, vec2 down) {
    return dot(particle->velocity, down) * pile->pace.fall_step > PLUNGE * pile->size;
}

// How far along gravity the other particles reach. Those may be held up by something.
static double depth_of_the_rest(const pile *pile, vec2 down) {
    double depth = -INFINITY;
    for (int i = 0; i < pile->count; i++) {
        const particle *particle = &pile->particles[i];
        if (!is_plunging(pile, particle, down)) {
            depth = greater(depth, dot(particle->position, down) + particle->radius);
        }
    }
    return depth;
}

static void note_wall(void *context, int wall) {
    (void)wall;
    *(bool *)context = true;
}

static bool may_meet_wall(const pile *pile, const particle *particle, double time) {
    bool found = false;
    double reach = travel_in(pile, particle, time) + time * pile->barriers.speed + particle->radius;
    barriers_search(&pile->barriers, particle->position, reach, note_wall, &found);
    return found;
}

// Falling particles move in straight lines past each other. Loners in its way are forewarned.
static void foresee_meetings(pile *pile, const particle *own) {
    double slow = 1e-9 * norm(own->velocity);
    double first = INFINITY;
    for (int i = 0; i < pile->count; i++) {
        const particle *other = &pile->particles[i];
        double time = pile->start.high + time_to_meet(sub(own->position, other->position),
                                                      sub(own->velocity, other->velocity),
                                                      own->radius + other->radius, slow);
        if (isfinite(time)) {
            particle_notes *notes = &pile->notes[other->notes];
            notes->alone_until = lesser(notes->alone_until, time);
            first = lesser(first, time);
        }
    }
    pile->notes[own->notes].alone_until = first;
}

bool review_loners(pile *pile, int steps_ahead) {
    if (norm(pile->scene->gravity) == 0) {
        return false;
    }
    vec2 down = unit(pile->scene->gravity);
    double depth = depth_of_the_rest(pile, down);
    double ahead = steps_ahead * pile->pace.fall_step;
    bool has_changed = false;
    for (int i = 0; i < pile->count; i++) {
        particle *particle = &pile->particles[i];
        bool is_loner = is_plunging(pile, particle, down) &&
                        dot(particle->position, down) - particle->radius > depth &&
                        !may_meet_wall(pile, particle, ahead);
        if (is_loner && !particle->is_loner) {
            foresee_meetings(pile, particle);
        }
        is_loner = is_loner && pile->notes[particle->notes].alone_until > pile->start.high + ahead;
        has_changed |= is_loner != particle->is_loner;
        particle->is_loner = is_loner;
    }
    return has_changed;
}
