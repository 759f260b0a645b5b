// Runs each row of the table in docs/validation.md, and holds the result to the figure that the
// page gives for Carom and to the formula that it gives for theory.
#include "support/program.h"

#include <carom/scene.h>

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double figure_at(const char *summary, char *path) {
    json_t *whole = json_loads(summary, 0, NULL);
    json_t *part = whole;
    for (char *key; (key = strsep(&path, "."));) {
        part = json_is_array(part) ? json_array_get(part, strtoul(key, NULL, 10))
                                   : json_object_get(part, key);
    }
    assert_true(json_is_number(part));
    double figure = json_number_value(part);
    json_decref(whole);
    return figure;
}

static void check_row(const char *line) {
    char command[256], path[64], stated[32], formula[64], rest[64];
    assert_int_equal(sscanf(line, "|%*[^|]| `%255[^`]` | `%63[^`]` | %31s | `%63[^`]`%63[^\n]",
                            command, path, stated, formula, rest),
                     5);
    print_message("%s\n", command);
    double within = strtod(strchr(rest, '|') + 1, NULL);
    double theory = 0;
    assert_true(carom_evaluate(formula, &theory, NULL));
    if (strchr(rest, '=')) {
        assert_near(strtod(strchr(rest, '=') + 1, NULL), theory, 0.1 * within);
    }
    outcome result = shell("cd '%s/docs/validation' && %s --json", CAROM_SOURCE_DIR, command);
    assert_status(result, 0);
    double figure = figure_at(result.out, path);
    assert_near(figure, theory, within);
    assert_near(figure, strtod(stated, NULL), within);
}

static void every_row_holds(void **state) {
    (void)state;
    char *page = read_file(CAROM_SOURCE_DIR "/docs/validation.md", NULL);
    int rows = 0;
    for (char *line; (line = strsep(&page, "\n"));) {
        if (*line == '|' && strchr(line, '`')) {
            check_row(line);
            rows++;
        }
    }
    assert_true(rows >= 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {folder_test(every_row_holds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
