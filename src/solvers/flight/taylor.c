#include "solvers/flight/taylor.h"

#include "physics/potential_series.h"
#include "solvers/flight/force.h"
#include "solvers/flight/taylor_walls.h"
#include "solvers/flight/varying.h"

#include <stdlib.h>

enum { MOST_WALLS = 64, MOST_SERIES_BODIES = 4, MOST_KEPT = 4096 };

// Of `tolerance`: the last terms are kept this small, so that many flights stay within it. In a
// circle or a higher power they fall off more slowly, and get a sixteenth of that.
#define TERM_SHARE 0x1p-5
#define LOOSEST_TOLERANCE 1e-6 // a few terms say too little of the rest
#define LEAST_REACH 0x1p-12

typedef struct kept_series {
    const ball_state *owner; // the ball that it was made for, and that ball's state
    vec2 position, velocity;
    instant time;
    flight_series series;
} kept_series;

struct taylor {
    // Discs read each other's flights, so each free one keeps its own, as far as there are places.
    // Balls in walls share the place after those, with `bodies` and `walls`.
    kept_series *kept;
    int free_places;
    flight_series *made;
    double tolerance, least;   // the second is a negligible share of a sum
    double least_shift;        // the same for a wall's place, as a share of the scene's length
    int apart;                 // how many terms in a row may vanish before the end
    bool has_straight_springs; // and no other walls are listed
    plane_series heading;
    series square_speed, inverse_speed;
    series *rows; // the potential's
    kept_rates rates;
    body_series bodies[MOST_SERIES_BODIES];
    wall_series walls[];
};

taylor *taylor_create(const carom_scene *scene, solver_kind solver) {
    const world *world = scene->world;
    size_t walls = world->region_count ? (size_t)lesser(world->wall_count, MOST_WALLS) : 0;
    taylor *self = malloc(sizeof *self + walls * sizeof *self->walls);
    if (!self) {
        return NULL;
    }
    bool are_read = scene_has_collisions(scene) && !field_is_uniform(&scene->field);
    self->free_places = are_read ? (int)lesser((double)scene->ball_count, MOST_KEPT) : 1;
    self->kept = calloc(self->free_places + 1, sizeof *self->kept);
    self->tolerance = solver == SOLVER_TAYLOR ? lesser(scene->tolerance, LOOSEST_TOLERANCE) : 0;
    self->least = greater(TERM_SHARE * self->tolerance, ROUNDING_SHARE);
    kept_rates_open(&self->rates);
    const potential *potential = scene->field.potential;
    const tape_series *formulas = potential ? &potential_series_of(potential)->formulas : NULL;
    self->rows = formulas ? calloc(tape_length(formulas->tape), sizeof *self->rows) : NULL;
    if (!self->kept || (formulas && !self->rows)) {
        taylor_destroy(self);
        return NULL;
    }
    if (formulas) {
        tape_series_open(formulas, self->rows);
    }
    return self;
}

void taylor_destroy(taylor *taylor) {
    if (taylor) {
        free(taylor->kept);
        free(taylor->rows);
        free(taylor);
    }
}

// A named stepper leaves it only what has a closed form outside the walls.
bool taylor_takes(const workspace *workspace, const ball_state *ball) {
    const force_field *field = &workspace->scene->field;
    friction_grip grip = (friction_grip)ball->flight.grip;
    bool holds = takes(workspace, FAST_SERIES) && constraint_count(ball) == 0 &&
                 grip <= GRIP_BRAKES && active_wall_count(ball) <= MOST_WALLS &&
                 (!workspace->steps || (active_wall_count(ball) == 0 && !field->potential &&
                                        (field->friction == 0 || grip == GRIP_BRAKES)));
    for (int i = 0; holds && i < active_wall_count(ball); i++) {
        const active_wall *active = &ball->contacts->active_walls[i];
        holds = active->exponent == (int)active->exponent && active->exponent <= MOST_POWER + 1 &&
                body_is_rigid(workspace->world, active->wall->body);
    }
    return holds;
}

// NULL if there are too many.
static body_series *body_of(workspace *workspace, const ball_state *ball, int number) {
    flight_series *made = workspace->taylor->made;
    for (body_series *body = made->bodies; body < made->bodies + made->body_count; body++) {
        if (body->body == number) {
            return body;
        }
    }
    if (made->body_count == MOST_SERIES_BODIES) {
        return NULL;
    }
    body_series *body = &made->bodies[made->body_count++];
    body->body = number;
    body->push[0] = (plane_term){0, 0};
    body->lever[0] = 0;
    pose_series_fill(&body->pose, workspace->kinematics, &workspace->taylor->rates, number,
                     ball->time, made->h, workspace->taylor->least_shift);
    return body;
}

// Sums the pushes that are constant on their bodies, and lists the others.
static bool list_walls(workspace *workspace, const ball_state *ball) {
    taylor *self = workspace->taylor;
    self->made->body_count = self->made->wall_count = 0;
    self->apart = 2;
    self->has_straight_springs = true;
    for (int i = 0; i < active_wall_count(ball); i++) {
        const active_wall *active = &ball->contacts->active_walls[i];
        const wall *wall = active->wall;
        body_series *body = wall->body == STILL_BODY ? NULL : body_of(workspace, ball, wall->body);
        if (!body && wall->body != STILL_BODY) {
            return false;
        }
        double strength = wall_force(active->stiffness) / ball->mass;
        if (active->exponent > 1 || !wall_is_straight(wall)) {
            wall_series *listed = &self->walls[self->made->wall_count++];
            listed->wall = wall;
            listed->strength = strength;
            listed->power = (int)active->exponent - 1;
            listed->body = body;
            self->apart = (int)greater(self->apart, active->exponent);
            self->has_straight_springs &= active->exponent == 2 && wall_is_straight(wall);
        } else if (body) {
            body->push[0] += strength * term_of(wall->normal);
            body->lever[0] += strength * wall->offset;
        }
    }
    return true;
}

// Against the velocity, or against a heading that turns evenly.
static vec2 friction_term(const workspace *workspace, const ball_state *ball, int k) {
    taylor *self = workspace->taylor;
    if (ball->flight.grip == GRIP_SLIDES) {
        add_unit_term(self->made->velocity, self->square_speed, self->inverse_speed, self->heading,
                      k);
    } else if (k == 0) {
        self->heading[0] = term_of(ball->flight.heading);
    } else {
        double angle = heading_spin(ball) * self->made->h;
        self->heading[k] = angle * inverse_of(k) * term_of(left_of(vec_of(self->heading[k - 1])));
    }
    return friction_accel(workspace->scene->field.friction, vec_of(self->heading[k]));
}

// A flight's a[0] holds the forces that never change. Terms are measured as shares of the speed, of
// the length and of their product, and count until they fall below `least`.
static ALWAYS_INLINE void add_terms(unsigned features, workspace *workspace, const ball_state *ball,
                                    double speed) {
    taylor *self = workspace->taylor;
    flight_series *made = self->made;
    const force_field field = workspace->scene->field;
    bool has_potential = features == HAS_POTENTIAL || (features & HAS_POTENTIAL && field.potential);
    const potential_series potential =
        has_potential ? *potential_series_of(field.potential) : (potential_series){0};
    series *rows = self->rows;
    body_series *bodies_end =
        made->bodies +
        (features & HAS_MORE_MOTION ? made->body_count : (features & HAS_BODIES) != 0);
    int wall_count = features & (HAS_SPRINGS | HAS_OTHER_WALLS) ? self->made->wall_count : 0;
    plane_term *x = made->position;
    plane_term *v = made->velocity;
    plane_series resistance;
    double h = made->h;
    double least = speed * (self->has_straight_springs ? self->least
                                                       : greater(self->least / 16, ROUNDING_SHARE));
    double path_weight = least / (self->least_shift * workspace->scene->length);
    double energy_weight = 0.125 / speed;
    int apart = features == HAS_BODIES ? 1 : self->apart;
    int end = 1 + self->apart;
    for (const body_series *body = made->bodies; body < bodies_end; body++) {
        end = (int)greater(end, greater(body->pose.turn_count,
                                        greater(body->pose.center_count, body->pose.scale.count)));
    }
    double size = 0;
    double size_before = 0;
    int k = 0;
    for (; k < end && k < MOST_TERMS; k++) {
        double step = h * inverse_of(k + 1);
        x[k + 1] = step * v[k];
        plane_term accel = {0, 0};
        double power = 0;
        size_before = size;
        size = 0;
        if (has_potential) {
            field_load load = potential_term(&potential, rows, k, vec_of(x[k]),
                                             k == 0 ? ball->time.high : (k == 1) * h);
            accel = term_of(load.accel);
            power = h * load.power;
        }
        for (body_series *body = made->bodies; body < bodies_end; body++) {
            add_path_term(features, body, x, k);
            size += path_weight * term_size(body->path[k]);
        }
        for (int i = 0; i < wall_count; i++) {
            accel += add_wall_term(features, &self->walls[i], ball->radius, x, k);
        }
        for (body_series *body = made->bodies; body < bodies_end; body++) {
            field_load load = add_pull_term(features, body, k);
            accel += term_of(load.accel);
            power += load.power;
        }
        if (features & HAS_VELOCITY_FORCES) {
            accel += term_of(field_velocity_accel(&field, ball->cyclotron, vec_of(v[k])));
        }
        if (features & HAS_LOSS && made->loses) {
            vec2 friction = field.friction > 0 ? friction_term(workspace, ball, k) : (vec2){0, 0};
            accel += term_of(friction);
            resistance[k] = term_of(add(friction, drag_accel(field.drag, vec_of(v[k]))));
            made->loss[k] = -h * series_dot(plane_convolution(resistance, v, 0, k, k));
            size += energy_weight * fabs(made->loss[k]);
        }
        if (features & (HAS_POTENTIAL | HAS_BODIES)) {
            made->power[k] = power;
            size += energy_weight * fabs(power);
        }
        v[k + 1] = step * (k == 0 ? term_of(ball->flight.accel) : accel);
        size += term_size(v[k + 1]);
        end = size <= least || end > k + apart ? end : k + 1 + apart;
    }
    made->count = k;
    // Otherwise, as far as the last two terms stay small.
    double excess = (size + size_before) / (2 * least);
    made->reach = k == end || excess <= 1 ? 1 : pow(excess, -1.0 / (MOST_TERMS - 2));
}

static void add_all_terms(workspace *workspace, const ball_state *ball, double speed) {
    const taylor *self = workspace->taylor;
    const force_field *field = &workspace->scene->field;
    unsigned walls = self->has_straight_springs ? HAS_SPRINGS : HAS_OTHER_WALLS;
    unsigned features = (field->potential ? HAS_POTENTIAL : 0) |
                        (self->made->body_count > 0 ? HAS_BODIES : 0) |
                        (self->made->wall_count > 0 ? walls : 0) |
                        (ball->cyclotron != 0 || field->drag > 0 ? HAS_VELOCITY_FORCES : 0) |
                        (self->made->loses ? HAS_LOSS : 0);
    const pose_series *first = &self->bodies[0].pose;
    if (self->made->body_count > 1 ||
        (self->made->body_count == 1 && first->center_count + first->scale.count > 2)) {
        features |= HAS_MORE_MOTION;
    }
    switch (features) {
    case HAS_POTENTIAL:
        add_terms(HAS_POTENTIAL, workspace, ball, speed);
        break;
    case HAS_BODIES:
        add_terms(HAS_BODIES, workspace, ball, speed);
        break;
    case HAS_SPRINGS:
        add_terms(HAS_SPRINGS, workspace, ball, speed);
        break;
    case HAS_VELOCITY_FORCES:
        add_terms(HAS_VELOCITY_FORCES, workspace, ball, speed);
        break;
    default:
        add_terms(HAS_ALL, workspace, ball, speed);
    }
}

// Terms can vanish for a while, as those of x^8 do at x = 0, and a series goes straight on past the
// kink of sqrt(x^2). So the force that it ends with is compared with the true one.
static bool ends_well(workspace *workspace, const ball_state *ball, double speed) {
    const taylor *self = workspace->taylor;
    const flight_series *made = self->made;
    const potential *potential = workspace->scene->field.potential;
    if (potential && series_may_hide(&potential_series_of(potential)->formulas, self->rows,
                                     made->count, made->reach)) {
        return false;
    }
    double ahead = made->reach * made->h;
    series_point end = series_point_of(made->position, made->count + 1, made->reach, made->rate);
    vec2 accel = load_at(workspace, ball, ahead, end.position, end.velocity).accel;
    double noise = 8 * DBL_EPSILON * taxicab(ball->position) * made->rate; // of a stiff force
    return ahead * taxicab(sub(end.accel, accel)) <=
           greater(self->tolerance, 0x1p-40) * speed + noise;
}

static inline kept_series *place_for(const taylor *self, const ball_state *ball) {
    int places = self->free_places;
    return &self->kept[active_wall_count(ball) > 0 ? places
                       : places == 1               ? 0
                                                   : ball->number % places];
}

const flight_series *taylor_expand(workspace *workspace, const ball_state *ball, double h) {
    taylor *self = workspace->taylor;
    kept_series *kept = place_for(self, ball);
    flight_series *made = self->made = &kept->series;
    const force_field *field = &workspace->scene->field;
    kept->owner = NULL;
    made->bodies = self->bodies;
    made->walls = self->walls;
    made->h = h;
    made->rate = 1 / h;
    double speed = taxicab(ball->velocity) + h * taxicab(ball->flight.accel) +
                   LEAST_SPEED * workspace->scene->speed;
    // A stiff wall turns the ball within a short way, which its place must then be good for.
    self->least_shift =
        greater(self->least * lesser(speed * h / workspace->scene->length, 1), ROUNDING_SHARE);
    if (!list_walls(workspace, ball)) {
        return NULL;
    }
    made->position[0] = term_of(ball->position);
    made->velocity[0] = term_of(ball->velocity);
    made->does_work = made->body_count > 0 || !field_is_steady(field);
    made->loses = field_dissipates(field);
    add_all_terms(workspace, ball, speed);
    bool is_linear = self->has_straight_springs && !field->potential &&
                     (field->friction == 0 || ball->flight.grip == GRIP_BRAKES);
    while (made->reach >= LEAST_REACH && !is_linear && !ends_well(workspace, ball, speed)) {
        made->reach *= 0.5;
    }
    if (!(made->reach >= LEAST_REACH)) {
        return NULL;
    }
    kept->owner = ball;
    kept->position = ball->position;
    kept->velocity = ball->velocity;
    kept->time = ball->time;
    return made;
}

const flight_series *taylor_recall(workspace *workspace, const ball_state *ball, double h) {
    const kept_series *kept = place_for(workspace->taylor, ball);
    bool is_kept =
        kept->owner == ball && kept->series.h == h && same_point(kept->position, ball->position) &&
        same_point(kept->velocity, ball->velocity) && instant_since(kept->time, ball->time) == 0;
    return is_kept ? &kept->series : taylor_expand(workspace, ball, h);
}

static double integral_to(const double *terms, int count, double s) {
    double sum = 0;
    for (int k = count - 1; k >= 0; k--) {
        sum = (sum + terms[k] * inverse_of(k + 1)) * s;
    }
    return sum;
}

flight_point taylor_sum(const flight_series *series, const ball_state *ball, double ahead) {
    double s = ahead * series->rate; // as the search had it, or all crossings would be off alike
    plane_term position = series_sum(series->position, series->count + 1, s);
    plane_term velocity = series_sum(series->velocity, series->count + 1, s);
    double work = series->does_work ? integral_to(series->power, series->count, s) : 0;
    double lost = series->loses ? integral_to(series->loss, series->count, s) : 0;
    return (flight_point){vec_of(position), vec_of(velocity), ball->work + ball->mass * work,
                          ball->mass * lost};
}
