// Noticing that one of a scene's files has been saved.
#ifndef OUTPUT_VIEW_FILE_WATCH_H
#define OUTPUT_VIEW_FILE_WATCH_H

#include "scene/scene.h"

// The members are hashes: of the files' names, and of their states.
typedef struct file_watch {
    uint64_t names, loaded, seen;
    double seen_since;
} file_watch;

// True once for each change, when it has settled: an editor may empty a file before it fills it.
// The first call with a list of files only notes how they stand. `now` is in seconds.
bool watch_sees_change(file_watch *watch, const carom_scene *scene, double now);

#endif
