// The commands that take drafts: compare, explore, map and orbits. Each gives a dict of what it
// found. Given a finished study, it only writes its files.
#include "binding.h"

#include <math.h>

#define OPTIONS carom_compare_options
static const option_field compare_fields[] = {
    FIELD(own_starts), FIELD(table), FIELD(every), FIELD(threads), {0},
};
#undef OPTIONS

#define OPTIONS carom_explore_options
static const option_field explore_fields[] = {
    FIELD(count),  FIELD(distance),   FIELD(speed),   FIELD(ranking),
    FIELD(folder), FIELD(checkpoint), FIELD(threads), {0},
};
#undef OPTIONS

#define OPTIONS carom_map_options
static const option_field map_fields[] = {
    FIELD(x),      FIELD(y),          FIELD(measure), FIELD(count),
    FIELD(region), FIELD(checkpoint), FIELD(threads), {0},
};
#undef OPTIONS

#define OPTIONS carom_orbit_options
static const option_field orbit_fields[] = {
    FIELD(bounces), FIELD(vary), FIELD(section), FIELD(folder), FIELD(threads), {0},
};

// Takes over the handle, the text and the table.
static PyObject *findings(const library_call *call, PyObject *handle, char *json,
                          packed_table *table) {
    if (!handle) {
        table_close(table);
        return take_text(json);
    }
    return Py_BuildValue("{sN sN sN sN}", "handle", handle, "ending", ending_of(call), "summary",
                         take_text(json), "table", table_take(table));
}

// From a list of (draft, name), in which an empty name stands for the scene's title.
static carom_variant *read_variants(PyObject *list) {
    carom_variant *variants = calloc((size_t)PyList_Size(list) + 1, sizeof *variants);
    bool ok = variants || PyErr_NoMemory();
    for (Py_ssize_t i = 0; ok && variants && i < PyList_Size(list); i++) {
        carom_variant *each = &variants[i];
        ok = PyArg_ParseTuple(PyList_GetItem(list, i), "O&y", to_draft, &each->draft, &each->name);
        each->name = ok && *each->name ? each->name : NULL;
        each->value = NAN;
    }
    if (!ok) {
        free(variants);
        return NULL;
    }
    return variants;
}

typedef struct compare_request {
    carom_compare_options options;
    const char *const *names; // of the first runs
    size_t name_count;
} compare_request;

static carom_comparison *compare_named(const carom_variant_list *all, const compare_request *asked,
                                       carom_error *error) {
    if (asked->name_count > all->count) {
        *error = (carom_error){CAROM_BAD_INPUT, "there are more names than runs"};
        return NULL;
    }
    for (size_t i = 0; i < asked->name_count; i++) {
        all->variants[i].name = asked->names[i];
    }
    return carom_compare(all->variants, all->count, &asked->options, error);
}

static carom_comparison *compare_with_itself(const carom_draft *model, const char *vary,
                                             compare_request asked, carom_error *error) {
    carom_variation *varied = *vary ? carom_variation_parse(vary, "vary", error) : NULL;
    carom_variant_list *all =
        varied || !*vary ? carom_variant_list_create(model, varied, error) : NULL;
    asked.options.parameter = varied ? varied->key : NULL;
    carom_comparison *found = all ? compare_named(all, &asked, error) : NULL;
    carom_variant_list_destroy(all);
    carom_variation_destroy(varied);
    return found;
}

static bool save_comparison(const carom_comparison *finished, const char *vary,
                            carom_compare_options options, carom_error *error) {
    carom_variation *varied = *vary ? carom_variation_parse(vary, "vary", error) : NULL;
    options.parameter = varied ? varied->key : NULL;
    bool ok = (varied || !*vary) && carom_save_comparison(finished, &options, error);
    carom_variation_destroy(varied);
    return ok;
}

static PyObject *compare(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *list, *failures, *dict, *paths, *names;
    const char *vary;
    carom_comparison *finished = NULL;
    if (!PyArg_ParseTuple(arguments, "OOOOyO|O&", &list, &failures, &dict, &paths, &vary, &names,
                          to_comparison, &finished)) {
        return NULL;
    }
    carom_variant_list all = {(size_t)PyList_Size(list), read_variants(list)};
    const char **texts = all.variants ? read_texts("name", names) : NULL;
    compare_request asked = {.names = texts, .name_count = (size_t)PyTuple_Size(names)};
    library_call call = {0};
    if (!texts || !READ_OPTIONS(&call, dict, paths, compare_fields, asked.options)) {
        free(texts);
        free(all.variants);
        return NULL;
    }
    asked.options.progress = begin_call(&call, failures);
    bool is_saved = finished && save_comparison(finished, vary, asked.options, &call.error);
    carom_comparison *found =
        finished         ? NULL
        : all.count == 1 ? compare_with_itself(all.variants->draft, vary, asked, &call.error)
                         : compare_named(&all, &asked, &call.error);
    free(texts);
    free(all.variants);
    if (finished) {
        return end_saving(&call, is_saved);
    }
    char *json = found ? carom_comparison_json(found, &call.error) : NULL;
    packed_table table;
    carom_comparison_table(table_open(&table), found);
    end_call(&call, json);
    return findings(&call, comparison_handle(found, NULL), json, &table);
}

// A run's scene, and its readings as rows of t, energy and separation.
static PyObject *compared_run(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *owner;
    carom_comparison *comparison;
    Py_ssize_t index;
    if (!PyArg_ParseTuple(arguments, "On", &owner, &index) || !to_comparison(owner, &comparison)) {
        return NULL;
    }
    const carom_compared_run *run = &comparison->runs[index];
    packed_table table;
    const carom_table_receiver *to = table_open(&table);
    for (size_t i = 0; i <= run->reading_count; i++) {
        carom_reading reading = i ? run->readings[i - 1] : (carom_reading){0};
        to->number(to->context, "t", reading.time);
        to->number(to->context, "energy", reading.energy);
        to->number(to->context, "separation", reading.separation);
        to->end_row(to->context);
    }
    return Py_BuildValue("NN", new_handle(run->scene, "scene", NULL, owner), table_take(&table));
}

static PyObject *explore(PyObject *Py_UNUSED(module), PyObject *arguments) {
    carom_draft *model;
    PyObject *failures, *dict, *paths;
    carom_exploration *found = NULL;
    carom_explore_options options = carom_default_explore_options();
    library_call call = {0};
    if (!PyArg_ParseTuple(arguments, "O&OOO|O&", to_draft, &model, &failures, &dict, &paths,
                          to_exploration, &found) ||
        !READ_OPTIONS(&call, dict, paths, explore_fields, options)) {
        return NULL;
    }
    options.progress = begin_call(&call, failures);
    if (found) {
        return end_saving(&call, carom_save_exploration(found, model, &options, &call.error));
    }
    found = carom_explore(model, &options, &call.error);
    char *json = found ? carom_exploration_json(found, &call.error) : NULL;
    packed_table table;
    carom_exploration_table(table_open(&table), found);
    end_call(&call, json);
    return findings(&call, exploration_handle(found, NULL), json, &table);
}

static PyObject *explored_room(PyObject *Py_UNUSED(module), PyObject *arguments) {
    carom_draft *model;
    PyObject *failures, *dict;
    unsigned long long seed;
    carom_explore_options options = carom_default_explore_options();
    if (!PyArg_ParseTuple(arguments, "O&OOK", to_draft, &model, &failures, &dict, &seed) ||
        !read_fields(dict, explore_fields, &options)) {
        return NULL;
    }
    library_call call = {0};
    options.progress = begin_call(&call, failures);
    carom_draft *room = carom_explored_room(model, &options, seed, &call.error);
    end_call(&call, room);
    return draft_handle(room, NULL);
}

// Appends to a list, which is gone if that fails.
static PyObject *with_text(PyObject *list, const char *text) {
    PyObject *item = list ? text_of(text) : NULL;
    if (!item || PyList_Append(list, item) != 0) {
        Py_CLEAR(list);
    }
    Py_XDECREF(item);
    return list;
}

// (key, the numbers, a text for each that is NAN), or None.
static PyObject *axis_of(const carom_variation *varied) {
    if (!varied) {
        Py_RETURN_NONE;
    }
    PyObject *bytes =
        PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)(varied->count * sizeof(double)));
    double *numbers = bytes ? (double *)PyByteArray_AsString(bytes) : NULL;
    PyObject *texts = PyList_New(0);
    for (size_t i = 0; numbers && i < varied->count; i++) {
        numbers[i] = varied->values[i].number;
        texts = isnan(numbers[i]) ? with_text(texts, varied->values[i].yaml) : texts;
    }
    return Py_BuildValue("NNN", text_of(varied->key), bytes, texts);
}

// A large map's JSON costs half as much as its runs, so that waits for map_json.
static PyObject *cells_of(const carom_map *map, PyObject *handle) {
    size_t count = map->rows * map->columns;
    PyObject *categories = PyList_New(0);
    for (size_t i = 0; i < map->category_count; i++) {
        categories = with_text(categories, map->categories[i]);
    }
    return Py_BuildValue(
        "{sN sN sN sN sN sN sy# sn sN}", "handle", handle, "x", axis_of(map->x), "y",
        axis_of(map->y), "values", block_of(map->values, count * sizeof(double), handle), "errors",
        block_of(map->errors, map->errors ? count * sizeof(double) : 0, handle), "categories",
        categories, "category_of", map->category_of, (Py_ssize_t)(count * sizeof(int)), "failed",
        (Py_ssize_t)map->failed, "failure", text_of(map->failure));
}

static PyObject *map(PyObject *Py_UNUSED(module), PyObject *arguments) {
    carom_draft *model;
    PyObject *failures, *dict, *paths;
    carom_map *found = NULL;
    carom_map_options options = {0};
    library_call call = {0};
    if (!PyArg_ParseTuple(arguments, "O&OOO|O&", to_draft, &model, &failures, &dict, &paths, to_map,
                          &found) ||
        !READ_OPTIONS(&call, dict, paths, map_fields, options)) {
        return NULL;
    }
    options.progress = begin_call(&call, failures);
    if (found) {
        return end_saving(&call, carom_save_map(found, model, &options, &call.error));
    }
    found = carom_run_map(model, &options, &call.error);
    end_call(&call, found);
    PyObject *handle = map_handle(found, NULL);
    return handle && found ? cells_of(found, handle) : NULL;
}

static PyObject *map_json(PyObject *Py_UNUSED(module), PyObject *handle) {
    carom_map *found;
    carom_error error;
    if (!to_map(handle, &found)) {
        return NULL;
    }
    char *json = carom_map_json(found, &error);
    return json ? take_text(json) : raise_error(&error);
}

static PyObject *orbits(PyObject *Py_UNUSED(module), PyObject *arguments) {
    carom_draft *draft;
    PyObject *failures, *dict, *paths;
    carom_orbit_list *found = NULL;
    carom_orbit_options options = carom_default_orbit_options();
    library_call call = {0};
    if (!PyArg_ParseTuple(arguments, "O&OOO|O&", to_draft, &draft, &failures, &dict, &paths,
                          to_orbit_list, &found) ||
        !READ_OPTIONS(&call, dict, paths, orbit_fields, options)) {
        return NULL;
    }
    options.progress = begin_call(&call, failures);
    if (found) {
        return end_saving(&call, carom_save_orbits(found, &options, &call.error));
    }
    found = carom_orbits(draft, &options, &call.error);
    char *json = found ? carom_orbits_json(found, &call.error) : NULL;
    packed_table table;
    carom_orbit_table(table_open(&table), found);
    end_call(&call, json);
    return findings(&call, orbit_list_handle(found, NULL), json, &table);
}

static PyObject *orbit_draft(PyObject *Py_UNUSED(module), PyObject *arguments) {
    carom_orbit_list *list;
    Py_ssize_t index;
    carom_error error;
    if (!PyArg_ParseTuple(arguments, "O&n", to_orbit_list, &list, &index)) {
        return NULL;
    }
    carom_draft *draft = carom_orbit_draft(list, (size_t)index, &error);
    return draft ? draft_handle(draft, NULL) : raise_error(&error);
}

PyMethodDef study_functions[] = {
    {"compare", compare, METH_VARARGS, NULL},
    {"compared_run", compared_run, METH_VARARGS, NULL},
    {"explore", explore, METH_VARARGS, NULL},
    {"explored_room", explored_room, METH_VARARGS, NULL},
    {"map", map, METH_VARARGS, NULL},
    {"map_json", map_json, METH_O, NULL},
    {"orbits", orbits, METH_VARARGS, NULL},
    {"orbit_draft", orbit_draft, METH_VARARGS, NULL},
    {0},
};
