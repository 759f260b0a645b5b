// The state of the relax solver, and the stages of its time step.
//
// In a step each ball first gets a kick from whatever supports it, and then flies an exact
// parabola, broken by impacts at their true times. A ball at rest thus makes a minute hop in every
// step. That is the leapfrog scheme, so a ball that slides keeps its energy too.
#ifndef SOLVERS_CONTACT_PILE_H
#define SOLVERS_CONTACT_PILE_H

#include "base/inlining.h"
#include "base/thread_pool.h"
#include "solvers/contact/barriers.h"
#include "solvers/contact/relax.h"
#include "solvers/contact/strip.h"

#define STRIDE 1.5    // the fastest ball's travel in a step, in radii of the smallest disc
#define TOUCH 0.05    // a gap below this many radii may close within the step
#define PUSH_BACK 0.2 // the share of an overlap that one step takes away

// A particle this many radii deep in a wall, in a scene whose walls move, is crushed.
#define CRUSH_DEPTH 0.03

// A particle may sink this far, in radii, into a wall that it rests on, before its flight is
// stopped.
#define WALL_GIVE 0.01

// How long the step is and how contacts behave in it.
typedef struct pace {
    double step;
    double pile_step;   // the longest that the loads allow; it sets the stiffness of contacts
    double longest;     // that gravity and the walls allow
    double fall_step;   // that gravity alone allows
    double easy_step;   // what pile_step would be without loads
    double stride_step; // in which the fastest ball makes its stride
    double rest_speed;  // a slower approach is resting, not an impact
    double jolt_speed;  // the same, between balls that press on each other
    double accel;       // of gravity and the walls
    double collision_rate;
    double caution;          // the share of the step that deep overlaps allow
    double sustained_strain; // the least since the last review
    double since_review;     // in steps of pile_step
    int64_t reviews;
    double spell_strain; // the largest of those in this spell
    double mass_ratio;   // all balls over the lightest
    double heavy_share;  // 1 / the mass above which a particle needs shorter steps
    double run_step;     // for which the runners have a clear run
    int runner_count;
    int64_t next_run; // the step in which to look for runners again
} pace;

typedef struct sorter sorter;
typedef struct islands islands;

typedef struct pile {
    const carom_scene *scene;
    barriers barriers;
    pace pace;
    instant start; // of the step
    int64_t steps;
    double stepped_time;
    int count, awake_count;
    int passes, threads;
    double size; // the smallest radius that is not 0, or a part of the scene if all are
    bool has_pairs;
    bool sleep_changed;
    particle *particles;
    particle_notes *notes;
    int *particle_of; // by ball
    vec2 *drifts;     // by particle: the mean velocity over the step, were there no impact
    strip *strips;
    int strip_count; // without the extra one
    int *first_pairs;
    sorter *sorter;
    islands *islands;
    thread_pool *pool;
} pile;

typedef void strip_job(pile *pile, strip *strip);

// pile.c
bool pile_open(pile *pile, const carom_scene *scene, const handover *from, int threads,
               carom_error *error);
void pile_close(pile *pile); // also after a failure to open
bool pile_step(pile *pile, carom_error *error);
double pile_crush_time(const pile *pile, int *ball); // INFINITY if this step crushed no ball
void each_strip(pile *pile, strip_job *job); // for jobs that touch only a strip's own particles
void each_group(pile *pile, strip_job *job); // for jobs that touch both ends of its pairs

// pace.c
void pace_open(pile *pile);
double top_pace(const pile *pile);
void pace_choose_step(pile *pile);
bool pace_follow_load(pile *pile); // false if the pile is being crushed

// pairs.c
sorter *sorter_create(int count);
void sorter_destroy(sorter *sorter);
void list_pairs(pile *pile);

// support.c
void support_particles(pile *pile);
double strain_of_sleepers(const pile *pile); // what it would be if they woke

// support_walls.c
void find_wall_contacts(pile *pile, strip *strip, int index);
void relax_wall_contacts(pile *pile, strip *strip);
void keep_wall_forces(pile *pile, strip *strip);

// impacts.c
void collide_particles(pile *pile);

// flight.c
void visit_near_walls(const pile *pile, const particle *particle, double travel,
                      wall_visitor *visit, void *context);
double near_range(const pile *pile,
                  const particle *particle); // no unvisited wall is nearer to its rim
void fly_among_walls(pile *pile, strip *strip, particle *particle, double until);
// As far as the next bounce or change in the force of soft walls: false or INFINITY if none comes.
bool fly_to_wall(pile *pile, strip *strip, particle *particle, double until);
double time_to_wall(const pile *pile, strip *strip, const particle *particle, double limit);

// runners.c
bool review_runners(pile *pile); // true if a particle has changed

// loners.c
bool review_loners(pile *pile, int steps_ahead); // true if a particle has changed

// sleep.c
islands *islands_create(int count);
void islands_destroy(islands *islands);
void put_calm_islands_to_sleep(pile *pile);
void wake_disturbed_islands(pile *pile);
void wake_all(pile *pile);

static inline instant pile_end(const pile *pile) {
    return instant_after(pile->start, pile->pace.step);
}

// A large pile does not fit the cache, and the processor cannot guess where these loops will read.
// Unless they are inlined, GCC drops the calls as having no effect.
static ALWAYS_INLINE void fetch_lines(const void *start, size_t size) {
#pragma GCC unroll 4
    for (size_t offset = 0; offset < size; offset += CACHE_LINE) {
        __builtin_prefetch((const char *)start + offset);
    }
}

// For a loop over a strip's particles that has come to `index`.
static ALWAYS_INLINE void fetch_particles_ahead(const pile *pile, const strip *strip, int index) {
    if (pile->strip_count > 1 && index + 32 < strip->end) {
        fetch_lines(&pile->particles[index + 32], sizeof(particle));
        const particle *soon = &pile->particles[index + 8];
        if (soon->clearance < 2 * soon->radius) {
            fetch_lines(&pile->notes[soon->notes], 2 * (size_t)CACHE_LINE);
        }
    }
}

// For a loop over a strip's live pairs that has come to `index`.
static ALWAYS_INLINE void fetch_pairs_ahead(const pile *pile, const strip *strip, size_t index,
                                            size_t size) {
    if (pile->strip_count > 1 && index + 64 < strip->live.count) {
        fetch_lines(&pile->particles[strip->pairs.items[strip->live.items[index + 64]].ends[1]],
                    size);
    }
}

// Nothing will ever move again, so the present step has no end.
static inline bool is_at_rest(const pile *pile) {
    return pile->awake_count == 0 && !pile->barriers.move;
}

// The radius with which it meets walls.
static inline double rim_of(const pile *pile, const particle *particle) {
    return greater(particle->radius, pile->barriers.point_radius);
}

// The length that its steps and overlaps are measured against.
static inline double size_of(const pile *pile, const particle *particle) {
    return greater(particle->radius, pile->size);
}

static inline double pair_size(const pile *pile, const particle *a, const particle *b) {
    return greater(lesser(a->radius, b->radius), pile->size);
}

// Its speed^2, counted higher if it is heavy.
static inline double pace_of(const pile *pile, const particle *particle) {
    double heft = greater(1, lesser(pile->pace.heavy_share / particle->inverse_mass, 1e5));
    return heft * dot(particle->velocity, particle->velocity);
}

// A bound on how far from its position it gets in a time of flight.
static inline double travel_in(const pile *pile, const particle *particle, double time) {
    vec2 mean = add_times(particle->velocity, 0.5 * time, pile->scene->gravity);
    return time * (norm(mean) + 0.125 * time * pile->pace.accel);
}

// A time too short to matter.
static inline double moment_of(const pile *pile) {
    return 1e-9 * pile->pace.step;
}

// A wall's place among those that the particle rests on, or -1.
static inline int resting_place(const pile *pile, const particle *particle, int wall) {
    const particle_notes *notes = &pile->notes[particle->notes];
    for (int i = 0; particle->is_on_wall && i < notes->resting_count; i++) {
        if (notes->resting[i] == wall) {
            return i;
        }
    }
    return -1;
}

static inline double resting_force(const pile *pile, const particle *particle, int wall) {
    int place = resting_place(pile, particle, wall);
    return place < 0 ? 0 : pile->notes[particle->notes].resting_force[place];
}

// How long until two discs whose radii sum to `reach` meet faster than `slow`, or INFINITY.
static inline double time_to_meet(vec2 apart, vec2 velocity, double reach, double slow) {
    double closing = -dot(apart, velocity);
    double excess = greater(dot(apart, apart) - reach * reach, 0);
    double square = closing * closing - dot(velocity, velocity) * excess;
    if (!((closing > 0) & (square > slow * slow * reach * reach))) {
        return INFINITY;
    }
    return excess / (closing + sqrt(square));
}

// Only this moves a particle, and it never takes one through a wall.
static inline void fly(pile *pile, strip *strip, particle *particle, double until) {
    double time = until - particle->clock;
    double closing = travel_in(pile, particle, time) + time * pile->barriers.speed;
    if (closing < particle->clearance) {
        particle->clearance -= closing;
        coast(particle, pile->scene->gravity, until);
    } else if (time > 0) {
        fly_among_walls(pile, strip, particle, until);
    }
}

static inline void record_turn(const pile *pile, strip *strip, particle *particle, vec2 before) {
    if (particle->is_supported) {
        return;
    }
    if (!list_reserve(strip->turns, 1)) {
        strip->is_short_of_memory = true;
        return;
    }
    double work = pile->barriers.move ? pile->notes[particle->notes].step_work : 0;
    strip->turns.items[strip->turns.count] = (turn){
        particle->clock, particle->position, before, particle->velocity, work, particle->last_turn};
    particle->last_turn = (turn_place){(int)(strip - pile->strips), (int)strip->turns.count++};
}

static inline void change_velocity(const pile *pile, strip *strip, particle *particle,
                                   double amount, vec2 direction) {
    vec2 before = particle->velocity;
    particle->velocity = add_times(before, amount, direction);
    record_turn(pile, strip, particle, before);
}

#endif
