// Reading a dict of options into the library's struct.
#include "binding.h"

#include <math.h>

static bool refuse(const char *name, const char *wanted, PyObject *value) {
    PyErr_Clear();
    PyObject *shown = PyUnicode_FromFormat("%.100R", value);
    PyObject *bytes = shown ? PyUnicode_AsUTF8String(shown) : NULL;
    if (bytes) {
        carom_error error = {.status = CAROM_BAD_INPUT};
        snprintf(error.message, sizeof error.message, "%s needs %s, not %s", name, wanted,
                 PyBytes_AsString(bytes));
        raise_error(&error);
    }
    Py_XDECREF(bytes);
    Py_XDECREF(shown);
    return false;
}

bool read_flag(const char *name, PyObject *value, void *field) {
    int truth = PyObject_IsTrue(value);
    *(bool *)field = truth > 0;
    return truth >= 0 || refuse(name, "True or False", value);
}

// 1e6 will do.
bool read_count(const char *name, PyObject *value, void *field) {
    double number = PyFloat_AsDouble(value);
    if (!(number >= 1 && number <= 1e15) || number != floor(number)) {
        return refuse(name, "a whole number from 1 to 1e15", value);
    }
    *(int64_t *)field = (int64_t)number;
    return true;
}

// The library names its own, lower limit.
bool read_small_count(const char *name, PyObject *value, void *field) {
    int64_t count = 0;
    bool ok = read_count(name, value, &count);
    *(int *)field = count < INT_MAX ? (int)count : INT_MAX;
    return ok;
}

bool read_choice(const char *name, PyObject *value, void *field) {
    *(unsigned *)field = (unsigned)PyLong_AsUnsignedLong(value);
    return !PyErr_Occurred() || refuse(name, "one of its choices", value);
}

bool read_positive(const char *name, PyObject *value, void *field) {
    double number = *(double *)field = PyFloat_AsDouble(value);
    return (number > 0 && isfinite(number)) || refuse(name, "a number above 0", value);
}

bool read_text(const char *name, PyObject *value, void *field) {
    return PyBytes_AsStringAndSize(value, field, NULL) == 0 ||
           refuse(name, "a text without a zero byte", value);
}

bool read_box(const char *name, PyObject *value, void *field) {
    carom_box *box = field;
    return (PyArg_Parse(value, "((dd)(dd))", &box->low.x, &box->low.y, &box->high.x,
                        &box->high.y) &&
            box->low.x < box->high.x && box->low.y < box->high.y) ||
           refuse(name, "the opposite corners of a box", value);
}

bool read_fields(PyObject *dict, const option_field *fields, void *options) {
    PyObject *name, *value;
    for (Py_ssize_t place = 0; PyDict_Next(dict, &place, &name, &value);) {
        if (value == Py_None) {
            continue;
        }
        const option_field *field = fields;
        while (field->name && PyUnicode_CompareWithASCIIString(name, field->name) != 0) {
            field++;
        }
        if (!field->name) {
            PyErr_Format(PyExc_TypeError, "there is no option %R here", name);
            return false;
        }
        if (!field->read(field->name, value, (char *)options + field->offset)) {
            return false;
        }
    }
    return true;
}

const char **read_texts(const char *name, PyObject *tuple) {
    const char **texts = calloc((size_t)PyTuple_Size(tuple) + 1, sizeof *texts);
    if (!texts) {
        PyErr_NoMemory();
    }
    for (Py_ssize_t i = 0; texts && i < PyTuple_Size(tuple); i++) {
        if (!read_text(name, PyTuple_GetItem(tuple, i), &texts[i])) {
            free(texts);
            return NULL;
        }
    }
    return texts;
}

bool read_outputs(library_call *call, PyObject *paths, const char *const **outputs, size_t *count) {
    *count = (size_t)PyTuple_Size(paths);
    *outputs = call->outputs = read_texts("output", paths);
    return call->outputs;
}
