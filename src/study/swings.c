#include "study/swings.h"

#include "geometry/measures.h"

enum { HALVINGS = 48 };

bool any_outside(const carom_scene *scene, const carom_state *starts, int64_t count) {
    bool has_soft_room = scene_has_room(scene) && isfinite(scene->shapes[0].stiffness);
    kinematics *walls = has_soft_room ? kinematics_create(scene->world, NULL) : NULL;
    bool is_outside = false;
    for (int64_t i = 0; walls && !is_outside && i < count; i++) {
        is_outside = kinematics_blocker(walls, scene->start, starts[i].position, 0, false) == 0;
    }
    kinematics_destroy(walls);
    return is_outside;
}

bool swing_finder_open(swing_finder *finder, const carom_scene *scene, carom_error *error) {
    *finder = (swing_finder){.scene = scene};
    if (!scene_has_room(scene)) {
        return true;
    }
    shape_measures measures;
    if (!shape_measure(&scene->shapes[0], scene->functions, &measures, error)) {
        return false;
    }
    finder->centroid = measures.centroid;
    if (!world_moves(scene->world)) {
        return true;
    }
    finder->walls = kinematics_create(scene->world, error);
    if (finder->walls) {
        pose start = kinematics_shape_pose(finder->walls, 0, 0);
        finder->centroid = pose_to_body(&start, finder->centroid);
        finder->first_turn = kinematics_shape_pose(finder->walls, 0, scene->start).turn;
    }
    return finder->walls;
}

void swing_finder_close(swing_finder *finder) {
    kinematics_destroy(finder->walls);
    finder->walls = NULL;
}

carom_state seen_from_centroid(const swing_finder *finder, carom_state ball, double time) {
    if (!finder->walls) {
        return (carom_state){sub(ball.position, finder->centroid), ball.velocity};
    }
    pose room = kinematics_shape_pose(finder->walls, 0, time);
    vec2 centroid = pose_to_world(&room, finder->centroid);
    vec2 turn = unrotate(finder->first_turn, room.turn);
    return (carom_state){unrotate(turn, sub(ball.position, centroid)),
                         unrotate(turn, sub(ball.velocity, pose_velocity_at(&room, centroid)))};
}

// On the flight's quintic: the cubic plus u^2 (1 - u)^2 / 2 times the excess, which goes from one
// end's to the other's. The ends are exact, so that neighbours agree on them.
static carom_state state_within(const carom_flight *flight, double u) {
    double duration = flight->end_time - flight->start_time;
    vec2 chord = sub(flight->end_position, flight->start_position);
    vec2 velocity = times(6 * u * (1 - u) / duration, chord);
    velocity = add_times(velocity, (1 - u) * (1 - 3 * u), flight->start_velocity);
    velocity = add_times(velocity, u * (3 * u - 2), flight->end_velocity);
    vec2 position = u < 1 ? carom_flight_position(flight, flight->start_time + u * duration)
                          : flight->end_position;
    vec2 change = sub(flight->end_excess, flight->start_excess);
    vec2 excess = add_times(flight->start_excess, u, change);
    double w = u * (1 - u);
    return (carom_state){add_times(position, 0.5 * w * w, excess),
                         add_times(add_times(velocity, w * (1 - 2 * u) / duration, excess),
                                   0.5 * w * w / duration, change)};
}

static double time_within(const carom_flight *flight, double u) {
    return flight->start_time + u * (flight->end_time - flight->start_time);
}

static bool recedes(const swing_finder *finder, const carom_flight *flight, double u) {
    carom_state seen = seen_from_centroid(finder, state_within(flight, u), time_within(flight, u));
    return dot(seen.position, seen.velocity) > 0;
}

int find_apsides(const swing_finder *finder, const carom_flight *flight,
                 apsis found[MOST_APSIDES]) {
    if (!(flight->end_time > flight->start_time)) {
        return 0;
    }
    int count = 0;
    bool was_receding = recedes(finder, flight, 0);
    for (int probe = 1; probe <= MOST_APSIDES; probe++) {
        double step = 1.0 / MOST_APSIDES;
        double u = probe * step;
        if (recedes(finder, flight, u) != was_receding) {
            for (int i = 0; i < HALVINGS; i++) {
                step /= 2;
                u -= recedes(finder, flight, u - step) != was_receding ? step : 0;
            }
            found[count++] = (apsis){time_within(flight, u), was_receding, state_within(flight, u)};
            was_receding = !was_receding;
        }
    }
    return count;
}

static carom_section_point swing_point(const swing_finder *finder, int ball, const apsis *far) {
    const carom_scene *scene = finder->scene;
    carom_state seen = seen_from_centroid(finder, far->state, far->time);
    double turns = atan2(-seen.position.y, -seen.position.x) / (2 * M_PI) + 0.5;
    double sideways = cross(unit(seen.position), seen.velocity);
    return (carom_section_point){.member = ball,
                                 .time = far->time,
                                 .arc_length = turns * scene->world->perimeter,
                                 .sine = sideways / hypot(sideways, scene->speed),
                                 .wall = -1,
                                 .speed = norm(far->state.velocity)};
}

int swing_points(const swing_finder *finder, const carom_flight *flight,
                 carom_section_point points[MOST_APSIDES]) {
    apsis found[MOST_APSIDES];
    int count = 0;
    for (int i = 0, apsides = find_apsides(finder, flight, found); i < apsides; i++) {
        if (found[i].is_far) {
            points[count++] = swing_point(finder, flight->ball, &found[i]);
        }
    }
    return count;
}
