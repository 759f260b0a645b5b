// The keys that hold for the whole scene.
#include "scene/caps.h"
#include "scene/keys.h"
#include "scene/loader.h"
#include "scene/words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool read_stiffness(field value, double *stiffness) {
    bool is_infinite =
        value.node && value.node->kind == NODE_NUMBER && value.node->number == INFINITY;
    if (is_infinite || field_is(value, "hard") || field_is(value, "auto")) {
        *stiffness = field_is(value, "auto") ? AUTO_STIFFNESS : INFINITY;
        return true;
    }
    const char *typed = value.node && value.node->kind == NODE_TEXT ? value.node->text : "0";
    return read_positive(value, stiffness) ||
           (!strpbrk(typed, "0123456789(") &&
            complain(value, "expected a positive number, hard or auto, not '%.80s'", typed));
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
    bool fits = true;
    if (value.node && value.node->kind == NODE_TEXT && is_all_digits(value.node->text)) {
        errno = 0;
        *seed = strtoull(value.node->text, NULL, 10);
        fits = errno == 0;
    } else {
        double number = (double)*seed;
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

bool read_exponent(field value, double *exponent) {
    return read_between(value, 1, MOST_EXPONENT, exponent);
}

static bool read_potential(const loader *load, field value) {
    static const char *const variables[] = {"x", "y", "t", NULL};
    if (field_is_nothing(value)) {
        return true;
    }
    tape *tape = tape_create();
    int formula = 0;
    if (!tape) {
        return out_of_memory(load->error);
    }
    if (!compile_field(value, variables, tape, &formula)) {
        tape_destroy(tape);
        return false;
    }
    load->scene->field.potential = potential_create(tape, formula, load->error);
    return load->scene->field.potential || blame(value);
}

static bool read_forces(loader *load) {
    const field *root = &load->root;
    force_field *forces = &load->scene->field;
    load->exponent = 1;
    return read_pair(field_at(root, "gravity"), "[x, y], such as [0, -9.8]", &forces->gravity) &&
           read_number(field_at(root, "magnetic"), &forces->magnetic) &&
           read_not_negative(field_at(root, "drag"), &forces->drag) &&
           read_not_negative(field_at(root, "friction"), &forces->friction) &&
           read_potential(load, field_at(root, "potential")) &&
           read_exponent(field_at(root, "exponent"), &load->exponent);
}

bool read_settings(loader *load) {
    carom_scene *scene = load->scene;
    const field *root = &load->root;
    int solver = SOLVER_RK8PD;
    scene->tolerance = 1e-12;
    scene->relaxation = 6;
    scene->seed = 1;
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
