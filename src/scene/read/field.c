#include "scene/read/field.h"

#include "scene/caps.h"
#include "scene/keys.h"
#include "scene/words.h"

#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

field field_at(const field *map, const char *key) {
    const node *item = map->node ? node_find(map->node, key) : NULL;
    return (field){item && item->kind != NODE_NULL ? item : NULL, map, map->reading};
}

field field_item(const field *list, size_t index) {
    return (field){&list->node->items[index], list, list->reading};
}

bool field_is(field value, const char *word) {
    return value.node && value.node->kind == NODE_TEXT && same_word(value.node->text, word);
}

bool field_is_nothing(field value) {
    return !value.node || value.node->kind == NODE_BLANK || field_is(value, "none");
}

enum { PATH_BYTES = 200 };

static void write_path(const field *value, char path[PATH_BYTES]) {
    if (!value->parent) {
        *path = 0;
        return;
    }
    write_path(value->parent, path);
    size_t used = strlen(path);
    const char *dot = used ? "." : "";
    if (value->node->key) {
        snprintf(path + used, PATH_BYTES - used, "%s%.60s", dot, value->node->key);
    } else {
        snprintf(path + used, PATH_BYTES - used, "%s%td", dot,
                 value->node - value->parent->node->items);
    }
}

char *field_origin(field value) {
    while (!value.node) {
        value = *value.parent;
    }
    char path[PATH_BYTES];
    write_path(&value, path);
    const char *file = value.reading->draft->origin;
    char *origin = NULL;
    int length = !*path             ? asprintf(&origin, "%s", file)
                 : value.node->line ? asprintf(&origin, "%s:%d: %s", file, value.node->line, path)
                                    : asprintf(&origin, "%s: setting %s", file, path);
    if (length < 0) {
        return NULL;
    }
    make_printable(origin);
    return origin;
}

void set_complaint(field value, const char *format, ...) {
    char cause[sizeof value.reading->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    char *origin = field_origin(value);
    if (origin) {
        set_error(value.reading->error, CAROM_BAD_INPUT, "%s: %s", origin, cause);
    } else {
        out_of_memory(value.reading->error);
    }
    free(origin);
}

bool blame(field value) {
    const carom_error *error = value.reading->error;
    return error->status == CAROM_BAD_INPUT && complain(value, "%s", error->message);
}

static bool refuse_form(field value, const char *expected) {
    const node *found = value.node;
    switch (found->kind) {
    case NODE_TEXT:
        return complain(value, "expected %s, not '%.80s'", expected, found->text);
    case NODE_NUMBER:
        return complain(value, "expected %s, not %g", expected, found->number);
    case NODE_FUNCTION:
        return complain(value, "expected %s, not a function of time", expected);
    case NODE_LIST:
        return complain(value, "expected %s, not a list of %u", expected, found->count);
    case NODE_MAP:
        return complain(value, "expected %s, not 'key: value' pairs%s", expected,
                        found->count == 1 && strpbrk(found->items->key, "? ")
                            ? "; a formula or a text with a colon needs quotes"
                            : "");
    default:
        return complain(value, "expected %s, but the value is missing", expected);
    }
}

// Between brackets, YAML cuts "max(0, t)" at its comma.
static bool check_commas(const field *value) {
    for (size_t i = 0; i + 1 < value->node->count; i++) {
        const node *item = &value->node->items[i];
        const node *next = item + 1;
        bool has_rest = next->key ? next->kind == NODE_BLANK : next->kind == NODE_TEXT;
        int open = 0;
        for (const char *c = has_rest && item->kind == NODE_TEXT ? item->text : ""; *c; c++) {
            open += (*c == '(') - (*c == ')');
        }
        if (open > 0 && item->text[0] == '(' && !strchr(item->text + 1, '(')) {
            return complain(field_item(value, i),
                            "'%.80s' lacks a closing ')'; write a pair as [x, y]", item->text);
        }
        if (open > 0) {
            return complain(field_item(value, i),
                            "'%.80s' lacks a closing ')'; between brackets, a formula with a comma "
                            "needs quotes, as in [\"max(0, t)\", 1]",
                            item->text);
        }
    }
    return true;
}

// Where a key belongs that was written at the wrong depth; NULL if it is nobody's.
static const char *home_of(const char *key, const char *const *keys) {
    if (keys != scene_keys) {
        return find_word(key, scene_keys) >= 0 ? "at the top of the scene, not indented" : NULL;
    }
    bool is_shapes = find_word(key, shape_keys) >= 0;
    if (find_word(key, ball_keys) >= 0) {
        return is_shapes ? "under a ball or a shape" : "under a ball, such as balls.0";
    }
    return is_shapes                           ? "under room or an obstacle"
           : find_word(key, picture_keys) >= 0 ? "under picture"
                                               : NULL;
}

static bool refuse_key(field entry, const char *const *keys) {
    const char *key = entry.node->key;
    if (strpbrk(key, ":=")) {
        return complain(entry, "unknown key; write 'key: value', with a space after the colon");
    }
    if (is_digit(*key) && entry.node->kind == NODE_BLANK) {
        return complain(entry, "unknown key; write decimals with a point, and a pair as [x, y]");
    }
    const char *home = home_of(key, keys);
    if (home) {
        return complain(entry, "unknown key here; it belongs %s", home);
    }
    return complain(entry, "unknown key%s", hint_among(key, keys).text);
}

bool expect_map(field value, const char *const *keys, const char *example) {
    if (value.node->kind != NODE_MAP) {
        return refuse_form(value, example);
    }
    for (size_t i = 0; i < value.node->count; i++) {
        if (find_word(value.node->items[i].key, keys) < 0) {
            return check_commas(&value) && refuse_key(field_item(&value, i), keys);
        }
    }
    return true;
}

bool expect_list(field value, size_t fewest, size_t most, const char *example) {
    if (value.node->kind == NODE_LIST && !check_commas(&value)) {
        return false;
    }
    size_t count = value.node->count;
    return (value.node->kind == NODE_LIST && count >= fewest && count <= most) ||
           refuse_form(value, example);
}

bool require_key(const field *map, const char *key) {
    return field_at(map, key).node || complain(*map, "needs '%s'", key);
}

bool count_items(field value, size_t *count) {
    *count = 0;
    if (field_is_nothing(value)) {
        return true;
    }
    *count = value.node->kind == NODE_MAP ? 1 : value.node->count;
    return node_has_items(value.node) || refuse_form(value, "a list");
}

field nth_item(const field *value, size_t index) {
    return value->node->kind == NODE_MAP ? *value : field_item(value, index);
}

bool read_formula(field value, formula_facts *facts) {
    if (value.node->kind == NODE_NUMBER) {
        *facts = (formula_facts){.kind = FORMULA_CONSTANT, .start = value.node->number};
    } else if (value.node->kind != NODE_TEXT) {
        return refuse_form(value, "a number");
    } else if (!formula_read(value.node->text, facts, value.reading->error)) {
        return blame(value);
    }
    if (!isfinite(facts->start)) {
        return complain(value, "%g is not a finite number", facts->start);
    }
    double size = greater(fabs(facts->start), fabs(facts->rate));
    return size <= LARGEST_NUMBER ||
           complain(value, "%g is beyond the limit of %g", size, LARGEST_NUMBER);
}

// What was typed, or else the digits of a number; NULL for any other value.
static const char *text_of(field value, number_text *digits) {
    if (value.node->kind == NODE_NUMBER) {
        *digits = exact_text(value.node->number);
        return digits->text;
    }
    return value.node->kind == NODE_TEXT ? value.node->text : NULL;
}

bool compile_field(field value, const char *const *variables, tape *tape, int *formula) {
    number_text digits;
    const char *text = text_of(value, &digits);
    if (!text) {
        return refuse_form(value, list_phrase("a formula of ", variables).text);
    }
    return formula_compile(tape, text, variables, formula, value.reading->error) || blame(value);
}

bool read_number(field value, double *number) {
    formula_facts facts;
    if (!value.node) {
        return true;
    }
    if (!read_formula(value, &facts)) {
        return false;
    }
    *number = facts.start;
    return facts.kind == FORMULA_CONSTANT ||
           complain(value, "cannot depend on t; only vertices, wall points, curves, center, "
                           "angle, scale, potential and transmit can");
}

static bool check_scale(field value, double size) {
    return size == 0 || size >= SMALLEST_SCALE ||
           complain(value, "%g is below the limit of %g", size, SMALLEST_SCALE);
}

bool read_not_negative(field value, double *number) {
    return !value.node ||
           (read_number(value, number) &&
            (*number >= 0 || complain(value, "cannot be negative, but is %g", *number)) &&
            check_scale(value, *number));
}

bool read_positive(field value, double *number) {
    return !value.node || (read_number(value, number) &&
                           (*number > 0 || complain(value, "must be positive, not %g", *number)) &&
                           check_scale(value, *number));
}

bool read_between(field value, double least, double most, double *number) {
    return !value.node ||
           (read_number(value, number) &&
            ((*number >= least && *number <= most) ||
             complain(value, "must be from %.15g to %.15g, not %.15g", least, most, *number)));
}

bool read_whole(field value, int least, int most, int *number) {
    double typed = *number;
    if (!read_number(value, &typed)) {
        return false;
    }
    if (value.node && typed > most) {
        return complain(value, "%.15g is more than the limit of %d", typed, most);
    }
    // A formula such as 0.3/0.1 misses by rounding.
    double whole = round(typed);
    if (value.node && (whole < least || fabs(typed - whole) > 1e-14 * whole)) {
        return complain(value, "must be a whole number of at least %d, not %.15g", least, typed);
    }
    *number = (int)whole;
    return true;
}

bool read_pair(field value, const char *example, vec2 *pair) {
    return !value.node ||
           (expect_list(value, 2, 2, example) && read_number(field_item(&value, 0), &pair->x) &&
            read_number(field_item(&value, 1), &pair->y));
}

bool read_points(field value, vec2 *first, vec2 *second) {
    return !value.node || (expect_list(value, 2, 2, "two points [[x0, y0], [x1, y1]]") &&
                           read_pair(field_item(&value, 0), "a point [x, y]", first) &&
                           read_pair(field_item(&value, 1), "a point [x, y]", second));
}

bool read_box(field value, box *corners) {
    bool ok = read_points(value, &corners->low, &corners->high);
    *corners = box_with(box_about(corners->low, 0), corners->high);
    return ok;
}

int field_flag(field value) {
    static const char *const names[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
    number_text digits;
    const char *text = text_of(value, &digits);
    return text ? find_word(text, names) % 2 : -1;
}

bool read_flag(field value, bool *flag) {
    int choice = value.node ? field_flag(value) : *flag;
    *flag = choice == 1;
    return choice >= 0 || refuse_form(value, "true or false");
}

bool read_choice(field value, const char *const *names, int *choice) {
    if (!value.node) {
        return true;
    }
    if (value.node->kind != NODE_TEXT) {
        return refuse_form(value, "a name");
    }
    const char *typed = value.node->text;
    *choice = find_word(typed, names);
    return *choice >= 0 ||
           complain(value, "unknown name '%.80s'%s", typed, hint_among(typed, names).text);
}

bool read_text(field value, char **text) {
    if (!value.node || value.node->kind == NODE_BLANK) {
        return true;
    }
    number_text digits;
    const char *typed = text_of(value, &digits);
    if (!typed) {
        return refuse_form(value, "text (in quotes if it has a colon or brackets)");
    }
    if (strlen(typed) > MOST_TEXT_BYTES) {
        return complain(value, "is longer than the limit of %d bytes", MOST_TEXT_BYTES);
    }
    *text = strdup(typed);
    if (!*text) {
        return out_of_memory(value.reading->error);
    }
    make_printable(*text);
    for (size_t length = strlen(*text); length > 0 && (*text)[length - 1] == ' '; length--) {
        (*text)[length - 1] = 0;
    }
    return true;
}

typedef struct known_label {
    const char *text;
    int number;
} known_label;

static int compare_labels(const void *a, const void *b) {
    return strcmp(((const known_label *)a)->text, ((const known_label *)b)->text);
}

bool read_label(field value, label_list *labels, void **known, int *number) {
    char *text = NULL;
    bool ok = read_text(value, &text);
    if (!text) {
        return ok;
    }
    known_label *fresh = list_reserve(*labels, 1) ? malloc(sizeof *fresh) : NULL;
    if (fresh) {
        *fresh = (known_label){text, (int)labels->count};
    }
    known_label **found = fresh ? tsearch(fresh, known, compare_labels) : NULL;
    if (found && *found == fresh) {
        labels->items[labels->count++] = text;
    } else {
        free(fresh);
        free(text);
    }
    *number = found ? (*found)->number : *number;
    return found || out_of_memory(value.reading->error);
}
