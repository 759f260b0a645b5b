// A study goes on from a checkpoint, or gives a cause and leaves it alone.
#include "../study/checkpoint/samples.h"
#include "base/hash.h"
#include "fuzz.h"

#include <endian.h>
#include <sys/mman.h>
#include <unistd.h>

enum { TOTALS_SIZE = 6, TOTALS_HASH, RESULTS_SIZE, RESULTS_HASH, PLACE, CLOSED, HASH, WORDS };

// Or no changed byte would get past them.
static void mend_hashes(char *bytes, size_t size) {
    uint64_t header[WORDS];
    if (size < sizeof header) {
        return;
    }
    memcpy(header, bytes, sizeof header);
    size_t totals = (size_t)le64toh(header[TOTALS_SIZE]);
    if (totals > (size - sizeof header) / 2) {
        return;
    }
    size_t results = size - sizeof header - 2 * totals;
    header[PLACE] = header[CLOSED] = 0;
    header[TOTALS_HASH] = htole64(hash_text(EMPTY_HASH, bytes + sizeof header, totals));
    header[RESULTS_SIZE] = htole64(results);
    header[RESULTS_HASH] = htole64(hash_text(EMPTY_HASH, bytes + size - results, results));
    header[HASH] = htole64(hash_text(EMPTY_HASH, (const char *)header, HASH * sizeof *header));
    memcpy(bytes, header, sizeof header);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *bytes = as_text(data, size), *after = as_text(data, size);
    if (size % 8 != 7) {
        mend_hashes(bytes, size);
    }
    int file = memfd_create("checkpoint", 0);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    insist(write(file, bytes, size) == (ssize_t)size, "there is memory");
    bool is_taken = false;
    for (int study = 0; study < SAMPLE_COUNT && !is_taken; study++) {
        carom_error error = {0};
        char *json = run_sample((sample_study)study, path, &error);
        is_taken = json || error.status == CAROM_CUT_SHORT;
        if (!is_taken) {
            insist_on_cause(&error);
            insist(pread(file, after, size + 1, 0) == (ssize_t)size &&
                       memcmp(after, bytes, size) == 0,
                   "a refused checkpoint is left alone");
        }
        free(json);
    }
    close(file);
    free(bytes);
    free(after);
    return 0;
}
