// The potential is the scene's own: stiffness times a region's depth formula. In still, straight
// walls a leg is an exact parabola. Elsewhere legs are short, and each is a velocity Verlet step.
#include "solvers/contact/soft_walls.h"

#include "geometry/clearance.h"

#include <stdlib.h>

// In radii.
#define DENT 1e-4        // a wall that would give less reflects like a mirror
#define SURFACE 1e-9     // this near to it, the direction of motion says which side a ball is on
#define MOVING_DENT 1e-3 // these two for a moving wall, which a path follows less exactly
#define MOVING_SURFACE 1e-4
#define TURNING_LEG 0.05 // the travel in a leg, where the force turns
#define RIDGE_LEG 0.002  // and where another part of a formula is about to become the smaller
#define APEX_LEG 1e-7    // and at the centre of a round room that is smaller than the ball

typedef struct push {
    const wall *wall;
    double force;
} push;

// One thread's room for the largest region, and the pushes of its last leg.
struct scales {
    double *depths, *values;
    depth_flags flags;
    int *term_weights, *wall_weights;
    LIST_OF(push) pushes;
    bool is_short_of_memory;
};

scales *scales_create(const world *world) {
    size_t walls = 1;
    for (int i = 0; i < world->region_count; i++) {
        walls = (size_t)greater((double)walls, world->regions[i].wall_count);
    }
    scales *made = calloc(1, sizeof *made);
    double *numbers = calloc(3 * walls, sizeof *numbers);
    int *weights = calloc(3 * walls, sizeof *weights);
    bool *flags = calloc(5 * walls, sizeof *flags);
    if (!made || !numbers || !weights || !flags) {
        free(made);
        free(numbers);
        free(weights);
        free(flags);
        return NULL;
    }
    *made = (scales){.depths = numbers,
                     .values = numbers + walls,
                     .flags = {flags, flags + walls, flags + 3 * walls},
                     .wall_weights = weights,
                     .term_weights = weights + walls};
    return made;
}

void scales_destroy(scales *scales) {
    if (scales) {
        free(scales->depths);
        free(scales->flags.is_inside);
        free(scales->wall_weights);
        free(scales->pushes.items);
        free(scales);
    }
}

double surface_of(const pile *pile, const particle *particle, const wall *wall) {
    double share = wall->body == STILL_BODY ? SURFACE : MOVING_SURFACE;
    return greater(share * size_of(pile, particle), 4 * pile->barriers.world->length_tolerance);
}

static double opening_rate(const pile *pile, const particle *particle, const wall *wall,
                           vec2 normal) {
    vec2 own = barriers_velocity(&pile->barriers, wall, particle->clock, particle->position);
    return dot(normal, sub(particle->velocity, own));
}

// Positive exactly if the particle counts as inside.
static double depth_in(const pile *pile, const particle *particle, const wall *wall,
                       double margin) {
    wall_view view = barriers_view(&pile->barriers, wall, particle->clock, particle->position);
    double depth = particle->radius + margin - view.distance;
    double surface = surface_of(pile, particle, wall);
    if (fabs(depth) > surface) {
        return depth;
    }
    return opening_rate(pile, particle, wall, view.normal) < 0 ? surface : 0;
}

const int *weigh_region(const pile *pile, scales *scales, const particle *particle,
                        const region *region, double margin) {
    for (int i = 0; i < region->wall_count; i++) {
        double depth = depth_in(pile, particle, wall_of(&pile->barriers, region, i), margin);
        scales->depths[i] = greater(depth, 0);
        scales->flags.is_inside[i] = depth > 0;
    }
    const term_list *formula = formula_of(&pile->barriers.regions, region);
    depth_formula_choose(formula->terms, formula->count, scales->depths, scales->values,
                         scales->flags.takes_second);
    depth_formula_weigh(formula->terms, formula->count, region->wall_count, scales->flags,
                        scales->term_weights, scales->wall_weights);
    return scales->wall_weights;
}

// Of the region that was weighed last: about how far the particle is from where two parts are
// equal.
static double ridge_distance(const scales *scales, const term_list *formula) {
    double least = INFINITY;
    for (int i = 0; i < formula->count; i++) {
        term t = formula->terms[i];
        if (t.kind == TERM_MIN && scales->term_weights[i] > 0 && scales->flags.is_deep[i]) {
            least = lesser(least, fabs(scales->values[t.first] - scales->values[t.second]) / 2);
        }
    }
    return least;
}

static bool is_hardly_dented(const pile *pile, const particle *particle, push push) {
    vec2 normal =
        barriers_view(&pile->barriers, push.wall, particle->clock, particle->position).normal;
    double rate = opening_rate(pile, particle, push.wall, normal);
    double braking = push.force * particle->inverse_mass + dot(normal, pile->scene->gravity);
    double dent = push.wall->body == STILL_BODY ? DENT : MOVING_DENT;
    return rate * rate < 2 * braking * dent * size_of(pile, particle);
}

typedef struct survey {
    const pile *pile;
    scales *scales;
    const particle *particle;
    double reach; // how far the leg may go
    const wall *firm_wall;
    double potential;
} survey;

// The force of a curved wall turns about its centre, so legs shorten near there.
static double turning_reach(const pile *pile, const particle *particle, const wall *wall) {
    double size = size_of(pile, particle);
    if (wall->kind != WALL_ARC) {
        return wall->body == STILL_BODY ? size : TURNING_LEG * size;
    }
    placement body = barriers_placement(&pile->barriers, wall->body, particle->clock);
    double arm = norm(sub(particle->position, placed(&body, wall->center)));
    return greater(TURNING_LEG * lesser(arm, size), APEX_LEG * size);
}

static void add_push(survey *survey, push push, double depth) {
    scales *scales = survey->scales;
    if (!list_reserve(scales->pushes, 1)) {
        scales->is_short_of_memory = true;
        return;
    }
    scales->pushes.items[scales->pushes.count++] = push;
    survey->reach = lesser(survey->reach, turning_reach(survey->pile, survey->particle, push.wall));
    if (depth <= surface_of(survey->pile, survey->particle, push.wall) &&
        is_hardly_dented(survey->pile, survey->particle, push)) {
        survey->firm_wall = push.wall;
    }
}

static void add_pushes(void *context, int first_wall) {
    survey *survey = context;
    const pile *pile = survey->pile;
    const region *region = region_of(&pile->barriers, first_wall);
    if (!region) {
        return;
    }
    const int *weights = weigh_region(pile, survey->scales, survey->particle, region, 0);
    for (int i = 0; i < region->wall_count; i++) {
        double whole = weights[i] * region->stiffness;
        double force =
            whole > 0 ? whole - resting_force(pile, survey->particle, region->walls[i]) : 0;
        if (force > 1e-12 * whole) {
            add_push(survey, (push){wall_of(&pile->barriers, region, i), force},
                     survey->scales->depths[i]);
        }
    }
    double ridge = ridge_distance(survey->scales, formula_of(&pile->barriers.regions, region));
    survey->reach =
        lesser(survey->reach, greater(ridge, RIDGE_LEG * size_of(pile, survey->particle)));
}

// What the listed pushes and gravity do to the particle where it is now.
static leg load_on(const pile *pile, const scales *scales, const particle *particle) {
    const barriers *barriers = &pile->barriers;
    leg load = {.accel = pile->scene->gravity, .pushes = (int)scales->pushes.count};
    for (size_t i = 0; i < scales->pushes.count; i++) {
        push push = scales->pushes.items[i];
        vec2 normal =
            barriers_view(barriers, push.wall, particle->clock, particle->position).normal;
        vec2 own = barriers_velocity(barriers, push.wall, particle->clock, particle->position);
        load.accel = add_times(load.accel, push.force * particle->inverse_mass, normal);
        load.pusher = push.wall;
        load.power += push.force * dot(normal, own);
    }
    return load;
}

leg plan_leg(const pile *pile, scales *scales, const particle *particle, double duration) {
    survey survey = {.pile = pile, .scales = scales, .particle = particle, .reach = INFINITY};
    scales->pushes.count = 0;
    visit_near_walls(pile, particle, 0, add_pushes, &survey);
    leg leg = load_on(pile, scales, particle);
    leg.firm_wall = survey.firm_wall;
    leg.duration = duration;
    if (leg.pushes > 0) {
        double speed = norm(particle->velocity) + pile->barriers.speed;
        leg.duration =
            lesser(duration, time_to_cover(survey.reach, speed, INFINITY, norm(leg.accel)));
    }
    return leg;
}

// A particle that leans on others goes in and out all the time, and is not counted.
static void count_crossings(pile *pile, strip *strip, const particle *particle, int pushes) {
    int *before = &pile->notes[particle->notes].pushes;
    if (*before >= 0 && !particle->leaning) {
        if (*before == 0 && pushes > 0) {
            record_event(strip, BOUNCE, particle->clock);
        }
        for (int i = 0; i < abs(pushes - *before); i++) {
            record_event(strip, CROSSING, particle->clock);
        }
    }
    *before = pushes;
}

void fly_leg(pile *pile, strip *strip, particle *particle, const leg *leg, double until) {
    const scales *scales = strip->scales;
    strip->is_short_of_memory |= scales->is_short_of_memory;
    count_crossings(pile, strip, particle, leg->pushes);
    if (leg->pushes == 0) {
        coast(particle, leg->accel, until);
        return;
    }
    double half = (until - particle->clock) / 2;
    record_turn(pile, strip, particle, particle->velocity);
    coast(particle, leg->accel, until);
    struct leg end = load_on(pile, scales, particle);
    particle->velocity = add_times(particle->velocity, half, sub(end.accel, leg->accel));
    pile->notes[particle->notes].step_work += half * (leg->power + end.power);
    record_turn(pile, strip, particle, particle->velocity);
}

// The force would turn any error in the depth at a crossing into energy. A path on a moving body
// is exact at its middle, so it is fitted again with the crossing there.
static double time_to_cross_wall(const pile *pile, const particle *particle, const wall *wall,
                                 const path *flight, bool is_inside, double duration) {
    const barriers *barriers = &pile->barriers;
    double span = duration;
    double time = INFINITY;
    for (int fit = 0; fit < (wall->body == STILL_BODY ? 1 : 3); fit++) {
        path path = path_on_body(barriers, wall->body, flight, particle->clock, span);
        double found = crossing_time(barriers, wall, &path, is_inside, span);
        if (isinf(found)) {
            break;
        }
        time = found;
        span = greater(2 * time, 1e3 * moment_of(pile));
    }
    return time;
}

double time_to_cross(const pile *pile, const particle *particle, const region *region,
                     const path *flight, double duration, double closing, double *clearance) {
    double first = INFINITY;
    for (int i = 0; i < region->wall_count; i++) {
        const wall *wall = wall_of(&pile->barriers, region, i);
        double depth = depth_in(pile, particle, wall, 0);
        *clearance = lesser(*clearance, fabs(depth) - surface_of(pile, particle, wall));
        if (fabs(depth) <= closing + surface_of(pile, particle, wall)) {
            first = lesser(first,
                           time_to_cross_wall(pile, particle, wall, flight, depth > 0, duration));
        }
    }
    return greater(first, moment_of(pile)); // so that a ball at rest on the surface gets away
}

static void add_potential(void *context, int first_wall) {
    survey *survey = context;
    const region *region = region_of(&survey->pile->barriers, first_wall);
    if (!region) {
        return;
    }
    const int *weights = weigh_region(survey->pile, survey->scales, survey->particle, region, 0);
    for (int i = 0; i < region->wall_count; i++) {
        double depth = survey->scales->depths[i];
        if (depth > surface_of(survey->pile, survey->particle,
                               wall_of(&survey->pile->barriers, region, i))) {
            survey->potential += weights[i] * region->stiffness * depth;
        }
    }
}

double wall_potential(const pile *pile, scales *scales, const particle *particle) {
    survey survey = {.pile = pile, .scales = scales, .particle = particle};
    regions_search(&pile->barriers.regions, particle->position, 0, add_potential, &survey);
    return survey.potential;
}

static void book_potentials(pile *pile, double sign) {
    for (int i = 0; i < pile->count; i++) {
        particle *particle = &pile->particles[i];
        pile->notes[particle->notes].work +=
            sign * wall_potential(pile, pile->strips[0].scales, particle);
        particle->clearance = 0;
    }
}

bool reform_soft_walls(pile *pile) {
    book_potentials(pile, -1);
    if (!regions_reform(&pile->barriers.regions, pile->barriers.kinematics, pile_end(pile))) {
        return false;
    }
    book_potentials(pile, 1);
    return true;
}
