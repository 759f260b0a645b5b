#include "output/study/scene_folder.h"

#include "base/c_locale.h"
#include "output/file.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool scene_folder_open(scene_folder *folder, const char *path, carom_error *error) {
    char *inside;
    if (!path || !*path) {
        return !path ||
               report(error, CAROM_BAD_INPUT, "the name of the folder to save in is empty");
    }
    if (asprintf(&inside, "%s/", path) < 0) {
        return out_of_memory(error);
    }
    bool ok = true;
    *folder = (scene_folder){path, 0};
    for (char *slash = strchr(inside + 1, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool is_new = mkdir(inside, 0777) == 0;
        ok = is_new || errno == EEXIST;
        bool is_old = ok && !is_new && slash[-1] != '/';
        folder->old_length = is_old ? (size_t)(slash - inside) : folder->old_length;
        *slash = '/';
    }
    ok = (ok && access(inside, W_OK | X_OK) == 0) ||
         report(error, CAROM_BAD_INPUT, "cannot save in %s: %s", path, strerror(errno));
    free(inside);
    return ok;
}

void scene_folder_undo(const scene_folder *folder) {
    char *path = folder->path ? strdup(folder->path) : NULL;
    for (size_t end = path ? strlen(path) : 0; end > folder->old_length; end--) {
        if (path[end] == '/' || path[end] == '\0') {
            path[end] = '\0';
            rmdir(path);
        }
    }
    free(path);
}

bool save_scene(const scene_folder *folder, const saved_scene *saved,
                const carom_progress *progress, char **path, carom_error *error,
                const char *comment, ...) {
    const char *slash = folder->path[strlen(folder->path) - 1] == '/' ? "" : "/";
    if (asprintf(path, "%s%s%s.yaml", folder->path, slash, saved->name) < 0) {
        *path = NULL;
        return out_of_memory(error);
    }
    char *text = carom_draft_text(saved->draft, error);
    output_set set = {.progress = progress};
    output_file *file = text && output_set_protect(&set, saved->source, error)
                            ? output_set_add(&set, *path, SCENE_FORMATS, error)
                            : NULL;
    if (file) {
        va_list arguments;
        va_start(arguments, comment);
        locale_t callers = c_locale_enter();
        vfprintf(file->stream, comment, arguments);
        c_locale_leave(callers);
        va_end(arguments);
        fprintf(file->stream, "\n%s", text);
    }
    free(text);
    return output_set_close(&set, file, error);
}
