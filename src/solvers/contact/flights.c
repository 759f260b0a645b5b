// How a particle moves. It coasts on a parabola where no wall is in the way. Everything else is
// left to the flight solver, so walls and fields act here just as they do on a ball on its own.
#include "physics/ledger.h"
#include "solvers/contact/pile.h"
#include "solvers/flight/contacts.h"
#include "solvers/flight/pressure.h"

#define CURVED_STRAY 1e-4 // radii by which a curved flight may leave its parabola

static double flown_by(const pile *pile, const particle *particle, double time) {
    return ball_flown(&pile->balls[particle->ball], time_into_step(pile, time));
}

double book_wall_impulse(pile *pile, int index, double impulse, bool is_over) {
    const wall *wall = &pile->scene->world->walls[index];
    int label = pile->run->labels ? surface_of(pile->scene, wall)->label : NO_LABEL;
    if (label != NO_LABEL && is_over) {
        tally_impulse(&pile->run->labels[label], pile->scene, impulse);
    } else if (label != NO_LABEL) {
        pile->run->labels[label].in_flight += impulse;
    }
    return is_room_wall(pile->scene, wall) ? impulse : 0;
}

// What the flight solver cannot know of its push: that of the walls which bear it while it sleeps,
// and the virial while it coasts.
static double push_so_far(pile *pile, const particle *particle, double time, bool is_over) {
    const ball_state *ball = &pile->balls[particle->ball];
    if (!particle->is_planned && scene_is_periodic(pile->scene)) {
        ball_state coasting = {.velocity = particle->velocity, .mass = ball->mass};
        return virial_of_parabola(&coasting, particle->accel, time - particle->clock);
    }
    double push = 0;
    if (particle->is_asleep && particle->is_on_wall && particle->island >= 0) {
        const particle_notes *notes = &pile->notes[particle->ball];
        for (int i = 0; i < notes->support_count; i++) {
            double impulse = ball->mass * notes->support_forces[i] * flown_by(pile, particle, time);
            push += book_wall_impulse(pile, notes->support_walls[i], impulse, is_over);
        }
    }
    return push;
}

ball_reading read_particle(pile *pile, const particle *particle, double time) {
    const ball_state *ball = &pile->balls[particle->ball];
    ball_reading reading = {position_at(particle, time),
                            velocity_at(particle, time),
                            0,
                            ball->work,
                            ball->lost,
                            ball->is_out,
                            ball->surfaces,
                            ball->push};
    if (particle->is_planned) {
        reading = ball_reading_at(pile->workspace, ball, time_into_step(pile, time));
    }
    reading.push += push_so_far(pile, particle, time, false);
    // A ball that is no faster than its hop is nearly at rest, and is never shown faster than it
    // is.
    vec2 shown = add_times(reading.velocity, hop_phase(pile, time), particle->lift);
    double speed = norm(reading.velocity);
    bool is_overdone = speed < norm(particle->lift) && norm(shown) > speed && !pile->walls_move;
    reading.velocity = is_overdone ? reading.velocity : shown;
    return reading;
}

carom_flight flight_so_far(pile *pile, const particle *particle, double time) {
    if (particle->is_planned) {
        return ball_flight_so_far(pile->workspace, &pile->balls[particle->ball],
                                  flown_by(pile, particle, time));
    }
    return (carom_flight){.ball = particle->ball,
                          .start_time = time_into_step(pile, particle->clock).high,
                          .end_time = time_into_step(pile, time).high,
                          .start_position = particle->position,
                          .start_velocity = particle->velocity,
                          .end_position = position_at(particle, time),
                          .end_velocity = velocity_at(particle, time)};
}

// Friction has to bear what the contacts push with too, which is taken from their last kick.
void freeze_field(pile *pile) {
    const force_field *field = &pile->scene->field;
    double step = pile->control.step;
    for (int i = 0; pile->field_varies && i < pile->count; i++) {
        const particle *particle = &pile->particles[i];
        double cyclotron = pile->balls[particle->ball].cyclotron;
        vec2 velocity = add(particle->velocity, particle->lift);
        vec2 halfway = add_times(velocity, 0.5, gain_in_step(pile, particle));
        vec2 accel =
            field_load_at(field, cyclotron, add_times(particle->position, 0.5 * step, velocity),
                          halfway, pile->start.high + 0.5 * step)
                .accel;
        vec2 push = times(1 / pile->control.last_step, particle->kick);
        vec2 stopping =
            add_times(taxicab(particle->kick) > 0 ? add(accel, push) : accel, 1 / step, velocity);
        pile->notes[particle->ball].field = add(accel, friction_within(field->friction, stopping));
    }
}

// A frozen field keeps no ledger of its own, so what it does not account for is lost.
static void book_frozen_field(pile *pile, const particle *particle, double time) {
    const force_field *field = &pile->scene->field;
    double mass = 1 / particle->inverse_mass;
    double then = time_into_step(pile, particle->clock).high;
    vec2 end = position_at(particle, time);
    pile->lost += ball_energy(field, mass, particle->position, particle->velocity, then) -
                  ball_energy(field, mass, end, velocity_at(particle, time), then);
    pile->balls[particle->ball].work +=
        mass * (field_potential(field, end, time_into_step(pile, time).high) -
                field_potential(field, end, then));
}

static void follow_parabola(particle *particle, double time) {
    particle->position = position_at(particle, time);
    particle->velocity = velocity_at(particle, time);
    particle->clock = time;
}

static void take_from_ball(const pile *pile, particle *particle, const ball_state *ball) {
    particle->position = ball->position;
    particle->velocity = ball->velocity;
    particle->is_in_wall = active_wall_count(ball) > 0;
    particle->is_out = ball->is_out;
    particle->lift = ball->is_out ? ball->velocity : particle->lift;
    particle->is_free = pile->may_coast && !ball->is_out && ball_is_free(ball) &&
                        (ball->radius > 0 || pile->scene->world->region_count == 0);
    particle->clearance = 0;
}

void cut_flight(pile *pile, particle *particle, double time) {
    if (particle->is_asleep || scene_is_periodic(pile->scene)) {
        pile->balls[particle->ball].push += push_so_far(pile, particle, time, true);
    }
    if (particle->is_planned) {
        ball_state *ball = &pile->balls[particle->ball];
        ball_cut(pile->workspace, ball, flown_by(pile, particle, time));
        take_from_ball(pile, particle, ball);
        particle->is_planned = false;
        particle->clock = time;
        return;
    }
    const carom_observer *observer = &pile->run->observer;
    if (observer->on_flight && time > particle->clock) {
        carom_flight flight = flight_so_far(pile, particle, time);
        observer->on_flight(observer->context, &flight);
    }
    if (pile->field_varies) {
        book_frozen_field(pile, particle, time);
    }
    follow_parabola(particle, time);
}

void catch_up(pile *pile, particle *particle, double time) {
    if (particle->is_planned && !particle->is_curved && !particle->is_brief) {
        follow_parabola(particle, time);
    } else {
        cut_flight(pile, particle, time);
    }
}

static ball_state *give_to_ball(pile *pile, particle *particle) {
    ball_state *ball = &pile->balls[particle->ball];
    ball->position = particle->position;
    ball->velocity = particle->velocity;
    ball->time = time_into_step(pile, particle->clock);
    ball->stalls = 0;
    ball->last_mirror = -1;
    return ball;
}

static void note_duration(const pile *pile, particle *particle, const ball_state *ball) {
    double left = ball->flight.duration - flown_by(pile, particle, particle->clock);
    double sight = INFINITY;
    if (particle->is_curved) {
        sight = cbrt(6 * CURVED_STRAY * size_of(pile, particle) / ball->flight.jerk);
        sight = greater(sight, CONTACT_NOISE * pile->control.step);
    }
    particle->looks_again = sight < left;
    particle->until = particle->clock + lesser(sight, left);
}

static void plan(pile *pile, particle *particle, ball_state *ball,
                 const wall_shortlist *shortlist) {
    if (shortlist) {
        ball_plan_among(pile->workspace, ball, shortlist);
    } else {
        ball_plan(pile->workspace, ball);
    }
    take_from_ball(pile, particle, ball);
    particle->is_brief = shortlist;
    particle->accel = ball->flight.accel;
    particle->is_planned = true;
    particle->is_curved = ball->flight.jerk > 0 && pile->has_pairs;
    particle->stamp++;
    note_duration(pile, particle, ball);
}

void plan_flight(pile *pile, particle *particle) {
    plan(pile, particle, give_to_ball(pile, particle), NULL);
}

// A collision is likely to cut a flight soon, so it is planned for one step where that is cheap.
static bool plans_by_steps(const pile *pile, const particle *particle) {
    return particle->radius > 0 && pile->scene->world->region_count == 0 && !pile->field_varies;
}

// `ball` is its state if that is up to date, or NULL.
static void coast_or_plan(pile *pile, particle *particle, ball_state *ball) {
    particle->accel = field_at(pile, particle);
    particle->until = INFINITY;
    particle->stamp++;
    int walls[NEAR_WALLS];
    // The time is safely past the step's end, where the flight is cut.
    wall_shortlist shortlist = {2 * pile->control.step, NEAR_WALLS + 1, walls};
    // Only a ball that bears on others has a field that varies frozen for the step.
    if (particle->is_free && (!pile->field_varies || particle->island >= 0)) {
        shortlist.count = find_walls_in_way(pile, particle, walls);
    }
    if (shortlist.count > 0) {
        bool is_short = shortlist.count <= NEAR_WALLS && plans_by_steps(pile, particle);
        plan(pile, particle, ball ? ball : give_to_ball(pile, particle),
             is_short ? &shortlist : NULL);
    }
}

static void keep_in_skin(pile *pile, particle *particle) {
    if (pile->has_pairs &&
        leaves_skin(particle, lesser(particle->until, pile->control.step) - particle->clock)) {
        renew_skin(pile, particle);
    }
}

void start_flight(pile *pile, particle *particle) {
    if (particle->is_planned) {
        note_duration(pile, particle, &pile->balls[particle->ball]);
    } else {
        coast_or_plan(pile, particle, NULL);
    }
    keep_in_skin(pile, particle);
}

bool finish_flight(pile *pile, particle *particle, carom_error *error) {
    ball_state *ball = &pile->balls[particle->ball];
    if (particle->looks_again) {
        cut_flight(pile, particle, particle->until);
    } else if (!ball_finish(pile->workspace, ball, error)) {
        return false;
    }
    pile->lost += ball->lost;
    ball->lost = 0;
    particle->clock = particle->until;
    if (plans_by_steps(pile, particle)) {
        take_from_ball(pile, particle, ball);
        particle->is_planned = false;
        coast_or_plan(pile, particle, ball);
    } else {
        plan(pile, particle, ball, NULL);
    }
    keep_in_skin(pile, particle);
    return true;
}

// What is left of its motion is lost.
void stop_particle(pile *pile, particle *particle) {
    cut_flight(pile, particle, particle->clock);
    pile->lost += kinetic_energy(1 / particle->inverse_mass, particle->velocity);
    particle->velocity = particle->accel = particle->lift = (vec2){0, 0};
    particle->until = INFINITY;
    particle->is_planned = true;
    particle->is_curved = particle->is_brief = false;
    ball_coast(give_to_ball(pile, particle), particle->accel, INFINITY);
}

bool place_particle(pile *pile, particle *particle, vec2 position, vec2 velocity,
                    carom_error *error) {
    particle->position = position;
    particle->velocity = velocity;
    particle->lift = particle->kick = (vec2){0, 0};
    particle->island = -1;
    particle_notes *notes = &pile->notes[particle->ball];
    notes->anchor = position;
    notes->anchored_since = pile->start.high;
    ball_state *ball = give_to_ball(pile, particle);
    if (!ball_start(pile->workspace, ball, error)) {
        return false;
    }
    plan(pile, particle, ball, NULL);
    return true;
}
