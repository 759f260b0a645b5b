// Cutting a table's text into rows of cells.
#ifndef SCENE_TABLE_CELLS_H
#define SCENE_TABLE_CELLS_H

#include <stdbool.h>

enum { MOST_COLUMNS = 64, CELL_BYTES = 64 };

typedef struct table_cell {
    char text[CELL_BYTES]; // without quotes or padding; a longer one ends in "..."
    bool is_number;        // with a decimal point or a decimal comma
} table_cell;

// Empty cells at its end do not count, nor do those past MOST_COLUMNS.
typedef struct row {
    table_cell cells[MOST_COLUMNS];
    int count;
    int numbers; // how many of them are numbers
    int line;
    bool is_padded;  // it ends in empty cells
    bool is_comment; // its cells are those after the comment mark
} row;

typedef struct cursor {
    const char *next;
    int line;       // of the last row read
    char separator; // ' ' for any run of spaces and tabs
} cursor;

// Reads the next row that is not blank; false at the end of the text.
bool next_row(cursor *at, row *row);

// The separator that gives the most rows with two numbers in them.
char find_separator(const char *text);

// An empty cell where the row has none.
const table_cell *cell_at(const row *row, int column);

// The value of a cell that is a number. Needs the C locale.
double cell_value(const table_cell *number);

#endif
