// The carom program: picks a command, and turns its outcome into a message and an exit status.
#include "options.h"

#include <errno.h>
#include <locale.h>
#include <string.h>

static const command *const commands[] = {
    &run_command, &compare_command, &explore_command, &ensemble_command,
    &map_command, &orbits_command,  &view_command,    &examples_command,
};

enum { COMMAND_COUNT = sizeof commands / sizeof commands[0] };

static void print_overview(FILE *stream) {
    fputs("Usage: carom COMMAND [SCENE] [OPTION]...\n\n"
          "Shows what a ball or a laser beam does in a reflective room. A SCENE is a scene file,\n"
          "a table of vertices, an SVG drawing, or the name of an example.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        fprintf(stream, "  %-10s  %s\n", commands[i]->name, commands[i]->purpose);
    }
    fputs("\nOptions:\n"
          "  -h, --help  show this help; after a command, show that command's options\n"
          "  --version   show the version\n"
          "\nExamples:\n"
          "  carom examples\n"
          "  carom run triangle -o triangle.png\n"
          "  carom run rotating-octagon -o octagon.gif\n"
          "  carom run my-room.csv --time 100 -o path.csv\n"
          "  carom run --help\n",
          stream);
}

static void print_command_help(const command *chosen) {
    printf("Usage: carom %s %s%s[OPTION]...\n\n%s.\n", chosen->name, chosen->operands,
           *chosen->operands ? " " : "", chosen->purpose);
    known_option options[MOST_OPTIONS];
    size_t count = list_options(chosen, options);
    for (size_t i = 0; i < count; i++) {
        const option *row = options[i].row;
        if (i == 0 || strcmp(options[i].heading, options[i - 1].heading) != 0) {
            printf("\n%s:\n", options[i].heading);
        }
        char form[64];
        char short_form[] = {'-', row->letter, ',', ' ', '\0'};
        snprintf(form, sizeof form, "%s--%s %s", row->letter ? short_form : "", row->name,
                 row->value ? row->value : "");
        printf("  %-20s  %s\n", form, row->help);
    }
    printf("\nExamples:\n%s", chosen->examples);
}

static const command *find_command(const char *word, carom_error *error) {
    const char *names[COMMAND_COUNT + 2] = {"help", "version"};
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (strcmp(word, commands[i]->name) == 0) {
            return commands[i];
        }
        names[i + 2] = commands[i]->name;
    }
    const char *meant = carom_nearest_word(word + strspn(word, "-"), names, COMMAND_COUNT + 2);
    carom_draft *scene = meant || *word == '-' ? NULL : carom_draft_load(word, NULL);
    if (meant || scene) {
        complain(error, CAROM_BAD_INPUT, "unknown command '%s'; did you mean `carom %s%s`?", word,
                 meant ? "" : "run ", meant ? meant : word);
    } else {
        complain(error, CAROM_BAD_INPUT, "%s '%s'; `carom --help` lists the commands",
                 *word == '-' ? "a command must come before" : "unknown command", word);
    }
    carom_draft_destroy(scene);
    return NULL;
}

static bool run_chosen(const command *chosen, int count, char **words, carom_error *error) {
    request asked;
    bool done = read_request(chosen, count, words, &asked, error);
    if (done && asked.wants_help) {
        print_command_help(chosen);
    } else if (done) {
        done = chosen->takes & TAKES_RANKS ? run_on_ranks(chosen, &asked, error)
                                           : chosen->run(&asked, error);
    }
    free_request(chosen, &asked);
    return done;
}

static bool dispatch(int count, char **words, carom_error *error) {
    if (count < 1) {
        print_overview(stderr);
        *error = (carom_error){.status = CAROM_BAD_INPUT};
        return false;
    }
    if (strcmp(words[0], "--version") == 0 || strcmp(words[0], "version") == 0) {
        printf("carom %s\n", carom_version());
        return true;
    }
    bool wants_help = strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 ||
                      strcmp(words[0], "help") == 0;
    if (wants_help && count == 1) {
        print_overview(stdout);
        return true;
    }
    const command *chosen = find_command(words[wants_help], error);
    if (chosen && wants_help) {
        print_command_help(chosen);
        return true;
    }
    return chosen && run_chosen(chosen, count, words, error);
}

int main(int count, char **words) {
    setlocale(LC_CTYPE, "C.UTF-8"); // scenes are UTF-8 whatever the user's locale
    watch_signals();
    carom_error error = {0};
    bool done = dispatch(count - 1, words + 1, &error);
    clear_progress();
    if ((fflush(stdout) != 0 || ferror(stdout)) && done) {
        done = complain(&error, CAROM_FAILED, "cannot write standard output: %s", strerror(errno));
    }
    if (done) {
        return 0;
    }
    if (error.message[0]) {
        print_message(error.message);
    }
    return error.status == CAROM_BAD_INPUT ? 2 : 1;
}
