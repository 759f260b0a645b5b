#include "study/summary/json.h"
#include "support/check.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void put_sample(json_writer *json, void *subject) {
    (void)subject;
    json_put_text(json, "text", "\"\\\n\033\u00e9");
    json_put_text(json, "latin", "\"caf\xe9\"\n");
    json_put_text(json, "none", NULL);
    json_begin_array(json, "list");
    json_put_number(json, NULL, NAN);
    json_put_number(json, NULL, -INFINITY);
    json_put_number(json, NULL, 1e300);
    json_put_text(json, NULL, "word");
    json_begin_object(json, NULL);
    json_put_integer(json, "x", 4);
    json_end_object(json);
    json_put_integer(json, NULL, -3);
    json_end_array(json);
    json_put_number(json, "x", 0.5);
}

static void jansson_reads_what_was_streamed(void **state) {
    (void)state;
    char *written = json_text(put_sample, "", NULL);
    json_t *got = json_loads(written, 0, NULL);
    json_t *want =
        json_pack("{s:s, s:s, s:n, s:[n,n,f,s,{s:i},i], s:f}", "text", "\"\\\n\033\u00e9", "latin",
                  "\"caf?\" ", "none", "list", 1e300, "word", "x", 4, -3, "x", 0.5);
    assert_true(json_equal(got, want));
    assert_null(strchr(written, '\033'));
    json_decref(got);
    json_decref(want);
    free(written);
}

static double number_at(const char *path) {
    double value;
    assert_true(json_find(path, &value, put_sample, "", NULL));
    return value;
}

static void a_path_leads_to_one_number(void **state) {
    (void)state;
    assert_near(number_at("x"), 0.5, 0);
    assert_near(number_at("list.2"), 1e300, 0);
    assert_near(number_at("list.4.x"), 4, 0);
    assert_near(number_at("list.5"), -3, 0);
    assert_true(isnan(number_at("list.1")));
    const char *const astray[] = {"",       "list",   "list.",    "list.3",   "list.4",
                                  "list.6", "list.x", "list.4.y", "list.2.x", "text",
                                  "x.",     "xx",     "list.22"};
    for (size_t i = 0; i < sizeof astray / sizeof *astray; i++) {
        double value;
        carom_error error;
        assert_false(json_find(astray[i], &value, put_sample, "", &error));
        assert_int_equal(error.status, CAROM_BAD_INPUT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jansson_reads_what_was_streamed),
        cmocka_unit_test(a_path_leads_to_one_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
