// Collisions between particles, each at the time within the step when the two touch.
#include "physics/laws.h"
#include "solvers/contact/pile.h"

#include <string.h>

#define BRISK 0.15 // radii in a step

// Seen from a frame that falls with them, particles move in straight lines.
typedef struct line {
    vec2 origin, velocity;
} line;

static line line_of(const particle *particle, vec2 gravity) {
    return (line){parabola_at(particle->position, particle->velocity, gravity, -particle->clock),
                  add_times(particle->velocity, -particle->clock, gravity)};
}

// A contact that bears a load takes up a jolt by itself, in the next step.
static double slowest_impact(const pile *pile, const pair *pair) {
    return pair->force > 0 ? pile->pace.jolt_speed : pile->pace.rest_speed;
}

// A quick test that most pairs fail: whether they can meet within a time.
static inline bool may_meet(vec2 apart, vec2 velocity, double reach, double slow, double time) {
    double closing = -dot(apart, velocity);
    double excess = dot(apart, apart) - reach * reach;
    return (closing > slow * reach) & (excess < 2 * closing * time);
}

// The awake neighbour that a particle meets first within the step, or -1.
static int first_met(const pile *pile, const strip *strip, int index, double *when) {
    const particle *a = &pile->particles[index];
    line own = line_of(a, pile->scene->gravity);
    int met = -1;
    int most = pile->passes < UINT8_MAX ? pile->passes : UINT8_MAX;
    *when = pile->pace.step;
    for (int link = strip->first_pair[index]; link >= 0;) {
        const pair *pair = &strip->pairs.items[link];
        int side = pair->ends[1] == index;
        const particle *b = &pile->particles[pair->ends[!side]];
        link = pair->next[side];
        line other = line_of(b, pile->scene->gravity);
        double from = greater(a->clock, b->clock);
        vec2 velocity = sub(own.velocity, other.velocity);
        vec2 apart = add_times(sub(own.origin, other.origin), from, velocity);
        double reach = a->radius + b->radius;
        double slow = slowest_impact(pile, pair);
        if (!may_meet(apart, velocity, reach, slow, *when - from)) {
            continue;
        }
        double time = from + time_to_meet(apart, velocity, reach, slow);
        if (time < *when && !b->is_asleep && (a->impacts < most || b->impacts < most)) {
            *when = time;
            met = pair->ends[!side];
        }
    }
    return met;
}

static void count_impact(particle *particle) {
    particle->impacts = (uint8_t)(particle->impacts + (particle->impacts < UINT8_MAX));
}

// A wall may turn either particle aside on the way, and then they do not meet after all.
static void collide(pile *pile, strip *strip, particle *a, particle *b, double time) {
    time = greater(time, greater(a->clock, b->clock)); // a count that is full hides later impacts
    fly(pile, strip, a, time);
    fly(pile, strip, b, time);
    count_impact(a);
    count_impact(b);
    vec2 apart = sub(a->position, b->position);
    double distance = norm(apart);
    if (distance > (1 + 1e-6) * (a->radius + b->radius) || distance == 0) {
        return;
    }
    vec2 normal = times(1 / distance, apart);
    double rate = dot(normal, sub(a->velocity, b->velocity));
    if (rate >= 0) {
        return;
    }
    double impulse =
        rebound(rate, pile->scene->ball_restitution) / (a->inverse_mass + b->inverse_mass);
    change_velocity(pile, strip, a, impulse * a->inverse_mass, normal);
    change_velocity(pile, strip, b, -impulse * b->inverse_mass, normal);
    record_event(strip, COLLISION, time);
}

// A brisk particle that bounced only after the collisions of its step could go through a neighbour.
static inline bool may_bounce(const pile *pile, const particle *particle) {
    double travel_squared =
        dot(particle->velocity, particle->velocity) * pile->pace.step * pile->pace.step;
    // So could one that is struck as it lies on a wall, and comes straight back.
    double least = particle->is_on_wall && particle->impacts > 0
                       ? pile->pace.jolt_speed * pile->pace.step
                       : greater(particle->clearance, BRISK * pile->size);
    return travel_squared > least * least;
}

static bool has_bounces_left(const pile *pile, const particle *particle) {
    return may_bounce(pile, particle) && particle->impacts < lesser(pile->passes, UINT8_MAX);
}

static bool bounces_before(pile *pile, strip *strip, particle *particle, double time) {
    if (!has_bounces_left(pile, particle) || !fly_to_wall(pile, strip, particle, time)) {
        return false;
    }
    count_impact(particle);
    return true;
}

static void file_impact(const pile *pile, strip *strip, int a, int b, double time) {
    agenda *agenda = &strip->agenda;
    if (!list_reserve(agenda->impacts, 1)) {
        strip->is_short_of_memory = true;
        return;
    }
    int slice = (int)greater(agenda->now, lesser(time / pile->pace.step * SLICES, SLICES - 1));
    int place = (int)agenda->impacts.count++;
    impact *impacts = agenda->impacts.items;
    impacts[place] =
        (impact){time, {a, b}, -1, {pile->particles[a].impacts, pile->particles[b].impacts}};
    *(agenda->first[slice] < 0 ? &agenda->first[slice] : &impacts[agenda->last[slice]].next) =
        place;
    agenda->last[slice] = place;
}

static void foresee_impact(pile *pile, strip *strip, int index) {
    particle *own = &pile->particles[index];
    double time = 0;
    int other = first_met(pile, strip, index, &time);
    double bounce =
        has_bounces_left(pile, own) ? time_to_wall(pile, strip, own, time - own->clock) : INFINITY;
    if (isfinite(bounce)) {
        file_impact(pile, strip, index, index, own->clock + bounce);
    } else if (other >= 0) {
        file_impact(pile, strip, index, other, time);
    }
}

// The groups beside this one will want to know.
static void follow_up(pile *pile, strip *strip, int index) {
    if (list_reserve(strip->struck, 1)) {
        strip->struck.items[strip->struck.count++] = index;
    } else {
        strip->is_short_of_memory = true;
    }
    foresee_impact(pile, strip, index);
}

static void take_impact(pile *pile, strip *strip, impact due) {
    particle *a = &pile->particles[due.ends[0]];
    particle *b = &pile->particles[due.ends[1]];
    if (a->impacts != due.counts[0]) {
        return; // it has looked ahead again since
    }
    if (b->impacts != due.counts[1]) {
        foresee_impact(pile, strip, due.ends[0]);
    } else if (a == b) {
        fly_to_wall(pile, strip, a, pile->pace.step);
        count_impact(a);
        follow_up(pile, strip, due.ends[0]);
    } else {
        if (!bounces_before(pile, strip, b, due.time)) {
            collide(pile, strip, a, b, due.time);
        }
        follow_up(pile, strip, due.ends[1]);
        follow_up(pile, strip, due.ends[0]);
    }
}

static bool has_neighbour(const pile *pile, int index) {
    int links = -1;
    for (int phase = 0; phase < PHASES; phase++) {
        links &= pile->first_pairs[(size_t)phase * pile->count + index];
    }
    return links >= 0;
}

// Looks ahead for the particles that are set to meet another, or may bounce back into one.
static void open_agenda(pile *pile, strip *strip) {
    agenda *agenda = &strip->agenda;
    agenda->impacts.count = 0;
    agenda->now = 0;
    memset(agenda->first, -1, sizeof agenda->first);
    if (!list_reserve(strip->struck, strip->live.count + (size_t)(strip->end - strip->begin) + 1)) {
        strip->is_short_of_memory = true;
        return;
    }
    int *queue = strip->struck.items;
    size_t count = 0;
    for (int i = strip->begin; i < strip->end; i++) {
        fetch_particles_ahead(pile, strip, i);
        const particle *particle = &pile->particles[i];
        queue[count] = i;
        count += (int)may_bounce(pile, particle) & has_neighbour(pile, i) & !particle->is_asleep;
    }
    for (size_t i = 0; i < strip->live.count; i++) {
        fetch_pairs_ahead(pile, strip, i, CACHE_LINE);
        const pair *pair = &strip->pairs.items[strip->live.items[i]];
        const particle *a = &pile->particles[pair->ends[0]];
        const particle *b = &pile->particles[pair->ends[1]];
        vec2 velocity = sub(pile->drifts[pair->ends[0]], pile->drifts[pair->ends[1]]);
        queue[count] = pair->ends[0];
        count += may_meet(sub(a->position, b->position), velocity, a->radius + b->radius,
                          slowest_impact(pile, pair), pile->pace.step);
    }
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || queue[i] != queue[i - 1]) {
            foresee_impact(pile, strip, queue[i]);
        }
    }
}

// Looks ahead for those of this group's particles that another group has struck in its last round.
static void hear_from(pile *pile, strip *own, const strip *other) {
    bool is_extra = own == &pile->strips[pile->strip_count];
    int begin = is_extra ? 0 : own->begin;
    int end = is_extra ? pile->count : own[1].end;
    for (size_t i = 0; i < other->struck.count; i++) {
        int index = other->struck.items[i];
        if (index >= begin && index < end && own->first_pair[index] >= 0) {
            foresee_impact(pile, own, index);
        }
    }
}

static void hear_news(pile *pile, strip *own) {
    const strip *extra = &pile->strips[pile->strip_count];
    const strip *first = own == extra || own == pile->strips ? pile->strips : own - 1;
    for (const strip *other = first; other <= own + 1 && other < extra; other++) {
        if (other != own) {
            hear_from(pile, own, other);
        }
    }
    if (own != extra) {
        hear_from(pile, own, extra);
    }
}

// Where there are several groups, the first round goes only halfway through the step.
static void take_round(pile *pile, strip *strip) {
    agenda *agenda = &strip->agenda;
    if (agenda->rounds++ == 0) {
        open_agenda(pile, strip);
    }
    hear_news(pile, strip);
    strip->struck.count = 0;
    int end = pile->strip_count > 1 && agenda->rounds == 1 ? SLICES / 2 : SLICES;
    for (int slice = agenda->now; slice < end; slice++) {
        agenda->now = slice;
        while (agenda->first[slice] >= 0) {
            impact due = agenda->impacts.items[agenda->first[slice]];
            agenda->first[slice] = due.next;
            take_impact(pile, strip, due);
        }
    }
}

// After a collision both particles look ahead again, so a blow runs on through a pile, until the
// particles have had one collision for each pass. Groups that share particles take turns, and the
// last round answers the blows that came across in the one before.
void collide_particles(pile *pile) {
    for (int s = 0; s <= pile->strip_count; s++) {
        pile->strips[s].struck.count = 0;
        pile->strips[s].agenda.rounds = 0;
    }
    for (int round = 0; round < (pile->strip_count > 1 ? 3 : 1); round++) {
        each_group(pile, take_round);
    }
}
