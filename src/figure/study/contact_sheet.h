// The contact sheet: the first swings of each orbit, in the order of the ranking, above charts of
// all the rooms. If there are too many to show, those shown are spread evenly through the ranking.
#ifndef FIGURE_STUDY_CONTACT_SHEET_H
#define FIGURE_STUDY_CONTACT_SHEET_H

#include "figure/draw.h"
#include "study/explore/rooms.h"

// Fills the whole figure, for which it runs each room that it shows.
bool contact_sheet_figure(figure *figure, const room_plan *plan, const picture_settings *settings,
                          const carom_exploration *found, carom_error *error);

#endif
