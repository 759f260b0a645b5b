// The files that one command writes. Each is written beside its target, under no name where the
// file system allows, and all take their targets' places together once all are finished. Devices,
// FIFOs and "-" (standard output) cannot be replaced, so they are written as the work goes.
#ifndef OUTPUT_FILE_H
#define OUTPUT_FILE_H

#include "base/error.h"
#include "base/list.h"

#include <carom/progress.h>
#include <carom/scene.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef enum output_format {
    FORMAT_CSV,
    FORMAT_PNG,
    FORMAT_SVG,
    FORMAT_PDF,
    FORMAT_GNUPLOT,
    FORMAT_GIF,
    FORMAT_MP4,
    FORMAT_HTML,
    FORMAT_YAML,
    FORMAT_YML,
} output_format;

// Sets of formats.
enum {
    TABLE_FORMATS = 1 << FORMAT_CSV,
    STILL_FORMATS = 1 << FORMAT_PNG | 1 << FORMAT_SVG | 1 << FORMAT_PDF | 1 << FORMAT_GNUPLOT,
    FILM_FORMATS = 1 << FORMAT_GIF | 1 << FORMAT_MP4,
    PAGE_FORMATS = 1 << FORMAT_HTML,
    SCENE_FORMATS = 1 << FORMAT_YAML | 1 << FORMAT_YML,
};

// By its extension, in any letter case; FORMAT_CSV if that is unknown.
output_format output_format_of(const char *path);

typedef struct output_file {
    const char *name; // for messages
    output_format format;
    // Locale and seeking aside, an ordinary stream. A failed write raises no signal and is
    // remembered, so writers need not check each one. The set closes it.
    FILE *stream;
    int failure; // the errno of the first failed write; EINTR if it was told to stop
    const carom_progress *progress; // its set's
} output_file;

// It starts zeroed but for `progress`, which may be NULL and can end a wait for a slow reader.
typedef struct output_set {
    const carom_progress *progress;
    LIST_OF(output_file *) files; // in the order added
    LIST_OF(struct stat) inputs;
} output_set;

// These declare inputs, before any output is added: one file, which may be NULL, or a scene's.
bool output_set_protect_file(output_set *set, const char *path, carom_error *error);
bool output_set_protect(output_set *set, const carom_scene *scene, carom_error *error);

// Refuses a checkpoint's path, which may be NULL, if one of the outputs added so far goes there.
bool output_set_spare(const output_set *set, const char *path, carom_error *error);

// Call it before the work starts. It refuses a path that cannot be written, is an input or is
// already in the set, an extension (in any letter case) outside `formats`, and a format whose
// programs are missing. "-", and a device or FIFO without a known extension, are CSV. A symbolic
// link is followed, and a replaced file keeps its permissions. The result belongs to the set.
output_file *output_set_add(output_set *set, const char *path, unsigned formats,
                            carom_error *error);
bool output_set_add_all(output_set *set, const char *const *paths, size_t count, unsigned formats,
                        carom_error *error);

// For an option: a NULL path leaves `file` as it is.
static inline bool output_set_add_if(output_set *set, const char *path, unsigned formats,
                                     output_file **file, carom_error *error) {
    return !path || (*file = output_set_add(set, path, formats, error));
}

static inline bool cannot_write(const output_file *file, carom_status status, int cause,
                                carom_error *error) {
    return cause == EINTR
               ? report(error, CAROM_INTERRUPTED, "interrupted")
               : report(error, status, "cannot write %s: %s", file->name, strerror(cause));
}

// False if a write has failed. It is cheap: long writers call it often, to stop early.
static inline bool output_check(const output_file *file, carom_error *error) {
    return !file->failure || cannot_write(file, CAROM_FAILED, file->failure, error);
}

// If the work has succeeded and every file is whole, puts them all in place and gives true.
// Otherwise it leaves no trace, and a failed write becomes the error, as the cause of the rest.
bool output_set_close(output_set *set, bool has_succeeded, carom_error *error);

#endif
