#include "study/checkpoint/record.h"

#include "base/hash.h"
#include "scene/draft/draft.h"

#include <stdlib.h>
#include <string.h>

record record_on(FILE *stream, bool is_reading) {
    return (record){.stream = stream, .is_reading = is_reading, .hash = EMPTY_HASH};
}

void record_bytes(record *data, void *bytes, size_t size) {
    if (data->stream && !data->has_failed) {
        data->has_failed = size != (data->is_reading ? fread(bytes, 1, size, data->stream)
                                                     : fwrite(bytes, 1, size, data->stream));
    }
    if (data->is_reading && data->has_failed) {
        memset(bytes, 0, size);
    }
    data->size += size;
    data->hash = hash_text(data->hash, bytes, size);
}

void record_word(record *data, uint64_t *word) {
    unsigned char bytes[sizeof *word];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (unsigned char)(*word >> 8 * i);
    }
    record_bytes(data, bytes, sizeof bytes);
    for (size_t i = 0; data->is_reading && i < sizeof bytes; i++) {
        *word = *word >> 8 | (uint64_t)bytes[i] << 56;
    }
}

void record_number(record *data, double *number) {
    uint64_t bits;
    memcpy(&bits, number, sizeof bits);
    record_word(data, &bits);
    memcpy(number, &bits, sizeof bits);
}

void record_vector(record *data, carom_vec2 *vector) {
    record_number(data, &vector->x);
    record_number(data, &vector->y);
}

void record_integer(record *data, int64_t *integer, int64_t least, int64_t most) {
    record_word(data, (uint64_t *)integer);
    if (data->is_reading && (*integer < least || *integer > most)) {
        data->has_failed = true;
        *integer = least;
    }
}

void record_flag(record *data, bool *flag) {
    int64_t integer = *flag;
    record_integer(data, &integer, 0, 1);
    *flag = integer;
}

void record_text(record *data, char *text, size_t capacity) {
    int64_t length = data->is_reading ? 0 : (int64_t)strlen(text);
    record_integer(data, &length, 0, (int64_t)capacity - 1);
    record_bytes(data, text, (size_t)length);
    text[length] = '\0';
}

void record_fill(record *data, uint64_t size) {
    char bytes[BUFSIZ] = "";
    while (data->size < size && !data->has_failed) {
        uint64_t left = size - data->size;
        record_bytes(data, bytes, left < sizeof bytes ? (size_t)left : sizeof bytes);
    }
    data->has_failed |= data->size != size;
}

void record_setting(record *data, double value) {
    record_number(data, &value);
}

void record_name(record *data, const char *name) {
    record_bytes(data, (char *)(name ? name : ""), name ? strlen(name) + 1 : 1);
}

static void record_node(record *data, const carom_draft *draft, const node *tree) {
    record_name(data, tree->key);
    if (tree->kind == NODE_TEXT && tree->key && strcmp(tree->key, "file") == 0) {
        char *path = draft_table_path(draft, tree);
        size_t length;
        char *text = path ? read_whole_file(path, true, &length, NULL) : NULL;
        record_name(data, text);
        free(text);
        free(path);
    } else if (tree->kind == NODE_TEXT) {
        record_name(data, tree->text);
    } else if (tree->kind == NODE_NUMBER) {
        record_setting(data, tree->number);
    } else if (tree->kind == NODE_FUNCTION) {
        for (int i = 0; i < 16; i++) { // a caller's function is known by its values alone
            record_setting(data, tree->caller->function(0.01 * i * i * i, tree->caller->context));
        }
    } else if (node_has_items(tree)) {
        record_setting(data, tree->count);
        for (size_t i = 0; i < tree->count; i++) {
            record_node(data, draft, &tree->items[i]);
        }
    }
}

void record_draft(record *data, const carom_draft *draft) {
    record_node(data, draft, &draft->root);
}
