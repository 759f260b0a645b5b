// An accepted formula evaluates within its bounds, and a constant one never changes.
#include "scene/formula.h"
#include "fuzz.h"
#include "scene/words.h"

#include <math.h>

static void check_function(const char *text, formula_facts facts) {
    waveform wave = {0};
    waveform_work work;
    insist(formula_waveform(text, &wave, NULL), "an accepted formula compiles");
    insist(waveform_work_open(&work, &wave, 1), "there is room to work");
    insist(waveform_value(&wave, &work, 0) == facts.start, "it starts as it said");
    double later = waveform_value(&wave, &work, 1.7);
    interval range = formula_bound(wave.tape, wave.formula, &(interval){1, 2, false}, work.bounds);
    insist(!(later < range.low || later > range.high), "it keeps within its bounds");
    insist(facts.kind != FORMULA_CONSTANT || later == facts.start, "a constant stays");
    // Without long or large numbers there is little to cancel.
    if (facts.kind == FORMULA_AFFINE && strlen(text) < 12 && !strpbrk(text, "eE^")) {
        double line = facts.start + 1.7 * facts.rate;
        insist(fabs(later - line) <= 1e-6 * (1 + fabs(facts.start) + fabs(facts.rate)),
               "an affine formula is its line");
    }
    waveform_work_close(&work);
    waveform_release(&wave);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = as_text(data, size);
    formula_facts facts;
    carom_error error = {0};
    if (!formula_read(text, &facts, &error)) {
        insist_on_cause(&error);
    } else if (!plain_number(text, &(double){0})) {
        check_function(text, facts);
    }
    free(text);
    return 0;
}
