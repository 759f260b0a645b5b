#include "solvers/flight/still_formula.h"

#include "geometry/curve.h"
#include "solvers/flight/soft.h"

// The function slope.p + level.
typedef struct linear {
    vec2 slope;
    double level;
} linear;

// Of two terms. A border is positive while the term's flag holds.
typedef struct term_lines {
    plane_pair x, y, level; // of the borders
    linear values[2];
} __attribute__((packed, aligned(sizeof(double)), may_alias)) term_lines;

static term_lines *lines_of(const active_set *active_set, int term) {
    return (term_lines *)active_set->lines + (unsigned)term / 2;
}

static linear value_of(const active_set *active_set, int term) {
    return lines_of(active_set, term)->values[term & 1];
}

static linear plus_times(linear a, double factor, linear b) {
    return (linear){add_times(a.slope, factor, b.slope), a.level + factor * b.level};
}

void renew_lines(const workspace *workspace, active_set *active_set, int i) {
    term t = active_set->formula.terms[i];
    double deep = active_set->is_deep[i];
    linear value = {0};
    linear border = {0};
    if (t.kind == TERM_WALL) {
        const wall *wall = wall_of_set(workspace, active_set, t.first);
        linear gap = {wall->normal, -wall->offset - active_set->radius};
        value = plus_times(value, -deep, gap);
        border = plus_times(border, 1 - 2 * deep, gap);
    } else if (t.kind == TERM_SUM) {
        value = plus_times(value_of(active_set, t.first), 1, value_of(active_set, t.second));
    } else {
        int taken = active_set->takes_second[i] ? t.second : t.first;
        linear other = value_of(active_set, t.first + t.second - taken);
        value = plus_times(value, deep, value_of(active_set, taken));
        border = plus_times(border, deep, plus_times(other, -1, value));
    }
    term_lines *lines = lines_of(active_set, i);
    lines->values[i & 1] = value;
    lines->x[i & 1] = border.slope.x;
    lines->y[i & 1] = border.slope.y;
    lines->level[i & 1] = border.level;
}

// A parabola stays within the triangle of its control points. Lists the terms whose borders pass
// through that of the flight's first `span`, or all that have one if it is endless.
static int list_near(const search *search, const active_set *active_set, double span, int *near) {
    const ball_state *ball = search->ball;
    vec2 middle = add_times(ball->position, 0.5 * span, ball->velocity);
    vec2 end = parabola_at(ball->position, ball->velocity, ball->flight.accel, span);
    int count = 0;
    for (int i = 0; i < active_set->formula.term_count; i += 2) {
        const term_lines *lines = lines_of(active_set, i);
        plane_pair floor = -lines->level;
        __auto_type is_clear = (lines->x * middle.x + lines->y * middle.y >= floor) &
                               (lines->x * end.x + lines->y * end.y >= floor);
        near[count] = i;
        count += 1 + (int)is_clear[0];
        near[count] = i + 1;
        count += 1 + (int)is_clear[1];
    }
    return count;
}

static double crossing_time(const search *search, const active_set *active_set, int i) {
    const ball_state *ball = search->ball;
    const term_lines *lines = lines_of(active_set, i);
    term t = active_set->formula.terms[i];
    vec2 slope = {lines->x[i & 1], lines->y[i & 1]};
    bool is_wall = t.kind == TERM_WALL;
    bool is_on = is_wall && wall_of_set(search->workspace, active_set, t.first) ==
                                ball->contacts->just_crossed;
    double terms = is_wall ? 1 : 4; // whose rounding adds up
    return closing_time(
        is_on ? 0 : dot(slope, ball->position) + lines->level[i & 1],
        denoised(dot(slope, ball->velocity),
                 terms * rate_noise(search->workspace, taxicab(ball->velocity))),
        denoised(dot(slope, ball->flight.accel), terms * accel_noise(ball->flight.accel)));
}

void search_still_formula(search *search, active_set *active_set, int index) {
    flight *flight = &search->ball->flight;
    int *near = search->workspace->term_list;
    double first = INFINITY;
    int found = 0;
    double span = active_set->look_ahead > 0 ? active_set->look_ahead : flight->duration;
    for (int tries = 0;; tries++) {
        span = tries < 3 ? lesser(span, flight->duration) : flight->duration;
        int count = list_near(search, active_set, span, near);
        for (int i = 0; i < count && near[i] < active_set->formula.term_count; i++) {
            double time = crossing_time(search, active_set, near[i]);
            found = time < first ? near[i] : found;
            first = lesser(time, first);
        }
        if (first <= span || span == flight->duration) {
            break;
        }
        span = lesser(first, 4 * span);
    }
    term t = active_set->formula.terms[found];
    if (first < flight->duration) {
        active_set->look_ahead += 0.125 * (2.5 * first - active_set->look_ahead);
        search_offer(search, (safe_step){first, true},
                     t.kind == TERM_WALL ? END_CROSSES : END_SWITCHES, index,
                     t.kind == TERM_WALL ? t.first : found);
    }
}
