// A curve that changes with t: its derivatives, and bounds on them.
#include "geometry/curve_formula.h"

#include "base/error.h"
#include "formula/tape.h"

#include <stdlib.h>

enum { MOST_OPERATIONS = 4096, LEAST_CELLS = 8, MOST_CELLS = 256, LOOKS = 18, SAMPLES = 256 };

// The derivatives by u and by t, in the order in which they go on the tape: that of their use.
enum { PLACE = 1, POINT = 3, MOTION = 7, ORDERS = 11 };
static const int ORDER[ORDERS][2] = {{0, 0}, {1, 0}, {2, 0}, {0, 1}, {1, 1}, {0, 2},
                                     {1, 2}, {3, 0}, {2, 1}, {0, 3}, {1, 3}};

curve_formula *curve_formula_create(curve_store *store) {
    curve_formula *made = calloc(1, sizeof *made);
    if (made) {
        *made = (curve_formula){.tape = tape_create(), .next = store->formulas};
        store->formulas = made;
    }
    return made && made->tape ? made : NULL;
}

void curve_formula_destroy(curve_formula *formula) {
    tape_destroy(formula->tape);
    free(formula->uses);
    free(formula);
}

static int last_operation(const curve_formula *formula, int count) {
    int last = ONE;
    for (int k = 0; k < 2 * count; k++) {
        int part = formula->parts[ORDER[k / 2][0]][ORDER[k / 2][1]][k % 2];
        last = part > last ? part : last;
    }
    return last;
}

// Gives the first `count` derivatives, with `unit` as the unit of u.
static ALWAYS_INLINE void evaluate(const curve_formula *formula, double u, double time, double unit,
                                   int count, vec2 *results) {
    double values[MOST_OPERATIONS];
    formula_evaluate(formula->tape, last_operation(formula, count), (double[]){u, time}, values);
    for (int k = 0; k < count; k++) {
        const int *part = formula->parts[ORDER[k][0]][ORDER[k][1]];
        double factor = ORDER[k][0] == 0 ? 1 : ORDER[k][0] == 1 ? unit : unit * unit;
        results[k] = times(factor, (vec2){values[part[0]], values[part[1]]});
    }
}

static vec2 place_at(const curve_formula *formula, double u, double time) {
    vec2 place;
    evaluate(formula, u, time, 1, PLACE, &place);
    return place;
}

// A piece may end at a kink, where the formula could take either branch. This stays on its own.
static double u_of(const curve_piece *piece, double s) {
    double inset = piece->formula->has_kinks ? 4 * DBL_EPSILON : 0;
    return u_at_share(piece->formula, piece->middle + (piece->half - inset) * s);
}

vec2 formula_place(const curve_piece *piece, double s, double time) {
    return place_at(piece->formula, u_of(piece, s), time);
}

curve_point formula_point(const curve_piece *piece, double s, double time) {
    vec2 d[POINT];
    evaluate(piece->formula, u_of(piece, s), time, u_for_s(piece), POINT, d);
    return (curve_point){d[0], d[1], d[2]};
}

curve_motion formula_motion(const curve_piece *piece, double s, double time) {
    vec2 d[MOTION];
    evaluate(piece->formula, u_of(piece, s), time, u_for_s(piece), MOTION, d);
    return (curve_motion){d[3], d[4], d[5], d[6]};
}

// Returns whether they are finite.
static bool find_limits(const curve_formula *formula, curve_window *window, interval *bounds) {
    window->limits = (curve_limits){0};
    for (int cell = 0; cell < formula->cells; cell++) {
        interval variables[] = {{u_at_share(formula, (double)cell / formula->cells),
                                 u_at_share(formula, (cell + 1.0) / formula->cells), false},
                                {window->from, window->to, false}};
        formula_bound(formula->tape, last_operation(formula, ORDERS), variables, bounds);
        for (int k = 0; k < ORDERS; k++) {
            interval x = bounds[formula->parts[ORDER[k][0]][ORDER[k][1]][0]];
            interval y = bounds[formula->parts[ORDER[k][0]][ORDER[k][1]][1]];
            double size = hypot(greater(-x.low, x.high), greater(-y.low, y.high));
            double *most = &window->limits.size[ORDER[k][0]][ORDER[k][1]];
            if (!isfinite(size)) {
                return false;
            }
            *most = greater(size, *most);
        }
    }
    return true;
}

static bool may_break(const curve_formula *formula, double from, double to, interval *bounds) {
    int last = last_operation(formula, PLACE);
    formula_bound(formula->tape, last,
                  (interval[]){{formula->from, formula->from, false}, {from, to, false}}, bounds);
    for (int i = ONE; i <= last; i++) {
        if (formula->uses[i] == 1U << CURVE_T && bounds[i].may_break) {
            return true;
        }
    }
    return false;
}

// Narrows a window to the stretch between kinks that holds the time, or to a kink itself.
static void leave_out_kinks(const curve_formula *formula, curve_window *window, double time,
                            double least, interval *bounds) {
    while (may_break(formula, window->from, window->to, bounds)) {
        double smooth = window->from;
        double broken = window->to;
        while (broken - smooth > least) {
            double middle = 0.5 * (smooth + broken);
            *(may_break(formula, window->from, middle, bounds) ? &broken : &smooth) = middle;
        }
        // Where the two sides of a comparison just touch, rounding blurs the kink.
        for (double blur = least;
             broken < window->to && may_break(formula, broken, broken + least, bounds); blur *= 2) {
            broken = lesser(broken + blur, window->to);
        }
        if (time < broken) {
            window->to = time < smooth ? smooth : broken;
            window->from = time < smooth ? window->from : smooth;
            return;
        }
        window->from = broken;
    }
}

static bool jumps(const curve_formula *formula, const curve_window *window) {
    const curve_limits *limits = &window->limits;
    double most =
        LEAST_JUMP * limits->size[0][0] + limits->size[0][1] * (window->to - window->from);
    for (int i = 0; i < formula->cells; i++) {
        double u = u_at_share(formula, (i + M_SQRT1_2) / formula->cells);
        if (norm(sub(place_at(formula, u, window->to), place_at(formula, u, window->from))) >
            most) {
            return true;
        }
    }
    return false;
}

curve_window curve_window_at(const curve_formula *formula, double time, double time_scale,
                             interval *bounds) {
    if (time < formula->lasting.to) {
        return formula->lasting;
    }
    double least = 16 * DBL_EPSILON * greater(time, time_scale);
    double cell = exp2(ceil(log2(greater(4 * time_scale, least))));
    curve_window window = {.from = floor(time / cell) * cell};
    window.to = window.from + cell;
    least = 8 * DBL_EPSILON * window.to;
    leave_out_kinks(formula, &window, time, least, bounds);
    // Halved until the curve goes no farther than its own size, so that a brief stroke stands out.
    for (;;) {
        double width = window.to - window.from;
        bool is_finite = find_limits(formula, &window, bounds);
        if (is_finite && window.limits.size[0][1] * width <= window.limits.size[0][0]) {
            window.fault = jumps(formula, &window) ? FAULT_JUMP : FAULT_NONE;
            return window;
        }
        if (width <= least) {
            return (curve_window){window.from, INFINITY,
                                  .fault = is_finite ? FAULT_UNBOUNDED : FAULT_NOT_FINITE};
        }
        *(time < window.from + 0.5 * width ? &window.to : &window.from) = window.from + 0.5 * width;
    }
}

// That of both coordinates at a few values of u.
static bool find_period(curve_formula *formula) {
    tape *own = tape_create();
    int time = own ? tape_add(own, (operation){.code = OP_VARIABLE}) : FORMULA_NO_MEMORY;
    bool ok = time >= 0;
    for (int i = 0; ok && i < 16; i++) {
        double u = u_at_share(formula, fmod((i + 1) * M_SQRT2, 1));
        int variables[] = {tape_add(own, (operation){.constant = u}), time};
        int part = formula_copy(own, formula->tape, formula->parts[0][0][i % 2], variables);
        trend trend = {0};
        ok = part >= 0 && formula_trend(own, part, &trend);
        formula->period = common_period(formula->period, trend.rate == 0 ? trend.period : NAN);
    }
    tape_destroy(own);
    return ok;
}

// Looks at it through a period, or at times of all sizes.
static void survey(curve_formula *formula, double size) {
    formula->cells = LEAST_CELLS;
    for (int look = 0; look < LOOKS; look++) {
        double time = formula->period > 0 && isfinite(formula->period)
                          ? formula->period * look / LOOKS
                          : ldexp(look > 0 ? M_SQRT1_2 : 0, look - 7);
        vec2 most = {0, 0}; // of the bend and of the speed
        double mean = 0;
        for (int i = 0; i < SAMPLES; i++) {
            vec2 d[MOTION];
            evaluate(formula, u_at_share(formula, (i + 0.5) / SAMPLES), time,
                     formula->to - formula->from, MOTION, d);
            mean += norm(d[1]) / SAMPLES;
            most = (vec2){greater(norm(d[2]), most.x), greater(norm(d[3]), most.y)};
            size = greater(norm(d[0]), size);
        }
        while (formula->cells < MOST_CELLS && most.x > 0.75 * formula->cells * mean) {
            formula->cells *= 2;
        }
        formula->speed = formula->speed > IDLE_RATE * size / time ? formula->speed : most.y;
        vec2 gap =
            sub(place_at(formula, formula->to, time), place_at(formula, formula->from, time));
        formula->is_closed &= !(norm(gap) > LEAST_JUMP * size);
    }
}

bool curve_formula_prepare(curve_formula *formula, double size, carom_error *error) {
    const operation *operations = formula->tape->operations.items;
    for (int i = ONE; i <= last_operation(formula, PLACE); i++) {
        if (is_step(operations[i].code) && formula->uses[i] == (1U << CURVE_U | 1U << CURVE_T)) {
            return report(error, CAROM_BAD_INPUT,
                          "a corner cannot travel along a curve, so abs, min, max and comparisons "
                          "may depend on u or on t, but not on both");
        }
        formula->has_kinks |= is_step(operations[i].code) && formula->uses[i] == 1U << CURVE_U;
    }
    for (int k = 2; k < 2 * ORDERS; k++) {
        int i = ORDER[k / 2][0];
        int j = ORDER[k / 2][1];
        int lower = j > 0 ? formula->parts[i][j - 1][k % 2] : formula->parts[i - 1][j][k % 2];
        formula->parts[i][j][k % 2] =
            formula_derivative(formula->tape, lower, j > 0 ? CURVE_T : CURVE_U);
        if (formula->parts[i][j][k % 2] < 0) {
            return out_of_memory(error);
        }
        if (k < 2 * MOTION && tape_length(formula->tape) > MOST_OPERATIONS) {
            return report(error, CAROM_BAD_INPUT,
                          "is too long for a curve that changes with t: with its derivatives it "
                          "takes more than the limit of %d operations",
                          MOST_OPERATIONS);
        }
    }
    interval *bounds = calloc(tape_length(formula->tape), sizeof *bounds);
    if (!bounds || !find_period(formula)) {
        free(bounds);
        return out_of_memory(error);
    }
    survey(formula, size);
    curve_window first = {0};
    bool is_smooth = find_limits(formula, &first, bounds);
    curve_window all = {.to = formula->period};
    if (all.to > 0 && isfinite(all.to) && !may_break(formula, 0, all.to, bounds) &&
        find_limits(formula, &all, bounds) &&
        all.limits.size[0][1] * all.to <= 64 * all.limits.size[0][0]) {
        formula->lasting = (curve_window){.to = INFINITY, .limits = all.limits};
    }
    free(bounds);
    return is_smooth || report(error, CAROM_BAD_INPUT,
                               "a curve that changes with t needs finite derivatives at every u; "
                               "move this one with scale, angle or center instead");
}
