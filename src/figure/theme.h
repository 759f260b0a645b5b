// The colours of every picture.
#ifndef FIGURE_THEME_H
#define FIGURE_THEME_H

#include "scene/scene.h"

// 0xRRGGBB. The top byte is the transparency, so 0 is opaque.
typedef uint32_t color;

enum { RAMP_STOPS = 6, SERIES_COLORS = 8, RAINBOW_BANDS = 7 };

// Evenly spaced colours, for a quantity that runs from 0 to 1.
typedef struct ramp {
    color stops[RAMP_STOPS];
} ramp;

typedef struct theme {
    color paper;
    color ink, faint_ink;     // text; captions and the numbers of axes
    color rule, border;       // grid lines; axes
    color label_patch;        // behind text that lies over lines
    color floor, solid, wall; // where balls are free; behind the walls; the walls themselves
    color accent;
    color series[SERIES_COLORS]; // for things told apart by colour
    ramp time, density, speed;
    ramp outlines; // of a moving room, from first to last
    bool is_print; // all is grey, and the text is large enough for one column of a page
} theme;

const theme *theme_of(picture_theme which);

color ramp_color(const ramp *ramp, double place);

// From a at 0 to b at 1.
color color_between(color a, color b, double place);

color color_faded(color solid, double opacity);

// From red at 0 to violet at 1.
color rainbow_color(double place);

// For one of `count` things: the theme's series while that lasts, and otherwise the rainbow.
color series_color(const theme *theme, size_t index, size_t count);

double color_lightness(color c); // from 0 to 1
bool color_is_dark(color c);

color color_to_grey(color c);

// The colour, moved if need be so that a thin line of it shows on that ground.
color color_against(color c, color ground);

#endif
