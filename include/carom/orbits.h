// Periodic orbits of a scene's first ball, at its energy, or at its E - wL in a room that spins.
// Every result has the same bits for any number of threads.
#ifndef CAROM_ORBITS_H
#define CAROM_ORBITS_H

#include <carom/progress.h>
#include <carom/scene.h>
#include <carom/variation.h>

#include <stdio.h>

enum { CAROM_MOST_ORBIT_BOUNCES = 32, CAROM_MOST_ORBIT_VALUES = 10000 };

// A path's extension picks its format, and "-" is CSV on standard output.
typedef struct carom_orbit_options {
    int64_t bounces; // the most in one period; for a bound state, the most swings
    // KEY=VALUES, as for carom_variation_parse, or NULL. The orbits are found at the first value,
    // and followed through the others.
    const char *vary;
    const char *const *outputs; // pictures, or a CSV of the orbits
    size_t output_count;
    const char *section; // a picture of a Poincare section with the orbits marked, a CSV of the
                         // marks, or NULL
    const char *folder;  // for a scene file of each orbit, or NULL
    int threads;         // 0 for all cores
    carom_progress progress;
} carom_orbit_options;

typedef enum carom_stability {
    CAROM_STABLE,   // |trace| < 2
    CAROM_UNSTABLE, // |trace| > 2
    CAROM_MARGINAL,
    CAROM_VANISHED, // only in a carom_orbit_change
} carom_stability;

// An orbit at one value of the varied key.
typedef struct carom_orbit_point {
    double value; // NAN if no key is varied
    double period;
    double trace; // of the 2 x 2 monodromy matrix, in which a flat mirror counts as -1
    carom_stability kind;
    carom_vec2 position, velocity; // a point of it between two bounces, in the lab at the start
} carom_orbit_point;

typedef struct carom_orbit_change {
    double value;
    carom_stability kind; // from there on
    double period, trace;
} carom_orbit_change;

// All that it points to belongs to the list.
typedef struct carom_orbit {
    int bounces;
    bool is_family;          // it stands for a continuous family
    carom_orbit_point found; // at the first value
    char *scene;             // the path of its saved scene, or NULL
    // With a varied key: the orbit at each value until it vanishes, and where its kind changes.
    size_t point_count, change_count;
    carom_orbit_point *points;
    carom_orbit_change *changes;
} carom_orbit;

typedef struct carom_orbit_list {
    carom_scene *scene;         // that was searched
    carom_variation *variation; // or NULL
    bool counts_swings;         // rather than bounces
    // Up to this many bounces, the search went on until doubling it found nothing more.
    int settled;
    size_t count;
    carom_orbit *orbits; // by rising period
} carom_orbit_list;

CAROM_API carom_orbit_options carom_default_orbit_options(void);

// Searches for the prime orbits. One and its reverse count as two unless they are the same path,
// and a continuous family counts once. It refuses options that name a file. Returns a list that the
// caller destroys, or NULL. `options` may be NULL.
CAROM_API carom_orbit_list *carom_compute_orbits(const carom_draft *draft,
                                                 const carom_orbit_options *options,
                                                 carom_error *error);

// The same, and it writes the outputs, which replace older files only once all are finished.
CAROM_API carom_orbit_list *carom_orbits(const carom_draft *draft,
                                         const carom_orbit_options *options, carom_error *error);

// Writes the outputs and the section of a finished list, but no folder. The other options are those
// that made it.
CAROM_API bool carom_save_orbits(carom_orbit_list *list, const carom_orbit_options *options,
                                 carom_error *error);
CAROM_API void carom_orbit_list_destroy(carom_orbit_list *list);

// A scene that runs once round orbit `index` of the list, as a draft that the caller destroys.
CAROM_API carom_draft *carom_orbit_draft(const carom_orbit_list *list, size_t index,
                                         carom_error *error);

// "stable", "unstable", "marginal" or "vanished".
CAROM_API const char *carom_stability_name(carom_stability kind);

// Writes {"count", "orbits": [...]}.
CAROM_API bool carom_write_orbits(FILE *stream, const carom_orbit_list *list, carom_error *error);

// The same as a text, which the caller frees with free().
CAROM_API char *carom_orbits_json(const carom_orbit_list *list, carom_error *error);

#endif
