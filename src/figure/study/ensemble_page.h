// An ensemble's pictures: its energy against time, its density, and an overview with the section.
#ifndef FIGURE_STUDY_ENSEMBLE_PAGE_H
#define FIGURE_STUDY_ENSEMBLE_PAGE_H

#include "figure/study/section.h"
#include "study/ensemble/result.h"

typedef enum ensemble_view {
    ENSEMBLE_OVERVIEW,
    ENSEMBLE_DENSITY,
    ENSEMBLE_ENERGY,
    ENSEMBLE_SURVIVAL,
    ENSEMBLE_SPREAD
} ensemble_view;

enum { ENSEMBLE_VIEWS = ENSEMBLE_SPREAD + 1 };

// Fills the whole figure, from a result that has kept what it shows. `bounces` is for the overview.
bool ensemble_figure(figure *figure, const ensemble_result *found, ensemble_view view,
                     const section_sample *bounces, carom_error *error);

// Two of its charts, each with the law fitted to it. `title` may be NULL.
void draw_survival(figure *figure, const carom_ensemble_result *found, box cell, const char *title);
void draw_spread(figure *figure, const carom_ensemble_result *found, box cell, const char *title);

#endif
