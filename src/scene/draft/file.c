// Finding and reading the files that scenes come from.
#include "base/error.h"
#include "base/list.h"
#include "scene/caps.h"
#include "scene/draft/draft.h"
#include "scene/words.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool unreadable(const char *path, carom_error *error) {
    return report(error, CAROM_BAD_INPUT, "%s: cannot be read: %s", path, strerror(errno));
}

static bool read_all(int file, const char *path, char **text, size_t *length, carom_error *error) {
    enum { BLOCK = 1 << 16 };
    size_t capacity = 0;
    for (*length = 0; *length <= MOST_FILE_BYTES;) {
        if (!array_reserve(*text, capacity, *length + BLOCK)) {
            return out_of_memory(error);
        }
        ssize_t got = read(file, *text + *length, BLOCK);
        if (got <= 0) {
            (*text)[*length] = 0;
            return got == 0 || unreadable(path, error);
        }
        *length += (size_t)got;
    }
    return report(error, CAROM_BAD_INPUT, "%s: the file is larger than the limit of %d MiB", path,
                  MOST_FILE_BYTES >> 20);
}

char *read_whole_file(const char *path, bool regular_only, size_t *length, carom_error *error) {
    struct stat facts;
    if (regular_only && stat(path, &facts) == 0 && !S_ISREG(facts.st_mode)) {
        set_error(error, CAROM_BAD_INPUT, "%s: not a regular file", path);
        return NULL;
    }
    // Opening would otherwise wait for ever on a pipe that nobody writes to.
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (file < 0) {
        unreadable(path, error);
        return NULL;
    }
    if (!regular_only) {
        fcntl(file, F_SETFL, 0);
    }
    char *text = NULL;
    if (!read_all(file, path, &text, length, error)) {
        free(text);
        text = NULL;
    }
    close(file);
    return text;
}

char *draft_table_path(const carom_draft *draft, const node *file) {
    int folder = (int)(base_name(draft->origin) - draft->origin);
    char *path = NULL;
    if (asprintf(&path, "%.*s%s", file->text[0] == '/' ? 0 : folder, draft->origin, file->text) <
        0) {
        return NULL;
    }
    // A path typed in a setting may also start from the working directory, as a shell completes it.
    if (file->line == 0 && access(path, F_OK) != 0) {
        free(path);
        return strdup(file->text);
    }
    return path;
}
