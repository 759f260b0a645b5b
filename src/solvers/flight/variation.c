// Where neighbours feel another force, GSL integrates their offsets beside a copy of the orbit. The
// ball's own stepper is left alone, so its steps and its bits stay what they are without tangents.
#include "solvers/flight/variation.h"

#include "geometry/curve_gap.h"
#include "physics/potential_series.h"
#include "physics/sliding.h"
#include "physics/wall_potential.h"
#include "solvers/flight/friction.h"
#include "solvers/flight/variation_series.h"
#include "solvers/flight/varying.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>
#include <stdlib.h>

// GSL sees four numbers for the orbit's change and four for each vector, all of about unit size,
// with the flight's duration as the unit of time.
enum { MOST_VARIABLES = PHASE_DIMENSIONS * (1 + PHASE_DIMENSIONS), MOST_STEPS = 1000000 };

struct variation_stepper {
    gsl_odeiv2_system system;
    gsl_odeiv2_driver *driver;
    workspace *workspace;
    const ball_state *ball;
    double duration, speed;
    int count;
    series rows[]; // for variation_by_series
};

// With q = p / scale in the body's frame, the gap is scale H(q). `reach` is how fast it closes as
// the scale grows, and `slip` is the ball's speed along the wall.
static wall_approach approach_in_view(const body_view *view, const wall *wall) {
    if (wall->kind == WALL_CURVE) {
        curve_approach near = curve_approach_of(view, wall);
        return (wall_approach){near.normal, near.curvature, near.turn_rate, near.gap.rate,
                               near.gap.accel};
    }
    vec2 q = times(1 / view->scale, view->position);
    touch local = wall_touch(wall, q, 1, 0);
    double curvature = wall_curvature(wall, q) / view->scale;
    double reach = dot(local.normal, q) - local.gap;
    double slip = cross(local.normal, add_times(view->velocity, -view->scale_rate, q));
    return (wall_approach){.normal = local.normal,
                           .curvature = curvature,
                           .turn_rate = curvature * slip,
                           .rate = dot(local.normal, view->velocity) - view->scale_rate * reach,
                           .accel = dot(local.normal, view->accel) - view->scale_accel * reach +
                                    curvature * slip * slip};
}

wall_approach approach_to(workspace *workspace, const ball_state *ball, const wall *wall,
                          const orbit_point *point) {
    body_view view;
    view_of(&view, workspace, ball, wall->body, point->ahead, point->position, point->velocity,
            point->accel);
    wall_approach approach = approach_in_view(&view, wall);
    if (wall->body != STILL_BODY) {
        pose pose = kinematics_pose(workspace->kinematics, wall->body, ball->time, point->ahead);
        approach.normal = rotate(pose.turn, approach.normal);
        approach.turn_rate += pose.spin;
    }
    return approach;
}

static wall_approach approach_to_constraint(workspace *workspace, const ball_state *ball,
                                            const orbit_point *point) {
    return approach_to(workspace, ball, ball->contacts->constraints[0].wall, point);
}

// The change of every acceleration but a constraint's.
static void find_accel_changes(workspace *workspace, const ball_state *ball,
                               const orbit_point *point, const tangent *vectors, int count,
                               vec2 *changes) {
    for (int i = 0; i < count; i++) {
        changes[i] = field_accel_change(&workspace->scene->field, ball->cyclotron, point->position,
                                        ball->time.high + point->ahead, vectors[i]);
    }
    for (int w = 0; w < active_wall_count(ball); w++) {
        const active_wall *active = &ball->contacts->active_walls[w];
        wall_approach near = approach_to(workspace, ball, active->wall, point);
        double depth = -touch_at(workspace, ball, active->wall, point->ahead, point->position).gap;
        depth =
            greater(depth, workspace->world->length_tolerance); // the slope may be infinite at 0
        double force = wall_force_at(active->stiffness, active->exponent, depth) / ball->mass;
        double slope = wall_force_slope(active->stiffness, active->exponent, depth) / ball->mass;
        for (int i = 0; i < count; i++) {
            changes[i] = add(changes[i], wall_force_change(force, slope, near.normal,
                                                           near.curvature, vectors[i]));
        }
    }
    for (int i = 0; workspace->scene->field.friction > 0 && i < count; i++) {
        changes[i] = friction_change(workspace, ball, point->velocity, vectors[i], changes[i]);
    }
}

// A sliding ball's vectors are integrated as (q, 0, q', 0), with q as in physics/sliding.h.
static tangent along_wall(const wall_approach *wall, tangent offset) {
    return (tangent){{cross(wall->normal, offset.position), 0},
                     {cross(wall->normal, offset.velocity), 0}};
}

static tangent from_wall(const wall_approach *wall, tangent lead) {
    return tangent_sliding(wall, lead.position.x, lead.velocity.x);
}

static tangent unpack(const double y[], int i, double velocity_unit) {
    y += (ptrdiff_t)PHASE_DIMENSIONS * (i + 1);
    return (tangent){{y[0], y[1]}, {velocity_unit * y[2], velocity_unit * y[3]}};
}

static void pack(double y[], int i, vec2 first, vec2 second) {
    y += (ptrdiff_t)PHASE_DIMENSIONS * (i + 1);
    y[0] = first.x, y[1] = first.y, y[2] = second.x, y[3] = second.y;
}

static orbit_point orbit_from(const variation_stepper *self, double t, const double y[]) {
    tangent change = unpack(y, -1, self->speed);
    return (orbit_point){
        .ahead = t * self->duration,
        .position = add_times(self->ball->position, self->speed * self->duration, change.position),
        .velocity = add(self->ball->velocity, change.velocity)};
}

static int variational_motion(double t, const double y[], double rates[], void *parameters) {
    const variation_stepper *self = parameters;
    const ball_state *ball = self->ball;
    double h = self->duration;
    orbit_point point = orbit_from(self, t, y);
    load load = load_at(self->workspace, ball, point.ahead, point.position, point.velocity);
    pack(rates, -1, times(1 / self->speed, point.velocity), times(h / self->speed, load.accel));

    bool slides = constraint_count(ball) > 0;
    wall_approach wall =
        slides ? approach_to_constraint(self->workspace, ball, &point) : (wall_approach){0};
    tangent vectors[PHASE_DIMENSIONS];
    vec2 changes[PHASE_DIMENSIONS];
    for (int i = 0; i < self->count; i++) {
        vectors[i] = slides ? from_wall(&wall, unpack(y, i, 1 / h)) : unpack(y, i, 1 / h);
    }
    find_accel_changes(self->workspace, ball, &point, vectors, self->count, changes);
    for (int i = 0; i < self->count; i++) {
        tangent own = unpack(y, i, 1);
        if (slides) {
            changes[i] =
                (vec2){sliding_lead_accel(&wall, load.lambda[0], own.position.x, changes[i]), 0};
        }
        pack(rates, i, own.velocity, times(h * h, changes[i]));
    }
    return GSL_SUCCESS;
}

void variation_stepper_destroy(variation_stepper *stepper) {
    if (stepper && stepper->driver) {
        gsl_odeiv2_driver_free(stepper->driver);
    }
    free(stepper);
}

// NULL if memory ran out.
static variation_stepper *stepper_for(workspace *workspace, int count) {
    variation_stepper *self = workspace->variation_stepper;
    if (!self || self->count != count) {
        variation_stepper_destroy(self);
        const potential *potential = workspace->scene->field.potential;
        const tape_series *second = potential ? &potential_series_of(potential)->second : NULL;
        size_t rows = second ? (size_t)tape_length(second->tape) : 0;
        self = workspace->variation_stepper = calloc(1, sizeof *self + rows * sizeof(series));
        if (self && second) {
            tape_series_open(second, self->rows);
        }
    }
    if (self && !self->driver) {
        size_t variables = PHASE_DIMENSIONS * (1 + (size_t)count);
        self->system = (gsl_odeiv2_system){variational_motion, NULL, variables, self};
        self->driver = gsl_odeiv2_driver_alloc_y_new(&self->system, gsl_odeiv2_step_rk8pd, 1,
                                                     TANGENT_TOLERANCE, 0);
        self->workspace = workspace;
        self->count = count;
    }
    return self && self->driver ? self : NULL;
}

// Moves `point` along too, for a ball that slides.
static bool integrate(workspace *workspace, const ball_state *ball, orbit_point *point,
                      tangent *vectors, int count) {
    variation_stepper *self = stepper_for(workspace, count);
    if (!self) {
        return false;
    }
    double h = point->ahead;
    if (variation_by_series(workspace, ball, self->rows, h, vectors, count)) {
        return true;
    }
    self->ball = ball;
    self->duration = h;
    self->speed = taxicab(ball->velocity) + workspace->scene->speed + h * taxicab(point->accel);
    double y[MOST_VARIABLES] = {0};
    double sizes[PHASE_DIMENSIONS];
    for (int i = 0; i < count; i++) {
        sizes[i] =
            greater(taxicab(vectors[i].position) + h * taxicab(vectors[i].velocity), DBL_MIN);
        tangent scaled = tangent_times(1 / sizes[i], vectors[i]);
        pack(y, i, scaled.position, times(h, scaled.velocity));
    }
    double t = 0;
    gsl_odeiv2_driver_set_nmax(self->driver, MOST_STEPS);
    gsl_odeiv2_driver_reset_hstart(self->driver, 1);
    int status = gsl_odeiv2_driver_apply(self->driver, &t, 1, y);
    for (int i = 0; i < count; i++) {
        vectors[i] = tangent_times(sizes[i], unpack(y, i, 1 / h));
    }
    *point = orbit_from(self, 1, y);
    return status == GSL_SUCCESS;
}

// Whether a neighbour has the ball's own acceleration, whatever its offset.
static bool accelerates_alike(const workspace *workspace, const ball_state *ball) {
    bool is_alike = field_is_uniform(&workspace->scene->field) && !is_in_spring(ball);
    for (int i = 0; i < active_wall_count(ball); i++) {
        is_alike &= wall_is_straight(ball->contacts->active_walls[i].wall);
    }
    for (int i = 0; i < constraint_count(ball); i++) {
        const wall *wall = ball->contacts->constraints[i].wall;
        is_alike &= wall_is_straight(wall) && wall->body == STILL_BODY;
    }
    return is_alike;
}

void variation_fly(workspace *workspace, const ball_state *ball, double ahead, tangent *vectors,
                   int count) {
    int constraints = constraint_count(ball);
    orbit_point point = {0, ball->position, ball->velocity, ball->flight.accel};
    wall_approach wall =
        constraints > 0 ? approach_to_constraint(workspace, ball, &point) : (wall_approach){0};
    for (int i = 0; constraints > 0 && i < count; i++) {
        vectors[i] = constraints == 1 ? along_wall(&wall, vectors[i]) : (tangent){0};
    }
    if (ahead == 0 || constraints == MOST_CONSTRAINTS || ball->flight.grip == GRIP_STICKS ||
        accelerates_alike(workspace, ball)) {
        for (int i = 0; i < count; i++) {
            vectors[i] = tangent_flown(vectors[i], ahead);
        }
    } else {
        point.ahead = ahead;
        workspace->stepper_failed |= !integrate(workspace, ball, &point, vectors, count);
        wall = constraints > 0 ? approach_to_constraint(workspace, ball, &point) : wall;
    }
    for (int i = 0; constraints > 0 && i < count; i++) {
        vectors[i] = from_wall(&wall, vectors[i]);
    }
}
