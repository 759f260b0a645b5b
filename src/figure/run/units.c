#include "figure/run/units.h"

#include <stdlib.h>
#include <string.h>

short_text unit_of(const carom_scene *scene, dimension dimension) {
    static const int powers[][BASE_UNITS] = {
        [OF_TIME] = {0, 0, 1},      [OF_LENGTH] = {0, 1, 0},    [OF_AREA] = {0, 2, 0},
        [OF_VELOCITY] = {0, 1, -1}, [OF_MOMENTUM] = {1, 1, -1}, [OF_ENERGY] = {1, 2, -2},
        [OF_PRESSURE] = {1, 0, -2}};
    short_text unit = {""};
    for (int i = 0; i < BASE_UNITS; i++) {
        int power = powers[dimension][i];
        const char *base = scene->picture.units[i];
        if (power != 0 && !base) {
            return (short_text){""};
        }
        if (power != 0) {
            const char *joint = power < 0 ? "/" : *unit.text ? " " : "";
            append_text(&unit, "%s%.24s%s", joint, base, abs(power) == 2 ? "²" : "");
        }
    }
    return strcmp(unit.text, "kg m²/s²") == 0 ? (short_text){"J"}
           : strcmp(unit.text, "kg/s²") == 0  ? (short_text){"N/m"}
                                              : unit;
}

short_text name_with_unit(const carom_scene *scene, const char *name, dimension dimension) {
    short_text unit = unit_of(scene, dimension);
    return format_text(*unit.text ? "%s (%s)" : "%s", name, unit.text);
}
