// Looking at pictures, pixel by pixel. Rows count down from the top, and colours are 0xRRGGBB.
#ifndef SUPPORT_RASTER_H
#define SUPPORT_RASTER_H

#include "base/box.h"

typedef struct raster {
    int width, height;
    uint8_t *rgb;
} raster;

// Reads a PNG, or fails the test. Free its `rgb`.
raster read_raster(const char *path);

uint32_t raster_color(const raster *picture, vec2 pixel);

// The largest difference in a channel.
int color_distance(uint32_t a, uint32_t b);

// The pixels within `area` that are within `tolerance` of a colour.
typedef struct blot {
    int count;
    vec2 middle; // their centroid
    box bounds;
} blot;

blot find_color(const raster *picture, box area, uint32_t color, int tolerance);

static inline box all_of(const raster *picture) {
    return (box){{0, 0}, {picture->width, picture->height}};
}

// The pixel that shows a point, given the pixels that show a known box of the scene.
vec2 pixel_of(box shown, box known, vec2 point);

#endif
