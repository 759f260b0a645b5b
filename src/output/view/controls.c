// What the keys, the clicks and a saved scene file do.
#include "base/c_locale.h"
#include "base/clock.h"
#include "output/view/viewer.h"
#include "scene/caps.h"

#include <limits.h>
#include <stdarg.h>

static const double NOTICE_SECONDS = 8;
static const double MOST_SPEED_UP = 1 << 20;

__attribute__((format(printf, 3, 4))) static void announce(viewer *viewer, bool is_trouble,
                                                           const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(viewer->notice.text, sizeof viewer->notice.text, format, arguments);
    va_end(arguments);
    viewer->notice.is_trouble = is_trouble;
    viewer->notice.until = clock_seconds() + NOTICE_SECONDS;
}

static bool has_passes(const viewer *viewer) {
    return viewer->state && scene_suggests_pile(viewer->state->scene);
}

static bool has_colorings(const viewer *viewer) {
    return viewer->state && viewer->state->scene->ball_count > 1;
}

int list_keys(const viewer *viewer, key_help lines[MOST_KEY_LINES]) {
    bool is_at_start = !viewer->state || viewer->live.ending.status ||
                       carom_simulation_time(viewer->live.run.simulation) ==
                           carom_simulation_scene(viewer->live.run.simulation)->start;
    int count = 0;
    lines[count++] = (key_help){"space", viewer->is_running ? "pause"
                                         : is_at_start      ? "start"
                                                            : "continue"};
    lines[count++] = (key_help){"s", "one step"};
    lines[count++] = (key_help){"+ −", "faster, slower"};
    lines[count++] = (key_help){"r", "restart"};
    lines[count++] = (key_help){"n", "new balls"};
    lines[count++] = (key_help){"t", viewer->has_trail ? "trail off" : "trail on"};
    if (has_colorings(viewer)) {
        lines[count++] = (key_help){"c", "next colouring"};
    }
    if (has_passes(viewer)) {
        lines[count++] = (key_help){"↑ ↓", "more, fewer passes"};
    }
    lines[count++] = (key_help){"click", viewer->is_aiming ? "aim the ball" : "place the ball"};
    lines[count++] = (key_help){"p", "save a picture"};
    lines[count++] = (key_help){"q", "quit"};
    return count;
}

// The draft that later changes apply to.
static const carom_draft *latest_draft(const viewer *viewer) {
    return (viewer->is_waiting ? viewer->preloader.state : viewer->state)->draft;
}

static void request_state(viewer *viewer, const carom_draft *draft) {
    carom_error trouble;
    view_state *state = view_state_create(draft, viewer->changes, &trouble);
    if (state) {
        preloader_prepare(&viewer->preloader, state);
        viewer->is_waiting = true;
    } else {
        announce(viewer, true, "%s", trouble.message);
    }
}

static changes next_set(changes present) {
    return (changes){present.set + 1, present.passes, .coloring = present.coloring};
}

// Without memory for a spare, new balls are only slower.
static void request_spare(viewer *viewer) {
    if (!viewer->is_waiting) {
        preloader_prepare(&viewer->preloader,
                          view_state_create(viewer->state->draft, next_set(viewer->changes), NULL));
    }
}

static void apply_style(viewer *viewer) {
    run_panel *run_panel = &viewer->state->page.run_panel;
    run_panel->style = viewer->has_trail ? STYLE_PATH : STYLE_BALLS;
    run_panel->trail = viewer->own_trail;
    run_panel_color(run_panel, viewer->changes.coloring);
}

static bool shows_trail(const run_panel *run_panel) {
    return run_panel->style == STYLE_PATH && run_panel->trail > 0;
}

static bool start_over(viewer *viewer, carom_error *error) {
    viewer->elapsed = 0;
    return live_run_restart(&viewer->live, viewer->state->scene, error);
}

// What the user chose stays, as long as the scene's own choice does.
static void adopt_style(viewer *viewer, const view_state *old) {
    const carom_scene *scene = viewer->state->scene;
    run_panel *run_panel = &viewer->state->page.run_panel;
    double rate = playback_rate(scene);
    if (rate != viewer->own_rate) {
        viewer->playback_rate = viewer->own_rate = rate;
    }
    const picture_settings *before = old ? &old->scene->picture : NULL;
    if (!old || shows_paths(old->scene) != shows_paths(scene) ||
        before->has_trail != scene->picture.has_trail || before->trail != scene->picture.trail) {
        viewer->has_trail = shows_trail(run_panel);
    }
    viewer->own_trail = run_panel_go_live(run_panel);
    apply_style(viewer);
    window_set_theme(viewer->window, theme_of(scene->picture.theme));
}

// The view state on show goes on as it was made. A set of balls that failed is not tried again.
static void go_on_without(viewer *viewer, const carom_error *trouble) {
    const view_state *shown = viewer->state;
    uint64_t set = viewer->changes.set;
    viewer->changes = shown->changes;
    if (viewer->is_reloading) {
        viewer->mistake = *trouble;
    } else {
        viewer->changes.set = set;
        announce(viewer, true, "%s", trouble->message);
    }
    viewer->is_aiming = viewer->is_reloading = false;
    carom_simulation_set_relaxation(viewer->live.run.simulation, shown->scene->relaxation);
    apply_style(viewer);
}

bool show_ready_state(viewer *viewer, carom_error *error) {
    if (!viewer->is_waiting || !preloader_is_ready(&viewer->preloader)) {
        return true;
    }
    viewer->is_waiting = false;
    viewer->needs_frame = true;
    view_state *old = viewer->state;
    carom_error trouble;
    view_state *ready = preloader_take(&viewer->preloader, old ? &trouble : error);
    if (!ready) {
        if (old) {
            go_on_without(viewer, &trouble);
        }
        return old;
    }
    viewer->is_reloading = false;
    viewer->state = ready;
    if (!old && window_drops_input(viewer->window)) {
        announce(viewer, false, "gnuplot's qt window misses some keys. Its wxt window does not.");
    }
    adopt_style(viewer, old);
    bool has_started = start_over(viewer, error);
    view_state_destroy(old);
    request_spare(viewer);
    return has_started;
}

carom_draft *read_draft(const viewer *viewer, carom_error *error) {
    const carom_view_options *options = &viewer->options;
    carom_draft *draft = carom_draft_load(viewer->name, error);
    if (draft && options->adjust && !options->adjust(options->context, draft, error)) {
        carom_draft_destroy(draft);
        return NULL;
    }
    return draft;
}

void reload_scene(viewer *viewer) {
    viewer->needs_frame = true;
    viewer->notice.until = 0;
    carom_draft *draft = read_draft(viewer, &viewer->mistake);
    if (draft) {
        viewer->mistake.status = CAROM_OK;
        viewer->is_reloading = true;
        viewer->changes = (changes){0};
        viewer->is_aiming = false;
        request_state(viewer, draft);
        carom_draft_destroy(draft);
    }
}

static bool restart(viewer *viewer, carom_error *error) {
    if (viewer->is_waiting || viewer->changes.passes == viewer->state->changes.passes) {
        return start_over(viewer, error);
    }
    request_state(viewer, viewer->state->draft);
    return true;
}

static bool start_or_pause(viewer *viewer, carom_error *error) {
    viewer->is_running = !viewer->is_running;
    viewer->is_aiming = false;
    return !viewer->is_running || !viewer->live.ending.status || restart(viewer, error);
}

static void start_new_balls(viewer *viewer) {
    viewer->changes = next_set(viewer->changes);
    viewer->is_aiming = false;
    if (viewer->is_waiting || !viewer->preloader.state) {
        request_state(viewer, latest_draft(viewer));
    } else {
        viewer->is_waiting = true;
    }
}

static void change_rate(viewer *viewer, double factor) {
    viewer->playback_rate =
        lesser(greater(viewer->playback_rate * factor, viewer->own_rate / MOST_SPEED_UP),
               viewer->own_rate * MOST_SPEED_UP);
}

static void toggle_trail(viewer *viewer) {
    if (shows_paths(&viewer->live.scene)) {
        viewer->has_trail = !viewer->has_trail;
        apply_style(viewer);
    } else {
        announce(viewer, false, "There are too many balls for trails.");
    }
}

// Final, initial and random in turn, and the scene's own unless that is one of them.
static void cycle_coloring(viewer *viewer) {
    const carom_scene *scene = viewer->state->scene;
    coloring own = scene->balls[0].coloring;
    bool is_in_cycle = own != COLOR_AUTO && own != COLOR_FIXED;
    coloring now = viewer->changes.coloring == COLOR_AUTO ? own : viewer->changes.coloring;
    coloring next = now == COLOR_INITIAL                 ? COLOR_RANDOM
                    : now == COLOR_RANDOM                ? COLOR_FINAL
                    : now == COLOR_FINAL && !is_in_cycle ? COLOR_AUTO
                                                         : COLOR_INITIAL;
    viewer->changes.coloring = next == own ? COLOR_AUTO : next;
    apply_style(viewer);
    if (!needs_landings(scene, viewer->changes.coloring)) {
        return;
    }
    if (viewer->is_waiting || !viewer->state->knows_landings) {
        request_state(viewer, latest_draft(viewer));
    } else {
        request_spare(viewer); // its survey may have stopped short
    }
}

static void change_passes(viewer *viewer, int step) {
    const carom_scene *scene = viewer->state->scene;
    int passes = (viewer->changes.passes ? viewer->changes.passes : scene->relaxation) + step;
    if (passes < 1 || passes > MOST_RELAXATION) {
        return;
    }
    viewer->changes.passes = passes;
    carom_simulation *simulation = viewer->live.run.simulation;
    carom_simulation_set_relaxation(simulation, passes);
    bool spoils_colors = needs_landings(scene, viewer->changes.coloring);
    if (viewer->is_waiting || (spoils_colors && carom_simulation_time(simulation) ==
                                                    carom_simulation_scene(simulation)->start)) {
        request_state(viewer, latest_draft(viewer));
    } else if (spoils_colors) {
        announce(viewer, false, "The balls will now land elsewhere. Restart to colour them anew.");
    }
    request_spare(viewer);
}

static void save_picture(viewer *viewer) {
    char path[NAME_MAX + 1];
    carom_error trouble;
    if (save_snapshot(viewer, path, sizeof path, &trouble)) {
        announce(viewer, false, "Saved %s", path);
    } else {
        announce(viewer, true, "No picture was saved: %s", trouble.message);
    }
}

static void click(viewer *viewer, vec2 place) {
    vec2 pixel = {place.x * viewer->canvas.width, place.y * viewer->canvas.height};
    const panel *room = &viewer->state->page.room;
    const camera *view = &viewer->live.run.recorder->camera;
    vec2 point = camera_to_lab(view, canvas_to_panel(room, pixel), view->scene->start);
    changes *changes = &viewer->changes;
    carom_error trouble;
    if (viewer->is_aiming) {
        changes->aim = point;
    } else if (!box_holds(room->place, pixel)) {
        return;
    } else if (check_place(viewer->state->scene, point, &trouble)) {
        changes->is_placed = true;
        changes->place = point;
    } else {
        announce(viewer, true, "%s", trouble.message);
        return;
    }
    changes->is_aimed = viewer->is_running = viewer->is_aiming;
    viewer->is_aiming = !viewer->is_aiming;
    request_state(viewer, latest_draft(viewer));
}

// These need a run on show.
static bool handle_run_input(viewer *viewer, input input, carom_error *error) {
    int key = input.key;
    if (key == 'r') {
        return restart(viewer, error);
    }
    if (key == 's' || key == KEY_RIGHT) {
        viewer->is_running = viewer->is_aiming = false;
        viewer->wants_step = true;
    } else if (key == '+' || key == '=' || key == '-' || key == '_') {
        change_rate(viewer, key == '+' || key == '=' ? 2 : 0.5);
    } else if (key == 'n') {
        start_new_balls(viewer);
    } else if (key == 't') {
        toggle_trail(viewer);
    } else if (key == 'c' && has_colorings(viewer)) {
        cycle_coloring(viewer);
    } else if ((key == KEY_UP || key == KEY_DOWN) && has_passes(viewer)) {
        change_passes(viewer, key == KEY_UP ? 1 : -1);
    } else if (key == 'p') {
        save_picture(viewer);
    } else if (key == KEY_CLICK) {
        click(viewer, input.place);
    }
    return true;
}

bool handle_input(viewer *viewer, input input, carom_error *error) {
    viewer->needs_frame = true;
    viewer->notice.until = 0;
    viewer->wants_to_quit |= input.key == 'q';
    locale_t callers = c_locale_enter();
    bool is_sound = input.key == ' ' ? start_or_pause(viewer, error)
                                     : !viewer->state || handle_run_input(viewer, input, error);
    c_locale_leave(callers);
    return is_sound;
}
