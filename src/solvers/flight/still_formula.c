#include "solvers/flight/still_formula.h"

#include "solvers/flight/borders.h"
#include "solvers/flight/soft.h"

// The function slope.p + level.
typedef struct linear {
    vec2 slope;
    double level;
} linear;

// The pairs of borders come first, and then each term's value.
static border_pair *borders_of(const active_set *active_set) {
    return active_set->lines;
}

static int pair_count(const active_set *active_set) {
    return (active_set->formula.term_count + 1) / 2;
}

size_t lines_size(size_t term_count) {
    return (term_count + 1) / 2 * sizeof(border_pair) + term_count * sizeof(linear);
}

static linear scaled(double factor, linear a) {
    return (linear){times(factor, a.slope), factor * a.level};
}

static linear plus_times(linear a, double factor, linear b) {
    return (linear){add_times(a.slope, factor, b.slope), a.level + factor * b.level};
}

void renew_lines(const workspace *workspace, active_set *active_set, int i) {
    linear *values = (linear *)(borders_of(active_set) + pair_count(active_set));
    term t = active_set->formula.terms[i];
    border_pair *pair = &borders_of(active_set)[i / 2];
    double deep = active_set->is_deep[i];
    linear border;
    if (t.kind == TERM_SUM) {
        values[i] = plus_times(values[t.first], 1, values[t.second]);
        return;
    }
    if (t.kind == TERM_WALL) {
        const wall *wall = wall_of_set(workspace, active_set, t.first);
        linear gap = {wall->normal, -wall->offset - active_set->radius};
        values[i] = scaled(-deep, gap);
        border = scaled(1 - 2 * deep, gap);
        pair->wall[i & 1] = active_set->formula.walls[t.first];
    } else {
        int taken = active_set->takes_second[i] ? t.second : t.first;
        values[i] = scaled(deep, values[taken]);
        // A quarter of it has about the rounding of one wall.
        border =
            scaled(0.25 * deep, plus_times(values[t.first + t.second - taken], -1, values[taken]));
        pair->wall[i & 1] = -2;
    }
    pair->x[i & 1] = border.slope.x;
    pair->y[i & 1] = border.slope.y;
    pair->level[i & 1] = border.level;
}

static meeting next_border(active_set *active_set, const parabolic_flight *flight, double limit) {
    const border_pair *borders = borders_of(active_set);
    double span = lesser(active_set->look_ahead, limit);
    meeting first = first_border_crossed(borders, pair_count(active_set), flight, span);
    if (first.time > span && span < limit) {
        span = lesser(2 * first.time, limit);
        first = first_border_crossed(borders, pair_count(active_set), flight, span);
    }
    if (first.time < limit) {
        active_set->look_ahead += 0.125 * (3 * first.time - active_set->look_ahead);
    }
    return first;
}

// Whether nothing but this search can end the flight, so that flags may be set ahead of time.
static bool decides_alone(const search *search, const active_set *active_set) {
    const carom_scene *scene = search->workspace->scene;
    return follows_every_wall(search->workspace, search->ball) && active_set->reach == 0 &&
           field_is_uniform(&scene->field) && !scene_has_collisions(scene) &&
           scene->solver != SOLVER_RELAX;
}

void search_still_formula(search *search, active_set *active_set, int index) {
    enum { MOST_PASSED = 64 }; // a ball that gets nowhere must come back to be told so
    workspace *workspace = search->workspace;
    const ball_state *ball = search->ball;
    const wall *crossed = ball->contacts->just_crossed;
    parabolic_flight flight = {ball->position,
                               ball->velocity,
                               ball->flight.accel,
                               .rate_noise = rate_noise(workspace, taxicab(ball->velocity)),
                               .accel_noise = accel_noise(ball->flight.accel),
                               .just_crossed =
                                   crossed ? (int)(crossed - workspace->world->walls) : -1};
    int passes = decides_alone(search, active_set) ? MOST_PASSED : 0;
    for (double time = 0;; passes--) {
        meeting next = next_border(active_set, &flight, ball->flight.duration - time);
        term t = active_set->formula.terms[next.wall];
        bool is_wall = t.kind == TERM_WALL;
        time += next.time;
        if (passes == 0 || time >= ball->flight.duration ||
            !soft_pass(workspace, active_set, next.wall)) {
            search_offer(search, (safe_step){time, true}, is_wall ? END_CROSSES : END_SWITCHES,
                         index, is_wall ? t.first : next.wall);
            return;
        }
        flight.position = parabola_at(ball->position, ball->velocity, flight.accel, time);
        flight.velocity = add_times(ball->velocity, time, flight.accel);
        flight.just_crossed = time > 0 ? -1 : flight.just_crossed;
    }
}
