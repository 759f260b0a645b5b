// What a live run shows: its room, its charts and its numbers.
#include "figure/run/readouts.h"
#include "web/figure_json.h"
#include "web/live.h"

static const double AHEAD_SECONDS = 0.015, THUMBNAIL_SECONDS = 0.25;

// In sides of the window: of the path ahead of one ball, and of all.
enum { MOST_AHEAD = 8, MOST_AHEAD_IN_ALL = 60 };

static panel whole_panel(box place, box window) {
    return (panel){place, window_filling(place, window), .axes = AXES_NONE};
}

static bool draw_path_ahead(live *run, carom_error *error) {
    const carom_scene *scene = run->scene;
    run_panel panel = run->page.run_panel;
    double balls = (double)scene->ball_count;
    double sides =
        scene_has_collisions(scene) ? balls : lesser(MOST_AHEAD * balls, MOST_AHEAD_IN_ALL);
    double share = lesser(sides * panel.extent / panel.distance, 1);
    if (!run->ahead.simulation &&
        !(recorded_run_open(&run->ahead, scene, &run->progress, error) &&
          live_advance(run, &run->ahead, scene_time_at(scene, scene->time, share), AHEAD_SECONDS,
                       error))) {
        return false;
    }
    panel.trail = INFINITY;
    panel.distance *= share;
    draw_paths(&(drawing_context){.figure = &run->figure,
                                  .run_panel = &panel,
                                  .recorder = run->ahead.recorder,
                                  .simulation = run->ahead.simulation});
    return true;
}

static drawing_context shown_context(live *run) {
    return (drawing_context){.figure = &run->figure,
                             .run_panel = &run->page.run_panel,
                             .recorder = run->shown->recorder,
                             .simulation = run->shown->simulation,
                             .ranges = &run->page.ranges};
}

char *live_room(live *run, double left, double bottom, double right, double top,
                bool shows_path_ahead, int width, int height, double em, carom_error *error) {
    box place = begin_figure(&run->figure, run->scene, width, height, em);
    panel room = whole_panel(place, (box){{left, bottom}, {right, top}});
    drawing_context context = shown_context(run);
    page_draw_room(&context, &room);
    bool ok = true;
    if (shows_path_ahead && shows_paths(run->scene)) {
        ok = draw_path_ahead(run, error);
        draw_balls(&context);
    }
    return ok ? end_figure(&run->figure, error) : NULL;
}

char *live_chart(live *run, int number, int width, int height, double em, carom_error *error) {
    box cell = begin_figure(&run->figure, run->scene, width, height, em);
    drawing_context context = shown_context(run);
    chart *draw = number < run->page.chart_count ? run->page.charts[number] : energy_chart;
    draw(&context, box_padded(cell, -0.3 * em));
    return end_figure(&run->figure, error);
}

char *live_thumbnail(live *run, int width, int height, double em, carom_error *error) {
    recorded_run *survey = &run->survey;
    run_panel still;
    if (!live_advance(run, survey, run->scene->time, THUMBNAIL_SECONDS, error) ||
        !run_panel_open(&still, survey->recorder, survey->simulation, false, error)) {
        return NULL;
    }
    panel room =
        whole_panel(begin_figure(&run->figure, run->scene, width, height, em), still.window);
    still.window = room.window;
    bool ok = run_panel_fill_density(&still, room.place, NULL, error);
    if (ok) {
        figure_panel(&run->figure, &room);
        run_panel_draw(&run->figure, &still, survey->recorder, survey->simulation);
    }
    run_panel_close(&still);
    return ok ? end_figure(&run->figure, error) : NULL;
}

static void put_status(json_writer *json, void *subject) {
    live *run = subject;
    carom_simulation *simulation = run->shown->simulation;
    carom_summary summary = carom_simulation_summary(simulation);
    carom_error ending = {0};
    if (run->shown->has_ended) { // it says why once more
        carom_simulation_advance(simulation, nextafter(summary.time, INFINITY), &ending);
    }
    json_put_number(json, "time", summary.time);
    json_put_text(json, "ending", run->shown->has_ended ? ending.message : NULL);
    readouts list = {0};
    add_run_readouts(&list, run->scene, &summary);
    json_begin_array(json, "readouts");
    for (int i = 0; i < list.count; i++) {
        json_begin_object(json, NULL);
        json_put_text(json, "name", list.items[i].name);
        json_put_text(json, "value", list.items[i].value);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "positions");
    for (size_t i = 0; i < run->start_count; i++) {
        vec2 position = carom_simulation_ball(simulation, run->start_balls[i]).position;
        json_put_point(json, NULL,
                       camera_see(&run->shown->recorder->camera, position, summary.time));
    }
    json_end_array(json);
}

char *live_status(live *run, carom_error *error) {
    return json_text(put_status, run, error);
}
