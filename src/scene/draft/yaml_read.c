// YAML text to a tree, within the limits on nesting, values and aliases.
#include "base/error.h"
#include "scene/caps.h"
#include "scene/draft/draft.h"
#include "scene/words.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

enum { MOST_TAGS = 64 };

typedef struct yaml_reader {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *text;
    size_t length, fed;
    const char *origin;
    bool is_setting, has_too_many_tags;
    size_t values, aliased_values;
    void *anchors; // a search tree of nodes, keyed by the anchor's name
    carom_error *error;
} yaml_reader;

#define refuse_at(in, line, format, ...)                                                           \
    ((in)->is_setting                                                                              \
         ? report((in)->error, CAROM_BAD_INPUT, "%s: " format, (in)->origin, __VA_ARGS__)          \
         : report((in)->error, CAROM_BAD_INPUT, "%s:%zu: " format, (in)->origin, (line) + 1,       \
                  __VA_ARGS__))
#define refuse(in, ...) refuse_at(in, (in)->event.start_mark.line, __VA_ARGS__)

static size_t line_of_byte(const yaml_reader *in, size_t offset) {
    size_t line = 0;
    for (size_t i = 0; i < offset && i < in->length; i++) {
        line += in->text[i] == '\n';
    }
    return line;
}

static bool line_has(const yaml_reader *in, size_t line, const char *part) {
    const char *start = in->text;
    for (; line > 0 && strchr(start, '\n'); line--) {
        start = strchr(start, '\n') + 1;
    }
    return memmem(start, strcspn(start, "\n"), part, strlen(part));
}

static bool refuse_syntax(yaml_reader *in) {
    const yaml_parser_t *parser = &in->parser;
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem) {
        return out_of_memory(in->error);
    }
    if (in->has_too_many_tags) {
        return refuse_at(in, parser->mark.line, "more than the limit of %d %%TAG directives",
                         MOST_TAGS);
    }
    if (parser->error == YAML_READER_ERROR) {
        return refuse_at(in, line_of_byte(in, parser->problem_offset),
                         "%s; save the scene as UTF-8 text", parser->problem);
    }
    size_t line = parser->problem_mark.line;
    const char *advice = "";
    if (line_has(in, line, "\u00a0") || (line > 0 && line_has(in, line - 1, "\u00a0"))) {
        advice = "; this line or the one above has a no-break space, so retype its spaces";
    } else if (line_has(in, line, "```")) {
        advice = "; remove the line of backquotes";
    } else if (strstr(parser->problem, "cannot start any token") ||
               strstr(parser->problem, "tab char")) {
        advice = "; indent with spaces, not tabs, and quote text that starts with a symbol";
    } else if (strstr(parser->problem, "mapping values") || line_has(in, line, "?")) {
        advice = "; check the indentation, put a space after each key's colon, and quote text or "
                 "a formula that has a colon";
    }
    if (parser->context && parser->context_mark.line != line && !in->is_setting) {
        return refuse_at(in, line, "bad YAML: %s %s from line %zu%s", parser->problem,
                         parser->context, parser->context_mark.line + 1, advice);
    }
    return refuse_at(in, line, "bad YAML: %s%s", parser->problem, advice);
}

static bool advance(yaml_reader *in) {
    yaml_event_delete(&in->event);
    return yaml_parser_parse(&in->parser, &in->event) || refuse_syntax(in);
}

// A long text weighs as several values.
static size_t weight_of(const node *tree, int *height) {
    size_t weight = 1 + (tree->kind == NODE_TEXT ? strlen(tree->text) / 32 : 0) +
                    (tree->key ? strlen(tree->key) / 32 : 0);
    *height = 0;
    for (size_t i = 0; i < tree->count; i++) {
        int below = 0;
        weight += weight_of(&tree->items[i], &below);
        *height = below >= *height ? below + 1 : *height;
    }
    return weight;
}

static bool check_depth(yaml_reader *in, int depth) {
    return depth <= MOST_NESTING ||
           refuse(in, "values are nested deeper than the limit of %d", MOST_NESTING);
}

static bool copy_aliased(yaml_reader *in, node *to, const node *from, int depth) {
    int height = 0;
    in->aliased_values += weight_of(from, &height);
    if (in->aliased_values > MOST_ALIASED_VALUES) {
        return refuse(in, "anchors and aliases repeat more than the limit of %d values",
                      MOST_ALIASED_VALUES);
    }
    return check_depth(in, depth + height) && (node_copy(to, from) || out_of_memory(in->error));
}

static int compare_anchors(const void *a, const void *b) {
    return strcmp(((const node *)a)->key, ((const node *)b)->key);
}

static void free_anchor(void *anchor) {
    node_clear(anchor);
    free(((node *)anchor)->key);
    free(anchor);
}

// Takes over `name`.
static bool remember_anchor(yaml_reader *in, char *name, const node *tree) {
    node *anchor = calloc(1, sizeof *anchor);
    if (!anchor) {
        free(name);
        return out_of_memory(in->error);
    }
    anchor->key = name;
    node **slot = tsearch(anchor, &in->anchors, compare_anchors);
    if (!slot || *slot != anchor) {
        free_anchor(anchor);
    }
    if (!slot) {
        return out_of_memory(in->error);
    }
    node_clear(*slot);
    return copy_aliased(in, *slot, tree, 0);
}

static bool read_alias(yaml_reader *in, node *tree, int depth) {
    node wanted = {.key = (char *)in->event.data.alias.anchor};
    node **slot = tfind(&wanted, &in->anchors, compare_anchors);
    if (!slot) {
        return refuse(in, "the alias '*%.60s' has no anchor before it", wanted.key);
    }
    return copy_aliased(in, tree, *slot, depth);
}

static bool check_scalar(yaml_reader *in) {
    return !memchr(in->event.data.scalar.value, 0, in->event.data.scalar.length) ||
           refuse(in, "%s", "a value holds a zero byte");
}

static bool read_scalar(yaml_reader *in, node *tree) {
    const char *text = (const char *)in->event.data.scalar.value;
    if (!check_scalar(in)) {
        return false;
    }
    if (in->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
        (!*text || same_word(text, "null") || same_word(text, "~"))) {
        tree->kind = *text ? NODE_NULL : NODE_BLANK;
        return true;
    }
    tree->kind = NODE_TEXT;
    tree->text = strdup(text);
    return tree->text || out_of_memory(in->error);
}

static bool read_value(yaml_reader *in, node *tree, int depth);

static bool read_list(yaml_reader *in, node *list, int depth) {
    list->kind = NODE_LIST;
    while (advance(in)) {
        if (in->event.type == YAML_SEQUENCE_END_EVENT) {
            return true;
        }
        node *item = node_append(list, NULL);
        if (!item) {
            return out_of_memory(in->error);
        }
        if (!read_value(in, item, depth + 1)) {
            return false;
        }
    }
    return false;
}

static node *add_key(yaml_reader *in, node *map, const char *key) {
    if (map->count == MOST_KEYS) {
        (void)refuse(in, "a map has more than the limit of %d keys", MOST_KEYS);
        return NULL;
    }
    node *item = node_append(map, key);
    if (!item) {
        out_of_memory(in->error);
    }
    return item;
}

// YAML's "<<: *defaults": the map gains the keys that it lacks.
static bool merge_into(yaml_reader *in, node *map, node *source) {
    if (!node_has_items(source)) {
        return refuse(in, "%s", "'<<' needs a map, or a list of maps");
    }
    for (size_t i = 0; i < source->count; i++) {
        node *from = &source->items[i];
        if (source->kind == NODE_LIST) {
            if (!merge_into(in, map, from)) {
                return false;
            }
        } else if (!node_find(map, from->key)) {
            node *to = add_key(in, map, NULL);
            if (!to) {
                return false;
            }
            *to = *from;
            *from = (node){0};
        }
    }
    return true;
}

static bool apply_merge(yaml_reader *in, node *map) {
    node *entry = node_find(map, "<<");
    if (!entry) {
        return true;
    }
    node source = *entry;
    *entry = map->items[--map->count];
    bool ok = merge_into(in, map, &source);
    node_clear(&source);
    free(source.key);
    return ok;
}

static bool read_entry(yaml_reader *in, node *map, int depth) {
    if (in->event.type != YAML_SCALAR_EVENT) {
        return refuse(in, "%s", "a key must be a plain word");
    }
    const char *key = (const char *)in->event.data.scalar.value;
    if (!check_scalar(in)) {
        return false;
    }
    if (strlen(key) > MOST_TEXT_BYTES) {
        return refuse(in, "a key is longer than the limit of %d bytes", MOST_TEXT_BYTES);
    }
    if (number_length(key + (*key == '-')) && node_find(map, "path")) {
        return refuse(in, "%s", "between braces, a path with commas needs quotes");
    }
    if (node_find(map, key)) {
        return refuse(in, "the key '%.60s' is repeated", key);
    }
    node *item = add_key(in, map, key);
    int line = (int)in->event.start_mark.line + 1;
    if (!item || !advance(in) || !read_value(in, item, depth + 1)) {
        return false;
    }
    item->line = in->is_setting ? 0 : line;
    return true;
}

static bool read_map(yaml_reader *in, node *map, int depth) {
    map->kind = NODE_MAP;
    while (advance(in)) {
        if (in->event.type == YAML_MAPPING_END_EVENT) {
            return apply_merge(in, map);
        }
        if (!read_entry(in, map, depth)) {
            return false;
        }
    }
    return false;
}

static bool read_value(yaml_reader *in, node *tree, int depth) {
    if (++in->values > MOST_VALUES) {
        return refuse(in, "the scene has more than the limit of %d values", MOST_VALUES);
    }
    yaml_event_t *event = &in->event;
    yaml_event_type_t type = event->type;
    if (type == YAML_ALIAS_EVENT) {
        return read_alias(in, tree, depth);
    }
    tree->line = in->is_setting ? 0 : (int)event->start_mark.line + 1;
    const yaml_char_t *name = type == YAML_SCALAR_EVENT ? event->data.scalar.anchor
                              : type == YAML_SEQUENCE_START_EVENT
                                  ? event->data.sequence_start.anchor
                                  : event->data.mapping_start.anchor;
    char *anchor = name ? strdup((const char *)name) : NULL;
    if (name && !anchor) {
        return out_of_memory(in->error);
    }
    bool ok =
        check_depth(in, depth) && (type == YAML_SCALAR_EVENT           ? read_scalar(in, tree)
                                   : type == YAML_SEQUENCE_START_EVENT ? read_list(in, tree, depth)
                                                                       : read_map(in, tree, depth));
    if (ok && anchor) {
        return remember_anchor(in, anchor, tree);
    }
    free(anchor);
    return ok;
}

// Empty documents, such as a closing "---" makes, do not count.
static bool read_stream(yaml_reader *in, node *tree) {
    tree->kind = NODE_BLANK;
    while (advance(in)) {
        if (in->event.type == YAML_STREAM_END_EVENT) {
            return true;
        }
        if (in->event.type != YAML_DOCUMENT_START_EVENT) {
            continue;
        }
        if (!advance(in)) {
            return false;
        }
        if (in->event.type == YAML_SCALAR_EVENT && in->event.data.scalar.length == 0 &&
            in->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE) {
            continue;
        }
        if (tree->kind != NODE_BLANK) {
            return refuse(in, "%s", "a second document starts here; a file holds one scene");
        }
        if (!read_value(in, tree, 0)) {
            return false;
        }
    }
    return false;
}

// libyaml takes a time that grows as the square of the number of %TAG directives, and gives no
// event until it has read them all. So it is fed in pieces, and cut off if they pile up.
static int feed(void *context, unsigned char *buffer, size_t size, size_t *size_read) {
    yaml_reader *in = context;
    size_t left = in->length - in->fed;
    *size_read = left < size ? left : size;
    memcpy(buffer, in->text + in->fed, *size_read);
    in->fed += *size_read;
    in->has_too_many_tags =
        in->parser.tag_directives.top - in->parser.tag_directives.start > MOST_TAGS;
    return !in->has_too_many_tags;
}

// The ten bits of an escape for half of a surrogate pair, in the range from `first`; else -1.
static long surrogate_bits(const char *text, long first) {
    char digits[5] = "";
    bool is_escape = text[0] == '\\' && text[1] == 'u';
    long bits = is_escape ? strtol(strncat(digits, text + 2, 4), NULL, 16) - first : -1;
    return bits >= 0 && bits < 0x400 ? bits : -1;
}

// JSON writes a character beyond U+FFFF as two escapes, and libyaml wants one. Returns the length.
static size_t join_surrogates(const char *text, size_t length, char *joined) {
    char *to = joined;
    for (const char *from = text; from < text + length;) {
        long high = surrogate_bits(from, 0xd800);
        long low = high < 0 ? -1 : surrogate_bits(from + 6, 0xdc00);
        if (low >= 0) {
            to += snprintf(to, 11, "\\U%08x", (unsigned)(0x10000 + (high << 10) + low));
            from += 12;
            continue;
        }
        if (from[0] == '\\' && from[1] == '\\') {
            *to++ = *from++;
        }
        *to++ = *from++;
    }
    *to = 0;
    return (size_t)(to - joined);
}

bool yaml_read(const char *text, size_t length, const char *origin, bool is_setting, node *tree,
               carom_error *error) {
    char *joined = malloc(length + 1);
    yaml_reader in = {.text = joined, .origin = origin, .is_setting = is_setting, .error = error};
    if (!joined || !yaml_parser_initialize(&in.parser)) {
        free(joined);
        return out_of_memory(error);
    }
    in.length = join_surrogates(text, length, joined);
    yaml_parser_set_input(&in.parser, feed, &in);
    bool ok = read_stream(&in, tree);
    tdestroy(in.anchors, free_anchor);
    yaml_event_delete(&in.event);
    yaml_parser_delete(&in.parser);
    free(joined);
    if (!ok) {
        node_clear(tree);
    }
    return ok;
}
