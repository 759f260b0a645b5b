// Everything that one live window knows. view.c runs it, controls.c changes it, and dashboard.c
// and snapshot.c draw it, all on the caller's thread and while the physics rests.
#ifndef OUTPUT_VIEW_VIEWER_H
#define OUTPUT_VIEW_VIEWER_H

#include "output/view/file_watch.h"
#include "output/view/live_run.h"
#include "output/view/preloader.h"
#include "output/view/window.h"

#include <carom/view.h>

enum { FRAMES_A_SECOND = 30, NOTICE_BYTES = 1100 };

typedef struct notice {
    char text[NOTICE_BYTES];
    bool is_trouble;
    double until; // by the clock
} notice;

typedef struct viewer {
    const char *name;
    carom_view_options options;
    window *window;
    figure figure;
    canvas canvas; // of the last frame, which a window that has been resized since stretches
    live_run live;
    preloader preloader;
    file_watch watch;

    view_state *state; // the one that is shown; NULL until the first is ready
    bool is_waiting;   // for the view state in the preloader, which is otherwise the spare for new
                       // balls
    bool is_reloading; // that view state is the first from a file that was just saved
    changes changes;   // as the user now wants them

    bool is_running, is_aiming, has_trail, wants_step, wants_to_quit;
    bool needs_frame; // something has changed since the last
    double playback_rate,
        own_rate;     // scene time for a second of the clock: now, and as the scene opened
    double own_trail; // its length when it is on
    notice notice;
    carom_error mistake; // in the scene's file as it stands

    // In seconds of the clock: spent running, and the recent means for one frame.
    double elapsed, frame_seconds, physics_seconds, frame_interval;
} viewer;

// controls.c

// A line of the help.
typedef struct key_help {
    const char *keys, *purpose;
} key_help;

enum { MOST_KEY_LINES = 12 };
int list_keys(const viewer *viewer, key_help lines[MOST_KEY_LINES]);

// These give false only on a failure that ends the viewing. Any other is shown in the window.
bool handle_input(viewer *viewer, input input, carom_error *error);
bool show_ready_state(viewer *viewer, carom_error *error);
void reload_scene(viewer *viewer);

// The scene as its file now stands, adjusted. The caller destroys it.
carom_draft *read_draft(const viewer *viewer, carom_error *error);

// dashboard.c: a whole frame, with the figures, the keys and any notice beside the page.
void draw_dashboard(figure *figure, viewer *viewer);

// snapshot.c: saves the page as a PNG under a new name, which goes into `path`.
bool save_snapshot(viewer *viewer, char *path, size_t size, carom_error *error);

#endif
