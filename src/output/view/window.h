// A gnuplot window: frames go in, and keys and clicks come out.
#ifndef OUTPUT_VIEW_WINDOW_H
#define OUTPUT_VIEW_WINDOW_H

#include "figure/draw.h"

// Other keys are their ASCII codes, with letters in lower case.
enum { KEY_UP = 128, KEY_DOWN, KEY_LEFT, KEY_RIGHT, KEY_CLICK };

typedef struct input {
    int key;
    vec2 place; // of a click, from (0, 0) at the window's lower left to (1, 1)
} input;

typedef struct window window;

// Starts gnuplot. The window itself appears with the first frame. `title` is printable.
window *window_open(canvas canvas, const char *title, carom_error *error);
void window_close(window *window); // it may be NULL

// Its present size, which the user can change.
canvas window_canvas(const window *window);
void window_set_theme(window *window, const theme *theme);

// Writes the script of the next frame, which can be done while gnuplot draws the last one.
bool window_prepare(window *window, const figure *figure, carom_error *error);

// Has gnuplot draw that script. Call it only when the window is not busy.
bool window_show(window *window, carom_error *error);

bool window_is_busy(const window *window); // with the last frame
double window_drawing_seconds(const window *window);

// Waits until gnuplot says something or `seconds` have passed. False if it has failed or ended.
bool window_poll(window *window, double seconds, carom_error *error);

// The oldest that has not been taken; false if there is none.
bool window_take_input(window *window, input *taken);

// Whether its terminal is one that drops input while it draws.
bool window_drops_input(const window *window);

// By the user.
bool window_was_closed(const window *window);

#endif
