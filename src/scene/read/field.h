// Taking typed values out of a draft, with messages that give the file, line and key.
#ifndef SCENE_READ_FIELD_H
#define SCENE_READ_FIELD_H

#include "base/box.h"
#include "base/error.h"
#include "scene/draft/draft.h"
#include "scene/formula.h"
#include "scene/surfaces.h"

typedef struct draft_reading {
    const carom_draft *draft;
    carom_error *error;
} draft_reading;

// A value and the way to it. The parent outlives it.
typedef struct field {
    const node *node; // NULL where the scene does not give it
    const struct field *parent;
    draft_reading *reading;
} field;

field field_at(const field *map, const char *key);
field field_item(const field *list, size_t index);

// Whether it is this word, in any letter case.
bool field_is(field value, const char *word);

// Absent, blank or `none`.
bool field_is_nothing(field value);

// "file:line: room.spin", which the caller frees. NULL if memory ran out.
char *field_origin(field value);

__attribute__((format(printf, 2, 3))) void set_complaint(field value, const char *format, ...);

// Reports bad input there (or at the parent of an absent value), and gives false.
#define complain(value, ...) (set_complaint(value, __VA_ARGS__), always_false())

// Puts the place before the message that another reader left, and gives false.
bool blame(field value);

// A map with none but these keys. `example` shows the form in messages.
bool expect_map(field value, const char *const *keys, const char *example);
bool expect_list(field value, size_t fewest, size_t most, const char *example);
bool require_key(const field *map, const char *key);

// A list of maps, or one map alone, or nothing.
bool count_items(field value, size_t *count);
field nth_item(const field *value, size_t index);

// A number, or a formula that may use t.
bool read_formula(field value, formula_facts *facts);

// Adds a formula of the named variables to a tape.
bool compile_field(field value, const char *const *variables, tape *tape, int *formula);

// 1 for a word such as true, 0 for one such as false, and -1 for any other value.
int field_flag(field value);

// Where the value is absent, each of these succeeds and leaves the default as it is.
bool read_number(field value, double *number);
bool read_positive(field value, double *number);
bool read_not_negative(field value, double *number);
bool read_between(field value, double least, double most, double *number);
bool read_whole(field value, int least, int most, int *number);
bool read_pair(field value, const char *example, vec2 *pair);
bool read_points(field value, vec2 *first, vec2 *second);
bool read_box(field value, box *corners);
bool read_flag(field value, bool *flag);
bool read_choice(field value, const char *const *names, int *choice);
bool read_text(field value, char **text); // a printable copy, which the caller frees

// Its place in the list, which gains it if it is new. `known` is a search tree for that list, to be
// freed by tdestroy with free.
bool read_label(field value, label_list *labels, void **known, int *number);

// How many balls an item of `balls` stands for, once it is known to be sound.
static inline size_t item_ball_count(field item) {
    int count = 1;
    read_whole(field_at(&item, "count"), 0, INT32_MAX, &count);
    return (size_t)count;
}

#endif
