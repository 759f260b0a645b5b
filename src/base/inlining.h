// For the hottest code. A struct that is returned from a call goes through memory, and reading it
// back in wider parts than it was written stalls the processor.
#ifndef BASE_INLINING_H
#define BASE_INLINING_H

#define ALWAYS_INLINE inline __attribute__((always_inline))

// After a switch that returns in every case.
#define UNREACHABLE() __builtin_unreachable()

#endif
