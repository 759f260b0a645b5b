// The files that one command writes. Each is written beside its target, under no name where the
// file system allows, and all take their targets' places together once all are finished. Devices,
// FIFOs and "-" (standard output) cannot be replaced, so they are written as the work goes.
#ifndef OUTPUT_FILE_H
#define OUTPUT_FILE_H

#include "base/error.h"

#include <carom/progress.h>
#include <carom/scene.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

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
} output_file;

typedef struct output_set output_set;

// `progress` may be NULL; it can end a wait for a slow reader, and must outlive the set.
output_set *output_set_create(const carom_progress *progress, carom_error *error);

// Declares the files of a scene as inputs, before any output is added.
bool output_set_protect_file(output_set *set, const char *path, carom_error *error);
bool output_set_protect(output_set *set, const carom_scene *scene, carom_error *error);

// Refuses a checkpoint's path, which may be NULL, if one of the outputs added so far goes there.
bool output_set_spare(const output_set *set, const char *path, carom_error *error);

// Call it before the work starts. It refuses a path that cannot be written, is an input or is
// already in the set, and an extension (in any letter case) outside `formats`. "-", and a device
// or FIFO without a known extension, are CSV. With no `formats` any name will do. A symbolic link
// is followed, and a replaced file keeps its permissions. The result belongs to the set.
output_file *output_set_add(output_set *set, const char *path, unsigned formats,
                            carom_error *error);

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

// Finishes every file and, only if all are whole, puts them in place.
bool output_set_commit(output_set *set, carom_error *error);

// Leaves no trace of what was not committed. `set` may be NULL.
void output_set_destroy(output_set *set);

// A descriptor of a nameless file in the temporary folder, which the caller closes; -1 on failure.
int open_scratch_file(carom_error *error);

// Appends the whole of a scratch file to an output.
bool output_copy(output_file *file, int scratch, carom_error *error);

#endif
