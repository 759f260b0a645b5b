// A whole run of a scene, into memory or into files.
#ifndef CAROM_RUN_H
#define CAROM_RUN_H

#include <carom/progress.h>
#include <carom/simulation.h>

enum { CAROM_MOST_THREADS = 1024 };

// A path's extension picks its format, and "-" is CSV on standard output.
typedef struct carom_run_options {
    const char *const *outputs; // .csv, .png, .svg, .pdf, .gif, .mp4, .gp or .html
    size_t output_count;
    const char *events;   // a CSV of every event, or NULL
    const char *section;  // a Poincare section, as a picture or CSV, or NULL
    double every;         // the time between samples; 0 for about 1,000 of them
    int64_t bounce_limit; // the run ends at this bounce; 0 for no limit
    // With a limit: go on past the scene's time, for as long as the counted events keep coming.
    bool ignore_time;
    int threads; // 0 for all cores
    carom_progress progress;
    int64_t collision_limit;          // the run ends at this collision; 0 for no limit
    bool keeps_samples, keeps_events; // in the result
    bool lyapunov, spectrum;          // for carom_simulation_exponents
    const carom_draft *draft;         // that the scene was made from; an .html output needs it
    // The two columns that a section's picture shows, such as "t%2*pi,speed"; NULL for
    // "arc_length,sine". A column is taken modulo a formula that follows a % sign.
    const char *section_axes;
    const char *save; // a scene file that goes on from the end, or NULL; it needs `draft`
    // carom_run hands it the Poincare section, as in carom/table.h. It may be NULL.
    const struct carom_table_receiver *section_receiver;
} carom_run_options;

CAROM_API carom_run_options carom_default_run_options(void);

// Every ball at the start, at the multiples of `every`, and at the end. Ball b at times[i] is
// element i * ball_count + b of the other arrays.
typedef struct carom_samples {
    size_t count, ball_count;
    double *times;
    carom_vec2 *positions, *velocities;
    double *energies;
} carom_samples;

// All that it points to belongs to it.
typedef struct carom_run_result {
    carom_simulation *simulation; // as it ended
    double seconds;               // of the clock, spent in the solver
    carom_samples samples;
    size_t event_count;
    carom_event *events; // in time order; those with `is_bounce` are the Poincare section
} carom_run_result;

// Runs a scene, and refuses options that name a file. Returns a result that the caller destroys,
// before the scene, or NULL on failure. With a result, the error's status is CAROM_OK or
// CAROM_CUT_SHORT. `options` may be NULL.
CAROM_API carom_run_result *carom_compute_run(const carom_scene *scene,
                                              const carom_run_options *options, carom_error *error);

// The same, and it writes the outputs, also of a run that was cut short. They replace older files
// only once all are finished.
CAROM_API carom_run_result *carom_run(const carom_scene *scene, const carom_run_options *options,
                                      carom_error *error);
CAROM_API void carom_run_result_destroy(carom_run_result *result);

// A scene that starts where a simulation stands, from the draft of the simulation's own scene. The
// caller destroys it.
CAROM_API carom_draft *carom_draft_continue(const carom_draft *draft, carom_simulation *simulation,
                                            carom_error *error);

#endif
