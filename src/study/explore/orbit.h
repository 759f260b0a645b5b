// Measuring the orbit of a scene's one ball, and telling regular from chaotic.
#ifndef STUDY_EXPLORE_ORBIT_H
#define STUDY_EXPLORE_ORBIT_H

#include "scene/scene.h"
#include "study/share.h"

#include <carom/explore.h>

// Fills in the measurements: from `reach` to `is_brief`, and from `area` on. `default_time` is that
// of an exploration which names none, and bounds the second look at an orbit that seems regular.
// `thread` may be NULL.
bool orbit_measure(const carom_scene *scene, double default_time, study_thread *thread,
                   carom_bound_state *state, carom_error *error);

#endif
