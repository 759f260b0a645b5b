// The draft keeps its walls as typed, since those are functions of the time. It gains a start, and
// an item for each ball.
#include "study/run/continuation.h"

#include "scene/draft/draft.h"
#include "solvers/simulation.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MOST_SAVED_BALLS = 100000 }; // more might not fit in a scene file

typedef struct continuation {
    carom_draft *draft;
    carom_simulation *simulation;
    const carom_scene *scene;
    size_t item_count;
    carom_error *error;
} continuation;

bool continuation_check(const carom_draft *draft, const carom_scene *scene, carom_error *error) {
    return is_given(draft, "draft, which a saved scene needs,", error) &&
           (scene->ball_count <= MOST_SAVED_BALLS ||
            report(error, CAROM_BAD_INPUT, "a saved scene holds at most %d balls, not %zu",
                   MOST_SAVED_BALLS, scene->ball_count));
}

typedef struct key_text {
    char text[64];
} key_text;

static key_text key_of(const char *list, size_t item, const char *key) {
    key_text made;
    snprintf(made.text, sizeof made.text, "%s.%zu%s%s", list, item, *key ? "." : "", key);
    return made;
}

static key_text last_ball(const continuation *self, const char *key) {
    return key_of("balls", self->item_count - 1, key);
}

// Appends a copy of an item of `balls`, which may be NULL.
static bool add_item(continuation *self, const node *typed) {
    self->item_count++;
    if (!carom_draft_set(self->draft, last_ball(self, "").text, "{}", self->error)) {
        return false;
    }
    node *item = &node_find(&self->draft->root, "balls")->items[self->item_count - 1];
    if (typed) {
        node_clear(item);
    }
    return !typed || node_copy(item, typed) || out_of_memory(self->error);
}

static bool set_key(const continuation *self, const char *key, const char *yaml) {
    return carom_draft_set(self->draft, last_ball(self, key).text, yaml, self->error);
}

static bool set_number(const continuation *self, const char *key, double value) {
    return carom_draft_set_number(self->draft, last_ball(self, key).text, value, self->error);
}

static bool set_point(const continuation *self, const char *key, vec2 point) {
    return carom_draft_set_point(self->draft, last_ball(self, key).text, point, self->error);
}

static bool is_waiting(const continuation *self, size_t number) {
    carom_ball ball = carom_simulation_ball(self->simulation, number);
    return !ball.is_in_play && isnan(ball.exit_time);
}

// The ball at the head of a queue names its time, and the rest follow it.
static bool keep_in_queue(const continuation *self, size_t number) {
    const scene_group *group = scene_group_of(self->scene, number);
    bool has_leader =
        number > group->first || (group > self->scene->groups && group[-1].is_continued);
    return has_leader && is_waiting(self, number - 1)
               ? set_key(self, "release", "next")
               : set_number(self, "release", group->release) &&
                     set_number(self, "release_from", release_time(group, number - group->first));
}

// An absorbed ball is left out.
static bool add_ball(continuation *self, const node *typed, size_t number) {
    static const char *const spent[] = {"count", "region", "speed",   "direction",   "fan",
                                        "beam",  "stream", "release", "release_from"};
    ball_reading now = self->simulation->type->read(self->simulation->engine, number);
    const scene_ball *ball = &self->scene->balls[number];
    if (now.is_out && !is_waiting(self, number)) {
        return true;
    }
    bool ok = add_item(self, typed);
    for (size_t i = 0; ok && typed && i < sizeof spent / sizeof *spent; i++) {
        ok = !node_find(typed, spent[i]) || set_key(self, spent[i], "null");
    }
    const node *radius = typed ? node_find(typed, "radius") : NULL;
    ok = ok && set_point(self, "position", now.is_out ? ball->position : now.position) &&
         set_point(self, "velocity", now.is_out ? ball->velocity : now.velocity) &&
         (!radius || radius->kind != NODE_LIST || set_number(self, "radius", ball->radius)) &&
         (!now.is_out || keep_in_queue(self, number));
    if (ok && self->scene->surfaces.is_random && now.surfaces) {
        char state[24];
        snprintf(state, sizeof state, "%" PRIu64, now.surfaces->chance.state);
        ok = set_key(self, "stream", state);
    }
    return ok;
}

static size_t typed_count(const node *typed) {
    const node *count = typed ? node_find(typed, "count") : NULL;
    double number = count && count->kind == NODE_NUMBER ? count->number : 1;
    if (count && count->kind == NODE_TEXT) {
        carom_evaluate(count->text, &number, NULL);
    }
    return (size_t)round(number);
}

static bool set_balls(continuation *self, const node *typed) {
    bool is_list = typed && typed->kind == NODE_LIST && typed->count > 0;
    bool ok = carom_draft_set(self->draft, "balls", "[]", self->error);
    for (size_t i = 0, first = 0; ok && i < (is_list ? typed->count : 1); i++) {
        const node *item = is_list                            ? &typed->items[i]
                           : typed && typed->kind == NODE_MAP ? typed
                                                              : NULL;
        size_t end = first + typed_count(item);
        ok = end <= self->scene->ball_count ||
             report(self->error, CAROM_BAD_INPUT, "the draft is not that of the simulation");
        for (; ok && first < end; first++) {
            ok = add_ball(self, item, first);
        }
    }
    return ok && (self->item_count > 0 || report(self->error, CAROM_BAD_INPUT,
                                                 "no ball is left, so there is no run to save"));
}

// `auto` would choose anew, and take a ball that is within a soft wall for a bound state.
static bool pin_stiffness(const continuation *self) {
    const carom_scene *scene = self->scene;
    if (scene->stiffness_reason != SOFT_LONE_ROOM && scene->stiffness_reason != SOFT_BOUND_STATE) {
        return true;
    }
    const node *obstacles = node_find(&self->draft->root, "obstacles");
    size_t left = !obstacles                     ? 0
                  : obstacles->kind == NODE_LIST ? obstacles->count
                                                 : obstacles->kind == NODE_MAP;
    size_t obstacle = 0;
    bool ok = true;
    for (const shape *each = scene->shapes; ok && each < scene->shapes + scene->shape_count;
         each++) {
        if (each->is_extra) {
            continue;
        }
        key_text key = each->is_room     ? (key_text){"room.stiffness"}
                       : obstacle < left ? key_of("obstacles", obstacle++, "stiffness")
                                         : (key_text){"stiffness"};
        ok = isfinite(each->stiffness)
                 ? carom_draft_set_number(self->draft, key.text, each->stiffness, self->error)
                 : strcmp(key.text, "stiffness") == 0 ||
                       carom_draft_set(self->draft, key.text, "hard", self->error);
    }
    return ok;
}

// A run that has reached a typed end goes on for as long again.
static bool set_times(const continuation *self) {
    double now = carom_simulation_time(self->simulation);
    return carom_draft_set_number(self->draft, "start", now, self->error) &&
           (now < self->scene->time || !node_find(&self->draft->root, "time") ||
            carom_draft_set_number(self->draft, "time",
                                   now + (self->scene->time - self->scene->start), self->error));
}

carom_draft *carom_draft_continue(const carom_draft *draft, carom_simulation *simulation,
                                  carom_error *error) {
    continuation self = {
        .simulation = simulation, .scene = carom_simulation_scene(simulation), .error = error};
    if (is_given(simulation, "simulation", error) && continuation_check(draft, self.scene, error)) {
        self.draft = carom_draft_copy(draft, error);
    }
    if (self.draft && set_times(&self) && pin_stiffness(&self) &&
        set_balls(&self, node_find(&draft->root, "balls"))) {
        return self.draft;
    }
    carom_draft_destroy(self.draft);
    return NULL;
}
