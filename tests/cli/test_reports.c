// What the program says of a run is what happened in it.
#include "support/program.h"

#include <stdlib.h>
#include <string.h>

// The state in the last row of a table, after `skipped` columns.
static void assert_last_state(const char *table, int skipped, const double wanted[4]) {
    const char *cell = table + strlen(table) - 1;
    while (cell[-1] != '\n') {
        cell--;
    }
    for (int i = 0; i < skipped + 4; i++, cell = strchr(cell, ',') + 1) {
        if (i >= skipped) {
            assert_near(strtod(cell, NULL), wanted[i - skipped], 1e-12);
        }
        if (i == skipped + 3) {
            return;
        }
    }
}

// A ball that rests in the lab goes round backwards in the room.
static void tables_follow_the_frame(void **state) {
    (void)state;
    write_file("s.yaml", "time: pi/4\nroom: {regular: 6, spin: 2}\nballs: {position: [0.5, 0]}\n");
    assert_last_state(shell("carom run s.yaml --frame room -o -").out, 2,
                      (double[]){0, -0.5, -1, 0});
    assert_last_state(shell("carom run s.yaml -o -").out, 2, (double[]){0.5, 0, 0, 0});
    // The wall meets it at a speed of 1, and it leaves at that speed.
    write_file("s.yaml",
               "time: 2\nroom: {box: [2, 2], center: [t, 0]}\nballs: {position: [0, 0]}\n");
    assert_last_state(shell("carom run s.yaml --frame room --events -").out, 4,
                      (double[]){-1, 0, 1, 0});
}

int main(void) {
    const struct CMUnitTest tests[] = {folder_test(tables_follow_the_frame)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
