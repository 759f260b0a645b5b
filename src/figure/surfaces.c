#include "figure/surfaces.h"

#include <string.h>

enum { MOST_KEY_ENTRIES = 8, MOST_WALL_LABELS = 64 };

// In the order of theme.series.
enum { BLUE, ORANGE, GREEN, RED, PURPLE, CYAN, PINK, BROWN };

// From blue for the coldest bath to orange for the hottest.
static color bath_color(const theme *theme, const surface_table *table, double temperature) {
    double coldest = table->coldest;
    double place =
        coldest < table->hottest ? log(temperature / coldest) / log(table->hottest / coldest) : 1;
    return color_between(theme->series[BLUE], theme->series[ORANGE], place);
}

static bool is_plain(const carom_scene *scene, const surface *surface) {
    return surface_only_reflects(surface) && surface->restitution == scene->wall_restitution;
}

pen surface_pen(const theme *theme, const carom_scene *scene, int surface) {
    const struct surface *own = &scene->surfaces.items[surface];
    mark mark = own->gate ? MARK_DASHES : MARK_LINE;
    switch (own->law) {
    case SURFACE_MIRROR:
        return own->gate              ? (pen){mark, theme->series[GREEN], 1.2, NULL}
               : is_plain(scene, own) ? (pen){mark, theme->wall, 1, NULL}
                                      : (pen){mark, theme->series[BROWN], 1.8, NULL};
    case SURFACE_ABSORB:
        return (pen){mark, theme->series[RED], 2, NULL};
    case SURFACE_DIFFUSE:
        return (pen){mark, theme->series[PINK], 1.8, NULL};
    case SURFACE_PERIODIC:
        return (pen){MARK_DASHES, theme->series[PURPLE], 0.7, NULL};
    case SURFACE_THERMAL:
        return (pen){mark, bath_color(theme, &scene->surfaces, own->temperature), 2.2, NULL};
    case SURFACE_GLASS:
        return (pen){mark, theme->series[CYAN], 0.6, NULL};
    }
    UNREACHABLE();
}

pen glass_pen(const theme *theme) {
    return (pen){MARK_AREA, .color = color_faded(theme->series[CYAN], 0.16)};
}

bool needs_wall_key(const carom_scene *scene) {
    bool is_needed = false;
    for (size_t i = 0; i < scene->surfaces.count; i++) {
        is_needed |= !is_plain(scene, &scene->surfaces.items[i]);
    }
    return is_needed;
}

static short_text surface_name(const carom_scene *scene, const surface *own) {
    switch (own->law) {
    case SURFACE_MIRROR:
        return own->gate              ? format_text("transmits")
               : is_plain(scene, own) ? format_text("mirror")
                                      : format_text("restitution %.4g", own->restitution);
    case SURFACE_ABSORB:
        return format_text("absorbs");
    case SURFACE_DIFFUSE:
        return format_text("diffuse");
    case SURFACE_PERIODIC:
        return format_text("periodic");
    case SURFACE_THERMAL:
        return format_text("heat bath, kT = %.4g", own->temperature);
    case SURFACE_GLASS:
        return format_text("glass, n = %.4g", own->index);
    }
    UNREACHABLE();
}

static void draw_key(figure *figure, const carom_scene *scene) {
    key_entry entries[MOST_KEY_ENTRIES];
    pen pens[MOST_KEY_ENTRIES];
    int count = 0;
    for (int i = 0, last = -1; i < scene->world->wall_count && count < MOST_KEY_ENTRIES; i++) {
        if (scene->world->walls[i].surface != last) {
            last = scene->world->walls[i].surface;
            entries[count] = (key_entry){surface_name(scene, &scene->surfaces.items[last]),
                                         .width = 1.8 * figure->em};
            pens[count] = surface_pen(figure->theme, scene, last);
            int same = 0;
            while (strcmp(entries[same].name.text, entries[count].name.text) != 0) {
                same++;
            }
            count += same == count;
        }
    }
    figure_key_row(figure, entries, count, 0);
    for (int i = 0; i < count; i++) {
        pens[i].size *= 2.6;
        figure_line(figure, pens[i], entries[i].from, entries[i].to);
    }
}

// On the side where no ball goes, as far as the window allows.
static void draw_label(figure *figure, const camera *camera, const shape_instant *at, size_t edge,
                       const char *label) {
    wall wall = shape_wall(at, edge);
    vec2 point = wall_point_at(&wall, wall_has_ends(&wall) ? 0.5 : 0.125);
    vec2 normal = camera_see_vector(camera, wall_normal_at(&wall, point), at->time);
    vec2 half =
        times(panel_pixel(&figure->panel),
              (vec2){0.5 * figure_text_width(figure, label, 0.85) + 0.6 * figure->em, figure->em});
    point = camera_see(camera, point, at->time);
    box window = figure->panel.window;
    vec2 place = add_times(point, -(fabs(normal.x) * half.x + fabs(normal.y) * half.y), normal);
    if (!box_holds((box){add(window.low, half), sub(window.high, half)}, place)) {
        place = sub(times(2, point), place);
    }
    figure_label(figure, place,
                 (lettering){figure->theme->ink, 0.85, ALIGN_CENTER, .is_boxed = true}, label);
}

void draw_wall_key(figure *figure, const camera *camera, double time) {
    const carom_scene *scene = camera->scene;
    if (needs_wall_key(scene)) {
        draw_key(figure, scene);
    }
    uint64_t named = 0;
    for (size_t i = 0; scene->surfaces.labels.count > 0 && i < scene->shape_count; i++) {
        for (size_t edge = 0; edge < shape_edge_count(&scene->shapes[i]); edge++) {
            int label = scene->surfaces.items[surface_at(&scene->shapes[i], edge).number].label;
            if (label != NO_LABEL && label < MOST_WALL_LABELS && !(named >> label & 1)) {
                named |= UINT64_C(1) << label;
                shape_instant at = camera_shape(camera, i, 0, time);
                draw_label(figure, camera, &at, edge, scene->surfaces.labels.items[label]);
            }
        }
    }
}
