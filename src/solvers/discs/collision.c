// What happens when balls touch: two of them, or several pairs at one instant.
#include "physics/collision.h"

#include "solvers/discs/simultaneous.h"

// Only balls that were placed so touch at one instant, and chaos soon undoes that.
enum { ORDERLY_COLLISIONS = 1024 };

// Takes note of a collision that is about to happen, for the two rules that watch them.
static inline void count_collision(disc_system *system, disc *a, disc *b) {
    system_history *run = &system->run;
    vec2 apart = way_between(system, a->state.position, b->state.position);
    double approach =
        dot(apart, sub(a->state.velocity, b->state.velocity)) / (a->radius + b->radius);
    double radius = smaller_radius(a, b);
    double accel = run->rattle.accel;
    if (a->is_forced | b->is_forced) {
        accel = greater(accel, norm(sub(a->state.flight.accel, b->state.flight.accel)));
    }
    double path = count_rattle(a, approach, radius, accel);
    crush_note(&run->crush, a->state.number,
               greater(path, count_rattle(b, approach, radius, accel)));
    run->totals.collisions++;
    if (rattle_lasts(&run->rattle, a, b) && !is_squeezing(&run->crush, run->totals.collisions)) {
        run->has_lasting_contact = true;
    }
}

static void announce(const disc_system *system, const ball_state *self, int other, vec2 incoming,
                     vec2 impulse) {
    const carom_observer *observer = &system->control->observer;
    carom_event event = {.time = system->run.now.high,
                         .kind = CAROM_COLLIDE,
                         .ball = self->number,
                         .other = other,
                         .position = self->position,
                         .velocity = self->velocity,
                         .incoming_velocity = incoming,
                         .impulse = impulse};
    observer->on_event(observer->context, &event);
}

static void collide_pair(disc_system *system, ball_pair pair) {
    disc *a = &system->discs[pair.first];
    disc *b = &system->discs[pair.second];
    system_cut(system, a);
    system_cut(system, b);
    count_collision(system, a, b);
    ball_state *first = &a->state;
    ball_state *second = &b->state;
    vec2 incoming[] = {first->velocity, second->velocity};
    pair_impact impact = collision_of(
        first->mass, second->mass, way_between(system, first->position, second->position),
        sub(second->velocity, first->velocity), system->scene->ball_restitution);
    first->velocity = add(first->velocity, impact.first_kick);
    second->velocity = add(second->velocity, impact.second_kick);
    first->lost += 0.5 * impact.lost;
    second->lost += 0.5 * impact.lost;
    if (scene_is_periodic(system->scene)) {
        first->push += first->mass * norm(impact.first_kick) * (a->radius + b->radius);
    }
    if (system->control->observer.on_event) {
        announce(system, first, pair.second, incoming[0], times(first->mass, impact.first_kick));
        announce(system, second, pair.first, incoming[1], times(second->mass, impact.second_kick));
    }
    system_set_off(system, pair.first, pair.second);
}

// Changes the impulse between two balls, which only pushes, so that they no longer approach.
static double stop_approach(const disc_system *system, ball_state *a, ball_state *b,
                            double *impulse) {
    vec2 normal = unit(way_between(system, a->position, b->position));
    double approach = dot(normal, sub(a->velocity, b->velocity));
    double change = greater(approach / (1 / a->mass + 1 / b->mass), -*impulse);
    *impulse += change;
    a->velocity = add_times(a->velocity, -change / a->mass, normal);
    b->velocity = add_times(b->velocity, change / b->mass, normal);
    return fabs(change);
}

static void stop_all_approach(disc_system *system, const multiple_impact *impact,
                              double *impulses) {
    enum { MOST_SWEEPS = 10000 };
    disc *discs = system->discs;
    double change = INFINITY;
    double largest = 0;
    for (int sweep = 0; sweep < MOST_SWEEPS && change > DBL_EPSILON * largest; sweep++) {
        change = 0;
        for (int i = 0; i < impact->count; i++) {
            ball_pair pair = impact->pairs[i];
            change = greater(change, stop_approach(system, &discs[pair.first].state,
                                                   &discs[pair.second].state, &impulses[i]));
            largest = greater(largest, impulses[i]);
        }
    }
}

// Gives 1 + e times the impulses that would just stop every approach. Scaling them to take the
// most energy out keeps the ledger exact, however well they were found.
static void rebound_together(disc_system *system, const multiple_impact *impact,
                             const vec2 *incoming, double *impulses) {
    double restitution = system->scene->ball_restitution;
    stop_all_approach(system, impact, impulses);
    double along = 0;
    for (int i = 0; i < impact->count; i++) {
        along -= impulses[i] * impact->approaches[i];
    }
    double square = 0;
    for (int i = 0; i < impact->ball_count; i++) {
        const ball_state *ball = &system->discs[impact->balls[i]].state;
        vec2 kick = sub(ball->velocity, incoming[i]);
        square += ball->mass * dot(kick, kick);
    }
    double rate = square > 0 ? along / square : 0; // -1 for exact impulses
    for (int i = 0; i < impact->ball_count; i++) {
        ball_state *ball = &system->discs[impact->balls[i]].state;
        vec2 kick = sub(ball->velocity, incoming[i]);
        ball->velocity = add_times(incoming[i], rebound(rate, restitution), kick);
        ball->lost += rebound_loss(ball->mass * dot(kick, kick), rate, restitution);
    }
    for (int i = 0; i < impact->count; i++) {
        impulses[i] *= rebound(rate, restitution);
        disc *first = &system->discs[impact->pairs[i].first];
        double distance = first->radius + system->discs[impact->pairs[i].second].radius;
        first->state.push += scene_is_periodic(system->scene) ? impulses[i] * distance : 0;
    }
}

static void collide_together(disc_system *system, const multiple_impact *impact) {
    disc *discs = system->discs;
    vec2 incoming[MOST_SIMULTANEOUS] = {{0}};
    double impulses[MOST_SIMULTANEOUS] = {0};
    for (int i = 0; i < impact->ball_count; i++) {
        system_cut(system, &discs[impact->balls[i]]);
        incoming[i] = discs[impact->balls[i]].state.velocity;
    }
    for (int i = 0; i < impact->count; i++) {
        count_collision(system, &discs[impact->pairs[i].first], &discs[impact->pairs[i].second]);
    }
    rebound_together(system, impact, incoming, impulses);
    for (int i = 0; i < 2 * impact->count && system->control->observer.on_event; i++) {
        int ends[] = {impact->pairs[i / 2].first, impact->pairs[i / 2].second};
        const ball_state *self = &discs[ends[i % 2]].state;
        const ball_state *other = &discs[ends[1 - i % 2]].state;
        announce(
            system, self, other->number,
            incoming[place_of(impact->balls, impact->ball_count, self->number)],
            times(impulses[i / 2], unit(way_between(system, other->position, self->position))));
    }
    for (int i = 0; i < impact->ball_count; i++) {
        system_plan(system, &discs[impact->balls[i]]);
    }
    for (int i = 0; i < impact->ball_count; i++) {
        system_search(system, impact->balls[i]);
    }
}

// Another pair may go first. The event that is due then stays in the queue.
__attribute__((noinline)) static void collide_in_order(disc_system *system, ball_pair due) {
    multiple_impact impact;
    find_multiple_impact(system, due, &impact);
    if (impact.count == 1) {
        collide_pair(system, impact.pairs[0]);
    } else {
        collide_together(system, &impact);
    }
}

void system_collide(disc_system *system, int ball) {
    int other = system->discs[ball].partner;
    ball_pair due = ball < other ? (ball_pair){ball, other} : (ball_pair){other, ball};
    if (system->run.totals.collisions - system->run.last_tie < ORDERLY_COLLISIONS) {
        collide_in_order(system, due);
    } else {
        collide_pair(system, due);
    }
}
