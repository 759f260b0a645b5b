// How fast the bodies' poses can change.
#include "geometry/envelope.h"

#include <float.h>

// A scale has up to three factors. If none changes by more than this share, it stays between half
// and twice its value.
#define MOST_CHANGE 0.2

// Shortens the span so that a value changes little, and bounds it.
static ALWAYS_INLINE envelope held_near(envelope change, double value) {
    change.size[0] = value;
    if (change.size[1] > 0) {
        change.span = lesser(change.span, MOST_CHANGE * value / change.size[1]);
        change.size[0] += change.size[1] * change.span;
    }
    return change;
}

// Leibniz's rule.
static ALWAYS_INLINE envelope product(envelope first, envelope second) {
    const double *a = first.size;
    const double *b = second.size;
    return (envelope){lesser(first.span, second.span),
                      {a[0] * b[0], a[1] * b[0] + a[0] * b[1],
                       a[2] * b[0] + 2 * a[1] * b[1] + a[0] * b[2],
                       a[3] * b[0] + 3 * (a[2] * b[1] + a[1] * b[2]) + a[0] * b[3]}};
}

static ALWAYS_INLINE envelope sum_of(envelope a, envelope b) {
    return (envelope){lesser(a.span, b.span),
                      {a.size[0] + b.size[0], a.size[1] + b.size[1], a.size[2] + b.size[2],
                       a.size[3] + b.size[3]}};
}

static ALWAYS_INLINE envelope factor_envelope(kinematics *kinematics, function_of_time factor,
                                              outlook look) {
    return held_near(change_envelope(kinematics, factor, look),
                     fabs(function_jet(kinematics, factor, look.start, 0).value));
}

static ALWAYS_INLINE envelope scaled_by(envelope a, double factor) {
    return (envelope){
        a.span, {factor * a.size[0], factor * a.size[1], factor * a.size[2], factor * a.size[3]}};
}

static ALWAYS_INLINE envelope scale_envelope(kinematics *kinematics, const shape *shape,
                                             outlook look) {
    envelope own = factor_envelope(kinematics, shape->scale, look);
    function_of_time shrinking = {1, -shape->shrink, 0};
    return shape->shrink == 0 ? own : product(own, factor_envelope(kinematics, shrinking, look));
}

// Of exp(i angle).
static ALWAYS_INLINE envelope turn_envelope(envelope angle) {
    const double *a = angle.size;
    return (envelope){angle.span,
                      {1, a[1], a[2] + a[1] * a[1], a[3] + a[1] * (3 * a[2] + a[1] * a[1])}};
}

typedef struct pose_envelope {
    envelope center, angle, scale;
} pose_envelope;

// The edge e adds Im log e to the angle and scales by |e|, and the center moves to its start.
static ALWAYS_INLINE void add_edge(kinematics *kinematics, const body *body, outlook look,
                                   pose_envelope *pose) {
    const shape *shape = &kinematics->world->plan.shapes[body->shape];
    const vertex *from = &shape->vertices[body->edge];
    const vertex *to = &shape->vertices[shape_next(shape, body->edge)];
    vec2 place = vertex_jet(kinematics, from, look.start, 0).value;
    envelope arm = vertices_envelope(kinematics, from, &(vertex){0}, look);
    envelope lever = product(pose->scale, turn_envelope(pose->angle));
    arm.size[0] = norm(place);
    if (lever.size[1] > 0 && arm.size[1] > 0) {
        arm.span = lesser(arm.span, kinematics->world->plan.time_scale);
        arm.size[0] += arm.size[1] * arm.span;
    }
    pose->center = sum_of(pose->center, product(lever, arm));

    double length = norm(sub(vertex_jet(kinematics, to, look.start, 0).value, place));
    length = greater(length, DBL_EPSILON * body->edge_length);
    envelope edge = held_near(vertices_envelope(kinematics, to, from, look), length);
    if (body->turns) {
        double least = 2 * length - edge.size[0];
        double first = edge.size[1] / least;
        double second = edge.size[2] / least;
        double third = edge.size[3] / least + first * (3 * second + 2 * first * first);
        pose->angle =
            sum_of(pose->angle, (envelope){edge.span, {0, first, second + first * first, third}});
        edge.size[3] += 3 * first * (edge.size[2] + first * edge.size[1]);
        edge.size[2] += first * edge.size[1];
    }
    pose->scale = scaled_by(product(pose->scale, edge), 1 / body->edge_length);
}

const curve_window *kinematics_window(kinematics *kinematics, int shape, double time) {
    const world_plan *plan = &kinematics->world->plan;
    curve_window *window = &kinematics->windows[shape];
    if (!(time >= window->from && time < window->to)) {
        *window = curve_window_at(plan->shapes[shape].formula, time, plan->time_scale,
                                  kinematics->curve_bounds);
    }
    return window;
}

const curve_limits *kinematics_deformation(kinematics *kinematics, int body, instant start) {
    const struct body *moving = &kinematics->world->bodies[body];
    return body_formula(kinematics->world, moving)
               ? &kinematics_window(kinematics, moving->shape, start.high)->limits
               : NULL;
}

// Any point of the curve moves within the pose, as the start of an edge does. The curve's own body
// turns and scales about its center, so that only what the point adds to that counts.
static void add_deformation(kinematics *kinematics, const body *body, instant start,
                            pose_envelope *pose) {
    const curve_window *window = kinematics_window(kinematics, body->shape, start.high);
    const double *m = window->limits.size[0];
    envelope arm = {instant_since(instant_at(window->to), start),
                    {body->edge >= 0 ? m[0] : 0, m[1], m[2], m[3]}};
    pose->center =
        sum_of(pose->center, product(product(pose->scale, turn_envelope(pose->angle)), arm));
}

static ALWAYS_INLINE pose_bounds work_out_bounds(kinematics *kinematics, const body *body,
                                                 outlook look) {
    const shape *shape = &kinematics->world->plan.shapes[body->shape];
    pose_envelope pose = {
        .center = plane_envelope(change_envelope(kinematics, shape->center_x, look),
                                 change_envelope(kinematics, shape->center_y, look)),
        .angle = change_envelope(kinematics,
                                 shape_turns(shape) ? shape->angle : (function_of_time){0}, look),
        .scale = scale_envelope(kinematics, shape, look)};
    if (shape->formula) {
        add_deformation(kinematics, body, look.start, &pose);
    } else if (is_shifting_edge(body)) {
        envelope arm =
            vertices_envelope(kinematics, &shape->vertices[body->edge], &(vertex){0}, look);
        pose.center = sum_of(pose.center, scaled_by(arm, pose.scale.size[0]));
    } else if (body->edge >= 0) {
        add_edge(kinematics, body, look, &pose);
    }
    double span = lesser(pose.center.span, lesser(pose.angle.span, pose.scale.span));
    pose_bounds bounds = {.span = greater(span, DBL_EPSILON * kinematics->world->plan.time_scale)};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        bounds.center[i] = pose.center.size[i + 1];
        bounds.angle[i] = pose.angle.size[i + 1];
        bounds.scale[i] = pose.scale.size[i + 1];
    }
    return bounds;
}

static ALWAYS_INLINE pose_bounds bounds_of(kinematics *kinematics, int body, outlook look) {
    if (body == STILL_BODY) {
        return (pose_bounds){.span = INFINITY};
    }
    const struct body *moving = &kinematics->world->bodies[body];
    const shape *shape = &kinematics->world->plan.shapes[moving->shape];
    if (moving->is_uniform && moving->edge < 0 && !shape_resizes(shape)) {
        vec2 drift = {shape->center_x.rate, shape->center_y.rate};
        return (pose_bounds){.span = INFINITY,
                             .center = {norm(drift)},
                             .angle = {moving->turns ? fabs(shape->angle.rate) : 0}};
    }
    if (look.passes_joints) {
        return work_out_bounds(kinematics, moving, look);
    }
    kept_bounds *kept = &kinematics->kept[body % KEPT_BOUNDS];
    instant start = look.start;
    if (kept->body != body || kept->start.high != start.high || kept->start.low != start.low) {
        *kept = (kept_bounds){body, start, work_out_bounds(kinematics, moving, look)};
    }
    return kept->bounds;
}

pose_bounds kinematics_bounds(kinematics *kinematics, int body, instant start) {
    return bounds_of(kinematics, body, (outlook){start, false});
}

pose_bounds kinematics_lasting_bounds(kinematics *kinematics, int body, instant start) {
    return bounds_of(kinematics, body, (outlook){start, true});
}

// A shape that turns keeps within a circle, however fast it does so.
extent kinematics_extent(kinematics *kinematics, int first_body, int body_count, instant start) {
    const world *world = kinematics->world;
    extent all = {empty_box(), 0, INFINITY};
    for (int number = first_body; number < first_body + body_count; number++) {
        const body *body = &world->bodies[number];
        pose pose = kinematics_pose(kinematics, number, start, 0);
        pose_bounds bounds = kinematics_bounds(kinematics, number, start);
        const curve_limits *deformation = kinematics_deformation(kinematics, number, start);
        double reach = deformation ? deformation->size[0][0] : world->layouts[body->shape].reach;
        double growth = bounds.scale[0];
        if ((body->turns || deformation) && body->edge < 0) {
            all.bounds = box_joined(all.bounds, box_about(pose.center, pose.scale * reach));
        } else {
            reach = 0;
            growth += 2 * pose.scale * bounds.angle[0];
            for (int i = 0; i < 4; i++) {
                vec2 corner = {(i & 1 ? body->bounds.high : body->bounds.low).x,
                               (i & 2 ? body->bounds.high : body->bounds.low).y};
                all.bounds = box_with(all.bounds, pose_to_world(&pose, corner));
                reach = greater(reach, norm(corner));
            }
        }
        all.spread = greater(all.spread, bounds.center[0] + growth * reach);
        all.span = lesser(all.span, bounds.span);
    }
    all.bounds = box_padded(all.bounds, 4 * world->length_tolerance);
    return all;
}
