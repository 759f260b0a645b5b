// The folder of scene files that a study saves.
#ifndef OUTPUT_STUDY_SCENE_FOLDER_H
#define OUTPUT_STUDY_SCENE_FOLDER_H

#include <carom/progress.h>
#include <carom/scene.h>

typedef struct scene_folder {
    const char *path;  // NULL for none
    size_t old_length; // of the part of the path that was there before
} scene_folder;

// Makes the folder if need be, and checks that it can take files. `path` may be NULL. Call it
// before other outputs are added, so that they can go into it.
bool scene_folder_open(scene_folder *folder, const char *path, carom_error *error);

// After a failure: removes the folders that it made, if they are still empty.
void scene_folder_undo(const scene_folder *folder);

typedef struct saved_scene {
    const carom_draft *draft;
    const carom_scene *source; // whose files it must not replace
    char name[64];             // without the extension
} saved_scene;

// Writes one file, whole, under a line of comment. The caller frees `path` either way.
__attribute__((format(printf, 6, 7))) bool save_scene(const scene_folder *folder,
                                                      const saved_scene *saved,
                                                      const carom_progress *progress, char **path,
                                                      carom_error *error, const char *comment, ...);

#endif
