#include "scene/controls.h"

#include "scene/keys.h"
#include "scene/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MASSES = 5 };

typedef struct control_reader {
    const field *root;
    const carom_scene *scene;
    control_list *list;
    control spare; // takes those past the limit
} control_reader;

// The least of 1, 2 and 5 times a power of ten that is no less.
static double round_up(double size) {
    double power = pow(10, floor(log10(size)));
    return power * (size <= power ? 1 : size <= 2 * power ? 2 : size <= 5 * power ? 5 : 10);
}

static control *add_control(control_reader *in, const char *key, const char *label, double value,
                            double from, double to) {
    control_list *list = in->list;
    control *added = list->count < MOST_CONTROLS ? &list->items[list->count++] : &in->spare;
    *added = (control){.value = value, .from = from, .to = to};
    snprintf(added->key, sizeof added->key, "%s", key);
    snprintf(added->label, sizeof added->label, "%s", label);
    make_printable(added->label);
    return added;
}

static void add_spin(control_reader *in) {
    const carom_scene *scene = in->scene;
    field room = field_at(in->root, "room");
    double spin = 0;
    if (scene_has_room(scene) && scene->shapes[0].kind != SHAPE_CIRCLE &&
        !scene_is_periodic(scene) && read_number(field_at(&room, "spin"), &spin)) {
        double most = round_up(greater(2 * fabs(spin), 3 * scene->speed / scene->length));
        add_control(in, "room.spin", "spin", spin, -most, most);
    }
}

static void add_stiffness(control_reader *in) {
    double k = in->scene->stiffness;
    field room = field_at(in->root, "room");
    bool is_rooms = scene_has_room(in->scene) && field_at(&room, "stiffness").node;
    if (isfinite(k) && in->scene->shape_count > 0) {
        const char *key = is_rooms ? "room.stiffness" : "stiffness";
        add_control(in, key, "stiffness", k, k / 100, 100 * k)->is_log = true;
    }
}

static void add_gravity(control_reader *in) {
    const carom_scene *scene = in->scene;
    vec2 gravity = {0, 0};
    if (surfaces_include(&scene->surfaces, SURFACE_GLASS)) {
        return;
    }
    read_pair(field_at(in->root, "gravity"), "", &gravity);
    double usual = gravity.y != 0 ? fabs(gravity.y) : scene->speed * scene->speed / scene->length;
    double most = round_up(2 * usual);
    control *added =
        add_control(in, "gravity", "gravity", 0 - gravity.y, gravity.y > 0 ? -most : 0, most);
    snprintf(added->before, sizeof added->before, "[%.30s, -", exact_text(gravity.x).text);
    added->after[0] = ']';
}

// Only where one ball can hit another, and has a mass of its own.
static void add_masses(control_reader *in) {
    const carom_scene *scene = in->scene;
    field balls = field_at(in->root, "balls");
    size_t items = 0;
    count_items(balls, &items);
    items = scene_has_collisions(scene) && items > 1 && items <= MOST_MASSES ? items : 0;
    for (size_t i = 0, first = 0; i < items; i++) {
        const scene_ball *ball = &scene->balls[first];
        char key[32];
        char label[96];
        snprintf(key, sizeof key, "balls.%zu.mass", i);
        snprintf(label, sizeof label, "mass of %.60s",
                 ball->label ? ball->label : exact_text((double)i + 1).text);
        add_control(in, key, label, ball->mass, ball->mass / 10, 10 * ball->mass)->is_log = true;
        first += item_ball_count(nth_item(&balls, i));
    }
}

static void add_restitution(control_reader *in) {
    const carom_scene *scene = in->scene;
    bool are_walls_hard = scene->world->region_count == 0;
    if (are_walls_hard && scene->ball_restitution == scene->wall_restitution) {
        add_control(in, "restitution", "restitution", scene->ball_restitution, 0, 1);
        return;
    }
    if (scene_has_collisions(scene)) {
        add_control(in, "restitution.balls", "restitution", scene->ball_restitution, 0, 1);
    }
    if (are_walls_hard) {
        add_control(in, "restitution.walls", "wall restitution", scene->wall_restitution, 0, 1);
    }
}

static void add_relaxation(control_reader *in) {
    int passes = in->scene->relaxation;
    add_control(in, "relaxation", "relaxation", passes, 1, greater(passes, 12))->is_whole = true;
}

// In the order of control_names.
static void (*const add_named[])(control_reader *in) = {
    add_spin, add_stiffness, add_gravity, add_masses, add_restitution, add_relaxation};
enum { NAMED_CONTROLS = sizeof add_named / sizeof *add_named };

// What a dotted path leads to, or NULL.
static const node *node_at_path(const node *tree, const char *path) {
    while (tree && *path) {
        char step[64];
        size_t length = strcspn(path, ".");
        snprintf(step, sizeof step, "%.*s", (int)length, path);
        size_t index = is_digit(step[0]) ? strtoul(step, NULL, 10) : SIZE_MAX;
        if (tree->kind == NODE_LIST) {
            tree = index < tree->count ? &tree->items[index] : NULL;
        } else if (index != 0 || node_find(tree, step)) { // a lone map stands for a list of one
            tree = node_find(tree, step);
        }
        path += length + (path[length] == '.');
    }
    return tree;
}

static bool add_path(control_reader *in, field key, const char *path) {
    field target = {node_at_path(in->root->node, path), NULL, key.reading};
    double value = 0;
    if (!target.node || strlen(path) >= sizeof in->spare.key || !read_number(target, &value)) {
        return complain(key, "'%.80s' is not a number that the scene gives, such as room.spin%s",
                        path, hint_among(path, control_names).text);
    }
    double most = value != 0 ? round_up(2 * fabs(value)) : 1;
    control *added = add_control(in, path, path, value, value > 0 ? 0 : -most, most);
    added->is_whole = find_word(target.node->key ? target.node->key : "", whole_number_keys) >= 0;
    added->from += added->is_whole && value > 0;
    return true;
}

// The label and the range serve every slider that the item made, from `first` on.
static bool read_details(control_reader *in, const field *item, size_t first) {
    char *label = NULL;
    bool ok = read_text(field_at(item, "label"), &label);
    for (control *made = in->list->items + first; ok && made < in->list->items + in->list->count;
         made++) {
        if (label) {
            snprintf(made->label, sizeof made->label, "%s", label);
            make_printable(made->label);
        }
        ok = read_number(field_at(item, "from"), &made->from) &&
             read_number(field_at(item, "to"), &made->to) &&
             (made->to > made->from || complain(*item, "'to' must be greater than 'from'"));
        made->is_log &= made->from > 0;
    }
    free(label);
    return ok;
}

static bool read_control(control_reader *in, field item) {
    bool has_details = item.node->kind != NODE_TEXT;
    if (has_details && !(expect_map(item, control_keys, "a name, or {key, label, from, to}") &&
                         require_key(&item, "key"))) {
        return false;
    }
    field key = has_details ? field_at(&item, "key") : item;
    char *name = NULL;
    size_t first = in->list->count;
    bool ok = read_text(key, &name);
    int named = ok && name ? find_word(name, control_names) : -1;
    if (named >= 0) {
        add_named[named](in);
    } else {
        ok = ok && add_path(in, key, name ? name : "");
    }
    free(name);
    return ok && (!has_details || read_details(in, &item, first));
}

bool read_controls(const field *root, const carom_scene *scene, control_list *controls) {
    control_reader in = {.root = root, .scene = scene, .list = controls};
    field list = field_at(root, "controls");
    controls->count = 0;
    if (!list.node) {
        bool is_board = scene->compartments.count > 0;
        bool has_piles = is_board || scene->solver == SOLVER_RELAX;
        // A board leaves out the first, and a scene without piles the last.
        for (int name = is_board; name < NAMED_CONTROLS - !has_piles; name++) {
            add_named[name](&in);
        }
        return true;
    }
    if (field_is_nothing(list)) {
        return true;
    }
    bool ok = expect_list(list, 0, MOST_CONTROLS, "a list of up to 32, such as [spin, gravity]");
    for (size_t i = 0; ok && i < list.node->count; i++) {
        ok = read_control(&in, field_item(&list, i));
    }
    return ok;
}
