// Reading a command line by its command's tables of options.
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "command.h"

enum { MOST_OPTIONS = 64 };

typedef struct known_option {
    const option *row;
    const char *heading; // of its group in the help
    bool is_own;         // its field is in request.own, rather than in the request
} known_option;

// Every option that a command takes, in the order of its help. Gives their number.
size_t list_options(const command *chosen, known_option options[MOST_OPTIONS]);

// `words[0]` is the command's name. Free the request whatever the result.
bool read_request(const command *chosen, int count, char **words, request *asked,
                  carom_error *error);
void free_request(const command *chosen, request *asked);

bool append_word(word_list *list, const char *word, carom_error *error);

// Stores one option's value where its row says. `fields` is the struct that its offset is in.
bool take_value(const option *row, const char *value, void *fields, request *asked,
                carom_error *error);

#endif
