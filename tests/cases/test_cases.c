// Runs each scene under tests/cases through the program and checks the comments that open it:
//   # command: ensemble --count 100        what to run (default: run)
//   # expect: state = X Y VX VY +- 1e-9    ball 0; `state.2` is ball 2; `_` skips a value
//   # expect: energy.drift < 1e-10         a path into the JSON summary; a list stands for its sum
//   # expect: balls.*.x < 0.1              `*` is every item of a list
//   # expect: exit = 2                     default 0
//   # expect: error has stifness           text on standard error, in any letter case
// An argument such as 'tests/cases/galton/*' picks the cases to run.
#include "support/file_tests.h"
#include "support/program.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_SIZE = 512 };

// Copies the rest of the next line that begins with `prefix`, and moves `text` past it.
static bool next_line(const char **text, const char *prefix, char rest[LINE_SIZE]) {
    while (**text) {
        const char *line = *text;
        size_t length = strcspn(line, "\r\n");
        *text += length + (line[length] != '\0');
        if (strncmp(line, prefix, strlen(prefix)) == 0) {
            snprintf(rest, LINE_SIZE, "%.*s", (int)(length - strlen(prefix)),
                     line + strlen(prefix));
            return true;
        }
    }
    return false;
}

static bool compare(double got, const char *relation, const char *wanted, double tolerance) {
    char *end;
    double want = strtod(wanted, &end);
    return *end == '\0' && ((strcmp(relation, "=") == 0 && fabs(got - want) <= tolerance) ||
                            (strcmp(relation, "<") == 0 && got < want) ||
                            (strcmp(relation, ">") == 0 && got > want));
}

// A list stands for its sum. NAN for what is no number.
static double number_of(json_t *value) {
    if (!json_is_array(value)) {
        return json_is_number(value) ? json_number_value(value) : NAN;
    }
    double sum = 0;
    for (size_t i = 0; i < json_array_size(value); i++) {
        sum += json_number_value(json_array_get(value, i));
    }
    return sum;
}

// A list of the values that the path leads to, with null for each that is missing.
static json_t *look_up(json_t *summary, const char *path) {
    json_t *found = json_pack("[O?]", summary);
    char keys[LINE_SIZE];
    snprintf(keys, sizeof keys, "%s", path);
    for (char *rest = keys, *key; (key = strsep(&rest, "."));) {
        json_t *next = json_array();
        for (size_t i = 0; i < json_array_size(found); i++) {
            json_t *each = json_array_get(found, i);
            if (strcmp(key, "*") == 0 && json_array_size(each) > 0) {
                json_array_extend(next, each);
                continue;
            }
            json_t *item = json_is_array(each) ? json_array_get(each, strtoul(key, NULL, 10))
                                               : json_object_get(each, key);
            json_array_append(next, item ? item : json_null());
        }
        json_decref(found);
        found = next;
    }
    return found;
}

// Adds the first value that falls short to `got`.
static bool all_compare(json_t *summary, const char *path, const char *relation, const char *wanted,
                        double tolerance, char got[LINE_SIZE]) {
    json_t *found = look_up(summary, path);
    bool all = true;
    for (size_t i = 0; all && i < json_array_size(found); i++) {
        double value = number_of(json_array_get(found, i));
        all = compare(value, relation, wanted, tolerance);
        if (!all) {
            snprintf(got + strlen(got), LINE_SIZE - strlen(got), " %.17g", value);
        }
    }
    json_decref(found);
    return all;
}

// Fills `got` with the values that fall short.
static bool holds(const char *expectation, outcome result, char got[LINE_SIZE]) {
    char path[64];
    char relation[8];
    int length = 0;
    got[0] = '\0';
    if (sscanf(expectation, "%63s %7s %n", path, relation, &length) != 2) {
        return false;
    }
    const char *rest = expectation + length;
    if (strcmp(path, "error") == 0) {
        return strcasestr(result.err, rest) != NULL;
    }
    const char *margin = strstr(rest, "+-");
    double tolerance = margin ? strtod(margin + 2, NULL) : 0;
    json_t *summary = strcmp(path, "exit") == 0 ? json_pack("{si}", "exit", result.status)
                                                : json_loads(result.out, 0, NULL);
    bool is_state = strncmp(path, "state", 5) == 0;
    bool all = true;
    for (int i = 0; i < (is_state ? 4 : 1); i++) {
        static const char *const PARTS[] = {"x", "y", "vx", "vy"};
        char part[LINE_SIZE];
        if (is_state) {
            snprintf(part, sizeof part, "balls%s.%s", path[5] ? path + 5 : ".0", PARTS[i]);
        }
        char wanted[64];
        if (sscanf(rest, "%63s %n", wanted, &length) != 1) {
            all = false;
            break;
        }
        rest += length;
        all &= strcmp(wanted, "_") == 0 ||
               all_compare(summary, is_state ? part : path, relation, wanted, tolerance, got);
    }
    json_decref(summary);
    return all && (*rest == '\0' || rest == margin);
}

static void check_case(const char *path) {
    const char *text = read_file(path, NULL);
    char command[LINE_SIZE] = "run";
    next_line(&(const char *){text}, "# command: ", command);
#ifdef __SANITIZE_ADDRESS__
    // Their statistics would take minutes. The ensembles' own tests run the same code there.
    if (strstr(command, "ensemble") == command) {
        skip();
    }
#endif
    int name_length = (int)strcspn(command, " ");
    outcome result =
        shell("carom %.*s '%s' %s --json", name_length, command, path, command + name_length);
    assert_contains(text, "# expect: ");
    if (!strstr(text, "# expect: exit ")) {
        assert_status(result, 0);
    }
    int failures = 0;
    char expectation[LINE_SIZE];
    char got[LINE_SIZE];
    while (next_line(&text, "# expect: ", expectation)) {
        if (!holds(expectation, result, got)) {
            print_error("expected %s, got%s\n%s", expectation, got, result.err);
            failures++;
        }
    }
    assert_int_equal(failures, 0);
}

static void expectations_can_fail(void **state) {
    (void)state;
    outcome result = {.status = 2,
                      .out = "{\"bins\": [2, 3], \"energy\": {\"drift\": 0.5}, \"balls\":"
                             " [{\"x\": 1, \"y\": 2, \"vx\": 3, \"vy\": 4}, {\"x\": 9}]}",
                      .err = "No Such Key"};
    static const char *const TRUE_AND_FALSE[][2] = {
        {"bins = 5", "bins = 4"},
        {"bins.1 = 3", "bins.2 = 0"},
        {"energy.drift < 0.6", "energy.drift < 0.5"},
        {"energy.drift > 0.4", "energy.drift > 0.5"},
        {"energy.drift < 1", "energy.lost < 1"},
        {"state = 1 2 3 4.1 +- 0.2", "state = 1 2 3 4.1 +- 0.05"},
        {"state.1 = 9 _ _ _", "state.1 = 1 _ _ _"},
        {"state = 1 2 3 4", "state = 1 2 3"},
        {"bins = 5 +- 0", "bins = 5 6"},
        {"balls.*.x < 10", "balls.*.x < 9"},
        {"bins.* > 1", "bins.* > 2"},
        {"balls.*.x > 0", "balls.*.y > 0"},
        {"bins.* < 4", "energy.* < 4"},
        {"exit = 2", "exit = 0"},
        {"error has such key", "error has such file"},
    };
    char got[LINE_SIZE];
    for (size_t i = 0; i < sizeof TRUE_AND_FALSE / sizeof *TRUE_AND_FALSE; i++) {
        assert_true(holds(TRUE_AND_FALSE[i][0], result, got));
        assert_false(holds(TRUE_AND_FALSE[i][1], result, got));
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(expectations_can_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL) +
           run_file_tests(argc > 1 ? argv[1] : "tests/cases/*/*.yaml", check_case);
}
