#include "geometry/pose_series.h"

#include "geometry/kinematics_parts.h"

static void fill_powers(rate_polynomial *rate, const piece *piece) {
    int degree = rate->degree = 2 * piece->last_pair;
    double powers[MOST_DEGREE + 3] = {0}; // of derivative k, over k!
    for (int k = 0; k <= degree; k++) {
        powers[k] = piece->series[k / 2][1][k % 2];
    }
    chebyshev_to_powers(powers, degree, powers);
    for (int k = 0; k <= degree + 1; k++) {
        double bound = 0;
        for (int i = 0; i <= degree - k + k % 2 + 1; i++) {
            rate->shifts[k / 2][i][k % 2] = powers[i];
            bound += fabs(powers[i]);
            powers[i] = powers[i + 1] * (i + 1) / (k + 1);
        }
        rate->bounds[k] = bound;
    }
}

static const rate_polynomial *rate_of(kept_rates *kept, int function, const piece *piece) {
    for (const rate_polynomial *rate = kept->rates; rate < kept->rates + KEPT_RATES; rate++) {
        if (rate->function == function && rate->first == piece->in_cycle.first &&
            rate->last == piece->in_cycle.last) {
            return rate;
        }
    }
    rate_polynomial *rate = &kept->rates[kept->next++];
    kept->next %= KEPT_RATES;
    rate->function = function;
    rate->first = piece->in_cycle.first;
    rate->last = piece->in_cycle.last;
    fill_powers(rate, piece);
    return rate;
}

typedef struct expansion {
    kinematics *kinematics;
    kept_rates *kept;
    instant start;
    double h, least;
} expansion;

static void expand_waveform(const expansion *about, int function, double least,
                            short_series *rate) {
    const piece *piece = fitter_piece_from(about->kinematics->fitter, function, about->start);
    const rate_polynomial *whole = rate_of(about->kept, function, piece);
    double x = instant_since(about->start, piece->first) * piece->scale - 1;
    double width = about->h * piece->scale;
    term_pair factors = {about->h, about->h * width};
    int k = 0;
    do {
        plane_term sum = series_sum(whole->shifts[k / 2], whole->degree - k + 2, x);
        rate->terms[k] = factors[0] * sum[0];
        rate->terms[k + 1] = factors[1] * sum[1];
        factors *= width * width;
        k += 2;
    } while (k <= whole->degree && k < MOST_TERMS && factors[0] * whole->bounds[k] > k * least);
    rate->count = k < MOST_TERMS ? k : MOST_TERMS - 1;
}

// Of d/ds, for a function of about the size `unit`.
static ALWAYS_INLINE void expand_rate(const expansion *about, function_of_time function,
                                      double unit, short_series *rate) {
    rate->terms[0] = 0;
    rate->count = function.rate != 0 ? 1 : 0;
    if (function.function) {
        expand_waveform(about, function.function, about->least * unit, rate);
    }
    rate->terms[0] += about->h * function.rate;
}

static void fill_center(pose_series *pose, const expansion *about, const shape *shape) {
    double length = about->kinematics->world->plan.length;
    short_series x;
    short_series y;
    expand_rate(about, shape->center_x, length, &x);
    expand_rate(about, shape->center_y, length, &y);
    pose->center_count = 1 + (x.count > y.count ? x.count : y.count);
    for (int k = 0; k + 1 < pose->center_count; k++) {
        pose->drift[k] = (plane_term){term_or_zero(&x, k), term_or_zero(&y, k)};
        pose->center[k + 1] = inverse_of(k + 1) * pose->drift[k];
    }
}

// turn' = i spin turn. Its terms may come as far apart as the angle's largest is from the first.
static void fill_turn(pose_series *pose, double least) {
    int apart = 1;
    double largest = fabs(pose->spin.terms[0]);
    for (int k = 1; k < pose->spin.count; k++) {
        apart = fabs(pose->spin.terms[k]) > largest ? k + 1 : apart;
        largest = greater(fabs(pose->spin.terms[k]), largest);
    }
    int count = 1;
    plane_term last = pose->turn[0]; // kept apart, so that no term waits for memory
    for (int k = 1; k < MOST_TERMS && (k < count + apart || k <= pose->spin.count); k++) {
        plane_term earlier =
            series_times(pose->spin.terms + 1, pose->spin.count - 1, pose->turn, k - 2);
        plane_term rate = earlier + pose->spin.terms[0] * last;
        pose->turn[k] = last =
            (plane_term){rate[1], rate[0]} * (plane_term){-inverse_of(k), inverse_of(k)};
        if (term_size(last) > least) {
            count = k + 1;
        }
    }
    pose->turn_count = count;
}

// The scale is the shape's own times 1 - shrink t.
static void fill_scale(pose_series *pose, const expansion *about, const shape *shape) {
    short_series own;
    expand_rate(about, shape->scale, pose->scale.terms[0], &own);
    double left = 1 - shape->shrink * about->start.high;
    double before = pose->scale.terms[0] / left;
    int count = own.count + (shape->shrink != 0 && own.count < MOST_TERMS - 1);
    for (int k = 0; k < count; k++) {
        double term = term_or_zero(&own, k) * inverse_of(k + 1);
        pose->scale.terms[k + 1] = left * term - shape->shrink * about->h * before;
        pose->growth.terms[k] = (k + 1) * pose->scale.terms[k + 1];
        before = term;
    }
    pose->growth.count = count;
}

void pose_series_fill(pose_series *pose, kinematics *kinematics, kept_rates *kept, int body,
                      instant start, double h, double least) {
    const world *world = kinematics->world;
    const shape *shape = &world->plan.shapes[world->bodies[body].shape];
    const struct pose *first = kinematics_pose_at(kinematics, body, start);
    pose->center[0] = term_of(first->center);
    pose->turn[0] = term_of(first->turn);
    pose->scale.terms[0] = first->scale;
    expansion about = {kinematics, kept, start, h, least};
    fill_center(pose, &about, shape);
    expand_rate(&about, world->bodies[body].turns ? shape->angle : (function_of_time){0}, 1,
                &pose->spin);
    fill_turn(pose, least);
    pose->growth.count = 0;
    if (shape_resizes(shape)) {
        fill_scale(pose, &about, shape);
    }
    pose->scale.count = 1 + pose->growth.count;
}
