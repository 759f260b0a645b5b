// Inelastic balls can collide infinitely often in a finite time. The guard against that is Luding
// and McNamara's TC model, with two changes: the cutoff is a distance, so that it holds at any
// speed, and a short burst of collisions, as in a cradle or a break, is left alone.
//
// A ball's `rattle` grows by one with each collision, and falls by one for each cutoff that it has
// had between collisions.
#include "solvers/discs/collision.h"

#define COARSE_CUTOFF 1e-2
#define LEANING_GIVE 2.5e-7 // shares of a disc's radius
#define FULL_GIVE 5e-5
#define ROOMY_PATH 0.1 // in radii; a disc that has had this much gives no more
#define FAINT_BLOW 1e-3

enum {
    ELASTIC_RATTLE = 32, // above this a collision loses no energy
    HOP_RATTLE = 64,     // above this, balls that something presses together are made to hop
    RATTLE_LIMIT = 1024,
};

// The cost of a collapse or a pile grows with the number of discs, and falls with the cutoff.
collision_law collision_law_for(const carom_scene *scene) {
    enum { FEW_DISCS = 20 };
    bool is_lossy = scene->ball_restitution < 1 || scene->wall_restitution < 1;
    double coarseness = is_lossy ? greater((double)scene->ball_count / FEW_DISCS, 1) : 1;
    double cutoff = lesser(coarseness * FINE_CUTOFF, COARSE_CUTOFF);
    return (collision_law){.restitution = scene->ball_restitution,
                           .is_lossy = is_lossy,
                           .cutoff = cutoff,
                           .widest_cutoff = cutoff,
                           .blow_rattle = RATTLE_LIMIT / coarseness};
}

// Of the smaller disc; the other ball may be a point.
static double smaller_radius(const disc *a, const disc *b) {
    double radius = lesser(a->radius, b->radius);
    return radius > 0 ? radius : a->radius + b->radius;
}

static void count_rattle(disc *ball, double path, double cutoff, double approach) {
    double left = greater(ball->rattle - path / cutoff, 0);
    ball->blow = greater(left > 0 ? ball->blow : 0, approach);
    ball->rattle = lesser(left + 1, RATTLE_LIMIT);
    ball->free_time = 0;
    ball->radius = path > ROOMY_PATH ? ball->state.radius : ball->radius;
}

void note_free_flight(disc *ball) {
    ball_state *state = &ball->state;
    ball->free_time += state->flight.duration;
    if (state->is_elastic) {
        double speed = norm(state->velocity) + 0.5 * norm(state->flight.accel) * ball->free_time;
        state->is_elastic = speed * ball->free_time < RATTLE_LIMIT * FINE_CUTOFF * ball->radius;
    }
}

// A disc that gives is a little smaller to other balls. That costs no energy, as a gap would.
static void give(disc *ball, double radius) {
    ball->radius = radius;
    ball->rattle = greater(ball->rattle, HOP_RATTLE);
}

bool make_room_for(disc *ball) {
    double least = (1 - FULL_GIVE) * ball->state.radius;
    bool can_give = ball->rattle > ELASTIC_RATTLE && ball->radius > least;
    if (can_give) {
        give(ball, least);
    }
    return can_give;
}

// About the largest acceleration that could press two balls together; 0 if there is none.
static double press_on(const collision_law *law, const ball_state *a, const ball_state *b) {
    return greater(law->press, norm(sub(a->flight.accel, b->flight.accel)));
}

// Inelastic walls would let a row of discs lock solid between them. A light disc that a heavy one
// merely runs against a wall is left to stop it, as it does without the guard.
static bool bounces_elastically(const collision_law *law, const disc *ball, const disc *other) {
    return ball->rattle > ELASTIC_RATTLE &&
           (law->press > 0 || other->state.mass < 16 * ball->state.mass);
}

// A row of sticky discs needs many collisions to share out one blow. Each of these takes a fair
// part of the energy, so they cannot go on for ever.
static bool passes_on_a_blow(const collision_law *law, const disc *a, const disc *b,
                             double approach) {
    return approach > FAINT_BLOW * greater(a->blow, b->blow) &&
           greater(a->rattle, b->rattle) < law->blow_rattle &&
           press_on(law, &a->state, &b->state) == 0;
}

// Two touching balls, along the line of their centres.
typedef struct encounter {
    double rate;   // negative
    double radius; // of the smaller disc
    double reduced_mass;
    double rattle;
    bool leans; // they do not strike, but are pressed together
} encounter;

// Balls at rest on each other would never part, so they hop: the higher the longer the rattle
// lasts, which carries any load. That is paid for with energy that the scene has lost. Where there
// is too little, they give, and then bounce by that much. Returns the speed at which they part.
static double hop_or_give(const collision_law *law, const encounter *two, disc *a, disc *b) {
    double least = press_on(law, &a->state, &b->state) * law->cutoff * two->radius / 8;
    double square = two->rate * two->rate;
    double affordable = law->lost / two->reduced_mass; // with half of that energy
    if (two->leans && affordable < least) {
        give(a, (1 - LEANING_GIVE) * a->radius);
        give(b, (1 - LEANING_GIVE) * b->radius);
    }
    if (two->rattle == RATTLE_LIMIT && law->is_cramped) {
        make_room_for(a);
        make_room_for(b);
    }
    // Where there is no room, a higher hop would only heat the pile.
    bool is_confined = a->radius < a->state.radius && b->radius < b->state.radius;
    double height =
        lesser(two->rattle - HOP_RATTLE, is_confined && law->is_cramped ? 1 : RATTLE_LIMIT);
    double gain = lesser(least * height - square, affordable);
    return gain > 0 ? sqrt(square + gain) : -two->rate;
}

double collide(const meeting_rules *rules, collision_law *law, disc *a, disc *b) {
    ball_state *first = &a->state;
    ball_state *second = &b->state;
    vec2 apart = sub(second->position, first->position);
    double distance_squared = dot(apart, apart);
    double distance = sqrt(distance_squared);
    double closing = dot(apart, sub(second->velocity, first->velocity)) / distance_squared;
    double rate = closing * distance;

    double radius = smaller_radius(a, b);
    double radii_a_time = fabs(rate) / radius;
    double a_path = radii_a_time * a->free_time;
    double b_path = radii_a_time * b->free_time;
    count_rattle(a, a_path, law->cutoff, -rate);
    count_rattle(b, b_path, law->cutoff, -rate);
    bool leans = rate > -approach_noise(rules, first->velocity, second->velocity);
    double rattle = greater(lesser(a->rattle, b->rattle), leans ? HOP_RATTLE + 1 : 0);

    bool is_guarded = rattle > ELASTIC_RATTLE && !passes_on_a_blow(law, a, b, -rate);
    double restitution = is_guarded ? 1 : law->restitution;
    double total_mass = first->mass + second->mass;
    double reduced_mass = first->mass / total_mass * second->mass;
    double change = rebound(closing, restitution); // of the relative velocity, over `apart`
    double lost = rebound_loss(reduced_mass, rate, restitution);
    if (is_guarded && rattle > HOP_RATTLE) {
        encounter two = {rate, radius, reduced_mass, rattle, leans};
        double hop = hop_or_give(law, &two, a, b);
        change += (hop + rate) / distance;
        lost = 0.5 * reduced_mass * (rate - hop) * (rate + hop);
    }
    // Dividing last: a ratio of masses would round the same way in every collision.
    first->velocity = add_times(first->velocity, -change * second->mass / total_mass, apart);
    second->velocity = add_times(second->velocity, change * first->mass / total_mass, apart);
    first->is_elastic = bounces_elastically(law, a, b);
    second->is_elastic = bounces_elastically(law, b, a);
    first->lost += 0.5 * lost;
    second->lost += 0.5 * lost;
    law->lost += lost;
    return greater(a_path, b_path);
}

bool is_unguarded(const collision_law *law, const disc *ball) {
    return ball->rattle < (law->is_lossy ? ELASTIC_RATTLE : RATTLE_LIMIT);
}

// Changes the impulse between two balls, which only pushes, so that they no longer approach.
static double stop_approach(ball_state *a, ball_state *b, double *impulse) {
    vec2 normal = unit(sub(b->position, a->position));
    double approach = dot(normal, sub(a->velocity, b->velocity));
    double change = greater(approach / (1 / a->mass + 1 / b->mass), -*impulse);
    *impulse += change;
    a->velocity = add_times(a->velocity, -change / a->mass, normal);
    b->velocity = add_times(b->velocity, change / b->mass, normal);
    return fabs(change);
}

static void stop_all_approach(disc *discs, const tie *tie) {
    enum { MOST_SWEEPS = 10000 };
    double impulses[MOST_TIED] = {0};
    double change = INFINITY;
    double largest = 0;
    for (int sweep = 0; sweep < MOST_SWEEPS && change > DBL_EPSILON * largest; sweep++) {
        change = 0;
        for (int i = 0; i < tie->count; i++) {
            ball_pair pair = tie->pairs[i];
            change = greater(change, stop_approach(&discs[pair.first].state,
                                                   &discs[pair.second].state, &impulses[i]));
            largest = greater(largest, impulses[i]);
        }
    }
}

// Gives 1 + e times the impulses that would just stop every approach. Scaling them to take the
// most energy out keeps the ledger exact, however well they were found.
double collide_together(collision_law *law, disc *discs, const tie *tie) {
    double longest = 0;
    for (int i = 0; i < tie->count; i++) {
        disc *a = &discs[tie->pairs[i].first];
        disc *b = &discs[tie->pairs[i].second];
        vec2 normal = unit(sub(b->state.position, a->state.position));
        double approach = dot(normal, sub(a->state.velocity, b->state.velocity));
        double a_path = approach * a->free_time / smaller_radius(a, b);
        double b_path = approach * b->free_time / smaller_radius(a, b);
        count_rattle(a, a_path, law->cutoff, approach);
        count_rattle(b, b_path, law->cutoff, approach);
        longest = greater(longest, greater(a_path, b_path));
    }
    vec2 before[MOST_TIED];
    for (int i = 0; i < tie->ball_count; i++) {
        before[i] = discs[tie->balls[i]].state.velocity;
    }
    stop_all_approach(discs, tie);
    double along = 0;
    double square = 0;
    for (int i = 0; i < tie->ball_count; i++) {
        const ball_state *ball = &discs[tie->balls[i]].state;
        vec2 kick = sub(ball->velocity, before[i]);
        along += ball->mass * dot(kick, sub(before[i], before[0]));
        square += ball->mass * dot(kick, kick);
    }
    double rate = square > 0 ? along / square : 0; // -1 for exact impulses
    for (int i = 0; i < tie->ball_count; i++) {
        ball_state *ball = &discs[tie->balls[i]].state;
        vec2 kick = sub(ball->velocity, before[i]);
        double lost = rebound_loss(ball->mass * dot(kick, kick), rate, law->restitution);
        ball->velocity = add_times(before[i], rebound(rate, law->restitution), kick);
        ball->is_elastic = false;
        ball->lost += lost;
        law->lost += lost;
    }
    return longest;
}
