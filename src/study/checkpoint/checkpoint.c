// A header, two places for the totals, and the results. A save writes only where the header does
// not point, and then the header in one call, so a kill at any moment leaves the last save whole.
#include "study/checkpoint/checkpoint.h"

#include "base/clock.h"
#include "base/progress.h"
#include "study/share.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "carom checkpoint"

enum { VERSION = 1, HEADER_SIZE = 104, USUAL_INTERVAL = 60 };

typedef struct checkpoint_header {
    uint64_t version, scene, options;
    uint64_t done;
    uint64_t totals_size, totals_hash, results_size, results_hash;
    bool uses_second; // place for the totals
    bool is_closed;   // both places hold the same, and nothing follows the results
} checkpoint_header;

struct checkpoint {
    const shared_work *job;
    const checkpoint_plan *plan;
    FILE *stream;
    checkpoint_header saved;
    int64_t done;
    record results;
    double next_save;
};

// Gives whether the magic words are there. A wrong hash makes the record fail.
static bool record_header(record *data, checkpoint_header *header) {
    char magic[] = MAGIC;
    record_bytes(data, magic, strlen(MAGIC));
    uint64_t *words[] = {&header->version,      &header->scene,       &header->options,
                         &header->done,         &header->totals_size, &header->totals_hash,
                         &header->results_size, &header->results_hash};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        record_word(data, words[i]);
    }
    record_flag(data, &header->uses_second);
    record_flag(data, &header->is_closed);
    uint64_t hash = data->hash, stored = hash;
    record_word(data, &stored);
    data->has_failed |= stored != hash;
    return strcmp(magic, MAGIC) == 0;
}

// Places 0 and 1 hold the totals, and the results follow as place 2.
static uint64_t offset_of(const checkpoint *file, int place) {
    return HEADER_SIZE + place * file->saved.totals_size;
}

static record record_at(const checkpoint *file, uint64_t offset, bool is_reading) {
    record data = record_on(file->stream, is_reading);
    data.has_failed = fseeko(file->stream, (off_t)offset, SEEK_SET) != 0;
    return data;
}

static bool reaches_disk(const checkpoint *file, const record *data) {
    return !data->has_failed && fflush(file->stream) == 0 && fsync(fileno(file->stream)) == 0;
}

static bool cannot_write(checkpoint *file, carom_error *error) {
    file->results.has_failed = true;
    return report(error, CAROM_FAILED, "cannot write %s: %s", file->plan->path, strerror(errno));
}

// Leaves the stream where the next result goes.
static bool commit(checkpoint *file, checkpoint_header header, carom_error *error) {
    record data = record_at(file, 0, false);
    record_header(&data, &header);
    file->saved = header;
    file->next_save =
        clock_seconds() + (file->plan->interval > 0 ? file->plan->interval : USUAL_INTERVAL);
    return (reaches_disk(file, &data) &&
            !record_at(file, offset_of(file, 2) + header.results_size, false).has_failed) ||
           cannot_write(file, error);
}

static record pass_totals(const checkpoint *file, bool is_second, bool is_reading) {
    record data = record_at(file, offset_of(file, is_second), is_reading);
    if (file->plan->totals) {
        file->plan->totals(file->job->context, &data);
    }
    record_fill(&data, file->saved.totals_size);
    return data;
}

static bool save(checkpoint *file, bool closes, carom_error *error) {
    checkpoint_header next = file->saved;
    next.uses_second = !next.uses_second;
    record totals = pass_totals(file, next.uses_second, false);
    next.done = (uint64_t)file->done;
    next.totals_hash = totals.hash;
    next.results_size = file->results.size;
    next.results_hash = file->results.hash;
    next.is_closed = closes;
    return !file->results.has_failed && reaches_disk(file, &totals) ? commit(file, next, error)
                                                                    : cannot_write(file, error);
}

static checkpoint_header header_for(const shared_work *job) {
    const checkpoint_plan *plan = &job->checkpoint;
    record scene = record_on(NULL, false), options = scene, totals = scene, results = scene;
    record_draft(&scene, plan->draft);
    record_setting(&options, (double)job->item_count);
    plan->options(job->context, &options);
    if (plan->totals) {
        plan->totals(job->context, &totals);
        totals.size += sizeof(carom_error){0}.message;
    }
    return (checkpoint_header){.version = VERSION,
                               .scene = scene.hash,
                               .options = options.hash,
                               .totals_size = totals.size,
                               .results_hash = results.hash};
}

static bool refuse(const checkpoint *file, const char *cause, carom_error *error) {
    return report(error, CAROM_BAD_INPUT, "%s %s, and is left as it is; name another checkpoint",
                  file->plan->path, cause);
}

static bool holds(const checkpoint *file, int place, uint64_t size, uint64_t hash) {
    record data = record_at(file, offset_of(file, place), true);
    record_fill(&data, size);
    return !data.has_failed && data.hash == hash;
}

static bool is_whole(const checkpoint *file, uint64_t file_size) {
    const checkpoint_header *saved = &file->saved;
    bool ok = saved->done <= (uint64_t)file->job->item_count &&
              holds(file, 2, saved->results_size, saved->results_hash) &&
              (!saved->is_closed || file_size == offset_of(file, 2) + saved->results_size);
    for (int place = 0; ok && place < 2; place++) {
        bool counts = saved->is_closed || (saved->done > 0 && place == saved->uses_second);
        ok = !counts || holds(file, place, saved->totals_size, saved->totals_hash);
    }
    return ok;
}

// Why the file cannot serve, or NULL.
static const char *fault_of(checkpoint *file, uint64_t file_size) {
    checkpoint_header wanted = file->saved;
    const checkpoint_header *saved = &file->saved;
    record data = record_at(file, 0, true);
    return !record_header(&data, &file->saved) ? "is not a checkpoint"
           : saved->version > VERSION          ? "is from a later release of Carom, or damaged"
           : data.has_failed                   ? "is damaged"
           : saved->scene != wanted.scene      ? "is the checkpoint of another scene"
           : saved->options != wanted.options
               ? "is the checkpoint of another command, or of other options"
           : saved->totals_size != wanted.totals_size || !is_whole(file, file_size) ? "is damaged"
                                                                                    : NULL;
}

static bool restore(checkpoint *file, carom_error *error) {
    const shared_work *job = file->job;
    record *data = &file->results;
    *data = record_at(file, offset_of(file, 2), true);
    file->done = (int64_t)file->saved.done;
    void *result = malloc(job->result_size);
    bool ok = result || out_of_memory(error);
    for (int64_t item = 0; ok && file->plan->result && item < file->done; item++) {
        file->plan->result(job->context, item, memset(result, 0, job->result_size), data);
        ok = (!data->has_failed || refuse(file, "is damaged", error)) &&
             job->deliver(job->context, item, result, error) &&
             tell_progress(job->progress, "resuming", (double)item / (double)file->done, error);
    }
    free(result);
    data->is_reading = false;
    return ok && ((data->size == file->saved.results_size &&
                   (!file->done || !pass_totals(file, file->saved.uses_second, true).has_failed)) ||
                  refuse(file, "is damaged", error));
}

static bool take_up(checkpoint *file, carom_error *error) {
    int descriptor = fileno(file->stream);
    // Some file systems have no locks.
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return refuse(file, "is in use by another job", error);
    }
    struct stat status;
    file->saved = header_for(file->job);
    const char *fault = fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)
                            ? "is not an ordinary file"
                        : status.st_size > 0 ? fault_of(file, (uint64_t)status.st_size)
                                             : NULL;
    file->saved.is_closed = false;
    return (fault ? refuse(file, fault, error) : restore(file, error)) &&
           commit(file, file->saved, error);
}

checkpoint *checkpoint_open(const shared_work *job, int64_t *done, carom_error *error) {
    const checkpoint_plan *plan = &job->checkpoint;
    if (!is_given(plan->draft, "draft, which a checkpoint needs,", error)) {
        return NULL;
    }
    int descriptor = open(plan->path, O_RDWR | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
    FILE *stream = descriptor >= 0 ? fdopen(descriptor, "r+") : NULL;
    if (!stream) {
        set_error(error, CAROM_BAD_INPUT, "cannot write %s: %s", plan->path, strerror(errno));
        if (descriptor >= 0) {
            close(descriptor);
        }
        return NULL;
    }
    checkpoint *file = malloc(sizeof *file);
    if (file) {
        *file = (checkpoint){.job = job, .plan = plan, .stream = stream};
    }
    if (!(file ? take_up(file, error) : out_of_memory(error))) {
        fclose(stream);
        free(file);
        return NULL;
    }
    *done = file->done;
    return file;
}

void checkpoint_add(checkpoint *file, const void *result) {
    if (file->plan->result) {
        file->plan->result(file->job->context, file->done, (void *)result, &file->results);
    }
    file->done++;
}

bool checkpoint_tick(checkpoint *file, carom_error *error) {
    if (file->results.has_failed) {
        return cannot_write(file, error);
    }
    return clock_seconds() < file->next_save || (uint64_t)file->done == file->saved.done ||
           save(file, false, error);
}

bool checkpoint_close(checkpoint *file, carom_error *error) {
    off_t end = (off_t)(offset_of(file, 2) + file->results.size);
    bool ok = !(file->results.has_failed && error->status == CAROM_FAILED) &&
              save(file, false, error) &&
              (ftruncate(fileno(file->stream), end) == 0 || cannot_write(file, error)) &&
              save(file, true, error);
    if (ok && error->status == CAROM_INTERRUPTED) {
        set_error(
            error, CAROM_INTERRUPTED,
            "interrupted; %s holds %.3g%% of the work, and the same command goes on from there",
            file->plan->path, 100 * (double)file->done / (double)file->job->item_count);
    }
    fclose(file->stream);
    free(file);
    return ok;
}
