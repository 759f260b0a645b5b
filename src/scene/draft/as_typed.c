// A draft as the text that it was read from, with only the top-level keys that have changed
// written anew. Comments and layout are the user's work, and are kept.
#include "base/error.h"
#include "scene/draft/draft.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *next_line(const char *line) {
    line = strchrnul(line, '\n');
    return line + (*line != 0);
}

static void put_line(FILE *out, const char *from) {
    fprintf(out, "%.*s\n", (int)strcspn(from, "\r\n"), from);
}

// Where a line's comment starts, or NULL.
static const char *comment_in(const char *line) {
    for (const char *at = line, *quote = NULL; *at && *at != '\n'; at++) {
        bool starts_word = at == line || strchr(" \t[{,", at[-1]);
        if (quote) {
            quote = *at == *quote ? NULL : quote;
        } else if (starts_word && *at == '#') {
            return at;
        } else if (starts_word && strchr("'\"", *at)) {
            quote = at;
        }
    }
    return NULL;
}

// "key: value", which the caller frees; empty for no entry. NULL on failure.
static char *entry_text(const carom_draft *draft, node *entry, carom_error *error) {
    carom_draft alone = *draft;
    alone.root = (node){.kind = NODE_MAP, .items = entry, .count = 1};
    return entry ? yaml_write(&alone, false, error) : strdup("");
}

// The old entry's lines run from `from` to `to`. The comments in them go above the new ones, and
// those below its last value stay there.
static bool put_entry(FILE *out, const carom_draft *draft, node *old, const char *from,
                      const char *to, carom_error *error) {
    char *before = entry_text(draft, old, error);
    char *after = entry_text(draft, node_find(&draft->root, old->key), error);
    const char *rest = from;
    if (before && after && strcmp(before, after) != 0) {
        for (const char *line = from; line < to; line = next_line(line)) {
            rest = strchr("#\r\n", line[strspn(line, " \t")]) ? rest : next_line(line);
        }
        for (const char *line = from; line < rest; line = next_line(line)) {
            if (comment_in(line)) {
                put_line(out, comment_in(line));
            }
        }
        fputs(after, out);
    }
    for (; rest < to; rest = next_line(rest)) {
        put_line(out, rest);
    }
    bool ok = before && after;
    free(before);
    free(after);
    return ok;
}

static bool put_entries(FILE *out, const carom_draft *draft, const node *old, carom_error *error) {
    const char *at = draft->source;
    int number = 1;
    bool ok = true;
    for (; old->count > 0 && number < old->items[0].line; number++, at = next_line(at)) {
        put_line(out, at);
    }
    for (size_t i = 0; ok && i < old->count; i++) {
        const char *from = at;
        for (; *at && (i + 1 == old->count || number < old->items[i + 1].line); number++) {
            at = next_line(at);
        }
        ok = put_entry(out, draft, &old->items[i], from, at, error);
    }
    for (size_t i = 0; ok && i < draft->root.count; i++) {
        node *entry = &draft->root.items[i];
        char *added = entry_text(draft, node_find(old, entry->key) ? NULL : entry, error);
        ok = added && fputs(added, out) >= 0;
        free(added);
    }
    return ok;
}

// Keys that share a line or an anchor cannot be replaced one by one.
static bool says_the_same(const carom_draft *draft, const char *text) {
    carom_draft *read = carom_draft_parse(text, draft->origin, NULL);
    bool is_same = read && read->root.count == draft->root.count;
    for (size_t i = 0; is_same && i < draft->root.count; i++) {
        node *entry = &draft->root.items[i];
        char *wanted = entry_text(draft, entry, NULL);
        char *got = entry_text(draft, node_find(&read->root, entry->key), NULL);
        is_same = wanted && got && strcmp(wanted, got) == 0;
        free(wanted);
        free(got);
    }
    carom_draft_destroy(read);
    return is_same;
}

char *draft_text_as_typed(const carom_draft *draft, carom_error *error) {
    carom_draft *old = draft->source ? carom_draft_parse(draft->source, draft->origin, NULL) : NULL;
    char *text = NULL;
    size_t length = 0;
    FILE *out = old ? open_memstream(&text, &length) : NULL;
    bool is_kept = out && put_entries(out, draft, &old->root, NULL);
    is_kept = out && fclose(out) == 0 && is_kept && says_the_same(draft, text);
    carom_draft_destroy(old);
    if (is_kept) {
        return text;
    }
    free(text);
    return yaml_write(draft, false, error);
}
