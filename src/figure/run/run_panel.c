// The choices that make a run's panel: its window, its style and its trail.
#include "figure/run/run_panel.h"

#include "base/error.h"
#include "figure/run/drawing_context.h"
#include "figure/run/units.h"
#include "figure/surfaces.h"

#include <stdlib.h>

// Lengths of path, in sides of the window.
enum {
    MOST_STILL_PATH = 200, // more would be a blot
    MOST_TRAIL = 9,        // of one ball in a film
    MOST_TRAILS = 80,      // of all balls
    MOST_FILM_PATH = 1000, // of one ball in a whole film; more would be a flicker
};

// A ray that has escaped from some obstacles, or a ball that has fallen off them, is followed only
// a little way.
static box without_escapes(const carom_scene *scene, box walls, box reach) {
    double gravity = field_strength(&scene->field);
    bool may_return =
        scene->field.magnetic != 0 || scene->field.potential || field_dissipates(&scene->field);
    bool is_open = scene->shape_count > 0 && !may_return && (!scene->has_discs || gravity > 0);
    for (size_t i = 0; i < scene->shape_count; i++) {
        is_open &= !scene->shapes[i].is_room && scene->shapes[i].kind != SHAPE_LINE;
    }
    if (!is_open) {
        return reach;
    }
    double range = 0; // of the longest throw, v^2 / g
    for (size_t i = 0; i < scene->ball_count; i++) {
        const scene_ball *ball = &scene->balls[i];
        walls = box_joined(walls, box_about(ball->position, ball->radius));
        range = gravity > 0 ? greater(dot(ball->velocity, ball->velocity) / gravity, range) : 0;
    }
    box limit = box_padded(walls, box_longer_side(walls) + range);
    return (box){box_clamp(limit, reach.low), box_clamp(limit, reach.high)};
}

static box whole_window(const recorder *survey) {
    const carom_scene *scene = survey->camera.scene;
    box walls = camera_wall_bounds(&survey->camera, survey->now.time);
    box all = box_joined(walls, without_escapes(scene, walls, survey->reach));
    for (size_t i = 0; i < scene->picture.note_count; i++) {
        const picture_note *note = &scene->picture.notes[i];
        double margin = note->text ? 0.05 * box_longer_side(all) : 0;
        all = box_with(box_joined(all, box_about(note->from, margin)), note->to);
    }
    double longer = box_longer_side(all) > 0 ? box_longer_side(all) : scene->length;
    vec2 size = box_size(all);
    size = (vec2){greater(size.x, longer / 3), greater(size.y, longer / 5)};
    bool is_unfolded = survey->unfolding != NULL;
    box window = box_padded(box_around(box_middle(all), size),
                            0.04 * longer + is_unfolded * 0.5 * scene->length);
    window.high.y += needs_wall_key(scene) ? 0.045 * longer : 0;
    return window;
}

static bool is_few_discs(const carom_scene *scene) {
    return scene_has_collisions(scene) && scene->ball_count <= FEW_BALLS;
}

bool may_show_density(const carom_scene *scene) {
    bool may_choose = scene->picture.style == STYLE_AUTO && !scene->picture.has_trail &&
                      !scene_has_collisions(scene) && !has_own_trails(scene);
    return may_choose || scene->picture.style == STYLE_DENSITY;
}

static void choose_style(run_panel *run_panel, const recorder *survey) {
    const carom_scene *scene = run_panel->scene;
    double sides = run_panel->distance / run_panel->extent;
    double balls = (double)scene->ball_count;
    bool is_too_much = run_panel->is_moving
                           ? sides / balls > MOST_FILM_PATH
                           : sides > MOST_STILL_PATH || survey->flight_count > survey->capacity;
    run_panel->is_long =
        may_show_density(scene) && (scene->picture.style == STYLE_DENSITY || is_too_much);
    run_panel->style = !shows_all_paths(scene)                       ? STYLE_BALLS
                       : run_panel->is_long && !run_panel->is_moving ? STYLE_DENSITY
                                                                     : STYLE_PATH;
    double wanted = is_few_discs(scene)    ? lesser(0.8 * balls, 4)
                    : run_panel->is_moving ? lesser(MOST_TRAIL * balls, MOST_TRAILS)
                                           : INFINITY;
    run_panel->trail = scene->picture.has_trail ? scene->picture.trail
                       : wanted < sides         ? run_panel_span(run_panel) * wanted / sides
                                                : INFINITY;
    if (run_panel->is_moving && !scene->picture.has_trail && balls > 25 * MOST_TRAILS) {
        run_panel->trail = 0;
    }
}

static bool moves_on_a_line(const recorder *survey) {
    vec2 spread = box_size(survey->momentum_reach);
    return spread.y <= 1e-9 * spread.x && (!survey->camera.turns || survey->camera.follows_center);
}

static void make_room_for_arrows(run_panel *run_panel, const recorder *survey) {
    const carom_scene *scene = run_panel->scene;
    double longest = 0.13 * box_longer_side(run_panel->window);
    run_panel->arrow_scale = longest / survey->top_arrow;
    if (!scene->picture.has_window) {
        // In a room, balls seldom have the largest momentum just as they touch a wall.
        box reach = scene_has_room(scene) ? box_padded(run_panel->window, 0.2 * longest)
                                          : box_padded(survey->reach, 1.05 * longest);
        if (run_panel->is_on_a_line && !scene_has_room(scene)) {
            reach.low.y += 0.6 * longest;
            reach.high.y -= 0.6 * longest;
        }
        run_panel->window = box_joined(run_panel->window, reach);
    }
    if (run_panel->is_on_a_line && !scene->picture.has_trail) {
        run_panel->trail = 0; // trails would lie on each other
    }
}

static void add_to_set(ball_set *set, size_t first, size_t count) {
    set->first = set->count > 0 ? set->first : first;
    set->count += count;
}

// Returns whether several balls share a label.
static bool sort_into_sets(run_panel *run_panel) {
    const carom_scene *scene = run_panel->scene;
    bool has_group = false;
    for (const scene_group *group = scene->groups; group < scene->groups + scene->group_count;
         group++) {
        for (size_t i = group->first; i < group->first + group->count; i++) {
            add_to_set(&run_panel->tracks[track_of(scene, group, i)], i, 1);
        }
        if (group->label != NO_LABEL) {
            add_to_set(&run_panel->labels[group->label], group->first, group->count);
            has_group |= run_panel->labels[group->label].count > 1;
        }
    }
    return has_group;
}

static bool has_arrows(const carom_scene *scene) {
    enum { MOST_ARROWS = 200 };
    return scene->picture.arrows == ARROWS_AUTO
               ? is_few_discs(scene)
               : scene->picture.arrows != ARROWS_NONE && scene->ball_count <= MOST_ARROWS;
}

bool run_panel_open(run_panel *run_panel, const recorder *survey, carom_simulation *simulation,
                    bool is_moving, carom_error *error) {
    const carom_scene *scene = survey->camera.scene;
    box whole = whole_window(survey);
    *run_panel =
        (struct run_panel){.scene = scene,
                           .is_moving = is_moving,
                           .window = scene->picture.has_window ? scene->picture.window : whole,
                           .extent = box_longer_side(box_joined(whole, survey->reach)),
                           .end_time = carom_simulation_time(simulation),
                           .distance = survey->distance,
                           .is_on_a_line = is_few_discs(scene) && moves_on_a_line(survey),
                           .dimensions = names_chart(&scene->picture, CHART_TEMPERATURE)
                                             ? carom_simulation_summary(simulation).dimensions
                                             : 2,
                           .labels = calloc(scene->label_count + 1, sizeof(ball_set)),
                           .colors = calloc(scene->ball_count, sizeof(color)),
                           .landings = calloc(scene->ball_count, sizeof(vec2))};
    if (!run_panel->labels || !run_panel->colors || !run_panel->landings) {
        run_panel_close(run_panel);
        return out_of_memory(error);
    }
    for (size_t i = 0; i < scene->ball_count; i++) {
        run_panel->landings[i] = carom_simulation_ball(simulation, i).position;
    }
    choose_style(run_panel, survey);
    // A gas shows where a piston was, but the outlines of a drum would only cross its discs.
    bool is_bare = scene->picture.style == STYLE_BALLS ||
                   (run_panel->style == STYLE_BALLS && scene->world->spins_uniformly);
    run_panel->shows_history = !is_moving && !is_bare && camera_sees_motion(&survey->camera);
    if (has_arrows(scene) && survey->top_arrow > 0) {
        make_room_for_arrows(run_panel, survey);
    }
    bool has_key = sort_into_sets(run_panel) || run_panel->arrow_scale > 0 || marks_center(scene);
    if (has_key && !scene->picture.has_window) {
        double share = scene->picture.theme == THEME_PRINT ? 0.06 : 0.035;
        run_panel->window.high.y += share * box_longer_side(run_panel->window);
    }
    run_panel_color(run_panel, COLOR_AUTO);
    return true;
}

double run_panel_go_live(run_panel *run_panel) {
    run_panel->is_long = false;
    return run_panel->trail == 0 ? run_panel_span(run_panel) / 10
           : run_panel->scene->picture.has_trail
               ? run_panel->trail
               : lesser(run_panel->trail, run_panel_span(run_panel));
}

void run_panel_close(run_panel *run_panel) {
    free(run_panel->colors);
    free(run_panel->labels);
    free(run_panel->landings);
    density_close(&run_panel->density);
    *run_panel = (struct run_panel){0};
}

void run_panel_draw(figure *figure, const run_panel *run_panel, const recorder *recorder,
                    carom_simulation *simulation) {
    drawing_context context = {figure, run_panel, recorder, simulation, NULL};
    room_image images[MOST_ROOM_IMAGES];
    camera view = recorder->camera;
    view.images = images;
    view.image_count =
        unfolding_images(recorder->unfolding, simulation, figure->panel.window, images);
    const camera *camera = &view;
    double now = carom_simulation_time(simulation);
    draw_floor(figure, camera, now, run_panel->shows_history);
    if (run_panel->style == STYLE_DENSITY && run_panel->density.weights) {
        draw_density(figure, &run_panel->density);
    }
    draw_contours(figure, camera, now);
    // A slide along a wall shows only above it, but a trail that fades would rub the wall out.
    bool are_walls_on_top =
        !run_panel->shows_history && run_panel->trail < run_panel_span(run_panel);
    if (!are_walls_on_top) {
        (run_panel->shows_history ? draw_wall_history : draw_walls)(figure, camera, now);
    }
    if (run_panel->style != STYLE_DENSITY) {
        draw_paths(&context);
    }
    if (are_walls_on_top) {
        draw_walls(figure, camera, now);
    }
    if (marks_starts(run_panel)) {
        draw_starts(&context);
    }
    if (run_panel->style != STYLE_DENSITY) {
        draw_balls(&context);
    }
    draw_annotations(&context);
}

bool run_panel_has_color_bar(const run_panel *run_panel) {
    return run_panel->is_long || colors_by_time(run_panel) || run_panel->shows_history;
}

void run_panel_draw_color_bar(figure *figure, const run_panel *run_panel, box place) {
    const theme *theme = figure->theme;
    if (run_panel->style == STYLE_DENSITY) {
        figure_color_bar(figure, place, &theme->density, 0, density_top(&run_panel->density),
                         "density");
        return;
    }
    short_text title = name_with_unit(run_panel->scene, "time", OF_TIME);
    if (colors_by_time(run_panel) && run_panel->shows_history) {
        box left = {place.low, {box_middle(place).x, place.high.y}};
        figure_color_bar(figure, left, &theme->outlines, 0, 0, title.text);
        place.low.x = left.high.x;
        figure_color_bar(figure, place, &theme->time, run_panel->scene->start, run_panel->end_time,
                         NULL);
    } else if (colors_by_time(run_panel) || run_panel->shows_history) {
        figure_color_bar(figure, place, run_panel->shows_history ? &theme->outlines : &theme->time,
                         run_panel->scene->start, run_panel->end_time, title.text);
    }
}
