#include "output/file.h"

#include "base/progress.h"
#include "output/descriptor.h"
#include "output/process.h"
#include "output/target.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_SIZE = 1 << 16 };

typedef struct output {
    output_file file; // first, so that each converts to the other
    target place;
    bool has_bytes;
    char buffer[BUFFER_SIZE];
    char name[];
} output;

static const char *const extensions[] = {
    [FORMAT_CSV] = ".csv",    [FORMAT_PNG] = ".png", [FORMAT_SVG] = ".svg", [FORMAT_PDF] = ".pdf",
    [FORMAT_GNUPLOT] = ".gp", [FORMAT_GIF] = ".gif", [FORMAT_MP4] = ".mp4", [FORMAT_HTML] = ".html",
    [FORMAT_YAML] = ".yaml",  [FORMAT_YML] = ".yml",
};

enum { FORMAT_COUNT = sizeof extensions / sizeof *extensions };

static output *output_at(const output_set *set, size_t index) {
    return (output *)set->files.items[index];
}

bool output_set_protect_file(output_set *set, const char *path, carom_error *error) {
    if (!list_reserve(set->inputs, 1)) {
        return out_of_memory(error);
    }
    struct stat *input = &set->inputs.items[set->inputs.count];
    set->inputs.count += path && stat(path, input) == 0 && S_ISREG(input->st_mode);
    return true;
}

bool output_set_protect(output_set *set, const carom_scene *scene, carom_error *error) {
    carom_scene_facts facts = carom_scene_describe(scene);
    bool ok = true;
    for (size_t i = 0; ok && i < facts.file_count; i++) {
        ok = output_set_protect_file(set, facts.files[i], error);
    }
    return ok;
}

static bool has_extension(const char *path, int format) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extensions[format]) == 0;
}

output_format output_format_of(const char *path) {
    for (int format = 0; format < FORMAT_COUNT; format++) {
        if (has_extension(path, format)) {
            return (output_format)format;
        }
    }
    return FORMAT_CSV;
}

static bool choose_format(output *out, unsigned formats, carom_error *error) {
    out->file.format = output_format_of(out->name);
    bool is_known = has_extension(out->name, out->file.format);
    if (!is_known && formats == SCENE_FORMATS) {
        out->file.format = FORMAT_YAML;
    }
    if ((is_known || out->place.is_stream) && formats & 1U << out->file.format) {
        return true;
    }
    char choices[FORMAT_COUNT * sizeof " or .csv"] = "";
    char *end = choices;
    for (int format = 0; format < FORMAT_COUNT; format++) {
        if (formats & 1U << format) {
            end = stpcpy(end, end == choices ? "" : formats >> format == 1 ? " or " : ", ");
            end = stpcpy(end, extensions[format]);
        }
    }
    return report(error, CAROM_BAD_INPUT, "%s: this output's name must end in %s", out->name,
                  choices);
}

static bool is_null_device(const struct stat *status) {
    struct stat null;
    return S_ISCHR(status->st_mode) && stat("/dev/null", &null) == 0 &&
           status->st_rdev == null.st_rdev;
}

static const output_file *file_going_to(const output_set *set, const target *place) {
    for (size_t i = 0; i < set->files.count; i++) {
        if (targets_are_same(&output_at(set, i)->place, place)) {
            return set->files.items[i];
        }
    }
    return NULL;
}

static bool check_unshared(const output_set *set, const output *out, carom_error *error) {
    for (size_t i = 0; i < set->inputs.count; i++) {
        if (is_same_node(&set->inputs.items[i], &out->place.status)) {
            return report(error, CAROM_BAD_INPUT, "cannot write %s: it is an input of the scene",
                          out->file.name);
        }
    }
    return !file_going_to(set, &out->place) || is_null_device(&out->place.status) ||
           report(error, CAROM_BAD_INPUT, "two outputs would both go to %s", out->file.name);
}

static bool check_programs(output_format format, carom_error *error) {
    bool is_drawn = format != FORMAT_GNUPLOT && (STILL_FORMATS | FILM_FORMATS) >> format & 1;
    return (!is_drawn || program_check(PROGRAM_GNUPLOT, error)) &&
           (format != FORMAT_MP4 || program_check(PROGRAM_FFMPEG, error));
}

bool output_set_spare(const output_set *set, const char *path, carom_error *error) {
    if (!path) {
        return true;
    }
    target place;
    const output_file *file = target_find(&place, path) ? file_going_to(set, &place) : NULL;
    target_close(&place);
    return !file || report(error, CAROM_BAD_INPUT,
                           "an output and the checkpoint would both go to %s", file->name);
}

static ssize_t write_bytes(void *cookie, const char *bytes, size_t size) {
    output *out = cookie;
    size_t done = 0;
    while (done < size && !out->file.failure) {
        if (out->place.is_stream && !tell_progress(out->file.progress, NULL, 0, NULL)) {
            out->file.failure = EINTR;
            break;
        }
        ssize_t written = write_without_signals(out->place.descriptor, bytes + done, size - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){out->place.descriptor, POLLOUT, 0}, 1, POLL_MS);
        } else if (errno != EINTR) {
            out->file.failure = errno;
        }
    }
    out->has_bytes |= done > 0;
    errno = out->file.failure;
    return (ssize_t)done;
}

static bool open_stream(output *out, carom_error *error) {
    while (!target_open(&out->place)) {
        if (errno != ENXIO || !S_ISFIFO(out->place.status.st_mode)) {
            return cannot_write(&out->file, CAROM_BAD_INPUT, errno, error);
        }
        if (!tell_progress(out->file.progress, "waiting for a reader", 0, error)) {
            return false;
        }
        poll(NULL, 0, POLL_MS);
    }
    out->file.stream = fopencookie(out, "w", (cookie_io_functions_t){.write = write_bytes});
    if (!out->file.stream) {
        return out_of_memory(error);
    }
    setvbuf(out->file.stream, out->buffer, _IOFBF, sizeof out->buffer);
    return true;
}

static void discard(output *out) {
    if (out->file.stream) {
        out->file.failure = ECANCELED; // so that closing writes nothing more
        fclose(out->file.stream);
    }
    target_close(&out->place);
    free(out);
}

output_file *output_set_add(output_set *set, const char *path, unsigned formats,
                            carom_error *error) {
    if (!path || !*path) {
        set_error(error, CAROM_BAD_INPUT, "an output's name is empty");
        return NULL;
    }
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a list of pointers
    output *out = list_reserve(set->files, 1) ? malloc(sizeof *out + strlen(path) + 1) : NULL;
    if (!out) {
        out_of_memory(error);
        return NULL;
    }
    memset(out, 0, offsetof(output, buffer));
    memcpy(out->name, path, strlen(path) + 1);
    out->file.name = strcmp(path, "-") == 0 ? "standard output" : out->name;
    out->file.progress = set->progress;
    bool found =
        target_find(&out->place, path) || cannot_write(&out->file, CAROM_BAD_INPUT, errno, error);
    if (!found || !check_unshared(set, out, error) || !choose_format(out, formats, error) ||
        !check_programs(out->file.format, error) || !open_stream(out, error)) {
        discard(out);
        return NULL;
    }
    return set->files.items[set->files.count++] = &out->file;
}

bool output_set_add_all(output_set *set, const char *const *paths, size_t count, unsigned formats,
                        carom_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = output_set_add(set, paths ? paths[i] : NULL, formats, error);
    }
    return ok;
}

static bool on_each_target(output_set *set, bool (*step)(target *place), carom_error *error) {
    for (size_t i = 0; i < set->files.count; i++) {
        if (!step(&output_at(set, i)->place)) {
            return cannot_write(set->files.items[i], CAROM_FAILED, errno, error);
        }
    }
    return true;
}

static bool flush_whole(output *out, carom_error *error) {
    fflush(out->file.stream);
    return output_check(&out->file, error) &&
           (out->has_bytes ||
            report(error, CAROM_FAILED, "nothing was drawn for %s", out->file.name));
}

bool output_set_close(output_set *set, bool has_succeeded, carom_error *error) {
    bool ok = has_succeeded;
    for (size_t i = 0; i < set->files.count; i++) {
        if (ok) {
            ok = flush_whole(output_at(set, i), error);
        } else if (set->files.items[i]->failure != EINTR) {
            output_check(set->files.items[i], error);
        }
    }
    ok = ok && (set->files.count == 0 || tell_progress(set->progress, NULL, 0, error)) &&
         on_each_target(set, target_seal, error) && on_each_target(set, target_replace, error);
    for (size_t i = 0; i < set->files.count; i++) {
        discard(output_at(set, i));
    }
    free(set->files.items);
    free(set->inputs.items);
    return ok;
}
