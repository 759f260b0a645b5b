// Users' text, made safe for a terminal.
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include <stdio.h>

// Prints text that may come from a user, with '?' for control characters and broken UTF-8, and
// pads it with spaces to `width` characters.
void print_text(FILE *stream, const char *text, int width);

// The same, and a newline.
void print_line(FILE *stream, const char *text);

// The number of characters that print_text shows.
int text_width(const char *text);

#endif
