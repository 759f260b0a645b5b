#include "study/summary/json.h"

#include "base/error.h"
#include "base/number.h"
#include "scene/words.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct json_writer {
    FILE *stream; // NULL in a search
    int depth;
    bool needs_comma;
    // A search has followed its path into the object or array at `path_depth`.
    const char *path_left; // NULL once it is over
    int path_depth;
    int64_t index; // of the next value there
    json_value found;
    bool has_found;
};

// What is left of the path after the value that begins now, or NULL if it leads elsewhere.
static const char *path_after(json_writer *json, const char *key) {
    char index[NUMBER_ROOM];
    if (!json_wants_more(json)) {
        return NULL;
    }
    size_t length = key ? strlen(key) : (size_t)(format_integer(index, json->index++) - index);
    const char *path = json->path_left;
    bool matches = strncmp(path, key ? key : index, length) == 0;
    return matches && (path[length] == '.' || path[length] == '\0') ? path + length : NULL;
}

bool json_wants_more(const json_writer *json) {
    return json->stream ? !ferror(json->stream)
                        : json->path_left && json->depth == json->path_depth;
}

static void offer(json_writer *json, const char *key, double value, const char *text) {
    const char *left = path_after(json, key);
    if (left && !*left) {
        json->found = (json_value){isfinite(value) ? value : NAN, text};
        json->has_found = true;
        json->path_left = NULL;
    }
}

// Jansson takes only UTF-8, which the name of a file need not be.
static void put_string(FILE *stream, const char *text) {
    json_t *value = json_string(text);
    char *printable = value ? NULL : strdup(text);
    if (printable) {
        make_printable(printable);
        value = json_string(printable);
    }
    json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    json_decref(value);
    free(printable);
}

// The top object's members, and the objects in an array, each take a line.
static void begin_value(json_writer *json, const char *key, bool is_object) {
    if (json->needs_comma) {
        fputc_unlocked(',', json->stream);
    }
    if (json->depth == 1 || (json->depth > 1 && is_object && !key)) {
        fprintf(json->stream, "\n%*s", json->depth, "");
    } else if (json->needs_comma) {
        fputc_unlocked(' ', json->stream);
    }
    if (key && is_object) {
        put_string(json->stream, key);
        fputs_unlocked(": ", json->stream);
    } else if (key) {
        fputc_unlocked('"', json->stream);
        fputs_unlocked(key, json->stream);
        fputs_unlocked("\": ", json->stream);
    }
    json->needs_comma = true;
}

static void begin_nest(json_writer *json, const char *key, char bracket) {
    const char *left = json->stream ? NULL : path_after(json, key);
    if (json->stream) {
        begin_value(json, key, bracket == '{');
        fputc_unlocked(bracket, json->stream);
    } else if (left && *left) {
        json->path_left = left + 1;
        json->path_depth++;
        json->index = 0;
    }
    json->depth++;
    json->needs_comma = false;
}

static void end_nest(json_writer *json, char bracket) {
    json->depth--;
    if (!json->stream) {
        json->path_left = json->depth < json->path_depth ? NULL : json->path_left;
        return;
    }
    if (json->depth == 0) {
        fputc_unlocked('\n', json->stream);
    }
    fputc_unlocked(bracket, json->stream);
    json->needs_comma = true;
}

void json_begin_object(json_writer *json, const char *key) {
    begin_nest(json, key, '{');
}

void json_end_object(json_writer *json) {
    end_nest(json, '}');
}

void json_begin_array(json_writer *json, const char *key) {
    begin_nest(json, key, '[');
}

void json_end_array(json_writer *json) {
    end_nest(json, ']');
}

static void put_word(json_writer *json, const char *key, const char *word, const char *end) {
    begin_value(json, key, false);
    fwrite_unlocked(word, 1, (size_t)(end - word), json->stream);
}

void json_put_number(json_writer *json, const char *key, double value) {
    if (!json->stream) {
        offer(json, key, value, NULL);
        return;
    }
    char text[NUMBER_ROOM];
    put_word(json, key, text, isfinite(value) ? format_number(text, value) : stpcpy(text, "null"));
}

void json_put_numbers(json_writer *json, const char *key, const double *values, int count) {
    json_begin_array(json, key);
    for (int i = 0; i < count; i++) {
        json_put_number(json, NULL, values[i]);
    }
    json_end_array(json);
}

void json_put_integer(json_writer *json, const char *key, int64_t value) {
    if (!json->stream) {
        offer(json, key, (double)value, NULL);
        return;
    }
    char text[NUMBER_ROOM];
    put_word(json, key, text, format_integer(text, value));
}

void json_put_flag(json_writer *json, const char *key, bool value) {
    const char *word = value ? "true" : "false";
    if (json->stream) {
        put_word(json, key, word, word + strlen(word));
    } else {
        offer(json, key, value, NULL);
    }
}

void json_put_text(json_writer *json, const char *key, const char *text) {
    if (!json->stream) {
        offer(json, key, NAN, text);
        return;
    }
    begin_value(json, key, false);
    if (text) {
        put_string(json->stream, text);
    } else {
        fputs_unlocked("null", json->stream);
    }
}

bool json_write(FILE *stream, json_members *put, void *subject, carom_error *error) {
    if (!is_given(stream, "stream", error) || !is_given(subject, "result", error)) {
        return false;
    }
    json_writer json = {.stream = stream};
    flockfile(stream);
    json_begin_object(&json, NULL);
    put(&json, subject);
    json_end_object(&json);
    fputc_unlocked('\n', stream);
    funlockfile(stream);
    return (fflush(stream) == 0 && !ferror(stream)) ||
           report(error, CAROM_FAILED, "cannot write the summary: %s", strerror(errno));
}

char *json_text(json_members *put, void *subject, carom_error *error) {
    if (!is_given(subject, "result", error)) {
        return NULL;
    }
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    bool is_whole = stream && json_write(stream, put, subject, NULL);
    if (!stream || fclose(stream) != 0 || !is_whole || !text) {
        free(text);
        out_of_memory(error);
        return NULL;
    }
    return text;
}

bool json_look_up(const char *path, json_value *value, json_members *put, void *subject) {
    json_writer json = {.path_left = path, .found.number = NAN};
    put(&json, subject);
    *value = json.found;
    return json.has_found;
}

bool json_find(const char *path, double *value, json_members *put, void *subject,
               carom_error *error) {
    if (!is_given(path, "path", error) || !is_given(subject, "result", error)) {
        return false;
    }
    json_value found;
    bool has_found = json_look_up(path, &found, put, subject);
    *value = found.number;
    return (has_found && !found.text) ||
           report(error, CAROM_BAD_INPUT, "the summary has no number called '%.200s'", path);
}
