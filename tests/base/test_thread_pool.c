#include "base/thread_pool.h"
#include "support/check.h"

#include <math.h>
#include <sched.h>
#include <stdatomic.h>

enum { ITEMS = 500 };

typedef struct record {
    int visits[ITEMS];
    atomic_int highest_thread;
    atomic_bool holds_item_3;
} record;

static void visit(void *context, int64_t item, int thread) {
    record *seen = context;
    while (item == 3 && seen->holds_item_3) {
        sched_yield();
    }
    seen->visits[item]++;
    if (thread > seen->highest_thread) {
        seen->highest_thread = thread;
    }
}

static void each_item_of_each_job_is_done_once(void **state) {
    (void)state;
    for (int threads = 0; threads <= 5; threads++) {
        thread_pool *pool = pool_create(threads, NULL);
        record seen = {0};
        for (int count = 0; count <= ITEMS; count++) {
            pool_start(pool, count, visit, &seen);
            assert_true(pool_finish(pool, INFINITY));
        }
        for (int item = 0; item < ITEMS; item++) {
            assert_int_equal(seen.visits[item], ITEMS - item);
        }
        assert_in_range(seen.highest_thread, 0, threads);
        pool_destroy(pool);
    }
}

static void a_job_goes_only_as_far_as_it_is_let(void **state) {
    (void)state;
    for (int threads = 0; threads <= 3; threads++) {
        thread_pool *pool = pool_create(threads, NULL);
        record seen = {0};
        pool_start(pool, 0, visit, &seen);
        for (int count = 7; count < ITEMS; count += 7) {
            pool_extend(pool, count);
            assert_int_equal(pool_wait(pool, ITEMS, INFINITY), count);
            assert_int_equal(seen.visits[count - 1], 1);
            assert_int_equal(seen.visits[count], 0);
        }
        pool_destroy(pool);
    }
}

static void a_wait_counts_only_the_items_before_an_unfinished_one(void **state) {
    (void)state;
    thread_pool *pool = pool_create(2, NULL);
    record seen = {.holds_item_3 = true};
    pool_start(pool, 10, visit, &seen);
    assert_int_equal(pool_wait(pool, 3, INFINITY), 3);
    assert_int_equal(pool_wait(pool, 10, 0.01), 3);
    assert_false(pool_finish(pool, 0));
    seen.holds_item_3 = false;
    assert_true(pool_finish(pool, INFINITY));
    pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_item_of_each_job_is_done_once),
        cmocka_unit_test(a_job_goes_only_as_far_as_it_is_let),
        cmocka_unit_test(a_wait_counts_only_the_items_before_an_unfinished_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
