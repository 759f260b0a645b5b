// cmocka, with the headers that it needs first, and checks of doubles and texts.
#ifndef SUPPORT_CHECK_H
#define SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define assert_near(got, want, tolerance) check_near(got, want, tolerance, #got, __FILE__, __LINE__)

void check_near(double got, double want, double tolerance, const char *what, const char *file,
                int line);

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

void check_contains(const char *text, const char *part, const char *file, int line);

#endif
