// A room that tests can find in a picture: a 4 x 2 box with a green floor.
#ifndef SUPPORT_FELT_H
#define SUPPORT_FELT_H

#include "support/raster.h"

enum { FELT = 0x00c000, RED = 0xff0000, BLUE = 0x0000ff };

// Writes s.yaml: that room, these keys, and these further settings of `picture`.
void write_felt_scene(const char *keys, const char *picture);

typedef struct table {
    raster picture;
    box walls;    // in pixels
    double scale; // pixels to a unit
} table;

// Reads a PNG of the room. Free its `picture.rgb`.
table read_table(const char *path);

vec2 table_pixel(const table *table, vec2 point);

// Whether a colour appears within 2 pixels of a point of the room.
bool table_shows(const table *table, vec2 point, uint32_t color);

#endif
