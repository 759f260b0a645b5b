// Short texts, as values. What does not fit is cut off.
#ifndef FIGURE_SHORT_TEXT_H
#define FIGURE_SHORT_TEXT_H

#include <stdint.h>

#define SEPARATOR "  ·  " // between the parts of a subtitle

typedef struct short_text {
    char text[320];
} short_text;

__attribute__((format(printf, 1, 2))) short_text format_text(const char *format, ...);
__attribute__((format(printf, 2, 3))) void append_text(short_text *to, const char *format, ...);

// Such as "1,024 bounces".
short_text format_count(int64_t count, const char *noun);

// To that many digits, or more if it would otherwise need an exponent below a million.
short_text format_digits(double value, int digits);

#endif
