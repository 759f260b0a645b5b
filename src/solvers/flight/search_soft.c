#include "base/inlining.h"
#include "solvers/flight/circle.h"
#include "solvers/flight/constraints.h"
#include "solvers/flight/moving_lines.h"
#include "solvers/flight/series_flight.h"
#include "solvers/flight/soft.h"
#include "solvers/flight/still_formula.h"

static gap gap_sum(gap a, gap b) {
    return (gap){a.size + b.size, a.rate + b.rate, a.accel + b.accel, a.jerk + b.jerk};
}

// A misplaced crossing costs k times the error in energy, so soft walls are resolved far below
// the rounding of a position. That of a moving wall's own place is far more.
static double resolution(const search *search) {
    return search->length_tolerance *
           (world_moves(search->workspace->world) ? 1.0 / 128 : 1.0 / 1024);
}

// A wall's term is its depth to the power p. That is convex, so it stays above its tangent, which
// is a multiple of the depth, and exceeds that by at most bend t^2 / 2.
static gap tangent_of_power(const search *search, gap depth, double p, double *bend) {
    double d = greater(depth.size, search->length_tolerance);
    double h = search->ball->flight.duration;
    double speed = fabs(depth.rate) + h * (fabs(depth.accel) + h * depth.jerk);
    double slope = p * depth_power(d, p - 1);
    *bend = (p - 1) * speed * speed *
            (p < 2 ? 2 * depth_power(d, p - 2) : p * depth_power(d + speed * h, p - 2));
    return (gap){depth_power(depth.size, p), slope * depth.rate, slope * depth.accel,
                 slope * depth.jerk};
}

// The only wall that counts in a deep term, or -1 if there are more.
static int lone_wall(const active_set *active_set, int i) {
    term t = active_set->formula.terms[i];
    while (t.kind != TERM_WALL) {
        if (t.kind == TERM_SUM && active_set->is_deep[t.first] && active_set->is_deep[t.second]) {
            return -1;
        }
        bool second =
            t.kind == TERM_SUM ? active_set->is_deep[t.second] : active_set->takes_second[i];
        i = second ? t.second : t.first;
        t = active_set->formula.terms[i];
    }
    return t.first;
}

// Until the other part may fall below the one that is taken, which may exceed its tangent by
// `bend`. A length changes them by `unit` times as much.
static safe_step step_to_ridge(const search *search, gap taken, gap other, double bend,
                               double unit) {
    gap lead = gap_sum(other, gap_negated(taken));
    lead.rate = denoised(lead.rate, 4 * unit * search->view.rate_noise);
    lead.accel = denoised(lead.accel, 4 * unit * search->view.accel_noise);
    if (lead.size == 0 && lead.rate == 0 && lead.accel == 0) {
        return (safe_step){INFINITY,
                           false}; // two parts that hold the same walls are level for good
    }
    double horizon = search->ball->flight.duration;
    safe_step step = gap_step(lead, horizon, unit * resolution(search));
    if (bend > 0) {
        lead.accel -= bend;
        double safe = greater(gap_step(lead, horizon, unit * resolution(search)).time,
                              sqrt(unit * search->length_tolerance / bend)); // when the bend shows
        step = safe < step.time ? (safe_step){safe, false} : step;
    }
    return step;
}

// Where both parts of a TERM_MIN are deep, the other one may become the smaller. Two lone walls
// change places at equal depths, whatever the exponent.
static void search_ridges(search *search, const active_set *active_set, int index) {
    gap *values = search->workspace->term_depths;
    double *bends = search->workspace->depth_values;
    double p = region_exponent(search->workspace->world, active_set->region);
    for (int i = 0; i < active_set->formula.term_count; i++) {
        term t = active_set->formula.terms[i];
        bends[i] = 0;
        if (!active_set->is_deep[i]) {
            values[i] = (gap){0};
        } else if (t.kind == TERM_WALL) {
            values[i] = search->workspace->wall_depths[t.first];
            values[i] = p == 1 ? values[i] : tangent_of_power(search, values[i], p, &bends[i]);
        } else if (t.kind == TERM_SUM) {
            values[i] = gap_sum(values[t.first], values[t.second]);
            bends[i] = bends[t.first] + bends[t.second];
        } else {
            int taken = active_set->takes_second[i] ? t.second : t.first;
            int other = t.first + t.second - taken;
            values[i] = values[taken];
            bends[i] = bends[taken];
            int own = p == 1 ? -1 : lone_wall(active_set, taken);
            int rival = own < 0 ? -1 : lone_wall(active_set, other);
            const gap *depths = search->workspace->wall_depths;
            safe_step step =
                rival >= 0 ? step_to_ridge(search, depths[own], depths[rival], 0, 1)
                           : step_to_ridge(
                                 search, values[taken], values[other], bends[i],
                                 p == 1 ? 1 : p * depth_power(values[i].size + DBL_MIN, 1 - 1 / p));
            search_offer(search, step, END_SWITCHES, index, i);
        }
    }
}

// A gap that stays shut could be cleared only in tiny steps. The ball rests on such a wall if it
// can push; on which side of any other it is hardly matters.
static void search_level_wall(search *search, active_set *active_set, int index, int i, gap g) {
    workspace *workspace = search->workspace;
    const wall *wall = wall_of_set(workspace, active_set, i);
    if (!active_set->is_inside[i] && soft_strength(workspace, active_set, i) > 0 &&
        constraints_can_rest(workspace, search->ball, wall, g)) {
        search_offer(search, (safe_step){0, true}, END_RESTS, active_set->formula.walls[i], 0);
    } else {
        safe_step step =
            gap_step(g, search->ball->flight.duration, IDLE_RATE * workspace->scene->length);
        search_offer(search, step, END_CROSSES, index, i);
    }
}

// A round room that shrinks to a disc's size has reached it. For a disc at its very center, the
// gap of arc_gap only touches zero then, and shows no crossing.
static void search_fit(search *search, const wall *wall, int index, int i) {
    const body_view *view = search_view(search, wall->body);
    gap room = {view->scale * wall->radius - view->radius, view->scale_rate * wall->radius,
                view->scale_accel * wall->radius, view->most_scale[2] * wall->radius};
    safe_step step = gap_step(room, search->ball->flight.duration, resolution(search));
    search_offer(search, step, END_CROSSES, index, i);
}

static ALWAYS_INLINE void search_wall(search *search, active_set *active_set, int index, int i) {
    const wall *wall = wall_of_set(search->workspace, active_set, i);
    gap g = wall_gap(search_view(search, wall->body), wall);
    if (wall == search->ball->contacts->just_crossed) {
        g.size = 0;
    }
    if (active_set->is_inside[i]) {
        search->workspace->wall_depths[i] = gap_negated(g);
        g = gap_negated(g); // not read back, which would wait for the store
    } else if (wall_is_hollow(wall) && wall->body != STILL_BODY) {
        search_fit(search, wall, index, i);
    }
    if (is_constrained_by(search->ball, wall)) {
        return;
    }
    // A wall that is coming to a stop would otherwise nudge a ball that friction holds, without
    // end.
    if (search->ball->flight.grip == GRIP_STICKS &&
        is_only_a_brush(g.size, g.rate, g.accel, search->length_tolerance)) {
        g.rate = 0;
    }
    if (fabs(g.size) <= search->length_tolerance && g.jerk > 0 && is_level(search->workspace, g)) {
        search_level_wall(search, active_set, index, i, g);
        return;
    }
    if (stays_open(g, search->ball->flight.duration)) {
        return;
    }
    safe_step step = search->ball->flight.kind == FLIGHT_SERIES
                         ? series_step_to(search, wall, &(gap){g.size, g.rate, g.accel, g.jerk},
                                          active_set->is_inside[i], resolution(search))
                         : gap_step(g, search->ball->flight.duration, resolution(search));
    search_offer(search, step, END_CROSSES, index, i);
}

// A convex room that stands still, and a ball on a parabola or a circle: the commonest case of all.
static void search_still_lines(search *search, const active_set *active_set, int index) {
    const ball_state *ball = search->ball;
    const wall *walls = search->workspace->world->walls;
    const wall *crossed = ball->contacts->just_crossed;
    bool is_circle = ball->flight.kind == FLIGHT_CIRCLE;
    parabolic_flight flight = {ball->position,
                               ball->velocity,
                               ball->flight.accel,
                               ball->radius,
                               rate_noise(search->workspace, taxicab(ball->velocity)),
                               accel_noise(ball->flight.accel),
                               crossed ? (int)(crossed - walls) : -1,
                               is_circle ? 0.5 * ball->cyclotron * ball->cyclotron : 0};
    meeting first = first_line_crossed(walls, active_set->formula.walls, active_set->is_inside,
                                       active_set->formula.wall_count, &flight);
    if (is_circle) {
        search->ball->flight.found.tau = first.time;
        search->ball->flight.found.time = first.time = circle_time(ball, first.time);
    }
    search_offer(search, (safe_step){first.time, true}, END_CROSSES, index, first.wall);
}

// The wall that ended the last flight goes first: it is likely to end this one too, and against a
// short flight the others are cleared at a glance.
static void search_any_walls(search *search, active_set *active_set, int index) {
    int count = active_set->formula.wall_count;
    for (int done = 0, i = active_set->likeliest; done < count; done++) {
        search_wall(search, active_set, index, i);
        i = i + 1 < count ? i + 1 : 0;
    }
    if (search->ball->flight.target == index) {
        active_set->likeliest =
            search->ball->flight.detail < count ? search->ball->flight.detail : 0;
    }
    if (!active_set->region->is_plain_sum) {
        search_ridges(search, active_set, index);
    }
}

static void search_one_wall(search *search, active_set *active_set, int index, int i) {
    search_wall(search, active_set, index, i);
}

// The ends of a flight's first parabola in a view, side by side. The flight strays from the chord
// between them by at most `stray`, and a wall by `scale_stray` times its offset.
typedef struct chord {
    plane_term x, y, scale;
    double radius, stray, scale_stray;
} chord;

static ALWAYS_INLINE chord chord_ahead(const search *search) {
    const body_view *view = &search->view;
    double h = search->ball->flight.duration;
    vec2 end = parabola_at(view->position, view->velocity, view->accel, h);
    return (chord){
        {view->position.x, end.x},
        {view->position.y, end.y},
        {view->scale, view->scale + h * (view->scale_rate + 0.5 * h * view->scale_accel)},
        view->radius,
        h * h * (0.125 * taxicab(view->accel) + h * view->most_jerk / 6) + search->length_tolerance,
        h * h * (0.125 * fabs(view->scale_accel) + h * view->most_scale[2] / 6)};
}

// Lower bounds near the two ends. Where both are positive, the ball stays on its side.
static ALWAYS_INLINE plane_term chord_gaps(const chord *chord, const wall *wall, bool is_inside) {
    static const double sides[] = {1, -1};
    plane_term gaps = wall->normal.x * chord->x + wall->normal.y * chord->y -
                      wall->offset * chord->scale - chord->radius;
    return sides[is_inside] * gaps - (chord->stray + chord->scale_stray * fabs(wall->offset));
}

// A series among the lines of a convex region. The wall that it would end deepest beyond goes
// first, and most of the others are then cleared at a glance.
static void search_series_lines(search *search, active_set *active_set, int index) {
    const wall *walls = search->workspace->world->walls;
    const int *numbers = active_set->formula.walls;
    search_view(search, walls[numbers[0]].body);
    chord chord = chord_ahead(search);
    double deepest = INFINITY;
    int first = 0;
    int doubts = 0;
    for (int i = 0; i < active_set->formula.wall_count; i++) {
        plane_term gaps = chord_gaps(&chord, &walls[numbers[i]], active_set->is_inside[i]);
        doubts += !(lesser(gaps[0], gaps[1]) > 0);
        first = gaps[1] < deepest ? i : first;
        deepest = lesser(gaps[1], deepest);
    }
    if (deepest > 0) {
        first = -1;
    } else {
        search_one_wall(search, active_set, index, first);
        doubts--;
    }
    if (doubts <= 0) {
        return;
    }
    chord = chord_ahead(search);
    for (int i = 0; i < active_set->formula.wall_count; i++) {
        plane_term gaps = chord_gaps(&chord, &walls[numbers[i]], active_set->is_inside[i]);
        if (!(lesser(gaps[0], gaps[1]) > 0) && i != first) {
            search_one_wall(search, active_set, index, i);
        }
    }
}

// A pruned formula holds only within a square.
static void search_reach(search *search, const active_set *active_set) {
    const body_view *view =
        search_view(search, wall_of_set(search->workspace, active_set, 0)->body);
    vec2 inward = {1, 0};
    for (int side = 0; side < 4; side++, inward = left_of(inward)) {
        gap g = line_gap(view, inward, dot(inward, active_set->anchor) - active_set->reach, 0);
        safe_step step =
            gap_step(g, search->ball->flight.duration, 1e-3 * view->scale * active_set->reach);
        search_offer(search, step, END_LAPSES, 0, 0);
    }
}

void search_soft_walls(search *search) {
    const workspace *workspace = search->workspace;
    contacts *contacts = search->ball->contacts;
    bool is_parabola = (search->ball->flight.kind <= FLIGHT_STEADY ||
                        search->ball->flight.kind == FLIGHT_CIRCLE) &&
                       contacts->constraint_count == 0;
    for (int index = 0; index < contacts->active_set_count; index++) {
        active_set *active_set = &contacts->active_sets[index];
        if (is_parabola && takes(workspace, FAST_STILL_LINES) && active_set->region->is_plain_sum &&
            wall_is_straight(wall_of_set(workspace, active_set, 0))) {
            search_still_lines(search, active_set, index);
        } else if (is_parabola && active_set->lines && search->ball->flight.kind != FLIGHT_CIRCLE) {
            search_still_formula(search, active_set, index);
        } else if (search->ball->flight.kind == FLIGHT_SERIES) {
            series_view(search, wall_of_set(workspace, active_set, 0)->body);
            bool is_convex = active_set->region->is_plain_sum && !active_set->region->deforms &&
                             active_set->formula.wall_count > 1;
            (is_convex ? search_series_lines : search_any_walls)(search, active_set, index);
        } else if (!search_soft_lines(search, active_set, index, resolution(search))) {
            search_any_walls(search, active_set, index);
        }
        if (active_set->reach > 0) {
            search_reach(search, active_set);
        }
    }
    if (!is_parabola && soft_pins(search->workspace, search->ball)) {
        search_stop_at(search, 0);
    }
    contacts->just_crossed = NULL;
}
