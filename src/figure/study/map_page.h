// A map's picture: a curve against one key, or a heat map over two.
#ifndef FIGURE_STUDY_MAP_PAGE_H
#define FIGURE_STUDY_MAP_PAGE_H

#include "figure/draw.h"

#include <carom/map.h>

// Fills the whole figure. `sample` is the scene of any cell, and `members` is 0 for single runs.
bool map_figure(figure *figure, const carom_map *map, const carom_scene *sample, int64_t members,
                carom_error *error);

#endif
