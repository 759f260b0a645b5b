// The forces between the walls, and the law of the soft walls.
#include "scene/formula.h"
#include "scene/loader.h"
#include "scene/words.h"

enum { MOST_EXPONENT = 16 };

bool read_exponent(field value, double *exponent) {
    return read_between(value, 1, MOST_EXPONENT, exponent);
}

static bool read_potential(const loader *load, field value) {
    static const char *const variables[] = {"x", "y", "t", NULL};
    if (field_is_nothing(value)) {
        return true;
    }
    if (value.node->kind != NODE_TEXT && value.node->kind != NODE_NUMBER) {
        return complain(value, "expected a formula of x, y and t, such as (x^2 + y^2)/2");
    }
    number_text number = exact_text(value.node->number);
    const char *text = value.node->kind == NODE_TEXT ? value.node->text : number.text;
    tape *tape = tape_create();
    int formula = 0;
    if (!tape) {
        return out_of_memory(load->error);
    }
    if (!formula_compile(tape, text, variables, &formula, load->error)) {
        tape_destroy(tape);
        return blame(value);
    }
    load->scene->field.potential = potential_create(tape, formula, load->error);
    return load->scene->field.potential || blame(value);
}

bool read_forces(loader *load) {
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

bool check_starts_in_potential(const loader *load) {
    const carom_scene *scene = load->scene;
    for (size_t i = 0; scene->field.potential && i < scene->ball_count; i++) {
        vec2 place = scene->balls[i].position;
        double value = potential_value(scene->field.potential, place, scene->start);
        if (!isfinite(value)) {
            return complain(field_at(&load->root, "potential"),
                            "is %s at (%g, %g), where ball %zu starts",
                            isnan(value) ? "undefined" : "infinite", place.x, place.y, i);
        }
    }
    return true;
}
