// A screen of the test's own (Xvfb) with `carom view` on it, a keyboard and a mouse. Whatever waits
// does so for a minute at most, and then fails the test.
#ifndef SUPPORT_DESK_H
#define SUPPORT_DESK_H

#include "support/program.h"
#include "support/raster.h"

// cmocka's setup and teardown, which include those of a folder_test.
int open_desk(void **state);
int close_desk(void **state);
#define desk_test(test) cmocka_unit_test_setup_teardown(test, open_desk, close_desk)

// Starts `carom view ARGUMENTS`, and waits until its window shows the keys.
pid_t start_view(const char *arguments);
outcome finish_view(void);
pid_t gnuplot_of_view(void);

void press(const char *keys); // by xdotool's names, with spaces between them
void click_at(vec2 pixel);

// The screen as it is now. It is valid until the next call.
const raster *look(void);

// The words of the latest frame, each followed by '|'. They are valid until the next call. Some are
// missing while a frame is being written, so await them.
const char *shown_words(void);

// The number that follows a name there, or NAN.
double shown_figure(const char *name);
double await_figure(const char *name);

#define await(condition)                                                                           \
    for (int looks = 0; !(condition); looks++) {                                                   \
        look_again(looks, #condition, __FILE__, __LINE__);                                         \
    }
#define await_words(words) await(strstr(shown_words(), words))
void look_again(int looks, const char *condition, const char *file, int line);

#endif
