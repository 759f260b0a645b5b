// A scene whose every state is known: a ray in a mirror square, which unfolds to a straight line.
// It meets a side wall at t = 1, 3, 5 and so on, and the top or bottom at t = 2.5, 7.5 and so on.
#ifndef CLI_SQUARE_H
#define CLI_SQUARE_H

#include "support/program.h"

static inline int enter_folder_with_square(void **state) {
    int failed = enter_test_folder(state);
    if (!failed) {
        write_file("square.yaml", "time: 10\n"
                                  "stiffness: hard\n"
                                  "room: {box: [2, 2]}\n"
                                  "balls: [{position: [0, 0], velocity: [1, 0.4]}]\n");
    }
    return failed;
}

#define square_test(test)                                                                          \
    cmocka_unit_test_setup_teardown(test, enter_folder_with_square, leave_test_folder)

// The command must fail with this status and a message that holds `part`, and print nothing else.
#define assert_refused(result, status, part) check_refused(result, status, part, __FILE__, __LINE__)

static inline void check_refused(outcome result, int status, const char *part, const char *file,
                                 int line) {
    check_status(result, status, file, line);
    check_contains(result.err, part, file, line);
    assert_string_equal(result.out, "");
}

#endif
