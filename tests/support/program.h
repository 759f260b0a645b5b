// Running the real program as a user does, in a folder of its own. Every function here fails the
// test if it cannot do its job.
#ifndef SUPPORT_PROGRAM_H
#define SUPPORT_PROGRAM_H

#include "support/check.h"

#include <stdbool.h>
#include <sys/types.h>

// cmocka's setup and teardown: the test runs in a new empty folder, which is then removed.
int enter_test_folder(void **state);
int leave_test_folder(void **state);
#define folder_test(test)                                                                          \
    cmocka_unit_test_setup_teardown(test, enter_test_folder, leave_test_folder)

typedef struct outcome {
    int status;      // the exit status, or 128 + the signal that ended it
    char *out, *err; // standard output and error, valid until the test's folder is left
    long peak_kb;    // resident memory
} outcome;

// Runs a command line of /bin/sh, in which `carom` is the program under test, as in
// shell("carom run triangle --time %g -o t.csv", 2.5). Programs made by mock_program come first on
// the PATH. The test fails after a minute, or if the command leaves a process behind.
#define shell(...) finish_shell(start_shell(__VA_ARGS__))

// The same in two halves. Begin the line with `exec` for `pid` to be the program's own.
typedef struct job {
    pid_t pid;
    int out, err;
} job;

__attribute__((format(printf, 1, 2))) job start_shell(const char *format, ...);
outcome finish_shell(job started);

// Ctrl-C, once the program is at work. That is judged by its CPU time, which no load can outrun.
outcome interrupt_shell(job started);

// This shows standard error when it fails.
#define assert_status(result, want) check_status(result, want, __FILE__, __LINE__)
void check_status(outcome result, int want, const char *file, int line);

#ifdef CAROM_MPIEXEC
// On this host alone, whoever runs the tests and however few its cores.
#define MPIRUN                                                                                     \
    "env OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 "              \
    "OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_plm=isolated "                \
    "OMPI_MCA_rmaps_base_oversubscribe=1 ASAN_OPTIONS=detect_leaks=0 " CAROM_MPIEXEC
#endif

// Puts a shell script on the PATH under a program's name, outside the test's folder.
void mock_program(const char *name, const char *script);

void write_file(const char *path, const char *text);

// Its bytes and a NUL, valid until the test's folder is left. `size` may be NULL.
char *read_file(const char *path, size_t *size);

// The names in the test's folder, hidden ones too: sorted, with a space between them.
char *list_folder(void);

#endif
