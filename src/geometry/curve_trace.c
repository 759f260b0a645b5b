// Follows a formula's curve at t = 0. The fitter of waveforms finds its kinks, jumps and finest
// features, and each stretch between them is then cut into pieces.
#include "base/error.h"
#include "formula/fitter.h"
#include "formula/tape.h"
#include "geometry/curve_formula.h"

#include <stdlib.h>

enum { SAMPLES = 64, MOST_PIECES = 20000, STILL_CELLS = 4 };

// The waveforms' time is `origin` plus the share of the way along the range of u. That is a whole
// number, so large that the time has as much rounding as u has.
typedef struct curve_tracer {
    curve_formula *formula;
    waveform waves[2];
    fitter *fitter;
    double origin, size;
    double within; // a time in the stretch that is being cut
} curve_tracer;

static bool note_uses(curve_formula *formula) {
    int length = tape_length(formula->tape);
    formula->uses = calloc(length, sizeof *formula->uses);
    for (int i = ONE; formula->uses && i < length; i++) {
        const operation *op = &formula->tape->operations.items[i];
        unsigned char *uses = formula->uses;
        uses[i] =
            (unsigned char)(op->code == OP_VARIABLE ? 1U << op->index
                                                    : uses[op->a] | uses[op->b] | uses[op->c]);
        formula->deforms |= (uses[i] & 1U << CURVE_T) != 0;
    }
    return formula->uses != NULL;
}

static bool make_wave(curve_tracer *tracer, int axis) {
    const curve_formula *formula = tracer->formula;
    waveform *wave = &tracer->waves[axis];
    wave->tape = tape_create();
    if (!wave->tape) {
        return false;
    }
    int terms[] = {tape_add(wave->tape, (operation){.code = OP_VARIABLE}),
                   tape_add(wave->tape, (operation){.constant = formula->from}),
                   tape_add(wave->tape, (operation){.constant = formula->to}),
                   tape_add(wave->tape, (operation){.constant = tracer->origin})};
    int u = tape_substitute(wave->tape, "(1 - (s - o))*a + (s - o)*b",
                            (const char *[]){"s", "a", "b", "o", NULL}, terms, true);
    wave->formula =
        formula_copy(wave->tape, formula->tape, formula->parts[0][0][axis], (int[]){u, ZERO});
    return wave->formula >= 0 && waveform_prepare(wave);
}

static bool measure(curve_tracer *tracer) {
    waveform_work work;
    bool ok = waveform_work_open(&work, tracer->waves, 2);
    vec2 place = {0, 0};
    for (int i = SAMPLES; ok && i >= 0; i--) {
        vec2 last = place;
        // Points that follow no symmetry, then the end, and then the start.
        double share = i <= 1 ? i : fmod(i * M_SQRT2, 1);
        place = (vec2){waveform_value(&tracer->waves[0], &work, tracer->origin + share),
                       waveform_value(&tracer->waves[1], &work, tracer->origin + share)};
        tracer->size = isfinite(norm(place)) ? greater(norm(place), tracer->size) : tracer->size;
        tracer->formula->is_closed = norm(sub(place, last)) <= LEAST_JUMP * tracer->size;
    }
    tracer->waves[0].start = place.x;
    tracer->waves[1].start = place.y;
    waveform_work_close(&work);
    return ok;
}

static curve_point fitted_at(const void *context, double share) {
    const curve_tracer *tracer = context;
    instant within = instant_at(tracer->within);
    double ahead = share - (tracer->within - tracer->origin);
    jet x = fitter_read(tracer->fitter, 1, within, ahead);
    jet y = fitter_read(tracer->fitter, 2, within, ahead);
    return (curve_point){{x.value, y.value}, {x.rate, y.rate}, {x.accel, y.accel}};
}

// Where the stretch that begins at a share ends, or NaN after a fault.
static double end_of_stretch(const curve_tracer *tracer, double share, carom_error *error) {
    double end = (floor(share * tracer->formula->cells) + 1) / tracer->formula->cells;
    for (int axis = 0; axis < 2; axis++) {
        const piece *part = fitter_piece(tracer->fitter, axis + 1, tracer->origin + share);
        end = lesser(part->to - tracer->origin, end);
        if (part->fault_time <= part->to && part->fault_time < tracer->origin + 1) {
            double u = u_at_share(tracer->formula, part->fault_time - tracer->origin);
            set_error(error, CAROM_BAD_INPUT, "the curve %s at u = %.9g", fault_name(part->fault),
                      fabs(u) > LEAST_JUMP * (tracer->formula->to - tracer->formula->from) ? u : 0);
            return NAN;
        }
    }
    return end;
}

static bool add_stretches(curve_tracer *tracer, vertex_list *list, curve_store *store,
                          carom_error *error) {
    const curve_formula *formula = tracer->formula;
    vec2 start = {tracer->waves[0].start, tracer->waves[1].start};
    smooth_curve stretch = {fitted_at, tracer, .to = start, .size = tracer->size,
                            .formula = formula->deforms ? formula : NULL};
    while (stretch.high < 1) {
        if (list->count > MOST_PIECES) {
            return report(error, CAROM_BAD_INPUT,
                          "the curve is too intricate: by u = %.6g it has more than the limit of "
                          "%d pieces",
                          u_at_share(formula, stretch.high), MOST_PIECES);
        }
        stretch.low = stretch.high;
        stretch.high = end_of_stretch(tracer, stretch.low, error);
        if (isnan(stretch.high)) {
            return false;
        }
        tracer->within = tracer->origin + 0.5 * (stretch.low + stretch.high);
        stretch.from = stretch.to;
        stretch.to =
            stretch.high == 1 && formula->is_closed ? start : fitted_at(tracer, stretch.high).at;
        stretch.size = greater(tracer->size, norm(fitted_at(tracer, stretch.low).at));
        size_t first = list->count;
        if (!add_smooth_curve(list, store, &stretch)) {
            return out_of_memory(error);
        }
        list->items[first].is_cut = first > 0;
    }
    if (formula->is_closed) {
        join_pieces(list->items[list->count - 1].curve, list->items[0].curve);
        return true;
    }
    if (!list_reserve(*list, 1)) {
        return out_of_memory(error);
    }
    list->items[list->count++] = fixed_vertex(stretch.to);
    return true;
}

bool add_formula_curve(vertex_list *list, curve_store *store, curve_formula *formula,
                       carom_error *error) {
    curve_tracer tracer = {formula,
                           .origin = ceil(fabs(formula->from) / (formula->to - formula->from))};
    formula->cells = STILL_CELLS;
    bool ok = ((note_uses(formula) && make_wave(&tracer, 0) && make_wave(&tracer, 1) &&
                measure(&tracer)) ||
               out_of_memory(error)) &&
              (tracer.size > 0 || report(error, CAROM_BAD_INPUT, "the curve has no length")) &&
              (!formula->deforms || curve_formula_prepare(formula, tracer.size, error));
    if (ok) {
        tracer.fitter = fitter_create(tracer.waves, (double[]){tracer.size, tracer.size}, 2,
                                      1.0 / (FORMULA_CELL * STILL_CELLS));
        ok = tracer.fitter ? add_stretches(&tracer, list, store, error) : out_of_memory(error);
    }
    fitter_destroy(tracer.fitter);
    waveform_release(&tracer.waves[0]);
    waveform_release(&tracer.waves[1]);
    return ok;
}
