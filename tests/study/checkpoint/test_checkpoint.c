// The checkpoint's file, under a job whose every item is known.
#include "study/share.h"
#include "support/program.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ITEMS = 40 };

typedef struct squares {
    int64_t stop_at; // the item that cannot be delivered
    bool is_slow;
    _Atomic int64_t worked;
    int64_t delivered, sum;
} squares;

static bool square(void *context, void *workspace, int64_t item, void *result, study_thread *thread,
                   carom_error *error) {
    (void)workspace, (void)thread, (void)error;
    ((squares *)context)->worked++;
    *(int64_t *)result = item * item;
    return true;
}

static bool add_up(void *context, int64_t item, const void *result, carom_error *error) {
    squares *self = context;
    if (item == self->stop_at || item != self->delivered ||
        *(const int64_t *)result != item * item) {
        *error = (carom_error){.status = CAROM_INTERRUPTED};
        return false;
    }
    usleep(self->is_slow && item % 4 == 0 ? 11000 : 0); // lets a save come due
    self->delivered++;
    self->sum += item * item;
    return true;
}

static void record_options(void *context, record *data) {
    (void)context;
    record_name(data, "squares");
}

static void record_sum(void *context, record *data) {
    record_integer(data, &((squares *)context)->sum, 0, INT64_MAX);
}

static void record_square(void *context, int64_t item, void *result, record *data) {
    (void)context, (void)item;
    record_integer(data, result, 0, INT64_MAX);
}

static bool run_squares(squares *self, carom_error *error) {
    carom_draft *draft = carom_draft_create(NULL);
    shared_work job = {.item_count = ITEMS,
                       .result_size = sizeof(int64_t),
                       .threads = 2,
                       .context = self,
                       .work = square,
                       .deliver = add_up,
                       .checkpoint = {"c", draft, record_options, record_sum, record_square, 1e-9}};
    bool ok = share_work(&job, error);
    carom_draft_destroy(draft);
    return ok;
}

// Gives how many items had been saved.
static int64_t finish_squares(void) {
    squares rest = {.stop_at = -1};
    carom_error error = {0};
    run_squares(&rest, &error);
    assert_string_equal(error.message, "");
    assert_int_equal(rest.delivered, ITEMS);
    assert_int_equal(rest.sum, (ITEMS - 1) * ITEMS * (2 * ITEMS - 1) / 6);
    return ITEMS - rest.worked;
}

static void work_goes_on_where_it_stopped(void **state) {
    (void)state;
    carom_error error;
    for (int64_t stop = 0; stop < 30; stop += 10) {
        assert_false(run_squares(&(squares){.stop_at = stop}, &error));
    }
    assert_contains(error.message, "c holds 50% of the work");
    assert_int_equal(finish_squares(), 20);
    assert_int_equal(finish_squares(), ITEMS);
}

static void write_bytes(const char *bytes, size_t size) {
    FILE *file = fopen("c", "w");
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    fclose(file);
}

static void assert_refused(const char *bytes, size_t size) {
    write_bytes(bytes, size);
    carom_error error;
    assert_false(run_squares(&(squares){.stop_at = -1}, &error));
    assert_int_equal(error.status, CAROM_BAD_INPUT);
    size_t size_after;
    assert_memory_equal(read_file("c", &size_after), bytes, size);
    assert_int_equal(size_after, size);
}

static void any_damage_is_refused_and_left_alone(void **state) {
    (void)state;
    carom_error error;
    assert_false(run_squares(&(squares){.stop_at = 9}, &error));
    size_t size;
    char *bytes = read_file("c", &size);
    for (size_t i = 0; i < size; i += i < 120 ? 1 : 23) {
        bytes[i] ^= 4;
        assert_refused(bytes, size);
        bytes[i] ^= 4;
        assert_refused(bytes, i + 1 < size ? i + 1 : i);
    }
    assert_refused(bytes, size + 1);
    write_bytes(bytes, size);
    assert_int_equal(finish_squares(), 9);
}

// A limit on the size of files cuts a write short, and the next one kills the process.
static void a_kill_in_mid_write_loses_nothing_saved(void **state) {
    (void)state;
    finish_squares();
    size_t whole;
    read_file("c", &whole);
    for (int64_t written = 12; written < ITEMS; written += 9) {
        assert_int_equal(unlink("c"), 0);
        pid_t child = fork();
        if (child == 0) {
            rlim_t limit = whole - sizeof(int64_t) * (ITEMS - written) + 3;
            signal(SIGXFSZ, SIG_DFL);
            setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit, limit});
            _exit(run_squares(&(squares){.stop_at = -1, .is_slow = true}, NULL));
        }
        int status;
        waitpid(child, &status, 0);
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ);
        assert_in_range(finish_squares(), written - 4, written);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(work_goes_on_where_it_stopped),
        folder_test(any_damage_is_refused_and_left_alone),
        folder_test(a_kill_in_mid_write_loses_nothing_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
