// A frame of the window: the page that files show, the figures and the keys in a column to its
// right, and a line or two of notices below it.
#include "base/clock.h"
#include "figure/run/readouts.h"
#include "output/view/viewer.h"

#include <string.h>

// In ems.
static const double COLUMN_WIDTH = 12.5, KEY_WIDTH = 2.9, NOTICE_HEIGHT = 2.3;
static const double TEXT_SIZE = 0.76, NOTICE_SIZE = 0.82, LINE_HEIGHT = 1.3;

enum { MOST_NOTICE_LINES = 4 };

static void read_clocks(readouts *list, const viewer *viewer, double time) {
    bool is_plain = viewer->own_rate == 1 && time < 1e9;
    add_readout(list, "simulated time", is_plain ? "%.2f" : "%.4g", time);
    add_readout(list, "elapsed", "%.1f s", viewer->elapsed);
    if (viewer->playback_rate < 1 && viewer->playback_rate > 1e-4 && viewer->own_rate == 1) {
        add_readout(list, "speed", "× 1/%.0f", 1 / viewer->playback_rate);
    } else {
        add_readout(list, "speed", viewer->own_rate == 1 ? "× %.7g" : "× %.3g",
                    viewer->playback_rate);
    }
    if (viewer->is_running && viewer->frame_interval > 0) {
        add_readout(list, "frame", "%.0f ms, %.0f a second", 1e3 * viewer->frame_seconds,
                    1 / viewer->frame_interval);
    } else {
        add_readout(list, "frame", "%.0f ms", 1e3 * viewer->frame_seconds);
    }
    add_readout(list, "physics", "%.2f ms", 1e3 * viewer->physics_seconds);
}

static void read_choices(readouts *list, const viewer *viewer) {
    static const char *const names[] = {[COLOR_INITIAL] = "where they start",
                                        [COLOR_RANDOM] = "random",
                                        [COLOR_FINAL] = "where they end"};
    const carom_scene *scene = viewer->state->scene;
    const changes *changes = &viewer->changes;
    coloring way = changes->coloring == COLOR_AUTO ? scene->balls[0].coloring : changes->coloring;
    if (names[way]) {
        add_readout(list, "colours", "%s", names[way]);
    }
    if (scene_suggests_pile(scene)) {
        add_readout(list, "passes", "%d", changes->passes ? changes->passes : scene->relaxation);
    }
}

static void draw_column(figure *figure, const viewer *viewer, box place) {
    readouts list = {0};
    if (viewer->state) {
        carom_summary summary = carom_simulation_summary(viewer->live.run.simulation);
        read_clocks(&list, viewer, summary.time);
        add_run_readouts(&list, viewer->state->scene, &summary);
        read_choices(&list, viewer);
    }
    key_help keys[MOST_KEY_LINES];
    int key_count = list_keys(viewer, keys);
    double pitch =
        lesser(LINE_HEIGHT * figure->em, box_size(place).y / (list.count + key_count + 1));
    double size = lesser(TEXT_SIZE, pitch / figure->em / 1.15);
    lettering faint = {figure->theme->faint_ink, .size = size};
    lettering value = {figure->theme->ink, size, .alignment = ALIGN_RIGHT};
    double y = place.high.y + pitch / 2;
    for (const readout *item = list.items; item < list.items + list.count; item++) {
        y -= item->opens_group ? 1.4 * pitch : pitch;
        figure_text(figure, (vec2){place.low.x, y}, faint, item->name);
        figure_text(figure, (vec2){place.high.x, y}, value, item->value);
    }
    lettering key = {figure->theme->series[0], size, .is_bold = true};
    value.alignment = ALIGN_LEFT;
    for (int i = 0; i < key_count; i++) {
        y = place.low.y + (key_count - i - 0.5) * pitch;
        figure_text(figure, (vec2){place.low.x, y}, key, keys[i].keys);
        figure_text(figure, (vec2){place.low.x + KEY_WIDTH * figure->em, y}, value,
                    keys[i].purpose);
    }
}

// The axes cover the scene's own time, and the run goes on past that.
static bool has_run_out_of_sight(const viewer *viewer) {
    const carom_scene *scene = viewer->state->scene;
    const recorded_run *run = &viewer->live.run;
    double now = carom_simulation_time(run->simulation);
    bool is_out = now > scene->time && !scene->picture.has_window;
    for (size_t i = 0; is_out && i < scene->ball_count; i++) {
        vec2 place = carom_simulation_ball(run->simulation, i).position;
        is_out = !box_holds(viewer->state->page.room.window,
                            camera_see(&run->recorder->camera, place, now));
    }
    return is_out;
}

static notice present_notice(const viewer *viewer) {
    notice shown = {0};
    if (clock_seconds() < viewer->notice.until) {
        shown = viewer->notice;
    } else if (viewer->is_aiming) {
        strcpy(shown.text, "Now click where the ball should head.");
    } else if (viewer->is_waiting) {
        snprintf(shown.text, sizeof shown.text, "Getting the balls ready: %d%%",
                 viewer->preloader.percent_done);
    } else if (viewer->mistake.status || viewer->live.ending.status) {
        shown.is_trouble = true;
        snprintf(shown.text, sizeof shown.text, "%s%s",
                 viewer->mistake.status ? "" : "The run has ended: ",
                 viewer->mistake.status ? viewer->mistake.message : viewer->live.ending.message);
    } else if (viewer->state && has_run_out_of_sight(viewer)) {
        strcpy(shown.text, "No ball is left in the picture. Press r to restart.");
    }
    return shown;
}

// Lines of about equal length, broken at spaces, and set smaller if there must be more than two.
static void draw_notice(figure *figure, notice shown, box place) {
    double width = box_size(place).x;
    double needed = 1.2 * figure_text_width(figure, shown.text, NOTICE_SIZE) / width;
    int lines = (int)lesser(ceil(needed <= 2 ? needed : sqrt(2 * needed)), MOST_NOTICE_LINES);
    lettering lettering = {shown.is_trouble ? figure->theme->accent : figure->theme->ink,
                           NOTICE_SIZE * lesser(2.0 / lines, 1), .is_bold = true};
    char *rest = shown.text;
    for (int line = 0; line < lines && *rest; line++) {
        char *text = rest;
        char *end = strchrnul(text + strlen(text) / (size_t)(lines - line), ' ');
        rest = end + (*end != 0);
        *end = 0;
        double y = place.high.y - (line + 0.5) / lines * box_size(place).y;
        figure_fitted_text(figure, (vec2){place.low.x, y}, width, lettering, text);
    }
}

// Laid out as for a smaller canvas, the charts give up some space to the room.
static canvas tighter(canvas whole) {
    whole.width = whole.width * 4 / 5;
    whole.height = whole.height * 4 / 5;
    return whole;
}

void draw_dashboard(figure *figure, viewer *viewer) {
    double em = figure->em;
    box body = canvas_body(figure->canvas);
    box column = {{body.high.x - COLUMN_WIDTH * em, body.low.y}, body.high};
    body.high.x = column.low.x - em;
    box notice_place = {{body.low.x + 0.4 * em, body.low.y - 0.2 * em},
                        {body.high.x, body.low.y + (NOTICE_HEIGHT - 0.2) * em}};
    body.low.y = notice_place.high.y;
    if (viewer->state) {
        const recorded_run *run = &viewer->live.run;
        page *page = &viewer->state->page;
        page_follow(page, run->recorder);
        page_arrange(page, tighter(figure->canvas), body);
        page_draw(figure, page, run->recorder, run->simulation);
    }
    if (viewer->state && viewer->is_aiming) {
        figure_dot(figure, (pen){MARK_RING, figure->theme->ink, .size = 24},
                   camera_see(&viewer->live.run.recorder->camera, viewer->changes.place,
                              viewer->live.run.recorder->camera.scene->start));
    }
    draw_column(figure, viewer, column);
    draw_notice(figure, present_notice(viewer), notice_place);
}
