// Reading KEY=A,B,... into values.
#include "base/c_locale.h"
#include "base/error.h"
#include "base/list.h"

#include <carom/scene.h>
#include <carom/variation.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct value_reader {
    carom_variation *varied;
    size_t capacity;
    const char *origin;
    carom_error *error;
} value_reader;

// Like strsep, but blind to a separator within brackets or quotes. It trims spaces.
static char *next_piece(char **rest, char separator) {
    char *start = *rest + strspn(*rest, " ");
    char *end = start;
    int depth = 0;
    for (char quote = 0; *end && (*end != separator || depth > 0 || quote); end++) {
        bool opens_quote = strchr("'\"", *end) && (end == start || strchr(" [{,", end[-1]));
        if (quote || opens_quote) {
            quote = (char)(!quote ? *end : quote == *end ? 0 : quote);
        } else {
            depth += (strchr("([{", *end) != NULL) - (strchr(")]}", *end) != NULL);
        }
    }
    *rest = *end ? end + 1 : NULL;
    while (end > start && end[-1] == ' ') {
        end--;
    }
    *end = '\0';
    return start;
}

static bool has_room(value_reader *reader, size_t more) {
    carom_variation *varied = reader->varied;
    if (varied->count + more > CAROM_MOST_VALUES) {
        return report(reader->error, CAROM_BAD_INPUT, "%s takes at most %d values", reader->origin,
                      CAROM_MOST_VALUES);
    }
    return array_reserve(varied->values, reader->capacity, varied->count + more) ||
           out_of_memory(reader->error);
}

static bool add_value(value_reader *reader, const char *yaml, const char *shown, double number) {
    if (!has_room(reader, 1)) {
        return false;
    }
    carom_value *value = &reader->varied->values[reader->varied->count++];
    *value = (carom_value){.yaml = strdup(yaml), .number = number};
    if (asprintf(&value->name, "%s = %s", reader->varied->key, shown) < 0) {
        value->name = NULL;
    }
    return (value->yaml && value->name) || out_of_memory(reader->error);
}

// Each is rounded to 15 digits of the range, so that a step of 0.1 gives 0.3 as it would be typed.
static bool add_range(value_reader *reader, const double range[3], bool is_log) {
    double from = range[0];
    double to = range[1];
    double steps = range[2] - 1;
    double span = fabs(to - from);
    double largest = fmax(fabs(from), fabs(to));
    int digits =
        is_log && span > 0.5 * largest ? 5 : (int)fmin(log10(largest / span * steps) + 4, 17);
    reader->varied->is_log |= is_log;
    bool ok = has_room(reader, (size_t)fmin(range[2], CAROM_MOST_VALUES + 1));
    for (int i = 0; ok && i <= steps; i++) {
        double value = is_log ? from * pow(to / from, i / steps) : from + (to - from) * i / steps;
        value = !is_log && fabs(value) < 1e-15 * span ? 0 : value;
        char yaml[32];
        char shown[32];
        snprintf(yaml, sizeof yaml, "%.*g", digits > 12 ? 17 : 15, value);
        snprintf(shown, sizeof shown, "%.*g", digits > 6 ? digits : 6, value);
        ok = add_value(reader, yaml, shown, strtod(yaml, NULL));
    }
    return ok;
}

// An item is meant as a range if a number comes before a colon.
static bool add_item(value_reader *reader, const char *item) {
    char *copy = strdup(item);
    if (!copy) {
        return out_of_memory(reader->error);
    }
    char *rest = copy;
    double range[3] = {0};
    int numbers = 0;
    while (rest && numbers < 3 && carom_evaluate(next_piece(&rest, ':'), &range[numbers], NULL)) {
        numbers++;
    }
    bool is_range = numbers > 1 || (numbers == 1 && strlen(copy) < strlen(item));
    bool is_log = rest && strcmp(rest, "log") == 0;
    bool is_sound = numbers == 3 && (!rest || (is_log && range[0] * range[1] > 0)) &&
                    isfinite(range[1] - range[0]) && range[0] != range[1] && range[2] >= 2 &&
                    range[2] == floor(range[2]);
    free(copy);
    if (is_range && !is_sound) {
        return report(reader->error, CAROM_BAD_INPUT,
                      "%s: a range is FROM:TO:COUNT with two or more values, as in 0:1:21, "
                      "or 1:1000:7:log for equal ratios; not '%s'",
                      reader->origin, item);
    }
    if (!*item) {
        return report(reader->error, CAROM_BAD_INPUT, "%s: one of the values is empty",
                      reader->origin);
    }
    double number;
    if (!carom_evaluate(item, &number, NULL)) {
        number = NAN;
    }
    return is_range ? add_range(reader, range, is_log) : add_value(reader, item, item, number);
}

static bool read_values(value_reader *reader, const char *text) {
    size_t key_length = strcspn(text, "=");
    if (key_length == 0 || !text[key_length]) {
        return report(reader->error, CAROM_BAD_INPUT,
                      "%s needs KEY=A,B,... as in room.spin=0,0.5 or room.spin=0:1:21, not '%s'",
                      reader->origin, text);
    }
    char *key = reader->varied->key = strdup(text);
    if (!key) {
        return out_of_memory(reader->error);
    }
    key[key_length] = '\0';
    bool ok = true;
    for (char *rest = key + key_length + 1; ok && rest;) {
        ok = add_item(reader, next_piece(&rest, ','));
    }
    return ok && (reader->varied->count > 1 ||
                  report(reader->error, CAROM_BAD_INPUT,
                         "%s needs two or more values, with commas between them, not '%s'",
                         reader->origin, text));
}

carom_variation *carom_variation_parse(const char *text, const char *origin, carom_error *error) {
    value_reader reader = {.varied = calloc(1, sizeof(carom_variation)),
                           .origin = origin ? origin : "a variation",
                           .error = error};
    locale_t callers = c_locale_enter();
    bool ok = (reader.varied || out_of_memory(error)) && is_given(text, "text", error) &&
              read_values(&reader, text);
    c_locale_leave(callers);
    if (!ok) {
        carom_variation_destroy(reader.varied);
        return NULL;
    }
    return reader.varied;
}

void carom_variation_destroy(carom_variation *variation) {
    if (!variation) {
        return;
    }
    for (size_t i = 0; i < variation->count; i++) {
        free(variation->values[i].yaml);
        free(variation->values[i].name);
    }
    free(variation->values);
    free(variation->key);
    free(variation);
}
