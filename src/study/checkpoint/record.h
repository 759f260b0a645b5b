// Values as a checkpoint stores them: 8 bytes each, lowest first, whatever the machine. One
// function that names the values in order serves to write, to read and to hash them.
#ifndef STUDY_CHECKPOINT_RECORD_H
#define STUDY_CHECKPOINT_RECORD_H

#include <carom/scene.h>

#include <stdio.h>

typedef struct record {
    FILE *stream; // NULL only to hash and measure
    bool is_reading;
    bool has_failed; // from then on, it reads zeros
    uint64_t size, hash;
} record;

record record_on(FILE *stream, bool is_reading);

void record_bytes(record *data, void *bytes, size_t size);
void record_word(record *data, uint64_t *word);
void record_number(record *data, double *number);
void record_vector(record *data, carom_vec2 *vector);
void record_flag(record *data, bool *flag);
// Reading fails outside these bounds.
void record_integer(record *data, int64_t *integer, int64_t least, int64_t most);
void record_text(record *data, char *text, size_t capacity);

// Reads, or writes zeros, until it has that size.
void record_fill(record *data, uint64_t size);

// These only write or hash. A draft counts with its values and with the files that it names, but
// not with its name, comments or layout.
void record_setting(record *data, double value);
void record_name(record *data, const char *name); // may be NULL
void record_draft(record *data, const carom_draft *draft);

#endif
