// A run's summary, for people.
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include <carom/carom.h>

// Starts a line of a summary.
void print_heading(FILE *stream, const char *heading);
void print_stiffness(FILE *stream, double stiffness, const char *reason);

// Lines for one orbit, or for the mean of several.
void print_spectrum(FILE *stream, const double *spectrum, int count, bool is_mean);
void print_chaos(FILE *stream, double share, bool is_mean);

void print_summary(FILE *stream, const carom_scene *scene, const carom_run_result *result);

#endif
