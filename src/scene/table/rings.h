// The rings of a table. Without a `ring` column, its blocks make one outline.
#ifndef SCENE_TABLE_RINGS_H
#define SCENE_TABLE_RINGS_H

#include "scene/drawing/drawing.h"
#include "scene/table/table.h"

// Adds an outline for each ring. False if memory ran out.
bool table_outlines(const vertex_table *table, bool is_open, drawing *drawing);

// Refuses a ring of one row, and a block that lies inside another with no column to tell them
// apart.
bool check_rings(const vertex_table *table, const char *origin, carom_error *error);

#endif
