// Drafts, scenes and their walls.
#include "binding.h"

// With a text, `name` only stands for it in messages. With neither, the draft is empty.
static PyObject *new_draft(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *name = NULL, *text = NULL;
    if (!PyArg_ParseTuple(arguments, "|ys", &name, &text)) {
        return NULL;
    }
    library_call call = {0};
    begin_call(&call, NULL);
    carom_draft *draft = text   ? carom_draft_parse(text, name, &call.error)
                         : name ? carom_draft_load(name, &call.error)
                                : carom_draft_create(&call.error);
    end_call(&call, draft);
    return draft_handle(draft, NULL);
}

static PyObject *set_value(PyObject *Py_UNUSED(module), PyObject *arguments) {
    carom_draft *draft;
    const char *key, *yaml;
    carom_error error;
    if (!PyArg_ParseTuple(arguments, "O&ss", to_draft, &draft, &key, &yaml)) {
        return NULL;
    }
    return carom_draft_set(draft, key, yaml, &error) ? Py_BuildValue("") : raise_error(&error);
}

// The context is borrowed, so that the garbage collector sees every reference to the function.
static PyObject *set_function(PyObject *Py_UNUSED(module), PyObject *arguments) {
    carom_draft *draft;
    const char *key;
    PyObject *context;
    double time_scale;
    carom_error error;
    if (!PyArg_ParseTuple(arguments, "O&sO!d", to_draft, &draft, &key, &PyTuple_Type, &context,
                          &time_scale)) {
        return NULL;
    }
    return carom_draft_set_brief_function(draft, key, call_function_of_time, context, time_scale,
                                          &error)
               ? Py_BuildValue("")
               : raise_error(&error);
}

static PyObject *draft_text(PyObject *Py_UNUSED(module), PyObject *handle) {
    carom_draft *draft;
    carom_error error;
    if (!to_draft(handle, &draft)) {
        return NULL;
    }
    char *text = carom_draft_text(draft, &error);
    return text ? take_text(text) : raise_error(&error);
}

static PyObject *new_scene(PyObject *Py_UNUSED(module), PyObject *arguments) {
    carom_draft *draft;
    PyObject *failures;
    if (!PyArg_ParseTuple(arguments, "O&O", to_draft, &draft, &failures)) {
        return NULL;
    }
    library_call call = {0};
    begin_call(&call, failures);
    carom_scene *scene = carom_scene_create(draft, &call.error);
    end_call(&call, scene);
    return scene_handle(scene, NULL);
}

static PyObject *scene_span(PyObject *Py_UNUSED(module), PyObject *handle) {
    carom_scene *scene;
    if (!to_scene(handle, &scene)) {
        return NULL;
    }
    carom_scene_facts facts = carom_scene_describe(scene);
    return Py_BuildValue("dd", facts.start, facts.time);
}

static PyObject *outlines(PyObject *Py_UNUSED(module), PyObject *arguments) {
    carom_scene *scene;
    PyObject *failures;
    double time, tolerance;
    if (!PyArg_ParseTuple(arguments, "O&Odd", to_scene, &scene, &failures, &time, &tolerance)) {
        return NULL;
    }
    library_call call = {0};
    size_t count = 0;
    begin_call(&call, failures);
    carom_walls *walls = carom_walls_create(scene, &call.error);
    const carom_outline *found =
        walls ? carom_walls_at(walls, time, tolerance, &count, &call.error) : NULL;
    PyObject *list = end_call(&call, found || !call.error.status) ? PyList_New(0) : NULL;
    for (size_t i = 0; list && found && i < count; i++) {
        PyObject *points = PyByteArray_FromStringAndSize(
            (const char *)found[i].points, (Py_ssize_t)(found[i].point_count * sizeof(carom_vec2)));
        if (!points || PyList_Append(list, points) != 0) {
            Py_CLEAR(list);
        }
        Py_XDECREF(points);
    }
    carom_walls_destroy(walls);
    return list;
}

static PyObject *examples(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
    size_t count;
    const carom_example *all = carom_examples(&count);
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        PyList_SetItem(list, (Py_ssize_t)i, Py_BuildValue("ss", all[i].name, all[i].text));
    }
    return list;
}

PyMethodDef scene_functions[] = {
    {"new_draft", new_draft, METH_VARARGS, NULL},
    {"set_value", set_value, METH_VARARGS, NULL},
    {"set_function", set_function, METH_VARARGS, NULL},
    {"draft_text", draft_text, METH_O, NULL},
    {"new_scene", new_scene, METH_VARARGS, NULL},
    {"scene_span", scene_span, METH_O, NULL},
    {"outlines", outlines, METH_VARARGS, NULL},
    {"examples", examples, METH_NOARGS, NULL},
    {0},
};
