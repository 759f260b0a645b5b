// The keys that hold for the whole scene.
#include "scene/caps.h"
#include "scene/keys.h"
#include "scene/loader.h"
#include "scene/words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool read_stiffness(field value, double *stiffness) {
    if (field_is(value, "auto") || field_is(value, "hard")) {
        *stiffness = field_is(value, "hard") ? INFINITY : AUTO_STIFFNESS;
        return true;
    }
    if (!value.node) {
        return true;
    }
    if (value.node->kind == NODE_NUMBER && value.node->number == INFINITY) {
        *stiffness = INFINITY;
        return true;
    }
    if (read_positive(value, stiffness)) {
        return true;
    }
    const char *typed = value.node->kind == NODE_TEXT ? value.node->text : "0";
    if (!strpbrk(typed, "0123456789(")) {
        return complain(value, "expected a positive number, hard or auto, not '%.80s'", typed);
    }
    return false;
}

static bool read_restitution(field value, carom_scene *scene) {
    scene->ball_restitution = scene->wall_restitution = 1;
    if (value.node && value.node->kind == NODE_MAP) {
        return expect_map(value, restitution_keys, "{balls: e, walls: e}") &&
               read_between(field_at(&value, "balls"), 0, 1, &scene->ball_restitution) &&
               read_between(field_at(&value, "walls"), 0, 1, &scene->wall_restitution);
    }
    bool ok = read_between(value, 0, 1, &scene->ball_restitution);
    scene->wall_restitution = scene->ball_restitution;
    return ok;
}

// Digits are read as they stand, since a double would round a seed above 2^53.
bool read_seed(field value, uint64_t *seed) {
    const char *typed = value.node && value.node->kind == NODE_TEXT ? value.node->text : "";
    bool fits = true;
    if (*typed && !typed[strspn(typed, "0123456789")]) {
        errno = 0;
        *seed = strtoull(typed, NULL, 10);
        fits = errno == 0;
    } else {
        double number = 1;
        if (!read_number(value, &number)) {
            return false;
        }
        fits = number >= 0 && number < 0x1p64 && number == floor(number);
        *seed = fits ? (uint64_t)number : 0;
    }
    return fits || complain(value, "must be a whole number from 0 to 2^64 - 1");
}

static bool read_title(const loader *load) {
    carom_scene *scene = load->scene;
    if (!read_text(field_at(&load->root, "title"), &scene->title)) {
        return false;
    }
    if (!scene->title) {
        scene->title = strdup(base_name(load->reading.draft->origin));
        if (!scene->title) {
            return out_of_memory(load->error);
        }
        make_printable(scene->title);
    }
    return true;
}

static bool read_start(const loader *load) {
    carom_scene *scene = load->scene;
    field start = field_at(&load->root, "start");
    return read_not_negative(start, &scene->start) &&
           (!load->has_time || scene->start <= scene->time ||
            complain(start, "is %g, after the end; time is when a run ends, which is %g here",
                     scene->start, scene->time));
}

bool read_settings(loader *load) {
    carom_scene *scene = load->scene;
    const field *root = &load->root;
    int solver = SOLVER_RK8PD;
    scene->tolerance = 1e-12;
    scene->relaxation = 6;
    scene->solver_is_named = field_at(root, "solver").node;
    load->has_time = field_at(root, "time").node;
    load->stiffness = AUTO_STIFFNESS;
    bool ok = expect_map(*root, scene_keys, "a scene") && read_title(load) &&
              read_not_negative(field_at(root, "time"), &scene->time) && read_start(load) &&
              read_stiffness(field_at(root, "stiffness"), &load->stiffness) && read_forces(load) &&
              read_restitution(field_at(root, "restitution"), scene) &&
              read_choice(field_at(root, "solver"), solver_names, &solver) &&
              read_between(field_at(root, "tolerance"), 1e-16, 1, &scene->tolerance) &&
              read_whole(field_at(root, "relaxation"), 1, MOST_RELAXATION, &scene->relaxation) &&
              read_seed(field_at(root, "seed"), &scene->seed) &&
              read_flag(field_at(root, "still"), &load->is_still);
    scene->solver = (solver_kind)solver;
    return ok;
}
