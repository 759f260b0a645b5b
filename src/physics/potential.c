#include "physics/potential.h"

#include "base/error.h"
#include "base/sort.h"
#include "physics/potential_series.h"

#include <stdlib.h>
#include <string.h>

enum { X, Y, T, VARIABLES };
enum { XX, XY, YY, XT, YT, SECOND_DERIVATIVES };
enum { SAMPLES = 63 };

struct potential {
    tape *whole; // the value, then the first derivatives, then the second
    int value, second[SECOND_DERIVATIVES];
    tape *slopes; // the first derivatives alone, which the steppers ask for all the time
    int first[VARIABLES];
    potential_series series; // of the same
    bool is_steady;
};

static bool expand_curvatures(potential *self) {
    int *curvatures = self->series.curvatures;
    memcpy(curvatures, self->second, sizeof self->series.curvatures);
    tape *alone = tape_extract(self->whole, curvatures, YY + 1);
    bool ok = alone && tape_series_build(&self->series.second, alone, curvatures, YY + 1);
    tape_destroy(alone);
    return ok;
}

static bool differentiate(potential *self) {
    static const int pairs[SECOND_DERIVATIVES][2] = {{X, X}, {X, Y}, {Y, Y}, {X, T}, {Y, T}};
    bool ok = true;
    for (int i = 0; i < VARIABLES; i++) {
        self->first[i] = formula_derivative(self->whole, self->value, i);
        ok &= self->first[i] >= 0;
    }
    for (int i = 0; ok && i < SECOND_DERIVATIVES; i++) {
        self->second[i] = formula_derivative(self->whole, self->first[pairs[i][0]], pairs[i][1]);
        ok = self->second[i] >= 0;
    }
    self->slopes = ok ? tape_extract(self->whole, self->first, VARIABLES) : NULL;
    memcpy(self->series.slopes, self->first, sizeof self->first);
    return self->slopes && expand_curvatures(self) &&
           tape_series_build(&self->series.formulas, self->slopes, self->series.slopes, VARIABLES);
}

potential *potential_create(tape *tape, int formula, carom_error *error) {
    potential *self = malloc(sizeof *self);
    if (!self) {
        tape_destroy(tape);
        out_of_memory(error);
        return NULL;
    }
    *self = (potential){.whole = tape, .value = formula, .is_steady = !tape_reads(tape, T)};
    if ((differentiate(self) || out_of_memory(error)) &&
        (tape_length(tape) <= MOST_POTENTIAL_OPERATIONS ||
         report(error, CAROM_BAD_INPUT,
                "with its derivatives it takes more than the limit of %d operations",
                MOST_POTENTIAL_OPERATIONS))) {
        return self;
    }
    potential_destroy(self);
    return NULL;
}

void potential_destroy(potential *potential) {
    if (potential) {
        tape_destroy(potential->whole);
        tape_destroy(potential->slopes);
        tape_series_release(&potential->series.formulas);
        tape_series_release(&potential->series.second);
        free(potential);
    }
}

bool potential_is_steady(const potential *potential) {
    return potential->is_steady;
}

// The degree that an operation builds up from those of its operands. A single high power starts
// anew, since series_may_hide watches its base.
static double degree_of(const operation *operations, int row, const double *degrees) {
    const operation *op = &operations[row];
    double a = degrees[op->a], b = degrees[op->b];
    if (op->code == OP_POWER && operations[op->b].code == OP_CONSTANT) {
        double exponent = fabs(operations[op->b].constant);
        return exponent < HIGH_POWER ? a * exponent : a;
    }
    return op->code == OP_VARIABLE   ? 1
           : op->code == OP_MULTIPLY ? a + b
           : op->code == OP_SQUARE   ? 2 * a
                                     : greater(a, b);
}

bool potential_needs_bounds(const potential *potential) {
    const operation *operations = potential->whole->operations.items;
    double degrees[MOST_POTENTIAL_OPERATIONS] = {0};
    bool needs = false;
    for (int i = 0; i <= potential->value; i++) {
        degrees[i] = degree_of(operations, i, degrees);
        needs |= is_step(operations[i].code) || degrees[i] >= HIGH_POWER;
    }
    return needs;
}

const potential_series *potential_series_of(const potential *potential) {
    return &potential->series;
}

static double evaluate(const tape *tape, int last, vec2 position, double time, double *values) {
    return formula_evaluate(tape, last, (double[]){position.x, position.y, time}, values);
}

double potential_value(const potential *potential, vec2 position, double time) {
    double values[MOST_POTENTIAL_OPERATIONS];
    return evaluate(potential->whole, potential->value, position, time, values);
}

potential_pull potential_pull_at(const potential *potential, vec2 position, double time) {
    double values[MOST_POTENTIAL_OPERATIONS];
    const int *first = potential->first;
    evaluate(potential->slopes, tape_length(potential->slopes) - 1, position, time, values);
    return (potential_pull){{-values[first[X]], -values[first[Y]]}, values[first[T]]};
}

vec2 potential_accel_change(const potential *potential, vec2 position, double time, vec2 offset) {
    double values[MOST_POTENTIAL_OPERATIONS];
    const int *second = potential->second;
    evaluate(potential->whole, tape_length(potential->whole) - 1, position, time, values);
    return (vec2){-dot((vec2){values[second[XX]], values[second[XY]]}, offset),
                  -dot((vec2){values[second[XY]], values[second[YY]]}, offset)};
}

potential_bounds potential_bound(const potential *potential, box region, double from, double to) {
    interval bounds[MOST_POTENTIAL_OPERATIONS];
    interval variables[] = {{region.low.x, region.high.x, false},
                            {region.low.y, region.high.y, false},
                            {from, to, false}};
    formula_bound(potential->whole, tape_length(potential->whole) - 1, variables, bounds);
    double most[SECOND_DERIVATIVES];
    for (int i = 0; i < SECOND_DERIVATIVES; i++) {
        most[i] = greater(-bounds[potential->second[i]].low, bounds[potential->second[i]].high);
    }
    // The larger eigenvalue of the matrix of their sizes.
    double curvature =
        0.5 * (most[XX] + most[YY]) + norm((vec2){0.5 * (most[XX] - most[YY]), most[XY]});
    interval value = bounds[potential->value];
    return (potential_bounds){value.high - value.low, curvature, most[XT] + most[YT],
                              value.may_break};
}

// Irrational steps spread the samples evenly, and off the axes, where singularities tend to lie.
static vec2 sample_place(box region, int i) {
    vec2 share = {fmod(0.7548776662 * (i + 1), 1), fmod(0.5698402910 * (i + 1), 1)};
    return box_map((box){{0, 0}, {1, 1}}, region, share);
}

double potential_strength(const potential *potential, box region, double period) {
    double sizes[SAMPLES] = {0};
    size_t count = 0;
    for (int i = 0; i < SAMPLES; i++) {
        double size =
            norm(potential_pull_at(potential, sample_place(region, i), period * i / 16).accel);
        sizes[count] = size;
        count += size > 0 && isfinite(size);
    }
    sort_numbers(sizes, count);
    return count > 0 ? sizes[count / 2] : 0;
}

bool potential_is_central(const potential *potential, vec2 center, box region) {
    bool is_central = potential->is_steady;
    for (int i = 0; is_central && i < SAMPLES; i++) {
        vec2 place = sample_place(region, i);
        vec2 arm = sub(place, center);
        vec2 accel = potential_pull_at(potential, place, 0).accel;
        is_central = !(fabs(cross(arm, accel)) > 1e-12 * norm(arm) * norm(accel));
    }
    return is_central;
}
