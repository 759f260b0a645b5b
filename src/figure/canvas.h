// The canvas of a figure, and sharing it out among panels.
#ifndef FIGURE_CANVAS_H
#define FIGURE_CANVAS_H

#include "base/box.h"
#include "figure/theme.h"

typedef struct canvas {
    int width, height;
    const theme *theme;
    double font_size; // in pixels; 0 for one that suits the size
    bool hides_subtitle;
} canvas;

// The size and theme that the settings ask for, with this size where they leave it open. That
// grows with a large font, to keep room for the panels.
canvas canvas_for(const picture_settings *settings, int width, int height);

// The height of ordinary text in pixels. It grows with the canvas, and is the unit of layouts.
double canvas_em(canvas canvas);
enum { CANVAS_EMS = 46, PRINT_EMS = 32 }; // along the side of a square canvas

// What is left for panels inside the margins and under a heading.
box canvas_body(canvas canvas);

// Cell `index`, in reading order, of a grid laid over `area` with `gap` pixels between cells.
box grid_cell(box area, int columns, int rows, int index, double gap);

// The columns of the grid whose `count` cells hold the largest squares above a caption.
int grid_columns(box area, int count, double caption_height);

// The largest box of the shape of `window` that fits in the middle of `area`: equal axes.
box fit_window(box area, box window);

// The least window about the same middle that has the shape of `place`: equal axes again.
box window_filling(box place, box window);

#endif
