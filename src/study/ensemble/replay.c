// A member's orbit depends only on its number, so its bounces need not be kept: they are found
// again when a section wants them.
#include "base/progress.h"
#include "study/ensemble/ensemble.h"
enum { ORBIT_POINTS = 2000 }; // enough to trace an orbit

typedef struct replay {
    const ensemble *study;
    section_receiver *receive;
    void *context;
    int64_t member;
    int64_t quota;    // the bounces still wanted of this member
    int64_t given;    // in all
    int64_t expected; // in all
    double resume;    // the time of the last bounce given, and earlier ones are not given again
    double latest;
    swing_finder swings;
    carom_error *error;
    bool has_failed;
} replay;

static void pass_on(replay *self, carom_section_point point) {
    if (point.time > self->resume && self->quota > 0 && !self->has_failed) {
        point.member = self->member;
        self->has_failed = !self->receive(self->context, &point, self->error);
        self->latest = point.time;
        self->quota--;
        self->given++;
    }
}

static void pass_bounce_on(void *context, const carom_event *event) {
    if (event->is_bounce) {
        pass_on(context, bounce_point(event));
    }
}

static void pass_swings_on(void *context, const carom_flight *flight) {
    carom_section_point far[MOST_APSIDES];
    for (int i = 0, count = swing_points(&((replay *)context)->swings, flight, far); i < count;
         i++) {
        pass_on(context, far[i]);
    }
}

static bool wants_more(void *context, double time, carom_error *error) {
    (void)time;
    replay *self = context;
    double done = lesser((double)self->given / (double)self->expected, 1);
    self->has_failed =
        self->has_failed || !tell_progress(&self->study->options->progress, "section", done, error);
    return !self->has_failed && self->quota > 0;
}

// Says whether the ball got as far as it had to.
static bool follow(replay *self, batch *alone, const start *origin) {
    alone->count = 1;
    alone->members[0] = self->member;
    alone->place(alone, 0,
                 (phase_point){alone->plan.scene->start, origin->position, origin->velocity});
    alone->until[0] = self->study->time;
    (void)batch_run(alone, wants_more, self, self->error);
    return !alone->has_failed[0];
}

// If not every bounce fits, the members share the points, but each keeps enough to show its orbit.
bool ensemble_section(const ensemble *study, int64_t most, section_receiver *receive, void *context,
                      carom_error *error) {
    bool is_bound = study->starts.is_bound;
    int64_t share = most / study->options->count;
    int64_t each = study->total.bounces <= most && !is_bound ? most
                   : share > ORBIT_POINTS                    ? share
                                                             : ORBIT_POINTS;
    most = most < study->total.bounces || study->total.failed || is_bound ? most
                                                                          : study->total.bounces;
    replay self = {
        .study = study, .receive = receive, .context = context, .expected = most, .error = error};
    carom_observer observer = {.context = &self,
                               .on_event = is_bound ? NULL : pass_bounce_on,
                               .on_flight = is_bound ? pass_swings_on : NULL};
    batch_plan plan = study->motion;
    plan.observer = &observer;
    plan.exponent_count = 0;
    plan.lanes = is_bound ? CAROM_LANES_OFF : plan.lanes; // lanes tell of no flights
    batch *first_choice = batch_create(&plan, error);
    plan.lanes = CAROM_LANES_OFF;
    batch *fallback = batch_create(&plan, error);
    free_region free_space;
    self.has_failed = !start_region_open(&study->starts, &free_space, error) || !first_choice ||
                      !fallback ||
                      (is_bound && !swing_finder_open(&self.swings, plan.scene, error));
    for (; !self.has_failed && self.given < most && self.member < study->options->count;
         self.member++) {
        start origin;
        self.has_failed = !start_draw(&study->starts, &free_space, self.member, &origin, error);
        self.quota = each < most - self.given ? each : most - self.given;
        self.resume = self.latest = -INFINITY;
        if (!self.has_failed && !follow(&self, first_choice, &origin) &&
            first_choice->plan.lanes != CAROM_LANES_OFF) {
            self.resume = self.latest;
            (void)follow(&self, fallback, &origin);
        }
    }
    start_region_close(&free_space);
    swing_finder_close(&self.swings);
    batch_destroy(fallback);
    batch_destroy(first_choice);
    return !self.has_failed;
}
