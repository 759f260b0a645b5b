// The commands that take a checked scene: run and ensemble. Each gives a dict of what it found.
#include "binding.h"

#define OPTIONS carom_run_options
static const option_field run_fields[] = {
    FIELD(every),
    FIELD(events),
    FIELD(section),
    FIELD(section_axes),
    FIELD(save),
    FIELD_AS("bounces", bounce_limit),
    FIELD_AS("collisions", collision_limit),
    FIELD(ignore_time),
    FIELD(lyapunov),
    FIELD(spectrum),
    FIELD(keeps_samples),
    FIELD(keeps_events),
    FIELD(threads),
    {0},
};
#undef OPTIONS

#define OPTIONS carom_ensemble_options
static const option_field ensemble_fields[] = {
    FIELD(count),          FIELD(region),
    FIELD(starts_file),    FIELD(lyapunov),
    FIELD(spectrum),       FIELD(energy),
    FIELD(density),        FIELD(section),
    FIELD(survival),       FIELD(spread),
    FIELD(keeps_members),  FIELD(keeps_energy),
    FIELD(keeps_density),  FIELD(keeps_section),
    FIELD(keeps_survival), FIELD(keeps_spread),
    FIELD(section_axes),   FIELD(section_points),
    FIELD(lanes),          FIELD(checkpoint),
    FIELD(threads),        {0},
};

static PyObject *samples_of(const carom_samples *samples, PyObject *owner) {
    size_t rows = samples->count * samples->ball_count;
    return Py_BuildValue("NNNN", block_of(samples->times, samples->count * sizeof(double), owner),
                         block_of(samples->positions, rows * sizeof(carom_vec2), owner),
                         block_of(samples->velocities, rows * sizeof(carom_vec2), owner),
                         block_of(samples->energies, rows * sizeof(double), owner));
}

// The draft is None for a run of a comparison.
static PyObject *run(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *owner, *draft, *failures, *dict, *paths;
    carom_scene *scene;
    int keeps_section;
    carom_run_options options = carom_default_run_options();
    library_call call = {0};
    if (!PyArg_ParseTuple(arguments, "OOOOOp", &owner, &draft, &failures, &dict, &paths,
                          &keeps_section) ||
        !to_scene(owner, &scene) || (draft != Py_None && !to_draft(draft, &options.draft)) ||
        !READ_OPTIONS(&call, dict, paths, run_fields, options)) {
        return NULL;
    }
    packed_table section;
    table_open(&section);
    options.section_receiver = keeps_section ? &section.receiver : NULL;
    options.progress = begin_call(&call, failures);
    carom_run_result *result = carom_run(scene, &options, &call.error);
    end_call(&call, result);
    PyObject *handle = run_result_handle(result, owner);
    if (!handle || !result) {
        table_close(&section);
        return NULL;
    }
    PyObject *samples = samples_of(&result->samples, handle);
    return Py_BuildValue("{sN sN sN sN sN}", "handle", handle, "ending", ending_of(&call),
                         "samples", samples, "events",
                         options.keeps_events
                             ? event_table(scene, result->events, result->event_count)
                             : Py_BuildValue(""),
                         "section", keeps_section ? table_take(&section) : Py_BuildValue(""));
}

// Members go straight into their table, so the library need not keep them too.
typedef struct member_table {
    packed_table rows;
    const carom_scene *scene;
    const carom_ensemble_options *options;
} member_table;

static void take_member(void *context, const carom_member *member) {
    member_table *members = context;
    carom_member_row(&members->rows.receiver, members->scene, members->options, member);
}

static bool open_members(member_table *members, carom_ensemble_options *options) {
    carom_member_row(table_open(&members->rows), members->scene, options, NULL);
    options->on_member = options->keeps_members ? take_member : NULL;
    options->context = members;
    options->keeps_members = false;
    return !options->on_member || table_reserve(&members->rows, (size_t)options->count);
}

static void section_table(const carom_table_receiver *to, const carom_ensemble_result *result) {
    for (size_t i = 0; i <= result->section_count; i++) {
        carom_section_row(to, "member", i ? &result->section[i - 1] : NULL);
    }
}

static PyObject *kept_table(bool is_kept, const carom_ensemble_result *result,
                            void (*put)(const carom_table_receiver *,
                                        const carom_ensemble_result *)) {
    if (!is_kept) {
        Py_RETURN_NONE;
    }
    packed_table table;
    put(table_open(&table), result);
    return table_take(&table);
}

// Given a finished one, it only writes its files.
static PyObject *ensemble(PyObject *Py_UNUSED(module), PyObject *arguments) {
    carom_scene *scene;
    carom_ensemble_result *result = NULL;
    PyObject *owner, *failures, *dict, *paths;
    const char *starts;
    Py_ssize_t size;
    carom_ensemble_options options = carom_default_ensemble_options();
    library_call call = {0};
    if (!PyArg_ParseTuple(arguments, "OO&OOOz#|O&", &owner, to_draft, &options.draft, &failures,
                          &dict, &paths, &starts, &size, to_ensemble_result, &result) ||
        !to_scene(owner, &scene) || !READ_OPTIONS(&call, dict, paths, ensemble_fields, options)) {
        return NULL;
    }
    options.starts = (const carom_state *)starts;
    options.count = starts ? size / (Py_ssize_t)sizeof(carom_state) : options.count;
    member_table members = {.scene = scene, .options = &options};
    options.progress = begin_call(&call, failures);
    if (result) {
        return end_saving(&call, carom_save_ensemble(result, &options, &call.error));
    }
    call.error = (carom_error){
        CAROM_FAILED, "the table of members does not fit in memory; table=False leaves it out"};
    result = open_members(&members, &options) ? carom_ensemble(scene, &options, &call.error) : NULL;
    char *json = result ? carom_ensemble_json(&result->summary, &call.error) : NULL;
    end_call(&call, json);
    PyObject *handle = ensemble_result_handle(result, owner);
    PyObject *found = NULL;
    if (handle && result) {
        found = Py_BuildValue(
            "{sN sN sN sN sN sN sN sN sN si}", "handle", handle, "ending", ending_of(&call),
            "summary", text_of(json), "table",
            options.on_member ? table_take(&members.rows) : Py_BuildValue(""), "energy",
            kept_table(options.keeps_energy, result, carom_energy_table), "survival",
            kept_table(options.keeps_survival, result, carom_survival_table), "spread",
            kept_table(options.keeps_spread, result, carom_spread_table), "density",
            kept_table(options.keeps_density, result, carom_density_table), "section",
            kept_table(options.keeps_section, result, section_table), "density_columns",
            result->density.columns);
    }
    free(json);
    table_close(&members.rows);
    return found;
}

PyMethodDef run_functions[] = {
    {"run", run, METH_VARARGS, NULL},
    {"ensemble", ensemble, METH_VARARGS, NULL},
    {0},
};
