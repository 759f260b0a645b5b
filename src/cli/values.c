// The values of options: numbers, boxes, and changes to the scene.
#include "options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool append_word(word_list *list, const char *word, carom_error *error) {
    const char **items = reallocarray(list->items, list->count + 1, sizeof *items);
    if (!items) {
        return lack_memory(error);
    }
    items[list->count++] = word;
    list->items = items;
    return true;
}

static bool refuse_value(const option *row, const char *wanted, const char *value,
                         carom_error *error) {
    return complain(error, CAROM_BAD_INPUT, "--%s needs %s, not '%s'", row->name, wanted, value);
}

// Exactly `count` finite numbers, with one of `separators` between each two.
static bool read_numbers(const char *text, const char *separators, double *numbers, int count) {
    for (int i = 0; i < count; i++) {
        size_t length = strcspn(text, separators);
        char *formula = strndup(text, length);
        bool is_number =
            formula && carom_evaluate(formula, &numbers[i], NULL) && isfinite(numbers[i]);
        free(formula);
        if (!is_number || (text[length] == '\0') != (i == count - 1)) {
            return false;
        }
        text += length + 1;
    }
    return true;
}

static bool take_count(const option *row, const char *value, int64_t *count, carom_error *error) {
    double number;
    if (!read_numbers(value, "", &number, 1) || number < 1 || number != floor(number) ||
        number > 1e15) {
        return refuse_value(row, "a whole number from 1 to 1e15", value, error);
    }
    *count = (int64_t)number;
    return true;
}

static bool take_box(const option *row, const char *value, carom_box *box, carom_error *error) {
    double at[4];
    if (!read_numbers(value, ",", at, 4) || at[0] == at[2] || at[1] == at[3]) {
        return refuse_value(row, "the opposite corners of a box, as in -1,-1,1,1", value, error);
    }
    *box = (carom_box){{fmin(at[0], at[2]), fmin(at[1], at[3])},
                       {fmax(at[0], at[2]), fmax(at[1], at[3])}};
    return true;
}

static bool add_setting(request *asked, const char *key, size_t key_length, const char *yaml,
                        carom_error *error) {
    scene_setting *settings =
        reallocarray(asked->settings, asked->setting_count + 1, sizeof *settings);
    if (!settings) {
        return lack_memory(error);
    }
    asked->settings = settings;
    scene_setting *added = &settings[asked->setting_count++];
    *added = (scene_setting){strndup(key, key_length), strdup(yaml)};
    return (added->key && added->yaml) || lack_memory(error);
}

static bool take_key(const option *row, const char *value, request *asked, carom_error *error) {
    char yaml[128] = "";
    if (row->kind == OPTION_SIZE_KEY) {
        double size[2];
        if (!read_numbers(value, "xX,", size, 2)) {
            return refuse_value(row, "a width and a height, as in 1280x720", value, error);
        }
        snprintf(yaml, sizeof yaml, "[%.17g, %.17g]", size[0], size[1]);
    } else if (row->kind == OPTION_BOX_KEY) {
        carom_box box = {0};
        if (!take_box(row, value, &box, error)) {
            return false;
        }
        snprintf(yaml, sizeof yaml, "[[%.17g, %.17g], [%.17g, %.17g]]", box.low.x, box.low.y,
                 box.high.x, box.high.y);
    } else if (!*value) {
        return refuse_value(row, "a value", value, error);
    } else if (row->kind == OPTION_LIST_KEY && *value != '[' && strchr(value, ',')) {
        snprintf(yaml, sizeof yaml, "[%s]", value);
    }
    return add_setting(asked, row->key, strlen(row->key), *yaml ? yaml : value, error);
}

static bool take_setting(const option *row, const char *value, request *asked, carom_error *error) {
    size_t key_length = strcspn(value, "=");
    if (key_length == 0 || !value[key_length]) {
        return refuse_value(row, "KEY=VALUE, as in room.spin=0", value, error);
    }
    return add_setting(asked, value, key_length, value + key_length + 1, error);
}

// A second path would silently cancel the first, and an option here means a forgotten value.
static bool take_text(const option *row, const char *value, void *field, carom_error *error) {
    if (strncmp(value, "--", 2) == 0) {
        return refuse_value(row, row->value, value, error);
    }
    if (row->kind == OPTION_LIST) {
        return append_word(field, value, error);
    }
    const char **text = field;
    if (*text) {
        return complain(error, CAROM_BAD_INPUT, "--%s can be given only once", row->name);
    }
    *text = value;
    return true;
}

bool take_value(const option *row, const char *value, void *fields, request *asked,
                carom_error *error) {
    void *field = (char *)fields + row->offset;
    switch (row->kind) {
    case OPTION_FLAG:
        *(bool *)field = true;
        return true;
    case OPTION_TEXT:
    case OPTION_OUTPUT:
    case OPTION_LIST:
        return take_text(row, value, field, error);
    case OPTION_COUNT:
        return take_count(row, value, field, error);
    case OPTION_POSITIVE:
        return (read_numbers(value, "", field, 1) && *(double *)field > 0) ||
               refuse_value(row, "a number above 0", value, error);
    case OPTION_BOX:
        return take_box(row, value, field, error);
    case OPTION_SET:
        return take_setting(row, value, asked, error);
    default:
        return take_key(row, value, asked, error);
    }
}
