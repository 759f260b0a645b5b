// How the shapes move, as far as the scene's defaults need to know.
#include "geometry/curve_formula.h"
#include "scene/loader.h"

#include <stdlib.h>

// The first time, in any units, at which a waveform has changed by `amount`; 0 if none is found.
static double time_to_change(const waveform *wave, const waveform_work *work, double amount) {
    double early = 0;
    double late = 0x1p-100;
    while (waveform_excursion(wave, work, early, late, amount) < amount) {
        early = late;
        late *= 2;
        if (late > 0x1p100) {
            return 0;
        }
    }
    for (int i = 0; i < 52; i++) {
        double middle = (early + late) / 2;
        *(waveform_excursion(wave, work, early, middle, amount) < amount ? &early : &late) = middle;
    }
    return late;
}

// The steepest chord from t = 0, over the waveform's first change by `size`.
static double typical_rate(const waveform *wave, const waveform_work *work, double size) {
    double t = time_to_change(wave, work, 1e-3 * size);
    double before = t;
    double change = 0;
    double rate = 0;
    for (int i = 0; t > 0 && i < 40 && change < size; i++) {
        change = waveform_excursion(wave, work, before, t, rate * t);
        rate = greater(rate, lesser(change, size) / t);
        before = t;
        t *= 1.25;
    }
    return rate;
}

typedef struct wall_speeds {
    const loader *load;
    double speed;   // of the fastest wall so far
    double *levers; // the longest for each function
} wall_speeds;

// A change of 1 in the function moves a wall by `lever`.
static void note_motion(wall_speeds *walls, function_of_time function, double lever) {
    walls->speed = greater(walls->speed, lever * fabs(function.rate));
    if (function.function) {
        walls->levers[function.function - 1] = greater(walls->levers[function.function - 1], lever);
    }
}

static void note_shape(wall_speeds *walls, const shape *shape) {
    double scale = function_at_start(walls->load, shape->scale);
    double reach = shape->radius;
    for (size_t i = 0; i < shape->vertex_count; i++) {
        reach = greater(reach, norm(vertex_at_start(walls->load, &shape->vertices[i])));
        note_motion(walls, shape->vertices[i].x, scale);
        note_motion(walls, shape->vertices[i].y, scale);
    }
    note_motion(walls, (function_of_time){.rate = shape->formula ? shape->formula->speed : 0},
                scale);
    note_motion(walls, shape->center_x, 1);
    note_motion(walls, shape->center_y, 1);
    note_motion(walls, shape->angle, shape->kind == SHAPE_CIRCLE ? 0 : scale * reach);
    note_motion(walls, shape->scale, reach);
    note_motion(walls, (function_of_time){.rate = shape->shrink}, scale * reach);
}

static void set_duration(carom_scene *scene, double duration) {
    for (size_t i = 0; i < scene->function_count; i++) {
        scene->functions[i].duration = duration;
    }
}

bool survey_motion(loader *load) {
    const carom_scene *scene = load->scene;
    wall_speeds walls = {load, 0, calloc(scene->function_count + 1, sizeof(double))};
    waveform_work work;
    bool ok = waveform_work_open(&work, scene->functions, scene->function_count) && walls.levers;
    set_duration(load->scene, load->has_time ? scene->time : 0);
    double fastest_shrink = 0;
    for (size_t i = 0; ok && i < scene->shape_count; i++) {
        const shape *shape = &scene->shapes[i];
        note_shape(&walls, shape);
        fastest_shrink = greater(fastest_shrink, shape->shrink);
        if (!shape->scale.function) {
            fastest_shrink = greater(fastest_shrink, -shape->scale.rate / shape->scale.start);
        }
    }
    for (size_t i = 0; ok && i < scene->function_count; i++) {
        double lever = walls.levers[i];
        if (lever > 0) {
            double rate = typical_rate(&scene->functions[i], &work, scene->length / lever);
            walls.speed = greater(walls.speed, lever * rate);
        }
    }
    waveform_work_close(&work);
    free(walls.levers);
    load->survey.wall_speed = walls.speed;
    load->survey.collapse = fastest_shrink > 0 ? 1 / fastest_shrink : INFINITY;
    return ok || out_of_memory(load->error);
}

// Reports a bad formula before the run starts, unless the room is gone by then. A very long run
// checks the rest as it goes.
bool check_functions(loader *load) {
    set_duration(load->scene, load->scene->time);
    double fault = kinematics_first_fault(load->kinematics, load->scene->time);
    return fault > load->scene->time ||
           isinf(kinematics_lifetime(load->kinematics, fault, load->error)) ||
           load->error->status == CAROM_CUT_SHORT;
}

static void freeze(const loader *load, function_of_time *moving) {
    *moving = (function_of_time){.start = function_at_start(load, *moving)};
}

void hold_still(loader *load) {
    carom_scene *scene = load->scene;
    for (size_t i = 0; i < scene->shape_count; i++) {
        shape *shape = &scene->shapes[i];
        shape->shrink = 0;
        shape->formula = NULL;
        freeze(load, &shape->center_x);
        freeze(load, &shape->center_y);
        freeze(load, &shape->angle);
        freeze(load, &shape->scale);
        for (size_t j = 0; j < shape->vertex_count; j++) {
            freeze(load, &shape->vertices[j].x);
            freeze(load, &shape->vertices[j].y);
        }
    }
    curve_store_freeze(&scene->curves);
    while (scene->function_count > 0) {
        waveform_release(&scene->functions[--scene->function_count]);
    }
}
