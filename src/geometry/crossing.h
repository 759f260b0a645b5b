// When a gap closes: roots and safe steps, for one ball and for lanes of them.
#ifndef GEOMETRY_CROSSING_H
#define GEOMETRY_CROSSING_H

#include "base/inlining.h"
#include "base/real.h"
#include "base/tolerances.h"

// The floor ends the ever weaker bounces of an inelastic ball in a corner.
static inline real rate_noise_among(real speeds, double usual_speed) {
    return RATE_NOISE * (speeds + LEAST_SPEED * usual_speed);
}

static inline real denoised(real value, real noise) {
    return pick(real_abs(value) > noise, value, real_of(0));
}

// What rounding may have put into a gap at (x, y), given what it may among the walls.
static inline real length_tolerance_far_out(double length_tolerance, real x, real y) {
    return real_max(real_of(length_tolerance), 8 * DBL_EPSILON * (real_abs(x) + real_abs(y)));
}

// How fast  gap + rate s + accel s^2 / 2  passes through zero; 0 if it never does.
static inline real closing_speed(real gap, real rate, real accel) {
    return real_sqrt(real_max(rate * rate - 2 * accel * gap, real_of(0)));
}

// When it falls through zero at that speed, but no sooner than `earliest`, or else INFINITY. Each
// branch is the form of the root that does not cancel.
static inline real closing_root(real gap, real rate, real accel, real speed, real earliest) {
    verdict closing = rate < 0;
    real time = pick(closing, 2 * gap, rate + speed) / pick(closing, speed - rate, -accel);
    return pick((closing & (speed > 0)) | (accel < 0), real_max(time, earliest), real_of(INFINITY));
}

// The first such s >= 0. Rounding may have left the gap just below zero: do not clamp it, or every
// contact would gain energy and the drift would grow linearly.
static inline real closing_time(real gap, real rate, real accel) {
    return closing_root(gap, rate, accel, closing_speed(gap, rate, accel), real_of(0));
}

// The same without acceleration, for a rate known to within `noise`.
static inline real straight_closing_time(real gap, real rate, real noise) {
    return pick(rate < -noise, real_max(gap, real_of(0)) / -rate, real_of(INFINITY));
}

// A ray that runs along a wall may creep behind it, by rounding, until it misses the next wall's
// end. This also gives the soonest time at which it could be most of that tolerance behind.
static inline real guarded_closing_time(real gap, real rate, real noise, double length_tolerance) {
    verdict is_parallel = real_abs(rate) <= noise;
    return straight_closing_time(pick(is_parallel, 2 * (gap + 0.6 * length_tolerance), gap),
                                 pick(is_parallel, -2 * noise, rate), noise);
}

// Whether a touching ball would dip into the wall by less than rounding and come away again, as
// when it slides from one wall onto a tangent one. That is no hit.
static inline verdict is_only_a_brush(real gap, real rate, real accel, real length_tolerance) {
    return (gap <= length_tolerance) & (rate < 0) & (2 * rate * rate < accel * length_tolerance);
}

// Narrows a gap that will just touch zero, so that it closes a little before. A second wall may
// touch the first there, and leave no way through.
static inline real gap_closed_at_graze(real gap, real rate, real accel, real length_tolerance) {
    real slack = 0.5 * length_tolerance + 4 * DBL_EPSILON * gap;
    verdict grazes = (real_abs(2 * accel * gap - rate * rate) < 2 * accel * slack) & (rate < 0) &
                     (gap > length_tolerance);
    return pick(grazes, gap - 1.5 * slack, gap);
}

// When a ray meets a circle from its free side, or INFINITY. The gap is side (|arm|^2 - r^2) / 2,
// a parabola in time and about r times the distance, so the last three are scaled by r too. A ray
// that starts over `zone` behind a hollow circle may still come in and meet the far side.
static inline real circle_closing_time(real gap, real rate, real accel, real noise,
                                       real length_tolerance, real zone) {
    rate = denoised(rate, noise);
    rate = pick(is_only_a_brush(gap, rate, accel, length_tolerance), real_of(0), rate);
    real front = gap + zone;
    verdict gets_in_front =
        (front >= 0) | ((accel < 0) & (rate > 0) & (rate * rate > 2 * accel * front));
    return pick(gets_in_front, closing_time(gap, rate, accel), real_of(INFINITY));
}

// Whether a ray that meets a wall's line or circle at `rate`, and `excess` beyond the wall's end,
// passes within rounding of that end. The shallower the ray, the less sure the place of the
// meeting, so all these count as hits. Otherwise a ray could slip between two walls.
static inline verdict passes_wall_end(real excess, real rate, real speed, real length_tolerance) {
    return excess * real_abs(rate) <= length_tolerance * speed;
}

static inline verdict lands_too_roughly(real distance, double length_tolerance) {
    return 2 * DBL_EPSILON * distance > length_tolerance;
}

typedef struct safe_step {
    real time;       // the gap stays open this long
    verdict arrives; // and closes then, to within the resolution
} safe_step;

// Given a bound `jerk` on the gap's third derivative, over a time h the gap stays above
// gap + rate s + (accel - jerk h / 3) s^2 / 2, so no crossing comes before that parabola's root.
static inline real safe_time(real gap, real rate, real accel, real jerk, real h) {
    return real_min(h, closing_time(gap, rate, accel - jerk * h * (1.0 / 3)));
}

// How far to go, up to `horizon`. Repeated steps converge cubically and see every graze.
static ALWAYS_INLINE safe_step safe_step_within(real gap, real rate, real accel, real jerk,
                                                real horizon, real resolution) {
    real root = closing_time(gap, rate, accel);
    real trial = real_min(root, horizon);
    for (;;) {
        verdict resolved = (jerk == 0) | (jerk * trial * trial * trial <= 6 * resolution);
        real safe = safe_time(gap, rate, accel, jerk, trial);
        verdict wasteful = (resolved == 0) & (4 * safe < trial);
        if (!any(wasteful)) {
            return (safe_step){pick(resolved, trial, safe), resolved & (root <= trial)};
        }
        trial = pick(wasteful, 0.25 * trial, trial);
    }
}

// The same in less time for a gap that is closing and soon to be shut. Up to its root the parabola
// errs by at most jerk root^3 / 6, which its least slope turns into a time. Where that is much of
// the way, or there is no root within the horizon, the step is negative.
static ALWAYS_INLINE safe_step closing_step(real gap, real rate, real accel, real jerk,
                                            real horizon, real resolution) {
    real square = rate * rate - 2 * accel * gap;
    real last_speed = real_sqrt(real_max(square, real_of(0)));
    real root = real_max(2 * gap / (last_speed - rate), real_of(0));
    real error = jerk * root * (root * root);
    real margin = error * ((1.0 / 6) / real_min(-rate, last_speed));
    verdict holds = (rate < 0) & (square > 0) & (root < horizon) & (4 * margin <= root);
    verdict arrives = error <= 6 * resolution;
    return (safe_step){pick(holds, pick(arrives, root, root - margin), real_of(-1)), arrives};
}

#endif
