#include "solvers/flight/soft.h"

#include "solvers/flight/gap.h"
#include "solvers/flight/notify.h"

// Fills pilot->wall_weights with how often each wall's depth counts.
static void weigh_walls(pilot *pilot, engagement *engagement) {
    const formula *formula = &engagement->formula;
    depth_flags flags = {engagement->is_inside, engagement->is_deep, engagement->takes_second};
    depth_formula_weigh(formula->terms, formula->term_count, formula->wall_count, flags,
                        pilot->term_weights, pilot->wall_weights);
}

static void set_weight(pilot *pilot, mover *mover, engagement *engagement, int i, int weight,
                       bool is_start) {
    const wall *wall = engaged_wall(pilot, engagement, i);
    bool crosses = (engagement->weights[i] > 0) != (weight > 0);
    bool was_free = mover->contacts->push_count == 0;
    engagement->deep_walls += (weight > 0) - (engagement->weights[i] > 0);
    engagement->weights[i] = weight;
    contacts_set_push(mover->contacts, wall, weight * engagement->region->stiffness);
    if (crosses && !is_start) {
        record_event(pilot, mover, weight > 0 ? CAROM_ENTER : CAROM_LEAVE, wall, was_free);
    }
}

// Brings the pushes into line with the flags. Entries come first, so that a ball handed from one
// wall to another is never free in between.
static void update_pushes(pilot *pilot, mover *mover, engagement *engagement, bool is_start) {
    weigh_walls(pilot, engagement);
    for (int entering = 1; entering >= 0; entering--) {
        for (int i = 0; i < engagement->formula.wall_count; i++) {
            int weight = pilot->wall_weights[i];
            if (weight != engagement->weights[i] && (weight > 0) == entering) {
                set_weight(pilot, mover, engagement, i, weight, is_start);
            }
        }
    }
}

void soft_settle(pilot *pilot, mover *mover, engagement *engagement, bool is_start) {
    const formula *formula = &engagement->formula;
    double *depths = pilot->depth_values;
    for (int i = 0; i < formula->wall_count; i++) {
        depths[i] = engagement->is_inside[i] ? pilot->wall_depths[i].size : 0;
    }
    depth_formula_choose(formula->terms, formula->term_count, depths, depths + formula->wall_count,
                         engagement->takes_second);
    update_pushes(pilot, mover, engagement, is_start);
}

// Whether the search for walls to hit can take the region back: the ball is clearly out of it.
static bool can_disengage(pilot *pilot, const mover *mover, const engagement *engagement) {
    bool is_clear = !engagement->region->is_watched &&
                    !always_follows(mover, engaged_wall(pilot, engagement, 0)) &&
                    hold_count(mover) == 0;
    for (int i = 0; is_clear && i < engagement->formula.wall_count; i++) {
        is_clear =
            engagement->is_inside[i] ||
            touch_at(pilot, mover, engaged_wall(pilot, engagement, i), 0, mover->position).gap >
                -0.5 * pilot->world->slack;
    }
    return is_clear;
}

void soft_cross(pilot *pilot, mover *mover, engagement *engagement, int i) {
    engagement->is_inside[i] = !engagement->is_inside[i];
    mover->contacts->just_crossed = engaged_wall(pilot, engagement, i);
    bool was_in = engagement->deep_walls > 0;
    if (engagement->region->is_plain_sum) {
        set_weight(pilot, mover, engagement, i, engagement->is_inside[i], false);
    } else {
        update_pushes(pilot, mover, engagement, false);
    }
    if (was_in && engagement->deep_walls == 0 && can_disengage(pilot, mover, engagement)) {
        contacts_disengage(mover->contacts, engagement);
    }
}

void soft_switch(pilot *pilot, mover *mover, engagement *engagement, int term) {
    engagement->takes_second[term] = !engagement->takes_second[term];
    update_pushes(pilot, mover, engagement, false);
}

double soft_strength(pilot *pilot, engagement *engagement, int i) {
    if (engagement->region->is_plain_sum) {
        return engagement->region->stiffness;
    }
    engagement->is_inside[i] = true;
    weigh_walls(pilot, engagement);
    int weight = pilot->wall_weights[i];
    engagement->is_inside[i] = false;
    weigh_walls(pilot, engagement);
    return weight * engagement->region->stiffness;
}

static bool is_held_at_center(pilot *pilot, const mover *mover, const push *push) {
    view view;
    view_ahead(&view, pilot, mover, push->wall->body, INFINITY);
    double distance = norm(add_times(view.position, -view.scale, push->wall->center));
    double speed = norm(add_times(view.velocity, -view.scale_rate, push->wall->center));
    double pull = push->force / mover->mass - norm(pilot->scene->gravity);
    return pull > 0 && distance + 0.5 * speed * speed / pull < 1e-5 * mover->radius;
}

bool soft_pins(pilot *pilot, const mover *mover) {
    for (int i = 0; mover->radius > 0 && i < push_count(mover); i++) {
        const push *push = &mover->contacts->pushes[i];
        if (wall_is_hollow(push->wall) && is_held_at_center(pilot, mover, push)) {
            return true;
        }
    }
    return false;
}

double mover_wall_potential(pilot *pilot, const mover *mover, double ahead, vec2 position) {
    double potential = 0;
    for (int i = 0; i < push_count(mover); i++) {
        const push *push = &mover->contacts->pushes[i];
        potential -= push->force * touch_at(pilot, mover, push->wall, ahead, position).gap;
    }
    return potential;
}
