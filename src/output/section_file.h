// The file of a Poincare section. A CSV gets every point as it comes, and a picture a sample.
#ifndef OUTPUT_SECTION_FILE_H
#define OUTPUT_SECTION_FILE_H

#include "figure/study/section.h"
#include "output/csv.h"
#include "output/picture/picture.h"
#include "study/swings.h"

typedef struct section_file {
    section_sample sample; // for a table it only counts
    output_file *file;
    csv_writer table;
    const carom_table_receiver *rows; // that table's, or a caller's own; NULL for a picture
    const char *orbit_name;
    swing_finder swings; // of a run whose section is of swings
} section_file;

// `orbit_name` heads the CSV's first column, and `axes` are as in carom_run_options.
bool section_open(section_file *self, const carom_scene *scene, output_file *file,
                  const char *orbit_name, const char *axes, carom_error *error);
void section_close(void *section); // a zeroed one too

// A section_receiver, whose context is the section.
bool section_add(void *section, const carom_section_point *point, carom_error *error);

// Writes what the file still lacks.
bool section_finish(const section_file *self, carom_error *error);

#endif
