// Reading which two columns a section's picture shows.
#include "base/error.h"
#include "figure/study/section.h"
#include "scene/words.h"

#include <string.h>

// `text` is a name, or a name, a % sign and a formula.
static bool read_axis(const carom_scene *scene, char *text, section_axis *axis,
                      carom_error *error) {
    static const char *const names[] = {[COLUMN_ARC_LENGTH] = "arc_length",
                                        [COLUMN_SINE] = "sine",
                                        [COLUMN_TIME] = "t",
                                        [COLUMN_WALL] = "wall",
                                        [COLUMN_SPEED] = "speed",
                                        NULL};
    const double units[] = {[COLUMN_ARC_LENGTH] = scene->length,
                            [COLUMN_SINE] = 1,
                            [COLUMN_TIME] = scene->length / scene->speed,
                            [COLUMN_WALL] = 1,
                            [COLUMN_SPEED] = scene->speed};
    char *name = strsep(&text, "%");
    name += strspn(name, " ");
    name[strcspn(name, " ")] = '\0';
    int column = same_word(name, "time") ? COLUMN_TIME : find_word(name, names);
    if (column < 0) {
        return report(error, CAROM_BAD_INPUT,
                      "a section has no column '%s'; it has t, wall, arc_length, sine and speed",
                      name);
    }
    *axis = (section_axis){(section_column)column, .unit = units[column]};
    return !text || (carom_evaluate(text, &axis->period, error) &&
                     (axis->period > 0 ||
                      report(error, CAROM_BAD_INPUT,
                             "a section's period must be above 0, and is %g", axis->period)));
}

bool section_choose_axes(section_sample *map, const char *text, carom_error *error) {
    char copy[256];
    snprintf(copy, sizeof copy, "%s", text ? text : "arc_length,sine");
    char *comma = copy;
    for (int depth = 0; *comma && (*comma != ',' || depth > 0); comma++) {
        depth += (*comma == '(') - (*comma == ')');
    }
    if (!*comma || strlen(copy) + 1 == sizeof copy) {
        return report(error, CAROM_BAD_INPUT,
                      "a section's axes are two columns, such as t%%2*pi,speed, not '%s'", copy);
    }
    *comma = '\0';
    return read_axis(map->scene, copy, &map->axes[0], error) &&
           read_axis(map->scene, comma + 1, &map->axes[1], error);
}
