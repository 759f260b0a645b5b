// A density grid that is filled while a long run goes, so that its still needs no second run. The
// window is a guess from the start of the run, and the grid is dropped if the guess proves wrong.
#ifndef FIGURE_RUN_RUNNING_DENSITY_H
#define FIGURE_RUN_RUNNING_DENSITY_H

#include "figure/run/page.h"

// It starts zeroed, with `is_decided` set if the picture can have no use for it.
typedef struct running_density {
    bool is_decided;
    double longest_end; // the latest end of the run that the sampling was set for
    run_panel guess;    // its grid is open while the guess holds
} running_density;

// The latest time for the survey's next note, so that it still holds all flights when the grid
// opens.
double running_density_next_note(const running_density *self, const recorder *survey);

// Call it after each note of the survey.
bool running_density_update(running_density *self, const recorder *survey,
                            carom_simulation *simulation, double expected_end, carom_error *error);

void running_density_add_flight(running_density *self, const recorder *survey,
                                const carom_flight *flight);

// After the last note: moves the grid into the run's panel, if it serves.
bool running_density_hand_over(running_density *self, const recorder *survey, run_panel *run_panel);

void running_density_close(running_density *self);

#endif
