#include "scene/words.h"

#include <carom/scene.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool same_word(const char *a, const char *b) {
    for (; lower_case(*a) == lower_case(*b); a++, b++) {
        if (!*a) {
            return true;
        }
    }
    return false;
}

int find_word(const char *word, const char *const *words) {
    for (int i = 0; words[i]; i++) {
        if (same_word(word, words[i])) {
            return i;
        }
    }
    return -1;
}

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *extension_of(const char *path) {
    const char *dot = strrchr(base_name(path), '.');
    return dot ? dot + 1 : "";
}

static const char *after_digits(const char *text) {
    while (is_digit(*text)) {
        text++;
    }
    return text;
}

bool is_all_digits(const char *text) {
    return *text && !*after_digits(text);
}

size_t number_length(const char *text) {
    if (!is_digit(text[*text == '.'])) {
        return 0;
    }
    const char *end = after_digits(text);
    if (*end == '.') {
        end = after_digits(end + 1);
    }
    if (lower_case(*end) == 'e') {
        const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
        end = is_digit(*exponent) ? after_digits(exponent) : end;
    }
    return (size_t)(end - text);
}

bool plain_number(const char *text, double *value) {
    const char *digits = text + (*text == '+' || *text == '-');
    size_t length = number_length(digits);
    if (length == 0 || digits[length]) {
        return false;
    }
    *value = strtod(text, NULL);
    return true;
}

number_text exact_text(double value) {
    number_text number;
    *format_number(number.text, value) = 0;
    return number;
}

// The bytes of the printable character that starts the text; 0 if there is none.
static size_t character_length(const unsigned char *text) {
    static const unsigned smallest[] = {0, 0x20, 0xa0, 0x800, 0x10000};
    size_t length = *text < 0x7f ? 1 : *text < 0xc0 ? 0 : *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
    unsigned code = length > 1 ? *text & (0xffU >> length) : *text;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text[i] & 0x3fU);
    }
    bool is_surrogate = code >= 0xd800 && code < 0xe000;
    return code < smallest[length] || code > 0x10ffff || is_surrogate ? 0 : length;
}

void make_printable(char *text) {
    while (*text) {
        size_t length = character_length((const unsigned char *)text);
        if (length == 0) {
            *text = (unsigned char)*text < ' ' ? ' ' : '?';
        }
        text += length ? length : 1;
    }
}

enum { LONGEST_HINTED = 40 };

static size_t fewer(size_t a, size_t b) {
    return a < b ? a : b;
}

// Insertions, deletions, changes and swaps of neighbours that turn one word into the other.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t cost[LONGEST_HINTED + 1][LONGEST_HINTED + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = fewer(fewer(cost[i - 1][j], cost[i][j - 1]) + 1,
                               cost[i - 1][j - 1] + (lower_case(a[i - 1]) != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = fewer(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[a_length][b_length];
}

// As in "start_position", but not as "angle" is in "rectangle".
static bool has_word(const char *text, const char *word) {
    const char *at = strstr(text, word);
    return at && (at == text || !is_letter(at[-1]));
}

void hint_consider(hint *hint, const char *known) {
    size_t typed_length = strlen(hint->typed);
    size_t known_length = strlen(known);
    if (typed_length > LONGEST_HINTED || known_length > LONGEST_HINTED) {
        return;
    }
    size_t distance = edit_distance(hint->typed, typed_length, known, known_length);
    bool is_part = fewer(typed_length, known_length) >= 3 &&
                   (strstr(known, hint->typed) || has_word(hint->typed, known));
    bool is_near = is_part || 5 * distance <= typed_length + known_length;
    if (is_near && (!hint->nearest || distance < hint->distance)) {
        hint->nearest = known;
        hint->distance = distance;
    }
}

const char *carom_nearest_word(const char *typed, const char *const *words, size_t count) {
    hint search = {.typed = typed};
    for (size_t i = 0; i < count; i++) {
        hint_consider(&search, words[i]);
    }
    return search.nearest;
}

phrase hint_phrase(const hint *hint) {
    phrase said = {""};
    if (hint->nearest) {
        snprintf(said.text, sizeof said.text, "; did you mean '%s'?", hint->nearest);
    }
    return said;
}

phrase list_phrase(const char *lead, const char *const *words) {
    phrase said = {""};
    for (size_t i = 0; words[i]; i++) {
        size_t used = strlen(said.text);
        snprintf(said.text + used, sizeof said.text - used, "%s%s", i ? ", " : lead, words[i]);
    }
    return said;
}

phrase hint_among(const char *typed, const char *const *words) {
    hint search = {.typed = typed};
    for (size_t i = 0; words[i]; i++) {
        hint_consider(&search, words[i]);
    }
    return search.nearest ? hint_phrase(&search) : list_phrase("; choose from ", words);
}
