// Each ball has one event in the queue: it leaves its cell, ends its flight or meets its partner. A
// partner may be knocked off course first. The ball finds that out when the meeting is due, and
// looks again.
#include "base/error.h"
#include "base/inlining.h"
#include "solvers/discs/ties.h"

enum {
    // Only balls that were placed so touch at one instant, and chaos soon undoes that.
    ORDERLY_COLLISIONS = 1024,
    WORTHWHILE_STAY = 2, // in mean flights; a shorter coast would too often end before a collision
    HAVEN_WAIT = 16,
    SIGHT = 3, // in mean flights
    WIDEST_HAVEN =
        32, // in radii or free paths; a wider one would take in too many walls to measure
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
static ALWAYS_INLINE double time_in_cell(const crowd *crowd, const disc *self, motion present,
                                         vec2 accel, double doubt) {
    const grid *grid = &crowd->grid;
    present = seen_from_grid(crowd, present);
    vec2 at = sub(present.position, grid_cell_center(grid, self));
    vec2 velocity = present.velocity;
    double range = grid_cell_range(grid, self);
    accel = sub(accel, crowd->frame.accel);
    return greater(lesser(axis_exit(range, at.x, velocity.x, accel.x, doubt),
                          axis_exit(range, at.y, velocity.y, accel.y, doubt)),
                   0);
}

// How long a list of neighbours holds, for want of a grid.
static double time_in_lull(const crowd *crowd) {
    const lull *lull = &crowd->lull;
    return lull->is_on ? lull->span - instant_since(crowd->now, lull->tree.start) : INFINITY;
}

size_t crowd_neighbours(crowd *crowd, int ball, int *found) {
    if (crowd->has_grid) {
        return grid_neighbours(&crowd->grid, ball, found);
    }
    if (crowd->lull.is_on) {
        const ball_state *state = &crowd->discs[ball].state;
        double from = instant_since(crowd->now, crowd->lull.tree.start);
        double rest = state->flight.duration - instant_since(crowd->now, state->time);
        double to = lesser(crowd->lull.span, from + rest);
        return bundles_neighbours(&crowd->lull.tree, ball, from, to, found);
    }
    size_t count = 0;
    for (size_t i = 0; i < crowd->count; i++) {
        found[count] = (int)i;
        count += crowd->discs[i].radius + crowd->discs[ball].radius > 0;
    }
    return count;
}

// Starts a search as if the ball flew freely. Except in a lull, its flight need not be planned yet.
static ALWAYS_INLINE void look_out(crowd *crowd, int ball, motion present, outlook *outlook) {
    const disc *self = &crowd->discs[ball];
    vec2 gravity = crowd->rules.gravity;
    double stay =
        crowd->has_grid ? time_in_cell(crowd, self, present, gravity, 0) : time_in_lull(crowd);
    outlook->ball = (sighting){crowd->now, present, self->radius, gravity, stay};
    outlook->count = crowd_neighbours(crowd, ball, outlook->candidates);
    sift(&crowd->rules, self, outlook);
}

// Finds and queues the ball's next event.
static void schedule(crowd *crowd, int ball, outlook *outlook) {
    disc *self = &crowd->discs[ball];
    const ball_state *state = &self->state;
    const flight *flight = &state->flight;
    double stay = outlook->ball.horizon;
    if (self->is_forced && crowd->has_grid) {
        double doubt = flight->jerk > 0 ? flight->jerk * flight->duration : 0;
        stay = time_in_cell(crowd, self, outlook->ball.motion, flight->accel, doubt);
    }
    double flown = instant_since(crowd->now, state->time);
    double rest = flight->duration - flown;
    happening pause = LEAVES_CELL;
    if (flight->jerk > 0) {
        // Following a curved flight is dear, and wasted beyond the next collision.
        double sight = SIGHT * (self->free_time + flown + crowd->mean_flight) + 1e-4 * rest;
        pause = sight < stay ? LOOKS_AGAIN : pause;
        stay = lesser(sight, stay);
    }
    outlook->ball.horizon = lesser(stay, rest);
    if (find_partner(&crowd->rules, self, outlook)) {
        self->next = MEETS_PARTNER;
    } else if (stay < rest) {
        self->next = (uint8_t)pause;
        self->due = instant_after(crowd->now, stay);
    } else {
        self->next = ENDS_FLIGHT;
        self->due =
            isinf(rest) ? instant_at(INFINITY) : instant_after(state->time, state->flight.duration);
    }
    if (instant_since(self->due, crowd->now) < 0) {
        self->due = crowd->now; // rounding must not turn the clock back
    }
    queue_update(&crowd->queue, ball);
    if (crowd->is_scouted && crowd->has_grid) {
        scout_ahead(&crowd->scout, &crowd->queue, &crowd->grid, ball);
    }
}

static void search(crowd *crowd, int ball, motion present) {
    outlook outlook;
    outlook.candidates = crowd->candidates;
    look_out(crowd, ball, present, &outlook);
    schedule(crowd, ball, &outlook);
}

static motion at_start(const disc *ball) {
    return (motion){ball->state.position, ball->state.velocity};
}

// For a ball that has left its cell or lost its partner.
static void look_around(crowd *crowd, int ball) {
    motion present = motion_now(crowd, &crowd->discs[ball]);
    if (crowd->discs[ball].next == LEAVES_CELL) {
        grid_move(&crowd->grid, ball, seen_from_grid(crowd, present).position);
    }
    search(crowd, ball, present);
}

static void note_new_flight(crowd *crowd, disc *self, bool is_forced) {
    crowd->rules.forced_count += is_forced - self->is_forced;
    self->is_forced = is_forced;
    self->stamp++;
    if (crowd->lull.is_on) {
        bundles_note_flight(&crowd->lull.tree, self->state.number);
    }
}

static void plan(crowd *crowd, disc *self) {
    const flight *flight = &self->state.flight;
    ball_plan(crowd->workspace, &self->state);
    vec2 gravity = crowd->rules.gravity;
    note_new_flight(crowd, self,
                    flight->jerk != 0 || flight->accel.x != gravity.x ||
                        flight->accel.y != gravity.y);
}

// A point has to see when it leaves the part of a soft room that it knows.
static bool may_coast(const crowd *crowd, const ball_state *state) {
    return crowd->has_plain_walls &&
           (state->radius > 0 || crowd->scene->world->region_count == 0) &&
           (!state->contacts || ball_is_free(state));
}

// Plans a flight without a search for walls, if the next collision is likely to come first.
static bool coast(crowd *crowd, disc *self) {
    ball_state *state = &self->state;
    if (crowd->count <= FEW_BALLS || !may_coast(crowd, state)) {
        return false;
    }
    if (self->haven_wait > 0) {
        self->haven_wait--;
        return false;
    }
    double worthwhile = WORTHWHILE_STAY * crowd->mean_flight;
    double stay = haven_stay(&self->haven, state, crowd->gravity);
    if (stay <= worthwhile) {
        double needed = greater(self->radius, norm(state->velocity) * crowd->mean_flight);
        double widest = lesser(2 * self->haven.radius + 4 * needed, WIDEST_HAVEN * needed);
        self->haven = haven_find(crowd->scene->world, crowd->kinematics, state, widest);
        stay = haven_stay(&self->haven, state, crowd->gravity);
        if (stay <= worthwhile) {
            self->haven_wait = HAVEN_WAIT;
            return false;
        }
    }
    ball_coast(state, crowd->rules.gravity, stay);
    note_new_flight(crowd, self, false);
    return true;
}

// The search for a turning wall looks only part of a turn ahead, however far off the ball is.
static bool escape(crowd *crowd, disc *self) {
    ball_state *state = &self->state;
    if (!has_escaped(&crowd->walls, state, crowd->rules.gravity) || !may_coast(crowd, state)) {
        return false;
    }
    ball_coast(state, crowd->rules.gravity, INFINITY);
    note_new_flight(crowd, self, false);
    return true;
}

static bool end_flight(crowd *crowd, int ball, carom_error *error) {
    disc *self = &crowd->discs[ball];
    note_free_flight(self);
    const workspace_tally *tally = workspace_counts(crowd->workspace);
    int64_t bounces = tally->bounces;
    double lost = self->state.lost;
    if (!ball_finish(crowd->workspace, &self->state, error)) {
        return false;
    }
    crowd->law.lost += self->state.lost - lost;
    self->state.is_elastic &= tally->bounces == bounces; // the guard covers one bounce
    if (!escape(crowd, self)) {
        plan(crowd, self);
    }
    search(crowd, ball, at_start(self));
    return true;
}

// Both flights start at the very same instant, so that contacts that are simultaneous stay so.
static void cut_flight(crowd *crowd, disc *self) {
    double flown = ball_flown(&self->state, crowd->now);
    crowd->mean_flight += (flown - crowd->mean_flight) / 256;
    ball_state *state = &self->state;
    if (state->contacts || crowd->options->observer.on_flight) {
        ball_cut(crowd->workspace, state, flown);
    } else {
        motion end = fly(state, state->flight.accel, flown);
        state->position = end.position;
        state->velocity = end.velocity;
        double kinetic = 0.5 * state->mass * dot(end.velocity, end.velocity);
        crowd->peak_kinetic = greater(crowd->peak_kinetic, kinetic);
    }
    state->time = crowd->now;
    state->stalls = 0; // between a wall and another ball, it is for jam.c to judge
    self->free_time += flown;
}

static void announce(const crowd *crowd, const ball_state *self, const ball_state *other) {
    const carom_observer *observer = &crowd->options->observer;
    carom_event event = {.time = crowd->now.high,
                         .kind = CAROM_COLLIDE,
                         .ball = self->number,
                         .other = other->number,
                         .position = self->position,
                         .velocity = self->velocity};
    observer->on_event(observer->context, &event);
}

void crowd_look_around(crowd *crowd) {
    for (size_t i = 0; i < crowd->count; i++) {
        search(crowd, (int)i, motion_now(crowd, &crowd->discs[i]));
    }
    crowd->grid.restart_cost = crowd->grid.candidates;
    crowd->grid.cell_changes = crowd->grid.searches = crowd->grid.candidates = 0;
}

// What is left of the motion is the guard's own trembling, and is booked as lost.
static void put_to_rest(crowd *crowd) {
    for (size_t i = 0; i < crowd->count; i++) {
        disc *ball = &crowd->discs[i];
        ball_state *state = &ball->state;
        cut_flight(crowd, ball);
        state->lost += 0.5 * state->mass * dot(state->velocity, state->velocity);
        state->velocity = (vec2){0, 0};
        ball_coast(state, state->velocity, INFINITY);
        ball->due = instant_at(INFINITY);
        queue_update(&crowd->queue, (int)i);
    }
}

static void plan_both(crowd *crowd, disc *a, disc *b) {
    if (!coast(crowd, a)) {
        plan(crowd, a);
    }
    if (!coast(crowd, b)) {
        plan(crowd, b);
    }
}

// For two balls that have just collided. Their searches overlap with the planning.
static void set_off(crowd *crowd, int first, int second) {
    disc *a = &crowd->discs[first];
    disc *b = &crowd->discs[second];
    outlook outlooks[2];
    outlooks[0].candidates = crowd->candidates;
    outlooks[1].candidates = crowd->other_candidates;
    if (crowd->lull.is_on) {
        plan_both(crowd, a, b);
    }
    look_out(crowd, first, at_start(a), &outlooks[0]);
    look_out(crowd, second, at_start(b), &outlooks[1]);
    if (!crowd->lull.is_on) {
        plan_both(crowd, a, b);
    }
    schedule(crowd, first, &outlooks[0]);
    schedule(crowd, second, &outlooks[1]);
}

static bool meet(crowd *crowd, int first, int second, carom_error *error) {
    disc *a = &crowd->discs[first];
    disc *b = &crowd->discs[second];
    cut_flight(crowd, a);
    cut_flight(crowd, b);
    double free_path = collide(&crowd->rules, &crowd->law, a, b);
    crowd->collisions++;
    if (crowd->options->observer.on_event) {
        announce(crowd, &a->state, &b->state);
        announce(crowd, &b->state, &a->state);
    }
    set_off(crowd, first, second);
    return !jam_note(&crowd->jam, free_path) || crowd_check_for_jam(crowd, first, error);
}

static bool meet_together(crowd *crowd, const tie *tie, carom_error *error) {
    for (int i = 0; i < tie->ball_count; i++) {
        cut_flight(crowd, &crowd->discs[tie->balls[i]]);
    }
    double free_path = collide_together(&crowd->law, crowd->discs, tie);
    crowd->collisions += tie->count;
    for (int i = 0; i < tie->count && crowd->options->observer.on_event; i++) {
        const ball_state *a = &crowd->discs[tie->pairs[i].first].state;
        const ball_state *b = &crowd->discs[tie->pairs[i].second].state;
        announce(crowd, a, b);
        announce(crowd, b, a);
    }
    for (int i = 0; i < tie->ball_count; i++) {
        plan(crowd, &crowd->discs[tie->balls[i]]);
    }
    for (int i = 0; i < tie->ball_count; i++) {
        search(crowd, tie->balls[i], at_start(&crowd->discs[tie->balls[i]]));
    }
    return !jam_note(&crowd->jam, free_path) || crowd_check_for_jam(crowd, tie->balls[0], error);
}

// Another pair may go first. The event that is due then stays in the queue.
__attribute__((noinline)) static bool meet_in_order(crowd *crowd, int first, int second,
                                                    carom_error *error) {
    tie tie;
    find_tie(crowd, (ball_pair){first, second}, &tie);
    if (tie.count == 1) {
        return meet(crowd, tie.pairs[0].first, tie.pairs[0].second, error);
    }
    return meet_together(crowd, &tie, error);
}

static bool meet_partner(crowd *crowd, int ball, carom_error *error) {
    int other = crowd->discs[ball].partner;
    int first = ball < other ? ball : other;
    int second = ball + other - first;
    return crowd->collisions - crowd->last_tie < ORDERLY_COLLISIONS
               ? meet_in_order(crowd, first, second, error)
               : meet(crowd, first, second, error);
}

bool crowd_start(crowd *crowd, carom_error *error) {
    crowd->walls = range_of_walls(crowd->scene->world, crowd->kinematics);
    for (size_t i = 0; i < crowd->count; i++) {
        disc *ball = &crowd->discs[i];
        if (!ball_start(crowd->workspace, &ball->state, error)) {
            return false;
        }
        plan(crowd, ball);
    }
    if (crowd->has_grid && !crowd_open_grid(crowd)) {
        return out_of_memory(error);
    }
    crowd_take_census(crowd);
    crowd_look_around(crowd);
    return true;
}

bool crowd_handle(crowd *crowd, int ball, carom_error *error) {
    const disc *self = &crowd->discs[ball];
    crowd->now = self->due;
    if (crowd->lull.is_on && self->next == LEAVES_CELL) {
        return crowd_review_search(crowd, error); // the span is over
    }
    if (self->next <= LOOKS_AGAIN ||
        (self->next == MEETS_PARTNER && crowd->discs[self->partner].stamp != self->partner_stamp)) {
        look_around(crowd, ball);
    } else {
        if (--crowd->until_census == 0) {
            crowd_take_census(crowd);
        }
        if (--crowd->rest.until_look == 0 &&
            has_settled(&crowd->rest, &crowd->law, crowd->workspace, crowd->discs, crowd->now)) {
            put_to_rest(crowd);
            return true;
        }
        if (!(self->next == ENDS_FLIGHT ? end_flight(crowd, ball, error)
                                        : meet_partner(crowd, ball, error))) {
            return false;
        }
    }

    bool is_due = crowd->lull.is_on ? lull_is_due_for_review(&crowd->lull)
                                    : grid_is_due_for_review(&crowd->grid);
    return !is_due || crowd_review_search(crowd, error);
}
