// The blocks of a table, which make one outline unless one of them is a ring inside another.
#ifndef SCENE_TABLE_RINGS_H
#define SCENE_TABLE_RINGS_H

#include "scene/table/table.h"

bool check_one_ring(const vertex_table *table, const char *origin, carom_error *error);

#endif
