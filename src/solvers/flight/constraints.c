#include "solvers/flight/constraints.h"

#include "solvers/flight/bends.h"
#include "solvers/flight/bounce.h"
#include "solvers/flight/flight.h"
#include "solvers/flight/joints.h"
#include "solvers/flight/soft.h"

static load present_load(workspace *workspace, const ball_state *ball) {
    return load_at(workspace, ball, 0, ball->position, ball->velocity);
}

static body_view present_view(workspace *workspace, const ball_state *ball, const wall *wall,
                              vec2 accel) {
    body_view view;
    view_of(&view, workspace, ball, wall->body, 0, ball->position, ball->velocity, accel);
    return view;
}

// Inelastic collisions can leave a disc with a hop of any faintness, which elastic walls never end.
// Under drag or friction, hops grow ever fainter and more frequent.
static bool has_faint_hops(const carom_scene *scene) {
    return field_dissipates(&scene->field) ||
           (scene->wall_restitution == 1 && scene->ball_restitution < 1 &&
            scene_has_collisions(scene));
}

// A hop at a rate r against an acceleration a is r^2 / 2a high.
static bool is_tiny_hop(const workspace *workspace, double rate, double pull) {
    double height = has_faint_hops(workspace->scene) ? FAINT_GAP * workspace->scene->length : 0;
    height = greater(height, STICK_HEIGHT * workspace->world->length_tolerance);
    return pull > 0 && rate * rate <= 2 * pull * height;
}

bool constraints_can_rest(workspace *workspace, const ball_state *ball, const wall *wall, gap g) {
    if (!is_level(workspace, g) || constraint_count(ball) == MOST_CONSTRAINTS ||
        surface_of(workspace->scene, wall)->law == SURFACE_PERIODIC) {
        return false;
    }
    vec2 normal = touch_at(workspace, ball, wall, 0, ball->position).normal;
    if (ball->flight.grip == GRIP_STICKS && dot(present_load(workspace, ball).borne, normal) > 0) {
        return false; // only friction keeps it there
    }
    return constraint_count(ball) == 0 ||
           are_independent(normal, touch_at(workspace, ball, ball->contacts->constraints[0].wall, 0,
                                            ball->position)
                                       .normal);
}

bool constraints_would_stick(workspace *workspace, const ball_state *ball, const wall *wall,
                             double rate) {
    body_view view = present_view(workspace, ball, wall, present_load(workspace, ball).accel);
    return is_tiny_hop(workspace, rate, -wall_gap(&view, wall).accel);
}

// A constraint lets go only once it pulls by this much, so that it is not taken up again at once.
static double lambda_noise(const workspace *workspace, const load *load) {
    const carom_scene *scene = workspace->scene;
    return LEAST_PULL * (scene->speed * scene->speed / scene->length + taxicab(load->accel));
}

double constraints_margin(const workspace *workspace, const ball_state *ball, const load *load) {
    double margin = INFINITY;
    for (int i = 0; i < constraint_count(ball); i++) {
        double most = ball->contacts->constraints[i].strength / ball->mass;
        margin = lesser(margin, lesser(load->lambda[i], most - load->lambda[i]));
    }
    return margin + 2 * lambda_noise(workspace, load);
}

bool constraints_meet_again(workspace *workspace, const ball_state *ball, double ahead,
                            const flight_point *state) {
    const wall *side = free_side(ball);
    if (!side || ball->flight.duration == 0) { // the second is the flight to that hit
        return false;
    }
    pose pose = kinematics_pose(workspace->kinematics, side->body, ball->time, ahead);
    double gap =
        pose.scale * wall_distance_at(side, pose_to_body(&pose, state->position), pose.time) -
        ball->radius;
    // Deeper than the side that holds it, so that this is the one that it hits.
    double held =
        touch_at(workspace, ball, ball->contacts->constraints->wall, ahead, state->position).gap;
    if (gap > held - 2 * length_tolerance_at(workspace, state->position)) {
        return false;
    }
    touch touch = touch_at(workspace, ball, side, ahead, state->position);
    return dot(touch.normal, state->velocity) < touch.speed;
}

void constraints_measure_jerk(workspace *workspace, ball_state *ball, const load *load,
                              double free_jerk, double limit) {
    flight *flight = &ball->flight;
    double accels = taxicab(load->accel) + fabs(load->lambda[0]) + fabs(load->lambda[1]);
    double most = lesser(SLIDE_CHANGE * accels,
                         greater(constraints_margin(workspace, ball, load), LEAST_MARGIN * accels));
    enum { LEAST_GAIN = 16, SPARE = 8 };
    double steepest = 0;
    double time = 0;
    // The first looks are well within the flight, since the wall may end before it does.
    for (double next = flight->duration / LEAST_GAIN;
         next > 0 && next <= limit && LEAST_GAIN * flight->duration <= limit;
         next *= next < flight->duration ? 4 : 2) {
        flight_point state = parabola(ball, load->accel, next);
        struct load later = load_at(workspace, ball, next, state.position, state.velocity);
        double change = taxicab(sub(later.accel, load->accel));
        if (!(change + fabs(later.lambda[0] - load->lambda[0]) +
                  fabs(later.lambda[1] - load->lambda[1]) <
              most)) {
            break;
        }
        steepest = greater(change / next, steepest);
        time = next;
    }
    if (time > 0 && time >= LEAST_GAIN * flight->duration) {
        flight->duration = time;
        flight->jerk = free_jerk + SPARE * steepest +
                       SLIDE_CHANGE * (taxicab(load->accel) + lambda_noise(workspace, load)) / time;
    }
}

// Whether the present constraints all push, and leave the ball clear of a wall that they replace.
static bool can_replace(workspace *workspace, const ball_state *ball, const wall *replaced) {
    load load = present_load(workspace, ball);
    body_view view = present_view(workspace, ball, replaced, load.accel);
    double least = lesser(lesser(load.lambda[0], load.lambda[1]), wall_gap(&view, replaced).accel);
    return least >= -lambda_noise(workspace, &load);
}

bool constraints_add(workspace *workspace, ball_state *ball, const wall *wall) {
    if (!contacts_ensure(ball)) {
        return false;
    }
    contacts *contacts = ball->contacts;
    constraint old[MOST_CONSTRAINTS] = {contacts->constraints[0], contacts->constraints[1]};
    int old_count = contacts->constraint_count;
    const struct wall *part =
        is_constrained_by(ball, wall) && free_side(ball) ? free_side(ball) : wall;
    vec2 normal = touch_at(workspace, ball, part, 0, ball->position).normal;
    contacts->constraints[0] = (constraint){part, wall, INFINITY};
    for (int i = 0; i < old_count && i < MOST_CONSTRAINTS; i++) {
        contacts->constraints[1] = old[i];
        contacts->constraint_count = 2;
        vec2 other = touch_at(workspace, ball, old[i].wall, 0, ball->position).normal;
        if (are_independent(normal, other) &&
            (old_count == 1 || can_replace(workspace, ball, old[1 - i].wall))) {
            return true;
        }
    }
    contacts->constraint_count = 1;
    return true;
}

double constraints_seat(workspace *workspace, const ball_state *ball, double ahead,
                        flight_point *state) {
    int count = ball->contacts->constraint_count;
    touch touches[MOST_CONSTRAINTS] = {0};
    double shifts[MOST_CONSTRAINTS] = {0};
    double kicks[MOST_CONSTRAINTS] = {0};
    double amounts[MOST_CONSTRAINTS] = {0};
    for (int i = 0; i < count; i++) {
        touches[i] =
            touch_at(workspace, ball, ball->contacts->constraints[i].wall, ahead, state->position);
        shifts[i] = -touches[i].gap;
        kicks[i] = touches[i].speed - dot(touches[i].normal, state->velocity);
    }
    // A point in a cusp stays just short of its tip, where the walls could not hold it.
    bool is_in_cusp = count == 2 && norm(add(touches[0].normal, touches[1].normal)) <= CUSP_SINE;
    state->position =
        add_normals(state->position, is_in_cusp ? 1 : count, touches, shifts, amounts);
    state->velocity = add_normals(state->velocity, count, touches, kicks, amounts);
    double removed = 0;
    for (int i = 0; i < count; i++) {
        state->work += ball->mass * amounts[i] * touches[i].speed;
        removed += 0.5 * ball->mass * amounts[i] * kicks[i];
    }
    return removed;
}

// The active set that a soft wall belongs to, and the wall's place in it.
static active_set *find_soft_wall(const workspace *workspace, const ball_state *ball,
                                  const wall *wall, int *place) {
    active_set *active_set = active_set_with(ball, &workspace->world->regions[wall->region]);
    *place = 0;
    while (wall_of_set(workspace, active_set, *place) != wall) {
        ++*place;
    }
    return active_set;
}

// The rate at which the ball hops on constraint i.
static double hop_rate(workspace *workspace, const ball_state *ball, int i) {
    const wall *wall = ball->contacts->constraints[i].wall;
    body_view view = present_view(workspace, ball, wall, (vec2){0, 0});
    return denoised(wall_gap(&view, wall).rate, 16 * view.rate_noise + 2 * idle_rate(workspace));
}

// What would bring the ball back down on constraint i, if that alone let go. It is 0 where ending
// the hop would drive the ball into a wall that it has just met, or one that does not hold it.
static double hop_pull(workspace *workspace, const ball_state *ball, const load *load, int i) {
    const constraint *held = ball->contacts->constraints;
    bool is_pair = constraint_count(ball) == 2;
    const wall *other = is_pair ? held[1 - i].wall : free_side(ball);
    other = other || ball->last_mirror < 0 ? other : &workspace->world->walls[ball->last_mirror];
    if (!other || other == held[i].wall) {
        return load->lambda[i];
    }
    vec2 normal = touch_at(workspace, ball, held[i].wall, 0, ball->position).normal;
    touch beside = touch_at(workspace, ball, other, 0, ball->position);
    double sine = cross(normal, beside.normal);
    if (is_pair) {
        return load->lambda[1 - i] < -lambda_noise(workspace, load) ? 0
                                                                    : load->lambda[i] * sine * sine;
    }
    bool is_at_bend =
        fabs(beside.gap) <= STALL_LENGTH * length_tolerance_at(workspace, ball->position) &&
        dot(normal, beside.normal) > 0 && are_independent(normal, beside.normal);
    return is_at_bend ? 0 : load->lambda[i];
}

// Whether it has been knocked loose, or begun to pull. One that the ball is leaving goes first.
static bool has_come_loose(workspace *workspace, const ball_state *ball, const load *load, int i) {
    double rate = hop_rate(workspace, ball, i);
    if (rate != 0 &&
        !is_tiny_hop(workspace, rate,
                     2 * (rate > 0 ? hop_pull(workspace, ball, load, i) : load->lambda[i]))) {
        return true;
    }
    return ball->contacts->constraints[i].strength == 0 ||
           (load->lambda[i] < -lambda_noise(workspace, load) &&
            !(constraint_count(ball) == 2 && hop_rate(workspace, ball, 1 - i) > 0));
}

static void hit_at_once(const workspace *workspace, ball_state *ball, const wall *wall) {
    ball->flight.duration = 0;
    ball->flight.ending = END_HITS;
    ball->flight.target = (int)(wall - workspace->world->walls);
}

// A ball that slides off a mirror's end meets at once any other kind of surface that goes on from
// there. Otherwise a point is lifted, so that it lands on whatever does.
static bool slides_off(workspace *workspace, ball_state *ball, const wall *wall) {
    if (wall->region >= 0 || acts_endless(workspace->world, wall) ||
        excess_at(workspace, ball, wall, ball->position) <=
            2 * length_tolerance_at(workspace, ball->position)) {
        return false;
    }
    vec2 normal = touch_at(workspace, ball, wall, 0, ball->position).normal;
    const struct wall *next = ball->surfaces ? wall_slid_onto(workspace, ball, normal) : NULL;
    if (next && !surface_only_reflects(surface_of(workspace->scene, next))) {
        hit_at_once(workspace, ball, next);
    } else if (ball->radius == 0) {
        ball->position = lifted_over_joint(workspace, ball->position, normal);
    }
    return true;
}

// Lets go of one constraint, if any must go.
static bool drop_one(workspace *workspace, ball_state *ball) {
    contacts *contacts = ball->contacts;
    if (contacts->constraint_count == 2 &&
        !are_independent(
            touch_at(workspace, ball, contacts->constraints[0].wall, 0, ball->position).normal,
            touch_at(workspace, ball, contacts->constraints[1].wall, 0, ball->position).normal)) {
        contacts_drop_constraint(contacts, 1);
        return true;
    }
    load load = present_load(workspace, ball);
    for (int i = 0; i < contacts->constraint_count; i++) {
        constraint *constraint = &contacts->constraints[i];
        int place = 0;
        active_set *soft = constraint->wall->region >= 0
                               ? find_soft_wall(workspace, ball, constraint->wall, &place)
                               : NULL;
        constraint->strength = soft ? soft_strength(workspace, soft, place) : INFINITY;
        if (has_come_loose(workspace, ball, &load, i) ||
            slides_off(workspace, ball, constraint->wall)) {
            contacts_drop_constraint(contacts, i);
            return true;
        }
        if (soft &&
            load.lambda[i] > constraint->strength / ball->mass + lambda_noise(workspace, &load)) {
            contacts_drop_constraint(contacts, i);
            soft_cross(workspace, ball, soft, place);
            return true;
        }
    }
    return false;
}

void constraints_review(workspace *workspace, ball_state *ball) {
    ball->contacts->last.is_known = false;
    do {
        if (constraint_count(ball) == 0) {
            return;
        }
        bends_review(workspace, ball);
    } while (drop_one(workspace, ball));
    flight_point state = {ball->position, ball->velocity, ball->work, 0};
    if (constraints_meet_again(workspace, ball, 0, &state)) {
        hit_at_once(workspace, ball, ball->contacts->constraints->whole);
        return;
    }
    double removed = constraints_seat(workspace, ball, 0, &state);
    // Inelastic hops would have lost it. Between elastic walls it is an error, and shows as drift.
    ball->lost +=
        workspace->scene->surfaces.least_restitution < 1 || has_faint_hops(workspace->scene)
            ? removed
            : 0;
    ball->position = state.position;
    ball->velocity = state.velocity;
    ball->work = state.work;
}
