// Emscripten's C library declares it, but lacks it.
#include <stdlib.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
void *reallocarray(void *items, size_t count, size_t size) {
    size_t bytes = 0;
    return __builtin_mul_overflow(count, size, &bytes) ? NULL : realloc(items, bytes);
}
