#include "solvers/flight/moving_lines.h"

#include "solvers/flight/look.h"

typedef struct soft_lines {
    line_list list;
    const body *body;
    double resolution;
    bool lingers; // at a wall, where the ball may have to rest
} soft_lines;

static ALWAYS_INLINE gap gap_to(const line_list *list, const body_view *view, int i) {
    const wall *wall = &list->walls[list->numbers[i]];
    gap g = line_gap(view, wall->normal, wall->offset, view->radius);
    g.size = list->numbers[i] == list->just_crossed ? 0 : g.size;
    return list->is_inside[i] ? gap_negated(g) : g;
}

static ALWAYS_INLINE void look_at_lines(look *look, void *walls) {
    soft_lines *lines = walls;
    const body_view *view = &look->search->view;
    double horizon = line_horizon(look, lines->body);
    line_times times;
    lines->list.just_crossed = look->search->ahead > 0 ? -1 : lines->list.just_crossed;
    time_lines(&lines->list, view, horizon, &times);
    lines->lingers = times.first == 0 && look->search->ahead == 0;
    look->clear = lesser(times.second, horizon);
    safe_step step = {lesser(times.first, horizon), false};
    if (times.first > 0 && times.first < look->clear) {
        step = step_to_nearest(gap_to(&lines->list, view, times.nearest), &times, look->clear,
                               lines->resolution);
    }
    look->step = (wall_step){step.time, step.arrives, END_NEARS};
    look->wall = times.nearest;
    lines->list.just_crossed = -1;
}

static ALWAYS_INLINE wall_step close_in_on_line(look *look, void *walls, double *horizon) {
    const soft_lines *lines = walls;
    return close_in_on_gap(look, gap_to(&lines->list, &look->search->view, look->wall),
                           lines->resolution, horizon);
}

bool search_soft_lines(search *search, const active_set *active_set, int index, double resolution) {
    const workspace *workspace = search->workspace;
    const ball_state *ball = search->ball;
    const wall *walls = workspace->world->walls;
    const formula *formula = &active_set->formula;
    const wall *first = &walls[formula->walls[0]];
    if (!takes(workspace, FAST_MOVING_LINES) || !active_set->region->is_plain_sum ||
        active_set->region->deforms || !wall_is_straight(first) ||
        formula->wall_count > MOST_LINES || constraint_count(ball) > 0) {
        return false;
    }
    soft_lines lines;
    lines.body = &workspace->world->bodies[first->body];
    lines.resolution = resolution;
    lines.lingers = false;
    open_line_list(&lines.list, search, walls);
    lines.list.count = formula->wall_count;
    lines.list.numbers = formula->walls;
    lines.list.is_inside = active_set->is_inside;
    lines.list.just_crossed =
        ball->contacts->just_crossed ? (int)(ball->contacts->just_crossed - walls) : -1;
    look look;
    if (may_look_further(workspace, ball)) {
        look = follow_body(search, first->body, 0, look_at_lines, close_in_on_line, &lines);
    } else {
        look = first_look(search, first->body);
        look_at_lines(&look, &lines);
    }
    if (!lines.lingers) {
        search_offer(search, (safe_step){look.step.time, look.step.arrives}, END_CROSSES, index,
                     look.wall);
    }
    return !lines.lingers;
}
