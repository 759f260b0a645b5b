#include "text.h"

#include <stdbool.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

// These reorder the text around them.
static bool steers_direction(wchar_t character) {
    return (character >= 0x202A && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

// Gives the width, and prints if there is a stream.
static int show_text(FILE *stream, const char *text) {
    int width = 0;
    for (const char *end = text + strlen(text); text < end;) {
        wchar_t character = 0;
        size_t length = mbrtowc(&character, text, (size_t)(end - text), &(mbstate_t){0});
        bool is_whole = length <= (size_t)(end - text);
        bool is_safe = is_whole && iswprint((wint_t)character) && !steers_direction(character);
        if (stream) {
            fwrite(is_safe ? text : "?", 1, is_safe ? length : 1, stream);
        }
        width += is_safe ? wcwidth(character) : 1;
        text += is_whole ? length : 1;
    }
    return width;
}

void print_text(FILE *stream, const char *text, int width) {
    for (int shown = show_text(stream, text); shown < width; shown++) {
        fputc(' ', stream);
    }
}

int text_width(const char *text) {
    return show_text(NULL, text);
}

void print_line(FILE *stream, const char *text) {
    show_text(stream, text);
    fputc('\n', stream);
}
