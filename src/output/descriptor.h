// What files and processes both need of a file descriptor.
#ifndef OUTPUT_DESCRIPTOR_H
#define OUTPUT_DESCRIPTOR_H

#include <sys/types.h>

// The longest that any wait goes without asking whether to stop.
enum { POLL_MS = 50 };

// write(2), except that a closed pipe or a limit on file size gives its errno and no signal.
ssize_t write_without_signals(int descriptor, const void *bytes, size_t size);

// Closes it unless it is -1, and makes it so.
void close_descriptor(int *descriptor);

#endif
