// An ensemble's pictures: its energy against time, its density, and an overview with the section.
#ifndef FIGURE_STUDY_ENSEMBLE_PAGE_H
#define FIGURE_STUDY_ENSEMBLE_PAGE_H

#include "figure/study/section.h"
#include "figure/walls.h"
#include "study/ensemble/ensemble.h"

typedef struct ensemble_results {
    const ensemble *study;
    const camera *view;            // with a census
    const section_sample *bounces; // for the overview
} ensemble_results;

// Each takes an `ensemble_results`, as a frame_painter.
bool paint_overview(void *context, figure *figure, int frame, carom_error *error);
bool paint_density(void *context, figure *figure, int frame, carom_error *error);
bool paint_energy(void *context, figure *figure, int frame, carom_error *error);

#endif
