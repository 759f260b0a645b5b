// Planning flights and finding events. Each ball has one event in the queue: it leaves its cell,
// ends its flight or meets its partner.
#include "base/inlining.h"
#include "physics/ledger.h"
#include "solvers/discs/system.h"
#include "solvers/flight/pressure.h"

enum {
    WORTHWHILE_STAY = 2, // in mean flights; a shorter coast would too often end before a collision
    SAFE_WAIT = 16,
    SIGHT = 3, // in mean flights
    // In radii or free paths. A wider circle would take in too many walls to measure.
    WIDEST_SAFE_RADIUS = 32,
};

static ALWAYS_INLINE double axis_exit(double range, double position, double velocity, double accel,
                                      double doubt) {
    if (fabs(accel) + doubt == 0) {
        return (copysign(range, velocity) - position) / velocity;
    }
    return lesser(closing_time(greater(range + position, 0), velocity, accel - doubt),
                  closing_time(greater(range - position, 0), -velocity, -accel - doubt));
}

// A time for which the ball stays in its cell, given an acceleration that is known to within
// `doubt`.
static ALWAYS_INLINE double time_in_cell(const disc_system *system, const disc *self,
                                         motion present, vec2 accel, double doubt) {
    const grid *grid = &system->grid;
    present = seen_from_grid(system, system->run.now, present);
    vec2 at = sub(present.position, grid_cell_center(grid, self));
    vec2 velocity = present.velocity;
    double range = grid_cell_range(grid, self);
    accel = sub(accel, system->frame.accel);
    return greater(lesser(axis_exit(range, at.x, velocity.x, accel.x, doubt),
                          axis_exit(range, at.y, velocity.y, accel.y, doubt)),
                   0);
}

// How long a list of neighbours holds, for want of a grid.
static double time_in_tree(const disc_system *system) {
    const tree_search *search = &system->tree_search;
    return search->is_on ? search->span - instant_since(system->run.now, search->tree.start)
                         : INFINITY;
}

size_t system_neighbours(disc_system *system, int ball, int *found) {
    if (system->has_grid) {
        return grid_neighbours(&system->grid, ball, found);
    }
    if (system->tree_search.is_on) {
        const ball_state *state = &system->discs[ball].state;
        double from = instant_since(system->run.now, system->tree_search.tree.start);
        double rest = state->flight.duration - instant_since(system->run.now, state->time);
        double to = lesser(system->tree_search.span, from + rest);
        return phase_tree_neighbours(&system->tree_search.tree, ball, from, to, found);
    }
    size_t count = 0;
    for (size_t i = 0; i < system->count; i++) {
        found[count] = (int)i;
        count += system->discs[i].radius + system->discs[ball].radius > 0;
    }
    return count;
}

// Starts a search as if the ball flew freely. Only the tree needs its flight planned.
static ALWAYS_INLINE void look_out(disc_system *system, int ball, motion present,
                                   pair_search *search) {
    const disc *self = &system->discs[ball];
    vec2 gravity = system->rules.gravity;
    double stay =
        system->has_grid ? time_in_cell(system, self, present, gravity, 0) : time_in_tree(system);
    search->ball = (ball_snapshot){system->run.now, present, self->radius, gravity, stay};
    search->shift = (vec2){0, 0};
    search->count = system_neighbours(system, ball, search->candidates);
    filter_candidates(&system->rules, self, search);
}

// Finds and queues the ball's next event.
static void schedule(disc_system *system, int ball, pair_search *search) {
    disc *self = &system->discs[ball];
    const ball_state *state = &self->state;
    const flight *flight = &state->flight;
    double stay = search->ball.horizon;
    if (self->is_forced && system->has_grid) {
        double doubt = flight->jerk > 0 ? flight->jerk * flight->duration : 0;
        stay = time_in_cell(system, self, search->ball.motion, flight->accel, doubt);
    }
    double flown = instant_since(system->run.now, state->time);
    double rest = flight->duration - flown;
    disc_event pause = LEAVES_CELL;
    if (flight->jerk > 0) {
        // Following a curved flight is dear, and wasted beyond the next collision.
        double sight = SIGHT * (self->free_time + flown + system->run.mean_flight) + 1e-4 * rest;
        pause = sight < stay ? LOOKS_AGAIN : pause;
        stay = lesser(sight, stay);
    }
    search->ball.horizon = lesser(stay, rest);
    bool meets = find_partner(&system->rules, self, search);
    if (self->is_by_glued_edge) {
        meets = find_partner_across(system, self, search, meets);
    }
    if (!meets && stay < rest) {
        self->next = (uint8_t)pause;
        self->due = instant_after(system->run.now, stay);
    } else if (!meets) {
        self->next = ENDS_FLIGHT;
        self->due =
            isinf(rest) ? instant_at(INFINITY) : instant_after(state->time, flight->duration);
    }
    if (instant_since(self->due, system->run.now) < 0) {
        self->due = system->run.now; // rounding must not turn the clock back
    }
    queue_update(&system->queue, ball);
    if (system->prefetches && system->has_grid) {
        prefetch_events(&system->prefetcher, &system->queue, &system->grid, ball);
    }
}

static void retire(disc_system *system, int ball) {
    disc *self = &system->discs[ball];
    if (system->has_grid) {
        grid_remove(&system->grid, ball);
    }
    self->next = ENDS_FLIGHT;
    self->due = instant_at(INFINITY);
    queue_update(&system->queue, ball);
}

void system_search(disc_system *system, int ball) {
    if (system->discs[ball].state.is_out) {
        retire(system, ball);
        return;
    }
    if (scene_is_periodic(system->scene)) {
        note_glued_edges(system, &system->discs[ball]);
    }
    pair_search search;
    search.candidates = system->candidates;
    look_out(system, ball, motion_now(system, &system->discs[ball]), &search);
    schedule(system, ball, &search);
}

static motion at_start(const disc *ball) {
    return (motion){ball->state.position, ball->state.velocity};
}

static void note_new_flight(disc_system *system, disc *self, bool is_forced) {
    system->rules.forced_count += is_forced - self->is_forced;
    self->is_forced = is_forced;
    self->stamp++;
    if (system->tree_search.is_on) {
        phase_tree_note_flight(&system->tree_search.tree, self->state.number);
    }
}

void system_plan(disc_system *system, disc *self) {
    const flight *flight = &self->state.flight;
    ball_plan(system->workspace, &self->state);
    vec2 gravity = system->rules.gravity;
    note_new_flight(system, self,
                    !self->state.is_out && (flight->jerk != 0 || flight->accel.x != gravity.x ||
                                            flight->accel.y != gravity.y));
}

// A point has to see when it leaves the part of a soft room that it knows.
static bool may_coast(const disc_system *system, const ball_state *state) {
    return system->has_plain_walls &&
           (state->radius > 0 || system->scene->world->region_count == 0) &&
           (!state->contacts || ball_is_free(state));
}

// Plans a flight without a search for walls, if the next collision is likely to come first.
static bool coast(disc_system *system, disc *self) {
    ball_state *state = &self->state;
    if (system->count <= FEW_BALLS || !may_coast(system, state)) {
        return false;
    }
    if (self->safe_wait > 0) {
        self->safe_wait--;
        return false;
    }
    double worthwhile = WORTHWHILE_STAY * system->run.mean_flight;
    double stay = time_in_safe_circle(&self->safe, state, system->gravity);
    if (stay <= worthwhile) {
        double needed = greater(self->radius, norm(state->velocity) * system->run.mean_flight);
        double widest = lesser(2 * self->safe.radius + 4 * needed, WIDEST_SAFE_RADIUS * needed);
        self->safe = find_safe_circle(system->scene->world, system->kinematics, state, widest);
        stay = time_in_safe_circle(&self->safe, state, system->gravity);
        if (stay <= worthwhile) {
            self->safe_wait = SAFE_WAIT;
            return false;
        }
    }
    ball_coast(state, system->rules.gravity, stay);
    note_new_flight(system, self, false);
    return true;
}

// The search for a turning wall looks only part of a turn ahead, however far off the ball is.
static bool escape(disc_system *system, disc *self) {
    ball_state *state = &self->state;
    if (!has_escaped(&system->walls, state, system->rules.gravity) || !may_coast(system, state)) {
        return false;
    }
    ball_coast(state, system->rules.gravity, INFINITY);
    note_new_flight(system, self, false);
    return true;
}

bool system_end_flight(disc_system *system, int ball, carom_error *error) {
    disc *self = &system->discs[ball];
    self->free_time += self->state.flight.duration;
    if (!ball_finish(system->workspace, &self->state, error)) {
        return false;
    }
    if (system->has_grid && self->state.last_mirror < 0 && scene_is_periodic(system->scene)) {
        system_change_cell(system, ball); // it may have gone round
    }
    if (self->state.is_out || !escape(system, self)) {
        system_plan(system, self);
    }
    system_search(system, ball);
    return true;
}

// The next flights start at the very same instant, so that contacts that are simultaneous stay so.
void system_cut(disc_system *system, disc *self) {
    double flown = ball_flown(&self->state, system->run.now);
    system->run.mean_flight += (flown - system->run.mean_flight) / 256;
    ball_state *state = &self->state;
    if (!system->has_plain_walls || state->contacts || system->control->observer.on_flight) {
        ball_cut(system->workspace, state, flown);
    } else {
        if (scene_is_periodic(system->scene)) {
            state->push += virial_of_parabola(state, state->flight.accel, flown);
        }
        motion end = fly(state, state->flight.accel, flown);
        state->position = end.position;
        state->velocity = end.velocity;
        double kinetic = kinetic_energy(state->mass, end.velocity);
        system->run.totals.peak_kinetic = greater(system->run.totals.peak_kinetic, kinetic);
    }
    state->time = system->run.now;
    state->stalls = 0; // between a wall and another ball, it is for crush.c to judge
    self->free_time += flown;
}

static void plan_both(disc_system *system, disc *a, disc *b) {
    if (!coast(system, a)) {
        system_plan(system, a);
    }
    if (!coast(system, b)) {
        system_plan(system, b);
    }
}

// The searches overlap with the planning.
void system_set_off(disc_system *system, int first, int second) {
    disc *a = &system->discs[first];
    disc *b = &system->discs[second];
    pair_search searches[2];
    searches[0].candidates = system->candidates;
    searches[1].candidates = system->other_candidates;
    if (system->tree_search.is_on) {
        plan_both(system, a, b);
    }
    look_out(system, first, at_start(a), &searches[0]);
    look_out(system, second, at_start(b), &searches[1]);
    if (!system->tree_search.is_on) {
        plan_both(system, a, b);
    }
    schedule(system, first, &searches[0]);
    schedule(system, second, &searches[1]);
}
