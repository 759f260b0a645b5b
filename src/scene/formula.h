// Formulas as people type them. These need the C locale. A message gives the cause, and the caller
// adds the place.
#ifndef SCENE_FORMULA_H
#define SCENE_FORMULA_H

#include "formula/waveform.h"

// Adds a formula of one or more named variables, which end with NULL, to a tape.
bool formula_compile(tape *tape, const char *text, const char *const *variables, int *formula,
                     carom_error *error);

typedef enum formula_kind {
    FORMULA_CONSTANT,
    FORMULA_AFFINE, // start + rate t
    FORMULA_GENERAL,
} formula_kind;

typedef struct formula_facts {
    formula_kind kind;
    double start, rate; // `start` is the value at t = 0, and finite
} formula_facts;

// A number, or a formula of t.
bool formula_read(const char *text, formula_facts *facts, carom_error *error);

// Fills in a zeroed waveform, which the caller releases even after a failure.
bool formula_waveform(const char *text, waveform *wave, carom_error *error);

#endif
