// Telling a table's titles, units, rules and notes from its vertices, which may be faulty.
#ifndef SCENE_TABLE_PROSE_H
#define SCENE_TABLE_PROSE_H

#include "scene/table/layout.h"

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
