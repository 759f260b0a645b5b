// Explorations: many random rooms, each with a ball that starts outside and stays bound. A room
// depends only on its seed, and every result has the same bits for any threads and ranks.
#ifndef CAROM_EXPLORE_H
#define CAROM_EXPLORE_H

#include <carom/progress.h>
#include <carom/scene.h>
#include <carom/team.h>

#include <stdio.h>

enum { CAROM_MOST_ROOMS = 1000000 };

typedef enum carom_ranking {
    CAROM_BY_LYAPUNOV, // with every chaotic orbit before the regular ones
    CAROM_BY_REACH,
    CAROM_BY_INSIDE,
} carom_ranking;

// A path's extension picks its format, and "-" is CSV on standard output.
typedef struct carom_explore_options {
    int64_t count;
    double distance; // of a start from the centroid, in radii of the room; 0 for 1.2 to 2.5
    double speed;    // 0 for sqrt(k L / m)
    carom_ranking ranking;
    const char *const *outputs; // a contact sheet, or a CSV of the rooms
    size_t output_count;
    const char *folder;     // for a scene file of each room, or NULL
    int threads;            // 0 for all cores
    const carom_team *team; // NULL for this process alone
    carom_progress progress;
    const char *checkpoint; // a file that keeps the progress, and from which it goes on; or NULL
} carom_explore_options;

// All that it points to belongs to the exploration. If it failed, its measurements are NAN.
typedef struct carom_bound_state {
    uint64_t seed;
    size_t rank;                   // from 1; failures come last
    carom_vec2 position, velocity; // at the start
    double time, stiffness;
    double reach;    // the farthest distance from the room's centroid
    double inside;   // the share of the time in the free region
    double lyapunov; // per unit time
    double drift;
    bool is_chaotic;
    bool is_brief;                            // too few flights to tell weak chaos from none
    char *scene;                              // the path of its saved scene, or NULL
    char *failure;                            // or NULL
    double area, least_angle, greatest_angle; // of the room; NAN for the angles if it has no corner
    double energy;
    // Of a regular orbit, and otherwise NAN: its mean angular momentum over the mean size of that,
    // from -1 to 1, and the ratio of its two strongest frequencies, from 0 to 1.
    double circulation, frequency_ratio;
} carom_bound_state;

typedef struct carom_exploration {
    const char *solver; // static
    size_t count, chaotic, failed;
    carom_bound_state *rooms;   // in the order of their seeds
    carom_bound_state **ranked; // the same, from the highest down
} carom_exploration;

CAROM_API carom_explore_options carom_default_explore_options(void);

// `model` is a scene such as "room: {random: 5}". Room i is that scene with 1000 i added to its
// seed, and with a start, a time and a solver wherever it names none. Returns an exploration that
// the caller destroys, which is empty on every rank but 0, or NULL. With one, the error's status is
// CAROM_OK, or CAROM_CUT_SHORT if rooms failed. `options` may be NULL, and must name no output.
CAROM_API carom_exploration *carom_compute_exploration(const carom_draft *model,
                                                       const carom_explore_options *options,
                                                       carom_error *error);

// The same, and it writes the outputs, which replace older files only once all are finished.
CAROM_API carom_exploration *
carom_explore(const carom_draft *model, const carom_explore_options *options, carom_error *error);

// Writes the outputs of a finished exploration, but no folder. The model and the other options are
// those that made it.
CAROM_API bool carom_save_exploration(carom_exploration *found, const carom_draft *model,
                                      const carom_explore_options *options, carom_error *error);
CAROM_API void carom_exploration_destroy(carom_exploration *exploration);

// The room of that exploration with this seed, as a draft that the caller destroys.
CAROM_API carom_draft *carom_explored_room(const carom_draft *model,
                                           const carom_explore_options *options, uint64_t seed,
                                           carom_error *error);

// "regular", "chaotic" or "failed".
CAROM_API const char *carom_bound_state_kind(const carom_bound_state *room);

// "loop" for a regular orbit that circles the room one way, "box" for any other, or else NULL.
CAROM_API const char *carom_bound_state_family(const carom_bound_state *room);

// Writes {"rooms": [...]}.
CAROM_API bool carom_write_exploration(FILE *stream, const carom_exploration *exploration,
                                       carom_error *error);

// The same as a text, which the caller frees with free().
CAROM_API char *carom_exploration_json(const carom_exploration *exploration, carom_error *error);

#endif
