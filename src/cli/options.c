#include "options.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_LONG_CODE = 256 };

static const option output_options[] = {
    {"output", "FILE", "write a file, in the format of its extension; - is CSV on standard output",
     OPTION_LIST, 'o', .offset = offsetof(request, outputs)},
    {0},
};

static const option json_options[] = {
    {"json", NULL, "print the summary as JSON", OPTION_FLAG, .offset = offsetof(request, json)},
    {0},
};

static const option thread_options[] = {
    {"threads", "N", "use N threads (default: all cores)", OPTION_COUNT,
     .offset = offsetof(request, threads)},
    {0},
};

static const option help_options[] = {
    {"help", NULL, "show this help", OPTION_FLAG, 'h', .offset = offsetof(request, wants_help)},
    {0},
};

static const option scene_options[] = {
    {"set", "KEY=VALUE", "change any key, as in room.spin=0 or 'balls.0.velocity=[1,0]'",
     .kind = OPTION_SET},
    {"time", "T", "end at time T", OPTION_KEY, .key = "time"},
    {"solver", "NAME", "rk8pd, rkf45, rkck, rk4, rk2, msadams, taylor, exact or relax", OPTION_KEY,
     .key = "solver"},
    {"tolerance", "E", "the error that a GSL stepper allows", OPTION_KEY, .key = "tolerance"},
    {"seed", "N", "the source of all randomness", OPTION_KEY, .key = "seed"},
    {0},
};

static const option still_options[] = {
    {"size", "WxH", "in pixels", OPTION_SIZE_KEY, .key = "picture.size"},
    {"window", "X0,Y0,X1,Y1", "zoom in on this part of the scene", OPTION_BOX_KEY,
     .key = "picture.window"},
    {"theme", "NAME", "light, dark, or print for one column in black and white", OPTION_KEY,
     .key = "picture.theme"},
    {"frame", "NAME", "lab, room (turning with it), unfolded or center_of_mass", OPTION_KEY,
     .key = "picture.frame"},
    {"charts", "NAMES", "none, or some such as table,velocity", OPTION_LIST_KEY,
     .key = "picture.charts"},
    {"style", "NAME", "auto, path, density or balls", OPTION_KEY, .key = "picture.style"},
    {0},
};

static const option film_options[] = {
    {"fps", "N", "frames a second", OPTION_KEY, .key = "picture.fps"},
    {"length", "SECONDS", "how long a film plays", OPTION_KEY, .key = "picture.length"},
    {"trail", "T", "how much time the trail shows: 0 for none, or all", OPTION_KEY,
     .key = "picture.trail"},
    {0},
};

size_t list_options(const command *chosen, known_option options[MOST_OPTIONS]) {
    const struct {
        const option *rows;
        const char *heading;
        bool is_taken;
    } groups[] = {
        {output_options, "Options", chosen->takes & TAKES_OUTPUTS},
        {chosen->options, "Options", chosen->options},
        {json_options, "Options", chosen->takes & TAKES_JSON},
        {thread_options, "Options", chosen->takes & TAKES_THREADS},
        {help_options, "Options", true},
        {scene_options, "Changing the scene", !(chosen->takes & TAKES_NO_SETTINGS)},
        {still_options, "Pictures", chosen->takes & TAKES_STILL},
        {film_options, "Films", chosen->takes & TAKES_FILM},
    };
    size_t count = 0;
    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++) {
        const option *rows = groups[i].rows;
        for (size_t j = 0; groups[i].is_taken && rows[j].name && count < MOST_OPTIONS; j++) {
            options[count++] = (known_option){&rows[j], groups[i].heading, rows == chosen->options};
        }
    }
    return count;
}

// The tables as getopt_long wants them. It reports option i as FIRST_LONG_CODE + i, or by letter.
typedef struct grammar {
    known_option options[MOST_OPTIONS];
    const char *names[MOST_OPTIONS];
    size_t count;
    struct option long_forms[MOST_OPTIONS + 1];
    char letters[2 * MOST_OPTIONS + 3];
} grammar;

static void build_grammar(const command *chosen, grammar *rules) {
    rules->count = list_options(chosen, rules->options);
    // Operands come back in their place as code 1, and a missing value as ':'.
    char *letter = stpcpy(rules->letters, "-:");
    for (size_t i = 0; i < rules->count; i++) {
        const option *row = rules->options[i].row;
        rules->names[i] = row->name;
        rules->long_forms[i] =
            (struct option){row->name, row->value ? required_argument : no_argument, NULL,
                            FIRST_LONG_CODE + (int)i};
        if (row->letter) {
            *letter++ = row->letter;
            letter = stpcpy(letter, row->value ? ":" : "");
        }
    }
}

static const known_option *option_with_code(const grammar *rules, int code) {
    for (size_t i = 0; i < rules->count && code; i++) {
        if (code == FIRST_LONG_CODE + (int)i || code == rules->options[i].row->letter) {
            return &rules->options[i];
        }
    }
    return NULL;
}

static bool refuse_option(const command *chosen, const grammar *rules, const char *word,
                          carom_error *error) {
    const known_option *known = option_with_code(rules, optopt);
    if (known) {
        const option *row = known->row;
        return complain(error, CAROM_BAD_INPUT, "--%s %s%s", row->name,
                        row->value ? "needs a value: " : "takes no value",
                        row->value ? row->value : "");
    }
    char name[64];
    const char *start = word + strspn(word, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    const char *meant = carom_nearest_word(name, rules->names, rules->count);
    if (meant) {
        return complain(error, CAROM_BAD_INPUT, "unknown option %s; did you mean --%s?", word,
                        meant);
    }
    return complain(error, CAROM_BAD_INPUT, "unknown option %s; `carom %s --help` lists them", word,
                    chosen->name);
}

static bool is_standard_output(const char *path) {
    struct stat named, standard;
    return strcmp(path, "-") == 0 ||
           (strcmp(path, "/dev/null") != 0 && stat(path, &named) == 0 &&
            fstat(STDOUT_FILENO, &standard) == 0 && named.st_dev == standard.st_dev &&
            named.st_ino == standard.st_ino);
}

static bool read_words(const command *chosen, int count, char **words, request *asked,
                       carom_error *error) {
    grammar rules = {0};
    build_grammar(chosen, &rules);
    opterr = 0;
    for (;;) {
        const char *word = words[optind];
        int code = getopt_long(count, words, rules.letters, rules.long_forms, NULL);
        if (code == -1) {
            break;
        }
        const known_option *known = option_with_code(&rules, code);
        bool taken = code == 1 ? append_word(&asked->scenes, optarg, error)
                     : known   ? take_value(known->row, optarg, known->is_own ? asked->own : asked,
                                            asked, error)
                               : refuse_option(chosen, &rules, word, error);
        if (!taken || asked->wants_help) {
            return taken;
        }
        if (known && (known->row == output_options || known->row->kind == OPTION_OUTPUT) &&
            is_standard_output(optarg)) {
            asked->summary = stderr;
        }
    }
    bool taken = true;
    for (int i = optind; i < count && taken; i++) { // those after --
        taken = append_word(&asked->scenes, words[i], error);
    }
    return taken;
}

bool read_request(const command *chosen, int count, char **words, request *asked,
                  carom_error *error) {
    *asked = (request){.own = calloc(1, chosen->own_size + 1), .summary = stdout};
    if (!asked->own) {
        return lack_memory(error);
    }
    if (!read_words(chosen, count, words, asked, error)) {
        return false;
    }
    if (asked->wants_help) {
        return true;
    }
    if (asked->scenes.count < chosen->fewest_scenes) {
        return complain(error, CAROM_BAD_INPUT,
                        "%s needs a scene: a scene file, a vertex table, a drawing, or a name from "
                        "`carom examples`",
                        chosen->name);
    }
    if (asked->scenes.count > 0 && chosen->most_scenes == 0) {
        return complain(error, CAROM_BAD_INPUT, "%s takes no scene, so '%s' is extra", chosen->name,
                        asked->scenes.items[0]);
    }
    if (asked->scenes.count > chosen->most_scenes) {
        return complain(error, CAROM_BAD_INPUT, "%s takes at most %zu scene%s, so '%s' is extra%s",
                        chosen->name, chosen->most_scenes, chosen->most_scenes == 1 ? "" : "s",
                        asked->scenes.items[chosen->most_scenes],
                        chosen->takes & TAKES_OUTPUTS ? "; an output needs -o before it" : "");
    }
    if (asked->summary != stdout && asked->json) {
        return complain(error, CAROM_BAD_INPUT,
                        "--json and an output would both go to standard output");
    }
    if (asked->summary != stdout && isatty(STDOUT_FILENO)) {
        forbid_progress_bar();
    }
    return asked->threads <= CAROM_MOST_THREADS ||
           complain(error, CAROM_BAD_INPUT, "--threads can be at most %d", CAROM_MOST_THREADS);
}

void free_request(const command *chosen, request *asked) {
    known_option options[MOST_OPTIONS];
    size_t count = list_options(chosen, options);
    for (size_t i = 0; i < count && asked->own; i++) {
        if (options[i].row->kind == OPTION_LIST) {
            char *fields = options[i].is_own ? asked->own : (void *)asked;
            free(((word_list *)(fields + options[i].row->offset))->items);
        }
    }
    for (size_t i = 0; i < asked->setting_count; i++) {
        free(asked->settings[i].key);
        free(asked->settings[i].yaml);
    }
    free(asked->settings);
    free(asked->scenes.items);
    free(asked->own);
}
