#include "output/view/file_watch.h"

#include "base/hash.h"

#include <string.h>
#include <sys/stat.h>

static const double SECONDS_TO_SETTLE = 0.15;

bool watch_sees_change(file_watch *watch, const carom_scene *scene, double now) {
    uint64_t names = EMPTY_HASH;
    uint64_t state = EMPTY_HASH;
    for (size_t i = 0; i < scene->file_count; i++) {
        names = hash_text(names, scene->files[i], strlen(scene->files[i]) + 1);
        struct stat file;
        if (stat(scene->files[i], &file) == 0 && S_ISREG(file.st_mode)) {
            int64_t marks[] = {(int64_t)file.st_ino, file.st_size, file.st_ctim.tv_sec,
                               file.st_ctim.tv_nsec};
            for (size_t mark = 0; mark < sizeof marks / sizeof *marks; mark++) {
                state = hash_number(state, (uint64_t)marks[mark]);
            }
        }
    }
    if (names != watch->names) {
        *watch = (struct file_watch){names, state, state, now};
    } else if (state != watch->seen) {
        watch->seen = state;
        watch->seen_since = now;
    } else if (state != watch->loaded && now - watch->seen_since >= SECONDS_TO_SETTLE) {
        watch->loaded = state;
        return true;
    }
    return false;
}
