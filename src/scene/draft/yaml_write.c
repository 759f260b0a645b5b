// A draft back to the text of a scene file.
#include "base/error.h"
#include "scene/draft/draft.h"
#include "scene/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

typedef struct writer {
    yaml_emitter_t emitter;
    yaml_event_t event;
    const carom_draft *draft;
    bool has_full_paths;
    carom_error *error;
} writer;

// `made` is the result of filling in out->event.
static bool emit(writer *out, int made) {
    return (made && yaml_emitter_emit(&out->emitter, &out->event)) ||
           report(out->error, CAROM_FAILED, "%s: cannot be written as YAML text",
                  out->draft->origin);
}

static bool write_scalar(writer *out, const char *text, bool is_quoted) {
    return emit(out, yaml_scalar_event_initialize(
                         &out->event, NULL, NULL, (const yaml_char_t *)text, -1, true, true,
                         is_quoted ? YAML_SINGLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE));
}

static bool write_text(writer *out, const char *text) {
    return write_scalar(out, text, !*text || same_word(text, "null") || same_word(text, "~"));
}

// In full, so that the text can be saved in any folder.
static bool write_table_path(writer *out, const node *file) {
    char *path = draft_table_path(out->draft, file);
    char *full = path ? realpath(path, NULL) : NULL;
    bool ok = path ? write_text(out, full ? full : path) : out_of_memory(out->error);
    free(full);
    free(path);
    return ok;
}

// Whether it is short enough to look best between brackets.
static bool suits_one_line(const node *tree) {
    for (size_t i = 0; i < tree->count; i++) {
        const node *item = &tree->items[i];
        if (item->kind == NODE_MAP || item->count > 3) {
            return false;
        }
    }
    return tree->kind == NODE_MAP || tree->count <= 3;
}

static bool write_value(writer *out, const node *tree);

static bool write_items(writer *out, const node *tree) {
    bool is_map = tree->kind == NODE_MAP;
    bool is_flow = tree != &out->draft->root && suits_one_line(tree);
    yaml_event_t *event = &out->event;
    bool ok =
        emit(out, is_map ? yaml_mapping_start_event_initialize(event, NULL, NULL, true,
                                                               is_flow ? YAML_FLOW_MAPPING_STYLE
                                                                       : YAML_BLOCK_MAPPING_STYLE)
                         : yaml_sequence_start_event_initialize(
                               event, NULL, NULL, true,
                               is_flow ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE));
    for (size_t i = 0; ok && i < tree->count; i++) {
        const node *item = &tree->items[i];
        if (is_map && item->kind == NODE_BLANK) {
            continue;
        }
        ok = (!is_map || write_text(out, item->key)) && write_value(out, item);
    }
    return ok && emit(out, is_map ? yaml_mapping_end_event_initialize(event)
                                  : yaml_sequence_end_event_initialize(event));
}

static bool write_value(writer *out, const node *tree) {
    switch (tree->kind) {
    case NODE_TEXT:
        return out->has_full_paths && tree->key && same_word(tree->key, "file")
                   ? write_table_path(out, tree)
                   : write_text(out, tree->text);
    case NODE_NUMBER:
        return write_scalar(out, exact_text(tree->number).text, false);
    case NODE_FUNCTION:
        return report(out->error, CAROM_BAD_INPUT, "%s: a C function cannot be written as text",
                      out->draft->origin);
    case NODE_LIST:
    case NODE_MAP:
        return write_items(out, tree);
    default:
        return write_scalar(out, "null", false);
    }
}

static bool write_draft(const carom_draft *draft, bool has_full_paths, FILE *file,
                        carom_error *error) {
    writer out = {.draft = draft, .has_full_paths = has_full_paths, .error = error};
    if (!yaml_emitter_initialize(&out.emitter)) {
        return out_of_memory(error);
    }
    yaml_emitter_set_output_file(&out.emitter, file);
    yaml_emitter_set_unicode(&out.emitter, true);
    yaml_emitter_set_width(&out.emitter, -1);
    bool ok = emit(&out, yaml_stream_start_event_initialize(&out.event, YAML_UTF8_ENCODING)) &&
              emit(&out, yaml_document_start_event_initialize(&out.event, NULL, NULL, NULL, 1)) &&
              write_value(&out, &draft->root) &&
              emit(&out, yaml_document_end_event_initialize(&out.event, 1)) &&
              emit(&out, yaml_stream_end_event_initialize(&out.event));
    yaml_emitter_delete(&out.emitter);
    return ok;
}

char *yaml_write(const carom_draft *draft, bool has_full_paths, carom_error *error) {
    char *text = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&text, &length);
    if (!file) {
        out_of_memory(error);
        return NULL;
    }
    bool ok = write_draft(draft, has_full_paths, file, error);
    if (fclose(file) != 0) {
        ok = out_of_memory(error);
    }
    if (!ok) {
        free(text);
        return NULL;
    }
    return text;
}

char *carom_draft_text(const carom_draft *draft, carom_error *error) {
    return is_given(draft, "draft", error) ? yaml_write(draft, true, error) : NULL;
}
