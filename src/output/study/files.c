#include "output/study/files.h"

#include "base/error.h"
#include "output/picture/picture.h"

#include <stdlib.h>

bool study_files_add(study_files *files, const char *const *paths, size_t count, unsigned formats,
                     carom_error *error) {
    files->items = calloc(count + 1, sizeof(output_file *));
    if (!files->items) {
        return out_of_memory(error);
    }
    for (; files->count < count; files->count++) {
        output_file *file = output_set_add(files->set, paths[files->count], formats, error);
        if (!file || (file->format != FORMAT_CSV && !picture_check(file, error))) {
            return false;
        }
        files->items[files->count] = file;
    }
    return true;
}

void study_files_close(study_files *files) {
    output_set_destroy(files->set);
    free(files->items);
    *files = (study_files){0};
}
