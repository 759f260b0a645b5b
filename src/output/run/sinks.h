// The sinks that turn a run into a file.
#ifndef OUTPUT_RUN_SINKS_H
#define OUTPUT_RUN_SINKS_H

#include "output/file.h"
#include "study/run/run.h"

#define TRAJECTORY_COLUMNS "t,ball,x,y,vx,vy,energy\n"

// Each makes its quick checks, so that no mistake is found after a long run. Runs that share a
// trajectory table each have a `run_name`, for a first column, and the caller writes the header.
bool add_trajectory(scene_run *run, output_file *file, const char *run_name, carom_error *error);
bool add_event_table(scene_run *run, output_file *file, carom_error *error);
bool add_picture(scene_run *run, output_file *file, carom_error *error); // a still or a film
bool add_saved_scene(scene_run *run, output_file *file, carom_error *error);
// With no `file`, the rows go to the options' receiver.
bool add_section(scene_run *run, output_file *file, carom_error *error);

// The browser page, opened on the run's draft. It is written at once.
bool write_web_page(const scene_run *run, output_file *file, carom_error *error);

#endif
