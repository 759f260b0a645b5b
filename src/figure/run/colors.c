// The colour of each ball in a run's panel.
#include "figure/run/run_panel.h"

#include <stdlib.h>

static const uint64_t COLOR_STREAM = 0x636f6c6f72; // apart from the scene's own random numbers

// Bands across x: one for each compartment, or else one for each colour within `span`.
static color stripe_color(const compartments *row, box span, vec2 point) {
    double band = row ? (point.x - row->from) / (row->to - row->from) * row->count
                      : (point.x - span.low.x) / box_size(span).x * RAINBOW_BANDS;
    band = floor(lesser(greater(band, 0), (row ? row->count : RAINBOW_BANDS) - 1));
    return rainbow_color(fmod(band, RAINBOW_BANDS) / (RAINBOW_BANDS - 1));
}

static bool color_is_like(color a, color b) {
    int difference = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        difference += abs((int)(a >> shift & 0xff) - (int)(b >> shift & 0xff));
    }
    return difference < 80;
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
    run_panel->colors_by_speed = has_many_discs(scene) && !scene_suggests_pile(scene) && !row;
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
                               : has_many_discs(scene) ? theme->series[0]
                                                       : series_color(theme, i, scene->ball_count);
        // A point has no rim to set it off from a floor of its own colour.
        if (ball->radius == 0 && color_is_like(run_panel->colors[i], floor_color(theme, scene))) {
            run_panel->colors[i] = color_between(
                run_panel->colors[i], color_is_dark(run_panel->colors[i]) ? 0xffffff : 0, 0.3);
        }
    }
}
