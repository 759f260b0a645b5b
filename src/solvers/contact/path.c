#include "solvers/contact/path.h"

#include "physics/laws.h"

// A function of time that is positive while the ball is clear of a wall's line or circle.
typedef struct gap {
    double value, rate, accel;
    double jerk;  // a bound
    double slope; // of the value against the distance
} gap;

static vec2 point_on(const path *path, double s) {
    return parabola_at(path->start, path->velocity, path->accel, s);
}

static gap gap_at(const wall *wall, const path *path, double s, double duration) {
    vec2 p = point_on(path, s);
    vec2 v = add_times(path->velocity, s, path->accel);
    double radius = path->radius + s * path->growth;
    if (wall->kind != WALL_ARC) {
        return (gap){dot(wall->normal, p) - wall->offset - radius,
                     dot(wall->normal, v) - path->growth, dot(wall->normal, path->accel), 0, 1};
    }
    // side (|p - center|^2 - orbit^2) / 2, a polynomial
    vec2 arm = sub(p, wall->center);
    double orbit = greater(wall->radius + wall->side * radius, 0);
    double pull = fabs(path->accel.x) + fabs(path->accel.y);
    return (gap){wall->side * 0.5 * (dot(arm, arm) - orbit * orbit),
                 wall->side * dot(arm, v) - orbit * path->growth,
                 wall->side * (dot(v, v) + dot(arm, path->accel) - path->growth * path->growth),
                 3 * pull * (fabs(v.x) + fabs(v.y) + pull * (duration - s)),
                 greater(orbit, 0.01 * radius)};
}

// When a path that is beside a wall, past one of its ends, comes square to it; or INFINITY.
static double time_to_cover(const barriers *barriers, const wall *wall, const path *path,
                            double beside, double duration) {
    if (!barriers_cover(barriers, wall, point_on(path, duration))) {
        return INFINITY;
    }
    double covered = duration;
    for (int i = 0; i < 32; i++) {
        double middle = 0.5 * (beside + covered);
        *(barriers_cover(barriers, wall, point_on(path, middle)) ? &covered : &beside) = middle;
    }
    return covered;
}

// For a path that starts beside a wall: the first time worth a look.
static double time_to_come_round(const barriers *barriers, const wall *wall, const path *path,
                                 gap first, double duration) {
    if (first.rate > 0 && first.accel < 0) {
        double apex = lesser(first.rate / -first.accel, duration);
        if (gap_at(wall, path, apex, duration).value > 0) {
            return apex;
        }
    }
    return time_to_cover(barriers, wall, path, 0, duration);
}

// When, from a time s on, the gap closes; or INFINITY. One that is shut already may go no deeper.
static double shutting_time(const barriers *barriers, const wall *wall, const path *path, double s,
                            double duration) {
    gap now = gap_at(wall, path, s, duration);
    double level = lesser(now.value, 0);
    for (int i = 0; i < 64; i++) {
        safe_step step =
            safe_step_within(greater(now.value - level, 0), now.rate, now.accel, now.jerk,
                             duration - s, barriers->world->length_tolerance * now.slope);
        if (step.arrives) {
            return s + step.time;
        }
        if (step.time >= duration - s) {
            return INFINITY;
        }
        s += step.time;
        now = gap_at(wall, path, s, duration);
    }
    return s;
}

// The same for a mirror's whole line or circle, which a ball behind it does not meet.
static double reaching_time(const barriers *barriers, const wall *wall, const path *path, double s,
                            double duration) {
    if (s >= duration ||
        (gap_at(wall, path, s, duration).value < 0 &&
         view_in_body(wall, point_on(path, s)).distance < -barriers->world->length_tolerance)) {
        return INFINITY;
    }
    return shutting_time(barriers, wall, path, s, duration);
}

double meeting_time(const barriers *barriers, const wall *wall, const path *path, double duration) {
    double s = 0;
    gap first = gap_at(wall, path, 0, duration);
    if (first.value <= 0 && !barriers_cover(barriers, wall, path->start)) {
        s = time_to_come_round(barriers, wall, path, first, duration);
    }
    s = reaching_time(barriers, wall, path, s, duration);
    if (isinf(s) || barriers_cover(barriers, wall, point_on(path, s))) {
        return s;
    }
    // A ball that has sunk into one edge of a wide corner reaches the next one's line too soon.
    s = reaching_time(barriers, wall, path, time_to_cover(barriers, wall, path, s, duration),
                      duration);
    return isfinite(s) && barriers_cover(barriers, wall, point_on(path, s)) ? s : INFINITY;
}

double crossing_time(const barriers *barriers, const wall *wall, const path *path, bool is_inside,
                     double duration) {
    struct wall faced = *wall;
    struct path seen = *path;
    if (is_inside) { // it then meets the wall's back, with its far rim
        seen.radius = -path->radius;
        seen.growth = -path->growth;
        faced.side = -wall->side;
        if (wall->kind != WALL_ARC) {
            faced.normal = times(-1, wall->normal);
            faced.offset = -wall->offset;
        }
    }
    return shutting_time(barriers, &faced, &seen, 0, duration);
}

double hop_speed(const wall *wall, const path *path, double duration) {
    gap first = gap_at(wall, path, 0, duration);
    double needed = duration * (greater(-first.accel, 0) / 2 + first.jerk * duration / 6);
    return (needed - first.rate) / first.slope;
}

path path_on_body(const barriers *barriers, int body, const path *flight, double from,
                  double duration) {
    if (body == STILL_BODY) {
        return *flight;
    }
    vec2 points[3];
    double radii[3];
    for (int i = 0; i < 3; i++) {
        double s = i * duration / 2;
        placement place = barriers_placement(barriers, body, from + s);
        points[i] = unplaced(&place, point_on(flight, s));
        radii[i] = flight->radius / place.scale;
    }
    vec2 fit[3];
    fit_parabola(points, duration, fit);
    return (path){fit[0], fit[1], times(2, fit[2]), radii[0], (radii[2] - radii[0]) / duration};
}
