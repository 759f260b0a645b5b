#include "solvers/batch/lane_motion.h"

#include "geometry/envelope.h"

#include <stdlib.h>

// In times to cross the scene. A steady drift would otherwise have one endless window.
#define LONGEST_WINDOW 64
// Where the motion is smooth, a flight seldom has to stop at the end of a window.
#define WINDOW_OVERLAP 0.25
// The turn is an exponential of the angle, whose terms this keeps within twice the same powers.
#define SERIES_MARGIN 1.25

bool lane_motion_open(lane_motion *motion, const lane_room *room, const world *world) {
    *motion = (lane_motion){room,
                            kinematics_create(world, NULL),
                            {1, 1, 1, 1},
                            calloc(KEPT_WINDOWS, sizeof *motion->kept)};
    return motion->kinematics && motion->kept;
}

void lane_motion_close(lane_motion *motion) {
    kinematics_destroy(motion->kinematics);
    free(motion->kept);
}

// Multiplies a polynomial in u by a + b u.
static void multiply(double *terms, int count, double a, double b) {
    for (int k = count - 1; k >= 0; k--) {
        terms[k] = a * terms[k] + (k > 0 ? b * terms[k - 1] : 0);
    }
}

// The Chebyshev series of a piece. Returns its degree.
static int chebyshev_series(const piece *piece, double *series) {
    for (int k = 0; k < WINDOW_TERMS; k++) {
        series[k] = k / 2 <= piece->last_pair ? piece->series[k / 2][0][k % 2] : 0;
    }
    return 2 * piece->last_pair + 1;
}

// In powers of the window's u.
static void expand(kinematics *kinematics, function_of_time function, double start, double half,
                   double *terms) {
    if (function.function) {
        const piece *piece =
            fitter_piece_from(kinematics->fitter, function.function, instant_at(start));
        double powers[WINDOW_TERMS];
        int degree = chebyshev_series(piece, powers);
        chebyshev_to_powers(powers, degree, powers);
        double middle = (instant_since(instant_at(start), piece->first) + half) * piece->scale - 1;
        for (int k = degree; k >= 0; k--) {
            multiply(terms, degree + 1 - k, middle, half * piece->scale);
            terms[0] += powers[k];
        }
    }
    terms[0] += (function.start + function.rate * start) + function.rate * half;
    terms[1] += function.rate * half;
}

// A rate r for which each Taylor term k > 1 of a function is at most unit r^k, throughout its
// piece, or else `rate` if that is more.
static double series_rate(kinematics *kinematics, int function, double start, double unit,
                          double rate) {
    const piece *piece = fitter_piece_from(kinematics->fitter, function, instant_at(start));
    double terms[2][WINDOW_TERMS];
    int degree = chebyshev_series(piece, terms[0]);
    double own = 0; // in the piece's own x
    double power = 0;
    for (int k = 1; k <= degree; k++, power *= own) {
        chebyshev_differentiate(terms[(k - 1) % 2], degree + 1 - k, 1.0 / k, terms[k % 2]);
        double size = chebyshev_bound(terms[k % 2], degree - k, 0) / unit;
        if (k > 1 && size > power) {
            own = pow(size, 1.0 / k);
            power = size;
        }
    }
    return greater(SERIES_MARGIN * own * piece->scale, rate);
}

// Leibniz's rule on  gap = normal . exp(-i angle) r - scale offset
static void bound_jerk(const lane_room *room, const envelope *parts, double shrink,
                       lane_window *window) {
    double farthest = 0;
    for (int i = 0; i < room->edge_count; i++) {
        farthest = greater(fabs(room->edges[i].offset), farthest);
    }
    envelope center = plane_envelope(parts[POSE_X], parts[POSE_Y]);
    const double *w = parts[POSE_ANGLE].size;
    const double *s = parts[POSE_SCALE].size;
    double shrinking = greater(fabs(1 - shrink * window->start), fabs(1 - shrink * window->end));
    window->spin = w[1];
    window->center_accel = center.size[2];
    window->jerk = center.size[3] + farthest * (shrinking * s[3] + 3 * fabs(shrink) * s[2]);
    window->jerk_factors[0] = w[3] + w[1] * (3 * w[2] + w[1] * w[1]);
    window->jerk_factors[1] = 3 * (w[2] + w[1] * w[1]);
    window->jerk_factors[2] = 3 * w[1];
}

static void describe_window(lane_motion *motion, double start, lane_window *window) {
    const lane_room *room = motion->room;
    kinematics *kinematics = motion->kinematics;
    const body *moving = &kinematics->world->bodies[room->body];
    const shape *shape = &kinematics->world->plan.shapes[moving->shape];
    // An endless wall that shifts has the motion of its vertices, and its shape stands still.
    const vertex *anchor = moving->edge >= 0 ? &shape->vertices[moving->edge] : NULL;
    function_of_time parts[] = {anchor ? anchor->x : shape->center_x,
                                anchor ? anchor->y : shape->center_y,
                                room->turns ? shape->angle : (function_of_time){0},
                                room->resizes ? shape->scale : (function_of_time){.start = 1}};
    envelope bounds[POSE_PARTS];
    double smooth = INFINITY;
    for (int part = 0; part < POSE_PARTS; part++) {
        bounds[part] = function_envelope(kinematics, parts[part], instant_at(start));
        smooth = lesser(bounds[part].span, smooth);
    }
    double span = lesser(2 * WINDOW_TURN / bounds[POSE_ANGLE].size[1],
                         LONGEST_WINDOW * room->length / room->speed);
    double soonest = nextafter(start, INFINITY);
    double end = greater(start + lesser(span, smooth), soonest);
    double next = span < smooth ? greater(start + (1 - WINDOW_OVERLAP) * span, soonest) : end;
    double half = 0.5 * (end - start);
    pose middle = kinematics_pose(kinematics, room->body, instant_at(start), half);
    *window = (lane_window){start, end, next, 1 / half, .turn = middle.turn};
    for (int part = 0; part < POSE_PARTS; part++) {
        expand(kinematics, parts[part], start, half, window->terms[part]);
        double units[] = {room->length, room->length, 1, fabs(window->terms[POSE_SCALE][0])};
        if (room->is_soft && parts[part].function) {
            window->series_rate = series_rate(kinematics, parts[part].function, start, units[part],
                                              window->series_rate);
        }
    }
    multiply(window->terms[POSE_SCALE], WINDOW_TERMS, 1 - shape->shrink * (start + half),
             -shape->shrink * half);
    window->terms[POSE_X][0] = middle.center.x;
    window->terms[POSE_Y][0] = middle.center.y;
    window->terms[POSE_ANGLE][0] = 0;
    window->terms[POSE_SCALE][0] = middle.scale;
    for (int part = 0; part < POSE_PARTS; part++) {
        for (int k = motion->term_counts[part]; k < WINDOW_TERMS; k++) {
            motion->term_counts[part] =
                window->terms[part][k] != 0 ? k + 1 : motion->term_counts[part];
        }
    }
    bound_jerk(room, bounds, shape->shrink, window);
    double scale = 0;
    for (int k = 0; k < WINDOW_TERMS; k++) {
        scale += fabs(window->terms[POSE_SCALE][k]);
    }
    window->reach =
        room->is_closed ? scale * kinematics->world->layouts[moving->shape].reach : INFINITY;
}

void lane_motion_load(lane_motion *motion, int64_t number, double start, double *lane, int lanes) {
    double *numbers = motion->kept[number % KEPT_WINDOWS];
    lane_window *window = (lane_window *)numbers;
    if (window->start != start || window->rate == 0) {
        describe_window(motion, start, window);
    }
    ptrdiff_t first = offsetof(lane_window, terms) / sizeof(double);
    for (ptrdiff_t i = 0; i < first; i++) {
        lane[i * lanes] = numbers[i];
    }
    for (int part = 0; part < POSE_PARTS; part++, first += WINDOW_TERMS) {
        for (ptrdiff_t i = first; i < first + motion->term_counts[part]; i++) {
            lane[i * lanes] = numbers[i];
        }
    }
}
