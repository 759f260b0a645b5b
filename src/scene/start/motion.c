#include "scene/start/motion.h"

#include <stdlib.h>

typedef struct probe {
    const time_function *function;
    void *evaluator;
    double start;
} probe;

static double change_by(const probe *curve, double t) {
    double change = fabs(curve->function->evaluate(curve->evaluator, t) - curve->start);
    return isfinite(change) ? change : 0;
}

// The first time, in any units, at which the function has changed by `amount`; 0 if none is found.
static double time_to_change(const probe *curve, double amount) {
    double late = 0x1p-100;
    while (change_by(curve, late) < amount) {
        late *= 2;
        if (late > 0x1p100) {
            return 0;
        }
    }
    double early = late / 2;
    for (int i = 0; i < 52; i++) {
        double middle = (early + late) / 2;
        *(change_by(curve, middle) < amount ? &early : &late) = middle;
    }
    return late;
}

// The steepest chord from t = 0, over the function's first change by `size`.
static double typical_rate(const probe *curve, double size) {
    double t = time_to_change(curve, 1e-3 * size);
    double rate = 0;
    for (int i = 0; t > 0 && i < 40; i++, t *= 1.25) {
        double change = change_by(curve, t);
        rate = greater(rate, lesser(change, size) / t);
        if (change >= size) {
            break;
        }
    }
    return rate;
}

typedef struct gauge {
    const loader *load;
    double speed;   // of the fastest wall so far
    double *levers; // the longest for each function
} gauge;

// A change of 1 in the function moves a wall by `lever`.
static void gauge_motion(gauge *walls, function_of_time function, double lever) {
    walls->speed = greater(walls->speed, lever * fabs(function.rate));
    if (function.function) {
        walls->levers[function.function - 1] = greater(walls->levers[function.function - 1], lever);
    }
}

static void gauge_shape(gauge *walls, const shape *shape) {
    double scale = function_at_start(walls->load, shape->scale);
    double reach = shape->radius;
    for (size_t i = 0; i < shape->vertex_count; i++) {
        reach = greater(reach, norm(vertex_at_start(walls->load, &shape->vertices[i])));
        gauge_motion(walls, shape->vertices[i].x, scale);
        gauge_motion(walls, shape->vertices[i].y, scale);
    }
    gauge_motion(walls, shape->center_x, 1);
    gauge_motion(walls, shape->center_y, 1);
    gauge_motion(walls, shape->angle, shape->kind == SHAPE_CIRCLE ? 0 : scale * reach);
    gauge_motion(walls, shape->scale, reach);
    gauge_motion(walls, (function_of_time){.rate = shape->shrink}, scale * reach);
}

static bool gauge_function(gauge *walls, size_t number) {
    const time_function *function = &walls->load->scene->functions[number];
    probe curve = {function, function->open(function->definition),
                   walls->load->function_starts[number]};
    if (!curve.evaluator) {
        return false;
    }
    double lever = walls->levers[number];
    walls->speed =
        greater(walls->speed, lever * typical_rate(&curve, walls->load->scene->length / lever));
    function->close(curve.evaluator);
    return true;
}

bool survey_motion(loader *load) {
    const carom_scene *scene = load->scene;
    gauge walls = {load, 0, calloc(scene->function_count + 1, sizeof(double))};
    bool ok = walls.levers;
    double fastest_shrink = 0;
    for (size_t i = 0; ok && i < scene->shape_count; i++) {
        const shape *shape = &scene->shapes[i];
        gauge_shape(&walls, shape);
        fastest_shrink = greater(fastest_shrink, shape->shrink);
        if (!shape->scale.function) {
            fastest_shrink = greater(fastest_shrink, -shape->scale.rate / shape->scale.start);
        }
    }
    for (size_t i = 0; ok && i < scene->function_count; i++) {
        ok = walls.levers[i] == 0 || gauge_function(&walls, i);
    }
    free(walls.levers);
    load->survey.wall_speed = walls.speed;
    load->survey.collapse = fastest_shrink > 0 ? 1 / fastest_shrink : INFINITY;
    return ok || out_of_memory(load->error);
}

static void freeze(const loader *load, function_of_time *moving) {
    *moving = (function_of_time){.start = function_at_start(load, *moving)};
}

void hold_still(loader *load) {
    carom_scene *scene = load->scene;
    for (size_t i = 0; i < scene->shape_count; i++) {
        shape *shape = &scene->shapes[i];
        shape->shrink = 0;
        freeze(load, &shape->center_x);
        freeze(load, &shape->center_y);
        freeze(load, &shape->angle);
        freeze(load, &shape->scale);
        for (size_t j = 0; j < shape->vertex_count; j++) {
            freeze(load, &shape->vertices[j].x);
            freeze(load, &shape->vertices[j].y);
        }
    }
    drop_functions(scene);
}
