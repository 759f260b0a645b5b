// The sinks that turn a run into a file.
#ifndef OUTPUT_SINK_H
#define OUTPUT_SINK_H

#include "output/file.h"
#include "study/camera.h"
#include "study/run/run.h"

#define TRAJECTORY_COLUMNS "t,ball,x,y,vx,vy,energy\n"

// Each makes the quick checks (programs, limits), so that no mistake is found after a long run.
// The file outlives the sink.
bool add_event_table(scene_run *run, output_file *file, carom_error *error);
bool add_picture(scene_run *run, output_file *file, carom_error *error); // a still or a film
bool add_section(scene_run *run, output_file *file, carom_error *error); // a table or a still

bool add_saved_scene(scene_run *run, output_file *file,
                     carom_error *error); // see carom_draft_continue

// The browser page, opened on the run's draft. It is written at once.
bool write_web_page(const scene_run *run, output_file *file, carom_error *error);

typedef struct trajectory_table {
    output_file *file;
    const char
        *run_name; // for runs that share a table: its first column, under the caller's header
    camera view;   // add_trajectory opens it, and the run closes it
    unfolding *unfolding; // likewise
} trajectory_table;

// The table outlives the sink.
bool add_trajectory(scene_run *run, trajectory_table *table, carom_error *error);

#endif
