#include "scene/formula.h"

#include "base/c_locale.h"
#include "base/error.h"
#include "base/vec2.h"
#include "scene/caps.h"
#include "scene/words.h"

#include <carom/scene.h>

#include <stdlib.h>
#include <string.h>

#define refuse(error, text, format, ...)                                                           \
    report(error, CAROM_BAD_INPUT, "'%.80s' " format, text, __VA_ARGS__)

static size_t name_length(const char *text) {
    size_t length = 0;
    while (is_letter(text[length]) || text[length] == '_' || (length && is_digit(text[length]))) {
        length++;
    }
    return length;
}

// Of a name, a number, or else one character.
static size_t token_length(const char *text) {
    size_t length = name_length(text) + number_length(text);
    return length ? length : 1;
}

// What people type or paste for a sign that the parser spells otherwise, in at most twice the
// bytes.
static const char *const spellings[][2] = {{"**", "^"},       {"\u2212", "-"},   {"\u00d7", "*"},
                                           {"\u00b7", "*"},   {"\u03c0", "pi"},  {"\u00a0", " "},
                                           {"\u00b0", "deg"}, {"\u00ba", "deg"}, {"\t", " "},
                                           {"\r", " "},       {"\n", " "}};

static void normalize(const char *text, char *end) {
    while (*text) {
        const char *const *spelling = NULL;
        for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
            spelling = starts_with(text, spellings[i][0]) ? spellings[i] : spelling;
        }
        if (spelling) {
            end = stpcpy(end, spelling[1]);
            text += strlen(spelling[0]);
        } else {
            *end++ = lower_case(*text++);
        }
    }
    *end = 0;
}

static bool check_name(const char *token, const char *const *variables, const char *text,
                       carom_error *error) {
    char word[48] = "";
    strncat(word, token, (size_t)lesser((double)name_length(token), sizeof word - 1));
    if (find_word(word, variables) >= 0 || same_word(word, "deg")) {
        return true;
    }
    for (size_t i = 0; formula_known_name(i); i++) {
        if (same_word(word, formula_known_name(i))) {
            return true;
        }
    }
    if (find_word(word, (const char *const[]){"nan", "inf", "infinity", NULL}) >= 0) {
        return refuse(error, text, "%s", "is not a finite number");
    }
    hint search = {.typed = word};
    for (size_t i = 0; variables[i]; i++) {
        hint_consider(&search, variables[i]);
    }
    for (size_t i = 0; formula_known_name(i); i++) {
        hint_consider(&search, formula_known_name(i));
    }
    hint_consider(&search, "deg");
    phrase advice = search.nearest || !variables[1]
                        ? hint_phrase(&search)
                        : list_phrase("; its variables are ", variables);
    return refuse(error, text, "is not a number or a formula: unknown name '%s'%s", word,
                  advice.text);
}

// The mistakes that have a better explanation than the parser's.
static bool check_tokens(const char *normal, const char *const *variables, const char *text,
                         carom_error *error) {
    int depth = 0;
    bool has_compared[MOST_NESTING + 1] = {false}; // by depth, since the last looser operator
    for (const char *c = normal; *c; c += token_length(c)) {
        depth += (*c == '(') - (*c == ')');
        if (depth < 0) {
            return refuse(error, text, "%s", "has a ')' that closes nothing");
        }
        if (depth > MOST_NESTING) {
            return refuse(error, text, "is nested deeper than the limit of %d", MOST_NESTING);
        }
        // In a formula of t alone it has the meaning that C gives it.
        if (strchr("<>", *c) && has_compared[depth] && variables[1]) {
            return refuse(error, text, "%s", "chains comparisons; write a < x && x < b");
        }
        has_compared[depth] = strchr("<>", *c) || (has_compared[depth] && !strchr("(&|?:,", *c));
        if (*c == ',' && depth == 0) {
            return refuse(error, text, "%s",
                          "has a stray comma; write decimals with a point, and a pair as [x, y]");
        }
        if (strchr("<>=!", *c) && c[1] == '=') {
            c++;
        } else if (*c == '=') {
            return refuse(error, text, "%s", "has a single '='; write just the value");
        } else if (name_length(c)) {
            if (!check_name(c, variables, text, error)) {
                return false;
            }
        } else if (!number_length(c) && !strchr("+-*/^()<>?:&|,. ", *c)) {
            return refuse(error, text, "is not a number or a formula: unexpected '%.20s'", c);
        }
    }
    return depth == 0 || refuse(error, text, "%s", "lacks a closing ')'");
}

bool formula_compile(tape *tape, const char *text, const char *const *variables, int *formula,
                     carom_error *error) {
    static const char *const causes[] = {
        [-FORMULA_LACKS_OPERATOR] = "an operator or a value is missing (write 2*t, not 2t)",
        [-FORMULA_WRONG_ARGUMENTS] = "a function has the wrong number of arguments",
        [-FORMULA_ENDS_EARLY] = "it ends too soon",
        [-FORMULA_MALFORMED] = "check its operators and brackets"};
    if (strlen(text) > MOST_TEXT_BYTES) {
        return refuse(error, text, "is longer than the limit of %d bytes", MOST_TEXT_BYTES);
    }
    char normal[2 * MOST_TEXT_BYTES + 1];
    normalize(text, normal);
    if (!check_tokens(normal, variables, text, error)) {
        return false;
    }
    *formula = formula_parse(tape, normal, variables);
    if (*formula == FORMULA_NO_MEMORY) {
        return out_of_memory(error);
    }
    return *formula >= 0 || refuse(error, text, "is a bad formula: %s", causes[-*formula]);
}

// The caller releases the waveform, even after a failure.
static bool compile_of_time(const char *text, waveform *wave, formula_facts *facts,
                            carom_error *error) {
    wave->tape = tape_create();
    if (!wave->tape) {
        return out_of_memory(error);
    }
    if (!formula_compile(wave->tape, text, (const char *const[]){"t", NULL}, &wave->formula,
                         error)) {
        return false;
    }
    double *values = malloc(tape_length(wave->tape) * sizeof *values);
    trend trend;
    if (!values || !formula_trend(wave->tape, wave->formula, &trend)) {
        free(values);
        return out_of_memory(error);
    }
    wave->start = formula_evaluate(wave->tape, wave->formula, &(double){0}, values);
    wave->period = trend.rate == 0 && trend.period > 0 ? trend.period : 0;
    free(values);
    *facts = (formula_facts){formula_is_constant(wave->tape, wave->formula) ? FORMULA_CONSTANT
                             : trend.period == 0                            ? FORMULA_AFFINE
                                                                            : FORMULA_GENERAL,
                             wave->start, trend.period == 0 ? trend.rate : 0};
    return true;
}

bool formula_read(const char *text, formula_facts *facts, carom_error *error) {
    *facts = (formula_facts){.kind = FORMULA_CONSTANT};
    waveform wave = {0};
    bool ok = plain_number(text, &facts->start) || compile_of_time(text, &wave, facts, error);
    waveform_release(&wave);
    return ok && ((isfinite(facts->start) && isfinite(facts->rate)) ||
                  refuse(error, text, "is not a finite number%s",
                         facts->kind == FORMULA_GENERAL ? " at t = 0" : ""));
}

bool formula_waveform(const char *text, waveform *wave, carom_error *error) {
    formula_facts facts;
    return compile_of_time(text, wave, &facts, error) &&
           (waveform_prepare(wave) || out_of_memory(error));
}

bool carom_evaluate(const char *formula, double *value, carom_error *error) {
    if (!is_given(formula, "formula", error) || !is_given(value, "place for the value", error)) {
        return false;
    }
    formula_facts facts;
    locale_t callers = c_locale_enter();
    bool ok = formula_read(formula, &facts, error);
    c_locale_leave(callers);
    if (ok && facts.kind != FORMULA_CONSTANT) {
        return refuse(error, formula, "%s", "cannot use the time t here");
    }
    if (ok) {
        *value = facts.start;
    }
    return ok;
}
