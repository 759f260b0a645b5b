#include "output/study/scene_folder.h"

#include "base/error.h"
#include "output/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool prepare_folder(const char *folder, size_t *old_length, carom_error *error) {
    char *inside;
    if (!*folder) {
        return report(error, CAROM_BAD_INPUT, "the name of the folder to save in is empty");
    }
    if (asprintf(&inside, "%s/", folder) < 0) {
        return out_of_memory(error);
    }
    bool ok = true;
    *old_length = 0;
    for (char *slash = strchr(inside + 1, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool is_new = mkdir(inside, 0777) == 0;
        ok = is_new || errno == EEXIST;
        bool is_old = ok && !is_new && slash[-1] != '/';
        *old_length = is_old ? (size_t)(slash - inside) : *old_length;
        *slash = '/';
    }
    ok = (ok && access(inside, W_OK | X_OK) == 0) ||
         report(error, CAROM_BAD_INPUT, "cannot save in %s: %s", folder, strerror(errno));
    free(inside);
    return ok;
}

void remove_new_folders(const char *folder, size_t old_length) {
    char *path = strdup(folder);
    for (size_t end = strlen(folder); path && end > old_length; end--) {
        if (path[end] == '/' || path[end] == '\0') {
            path[end] = '\0';
            rmdir(path);
        }
    }
    free(path);
}

bool save_scene(const char *folder, const saved_scene *saved, const carom_progress *progress,
                char **path, carom_error *error) {
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    if (asprintf(path, "%s%s%s.yaml", folder, slash, saved->name) < 0) {
        *path = NULL;
        return out_of_memory(error);
    }
    char *text = carom_draft_text(saved->draft, error);
    output_set *set = text ? output_set_create(progress, error) : NULL;
    output_file *file = set && output_set_protect(set, saved->source, error)
                            ? output_set_add(set, *path, 0, error)
                            : NULL;
    if (file) {
        fprintf(file->stream, "# %s\n%s", saved->comment, text);
    }
    bool is_saved = file && output_set_commit(set, error);
    output_set_destroy(set);
    free(text);
    return is_saved;
}
