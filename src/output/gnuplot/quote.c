// Text in a gnuplot script.
#include "output/gnuplot/script.h"

#include <string.h>

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// Whatever could end the string, run a command or expand a macro is written as an octal escape, so
// that no stage of gnuplot's reader ever sees it.
static void put_character(FILE *script, const char *text, int length) {
    if (strchr("\"'`@\\", *text)) {
        // Before 6.0.5, gnuplot takes a fourth digit into an escape that starts with 0.
        fprintf(script, "\\%03o%s", *text, text[1] >= '0' && text[1] <= '7' ? "\".\"" : "");
    } else {
        fwrite(text, 1, (size_t)length, script);
    }
}

void script_quote(FILE *script, const char *name) {
    fputc('"', script);
    for (; *name; name++) {
        put_character(script, name, 1);
    }
    fputc('"', script);
}

void script_quote_drawn(script_writer *writer, FILE *script, const char *text) {
    fputc('"', script);
    for (int length; *text; text += length) {
        for (length = 1; (text[length] & 0xc0) == 0x80;) {
            length++;
        }
        // XML forbids U+FFFE and U+FFFF.
        bool can_show = writer->draws_glyphs ? fonts_have(&writer->fonts, text, length)
                                             : !starts_with(text, "\xef\xbf\xbe") &&
                                                   !starts_with(text, "\xef\xbf\xbf");
        put_character(script, can_show ? text : "?", can_show ? length : 1);
        // The svg terminal would pass the first two on as XML, and gnuplot 6 reads the last as a
        // code point. An unseen character parts them.
        if (starts_with(text, "&#x") || starts_with(text, "]>") || starts_with(text, "\\U+")) {
            fputs("\u2060", script);
        }
    }
    fputc('"', script);
}
