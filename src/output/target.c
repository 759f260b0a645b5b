#include "output/target.h"

#include "output/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static const char own_descriptors[] = "/proc/self/fd";

static bool fail_with(int cause) {
    errno = cause;
    return false;
}

bool is_same_node(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

// Splits `path`, which is relative to the present folder of `place`, into a new folder and name.
static bool step_to(target *place, char *path) {
    char *slash = strrchr(path, '/');
    char *name = slash ? slash + 1 : path;
    memcpy(place->name, name, strlen(name) + 1);
    *name = '\0';
    int folder = openat(place->folder < 0 ? AT_FDCWD : place->folder, slash ? path : ".",
                        O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        return false;
    }
    close_descriptor(&place->folder);
    place->folder = folder;
    return fstat(folder, &place->status) == 0 && (place->name[0] || fail_with(EISDIR));
}

// Sharing the descriptor keeps what the shell set up, such as appending.
static bool share_descriptor(target *place, int descriptor) {
    place->exists = place->is_stream = true;
    place->descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (place->descriptor < 0 || fstat(place->descriptor, &place->status) != 0) {
        return false;
    }
    return (fcntl(place->descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY || fail_with(EBADF);
}

// Links are followed one by one, since the last may dangle or, like /dev/stdout, be a descriptor.
bool target_find(target *place, const char *path) {
    *place = (target){.descriptor = -1, .folder = -1};
    if (strcmp(path, "-") == 0) {
        return share_descriptor(place, STDOUT_FILENO);
    }
    char next[PATH_MAX];
    if (snprintf(next, sizeof next, "%s", path) >= PATH_MAX) {
        return fail_with(ENAMETOOLONG);
    }
    for (int links = 0; links < MOST_LINKS; links++) {
        struct stat found;
        if (!step_to(place, next)) {
            return false;
        }
        if (fstatat(place->folder, place->name, &found, AT_SYMLINK_NOFOLLOW) != 0) {
            return errno == ENOENT;
        }
        if (!S_ISLNK(found.st_mode)) {
            place->exists = true;
            place->is_stream = !S_ISREG(found.st_mode);
            place->status = found;
            return !S_ISDIR(found.st_mode) || fail_with(EISDIR);
        }
        if (stat(own_descriptors, &found) == 0 && is_same_node(&found, &place->status)) {
            return share_descriptor(place, (int)strtol(place->name, NULL, 10));
        }
        // The kernel may refuse a link, such as a stranger's in /tmp; then so do we.
        if (fstatat(place->folder, place->name, &found, 0) != 0 && errno != ENOENT) {
            return false;
        }
        ssize_t length = readlinkat(place->folder, place->name, next, sizeof next - 1);
        if (length < 0) {
            return false;
        }
        next[length] = '\0';
    }
    return fail_with(ELOOP);
}

bool targets_are_same(const target *a, const target *b) {
    return is_same_node(&a->status, &b->status) && (a->exists || strcmp(a->name, b->name) == 0);
}

// Gives the temporary file a name that nothing else has, and creates it if it is not open yet.
static bool name_temporary(target *place) {
    char nameless[sizeof own_descriptors + 16];
    snprintf(nameless, sizeof nameless, "%s/%d", own_descriptors, place->descriptor);
    bool named = false;
    unsigned attempt = 0;
    do {
        snprintf(place->temporary, sizeof place->temporary, ".carom-%d-%u", getpid(), attempt++);
        if (place->descriptor >= 0) {
            named = !linkat(AT_FDCWD, nameless, place->folder, place->temporary, AT_SYMLINK_FOLLOW);
        } else {
            int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
            place->descriptor = openat(place->folder, place->temporary, flags, 0666);
            named = place->descriptor >= 0;
        }
    } while (!named && errno == EEXIST);
    if (!named) {
        place->temporary[0] = '\0';
    }
    return named;
}

// A rename would get round a read-only file, and in a sticky folder it takes an owner.
static bool may_replace(const target *place) {
    struct stat folder;
    if (faccessat(place->folder, place->name, W_OK, AT_EACCESS) != 0 ||
        fstat(place->folder, &folder) != 0) {
        return false;
    }
    uid_t user = geteuid();
    bool is_owner = user == 0 || user == folder.st_uid || user == place->status.st_uid;
    return is_owner || !(folder.st_mode & S_ISVTX) || fail_with(EPERM);
}

// Only root may give a file away, and some file systems keep no permissions: neither is a failure.
static void inherit_access(const target *place) {
    mode_t mode = place->status.st_mode & 0777;
    if (fchown(place->descriptor, place->status.st_uid, place->status.st_gid) != 0 &&
        fchown(place->descriptor, (uid_t)-1, place->status.st_gid) != 0) {
        mode = (mode & ~070U) | (mode & 07) << 3; // another group gets what everyone gets
    }
    fchmod(place->descriptor, mode);
}

bool target_open(target *place) {
    if (place->is_stream) {
        if (place->descriptor < 0) {
            int flags = O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
            place->descriptor = openat(place->folder, place->name, flags);
        }
        return place->descriptor >= 0;
    }
    if (place->exists && !may_replace(place)) {
        return false;
    }
    // A nameless file vanishes even if we are killed. Naming it takes /proc, and NFS has none.
    if (access(own_descriptors, X_OK) == 0) {
        place->descriptor = openat(place->folder, ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    }
    if (place->descriptor < 0 && !name_temporary(place)) {
        return false;
    }
    if (place->exists) {
        inherit_access(place);
    }
    return true;
}

bool target_seal(target *place) {
    if (!place->is_stream && !place->temporary[0] && !name_temporary(place)) {
        return false;
    }
    int descriptor = place->descriptor;
    place->descriptor = -1;
    return close(descriptor) == 0; // NFS reports a full disk here
}

bool target_replace(target *place) {
    if (!place->is_stream &&
        renameat(place->folder, place->temporary, place->folder, place->name) != 0) {
        return false;
    }
    place->temporary[0] = '\0';
    return true;
}

void target_close(target *place) {
    close_descriptor(&place->descriptor);
    if (place->temporary[0]) {
        unlinkat(place->folder, place->temporary, 0);
    }
    close_descriptor(&place->folder);
}
