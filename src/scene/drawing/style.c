#include "scene/drawing/style.h"

#include "scene/caps.h"
#include "scene/drawing/path.h"
#include "scene/words.h"

#include <stdlib.h>
#include <strings.h>

// In the order of their bits.
static const char *const properties[] = {
    "display",        "opacity",      "visibility",       "fill",     "fill-opacity", "stroke",
    "stroke-opacity", "stroke-width", "transform-origin", "transform"};
enum { PROPERTY_COUNT = sizeof properties / sizeof *properties };

static bool is_name_part(char c) {
    return is_letter(c) || is_digit(c) || c == '-' || c == '_' || (unsigned char)c >= 0x80;
}

static bool starts_with_word(const char *text, const char *word) {
    return strncasecmp(text, word, strlen(word)) == 0 && !is_name_part(text[strlen(word)]);
}

static void override(css_style *style, css_style later) {
    unsigned taken = later.given & (later.important | ~style->important);
    style->given |= taken;
    style->off = (style->off & ~taken) | (later.off & taken);
    style->important |= later.important;
}

// A colour with an alpha of 0, as in #rrggbb00 or rgba(0, 0, 0, 0).
static bool is_clear(const char *color) {
    size_t length = strcspn(color, *color == '#' ? " ;}!" : ");}");
    if (*color == '#') {
        return (length == 5 && color[4] == '0') || (length == 9 && starts_with(color + 7, "00"));
    }
    const char *alpha = NULL;
    for (size_t i = 0, commas = 0; i < length; i++) {
        alpha = color[i] == '/' || (color[i] == ',' && ++commas == 3) ? color + i + 1 : alpha;
    }
    double share = 1;
    return alpha && scan_number(&alpha, &share) && share == 0;
}

static void declare(css_style *style, int property, const char *value, bool is_important) {
    double number = 1;
    value = after_spaces(value);
    bool is_off = starts_with_word(value, "none") || starts_with_word(value, "hidden") ||
                  starts_with_word(value, "collapse") || starts_with_word(value, "transparent") ||
                  is_clear(value) || (scan_number(&value, &number) && number == 0);
    unsigned bit = starts_with_word(value, "inherit") ? 0 : 1U << property;
    override(style, (css_style){bit, is_off ? bit : 0, is_important ? bit : 0});
}

// "name: value; ...", up to a closing brace or the end.
static css_style read_declarations(const char *text) {
    css_style style = {0};
    while (*text && *text != '}') {
        text = after_spaces(text);
        size_t length = strcspn(text, ";}");
        const char *colon = memchr(text, ':', length);
        for (int i = 0; colon && i < PROPERTY_COUNT; i++) {
            if (starts_with_word(text, properties[i])) {
                declare(&style, i, colon + 1, memchr(text, '!', length));
            }
        }
        text += length + (text[length] == ';');
    }
    return style;
}

static bool add_rules(style_sheet *sheet, const char *selectors, const char *brace) {
    css_style style = read_declarations(brace + 1);
    for (const char *next = selectors; style.given && next < brace;) {
        css_rule rule = {after_spaces(next), next + strcspn(next, ",{"), 0, style};
        next = rule.end + 1;
        while (rule.end > rule.selector && after_spaces(rule.end - 1) >= rule.end) {
            rule.end--;
        }
        for (const char *c = rule.selector; c < rule.end; c++) {
            bool is_element = is_letter(*c) && (c == rule.selector || strchr(" >", c[-1]));
            rule.specificity += *c == '#' ? 1 << 16 : *c == '.' ? 1 << 8 : is_element;
        }
        if (!list_reserve(sheet->rules, 1)) {
            return false;
        }
        sheet->rules.items[sheet->rules.count++] = rule;
    }
    return true;
}

static int weaker_first(const void *a, const void *b) {
    const css_rule *first = a, *second = b;
    return first->specificity != second->specificity
               ? (first->specificity > second->specificity) * 2 - 1
               : (first->selector > second->selector) - (first->selector < second->selector);
}

bool sheet_read(xml_document *document, style_sheet *sheet) {
    *sheet = (style_sheet){.document = document};
    char *text = document->sheet.items;
    for (char *comment = text; (comment = strstr(comment, "/*"));) {
        const char *end = strstr(comment + 2, "*/");
        size_t length = end ? (size_t)(end + 2 - comment) : strlen(comment);
        comment = (char *)memset(comment, ' ', length) + length;
    }
    int depth = 0;
    const char *start = text;
    for (const char *c = text; (c = strpbrk(c, "{};")); c++) {
        if (*c == '{' && depth == 0 && *after_spaces(start) != '@' && !add_rules(sheet, start, c)) {
            return false;
        }
        depth += (*c == '{') - (*c == '}' && depth > 0);
        start = c + 1;
    }
    if (sheet->rules.count > 0) {
        qsort(sheet->rules.items, sheet->rules.count, sizeof(css_rule), weaker_first);
    }
    return true;
}

// Whether the name is among those that spaces part.
static bool has_name(style_sheet *sheet, const char *names, const char *name, size_t length) {
    while (*names) {
        size_t own = strcspn(names, " ");
        sheet->tests += 1 + own / 16;
        if (own == length && memcmp(names, name, length) == 0) {
            return true;
        }
        names += own + (names[own] == ' ');
    }
    return false;
}

// Tries the last part of the selector, such as rect.a#b, and gives where that starts; or NULL.
static const char *match_last(style_sheet *sheet, const char *selector, const char *end,
                              const xml_element *element) {
    do {
        const char *name = end;
        while (name > selector && is_name_part(name[-1])) {
            name--;
        }
        size_t length = (size_t)(end - name);
        int mark = name > selector ? name[-1] : ' ';
        const char *names = mark == '.'   ? element->classes
                            : mark == '#' ? element->id
                                          : element->name;
        sheet->tests += 1 + length / 16;
        if (length == 0 ? mark != '*' : !has_name(sheet, names, name, length)) {
            return NULL;
        }
        end = name - (mark == '.' || mark == '#' || length == 0);
    } while (end > selector && !strchr(" \t\r\n>", end[-1]));
    return end;
}

static bool matches(style_sheet *sheet, const css_rule *rule, const xml_element *element) {
    const char *end = match_last(sheet, rule->selector, rule->end, element);
    while (end && end > rule->selector) {
        bool is_child = false;
        for (; end > rule->selector && strchr(" \t\r\n>", end[-1]); end--, sheet->tests++) {
            is_child |= end[-1] == '>';
        }
        const char *rest = NULL;
        while (!rest && element->parent >= 0 && sheet->tests <= MOST_DRAWING_TESTS) {
            element = &sheet->document->elements.items[element->parent];
            rest = match_last(sheet, rule->selector, end, element);
            if (is_child) {
                break;
            }
        }
        end = rest;
    }
    return end;
}

css_style style_of(style_sheet *sheet, const xml_element *element) {
    css_style style = {0};
    for (int i = 0; 1U << i < CSS_TRANSFORM; i++) {
        const char *value = xml_attribute(element, properties[i]);
        if (value) {
            declare(&style, i, value, false);
        }
    }
    for (size_t i = 0; i < sheet->rules.count && sheet->tests <= MOST_DRAWING_TESTS; i++) {
        if (matches(sheet, &sheet->rules.items[i], element)) {
            override(&style, sheet->rules.items[i].style);
        }
    }
    const char *own = xml_attribute(element, "style");
    override(&style, read_declarations(own ? own : ""));
    return style;
}
