#include "figure/short_text.h"

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

short_text format_text(const char *format, ...) {
    short_text made;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

void append_text(short_text *to, const char *format, ...) {
    size_t used = strlen(to->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(to->text + used, sizeof to->text - used, format, arguments);
    va_end(arguments);
}

static short_text in_thousands(long long count) {
    return count < 1000 ? format_text("%lld", count)
                        : format_text("%s,%03lld", in_thousands(count / 1000).text, count % 1000);
}

short_text format_count(int64_t count, const char *noun) {
    return format_text("%s %s%s", in_thousands(count).text, noun, count == 1 ? "" : "s");
}

short_text format_digits(double value, int digits) {
    bool is_whole = fabs(value) >= pow(10, digits - 1) && fabs(value) < 1e6;
    return is_whole ? format_text("%.0f", value) : format_text("%.*g", digits, value);
}
