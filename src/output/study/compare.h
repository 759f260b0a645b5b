// The outputs of a comparison.
#ifndef OUTPUT_STUDY_COMPARE_H
#define OUTPUT_STUDY_COMPARE_H

#include "output/file.h"
#include "study/compare/comparison.h"

bool write_trajectories(output_file *file, const comparison *study,
                        const carom_compare_options *options, carom_error *error);

// A still or a film.
bool draw_comparison(output_file *file, const comparison *study,
                     const carom_compare_options *options, carom_error *error);

#endif
