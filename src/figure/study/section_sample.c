// The points that a section's picture keeps, and the two columns of them that it shows.
#include "base/error.h"
#include "figure/study/section.h"
#include "scene/words.h"

#include <stdlib.h>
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

static bool choose_axes(section_sample *sample, const char *text, carom_error *error) {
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
    return read_axis(sample->scene, copy, &sample->axes[0], error) &&
           read_axis(sample->scene, comma + 1, &sample->axes[1], error);
}

bool section_sample_open(section_sample *sample, const carom_scene *scene, const char *axes,
                         carom_error *error) {
    *sample = (section_sample){scene, malloc(SECTION_PICTURE_POINTS * sizeof(section_point)),
                               .kept_share = 1};
    return (sample->points || out_of_memory(error)) && choose_axes(sample, axes, error);
}

static float coordinate(const section_axis *axis, const carom_section_point *point) {
    const double columns[] = {[COLUMN_ARC_LENGTH] = point->arc_length,
                              [COLUMN_SINE] = point->sine,
                              [COLUMN_TIME] = point->time,
                              [COLUMN_WALL] = point->wall,
                              [COLUMN_SPEED] = point->speed};
    double value = columns[axis->column];
    return (float)((axis->period > 0 ? value - axis->period * floor(value / axis->period) : value) /
                   axis->unit);
}

section_point section_point_of(const section_sample *sample, const carom_section_point *point) {
    return (section_point){coordinate(&sample->axes[0], point), coordinate(&sample->axes[1], point),
                           (uint32_t)point->member, point->wall};
}

// At random, since every second point of a periodic orbit is not a fair sample.
static void drop_half(section_sample *sample) {
    size_t kept = 0;
    for (size_t i = 0; i < sample->kept; i++) {
        sample->points[kept] = sample->points[i];
        kept += random_bits(&sample->random) & 1;
    }
    sample->kept = kept;
    sample->kept_share /= 2;
}

bool section_sample_add(void *context, const carom_section_point *point, carom_error *error) {
    (void)error;
    section_sample *sample = context;
    sample->count++;
    sample->has_swings = point->wall < 0;
    sample->orbits = point->member < sample->orbits ? sample->orbits : point->member + 1;
    if (sample->kept == SECTION_PICTURE_POINTS) {
        drop_half(sample);
    }
    if (random_between(&sample->random, 0, 1) < sample->kept_share) {
        sample->points[sample->kept++] = section_point_of(sample, point);
    }
    return true;
}
