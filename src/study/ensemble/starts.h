// Where and how members start: uniformly in the free region and in direction, on the surface of
// the first ball's conserved quantity. In two dimensions that is the microcanonical measure.
#ifndef STUDY_ENSEMBLE_STARTS_H
#define STUDY_ENSEMBLE_STARTS_H

#include "base/random.h"
#include "study/ensemble/free_region.h"

// With r = x - pivot, a member at x has the velocity spin left_of(r) + u, where
// |u|^2 = level - 2 field_potential(x) + spin (spin + cyclotron) |r|^2.
typedef struct start_rule {
    const carom_scene *scene;
    box region;
    double level;
    force_field field; // zero unless the walls keep the energy
    vec2 pivot;
    double spin, cyclotron;
    bool
        in_walls; // members also start within soft walls, and their potential counts as the field's
    bool is_bound;            // some start outside a soft room, so a section is of swings
    const carom_state *given; // the members' starts, or NULL. The rest then only bounds them
} start_rule;

typedef struct start {
    vec2 position, velocity;
    random_stream random; // the rest of the member's own stream
} start;

// `region` is as in carom_ensemble_options.
bool start_rule_make(const carom_scene *scene, box region, start_rule *rule, carom_error *error);

void start_rule_give(const carom_scene *scene, const carom_state *starts, int64_t count,
                     start_rule *rule);

// A box round the walls and all that the first ball's energy can reach, or if that has no bounds,
// round the walls and its start.
bool find_reach(const carom_scene *scene, box *reach, carom_error *error);

// |u|^2, which is negative where no member can be.
double start_square_speed(const start_rule *rule, vec2 position);

// For one thread. Close it either way.
bool start_region_open(const start_rule *rule, free_region *free_space, carom_error *error);
void start_region_close(free_region *free_space);

bool start_draw(const start_rule *rule, free_region *free_space, int64_t member, start *drawn,
                carom_error *error);

#endif
