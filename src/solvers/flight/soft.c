#include "solvers/flight/soft.h"

#include "solvers/flight/gap.h"
#include "solvers/flight/notify.h"
#include "solvers/flight/still_formula.h"

#include <string.h>

// Brings a term's flags into line with those of its parts, or of its wall.
static ALWAYS_INLINE void settle_term(const workspace *workspace, active_set *active_set, int i) {
    term t = active_set->formula.terms[i];
    bool *deep = active_set->is_deep;
    if (t.kind == TERM_WALL) {
        deep[i] = active_set->is_inside[t.first];
    } else {
        bool differ = deep[t.first] != deep[t.second];
        deep[i] = differ ? t.kind == TERM_SUM : deep[t.first];
        // A part that is zero is the smaller, and still is when it has just become deep.
        active_set->takes_second[i] = differ ? deep[t.first] : active_set->takes_second[i];
    }
    if (active_set->lines) {
        renew_lines(workspace, active_set, i);
    }
}

// Passes a term's change up the formula, as far as it matters. Returns whether that is to the top.
static bool pass_up(const workspace *workspace, active_set *active_set, int changed) {
    settle_term(workspace, active_set, changed);
    while (changed < active_set->formula.term_count - 1) {
        int parent = active_set->parents[changed];
        term t = active_set->formula.terms[parent];
        bool was_deep = active_set->is_deep[parent];
        bool counted =
            t.kind == TERM_SUM || active_set->takes_second[parent] == (changed == t.second);
        settle_term(workspace, active_set, parent);
        if (active_set->is_deep[parent] ? was_deep && !counted : !was_deep) {
            return false;
        }
        changed = parent;
    }
    return true;
}

// Returns whether the whole formula has changed.
static bool flip_wall(const workspace *workspace, active_set *active_set, int i) {
    const int *next_leaves = active_set->leaves + active_set->formula.wall_count;
    bool matters = false;
    active_set->is_inside[i] = !active_set->is_inside[i];
    for (int leaf = active_set->leaves[i]; leaf >= 0; leaf = next_leaves[leaf]) {
        matters |= pass_up(workspace, active_set, leaf);
    }
    return matters;
}

// Fills workspace->wall_weights with how often each wall's depth counts.
static void weigh_walls(workspace *workspace, const active_set *active_set) {
    int *pending = workspace->term_list;
    pending[0] = active_set->formula.term_count - 1;
    memset(workspace->wall_weights, 0, active_set->formula.wall_count * sizeof(int));
    for (int count = active_set->is_deep[pending[0]]; count > 0;) {
        int i = pending[--count];
        term t = active_set->formula.terms[i];
        if (t.kind == TERM_WALL) {
            workspace->wall_weights[t.first]++;
            continue;
        }
        bool is_sum = t.kind == TERM_SUM;
        pending[count] = t.first;
        count += active_set->is_deep[t.first] & (is_sum | !active_set->takes_second[i]);
        pending[count] = t.second;
        count += active_set->is_deep[t.second] & (is_sum | active_set->takes_second[i]);
    }
}

static void set_weight(workspace *workspace, ball_state *ball, active_set *active_set, int i,
                       int weight, bool is_start) {
    const wall *wall = wall_of_set(workspace, active_set, i);
    bool crosses = (active_set->weights[i] > 0) != (weight > 0);
    bool was_free = ball->contacts->active_wall_count == 0;
    active_set->deep_walls += (weight > 0) - (active_set->weights[i] > 0);
    active_set->weights[i] = weight;
    contacts_set_active_wall(ball->contacts, wall, weight * active_set->region->stiffness,
                             region_exponent(workspace->world, active_set->region));
    if (crosses && !is_start) {
        record_event(workspace, ball, weight > 0 ? CAROM_ENTER : CAROM_LEAVE, wall, was_free,
                     ball->velocity);
    }
}

// Brings the forces into line with the flags. Entries come first, so that a ball handed from one
// wall to another is never free in between.
static void update_active_walls(workspace *workspace, ball_state *ball, active_set *active_set,
                                bool is_start) {
    const int *weights = workspace->wall_weights;
    int *changed = workspace->term_list;
    int count = 0;
    weigh_walls(workspace, active_set);
    for (int i = 0; i < active_set->formula.wall_count; i++) {
        changed[count] = i;
        count += weights[i] != active_set->weights[i];
    }
    for (int entering = 1; entering >= 0; entering--) {
        for (int i = 0; i < count; i++) {
            if ((weights[changed[i]] > 0) == entering) {
                set_weight(workspace, ball, active_set, changed[i], weights[changed[i]], is_start);
            }
        }
    }
}

void soft_settle(workspace *workspace, ball_state *ball, active_set *active_set, bool is_start) {
    const formula *formula = &active_set->formula;
    double *depths = workspace->depth_values;
    double exponent = region_exponent(workspace->world, active_set->region);
    for (int i = 0; i < formula->wall_count; i++) {
        depths[i] =
            active_set->is_inside[i] ? depth_power(workspace->wall_depths[i].size, exponent) : 0;
    }
    depth_formula_choose(formula->terms, formula->term_count, depths, depths + formula->wall_count,
                         active_set->takes_second);
    for (int i = 0; i < formula->term_count; i++) {
        settle_term(workspace, active_set, i);
    }
    update_active_walls(workspace, ball, active_set, is_start);
}

// Whether the search for walls to hit can take the region back: the ball is clearly out of it.
static bool can_drop_set(workspace *workspace, const ball_state *ball,
                         const active_set *active_set) {
    bool is_clear = !active_set->region->is_watched &&
                    !always_follows(ball, wall_of_set(workspace, active_set, 0)) &&
                    constraint_count(ball) == 0;
    for (int i = 0; is_clear && i < active_set->formula.wall_count; i++) {
        is_clear =
            active_set->is_inside[i] ||
            touch_at(workspace, ball, wall_of_set(workspace, active_set, i), 0, ball->position)
                    .gap > -0.5 * workspace->world->length_tolerance;
    }
    return is_clear;
}

void soft_cross(workspace *workspace, ball_state *ball, active_set *active_set, int i) {
    ball->contacts->just_crossed = wall_of_set(workspace, active_set, i);
    bool was_in = active_set->deep_walls > 0;
    if (active_set->region->is_plain_sum) {
        active_set->is_inside[i] = !active_set->is_inside[i];
        set_weight(workspace, ball, active_set, i, active_set->is_inside[i], false);
    } else if (flip_wall(workspace, active_set, i)) {
        update_active_walls(workspace, ball, active_set, false);
    }
    if (was_in && active_set->deep_walls == 0 && can_drop_set(workspace, ball, active_set)) {
        contacts_drop_set(ball->contacts, active_set);
    }
}

void soft_switch(workspace *workspace, ball_state *ball, active_set *active_set, int term) {
    active_set->takes_second[term] = !active_set->takes_second[term];
    if (pass_up(workspace, active_set, term)) {
        update_active_walls(workspace, ball, active_set, false);
    }
}

bool soft_pass(const workspace *workspace, active_set *active_set, int changed) {
    const term *terms = active_set->formula.terms;
    const bool *deep = active_set->is_deep;
    term own = terms[changed];
    if (own.kind == TERM_WALL &&
        (active_set->leaves[own.first] != changed ||
         active_set->leaves[active_set->formula.wall_count + changed] >= 0)) {
        return false; // its wall has other terms too
    }
    // The change stops at a TERM_MIN whose other part is the smaller, as one that is zero is.
    for (int i = changed; i < active_set->formula.term_count - 1; i = active_set->parents[i]) {
        int parent = active_set->parents[i];
        term t = terms[parent];
        bool is_passed_over = deep[parent] && active_set->takes_second[parent] != (i == t.second);
        if (t.kind == TERM_MIN && (!deep[t.first + t.second - i] || is_passed_over)) {
            bool *flag = own.kind == TERM_WALL ? &active_set->is_inside[own.first]
                                               : &active_set->takes_second[changed];
            *flag = !*flag;
            if (!pass_up(workspace, active_set, changed)) {
                return true;
            }
            *flag = !*flag; // the two parts reach zero together
            pass_up(workspace, active_set, changed);
            return false;
        }
    }
    return false;
}

double soft_strength(workspace *workspace, active_set *active_set, int i) {
    double exponent = region_exponent(workspace->world, active_set->region);
    if (active_set->region->is_plain_sum) {
        return wall_strength(active_set->region->stiffness, exponent);
    }
    flip_wall(workspace, active_set, i);
    weigh_walls(workspace, active_set);
    int weight = workspace->wall_weights[i];
    flip_wall(workspace, active_set, i);
    return wall_strength(weight * active_set->region->stiffness, exponent);
}

static bool is_held_at_center(workspace *workspace, const ball_state *ball,
                              const active_wall *active) {
    body_view view;
    view_ahead(&view, workspace, ball, active->wall->body, INFINITY);
    double distance = norm(add_times(view.position, -view.scale, active->wall->center));
    double speed = norm(add_times(view.velocity, -view.scale_rate, active->wall->center));
    double overlap = ball->radius - view.scale * active->wall->radius;
    double force = overlap < 0 && active->exponent > 1
                       ? 0
                       : wall_force_at(active->stiffness, active->exponent, overlap);
    double pull = force / ball->mass - field_strength(&workspace->scene->field);
    return pull > 0 && distance + 0.5 * speed * speed / pull < PINNED_RADIUS * ball->radius;
}

bool soft_pins(workspace *workspace, const ball_state *ball) {
    for (int i = 0; ball->radius > 0 && i < active_wall_count(ball); i++) {
        const active_wall *active = &ball->contacts->active_walls[i];
        if (wall_is_hollow(active->wall) && is_held_at_center(workspace, ball, active)) {
            return true;
        }
    }
    return false;
}

double ball_wall_potential(workspace *workspace, const ball_state *ball, double ahead,
                           vec2 position) {
    double potential = 0;
    for (int i = 0; i < active_wall_count(ball); i++) {
        const active_wall *active = &ball->contacts->active_walls[i];
        double depth = -touch_at(workspace, ball, active->wall, ahead, position).gap;
        potential += wall_energy_at(active->stiffness, active->exponent, depth);
    }
    return potential;
}
