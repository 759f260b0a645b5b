// Formats that people take for vertex tables, and that Carom does not read.
#ifndef SCENE_TABLE_FOREIGN_H
#define SCENE_TABLE_FOREIGN_H

#include "scene/table/table.h"

// Each refuses what it recognises, with the format named, and otherwise returns true.
bool check_is_text(const char *text, size_t length, const char *origin, carom_error *error);
bool check_not_lednicer(const vertex_table *table, const char *origin, carom_error *error);

// For a text that does not read well as a table, since a table's title may mention any of them.
bool check_not_foreign(const char *text, const char *origin, carom_error *error);

#endif
