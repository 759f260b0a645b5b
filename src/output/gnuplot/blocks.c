#include "output/gnuplot/blocks.h"

#include "base/number.h"

#include <string.h>

// gnuplot makes a polygon of a circle, at twenty times the time and bytes of a round point. But it
// does not clip a point, and puts it on a whole pixel. So points serve where there are many discs.
enum { MOST_CIRCLES = 200, UNCLIPPED_PIXELS = 4 };

typedef enum disc_form { AS_CIRCLE, AS_POINT, AS_OBJECT } disc_form;

typedef struct block_writer {
    FILE *script;
    const panel *panel;
    block_list *blocks;
    vec2 step; // to which numbers are rounded
    double pixel;
} block_writer;

static bool has_radii(mark mark) {
    return mark == MARK_DISC || mark == MARK_CIRCLE;
}

// gnuplot plots no circle whose centre is outside the window, but it does clip an object.
static disc_form form_of(const block_writer *out, const plot_layer *layer, const plot_point *disc) {
    box window = out->panel->window;
    if (!has_radii(layer->pen.mark)) {
        return AS_CIRCLE;
    }
    if (layer->items.count > MOST_CIRCLES &&
        (disc->radius < UNCLIPPED_PIXELS * out->pixel ||
         box_holds(box_padded(window, -disc->radius), disc->at))) {
        return AS_POINT;
    }
    return box_holds(window, disc->at) ? AS_CIRCLE : AS_OBJECT;
}

static void describe_pen(char *text, size_t room, pen pen) {
    switch (pen.mark) {
    case MARK_LINE:
    case MARK_DASHES:
        snprintf(text, room, "lines lw %.3g%s", pen.size, pen.mark == MARK_LINE ? "" : " dt (9,9)");
        break;
    case MARK_AREA:
        snprintf(text, room, "filledcurves closed fs transparent solid %.3g noborder",
                 1 - (pen.color >> 24) / 255.0);
        break;
    case MARK_DOT:
        snprintf(text, room, "points pt 7 ps %.3g*pixel lw 0.1", pen.size);
        break;
    case MARK_RING:
        snprintf(text, room, "points pt 6 ps %.3g*pixel lw %.3g", pen.size, pen.size / 5);
        break;
    case MARK_DISC:
        snprintf(text, room, "circles fs solid noborder lw 0.1");
        break;
    case MARK_CIRCLE:
        snprintf(text, room, "circles fs empty lw %.3g", pen.size);
        break;
    case MARK_IMAGE:
        snprintf(text, room, "image");
        break;
    }
}

// An area's transparency is in its fill style.
static color line_color(pen pen) {
    return pen.mark == MARK_AREA ? pen.color & 0xffffff : pen.color;
}

void write_key_entry(FILE *script, pen pen) {
    char style[96];
    describe_pen(style, sizeof style, pen);
    fprintf(script, "keyentry with %s lc rgb \"#%06x\"", style, line_color(pen));
}

static void describe_rows(data_block *block, pen pen, disc_form form) {
    char style[96];
    describe_pen(style, sizeof style, pen);
    if (form == AS_POINT) {
        snprintf(block->style, sizeof block->style,
                 "using 1:2:($3*pixel):4 with points pt %d ps variable lw %.3g lc rgb variable",
                 pen.mark == MARK_DISC ? 7 : 6, pen.mark == MARK_DISC ? 0.1 : pen.size);
    } else if (pen.mark == MARK_AREA || pen.mark == MARK_DASHES) {
        // With a variable colour, dashes would start afresh at every point.
        snprintf(block->style, sizeof block->style, "using 1:2 with %s lc rgb \"#%06x\"", style,
                 line_color(pen));
    } else {
        snprintf(block->style, sizeof block->style, "using 1:2:3%s with %s lc rgb variable",
                 has_radii(pen.mark) ? ":4" : "", style);
    }
}

// The list has room for it.
static data_block *open_block(const block_writer *out) {
    data_block *block = &out->blocks->items[out->blocks->count++];
    block->legend = NULL;
    fprintf(out->script, "$layer%zu << END\n", out->blocks->count);
    return block;
}

// Rounds to a whole number of steps, which are a power of ten, so that it is short in decimals.
static double rounded(double value, double step) {
    if (step >= 1) {
        return round(value / step) * step;
    }
    double steps_in_one = round(1 / step);
    return step > 0 ? round(value * steps_in_one) / steps_in_one : value;
}

// "x y [radius] [colour]"
static void put_row(const block_writer *out, mark mark, disc_form form, const plot_point *point) {
    vec2 near = {rounded(point->at.x, out->step.x), rounded(point->at.y, out->step.y)};
    if (mark == MARK_AREA || form == AS_POINT) {
        near = box_clamp(out->panel->window, near);
    }
    char row[4 * NUMBER_ROOM];
    char *end = format_number(row, near.x);
    *end++ = ' ';
    end = format_number(end, near.y);
    if (has_radii(mark)) {
        *end++ = ' ';
        end = format_number(end, form == AS_POINT ? rounded(2 * point->radius / out->pixel, 0.01)
                                                  : rounded(point->radius, out->step.x));
    }
    if (mark != MARK_AREA) {
        end += snprintf(end, NUMBER_ROOM, " 0x%06x", point->color);
    }
    *end++ = '\n';
    fwrite(row, 1, (size_t)(end - row), out->script);
}

static void put_rows(const block_writer *out, const plot_layer *layer, const plot_point *points,
                     disc_form form) {
    bool is_open = false;
    for (const plot_point *point = points; point < points + layer->items.count; point++) {
        if (form_of(out, layer, point) != form) {
            continue;
        }
        if (!is_open) {
            describe_rows(open_block(out), layer->pen, form);
            is_open = true;
        } else if (point->is_outset) {
            fputc('\n', out->script);
        }
        put_row(out, layer->pen.mark, form, point);
    }
    if (is_open) {
        fputs("END\n", out->script);
    }
}

static void put_objects(const block_writer *out, const plot_layer *layer, const plot_point *discs) {
    for (size_t i = 0; layer->pen.mark == MARK_DISC && i < layer->items.count; i++) {
        if (form_of(out, layer, &discs[i]) == AS_OBJECT) {
            fprintf(out->script,
                    "set object circle at %.15g,%.15g size %.15g front clip fc rgb \"#%06x\" "
                    "fs solid noborder\n",
                    discs[i].at.x, discs[i].at.y, discs[i].radius, discs[i].color);
        }
    }
}

static void put_image(const block_writer *out, const plot_image *image) {
    FILE *script = out->script;
    fputs("set cbrange [1:255]\nset palette defined (", script);
    for (int level = 1; level < 256; level++) {
        fprintf(script, "%d \"#%06x\"%s", level, image->palette[level],
                level == 255 ? ")\n"
                : level % 8  ? ", "
                             : NEXT_ITEM);
    }
    data_block *block = open_block(out);
    const uint8_t *level = image->levels;
    for (int row = 0; row < image->rows; row++) {
        for (int column = 0; column < image->columns; column++) {
            char text[NUMBER_ROOM + 1];
            char *end = format_integer(text, *level++);
            *end++ = column + 1 < image->columns ? ' ' : '\n';
            fwrite_unlocked(text, 1, (size_t)(end - text), script);
        }
    }
    fputs("END\n", script);
    vec2 size = box_size(image->window);
    snprintf(block->style, sizeof block->style,
             "matrix using (%.17g + ($1 + 0.5) * %.17g):(%.17g + ($2 + 0.5) * %.17g):"
             "($3 > 0 ? $3 : NaN) with image",
             image->window.low.x, size.x / image->columns, image->window.low.y,
             size.y / image->rows);
}

// A twentieth of a pixel, or finer.
static double rounding_step(double span, double pixels, bool is_log) {
    return is_log ? 0 : pow(10, floor(log10(span / pixels / 20)));
}

bool write_blocks(FILE *script, const figure *figure, const panel *panel, block_list *blocks) {
    blocks->count = 0;
    if (!list_reserve(*blocks, 2 * panel->layers.count + 1)) {
        return false;
    }
    vec2 span = box_size(panel->window);
    vec2 pixels = box_size(panel->place);
    block_writer out = {script,
                        panel,
                        blocks,
                        {rounding_step(span.x, pixels.x, panel->log_x),
                         rounding_step(span.y, pixels.y, panel->log_y)},
                        panel_pixel(panel)};
    for (size_t i = 0; i < panel->layers.count; i++) {
        const plot_layer *layer = &figure->layers.items[panel->layers.first + i];
        size_t first_block = blocks->count;
        if (layer->pen.mark == MARK_IMAGE) {
            put_image(&out, &figure->images.items[layer->items.first]);
            continue;
        }
        const plot_point *points = &figure->points.items[layer->items.first];
        put_rows(&out, layer, points, AS_CIRCLE);
        put_rows(&out, layer, points, AS_POINT);
        put_objects(&out, layer, points);
        if (layer->pen.legend && blocks->count > first_block) {
            blocks->items[first_block].legend = &layer->pen;
        }
    }
    if (blocks->count == 0) { // gnuplot draws axes only with a plot, and a lone point draws no line
        strcpy(open_block(&out)->style, "using 1:2 with lines lw 0.1 lc rgb \"#ff000000\"");
        fprintf(script, "%.17g %.17g\nEND\n", panel->window.high.x, panel->window.high.y);
    }
    return true;
}
