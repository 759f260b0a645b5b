#include "solvers/flight/engage.h"

#include "solvers/flight/gap.h"
#include "solvers/flight/soft.h"

#include <string.h>

enum { LARGE_REGION = 24 }; // walls

static bool can_reform(const region *region) {
    return region->deforms && !region->is_plain_sum;
}

static formula formula_at(pilot *pilot, const region *region, instant time) {
    formula whole = {region->walls, region->terms, region->wall_count, region->term_count};
    if (can_reform(region)) {
        whole.terms = pilot->terms;
        whole.term_count = stage_depth_formula(pilot->stage, region, time, pilot->terms);
    }
    return whole;
}

static pose pose_of(pilot *pilot, const mover *mover, const region *region) {
    return stage_pose(pilot->stage, pilot->world->walls[region->walls[0]].body, mover->time, 0);
}

// Sets *added to a new engagement with its flags clear, or to NULL if the ball is far from a large
// region's walls.
static bool add_engagement(pilot *pilot, mover *mover, const region *region, engagement **added) {
    formula formula = formula_at(pilot, region, mover->time);
    vec2 anchor = {0, 0};
    double reach = 0;
    *added = NULL;
    if (region->wall_count > LARGE_REGION && !region->deforms && mover->radius == 0) {
        pose pose = pose_of(pilot, mover, region);
        // One contact takes a ball 2 m v^2 / k at most, and usually under half of that.
        double travel = mover->mass * dot(mover->velocity, mover->velocity) / region->stiffness;
        double length = pilot->scene->length;
        anchor = pose_to_body(&pose, mover->position);
        reach = lesser(greater(travel, length / region->wall_count), length / 8) / pose.scale;
        formula = pruner_near(pilot->pruner, pilot->world, region, anchor, 1.5 * reach);
        if (formula.term_count == 0) {
            return true;
        }
    }
    *added = formula.term_count > 0 ? contacts_engage(mover, region, formula) : NULL;
    if (*added) {
        (*added)->anchor = anchor;
        (*added)->reach = reach;
    }
    return *added != NULL;
}

// Walls in pilot->handover keep their flags. The others take theirs from their depths: a ball on
// a wall is outside it, and crosses at once if it is moving in.
static void set_flags(pilot *pilot, mover *mover, engagement *engagement, bool is_start) {
    double slack = slack_at(pilot, mover->position);
    for (int i = 0; i < engagement->formula.wall_count; i++) {
        const wall *wall = engaged_wall(pilot, engagement, i);
        double depth = -touch_at(pilot, mover, wall, 0, mover->position).gap;
        int handed = pilot->handover[engagement->formula.walls[i]] - 1;
        pilot->wall_depths[i].size = depth;
        engagement->is_inside[i] = handed < 0 ? depth > slack : handed % 2;
        engagement->weights[i] = handed < 0 ? 0 : handed / 2;
        engagement->deep_walls += engagement->weights[i] > 0;
    }
    soft_settle(pilot, mover, engagement, is_start);
}

bool engage(pilot *pilot, mover *mover, const region *region) {
    engagement *engagement;
    bool has_memory = add_engagement(pilot, mover, region, &engagement);
    if (engagement) {
        set_flags(pilot, mover, engagement, false);
    }
    return has_memory;
}

bool engage_at_start(pilot *pilot, mover *mover) {
    const world *world = pilot->world;
    bool is_clear =
        stage_blocker(pilot->stage, mover->time.high, mover->position, mover->radius, false) < 0;
    for (int i = 0; i < world->region_count; i++) {
        const region *region = &world->regions[i];
        bool always = region->is_watched || always_follows(mover, &world->walls[region->walls[0]]);
        engagement *engagement = NULL;
        if ((always || !is_clear) && !add_engagement(pilot, mover, region, &engagement)) {
            return false;
        }
        if (engagement) {
            set_flags(pilot, mover, engagement, true);
            if (!always && engagement->deep_walls == 0) {
                contacts_disengage(mover->contacts, engagement);
            }
        }
    }
    return true;
}

static bool formula_lasts(pilot *pilot, const engagement *engagement, instant time) {
    if (!can_reform(engagement->region)) {
        return true;
    }
    formula then = formula_at(pilot, engagement->region, time);
    return then.term_count == engagement->formula.term_count &&
           memcmp(then.terms, engagement->formula.terms, then.term_count * sizeof(term)) == 0;
}

bool formulas_last(pilot *pilot, const mover *mover, double ahead) {
    instant time = instant_after(mover->time, ahead);
    for (int i = 0; i < mover->contacts->engaged_count; i++) {
        if (!formula_lasts(pilot, &mover->contacts->engaged[i], time)) {
            return false;
        }
    }
    return true;
}

static bool is_leaving_reach(pilot *pilot, const mover *mover, const engagement *engagement) {
    if (engagement->reach == 0) {
        return false;
    }
    pose pose = pose_of(pilot, mover, engagement->region);
    vec2 away = sub(pose_to_body(&pose, mover->position), engagement->anchor);
    return greater(fabs(away.x), fabs(away.y)) > 0.9 * engagement->reach;
}

// Moving vertices can make the potential jump, which is work that the walls do.
static bool replace(pilot *pilot, mover *mover, int index) {
    const region *region = mover->contacts->engaged[index].region;
    double before = mover_wall_potential(pilot, mover, 0, mover->position);
    engagement *fresh;
    if (!add_engagement(pilot, mover, region, &fresh)) {
        return false;
    }
    engagement *old = &mover->contacts->engaged[index];
    for (int i = 0; i < old->formula.wall_count; i++) {
        pilot->handover[old->formula.walls[i]] = 1 + old->is_inside[i] + 2 * old->weights[i];
    }
    if (fresh) {
        set_flags(pilot, mover, fresh, false);
    }
    for (int i = 0; i < old->formula.wall_count; i++) {
        pilot->handover[old->formula.walls[i]] = 0;
    }
    contacts_disengage(mover->contacts, old);
    if (region->deforms) {
        mover->work += mover_wall_potential(pilot, mover, 0, mover->position) - before;
    }
    return true;
}

bool engage_anew(pilot *pilot, mover *mover) {
    for (int i = mover->contacts->engaged_count - 1; i >= 0; i--) {
        const engagement *engagement = &mover->contacts->engaged[i];
        bool lasts = formula_lasts(pilot, engagement, mover->time) &&
                     !is_leaving_reach(pilot, mover, engagement);
        if (!lasts && !replace(pilot, mover, i)) {
            return false;
        }
    }
    return true;
}
