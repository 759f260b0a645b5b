// The summary of an exploration.
#include "study/summary/json.h"

#include <carom/explore.h>

static void put_room(json_writer *json, const carom_bound_state *room) {
    json_begin_object(json, NULL);
    json_put_integer(json, "seed", (int64_t)room->seed);
    json_put_integer(json, "rank", (int64_t)room->rank);
    json_put_number(json, "time", room->time);
    json_put_number(json, "reach", room->reach);
    json_put_number(json, "inside", room->inside);
    json_put_number(json, "lyapunov", room->lyapunov);
    json_put_text(json, "kind", carom_bound_state_kind(room));
    json_put_number(json, "drift", room->drift);
    json_put_number(json, "area", room->area);
    json_put_number(json, "least_angle", room->least_angle);
    json_put_number(json, "greatest_angle", room->greatest_angle);
    json_put_number(json, "energy", room->energy);
    json_put_number(json, "circulation", room->circulation);
    json_put_number(json, "frequency_ratio", room->frequency_ratio);
    json_put_text(json, "family", carom_bound_state_family(room));
    if (room->scene) {
        json_put_text(json, "scene", room->scene);
    }
    if (room->failure) {
        json_put_text(json, "failure", room->failure);
    }
    json_end_object(json);
}

static void put_exploration(json_writer *json, void *subject) {
    const carom_exploration *exploration = subject;
    json_put_text(json, "solver", exploration->solver);
    json_put_integer(json, "chaotic", (int64_t)exploration->chaotic);
    json_put_integer(json, "failed", (int64_t)exploration->failed);
    json_begin_array(json, "rooms");
    for (size_t i = 0; i < exploration->count; i++) {
        put_room(json, &exploration->rooms[i]);
    }
    json_end_array(json);
}

bool carom_write_exploration(FILE *stream, const carom_exploration *exploration,
                             carom_error *error) {
    return json_write(stream, put_exploration, (void *)exploration, error);
}

char *carom_exploration_json(const carom_exploration *exploration, carom_error *error) {
    return json_text(put_exploration, (void *)exploration, error);
}
