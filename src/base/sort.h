#ifndef BASE_SORT_H
#define BASE_SORT_H

#include <stdlib.h>

static inline int smaller_number_first(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// None may be NaN.
static inline void sort_numbers(double *numbers, size_t count) {
    qsort(numbers, count, sizeof *numbers, smaller_number_first);
}

#endif
