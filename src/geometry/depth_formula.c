// A chain of walls, with its first and last drawn out into rays, parts the plane in two. It is
// split at a corner of its hull, so that the two new rays meet nothing. The corner must be a true
// one, not a point on a side of the hull: a ray would then run along another wall, and the depth
// behind that wall would count twice.
#include "geometry/depth_formula.h"

#include "base/tolerances.h"

#include "base/box.h"
#include "geometry/extremes.h"

#include <stdlib.h>

typedef struct ring {
    const vec2 *points, *later;
    int count;
    double tolerance;
    int *juts_before; // how many corners before each jut into the free region, twice round
    extremes *extremes;
} ring;

static vec2 point_at(const ring *ring, int i) {
    return ring->points[i % ring->count];
}

static vec2 heading(const ring *ring, int wall) {
    return unit(sub(point_at(ring, wall + 1), point_at(ring, wall)));
}

// +1 to the left, -1 to the right, 0 for straight on.
static int bend_at(const ring *ring, const vec2 *points, int i) {
    vec2 in = sub(points[i], points[(i + ring->count - 1) % ring->count]);
    vec2 out = sub(points[(i + 1) % ring->count], points[i]);
    double bend = cross(in, out);
    double noise = 0.01 * ring->tolerance * (norm(in) + norm(out));
    return (bend > noise) - (bend < -noise);
}

// A straight corner counts as jutting: the smaller of two equal depths is right, their sum is not.
static void count_juts(ring *ring) {
    int *before = ring->juts_before;
    before[0] = 0;
    for (int i = 0; i < 2 * ring->count; i++) {
        int bend = bend_at(ring, ring->points, i % ring->count);
        bend = bend ? bend : bend_at(ring, ring->later, i % ring->count);
        before[i + 1] = before[i] + (bend <= 0);
    }
}

static int farthest_joint(const ring *ring, int first, int length, vec2 direction, vec2 tie) {
    return 1 + extremes_find(ring->extremes, first + 1, length - 1,
                             add_times(direction, TIE_TILT, tie));
}

// The hull is a strip. Takes the side that stands farther from a ray, and on it the end that is
// away from the nearer ray.
static int split_of_strip(const ring *ring, int first, int length) {
    vec2 ahead = heading(ring, first);
    vec2 ends[] = {point_at(ring, first + 1), point_at(ring, first + length - 1)};
    int best = 1;
    double best_height = -INFINITY;
    for (int side = -1; side <= 1; side += 2) {
        vec2 up = times(side, left_of(ahead));
        bool first_is_nearer = dot(sub(ends[0], ends[1]), up) > 0;
        int joint = farthest_joint(ring, first, length, up, times(first_is_nearer ? 1 : -1, ahead));
        double height = dot(sub(point_at(ring, first + joint), ends[first_is_nearer]), up);
        if (height > best_height) {
            best_height = height;
            best = joint;
        }
    }
    return best;
}

// How many of a chain's walls go to its first part.
static int split_of(const ring *ring, int first, int length) {
    int juts = ring->juts_before[first + length] - ring->juts_before[first + 1];
    if (juts == 0 || juts == length - 1) {
        return length / 2;
    }
    vec2 in = heading(ring, first);
    vec2 out = heading(ring, first + length - 1);
    vec2 behind = sub(in, out);
    if (norm(behind) < OPPOSED_SINE) {
        return split_of_strip(ring, first, length);
    }
    // For nearly opposite rays the difference has lost the digits that the sum keeps.
    vec2 across = left_of(add(in, out));
    behind = unit(dot(in, out) > 0 ? times(copysign(1, dot(across, behind)), across) : behind);
    return farthest_joint(ring, first, length, behind, left_of(behind));
}

// Until its turn comes, a term holds its chain as (first wall, length). A chain of n walls fills
// the 2 n - 1 terms that end with its own.
static void split_term(const ring *ring, term *terms, int slot, int split) {
    int first = terms[slot].first;
    int length = terms[slot].second;
    int joint = (first + split) % ring->count;
    bool juts = ring->juts_before[joint + 1] > ring->juts_before[joint];
    term joined = {juts ? TERM_MIN : TERM_SUM, slot - 2 * (length - split), slot - 1};
    terms[joined.first] = (term){TERM_WALL, first, split};
    terms[joined.second] = (term){TERM_WALL, joint, length - split};
    terms[slot] = joined;
}

static void split_all(const ring *ring, term *terms) {
    int count = ring->count;
    int first = 0;
    int split = count / 2;
    if (ring->extremes) {
        vec2 oblique = {0.9950041652780258, 0.09983341664682815};
        first = extremes_find(ring->extremes, 0, count, times(-1, oblique));
        split = farthest_joint(ring, first, count, oblique, oblique);
    }
    terms[2 * count - 2] = (term){TERM_WALL, first, count};
    split_term(ring, terms, 2 * count - 2, split);
    for (int slot = 2 * count - 3; slot >= 0; slot--) {
        if (terms[slot].second > 1) {
            split_term(ring, terms, slot, split_of(ring, terms[slot].first, terms[slot].second));
        } else {
            terms[slot].second = 0;
        }
    }
}

typedef struct keyed_wall {
    double key;
    int wall;
} keyed_wall;

static int by_key(const void *first, const void *second) {
    double a = ((const keyed_wall *)first)->key;
    double b = ((const keyed_wall *)second)->key;
    return (a > b) - (a < b);
}

// How many sorted walls share the first one's key.
static int run_length(const keyed_wall *walls, int count, double tolerance) {
    int length = 1;
    while (length < count && walls[length].key - walls[0].key <= tolerance) {
        length++;
    }
    return length;
}

// Sorts walls into groups by direction, then by offset, then by both again a moment later, and
// gives each of the last groups the name of its first wall.
static void name_lines(const ring *ring, keyed_wall *walls, int count, int test, int *names) {
    if (count == 1 || test == (ring->later == ring->points ? 2 : 4)) {
        int name = walls[0].wall;
        for (int i = 1; i < count; i++) {
            name = walls[i].wall < name ? walls[i].wall : name;
        }
        for (int i = 0; i < count; i++) {
            names[walls[i].wall] = name;
        }
        return;
    }
    const vec2 *points = test < 2 ? ring->points : ring->later;
    vec2 along = {0, 0};
    for (int i = 0; i < count; i++) {
        vec2 chord = sub(points[(walls[i].wall + 1) % ring->count], points[walls[i].wall]);
        along = add(along, chord);
        // Turned so that the angle wraps round in no direction that people draw.
        chord = rotate((vec2){M_E, M_PI}, chord);
        walls[i].key = atan2(chord.y, chord.x);
    }
    for (int i = 0; i < count && test % 2; i++) {
        walls[i].key = cross(unit(along), points[walls[i].wall]);
    }
    qsort(walls, count, sizeof *walls, by_key);
    for (int done = 0, length = 0; done < count; done += length) {
        length = run_length(walls + done, count - done, test % 2 ? ring->tolerance : SAME_ANGLE);
        name_lines(ring, walls + done, length, test + 1, names);
    }
}

static bool share_names(const ring *ring, term *terms) {
    keyed_wall *walls = calloc(ring->count, sizeof *walls);
    int *names = calloc(ring->count, sizeof *names);
    bool ok = walls && names;
    if (ok) {
        for (int i = 0; i < ring->count; i++) {
            walls[i].wall = i;
        }
        name_lines(ring, walls, ring->count, 0, names);
        for (term *leaf = terms; leaf < terms + 2 * (size_t)ring->count - 1; leaf++) {
            leaf->first = leaf->kind == TERM_WALL ? names[leaf->first] : leaf->first;
        }
    }
    free(walls);
    free(names);
    return ok;
}

int depth_formula_build_moving(const vec2 *points, const vec2 *later, int count, term *terms) {
    if (count < 2) {
        terms[0] = (term){TERM_WALL, 0, 0};
        return 1;
    }
    ring ring = {.points = points,
                 .later = later,
                 .count = count,
                 .tolerance = SAME_PLACE * box_magnitude(box_of_points(points, count)),
                 .juts_before = calloc(2 * (size_t)count + 1, sizeof(int))};
    if (!ring.juts_before) {
        return 0;
    }
    count_juts(&ring);
    bool is_convex = ring.juts_before[count] % count == 0;
    ring.extremes = is_convex ? NULL : extremes_create(points, count);
    bool ok = is_convex || ring.extremes;
    if (ok) {
        split_all(&ring, terms);
        ok = is_convex || share_names(&ring, terms);
    }
    extremes_destroy(ring.extremes);
    free(ring.juts_before);
    return ok ? 2 * count - 1 : 0;
}

int depth_formula_build(const vec2 *points, int count, term *terms) {
    return depth_formula_build_moving(points, points, count, terms);
}

void depth_formula_choose(const term *terms, int term_count, const double *depths, double *values,
                          bool *takes_second) {
    for (int i = 0; i < term_count; i++) {
        term t = terms[i];
        if (t.kind == TERM_WALL) {
            values[i] = depths[t.first];
        } else if (t.kind == TERM_SUM) {
            values[i] = values[t.first] + values[t.second];
        } else {
            takes_second[i] = values[t.second] < values[t.first];
            values[i] = lesser(values[t.first], values[t.second]);
        }
    }
}
