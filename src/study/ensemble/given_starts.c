// Starts that the caller gives, as an array or as a table.
#include "base/c_locale.h"
#include "base/error.h"
#include "scene/caps.h"
#include "scene/draft/draft.h"
#include "scene/table/table.h"
#include "study/ensemble/result.h"

#include <stdlib.h>

// Why no member can start so, or NULL.
static const char *fault_of(const carom_scene *scene, kinematics *walls, carom_state state) {
    if (!(taxicab(state.position) + taxicab(state.velocity) <= LARGEST_NUMBER)) {
        return "is not made of finite numbers";
    }
    return kinematics_blocker(walls, scene->start, state.position, scene->balls[0].radius, true) >=
                   0
               ? "is behind a mirror"
               : NULL;
}

static bool read_rows(const char *path, vertex_table *table, carom_error *error) {
    size_t length;
    char *text = read_whole_file(path, false, &length, error);
    locale_t callers = c_locale_enter();
    bool ok = text && table_read_starts(text, length, path, table, error);
    c_locale_leave(callers);
    free(text);
    return ok;
}

static bool take_rows(ensemble_result *result, const vertex_table *table, carom_error *error) {
    result->starts_read = calloc(table->count, sizeof *result->starts_read);
    for (size_t i = 0; result->starts_read && i < table->count; i++) {
        const table_row *row = &table->rows[i];
        result->starts_read[i] = (carom_state){{row->x, row->y}, {row->vx, row->vy}};
    }
    result->options.starts = result->starts_read;
    result->options.count = (int64_t)table->count;
    return result->starts_read || out_of_memory(error);
}

bool ensemble_take_starts(ensemble_result *result, const carom_scene *scene, carom_error *error) {
    const carom_ensemble_options *options = &result->options;
    const char *path = options->starts_file;
    if (!path && !options->starts) {
        return true;
    }
    if ((path && options->starts) ||
        taxicab(options->region.low) + taxicab(options->region.high) != 0) {
        return report(error, CAROM_BAD_INPUT, "given starts leave no choice of %s",
                      path && options->starts ? "other starts from a file" : "a region");
    }
    vertex_table table = {0};
    kinematics *walls = kinematics_create(scene->world, error);
    bool ok =
        walls && (!path || (read_rows(path, &table, error) && take_rows(result, &table, error)));
    for (int64_t i = 0; ok && i < options->count; i++) {
        const char *fault = fault_of(scene, walls, options->starts[i]);
        ok = !fault ||
             (table.rows ? report(error, CAROM_BAD_INPUT, "%s:%d: the start %s", path,
                                  table.rows[i].line, fault)
                         : report(error, CAROM_BAD_INPUT, "start %lld %s", (long long)i, fault));
    }
    kinematics_destroy(walls);
    free(table.rows);
    return ok;
}
