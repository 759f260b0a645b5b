// A wall is hit only from its free side and between its ends. Both conditions are gaps, and the
// ball is safe for as long as either is sure to fail.
#include "base/inlining.h"
#include "geometry/curve_gap.h"
#include "solvers/flight/constraints.h"
#include "solvers/flight/moving_lines.h"

#include <limits.h>

// A sweep that meets more walls than this was too wide.
enum { MOST_VISITS = 6 };

static ALWAYS_INLINE safe_step step_for(const search *search, gap g) {
    return gap_step(g, search->ball->flight.duration, 0.25 * search->length_tolerance);
}

// False if the ball can touch the wall nowhere.
static inline bool end_gaps(const body_view *view, const wall *wall, gap beyond[2]) {
    if (wall->kind == WALL_CURVE) {
        return curve_end_gaps(view, wall, beyond);
    }
    wall_end ends[2];
    wall_ends(wall, ends);
    for (int i = 0; i < 2; i++) {
        beyond[i] = line_gap(view, ends[i].normal, ends[i].offset, 0);
    }
    return true;
}

double search_time_beyond(const search *search, const wall *wall, gap beyond[2]) {
    double times[2];
    for (int i = 0; i < 2; i++) {
        // Stopping just short of the end leaves time for a hit that rounding has put beyond it.
        beyond[i].size -= 0.75 * search->length_tolerance;
        times[i] =
            beyond[i].size > 0.25 * search->length_tolerance ? step_for(search, beyond[i]).time : 0;
    }
    return wall_is_wide(wall) ? lesser(times[0], times[1]) : greater(times[0], times[1]);
}

static double time_beyond_ends(const search *search, const wall *wall) {
    gap beyond[2];
    end_gaps(&search->view, wall, beyond);
    return search_time_beyond(search, wall, beyond);
}

void search_stop_past_ends(search *search, const wall *wall) {
    gap beyond[2];
    bool has_ends = end_gaps(&search->view, wall, beyond);
    for (int end = 0; has_ends && end < 2; end++) {
        // For a ball that stays at the very end, a look after each flight is enough.
        bool stays =
            constraint_count(search->ball) == 2 || is_level(search->workspace, beyond[end]);
        bool is_pinned = stays && beyond[end].size > -4 * search->length_tolerance;
        if (beyond[end].size < 3 * search->length_tolerance && !is_pinned) {
            beyond[end].size -= 4 * search->length_tolerance;
            search_stop_at(search, step_for(search, gap_negated(beyond[end])).time);
        }
    }
}

// Far from where it began, rounding outgrows the thickness of a segment. The face behind the one
// that a point last touched then seems to touch it too, but can be hit only from round an end.
static bool is_back_face(search *search, const wall *wall, double size, double zone) {
    ball_state *ball = search->ball;
    const struct wall *last =
        ball->last_mirror < 0 ? wall : &search->workspace->world->walls[ball->last_mirror];
    if (ball->radius > 0 || last == wall || last->number != wall->number ||
        last->kind != WALL_EDGE || wall->kind != WALL_EDGE ||
        dot(last->normal, wall->normal) > -0.5) {
        return false;
    }
    ball->last_mirror = size > zone ? -1 : ball->last_mirror;
    return fabs(size) <= zone && wall_excess(wall, search->view.position, search->view.scale) <=
                                     2 * search->length_tolerance;
}

// A ball that runs along a wall stops to be put back on it before it can creep far behind.
static safe_step step_along(const search *search, gap g) {
    double zone = touching_zone(search->length_tolerance, search->ball->radius);
    safe_step step = step_for(search, g);
    double creeping = guarded_closing_time(g.size, 0, search->view.rate_noise, zone);
    return g.size < -0.55 * zone  ? (safe_step){0, true}
           : creeping < step.time ? (safe_step){creeping, false}
                                  : step;
}

// The ball cannot touch the wall before `entry`.
static ALWAYS_INLINE void search_wall(search *search, int index, double entry) {
    const wall *wall = &search->workspace->world->walls[index];
    if (is_followed(search->workspace, search->ball, wall)) {
        return;
    }
    if (wall->kind == WALL_CURVE) {
        search_curve(search, index, entry);
        return;
    }
    gap g = wall_gap(&search->view, wall);
    double zone = touching_zone(search->length_tolerance, search->ball->radius);
    bool is_endless = acts_endless(search->workspace->world, wall);
    if (!is_endless && is_back_face(search, wall, g.size, zone)) {
        search_stop_past_ends(search, wall);
        return;
    }
    if (constraint_count(search->ball) > 0 && search_beside_slide(search, wall, &g)) {
        return;
    }
    if (is_only_a_brush(g.size, g.rate, g.accel, search->length_tolerance)) {
        g.rate = 0;
    }
    safe_step step;
    flight_ending ending = END_NEARS;
    if (g.size < -zone && !is_endless) {
        g.size += 0.5 * zone; // behind the wall: it must come round to the front first
        step = (safe_step){step_for(search, gap_negated(g)).time, false};
    } else if (g.jerk > 0 &&
               g.size <= greater(search->length_tolerance,
                                 FAINT_GAP * search->workspace->scene->length) &&
               wall->region < 0 && constraints_can_rest(search->workspace, search->ball, wall, g)) {
        step = (safe_step){0, true};
        ending = END_RESTS;
    } else if (g.size <= search->length_tolerance && g.rate == 0 && !is_endless) {
        step = step_along(search, g);
    } else {
        step = step_for(search, g);
    }
    if (step.time >= search->ball->flight.duration) {
        return;
    }
    double clear =
        is_endless || !wall_has_ends(wall) ? entry : greater(entry, time_beyond_ends(search, wall));
    search_offer(search, clear > step.time ? (safe_step){clear, false} : step, ending, index, 0);
}

typedef struct indexed_search {
    search *search;
    int first, stride; // item i stands for the walls or bodies from first + i stride
    int visits_left;
} indexed_search;

// A sweep widens as it goes. Once it meets many walls, a new flight with a new one is cheaper.
static bool stops_at_many(indexed_search *indexed, double entry) {
    bool stops = --indexed->visits_left < 0 && entry > 0;
    if (stops) {
        search_stop_at(indexed->search, entry);
    }
    return stops;
}

static double visit_wall(void *context, int item, double entry, double limit) {
    (void)limit;
    indexed_search *indexed = context;
    if (!stops_at_many(indexed, entry)) {
        search_wall(indexed->search, indexed->first + item, entry);
    }
    return indexed->search->ball->flight.duration;
}

// The ball's path in the body's own coordinates, y = p / scale. Leibniz's rule bounds its jerk.
static sweep path_in_view(const search *search) {
    const body_view *view = &search->view;
    const double *s = view->most_scale;
    double inverse = 1 / view->scale;
    vec2 start = times(inverse, view->position);
    vec2 velocity = times(inverse, add_times(view->velocity, -view->scale_rate, start));
    vec2 stretching = add_times(times(2 * view->scale_rate, velocity), view->scale_accel, start);
    double most_inverse = s[0] > 0 ? 2 * inverse : inverse;
    double y0 = most_inverse * view->most_distance;
    double y1 = most_inverse * (view->most_speed + s[0] * y0);
    double y2 = most_inverse * (view->most_accel + 2 * s[0] * y1 + s[1] * y0);
    double y3 = most_inverse * (view->most_jerk + 3 * (s[0] * y2 + s[1] * y1) + s[2] * y0);
    return (sweep){
        .start = start,
        .velocity = velocity,
        .accel = times(inverse, sub(view->accel, stretching)),
        .pad = times((view->radius + 2 * search->length_tolerance) * most_inverse, (vec2){1, 1}),
        .bend = y3 * search->ball->flight.duration * (1.0 / 3)};
}

static void search_index(search *search, const box_index *index, const sweep *path, int first,
                         int stride, index_visitor *visit) {
    bool widens = path->spread > 0 || path->bend > 0;
    indexed_search indexed = {search, first, stride, widens ? MOST_VISITS : INT_MAX};
    search_stop_at(search,
                   index_sweep(index, path, search->ball->flight.duration, visit, &indexed));
}

static void search_body(search *search, int index) {
    const body *body = &search->workspace->world->bodies[index];
    if (body->endless_count + body->finite_count == 0 || search_mirror_lines(search, index)) {
        return;
    }
    search_view(search, index);
    int first_endless = body->first_wall + body->watched_count;
    int unindexed = body->endless_count + (body->index ? 0 : body->finite_count);
    // The wall that ended the last flight goes first, as among soft walls.
    int likeliest = search->ball->flight.target - first_endless;
    for (int done = 0, i = likeliest > 0 && likeliest < unindexed ? likeliest : 0; done < unindexed;
         done++) {
        search_wall(search, first_endless + i, 0);
        i = i + 1 < unindexed ? i + 1 : 0;
    }
    if (body->index) {
        sweep path = path_in_view(search);
        search_index(search, body->index, &path, first_endless + body->endless_count, 1,
                     visit_wall);
    }
}

static double visit_bodies(void *context, int item, double entry, double limit) {
    (void)limit;
    indexed_search *indexed = context;
    int count = stops_at_many(indexed, entry) ? 0 : indexed->stride;
    for (int i = 0; i < count; i++) {
        search_body(indexed->search, indexed->first + item * indexed->stride + i);
    }
    return indexed->search->ball->flight.duration;
}

// The ball can touch a copy only if the first copy's box, about the ball, holds that one's shift.
static void search_lattice(search *search, const moving_lattice *lattice) {
    extent first = kinematics_extent(search->workspace->kinematics, lattice->first_body,
                                     lattice->bodies_a_copy, search->ball->time);
    search_stop_at(search, first.span);
    search_view(search, STILL_BODY);
    sweep path = path_in_view(search);
    path.start = sub(path.start, box_middle(first.bounds));
    path.pad = add_times(path.pad, 0.5, box_size(first.bounds));
    path.spread = first.spread;
    search_index(search, lattice->copies, &path, lattice->first_body, lattice->bodies_a_copy,
                 visit_bodies);
}

// A search of its walls sees only a radian ahead, however far off the ball is. Returns whether the
// flight now ends before the ball can come near.
static bool keeps_clear_of_turning_body(search *search, int index) {
    const workspace *workspace = search->workspace;
    const ball_state *ball = search->ball;
    const body *body = &workspace->world->bodies[index];
    if (!body->turns || body->edge >= 0 || body->endless_count > 0 ||
        workspace->world->plan.shapes[body->shape].is_room) {
        return false;
    }
    extent reach = kinematics_extent(workspace->kinematics, index, 1, ball->time);
    vec2 arm = sub(ball->position, box_middle(reach.bounds));
    double size =
        norm(arm) - 0.5 * box_longer_side(reach.bounds) - ball->radius - search->length_tolerance;
    if (size <= 0) {
        return false;
    }
    vec2 away = unit(arm);
    gap g = {size, dot(away, ball->velocity) - reach.spread, dot(away, ball->flight.accel),
             ball->flight.jerk};
    double clear = lesser(step_for(search, g).time, reach.span);
    if (clear < ball->flight.duration &&
        clear * kinematics_bounds(workspace->kinematics, index, ball->time).angle[0] < 1) {
        return false;
    }
    search_stop_at(search, clear);
    return true;
}

void search_mirrors(search *search) {
    const world *world = search->workspace->world;
    for (int body = STILL_BODY; body <= world->lone_count; body++) {
        if (!keeps_clear_of_turning_body(search, body)) {
            search_body(search, body);
        }
    }
    for (int i = 0; i < world->lattice_count; i++) {
        search_lattice(search, &world->lattices[i]);
    }
    if (world->confined) {
        search_view(search, STILL_BODY);
        sweep path = path_in_view(search);
        search_index(search, world->confined, &path, 1 + world->unconfined_count, 1, visit_bodies);
    }
}

void search_shortlist(search *search, const wall_shortlist *shortlist) {
    for (int i = 0; i < shortlist->count; i++) {
        search_view(search, search->workspace->world->walls[shortlist->walls[i]].body);
        search_wall(search, shortlist->walls[i], 0);
    }
}

void search_slips(search *search) {
    for (int i = 0; i < constraint_count(search->ball); i++) {
        const wall *wall = search->ball->contacts->constraints[i].wall;
        if (wall->region < 0 && !acts_endless(search->workspace->world, wall) &&
            wall_has_ends(wall)) {
            search_view(search, wall->body);
            search_stop_past_ends(search, wall);
        }
    }
}
