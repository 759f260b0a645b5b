#include "figure/run/units.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

axis_name unit_of(const carom_scene *scene, dimension dimension) {
    static const int powers[][BASE_UNITS] = {
        [OF_TIME] = {0, 0, 1},      [OF_LENGTH] = {0, 1, 0},    [OF_AREA] = {0, 2, 0},
        [OF_VELOCITY] = {0, 1, -1}, [OF_MOMENTUM] = {1, 1, -1}, [OF_ENERGY] = {1, 2, -2},
        [OF_PRESSURE] = {1, 0, -2}};
    axis_name unit = {""};
    for (int i = 0; i < BASE_UNITS; i++) {
        int power = powers[dimension][i];
        const char *base = scene->picture.units[i];
        size_t used = strlen(unit.text);
        if (power != 0 && !base) {
            return (axis_name){""};
        }
        if (power != 0) {
            const char *joint = power < 0 ? "/" : used > 0 ? " " : "";
            snprintf(unit.text + used, sizeof unit.text - used, "%s%.24s%s", joint, base,
                     abs(power) == 2 ? "²" : "");
        }
    }
    return strcmp(unit.text, "kg m²/s²") == 0 ? (axis_name){"J"}
           : strcmp(unit.text, "kg/s²") == 0  ? (axis_name){"N/m"}
                                              : unit;
}

axis_name name_with_unit(const carom_scene *scene, const char *name, dimension dimension) {
    axis_name unit = unit_of(scene, dimension);
    axis_name whole;
    snprintf(whole.text, sizeof whole.text, *unit.text ? "%.40s (%.80s)" : "%.40s", name,
             unit.text);
    return whole;
}
