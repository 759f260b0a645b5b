// format_number against the C library: strtod reads it back, and printf finds nothing shorter.
#include "base/number.h"
#include "support/check.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check_text(double value, const char *want) {
    char text[NUMBER_ROOM];
    *format_number(text, value) = '\0';
    assert_string_equal(text, want);
}

// The digits from the first that is not 0 to the last that is not.
static int significant_digits(const char *text, char *digits) {
    int count = 0;
    for (; *text && *text != 'e'; text++) {
        if (*text > '0' || (*text == '0' && count > 0)) {
            digits[count++] = *text;
        }
    }
    while (count > 0 && digits[count - 1] == '0') {
        count--;
    }
    digits[count] = '\0';
    return count;
}

static void check_value(double value) {
    if (!isfinite(value) || value == 0) {
        return;
    }
    char text[NUMBER_ROOM], digits[NUMBER_ROOM], rounded[NUMBER_ROOM], nearest[NUMBER_ROOM];
    *format_number(text, value) = '\0';
    if (strtod(text, NULL) != value) {
        fail_msg("%a came out as %s", value, text);
    }
    int count = significant_digits(text, digits);
    snprintf(rounded, sizeof rounded, "%.*e", count - 2, value);
    if (count > 1 && strtod(rounded, NULL) == value) {
        fail_msg("%s is shorter than %s", rounded, text);
    }
    snprintf(rounded, sizeof rounded, "%.*e", count - 1, value);
    significant_digits(rounded, nearest);
    if (strtod(rounded, NULL) == value) {
        assert_string_equal(digits, nearest);
    }
}

static void check_neighbourhood(double value) {
    check_value(nextafter(value, 0));
    check_value(value);
    check_value(nextafter(value, INFINITY));
}

static void familiar_numbers_look_familiar(void **state) {
    (void)state;
    check_text(0, "0");
    check_text(-0.0, "-0");
    check_text(1, "1");
    check_text(-2.5, "-2.5");
    check_text(0.1 + 0.2, "0.30000000000000004");
    check_text(1200, "1200");
    check_text(1e15, "1000000000000000");
    check_text(1e16, "1e16");
    check_text(1e23, "1e23");
    check_text(0.00001, "0.00001");
    check_text(-1.5e-6, "-1.5e-6");
    check_text(DBL_MAX, "1.7976931348623157e308");
    check_text(DBL_TRUE_MIN, "5e-324");
    check_text(-INFINITY, "-inf");
    check_text(-NAN, "nan");
}

static void powers_of_two_and_ten_are_shortest(void **state) {
    (void)state;
    for (int twos = -1074; twos <= 1023; twos++) {
        check_neighbourhood(ldexp(1, twos));
    }
    for (int tens = -323; tens <= 308; tens++) {
        check_neighbourhood(pow(10, tens));
    }
    for (int i = 1; i < 2000; i++) {
        check_value(i * DBL_TRUE_MIN);
    }
}

static void random_numbers_are_shortest(void **state) {
    (void)state;
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < 40000; i++) {
        uint64_t bits = (uint64_t)jrand48(seed) << 32 ^ (uint32_t)jrand48(seed);
        double value;
        memcpy(&value, &bits, sizeof value);
        check_value(value);
        check_value(ldexp((double)(bits >> 11), i % 140 - 120));
        check_value(ldexp((double)(bits >> (11 + i % 50)), i % 61 - 30)); // these make ties
        check_value((double)(bits % 100000) * pow(10, i % 40 - 15));
    }
}

static void integers_match_printf(void **state) {
    (void)state;
    const int64_t values[] = {0, 7, -1, 10, 9999, 10000, 100000001, INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        char text[NUMBER_ROOM], want[NUMBER_ROOM];
        *format_integer(text, values[i]) = '\0';
        snprintf(want, sizeof want, "%lld", (long long)values[i]);
        assert_string_equal(text, want);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(familiar_numbers_look_familiar),
        cmocka_unit_test(powers_of_two_and_ten_are_shortest),
        cmocka_unit_test(random_numbers_are_shortest),
        cmocka_unit_test(integers_match_printf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
