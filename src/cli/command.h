// What a command of the program is, and what all commands share. A command is one file that
// defines a `command`, a declaration here, and a row of the table in main.c.
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "terminal.h"

// The strings are the command line's own.
typedef struct word_list {
    const char **items;
    size_t count;
} word_list;

// What an option's value is, and the type of the field that takes it. Numbers may be formulas.
typedef enum option_kind {
    OPTION_FLAG,     // bool
    OPTION_TEXT,     // const char *
    OPTION_OUTPUT,   // const char *: a file, which may be standard output
    OPTION_LIST,     // word_list: the option may be repeated
    OPTION_COUNT,    // int64_t, at least 1; 1e6 will do
    OPTION_POSITIVE, // double
    OPTION_BOX,      // carom_box, from X0,Y0,X1,Y1; all zero if not given
    OPTION_SET,      // no field: KEY=VALUE for the scene
    OPTION_KEY,      // no field: the value of the scene's `key`
    OPTION_SIZE_KEY, // likewise, from WxH
    OPTION_BOX_KEY,  // likewise, from X0,Y0,X1,Y1
    OPTION_LIST_KEY, // likewise, where A,B stands for [A,B]
} option_kind;

// A table of options ends with a zeroed row.
typedef struct option_row {
    const char *name;  // without the dashes
    const char *value; // its value's name in the help; NULL for a flag
    const char *help;
    option_kind kind;
    char letter;     // its short form, if any
    size_t offset;   // of its field, in the command's own struct
    const char *key; // for the kinds that set one
} option;

// The starts of rows that several commands have.
#define SECTION_OPTION                                                                             \
    "section", "FILE", "write the Poincare section of the bounces, as a picture or CSV",           \
        OPTION_OUTPUT
#define SECTION_AXES_OPTION                                                                        \
    "section-axes", "X,Y",                                                                         \
        "the columns that its picture shows, such as t%1,speed (default: arc_length,sine)",        \
        OPTION_TEXT
#define CHECKPOINT_OPTION                                                                          \
    "checkpoint", "FILE", "save the progress there, and go on from what it holds", OPTION_TEXT

// The shared options that a command takes, beyond --help, --set and the short forms of --set.
enum {
    TAKES_OUTPUTS = 1,
    TAKES_JSON = 2,
    TAKES_THREADS = 4,
    TAKES_STILL = 8,
    TAKES_FILM = 16,
    TAKES_NO_SETTINGS = 32,
    TAKES_RANKS = 64, // it shares its work under mpirun
};

// A change to the scene, from --set or another option.
typedef struct scene_setting {
    char *key, *yaml;
} scene_setting;

// A command line, read and checked.
typedef struct request {
    word_list scenes;
    word_list outputs;
    bool json;
    int64_t threads; // 0 for all cores
    bool wants_help;
    scene_setting *settings; // in the order given
    size_t setting_count;
    void *own;              // the command's own struct: zero, but for the options given
    FILE *summary;          // standard output, or standard error if one of the outputs is there
    const carom_team *team; // NULL for this process alone
} request;

// Fills in what all the library's structs of options share. Call it just before the work.
#define TAKE_SHARED_OPTIONS(wanted, asked)                                                         \
    ((wanted).outputs = (asked)->outputs.items, (wanted).output_count = (asked)->outputs.count,    \
     (wanted).threads = (int)(asked)->threads, (wanted).progress = terminal_progress())

typedef struct command {
    const char *name;
    const char *operands; // for the usage line, such as "SCENE"
    const char *purpose;  // one line
    const char *examples; // whole lines, each indented by two spaces
    size_t fewest_scenes, most_scenes;
    unsigned takes;
    const option *options; // its own; may be NULL
    size_t own_size;
    // On false, main prints the error and exits with the status that suits it. An empty
    // message prints nothing.
    bool (*run)(const request *asked, carom_error *error);
} command;

extern const command run_command;
extern const command compare_command;
extern const command explore_command;
extern const command ensemble_command;
extern const command map_command;
extern const command orbits_command;
extern const command view_command;
extern const command examples_command;

// Runs a command, with the job's team if mpirun or srun started this program, or else alone and
// without starting MPI. Only rank 0 should print. A failure on one rank ends them all.
bool run_on_ranks(const command *chosen, request *asked, carom_error *error);

// Applies the command line's settings to a draft.
bool apply_settings(const request *asked, carom_draft *draft, carom_error *error);

// A scene with the settings applied. The caller destroys it.
carom_draft *load_draft(const request *asked, const char *name, carom_error *error);

// The place of a typed name among `names`, which end with NULL; 0 if none was typed. An unknown one
// gives -1, and the error says what the option takes.
int choose_name(const char *typed, const char *const *names, const char *takes, carom_error *error);

// Whether the command line sets a key of the scene, such as "time".
bool sets_key(const request *asked, const char *key);

// Fills the error and gives false.
__attribute__((format(printf, 3, 4))) bool complain(carom_error *error, carom_status status,
                                                    const char *format, ...);
bool lack_memory(carom_error *error);

#endif
