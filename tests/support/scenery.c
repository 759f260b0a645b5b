#include "support/scenery.h"

#include "scene/formula.h"
#include "support/check.h"

#include <stdlib.h>
#include <string.h>

const vec2 unit_square[4] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};

shape *scenery_add(scenery *scenery, shape_kind kind, const vec2 *points, size_t count) {
    shape *made = &scenery->shapes[scenery->shape_count++];
    *made = (shape){.kind = kind,
                    .is_room = kind == SHAPE_OUTLINE,
                    .vertices = calloc(count + 1, sizeof(vertex)),
                    .vertex_count = count,
                    .scale = {.start = 1},
                    .stiffness = INFINITY,
                    .exponent = 1,
                    .origin = "the shape"};
    for (size_t i = 0; i < count; i++) {
        made->vertices[i] = (vertex){.x = {.start = points[i].x}, .y = {.start = points[i].y}};
    }
    scenery_repeat(made, 1, 1, 0);
    return made;
}

void scenery_repeat(shape *shape, size_t columns, size_t rows, double step) {
    free(shape->copies);
    shape->copy_count = 0;
    shape->copies = calloc(columns * rows + 1, sizeof(vec2));
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < columns; column++) {
            shape->copies[shape->copy_count++] = times(step, (vec2){(double)column, (double)row});
        }
    }
}

static double call(double t, void *function) {
    return (*(plain_function **)function)(t);
}

function_of_time scenery_function(scenery *scenery, plain_function *function) {
    size_t i = scenery->function_count++;
    scenery->definitions[i] = function;
    scenery->functions[i] = (waveform){.function = call,
                                       .context = &scenery->definitions[i],
                                       .start = function(0),
                                       .origin = strdup("the formula")};
    return (function_of_time){.function = (int)i + 1};
}

function_of_time scenery_formula(scenery *scenery, const char *text) {
    waveform *wave = &scenery->functions[scenery->function_count++];
    *wave = (waveform){.origin = strdup("the formula")};
    assert_true(formula_waveform(text, wave, NULL));
    return (function_of_time){.function = (int)scenery->function_count};
}

void scenery_open(scenery *scenery) {
    world_plan plan = {.shapes = scenery->shapes,
                       .shape_count = scenery->shape_count,
                       .functions = scenery->functions,
                       .function_count = scenery->function_count,
                       .time_scale = scenery->time_scale > 0 ? scenery->time_scale : 1.3,
                       .length = 1,
                       .has_discs = scenery->has_discs};
    carom_error error = {0};
    for (size_t i = 0; i < scenery->shape_count; i++) {
        shape *shape = &scenery->shapes[i];
        if (shape->kind == SHAPE_OUTLINE &&
            !outline_prepare(shape, plan.functions, plan.time_scale, &error)) {
            fail_msg("%s", error.message);
        }
    }
    scenery->world = world_create(&plan, &error);
    assert_non_null(scenery->world);
    scenery->kinematics = kinematics_create(scenery->world, &error);
    assert_non_null(scenery->kinematics);
}

void scenery_close(scenery *scenery) {
    kinematics_destroy(scenery->kinematics);
    world_destroy(scenery->world);
    for (size_t i = 0; i < scenery->shape_count; i++) {
        free(scenery->shapes[i].vertices);
        free(scenery->shapes[i].copies);
    }
    for (size_t i = 0; i < scenery->function_count; i++) {
        waveform_release(&scenery->functions[i]);
    }
    *scenery = (struct scenery){0};
}

bool polygon_holds(const vec2 *points, size_t count, vec2 p) {
    bool holds = false;
    for (size_t i = 0, j = count - 1; i < count; j = i++) {
        vec2 a = points[i];
        vec2 b = points[j];
        if ((a.x > p.x) != (b.x > p.x) && p.y < a.y + (b.y - a.y) * (p.x - a.x) / (b.x - a.x)) {
            holds = !holds;
        }
    }
    return holds;
}
