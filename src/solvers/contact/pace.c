// The length of a step. Every limit is a ratio of the scene's own sizes, so units do not matter.
#include "solvers/contact/pile.h"

// What may happen in one step, in radii of the smallest disc.
#define WALL_STRIDE 0.25 // the fastest wall's travel
#define SAG 0.006        // acceleration times step^2
#define JOLT 0.1         // an approach that a pile takes up without a collision

#define WALL_TURN 0.01      // radians in a step
#define COLLISION_SHARE 0.2 // collisions in a step, for each ball
#define REST_STEPS 2        // a speed that falling gives in this many steps is too low to bounce
#define HEAVY 8             // a ball this many times the lightest could plough through it

// Overlaps that loads may cause at the usual number of passes, in radii.
#define PASSING_STRAIN 0.25 // for a moment
#define DRIVEN_STRAIN 0.06  // the same, where walls may be closing in
#define MOST_STRAIN 0.04    // from one review to the next
#define LIGHT_STRAIN 0.014  // after the step has grown

#define DEEP 0.15           // radii; a deeper overlap, from any cause, shortens the step
#define LEAST_CAUTION 0.125 // to this share at the least
#define RECOVERY 1.05       // and afterwards it grows by this factor in each step

#define CRUSH_STEP 0.2 // of the step that all the balls on top of the lightest would need

enum { REVIEW_STEPS = 32, SPELL_REVIEWS = 8 };

// The step in which a constant acceleration moves a ball by the allowed sag.
static double step_for_accel(const pile *pile, double accel) {
    return sqrt(SAG * pile->size / accel);
}

void pace_open(pile *pile) {
    const carom_scene *scene = pile->scene;
    double total = 0;
    double lightest = INFINITY;
    for (size_t i = 0; i < scene->ball_count; i++) {
        total += scene->balls[i].mass;
        lightest = lesser(lightest, scene->balls[i].mass);
    }
    pile->pace.mass_ratio = total / lightest;
    pile->pace.heavy_share = pile->has_pairs ? 1 / (HEAVY * lightest) : 0;
    pile->pace.sustained_strain = INFINITY;
    pile->pace.caution = 1;
    double gravity = norm(scene->gravity);
    pile->pace.fall_step = step_for_accel(pile, gravity);
    pile->pace.pile_step = gravity > 0 ? pile->pace.fall_step : STRIDE * pile->size / scene->speed;
}

static box area_of_balls(const pile *pile) {
    box area = empty_box();
    for (int i = 0; i < pile->count; i++) {
        area = box_with(area, pile->particles[i].position);
    }
    return box_padded(area, pile->scene->length);
}

// A ball gets only a few collisions in a step, so a step must be short beside the time between
// them. The least step is for a collapse, in which that time goes to zero.
static double step_for_collisions(pile *pile) {
    enum { MEMORY = 8 }; // steps
    pace *pace = &pile->pace;
    double collisions = 0;
    for (int s = 0; s <= pile->strip_count; s++) {
        collisions += (double)pile->strips[s].events[COLLISION].count;
    }
    if (pile->steps > 1) {
        pace->collision_rate += (collisions / pace->step - pace->collision_rate) / MEMORY;
    }
    double least = lesser(lesser(pace->pile_step, pace->stride_step), pace->longest) / 16;
    return greater(least, (1 + COLLISION_SHARE * pile->count) / pace->collision_rate);
}

// Balls in a fast, dense stream sink into each other a little in every step, more than their
// forces account for. Shorter steps stop that, and let the forces catch up.
static double review_caution(pile *pile) {
    double deepest = DEEP;
    for (int s = 0; s <= pile->strip_count; s++) {
        deepest = greater(deepest, pile->strips[s].deepest);
    }
    double allowed = greater(LEAST_CAUTION, DEEP * DEEP / (deepest * deepest));
    return pile->pace.caution = lesser(RECOVERY * pile->pace.caution, allowed);
}

double top_pace(const pile *pile) {
    double top = 0;
    for (int s = 0; s < pile->strip_count; s++) {
        top = greater(top, pile->strips[s].top_pace);
    }
    return top;
}

void pace_choose_step(pile *pile) {
    pace *pace = &pile->pace;
    pace->stride_step = STRIDE * pile->size / sqrt(top_pace(pile));
    double step = lesser(lesser(pace->pile_step, pace->stride_step), step_for_collisions(pile));
    step *= review_caution(pile);
    step = pace->runner_count > 0 ? lesser(step, pace->run_step) : step;
    barrier_pace walls = {0};
    if (pile->barriers.move) {
        // Steps grow gradually, so that the walls are never judged by what they do much later.
        step = lesser(step, pile->steps > 1 ? 2 * pace->step : step / 1024);
        walls = barriers_pace(&pile->barriers, pile->start, step, area_of_balls(pile));
    }
    pace->accel = norm(pile->scene->gravity) + walls.accel;
    double longest =
        lesser(step_for_accel(pile, pace->accel), WALL_STRIDE * pile->size / walls.speed);
    longest = lesser(longest, WALL_TURN / walls.turning);
    longest = lesser(longest, cbrt(0.1 * SAG * pile->size / walls.jerk));
    pace->longest = longest;
    pace->easy_step = lesser(longest, greater(pace->easy_step, pace->pile_step));
    pace->step = regions_time_held(&pile->barriers.regions, pile->barriers.kinematics, pile->start,
                                   lesser(step, longest));
    pace->rest_speed = REST_STEPS * pace->accel * pace->step + 1e-9 * pile->size / pace->step;
    double restitution = lesser(pile->scene->ball_restitution, pile->scene->wall_restitution);
    double damping = lesser(1, 2 * (1 - restitution));
    pace->jolt_speed = greater(pace->rest_speed, JOLT * damping * pile->size / pace->pile_step);
    // The margin covers a change of scale, and the difference between a path and its parabola.
    barriers_begin_step(&pile->barriers, pile->start, pace->step, 1.1 * walls.speed);
}

// Stiffening a pile at each peak of its swaying and softening it at each trough would pump it up.
// So the step shrinks as soon as a load has lasted, but grows only after a long, light spell.
static bool review_load(pile *pile) {
    pace *pace = &pile->pace;
    double strain = lesser(pace->sustained_strain, PASSING_STRAIN);
    pace->sustained_strain = INFINITY;
    pace->since_review = 0;
    pace->spell_strain = greater(pace->spell_strain, strain);
    if (strain > MOST_STRAIN) {
        // Gently, unless walls may be closing in.
        bool is_urgent = pile->barriers.move && strain > 1.5 * MOST_STRAIN;
        pace->pile_step *= greater(is_urgent ? 0 : 0.93, 0.97 * sqrt(MOST_STRAIN / strain));
    }
    if (++pace->reviews % SPELL_REVIEWS == 0) {
        double growth = norm(pile->scene->gravity) > 0 ? 1.1 : 2;
        pace->spell_strain = greater(pace->spell_strain, strain_of_sleepers(pile));
        if (growth * growth * pace->spell_strain < LIGHT_STRAIN &&
            pace->pile_step < lesser(2 * pace->step, pace->longest)) {
            pace->pile_step = lesser(growth * pace->pile_step, pace->longest);
        }
        pace->spell_strain = 0;
    }
    return strain > MOST_STRAIN;
}

bool pace_follow_load(pile *pile) {
    pace *pace = &pile->pace;
    double strain = 0;
    for (int s = 0; s <= pile->strip_count; s++) {
        strain = greater(strain, pile->strips[s].strain);
    }
    pace->sustained_strain = lesser(pace->sustained_strain, strain);
    double passing = pile->barriers.move ? DRIVEN_STRAIN : PASSING_STRAIN;
    if (strain > passing) {
        pace->pile_step *= greater(0.9, 0.93 * sqrt(passing / strain));
        pace->spell_strain = INFINITY;
    }
    // A wall's whole stride counts for many steps, since it can load a pile that quickly.
    double wall_stride = pile->barriers.speed * pace->step / (WALL_STRIDE * pile->size);
    pace->since_review += greater(greater(pace->step / pace->pile_step, 0.125), 16 * wall_stride);
    bool is_strained = pace->since_review >= REVIEW_STEPS && review_load(pile);
    // No weight or inertia of the balls accounts for a load that needs a shorter step than this.
    double shortest =
        CRUSH_STEP * lesser(pace->easy_step, pace->stride_step) / sqrt(pace->mass_ratio);
    if (pace->pile_step >= shortest) {
        return true;
    }
    pace->pile_step = shortest;
    return !(is_strained && pile->barriers.move);
}
