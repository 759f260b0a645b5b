#include "terminal.h"
#include "text.h"

#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { BAR_CELLS = 24 };

static const double first_drawing = 0.3; // seconds; quick work shows no bar
static const double between_drawings = 0.1;

static atomic_int caught_signal;
static atomic_bool work_listens;

static struct {
    bool is_forbidden, is_wanted, is_shown;
    const char *task;
    double task_start, done, next_drawing;
} bar;

static double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// A repeat within a second is no sign of impatience: `timeout` sends each signal twice.
static void catch_signal(int number) {
    static atomic_long first_time;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long milliseconds = now.tv_sec * 1000 + now.tv_nsec / 1000000;
    if (!caught_signal) {
        first_time = milliseconds;
        caught_signal = number;
    }
    if (!work_listens || milliseconds - first_time > 1000) {
        static const char message[] = "\ncarom: interrupted\n";
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
        _exit(1);
    }
}

void watch_signals(void) {
    struct sigaction action = {.sa_handler = catch_signal}; // not restarting: a wait must end
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) { // as under nohup
        sigaction(SIGHUP, &action, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
}

int stop_signal(void) {
    return caught_signal;
}

static void describe_time_left(char *text, size_t size, double seconds) {
    if (seconds < 100) {
        snprintf(text, size, "%.0f s left", ceil(seconds));
    } else if (seconds < 6000) {
        snprintf(text, size, "%.0f min left", seconds / 60);
    } else if (seconds < 48 * 3600) {
        snprintf(text, size, "%.1f h left", seconds / 3600);
    } else {
        snprintf(text, size, "%.3g days left", seconds / (24 * 3600));
    }
}

static void draw_bar(double now) {
    char cells[BAR_CELLS + 1] = "";
    memset(cells, '-', BAR_CELLS);
    memset(cells, '#', (size_t)(bar.done * BAR_CELLS));
    char left[32] = "";
    if (bar.done > 0 && now - bar.task_start >= first_drawing) {
        describe_time_left(left, sizeof left, (now - bar.task_start) * (1 - bar.done) / bar.done);
    }
    char line[128];
    snprintf(line, sizeof line, "%s [%s] %3.0f%%  %s", bar.task, cells, floor(100 * bar.done),
             left);
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col - 1, line); // unknown width: -1, which is all
    bar.is_shown = true;
}

static bool show_progress(void *context, const char *task, double done) {
    (void)context;
    if (task && bar.is_wanted) {
        double now = clock_seconds();
        if (task != bar.task || done < bar.done - 0.5) {
            bar.task = task;
            bar.task_start = now;
        }
        bar.done = fmin(fmax(done, 0), 1);
        if (now >= bar.next_drawing) {
            bar.next_drawing = now + between_drawings;
            draw_bar(now);
        }
    }
    return !caught_signal;
}

carom_progress terminal_progress(void) {
    work_listens = true;
    bar.is_wanted = !bar.is_forbidden && isatty(STDERR_FILENO);
    bar.next_drawing = clock_seconds() + first_drawing;
    return (carom_progress){.keep_going = show_progress};
}

void forbid_progress_bar(void) {
    bar.is_forbidden = true;
    bar.is_wanted = false;
}

void clear_progress(void) {
    if (bar.is_shown) {
        fputs("\r\033[K", stderr);
        bar.is_shown = false;
    }
}

void print_message(const char *message) {
    clear_progress();
    fputs("carom: ", stderr);
    print_line(stderr, message);
    fflush(stderr);
}
