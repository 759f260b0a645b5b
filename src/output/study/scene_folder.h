// The folder of scene files that a study saves.
#ifndef OUTPUT_STUDY_SCENE_FOLDER_H
#define OUTPUT_STUDY_SCENE_FOLDER_H

#include <carom/progress.h>
#include <carom/scene.h>

// Makes the folder if need be, and checks that it can take files. `old_length` gets the length of
// the part of its path that was there before.
bool prepare_folder(const char *folder, size_t *old_length, carom_error *error);

// Removes those that it made, if they are still empty.
void remove_new_folders(const char *folder, size_t old_length);

typedef struct saved_scene {
    const carom_draft *draft;
    const carom_scene *source; // whose files it must not replace
    char name[64];             // without the extension
    char comment[160];         // one line
} saved_scene;

// Writes one file, whole. The caller frees `path` either way.
bool save_scene(const char *folder, const saved_scene *saved, const carom_progress *progress,
                char **path, carom_error *error);

#endif
