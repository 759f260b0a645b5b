// Checks of the options that several public calls share.
#ifndef STUDY_CHECKS_H
#define STUDY_CHECKS_H

#include "base/error.h"

#include <carom/run.h>

#include <math.h>

// 0 stands for all cores.
static inline bool check_threads(int threads, carom_error *error) {
    return (threads >= 0 && threads <= CAROM_MOST_THREADS) ||
           report(error, CAROM_BAD_INPUT, "the number of threads must be from 1 to %d",
                  CAROM_MOST_THREADS);
}

// 0 stands for the default.
static inline bool check_every(double every, carom_error *error) {
    return (every >= 0 && isfinite(every)) ||
           report(error, CAROM_BAD_INPUT, "the time between samples cannot be %g", every);
}

// For the calls that write no file.
static inline bool check_no_files(bool names_files, const char *writer, carom_error *error) {
    return !names_files ||
           report(error, CAROM_BAD_INPUT, "the options name a file, which only %s writes", writer);
}

#endif
