#include "solvers/discs/phase_tree.h"

#include "base/memory.h"

#include <float.h>
#include <stdlib.h>

enum { LEAF_SIZE = 16, BOX_COST = 6 }; // testing a box costs as much as this many candidates

#define ROUNDING (16 * DBL_EPSILON)

static motion course_of(const phase_tree *tree, const ball_state *state) {
    return fly(state, tree->gravity, instant_since(tree->start, state->time));
}

// A forced ball could be anywhere.
static phase_box box_of_ball(const phase_tree *tree, int ball) {
    const disc *self = &tree->discs[ball];
    const ball_state *state = &self->state;
    motion course = course_of(tree, state);
    double time = fabs(instant_since(tree->start, state->time));
    double speed = taxicab(state->velocity) + time * taxicab(tree->gravity);
    double reach = 1.001 * self->radius + ROUNDING * (taxicab(state->position) + time * speed);
    return (phase_box){box_about(course.position, self->is_forced ? INFINITY : reach),
                       box_about(course.velocity, ROUNDING * speed)};
}

void phase_tree_note_flight(phase_tree *tree, int ball) {
    if (tree->discs[ball].state.is_out) {
        return;
    }
    phase_box own = box_of_ball(tree, ball);
    for (size_t i = tree->leaf_of[ball]; i > 0; i /= 2) {
        phase_box *wider = &tree->boxes[i];
        *wider = (phase_box){box_joined(wider->places, own.places),
                             box_joined(wider->velocities, own.velocities)};
    }
}

static int widest_axis(const tree_member *members, size_t count) {
    int widest = 0;
    double most = 0;
    for (int axis = 0; axis < 4; axis++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            low = lesser(low, members[i].course[axis]);
            high = greater(high, members[i].course[axis]);
        }
        widest = high - low > most ? axis : widest;
        most = greater(most, high - low);
    }
    return widest;
}

// Hoare's selection: it puts the least `cut` members along the axis first.
static void split(tree_member *members, ptrdiff_t count, ptrdiff_t cut, int axis) {
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        double pivot = members[cut].course[axis];
        ptrdiff_t i = low;
        ptrdiff_t j = high;
        while (i <= j) {
            while (members[i].course[axis] < pivot) {
                i++;
            }
            while (members[j].course[axis] > pivot) {
                j--;
            }
            if (i <= j) {
                tree_member kept = members[i];
                members[i++] = members[j];
                members[j--] = kept;
            }
        }
        low = j < cut ? i : low;
        high = cut < i ? j : high;
    }
}

// Leaves are counted from 0 here.
static size_t first_member(const phase_tree *tree, size_t leaf) {
    return leaf * tree->count / tree->first_leaf;
}

static void sort_members(phase_tree *tree) {
    for (size_t i = 0; i < tree->count; i++) {
        motion course = course_of(tree, &tree->discs[i].state);
        vec2 way = times(tree->start.high, course.velocity);
        tree->members[i] =
            (tree_member){{course.position.x, course.position.y, way.x, way.y}, (int)i};
    }
    for (size_t leaves = tree->first_leaf; leaves > 1; leaves /= 2) {
        for (size_t leaf = 0; leaf < tree->first_leaf; leaf += leaves) {
            size_t first = first_member(tree, leaf);
            size_t count = first_member(tree, leaf + leaves) - first;
            size_t cut = first_member(tree, leaf + leaves / 2) - first;
            tree_member *members = &tree->members[first];
            split(members, (ptrdiff_t)count, (ptrdiff_t)cut, widest_axis(members, count));
        }
    }
}

bool phase_tree_build(phase_tree *tree, instant start) {
    phase_tree_close(tree);
    tree->first_leaf = power_of_two_from(1 + tree->count / LEAF_SIZE);
    tree->boxes = calloc(2 * tree->first_leaf, sizeof *tree->boxes);
    tree->members = calloc(tree->count, sizeof *tree->members);
    tree->leaf_of = calloc(tree->count, sizeof *tree->leaf_of);
    if (!tree->boxes || !tree->members || !tree->leaf_of) {
        return false;
    }
    tree->start = start;
    tree->work = 0;
    sort_members(tree);
    for (size_t i = 0; i < 2 * tree->first_leaf; i++) {
        tree->boxes[i] = (phase_box){empty_box(), empty_box()};
    }
    for (size_t leaf = 0; leaf < tree->first_leaf; leaf++) {
        for (size_t i = first_member(tree, leaf); i < first_member(tree, leaf + 1); i++) {
            tree->leaf_of[tree->members[i].ball] = tree->first_leaf + leaf;
            phase_tree_note_flight(tree, tree->members[i].ball);
        }
    }
    return true;
}

void phase_tree_close(phase_tree *tree) {
    free(tree->boxes);
    free(tree->members);
    free(tree->leaf_of);
}

typedef struct time_span {
    double from, to;
} time_span;

// The part of a time_span in which gap + rate s is not positive.
static time_span while_closed(time_span when, double gap, double rate) {
    if (rate < 0) {
        return (time_span){greater(when.from, gap / -rate), when.to};
    }
    return (time_span){when.from, gap > 0    ? -INFINITY
                                  : rate > 0 ? lesser(when.to, -gap / rate)
                                             : when.to};
}

static time_span while_not_past(time_span when, const phase_box *a, const phase_box *b) {
    vec2 gap = sub(a->places.low, b->places.high);
    vec2 rate = sub(a->velocities.low, b->velocities.high);
    return while_closed(while_closed(when, gap.x, rate.x), gap.y, rate.y);
}

static bool may_meet(const phase_box *a, const phase_box *b, time_span when) {
    when = while_not_past(while_not_past(when, a, b), b, a);
    return when.from <= (1 + ROUNDING) * when.to && b->places.low.x <= b->places.high.x;
}

static int *list_leaf(const phase_tree *tree, size_t leaf, double radius, int *found) {
    for (size_t i = first_member(tree, leaf), end = first_member(tree, leaf + 1); i < end; i++) {
        *found = tree->members[i].ball;
        found +=
            (radius > 0 || tree->discs[*found].radius > 0) && !tree->discs[*found].state.is_out;
    }
    return found;
}

static size_t list_meeting(phase_tree *tree, phase_box own, double radius, time_span when,
                           int *found) {
    int *end = found;
    for (size_t i = 1; i > 0;) {
        tree->work += BOX_COST;
        if (may_meet(&own, &tree->boxes[i], when)) {
            if (i < tree->first_leaf) {
                i *= 2;
                continue;
            }
            end = list_leaf(tree, i - tree->first_leaf, radius, end);
            tree->work += LEAF_SIZE;
        }
        // On to the second half of the smallest box whose first half this one ends.
        i = (i + 1) >> __builtin_ctzll(i + 1);
        i = i == 1 ? 0 : i;
    }
    return end - found;
}

size_t phase_tree_neighbours(phase_tree *tree, int ball, double from, double to, int *found) {
    return list_meeting(tree, box_of_ball(tree, ball), tree->discs[ball].radius,
                        (time_span){from, to}, found);
}

size_t phase_tree_near(phase_tree *tree, instant time, vec2 place, double radius, int *found) {
    double since = instant_since(time, tree->start);
    vec2 fall = times(0.5 * since * since, tree->gravity);
    double reach = radius + ROUNDING * (taxicab(place) + taxicab(fall));
    return list_meeting(tree, (phase_box){.places = box_about(sub(place, fall), reach)}, radius,
                        (time_span){since, since}, found);
}
