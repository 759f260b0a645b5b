// Telling a table's titles, units, rules and notes from its vertices, which may be faulty.
#include "scene/table/layout.h"
#include "scene/words.h"

#include <string.h>

static bool names_no_number(const char *text) {
    static const char *const names[] = {"nan", "inf",     "infinity", "null", "none", "na",
                                        "n/a", "missing", "unknown",  "tbd",  NULL};
    return find_word(text + (*text == '-' || *text == '+'), names) >= 0;
}

static int letter_count(const table_cell *typed) {
    int letters = 0;
    for (const char *c = typed->text; *c; c++) {
        letters += is_letter(*c) || (unsigned char)*c >= 0xc0;
    }
    return names_no_number(typed->text) ? 0 : letters;
}

static bool has_words(const table_cell *typed) {
    return letter_count(typed) >= 3;
}

// Such as "1.5cm", "NaN" or "#REF!".
static bool is_failed_number(const table_cell *typed) {
    const char *text = typed->text + strspn(typed->text, "+-.(");
    return is_digit(*text) || *text == '#' || names_no_number(text);
}

// Such as "NACA", "E" or "MS3-11", but not "O.5", "l" or "about 3".
static bool is_name(const table_cell *typed) {
    const char *text = typed->text;
    const char *last_word = strrchr(text, ' ');
    return letter_count(typed) > 0 && text[strspn(text, "+-.,0123456789OolI")] &&
           !is_failed_number(typed) && !(last_word && is_digit(last_word[1]));
}

static bool is_summary(const row *row) {
    static const char *const names[] = {"total", "totals", "sum",     "mean", "min",
                                        "max",   "count",  "average", NULL};
    return find_word(row->cells[0].text, names) >= 0 || same_word(row->cells[0].text, "total:");
}

static int word_count(const row *row) {
    int words = 0;
    for (int i = 0; i < row->count; i++) {
        words += has_words(&row->cells[i]) && !is_failed_number(&row->cells[i]);
    }
    return words;
}

bool has_extra_number(const column_layout *layout, const row *row) {
    for (int i = layout->width; i < row->count; i++) {
        if (row->cells[i].is_number) {
            return true;
        }
    }
    return false;
}

// A count of the vertices, or more numbers than any vertex has, such as the bounds of a plot. Cut
// at its commas, "0,5,1,5" is a vertex.
static bool is_line_of_figures(const column_layout *layout, const row *row) {
    const char *first = row->cells[0].text;
    if (row->count == 1) {
        return !row->is_padded && is_all_digits(first) && cell_value(row->cells) >= 3;
    }
    bool has_point = false;
    for (int i = 0; i < row->count; i++) {
        has_point |= strchr(row->cells[i].text, '.') != NULL;
    }
    return row->count >= layout->width + 2 && (layout->start.separator != ',' || has_point);
}

bool is_prose(const column_layout *layout, const row *row, row_place place) {
    const table_cell *x = cell_at(row, layout->x);
    const table_cell *y = cell_at(row, layout->y);
    bool may_be_title = place == ABOVE_VERTICES && !layout->has_header;
    if (row->numbers == row->count && may_be_title) {
        return is_line_of_figures(layout, row);
    }
    if (x->is_number && y->is_number) {
        return (!may_be_title && is_summary(row)) ||
               (place == AFTER_NOTE && row->numbers < row->count && has_extra_number(layout, row));
    }
    if (!x->is_number && !y->is_number) {
        int failures = is_failed_number(x) + is_failed_number(y);
        bool has_text = has_words(x) || has_words(y) || (may_be_title && is_name(y));
        if (failures == 0 || (failures == 1 && has_text)) {
            return true;
        }
    }
    const table_cell *other = x->is_number ? y : x;
    bool is_key = letter_count(x) > 0 && strpbrk(x->text, ":=");
    bool is_sentence = row->count > layout->width && layout->start.separator == ' ' &&
                       word_count(row) > 0 && (is_name(other) || word_count(row) > 1);
    switch (place) {
    case ABOVE_VERTICES:
        return may_be_title ? is_key || is_sentence || is_name(other) : is_summary(row);
    case AFTER_VERTEX:
        return is_key || is_sentence || is_summary(row);
    case AFTER_GAP:
        return is_key || is_summary(row) || word_count(row) > 0 ||
               (row->count == 1 && !x->is_number && !strpbrk(x->text, " ,;"));
    case AFTER_NOTE:
        return true;
    }
    return false;
}
