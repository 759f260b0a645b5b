#include "solvers/flight/surfaces.h"

#include "geometry/clearance.h"
#include "physics/refraction.h"
#include "physics/scattering.h"
#include "solvers/flight/active_sets.h"
#include "solvers/flight/bounce.h"
#include "solvers/flight/constraints.h"
#include "solvers/flight/flight.h"
#include "solvers/flight/notify.h"
#include "solvers/flight/pressure.h"
#include "solvers/flight/tangents.h"

#include <stdlib.h>
#include <string.h>

#define GATE_STEP 0.01 // radii: the least way between looks at a ball that is nearly through

static void enter_medium(const workspace *workspace, ball_state *ball, double index) {
    ball->surfaces->index = index;
    ball->mass = mass_in_glass(workspace->scene->balls[ball->number].mass, index);
}

bool surfaces_start(workspace *workspace, ball_state *ball) {
    const carom_scene *scene = workspace->scene;
    if (surfaces_only_reflect(&scene->surfaces)) {
        return true;
    }
    random_stream saved = {scene->balls[ball->number].stream};
    if (!ball->surfaces &&
        !surfaces_copy(
            ball,
            &(surface_state){.chance = saved.state ? saved : ball_stream(scene, ball->number)})) {
        return false;
    }
    ball->surfaces->passing.count = 0;
    // A ray that starts on a face is in the medium that it heads into.
    double reach = GLASS_PROBE * length_tolerance_at(workspace, ball->position);
    vec2 heading = taxicab(ball->velocity) > 0 ? unit(ball->velocity) : ball->velocity;
    vec2 ahead = add_times(ball->position, reach, heading);
    enter_medium(workspace, ball, scene_index_at(scene, workspace->kinematics, ahead));
    return true;
}

bool ball_resume(ball_state *ball, const ball_reading *reading, carom_error *error) {
    ball->work = reading->work;
    ball->push = reading->push;
    ball->is_out = reading->is_out;
    return surfaces_copy(ball, reading->surfaces) || out_of_memory(error);
}

bool surfaces_copy(ball_state *ball, const surface_state *state) {
    surfaces_free(ball);
    ball->surfaces = state ? malloc(sizeof *state) : NULL;
    if (!ball->surfaces) {
        return !state;
    }
    surface_state *copy = ball->surfaces;
    *copy = *state;
    memset(&copy->passing, 0, sizeof copy->passing);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a list of pointers
    if (!list_reserve(copy->passing, state->passing.count)) {
        return false;
    }
    for (size_t i = 0; i < state->passing.count; i++) {
        copy->passing.items[copy->passing.count++] = state->passing.items[i];
    }
    return true;
}

void surfaces_free(ball_state *ball) {
    if (ball->surfaces) {
        free(ball->surfaces->passing.items);
        free(ball->surfaces);
        ball->surfaces = NULL;
    }
}

static void let_go(ball_state *ball) {
    if (ball->contacts) {
        contacts_clear(ball->contacts);
    }
}

static void add_push(workspace *workspace, ball_state *ball, const wall *wall, vec2 kick) {
    if (is_room_wall(workspace->scene, wall)) {
        ball->push +=
            ball->mass * dot(kick, touch_at(workspace, ball, wall, 0, ball->position).normal);
    }
}

static void absorb(workspace *workspace, ball_state *ball, const wall *wall) {
    surface_state *state = ball->surfaces;
    state->exit.wall = wall;
    state->exit.time = ball->time.high;
    state->exit.velocity = ball->velocity;
    state->exit.energy = ball_energy(&workspace->scene->field, ball->mass, ball->position,
                                     ball->velocity, ball->time.high) +
                         ball_wall_potential(workspace, ball, 0, ball->position);
    record_event(workspace, ball, CAROM_ABSORB, wall, false, ball->velocity);
    add_push(workspace, ball, wall, times(-1, ball->velocity));
    let_go(ball);
    ball->velocity = (vec2){0, 0};
    ball->is_out = true;
}

static bool wrap(workspace *workspace, ball_state *ball, const wall *wall) {
    if (ball->tangents) {
        tangents_delay(ball, wall->normal);
    }
    vec2 shift = surface_of(workspace->scene, wall)->shift;
    ball->work +=
        wrap_work(&workspace->scene->field, ball->mass, ball->position, shift, ball->time.high);
    wrap_round(ball, shift);
    record_event(workspace, ball, CAROM_WRAP, wall, false, ball->velocity);
    let_go(ball);
    return workspace->world->region_count == 0 || active_sets_start(workspace, ball);
}

// A ball with no speed to leave at comes to rest, as on a mirror.
static bool scatter(workspace *workspace, ball_state *ball, const wall *wall) {
    const surface *surface = surface_of(workspace->scene, wall);
    touch touch = touch_at(workspace, ball, wall, 0, ball->position);
    pose pose = kinematics_pose(workspace->kinematics, wall->body, ball->time, 0);
    vec2 carried =
        rotate(touch.normal,
               (vec2){touch.speed, cross(touch.normal, pose_velocity_at(&pose, ball->position))});
    vec2 incoming = ball->velocity;
    vec2 before = sub(incoming, carried);
    double rate = lesser(dot(touch.normal, before), 0);
    wall_impact impact = reflection(ball->mass, touch.normal, rate, 0, surface->restitution);
    double speed = norm(add(before, impact.kick));
    random_stream *chance = &ball->surfaces->chance;
    vec2 after;
    if (surface->law == SURFACE_THERMAL) {
        after = thermal_velocity(chance, touch.normal, surface->temperature, ball->mass);
        ball->surfaces->heat += scattering_heat(ball->mass, before, after);
    } else if (is_too_fast_to_stick(workspace, incoming, speed)) {
        after = lambert_velocity(chance, touch.normal, speed);
    } else {
        return bounce_off(workspace, ball, wall);
    }
    if (has_overshot(workspace, ball->position, &touch)) {
        ball->position = add_times(ball->position, -touch.gap, touch.normal);
    }
    ball->velocity = add(carried, after);
    add_push(workspace, ball, wall, sub(after, before));
    ball->work += scattering_work(ball->mass, carried, before, after);
    ball->lost += impact.lost;
    ball->last_mirror = (int)(wall - workspace->world->walls);
    record_event(workspace, ball, CAROM_BOUNCE, wall, true, incoming);
    return true;
}

static bool go_through(ball_state *ball, const wall *wall) {
    surface_state *state = ball->surfaces;
    for (int i = constraint_count(ball) - 1; i >= 0; i--) {
        if (ball->contacts->constraints[i].whole == wall) {
            contacts_drop_constraint(ball->contacts, i);
        }
    }
    ball->last_mirror = -1;
    // NOLINTNEXTLINE(bugprone-sizeof-expression)
    if (!list_reserve(state->passing, 1)) {
        return false;
    }
    state->passing.items[state->passing.count++] = wall;
    return true;
}

// At a corner, what lies beyond a face is undefined. The ray is taken to meet it just beside.
static void keep_off_corners(workspace *workspace, ball_state *ball, const wall *wall) {
    double step = GLASS_CORNER * length_tolerance_at(workspace, ball->position);
    if (wall_has_ends(wall) && wall_excess(wall, ball->position, 1) > -0.5 * step) {
        bool is_at_start =
            norm(sub(ball->position, wall->from)) < norm(sub(ball->position, wall->to));
        ball->position = add_times(ball->position, is_at_start ? -step : step,
                                   left_of(wall_normal_at(wall, ball->position)));
    }
}

// The index just beyond a face. Where a mirror lies against it, the ray stays in its medium.
static double index_beyond(workspace *workspace, const ball_state *ball, vec2 normal) {
    const periodic_cell *cell = &workspace->scene->surfaces.cell;
    double depth = GLASS_PROBE * length_tolerance_at(workspace, ball->position);
    vec2 probe = add_times(ball->position, -depth, normal);
    for (int i = 0; i < cell->edge_count; i++) {
        double gap = dot(cell->edges[i].normal, probe) - cell->edges[i].offset;
        probe = gap < 0 && gap > -2 * depth ? add(probe, cell->edges[i].shift) : probe;
    }
    return kinematics_blocker(workspace->kinematics, ball->time.high, probe, 2 * depth, true) >= 0
               ? ball->surfaces->index
               : scene_index_at(workspace->scene, workspace->kinematics, probe);
}

// Glass that touches has two faces in one place. At the second the index changes no more.
static bool refract(workspace *workspace, ball_state *ball, const wall *wall) {
    keep_off_corners(workspace, ball, wall);
    vec2 normal = wall_normal_at(wall, ball->position);
    vec2 incoming = ball->velocity;
    double index = index_beyond(workspace, ball, normal);
    double ratio = ball->surfaces->index / index;
    if (ratio == 1) {
        return go_through(ball, wall);
    }
    // A ray along a tangent dips in only by the rounding of the face, and could never get out
    // again.
    double cosine = dot(normal, unit(incoming));
    bool grazes = cosine * cosine < GLASS_PROBE * length_tolerance_at(workspace, ball->position) *
                                        wall_curvature(wall, ball->position);
    if (grazes || refracted_cosine(normal, incoming, ratio) == 0 ||
        (surface_of(workspace->scene, wall)->has_fresnel &&
         random_between(&ball->surfaces->chance, 0, 1) < reflectance(normal, incoming, ratio))) {
        return bounce_off(workspace, ball, wall);
    }
    if (ball->tangents) {
        tangents_refract(workspace, ball, wall, ratio);
    }
    ball->velocity = refraction(normal, incoming, ratio);
    enter_medium(workspace, ball, index);
    record_event(workspace, ball, CAROM_REFRACT, wall, false, incoming);
    return go_through(ball, wall);
}

// A disc that lies across one edge of a gate goes through its other edges too.
static bool is_in_gate(workspace *workspace, const ball_state *ball, const wall *wall) {
    double gap = touch_at(workspace, ball, wall, 0, ball->position).gap;
    return passes_surface(ball->surfaces, wall) ||
           (ball->radius > 0 && gap < -GATE_OVERLAP * ball->radius);
}

// A disc that comes in by a corner is then across the faces too, and never meets them. An edge's
// two corners and two faces lie side by side among the walls.
static bool go_through_gate(const world *world, ball_state *ball, const wall *wall) {
    bool ok = go_through(ball, wall);
    ptrdiff_t own = wall - world->walls;
    for (ptrdiff_t i = own > 3 ? own - 3 : 0;
         ball->radius > 0 && i <= own + 3 && i < world->wall_count; i++) {
        const struct wall *other = &world->walls[i];
        if (other->number == wall->number && !passes_wall(ball->surfaces, other)) {
            ok = ok && go_through(ball, other);
        }
    }
    return ok;
}

bool meet_surface(workspace *workspace, ball_state *ball, const wall *wall) {
    const surface *surface = surface_of(workspace->scene, wall);
    if (surface->gate) {
        review_passages(workspace, ball);
        if (is_in_gate(workspace, ball, wall)) {
            return go_through_gate(workspace->world, ball, wall);
        }
        if (gate_is_open(surface, ball->time.high, ball->position, ball->velocity)) {
            record_event(workspace, ball, CAROM_PASS, wall, false, ball->velocity);
            return go_through_gate(workspace->world, ball, wall);
        }
    }
    switch (surface->law) {
    case SURFACE_MIRROR:
        return bounce_off(workspace, ball, wall);
    case SURFACE_ABSORB:
        absorb(workspace, ball, wall);
        return true;
    case SURFACE_DIFFUSE:
    case SURFACE_THERMAL:
        return scatter(workspace, ball, wall);
    case SURFACE_PERIODIC:
        return wrap(workspace, ball, wall);
    case SURFACE_GLASS:
        return refract(workspace, ball, wall);
    }
    UNREACHABLE();
}

// How much farther from the wall the ball must get to be clear of both its faces.
static double depth_in_passage(workspace *workspace, const ball_state *ball, const wall *wall) {
    pose pose = kinematics_pose(workspace->kinematics, wall->body, ball->time, 0);
    return ball->radius + 3 * SEGMENT_SKIN * length_tolerance_at(workspace, ball->position) -
           pose.scale *
               wall_distance_at(wall, pose_to_body(&pose, ball->position), ball->time.high);
}

void review_passages(workspace *workspace, ball_state *ball) {
    surface_state *state = ball->surfaces;
    for (size_t i = state->passing.count; i-- > 0;) {
        if (depth_in_passage(workspace, ball, state->passing.items[i]) < 0) {
            state->passing.items[i] = state->passing.items[--state->passing.count];
        }
    }
}

// A straight flight cannot come back to a still face, though it may reach the far side of a gate
// that is curved.
static void search_passage(search *search, const wall *wall) {
    const ball_state *ball = search->ball;
    const carom_scene *scene = search->workspace->scene;
    if (wall->body == STILL_BODY && taxicab(ball->flight.accel) + ball->flight.jerk == 0 &&
        (wall_is_straight(wall) || !surface_of(scene, wall)->gate)) {
        return;
    }
    const body_view *view = search_view(search, wall->body);
    double size = taxicab(view->position) / view->scale;
    double way = depth_in_passage(search->workspace, ball, wall) +
                 GATE_STEP * greater(ball->radius, 1e-3 * scene->length);
    double speed = norm(view->velocity) + fabs(view->scale_rate) * size;
    double accel =
        isinf(view->horizon) ? norm(view->accel) : view->most_accel + view->most_scale[1] * size;
    search_stop_at(search, time_to_cover(way, speed, INFINITY, accel));
}

// A disc goes round when its centre reaches the edge, which no search for its rim can see.
static void search_glued_edges(search *search) {
    const workspace *workspace = search->workspace;
    const body_view *view = search_view(search, STILL_BODY);
    for (int i = 0; i < workspace->glued_count; i++) {
        const wall *wall = &workspace->world->walls[workspace->glued[i]];
        gap g = line_gap(view, wall->normal, wall->offset, 0);
        if (g.rate < 0 || g.accel < 0 || g.jerk > 0) {
            safe_step step =
                gap_step(g, search->ball->flight.duration, 0.25 * search->length_tolerance);
            search_offer(search, step, END_HITS, workspace->glued[i], 0);
        }
    }
}

// A function whose second derivative is at most b strays from its chord by b h^2 / 8.
static interval range_between(double first, double last, double stray) {
    return (interval){lesser(first, last) - stray, greater(first, last) + stray, false};
}

static bool may_open_between(const ball_state *ball, const surface *gate, const double ahead[2],
                             const flight_point ends[2]) {
    double chord = 0.125 * (ahead[1] - ahead[0]) * (ahead[1] - ahead[0]);
    double swerve = chord * ball->flight.jerk;
    vec2 sag = add_times((vec2){swerve * ahead[1], swerve * ahead[1]}, chord,
                         (vec2){fabs(ball->flight.accel.x), fabs(ball->flight.accel.y)});
    return gate_may_open(gate,
                         range_between(instant_after(ball->time, ahead[0]).high,
                                       instant_after(ball->time, ahead[1]).high, 0),
                         range_between(ends[0].position.x, ends[1].position.x, sag.x),
                         range_between(ends[0].position.y, ends[1].position.y, sag.y),
                         range_between(ends[0].velocity.x, ends[1].velocity.x, swerve),
                         range_between(ends[0].velocity.y, ends[1].velocity.y, swerve));
}

// A ball that rests on a gate touches it all the time. Interval bounds show that it stays shut for
// a step, and bisection finds where they do not. A formula that lingers on its own threshold has
// no such bounds, so the step that is taken on trust grows each time that it is needed.
static void search_opening(search *search, const wall *wall) {
    workspace *workspace = search->workspace;
    const ball_state *ball = search->ball;
    const surface *gate = surface_of(workspace->scene, wall);
    double time_scale = workspace->world->plan.time_scale;
    search_stop_at(search, time_scale);
    double finest = DBL_EPSILON * (ball->time.high + time_scale);
    double trusted = finest;
    double late = ball->flight.duration;
    bool opens = gate_is_open(gate, ball->time.high, ball->position, ball->velocity);
    double ahead[2] = {0};
    flight_point ends[2] = {flight_state(workspace, ball, 0)};
    double step = late = opens ? 0 : late;
    while (late - ahead[0] > finest) {
        step = lesser(step, (opens ? 0.5 : 1) * (late - ahead[0]));
        ahead[1] = ahead[0] + step;
        ends[1] = flight_state(workspace, ball, ahead[1]);
        bool is_doubtful = may_open_between(ball, gate, ahead, ends);
        if (gate_is_open(gate, instant_after(ball->time, ahead[1]).high, ends[1].position,
                         ends[1].velocity)) {
            opens = true;
            late = ahead[1];
        } else if (is_doubtful && step > trusted) {
            step *= 0.5;
        } else {
            trusted = lesser(is_doubtful ? 4 * trusted : trusted, GATE_WATCH * time_scale);
            ahead[0] = ahead[1];
            ends[0] = ends[1];
            step *= 2;
        }
    }
    if (opens) {
        search_offer(search, (safe_step){late, true}, END_HITS,
                     (int)(wall - workspace->world->walls), 0);
    }
}

void search_surfaces(search *search) {
    const ball_state *ball = search->ball;
    const workspace *workspace = search->workspace;
    for (size_t i = 0; i < ball->surfaces->passing.count; i++) {
        search_passage(search, ball->surfaces->passing.items[i]);
    }
    if (workspace->glued_count > 0) {
        search_glued_edges(search);
    }
    for (int i = 0; i < constraint_count(ball); i++) {
        if (surface_of(workspace->scene, ball->contacts->constraints[i].wall)->gate) {
            search_opening(search, ball->contacts->constraints[i].whole);
        }
    }
}
