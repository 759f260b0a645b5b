// carom_view: the round of one frame. While gnuplot draws a frame, the physics runs on to the next
// and that one's script is written, so the slowest of the three sets the rate.
#include "base/clock.h"
#include "base/progress.h"
#include "output/view/viewer.h"
#include "scene/words.h"

#include <stdlib.h>

enum { USUAL_WIDTH = 1100, USUAL_HEIGHT = 700 };

// In seconds.
static const double FRAME_PERIOD = 1.0 / FRAMES_A_SECOND;
static const double RESTING_PERIOD = 0.5;  // a still picture must yet follow the window's size
static const double LONGEST_STRIDE = 0.25; // a hold-up beyond this is not made up for
static const double POLL_SECONDS = 0.005;  // between looks at a window that is busy

// Times by the clock.
typedef struct frame_times {
    double due;      // for the next frame
    double shown;    // when the last was sent
    double advanced; // when the physics was last set going
    bool is_advancing;
} frame_times;

carom_view_options carom_default_view_options(void) {
    return (carom_view_options){0};
}

// A mean over the last ten frames or so, which is steady enough to read.
static void smooth(double *mean, double latest) {
    *mean += (*mean > 0 ? 0.1 : 1) * (latest - *mean);
}

// Takes in all that has happened since the last frame.
static bool catch_up(viewer *viewer, frame_times *frame_times, carom_error *error) {
    if (frame_times->is_advancing) {
        live_run_wait(&viewer->live);
        smooth(&viewer->physics_seconds, viewer->live.seconds);
        viewer->is_running &= !viewer->live.ending.status;
        viewer->needs_frame = true;
    }
    for (input next; !viewer->wants_step && window_take_input(viewer->window, &next);) {
        if (!handle_input(viewer, next, error)) {
            return false;
        }
    }
    canvas shown = window_canvas(viewer->window);
    viewer->needs_frame |=
        shown.width != viewer->canvas.width || shown.height != viewer->canvas.height;
    if (viewer->state && watch_sees_change(&viewer->watch, viewer->state->scene, clock_seconds())) {
        reload_scene(viewer);
    }
    return show_ready_state(viewer, error);
}

static void set_physics_going(viewer *viewer, frame_times *frame_times) {
    double now = clock_seconds();
    double stride = viewer->is_running && frame_times->is_advancing ? now - frame_times->advanced
                                                                    : FRAME_PERIOD;
    frame_times->is_advancing = (viewer->is_running || viewer->wants_step) && !viewer->is_waiting &&
                                !viewer->live.ending.status;
    viewer->wants_step = false;
    if (frame_times->is_advancing) {
        frame_times->advanced = now;
        viewer->elapsed += stride;
        live_run_advance(&viewer->live, lesser(stride, LONGEST_STRIDE) * viewer->playback_rate);
    }
}

// Until the time is up and gnuplot has drawn its frame.
static bool wait_for_window(viewer *viewer, double until, carom_error *error) {
    window *window = viewer->window;
    for (;;) {
        double left = until - clock_seconds();
        double wait = window_is_busy(window) ? POLL_SECONDS : greater(left, 0);
        if (!tell_progress(&viewer->options.progress, NULL, 0, error) ||
            !window_poll(window, wait, error)) {
            return false;
        }
        viewer->wants_to_quit |= window_was_closed(window);
        if (viewer->wants_to_quit || (!window_is_busy(window) && until - clock_seconds() < 1e-3)) {
            return true;
        }
    }
}

static bool show_frame(viewer *viewer, frame_times *frame_times, carom_error *error) {
    double started = clock_seconds();
    viewer->canvas = window_canvas(viewer->window);
    figure_begin(&viewer->figure, viewer->canvas);
    draw_dashboard(&viewer->figure, viewer);
    if (!figure_end(&viewer->figure, error) ||
        !window_prepare(viewer->window, &viewer->figure, error)) {
        return false;
    }
    viewer->needs_frame = false;
    double writing_seconds = clock_seconds() - started;
    bool follows_on = frame_times->is_advancing;
    set_physics_going(viewer, frame_times);
    if (!wait_for_window(viewer, frame_times->due, error)) {
        return false;
    }
    double now = clock_seconds();
    if (follows_on) {
        smooth(&viewer->frame_seconds, writing_seconds + window_drawing_seconds(viewer->window));
        smooth(&viewer->frame_interval, now - frame_times->shown);
    }
    frame_times->shown = now;
    frame_times->due = greater(frame_times->due + FRAME_PERIOD, now);
    return viewer->wants_to_quit || window_show(viewer->window, error);
}

static bool keep_showing(viewer *viewer, carom_error *error) {
    frame_times frame_times = {0};
    while (!viewer->wants_to_quit) {
        if (!catch_up(viewer, &frame_times, error)) {
            return false;
        }
        double now = clock_seconds();
        bool is_due = viewer->needs_frame || (viewer->is_running && !viewer->is_waiting) ||
                      now - frame_times.shown > RESTING_PERIOD;
        if (!(is_due ? show_frame(viewer, &frame_times, error)
                     : wait_for_window(viewer, now + FRAME_PERIOD, error))) {
            return false;
        }
    }
    return true;
}

// A mistake in the scene is found before any window opens, and the survey runs while one does.
static bool open_viewer(viewer *viewer, carom_error *error) {
    carom_draft *draft = read_draft(viewer, error);
    view_state *first = draft ? view_state_create(draft, (changes){0}, error) : NULL;
    carom_draft_destroy(draft);
    if (!first || !view_state_build(first, error) || !live_run_open(&viewer->live, error) ||
        !preloader_open(&viewer->preloader, error)) {
        view_state_destroy(first);
        return false;
    }
    const carom_scene *scene = first->scene;
    watch_sees_change(&viewer->watch, scene, clock_seconds());
    preloader_prepare(&viewer->preloader, first);
    viewer->is_waiting = true;
    viewer->is_running = !viewer->options.paused;
    char title[256];
    snprintf(title, sizeof title, "Carom: %s", viewer->name);
    make_printable(title);
    viewer->window =
        window_open(canvas_for(&scene->picture, USUAL_WIDTH, USUAL_HEIGHT), title, error);
    return viewer->window;
}

bool carom_view(const char *name, const carom_view_options *options, carom_error *error) {
    carom_error unheeded;
    error = error ? error : &unheeded;
    viewer *viewer = calloc(1, sizeof *viewer);
    if (!viewer) {
        return out_of_memory(error);
    }
    viewer->name = name;
    viewer->options = options ? *options : carom_default_view_options();
    bool was_closed = open_viewer(viewer, error) && keep_showing(viewer, error);
    window_close(viewer->window);
    preloader_close(&viewer->preloader);
    live_run_close(&viewer->live);
    view_state_destroy(viewer->state);
    figure_release(&viewer->figure);
    free(viewer);
    return was_closed;
}
