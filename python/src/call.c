// Leaving the interpreter for the library, and coming back: the lock, signals and exceptions.
#include "binding.h"

#include <math.h>
#include <time.h>

// Taking the lock may wait 5 ms for another thread, so this bounds the loss at a twentieth.
enum { NANOSECONDS_BETWEEN_LOOKS = 100000000 };

// The coarse clock costs so little that a run can ask at every sample.
static int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static PyObject *take_exception(void) {
    PyObject *type, *exception, *traceback;
    PyErr_Fetch(&type, &exception, &traceback);
    PyErr_NormalizeException(&type, &exception, &traceback);
    if (traceback) {
        PyException_SetTraceback(exception, traceback);
    }
    Py_XDECREF(type);
    Py_XDECREF(traceback);
    return exception;
}

static void raise_again(PyObject *exception) {
    PyErr_Restore(PyObject_Type(exception), exception, PyException_GetTraceback(exception));
}

static bool has_failures(const library_call *call) {
    return call->failures && PyList_Size(call->failures) > 0;
}

static bool keep_going(void *context, const char *task, double done) {
    (void)task, (void)done;
    library_call *call = context;
    if (nanoseconds() >= call->next_look && !call->is_stopped &&
        pthread_equal(pthread_self(), call->caller)) {
        PyEval_RestoreThread(call->state);
        call->interruption = PyErr_CheckSignals() ? take_exception() : NULL;
        call->is_stopped = call->interruption || has_failures(call);
        call->state = PyEval_SaveThread();
        call->next_look = nanoseconds() + NANOSECONDS_BETWEEN_LOOKS;
    }
    return !call->is_stopped;
}

carom_progress begin_call(library_call *call, PyObject *failures) {
    call->failures = failures;
    call->caller = pthread_self();
    call->next_look = nanoseconds() + NANOSECONDS_BETWEEN_LOOKS;
    call->state = PyEval_SaveThread();
    return (carom_progress){call, keep_going};
}

bool end_call(library_call *call, bool has_succeeded) {
    PyEval_RestoreThread(call->state);
    free(call->outputs);
    PyObject *raised = call->interruption;
    if (has_failures(call)) {
        raised = raised ? raised : PySequence_GetItem(call->failures, 0);
        PyList_SetSlice(call->failures, 0, PY_SSIZE_T_MAX, NULL);
    }
    if (raised) {
        raise_again(raised);
    } else if (!has_succeeded) {
        raise_error(&call->error);
    }
    return has_succeeded && !raised;
}

PyObject *end_saving(library_call *call, bool has_succeeded) {
    return end_call(call, has_succeeded) ? PyDict_New() : NULL;
}

PyObject *ending_of(const library_call *call) {
    return text_of(call->error.status == CAROM_CUT_SHORT ? call->error.message : NULL);
}

PyObject *raise_error(const carom_error *error) {
    PyObject *errors = PyImport_ImportModule("carom._errors");
    const char *name = error->status == CAROM_FAILED ? "MachineError" : "SceneError";
    PyObject *raised =
        errors ? PyObject_CallMethod(errors, name, "N", text_of(error->message)) : NULL;
    Py_XDECREF(errors);
    if (raised) {
        raise_again(raised);
    }
    return NULL;
}

// Once any function of the scene has raised an exception, all give NAN, which ends the work.
double call_function_of_time(double t, void *context) {
    PyGILState_STATE lock = PyGILState_Ensure();
    PyObject *failures = PyTuple_GetItem(context, 1);
    double value = NAN;
    if (PyList_Size(failures) == 0) {
        PyObject *result = PyObject_CallFunction(PyTuple_GetItem(context, 0), "d", t);
        value = result ? PyFloat_AsDouble(result) : NAN;
        Py_XDECREF(result);
    }
    if (PyErr_Occurred()) {
        PyObject *exception = take_exception();
        PyList_Append(failures, exception);
        Py_DECREF(exception);
        value = NAN;
    }
    PyGILState_Release(lock);
    return value;
}
