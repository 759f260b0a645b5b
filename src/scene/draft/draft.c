// Making drafts: empty, from text, or from the name of a scene file, a table, a drawing or an
// example.
#include "scene/draft/draft.h"

#include "base/c_locale.h"
#include "base/error.h"
#include "scene/caps.h"
#include "scene/drawing/svg.h"
#include "scene/table/table.h"
#include "scene/words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static carom_draft *draft_named(const char *origin, carom_error *error) {
    carom_draft *draft = calloc(1, sizeof *draft);
    if (draft) {
        draft->origin = strdup(origin);
    }
    if (!draft || !draft->origin) {
        free(draft);
        out_of_memory(error);
        return NULL;
    }
    return draft;
}

static carom_draft *kept_if(bool ok, carom_draft *draft, carom_error *error) {
    if (ok) {
        return draft;
    }
    if (error) {
        make_printable(error->message);
    }
    carom_draft_destroy(draft);
    return NULL;
}

carom_draft *carom_draft_create(carom_error *error) {
    carom_draft *draft = draft_named("scene", error);
    if (draft) {
        draft->root.kind = NODE_MAP;
    }
    return draft;
}

carom_draft *carom_draft_copy(const carom_draft *draft, carom_error *error) {
    if (!is_given(draft, "draft", error)) {
        return NULL;
    }
    carom_draft *copy = draft_named(draft->origin, error);
    if (!copy) {
        return NULL;
    }
    copy->is_file = draft->is_file;
    copy->source = draft->source ? strdup(draft->source) : NULL;
    bool ok = (copy->source || !draft->source) && node_copy(&copy->root, &draft->root);
    return kept_if(ok || out_of_memory(error), copy, error);
}

void carom_draft_destroy(carom_draft *draft) {
    if (draft) {
        node_clear(&draft->root);
        free(draft->origin);
        free(draft->source);
        free(draft);
    }
}

static bool fill_from_yaml(carom_draft *draft, const char *text, size_t length,
                           carom_error *error) {
    if (!yaml_read(text, length, draft->origin, false, &draft->root, error)) {
        return false;
    }
    if (draft->root.kind == NODE_MAP && node_find(&draft->root, "type") &&
        !check_not_foreign(text, draft->origin, error)) {
        return false;
    }
    draft->source = strdup(text);
    if (!draft->source) {
        return out_of_memory(error);
    }
    if (draft->root.kind == NODE_BLANK) {
        return report(error, CAROM_BAD_INPUT, "%s: the scene is empty", draft->origin);
    }
    return draft->root.kind == NODE_MAP ||
           report(error, CAROM_BAD_INPUT,
                  "%s:%d: a scene is made of 'key: value' lines, such as 'room: {regular: 6}'",
                  draft->origin, draft->root.line);
}

static node *add_item(node *tree, const char *key, node_kind kind) {
    node *item = tree ? node_append(tree, key) : NULL;
    if (item) {
        item->kind = kind;
    }
    return item;
}

// Several outlines are more than `vertices` can hold, so the room names the file.
static bool name_as_room(carom_draft *draft, carom_error *error) {
    draft->root = (node){.kind = NODE_MAP, .line = 1};
    node *room = add_item(&draft->root, "room", NODE_MAP);
    node *file = add_item(room, "file", NODE_TEXT);
    if (file) {
        room->line = file->line = 1;
        file->text = strdup(base_name(draft->origin));
    }
    return (file && file->text) || out_of_memory(error);
}

static bool fill_from_table(carom_draft *draft, const char *text, size_t length,
                            carom_error *error) {
    vertex_table table;
    if (!table_read(text, length, draft->origin, &table, error)) {
        return false;
    }
    if (table.rows[table.count - 1].ring > 0) {
        free(table.rows);
        return name_as_room(draft, error);
    }
    draft->root = (node){.kind = NODE_MAP, .line = table.rows[0].line};
    node *list = add_item(add_item(&draft->root, "room", NODE_MAP), "vertices", NODE_LIST);
    bool ok = list && node_reserve(list, table.count);
    for (size_t i = 0; ok && i < table.count; i++) {
        const table_row *row = &table.rows[i];
        node *vertex = node_append(list, NULL);
        vertex->line = row->line;
        ok =
            node_set_numbers(vertex, (double[]){row->x, row->y, row->bulge}, 2 + (row->bulge != 0));
    }
    free(table.rows);
    return ok || out_of_memory(error);
}

carom_draft *carom_draft_parse(const char *yaml, const char *origin, carom_error *error) {
    if (!is_given(yaml, "text", error)) {
        return NULL;
    }
    carom_draft *draft = draft_named(origin ? origin : "scene", error);
    if (!draft) {
        return NULL;
    }
    size_t length = strlen(yaml);
    bool ok = length <= MOST_FILE_BYTES ? fill_from_yaml(draft, yaml, length, error)
                                        : report(error, CAROM_BAD_INPUT,
                                                 "%s: the text is longer than the limit of %d MiB",
                                                 draft->origin, MOST_FILE_BYTES >> 20);
    return kept_if(ok, draft, error);
}

// Whether the text has one of the keys that hold walls or balls, followed by its colon.
static bool reads_like_a_scene(const char *text) {
    static const char *const keys[] = {"room", "obstacles", "walls", "balls"};
    for (const char *colon = strchr(text, ':'); colon; colon = strchr(colon + 1, ':')) {
        const char *end = colon - (colon > text && colon[-1] == '"');
        const char *value = colon + 1 + strspn(colon + 1, " \t");
        for (size_t i = 0; strchr("{[&#\r\n", *value) && i < sizeof keys / sizeof *keys; i++) {
            size_t length = strlen(keys[i]);
            if ((size_t)(end - text) >= length && strncasecmp(end - length, keys[i], length) == 0) {
                return true;
            }
        }
    }
    return false;
}

static bool is_table(const char *path, const char *text) {
    const char *extension = extension_of(path);
    if (find_word(extension, (const char *const[]){"yaml", "yml", "json", NULL}) >= 0) {
        return false;
    }
    return same_word(extension, "csv") || same_word(extension, "tsv") || !reads_like_a_scene(text);
}

static carom_draft *load_file(const char *path, carom_error *error) {
    size_t length = 0;
    char *text = read_whole_file(path, false, &length, error);
    carom_draft *draft = text ? draft_named(path, error) : NULL;
    bool ok = draft;
    if (ok) {
        draft->is_file = true;
        locale_t callers = c_locale_enter();
        ok = is_svg(path, text) ? name_as_room(draft, error)
                                : (is_table(path, text) ? fill_from_table : fill_from_yaml)(
                                      draft, text, length, error);
        c_locale_leave(callers);
    }
    free(text);
    return kept_if(ok, draft, error);
}

carom_draft *carom_draft_load(const char *name, carom_error *error) {
    if (!is_given(name, "name", error)) {
        return NULL;
    }
    struct stat facts;
    bool exists = stat(name, &facts) == 0;
    if (exists ? !S_ISDIR(facts.st_mode) : errno != ENOENT) {
        return load_file(name, error);
    }
    size_t count = 0;
    const carom_example *examples = carom_examples(&count);
    hint search = {.typed = base_name(name)};
    for (size_t i = 0; i < count; i++) {
        if (same_word(name, examples[i].name)) {
            return carom_draft_parse(examples[i].text, examples[i].name, error);
        }
        hint_consider(&search, examples[i].name);
    }
    if (exists) {
        set_error(error, CAROM_BAD_INPUT, "%s: a folder, not a scene file", name);
    } else {
        set_error(error, CAROM_BAD_INPUT, "%s: no such file or example%s", name,
                  hint_phrase(&search).text);
    }
    return kept_if(false, NULL, error);
}
