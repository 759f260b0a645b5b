// A simulation that Python steps. The package lets one thread at a time use it.
#include "binding.h"

#define OPTIONS carom_simulation_options

static const option_field fields[] = {
    FIELD(stop_at), FIELD(keeps_events), FIELD(lyapunov), FIELD(spectrum), FIELD(threads), {0},
};

typedef struct stepped_simulation {
    carom_simulation *simulation;
    carom_progress progress; // of the advance that is under way
} stepped_simulation;

static void destroy(void *stepped) {
    carom_simulation_destroy(((stepped_simulation *)stepped)->simulation);
    free(stepped);
}

static int to_stepped(PyObject *handle, void *stepped) {
    return (*(stepped_simulation **)stepped = PyCapsule_GetPointer(handle, "simulation")) != NULL;
}

// A finished run will do too.
static int to_simulation(PyObject *handle, void *simulation) {
    carom_run_result *run = NULL;
    stepped_simulation *stepped = NULL;
    if (PyCapsule_IsValid(handle, "run_result") ? !to_run_result(handle, &run)
                                                : !to_stepped(handle, &stepped)) {
        return false;
    }
    *(carom_simulation **)simulation = run ? run->simulation : stepped->simulation;
    return true;
}

static bool keep_going(void *context, double time) {
    const carom_progress *progress = &((stepped_simulation *)context)->progress;
    return !progress->keep_going || progress->keep_going(progress->context, NULL, time);
}

// With an original, this is its clone.
static PyObject *new_simulation(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *owner, *failures, *dict;
    carom_scene *scene;
    carom_simulation *original = NULL;
    OPTIONS options = carom_default_simulation_options();
    if (!PyArg_ParseTuple(arguments, "OOO|O&", &owner, &failures, &dict, to_simulation,
                          &original) ||
        !to_scene(owner, &scene) || !read_fields(dict, fields, &options)) {
        return NULL;
    }
    stepped_simulation *made = calloc(1, sizeof *made);
    if (!made) {
        return PyErr_NoMemory();
    }
    options.observer = (carom_observer){.context = made, .keep_going = keep_going};
    library_call call = {0};
    begin_call(&call, failures);
    made->simulation = original ? carom_simulation_clone(original, &options, &call.error)
                                : carom_simulation_create(scene, &options, &call.error);
    end_call(&call, made->simulation);
    return new_handle(made, "simulation", destroy, owner);
}

static PyObject *advance(PyObject *Py_UNUSED(module), PyObject *arguments) {
    stepped_simulation *stepped;
    PyObject *failures;
    double time;
    if (!PyArg_ParseTuple(arguments, "O&Od", to_stepped, &stepped, &failures, &time)) {
        return NULL;
    }
    library_call call = {0};
    stepped->progress = begin_call(&call, failures);
    bool ok = carom_simulation_advance(stepped->simulation, time, &call.error);
    stepped->progress = (carom_progress){0};
    return end_call(&call, ok || call.error.status == CAROM_CUT_SHORT) ? ending_of(&call) : NULL;
}

static PyObject *time_now(PyObject *Py_UNUSED(module), PyObject *handle) {
    carom_simulation *simulation;
    return to_simulation(handle, &simulation)
               ? PyFloat_FromDouble(carom_simulation_time(simulation))
               : NULL;
}

static PyObject *last_events(PyObject *Py_UNUSED(module), PyObject *handle) {
    carom_simulation *simulation;
    if (!to_simulation(handle, &simulation)) {
        return NULL;
    }
    size_t count = 0;
    const carom_event *events = carom_simulation_events(simulation, &count);
    return event_table(carom_simulation_scene(simulation), events, count);
}

static size_t ball_count(const carom_simulation *simulation) {
    return carom_scene_describe(carom_simulation_scene(simulation)).ball_count;
}

// As bytes: all positions, all velocities, all energies.
static PyObject *states(PyObject *Py_UNUSED(module), PyObject *arguments) {
    carom_simulation *simulation;
    PyObject *failures;
    if (!PyArg_ParseTuple(arguments, "O&O", to_simulation, &simulation, &failures)) {
        return NULL;
    }
    size_t count = ball_count(simulation);
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(5 * count * sizeof(double)));
    if (!bytes) {
        return NULL;
    }
    carom_vec2 *positions = (carom_vec2 *)PyBytes_AsString(bytes);
    library_call call = {0};
    begin_call(&call, failures);
    carom_simulation_states(simulation, positions, positions + count,
                            (double *)(positions + 2 * count));
    if (!end_call(&call, true)) {
        Py_CLEAR(bytes);
    }
    return bytes;
}

// As bytes: each ball's mass and radius.
static PyObject *ball_sizes(PyObject *Py_UNUSED(module), PyObject *handle) {
    carom_simulation *simulation;
    if (!to_simulation(handle, &simulation)) {
        return NULL;
    }
    size_t count = ball_count(simulation);
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(2 * count * sizeof(double)));
    double *sizes = bytes ? (double *)PyBytes_AsString(bytes) : NULL;
    for (size_t i = 0; sizes && i < count; i++) {
        carom_ball ball = carom_simulation_ball(simulation, i);
        sizes[2 * i] = ball.mass;
        sizes[2 * i + 1] = ball.radius;
    }
    return bytes;
}

static PyObject *set_ball(PyObject *Py_UNUSED(module), PyObject *arguments) {
    carom_simulation *simulation;
    PyObject *failures;
    Py_ssize_t ball;
    carom_vec2 position, velocity;
    if (!PyArg_ParseTuple(arguments, "O&On(dd)(dd)", to_simulation, &simulation, &failures, &ball,
                          &position.x, &position.y, &velocity.x, &velocity.y)) {
        return NULL;
    }
    library_call call = {0};
    begin_call(&call, failures);
    bool ok = carom_simulation_set_ball(simulation, (size_t)ball, position, velocity, &call.error);
    return end_call(&call, ok) ? Py_BuildValue("") : NULL;
}

static PyObject *summary(PyObject *Py_UNUSED(module), PyObject *arguments) {
    carom_simulation *simulation;
    PyObject *failures;
    if (!PyArg_ParseTuple(arguments, "O&O", to_simulation, &simulation, &failures)) {
        return NULL;
    }
    library_call call = {0};
    begin_call(&call, failures);
    char *json = carom_summary_json(simulation, &call.error);
    end_call(&call, json);
    return take_text(json);
}

static PyObject *continuation(PyObject *Py_UNUSED(module), PyObject *arguments) {
    carom_simulation *simulation;
    PyObject *failures;
    carom_draft *draft;
    if (!PyArg_ParseTuple(arguments, "O&OO&", to_simulation, &simulation, &failures, to_draft,
                          &draft)) {
        return NULL;
    }
    library_call call = {0};
    begin_call(&call, failures);
    carom_draft *next = carom_draft_continue(draft, simulation, &call.error);
    end_call(&call, next);
    return draft_handle(next, NULL);
}

PyMethodDef simulation_functions[] = {
    {"new_simulation", new_simulation, METH_VARARGS, NULL},
    {"advance", advance, METH_VARARGS, NULL},
    {"time_now", time_now, METH_O, NULL},
    {"last_events", last_events, METH_O, NULL},
    {"states", states, METH_VARARGS, NULL},
    {"ball_sizes", ball_sizes, METH_O, NULL},
    {"set_ball", set_ball, METH_VARARGS, NULL},
    {"summary", summary, METH_VARARGS, NULL},
    {"continuation", continuation, METH_VARARGS, NULL},
    {0},
};
