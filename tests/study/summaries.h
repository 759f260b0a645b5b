// Reading what the studies print.
#ifndef STUDY_SUMMARIES_H
#define STUDY_SUMMARIES_H

#include "support/program.h"

#include <jansson.h>

// The list under `key` of a command's JSON, or with no key the whole. The caller releases it.
static inline json_t *summary_of(outcome result, int status, const char *key) {
    assert_status(result, status);
    json_t *whole = json_loads(result.out, 0, NULL);
    json_t *part = json_incref(key ? json_object_get(whole, key) : whole);
    json_decref(whole);
    assert_non_null(part);
    return part;
}

static inline json_t *member_of(const json_t *list, size_t index, const char *key) {
    json_t *member = json_object_get(json_array_get(list, index), key);
    assert_non_null(member);
    return member;
}

static inline double number_of(const json_t *list, size_t index, const char *key) {
    assert_true(json_is_number(member_of(list, index, key)));
    return json_number_value(member_of(list, index, key));
}

static inline const char *text_of(const json_t *list, size_t index, const char *key) {
    return json_string_value(member_of(list, index, key));
}

// Each row is a command's arguments and a part of its message. No file may appear or change.
static inline void assert_refusals(const char *command, const char *const (*rows)[2],
                                   size_t count) {
    write_file("old.csv", "old");
    const char *before = list_folder();
    for (size_t i = 0; i < count; i++) {
        outcome refused = shell("carom %s -o old.csv %s", command, rows[i][0]);
        assert_status(refused, 2);
        assert_contains(refused.err, rows[i][1]);
    }
    assert_string_equal(list_folder(), before);
    assert_string_equal(read_file("old.csv", NULL), "old");
}

#endif
