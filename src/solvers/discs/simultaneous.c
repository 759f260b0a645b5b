#include "solvers/discs/simultaneous.h"

#include <stdlib.h>

// Balls in touch.
typedef struct touching_balls {
    int balls[MOST_SIMULTANEOUS];
    int count;
} touching_balls;

typedef struct touching_pair {
    ball_pair pair;
    double approach; // 0 if the balls touch and do not approach, and -1 if they are apart
    vec2 normal;
} touching_pair;

static touching_pair contact_of(const disc_system *system, int first, int second) {
    const disc *a = &system->discs[first];
    const disc *b = &system->discs[second];
    motion own = motion_now(system, a);
    motion other = motion_now(system, b);
    vec2 apart = way_between(system, own.position, other.position);
    double reach = a->radius + b->radius;
    double noise = gap_noise(a->state.position, b->state.position, reach) +
                   gap_noise(own.position, other.position, reach);
    if (reach == 0 || a->state.is_out || b->state.is_out ||
        norm(apart) > reach + TOUCHING_NOISE * noise) {
        return (touching_pair){.approach = -1};
    }
    vec2 normal = unit(apart);
    double approach = dot(normal, sub(own.velocity, other.velocity));
    double least = 4 * approach_noise(&system->rules, own.velocity, other.velocity);
    return (touching_pair){{first, second}, approach > least ? approach : 0, normal};
}

static bool has_ball(const int *balls, int count, int ball) {
    return place_of(balls, count, ball) < count;
}

static int by_number(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static bool grow(disc_system *system, touching_balls *group) {
    for (int i = 0; i < group->count; i++) {
        int ball = group->balls[i];
        const disc *self = &system->discs[ball];
        if (self->rattle > ORDERLY_RATTLE) {
            return false;
        }
        size_t count = system_list_near(system, system->run.now, motion_now(system, self).position,
                                        1.01 * self->radius, system->candidates);
        for (size_t k = 0; k < count; k++) {
            int other = system->candidates[k];
            if (!has_ball(group->balls, group->count, other) &&
                contact_of(system, ball, other).approach >= 0) {
                if (group->count == MOST_SIMULTANEOUS) {
                    return false;
                }
                group->balls[group->count++] = other;
            }
        }
    }
    qsort(group->balls, group->count, sizeof *group->balls, by_number);
    return true;
}

static void add_pair(multiple_impact *impact, ball_pair pair, double approach) {
    impact->approaches[impact->count] = approach;
    impact->pairs[impact->count++] = pair;
    for (int i = 0, ball = pair.first; i < 2; i++, ball = pair.second) {
        if (!has_ball(impact->balls, impact->ball_count, ball)) {
            impact->balls[impact->ball_count++] = ball;
        }
    }
}

// Along a line, balls collide two at a time, as they would across the least of gaps.
static bool waits_for(const touching_pair *own, const touching_pair *other) {
    int balls[] = {own->pair.first, own->pair.second};
    return own->approach < (1 - EQUAL_MISFIT) * other->approach &&
           fabs(cross(own->normal, other->normal)) < EQUAL_MISFIT &&
           (has_ball(balls, 2, other->pair.first) || has_ball(balls, 2, other->pair.second));
}

static int list_contacts(const disc_system *system, const touching_balls *group,
                         touching_pair *contacts) {
    int count = 0;
    for (int i = 0; i < group->count; i++) {
        for (int j = i + 1; j < group->count && count < MOST_SIMULTANEOUS; j++) {
            contacts[count] = contact_of(system, group->balls[i], group->balls[j]);
            count += contacts[count].approach > 0;
        }
    }
    return count;
}

void find_multiple_impact(disc_system *system, ball_pair due, multiple_impact *impact) {
    impact->count = impact->ball_count = 0;
    touching_balls group = {{due.first, due.second}, 2};
    if (contact_of(system, due.first, due.second).approach <= 0 || !grow(system, &group)) {
        add_pair(impact, due, 0);
        return;
    }
    touching_pair contacts[MOST_SIMULTANEOUS];
    int count = list_contacts(system, &group, contacts);
    for (int i = 0; i < count; i++) {
        bool waits = false;
        for (int j = 0; j < count; j++) {
            waits |= waits_for(&contacts[i], &contacts[j]);
            double misfit = fabs(contacts[i].approach - contacts[j].approach);
            if (i != j && misfit < EQUAL_MISFIT * contacts[i].approach) {
                system->run.last_tie = system->run.totals.collisions;
            }
        }
        if (!waits) {
            add_pair(impact, contacts[i].pair, contacts[i].approach);
        }
    }
}
