// Which rows and columns of a table hold the vertices, and which are titles or notes.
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

typedef enum row_place {
    ABOVE_VERTICES,
    AFTER_VERTEX, // on the very next line
    AFTER_GAP,    // below the vertices so far, and apart from them
    AFTER_NOTE,
} row_place;

// In doubt a row is a vertex, since dropping one would change the room without a word.
bool is_prose(const column_layout *layout, const row *row, row_place place);

bool has_extra_number(const column_layout *layout, const row *row);

#endif
