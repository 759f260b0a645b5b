#include "formula/fitter.h"

#include "base/random.h"
#include "base/vec2.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { FITS_A_FUNCTION = 8192, MOST_FITS = 32768, MOST_DEPTH = 200, MOST_LASTING_PIECES = 8 };

// Of the time scale. A shorter period is fitted anew, so that one too fast to follow is noticed,
// and so is a longer one, which would take many halvings to reach the scene's scale.
#define LEAST_PERIOD 1e-5
#define MOST_PERIOD 1e4

// Of its bound: a smaller step in a derivative from piece to piece is the error of the fits.
#define SMOOTH_JOINT 1e-10

typedef struct kept_fit {
    stretch stretch;
    int function;
    stretch_fit fit;
} kept_fit;

typedef struct track {
    sampler sampler;
    double period, cell;
    bool is_surveyed, lasts;
    double lasting_bounds[3];
    piece pieces[2]; // the last two used, since balls are at slightly different times
    int newer;
    instant read_start; // the last reading, since two edges share each vertex
    double read_ahead;
    jet reading;
} track;

// Fits are kept in a ring, the oldest giving way, and found through a table of hashes. A slot may
// be out of date, so its fit's stretch is checked.
struct fitter {
    chebyshev_grid grid;
    double time_scale;
    waveform_work work;
    track *tracks;
    kept_fit *fits;
    size_t capacity, next;
    uint16_t *slots; // 8 for each fit
};

static void open_track(fitter *fitter, track *track, const waveform *wave, double unit) {
    track->read_ahead = NAN;
    track->sampler = (sampler){wave, &fitter->work, &fitter->grid, fitter->time_scale, unit};
    bool repeats = wave->period >= LEAST_PERIOD * fitter->time_scale &&
                   wave->period <= MOST_PERIOD * fitter->time_scale &&
                   repeats_without_jump(&track->sampler);
    track->period = repeats ? wave->period : INFINITY;
    // Half a cycle has tighter bounds than a whole one, which pays unless the cycle is brief.
    double part = wave->period > 2 * fitter->time_scale ? wave->period / 2 : wave->period;
    track->cell = repeats ? part : fitter->time_scale * (wave->tape ? FORMULA_CELL : 1);
}

fitter *fitter_create(const waveform *waves, const double *units, size_t count, double time_scale) {
    fitter *fitter = calloc(1, sizeof *fitter);
    if (!fitter || count == 0) {
        return fitter;
    }
    chebyshev_grid_fill(&fitter->grid);
    fitter->time_scale = time_scale;
    fitter->capacity = count < MOST_FITS / FITS_A_FUNCTION ? count * FITS_A_FUNCTION : MOST_FITS;
    fitter->tracks = calloc(count, sizeof *fitter->tracks);
    fitter->fits = malloc((fitter->capacity + 1) * sizeof *fitter->fits);
    fitter->slots = calloc(8 * fitter->capacity, sizeof *fitter->slots);
    if (!waveform_work_open(&fitter->work, waves, count) || !fitter->tracks || !fitter->fits ||
        !fitter->slots) {
        fitter_destroy(fitter);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        open_track(fitter, &fitter->tracks[i], &waves[i], units[i]);
    }
    return fitter;
}

void fitter_destroy(fitter *fitter) {
    if (fitter) {
        waveform_work_close(&fitter->work);
        free(fitter->tracks);
        free(fitter->fits);
        free(fitter->slots);
        free(fitter);
    }
}

double fitter_period(const fitter *fitter, int function) {
    return fitter->tracks[function - 1].period;
}

static bool holds(const kept_fit *kept, int function, stretch wanted) {
    return kept->function == function && kept->stretch.from == wanted.from &&
           kept->stretch.to == wanted.to && kept->stretch.first == wanted.first &&
           kept->stretch.last == wanted.last;
}

// The pair of slots in which a stretch is looked for. A slot holds a fit's number, from 1 up.
static uint16_t *slots_for(fitter *fitter, int function, stretch wanted) {
    uint64_t first = 0;
    uint64_t last = 0;
    memcpy(&first, &wanted.first, sizeof first);
    memcpy(&last, &wanted.last, sizeof last);
    uint64_t hash = random_open(first + function, last).state;
    return &fitter->slots[2 * (hash % (4 * fitter->capacity))];
}

static const stretch_fit *fit_of(fitter *fitter, int function, stretch wanted, int depth) {
    uint16_t *slots = slots_for(fitter, function, wanted);
    for (int i = 0; i < 2; i++) {
        if (slots[i] && holds(&fitter->fits[slots[i]], function, wanted)) {
            return &fitter->fits[slots[i]].fit;
        }
    }
    fitter->next = fitter->next % fitter->capacity + 1;
    slots[1] = slots[0];
    slots[0] = (uint16_t)fitter->next;
    const sampler *sampler = &fitter->tracks[function - 1].sampler;
    fitter->fits[fitter->next] =
        (kept_fit){wanted, function, fit_stretch(sampler, wanted, depth >= MOST_DEPTH)};
    return &fitter->fits[fitter->next].fit;
}

static void fill_piece(piece *piece, stretch served, const double *series, int degree) {
    piece->from = served.from;
    piece->to = served.to;
    piece->first = instant_at(served.first);
    piece->in_cycle = served;
    piece->scale = degree > 0 ? 2 / (served.last - served.first) : 0;
    piece->last_pair = degree / 2;
    double overhang = piece->scale * greater(served.first - served.from, served.to - served.last);
    double derivatives[3][MOST_DEGREE + 1];
    for (int i = 0; i < 3; i++) {
        chebyshev_differentiate(i ? derivatives[i - 1] : series, degree, piece->scale,
                                derivatives[i]);
        piece->bounds[i] = chebyshev_bound(derivatives[i], degree, overhang);
    }
    for (int i = 0; i < 3; i++) {
        const double *terms = i ? derivatives[i - 1] : series;
        for (int k = 0; k <= degree; k += 2) {
            piece->series[k / 2][i] = (term_pair){terms[k], k < degree ? terms[k + 1] : 0};
        }
    }
}

// Clenshaw's recurrence in y = T_2(x), which the even and the odd polynomials both obey:
// T_(k+2) = 2 y T_k - T_(k-2). Summing the two side by side halves the wait.
static inline jet sum_series(const piece *piece, double x) {
    term_pair next[3] = {{0}};
    term_pair after[3] = {{0}};
    double twice = 4 * x * x - 2;
    int k = piece->last_pair;
    if (k % 2) {
        memcpy(next, piece->series[k--], sizeof next);
    }
    for (; k > 0; k -= 2) { // two steps, after which the sums are back in their places
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            after[i] = (piece->series[k][i] - after[i]) + twice * next[i];
            next[i] = (piece->series[k - 1][i] - next[i]) + twice * after[i];
        }
    }
    double sums[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        term_pair sum =
            piece->series[0][i] + ((term_pair){0.5 * twice, twice - 1} * next[i] - after[i]);
        sums[i] = sum[0] + x * sum[1];
    }
    return (jet){sums[0], sums[1], sums[2]};
}

static double later_than(double time, double end) {
    return end > time ? end : nextafter(time, INFINITY);
}

static stretch cell_at(double width, double time) {
    double number = floor(time / width);
    number += (time >= (number + 1) * width) - (time < number * width);
    double from = lesser(number * width, time);
    double to = later_than(time, (number + 1) * width);
    return (stretch){from, to, from, to};
}

static void fit_piece(fitter *fitter, int function, stretch served, double time, piece *piece) {
    piece->fault = FAULT_NONE;
    piece->fault_time = INFINITY;
    for (int depth = 0;; depth++) {
        const stretch_fit *fit = fit_of(fitter, function, served, depth);
        if (fit->degree >= 0) {
            fill_piece(piece, served, fit->series, fit->degree);
            return;
        }
        bool is_later = !(time < fit->parts[1].from);
        served = fit->parts[is_later];
        if (fit->fault) {
            piece->fault = fit->fault;
            piece->fault_time = fit->parts[1].from;
        }
        if (fit->fault && is_later) {
            fill_piece(piece, served, &fit->held, 0);
            return;
        }
    }
}

// The start of a cycle plus a time within it. One cycle ends just where the next begins.
static double time_in_cycle(double period, double cycle, double phase) {
    return phase >= period ? (cycle + 1) * period
                           : lesser(cycle * period + phase, (cycle + 1) * period);
}

// The piece may well be the same one, from an earlier cycle.
static void recall_piece(fitter *fitter, int function, double phase, piece *piece) {
    if (!(phase >= piece->in_cycle.from && phase < piece->in_cycle.to) || piece->fault) {
        fit_piece(fitter, function, cell_at(fitter->tracks[function - 1].cell, phase), phase,
                  piece);
    }
}

static bool joins(jet before, jet after, const double *bounds) {
    return fabs(after.rate - before.rate) <= SMOOTH_JOINT * bounds[0] &&
           fabs(after.accel - before.accel) <= SMOOTH_JOINT * bounds[1];
}

// Whether a period is a few pieces that join smoothly, and have much the same bounds.
static bool find_lasting_bounds(fitter *fitter, int function) {
    track *track = &fitter->tracks[function - 1];
    double *most = track->lasting_bounds;
    double least_jerk = INFINITY;
    jet ends[MOST_LASTING_PIECES][2];
    int count = 0;
    for (piece piece = {0}; piece.to < track->period; count++) {
        fit_piece(fitter, function, cell_at(track->cell, piece.to), piece.to, &piece);
        if (piece.fault || count == MOST_LASTING_PIECES) {
            return false;
        }
        ends[count][0] = sum_series(&piece, -1);
        ends[count][1] = sum_series(&piece, 1);
        least_jerk = lesser(piece.bounds[2], least_jerk);
        for (int i = 0; i < 3; i++) {
            most[i] = greater(piece.bounds[i], most[i]);
        }
    }
    bool lasts = most[2] <= 2 * least_jerk;
    for (int i = 0; i < count; i++) {
        lasts &= joins(ends[i][1], ends[(i + 1) % count][0], most);
    }
    return lasts;
}

static void find_piece(fitter *fitter, int function, double time, piece *piece) {
    track *track = &fitter->tracks[function - 1];
    double period = track->period;
    if (isinf(period)) {
        fit_piece(fitter, function, cell_at(track->cell, time), time, piece);
        return;
    }
    if (!track->is_surveyed) {
        track->lasts = find_lasting_bounds(fitter, function);
        track->is_surveyed = true;
    }
    piece->lasting_bounds = track->lasts ? track->lasting_bounds : NULL;
    double start = cell_at(period, time).from;
    double cycle = rint(start / period);
    // Rounding may put the phase in a neighbour of the piece that holds the time.
    double phase = lesser(time - start, (1 - DBL_EPSILON) * period);
    recall_piece(fitter, function, phase, piece);
    while (piece->in_cycle.from > 0 && time_in_cycle(period, cycle, piece->in_cycle.from) > time) {
        recall_piece(fitter, function, nextafter(piece->in_cycle.from, 0), piece);
    }
    while (piece->in_cycle.to < period &&
           time_in_cycle(period, cycle, piece->in_cycle.to) <= time) {
        recall_piece(fitter, function, piece->in_cycle.to, piece);
    }
    piece->from = lesser(time_in_cycle(period, cycle, piece->in_cycle.from), time);
    piece->to = later_than(time, time_in_cycle(period, cycle, piece->in_cycle.to));
    piece->fault_time += start;
    piece->first =
        instant_after((instant){start, fma(cycle, period, -start)}, piece->in_cycle.first);
}

static inline bool serves(const piece *piece, double time) {
    return time >= piece->from && time < piece->to;
}

const piece *fitter_piece(fitter *fitter, int function, double time) {
    track *track = &fitter->tracks[function - 1];
    track->newer ^= !serves(&track->pieces[track->newer], time);
    piece *piece = &track->pieces[track->newer];
    if (!serves(piece, time)) {
        find_piece(fitter, function, time, piece);
    }
    return piece;
}

static inline const piece *piece_from(fitter *fitter, int function, instant start) {
    double time = start.high + 2 * DBL_EPSILON * greater(fabs(start.high), fitter->time_scale);
    const track *track = &fitter->tracks[function - 1];
    const piece *last = &track->pieces[track->newer];
    return serves(last, time) ? last : fitter_piece(fitter, function, time);
}

const piece *fitter_piece_from(fitter *fitter, int function, instant start) {
    return piece_from(fitter, function, start);
}

jet fitter_read(fitter *fitter, int function, instant start, double ahead) {
    track *track = &fitter->tracks[function - 1];
    if (ahead == track->read_ahead && start.high == track->read_start.high &&
        start.low == track->read_start.low) {
        return track->reading;
    }
    const piece *piece = piece_from(fitter, function, start);
    double elapsed = (start.high - piece->first.high) + ((start.low - piece->first.low) + ahead);
    jet reading = sum_series(piece, elapsed * piece->scale - 1);
    track->reading = reading;
    track->read_start = start;
    track->read_ahead = ahead;
    return reading;
}
