// Vertex tables, as spreadsheets and programs save them and as people type them.
#ifndef SCENE_TABLE_TABLE_H
#define SCENE_TABLE_TABLE_H

#include "scene/drawing/drawing.h"

typedef struct table_row {
    double x, y, bulge;
    double vx, vy; // of a start
    int line;
    int ring; // counts up from 0, as the `ring` column changes
} table_row;

typedef struct vertex_table {
    table_row *rows; // at least one; the caller frees them
    size_t count;
} vertex_table;

// `text` has a zero byte after its `length`. Needs the C locale.
bool table_read(const char *text, size_t length, const char *origin, vertex_table *table,
                carom_error *error);

// The same for a table of starts, with the columns x, y, vx and vy.
bool table_read_starts(const char *text, size_t length, const char *origin, vertex_table *table,
                       carom_error *error);

// Each refuses a format that people take for a table, by name, and otherwise returns true.
bool check_is_text(const char *text, size_t length, const char *origin, carom_error *error);
bool check_not_lednicer(const vertex_table *table, const char *origin, carom_error *error);

// For a text that does not read well as a table, since a table's title may mention any of them.
bool check_not_foreign(const char *text, const char *origin, carom_error *error);

// Adds an outline for each ring. False if memory ran out.
bool table_outlines(const vertex_table *table, bool is_open, drawing *drawing);

// Refuses a ring of one row, and a block that lies inside another with no column to tell them
// apart.
bool check_rings(const vertex_table *table, const char *origin, carom_error *error);

#endif
