// An ensemble's survival curve and its mean square displacement, each with the law fitted to it.
#ifndef FIGURE_STUDY_TRANSPORT_CHARTS_H
#define FIGURE_STUDY_TRANSPORT_CHARTS_H

#include "figure/draw.h"

#include <carom/ensemble.h>

// `title` may be NULL.
void draw_survival(figure *figure, const carom_ensemble_result *found, box cell, const char *title);
void draw_spread(figure *figure, const carom_ensemble_result *found, box cell, const char *title);

#endif
