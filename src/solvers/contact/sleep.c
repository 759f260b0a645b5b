// Balls that lean on each other form an island. One that has come to rest is left out of the
// steps, until a ball or a moving wall is about to touch it.
#include "solvers/contact/pile.h"

#include <stdlib.h>
#include <string.h>

#define CALM_DISTANCE 0.03 // in radii
#define CALM_FALL 10       // an island must be calm for as long as a fall of this many radii takes
#define STILL 1e-6 // times sqrt(g r): a ball on its own that slides faster keeps its momentum

// By particle while islands are being found; `is_woken` is by ball.
struct islands {
    int *parents;
    double *energy_gains;
    bool *is_restless;
    bool *is_woken;
};

islands *islands_create(int count) {
    islands *made = calloc(1, sizeof *made);
    if (!made) {
        return NULL;
    }
    made->parents = calloc((size_t)count, sizeof *made->parents);
    made->energy_gains = calloc((size_t)count, sizeof *made->energy_gains);
    made->is_restless = calloc((size_t)count, sizeof *made->is_restless);
    made->is_woken = calloc((size_t)count, sizeof *made->is_woken);
    if (!made->parents || !made->energy_gains || !made->is_restless || !made->is_woken) {
        islands_destroy(made);
        return NULL;
    }
    return made;
}

void islands_destroy(islands *islands) {
    if (islands) {
        free(islands->parents);
        free(islands->energy_gains);
        free(islands->is_restless);
        free(islands->is_woken);
        free(islands);
    }
}

static int root_of(int *parents, int particle) {
    while (parents[particle] != particle) {
        particle = parents[particle] = parents[parents[particle]];
    }
    return particle;
}

static void find_islands(pile *pile) {
    islands *islands = pile->islands;
    for (int i = 0; i < pile->count; i++) {
        islands->parents[i] = i;
        islands->energy_gains[i] = 0;
        islands->is_restless[i] = false;
    }
    for (int s = 0; s <= pile->strip_count; s++) {
        const contact_list *contacts = &pile->strips[s].contacts;
        for (size_t i = 0; i < contacts->count; i++) {
            if (contacts->items[i].impulse > 0) {
                int root = root_of(islands->parents, contacts->items[i].a);
                islands->parents[root_of(islands->parents, contacts->items[i].b)] = root;
            }
        }
    }
}

typedef struct watch {
    const world *world;
    bool sees_motion;
} watch;

static void watch_wall(void *context, int wall) {
    watch *watch = context;
    watch->sees_motion |= watch->world->walls[wall].body != STILL_BODY;
}

static bool is_near_moving_wall(const pile *pile, const particle *particle) {
    watch watch = {pile->barriers.world, false};
    if (pile->barriers.move) {
        visit_near_walls(pile, particle, 0, watch_wall, &watch);
    }
    return watch.sees_motion;
}

// An island that gains speed may be toppling, however slowly, so it stays awake. So does a particle
// that only collisions hold up: it would not be woken when the balls below it left.
static void report_to_island(pile *pile, int index, double gravity) {
    const particle *particle = &pile->particles[index];
    particle_notes *notes = &pile->notes[particle->notes];
    double size = particle->radius > 0 ? particle->radius : pile->size;
    double calm = CALM_DISTANCE * size;
    vec2 strayed = sub(particle->position, notes->anchor);
    if (dot(strayed, strayed) > calm * calm) {
        notes->anchor = particle->position;
        notes->anchored_since = pile->start.high;
    }
    double calm_time = pile->start.high - notes->anchored_since;
    vec2 velocity = shown_velocity(particle);
    double speed_squared = dot(velocity, velocity);
    int root = root_of(pile->islands->parents, index);
    pile->islands->energy_gains[root] +=
        (speed_squared - notes->speed_squared - 1e-24 * gravity * size) / particle->inverse_mass;
    notes->speed_squared = speed_squared;
    bool is_held_up = dot(particle->kick, pile->scene->gravity) < 0;
    bool slides = !particle->leaning && speed_squared > STILL * STILL * gravity * size;
    pile->islands->is_restless[root] |=
        !is_held_up || slides || gravity * calm_time * calm_time < 2 * CALM_FALL * size ||
        speed_squared > gravity * calm * CALM_DISTANCE || is_near_moving_wall(pile, particle);
}

void put_calm_islands_to_sleep(pile *pile) {
    double gravity = norm(pile->scene->gravity);
    if (gravity == 0) {
        return;
    }
    islands *islands = pile->islands;
    find_islands(pile);
    for (int i = 0; i < pile->count; i++) {
        if (!pile->particles[i].is_asleep) {
            report_to_island(pile, i, gravity);
        }
    }
    for (int i = 0; i < pile->count; i++) {
        particle *particle = &pile->particles[i];
        int root = root_of(islands->parents, i);
        if (!particle->is_asleep && !islands->is_restless[root] &&
            islands->energy_gains[root] <= 0) {
            particle_notes *notes = &pile->notes[particle->notes];
            notes->island = pile->particles[root].ball;
            notes->work += notes->step_work;
            notes->step_work = 0;
            particle->is_asleep = true;
            particle->velocity = times(-1, particle->lift);
            particle->start_position = particle->position;
            particle->start_velocity = (vec2){0, 0};
            particle->last_turn.strip = -1;
            pile->awake_count--;
            pile->sleep_changed = true;
        }
    }
}

static void wake(pile *pile, particle *particle) {
    particle->is_asleep = false;
    particle->clearance = 0;
    pile->awake_count++;
    pile->sleep_changed = true;
}

void wake_all(pile *pile) {
    for (int i = 0; i < pile->count; i++) {
        pile->notes[i].anchored_since = pile->start.high;
        if (pile->particles[i].is_asleep) {
            wake(pile, &pile->particles[i]);
        }
    }
}

static void sort_out_pairs(pile *pile, strip *strip) {
    strip->live.count = strip->frontier.count = 0;
    if (!list_reserve(strip->live, strip->pairs.count + 1) ||
        !list_reserve(strip->frontier, strip->pairs.count + 1)) {
        strip->is_short_of_memory = true;
        return;
    }
    bool are_all_awake = pile->awake_count == pile->count;
    size_t live = 0;
    size_t frontier = 0;
    for (size_t i = 0; i < strip->pairs.count; i++) {
        const int *ends = strip->pairs.items[i].ends;
        int sleepers =
            are_all_awake ? 0
                          : pile->particles[ends[0]].is_asleep + pile->particles[ends[1]].is_asleep;
        strip->live.items[live] = strip->frontier.items[frontier] = (int)i;
        live += sleepers == 0;
        frontier += sleepers == 1;
    }
    strip->live.count = live;
    strip->frontier.count = frontier;
}

// Whether an awake particle will press into a sleeper within the step.
static bool disturbs(const pile *pile, const particle *awake, const particle *sleeper) {
    vec2 apart = sub(awake->position, sleeper->position);
    vec2 travel = times(pile->pace.step, add_times(add_times(awake->velocity, 2, awake->lift),
                                                   0.5 * pile->pace.step, pile->scene->gravity));
    double reach = awake->radius + sleeper->radius - 1e-6 * pile->size;
    return dot(apart, apart) + 2 * lesser(dot(apart, travel), 0) < reach * reach;
}

static bool mark_disturbed_islands(pile *pile) {
    bool *is_woken = pile->islands->is_woken;
    bool found = false;
    for (int s = 0; s <= pile->strip_count; s++) {
        const strip *strip = &pile->strips[s];
        for (size_t i = 0; i < strip->frontier.count; i++) {
            const int *ends = strip->pairs.items[strip->frontier.items[i]].ends;
            int side = pile->particles[ends[1]].is_asleep;
            const particle *sleeper = &pile->particles[ends[side]];
            if (disturbs(pile, &pile->particles[ends[!side]], sleeper)) {
                found = is_woken[pile->notes[sleeper->notes].island] = true;
            }
        }
    }
    for (int i = 0; pile->barriers.move && i < pile->count; i++) {
        const particle *particle = &pile->particles[i];
        if (particle->is_asleep && is_near_moving_wall(pile, particle)) {
            found = is_woken[pile->notes[particle->notes].island] = true;
        }
    }
    return found;
}

static void refresh_live_pairs(pile *pile) {
    if (pile->sleep_changed) {
        each_strip(pile, sort_out_pairs);
        pile->sleep_changed = false;
    }
}

void wake_disturbed_islands(pile *pile) {
    refresh_live_pairs(pile);
    if (pile->awake_count == pile->count || !mark_disturbed_islands(pile)) {
        return;
    }
    for (int i = 0; i < pile->count; i++) {
        particle *particle = &pile->particles[i];
        if (particle->is_asleep && pile->islands->is_woken[pile->notes[particle->notes].island]) {
            wake(pile, particle);
        }
    }
    memset(pile->islands->is_woken, 0, (size_t)pile->count * sizeof(bool));
    refresh_live_pairs(pile);
}
