// Each thing that can end a run is followed from t = 0 in steps of its own, which no caller
// chooses, and which are too short to pass over an ending.
#include "base/error.h"
#include "base/tolerances.h"
#include "geometry/clearance.h"

#include <float.h>
#include <stdlib.h>

typedef enum watch_kind { WATCH_FUNCTION, WATCH_SCALE, WATCH_OUTLINE, WATCH_CURVE } watch_kind;

typedef struct watch {
    watch_kind kind;
    int subject;     // the number of a waveform or of a shape
    double time;     // all is well before this
    fault fault;     // what happens then, if anything
    double period;   // what has not happened by then never will; not finite if there is none
    int tiny_pieces; // in a row
    clearance clearance;
} watch;

typedef struct lifetime {
    double clear_until;
    size_t count;
    watch watches[];
} lifetime;

static double period_of(const fitter *fitter, function_of_time function) {
    return function.rate != 0  ? NAN
           : function.function ? fitter_period(fitter, function.function)
                               : 0;
}

static double outline_period(const fitter *fitter, const shape *shape) {
    double period = 0;
    for (size_t i = 0; i < shape->vertex_count && isfinite(period); i++) {
        period = common_period(period, period_of(fitter, shape->vertices[i].x));
        period = common_period(period, period_of(fitter, shape->vertices[i].y));
    }
    return period;
}

lifetime *lifetime_create(const world *world, const fitter *fitter) {
    const world_plan *plan = &world->plan;
    size_t most = plan->function_count;
    for (size_t i = 0; i < plan->shape_count; i++) {
        most += shape_resizes(&plan->shapes[i]) + world->layouts[i].deforms;
    }
    lifetime *made = calloc(1, sizeof *made + most * sizeof(watch));
    if (!made) {
        return NULL;
    }
    for (size_t i = 0; i < plan->function_count; i++) {
        made->watches[made->count++] = (watch){.kind = WATCH_FUNCTION,
                                               .subject = (int)i + 1,
                                               .period = fitter_period(fitter, (int)i + 1)};
    }
    for (size_t i = 0; i < plan->shape_count; i++) {
        const shape *shape = &plan->shapes[i];
        if (shape_resizes(shape)) {
            made->watches[made->count++] =
                (watch){.kind = WATCH_SCALE,
                        .subject = (int)i,
                        .period = shape->shrink == 0 ? period_of(fitter, shape->scale) : NAN};
        }
        if (shape->formula) {
            made->watches[made->count++] =
                (watch){.kind = WATCH_CURVE,
                        .subject = (int)i,
                        .period = shape->formula->period > 0 ? shape->formula->period : NAN};
        } else if (world->layouts[i].deforms) {
            made->watches[made->count++] = (watch){
                .kind = WATCH_OUTLINE, .subject = (int)i, .period = outline_period(fitter, shape)};
        }
    }
    return made;
}

static bool has_ended(const watch *watch) {
    return watch->fault || watch->clearance.collapse;
}

static void step_on(const kinematics *kinematics, watch *watch, double step) {
    double least = 4 * DBL_EPSILON * greater(watch->time, kinematics->world->plan.time_scale);
    watch->time += greater(step, least);
}

static void follow_function(kinematics *kinematics, watch *watch) {
    const piece *piece = fitter_piece(kinematics->fitter, watch->subject, watch->time);
    bool is_tiny = piece->to - piece->from < TINY_PIECE * kinematics->world->plan.time_scale;
    watch->tiny_pieces = is_tiny ? watch->tiny_pieces + 1 : 0;
    if (piece->fault_time <= piece->to) {
        watch->fault = piece->fault;
    } else if (watch->tiny_pieces > MOST_TINY_PIECES) {
        watch->fault = FAULT_TOO_FAST;
    }
    watch->time = lesser(piece->fault_time, piece->to);
}

// The first time at which (1 + growth t) (1 - shrink t) falls to the least share.
static double steady_collapse_time(double growth, double shrink) {
    double fall = shrink - growth;
    double bend = growth * shrink;
    double gap = 1 - LEAST_SHARE;
    double square = fall * fall + 4 * bend * gap;
    if (fall > 0 && square >= 0) {
        return 2 * gap / (fall + sqrt(square));
    }
    return bend > 0 ? (sqrt(square) - fall) / (2 * bend) : INFINITY;
}

static void follow_scale(kinematics *kinematics, watch *watch) {
    const shape *shape = &kinematics->world->plan.shapes[watch->subject];
    if (!shape->scale.function) {
        watch->time = steady_collapse_time(shape->scale.rate / shape->scale.start, shape->shrink);
        watch->clearance.collapse = COLLAPSE_SCALE;
        return;
    }
    instant now = instant_at(watch->time);
    jet scale = function_jet(kinematics, shape->scale, now, 0);
    double left = 1 - shape->shrink * watch->time;
    double least = LEAST_SHARE * kinematics->world->layouts[watch->subject].placement.scale;
    if (scale.value * left <= NEARLY * least) {
        watch->clearance.collapse = COLLAPSE_SCALE;
        return;
    }
    envelope limits = function_envelope(kinematics, shape->scale, now);
    double shrink = fabs(shape->shrink);
    double most_left = left + shrink * limits.span;
    double top_speed =
        limits.size[1] * most_left + (scale.value + limits.size[1] * limits.span) * shrink;
    double safe = time_to_cover(scale.value * left - least,
                                fabs(scale.rate * left - scale.value * shape->shrink), top_speed,
                                limits.size[2] * most_left + 2 * limits.size[1] * shrink);
    step_on(kinematics, watch, lesser(safe, limits.span));
}

// Only a curve, or an arc that crosses its neighbour, is seen late, and bisection finds when it
// began.
static void follow_outline(kinematics *kinematics, watch *watch) {
    double good = watch->time;
    if (watch->clearance.safe > 0) {
        step_on(kinematics, watch, watch->clearance.safe);
    }
    if (watch->time == INFINITY) {
        return;
    }
    if (watch->kind == WATCH_CURVE) {
        watch->fault = kinematics_window(kinematics, watch->subject, watch->time)->fault;
        if (watch->fault) {
            return;
        }
    }
    watch->clearance = outline_clearance(kinematics, watch->subject, watch->time);
    watch->clearance.safe = greater(watch->clearance.safe, DBL_MIN);
    for (int i = 0; i < DBL_MANT_DIG && watch->clearance.collapse; i++) {
        double middle = 0.5 * (good + watch->time);
        clearance then = outline_clearance(kinematics, watch->subject, middle);
        if (then.collapse) {
            watch->time = middle;
            watch->clearance = then;
        } else {
            good = middle;
        }
    }
}

static void describe(kinematics *kinematics, const watch *watch, carom_error *ending) {
    const world_plan *plan = &kinematics->world->plan;
    if (watch->fault) {
        const char *origin = watch->kind == WATCH_CURVE
                                 ? plan->shapes[watch->subject].origin
                                 : plan->functions[watch->subject - 1].origin;
        set_error(ending, CAROM_BAD_INPUT, "%s: the value %s at t = %.9g",
                  origin ? origin : "a function of time", fault_name(watch->fault),
                  watch->time > DBL_EPSILON * plan->time_scale ? watch->time : 0);
        return;
    }
    const char *name = plan->shapes[watch->subject].origin;
    if (watch->kind == WATCH_SCALE) {
        set_error(ending, CAROM_CUT_SHORT, "%s: it shrinks to a millionth of its size at t = %.9g",
                  name, watch->time);
        return;
    }
    pose pose = kinematics_shape_pose(kinematics, watch->subject, watch->time);
    vec2 place = pose_to_world(&pose, watch->clearance.place);
    set_error(ending, CAROM_CUT_SHORT, "%s: %s at t = %.9g, near (%.6g, %.6g)", name,
              watch->clearance.collapse == COLLAPSE_EDGE
                  ? "an edge shrinks to a millionth of its length"
                  : "the outline closes up and crosses itself",
              watch->time, place.x, place.y);
}

double kinematics_lifetime(kinematics *kinematics, double to, carom_error *ending) {
    lifetime *lifetime = kinematics->lifetime;
    if (to < lifetime->clear_until) {
        return INFINITY;
    }
    const watch *first = NULL;
    lifetime->clear_until = INFINITY;
    for (watch *watch = lifetime->watches; watch < lifetime->watches + lifetime->count; watch++) {
        while (!has_ended(watch) && watch->time <= to && watch->time < INFINITY) {
            if (watch->kind == WATCH_FUNCTION) {
                follow_function(kinematics, watch);
            } else if (watch->kind == WATCH_SCALE) {
                follow_scale(kinematics, watch);
            } else {
                follow_outline(kinematics, watch);
            }
            watch->time = !has_ended(watch) && watch->time > watch->period ? INFINITY : watch->time;
        }
        lifetime->clear_until = lesser(lifetime->clear_until, watch->time);
        if (watch->time <= to && watch->time < (first ? first->time : INFINITY)) {
            first = watch;
            to = watch->time;
        }
    }
    if (!first) {
        return INFINITY;
    }
    describe(kinematics, first, ending);
    return first->time;
}

double kinematics_first_fault(kinematics *kinematics, double to) {
    enum { MOST_PIECES = 4000 };
    int count = (int)kinematics->world->plan.function_count;
    double first = INFINITY;
    for (int function = 1; function <= count; function++) {
        double end = lesser(to, fitter_period(kinematics->fitter, function));
        double time = 0;
        for (int n = 0; n <= MOST_PIECES / count && time <= end; n++) {
            const piece *piece = fitter_piece(kinematics->fitter, function, time);
            first = lesser(first, piece->fault_time);
            time = piece->to;
        }
    }
    return first;
}
