// Ensembles: one scene run from many random starts. A start depends only on the scene's seed and
// the member's number, and every result has the same bits for any threads, ranks and vector width.
#ifndef CAROM_ENSEMBLE_H
#define CAROM_ENSEMBLE_H

#include <carom/progress.h>
#include <carom/scene.h>
#include <carom/team.h>

#include <stdio.h>

#define CAROM_MOST_MEMBERS 1000000000000

// The vector instructions that members run in, where the scene allows.
typedef enum carom_lanes {
    CAROM_LANES_AUTO, // the widest that the processor has
    CAROM_LANES_OFF,  // one member at a time, on the general solver
    CAROM_LANES_BASELINE,
    CAROM_LANES_AVX2,
    CAROM_LANES_AVX512,
} carom_lanes;

typedef struct carom_state {
    carom_vec2 position, velocity;
} carom_state;

typedef struct carom_member {
    int64_t number; // from 0
    carom_vec2 start_position, start_velocity;
    // At the end. The doubles are NAN if it failed.
    carom_vec2 position, velocity;
    int64_t bounces;
    double energy;
    double lyapunov; // NAN unless asked for
    bool failed;
    bool is_chaotic;
    int exit_wall;      // the number of the wall that absorbed it, or -1
    double spectrum[4]; // as in carom_exponents
    double exit_time;   // NAN unless it was absorbed, and it then keeps the state that it ended in
    const char *exit;   // that wall's label, or NULL
    carom_vec2 unwrapped; // the position, had no periodic edge moved it
} carom_member;

// A path's extension picks its format, and "-" is CSV on standard output.
typedef struct carom_ensemble_options {
    int64_t count;
    carom_box region; // where members start; all zero for the whole room
    bool lyapunov;
    const char *const *outputs; // a CSV of the members, or a picture of the whole
    size_t output_count;
    const char *energy, *density, *section; // each a picture or CSV, or NULL
    int64_t section_points; // the most that a section holds; 0 for what suits its format
    // Gets every member in order, on the calling thread. It may be NULL.
    void (*on_member)(void *context, const carom_member *member);
    void *context;
    carom_lanes lanes;
    int threads;            // 0 for all cores
    const carom_team *team; // NULL for this process alone
    carom_progress progress;
    bool keeps_members, keeps_energy, keeps_density, keeps_section; // in a carom_ensemble_result
    bool spectrum; // all four exponents, which implies `lyapunov`
    // In place of random starts: `count` given ones, or a table with the columns x, y, vx and vy,
    // whose rows then set the count. Both may be NULL.
    const carom_state *starts;
    const char *starts_file;
    const char *section_axes;      // as in carom_run_options
    const char *survival, *spread; // each a picture or CSV, or NULL
    bool keeps_survival, keeps_spread;
    // A file that keeps the progress, and from which the work goes on, or NULL. It needs the draft
    // that the scene was made from. `on_member` gets the stored members again.
    const char *checkpoint;
    const carom_draft *draft;
} carom_ensemble_options;

// Failed members are counted in `count` and `failed`, and in nothing else.
typedef struct carom_ensemble_summary {
    int64_t count, failed;
    double time;
    const char *solver; // static
    carom_lanes lanes;  // those used
    int64_t bounces, crossings;
    double mean_free_path; // NAN if nothing bounced
    double energy_start, energy_mean, energy_std;
    double drift; // the worst member's
    bool has_lyapunov;
    // The error takes in the scatter and the bias of a finite run. It is NAN for one member.
    double lyapunov_mean, lyapunov_error;
    int64_t section_points;
    double chaotic; // the share of members; NAN without exponents
    bool has_spectrum;
    double spectrum[4];                    // the means
    double stiffness;                      // as in carom_scene_facts
    const char *method, *stiffness_reason; // static; in words
    bool is_bound;      // members start outside a soft room, so a section is of their swings
    bool has_escape;    // some wall absorbs
    bool has_diffusion; // the room is periodic, or the spread was asked for
    int64_t absorbed;
    double mean_escape_time; // of the members that were absorbed; NAN for none
    // Escapes over time at risk, from when a tenth remain. NAN if under 100 escape after that.
    double escape_rate;
    double diffusion; // a quarter of the slope of the mean square displacement, over the later half
} carom_ensemble_summary;

// The members' energy at one time.
typedef struct carom_energy_point {
    double time, mean, std;
    double error; // of the mean
} carom_energy_point;

// The share of the members that no wall has absorbed yet.
typedef struct carom_survival_point {
    double time, share, error;
} carom_survival_point;

// The mean square of the members' unwrapped distance from their starts.
typedef struct carom_spread_point {
    double time, mean_square, error;
} carom_spread_point;

// The share of the members' time for each unit of area, in the frame of the scene's picture.
typedef struct carom_density {
    carom_box window;
    int columns, rows;
    double *values; // row by row from the bottom
} carom_density;

// A bounce in a Poincare section. Its figures are those of its carom_event.
typedef struct carom_section_point {
    int64_t member;
    double time, arc_length, sine;
    int wall;     // -1 at the far end of a bound state's swing
    double speed; // in the lab, just after the bounce
} carom_section_point;

// What was not to be kept is empty. All that it points to belongs to it.
typedef struct carom_ensemble_result {
    carom_ensemble_summary summary;
    size_t member_count, energy_count, section_count;
    carom_member *members;
    carom_energy_point *energy; // at equal steps, from the start to the end
    carom_section_point *section;
    carom_density density;
    size_t survival_count, spread_count;
    carom_survival_point *survival; // at equal steps, up to the end or to when none is left
    carom_spread_point *spread;     // at equal steps, from the start to the end
} carom_ensemble_result;

CAROM_API carom_ensemble_options carom_default_ensemble_options(void);

// Runs the members, and refuses options that name an output. Returns a result that the caller
// destroys, which is empty on every rank but 0, or NULL. With one, the status is as below.
CAROM_API carom_ensemble_result *carom_compute_ensemble(const carom_scene *scene,
                                                        const carom_ensemble_options *options,
                                                        carom_error *error);

// The same, and it writes the outputs as carom_run_ensemble does.
CAROM_API carom_ensemble_result *
carom_ensemble(const carom_scene *scene, const carom_ensemble_options *options, carom_error *error);
// Writes the outputs of a finished ensemble, whose scene must still exist. The other options are
// those that made it. The members run again only for what the result did not keep.
CAROM_API bool carom_save_ensemble(carom_ensemble_result *result,
                                   const carom_ensemble_options *options, carom_error *error);
CAROM_API void carom_ensemble_result_destroy(carom_ensemble_result *result);

// Runs the members and writes the outputs, which replace older files only once all are finished.
// On true the error's status is CAROM_OK, or CAROM_CUT_SHORT if the walls ended the run early or
// members failed. Only rank 0 gets the summary. `options` and `summary` may be NULL.
CAROM_API bool carom_run_ensemble(const carom_scene *scene, const carom_ensemble_options *options,
                                  carom_ensemble_summary *summary, carom_error *error);

// Writes the summary as one JSON object.
CAROM_API bool carom_write_ensemble_summary(FILE *stream, const carom_ensemble_summary *summary,
                                            carom_error *error);

// As carom_summary_json and carom_summary_number are for a run.
CAROM_API char *carom_ensemble_json(const carom_ensemble_summary *summary, carom_error *error);
CAROM_API bool carom_ensemble_number(const carom_ensemble_summary *summary, const char *path,
                                     double *value, carom_error *error);

#endif
