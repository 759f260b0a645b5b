#include "output/file.h"

#include "base/progress.h"
#include "output/descriptor.h"
#include "output/target.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUFFER_SIZE = 1 << 16 };

typedef struct output {
    output_file file; // first, so that each converts to the other
    struct output *next;
    const carom_progress *progress;
    target place;
    bool has_bytes;
    bool may_be_empty;
    char buffer[BUFFER_SIZE];
    char name[];
} output;

struct output_set {
    const carom_progress *progress;
    output *first;
    struct stat *inputs;
    size_t input_count;
};

static const char *const extensions[] = {
    [FORMAT_CSV] = ".csv",    [FORMAT_PNG] = ".png", [FORMAT_SVG] = ".svg", [FORMAT_PDF] = ".pdf",
    [FORMAT_GNUPLOT] = ".gp", [FORMAT_GIF] = ".gif", [FORMAT_MP4] = ".mp4", [FORMAT_HTML] = ".html",
    [FORMAT_YAML] = ".yaml",  [FORMAT_YML] = ".yml",
};

enum { FORMAT_COUNT = sizeof extensions / sizeof *extensions };

output_set *output_set_create(const carom_progress *progress, carom_error *error) {
    output_set *set = calloc(1, sizeof *set);
    if (!set) {
        out_of_memory(error);
        return NULL;
    }
    set->progress = progress;
    return set;
}

bool output_set_protect_file(output_set *set, const char *path, carom_error *error) {
    struct stat *inputs = reallocarray(set->inputs, set->input_count + 1, sizeof *inputs);
    if (!inputs) {
        return out_of_memory(error);
    }
    set->inputs = inputs;
    struct stat *input = &inputs[set->input_count];
    set->input_count += stat(path, input) == 0 && S_ISREG(input->st_mode);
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
    if (!formats || ((is_known || out->place.is_stream) && formats & 1U << out->file.format)) {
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

static bool check_unshared(const output_set *set, const output *out, carom_error *error) {
    for (size_t i = 0; i < set->input_count; i++) {
        if (is_same_node(&set->inputs[i], &out->place.status)) {
            return report(error, CAROM_BAD_INPUT, "cannot write %s: it is an input of the scene",
                          out->file.name);
        }
    }
    for (const output *other = set->first; other; other = other->next) {
        if (targets_are_same(&other->place, &out->place) && !is_null_device(&out->place.status)) {
            return report(error, CAROM_BAD_INPUT, "two outputs would both go to %s",
                          out->file.name);
        }
    }
    return true;
}

bool output_set_spare(const output_set *set, const char *path, carom_error *error) {
    if (!path) {
        return true;
    }
    target place;
    bool is_found = target_find(&place, path);
    const output *out = set->first;
    while (out && !(is_found && targets_are_same(&out->place, &place))) {
        out = out->next;
    }
    target_close(&place);
    return !out || report(error, CAROM_BAD_INPUT,
                          "an output and the checkpoint would both go to %s", out->file.name);
}

static ssize_t write_bytes(void *cookie, const char *bytes, size_t size) {
    output *out = cookie;
    size_t done = 0;
    while (done < size && !out->file.failure) {
        if (out->place.is_stream && !tell_progress(out->progress, NULL, 0, NULL)) {
            out->file.failure = EINTR;
            break;
        }
        ssize_t written = write_without_signals(out->place.descriptor, bytes + done, size - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){out->place.descriptor, POLLOUT, 0}, 1, PATIENCE_MS);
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
        if (!tell_progress(out->progress, "waiting for a reader", 0, error)) {
            return false;
        }
        poll(NULL, 0, PATIENCE_MS);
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
    output *out = malloc(sizeof *out + strlen(path) + 1);
    if (!out) {
        out_of_memory(error);
        return NULL;
    }
    memset(out, 0, offsetof(output, buffer));
    memcpy(out->name, path, strlen(path) + 1);
    out->file.name = strcmp(path, "-") == 0 ? "standard output" : out->name;
    out->progress = set->progress;
    out->may_be_empty = !formats;
    bool found =
        target_find(&out->place, path) || cannot_write(&out->file, CAROM_BAD_INPUT, errno, error);
    if (!found || !check_unshared(set, out, error) || !choose_format(out, formats, error) ||
        !open_stream(out, error)) {
        discard(out);
        return NULL;
    }
    out->next = set->first;
    set->first = out;
    return &out->file;
}

bool output_set_commit(output_set *set, carom_error *error) {
    for (output *out = set->first; out; out = out->next) {
        fflush(out->file.stream);
        if (!output_check(&out->file, error)) {
            return false;
        }
        if (!out->has_bytes && !out->may_be_empty) {
            return report(error, CAROM_FAILED, "nothing was drawn for %s", out->file.name);
        }
    }
    if (set->first && !tell_progress(set->progress, NULL, 0, error)) {
        return false;
    }
    for (output *out = set->first; out; out = out->next) {
        if (!target_seal(&out->place)) {
            return cannot_write(&out->file, CAROM_FAILED, errno, error);
        }
    }
    for (output *out = set->first; out; out = out->next) {
        if (!target_replace(&out->place)) {
            return cannot_write(&out->file, CAROM_FAILED, errno, error);
        }
    }
    return true;
}

void output_set_destroy(output_set *set) {
    if (!set) {
        return;
    }
    while (set->first) {
        output *out = set->first;
        set->first = out->next;
        discard(out);
    }
    free(set->inputs);
    free(set);
}

int open_scratch_file(carom_error *error) {
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/carom-XXXXXX", folder && *folder ? folder : P_tmpdir);
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0) {
        set_error(error, CAROM_FAILED, "cannot make the temporary file %s: %s", path,
                  strerror(errno));
    } else {
        unlink(path);
    }
    return descriptor;
}

bool output_copy(output_file *file, int scratch, carom_error *error) {
    char bytes[BUFSIZ];
    ssize_t size;
    for (off_t at = 0; (size = pread(scratch, bytes, sizeof bytes, at)) > 0; at += size) {
        fwrite(bytes, 1, (size_t)size, file->stream);
    }
    if (size < 0) {
        return report(error, CAROM_FAILED, "cannot read a temporary file: %s", strerror(errno));
    }
    return output_check(file, error);
}
