#include "solvers/flight/surfaces.h"

#include "physics/refraction.h"
#include "physics/scattering.h"
#include "solvers/flight/active_sets.h"
#include "solvers/flight/bounce.h"
#include "solvers/flight/constraints.h"
#include "solvers/flight/notify.h"
#include "solvers/flight/pressure.h"
#include "solvers/flight/tangents.h"

#include <stdlib.h>
#include <string.h>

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

// At a corner, what lies beyond a face is undefined. The ray is taken to meet it just beside.
static void keep_off_corners(workspace *workspace, ball_state *ball, const wall *wall) {
    double step = GLASS_CORNER * length_tolerance_at(workspace, ball->position);
    if (wall_has_ends(wall) && wall_excess(wall, ball->position, 1) > -0.5 * step) {
        bool is_at_start =
            norm(sub(ball->position, wall->from)) < norm(sub(ball->position, wall->to));
        vec2 beside = add_times(ball->position, is_at_start ? -step : step,
                                left_of(wall_normal_at(wall, ball->position)));
        if (kinematics_blocker(workspace->kinematics, ball->time.high, beside, 0, true) < 0) {
            ball->position = beside;
        }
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

bool meet_surface(workspace *workspace, ball_state *ball, const wall *wall) {
    const surface *surface = surface_of(workspace->scene, wall);
    if (surface->gate && gate_admits(workspace, ball, wall)) {
        return go_through_gate(workspace->world, ball, wall);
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

void search_surfaces(search *search) {
    search_passages(search);
    if (search->workspace->glued_count > 0) {
        search_glued_edges(search);
    }
    search_openings(search);
}
