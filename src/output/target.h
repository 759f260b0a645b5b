// Where an output's bytes go: a temporary file that later replaces the named file, or else the
// device, pipe or open descriptor that the name stands for. Functions give false and leave the
// cause in errno.
#ifndef OUTPUT_TARGET_H
#define OUTPUT_TARGET_H

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

typedef struct target {
    bool exists;
    struct stat status; // of the file, or of its folder if there is no file yet
    bool is_stream;     // it is written as it is, without a temporary file
    int descriptor;     // -1 until open
    int folder;
    char name[PATH_MAX]; // in the folder, once links are followed
    char temporary[48];  // empty while the temporary file has no name
} target;

// Finds out what a path stands for, changing nothing. Close the target whatever the result.
bool target_find(target *place, const char *path);

bool is_same_node(const struct stat *a, const struct stat *b);
bool targets_are_same(const target *a, const target *b);

// Fails with ENXIO on a FIFO that has no reader yet.
bool target_open(target *place);

// Does everything that can be expected to fail, short of replacing the file.
bool target_seal(target *place);

bool target_replace(target *place);

// Removes the temporary file, if one is left.
void target_close(target *place);

#endif
