// Child processes, with shell scripts standing in for gnuplot. SIGPIPE is left fatal here, as a
// caller of the library may leave it.
#include "output/process.h"
#include "support/program.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MANY_BYTES = 1 << 21 }; // far more than a pipe holds

static process *start_mock(const char *script, process_plan plan) {
    mock_program("gnuplot", script);
    process *child = process_start(&plan, NULL);
    assert_non_null(child);
    return child;
}

// The mock's own children come to this process once the mock is gone.
static void check_no_children(void) {
    alarm(20);
    while (wait(NULL) > 0) {
    }
    alarm(0);
}

static void check_failure(const char *script, const char *message) {
    process *child = start_mock(script, (process_plan){0});
    fprintf(process_input(child), "%*s", MANY_BYTES, "");
    carom_error error;
    assert_false(process_finish(child, &error));
    assert_int_equal(error.status, CAROM_FAILED);
    assert_contains(error.message, message);
    check_no_children();
}

static void much_input_and_output_do_not_deadlock(void **state) {
    (void)state;
    char *text;
    size_t size;
    FILE *output = open_memstream(&text, &size);
    process *child =
        start_mock("head -c 300000 /dev/zero >&2; cat", (process_plan){.output = output});
    fprintf(process_input(child), "%*s", MANY_BYTES, "end");
    assert_true(process_finish(child, NULL));
    fclose(output);
    assert_int_equal(size, MANY_BYTES);
    assert_string_equal(text + size - 3, "end");
    free(text);
}

static void arguments_and_files_arrive_untouched(void **state) {
    (void)state;
    int file = memfd_create("shared", MFD_CLOEXEC);
    process_plan plan = {.arguments = (const char *[]){"a b", "$HOME;*", NULL}, .file = &file};
    assert_true(process_finish(start_mock("printf '[%s]' \"$@\" > /dev/fd/3", plan), NULL));
    char text[32] = "";
    assert_true(pread(file, text, sizeof text - 1, 0) > 0);
    assert_string_equal(text, "[a b][$HOME;*]");
    close(file);
}

static void failures_are_explained(void **state) {
    (void)state;
    check_failure("printf '\\n  line 3:\\n  no such terminal\\n' >&2; exit 7",
                  "gnuplot failed with status 7: line 3: no such terminal");
    check_failure("kill -KILL $$", "gnuplot was ended by a signal (Killed)");
    check_failure("exit 0", "gnuplot ended early");
    check_failure("seq 100000 >&2; exit 1", "99999 100000");
    check_failure("exec 3<&0; sleep 100 <&3 & exit 1", "status 1"); // its child holds the pipes
}

static bool until_started(void *context, const char *task, double done) {
    (void)context, (void)task, (void)done;
    return access("started", F_OK) != 0;
}

static void a_stuck_program_can_be_interrupted(void **state) {
    (void)state;
    carom_progress progress = {.keep_going = until_started};
    for (int bytes = 0; bytes <= MANY_BYTES; bytes += MANY_BYTES) {
        process *child =
            start_mock("sleep 100 & touch started; wait", (process_plan){.progress = &progress});
        fprintf(process_input(child), "%*s", bytes, "");
        carom_error error;
        assert_false(process_finish(child, &error));
        assert_int_equal(error.status, CAROM_INTERRUPTED);
        check_no_children();
        unlink("started");
    }
}

static void polling_holds_a_conversation(void **state) {
    (void)state;
    char reply[32] = "";
    FILE *output = fmemopen(reply, sizeof reply, "w");
    process *child =
        start_mock("read word; echo \"got $word\"; read word", (process_plan){.output = output});
    assert_true(process_poll(child, 0.01, NULL));
    fputs("one\n", process_input(child));
    assert_true(process_poll(child, 20, NULL));
    fflush(output);
    assert_string_equal(reply, "got one\n");
    fputs("two\n", process_input(child));
    carom_error error;
    assert_false(process_poll(child, 20, &error));
    assert_contains(error.message, "ended early");
    process_destroy(child);
    fclose(output);
}

int main(void) {
    char *path;
    if (asprintf(&path, "../bin:%s", getenv("PATH")) < 0) { // where mock_program puts its scripts
        return 1;
    }
    setenv("PATH", path, 1);
    free(path);
    signal(SIGPIPE, SIG_DFL);
    const struct CMUnitTest tests[] = {
        folder_test(much_input_and_output_do_not_deadlock),
        folder_test(arguments_and_files_arrive_untouched),
        folder_test(failures_are_explained),
        folder_test(a_stuck_program_can_be_interrupted),
        folder_test(polling_holds_a_conversation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
