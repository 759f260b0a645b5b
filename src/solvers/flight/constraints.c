#include "solvers/flight/constraints.h"

#include "solvers/flight/soft.h"

static load present_load(pilot *pilot, const mover *mover) {
    return mover->contacts ? load_at(pilot, mover, 0, mover->position, mover->velocity)
                           : (load){.accel = pilot->scene->gravity};
}

static view present_view(pilot *pilot, const mover *mover, const wall *wall, vec2 accel) {
    view view;
    view_of(&view, pilot, mover, wall->body, 0, mover->position, mover->velocity, accel);
    return view;
}

// A hop at a rate r against an acceleration a is r^2 / 2a high.
static bool is_tiny_hop(const pilot *pilot, double rate, double pull) {
    return pull > 0 && rate * rate <= 2 * pull * pilot->stick_height;
}

bool holds_can_lean(pilot *pilot, const mover *mover, const wall *wall, gap g) {
    if (!is_level(pilot, g) || hold_count(mover) == MOST_HOLDS) {
        return false;
    }
    return hold_count(mover) == 0 ||
           are_independent(
               touch_at(pilot, mover, wall, 0, mover->position).normal,
               touch_at(pilot, mover, mover->contacts->holds[0].wall, 0, mover->position).normal);
}

bool holds_would_stick(pilot *pilot, const mover *mover, const wall *wall, double rate) {
    view view = present_view(pilot, mover, wall, present_load(pilot, mover).accel);
    return is_tiny_hop(pilot, rate, -wall_gap(&view, wall).accel);
}

// A hold lets go only once it pulls by this much, so that it is not taken up again at once.
static double lambda_noise(const pilot *pilot, const load *load) {
    const carom_scene *scene = pilot->scene;
    return 1e-13 * (scene->speed * scene->speed / scene->length + taxicab(load->accel));
}

double holds_margin(const pilot *pilot, const mover *mover, const load *load) {
    double margin = INFINITY;
    for (int i = 0; i < hold_count(mover); i++) {
        double most = mover->contacts->holds[i].strength / mover->mass;
        margin = lesser(margin, lesser(load->lambda[i], most - load->lambda[i]));
    }
    return margin + 2 * lambda_noise(pilot, load);
}

// Whether the present holds all push, and leave the ball clear of a wall that they replace.
static bool can_replace(pilot *pilot, const mover *mover, const wall *replaced) {
    load load = present_load(pilot, mover);
    view view = present_view(pilot, mover, replaced, load.accel);
    double least = lesser(lesser(load.lambda[0], load.lambda[1]), wall_gap(&view, replaced).accel);
    return least >= -lambda_noise(pilot, &load);
}

bool holds_add(pilot *pilot, mover *mover, const wall *wall) {
    if (!contacts_ensure(mover)) {
        return false;
    }
    contacts *contacts = mover->contacts;
    hold old[MOST_HOLDS] = {contacts->holds[0], contacts->holds[1]};
    int old_count = contacts->hold_count;
    vec2 normal = touch_at(pilot, mover, wall, 0, mover->position).normal;
    contacts->holds[0] = (hold){wall, INFINITY};
    for (int i = 0; i < old_count && i < MOST_HOLDS; i++) {
        contacts->holds[1] = old[i];
        contacts->hold_count = 2;
        vec2 other = touch_at(pilot, mover, old[i].wall, 0, mover->position).normal;
        if (are_independent(normal, other) &&
            (old_count == 1 || can_replace(pilot, mover, old[1 - i].wall))) {
            return true;
        }
    }
    contacts->hold_count = 1;
    return true;
}

double holds_seat(pilot *pilot, const mover *mover, double ahead, mover_state *state) {
    int count = mover->contacts->hold_count;
    touch touches[MOST_HOLDS] = {0};
    double shifts[MOST_HOLDS] = {0};
    double kicks[MOST_HOLDS] = {0};
    double amounts[MOST_HOLDS] = {0};
    for (int i = 0; i < count; i++) {
        touches[i] = touch_at(pilot, mover, mover->contacts->holds[i].wall, ahead, state->position);
        shifts[i] = -touches[i].gap;
        kicks[i] = touches[i].speed - dot(touches[i].normal, state->velocity);
    }
    state->position = add_normals(state->position, count, touches, shifts, amounts);
    state->velocity = add_normals(state->velocity, count, touches, kicks, amounts);
    double removed = 0;
    for (int i = 0; i < count; i++) {
        state->work += mover->mass * amounts[i] * touches[i].speed;
        removed += 0.5 * mover->mass * amounts[i] * kicks[i];
    }
    return removed;
}

// The engagement that a soft wall belongs to, and the wall's place in it.
static engagement *find_soft_wall(const pilot *pilot, const mover *mover, const wall *wall,
                                  int *place) {
    engagement *engagement = engagement_with(mover, &pilot->world->regions[wall->region]);
    *place = 0;
    while (engaged_wall(pilot, engagement, *place) != wall) {
        ++*place;
    }
    return engagement;
}

// Whether hold i has been knocked loose, slid off, or begun to pull.
static bool has_come_loose(pilot *pilot, const mover *mover, const load *load, int i) {
    const hold *hold = &mover->contacts->holds[i];
    view view = present_view(pilot, mover, hold->wall, load->accel);
    double rate =
        denoised(wall_gap(&view, hold->wall).rate, 16 * view.rate_noise + 2 * idle_rate(pilot));
    if (rate != 0 && !is_tiny_hop(pilot, rate, 2 * load->lambda[i])) {
        return true;
    }
    if (hold->wall->region < 0 && !acts_endless(pilot, hold->wall) &&
        wall_excess(hold->wall, view.position, view.scale) > 2 * slack_at(pilot, mover->position)) {
        return true;
    }
    return hold->strength == 0 || load->lambda[i] < -lambda_noise(pilot, load);
}

// Lets go of one hold, if any must go.
static bool drop_one(pilot *pilot, mover *mover) {
    contacts *contacts = mover->contacts;
    if (contacts->hold_count == 2 &&
        !are_independent(
            touch_at(pilot, mover, contacts->holds[0].wall, 0, mover->position).normal,
            touch_at(pilot, mover, contacts->holds[1].wall, 0, mover->position).normal)) {
        contacts_drop_hold(contacts, 1);
        return true;
    }
    load load = present_load(pilot, mover);
    for (int i = 0; i < contacts->hold_count; i++) {
        hold *hold = &contacts->holds[i];
        int place = 0;
        engagement *soft =
            hold->wall->region >= 0 ? find_soft_wall(pilot, mover, hold->wall, &place) : NULL;
        hold->strength = soft ? soft_strength(pilot, soft, place) : INFINITY;
        if (has_come_loose(pilot, mover, &load, i)) {
            contacts_drop_hold(contacts, i);
            return true;
        }
        if (soft && load.lambda[i] > hold->strength / mover->mass + lambda_noise(pilot, &load)) {
            contacts_drop_hold(contacts, i);
            soft_cross(pilot, mover, soft, place);
            return true;
        }
    }
    return false;
}

void holds_review(pilot *pilot, mover *mover) {
    while (drop_one(pilot, mover)) {
        if (mover->contacts->hold_count == 0) {
            return;
        }
    }
    mover_state state = {mover->position, mover->velocity, mover->work};
    double removed = holds_seat(pilot, mover, 0, &state);
    // Inelastic hops would have lost it. Between elastic walls it is an error, and shows as drift.
    mover->lost += pilot->scene->wall_restitution < 1 ? removed : 0;
    mover->position = state.position;
    mover->velocity = state.velocity;
    mover->work = state.work;
}
