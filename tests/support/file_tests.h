// One test for each of a set of the project's files.
#ifndef SUPPORT_FILE_TESTS_H
#define SUPPORT_FILE_TESTS_H

// Calls `check`, in a new empty folder each time, with the full path of every file that matches a
// glob such as "docs/*.md". Returns the number of failures; finding no file is one.
int run_file_tests(const char *pattern, void (*check)(const char *path));

#endif
