// Telling whether some bytes have been seen before, without keeping them.
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

static const uint64_t EMPTY_HASH = 0xcbf29ce484222325;

// FNV-1a, going on from `sum`.
static inline uint64_t hash_number(uint64_t sum, uint64_t number) {
    return (sum ^ number) * 0x100000001b3;
}

static inline uint64_t hash_text(uint64_t sum, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        sum = hash_number(sum, (unsigned char)text[i]);
    }
    return sum;
}

#endif
