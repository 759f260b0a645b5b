#include "output/process.h"

#include "base/progress.h"
#include "output/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STANDARD_FILES = 3, MOST_FILES = 4, MOST_ARGUMENTS = 40, PIPE_SIZE = 1 << 16 };

static const struct {
    const char *name, *use, *package;
} programs[] = {
    [PROGRAM_GNUPLOT] = {"gnuplot", "pictures", "gnuplot-x11"},
    [PROGRAM_FFMPEG] = {"ffmpeg", "films", "ffmpeg"},
    [PROGRAM_FC_LIST] = {"fc-list", "pictures", "fontconfig"},
};

struct process {
    const char *name;
    pid_t pid;                 // also its process group; 0 once it is reaped
    int pipes[STANDARD_FILES]; // our ends, by the child's numbers; -1 once closed
    FILE *input, *output;
    const carom_progress *progress;
    size_t output_size;
    bool refused_input;
    carom_error failure; // the first
    char stderr_tail[400];
    size_t tail_length;
    char buffer[PIPE_SIZE];
};

static bool find_program(program which, char path[PATH_MAX], carom_error *error) {
    const char *folders = getenv("PATH");
    for (const char *at = folders ? folders : "/usr/bin:/bin"; *at; at += *at == ':') {
        int length = (int)strcspn(at, ":");
        struct stat status;
        if (length > 0 &&
            snprintf(path, PATH_MAX, "%.*s/%s", length, at, programs[which].name) < PATH_MAX &&
            access(path, X_OK) == 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
            return true;
        }
        at += length;
    }
    return report(error, CAROM_FAILED,
                  "%s need %s, which is not on the PATH; on Debian or Ubuntu: sudo apt install %s",
                  programs[which].use, programs[which].name, programs[which].package);
}

bool program_check(program which, carom_error *error) {
    char path[PATH_MAX];
    return find_program(which, path, error);
}

static void keep_stderr_tail(process *child, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        bool is_blank = (unsigned char)bytes[i] <= ' ';
        size_t *length = &child->tail_length;
        if (is_blank && (*length == 0 || child->stderr_tail[*length - 1] == ' ')) {
            continue;
        }
        if (*length == sizeof child->stderr_tail) {
            memmove(child->stderr_tail, child->stderr_tail + 1, --*length);
        }
        child->stderr_tail[(*length)++] = (char)(is_blank ? ' ' : bytes[i]);
    }
}

static void read_pipe(process *child, int number) {
    char bytes[PIPE_SIZE / 4];
    ssize_t size = read(child->pipes[number], bytes, sizeof bytes);
    if (size <= 0) {
        if (size == 0 || (errno != EINTR && errno != EAGAIN)) {
            close_descriptor(&child->pipes[number]);
        }
    } else if (number == STDERR_FILENO) {
        keep_stderr_tail(child, bytes, (size_t)size);
    } else {
        child->output_size += (size_t)size;
        if (child->output && fwrite(bytes, 1, (size_t)size, child->output) < (size_t)size) {
            set_error(&child->failure, errno == EINTR ? CAROM_INTERRUPTED : CAROM_FAILED,
                      "cannot write what %s made: %s", child->name, strerror(errno));
        }
    }
}

// Waits until a pipe can be read or, if we are writing, written. Gives whether one could.
static bool poll_pipes(process *child, bool writing, int milliseconds) {
    struct pollfd ends[] = {{writing ? child->pipes[STDIN_FILENO] : -1, POLLOUT, 0},
                            {child->pipes[STDOUT_FILENO], POLLIN, 0},
                            {child->pipes[STDERR_FILENO], POLLIN, 0}};
    int ready = poll(ends, STANDARD_FILES, milliseconds);
    for (int number = STDOUT_FILENO; number < STANDARD_FILES && ready > 0; number++) {
        if (ends[number].revents) {
            read_pipe(child, number);
        }
    }
    if (!child->failure.status) {
        tell_progress(child->progress, NULL, 0, &child->failure);
    }
    return ready > 0;
}

// It stays unreaped, so that its number cannot pass to another process before we are done.
static bool has_ended(const process *child) {
    siginfo_t ending = {0};
    return waitid(P_PID, (id_t)child->pid, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           ending.si_pid != 0;
}

static ssize_t write_input(void *cookie, const char *bytes, size_t size) {
    process *child = cookie;
    size_t done = 0;
    while (done < size && !child->failure.status && !child->refused_input) {
        ssize_t written =
            write_without_signals(child->pipes[STDIN_FILENO], bytes + done, size - done);
        if (written < 0 && errno != EAGAIN && errno != EINTR) {
            child->refused_input = true;
        }
        done += written > 0 ? (size_t)written : 0;
        if (!poll_pipes(child, true, done < size ? POLL_MS : 0) && done < size) {
            child->refused_input |= has_ended(child);
        }
    }
    if (done < size) {
        errno = child->failure.status == CAROM_INTERRUPTED ? EINTR : EPIPE;
    }
    return (ssize_t)done;
}

// Ours but for GNUTERM: gnuplot sets that terminal at its start, and fails if it has none such.
// The caller frees the list.
static char **child_environment(void) {
    size_t count = 0;
    while (environ && environ[count]) {
        count++;
    }
    char **kept = calloc(count + 1, sizeof *kept);
    for (size_t i = 0, end = 0; kept && i < count; i++) {
        if (strncmp(environ[i], "GNUTERM=", strlen("GNUTERM=")) != 0) {
            kept[end++] = environ[i];
        }
    }
    return kept;
}

// `files` become its descriptors 0, 1, 2 and so on. A process group of its own keeps Ctrl-C from
// it, and lets us end whatever it starts. Gives 0 or an errno.
static int spawn(pid_t *pid, const char *path, char *const *arguments, const int *files,
                 int count) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);
    // Through copies with higher numbers, so that no file is overwritten before its turn.
    int copies[MOST_FILES];
    int cause = 0;
    for (int i = 0; i < count; i++) {
        copies[i] = fcntl(files[i], F_DUPFD_CLOEXEC, count);
        if (!cause) {
            cause =
                copies[i] < 0 ? errno : posix_spawn_file_actions_adddup2(&actions, copies[i], i);
        }
    }
    if (!cause) {
        char **variables = child_environment();
        cause = variables ? posix_spawn(pid, path, &actions, &attributes, arguments, variables)
                          : ENOMEM;
        free(variables);
    }
    for (int i = 0; i < count; i++) {
        close_descriptor(&copies[i]);
    }
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

// Gives 0 or an errno.
static int launch(process *child, const process_plan *plan, const char *path) {
    char *arguments[MOST_ARGUMENTS + 1] = {(char *)child->name};
    for (int i = 0; plan->arguments && plan->arguments[i]; i++) {
        arguments[i + 1] = (char *)plan->arguments[i];
    }
    int files[MOST_FILES] = {[STANDARD_FILES] = plan->file ? *plan->file : -1};
    int cause = 0;
    for (int number = 0; number < STANDARD_FILES; number++) {
        int ends[2] = {-1, -1};
        cause = pipe2(ends, O_CLOEXEC) == 0 ? cause : errno;
        files[number] = ends[number != STDIN_FILENO];
        child->pipes[number] = ends[number == STDIN_FILENO];
        fcntl(child->pipes[number], F_SETFL, O_NONBLOCK);
    }
    if (!cause) {
        cause =
            spawn(&child->pid, path, arguments, files, plan->file ? MOST_FILES : STANDARD_FILES);
    }
    for (int number = 0; number < STANDARD_FILES; number++) {
        close_descriptor(&files[number]);
    }
    return cause;
}

process *process_start(const process_plan *plan, carom_error *error) {
    char path[PATH_MAX];
    if (!find_program(plan->program, path, error)) {
        return NULL;
    }
    process *child = calloc(1, sizeof *child);
    if (!child) {
        out_of_memory(error);
        return NULL;
    }
    child->name = programs[plan->program].name;
    child->output = plan->output;
    child->progress = plan->progress;
    child->pipes[STDIN_FILENO] = child->pipes[STDOUT_FILENO] = child->pipes[STDERR_FILENO] = -1;
    child->input = fopencookie(child, "w", (cookie_io_functions_t){.write = write_input});
    int cause = child->input ? launch(child, plan, path) : ENOMEM;
    if (cause) {
        set_error(error, CAROM_FAILED, "cannot start %s: %s", path, strerror(cause));
        process_destroy(child);
        return NULL;
    }
    setvbuf(child->input, child->buffer, _IOFBF, sizeof child->buffer);
    return child;
}

FILE *process_input(process *child) {
    return child->input;
}

// Gives its wait status.
static int reap(process *child) {
    int status = 0;
    if (child->pid > 0) {
        kill(-child->pid, SIGKILL);
        while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR) {
        }
        child->pid = 0;
    }
    return status;
}

static void check_exit_status(process *child, int status, bool was_due) {
    char how[64];
    if (WIFSIGNALED(status)) {
        snprintf(how, sizeof how, "was ended by a signal (%s)", strsignal(WTERMSIG(status)));
    } else if (WEXITSTATUS(status) != 0) {
        snprintf(how, sizeof how, "failed with status %d", WEXITSTATUS(status));
    } else if (!was_due || child->refused_input) {
        snprintf(how, sizeof how, "ended early");
    } else {
        return;
    }
    int length = (int)child->tail_length;
    length -= length > 0 && child->stderr_tail[length - 1] == ' ';
    set_error(&child->failure, CAROM_FAILED, "%s %s%s%.*s", child->name, how, length ? ": " : "",
              length, child->stderr_tail);
}

// Something that it started may hold its pipes open, so their end is not waited for.
static void await_exit(process *child, bool is_due) {
    close_descriptor(&child->pipes[STDIN_FILENO]);
    while (!child->failure.status && !has_ended(child)) {
        bool is_closing = child->pipes[STDOUT_FILENO] < 0 && child->pipes[STDERR_FILENO] < 0;
        poll_pipes(child, false, is_closing ? 1 : POLL_MS);
    }
    int status = reap(child);
    while (!child->failure.status && poll_pipes(child, false, 0)) {
    }
    if (!child->failure.status) {
        check_exit_status(child, status, is_due);
    }
}

static bool pass_on_failure(const process *child, carom_error *error) {
    return !child->failure.status ||
           report(error, child->failure.status, "%s", child->failure.message);
}

bool process_poll(process *child, double seconds, carom_error *error) {
    size_t before = child->output_size;
    fflush(child->input);
    int left = (int)(seconds * 1000);
    while (!child->failure.status) {
        int wait = child->output_size > before ? 0 : left < POLL_MS ? left : POLL_MS;
        bool has_read = poll_pipes(child, false, wait);
        left -= has_read ? 0 : wait;
        if (child->refused_input || has_ended(child)) {
            await_exit(child, false);
        } else if (!has_read && (left <= 0 || child->output_size > before)) {
            break;
        }
    }
    return pass_on_failure(child, error);
}

bool process_finish(process *child, carom_error *error) {
    fflush(child->input);
    await_exit(child, true);
    bool finished = pass_on_failure(child, error);
    process_destroy(child);
    return finished;
}

void process_destroy(process *child) {
    if (!child) {
        return;
    }
    reap(child);
    child->refused_input = true; // so that closing writes nothing more
    if (child->input) {
        fclose(child->input);
    }
    for (int number = 0; number < STANDARD_FILES; number++) {
        close_descriptor(&child->pipes[number]);
    }
    free(child);
}
