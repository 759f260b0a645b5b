// Packing the library's tables for NumPy.
#include "binding.h"

// A column has few different texts, and each keeps its address, so only the latest are searched.
enum { RECENT_WORDS = 16 };

// Both lists have items of at most a cell's size.
static bool grow(packed_table *table, void **items, size_t *capacity, size_t wanted) {
    void *grown = table->lacks_memory ? NULL : reallocarray(*items, wanted, sizeof(table_cell));
    table->lacks_memory = !grown;
    if (grown) {
        *items = grown;
        *capacity = wanted;
    }
    return grown;
}

static inline void add_cell(packed_table *table, const char *column, char type, table_cell cell) {
    if (!table->has_header) {
        table->lacks_memory |= table->column_count == MOST_COLUMNS;
        table->column_count %= MOST_COLUMNS;
        table->names[table->column_count] = column;
        table->types[table->column_count++] = type;
    } else if (table->cell_count < table->cell_capacity ||
               grow(table, (void **)&table->cells, &table->cell_capacity,
                    2 * table->cell_count + 256)) {
        table->cells[table->cell_count++] = cell;
    }
}

static void take_number(void *table, const char *column, double value) {
    add_cell(table, column, 'f', (table_cell){.number = value});
}

static void take_integer(void *table, const char *column, int64_t value) {
    add_cell(table, column, 'i', (table_cell){.integer = value});
}

static size_t place_of_word(packed_table *table, const char *word) {
    size_t count = table->word_count;
    for (size_t back = 1; back <= count && back <= RECENT_WORDS; back++) {
        if (table->words[count - back] == word) {
            return count - back;
        }
    }
    if (count < table->word_capacity ||
        grow(table, (void **)&table->words, &table->word_capacity, 2 * count + RECENT_WORDS)) {
        table->words[table->word_count++] = word;
    }
    return count;
}

static void take_word(void *table, const char *column, const char *value) {
    add_cell(table, column, 'U', (table_cell){.integer = (int64_t)place_of_word(table, value)});
}

static void take_end(void *table) {
    ((packed_table *)table)->has_header = true;
}

const carom_table_receiver *table_open(packed_table *table) {
    *table = (packed_table){.receiver = {table, take_number, take_integer, take_word, take_end}};
    return &table->receiver;
}

bool table_reserve(packed_table *table, size_t rows) {
    size_t cells = table->cell_count + rows * table->column_count + 1;
    return grow(table, (void **)&table->cells, &table->cell_capacity, cells);
}

void table_close(packed_table *table) {
    free(table->cells);
    free(table->words);
    *table = (packed_table){0};
}

static PyObject *pack(packed_table *table) {
    PyObject *owner = new_handle(table->cells, "cells", free, NULL);
    const table_cell *cells = table->cells;
    table->cells = NULL;
    PyObject *columns = PyTuple_New((Py_ssize_t)table->column_count);
    PyObject *words = PyTuple_New((Py_ssize_t)table->word_count);
    for (size_t i = 0; columns && i < table->column_count; i++) {
        PyTuple_SetItem(columns, (Py_ssize_t)i,
                        Py_BuildValue("sC", table->names[i], table->types[i]));
    }
    for (size_t i = 0; words && i < table->word_count; i++) {
        PyTuple_SetItem(words, (Py_ssize_t)i, text_of(table->words[i]));
    }
    PyObject *packed = Py_BuildValue(
        "NNN", columns, block_of(cells, table->cell_count * sizeof *cells, owner), words);
    Py_XDECREF(owner);
    return packed;
}

PyObject *table_take(packed_table *table) {
    PyObject *packed = table_reserve(table, 0) ? pack(table) : PyErr_NoMemory();
    table_close(table);
    return packed;
}

PyObject *event_table(const carom_scene *scene, const carom_event *events, size_t count) {
    packed_table table;
    carom_event_row(table_open(&table), scene, NULL);
    PyThreadState *state = PyEval_SaveThread();
    bool has_room = table_reserve(&table, count);
    for (size_t i = 0; has_room && i < count; i++) {
        carom_event_row(&table.receiver, scene, &events[i]);
    }
    PyEval_RestoreThread(state);
    return table_take(&table);
}
