// Orbits against a varied key: a line for each, in the colour of its stability.
#include "figure/study/orbit_sheet.h"

#define LEAST_SHOWN_TRACE 6.0

typedef enum ordinate { OF_PERIOD, OF_TRACE } ordinate;

static vec2 place_of_point(const carom_orbit_point *point, ordinate which) {
    return (vec2){point->value, which == OF_PERIOD ? point->period : point->trace};
}

static vec2 place_of_change(const carom_orbit_change *change, ordinate which) {
    return (vec2){change->value, which == OF_PERIOD ? change->period : change->trace};
}

// Each change comes between the two points whose values enclose it, or else at the end.
static void draw_branch(figure *figure, const carom_orbit *orbit, ordinate which) {
    carom_stability kind = orbit->found.kind;
    const carom_orbit_change *change = orbit->changes;
    figure_gap(figure);
    for (size_t i = 0; i < orbit->point_count; i++) {
        const carom_orbit_point *point = &orbit->points[i];
        figure_colored_point(figure, place_of_point(point, which),
                             stability_color(figure->theme, kind));
        for (; change < orbit->changes + orbit->change_count &&
               (i + 1 == orbit->point_count ||
                (change->value - point[0].value) * (change->value - point[1].value) <= 0);
             change++) {
            figure_colored_point(figure, place_of_change(change, which),
                                 stability_color(figure->theme, kind));
            kind = change->kind;
        }
    }
}

static void mark_changes(figure *figure, const carom_orbit_list *list, ordinate which,
                         bool vanishes) {
    const char *legend = vanishes ? "vanishes" : "changes stability";
    figure_layer(figure, (pen){vanishes ? MARK_DOT : MARK_RING, figure->theme->ink, 8,
                               which == OF_PERIOD ? legend : NULL});
    for (const carom_orbit *orbit = list->orbits; orbit < list->orbits + list->count; orbit++) {
        for (size_t i = 0; i < orbit->change_count; i++) {
            if ((orbit->changes[i].kind == CAROM_VANISHED) == vanishes) {
                figure_point(figure, place_of_change(&orbit->changes[i], which));
            }
        }
    }
}

static void number_branches(figure *figure, const carom_orbit_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        vec2 at =
            panel_to_canvas(&figure->panel, place_of_point(&list->orbits[i].found, OF_PERIOD));
        bool is_left = at.x < box_middle(figure->panel.place).x;
        at.x += (is_left ? 0.3 : -0.3) * figure->em;
        figure_text_if_clear(figure, at,
                             (lettering){figure->theme->ink, 0.6,
                                         is_left ? ALIGN_LEFT : ALIGN_RIGHT, .is_boxed = true},
                             format_text("%zu", i).text);
    }
}

static box window_of(const carom_orbit_list *list, ordinate which) {
    box bounds = empty_box();
    for (size_t i = 0; i < list->variation->count; i++) {
        bounds = box_with(bounds,
                          (vec2){list->variation->values[i].number, list->orbits[0].found.period});
    }
    double trace = INFINITY; // the least
    for (const carom_orbit *orbit = list->orbits; orbit < list->orbits + list->count; orbit++) {
        for (size_t i = 0; i < orbit->point_count; i++) {
            bounds = box_with(bounds, place_of_point(&orbit->points[i], OF_PERIOD));
            trace = lesser(trace, fabs(orbit->points[i].trace));
        }
    }
    trace = greater(3 * trace, LEAST_SHOWN_TRACE);
    double margin = 0.05 * greater(box_size(bounds).y, 0.1 * bounds.high.y);
    bounds.low.y = which == OF_PERIOD ? bounds.low.y - margin : -trace;
    bounds.high.y = which == OF_PERIOD ? bounds.high.y + 4 * margin : trace; // for the key
    return bounds;
}

void draw_branches(figure *figure, const carom_orbit_list *list, box area) {
    static const char *const titles[] = {"Period", "Trace: stable between -2 and 2"};
    for (int i = 0; i < 2; i++) {
        ordinate which = (ordinate)i;
        box window = window_of(list, which);
        figure_panel(figure, &(panel){chart_place(figure, grid_cell(area, 2, 1, i, 0)), window,
                                      AXES_CHART, titles[which], list->variation->key,
                                      .log_x = list->variation->is_log && window.low.x > 0});
        if (which == OF_TRACE) {
            figure_fill(figure, color_faded(stability_color(figure->theme, CAROM_STABLE), 0.1),
                        (box){{window.low.x, -2}, {window.high.x, 2}});
        }
        figure_layer(figure, (pen){MARK_LINE, .size = 1.6});
        for (size_t k = 0; k < list->count; k++) {
            draw_branch(figure, &list->orbits[k], which);
        }
        mark_changes(figure, list, which, false);
        mark_changes(figure, list, which, true);
        if (which == OF_PERIOD && !figure->panel.log_x) {
            number_branches(figure, list);
        }
    }
}
