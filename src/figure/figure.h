// What one picture shows, as plain data: panels, each with layers of points and with labels. Every
// choice of layout, colour and size has been made, so a renderer only strokes, fills and writes:
// the paper, and then for each panel in turn its grid, layers, border, numbers, key and labels.
// Points are in their panel's own coordinates, which for a run are the scene's. Places on the
// canvas are in pixels from its lower left corner. draw.h fills a figure.
#ifndef FIGURE_FIGURE_H
#define FIGURE_FIGURE_H

#include "base/list.h"
#include "figure/canvas.h"

#include <locale.h>

typedef enum mark {
    MARK_LINE,   // through the points
    MARK_DASHES, // likewise
    MARK_AREA,   // polygons, each filled by itself in the pen's colour; an arrow is one
    MARK_DOT,    // as wide as the pen's size
    MARK_RING,   // likewise, in a line a fifth as wide
    MARK_DISC,   // of each point's own radius
    MARK_CIRCLE, // likewise, not filled
    MARK_IMAGE,
} mark;

typedef struct pen {
    mark mark;
    color color;
    double size;        // a line's width or a dot's diameter
    const char *legend; // its line in the panel's key, or NULL
} pen;

// Lines and areas are clipped to the window, however deep the zoom. A disc may overlap its edge.
typedef struct plot_point {
    vec2 at;
    double radius;  // of a disc or a circle, in units of x
    color color;    // in a line, of the stretch that ends here
    bool is_outset; // it begins a line or a polygon
} plot_point;

// Cells, row by row from the bottom. A panel has at most one image.
typedef struct plot_image {
    box window;
    int columns, rows;
    uint8_t *levels;
    color palette[256]; // by level; level 0 is clear
} plot_image;

// A part of one of a figure's lists.
typedef struct index_range {
    size_t first, count;
} index_range;

// A series of a chart, or things that look alike in a scene. It is never empty.
typedef struct plot_layer {
    pen pen;           // with its size in pixels
    index_range items; // of `points`, or one of `images`
} plot_layer;

typedef enum alignment { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } alignment;

// For a renderer that sets out headings or charts by itself.
typedef enum text_role {
    TEXT_NOTE,
    TEXT_HEADING,
    TEXT_SUBHEADING,
    TEXT_CAPTION, // its panel's title, x_label or y_label
} text_role;

typedef struct lettering {
    color color;
    double size;
    alignment alignment;
    bool is_bold;
    bool is_boxed;   // on a patch of the theme's label_patch, to be read over lines
    bool is_upright; // reading upwards
    text_role role;
} lettering;

// One line, centred in height on its place. The text is valid UTF-8, and never markup.
typedef struct plot_label {
    const char *text;
    lettering lettering; // with its size in pixels
    vec2 at;
    bool is_on_canvas; // `at` is a place on the canvas, rather than a point of the panel
} plot_label;

typedef enum axes_style {
    AXES_CHART, // numbers, with lines to the left and below, and a light grid
    AXES_FRAME, // numbers, and a box
    AXES_BOX,   // a box alone
    AXES_NONE,
} axes_style;

static const double NUMBER_SIZE = 0.78; // along an axis, in ems

// The numbers along an axis stand at the multiples of `step`, or at its powers on a log scale.
typedef struct axis_ticks {
    double step; // 0 for no numbers
    int digits;  // at most, as in %g
} axis_ticks;

typedef struct panel {
    box place;  // of the data; numbers and captions go outside it (see chart_place)
    box window; // the ranges of x and y, which in a figure are finite and not empty
    axes_style axes;
    const char *title, *x_label, *y_label; // each may be NULL
    bool log_x, log_y;                     // dropped where the range holds under two powers of ten
    bool hides_x_numbers, hides_y_numbers;
    bool has_key_at_left; // at the top, and otherwise at the right

    // The figure fills in the rest.
    axis_ticks x_ticks, y_ticks;
    double number_size, rule_width; // in pixels: of the numbers and key; of the border and grid
    index_range layers, labels;
} panel;

// It starts zeroed, and owns all that its lists point to.
typedef struct figure {
    canvas canvas;
    const theme *theme;
    LIST_OF(panel) panels; // at least one
    LIST_OF(plot_layer) layers;
    LIST_OF(plot_point) points;
    LIST_OF(plot_image) images;
    LIST_OF(plot_label) labels;
    LIST_OF(char *) texts;

    // While it is drawn: the present em, panel and pen, which may be read, and draw.h's own state.
    double em;
    panel panel;
    pen pen;
    vec2 resolution;  // the least move that shows
    vec2 first, last; // points of the present line or polygon, before clipping
    bool has_panel, has_layer, has_gap, is_pen_down, ran_out_of_memory;
    locale_t callers_locale;
} figure;

// Frees its lists, and leaves it zeroed.
void figure_release(figure *figure);

static inline bool is_joined(mark mark) {
    return mark == MARK_LINE || mark == MARK_DASHES || mark == MARK_AREA;
}

// The size of a pixel in the units of x, and where a point is on the canvas and the reverse, in a
// panel with linear axes.
static inline double panel_pixel(const panel *panel) {
    return box_size(panel->window).x / box_size(panel->place).x;
}

static inline vec2 panel_to_canvas(const panel *panel, vec2 point) {
    return box_map(panel->window, panel->place, point);
}

static inline vec2 canvas_to_panel(const panel *panel, vec2 pixel) {
    return box_map(panel->place, panel->window, pixel);
}

#endif
