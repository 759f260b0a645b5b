// The file of a Poincare section. A CSV gets every point as it comes, and a picture a sample.
#ifndef OUTPUT_ENSEMBLE_SECTION_H
#define OUTPUT_ENSEMBLE_SECTION_H

#include "figure/study/section.h"
#include "output/csv.h"
#include "output/picture/picture.h"
#include "study/swings.h"

#include <carom/simulation.h>

typedef struct section {
    section_sample sample; // of a CSV it keeps no points
    output_file *file;
    csv_table table;
    const carom_table_receiver *rows; // that table's, or the caller's own
    const char *orbit_name;
    const carom_progress *progress;
    swing_finder swings; // of a run whose section is of swings
} section;

// With no `file` it only keeps the sample. `orbit_name` heads the CSV's first column.
// `axes` are as in carom_run_options.
bool section_open(section *map, const carom_scene *scene, output_file *file, const char *orbit_name,
                  const char *axes, const carom_progress *progress, carom_error *error);
void section_close(section *map); // a zeroed one too

// A bounce_receiver, whose context is the section.
bool section_add(void *context, int64_t orbit, const carom_event *bounce, carom_error *error);

// Writes what the file still lacks.
bool section_finish(section *map, carom_error *error);

#endif
