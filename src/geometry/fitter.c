#include "geometry/fitter.h"

#include "base/random.h"
#include "geometry/layout.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { FITS_A_FUNCTION = 8192, MOST_FITS = 32768, MOST_DEPTH = 200 };

typedef struct kept_fit {
    stretch stretch;
    int function;
    stretch_fit fit;
} kept_fit;

typedef struct track {
    sampler sampler;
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
    const time_function *functions;
    track *tracks;
    size_t track_count;
    kept_fit *fits;
    size_t capacity, next;
    uint16_t *slots; // 8 for each fit
};

static void lower_unit(fitter *fitter, function_of_time function, double unit) {
    if (function.function) {
        sampler *sampler = &fitter->tracks[function.function - 1].sampler;
        sampler->unit = sampler->unit > 0 ? lesser(sampler->unit, unit) : unit;
    }
}

static void choose_units(fitter *fitter, const world *world) {
    double length = world->plan.length;
    for (size_t i = 0; i < world->plan.shape_count; i++) {
        const shape *shape = &world->plan.shapes[i];
        double scale = world->layouts[i].placement.scale;
        lower_unit(fitter, shape->center_x, length);
        lower_unit(fitter, shape->center_y, length);
        lower_unit(fitter, shape->angle, 1);
        lower_unit(fitter, shape->scale, scale);
        for (size_t j = 0; j < shape->vertex_count; j++) {
            lower_unit(fitter, shape->vertices[j].x, length / scale);
            lower_unit(fitter, shape->vertices[j].y, length / scale);
        }
    }
}

static bool open_tracks(fitter *fitter, const world *world) {
    for (; fitter->track_count < world->plan.function_count; fitter->track_count++) {
        const time_function *function = &world->plan.functions[fitter->track_count];
        track *track = &fitter->tracks[fitter->track_count];
        track->read_ahead = NAN;
        track->sampler = (sampler){function, function->open(function->definition), &fitter->grid,
                                   fitter->time_scale, 0};
        if (!track->sampler.evaluator) {
            return false;
        }
    }
    return true;
}

fitter *fitter_create(const world *world) {
    size_t count = world->plan.function_count;
    fitter *fitter = calloc(1, sizeof *fitter);
    if (!fitter || count == 0) {
        return fitter;
    }
    chebyshev_grid_fill(&fitter->grid);
    fitter->functions = world->plan.functions;
    fitter->time_scale = world->plan.time_scale;
    fitter->capacity = count < MOST_FITS / FITS_A_FUNCTION ? count * FITS_A_FUNCTION : MOST_FITS;
    fitter->tracks = calloc(count, sizeof *fitter->tracks);
    fitter->fits = malloc((fitter->capacity + 1) * sizeof *fitter->fits);
    fitter->slots = calloc(8 * fitter->capacity, sizeof *fitter->slots);
    if (!fitter->tracks || !fitter->fits || !fitter->slots || !open_tracks(fitter, world)) {
        fitter_destroy(fitter);
        return NULL;
    }
    choose_units(fitter, world);
    return fitter;
}

void fitter_destroy(fitter *fitter) {
    if (!fitter) {
        return;
    }
    for (size_t i = 0; fitter->tracks && i < fitter->track_count; i++) {
        fitter->functions[i].close(fitter->tracks[i].sampler.evaluator);
    }
    free(fitter->tracks);
    free(fitter->fits);
    free(fitter->slots);
    free(fitter);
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
    piece->first = served.first;
    piece->stretch = degree > 0 ? 2 / (served.last - served.first) : 0;
    piece->last_twins = degree / 2;
    double overhang = piece->stretch * greater(served.first - served.from, served.to - served.last);
    double derivatives[3][MOST_DEGREE + 1];
    for (int i = 0; i < 3; i++) {
        chebyshev_differentiate(i ? derivatives[i - 1] : series, degree, piece->stretch,
                                derivatives[i]);
        piece->bounds[i] = chebyshev_bound(derivatives[i], degree, overhang);
    }
    for (int i = 0; i < 3; i++) {
        const double *terms = i ? derivatives[i - 1] : series;
        for (int k = 0; k <= degree; k += 2) {
            piece->series[k / 2][i] = (twins){terms[k], k < degree ? terms[k + 1] : 0};
        }
    }
}

static stretch cell_at(double width, double time) {
    double number = floor(time / width);
    number += (time >= (number + 1) * width) - (time < number * width);
    double from = lesser(number * width, time);
    double to = greater((number + 1) * width, nextafter(time, INFINITY));
    return (stretch){from, to, from, to};
}

static void find_piece(fitter *fitter, int function, double time, piece *piece) {
    stretch served = cell_at(fitter->time_scale, time);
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

// Clenshaw's recurrence in y = T_2(x), which the even and the odd polynomials both obey:
// T_(k+2) = 2 y T_k - T_(k-2). Summing the two side by side halves the wait.
static inline jet sum_series(const piece *piece, double x) {
    twins next[3] = {{0}};
    twins after[3] = {{0}};
    double twice = 4 * x * x - 2;
    for (int k = piece->last_twins; k > 0; k--) {
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            twins sum = (piece->series[k][i] - after[i]) + twice * next[i];
            after[i] = next[i];
            next[i] = sum;
        }
    }
    double sums[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        twins sum = piece->series[0][i] + ((twins){0.5 * twice, twice - 1} * next[i] - after[i]);
        sums[i] = sum[0] + x * sum[1];
    }
    return (jet){sums[0], sums[1], sums[2]};
}

jet fitter_read(fitter *fitter, int function, instant start, double ahead) {
    track *track = &fitter->tracks[function - 1];
    if (ahead == track->read_ahead && start.high == track->read_start.high &&
        start.low == track->read_start.low) {
        return track->reading;
    }
    const piece *piece = piece_from(fitter, function, start);
    double elapsed = (start.high - piece->first) + (start.low + ahead);
    jet reading = sum_series(piece, elapsed * piece->stretch - 1);
    track->reading = reading;
    track->read_start = start;
    track->read_ahead = ahead;
    return reading;
}
