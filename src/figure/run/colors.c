// The colour of each ball in a run's panel.
#include "base/progress.h"
#include "figure/run/drawing_context.h"

static const uint64_t COLOR_STREAM = 0x636f6c6f72; // apart from the scene's own random numbers

// Bands across x: one for each compartment, or else one for each colour within `span`.
static color stripe_color(const compartments *row, box span, vec2 point) {
    double band = row ? (point.x - row->from) / (row->to - row->from) * row->count
                      : (point.x - span.low.x) / box_size(span).x * RAINBOW_BANDS;
    band = floor(lesser(greater(band, 0), (row ? row->count : RAINBOW_BANDS) - 1));
    return rainbow_color(fmod(band, RAINBOW_BANDS) / (RAINBOW_BANDS - 1));
}

// Balls that share a label share a colour, and so do all other balls of a crowd.
static color usual_color(const run_panel *run_panel, const theme *theme, size_t ball) {
    const carom_scene *scene = run_panel->scene;
    int label = scene_group_of(scene, ball)->label;
    if (label != NO_LABEL && (has_many_discs(scene) || run_panel->labels[label].count > 1)) {
        return series_color(theme, (size_t)label, scene->label_count);
    }
    return has_many_discs(scene) ? theme->series[scene->label_count % SERIES_COLORS]
                                 : series_color(theme, ball, scene->ball_count);
}

void run_panel_color(run_panel *run_panel, coloring coloring) {
    const carom_scene *scene = run_panel->scene;
    const theme *theme = theme_of(scene->picture.theme);
    const compartments *row = scene->compartments.count > 0 ? &scene->compartments : NULL;
    box starts = empty_box();
    box landings = empty_box();
    for (size_t i = 0; i < scene->ball_count; i++) {
        starts = box_with(starts, scene->balls[i].position);
        landings = box_with(landings, run_panel->landings[i]);
    }
    run_panel->colors_by_speed = has_many_discs(scene) && !scene_suggests_pile(scene) && !row &&
                                 scene->label_count == 0 && !theme->is_print;
    random_stream stream = random_open(scene->seed, COLOR_STREAM);
    for (size_t i = 0; i < scene->ball_count; i++) {
        const scene_ball *ball = &scene->balls[i];
        enum coloring way = coloring == COLOR_AUTO ? ball->coloring : coloring;
        run_panel->colors_by_speed &= way == COLOR_AUTO;
        run_panel->colors[i] = way == COLOR_FIXED     ? ball->rgb
                               : way == COLOR_INITIAL ? stripe_color(NULL, starts, ball->position)
                               : way == COLOR_FINAL
                                   ? stripe_color(row, landings, run_panel->landings[i])
                               : way == COLOR_RANDOM ? rainbow_color(random_between(&stream, 0, 1))
                                                     : usual_color(run_panel, theme, i);
        if (theme->is_print) {
            run_panel->colors[i] = color_to_grey(run_panel->colors[i]);
        }
        // A point has no rim to set it off from a floor of its own colour.
        if (ball->radius == 0) {
            run_panel->colors[i] = color_against(run_panel->colors[i], floor_color(theme, scene));
        }
    }
}

color track_color(const run_panel *run_panel, int track) {
    const theme *theme = theme_of(run_panel->scene->picture.theme);
    return track < 0 || run_panel->colors_by_speed
               ? theme->series[0]
               : color_against(run_panel->colors[run_panel->tracks[track].first], theme->paper);
}

bool needs_landings(const carom_scene *scene, coloring coloring) {
    for (size_t i = 0; coloring == COLOR_AUTO && i < scene->ball_count; i++) {
        if (scene->balls[i].coloring == COLOR_FINAL) {
            return true;
        }
    }
    return coloring == COLOR_FINAL;
}

// A ball may yet hop into the next compartment, so it goes on for a while after the last is in.
bool run_panel_await_landings(run_panel *run_panel, carom_simulation *simulation,
                              const carom_progress *progress, carom_error *error) {
    enum { MOST_CROSSINGS = 40, LAST_CROSSINGS = 2 };
    const carom_scene *scene = run_panel->scene;
    if (scene->compartments.count == 0 || !needs_landings(scene, COLOR_AUTO)) {
        return true;
    }
    carom_simulation *later = carom_simulation_clone(simulation, NULL, error);
    double crossing = scene->length / scene->speed;
    double time = run_panel->end_time;
    double end = scene->start + MOST_CROSSINGS * crossing;
    bool ok = later;
    for (int left = 0; ok && time < end; left--) {
        carom_summary summary = carom_simulation_summary(later);
        left = summary.outside_bins + summary.waiting > 0 ? LAST_CROSSINGS + 1 : left;
        time += crossing;
        if (left == 0 || !carom_simulation_advance(later, time, NULL)) {
            break;
        }
        ok =
            tell_progress(progress, "landing", (time - scene->start) / (end - scene->start), error);
    }
    if (ok) {
        carom_simulation_states(later, run_panel->landings, NULL, NULL);
        run_panel_color(run_panel, COLOR_AUTO);
    }
    carom_simulation_destroy(later);
    return ok;
}
