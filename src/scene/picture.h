// The scene's `picture` key.
#ifndef SCENE_PICTURE_H
#define SCENE_PICTURE_H

#include "base/box.h"

#include <stdint.h>

// Each is in the order of its names in keys.c.
typedef enum picture_theme { THEME_LIGHT, THEME_DARK, THEME_PRINT } picture_theme;
typedef enum picture_frame {
    FRAME_LAB,
    FRAME_ROOM,
    FRAME_UNFOLDED,
    FRAME_CENTER_OF_MASS
} picture_frame;
typedef enum picture_style { STYLE_AUTO, STYLE_PATH, STYLE_DENSITY, STYLE_BALLS } picture_style;
typedef enum arrow_kind { ARROWS_AUTO, ARROWS_MOMENTUM, ARROWS_VELOCITY, ARROWS_NONE } arrow_kind;
typedef enum bin_law { LAW_NORMAL, LAW_BINOMIAL, LAW_NONE } bin_law;
typedef enum base_unit { UNIT_MASS, UNIT_LENGTH, UNIT_TIME, BASE_UNITS } base_unit;

typedef enum chart_kind {
    CHART_MOMENTUM,
    CHART_SHARES,
    CHART_TABLE,
    CHART_SPLIT,
    CHART_ENERGY,
    CHART_POSITION,
    CHART_VELOCITY,
    CHART_SPEEDS,
    CHART_TEMPERATURE,
    CHART_PRESSURE,
    CHART_PRESSURE_AREA,
    CHART_BINS,
} chart_kind;

enum { CHART_KINDS = CHART_BINS + 1, MOST_NAMED_CHARTS = 6, MOST_ANGLES = 100 };

typedef enum note_kind { NOTE_TEXT, NOTE_POINT, NOTE_ARROW, NOTE_LINE, NOTE_KINDS } note_kind;

typedef struct picture_note {
    note_kind kind;
    vec2 from, to; // the same for text and a point
    char *text;    // may be NULL
    bool has_color;
    uint32_t rgb;
} picture_note;

// Zeroed, it leaves every choice to the drawing code.
typedef struct picture_settings {
    int width, height; // size: [width, height], in pixels
    double font_size;  // in pixels
    box window, inset; // [[x0, y0], [x1, y1]]; the inset is a second, magnified window
    double fps;
    double length; // of a film, in seconds
    double trail;  // how much scene time it shows; 0 for none, `all` is INFINITY
    char *subtitle, *x_label, *y_label, *units[BASE_UNITS]; // each may be NULL
    picture_note *notes;
    size_t note_count;
    picture_theme theme;
    picture_frame frame;
    picture_style style;
    uint32_t floor_rgb; // floor: the colour of the room
    int chart_count;
    chart_kind charts[MOST_NAMED_CHARTS];
    bin_law law;
    arrow_kind arrows;
    int angles; // how many bounces show theirs
    bool has_window, has_inset, has_floor, has_trail, has_charts;
    bool hides_subtitle, hides_axes, has_arrowheads, marks_center_of_mass;
} picture_settings;

void picture_settings_release(picture_settings *settings);

static inline bool names_chart(const picture_settings *settings, chart_kind kind) {
    bool is_named = false;
    for (int i = 0; i < settings->chart_count; i++) {
        is_named |= settings->charts[i] == kind;
    }
    return is_named;
}

#endif
