// Watching a scene live, in a gnuplot window.
#ifndef CAROM_VIEW_H
#define CAROM_VIEW_H

#include <carom/progress.h>
#include <carom/scene.h>

typedef struct carom_view_options {
    // Changes the scene each time that it is read, on the caller's thread. It may be NULL.
    bool (*adjust)(void *context, carom_draft *draft, carom_error *error);
    void *context;
    bool paused;             // the run waits at t = 0 for the space bar
    int threads;             // not used
    carom_progress progress; // asked, with no task, whether to go on
} carom_view_options;

CAROM_API carom_view_options carom_default_view_options(void);

// Returns true once the user has closed the window. `name` is as in carom_draft_load, and
// `options` may be NULL. Pictures that the user saves go into the working folder.
CAROM_API bool carom_view(const char *name, const carom_view_options *options, carom_error *error);

#endif
