// A list of orbits with what its makers and its pictures need.
#ifndef STUDY_ORBITS_ORBITS_H
#define STUDY_ORBITS_ORBITS_H

#include "study/orbits/catalogue.h"

typedef struct orbit_study {
    carom_orbit_list list; // first, so that each converts to the other
    carom_orbit_options options;
    carom_draft *draft; // at the first value
    cycle *cycles;      // of each orbit
} orbit_study;

// Makes every check that needs no search. carom_orbit_list_destroy frees it.
orbit_study *orbit_study_open(const carom_draft *draft, const carom_orbit_options *options,
                              carom_error *error);
bool orbit_study_run(orbit_study *study, carom_error *error);

// Fills the catalogue, and sets the list's `settled`.
bool search_orbits(orbit_study *study, catalogue *known, carom_error *error);

// Gives each orbit of the list its points and changes.
bool follow_orbits(orbit_study *study, carom_error *error);

// The scene with the varied key at a value, if it can have orbits. The caller destroys it.
carom_scene *scene_at_value(const orbit_study *study, double value, carom_error *error);

carom_orbit_point orbit_point_of(const carom_scene *scene, const cycle *loop, double value);

// Hands over each orbit's bounces, or the far ends of its swings, through one period.
bool orbit_section(const orbit_study *study, section_receiver *receive, void *context,
                   carom_error *error);

#endif
