#include "figure/study/map_axis.h"

#include "scene/words.h"

#include <string.h>

double map_axis_place(const map_axis *axis, size_t index) {
    double value = axis->varied->values[index].number;
    return axis->scale == SCALE_NAMED ? (double)index
           : axis->scale == SCALE_LOG ? log10(value)
                                      : value;
}

static bool fits(const map_axis *axis, bool needs_even_steps) {
    double first = map_axis_place(axis, 1) - map_axis_place(axis, 0);
    bool ok = true;
    for (size_t i = 1; ok && i < axis->varied->count; i++) {
        double ratio = (map_axis_place(axis, i) - map_axis_place(axis, i - 1)) / first;
        ok = needs_even_steps ? fabs(ratio - 1) < 0.01 : ratio > 0 && isfinite(ratio);
    }
    return ok;
}

map_axis map_axis_of(const carom_variation *varied, bool needs_even_steps) {
    map_axis axis = {.varied = varied, .scale = varied->is_log ? SCALE_LOG : SCALE_LINEAR};
    axis.scale = fits(&axis, needs_even_steps) ? axis.scale : SCALE_NAMED;
    double first = map_axis_place(&axis, 0), last = map_axis_place(&axis, varied->count - 1);
    double margin = 0.5 * fabs(last - first) / (double)(varied->count - 1);
    axis.low = lesser(first, last) - margin;
    axis.high = greater(first, last) + margin;
    return axis;
}

static void draw_name(figure *figure, double place, const char *name, bool is_x) {
    const panel *frame = &figure->panel;
    vec2 at = panel_to_canvas(frame, (vec2){place, place});
    at = is_x ? (vec2){at.x, frame->place.low.y - 0.8 * figure->em}
              : (vec2){frame->place.low.x - 0.4 * figure->em, at.y};
    figure_fitted_text(figure, at, (is_x ? 8 : 2.9) * figure->em,
                       (lettering){figure->theme->faint_ink, NUMBER_SIZE,
                                   .alignment = is_x ? ALIGN_CENTER : ALIGN_RIGHT},
                       name);
}

void draw_axis_names(figure *figure, const map_axis *axis, bool is_x) {
    const carom_variation *varied = axis->varied;
    vec2 ems = times(1 / figure->em, box_size(figure->panel.place));
    double most = greater(is_x ? ems.x / 4.5 : ems.y / 1.8, 2);
    double span = axis->high - axis->low;
    bool has_thirds = 3 * span <= most; // 2 and 5 too, beside each power of ten
    if (axis->scale == SCALE_LOG && span > (has_thirds ? 1 : 2)) {
        int stride = (int)lesser(ceil(span / most), span / 2);
        for (int power = (int)floor(axis->low); power <= axis->high; power++) {
            for (int digit = 1; digit <= (has_thirds ? 5 : 1); digit += 2 * digit - 1) {
                double value = digit * pow(10, power);
                if (power % stride == 0 && log10(value) >= axis->low &&
                    log10(value) <= axis->high) {
                    draw_name(figure, log10(value), format_text("%g", value).text, is_x);
                }
            }
        }
    } else if (axis->scale != SCALE_LINEAR) {
        for (size_t i = 0; i < varied->count; i += (size_t)ceil((double)varied->count / most)) {
            const char *name = varied->values[i].name + strlen(varied->key) + strlen(" = ");
            draw_name(figure, map_axis_place(axis, i), name, is_x);
        }
    }
}

void mark_still_room(figure *figure, const map_axis *axis, bool is_x) {
    const carom_variation *varied = axis->varied;
    const char *last_step = strrchr(varied->key, '.');
    double place = axis->scale == SCALE_LINEAR ? 0 : NAN;
    for (size_t i = 0; i < varied->count; i++) {
        place = varied->values[i].number == 0 ? map_axis_place(axis, i) : place;
    }
    if (!last_step || !same_word(last_step, ".spin") ||
        !(place > axis->low && place < axis->high)) {
        return;
    }
    box window = figure->panel.window;
    vec2 from = is_x ? (vec2){place, window.low.y} : (vec2){window.low.x, place};
    vec2 to = is_x ? (vec2){place, window.high.y} : (vec2){window.high.x, place};
    figure_line(figure, (pen){MARK_DASHES, figure->theme->accent, 2, NULL}, from, to);
    vec2 shift = times(figure->em, is_x ? (vec2){0, 0.7} : (vec2){-1.5, 0.7});
    figure_text(figure, add(panel_to_canvas(&figure->panel, to), shift),
                (lettering){figure->theme->accent, 0.85, ALIGN_CENTER, .is_boxed = !is_x}, "still");
}
