// A run's summary, for people.
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "text.h"

#include <carom/carom.h>

// The start of a line of a summary, and the same followed by a format.
void print_heading(FILE *stream, const char *heading);
__attribute__((format(printf, 3, 4))) void print_item(FILE *stream, const char *heading,
                                                      const char *format, ...);
// A whole line with a user's text.
void print_text_item(FILE *stream, const char *heading, const char *text);

void print_stiffness(FILE *stream, double stiffness, const char *reason);

// Lines for one orbit, or for the mean of several.
void print_spectrum(FILE *stream, const double *spectrum, int count, bool is_mean);
void print_chaos(FILE *stream, double share, bool is_mean);

void print_summary(FILE *stream, const carom_scene *scene, const carom_run_result *result);

#endif
