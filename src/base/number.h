// Numbers as text, several times faster than printf and whatever the locale. Each function returns
// the end of what it wrote, adds no NUL, and needs NUMBER_ROOM bytes.
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <stdint.h>

enum { NUMBER_ROOM = 48 };

// The shortest decimal that reads back as the same double, or nan, inf or -inf.
char *format_number(char *text, double value);

char *format_integer(char *text, int64_t value);

#endif
