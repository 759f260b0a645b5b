// One thread's share of a step: some particles, and all that happens between them.
#ifndef SOLVERS_CONTACT_STRIP_H
#define SOLVERS_CONTACT_STRIP_H

#include "base/list.h"
#include "solvers/contact/particle.h"

typedef enum event_kind { BOUNCE, CROSSING, COLLISION, EVENT_KINDS } event_kind;
enum { PHASES = 3 }; // even strips, odd ones, and the extra one

// Two particles that may meet before the next listing.
typedef struct pair {
    int ends[2]; // the lower particle first
    int next[2]; // the next pair of each end in this group, or -1
    double force;
} pair;

// Its impulse brings the rate at which the gap opens up to target - give * impulse.
typedef struct contact {
    vec2 normal; // from b to a
    double target, impulse;
    double mass, give, depth;
    double a_share, b_share; // inverse masses
    int a, b;
    int pair;
} contact;

// Its impulse brings the particle's speed along the normal up to the target, if it can.
typedef struct wall_contact {
    vec2 normal;
    double target, impulse;
    double most; // the impulse of a soft wall's whole force; INFINITY for a mirror
    double mass, inverse_mass;
    int particle, place; // in its `resting`
} wall_contact;

// A collision that is foreseen, or a bounce if both ends are the same particle.
typedef struct impact {
    double time;
    int ends[2];
    int next;          // in the same slice of the step, or -1
    uint8_t counts[2]; // of each end's impacts; it is off if one has changed
} impact;

enum { SLICES = 32 };

// The impacts that are foreseen, filed by the slice of the step in which they fall. A particle that
// flew on to a late one first would go deep into whatever came its way meanwhile.
typedef struct agenda {
    LIST_OF(impact) impacts;
    int first[SLICES], last[SLICES]; // first is -1 in an empty slice
    int rounds, now;                 // taken in this step, and the slice that is under way
} agenda;

typedef struct scales scales;

typedef LIST_OF(pair) pair_list;
typedef LIST_OF(contact) contact_list;
typedef LIST_OF(int) index_list;
typedef LIST_OF(double) time_list;

// A run of sorted particles, and the group of pairs that join them to each other or to the next
// strip. Groups two apart share no particle, so threads work on all the even ones, then on the odd
// ones. An extra, last strip has no particles and takes the remaining pairs. The number of strips
// depends only on the number of balls, so the number of threads changes no bit.
typedef struct strip {
    int begin, end;
    int *first_pair; // by particle; shared by the strips that work at once
    pair_list pairs, old_pairs, strays;
    index_list live, frontier; // pairs with both ends awake, and with one
    index_list struck;         // particles, in its last round of impacts; also scratch for searches
    agenda agenda;
    LIST_OF(turn) turns;
    contact_list contacts;
    LIST_OF(wall_contact) wall_contacts;
    scales *scales;                // NULL if all walls are mirrors
    time_list events[EVENT_KINDS]; // in this step
    double top_pace;               // the largest pace_of a particle
    double deepest; // overlap, in radii, as it would be with the usual number of passes
    double strain;  // the largest overlap, in radii, that a force accounts for
    bool is_stale;  // a particle is about to leave its leeway
    bool is_short_of_memory;
    int crushed;       // a ball, or -1
    double crush_time; // into the step
    char own_cache_line[CACHE_LINE];
} strip;

static inline void record_event(strip *strip, event_kind kind, double time) {
    time_list *times = &strip->events[kind];
    if (list_reserve(*times, 1)) {
        times->items[times->count++] = time;
    } else {
        strip->is_short_of_memory = true;
    }
}

static inline void note_crush(strip *strip, const particle *particle, double time) {
    if (strip->crushed < 0 || time < strip->crush_time) {
        strip->crushed = particle->ball;
        strip->crush_time = time;
    }
}

#endif
