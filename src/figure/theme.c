#include "figure/theme.h"

#include <stdlib.h>

static const theme light = {
    .paper = 0xffffff,
    .ink = 0x1c2230,
    .faint_ink = 0x626b7d,
    .rule = 0xe1e4ea,
    .border = 0xa1a6b1,
    .label_patch = 0x26ffffff,
    .floor = 0xffffff,
    .solid = 0xe9ecf1,
    .wall = 0x2f3747,
    .accent = 0xe0362c,
    .series = {0x2874d0, 0xf08c1a, 0x2ba35c, 0xdc3c50, 0x8c5cd0, 0x17aebe, 0xd866b0, 0x96704a},
    .time = {{0x5fcf62, 0x18b39b, 0x1b8bd0, 0x3858d6, 0x6b2bb3, 0x3a0c55}},
    .density = {{0xf4f9fb, 0xb5e3dc, 0x58b7cd, 0x2f78bd, 0x30388f, 0x1a0e3c}},
    .speed = {{0x27418f, 0x2f86d6, 0x4cc0a8, 0xf2b72c, 0xee6a2c, 0xc81e3c}},
    .outlines = {{0xff69b4, 0xff7a9a, 0xff8e7a, 0xffa553, 0xfcbd2a, 0xf5d400}},
};

static const theme dark = {
    .paper = 0x11141b,
    .ink = 0xf0f2f6,
    .faint_ink = 0x9ba4b5,
    .rule = 0x2c3240,
    .border = 0x646a77,
    .label_patch = 0x26090b10,
    .floor = 0x090b10,
    .solid = 0x1f2430,
    .wall = 0xc3cad8,
    .accent = 0xff6b5c,
    .series = {0x55a0f5, 0xffa53d, 0x4ccb7f, 0xff6478, 0xb28af5, 0x3dd3e0, 0xf58ad0, 0xc9a378},
    .time = {{0x8a48e0, 0x5a6cf5, 0x2e9ff2, 0x1fcbc8, 0x62e88a, 0xd8fbb0}},
    .density = {{0x0d0a20, 0x47106b, 0xa02a63, 0xe85f2b, 0xfbb61f, 0xfffbd0}},
    .speed = {{0x27418f, 0x2f86d6, 0x4cc0a8, 0xf2b72c, 0xee6a2c, 0xc81e3c}},
    .outlines = {{0xff69b4, 0xff7f9f, 0xff9885, 0xffb365, 0xffd040, 0xffee1a}},
};

static const theme print = {
    .paper = 0xffffff,
    .ink = 0x000000,
    .faint_ink = 0x202020,
    .rule = 0xdcdcdc,
    .border = 0x606060,
    .label_patch = 0x26ffffff,
    .floor = 0xffffff,
    .solid = 0xe8e8e8,
    .wall = 0x000000,
    .accent = 0x000000,
    .series = {0x181818, 0xa8a8a8, 0x606060, 0x888888, 0x3c3c3c, 0x747474, 0x000000, 0xb8b8b8},
    .time = {{0xb8b8b8, 0x989898, 0x747474, 0x505050, 0x282828, 0x000000}},
    .density = {{0xf6f6f6, 0xcccccc, 0x9c9c9c, 0x6c6c6c, 0x383838, 0x000000}},
    .speed = {{0xd0d0d0, 0xaaaaaa, 0x808080, 0x565656, 0x2a2a2a, 0x000000}},
    .outlines = {{0xb8b8b8, 0x989898, 0x747474, 0x505050, 0x282828, 0x000000}},
    .is_print = true,
};

const theme *theme_of(picture_theme which) {
    return which == THEME_DARK ? &dark : which == THEME_PRINT ? &print : &light;
}

// A NaN gives 0.
static double within_unit(double place) {
    return lesser(greater(place, 0), 1);
}

color color_between(color a, color b, double place) {
    place = within_unit(place);
    color mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double from = a >> shift & 0xff;
        double to = b >> shift & 0xff;
        mixed |= (color)lround(from + place * (to - from)) << shift;
    }
    return mixed;
}

static color among_stops(const color *stops, int count, double place) {
    double along = within_unit(place) * (count - 1);
    int stop = (int)lesser(along, count - 2);
    return color_between(stops[stop], stops[stop + 1], along - stop);
}

color ramp_color(const ramp *ramp, double place) {
    return among_stops(ramp->stops, RAMP_STOPS, place);
}

color color_faded(color solid, double opacity) {
    return (solid & 0xffffff) | (color)lround(255 * (1 - within_unit(opacity))) << 24;
}

color rainbow_color(double place) {
    static const color stops[RAINBOW_BANDS] = {0xe5353d, 0xf7861b, 0xf0c419, 0x3cb44b,
                                               0x14b8c9, 0x2f6be0, 0x9b45d1};
    return among_stops(stops, RAINBOW_BANDS, place);
}

color series_color(const theme *theme, size_t index, size_t count) {
    return count <= SERIES_COLORS ? theme->series[index % SERIES_COLORS]
                                  : rainbow_color((double)index / (double)(count - 1));
}

double color_lightness(color c) {
    return (0.299 * (c >> 16 & 0xff) + 0.587 * (c >> 8 & 0xff) + 0.114 * (c & 0xff)) / 255;
}

bool color_is_dark(color c) {
    return color_lightness(c) < 0.6;
}

color color_to_grey(color c) {
    return (c & 0xff000000) | 0x010101 * (color)lround(255 * color_lightness(c));
}

color color_against(color c, color ground) {
    int difference = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        difference += abs((int)(c >> shift & 0xff) - (int)(ground >> shift & 0xff));
    }
    return difference < 120 ? color_between(c, color_is_dark(ground) ? 0xffffff : 0, 0.4) : c;
}
