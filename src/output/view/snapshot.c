// Saving what the window shows, without its keys and clocks.
#include "base/error.h"
#include "output/picture/picture.h"
#include "output/view/viewer.h"
#include "scene/words.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MOST_STEM_BYTES = 200 };

// Creates the first of NAME-1.png, NAME-2.png and so on that does not exist.
static bool claim_path(const char *scene_name, char *path, size_t size, carom_error *error) {
    const char *name = base_name(scene_name);
    const char *extension = strrchr(name, '.');
    size_t length = extension && extension > name ? (size_t)(extension - name) : strlen(name);
    for (long number = 1;; number++) {
        snprintf(path, size, "%.*s-%ld.png", (int)lesser((double)length, MOST_STEM_BYTES), name,
                 number);
        int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0) {
            close(file);
            return true;
        }
        if (errno != EEXIST) {
            return report(error, CAROM_FAILED, "cannot write %s: %s", path, strerror(errno));
        }
    }
}

bool save_snapshot(viewer *viewer, char *path, size_t size, carom_error *error) {
    if (!claim_path(viewer->name, path, size, error)) {
        return false;
    }
    page whole = viewer->state->page;
    canvas shown = window_canvas(viewer->window);
    page_arrange(&whole, shown, canvas_body(shown));
    figure_begin(&viewer->figure, shown);
    page_draw(&viewer->figure, &whole, viewer->live.run.recorder, viewer->live.run.simulation);
    output_set files = {.progress = &viewer->options.progress};
    output_file *file = figure_end(&viewer->figure, error)
                            ? output_set_add(&files, path, STILL_FORMATS, error)
                            : NULL;
    bool is_saved =
        output_set_close(&files, file && picture_write_figure(file, &viewer->figure, error), error);
    if (!is_saved) {
        unlink(path);
    }
    return is_saved;
}
