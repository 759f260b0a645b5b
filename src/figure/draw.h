// Filling a figure: a heading, then panels, each with layers that are drawn in the order given.
// Here a pen's size is in sixteenths of an em and a lettering's in ems (0 for 1), so that all grows
// with the canvas. Text is copied. Nothing fails before figure_end.
#ifndef FIGURE_DRAW_H
#define FIGURE_DRAW_H

#include "figure/figure.h"
#include "figure/short_text.h"

#include <stdio.h>

// Empties a zeroed or used figure, which keeps its memory for the next frame. Until figure_end, the
// thread is in the C locale.
void figure_begin(figure *figure, canvas canvas);

// False if memory ran out.
bool figure_end(figure *figure, carom_error *error);

// Above canvas_body. Text too long for the canvas is set smaller. `subtitle` may be NULL.
void figure_heading(figure *figure, const char *title, const char *subtitle);

// Text at a place of the canvas. It goes with the present panel, or with the first if there is none
// yet.
void figure_text(figure *figure, vec2 pixel, lettering lettering, const char *text);

// The same, set smaller if it would be wider than `width` pixels.
void figure_fitted_text(figure *figure, vec2 pixel, double width, lettering lettering,
                        const char *text);

// The same, unless it would lie on other text.
void figure_text_if_clear(figure *figure, vec2 pixel, lettering lettering, const char *text);

// About how many pixels wide a text is, at a size in ems.
double figure_text_width(const figure *figure, const char *text, double size);

// Whether a box of the canvas is free of text. Labels count as those of the present panel.
bool figure_is_clear(const figure *figure, box pixels);

// The part of a cell that leaves space for a panel's title, numbers and labels.
box chart_place(const figure *figure, box cell);

// Ends the present panel and starts another, over it if they overlap. All that follows is in the
// panel's own coordinates.
void figure_panel(figure *figure, const panel *panel);

// From here on, pens and text are sized by this em, as a small panel needs. A panel's axes keep the
// em that it began with.
void figure_set_em(figure *figure, double em);

// Ends the present layer and starts another. A layer with no data is left out.
void figure_layer(figure *figure, pen pen);

// A point that is not finite is a gap.
void figure_point(figure *figure, vec2 point);
void figure_colored_point(figure *figure, vec2 point, color color);
void figure_disc(figure *figure, vec2 center, double radius, color color);
void figure_rectangle(figure *figure, box rectangle); // as a closed line or an area
void figure_gap(figure *figure);                      // ends a line or a polygon

// Over all layers of the panel.
void figure_label(figure *figure, vec2 point, lettering lettering, const char *text);

// Each is a layer of its own; an arrow needs linear axes.
void figure_line(figure *figure, pen pen, vec2 from, vec2 to);
void figure_dot(figure *figure, pen pen, vec2 at);
void figure_fill(figure *figure, color color, box rectangle);
void figure_arrow(figure *figure, vec2 from, vec2 to, color color, double width);

// A layer of its own, of at least 2 by 2 clear cells, for the caller to fill at once. Its palette
// runs along the ramp, and may be changed too. NULL if memory ran out.
plot_image *figure_image(figure *figure, box window, int columns, int rows, const ramp *ramp);

// The level of a place from 0 to 1 on an image's ramp.
static inline uint8_t image_level(double place) {
    return (uint8_t)(1.5 + 254 * lesser(greater(place, 0), 1));
}

// A panel of its own: an upright bar that explains a ramp, with its numbers to the right. It has
// none if `low` equals `high`. `title` may be NULL.
void figure_color_bar(figure *figure, box place, const ramp *ramp, double low, double high,
                      const char *title);

typedef struct key_entry {
    short_text name;
    double width;  // of its symbol, in pixels
    vec2 from, to; // the ends of the symbol, in the panel
} key_entry;

// Writes a key on a patch, as row 0 or 1 along the top of the present panel, and fills in where the
// caller is to draw each symbol.
void figure_key_row(figure *figure, key_entry *entries, int count, int row);

// The first of 1, 2, 5, 10 and so on that is at least `least`.
double round_step(double least);

// For the functions above: the figure's own printable copy of a text, or NULL for NULL.
const char *figure_keep_text(figure *figure, const char *text);

// Whether one of its lists can take one more item.
#define figure_reserve(figure, list)                                                               \
    (list_reserve((figure)->list, 1) || ((figure)->ran_out_of_memory = true, false))

#endif
