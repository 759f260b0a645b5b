// The forms `ellipse`, `polar` and `curve`.
#include "geometry/curve_formula.h"
#include "scene/caps.h"
#include "scene/loader.h"

static const char *const variables[] = {[CURVE_U] = "u", [CURVE_T] = "t", NULL};

// The point at the angle u on an ellipse, whose semi-axes are formulas.
static bool place_on_ellipse(loader *load, curve_formula *formula) {
    static const char *const texts[] = {"cos(u)", "sin(u)"};
    int *parts = formula->parts[0][0];
    for (int i = 0; i < 2; i++) {
        parts[i] = formula_product(formula->tape, parts[i],
                                   formula_parse(formula->tape, texts[i], variables));
    }
    return (parts[0] >= 0 && parts[1] >= 0) || out_of_memory(load->error);
}

static bool trace(loader *load, field value, curve_formula *formula, vertex_list *list) {
    return add_formula_curve(list, &load->scene->curves, formula, load->error) || blame(value);
}

static bool read_ellipse(loader *load, field value, curve_formula *formula, vertex_list *list) {
    formula_facts axes[2];
    bool ok = expect_list(value, 2, 2, "the semi-axes [a, b]");
    for (int i = 0; ok && i < 2; i++) {
        field axis = field_item(&value, i);
        ok = compile_field(axis, variables, formula->tape, &formula->parts[0][0][i]) &&
             read_formula(axis, &axes[i]) &&
             (axes[i].start >= SMALLEST_SCALE ||
              complain(axis, "must be positive%s, not %g",
                       axes[i].kind == FORMULA_CONSTANT ? "" : " at t = 0", axes[i].start));
    }
    if (ok && axes[0].kind == FORMULA_CONSTANT && axes[1].kind == FORMULA_CONSTANT) {
        formula->is_closed = true;
        return add_ellipse(list, &load->scene->curves, (vec2){axes[0].start, axes[1].start}) ||
               out_of_memory(load->error);
    }
    return ok && place_on_ellipse(load, formula) && trace(load, value, formula, list);
}

static bool read_polar(loader *load, field value, curve_formula *formula, vertex_list *list) {
    int *parts = formula->parts[0][0];
    if (!compile_field(value, variables, formula->tape, &parts[0])) {
        return false;
    }
    parts[1] = parts[0];
    return place_on_ellipse(load, formula) && trace(load, value, formula, list);
}

static bool read_parametric(loader *load, field value, curve_formula *formula, vertex_list *list) {
    return expect_map(value, curve_keys, "{x: FORMULA, y: FORMULA, from: U, to: U}") &&
           require_key(&value, "x") && require_key(&value, "y") &&
           compile_field(field_at(&value, "x"), variables, formula->tape,
                         &formula->parts[0][0][0]) &&
           compile_field(field_at(&value, "y"), variables, formula->tape,
                         &formula->parts[0][0][1]) &&
           (tape_reads(formula->tape, CURVE_U) ||
            complain(value,
                     "x and y must depend on u, which runs along the curve; t is the time")) &&
           read_number(field_at(&value, "from"), &formula->from) &&
           read_number(field_at(&value, "to"), &formula->to) &&
           (formula->to > formula->from || complain(value, "'to' must be greater than 'from'")) &&
           trace(load, value, formula, list);
}

bool read_curve(loader *load, field value, shape_form form, shape *shape) {
    curve_formula *formula = curve_formula_create(&load->scene->curves);
    if (!formula) {
        return out_of_memory(load->error);
    }
    formula->to = 2 * M_PI;
    vertex_list list = {0};
    bool ok = form == FORM_ELLIPSE ? read_ellipse(load, value, formula, &list)
              : form == FORM_POLAR ? read_polar(load, value, formula, &list)
                                   : read_parametric(load, value, formula, &list);
    shape->kind = formula->is_closed ? SHAPE_OUTLINE : SHAPE_SEGMENT;
    shape->vertices = list.items;
    shape->vertex_count = list.count;
    shape->formula = formula->deforms ? formula : NULL;
    if (ok && shape->is_room && !formula->is_closed) {
        vec2 first = vertex_at_start(load, &list.items[0]);
        vec2 last = vertex_at_start(load, &list.items[list.count - 1]);
        return complain(value,
                        "does not close%s, so it has no inside: it runs from (%.7g, %.7g) to "
                        "(%.7g, %.7g); close it, or list it under obstacles",
                        formula->deforms ? " at all times" : "", first.x, first.y, last.x, last.y);
    }
    return ok && count_edges(load, value, (double)list.count);
}
