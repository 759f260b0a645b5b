// The tables of a finished ensemble.
#ifndef OUTPUT_ENSEMBLE_REPORT_H
#define OUTPUT_ENSEMBLE_REPORT_H

#include "figure/study/ensemble_page.h"
#include "output/ensemble/section.h"
#include "study/ensemble/result.h"

void write_member_header(FILE *stream, const carom_ensemble_options *options,
                         const carom_scene *scene);
void write_member(FILE *stream, const carom_member *member, const carom_ensemble_options *options,
                  const carom_scene *scene);
void write_energy_table(FILE *stream, const carom_ensemble_result *result);
void write_survival_table(FILE *stream, const carom_ensemble_result *result);
void write_spread_table(FILE *stream, const carom_ensemble_result *result);
void write_density_table(FILE *stream, const carom_density *map);

#endif
