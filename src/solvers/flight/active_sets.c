#include "solvers/flight/active_sets.h"

#include "solvers/flight/gap.h"
#include "solvers/flight/soft.h"
#include "solvers/flight/still_formula.h"

#include <string.h>

enum { LARGE_REGION = 24, LARGE_STILL_REGION = 96 }; // walls

static bool can_reform(const region *region) {
    return region->deforms && !region->is_plain_sum;
}

static formula formula_at(workspace *workspace, const region *region, instant time) {
    formula whole = {region->walls, region->terms, region->wall_count, region->term_count};
    if (can_reform(region)) {
        whole.terms = workspace->terms;
        whole.term_count =
            kinematics_depth_formula(workspace->kinematics, region, time, workspace->terms);
    }
    return whole;
}

static pose pose_of(workspace *workspace, const ball_state *ball, const region *region) {
    return kinematics_pose(workspace->kinematics, workspace->world->walls[region->walls[0]].body,
                           ball->time, 0);
}

// Sets *added to a new active set with its flags clear, or to NULL if the ball is far from a large
// region's walls.
static bool add_active_set(workspace *workspace, ball_state *ball, const region *region,
                           active_set **added) {
    formula formula = formula_at(workspace, region, ball->time);
    vec2 anchor = {0, 0};
    double reach = 0;
    *added = NULL;
    bool has_lines = keeps_lines(workspace, region);
    int most_walls =
        has_lines && field_is_uniform(&workspace->scene->field) ? LARGE_STILL_REGION : LARGE_REGION;
    if (region->wall_count > most_walls && !region->deforms && ball->radius == 0) {
        pose pose = pose_of(workspace, ball, region);
        // One contact usually takes a ball under twice as far as it could go in.
        double travel =
            2 * wall_depth_at(region->stiffness, region_exponent(workspace->world, region),
                              kinetic_energy(ball->mass, ball->velocity));
        double length = workspace->scene->length;
        anchor = pose_to_body(&pose, ball->position);
        reach = lesser(greater(travel, length / region->wall_count), length / 8) / pose.scale;
        formula = pruner_near(workspace->pruner, workspace->world, region, anchor, 1.5 * reach);
        if (formula.term_count == 0) {
            return true;
        }
    }
    *added = formula.term_count > 0 ? contacts_add_set(ball, region, formula, has_lines) : NULL;
    if (*added) {
        (*added)->anchor = anchor;
        (*added)->reach = reach;
    }
    return *added != NULL;
}

// Walls in workspace->handover keep their flags. The others take theirs from their depths: a ball
// on a wall is outside it, and crosses at once if it is moving in.
static void set_flags(workspace *workspace, ball_state *ball, active_set *active_set,
                      bool is_start) {
    double length_tolerance = length_tolerance_at(workspace, ball->position);
    for (int i = 0; i < active_set->formula.wall_count; i++) {
        const wall *wall = wall_of_set(workspace, active_set, i);
        double depth = -touch_at(workspace, ball, wall, 0, ball->position).gap;
        int handed = workspace->handover[active_set->formula.walls[i]] - 1;
        workspace->wall_depths[i].size = depth;
        active_set->is_inside[i] = handed < 0 ? depth > length_tolerance : handed % 2;
        active_set->weights[i] = handed < 0 ? 0 : handed / 2;
        active_set->deep_walls += active_set->weights[i] > 0;
    }
    soft_settle(workspace, ball, active_set, is_start);
}

bool active_sets_enter(workspace *workspace, ball_state *ball, const region *region) {
    active_set *active_set;
    bool has_memory = add_active_set(workspace, ball, region, &active_set);
    if (active_set) {
        set_flags(workspace, ball, active_set, false);
    }
    return has_memory;
}

bool active_sets_start(workspace *workspace, ball_state *ball) {
    const world *world = workspace->world;
    bool is_clear = kinematics_blocker(workspace->kinematics, ball->time.high, ball->position,
                                       ball->radius, false) < 0;
    for (int i = 0; i < world->region_count; i++) {
        const region *region = &world->regions[i];
        bool always = region->is_watched || always_follows(ball, &world->walls[region->walls[0]]);
        active_set *active_set = NULL;
        if ((always || !is_clear) && !add_active_set(workspace, ball, region, &active_set)) {
            return false;
        }
        if (active_set) {
            set_flags(workspace, ball, active_set, true);
            if (!always && active_set->deep_walls == 0) {
                contacts_drop_set(ball->contacts, active_set);
            }
        }
    }
    return true;
}

static bool formula_lasts(workspace *workspace, const active_set *active_set, instant time) {
    if (!can_reform(active_set->region)) {
        return true;
    }
    formula then = formula_at(workspace, active_set->region, time);
    return then.term_count == active_set->formula.term_count &&
           memcmp(then.terms, active_set->formula.terms, then.term_count * sizeof(term)) == 0;
}

bool formulas_last(workspace *workspace, const ball_state *ball, double ahead) {
    instant time = instant_after(ball->time, ahead);
    for (int i = 0; i < ball->contacts->active_set_count; i++) {
        if (!formula_lasts(workspace, &ball->contacts->active_sets[i], time)) {
            return false;
        }
    }
    return true;
}

static bool is_leaving_reach(workspace *workspace, const ball_state *ball,
                             const active_set *active_set) {
    if (active_set->reach == 0) {
        return false;
    }
    pose pose = pose_of(workspace, ball, active_set->region);
    vec2 away = sub(pose_to_body(&pose, ball->position), active_set->anchor);
    return greater(fabs(away.x), fabs(away.y)) > 0.9 * active_set->reach;
}

// Moving vertices can make the potential jump, which is work that the walls do.
static bool replace(workspace *workspace, ball_state *ball, int index) {
    const region *region = ball->contacts->active_sets[index].region;
    double before = ball_wall_potential(workspace, ball, 0, ball->position);
    active_set *fresh;
    if (!add_active_set(workspace, ball, region, &fresh)) {
        return false;
    }
    active_set *old = &ball->contacts->active_sets[index];
    for (int i = 0; i < old->formula.wall_count; i++) {
        workspace->handover[old->formula.walls[i]] = 1 + old->is_inside[i] + 2 * old->weights[i];
    }
    if (fresh) {
        set_flags(workspace, ball, fresh, false);
    }
    for (int i = 0; i < old->formula.wall_count; i++) {
        workspace->handover[old->formula.walls[i]] = 0;
    }
    contacts_drop_set(ball->contacts, old);
    if (region->deforms) {
        ball->work += ball_wall_potential(workspace, ball, 0, ball->position) - before;
    }
    return true;
}

bool active_sets_renew(workspace *workspace, ball_state *ball) {
    for (int i = ball->contacts->active_set_count - 1; i >= 0; i--) {
        const active_set *active_set = &ball->contacts->active_sets[i];
        bool lasts = formula_lasts(workspace, active_set, ball->time) &&
                     !is_leaving_reach(workspace, ball, active_set);
        if (!lasts && !replace(workspace, ball, i)) {
            return false;
        }
    }
    return true;
}
