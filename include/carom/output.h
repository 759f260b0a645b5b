// A run's summary as the JSON that `carom run --json` prints.
#ifndef CAROM_OUTPUT_H
#define CAROM_OUTPUT_H

#include <carom/run.h>

#include <stdio.h>

// Writes the summary of a simulation of `scene` as one JSON object.
CAROM_API bool carom_write_summary(FILE *stream, const carom_scene *scene,
                                   carom_simulation *simulation, carom_error *error);

// The same as a text, which the caller frees with free().
CAROM_API char *carom_summary_json(carom_simulation *simulation, carom_error *error);

// The number at a dotted path in it, such as "balls.1.vx"; NAN where the JSON has null. It makes no
// text, and refuses a path that leads to no number.
CAROM_API bool carom_summary_number(carom_simulation *simulation, const char *path, double *value,
                                    carom_error *error);

#endif
