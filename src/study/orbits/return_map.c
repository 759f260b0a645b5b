#include "study/orbits/return_map.h"

#include "base/error.h"
#include "solvers/flight/tangents.h"

#include <stdlib.h>

enum { MOST_FLIGHTS = 4000, LONGEST_LEG = 100 }; // of a leg; the second in crossings of the scene

#define NODE_SHARE 0.382 // not a half, where a symmetric flight has its apex or a glued edge

static bool has_timed_gate(const carom_scene *scene) {
    bool is_timed = false;
    for (size_t i = 0; i < scene->surfaces.count; i++) {
        const surface *one = &scene->surfaces.items[i];
        is_timed |= one->gate && tape_reads(one->gate, 0);
    }
    return is_timed;
}

static const char *obstacle_to_orbits(const carom_scene *scene) {
    return scene_has_collisions(scene)     ? "discs that collide; keep one of them"
           : scene->solver == SOLVER_RELAX ? "the relax solver, which takes time steps"
           : scene->surfaces.is_random
               ? "random surfaces (surface: diffuse, temperature or fresnel)"
           : has_timed_gate(scene) ? "a transmit that depends on t"
           : scene_is_periodic(scene) && field_has_potential(&scene->field)
               ? "gravity or a potential in a periodic room"
           : !scene_walls_are_elastic(scene) ? "a restitution below 1, which takes energy away"
           : scene->field.drag > 0           ? "drag, which takes energy away"
           : scene->field.friction > 0       ? "friction, which takes energy away"
           : !field_is_steady(&scene->field) ? "a potential that changes in time"
           : !world_moves(scene->world) || scene->has_jacobi ? NULL
           : scene->world->spins_uniformly
               ? "walls that spin under gravity or in a potential that is not round"
               : "walls that move, unless all spin steadily about one point";
}

bool check_orbits(const carom_scene *scene, carom_error *error) {
    const char *obstacle = obstacle_to_orbits(scene);
    return obstacle ? report(error, CAROM_BAD_INPUT, "periodic orbits cannot be sought with %s",
                             obstacle)
                    : scene_check_chaos_is_its_own(scene, "orbits", error);
}

bool orbits_count_swings(const carom_scene *scene) {
    return starts_outside(scene) || scene->world->wall_count == 0;
}

static bool place(return_map *map, carom_state start) {
    const scene_ball *model = &map->scene->balls[0];
    free(map->ball.tangents);
    map->ball = (ball_state){.position = start.position,
                             .velocity = start.velocity,
                             .time = instant_at(map->scene->start),
                             .mass = model->mass,
                             .radius = model->radius,
                             .contacts = map->ball.contacts,
                             .surfaces = map->ball.surfaces};
    *workspace_counts(map->workspace) = (workspace_tally){0};
    return ball_start(map->workspace, &map->ball, NULL);
}

static double time_flown(const return_map *map) {
    return instant_since(map->ball.time, instant_at(map->scene->start));
}

static vec2 arm_of(const return_map *map, vec2 position) {
    return sub(position, map->scene->world->pivot);
}

static vec2 frame_velocity(const return_map *map, vec2 position) {
    return times(map->spin, left_of(arm_of(map, position)));
}

// In glass, a ray weighs more.
static double weight_of(const return_map *map) {
    return map->ball.mass / map->scene->balls[0].mass;
}

// Of the ball as it has been placed.
static double level_of(return_map *map) {
    const ball_state *ball = &map->ball;
    vec2 arm = arm_of(map, ball->position);
    double energy =
        ball_energy(&map->scene->field, weight_of(map), ball->position, ball->velocity, 0) +
        ball_wall_potential(map->workspace, ball, 0, ball->position) / ball->mass;
    return jacobi_integral(energy, map->spin,
                           cross(arm, ball->velocity) +
                               magnetic_angular_momentum(ball->cyclotron, arm));
}

bool return_map_open(return_map *map, const carom_scene *scene, const carom_observer *observer,
                     carom_error *error) {
    bool is_exact = !scene->solver_is_named && !scene_lacks_closed_form(scene);
    *map = (return_map){
        scene,
        workspace_create(scene, is_exact ? SOLVER_EXACT : scene->solver, observer, false, error),
        .counts_swings = orbits_count_swings(scene),
        .spin = world_moves(scene->world) ? scene->world->spin : 0};
    bool ok = map->workspace && swing_finder_open(&map->swings, scene, error) &&
              (place(map, (carom_state){scene->balls[0].position, scene->balls[0].velocity}) ||
               out_of_memory(error));
    map->level = ok ? level_of(map) : NAN;
    return ok;
}

void return_map_close(return_map *map) {
    ball_release(&map->ball);
    workspace_destroy(map->workspace);
    swing_finder_close(&map->swings);
    *map = (return_map){0};
}

phase phase_turned(const return_map *map, phase state, vec2 turn) {
    carom_state ball = state_of(map->scene, state);
    vec2 carried = frame_velocity(map, ball.position);
    return phase_of(map->scene, ball.position,
                    add(carried, rotate(turn, sub(ball.velocity, carried))));
}

// Whether the planned flight holds the near end of a swing whose far end has been passed.
static bool ends_swing(return_map *map, leg *leg) {
    carom_flight flight = ball_flight_so_far(map->workspace, &map->ball, map->ball.flight.duration);
    apsis found[MOST_APSIDES];
    int count = find_apsides(&map->swings, &flight, found);
    for (int i = 0; i < count; i++) {
        if (leg->bounces > 0 && !found[i].is_far) {
            leg->time = leg->flight_time = found[i].time - map->scene->start;
            return true;
        }
        leg->bounces += found[i].is_far;
    }
    return false;
}

bool leg_measure(return_map *map, phase start, double horizon, leg *leg) {
    const carom_scene *scene = map->scene;
    ball_state *ball = &map->ball;
    carom_state first = state_of(scene, start);
    leg->bounces = 0;
    if (kinematics_blocker(map->workspace->kinematics, scene->start, first.position,
                           scene->balls[0].radius, true) >= 0 ||
        !place(map, first)) {
        return false;
    }
    const workspace_tally *counts = workspace_counts(map->workspace);
    double longest = LONGEST_LEG * scene->length / scene->speed;
    double freed = NAN; // when it came off the wall
    for (int flights = 0; flights < MOST_FLIGHTS && time_flown(map) < lesser(longest, horizon);
         flights++) {
        ball_plan(map->workspace, ball);
        double pull = norm(ball->flight.accel);
        longest += flights == 0 && pull > 0 ? 4 * norm(first.velocity) / pull : 0;
        if (isinf(ball->flight.duration) || constraint_count(ball) > 0) {
            return false;
        }
        if (map->counts_swings && ends_swing(map, leg)) {
            return true;
        }
        if (!ball_finish(map->workspace, ball, NULL)) {
            return false;
        }
        if (!isnan(freed) && counts->bounces > leg->bounces) {
            leg->flight_time = time_flown(map) - freed;
            leg->time = freed + NODE_SHARE * leg->flight_time;
            return true;
        }
        if (!map->counts_swings && isnan(freed) && counts->bounces > 0 && ball_is_free(ball)) {
            freed = time_flown(map);
            leg->bounces = (int)counts->bounces;
        }
    }
    return false;
}

// From where the ball has been placed. Returns how far into its present flight the time is, or NAN.
static double run_until(return_map *map, double time) {
    ball_plan(map->workspace, &map->ball);
    return ball_run(map->workspace, &map->ball, map->scene->start + time, INT64_MAX, MOST_FLIGHTS,
                    NULL)
               ? ball_flown(&map->ball, instant_after(instant_at(map->scene->start), time))
               : NAN;
}

void leg_replay(return_map *map, phase start, double time) {
    const carom_observer *observer = &map->workspace->observer;
    double ahead = place(map, state_of(map->scene, start)) ? run_until(map, time) : NAN;
    if (ahead > 0) {
        carom_flight last = ball_flight_so_far(map->workspace, &map->ball, ahead);
        observer->on_flight(observer->context, &last);
    }
}

static phase normalized(phase offset) {
    return phase_sum((phase){0}, 1 / sqrt(phase_dot(offset, offset)), offset);
}

// Given two orthonormal offsets, fills in two more, each from the axis that has most left over.
static void complete_basis(phase basis[PHASE_DIMENSIONS]) {
    for (int known = 2; known < PHASE_DIMENSIONS; known++) {
        phase best = {0};
        for (int axis = 0; axis < PHASE_DIMENSIONS; axis++) {
            phase rest = {0};
            rest.at[axis] = 1;
            for (int i = 0; i < known; i++) {
                rest = phase_sum(rest, -basis[i].at[axis], basis[i]);
            }
            best = phase_dot(rest, rest) > phase_dot(best, best) ? rest : best;
        }
        basis[known] = normalized(best);
    }
}

// With a the acceleration, a0 its value at rest and u = v - w left_of(r), the flow in the room's
// frame is (u, a - w left_of(v)), and the level's gradient (w left_of(v) - w Omega r - a0, u).
static void end_leg_here(return_map *map, leg *leg) {
    const carom_scene *scene = map->scene;
    const ball_state *ball = &map->ball;
    vec2 own = sub(ball->velocity, frame_velocity(map, ball->position));
    vec2 turning = times(map->spin, left_of(ball->velocity));
    vec2 accel = load_at(map->workspace, ball, 0, ball->position, ball->velocity).accel;
    vec2 slope = sub(turning, load_at(map->workspace, ball, 0, ball->position, (vec2){0, 0}).accel);
    slope = add_times(slope, -map->spin * ball->cyclotron, arm_of(map, ball->position));
    phase gradient = phase_of(scene, times(scene->length * scene->length, slope),
                              times(weight_of(map) * scene->speed * scene->speed, own));
    phase basis[PHASE_DIMENSIONS] = {normalized(gradient),
                                     normalized(phase_of(scene, own, sub(accel, turning)))};
    complete_basis(basis);
    leg->end = phase_sum(phase_of(scene, ball->position, ball->velocity),
                         (map->level - level_of(map)) / phase_dot(gradient, gradient), gradient);
    leg->across[0] = basis[2];
    leg->across[1] = basis[3];
}

bool leg_fly(return_map *map, phase start, bool with_gradients, leg *leg) {
    const carom_scene *scene = map->scene;
    bool is_placed = leg_measure(map, start, INFINITY, leg) && place(map, state_of(scene, start)) &&
                     (!with_gradients || ball_carry_matrix(&map->ball, NULL));
    double ahead = is_placed ? run_until(map, leg->time) : NAN;
    if (isnan(ahead)) {
        return false;
    }
    tangent columns[PHASE_DIMENSIONS] = {0};
    if (with_gradients) {
        ball_matrix(map->workspace, &map->ball, ahead, columns);
    }
    flight_point end = ball_read(map->workspace, &map->ball, ahead);
    vec2 turn = {cos(map->spin * leg->time), sin(map->spin * leg->time)};
    vec2 position = add(scene->world->pivot, unrotate(turn, arm_of(map, end.position)));
    if (!place(map, (carom_state){position, unrotate(turn, end.velocity)})) {
        return false;
    }
    end_leg_here(map, leg);
    for (int j = 0; j < PHASE_DIMENSIONS; j++) {
        phase column = phase_of(scene, unrotate(turn, columns[j].position),
                                unrotate(turn, columns[j].velocity));
        for (int i = 0; i < 2; i++) {
            leg->gradients[i].at[j] =
                phase_dot(leg->across[i], column) * (j < 2 ? scene->length : scene->speed);
        }
    }
    return isfinite(phase_dot(leg->end, leg->gradients[0]) +
                    phase_dot(leg->end, leg->gradients[1]));
}
