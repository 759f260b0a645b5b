// The module itself, and the objects that all its parts hand to Python.
#include "binding.h"

typedef struct handle_links {
    destroyer *destroy;
    PyObject *owner;
} handle_links;

static void close_handle(PyObject *handle) {
    handle_links *links = PyCapsule_GetContext(handle);
    if (links->destroy) {
        links->destroy(PyCapsule_GetPointer(handle, PyCapsule_GetName(handle)));
    }
    Py_XDECREF(links->owner);
    free(links);
}

PyObject *new_handle(void *object, const char *type, destroyer *destroy, PyObject *owner) {
    // Python code may have raised an exception during a call that succeeded.
    handle_links *links = PyErr_Occurred() ? NULL : malloc(sizeof *links);
    PyObject *handle = links ? PyCapsule_New(object, type, close_handle) : NULL;
    if (!handle) {
        free(links);
        if (destroy) {
            destroy(object);
        }
        return PyErr_Occurred() ? NULL : PyErr_NoMemory();
    }
    Py_XINCREF(owner);
    *links = (handle_links){destroy, owner};
    PyCapsule_SetContext(handle, links);
    return handle;
}

PyObject *block_of(const void *start, size_t size, PyObject *owner) {
    return Py_BuildValue("NnO", PyLong_FromVoidPtr((void *)start), (Py_ssize_t)size, owner);
}

PyObject *text_of(const char *text) {
    return text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace")
                : Py_BuildValue("");
}

PyObject *take_text(char *text) {
    PyObject *taken = PyErr_Occurred() ? NULL : text_of(text);
    free(text);
    return taken;
}

static PyObject *event_kinds(void) {
    PyObject *kinds = PyDict_New();
    for (int kind = 0; kinds && carom_event_kind_name(kind); kind++) {
        PyObject *bit = PyLong_FromLong(1L << kind);
        if (!bit || PyDict_SetItemString(kinds, carom_event_kind_name(kind), bit) != 0) {
            Py_CLEAR(kinds);
        }
        Py_XDECREF(bit);
    }
    return kinds;
}

static bool add_constants(PyObject *module) {
    PyObject *constants = Py_BuildValue(
        "{ss sN s{sisisisisi} s{sisisi}}", "VERSION", carom_version(), "EVENT_KINDS", event_kinds(),
        "LANES", "auto", CAROM_LANES_AUTO, "avx512", CAROM_LANES_AVX512, "avx2", CAROM_LANES_AVX2,
        "baseline", CAROM_LANES_BASELINE, "off", CAROM_LANES_OFF, "RANKINGS", "lyapunov",
        CAROM_BY_LYAPUNOV, "reach", CAROM_BY_REACH, "inside", CAROM_BY_INSIDE);
    bool ok = constants && PyDict_Update(PyModule_GetDict(module), constants) == 0;
    Py_XDECREF(constants);
    return ok;
}

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "carom._core", .m_size = -1,
                                     .m_methods = scene_functions};
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddFunctions(module, simulation_functions) != 0 ||
                   PyModule_AddFunctions(module, run_functions) != 0 ||
                   PyModule_AddFunctions(module, study_functions) != 0 || !add_constants(module))) {
        Py_CLEAR(module);
    }
    return module;
}
