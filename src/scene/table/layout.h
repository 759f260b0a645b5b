// Which rows and columns of a table hold the vertices.
#ifndef SCENE_TABLE_LAYOUT_H
#define SCENE_TABLE_LAYOUT_H

#include "scene/table/cells.h"

#include <carom/base.h>

typedef struct column_layout {
    cursor start;          // past the header, if there is one
    int x, y, bulge, ring; // columns; -1 for no bulge or no ring
    int vx, vy;            // those of a table of starts
    int width;             // no number may stand further right
    bool has_header;
} column_layout;

bool find_layout(const char *text, const char *origin, column_layout *layout, carom_error *error);

// For a table with the columns x, y, vx and vy.
bool find_start_layout(const char *text, const char *origin, column_layout *layout,
                       carom_error *error);

#endif
