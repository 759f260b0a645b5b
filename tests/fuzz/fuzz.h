// What the libFuzzer targets share. Each aborts where a reader breaks a promise.
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include <carom/base.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void insist(bool holds, const char *promise) {
    if (!holds) {
        fprintf(stderr, "broken: %s\n", promise);
        abort();
    }
}

static inline void insist_on_cause(const carom_error *error) {
    insist(error->status == CAROM_BAD_INPUT && error->message[0], error->message);
}

// The bytes with a zero after them. The caller frees it.
static inline char *as_text(const uint8_t *data, size_t size) {
    char *text = calloc(size + 1, 1);
    insist(text, "there is memory");
    return memcpy(text, data, size);
}

#endif
