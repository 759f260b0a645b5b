// A whole ellipse, which a point meets in closed form. With the arm a from its center,
//     a . Q a = radius^2
// where the radius is the shorter semi-axis, so that Q is 1 for a circle. Its walls are four
// quarters that follow each other.
#ifndef GEOMETRY_ELLIPSE_H
#define GEOMETRY_ELLIPSE_H

#include "base/real_vec.h"
#include "geometry/crossing.h"
#include "geometry/curve.h"

enum { QUARTERS = 4 };

typedef struct ellipse {
    vec2 center;
    double xx, xy, yy; // Q
    double radius;
    double side; // +1 where the free side is outside, -1 inside
} ellipse;

static inline bool wall_is_elliptic(const wall *wall) {
    return wall->kind == WALL_CURVE && wall->piece->axes.x > 0 && wall->skin == 0;
}

static inline ellipse ellipse_of(const wall *quarter) {
    vec2 axes = quarter->piece->axes;
    vec2 turn = unit(quarter->turn);
    double shorter = lesser(axes.x, axes.y);
    double along = (shorter / axes.x) * (shorter / axes.x);
    double across = (shorter / axes.y) * (shorter / axes.y);
    return (ellipse){quarter->center,
                     along * turn.x * turn.x + across * turn.y * turn.y,
                     (along - across) * turn.x * turn.y,
                     along * turn.y * turn.y + across * turn.x * turn.x,
                     shorter * norm(quarter->turn),
                     -quarter->side};
}

// Which of the quarters from `first` on holds a point of the ellipse: it is outside that chord.
static inline int ellipse_quarter_at(const wall *first, vec2 p) {
    int best = 0;
    double least = INFINITY;
    for (int i = 0; i < QUARTERS; i++) {
        double inward = first->side * cross(sub(first[i].to, first[i].from), sub(p, first[i].from));
        best = inward < least ? i : best;
        least = lesser(inward, least);
    }
    return best;
}

// Q a, which at the end of an arm is normal to the ellipse.
static inline real_vec ellipse_gradient(const ellipse *oval, real_vec a) {
    return (real_vec){oval->xx * a.x + oval->xy * a.y, oval->xy * a.x + oval->yy * a.y};
}

// side (a . Q a - radius^2) / 2: near the ellipse, the gap times the length of the gradient.
static inline real ellipse_level(const ellipse *oval, real_vec arm, real_vec gradient) {
    return 0.5 * oval->side * (real_dot(arm, gradient) - oval->radius * oval->radius);
}

// det Q radius^2: the curvature is this over the cube of the gradient's length.
static inline double ellipse_bend(const ellipse *oval) {
    return (oval->xx * oval->yy - oval->xy * oval->xy) * oval->radius * oval->radius;
}

// When a ray meets it from the free side, or INFINITY. For one that is just leaving the inside, two
// terms of the square root's series are exact, and take less time.
static ALWAYS_INLINE real ellipse_closing_time(const ellipse *oval, real_vec arm, real_vec velocity,
                                               real noise, real length_tolerance) {
    real_vec gradient = ellipse_gradient(oval, arm);
    real blur = length_tolerance * oval->radius;
    real level = ellipse_level(oval, arm, gradient);
    real inward = real_dot(gradient, velocity);
    real speed_form = real_dot(velocity, ellipse_gradient(oval, velocity));
    verdict is_leaving =
        (real_abs(level) <= blur) & (inward * real_abs(inward) < -0x1p28 * blur * speed_form);
    real chord = real_of(0);
    if (oval->side < 0) {
        chord = inward * (-2 / speed_form) - level / inward;
        if (!any(is_leaving == 0)) {
            return chord;
        }
    }
    level = gap_closed_at_graze(level, oval->side * inward, oval->side * speed_form, blur);
    real time = circle_closing_time(level, oval->side * inward, oval->side * speed_form,
                                    noise * oval->radius, blur, blur);
    return oval->side < 0 ? pick(is_leaving, chord, time) : time;
}

#endif
