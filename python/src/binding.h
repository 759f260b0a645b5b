// What the parts of the extension module carom._core share. The package in ../carom is its only
// caller, and _core.pyi there lists its functions.
#ifndef PYTHON_BINDING_H
#define PYTHON_BINDING_H

#define Py_LIMITED_API 0x03090000 // one build serves Python 3.9 and all later ones
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <carom/carom.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

extern PyMethodDef scene_functions[], simulation_functions[], run_functions[], study_functions[];

// Handles: capsules that own a C object, and keep alive the Python object that it depends on.

typedef void destroyer(void *object);

// Defines `TYPE_handle(object, owner)`, and the converter `to_TYPE` for PyArg_ParseTuple.
#define HANDLE_TYPE(type)                                                                          \
    static inline void destroy_##type(void *object) {                                              \
        carom_##type##_destroy(object);                                                            \
    }                                                                                              \
    static inline PyObject *type##_handle(carom_##type *object, PyObject *owner) {                 \
        return new_handle(object, #type, destroy_##type, owner);                                   \
    }                                                                                              \
    static inline int to_##type(PyObject *handle, void *object) {                                  \
        return (*(carom_##type **)object = PyCapsule_GetPointer(handle, #type)) != NULL;           \
    }

// Takes over `object`, also on failure. If that is NULL, an exception must be set already.
// `destroy` and `owner` may be NULL.
PyObject *new_handle(void *object, const char *type, destroyer *destroy, PyObject *owner);

HANDLE_TYPE(draft)
HANDLE_TYPE(scene)
HANDLE_TYPE(run_result)
HANDLE_TYPE(ensemble_result)
HANDLE_TYPE(comparison)
HANDLE_TYPE(exploration)
HANDLE_TYPE(map)
HANDLE_TYPE(orbit_list)

// Memory that NumPy takes without a copy, as (address, size, owner).
PyObject *block_of(const void *start, size_t size, PyObject *owner);

// A str; None for NULL. The second frees the text.
PyObject *text_of(const char *text);
PyObject *take_text(char *text);

// A call into the library, made without the interpreter's lock.

typedef struct library_call {
    carom_error error;
    PyObject *failures; // a list of what the scene's Python functions have raised; may be NULL
    pthread_t caller;
    PyThreadState *state;
    PyObject *interruption;    // what a signal handler has raised
    _Atomic int64_t next_look; // at signals, in nanoseconds
    atomic_bool is_stopped;
    const char **outputs;
} library_call;

// Releases the lock, and gives what lets Ctrl-C stop the work.
carom_progress begin_call(library_call *call, PyObject *failures);
// Takes the lock back. False, with an exception set, if the call failed or Python code raised one.
bool end_call(library_call *call, bool has_succeeded);
// The same for a call that only wrote files. It gives an empty dict, or NULL.
PyObject *end_saving(library_call *call, bool has_succeeded);
// Why the physics ended the work early, or None.
PyObject *ending_of(const library_call *call);

// A carom_time_function, whose context is the tuple (function, failures).
double call_function_of_time(double t, void *context);

// Raises the exception that suits the error, and gives NULL.
PyObject *raise_error(const carom_error *error);

// Options: from a dict into a struct. The compiler picks each field's reader by its type.

typedef bool field_reader(const char *name, PyObject *value, void *field);
field_reader read_flag, read_count, read_small_count, read_choice, read_positive, read_text,
    read_box;

typedef struct option_field {
    const char *name;
    size_t offset;
    field_reader *read;
} option_field;

// For a table of the fields of the struct that OPTIONS names. It ends with a zeroed row.
// clang-format off
#define FIELD_AS(name, field)                                                                      \
    {name, offsetof(OPTIONS, field),                                                               \
     _Generic(((OPTIONS *)0)->field, bool: read_flag, int64_t: read_count, int: read_small_count,  \
              unsigned: read_choice, double: read_positive, const char *: read_text,               \
              carom_box: read_box)}
// clang-format on
#define FIELD(field) FIELD_AS(#field, field)

// None leaves a field as it is. Texts are bytes, which stay the dict's.
bool read_fields(PyObject *dict, const option_field *fields, void *options);

// From a tuple of bytes. The caller frees the list, and the texts stay the tuple's.
const char **read_texts(const char *name, PyObject *tuple);

// The paths in a tuple of bytes, until the call ends. A call that then never begins leaks them.
bool read_outputs(library_call *call, PyObject *paths, const char *const **outputs, size_t *count);

#define READ_OPTIONS(call, dict, paths, fields, options)                                           \
    (read_fields(dict, fields, &(options)) &&                                                      \
     read_outputs(call, paths, &(options).outputs, &(options).output_count))

// Tables: rows of 8-byte cells, which NumPy reads as a structured array. Filling one needs no lock.

enum { MOST_COLUMNS = 64 };

typedef union table_cell {
    double number;
    int64_t integer; // for a text, its place in `words`
} table_cell;

typedef struct packed_table {
    carom_table_receiver receiver;
    const char *names[MOST_COLUMNS];
    char types[MOST_COLUMNS]; // 'f', 'i' or 'U'
    size_t column_count;
    bool has_header, lacks_memory;
    table_cell *cells;
    size_t cell_count, cell_capacity;
    const char **words;
    size_t word_count, word_capacity;
} packed_table;

const carom_table_receiver *table_open(packed_table *table);
bool table_reserve(packed_table *table, size_t rows); // after the blank row
void table_close(packed_table *table);
// Closes it, and gives (columns, block, words).
PyObject *table_take(packed_table *table);

PyObject *event_table(const carom_scene *scene, const carom_event *events, size_t count);

#endif
