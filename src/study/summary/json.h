// A summary is one function that puts its members in order. The same function then writes JSON as
// a stream, so that a million balls take no memory, or finds one number by its path. `key` names a
// member of an object, and is NULL in an array. Only an object's own key may be a user's text.
#ifndef STUDY_SUMMARY_JSON_H
#define STUDY_SUMMARY_JSON_H

#include <carom/base.h>

#include <stdio.h>

typedef struct json_writer json_writer;

// Puts the members of the top object.
typedef void json_members(json_writer *json, void *subject);

bool json_write(FILE *stream, json_members *put, void *subject, carom_error *error);
char *json_text(json_members *put, void *subject, carom_error *error); // the caller frees it
bool json_find(const char *path, double *value, json_members *put, void *subject,
               carom_error *error);

// A number, NAN for a null, or else a text, which belongs to the subject.
typedef struct json_value {
    double number;
    const char *text;
} json_value;

// False if the path leads to no number, null or text.
bool json_look_up(const char *path, json_value *value, json_members *put, void *subject);

// The members of a carom_simulation's summary, and of a carom_ensemble_summary.
json_members put_run, put_ensemble;
void put_stiffness(json_writer *json, double stiffness, const char *reason); // in both

// False once the rest of the present object or array can be left out.
bool json_wants_more(const json_writer *json);

void json_begin_object(json_writer *json, const char *key);
void json_end_object(json_writer *json);
void json_begin_array(json_writer *json, const char *key);
void json_end_array(json_writer *json);

// It reads back exactly; NaN and the infinities are null.
void json_put_number(json_writer *json, const char *key, double value);
void json_put_numbers(json_writer *json, const char *key, const double *values, int count);
void json_put_integer(json_writer *json, const char *key, int64_t value);
void json_put_flag(json_writer *json, const char *key, bool value);
// NULL is null. Text that is not UTF-8 goes through make_printable.
void json_put_text(json_writer *json, const char *key, const char *text);

#endif
