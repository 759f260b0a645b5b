// The layers of a panel. Lines and areas are clipped here, since a renderer's own clipping
// overflows in a deep zoom.
#include "figure/draw.h"

#include <stdlib.h>

static double pen_pixels(const figure *figure, double size) {
    return size * figure->em / 16;
}

// The present layer joins the figure with its first item.
static bool extend_layer(figure *figure, size_t item) {
    if (!figure->has_layer) {
        if (!figure_reserve(figure, layers)) {
            return false;
        }
        pen pen = figure->pen;
        pen.size = pen_pixels(figure, pen.size);
        figure->layers.items[figure->layers.count++] = (plot_layer){pen, {item, 0}};
        figure->has_layer = true;
    }
    figure->layers.items[figure->layers.count - 1].items.count++;
    return true;
}

static void put_point(figure *figure, vec2 at, double radius, color color) {
    if (figure_reserve(figure, points) && extend_layer(figure, figure->points.count)) {
        figure->points.items[figure->points.count++] =
            (plot_point){at, radius, color, figure->has_gap};
        figure->has_gap = false;
    }
}

// Leaves out a point that is too near the last to show.
static void put_joined_point(figure *figure, vec2 at, color color) {
    if (!figure->has_gap) {
        vec2 move = sub(at, figure->points.items[figure->points.count - 1].at);
        if (fabs(move.x) < figure->resolution.x && fabs(move.y) < figure->resolution.y) {
            return;
        }
    }
    put_point(figure, at, 0, color);
}

// The shares of a move at which it enters and leaves a band, within 0 and 1.
static vec2 band_crossings(double from, double move, double low, double high) {
    double a = lesser(greater((low - from) / move, 0), 1);
    double b = lesser(greater((high - from) / move, 0), 1);
    return (vec2){lesser(a, b), greater(a, b)};
}

// Cuts a stretch where it crosses the lines of the window's sides. A line keeps the part inside.
// An area keeps every part, pressed onto the window, which changes no winding number within it.
static void put_clipped(figure *figure, vec2 from, vec2 to, color color) {
    box window = figure->panel.window;
    vec2 move = sub(to, from);
    vec2 across = band_crossings(from.x, move.x, window.low.x, window.high.x);
    vec2 up = band_crossings(from.y, move.y, window.low.y, window.high.y);
    double entered = greater(across.x, up.x);
    double left = lesser(across.y, up.y);
    double cuts[] = {0,
                     lesser(across.x, up.x),
                     lesser(entered, left),
                     greater(entered, left),
                     greater(across.y, up.y),
                     1};
    for (int i = 1; i < 6; i++) {
        if (cuts[i] == cuts[i - 1]) {
            continue;
        }
        vec2 middle = add_times(from, (cuts[i - 1] + cuts[i]) / 2, move);
        if (figure->pen.mark == MARK_AREA || box_holds(window, middle)) {
            put_joined_point(figure, box_clamp(window, add_times(from, cuts[i - 1], move)), color);
            put_joined_point(figure, box_clamp(window, add_times(from, cuts[i], move)), color);
        } else {
            figure->has_gap = true;
        }
    }
}

static void put_stretch(figure *figure, vec2 from, vec2 to, color color) {
    const panel *panel = &figure->panel;
    bool is_inside = box_holds(panel->window, from) && box_holds(panel->window, to);
    if (is_inside || panel->log_x || panel->log_y) {
        if (figure->has_gap) {
            put_point(figure, from, 0, color);
        }
        put_joined_point(figure, to, color);
    } else {
        put_clipped(figure, from, to, color);
    }
}

void figure_gap(figure *figure) {
    if (figure->is_pen_down && figure->pen.mark == MARK_AREA) {
        put_stretch(figure, figure->last, figure->first, figure->pen.color);
    }
    figure->is_pen_down = false;
    figure->has_gap = is_joined(figure->pen.mark);
}

void figure_colored_point(figure *figure, vec2 point, color color) {
    if (!isfinite(point.x) || !isfinite(point.y)) {
        figure_gap(figure);
    } else if (!is_joined(figure->pen.mark)) {
        if (box_holds(figure->panel.window, point)) {
            put_point(figure, point, 0, color);
        }
    } else {
        if (figure->is_pen_down) {
            put_stretch(figure, figure->last, point, color);
        } else {
            figure->first = point;
        }
        figure->last = point;
        figure->is_pen_down = true;
    }
}

void figure_point(figure *figure, vec2 point) {
    figure_colored_point(figure, point, figure->pen.color);
}

void figure_disc(figure *figure, vec2 center, double radius, color color) {
    if (box_holds(box_padded(figure->panel.window, radius), center)) {
        put_point(figure, center, radius, color);
    }
}

void figure_rectangle(figure *figure, box rectangle) {
    figure_gap(figure);
    figure_point(figure, rectangle.low);
    figure_point(figure, (vec2){rectangle.high.x, rectangle.low.y});
    figure_point(figure, rectangle.high);
    figure_point(figure, (vec2){rectangle.low.x, rectangle.high.y});
    figure_point(figure, rectangle.low);
    figure_gap(figure);
}

void figure_layer(figure *figure, pen pen) {
    figure_gap(figure);
    figure->pen = pen;
    figure->pen.legend = figure_keep_text(figure, pen.legend);
    figure->has_layer = false;
    figure->has_gap = is_joined(pen.mark);
}

void figure_line(figure *figure, pen pen, vec2 from, vec2 to) {
    figure_dot(figure, pen, from);
    figure_point(figure, to);
}

void figure_dot(figure *figure, pen pen, vec2 at) {
    figure_layer(figure, pen);
    figure_point(figure, at);
}

void figure_fill(figure *figure, color color, box rectangle) {
    figure_layer(figure, (pen){MARK_AREA, .color = color});
    figure_rectangle(figure, rectangle);
}

// A head keeps its size, except on an arrow too short for it.
void figure_arrow(figure *figure, vec2 from, vec2 to, color color, double width) {
    const panel *panel = &figure->panel;
    vec2 tail = panel_to_canvas(panel, from);
    vec2 tip = panel_to_canvas(panel, to);
    double length = norm(sub(tip, tail));
    if (!(length > 1)) {
        return;
    }
    vec2 along = unit(sub(tip, tail));
    double head = lesser(pen_pixels(figure, 6 + 2.2 * width), 0.7 * length);
    double shaft = lesser(pen_pixels(figure, width) / 2, 0.2 * head);
    vec2 corners[] = {{0, shaft},  {length - head, shaft},        {length - head, 0.45 * head},
                      {length, 0}, {length - head, -0.45 * head}, {length - head, -shaft},
                      {0, -shaft}};
    figure_layer(figure, (pen){.mark = MARK_AREA, .color = color});
    for (size_t i = 0; i < sizeof corners / sizeof *corners; i++) {
        figure_point(figure, canvas_to_panel(panel, add(tail, rotate(along, corners[i]))));
    }
    figure_gap(figure);
}

plot_image *figure_image(figure *figure, box window, int columns, int rows, const ramp *ramp) {
    figure_layer(figure, (pen){.mark = MARK_IMAGE});
    uint8_t *levels = calloc((size_t)columns, (size_t)rows);
    if (!levels || !figure_reserve(figure, images) || !extend_layer(figure, figure->images.count)) {
        free(levels);
        figure->ran_out_of_memory = true;
        return NULL;
    }
    plot_image *image = &figure->images.items[figure->images.count++];
    *image = (plot_image){window, columns, rows, .levels = levels};
    for (int level = 1; level < 256; level++) {
        image->palette[level] = ramp_color(ramp, (level - 1) / 254.0);
    }
    figure_layer(figure, (pen){0});
    return image;
}
