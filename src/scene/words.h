// Reading users' words and numbers, the same in every locale.
#ifndef SCENE_WORDS_H
#define SCENE_WORDS_H

#include "base/number.h"

#include <stdbool.h>
#include <string.h>

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline char lower_case(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool is_letter(char c) {
    return lower_case(c) >= 'a' && lower_case(c) <= 'z';
}

static inline bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// Equal but for letter case.
bool same_word(const char *a, const char *b);

// The place of `word` in a list that ends with NULL, or -1.
int find_word(const char *word, const char *const *words);

// What follows the last slash.
const char *base_name(const char *path);

// What follows the last dot of that; "" if it has none.
const char *extension_of(const char *path);

// Whether it is one or more digits, and nothing else.
bool is_all_digits(const char *text);

// The length of the unsigned decimal number that starts the text; 0 if there is none.
size_t number_length(const char *text);

// Reads a text that is a decimal number and nothing else. Needs the C locale.
bool plain_number(const char *text, double *value);

// The shortest decimal that reads back exactly.
typedef struct number_text {
    char text[NUMBER_ROOM];
} number_text;

number_text exact_text(double value);

// Makes a text fit to show on one line: valid UTF-8 with no control characters.
void make_printable(char *text);

// Finds the known word that a mistyped one was meant to be. Start as {.typed = word}.
typedef struct hint {
    const char *typed;
    const char *nearest; // NULL while none is near
    size_t distance;
} hint;

void hint_consider(hint *hint, const char *known);

typedef struct phrase {
    char text[320];
} phrase;

// "; did you mean 'nearest'?", or nothing.
phrase hint_phrase(const hint *hint);

// `lead` and then the words, with commas between them; nothing if there are none.
phrase list_phrase(const char *lead, const char *const *words);

// A hint among a list of words, which it names if none is near.
phrase hint_among(const char *typed, const char *const *words);

#endif
