// Members are cut into chunks, whose size depends on the count alone. Each chunk is summed in
// order by one thread, and the chunks in order by rank 0.
#include "study/ensemble/ensemble.h"

#include "base/progress.h"
#include "study/ensemble/chunk.h"
#include "study/ensemble/stored.h"

enum {
    BATCHES_WANTED = 8192, // enough to keep a cluster busy
    LARGEST_CHUNK = 2048,
    FEWEST_LANE_BATCHES = 16,
    SMALLEST_LANE_CHUNK = WIDEST_VECTOR / sizeof(double),
};

#define CHECKED_AT_ONCE 1024.0 // of the walls' time scales

#define LEAST_AREA 1e-3 // of a mirror room, as a share of its first

static bool check_request(const carom_scene *scene, int64_t count, carom_error *error) {
    if (count < 1 || count > CAROM_MOST_MEMBERS) {
        return report(error, CAROM_BAD_INPUT, "the count of members must be from 1 to 1e12");
    }
    if (scene_has_collisions(scene)) {
        return report(error, CAROM_BAD_INPUT,
                      "an ensemble's members never meet, so it takes points or a single disc, "
                      "not discs that collide");
    }
    if (scene->solver == SOLVER_RELAX) {
        return report(error, CAROM_BAD_INPUT, "an ensemble cannot use the relax solver");
    }
    return true;
}

// A ball's bounces multiply without end as mirrors close, and every member would pay for them.
static void stop_before_closing(ensemble *study, kinematics *walls) {
    const shape *room = &study->motion.scene->world->plan.shapes[0];
    if (!room->is_room || room->stiffness < INFINITY) {
        return;
    }
    double least = LEAST_AREA * kinematics_area(walls, 0, 0);
    if (kinematics_area(walls, 0, study->time) >= least) {
        return;
    }
    double early = 0;
    for (int halvings = 0; halvings < 40; halvings++) {
        double middle = 0.5 * (early + study->time);
        *(kinematics_area(walls, 0, middle) >= least ? &early : &study->time) = middle;
    }
    carom_error cause = study->ending;
    set_error(&study->ending, cause.status,
              "%.800s; the members stop at t = %.7g, with a thousandth of its area left",
              cause.message, study->time);
}

static bool find_end(ensemble *study, kinematics *walls, carom_error *error) {
    const world_plan *plan = &study->motion.scene->world->plan;
    double span = plan->function_count ? CHECKED_AT_ONCE * plan->time_scale : INFINITY;
    double checked = 0;
    while (checked < study->time) {
        double next = lesser(checked + span, study->time);
        study->time = lesser(study->time, kinematics_lifetime(walls, next, &study->ending));
        checked = next;
        const char *task = team_leads(study->options->team) ? "checking the walls" : NULL;
        if (checked < study->time &&
            !tell_progress(&study->options->progress, task, checked / study->time, error)) {
            return false;
        }
    }
    if (study->time == study->motion.scene->time) {
        study->ending = (carom_error){0};
    }
    if (study->ending.status == CAROM_CUT_SHORT) {
        stop_before_closing(study, walls);
    }
    return study->ending.status != CAROM_BAD_INPUT ||
           report(error, CAROM_BAD_INPUT, "%s", study->ending.message);
}

bool ensemble_prepare(ensemble *study, const carom_scene *scene,
                      const carom_ensemble_options *options, carom_error *error) {
    bool is_exact = !scene->solver_is_named && !scene_lacks_closed_form(scene);
    *study =
        (ensemble){.options = options,
                   .motion = {.scene = scene, .solver = is_exact ? SOLVER_EXACT : scene->solver},
                   .time = scene->time,
                   .last_reading = 1};
    study->has_spread = scene_is_periodic(scene) || options->keeps_spread;
    study->last_reading = study->has_spread ? SPREAD_READINGS : 1;
    study->motion.exponent_count = exponent_count_for(options->lyapunov, options->spectrum);
    if ((study->motion.exponent_count > 0 && !exponents_check(scene, error)) ||
        !check_request(scene, options->count, error) ||
        !lanes_choose(options->lanes, &study->motion.lanes, error)) {
        return false;
    }
    if (options->starts) {
        start_rule_give(scene, options->starts, options->count, &study->starts);
    } else if (!start_rule_make(scene, options->region, &study->starts, error)) {
        return false;
    }
    if ((scene->solver_is_named && solver_is_stepper(scene->solver)) || !lanes_can_take(scene) ||
        (members_may_escape(study) && study->motion.exponent_count > 0)) {
        study->motion.lanes = CAROM_LANES_OFF;
    }
    free_region free_space;
    start first;
    bool ok = start_region_open(&study->starts, &free_space, error) &&
              start_draw(&study->starts, &free_space, 0, &first, error) &&
              find_end(study, free_space.walls, error);
    start_region_close(&free_space);
    study->time = greater(study->time, scene->start);
    study->motion.duration = study->time - scene->start;
    return ok;
}

// Lanes run best with every slot filled, but few members must still spread over the cores.
// Checkpoints count in chunks, so one that was saved with another size is refused.
static int chunk_size(const ensemble *study) {
    int64_t count = study->options->count;
    int size = 1;
    if (study->motion.lanes != CAROM_LANES_OFF) {
        size = SMALLEST_LANE_CHUNK;
        while (size < MOST_SLOTS && count / size / 2 >= FEWEST_LANE_BATCHES) {
            size *= 2;
        }
    }
    while (size < LARGEST_CHUNK && count / size / 2 >= BATCHES_WANTED) {
        size *= 2;
    }
    return size;
}

static int members_in(const ensemble *study, int64_t chunk) {
    int64_t left = study->options->count - chunk * chunk_size(study);
    return left < chunk_size(study) ? (int)left : chunk_size(study);
}

static void *open_worker(void *context, carom_error *error) {
    return chunk_worker_create(context, error);
}

// Each thread keeps its counts for the density to the end, unless they must be saved: then each
// chunk brings its own.
static size_t occupancy_offset(const ensemble *study) {
    return sizeof(chunk_result) +
           (needs_members(study) ? chunk_size(study) * sizeof(carom_member) : 0);
}

static size_t counts_a_chunk(const ensemble *study) {
    return study->options->checkpoint ? occupancy_length(&study->grid) : 0;
}

static void close_worker(void *context, void *worker) {
    const ensemble *study = context;
    if (!counts_a_chunk(study)) {
        chunk_worker_hand_over(worker, study->grid.counts);
    }
    chunk_worker_destroy(worker);
}

static bool run_chunk(void *context, void *worker, int64_t chunk, void *result,
                      study_thread *thread, carom_error *error) {
    const ensemble *study = context;
    bool ok = chunk_run(worker, chunk * chunk_size(study), members_in(study, chunk), result, thread,
                        error);
    if (counts_a_chunk(study)) {
        chunk_worker_hand_over(worker, (void *)((char *)result + occupancy_offset(study)));
    }
    return ok;
}

static void add_tally(tally *total, const tally *part, int last_reading) {
    total->bounces += part->bounces;
    total->crossings += part->crossings;
    total->free_path += part->free_path;
    total->drift = greater(total->drift, part->drift);
    total->chaotic += part->chaotic;
    for (int i = 0; i < PHASE_DIMENSIONS; i++) {
        moments_add(&total->exponents[i], part->exponents[i]);
    }
    for (int reading = 0; reading <= last_reading; reading++) {
        moments_add(&total->energy[reading], part->energy[reading]);
        moments_add(&total->spread[reading], part->spread[reading]);
    }
    moments_add(&total->exit_times, part->exit_times);
    if (total->failed == 0 && part->failed > 0) {
        total->first_failed = part->first_failed;
        total->first_failure = part->first_failure;
    }
    total->failed += part->failed;
}

static bool take_chunk(void *context, int64_t chunk, const void *bytes, carom_error *error) {
    ensemble *study = context;
    const chunk_result *result = bytes;
    int rows = needs_members(study) ? members_in(study, chunk) : 0;
    for (int i = 0; study->receive && i < rows; i++) {
        carom_member member = chunk_member(study, result, i);
        if (!study->receive(study->context, &member, error)) {
            return false;
        }
    }
    add_tally(&study->total, &result->sums, study->last_reading);
    for (const carom_member *row = result->members; row < result->members + rows; row++) {
        if (row->exit_wall >= 0) {
            escapes_add(&study->escapes, row->exit_time - study->motion.scene->start,
                        study->motion.duration);
        }
    }
    const uint64_t *counts = (const void *)((const char *)bytes + occupancy_offset(study));
    for (size_t i = 0, length = counts_a_chunk(study); i < length; i++) {
        study->grid.counts[i] += counts[i];
    }
    return true;
}

static void record_chunk(void *context, int64_t chunk, void *result, record *data) {
    for (int i = 0, rows = members_in(context, chunk); i < rows; i++) {
        record_member(data, context, &((chunk_result *)result)->members[i]);
    }
}

bool ensemble_run(ensemble *study, carom_error *error) {
    const carom_ensemble_options *options = study->options;
    int size = chunk_size(study);
    shared_work job = {
        .item_count = (options->count + size - 1) / size,
        .result_size = occupancy_offset(study) + counts_a_chunk(study) * sizeof(uint64_t),
        .threads = options->threads,
        .team = options->team,
        .progress = &options->progress,
        .task = "running",
        .context = study,
        .open = open_worker,
        .close = close_worker,
        .work = run_chunk,
        .deliver = take_chunk,
        .checkpoint = {options->checkpoint, options->draft, record_ensemble_options,
                       record_ensemble_totals, .result = study->receive ? record_chunk : NULL},
    };
    return share_work(&job, error) && team_add_counts(options->team, study->grid.counts,
                                                      occupancy_length(&study->grid), error);
}

// A member that has shown no chaos may owe all of its exponent to shear, and more members do not
// average that out. So the error takes in their share of it, beside the scatter and rounding.
static void add_exponents(const ensemble *study, carom_ensemble_summary *summary) {
    const moments *exponents = study->total.exponents;
    summary->has_lyapunov = study->motion.exponent_count > 0;
    summary->has_spectrum = study->motion.exponent_count > 1;
    summary->chaotic = (double)study->total.chaotic / exponents[0].count;
    summary->lyapunov_mean = moments_mean(exponents[0]);
    double events = (double)(summary->bounces + summary->crossings) / exponents[0].count;
    double bias = hypot((1 - summary->chaotic) * shear_exponent(study->motion.duration),
                        rounding_growth(study->motion.scene, events) / study->motion.duration);
    summary->lyapunov_error = hypot(moments_error(exponents[0]), bias);
    for (int i = 0; i < PHASE_DIMENSIONS; i++) {
        summary->spectrum[i] = moments_mean(exponents[i]);
    }
}

// By least squares.
static double diffusion_of(const ensemble *study) {
    double covariance = 0;
    double variance = 0;
    for (int i = SPREAD_READINGS / 2; i <= SPREAD_READINGS; i++) {
        double lead = study->motion.duration * ((double)i / SPREAD_READINGS - 0.75);
        int reading = i * (study->last_reading / SPREAD_READINGS);
        covariance += lead * moments_mean(study->total.spread[reading]);
        variance += lead * lead;
    }
    return 0.25 * covariance / variance;
}

carom_ensemble_summary ensemble_summary(const ensemble *study) {
    const tally *total = &study->total;
    carom_ensemble_summary summary = {
        .count = study->options->count,
        .failed = total->failed,
        .time = study->time,
        .solver = solver_name(study->motion.solver),
        .method = scene_method(study->motion.scene, study->motion.solver, false),
        .stiffness = study->motion.scene->stiffness,
        .stiffness_reason = carom_scene_describe(study->motion.scene).stiffness_reason,
        .lanes = study->motion.lanes,
        .is_bound = study->starts.is_bound,
        .bounces = total->bounces,
        .crossings = total->crossings,
        .absorbed = (int64_t)total->exit_times.count,
        .has_escape = members_may_escape(study),
        .mean_escape_time = moments_mean(total->exit_times),
        .escape_rate =
            members_may_escape(study)
                ? escape_rate(&study->escapes, total->energy[0].count, study->motion.duration)
                : NAN,
        .has_diffusion = study->has_spread,
        .diffusion = study->has_spread ? diffusion_of(study) : NAN,
        .mean_free_path = total->bounces > 0 ? total->free_path / (double)total->bounces : NAN,
        .energy_start = moments_mean(total->energy[0]),
        .energy_mean = moments_mean(total->energy[study->last_reading]),
        .energy_std = moments_std(total->energy[study->last_reading]),
        .drift = total->failed < study->options->count ? total->drift : NAN,
    };
    add_exponents(study, &summary);
    return summary;
}
