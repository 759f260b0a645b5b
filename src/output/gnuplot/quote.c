// Text in a gnuplot script.
#include "output/gnuplot/script.h"

#include <string.h>

// Whatever could end the string, run a command or expand a macro is written as an octal escape, so
// that no stage of gnuplot's reader ever sees it.
void script_quote(FILE *script, const char *text, font_coverage *fonts) {
    fputc('"', script);
    for (int length; *text; text += length) {
        for (length = 1; (text[length] & 0xc0) == 0x80;) {
            length++;
        }
        if (strchr("\"'`@\\", *text)) {
            // Before 6.0.5, gnuplot takes a fourth digit into an escape that starts with 0.
            fprintf(script, "\\%03o%s", *text, text[1] >= '0' && text[1] <= '7' ? "\".\"" : "");
        } else if (strncmp(text, "&#x", 3) == 0 || strncmp(text, "]>", 2) == 0) {
            // The svg terminal would pass these on as XML, so an unseen character parts them.
            fprintf(script, "%c\u2060", *text);
        } else if (strncmp(text, "\xef\xbf\xbe", 3) == 0 || strncmp(text, "\xef\xbf\xbf", 3) == 0 ||
                   (fonts && !fonts_have(fonts, text, length))) {
            fputc('?', script); // XML forbids U+FFFE and U+FFFF
        } else {
            fwrite(text, 1, (size_t)length, script);
        }
    }
    fputc('"', script);
}
