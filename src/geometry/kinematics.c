// Where the bodies are.
#include "base/error.h"
#include "geometry/kinematics_parts.h"
#include "geometry/measures.h"

#include <float.h>
#include <stdlib.h>

// The share of the time scale that is "a moment later" to a depth formula.
#define MOMENT 1e-4

static void lower_unit(double *units, function_of_time function, double unit) {
    double *least = &units[function.function];
    *least = *least > 0 ? lesser(*least, unit) : unit;
}

static fitter *create_fitter(const world *world) {
    const world_plan *plan = &world->plan;
    double *units = calloc(plan->function_count + 1, sizeof *units);
    if (!units) {
        return NULL;
    }
    for (size_t i = 0; plan->function_count && i < plan->shape_count; i++) {
        const shape *shape = &plan->shapes[i];
        double scale = world->layouts[i].placement.scale;
        lower_unit(units, shape->center_x, plan->length);
        lower_unit(units, shape->center_y, plan->length);
        lower_unit(units, shape->angle, 1);
        lower_unit(units, shape->scale, scale);
        for (size_t j = 0; j < shape->vertex_count; j++) {
            lower_unit(units, shape->vertices[j].x, plan->length / scale);
            lower_unit(units, shape->vertices[j].y, plan->length / scale);
        }
    }
    fitter *made =
        fitter_create(plan->functions, units + 1, plan->function_count, plan->time_scale);
    free(units);
    return made;
}

kinematics *kinematics_create(const world *world, carom_error *error) {
    size_t most = 1;
    int operations = 0;
    for (size_t i = 0; i < world->plan.shape_count; i++) {
        size_t count = world->plan.shapes[i].vertex_count;
        most = world->layouts[i].deforms && count > most ? count : most;
        const curve_formula *formula = world->plan.shapes[i].formula;
        operations = (int)greater(operations, formula ? tape_length(formula->tape) : 0);
    }
    size_t terms = 1;
    for (int i = 0; world->plan.has_discs && i < world->region_count; i++) {
        terms = (size_t)greater((double)terms, world->regions[i].term_count);
    }
    kinematics *kinematics = calloc(1, sizeof *kinematics);
    if (kinematics) {
        kinematics->world = world;
        kinematics->fitter = create_fitter(world);
        kinematics->points = calloc(most, sizeof(vec2));
        kinematics->later = calloc(most, sizeof(vec2));
        kinematics->depths = calloc(terms, sizeof(double));
        kinematics->values = calloc(terms, sizeof(double));
        kinematics->takes_second = calloc(terms, sizeof(bool));
        kinematics->windows =
            calloc(operations ? world->plan.shape_count : 1, sizeof(curve_window));
        kinematics->curve_bounds = calloc(operations + 1, sizeof(interval));
        kinematics->lifetime =
            kinematics->fitter ? lifetime_create(world, kinematics->fitter) : NULL;
    }
    if (!kinematics || !kinematics->fitter || !kinematics->points || !kinematics->later ||
        !kinematics->depths || !kinematics->values || !kinematics->takes_second ||
        !kinematics->windows || !kinematics->curve_bounds || !kinematics->lifetime) {
        kinematics_destroy(kinematics);
        out_of_memory(error);
        return NULL;
    }
    kinematics->last.body = -1;
    for (int i = 0; i < ANCHORS; i++) {
        kinematics->anchors[i].parts = NAN;
    }
    return kinematics;
}

void kinematics_destroy(kinematics *kinematics) {
    if (kinematics) {
        fitter_destroy(kinematics->fitter);
        free(kinematics->lifetime);
        free(kinematics->points);
        free(kinematics->later);
        free(kinematics->depths);
        free(kinematics->values);
        free(kinematics->takes_second);
        free(kinematics->windows);
        free(kinematics->curve_bounds);
        free(kinematics);
    }
}

static void place_anchor(anchor *anchor, double parts) {
    const double part = 2 * M_PI / ANCHORS;
    const double rest_of_part = 2.4492935982947064e-16 / ANCHORS; // what 2 M_PI lacks of 2 pi
    anchor->parts = parts;
    anchor->high = parts * part;
    anchor->low = fma(parts, part, -anchor->high) + parts * rest_of_part;
}

// Anchors that are whole turns apart share a place and a turn.
static void move_anchor(anchor *anchor, int place, double parts) {
    if (isnan(anchor->parts)) {
        place_anchor(anchor, place);
        vec2 turn = {cos(anchor->high), sin(anchor->high)};
        anchor->turn = add_times(turn, anchor->low, left_of(turn));
    }
    place_anchor(anchor, parts);
}

// (cos, sin) of high + low, from the nearest anchor.
static ALWAYS_INLINE vec2 turn_by(kinematics *kinematics, double high, double low) {
    const double rounder = 0x1.8p52; // adding it leaves a whole number, counted in the last bits
    union {
        double value;
        uint64_t bits;
    } rounded = {(high + low) * (ANCHORS / (2 * M_PI)) + rounder};
    double parts = rounded.value - rounder;
    int place = (int)(rounded.bits % ANCHORS);
    anchor *anchor = &kinematics->anchors[place];
    if (anchor->parts != parts) {
        move_anchor(anchor, place, parts);
    }
    double rest = ((high - anchor->high) + low) - anchor->low;
    return add(anchor->turn, rotate(small_turn(rest), anchor->turn));
}

// Late in a run spin t is large, so its rounding error is kept with the other parts.
static ALWAYS_INLINE void set_turn(kinematics *kinematics, function_of_time angle, instant start,
                                   double ahead, pose *pose) {
    double product = angle.rate * start.high;
    double error = angle.rate == 0 ? 0 : fma(angle.rate, start.high, -product);
    jet rest =
        function_jet(kinematics, (function_of_time){angle.start, 0, angle.function}, start, ahead);
    pose->spin = angle.rate + rest.rate;
    pose->spin_accel = rest.accel;
    pose->turn =
        turn_by(kinematics, product, (error + angle.rate * (start.low + ahead)) + rest.value);
}

static ALWAYS_INLINE jet jet_product(jet a, jet b) {
    return (jet){a.value * b.value, a.rate * b.value + a.value * b.rate,
                 a.accel * b.value + 2 * a.rate * b.rate + a.value * b.accel};
}

static ALWAYS_INLINE void set_scale(pose *pose, jet scale) {
    pose->scale = scale.value;
    pose->scale_rate = scale.rate;
    pose->scale_accel = scale.accel;
}

// Sets all that a shift does. Each part of a pose is stored as soon as it is known, which spares
// keeping it across the calls for the others.
static ALWAYS_INLINE void set_drift(kinematics *kinematics, const shape *shape, vec2 copy,
                                    instant start, double ahead, pose *pose) {
    *pose = (struct pose){.center = add((vec2){shape->center_x.start, shape->center_y.start}, copy),
                          .turn = {1, 0},
                          .scale = 1,
                          .time = start.high + (start.low + ahead)};
    if (shape_drifts(shape)) {
        plane_jet center = plane_jet_of(function_jet(kinematics, shape->center_x, start, ahead),
                                        function_jet(kinematics, shape->center_y, start, ahead));
        pose->center = add(center.value, copy);
        pose->center_rate = center.rate;
        pose->center_accel = center.accel;
    }
}

static ALWAYS_INLINE void set_shape_pose(kinematics *kinematics, int number, vec2 copy, bool turns,
                                         instant start, double ahead, pose *pose) {
    const shape *shape = &kinematics->world->plan.shapes[number];
    set_drift(kinematics, shape, copy, start, ahead, pose);
    if (turns) {
        set_turn(kinematics, shape->angle, start, ahead, pose);
    } else {
        pose->turn = kinematics->world->layouts[number].placement.turn;
    }
    jet scale = {shape->scale.start, 0, 0};
    if (!function_is_constant(shape->scale)) {
        scale = function_jet(kinematics, shape->scale, start, ahead);
    }
    if (shape->shrink != 0) {
        function_of_time shrinking = {1, -shape->shrink, 0};
        scale = jet_product(scale, function_jet(kinematics, shrinking, start, ahead));
    }
    set_scale(pose, scale);
}

// Moves a pose's center to a point that itself moves in the pose's coordinates. In complex numbers
// that is center + z p, with z = scale turn.
static ALWAYS_INLINE void move_center(pose *pose, plane_jet p) {
    double s = pose->scale;
    vec2 rate = times(s, p.rate);
    vec2 accel = times(s, p.accel);
    if (fabs(pose->spin) + fabs(pose->spin_accel) + fabs(pose->scale_rate) +
            fabs(pose->scale_accel) >
        0) {
        vec2 z_rate = {pose->scale_rate, s * pose->spin};
        vec2 z_accel = {pose->scale_accel - s * pose->spin * pose->spin,
                        2 * pose->scale_rate * pose->spin + s * pose->spin_accel};
        rate = add(rotate(z_rate, p.value), rate);
        accel = add_times(add(rotate(z_accel, p.value), accel), 2, rotate(z_rate, p.rate));
    }
    pose->center = pose_to_world(pose, p.value);
    pose->center_rate = add(pose->center_rate, rotate(pose->turn, rate));
    pose->center_accel = add(pose->center_accel, rotate(pose->turn, accel));
}

static ALWAYS_INLINE jet difference_jet(kinematics *kinematics, function_of_time a,
                                        function_of_time b, instant start, double ahead) {
    int shared = a.function == b.function ? a.function : 0;
    jet first = function_jet(
        kinematics, (function_of_time){a.start - b.start, a.rate - b.rate, a.function - shared},
        start, ahead);
    jet second =
        function_jet(kinematics, (function_of_time){0, 0, b.function - shared}, start, ahead);
    return (jet){first.value - second.value, first.rate - second.rate, first.accel - second.accel};
}

// With e the edge as a complex number, it adds Im log e to the angle and scales by |e|.
static ALWAYS_INLINE void follow_edge(const body *body, plane_jet edge, pose *pose) {
    if (dot(edge.value, edge.value) < DBL_MIN) {
        edge = (plane_jet){.value = {DBL_EPSILON * body->edge_length, 0}};
    }
    double length = norm(edge.value);
    vec2 along = {edge.value.x / length, edge.value.y / length};
    vec2 rate = unrotate(along, edge.rate);
    vec2 accel = unrotate(along, edge.accel);
    pose->turn = rotate(pose->turn, along);
    if (body->turns) {
        double spin = rate.y / length;
        pose->spin += spin;
        pose->spin_accel += (accel.y - 2 * rate.x * spin) / length;
        accel.x += rate.y * spin;
    }
    double own = body->edge_length;
    set_scale(pose,
              jet_product((jet){pose->scale / own, pose->scale_rate / own, pose->scale_accel / own},
                          (jet){length, rate.x, accel.x}));
}

// From the pose of its shape to that of an edge, or of an end of a curve.
static void move_to_edge(kinematics *kinematics, const body *body, instant start, double ahead,
                         pose *pose) {
    const shape *shape = &kinematics->world->plan.shapes[body->shape];
    const vertex *from = &shape->vertices[body->edge];
    const vertex *to = &shape->vertices[shape_next(shape, body->edge)];
    if (shape->formula) {
        double s = body->end ? from->bulge : -from->bulge;
        s *= 1 + from->curve->trimmed[s > 0];
        curve_motion motion = formula_motion(from->curve, s, pose->time);
        move_center(pose,
                    (plane_jet){formula_place(from->curve, s, pose->time), motion.dt, motion.dtt});
        return;
    }
    move_center(pose, vertex_jet(kinematics, from, start, ahead));
    follow_edge(body,
                plane_jet_of(difference_jet(kinematics, to->x, from->x, start, ahead),
                             difference_jet(kinematics, to->y, from->y, start, ahead)),
                pose);
}

static ALWAYS_INLINE void set_pose(kinematics *kinematics, int number, instant start, double ahead,
                                   pose *pose) {
    const body *body = &kinematics->world->bodies[number];
    if (number == STILL_BODY) {
        *pose = (struct pose){.turn = {1, 0}, .scale = 1};
        return;
    }
    const shape *shape = &kinematics->world->plan.shapes[body->shape];
    if (body->only_drifts) {
        set_drift(kinematics, shape, body->copy, start, ahead, pose);
        return;
    }
    set_shape_pose(kinematics, body->shape, body->copy, body->turns && shape_turns(shape), start,
                   ahead, pose);
    if (body->edge >= 0 && is_shifting_edge(body)) {
        move_center(pose, vertex_jet(kinematics, &shape->vertices[body->edge], start, ahead));
        pose->turn = rotate(pose->turn, body->edge_turn);
        pose->scale = 1;
    } else if (body->edge >= 0) {
        move_to_edge(kinematics, body, start, ahead, pose);
    }
}

pose kinematics_pose(kinematics *kinematics, int body, instant start, double ahead) {
    pose pose;
    set_pose(kinematics, body, start, ahead, &pose);
    return pose;
}

const pose *kinematics_pose_at(kinematics *kinematics, int body, instant time) {
    kept_pose *last = &kinematics->last;
    if (last->time.high != time.high || last->time.low != time.low || last->body != body) {
        last->body = body;
        last->time = time;
        set_pose(kinematics, body, time, 0, &last->pose);
    }
    return &last->pose;
}

vec2 kinematics_rocking(kinematics *kinematics, int function, instant start, double ahead) {
    jet angle = fitter_read(kinematics->fitter, function, start, ahead);
    return (vec2){angle.value, angle.rate};
}

pose kinematics_shape_pose(kinematics *kinematics, int shape, double time) {
    const struct shape *described = &kinematics->world->plan.shapes[shape];
    pose pose;
    set_shape_pose(kinematics, shape, described->copies[0], !function_is_constant(described->angle),
                   instant_at(time), 0, &pose);
    return pose;
}

vec2 kinematics_vertex(kinematics *kinematics, int shape, size_t vertex, double time) {
    pose pose = kinematics_shape_pose(kinematics, shape, time);
    const struct vertex *described = &kinematics->world->plan.shapes[shape].vertices[vertex];
    return pose_to_world(&pose, vertex_jet(kinematics, described, instant_at(time), 0).value);
}

void kinematics_fill_points(kinematics *kinematics, const shape *shape, double time) {
    for (size_t i = 0; i < shape->vertex_count; i++) {
        kinematics->points[i] =
            vertex_jet(kinematics, &shape->vertices[i], instant_at(time), 0).value;
    }
}

double kinematics_area(kinematics *kinematics, int shape, double time) {
    const struct shape *described = &kinematics->world->plan.shapes[shape];
    const layout *layout = &kinematics->world->layouts[shape];
    if (layout->deforms) {
        kinematics_fill_points(kinematics, described, time);
    }
    double scale = kinematics_shape_pose(kinematics, shape, time).scale;
    const vec2 *points = layout->deforms ? kinematics->points : layout->points;
    return scale * scale * fabs(measure_unplaced(described, points, time).area);
}

int kinematics_depth_formula(kinematics *kinematics, const region *region, instant time,
                             term *terms) {
    if (!region->deforms || region->is_plain_sum) {
        for (int i = 0; i < region->term_count; i++) {
            terms[i] = region->terms[i];
        }
        return region->term_count;
    }
    const shape *shape = &kinematics->world->plan.shapes[region->shape];
    double moment = MOMENT * kinematics->world->plan.time_scale;
    for (size_t i = 0; i < shape->vertex_count; i++) {
        plane_jet point = vertex_jet(kinematics, &shape->vertices[i], time, 0);
        kinematics->points[i] = point.value;
        kinematics->later[i] =
            add_times(point.value, moment, add_times(point.rate, 0.5 * moment, point.accel));
    }
    return depth_formula_build_moving(kinematics->points, kinematics->later, region->wall_count,
                                      terms);
}
