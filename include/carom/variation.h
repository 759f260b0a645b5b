// The values that one key of a scene is to take, as `compare --vary` and `map --x` read them.
#ifndef CAROM_VARIATION_H
#define CAROM_VARIATION_H

#include <carom/base.h>

enum { CAROM_MOST_VALUES = 1000000 };

typedef struct carom_value {
    char *yaml;    // for carom_draft_set
    char *name;    // "KEY = VALUE"
    double number; // NAN if it is none
} carom_value;

// All that it points to belongs to it.
typedef struct carom_variation {
    char *key;
    size_t count; // at least 2
    carom_value *values;
    bool is_log; // it has a range in equal ratios
} carom_variation;

// Reads KEY=A,B,..., where any item may be a range FROM:TO:COUNT or FROM:TO:COUNT:log. Messages
// call the text `origin`, such as "--vary". The caller destroys the result.
CAROM_API carom_variation *carom_variation_parse(const char *text, const char *origin,
                                                 carom_error *error);
CAROM_API void carom_variation_destroy(carom_variation *variation);

#endif
