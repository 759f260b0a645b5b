#include "study/orbits/catalogue.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MEMBERS = 4000, FINEST_STEP = 1024 }; // the latter in parts of a step

#define SHOWN_SHARE 0.35 // of the way along a family; its middle may be a shorter orbit, twice over

static bool passes_near(const listed_orbit *orbit, const cycle *loop, double reach) {
    for (size_t i = 0; i < orbit->members.count; i += (size_t)loop->count) {
        if (cycle_distance(loop, orbit->members.items + i) < reach) {
            return true;
        }
    }
    return false;
}

static bool holds(const listed_orbit *orbit, const cycle *loop) {
    return same_period(&orbit->loop, loop) &&
           (orbit->has_all_neighbours ||
            passes_near(orbit, loop, orbit->is_family ? 0.75 * FAMILY_STEP : SAME_ORBIT));
}

static bool add_member(listed_orbit *orbit, const cycle *loop) {
    if (!list_reserve(orbit->members, (size_t)loop->count)) {
        return false;
    }
    for (int i = 0; i < loop->count; i++) {
        orbit->members.items[orbit->members.count++] = loop->nodes[i];
    }
    return true;
}

// Moves the nodes by `step` across the flow, and returns how far that takes them in all, or 0 if it
// leaves the family or is too far. The new direction points as the old one did.
static double step_along(return_map *map, cycle *loop, family_direction *direction, double step) {
    double longest = 0;
    for (int i = 0; i < loop->count; i++) {
        longest = greater(phase_dot(direction->offsets[i], direction->offsets[i]), longest);
    }
    cycle next = *loop;
    for (int i = 0; i < loop->count; i++) {
        next.nodes[i] = phase_sum(loop->nodes[i], step / sqrt(longest), direction->offsets[i]);
    }
    family_direction onward;
    bool is_member = cycle_close(map, &next, &onward) && same_period(loop, &next);
    double moved = is_member ? cycle_distance(&next, loop->nodes) : 0;
    if (moved < 0.5 * fabs(step) || moved > FAMILY_STEP) {
        return 0;
    }
    double agreement = 0;
    for (int i = 0; i < loop->count; i++) {
        agreement += phase_dot(direction->offsets[i], onward.offsets[i]);
    }
    for (int i = 0; i < loop->count; i++) {
        direction->offsets[i] = phase_sum((phase){0}, copysign(1, agreement), onward.offsets[i]);
    }
    *loop = next;
    return moved;
}

// Until the family ends or meets itself. `places` gets how far along it each member is.
static bool follow_family(listed_orbit *orbit, return_map *map, family_direction direction,
                          double step, double *places) {
    cycle loop = orbit->loop;
    double place = 0;
    while (fabs(step) * FINEST_STEP >= FAMILY_STEP &&
           orbit->members.count < MOST_MEMBERS * (size_t)loop.count) {
        double moved = step_along(map, &loop, &direction, step);
        if (moved == 0) {
            step /= 2;
            continue;
        }
        if (passes_near(orbit, &loop, 0.6 * moved)) {
            break;
        }
        places[orbit->members.count / (size_t)loop.count] = place += copysign(moved, step);
        if (!add_member(orbit, &loop)) {
            return false;
        }
        step *= lesser(2, 0.8 * FAMILY_STEP / moved);
    }
    return true;
}

// One that is well clear of the corners in which the family ends. At a bifurcation a lone orbit has
// members too, within rounding.
static void choose_shown_member(listed_orbit *orbit, return_map *map, const double *places) {
    cycle member = orbit->loop;
    size_t count = orbit->members.count / (size_t)member.count;
    double low = 0;
    double high = 0;
    for (size_t i = 0; i < count; i++) {
        low = lesser(places[i], low);
        high = greater(places[i], high);
    }
    orbit->is_family = orbit->has_all_neighbours || high - low > 2 * SAME_ORBIT;
    double wanted = low + SHOWN_SHARE * (high - low);
    size_t best = 0;
    for (size_t i = 0; i < count; i++) {
        best = fabs(places[i] - wanted) < fabs(places[best] - wanted) ? i : best;
    }
    memcpy(member.nodes, orbit->members.items + best * (size_t)member.count,
           member.count * sizeof(phase));
    if (orbit->is_family && cycle_close(map, &member, NULL) && !cycle_shorten(&member)) {
        orbit->loop = member;
    }
}

// Whether its neighbours on one side have a bounce more or less, as where a soft corner begins.
static bool changes_bounces_nearby(return_map *map, const cycle *loop) {
    bool is_even = true;
    for (int i = 0; is_even && i < 2 * PHASE_DIMENSIONS * loop->count; i++) {
        phase near = loop->nodes[i % loop->count];
        int axis = i / loop->count;
        near.at[axis / 2] += axis % 2 ? BOUNDARY_DISTANCE : -BOUNDARY_DISTANCE;
        leg next;
        is_even = leg_measure(map, near, INFINITY, &next) &&
                  fabs(next.time / loop->times[i % loop->count] - 1) < sqrt(BOUNDARY_DISTANCE);
    }
    return !is_even;
}

static bool find_members(listed_orbit *orbit, return_map *map) {
    if (!add_member(orbit, &orbit->loop)) {
        return false;
    }
    cycle again = orbit->loop;
    family_direction direction;
    if (!(fabs(again.trace - 2) < NEAR_TRACE) || !cycle_close(map, &again, &direction)) {
        return true;
    }
    orbit->has_all_neighbours = direction.is_any;
    double places[MOST_MEMBERS] = {0};
    bool ok = direction.is_any || (follow_family(orbit, map, direction, FAMILY_STEP, places) &&
                                   follow_family(orbit, map, direction, -FAMILY_STEP, places));
    choose_shown_member(orbit, map, places);
    orbit->loop.trace = orbit->is_family ? 2 : orbit->loop.trace; // rounding grows with the shear
    return ok;
}

bool catalogue_add(catalogue *known, return_map *map, const cycle *loop, bool *is_new) {
    listed_orbits *alike = &known->by_count[loop->count];
    *is_new = false;
    for (size_t i = 0; i < alike->count; i++) {
        if (holds(&alike->items[i], loop)) {
            return true;
        }
    }
    listed_orbit added = {.loop = *loop};
    if (!find_members(&added, map) || !list_reserve(*alike, 1)) {
        free(added.members.items);
        return false;
    }
    added.is_singular =
        !added.is_family && fabs(loop->trace - 2) < NEAR_TRACE && changes_bounces_nearby(map, loop);
    alike->items[alike->count++] = added;
    *is_new = true;
    return true;
}

static bool has_node_near(const listed_orbit *orbit, phase node) {
    bool is_near = false;
    for (size_t i = 0; i < orbit->members.count; i++) {
        is_near |= phase_distance(orbit->members.items[i], node) < FAMILY_STEP;
    }
    return is_near;
}

bool is_end_of_family(const catalogue *known, const listed_orbit *orbit) {
    for (int count = 1; !orbit->is_family && count <= MOST_NODES; count++) {
        for (size_t i = 0; i < known->by_count[count].count; i++) {
            const listed_orbit *other = &known->by_count[count].items[i];
            if (other->is_family && same_period(&other->loop, &orbit->loop) &&
                has_node_near(other, orbit->loop.nodes[0])) {
                return true;
            }
        }
    }
    return orbit->is_singular;
}

void catalogue_release(catalogue *known) {
    for (int count = 0; count <= MOST_NODES; count++) {
        for (size_t i = 0; i < known->by_count[count].count; i++) {
            free(known->by_count[count].items[i].members.items);
        }
        free(known->by_count[count].items);
    }
}
