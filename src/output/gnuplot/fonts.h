// Which characters the installed fonts have. For any other, gnuplot's cairo terminals draw huge
// black shapes or an empty PDF, and report success.
#ifndef OUTPUT_GNUPLOT_FONTS_H
#define OUTPUT_GNUPLOT_FONTS_H

#include <stdbool.h>
#include <stdint.h>

// It starts zeroed, and is filled when an unusual character first needs it. Free `bits`.
typedef struct font_coverage {
    bool was_listed;
    uint8_t *bits; // by code point; NULL if the fonts could not be listed
} font_coverage;

// `character` is `length` bytes of valid UTF-8.
bool fonts_have(font_coverage *fonts, const char *character, int length);

#endif
