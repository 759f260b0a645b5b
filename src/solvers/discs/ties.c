#include "solvers/discs/ties.h"

#include <stdlib.h>

#define TOUCHING 16 // times the rounding in a gap
#define EQUAL_SHARE (1 - 1e-9)

// Balls in touch.
typedef struct cluster {
    int balls[MOST_TIED];
    int count;
} cluster;

typedef struct contact {
    ball_pair pair;
    double approach; // 0 if the balls touch and do not approach, and -1 if they are apart
    vec2 normal;
} contact;

static contact contact_of(const crowd *crowd, int first, int second) {
    const disc *a = &crowd->discs[first];
    const disc *b = &crowd->discs[second];
    motion own = motion_now(crowd, a);
    motion other = motion_now(crowd, b);
    vec2 apart = sub(other.position, own.position);
    double reach = a->radius + b->radius;
    double noise = gap_noise(a->state.position, b->state.position, reach) +
                   gap_noise(own.position, other.position, reach);
    if (reach == 0 || norm(apart) > reach + TOUCHING * noise) {
        return (contact){.approach = -1};
    }
    vec2 normal = unit(apart);
    double approach = dot(normal, sub(own.velocity, other.velocity));
    double least = 4 * approach_noise(&crowd->rules, own.velocity, other.velocity);
    return (contact){{first, second}, approach > least ? approach : 0, normal};
}

static bool has_ball(const int *balls, int count, int ball) {
    for (int i = 0; i < count; i++) {
        if (balls[i] == ball) {
            return true;
        }
    }
    return false;
}

static int by_number(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static bool grow(crowd *crowd, cluster *group) {
    for (int i = 0; i < group->count; i++) {
        int ball = group->balls[i];
        if (!is_unguarded(&crowd->law, &crowd->discs[ball])) {
            return false;
        }
        size_t count = crowd_neighbours(crowd, ball, crowd->candidates);
        for (size_t k = 0; k < count; k++) {
            int other = crowd->candidates[k];
            if (!has_ball(group->balls, group->count, other) &&
                contact_of(crowd, ball, other).approach >= 0) {
                if (group->count == MOST_TIED) {
                    return false;
                }
                group->balls[group->count++] = other;
            }
        }
    }
    qsort(group->balls, group->count, sizeof *group->balls, by_number);
    return true;
}

static void add_pair(tie *tie, int first, int second) {
    tie->pairs[tie->count++] = (ball_pair){first, second};
    for (int i = 0, ball = first; i < 2; i++, ball = second) {
        if (!has_ball(tie->balls, tie->ball_count, ball)) {
            tie->balls[tie->ball_count++] = ball;
        }
    }
}

// Along a line, balls collide two at a time, as they would across the least of gaps.
static bool waits_for(const contact *own, const contact *other) {
    int balls[] = {own->pair.first, own->pair.second};
    return own->approach < EQUAL_SHARE * other->approach &&
           fabs(cross(own->normal, other->normal)) < 1 - EQUAL_SHARE &&
           (has_ball(balls, 2, other->pair.first) || has_ball(balls, 2, other->pair.second));
}

static int list_contacts(const crowd *crowd, const cluster *group, contact *contacts) {
    int count = 0;
    for (int i = 0; i < group->count; i++) {
        for (int j = i + 1; j < group->count && count < MOST_TIED; j++) {
            contacts[count] = contact_of(crowd, group->balls[i], group->balls[j]);
            count += contacts[count].approach > 0;
        }
    }
    return count;
}

void find_tie(crowd *crowd, ball_pair due, tie *tie) {
    tie->count = tie->ball_count = 0;
    cluster group = {{due.first, due.second}, 2};
    if (contact_of(crowd, due.first, due.second).approach <= 0 || !grow(crowd, &group)) {
        add_pair(tie, due.first, due.second);
        return;
    }
    contact contacts[MOST_TIED];
    int count = list_contacts(crowd, &group, contacts);
    for (int i = 0; i < count; i++) {
        bool waits = false;
        for (int j = 0; j < count; j++) {
            waits |= waits_for(&contacts[i], &contacts[j]);
            double misfit = fabs(contacts[i].approach - contacts[j].approach);
            if (i != j && misfit < (1 - EQUAL_SHARE) * contacts[i].approach) {
                crowd->last_tie = crowd->collisions;
            }
        }
        if (!waits) {
            add_pair(tie, contacts[i].pair.first, contacts[i].pair.second);
        }
    }
}
