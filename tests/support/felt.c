#include "support/felt.h"

#include "figure/draw.h"
#include "support/program.h"

#include <stdio.h>

void write_felt_scene(const char *keys, const char *picture) {
    char text[2048];
    snprintf(text, sizeof text, "room: {box: [4, 2]}\n%s\npicture: {floor: '#00c000', %s}\n", keys,
             picture);
    write_file("s.yaml", text);
}

table read_table(const char *path) {
    table table = {.picture = read_raster(path)};
    blot floor = find_color(&table.picture, all_of(&table.picture), FELT, 30);
    assert_true(floor.count > 1000);
    // Half of a wall's line lies on the floor, and a smoothed edge besides.
    double em = canvas_em(
        (canvas){table.picture.width, table.picture.height, .theme = theme_of(THEME_LIGHT)});
    table.walls = box_padded(floor.bounds, 0.08 * em + 0.3);
    table.scale = (table.walls.high.x - table.walls.low.x) / 4;
    return table;
}

vec2 table_pixel(const table *table, vec2 point) {
    return pixel_of(table->walls, (box){{-2, -1}, {2, 1}}, point);
}

bool table_shows(const table *table, vec2 point, uint32_t color) {
    vec2 pixel = table_pixel(table, point);
    return find_color(&table->picture, box_about(pixel, 2), color, 60).count > 0;
}
