#include "output/csv.h"
#include "support/check.h"

#include <string.h>

static void check_cell(const char *text, const char *want) {
    char written[64] = "";
    csv_writer csv = {.stream = fmemopen(written, sizeof written, "w")};
    csv_text(&csv, text);
    csv_end_row(&csv);
    fclose(csv.stream);
    assert_string_equal(written, want);
}

static void text_is_quoted_and_never_a_formula(void **state) {
    (void)state;
    check_cell("cue ball", "cue ball\n");
    check_cell("", "\n");
    check_cell("a=b-c", "a=b-c\n");
    check_cell("a,\"b\"", "\"a,\"\"b\"\"\"\n");
    check_cell("=1+1", "'=1+1\n");
    check_cell("+1", "'+1\n");
    check_cell("-1", "'-1\n");
    check_cell("@SUM(A1)", "'@SUM(A1)\n");
    check_cell("\t\r=1", "  '=1\n");
    check_cell("a;=1", "\"a;'=1\"\n");
    check_cell("a\nb", "a b\n");
}

static void rows_may_be_longer_than_the_buffer(void **state) {
    (void)state;
    for (int fields = 1; fields < 300; fields++) {
        char written[2048] = "", want[2048];
        char *end = want;
        csv_writer csv = {.stream = fmemopen(written, sizeof written, "w")};
        for (int i = 0; i < fields; i++) {
            csv_text(&csv, "a");
            end = stpcpy(end, "a,");
            if (i % 7 == 6) {
                csv_vector(&csv, (carom_vec2){0.5, -2});
                end = stpcpy(end, "0.5,-2,");
            }
        }
        csv_end_row(&csv);
        fclose(csv.stream);
        end[-1] = '\n';
        assert_string_equal(written, want);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_quoted_and_never_a_formula),
        cmocka_unit_test(rows_may_be_longer_than_the_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
