// A view state is one set of balls, ready to be shown: a scene with the user's changes, and a page
// whose axes and colours come from a survey of its run.
#ifndef OUTPUT_VIEW_VIEW_STATE_H
#define OUTPUT_VIEW_VIEW_STATE_H

#include "figure/run/page.h"

// What the user has changed in the window. Zeroed, it is the scene as written.
typedef struct changes {
    uint64_t set; // how many times new balls were asked for
    int passes;   // of the relax solver, or 0
    coloring coloring;
    bool is_placed, is_aimed;
    vec2 place, aim; // where the first ball starts, and a point that it heads for
} changes;

typedef struct view_state {
    carom_draft *draft;
    changes changes;
    carom_scene *scene; // NULL until it is built
    page page;
    bool knows_landings; // the survey went to the scene's end
} view_state;

// It copies the draft, and does none of the work.
view_state *view_state_create(const carom_draft *draft, changes changes, carom_error *error);
void view_state_destroy(view_state *state); // it may be NULL

// Makes its scene, unless it has one.
bool view_state_build(view_state *state, carom_error *error);

// Makes its page. A slow run is surveyed only in part, unless the colours need its end.
bool view_state_survey(view_state *state, const carom_progress *progress, carom_error *error);

// Whether the first ball can start at a place. If not, the error says why.
bool check_place(const carom_scene *scene, vec2 place, carom_error *error);

#endif
