// The search for mirrors, body by body. An index or a test of several lines at once says which of a
// body's walls are worth a step of their own.
#include "geometry/piece_gap.h"
#include "solvers/flight/look.h"

#include <limits.h>

// A sweep that meets more walls than this was too wide.
enum { MOST_VISITS = 6 };
enum { MOST_PIECES_KEPT = 64 };

#define MOST_SWEEP_BEND 0.05 // of a body: twice what a sweep's bounds may add to its width
#define SLAB_MARGIN 1e-3     // of a piece: a ball that is all but on its slab is still clear of it

static int first_quarter(const wall *walls, int index) {
    while (index > 0 && walls[index - 1].number == walls[index].number) {
        index--;
    }
    return index;
}

// A free point meets all four quarters as one wall. False if it lingers there.
static bool look_at_ellipse(look *look, int index) {
    search *search = look->search;
    const wall *walls = search->workspace->world->walls;
    if (!takes(search->workspace, FAST_MOVING_LINES) || search->ball->radius > 0 ||
        constraint_count(search->ball) > 0) {
        return false;
    }
    if (look->ellipse == &walls[first_quarter(walls, index)]) {
        return true;
    }
    gap g = ellipse_gap(&search->view, &walls[index]);
    if (!is_brisk(search, g)) {
        return false;
    }
    look->ellipse = &walls[first_quarter(walls, index)];
    safe_step step = step_for(search, seeing_grazes(search, g), look->clear);
    look_note(look, (wall_step){step.time, step.arrives, END_HITS}, (int)(look->ellipse - walls));
    return true;
}

// The ball cannot touch the wall before `entry`.
static inline void look_at_wall(look *look, int index, double entry) {
    search *search = look->search;
    const wall *wall = &search->workspace->world->walls[index];
    if (!is_followed(search->workspace, search->ball, wall) &&
        !(wall_is_elliptic(wall) && look_at_ellipse(look, index))) {
        wall_step step = step_to_wall(search, wall, look->clear);
        look_note(look, entry > step.time ? clear_for(entry) : step, index);
    }
}

typedef struct indexed_look {
    look *look;
    int first, stride; // item i stands for the walls or bodies from first + i stride
    int visits_left;
} indexed_look;

// A sweep widens as it goes. Once it meets many walls, a new one is cheaper.
static bool stops_at_many(indexed_look *indexed, double entry) {
    bool stops = --indexed->visits_left < 0 && entry > 0;
    if (stops) {
        look_note(indexed->look, clear_for(entry), -1);
    }
    return stops;
}

static double visit_wall(void *context, int item, double entry, double limit) {
    (void)limit;
    indexed_look *indexed = context;
    if (!stops_at_many(indexed, entry)) {
        look_at_wall(indexed->look, indexed->first + item, entry);
    }
    return indexed->look->clear;
}

// The ball's path in the body's own coordinates, y = p / scale. Leibniz's rule bounds its jerk.
static sweep path_in_view(const search *search, double limit) {
    const body_view *view = &search->view;
    const double *s = view->most_scale;
    double inverse = 1 / view->scale;
    vec2 start = times(inverse, view->position);
    vec2 velocity = times(inverse, add_times(view->velocity, -view->scale_rate, start));
    vec2 stretching = add_times(times(2 * view->scale_rate, velocity), view->scale_accel, start);
    double most_inverse =
        s[0] > 0 ? 1 / greater(view->scale - s[0] * limit, 0.5 * view->scale) : inverse;
    double y0 = most_inverse * view->most_distance;
    double y1 = most_inverse * (view->most_speed + s[0] * y0);
    double y2 = most_inverse * (view->most_accel + 2 * s[0] * y1 + s[1] * y0);
    double y3 = most_inverse * (view->most_jerk + 3 * (s[0] * y2 + s[1] * y1) + s[2] * y0);
    return (sweep){
        .start = start,
        .velocity = velocity,
        .accel = times(inverse, sub(view->accel, stretching)),
        .pad = times((view->radius + 2 * search->length_tolerance) * most_inverse, (vec2){1, 1}),
        .bend = y3 * limit * (1.0 / 3)};
}

static void look_in_index(look *look, const box_index *index, const sweep *path, int first,
                          int stride, index_visitor *visit) {
    bool widens = path->spread > 0 || path->bend > 0;
    indexed_look indexed = {look, first, stride, widens ? MOST_VISITS : INT_MAX};
    look_note(look, clear_for(index_sweep(index, path, look->clear, visit, &indexed)), -1);
}

// The walls of a body that no index holds. Those that are timed together come first.
typedef struct body_walls {
    const body *body;
    line_list lines;
    int first, count;
    int numbers[MOST_LINES]; // from `first`, if there are slabs
    slab slabs[MOST_LINES];
    // If its curve deforms, until when in the flight each piece is known to be clear.
    int kept_count;
    double clear_until[MOST_PIECES_KEPT];
} body_walls;

// A ball that is behind the piece's chord always gets a step of its own.
static inline slab slab_about(const wall *piece) {
    vec2 normal = left_of(unit(sub(piece->to, piece->from)));
    double height = curve_bulges(piece) ? piece->piece->height : 0;
    height += SLAB_MARGIN * piece->piece->length;
    return (slab){normal, dot(normal, piece->from) + norm(piece->turn) * height, INFINITY};
}

static void list_slabs(const search *search, body_walls *walls) {
    const world *world = search->workspace->world;
    double zone = touching_zone(search->length_tolerance, search->ball->radius);
    int last = walls->count;
    walls->lines.slabs = walls->slabs;
    for (int i = 0; i < walls->count; i++) {
        const wall *wall = &world->walls[walls->first + i];
        if (wall_is_straight(wall)) {
            walls->numbers[walls->lines.count] = i;
            walls->slabs[walls->lines.count++] =
                (slab){wall->normal, wall->offset, acts_endless(world, wall) ? INFINITY : zone};
        } else if (wall->kind == WALL_CURVE && !curve_deforms(wall) &&
                   !(wall_is_elliptic(wall) && search->ball->radius == 0)) {
            walls->numbers[walls->lines.count] = i;
            walls->slabs[walls->lines.count++] = slab_about(wall);
        } else {
            walls->numbers[--last] = i;
        }
    }
}

static ALWAYS_INLINE void list_walls(const search *search, const body *body, body_walls *walls) {
    const world *world = search->workspace->world;
    walls->body = body;
    walls->first = body->first_wall + body->watched_count;
    walls->count = body->endless_count + (body->index ? 0 : body->finite_count);
    walls->kept_count = 0;
    open_line_list(&walls->lines, search, &world->walls[walls->first]);
    if (!takes(search->workspace, FAST_MOVING_LINES) || constraint_count(search->ball) > 0 ||
        walls->count < 3 || walls->count > MOST_LINES) {
        return;
    }
    if (acts_endless(world, &walls->lines.walls[walls->count - 1])) {
        walls->lines.count = walls->count;
    } else {
        list_slabs(search, walls);
    }
}

static inline int listed_wall(const body_walls *walls, int i) {
    return walls->first + (walls->lines.slabs ? walls->numbers[i] : i);
}

// Where a line has no ends to watch, its time is as good as its step.
static ALWAYS_INLINE void look_at_lines(look *look, const body_walls *walls) {
    search *search = look->search;
    const world *world = search->workspace->world;
    double horizon = line_horizon(look, walls->body);
    line_times times;
    time_lines(&walls->lines, &search->view, horizon, &times);
    if (times.first >= horizon) {
        look_note(look, clear_for(horizon), -1);
        return;
    }
    int index = listed_wall(walls, times.nearest);
    const wall *wall = &world->walls[index];
    if (times.first > 0 && acts_endless(world, wall) &&
        !is_followed(search->workspace, search->ball, wall)) {
        gap g = line_gap(&search->view, wall->normal, wall->offset, search->view.radius);
        safe_step step = step_to_nearest(g, &times, horizon, mirror_resolution(search));
        look_note(look, (wall_step){step.time, step.arrives, END_NEARS}, index);
    } else {
        look_at_wall(look, index, 0);
    }
    look_note(look, clear_for(horizon), -1);
    if (!walls->lines.slabs && times.second > look->step.time) {
        look->clear = lesser(times.second, look->clear);
    }
    for (int i = 0; times.second < look->clear && i < walls->lines.count; i++) {
        if (times.each[i] >= look->clear || i == times.nearest) {
            continue;
        }
        index = listed_wall(walls, i);
        if (times.each[i] > look->step.time && acts_endless(world, &world->walls[index])) {
            look->clear = times.each[i];
        } else {
            look_at_wall(look, index, 0);
        }
    }
}

// A piece of a curve that deforms is costly to place, so what a look finds for it serves later ones
// too, unless it would end the step. Those that have run out go first.
static void look_at_pieces(look *look, body_walls *walls) {
    search *search = look->search;
    for (; walls->kept_count < walls->count; walls->kept_count++) {
        walls->clear_until[walls->kept_count] = 0;
    }
    bool is_seen[MOST_PIECES_KEPT] = {false};
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < walls->count; i++) {
            const wall *wall = &search->workspace->world->walls[walls->first + i];
            wall_step step = clear_for(walls->clear_until[i] - search->ahead);
            if (is_seen[i] || (round == 0 && step.time > 1e-3 * look->clear) ||
                is_followed(search->workspace, search->ball, wall)) {
                continue;
            }
            if (round == 0 || step.time < look->step.time) {
                step = step_to_wall(search, wall, search->view.horizon);
                walls->clear_until[i] = search->ahead + lesser(step.time, search->view.horizon);
            }
            is_seen[i] = true;
            look_note(look, step, walls->first + i);
        }
    }
}

static ALWAYS_INLINE void look_at_walls(look *look, void *context) {
    body_walls *walls = context;
    const body *body = walls->body;
    if (look->search->view.deformation && look->reach > 1 && walls->count <= MOST_PIECES_KEPT) {
        look_at_pieces(look, walls);
        return;
    }
    look->ellipse = NULL;
    if (walls->lines.count > 0) {
        look_at_lines(look, walls);
    }
    for (int i = walls->lines.count; i < walls->count; i++) {
        look_at_wall(look, listed_wall(walls, i), 0);
    }
    if (body->index) {
        sweep path = path_in_view(look->search, look->clear);
        // The sweep widens in proportion to its limit, from its very start.
        double limit = look->clear;
        for (double size = box_longer_side(body->bounds);
             path.bend * limit * limit > MOST_SWEEP_BEND * size;) {
            path.bend *= 0.75;
            limit *= 0.75;
        }
        look_note(look, clear_for(limit), -1);
        look_in_index(look, body->index, &path, walls->first + walls->count, 1, visit_wall);
    }
}

static ALWAYS_INLINE wall_step close_in_on_wall(look *look, void *context, double *horizon) {
    (void)context;
    search *search = look->search;
    const wall *wall = &search->workspace->world->walls[look->wall];
    if (wall->kind == WALL_CURVE && look->step.ending == END_NEARS) {
        wall_step step = close_in_on_curve(search, wall, look->clear);
        return step.time < look->clear ? step : clear_for(look->clear);
    }
    gap g =
        wall->kind == WALL_CURVE ? ellipse_gap(&search->view, wall) : wall_gap(&search->view, wall);
    return close_in_on_gap(look, g, mirror_resolution(search), horizon);
}

static int quarter_met(search *search, int first, double ahead) {
    const ball_state *ball = search->ball;
    const wall *wall = &search->workspace->world->walls[first];
    vec2 place = ball_read(search->workspace, ball, ahead).position;
    const pose *pose =
        moving_pose_at(search->workspace, wall->body, instant_after(ball->time, ahead));
    return first + ellipse_quarter_at(wall, pose ? pose_to_body(pose, place) : place);
}

static inline void offer_look(const look *look) {
    search *search = look->search;
    const ball_state *ball = search->ball;
    const wall *walls = search->workspace->world->walls;
    wall_step step = look->step;
    int target = look->wall;
    if (step.arrives && step.ending == END_HITS && step.time < ball->flight.duration &&
        ball->radius == 0 && wall_is_elliptic(&walls[target])) {
        target = quarter_met(search, first_quarter(walls, target), step.time);
    }
    search_offer(search, (safe_step){step.time, step.arrives}, step.ending, target, 0);
}

static void look_once(search *search, int body, body_walls *walls) {
    look look = first_look(search, body);
    look_at_walls(&look, walls);
    offer_look(&look);
}

// Where every gap is a parabola there is nothing to bound. False if the ball lingers at a wall.
static inline bool meets_lines_exactly(search *search, int body, const body_walls *walls) {
    const ball_state *ball = search->ball;
    body_view view;
    view_move(&view, moving_pose_at(search->workspace, body, ball->time), ball->position,
              ball->velocity, ball->flight.accel);
    view.radius = ball->radius;
    view.most_jerk = view.most_scale[2] = 0;
    line_times times;
    time_lines(&walls->lines, &view, INFINITY, &times);
    if (times.first > 0) {
        search_offer(search, (safe_step){times.first, true}, END_NEARS,
                     walls->first + times.nearest, 0);
    }
    return times.first > 0;
}

// The ball cannot touch it before `entry`.
static void search_body(search *search, int index, double entry) {
    const ball_state *ball = search->ball;
    const body *body = &search->workspace->world->bodies[index];
    body_walls walls;
    list_walls(search, body, &walls);
    if (takes(search->workspace, FAST_ENDLESS_FLIGHTS) && walls.lines.count > 0 &&
        !ball->surfaces && !ball->contacts && meets_lines_exactly(search, index, &walls)) {
        return;
    }
    if (may_look_further(search->workspace, ball) &&
        !(ball->surfaces && ball->surfaces->passing.count > 0)) {
        look look = follow_body(search, index, entry, look_at_walls, close_in_on_wall, &walls);
        offer_look(&look);
    } else {
        look_once(search, index, &walls);
    }
}

static double visit_bodies(void *context, int item, double entry, double limit) {
    (void)limit;
    indexed_look *indexed = context;
    search *search = indexed->look->search;
    int count = stops_at_many(indexed, entry) ? 0 : indexed->stride;
    for (int i = 0; i < count; i++) {
        search_body(search, indexed->first + item * indexed->stride + i, entry);
    }
    return lesser(indexed->look->clear, search->ball->flight.duration);
}

// Each item of the index stands for `stride` bodies, which lie within its box plus `more`.
static void search_bodies(search *search, const box_index *index, extent more, int first,
                          int stride) {
    search_stop_at(search, more.span);
    look look = first_look(search, STILL_BODY);
    sweep path = path_in_view(search, look.clear);
    path.start = sub(path.start, box_middle(more.bounds));
    path.pad = add_times(path.pad, 0.5, box_size(more.bounds));
    path.spread = more.spread;
    look_in_index(&look, index, &path, first, stride, visit_bodies);
    search_stop_at(search, look.clear);
}

// A look at its walls sees only a radian ahead, however far off the ball is. This is how long the
// ball keeps clear of the circle that they turn in.
static double time_outside_turn(search *search, int index) {
    const workspace *workspace = search->workspace;
    const ball_state *ball = search->ball;
    const body *body = &workspace->world->bodies[index];
    if (!body->turns || body->edge >= 0 || body->endless_count > 0 ||
        workspace->world->plan.shapes[body->shape].is_room) {
        return 0;
    }
    extent reach = kinematics_extent(workspace->kinematics, index, 1, ball->time);
    vec2 arm = sub(ball->position, box_middle(reach.bounds));
    double size =
        norm(arm) - 0.5 * box_longer_side(reach.bounds) - ball->radius - search->length_tolerance;
    if (size <= 0) {
        return 0;
    }
    vec2 away = unit(arm);
    gap g = {size, dot(away, ball->velocity) - reach.spread, dot(away, ball->flight.accel),
             ball->flight.jerk};
    return lesser(step_for(search, g, ball->flight.duration).time, reach.span);
}

void search_mirrors(search *search) {
    const workspace *workspace = search->workspace;
    const world *world = workspace->world;
    const ball_state *ball = search->ball;
    for (int i = STILL_BODY; i <= world->lone_count; i++) {
        if (world->bodies[i].endless_count + world->bodies[i].finite_count == 0) {
            continue;
        }
        double entry = time_outside_turn(search, i);
        if (entry >= ball->flight.duration ||
            (entry > 0 &&
             entry * kinematics_bounds(workspace->kinematics, i, ball->time).angle[0] >= 1)) {
            search_stop_at(search, entry);
        } else {
            search_body(search, i, entry);
        }
    }
    // The ball can touch a copy only if the first copy's box, about the ball, holds that one's
    // shift.
    for (int i = 0; i < world->lattice_count; i++) {
        const moving_lattice *lattice = &world->lattices[i];
        search_bodies(search, lattice->copies,
                      kinematics_extent(workspace->kinematics, lattice->first_body,
                                        lattice->bodies_a_copy, ball->time),
                      lattice->first_body, lattice->bodies_a_copy);
    }
    if (world->confined) {
        search_bodies(search, world->confined, (extent){.span = INFINITY},
                      1 + world->unconfined_count, 1);
    }
}

void search_shortlist(search *search, const wall_shortlist *shortlist) {
    for (int i = 0; i < shortlist->count; i++) {
        look look = first_look(search, search->workspace->world->walls[shortlist->walls[i]].body);
        look_at_wall(&look, shortlist->walls[i], 0);
        offer_look(&look);
    }
}
