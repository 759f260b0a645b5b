// A draft, and where its values come from.
#ifndef SCENE_DRAFT_DRAFT_H
#define SCENE_DRAFT_DRAFT_H

#include "scene/draft/node.h"

struct carom_draft {
    node root;    // a map
    char *origin; // the name in messages
    bool is_file; // `origin` is the path that it was read from
    char *source; // the YAML text that it began as, or NULL
};

// Reads one YAML document into `tree`. `text` has a zero byte after its `length`. The values of a
// setting get no lines.
bool yaml_read(const char *text, size_t length, const char *origin, bool is_setting, node *tree,
               carom_error *error);

// A whole file with a zero byte after it, which the caller frees. Only a file that the user named
// directly may be a pipe or a device.
char *read_whole_file(const char *path, bool regular_only, size_t *length, carom_error *error);

// The path of the table that a `file` value names, which the caller frees. NULL if memory ran out.
char *draft_table_path(const carom_draft *draft, const node *file);

// Each gives the text of a scene file, which the caller frees. The second keeps the comments and
// the layout of the draft's source, and its paths as they were typed.
char *yaml_write(const carom_draft *draft, bool has_full_paths, carom_error *error);
char *draft_text_as_typed(const carom_draft *draft, carom_error *error);

#endif
