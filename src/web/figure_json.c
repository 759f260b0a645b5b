#include "web/figure_json.h"

#include "scene/draft/draft.h"

#include <assert.h>

static_assert(sizeof(plot_point) == 32 && offsetof(plot_point, radius) == 16 &&
                  offsetof(plot_point, color) == 24 && offsetof(plot_point, is_outset) == 28,
              "web/src/draw/layers.ts reads plot_points where they lie");

carom_scene *themed_scene(carom_draft *draft, bool is_dark, carom_error *error) {
    carom_scene *scene = carom_scene_create(draft, error);
    const node *picture = node_find(&draft->root, "picture");
    if (scene && !(picture && picture->kind == NODE_MAP && node_find(picture, "theme"))) {
        scene->picture.theme = is_dark ? THEME_DARK : THEME_LIGHT;
    }
    return scene;
}

box begin_figure(figure *figure, const carom_scene *scene, int width, int height, double em) {
    int side = (int)(CANVAS_EMS * em);
    figure_begin(figure, (canvas){side, side, theme_of(scene->picture.theme), .font_size = em});
    return (box){{0, 0}, {width, height}};
}

static void put_numbers(json_writer *json, const char *key, const double *numbers, int count) {
    json_begin_array(json, key);
    for (int i = 0; i < count; i++) {
        json_put_number(json, NULL, numbers[i]);
    }
    json_end_array(json);
}

void json_put_point(json_writer *json, const char *key, vec2 point) {
    put_numbers(json, key, (double[]){point.x, point.y}, 2);
}

void json_put_box(json_writer *json, const char *key, box area) {
    put_numbers(json, key, (double[]){area.low.x, area.low.y, area.high.x, area.high.y}, 4);
}

static void put_axis(json_writer *json, const char *key, bool is_log, axis_ticks ticks) {
    json_begin_object(json, key);
    json_put_flag(json, "isLog", is_log);
    json_put_number(json, "step", ticks.step);
    json_put_integer(json, "digits", ticks.digits);
    json_end_object(json);
}

static const char *mark_name(mark mark) {
    switch (mark) {
    case MARK_LINE:
        return "line";
    case MARK_DASHES:
        return "dashes";
    case MARK_AREA:
        return "area";
    case MARK_DOT:
        return "dot";
    case MARK_RING:
        return "ring";
    case MARK_DISC:
        return "disc";
    case MARK_CIRCLE:
        return "circle";
    case MARK_IMAGE:
        return "image";
    }
    return NULL;
}

static void put_layer(json_writer *json, const plot_layer *layer) {
    json_begin_object(json, NULL);
    json_put_text(json, "mark", mark_name(layer->pen.mark));
    json_put_integer(json, "color", layer->pen.color);
    json_put_number(json, "size", layer->pen.size);
    json_put_text(json, "legend", layer->pen.legend);
    json_put_integer(json, "first", (int64_t)layer->items.first);
    json_put_integer(json, "count", (int64_t)layer->items.count);
    json_end_object(json);
}

static void put_label(json_writer *json, const plot_label *label) {
    static const char *const alignments[] = {"left", "center", "right"};
    json_begin_object(json, NULL);
    json_put_text(json, "text", label->text);
    json_put_point(json, "at", label->at);
    json_put_flag(json, "isOnCanvas", label->is_on_canvas);
    json_put_integer(json, "color", label->lettering.color);
    json_put_number(json, "size", label->lettering.size);
    json_put_text(json, "alignment", alignments[label->lettering.alignment]);
    json_put_flag(json, "isBold", label->lettering.is_bold);
    json_put_flag(json, "isBoxed", label->lettering.is_boxed);
    json_put_flag(json, "isUpright", label->lettering.is_upright);
    json_end_object(json);
}

static void put_panel(json_writer *json, const figure *figure, const panel *panel) {
    static const char *const axes[] = {"chart", "frame", "box", "none"};
    json_begin_object(json, NULL);
    json_put_box(json, "place", panel->place);
    json_put_box(json, "window", panel->window);
    json_put_text(json, "axes", axes[panel->axes]);
    json_put_text(json, "title", panel->title);
    put_axis(json, "x", panel->log_x, panel->x_ticks);
    put_axis(json, "y", panel->log_y, panel->y_ticks);
    json_put_flag(json, "hasKeyAtLeft", panel->has_key_at_left);
    json_put_number(json, "numberSize", panel->number_size);
    json_put_number(json, "ruleWidth", panel->rule_width);
    json_begin_array(json, "layers");
    for (size_t i = 0; i < panel->layers.count; i++) {
        put_layer(json, &figure->layers.items[panel->layers.first + i]);
    }
    json_end_array(json);
    json_begin_array(json, "labels");
    for (size_t i = 0; i < panel->labels.count; i++) {
        put_label(json, &figure->labels.items[panel->labels.first + i]);
    }
    json_end_array(json);
    json_end_object(json);
}

static void put_theme(json_writer *json, const theme *theme) {
    json_begin_object(json, "theme");
    json_put_integer(json, "paper", theme->paper);
    json_put_integer(json, "ink", theme->ink);
    json_put_integer(json, "faintInk", theme->faint_ink);
    json_put_integer(json, "rule", theme->rule);
    json_put_integer(json, "border", theme->border);
    json_put_integer(json, "labelPatch", theme->label_patch);
    json_end_object(json);
}

static double address_of(const void *data) {
    return (double)(uintptr_t)data;
}

static void put_figure(json_writer *json, void *subject) {
    const figure *figure = subject;
    put_theme(json, figure->theme);
    json_begin_array(json, "panels");
    for (size_t i = 0; i < figure->panels.count; i++) {
        put_panel(json, figure, &figure->panels.items[i]);
    }
    json_end_array(json);
    double bytes = (double)(figure->points.count * sizeof(plot_point));
    put_numbers(json, "points", (double[]){address_of(figure->points.items), bytes}, 2);
    json_begin_array(json, "images");
    for (size_t i = 0; i < figure->images.count; i++) {
        const plot_image *image = &figure->images.items[i];
        json_begin_object(json, NULL);
        json_put_box(json, "window", image->window);
        json_put_integer(json, "columns", image->columns);
        json_put_integer(json, "rows", image->rows);
        json_put_number(json, "levels", address_of(image->levels));
        json_put_number(json, "palette", address_of(image->palette));
        json_end_object(json);
    }
    json_end_array(json);
}

char *end_figure(figure *figure, carom_error *error) {
    return figure_end(figure, error) ? json_text(put_figure, figure, error) : NULL;
}
