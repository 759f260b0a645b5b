// The summary of a search for periodic orbits.
#include "study/summary/json.h"

#include <carom/orbits.h>

static void put_point(json_writer *json, const carom_orbit_point *point) {
    json_put_number(json, "period", point->period);
    json_put_number(json, "trace", point->trace);
    json_put_text(json, "kind", carom_stability_name(point->kind));
    json_put_number(json, "x", point->position.x);
    json_put_number(json, "y", point->position.y);
    json_put_number(json, "vx", point->velocity.x);
    json_put_number(json, "vy", point->velocity.y);
}

static void put_branch(json_writer *json, const carom_orbit *orbit) {
    json_begin_array(json, "changes");
    for (size_t i = 0; i < orbit->change_count; i++) {
        json_begin_object(json, NULL);
        json_put_number(json, "value", orbit->changes[i].value);
        json_put_text(json, "kind", carom_stability_name(orbit->changes[i].kind));
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "points");
    for (size_t i = 0; i < orbit->point_count; i++) {
        json_begin_object(json, NULL);
        json_put_number(json, "value", orbit->points[i].value);
        put_point(json, &orbit->points[i]);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_orbits(json_writer *json, void *subject) {
    const carom_orbit_list *list = subject;
    json_put_integer(json, "count", (int64_t)list->count);
    json_put_text(json, "counted", list->counts_swings ? "swings" : "bounces");
    json_put_integer(json, "settled", list->settled);
    if (list->variation) {
        json_put_text(json, "key", list->variation->key);
    }
    json_begin_array(json, "orbits");
    for (size_t i = 0; i < list->count; i++) {
        const carom_orbit *orbit = &list->orbits[i];
        json_begin_object(json, NULL);
        json_put_integer(json, "bounces", orbit->bounces);
        put_point(json, &orbit->found);
        json_put_flag(json, "family", orbit->is_family);
        if (orbit->scene) {
            json_put_text(json, "scene", orbit->scene);
        }
        if (list->variation) {
            put_branch(json, orbit);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

bool carom_write_orbits(FILE *stream, const carom_orbit_list *list, carom_error *error) {
    return json_write(stream, put_orbits, (void *)list, error);
}

char *carom_orbits_json(const carom_orbit_list *list, carom_error *error) {
    return json_text(put_orbits, (void *)list, error);
}
