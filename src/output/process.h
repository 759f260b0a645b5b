// Running gnuplot and ffmpeg: no shell, no SIGPIPE, and no process left behind. A process belongs
// to one thread at a time; separate ones share nothing.
#ifndef OUTPUT_PROCESS_H
#define OUTPUT_PROCESS_H

#include <carom/progress.h>

#include <stdio.h>

typedef enum program { PROGRAM_GNUPLOT, PROGRAM_FFMPEG, PROGRAM_FC_LIST } program;

// Looks on the PATH, before the work starts. The message says what to install.
bool program_check(program which, carom_error *error);

// The three parts of open_memstream, as for a program's output.
typedef struct memory_stream {
    FILE *stream;
    char *text;
    size_t length;
} memory_stream;

typedef struct process_plan {
    program program;
    const char *const *arguments; // after the program's name: under 40, up to a NULL; may be NULL
    // Its standard output is copied here whenever the process is written to or waited for, so a
    // full disk is noticed even if the program would not. It may be an output's stream, a memory
    // stream or another process's input. NULL drops it.
    FILE *output;
    const int *file; // an open one that the program sees as /dev/fd/3; may be NULL
    // Asked, with no task, while waiting. It may be NULL, and must outlive the process.
    const carom_progress *progress;
} process_plan;

typedef struct process process;

process *process_start(const process_plan *plan, carom_error *error);

// Its standard input. A failed write sets ferror, and process_finish then tells why.
FILE *process_input(process *child);

// Flushes its input, and copies its output until some has come or `seconds` have passed. False,
// with the reason, once it has failed or ended; the caller still destroys it.
bool process_poll(process *child, double seconds, carom_error *error);

// Ends its input, copies the rest of its output and waits for it. If it failed, the message quotes
// the end of its standard error. Frees the process either way.
bool process_finish(process *child, carom_error *error);

// Kills it, with anything that it started, and frees it. `child` may be NULL.
void process_destroy(process *child);

#endif
