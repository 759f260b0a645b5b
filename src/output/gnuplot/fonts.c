#include "output/gnuplot/fonts.h"

#include "output/process.h"

#include <stdlib.h>
#include <string.h>

enum { CODE_POINTS = 0x110000 };

// Carom's own captions use these, which are not worth a process.
static const char USUAL[] = "·±×−→↑↓“”ωλé○°²";

// From fontconfig's ranges in hexadecimal, as in "20-7e a0 a2-17f".
static void read_ranges(uint8_t *bits, char *text) {
    while (*text) {
        char *end;
        unsigned long first = strtoul(text, &end, 16);
        unsigned long last = *end == '-' ? strtoul(end + 1, &end, 16) : first;
        for (unsigned long code = first; code <= last && code < CODE_POINTS; code++) {
            bits[code / 8] |= (uint8_t)(1 << code % 8);
        }
        text = end > text ? end : text + 1;
    }
}

// Through fontconfig's program, which comes with gnuplot's cairo terminals. Its library would slow
// the start of every command.
static uint8_t *list_characters(void) {
    static const char *const arguments[] = {"--format", "%{charset}\n", NULL};
    char *text = NULL;
    size_t length;
    FILE *list = open_memstream(&text, &length);
    if (!list) {
        return NULL;
    }
    process *child =
        process_start(&(process_plan){PROGRAM_FC_LIST, arguments, .output = list}, NULL);
    bool is_listed = child && process_finish(child, NULL);
    uint8_t *bits = fclose(list) == 0 && is_listed && text ? calloc(CODE_POINTS / 8, 1) : NULL;
    if (bits) {
        read_ranges(bits, text);
    }
    free(text);
    return bits;
}

bool fonts_have(font_coverage *fonts, const char *character, int length) {
    if (length == 1 || memmem(USUAL, strlen(USUAL), character, (size_t)length)) {
        return true;
    }
    if (!fonts->was_listed) {
        *fonts = (font_coverage){true, list_characters()};
    }
    uint32_t code = (uint8_t)character[0] & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        code = code << 6 | ((uint8_t)character[i] & 0x3f);
    }
    return !fonts->bits || (fonts->bits[code / 8] >> code % 8 & 1);
}
