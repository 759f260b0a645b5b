// Sharing work among threads.
#include "base/error.h"
#include "study/share.h"
#include "support/check.h"

#include <time.h>

typedef struct script {
    int64_t delivered;
    int64_t failing_item, refused_item, endless_item;
} script;

static bool square(void *context, void *workspace, int64_t item, void *result, study_thread *thread,
                   carom_error *error) {
    (void)workspace;
    const script *plan = context;
    if (item % 1000 == 0) {
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL); // lets the others fill the ring
    }
    while (item == plan->endless_item) {
        if (!thread_report(thread, 0.5, error)) {
            return false;
        }
    }
    *(int64_t *)result += item * item;
    return item != plan->failing_item || report(error, CAROM_FAILED, "item failed");
}

static bool check_order(void *context, int64_t item, const void *result, carom_error *error) {
    script *plan = context;
    bool is_right = item == plan->delivered++ && *(const int64_t *)result == item * item;
    return (is_right && item != plan->refused_item) || report(error, CAROM_FAILED, "item refused");
}

static shared_work job_for(script *plan, int64_t count, int threads) {
    return (shared_work){.item_count = count,
                         .result_size = sizeof(int64_t),
                         .threads = threads,
                         .task = "squaring",
                         .context = plan,
                         .work = square,
                         .deliver = check_order};
}

static void results_come_in_order(void **state) {
    (void)state;
    static const int64_t counts[] = {0, 1, 5, 10000};
    for (int trial = 0; trial < 12; trial++) {
        script plan = {0, -1, -1, -1};
        shared_work job = job_for(&plan, counts[trial % 4], 1 + 3 * (trial / 4));
        assert_true(share_work(&job, NULL));
        assert_int_equal(plan.delivered, job.item_count);
    }
}

static void a_failure_ends_the_work(void **state) {
    (void)state;
    carom_error error;
    script plan = {0, 700, -1, 699};
    shared_work job = job_for(&plan, INT64_MAX / 2, 3);
    assert_false(share_work(&job, &error));
    assert_string_equal(error.message, "item failed");
    plan = (script){0, -1, 700, 701};
    assert_false(share_work(&job, &error));
    assert_string_equal(error.message, "item refused");
    assert_int_equal(plan.delivered, 701);
}

static bool until_half_done(void *context, const char *task, double done) {
    (void)context;
    (void)task;
    return done != 0.5;
}

static void a_long_item_shows_progress_and_can_be_stopped(void **state) {
    (void)state;
    carom_error error;
    script plan = {0, -1, -1, 0};
    shared_work job = job_for(&plan, 1, 2);
    job.progress = &(carom_progress){.keep_going = until_half_done};
    assert_false(share_work(&job, &error));
    assert_int_equal(error.status, CAROM_INTERRUPTED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_come_in_order),
        cmocka_unit_test(a_failure_ends_the_work),
        cmocka_unit_test(a_long_item_shows_progress_and_can_be_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
