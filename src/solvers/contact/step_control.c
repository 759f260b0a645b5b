// The length of a step. Every limit is a ratio of the scene's own sizes, so units do not matter.
#include "physics/wall_potential.h"
#include "solvers/contact/pile.h"

#define GROWTH 1.25 // from one step to the next, at the most
#define SINKING_GROWTH 1.1
#define SOFT_DECAY 0.9
#define WEDGE_STEP 0.5      // a wedge of balls multiplies the weight on it
#define STIFFENING_BALLS 64 // for each multiple of the passes
#define SLIPPING_BALLS 16   // fewer may slip less in a step, as the square of their number
#define SHRINKAGE 0.95
#define LOAD_GROWTH 1.02 // of the limit that the load sets, once that is well over the step

// Bounds over all the walls.
typedef struct wall_motion {
    double speed, accel, jerk;
    double turning; // spin, or relative growth
} wall_motion;

void open_step_control(pile *pile) {
    const carom_scene *scene = pile->scene;
    double total = 0;
    double lightest = INFINITY;
    double speed = 0;
    for (int i = 0; i < pile->count; i++) {
        total += scene->balls[i].mass;
        lightest = lesser(lightest, scene->balls[i].mass);
        speed += norm(pile->particles[i].velocity) / pile->count;
    }
    pile->control = (step_control){.load_step = INFINITY,
                                   .sinking_step = INFINITY,
                                   .jolt_step = INFINITY,
                                   .listing_step = 0.1 * pile->size / greater(speed, scene->speed),
                                   .lightest = lightest,
                                   .mass_ratio = total / lightest};
}

static double farthest_corner(box area, vec2 from) {
    return norm((vec2){greater(fabs(area.low.x - from.x), fabs(area.high.x - from.x)),
                       greater(fabs(area.low.y - from.y), fabs(area.high.y - from.y))});
}

// Raises the bounds to cover one body for as long as it stays smooth, and returns that time. `area`
// holds every ball, and says how much of an endless wall matters.
static double cover_body(pile *pile, int index, instant start, box area, wall_motion *most) {
    const body *body = &pile->scene->world->bodies[index];
    pose pose = kinematics_pose(pile->kinematics, index, start, 0);
    pose_bounds bounds = kinematics_bounds(pile->kinematics, index, start);
    double scale = fabs(pose.scale);
    double arm = body->watched_count + body->endless_count
                     ? farthest_corner(area, pose.center)
                     : scale * farthest_corner(body->bounds, (vec2){0, 0});
    double rate[3];
    for (int i = 0; i < 3; i++) {
        rate[i] = bounds.angle[i] + bounds.scale[i] / scale;
    }
    most->turning = greater(most->turning, rate[0]);
    most->speed = greater(most->speed, bounds.center[0] + arm * rate[0]);
    most->accel =
        greater(most->accel, bounds.center[1] + arm * rate[1] + arm * bounds.angle[0] * rate[0]);
    most->jerk = greater(most->jerk, bounds.center[2] + arm * (rate[2] + 3 * rate[0] * rate[1]));
    return bounds.span;
}

// Shortens *duration where the bounds would take too many smooth stretches.
static wall_motion bound_walls(pile *pile, double *duration) {
    enum { MOST_STRETCHES = 64 };
    wall_motion most = {0};
    box area = empty_box();
    for (int i = 0; pile->walls_move && i < pile->count; i++) {
        area = box_with(area, pile->particles[i].position);
    }
    area = box_padded(area, pile->scene->length);
    for (int body = 1; body < pile->scene->world->body_count; body++) {
        double ahead = 0;
        for (int i = 0; i < MOST_STRETCHES && ahead < *duration; i++) {
            ahead += cover_body(pile, body, time_into_step(pile, ahead), area, &most);
        }
        *duration = lesser(*duration, ahead);
    }
    return most;
}

static double crowding_of(const pile *pile) {
    return lesser(greater(sqrt(pile->count / (double)CROWD), 1), CROWD_STEP);
}

// The step in which a constant acceleration moves a ball by the allowed sag. A crowd that flows may
// take a longer one: no single path in it can be foretold, and its hops are slow beside its motion.
static double step_for_accel(const pile *pile, double accel) {
    double step = sqrt(STEP_SAG * pile->size / accel);
    return step * greater(lesser(pile->control.mean_speed / (accel * step), crowding_of(pile)), 1);
}

// Changing the stiffness stirs a pile, so the limit moves only when it is well off.
static void follow_load(step_control *control) {
    double wanted =
        sqrt(LASTING_OVERLAP / (compliance_of(DEFAULT_PASSES) * control->extremes.load));
    if (wanted < control->load_step) {
        control->load_step = 0.95 * wanted;
    } else if (wanted > 1.15 * control->load_step) {
        control->load_step *= LOAD_GROWTH;
    }
}

static double top_speed(const pile *pile) {
    double top = 0;
    for (int i = 0; i < pile->count; i++) {
        top = greater(top, taxicab(pile->particles[i].velocity));
    }
    return top;
}

// The easy step follows the number of pairs. Without weight nothing else bounds it, so it also
// stays near the real one. Neither is helped by a step in which no ball gets anywhere.
static double listing_factor(const pile *pile) {
    const step_control *control = &pile->control;
    double crowding = (double)pile->pairs.count / (FEW_PAIRS * (pile->count + 8));
    double lead = control->accel == 0 ? control->easy_step / control->step : 1;
    if (crowding > 1 || lead > 4) {
        return top_speed(pile) * control->easy_step > CONTACT_REACH * pile->size ? SHRINKAGE : 1;
    }
    return crowding > 0.8 || lead > 1 ? 1 : GROWTH;
}

// No weight or inertia of the balls, nor any soft wall, accounts for a load that needs less.
static double shortest_step(const pile *pile) {
    double step = pile->control.easy_step;
    step = lesser(step, pile->size / top_speed(pile));
    const world *world = pile->scene->world;
    for (int i = 0; i < world->region_count; i++) {
        double force = wall_force(world->regions[i].stiffness);
        step = lesser(step, step_for_accel(pile, force / pile->control.lightest));
    }
    return step / sqrt(pile->control.mass_ratio);
}

static void set_step(pile *pile, double step) {
    step_control *control = &pile->control;
    double stiff_step = lesser(control->load_step, control->sinking_step);
    // Among few balls steps are cheap, and only steps follow a load that shifts.
    double most = lesser(greater(pile->count / (double)STIFFENING_BALLS, 1), MOST_STIFFENING);
    most = control->accel > 0 ? most : 1; // without weight there is no load to bear, only blows
    step = control->step = lesser(step, most * stiff_step);
    control->stiff_step = lesser(step, stiff_step);
    double ratio = control->stiff_step / step;
    control->compliance = compliance_of(pile->passes) * ratio * ratio;
    int bodies = pile->scene->world->body_count;
    for (int body = 0; body < bodies; body++) {
        pile->poses[body] = kinematics_pose(pile->kinematics, body, pile->start, 0);
        pile->poses[bodies + body] =
            kinematics_pose(pile->kinematics, body, time_into_step(pile, step), 0);
    }
}

void shorten_step(pile *pile, double step) {
    pile->control.listing_step = step;
    set_step(pile, step);
}

// The passes take several steps to stop a mass of balls, which sink into each other meanwhile. As
// in other step controls the error is a root mean square, here over the balls that are awake.
bool shorten_for_sinking(pile *pile) {
    step_control *control = &pile->control;
    double wanted = STEP_SINKING / sqrt(control->extremes.sinking / pile->awake_count) *
                    control->stiff_step / control->step;
    double excess = control->extremes.depth / deepest_overlap(pile);
    wanted =
        lesser(wanted, control->easy_step / lesser(excess * excess * excess, 1 / LEAST_DEEP_STEP));
    control->sinking_step = lesser(wanted, SINKING_GROWTH * control->sinking_step);
    double soft_step = step_for_accel(pile, control->extremes.accel);
    if (!(wanted < 0.33 * control->stiff_step) && !(soft_step < 0.33 * control->step)) {
        return false;
    }
    control->soft_accel = greater(control->soft_accel, control->extremes.accel);
    control->easy_step = lesser(control->easy_step, soft_step);
    set_step(pile, lesser(control->step, soft_step));
    return true;
}

bool choose_step(pile *pile) {
    step_control *control = &pile->control;
    control->last_step = control->step;
    if (pile->awake_count == 0 && !pile->walls_move && !pile->has_woken) {
        control->step = INFINITY;
        return true;
    }
    double strength = field_strength(&pile->scene->field);
    double longest = step_for_accel(pile, strength);
    double step = lesser(longest, control->listing_step);
    wall_motion walls = bound_walls(pile, &step);
    control->soft_accel = greater(control->extremes.accel, SOFT_DECAY * control->soft_accel);
    control->accel = strength + walls.accel + control->soft_accel;
    longest = lesser(longest, step_for_accel(pile, control->accel));
    longest = lesser(longest, STEP_WALL_TRAVEL * pile->size / walls.speed);
    longest = lesser(longest, STEP_WALL_TURN / walls.turning);
    longest = lesser(longest, cbrt(0.1 * STEP_SAG * pile->size / walls.jerk));
    control->easy_step = lesser(longest, step);
    if (control->accel * control->easy_step * control->easy_step < CONTACT_NOISE * pile->size) {
        control->accel = 0;
    }

    control->dead_overlap =
        control->accel > 0 ? DEAD_OVERLAP * crowding_of(pile) / CROWD_STEP : WEIGHTLESS_OVERLAP;
    follow_load(control);
    // Balls that have wedged themselves between still walls keep their overlap at any step.
    bool is_driven = walls.speed * control->easy_step > CONTACT_NOISE * pile->size;
    double shortest = 0;
    if (control->load_step < control->easy_step) {
        shortest = (is_driven ? CRUSH_STEP : WEDGE_STEP) * shortest_step(pile);
    }
    control->is_jammed = control->load_step < shortest;
    control->load_step = greater(control->load_step, shortest);
    step = lesser(control->easy_step, control->jolt_step);
    control->jolt_step *= SINKING_GROWTH;
    // Single paths matter among few balls, and a slide ends with the error of its last step.
    double slip = STEP_SLIP *
                  lesser((double)pile->count * pile->count / (SLIPPING_BALLS * SLIPPING_BALLS), 1);
    step = lesser(step, slip / control->extremes.slip);
    set_step(pile, step);

    control->listing_step = control->easy_step * listing_factor(pile);
    pile->wall_speed = 1.1 * walls.speed; // the margin covers a change of scale
    pile->wall_travel += pile->wall_speed * control->step;
    // Balls that whirl round between closing walls gain speed without end, which explains any load.
    bool runs_away = walls.speed > 0 && control->load_step < control->easy_step &&
                     control->mean_speed > RUNAWAY_SPEED * pile->scene->speed;
    return !((runs_away || (is_driven && control->is_jammed)) &&
             control->extremes.depth > LASTING_OVERLAP);
}
