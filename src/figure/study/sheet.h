// Sheets of small pictures, each with two lines of caption below it.
#ifndef FIGURE_STUDY_SHEET_H
#define FIGURE_STUDY_SHEET_H

#include "figure/draw.h"

static const double SHEET_TEXT_SIZE = 0.68; // the em below the heading, as a share of the usual one

// Of picture `index` of the `count` that share an area.
static inline box sheet_place(const figure *figure, box area, int count, int index) {
    double caption = 2.6 * figure->em;
    int columns = grid_columns(area, count, caption);
    box place = grid_cell(area, columns, (count + columns - 1) / columns, index, 0.6 * figure->em);
    place.low.y = lesser(place.low.y + caption - 0.2 * figure->em, place.high.y - 2);
    place.high.x = greater(place.high.x, place.low.x + 2);
    return place;
}

static inline void draw_sheet_caption(figure *figure, box place, color ink, short_text title,
                                      short_text note) {
    double width = box_size(place).x;
    figure_fitted_text(figure, (vec2){place.low.x, place.low.y - 0.75 * figure->em}, width,
                       (lettering){ink, 0.8, .is_bold = true}, title.text);
    figure_fitted_text(figure, (vec2){place.low.x, place.low.y - 1.85 * figure->em}, width,
                       (lettering){figure->theme->faint_ink, .size = 0.7}, note.text);
}

#endif
