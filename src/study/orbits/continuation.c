// Following an orbit as a key changes. A step counts only if it lands where the last one pointed,
// or if the step back returns to the same orbit, so a branch does not slip onto another. Steps are
// halved to find where one ends, and where its trace passes 2 or -2.
#include "base/error.h"
#include "study/orbits/orbits.h"
#include "study/share.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CHANGES = 64, MOST_STEPS = 2000 }; // the latter between two of the values

#define FORECAST_ERROR 0.2 // of the change that was foreseen

typedef struct branch {
    size_t point_count, change_count;
    carom_orbit_change changes[MOST_CHANGES];
    carom_orbit_point points[];
} branch;

// The orbit at one value.
typedef struct branch_point {
    double value;
    carom_scene *scene;
    return_map map;
    cycle loop;
} branch_point;

typedef struct branch_tracker {
    const orbit_study *study;
    branch_point here;
    // The orbit before the last step, in the units of the present scene, and the length of that
    // step.
    cycle before;
    double last_step;
    bool is_family;
    double trace; // the last that was not marginal, or else the first
    branch *found;
} branch_tracker;

static void branch_point_close(branch_point *point) {
    return_map_close(&point->map);
    carom_scene_destroy(point->scene);
}

// False also where the value gives no scene.
static bool branch_point_open(branch_point *point, const orbit_study *study, double value,
                              carom_error *error) {
    *point = (branch_point){.value = value, .scene = scene_at_value(study, value, error)};
    return point->scene && return_map_open(&point->map, point->scene, NULL, error);
}

// Each scene has units of its own.
static cycle in_units(cycle loop, const branch_point *from, const branch_point *to) {
    for (int i = 0; i < loop.count; i++) {
        carom_state node = state_of(from->scene, loop.nodes[i]);
        loop.nodes[i] = phase_of(to->scene, node.position, node.velocity);
    }
    return loop;
}

// The nodes of a family, and those at a bifurcation itself, are not pinned down.
static bool leads_back(branch_tracker *self, const branch_point *next, bool is_loose) {
    cycle back = in_units(next->loop, next, &self->here);
    return cycle_close(&self->here.map, &back, NULL) && same_period(&back, &self->here.loop) &&
           (is_loose || cycle_distance(&back, self->here.loop.nodes) < SAME_BRANCH);
}

// Closes the next orbit from the secant through the last two.
static bool continues(branch_tracker *self, branch_point *next, bool is_loose) {
    const cycle *now = &self->here.loop;
    double share = self->last_step != 0 && !self->is_family
                       ? (next->value - self->here.value) / self->last_step
                       : 0;
    cycle guess = *now;
    for (int i = 0; i < guess.count; i++) {
        guess.nodes[i] =
            phase_sum(now->nodes[i], share, phase_sum(now->nodes[i], -1, self->before.nodes[i]));
    }
    double move = cycle_distance(now, guess.nodes);
    double rise = share * (now->trace - self->before.trace);
    next->loop = guess = in_units(guess, &self->here, next);
    if (!cycle_close(&next->map, &next->loop, NULL) || next->loop.bounces != now->bounces) {
        return false;
    }
    double allowance = FORECAST_ERROR * (fabs(rise) + FORECAST_ERROR * fabs(fabs(now->trace) - 2));
    return (cycle_distance(&next->loop, guess.nodes) < FORECAST_ERROR * move &&
            fabs(next->loop.trace - now->trace - rise) < allowance) ||
           leads_back(self, next, is_loose);
}

static bool changes_kind(const branch_tracker *self, double trace) {
    carom_stability kind = stability_of(trace);
    return kind != CAROM_MARGINAL && (kind != stability_of(self->trace) ||
                                      (kind == CAROM_UNSTABLE && trace * self->trace < 0));
}

static void note_change(branch_tracker *self, carom_stability kind) {
    branch *found = self->found;
    if (found->change_count + (kind != CAROM_VANISHED) < MOST_CHANGES) {
        found->changes[found->change_count++] = (carom_orbit_change){
            self->here.value, kind, self->here.loop.period, self->here.loop.trace};
    }
}

// Takes the step, unless it fails or has a change in it that is still to be located.
static bool try_step(branch_tracker *self, double value, bool is_finest, bool is_first) {
    bool is_marginal = stability_of(self->here.loop.trace) == CAROM_MARGINAL;
    branch_point next;
    bool ok = branch_point_open(&next, self->study, value, NULL) &&
              continues(self, &next, is_marginal && (is_first || self->is_family)) &&
              (is_finest || is_marginal || !changes_kind(self, next.loop.trace));
    if (!ok) {
        branch_point_close(&next);
        return false;
    }
    carom_stability kind = stability_of(next.loop.trace);
    if (kind != CAROM_MARGINAL && kind != stability_of(self->trace)) {
        note_change(self, kind);
    }
    self->trace = kind == CAROM_MARGINAL ? self->trace : next.loop.trace;
    self->is_family = self->is_family && kind == CAROM_MARGINAL;
    self->before = in_units(self->here.loop, &self->here, &next);
    self->last_step = value - self->here.value;
    branch_point_close(&self->here);
    self->here = next;
    return true;
}

// It stops short where the orbit vanishes.
static bool go_to(branch_tracker *self, double goal, study_thread *thread, carom_error *error) {
    double from = self->here.value;
    double done = 0;
    double step = 1;
    for (int steps = 0; done < 1 && step >= FINEST_VALUE_STEP; steps++) {
        if (steps == MOST_STEPS) {
            return report(error, CAROM_FAILED,
                          "an orbit of period %.7g changes too fast to follow past %s = %.7g; give "
                          "values that lie closer, or fewer bounces",
                          self->here.loop.period, self->study->list.variation->key,
                          self->here.value);
        }
        if (!thread_report(thread,
                           (double)self->found->point_count /
                               (double)self->study->list.variation->count,
                           error)) {
            return false;
        }
        double share = lesser(done + step, 1);
        bool is_taken = try_step(self, share < 1 ? from + share * (goal - from) : goal,
                                 step < 2 * FINEST_VALUE_STEP, done == 0);
        step = is_taken ? 2 * step : (share - done) / 2;
        done = is_taken ? share : done;
    }
    return true;
}

static bool follow(void *context, void *workspace, int64_t item, void *result, study_thread *thread,
                   carom_error *error) {
    (void)workspace;
    const orbit_study *study = context;
    const carom_variation *varied = study->list.variation;
    branch_tracker self = {study, .is_family = study->list.orbits[item].is_family,
                           .trace = study->cycles[item].trace, .found = result};
    bool ok = branch_point_open(&self.here, study, varied->values[0].number, error);
    self.here.loop = study->cycles[item];
    for (size_t i = 0; ok && i < varied->count; i++) {
        ok = i == 0 || go_to(&self, varied->values[i].number, thread, error);
        if (self.here.value != varied->values[i].number) {
            note_change(&self, CAROM_VANISHED);
            break;
        }
        self.found->points[self.found->point_count++] =
            orbit_point_of(self.here.scene, &self.here.loop, self.here.value);
    }
    branch_point_close(&self.here);
    return ok;
}

static bool keep_branch(void *context, int64_t item, const void *result, carom_error *error) {
    carom_orbit *orbit = &((orbit_study *)context)->list.orbits[item];
    const branch *found = result;
    orbit->points = calloc(found->point_count, sizeof *orbit->points);
    orbit->changes = calloc(found->change_count + 1, sizeof *orbit->changes);
    if (!orbit->points || !orbit->changes) {
        return out_of_memory(error);
    }
    orbit->point_count = found->point_count;
    orbit->change_count = found->change_count;
    memcpy(orbit->points, found->points, found->point_count * sizeof *orbit->points);
    memcpy(orbit->changes, found->changes, found->change_count * sizeof *orbit->changes);
    return true;
}

bool follow_orbits(orbit_study *study, carom_error *error) {
    shared_work job = {.item_count = (int64_t)study->list.count,
                       .result_size = sizeof(branch) +
                                      study->list.variation->count * sizeof(carom_orbit_point),
                       .threads = study->options.threads,
                       .progress = &study->options.progress,
                       .task = "following",
                       .context = study,
                       .work = follow,
                       .deliver = keep_branch};
    return job.item_count == 0 || share_work(&job, error);
}
