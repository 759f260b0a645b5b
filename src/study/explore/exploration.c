// Each room is one item of shared work. One that fails keeps its place, with the cause.
#include "study/checks.h"
#include "study/explore/frequencies.h"
#include "study/explore/orbit.h"
#include "study/explore/rooms.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct room_search {
    const room_plan *plan;
    uint64_t first_seed;
    carom_exploration *found;
} room_search;

typedef struct finding {
    carom_bound_state state;
    carom_error failure;
} finding;

carom_explore_options carom_default_explore_options(void) {
    return (carom_explore_options){.count = 24};
}

const char *carom_bound_state_kind(const carom_bound_state *room) {
    return room->failure ? "failed" : room->is_chaotic ? "chaotic" : "regular";
}

const char *carom_bound_state_family(const carom_bound_state *room) {
    return isnan(room->circulation) ? NULL : is_loop(room) ? "loop" : "box";
}

static bool visit(void *context, void *workspace, int64_t item, void *result, study_thread *thread,
                  carom_error *error) {
    (void)workspace;
    const room_search *self = context;
    finding *out = result;
    carom_bound_state *state = &out->state;
    state->seed = self->first_seed + SEED_STEP * (uint64_t)item;
    state->position = state->velocity = (vec2){NAN, NAN};
    state->time = state->stiffness = state->energy = NAN;
    state->area = state->least_angle = state->greatest_angle = NAN;
    state->circulation = state->frequency_ratio = NAN;
    room made;
    bool measured = room_open(&made, self->plan, state->seed, &out->failure);
    if (measured) {
        state->position = made.scene->balls[0].position;
        state->velocity = made.scene->balls[0].velocity;
        state->time = made.scene->time;
        state->stiffness = made.scene->stiffness;
        measured =
            orbit_measure(made.scene, LONGER_RUN * made.usual_time, thread, state, &out->failure);
    }
    room_close(&made);
    if (measured) {
        out->failure.status = CAROM_OK;
    } else {
        state->reach = state->inside = state->lyapunov = state->drift = NAN;
    }
    return out->failure.status != CAROM_INTERRUPTED ||
           report(error, CAROM_INTERRUPTED, "interrupted");
}

static bool keep(void *context, int64_t item, const void *result, carom_error *error) {
    carom_exploration *found = ((const room_search *)context)->found;
    const finding *in = result;
    carom_bound_state *state = &found->rooms[item];
    *state = in->state;
    found->ranked[found->count++] = state;
    found->chaotic += state->is_chaotic;
    if (in->failure.status == CAROM_OK) {
        return true;
    }
    found->failed++;
    state->failure = strdup(in->failure.message);
    return state->failure || out_of_memory(error);
}

static void record_options(void *context, record *data) {
    const carom_explore_options *options = ((const room_search *)context)->plan->options;
    record_name(data, "explore");
    record_setting(data, options->distance);
    record_setting(data, options->speed);
}

static void record_room(void *context, int64_t item, void *result, record *data) {
    (void)context, (void)item;
    finding *room = result;
    carom_bound_state *state = &room->state;
    double *numbers[] = {&state->time,   &state->stiffness,   &state->reach,
                         &state->inside, &state->lyapunov,    &state->drift,
                         &state->area,   &state->least_angle, &state->greatest_angle,
                         &state->energy, &state->circulation, &state->frequency_ratio};
    record_word(data, &state->seed);
    record_vector(data, &state->position);
    record_vector(data, &state->velocity);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        record_number(data, numbers[i]);
    }
    record_flag(data, &state->is_chaotic);
    record_flag(data, &state->is_brief);
    bool has_failed = room->failure.status != CAROM_OK;
    record_flag(data, &has_failed);
    if (has_failed) {
        room->failure.status = CAROM_CUT_SHORT;
        record_text(data, room->failure.message, sizeof room->failure.message);
    }
}

static double score(const carom_bound_state *state, carom_ranking ranking) {
    return ranking == CAROM_BY_REACH    ? state->reach
           : ranking == CAROM_BY_INSIDE ? state->inside
                                        : state->lyapunov;
}

static int tier(const carom_bound_state *state, carom_ranking ranking) {
    return state->failure ? 2 : ranking == CAROM_BY_LYAPUNOV && !state->is_chaotic;
}

static int higher_first(const void *left, const void *right, void *context) {
    const carom_bound_state *a = *(carom_bound_state *const *)left;
    const carom_bound_state *b = *(carom_bound_state *const *)right;
    carom_ranking ranking = *(const carom_ranking *)context;
    int order = tier(a, ranking) - tier(b, ranking);
    if (order == 0) {
        order = (score(a, ranking) < score(b, ranking)) - (score(a, ranking) > score(b, ranking));
    }
    return order ? order : (a->seed > b->seed) - (a->seed < b->seed);
}

static bool explore_rooms(const room_plan *plan, const carom_scene *first, carom_exploration *found,
                          carom_error *error) {
    const carom_explore_options *options = plan->options;
    size_t kept = team_leads(options->team) ? (size_t)options->count : 1;
    found->solver = solver_name(first->solver);
    found->rooms = calloc(kept, sizeof *found->rooms);
    found->ranked = calloc(kept, sizeof(carom_bound_state *));
    if (!found->rooms || !found->ranked) {
        return out_of_memory(error);
    }
    room_search self = {plan, first->seed, found};
    shared_work job = {
        .item_count = options->count,
        .result_size = sizeof(finding),
        .threads = options->threads,
        .team = options->team,
        .progress = &options->progress,
        .task = "exploring",
        .context = &self,
        .work = visit,
        .deliver = keep,
        .checkpoint = {options->checkpoint, plan->model, record_options, .result = record_room}};
    if (!share_work(&job, error)) {
        return false;
    }
    carom_ranking ranking = options->ranking;
    qsort_r(found->ranked, found->count, sizeof(carom_bound_state *), higher_first, &ranking);
    for (size_t i = 0; i < found->count; i++) {
        found->ranked[i]->rank = i + 1;
    }
    return true;
}

static void tell_failures(const carom_exploration *found, carom_error *error) {
    *error = (carom_error){0};
    if (found->failed > 0) {
        const carom_bound_state *first = found->ranked[found->count - found->failed];
        set_error(error, CAROM_CUT_SHORT,
                  "%zu of %zu rooms failed. The first has seed %" PRIu64 ": %s", found->failed,
                  found->count, first->seed, first->failure);
    }
}

carom_exploration *carom_compute_exploration(const carom_draft *model,
                                             const carom_explore_options *options,
                                             carom_error *error) {
    carom_explore_options defaults = carom_default_explore_options();
    room_plan plan = {model, options ? options : &defaults};
    carom_error unheeded;
    error = error ? error : &unheeded;
    room first = {0};
    carom_exploration *found = calloc(1, sizeof *found);
    bool ok = (found || out_of_memory(error)) && is_given(model, "draft", error) &&
              check_no_files(plan.options->output_count || plan.options->folder, "carom_explore",
                             error) &&
              room_open_first(&first, &plan, error) &&
              explore_rooms(&plan, first.scene, found, error);
    room_close(&first);
    if (!ok) {
        carom_exploration_destroy(found);
        return NULL;
    }
    tell_failures(found, error);
    return found;
}

carom_draft *carom_explored_room(const carom_draft *model, const carom_explore_options *options,
                                 uint64_t seed, carom_error *error) {
    carom_explore_options defaults = carom_default_explore_options();
    room_plan plan = {model, options ? options : &defaults};
    carom_error unheeded;
    room made = {0};
    carom_draft *draft =
        is_given(model, "draft", error) && room_open(&made, &plan, seed, error ? error : &unheeded)
            ? carom_draft_copy(made.draft, error)
            : NULL;
    room_close(&made);
    return draft;
}

void carom_exploration_destroy(carom_exploration *exploration) {
    if (!exploration) {
        return;
    }
    for (size_t i = 0; i < exploration->count; i++) {
        free(exploration->rooms[i].scene);
        free(exploration->rooms[i].failure);
    }
    free(exploration->rooms);
    free(exploration->ranked);
    free(exploration);
}
