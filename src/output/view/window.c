// gnuplot attends to its window while it waits on its standard input, and outlives an error there,
// such as one of its own toolbar's. But it reads that a byte at a time, so each frame is a file in
// memory that it is told to load. It answers on its standard output, a line at a time.
#include "output/view/window.h"

#include "base/clock.h"
#include "base/error.h"
#include "output/descriptor.h"
#include "output/gnuplot/script.h"
#include "output/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_INPUTS = 256, MOST_FAILURES = 20, LEAST_SIDE = 64 };

static const double SECONDS_TO_APPEAR = 40, SECONDS_TO_LEAVE = 5;

static const char install_advice[] =
    "the window needs a gnuplot with the wxt or qt terminal; on Debian or Ubuntu: "
    "sudo apt install gnuplot-x11";
static const char display_advice[] =
    "run it on a desktop or through `ssh -X`, or make a film with `carom run SCENE -o film.gif`";

struct window {
    process *gnuplot;
    carom_progress until_deadline;
    double deadline;     // for gnuplot to leave
    memory_stream frame; // the next
    FILE *script;        // the one that gnuplot loads, as /dev/fd/3
    script_writer writer;
    canvas canvas;
    const char *terminal; // NULL until gnuplot has said which it has
    bool has_wxt, has_qt, has_shown, is_busy, was_closed;
    int failures; // of frames in a row
    double sent_at, drawing_seconds;
    FILE *answers;
    char line[128];
    size_t line_length;
    input inputs[MOST_INPUTS]; // a ring
    size_t inputs_queued, inputs_taken;
};

static void queue_input(window *window, input next) {
    if (window->inputs_queued - window->inputs_taken < MOST_INPUTS) {
        window->inputs[window->inputs_queued++ % MOST_INPUTS] = next;
    }
}

static void note_drawn(window *window, int width, int height) {
    window->has_shown = true;
    window->is_busy = false;
    window->failures = 0;
    window->drawing_seconds = clock_seconds() - window->sent_at;
    // The terminals differ by a pixel in what they count.
    if (abs(width - window->canvas.width) + abs(height - window->canvas.height) > 2) {
        window->canvas.width = (int)greater(width, LEAST_SIDE);
        window->canvas.height = (int)greater(height, LEAST_SIDE);
    }
}

// A word, and up to two whole numbers.
static void read_line(window *window, char *line) {
    const char *word = strsep(&line, " ");
    int numbers[2] = {0};
    for (int i = 0; line && i < 2; i++) {
        numbers[i] = (int)strtol(line, &line, 10);
    }
    if (strcmp(word, "key") == 0) {
        queue_input(window, (input){.key = numbers[0]});
    } else if (strcmp(word, "click") == 0) {
        queue_input(window, (input){KEY_CLICK, {numbers[0] / 1e6, numbers[1] / 1e6}});
    } else if (strcmp(word, "closed") == 0) {
        window->was_closed = true;
    } else if (strcmp(word, "terminals") == 0) {
        window->has_wxt = numbers[0] > 0;
        window->has_qt = numbers[1] > 0;
        window->is_busy = false;
    } else if (strcmp(word, "drawn") == 0) {
        note_drawn(window, numbers[0], numbers[1]);
    } else if (strcmp(word, "failed") == 0) {
        window->writer.replots = (replot_list){0};
        window->failures++;
        window->is_busy = false;
    }
}

static ssize_t read_answers(void *cookie, const char *bytes, size_t size) {
    window *window = cookie;
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '\n') {
            window->line[window->line_length] = 0;
            window->line_length = 0;
            read_line(window, window->line);
        } else if (window->line_length + 1 < sizeof window->line) {
            window->line[window->line_length++] = bytes[i];
        }
    }
    return (ssize_t)size;
}

static bool is_before_deadline(void *context, const char *task, double done) {
    (void)task, (void)done;
    return clock_seconds() < ((const window *)context)->deadline;
}

static bool start_gnuplot(window *window, carom_error *error) {
    int file = memfd_create("frame", MFD_CLOEXEC);
    window->script = file < 0 ? NULL : fdopen(file, "w");
    if (!window->script) {
        set_error(error, CAROM_FAILED, "cannot make room for a frame: %s", strerror(errno));
        close_descriptor(&file);
        return false;
    }
    window->frame.stream = open_memstream(&window->frame.text, &window->frame.length);
    window->answers = fopencookie(window, "w", (cookie_io_functions_t){.write = read_answers});
    if (!window->frame.stream || !window->answers) {
        return out_of_memory(error);
    }
    setvbuf(window->answers, NULL, _IONBF, 0);
    static const char *const arguments[] = {"--default-settings", NULL};
    window->gnuplot = process_start(&(process_plan){PROGRAM_GNUPLOT, arguments, window->answers,
                                                    &file, &window->until_deadline},
                                    error);
    return window->gnuplot;
}

// GNUTERM is gnuplot's own way to name a terminal. The x11 one will not do: it has no smooth lines
// or text, and reports a closed window at every plot.
static bool choose_terminal(window *window, carom_error *error) {
    fputs("set print '-'\nprint 'terminals', strstrt(GPVAL_TERMINALS, ' wxt '), "
          "strstrt(GPVAL_TERMINALS, ' qt ')\n",
          process_input(window->gnuplot));
    window->is_busy = true;
    for (double end = clock_seconds() + SECONDS_TO_APPEAR;
         window->is_busy && clock_seconds() < end;) {
        if (!process_poll(window->gnuplot, 1, error)) {
            return false;
        }
    }
    const char *named = getenv("GNUTERM");
    bool wants_qt = !window->has_wxt || (named && strncmp(named, "qt", 2) == 0);
    window->terminal = wants_qt && window->has_qt ? "qt" : window->has_wxt ? "wxt" : NULL;
    return window->terminal || report(error, CAROM_FAILED, "%s", install_advice);
}

// Every key is bound, so that none of gnuplot's own zooms, grids and rulers is left on one.
static void bind_inputs(FILE *commands) {
    static const char *const arrows[] = {"Up", "Down", "Left", "Right"};
    for (int key = ' '; key <= '~'; key++) {
        fprintf(commands, "bind \"\\%03o\" 'print \"key %d\"'\n", key,
                key >= 'A' && key <= 'Z' ? key - 'A' + 'a' : key);
    }
    for (int key = KEY_UP; key <= KEY_RIGHT; key++) {
        fprintf(commands, "bind '%s' 'print \"key %d\"'\n", arrows[key - KEY_UP], key);
    }
    fprintf(commands, "bind 'KP_Add' 'print \"key %d\"'\n", '+');
    fprintf(commands, "bind 'KP_Subtract' 'print \"key %d\"'\n", '-');
    // A click comes in the axes of whichever panel was drawn last, even in the middle of a frame.
    // It is told in millionths of the window.
    fputs("across(at, low, high, first, last, size) = floor(1e6 * GPVAL_TERM_SCALE / size * "
          "(first + 0.5 + (last - first) * (at - low) / (high - low)))\n"
          "bind 'Button1' 'print \"click\", across(MOUSE_X, GPVAL_X_MIN, GPVAL_X_MAX, "
          "GPVAL_TERM_XMIN, GPVAL_TERM_XMAX, GPVAL_TERM_XSIZE), across(MOUSE_Y, GPVAL_Y_MIN, "
          "GPVAL_Y_MAX, GPVAL_TERM_YMIN, GPVAL_TERM_YMAX, GPVAL_TERM_YSIZE)'\n"
          "bind 'Button2' 'print \"\"'\nbind 'Button3' 'print \"\"'\n"
          "bind 'Close' 'print \"closed\"'\nbind 'ctrl-c' 'print \"closed\"'\n",
          commands);
}

// With `ctrl`, the terminal leaves q and the space bar to the bindings.
static void set_terminal(window *window) {
    script_set_terminal(&window->writer, process_input(window->gnuplot), window->canvas,
                        window->terminal, "noraise nopersist ctrl");
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

window *window_open(canvas canvas, const char *title, carom_error *error) {
    if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY")) {
        set_error(error, CAROM_FAILED, "there is no display for the window: %s", display_advice);
        return NULL;
    }
    window *window = calloc(1, sizeof *window);
    if (!window) {
        out_of_memory(error);
        return NULL;
    }
    window->canvas = canvas;
    window->writer.is_window = true;
    window->deadline = INFINITY;
    window->until_deadline = (carom_progress){window, is_before_deadline};
    if (!start_gnuplot(window, error) || !choose_terminal(window, error)) {
        window_close(window);
        return NULL;
    }
    FILE *commands = process_input(window->gnuplot);
    set_terminal(window);
    fprintf(commands, "set terminal %s title ", window->terminal);
    script_quote(commands, title);
    fputc('\n', commands);
    bind_inputs(commands);
    fputs("set mouse mouseformat ' '\n", commands); // the figures would be those of any panel
    fputs("drawn(unused) = sprintf('drawn %d %d', GPVAL_TERM_XSIZE / GPVAL_TERM_SCALE, "
          "GPVAL_TERM_YSIZE / GPVAL_TERM_SCALE)\n",
          commands);
    return window;
}

// Qt's window is a process of its own, which stays unless gnuplot has time to dismiss it.
void window_close(window *window) {
    if (!window) {
        return;
    }
    if (window->gnuplot) {
        window->deadline = clock_seconds() + SECONDS_TO_LEAVE;
        process_finish(window->gnuplot, NULL);
    }
    FILE *streams[] = {window->answers, window->script, window->frame.stream};
    for (size_t i = 0; i < sizeof streams / sizeof(FILE *); i++) {
        if (streams[i]) {
            fclose(streams[i]);
        }
    }
    script_writer_close(&window->writer);
    free(window->frame.text);
    free(window);
}

canvas window_canvas(const window *window) {
    return window->canvas;
}

void window_set_theme(window *window, const theme *theme) {
    if (theme != window->canvas.theme) {
        window->canvas.theme = theme;
        set_terminal(window);
    }
}

bool window_prepare(window *window, const figure *figure, carom_error *error) {
    FILE *frame = window->frame.stream;
    rewind(frame);
    return script_write_figure(&window->writer, frame, figure, error) &&
           ((fflush(frame) == 0 && !ferror(frame)) || out_of_memory(error));
}

bool window_show(window *window, carom_error *error) {
    FILE *script = window->script;
    rewind(script);
    fwrite(window->frame.text, 1, window->frame.length, script);
    if (fflush(script) != 0 || ferror(script) || ftruncate(fileno(script), ftell(script)) != 0) {
        return report(error, CAROM_FAILED, "cannot write a frame: %s", strerror(errno));
    }
    fputs("load '/dev/fd/3'\n"
          "report = GPVAL_ERRNO ? 'failed' : drawn(0); reset errors; print report\n",
          process_input(window->gnuplot));
    window->is_busy = true;
    window->sent_at = clock_seconds();
    return window_poll(window, 0, error);
}

bool window_drops_input(const window *window) {
    return strcmp(window->terminal, "qt") == 0;
}

// Qt drops what the user does while a frame is drawn, so it gets as long again to listen.
bool window_is_busy(const window *window) {
    return window->is_busy || (window_drops_input(window) &&
                               clock_seconds() < window->sent_at + 2 * window->drawing_seconds);
}

double window_drawing_seconds(const window *window) {
    return window->drawing_seconds;
}

// Qt without a display neither fails nor answers.
bool window_poll(window *window, double seconds, carom_error *error) {
    carom_error cause = {0};
    if (process_poll(window->gnuplot, seconds, &cause) && window->failures >= MOST_FAILURES) {
        fputs("exit status 1\n", process_input(window->gnuplot)); // which brings out its message
        process_poll(window->gnuplot, SECONDS_TO_APPEAR, &cause);
    }
    if (window->has_shown) {
        return !cause.status || window->was_closed ||
               report(error, cause.status, "%s", cause.message);
    }
    bool is_late = window->is_busy && clock_seconds() > window->sent_at + SECONDS_TO_APPEAR;
    return !(cause.status || is_late) ||
           report(error, CAROM_FAILED, "cannot open a window on this display: %s%s%.600s",
                  display_advice, cause.status ? "; " : "", cause.message);
}

bool window_take_input(window *window, input *taken) {
    if (window->inputs_taken == window->inputs_queued) {
        return false;
    }
    *taken = window->inputs[window->inputs_taken++ % MOST_INPUTS];
    return true;
}

bool window_was_closed(const window *window) {
    return window->was_closed;
}
