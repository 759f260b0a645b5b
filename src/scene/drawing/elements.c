#include "scene/drawing/elements.h"

#include "base/angle.h"
#include "base/error.h"
#include "scene/drawing/path.h"
#include "scene/words.h"

static bool refuse_value(const xml_element *element, const char *name, const char *expected,
                         carom_error *error) {
    return report(error, CAROM_BAD_INPUT, "the %s of this %.20s is '%.60s', which is not %s", name,
                  element->name, xml_attribute(element, name), expected);
}

// `whole` is 100%.
static bool read_length(const xml_element *element, const char *name, double whole, double *length,
                        carom_error *error) {
    static const char *const units[] = {"",   "px", "in", "cm", "mm", "q",
                                        "pt", "pc", "em", "%",  NULL};
    const double pixels[] = {1,          1,       96, 96 / 2.54, 96 / 25.4,
                             96 / 101.6, 4.0 / 3, 16, 16,        whole / 100};
    const char *text = xml_attribute(element, name);
    if (!text || !*text || same_word(text, "auto")) {
        return true;
    }
    int unit = scan_number(&text, length) ? find_word(text, units) : -1;
    *length *= unit < 0 ? 1 : pixels[unit];
    return unit >= 0 || refuse_value(element, name, "a length", error);
}

bool read_lengths(const xml_element *element, const char *x, const char *y,
                  const svg_viewport *view, vec2 *lengths, carom_error *error) {
    return read_length(element, x, view->size.x, &lengths->x, error) &&
           read_length(element, y, view->size.y, &lengths->y, error);
}

static affine rotation(double degrees, vec2 center) {
    vec2 turn = direction_at(degrees / 180 * M_PI);
    return (affine){turn, left_of(turn), sub(center, rotate(turn, center))};
}

// One step of a `transform`, such as "scale(2, 3)".
static bool scan_transform(const char **text, affine *step) {
    enum { MATRIX, TRANSLATE, SCALE, ROTATE, SKEW_X, SKEW_Y };
    static const char *const names[] = {"matrix", "translate", "scale", "rotate",
                                        "skewX",  "skewY",     NULL};
    // A bit for each count of numbers that it may have.
    static const int counts[] = {1 << 6, 6, 6, 10, 2, 2};
    char name[16] = "";
    for (size_t i = 0; i + 1 < sizeof name && is_letter(**text); i++) {
        name[i] = *(*text)++;
    }
    int kind = find_word(name, names);
    const char *next = after_spaces(*text);
    if (kind < 0 || *next++ != '(') {
        return false;
    }
    double n[6] = {0};
    int count = 0;
    while (count < 6 && scan_number(&next, &n[count])) {
        count++;
    }
    if (*next != ')' || !(counts[kind] >> count & 1)) {
        return false;
    }
    *text = next + 1 + strspn(next + 1, " \t\r\n,");
    double slope = tan(n[0] / 180 * M_PI);
    const affine steps[] = {{{n[0], n[1]}, {n[2], n[3]}, {n[4], n[5]}},
                            {{1, 0}, {0, 1}, {n[0], n[1]}},
                            {{n[0], 0}, {0, n[count - 1]}, {0, 0}},
                            rotation(n[0], (vec2){n[1], n[2]}),
                            {{1, 0}, {slope, 1}, {0, 0}},
                            {{1, slope}, {0, 1}, {0, 0}}};
    *step = steps[kind];
    return true;
}

static bool is_named(const xml_element *element, const char *name) {
    return strcmp(element->name, name) == 0;
}

bool enter_element(const xml_element *element, svg_viewport *view, carom_error *error) {
    const char *text = xml_attribute(element, "transform");
    for (text = text && !same_word(text, "none") ? after_spaces(text) : ""; *text;) {
        affine step;
        if (!scan_transform(&text, &step)) {
            return refuse_value(element, "transform", "a list of transforms", error);
        }
        view->map = affine_after(&view->map, step);
    }
    vec2 shift = {0, 0};
    bool is_shifted =
        is_named(element, "use") || (is_named(element, "svg") && element->parent >= 0);
    bool ok = !is_shifted || read_lengths(element, "x", "y", view, &shift, error);
    view->map.shift = affine_point(&view->map, shift);
    return ok;
}

bool read_view_box(const xml_element *element, box *area, carom_error *error) {
    const char *text = xml_attribute(element, "viewBox");
    vec2 size = {0, 0};
    if (!text) {
        return true;
    }
    bool ok = scan_number(&text, &area->low.x) && scan_number(&text, &area->low.y) &&
              scan_number(&text, &size.x) && scan_number(&text, &size.y) && !*text;
    area->high = add(area->low, size);
    return (ok && size.x > 0 && size.y > 0) ||
           refuse_value(element, "viewBox", "a corner and a size", error);
}

bool enter_viewport(const xml_element *element, vec2 size, svg_viewport *view, carom_error *error) {
    box area = {{0, 0}, size};
    if (!read_view_box(element, &area, error)) {
        return false;
    }
    view->size = box_size(area);
    if (!xml_attribute(element, "viewBox")) {
        return true;
    }
    const char *fit = xml_attribute(element, "preserveAspectRatio");
    fit = fit ? fit : "";
    vec2 scale = {size.x / view->size.x, size.y / view->size.y};
    if (!strstr(fit, "none")) {
        scale.x = scale.y = (strstr(fit, "slice") ? greater : lesser)(scale.x, scale.y);
    }
    vec2 align = {strstr(fit, "xMin")   ? 0
                  : strstr(fit, "xMax") ? 1
                                        : 0.5,
                  strstr(fit, "YMin")   ? 0
                  : strstr(fit, "YMax") ? 1
                                        : 0.5};
    vec2 shift = {align.x * (size.x - scale.x * view->size.x) - scale.x * area.low.x,
                  align.y * (size.y - scale.y * view->size.y) - scale.y * area.low.y};
    view->map = affine_after(&view->map, (affine){{scale.x, 0}, {0, scale.y}, shift});
    return true;
}

// Either stands for the other if that is absent.
static bool read_radii(const xml_element *element, const svg_viewport *view, vec2 *radii,
                       carom_error *error) {
    vec2 typed = {-1, -1};
    bool ok = read_lengths(element, "rx", "ry", view, &typed, error);
    *radii = (vec2){typed.x < 0 ? typed.y : typed.x, typed.y < 0 ? typed.x : typed.y};
    return ok;
}

// From the top side on, as SVG draws it.
static bool plot_rectangle(plotter *plotter, const xml_element *element, const svg_viewport *view) {
    vec2 low = {0, 0}, size = {0, 0}, radii = {0, 0};
    if (!read_lengths(element, "x", "y", view, &low, plotter->error) ||
        !read_lengths(element, "width", "height", view, &size, plotter->error) ||
        !read_radii(element, view, &radii, plotter->error)) {
        return false;
    }
    if (!(size.x > 0 && size.y > 0)) {
        return true;
    }
    radii = radii.x > 0 && radii.y > 0
                ? (vec2){lesser(radii.x, size.x / 2), lesser(radii.y, size.y / 2)}
                : (vec2){0, 0};
    // Of each side in turn, where its straight part starts and ends.
    const vec2 ends[4][2] = {{{radii.x, 0}, {size.x - radii.x, 0}},
                             {{size.x, radii.y}, {size.x, size.y - radii.y}},
                             {{size.x - radii.x, size.y}, {radii.x, size.y}},
                             {{0, size.y - radii.y}, {0, radii.y}}};
    plot_move(plotter, add(low, ends[0][0]));
    for (int side = 0; side < 4; side++) {
        plot_line(plotter, add(low, ends[side][1]));
        plot_arc(plotter, radii, (vec2){1, 0}, M_SQRT2 - 1, add(low, ends[(side + 1) % 4][0]));
    }
    return plot_end(plotter, true);
}

static bool plot_ellipse(plotter *plotter, const xml_element *element, const svg_viewport *view) {
    vec2 center = {0, 0}, radii = {0, 0};
    bool is_circle = is_named(element, "circle");
    if (!read_lengths(element, "cx", "cy", view, &center, plotter->error) ||
        !(is_circle
              ? read_length(element, "r", norm(view->size) / M_SQRT2, &radii.x, plotter->error)
              : read_radii(element, view, &radii, plotter->error))) {
        return false;
    }
    radii.y = is_circle ? radii.x : radii.y;
    if (radii.x > 0 && radii.y > 0) {
        plot_move(plotter, (vec2){center.x + radii.x, center.y});
        plot_arc(plotter, radii, (vec2){1, 0}, 1, (vec2){center.x - radii.x, center.y});
        plot_arc(plotter, radii, (vec2){1, 0}, 1, plotter->start);
    }
    return plot_end(plotter, true);
}

static bool plot_points(plotter *plotter, const xml_element *element) {
    const char *text = xml_attribute(element, "points");
    text = text ? after_spaces(text) : "";
    for (bool is_first = true; *text; is_first = false) {
        vec2 point;
        if (!scan_number(&text, &point.x) || !scan_number(&text, &point.y)) {
            return refuse_value(element, "points", "pairs of numbers", plotter->error);
        }
        (is_first ? plot_move : plot_line)(plotter, point);
    }
    return plot_end(plotter, is_named(element, "polygon"));
}

bool plot_element(plotter *plotter, const xml_element *element, const svg_viewport *view) {
    if (is_named(element, "path")) {
        const char *text = xml_attribute(element, "d");
        return !text || same_word(text, "none") || plot_path(plotter, text);
    }
    if (is_named(element, "line")) {
        vec2 to = {0, 0};
        bool ok = read_lengths(element, "x1", "y1", view, &plotter->at, plotter->error) &&
                  read_lengths(element, "x2", "y2", view, &to, plotter->error);
        plotter->start = plotter->at;
        if (ok) {
            plot_line(plotter, to);
        }
        return ok && plot_end(plotter, false);
    }
    if (is_named(element, "circle") || is_named(element, "ellipse")) {
        return plot_ellipse(plotter, element, view);
    }
    if (is_named(element, "polygon") || is_named(element, "polyline")) {
        return plot_points(plotter, element);
    }
    return !is_named(element, "rect") || plot_rectangle(plotter, element, view);
}
