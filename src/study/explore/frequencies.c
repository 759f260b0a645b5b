// A regular orbit is a sum of circular motions, x + i y = sum of A exp(i f t). The sizes of the two
// strongest f are read from its spectrum under a Hann window, in which a line at k + d has a height
// at k + 1 of (1 + d) / (2 - d) times that at k.
#include "study/explore/frequencies.h"

#include <gsl/gsl_fft_complex.h>

enum { SAMPLES = 1024, SAMPLES_A_PERIOD = 16, LOWEST_LINE = 2 };

#define FAINTEST_LINE 1e-4 // of the strongest

// The highest peak but for `taken`, or 0.
static int strongest_line(const double *heights, int taken) {
    int best = 0;
    double least = taken ? FAINTEST_LINE * heights[taken] : 0;
    for (int k = LOWEST_LINE; k + 1 < SAMPLES / 2; k++) {
        if (k != taken && heights[k] > greater(least, heights[k - 1]) &&
            heights[k] >= heights[k + 1]) {
            best = k;
            least = heights[k];
        }
    }
    return best;
}

static double line_frequency(const double *heights, int k) {
    int side = heights[k + 1] > heights[k - 1] ? 1 : -1;
    double share = heights[k + side] / heights[k];
    return k + side * (2 * share - 1) / (share + 1);
}

static double frequency_ratio(vec2 *path) {
    vec2 mean = {0, 0};
    for (int i = 0; i < SAMPLES; i++) {
        mean = add_times(mean, 1.0 / SAMPLES, path[i]);
    }
    for (int i = 0; i < SAMPLES; i++) {
        path[i] = times(1 - cos(2 * M_PI * i / SAMPLES), sub(path[i], mean));
    }
    gsl_fft_complex_radix2_forward((double *)path, 1, SAMPLES);
    double heights[SAMPLES / 2] = {0};
    for (int k = 1; k < SAMPLES / 2; k++) {
        heights[k] = sqrt(dot(path[k], path[k]) + dot(path[SAMPLES - k], path[SAMPLES - k]));
    }
    int first = strongest_line(heights, 0);
    int second = first ? strongest_line(heights, first) : 0;
    double ratio = second ? line_frequency(heights, first) / line_frequency(heights, second) : NAN;
    return ratio > 1 ? 1 / ratio : ratio;
}

bool measure_frequencies(const swing_finder *centroid, double period, double latest,
                         carom_bound_state *state, carom_error *error) {
    const carom_scene *scene = centroid->scene;
    double step = lesser(period / SAMPLES_A_PERIOD, (latest - scene->start) / SAMPLES);
    carom_simulation *simulation = carom_simulation_create(scene, NULL, error);
    bool ok = simulation;
    vec2 path[SAMPLES];
    double net = 0;
    double gross = 0;
    for (int i = 0; ok && i < SAMPLES; i++) {
        double time = scene->start + i * step;
        carom_state ball;
        ok = carom_simulation_advance(simulation, time, error);
        carom_simulation_states(simulation, &ball.position, &ball.velocity, NULL);
        ball = seen_from_centroid(centroid, ball, time);
        path[i] = ball.position;
        net += cross(ball.position, ball.velocity);
        gross += fabs(cross(ball.position, ball.velocity));
    }
    carom_simulation_destroy(simulation);
    if (ok) {
        state->circulation = gross > 0 ? net / gross : 0;
        state->frequency_ratio = frequency_ratio(path);
    }
    return ok;
}
