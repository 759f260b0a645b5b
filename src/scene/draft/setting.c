// Changing a draft's values by their dotted paths.
#include "base/error.h"
#include "scene/caps.h"
#include "scene/draft/draft.h"
#include "scene/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct setting {
    const char *key; // the whole path
    char *steps[MOST_NESTING];
    size_t step_count;
    node value; // moves into the tree
    carom_error *error;
} setting;

#define refuse(change, format, ...)                                                                \
    report((change)->error, CAROM_BAD_INPUT, "setting %.200s: " format, (change)->key, __VA_ARGS__)

static bool split_path(setting *change, char *path) {
    while (path) {
        if (change->step_count == MOST_NESTING) {
            return refuse(change, "the path is deeper than the limit of %d", MOST_NESTING);
        }
        char *step = strsep(&path, ".");
        if (!*step || strpbrk(step, "[]")) {
            return refuse(change, "%s", "a key is a dotted path, such as balls.0.velocity");
        }
        change->steps[change->step_count++] = step;
    }
    return true;
}

static void move_value(node *to, node *from) {
    char *key = to->key;
    node_clear(to);
    *to = *from;
    to->key = key;
    *from = (node){.key = from->key};
}

// Where a scene allows a short form, spells it out so that a path can lead into it.
static bool expand_short_form(node *tree, const char *step) {
    const char *key = tree->key ? tree->key : "";
    bool is_lone_item =
        tree->kind == NODE_MAP && is_all_digits(step) &&
        find_word(key, (const char *const[]){"balls", "obstacles", "notes", NULL}) >= 0;
    bool is_shared = (tree->kind == NODE_TEXT || tree->kind == NODE_NUMBER) &&
                     same_word(key, "restitution") && !is_all_digits(step);
    if (tree->kind == NODE_TEXT && same_word(tree->text, "none")) {
        node_clear(tree);
    } else if (is_lone_item || is_shared) {
        node longer = {.kind = is_shared ? NODE_MAP : NODE_LIST, .line = tree->line};
        bool ok = true;
        for (int i = 0; ok && i <= is_shared; i++) {
            node *item = node_append(&longer, !is_shared ? NULL : i ? "walls" : "balls");
            ok = item && node_copy(item, tree);
        }
        if (ok) {
            move_value(tree, &longer);
        }
        node_clear(&longer);
        return ok;
    }
    return true;
}

static bool set_below(setting *change, node *tree, size_t depth);

// The new item joins the tree only once it is whole, so a bad path changes nothing.
static bool set_new_item(setting *change, node *tree, const char *key, size_t depth) {
    node fresh = {0};
    if (!set_below(change, &fresh, depth + 1)) {
        node_clear(&fresh);
        return false;
    }
    if (fresh.kind == NODE_NULL) {
        return true;
    }
    tree->kind = key ? NODE_MAP : NODE_LIST;
    node *item = node_append(tree, key);
    if (item) {
        move_value(item, &fresh);
    }
    node_clear(&fresh);
    return item || out_of_memory(change->error);
}

// One that is set to null goes, and those after it in a list move up.
static bool set_item(setting *change, node *tree, node *item, size_t depth) {
    bool ok = set_below(change, item, depth + 1);
    if (item->kind == NODE_NULL) {
        free(item->key);
        memmove(item, item + 1, (size_t)(tree->items + --tree->count - item) * sizeof *item);
    }
    return ok;
}

static bool set_below(setting *change, node *tree, size_t depth) {
    if (depth == change->step_count) {
        move_value(tree, &change->value);
        return true;
    }
    const char *step = change->steps[depth];
    const char *parent = depth ? change->steps[depth - 1] : "the scene";
    if (!expand_short_form(tree, step)) {
        return out_of_memory(change->error);
    }
    bool is_empty = tree->kind == NODE_NULL || tree->kind == NODE_BLANK;
    if (!is_empty && !node_has_items(tree)) {
        return refuse(change, "%.60s is a single value, and has no '%.60s'", parent, step);
    }
    if (tree->kind == NODE_LIST && !is_all_digits(step)) {
        return refuse(change, "%.60s is a list; number its item from 0, as in %.60s.0.%.60s",
                      parent, parent, step);
    }
    // The keys of `edges` are numbers too.
    if (tree->kind == NODE_MAP || !is_all_digits(step) ||
        (is_empty && same_word(parent, "edges"))) {
        node *item = node_find(tree, step);
        return item ? set_item(change, tree, item, depth) : set_new_item(change, tree, step, depth);
    }
    unsigned long index = strtoul(step, NULL, 10);
    if (index > tree->count) {
        return refuse(change, "%.60s has %u items, numbered from 0", parent, tree->count);
    }
    return index < tree->count ? set_item(change, tree, &tree->items[index], depth)
                               : set_new_item(change, tree, NULL, depth);
}

// Takes over `value`. `made` is false if memory ran out while it was built.
static bool set_value(carom_draft *draft, const char *key, node value, bool made,
                      carom_error *error) {
    setting change = {.key = key, .value = value, .error = error};
    char *path = made && key ? strdup(key) : NULL;
    bool ok = is_given(draft, "draft", error) && is_given(key, "key", error) &&
              (path || out_of_memory(error)) && split_path(&change, path) &&
              set_below(&change, &draft->root, 0);
    node_clear(&change.value);
    free(path);
    return ok;
}

bool carom_draft_set(carom_draft *draft, const char *key, const char *yaml, carom_error *error) {
    if (!is_given(key, "key", error) || !is_given(yaml, "value", error)) {
        return false;
    }
    // To YAML, a colour such as #ff8800 would be a comment.
    if (yaml[0] == '#') {
        node color = {.kind = NODE_TEXT, .text = strndup(yaml, MOST_TEXT_BYTES)};
        return set_value(draft, key, color, color.text, error);
    }
    char origin[256];
    snprintf(origin, sizeof origin, "setting %.200s", key);
    node value = {0};
    return yaml_read(yaml, strlen(yaml), origin, true, &value, error) &&
           set_value(draft, key, value, true, error);
}

bool carom_draft_set_number(carom_draft *draft, const char *key, double value, carom_error *error) {
    return set_value(draft, key, (node){.kind = NODE_NUMBER, .number = value}, true, error);
}

bool carom_draft_set_point(carom_draft *draft, const char *key, carom_vec2 point,
                           carom_error *error) {
    node pair = {0};
    bool made = node_set_numbers(&pair, (double[]){point.x, point.y}, 2);
    return set_value(draft, key, pair, made, error);
}

bool carom_draft_set_points(carom_draft *draft, const char *key, const carom_vec2 *points,
                            size_t count, carom_error *error) {
    if (!is_given(key, "key", error)) {
        return false;
    }
    if (count > 0 && !is_given(points, "list of points", error)) {
        return false;
    }
    if (count > MOST_EDGES) {
        return report(error, CAROM_BAD_INPUT, "setting %.200s: more than the limit of %d points",
                      key, MOST_EDGES);
    }
    node list = {.kind = NODE_LIST};
    bool made = node_reserve(&list, count);
    for (size_t i = 0; made && i < count; i++) {
        made = node_set_numbers(node_append(&list, NULL), (double[]){points[i].x, points[i].y}, 2);
    }
    return set_value(draft, key, list, made, error);
}

bool carom_draft_set_function(carom_draft *draft, const char *key, carom_time_function *function,
                              void *context, carom_error *error) {
    return carom_draft_set_brief_function(draft, key, function, context, 0, error);
}

bool carom_draft_set_brief_function(carom_draft *draft, const char *key,
                                    carom_time_function *function, void *context, double time_scale,
                                    carom_error *error) {
    if (!(time_scale >= 0)) {
        return report(error, CAROM_BAD_INPUT,
                      "the function's time scale must be 0 or more, but is %g", time_scale);
    }
    if (!function) {
        return report(error, CAROM_BAD_INPUT, "the function is NULL");
    }
    node value = {0};
    bool made =
        node_copy(&value, &(node){.kind = NODE_FUNCTION,
                                  .caller = &(caller_function){function, context, time_scale}});
    return set_value(draft, key, value, made, error);
}

bool carom_draft_hold_still(carom_draft *draft, carom_error *error) {
    return carom_draft_set(draft, "still", "true", error);
}
