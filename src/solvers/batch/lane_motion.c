#include "solvers/batch/lane_motion.h"

#include "geometry/kinematics_parts.h"

#include <stdlib.h>

// In times to cross the scene. A steady drift would otherwise have one endless window.
#define LONGEST_WINDOW 64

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

// Clenshaw's recurrence, on polynomials in u, with the piece's own x = middle + width u.
static void expand_piece(const piece *piece, double middle, double width, double *terms) {
    double after[WINDOW_TERMS] = {0};
    int count = 0;
    for (int k = 2 * piece->last_pair + 1; k >= 0; k--) {
        double factor = k > 0 ? 2 : 1;
        double lower = 0;
        count++;
        for (int j = 0; j < count; j++) {
            double next = terms[j];
            terms[j] = factor * (middle * next + width * lower) - after[j];
            after[j] = lower = next;
        }
        terms[0] += piece->series[k / 2][0][k % 2];
    }
}

static void expand(kinematics *kinematics, function_of_time function, double start, double half,
                   double *terms) {
    if (function.function) {
        const piece *piece =
            fitter_piece_from(kinematics->fitter, function.function, instant_at(start));
        double middle = (instant_since(instant_at(start), piece->first) + half) * piece->scale - 1;
        expand_piece(piece, middle, half * piece->scale, terms);
    }
    terms[0] += (function.start + function.rate * start) + function.rate * half;
    terms[1] += function.rate * half;
}

// By Cauchy's estimate, from a complex distance within which no part of the pose changes by much.
static double series_rate(const lane_motion *motion, const lane_window *window) {
    double units[] = {motion->room->length, motion->room->length, 1, window->terms[POSE_SCALE][0]};
    double distance = 4;
    for (double change = INFINITY; change > 1; distance *= change > 1 ? 0.5 : 1) {
        change = 0;
        for (int part = 0; part < POSE_PARTS; part++) {
            double near = 0;
            double far = 0;
            for (int k = motion->term_counts[part] - 1; k > 0; k--) {
                near += fabs(window->terms[part][k]);
                far = (far + fabs(window->terms[part][k])) * (1 + distance);
            }
            change += (far - near) / units[part];
        }
    }
    return window->rate / distance;
}

// Leibniz's rule on  gap = normal . exp(-i angle) r - scale offset
static void bound_jerk(const lane_room *room, const pose_bounds *bounds, lane_window *window) {
    const double *w = bounds->angle;
    double farthest = 0;
    for (int i = 0; i < room->edge_count; i++) {
        farthest = greater(fabs(room->edges[i].offset), farthest);
    }
    window->center_accel = bounds->center[1];
    window->jerk = bounds->center[2] + farthest * bounds->scale[2];
    window->jerk_factors[0] = w[2] + w[0] * (3 * w[1] + w[0] * w[0]);
    window->jerk_factors[1] = 3 * (w[1] + w[0] * w[0]);
    window->jerk_factors[2] = 3 * w[0];
}

static void describe_window(lane_motion *motion, double start, lane_window *window) {
    const lane_room *room = motion->room;
    kinematics *kinematics = motion->kinematics;
    const body *moving = &kinematics->world->bodies[room->body];
    const shape *shape = &kinematics->world->plan.shapes[moving->shape];
    pose_bounds bounds = kinematics_bounds(kinematics, room->body, instant_at(start));
    double span = lesser(lesser(bounds.span, 2 * WINDOW_TURN / bounds.angle[0]),
                         LONGEST_WINDOW * room->length / room->speed);
    double end = greater(start + span, nextafter(start, INFINITY));
    double half = 0.5 * (end - start);
    pose middle = kinematics_pose(kinematics, room->body, instant_at(start), half);
    *window = (lane_window){start, end, 1 / half, .turn = middle.turn};
    function_of_time parts[] = {
        shape->center_x, shape->center_y, room->turns ? shape->angle : (function_of_time){0},
        shape_resizes(shape) ? shape->scale : (function_of_time){.start = middle.scale}};
    for (int part = 0; part < POSE_PARTS; part++) {
        expand(kinematics, parts[part], start, half, window->terms[part]);
    }
    window->terms[POSE_X][0] += moving->copy.x;
    window->terms[POSE_Y][0] += moving->copy.y;
    window->terms[POSE_ANGLE][0] = 0;
    multiply(window->terms[POSE_SCALE], WINDOW_TERMS, 1 - shape->shrink * (start + half),
             -shape->shrink * half);
    for (int part = 0; part < POSE_PARTS; part++) {
        for (int k = motion->term_counts[part]; k < WINDOW_TERMS; k++) {
            motion->term_counts[part] =
                window->terms[part][k] != 0 ? k + 1 : motion->term_counts[part];
        }
    }
    window->series_rate = room->is_soft ? series_rate(motion, window) : 0;
    bound_jerk(room, &bounds, window);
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
