// Formats that people take for vertex tables, and that Carom does not read.
#include "base/error.h"
#include "scene/table/cells.h"
#include "scene/table/table.h"
#include "scene/words.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define SPACES " \t\r\n"

static bool refuse_format(const char *origin, const char *format, carom_error *error) {
    return report(error, CAROM_BAD_INPUT,
                  "%s: this is %s, which Carom does not read; export the outline as a table of "
                  "UTF-8 text with x and y on each row",
                  origin, format);
}

bool check_is_text(const char *text, size_t length, const char *origin, carom_error *error) {
    if (strlen(text) == length) {
        return true;
    }
    bool is_utf16 = starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff") ||
                    (length >= 4 && !text[0] != !text[1] && !text[0] == !text[2]);
    bool is_workbook = starts_with(text, "PK") || starts_with(text, "\xd0\xcf");
    return refuse_format(origin,
                         is_utf16                                  ? "UTF-16 text"
                         : is_workbook                             ? "a workbook or an archive"
                         : starts_with(text, "AutoCAD Binary DXF") ? "a DXF drawing"
                                                                   : "a binary file",
                         error);
}

// The first row counts the points of the two surfaces, and each of those runs from the nose to the
// tail.
bool check_not_lednicer(const vertex_table *table, const char *origin, carom_error *error) {
    const table_row *rows = table->rows;
    double upper = rows[0].x;
    double lower = rows[0].y;
    bool is_lednicer = upper >= 2 && lower >= 2 && upper == floor(upper) &&
                       upper + lower + 1 == (double)table->count;
    if (is_lednicer) {
        const table_row *second = rows + 1 + (size_t)upper;
        is_lednicer = second->x == rows[1].x && second[-1].x > second->x &&
                      rows[table->count - 1].x > second->x;
    }
    return !is_lednicer ||
           report(error, CAROM_BAD_INPUT,
                  "%s:%d: this is Lednicer's two-block layout of a wing section, which Carom does "
                  "not read; drop this row of counts and reverse the first block, as in Selig's",
                  origin, rows[0].line);
}

static bool is_wkt(const char *text) {
    static const char *const kinds[] = {"POLYGON", "LINESTRING", "MULTIPOINT", "TRIANGLE"};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        const char *kind = strcasestr(text, kinds[i]);
        const char *rest = kind ? kind + strlen(kinds[i]) : "";
        rest += strspn(rest, SPACES "ZMzm");
        if (*rest == '(' && strchr("(+-.0123456789", rest[1 + strspn(rest + 1, SPACES)])) {
            return true;
        }
    }
    return false;
}

// The group code 0, and below it SECTION.
static bool is_dxf(const char *text) {
    const char *section = strstr(text, "\nSECTION");
    while (section && section > text && strchr(SPACES, *section)) {
        section--;
    }
    return section && *section == '0';
}

// Triangle's files open with the count of vertices, the dimension 2, and two more counts. Then the
// vertices are numbered.
static bool is_poly(const char *text, const char *origin) {
    cursor at = {.next = text, .separator = ' '};
    row first = {0};
    while (next_row(&at, &first) && first.is_comment) {
    }
    bool has_counts = first.count == 4 && first.numbers == 4 && same_word(first.cells[1].text, "2");
    while (has_counts && next_row(&at, &first) && first.is_comment) {
    }
    return same_word(extension_of(origin), "poly") ||
           (has_counts && first.numbers >= 3 && cell_value(&first.cells[0]) <= 1);
}

bool check_not_foreign(const char *text, const char *origin, carom_error *error) {
    const char *format = strstr(text, "\"coordinates\"") && strstr(text, "\"type\"") ? "GeoJSON"
                         : is_dxf(text)          ? "a DXF drawing"
                         : is_wkt(text)          ? "WKT (well-known text)"
                         : is_poly(text, origin) ? "a .poly file"
                                                 : NULL;
    return !format || refuse_format(origin, format, error);
}
