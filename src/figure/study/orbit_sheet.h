// The pictures of a list of periodic orbits. Each function fills the whole figure.
#ifndef FIGURE_STUDY_ORBIT_SHEET_H
#define FIGURE_STUDY_ORBIT_SHEET_H

#include "figure/study/section.h"
#include "study/orbits/orbits.h"

// The shortest orbits, each in its room, under charts of them all if a key is varied.
bool orbit_sheet_figure(figure *figure, const orbit_study *study, carom_error *error);

// Their bounces, on the section of an ensemble at the same energy.
bool orbit_section_figure(figure *figure, const orbit_study *study, carom_error *error);

// For the sheet: the period and the trace against the varied key.
void draw_branches(figure *figure, const carom_orbit_list *list, box area);

#endif
