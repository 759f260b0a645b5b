// The `picture` key.
#include "scene/caps.h"
#include "scene/keys.h"
#include "scene/loader.h"

#include <carom/simulation.h>

#include <stdlib.h>

enum { USUAL_ANGLES = 12 };

static bool read_size(field size, picture_settings *settings) {
    return !size.node ||
           (expect_list(size, 2, 2, "[width, height] in pixels") &&
            read_whole(field_item(&size, 0), FEWEST_PIXELS, MOST_PIXELS, &settings->width) &&
            read_whole(field_item(&size, 1), FEWEST_PIXELS, MOST_PIXELS, &settings->height));
}

static bool read_window(field value, bool *is_given, box *window) {
    *is_given = !field_is_nothing(value);
    return !*is_given || (read_box(value, window) &&
                          ((window->high.x > window->low.x && window->high.y > window->low.y) ||
                           complain(value, "the corners must differ in both x and y")));
}

bool read_trail(field value, bool *is_given, double *trail) {
    *is_given = value.node;
    *trail = field_is(value, "all") ? INFINITY : 0;
    return field_is(value, "all") || field_is(value, "none") || read_not_negative(value, trail);
}

static bool is_off(field value) {
    return field_is(value, "none") || field_is(value, "false");
}

// What the scene lacks for a chart, or NULL.
static const char *chart_needs(const carom_scene *scene, chart_kind kind) {
    bool is_few = scene->ball_count <= CAROM_FEW_BALLS;
    switch (kind) {
    case CHART_MOMENTUM:
    case CHART_SHARES:
    case CHART_TABLE:
        return is_few ? NULL : "at most 24 balls";
    case CHART_SPLIT:
        return is_few && scene_has_collisions(scene) ? NULL : "2 to 24 discs";
    case CHART_PRESSURE:
    case CHART_PRESSURE_AREA:
        return scene_has_room(scene) ? NULL : "a room";
    case CHART_BINS:
        return scene->compartments.count > 0 ? NULL : "compartments";
    default:
        return NULL;
    }
}

static bool read_charts(field value, carom_scene *scene) {
    picture_settings *settings = &scene->picture;
    settings->has_charts = value.node && !field_is(value, "auto");
    if (!settings->has_charts || is_off(value)) {
        return true;
    }
    bool is_list = value.node->kind == NODE_LIST;
    if (is_list &&
        !expect_list(value, 0, MOST_NAMED_CHARTS, "up to 6 charts, as in [table, energy]")) {
        return false;
    }
    for (size_t i = 0; i < (is_list ? value.node->count : 1); i++) {
        field item = is_list ? field_item(&value, i) : value;
        int kind = CHART_ENERGY;
        if (!read_choice(item, chart_names, &kind)) {
            return false;
        }
        const char *need = chart_needs(scene, (chart_kind)kind);
        if (need) {
            return complain(item, "the chart '%s' needs %s", chart_names[kind], need);
        }
        settings->charts[settings->chart_count++] = (chart_kind)kind;
    }
    return true;
}

static bool read_note(field item, picture_note *note) {
    if (!expect_map(item, note_keys, "a note such as {text: Here, at: [0, 1]}")) {
        return false;
    }
    int places = 0;
    for (int kind = 0; kind < NOTE_KINDS; kind++) {
        if (field_at(&item, note_keys[kind]).node) {
            note->kind = (note_kind)kind;
            places++;
        }
    }
    field place = field_at(&item, note_keys[note->kind]);
    field color = field_at(&item, "color");
    note->has_color = color.node;
    if (places != 1) {
        return complain(item, "needs exactly one of 'at', 'point', 'arrow' and 'line'");
    }
    bool has_ends = note->kind == NOTE_ARROW || note->kind == NOTE_LINE;
    bool ok = has_ends ? read_points(place, &note->from, &note->to)
                       : read_pair(place, "a point [x, y]", &note->from);
    note->to = has_ends ? note->to : note->from;
    return ok && (note->kind != NOTE_TEXT || require_key(&item, "text")) &&
           read_text(field_at(&item, "text"), &note->text) &&
           (!color.node || read_color(color, NULL, &note->rgb));
}

static bool read_notes(field value, picture_settings *settings) {
    size_t count = 0;
    if (!count_items(value, &count)) {
        return false;
    }
    if (count > MOST_NOTES) {
        return complain(value, "has more than the limit of %d notes", MOST_NOTES);
    }
    settings->notes = calloc(count + 1, sizeof *settings->notes);
    bool ok = settings->notes || out_of_memory(value.reading->error);
    for (size_t i = 0; ok && i < count; i++) {
        ok = read_note(nth_item(&value, i), &settings->notes[settings->note_count++]);
    }
    return ok;
}

static bool read_units(field value, picture_settings *settings) {
    if (field_is_nothing(value)) {
        return true;
    }
    bool ok = expect_map(value, unit_keys, "units such as {mass: kg, length: m, time: s}");
    for (int i = 0; ok && i < BASE_UNITS; i++) {
        ok = read_text(field_at(&value, unit_keys[i]), &settings->units[i]);
    }
    return ok;
}

static bool read_lettering(const field *picture, picture_settings *settings) {
    field subtitle = field_at(picture, "subtitle");
    field axes = field_at(picture, "axes");
    bool shows_axes = !is_off(axes);
    bool ok = !shows_axes || read_flag(axes, &shows_axes);
    settings->hides_axes = !shows_axes;
    settings->hides_subtitle = is_off(subtitle);
    return ok &&
           (is_off(subtitle) || field_is(subtitle, "auto") || field_is(subtitle, "true") ||
            read_text(subtitle, &settings->subtitle)) &&
           read_text(field_at(picture, "x_label"), &settings->x_label) &&
           read_text(field_at(picture, "y_label"), &settings->y_label) &&
           read_units(field_at(picture, "units"), settings) &&
           read_between(field_at(picture, "font_size"), 4, 400, &settings->font_size);
}

static bool read_marks(const field *picture, picture_settings *settings) {
    int arrows = ARROWS_AUTO, law = LAW_NORMAL;
    field angles = field_at(picture, "angles");
    settings->angles = field_is(angles, "true") ? USUAL_ANGLES : 0;
    bool ok = read_choice(field_at(picture, "arrows"), arrow_names, &arrows) &&
              read_choice(field_at(picture, "law"), law_names, &law) &&
              read_flag(field_at(picture, "arrowheads"), &settings->has_arrowheads) &&
              read_flag(field_at(picture, "center_of_mass"), &settings->marks_center_of_mass) &&
              (settings->angles > 0 || is_off(angles) ||
               read_whole(angles, 0, MOST_ANGLES, &settings->angles));
    settings->arrows = (arrow_kind)arrows;
    settings->law = (bin_law)law;
    return ok && read_notes(field_at(picture, "notes"), settings);
}

bool read_picture(loader *load) {
    field picture = field_at(&load->root, "picture");
    picture_settings *settings = &load->scene->picture;
    if (field_is_nothing(picture)) {
        return true;
    }
    int theme = THEME_LIGHT, frame = FRAME_LAB, style = STYLE_AUTO;
    field floor = field_at(&picture, "floor");
    field length = field_at(&picture, "length");
    settings->has_floor = floor.node && !field_is(floor, "none");
    bool ok = expect_map(picture, picture_keys, "settings such as {theme: dark}") &&
              read_size(field_at(&picture, "size"), settings) &&
              read_window(field_at(&picture, "window"), &settings->has_window, &settings->window) &&
              read_window(field_at(&picture, "inset"), &settings->has_inset, &settings->inset) &&
              read_choice(field_at(&picture, "theme"), theme_names, &theme) &&
              read_choice(field_at(&picture, "frame"), frame_names, &frame) &&
              read_choice(field_at(&picture, "style"), style_names, &style) &&
              (!settings->has_floor || read_color(floor, NULL, &settings->floor_rgb)) &&
              read_between(field_at(&picture, "fps"), 1, MOST_FPS, &settings->fps) &&
              read_positive(length, &settings->length) &&
              (settings->length <= MOST_FILM_SECONDS ||
               complain(length, "is more than the limit of %d seconds", MOST_FILM_SECONDS)) &&
              read_trail(field_at(&picture, "trail"), &settings->has_trail, &settings->trail) &&
              read_charts(field_at(&picture, "charts"), load->scene) &&
              read_lettering(&picture, settings) && read_marks(&picture, settings);
    settings->theme = (picture_theme)theme;
    settings->frame = (picture_frame)frame;
    settings->style = (picture_style)style;
    return ok;
}

void picture_settings_release(picture_settings *settings) {
    for (size_t i = 0; i < settings->note_count; i++) {
        free(settings->notes[i].text);
    }
    for (int i = 0; i < BASE_UNITS; i++) {
        free(settings->units[i]);
    }
    free(settings->notes);
    free(settings->subtitle);
    free(settings->x_label);
    free(settings->y_label);
}
