// The summary of a map.
#include "study/summary/json.h"

#include <carom/map.h>

#include <math.h>

static void put_axis(json_writer *json, const char *name, const carom_variation *varied) {
    json_begin_array(json, name);
    for (const carom_value *value = varied->values; value < varied->values + varied->count;
         value++) {
        if (isnan(value->number)) {
            json_put_text(json, NULL, value->yaml);
        } else {
            json_put_number(json, NULL, value->number);
        }
    }
    json_end_array(json);
}

static void put_cells(json_writer *json, const char *name, const carom_map *map,
                      const double *numbers, const int *category_of) {
    if (map->y) {
        json_begin_array(json, name);
    }
    for (size_t row = 0; row < map->rows; row++) {
        json_begin_array(json, map->y ? NULL : name);
        for (size_t cell = row * map->columns; cell < (row + 1) * map->columns; cell++) {
            if (category_of && category_of[cell] >= 0) {
                json_put_text(json, NULL, map->categories[category_of[cell]]);
            } else {
                json_put_number(json, NULL, numbers[cell]);
            }
        }
        json_end_array(json);
    }
    if (map->y) {
        json_end_array(json);
    }
}

static void put_map(json_writer *json, void *subject) {
    const carom_map *map = subject;
    json_put_text(json, "measure", map->measure);
    json_put_text(json, "x_key", map->x->key);
    put_axis(json, "x", map->x);
    if (map->y) {
        json_put_text(json, "y_key", map->y->key);
        put_axis(json, "y", map->y);
    }
    put_cells(json, "values", map, map->values, map->category_of);
    if (map->errors) {
        put_cells(json, "errors", map, map->errors, NULL);
    }
    json_put_integer(json, "failed", (int64_t)map->failed);
    if (map->failure) {
        json_put_text(json, "failure", map->failure);
    }
}

bool carom_write_map(FILE *stream, const carom_map *map, carom_error *error) {
    return json_write(stream, put_map, (void *)map, error);
}

char *carom_map_json(const carom_map *map, carom_error *error) {
    return json_text(put_map, (void *)map, error);
}
