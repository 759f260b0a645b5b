// Charts of energy and momentum.
#include "figure/run/charts.h"

static panel chart_panel(const figure *figure, box cell, box window, const char *title) {
    return (panel){chart_place(figure->canvas, cell), window, AXES_CHART, .title = title};
}

// A ball's colour, moved just enough to show on the paper.
static color on_paper(const drawing_context *context, size_t ball) {
    color own = context->run_panel->colors[ball];
    const theme *theme = context->figure->theme;
    bool is_faint = fabs(color_lightness(own) - color_lightness(theme->paper)) < 0.15;
    return is_faint ? color_between(own, theme->ink, 0.2) : own;
}

static vec2 momentum_of(const drawing_context *context, size_t index) {
    carom_ball ball = carom_simulation_ball(context->simulation, index);
    return times(ball.is_in_play ? ball.mass : 0, ball.velocity);
}

enum { TITLE_ROOM = 96 };

static void write_change(char title[TITLE_ROOM], const char *name, double first, double now) {
    snprintf(title, TITLE_ROOM, "%s: %.*g → %.*g", name, fabs(first) < 1e3 ? 4 : 6, first,
             fabs(now) < 1e3 ? 4 : 6, now);
}

// On a line the arrows would hide each other, so each starts a row lower, with the total last.
static void draw_momentum_rows(const drawing_context *context, box reach, box cell, vec2 total) {
    figure *figure = context->figure;
    const carom_scene *scene = context->run_panel->scene;
    double rows = (double)scene->ball_count + 1;
    double span = box_size(reach).x;
    char text[TITLE_ROOM];
    double first = 0;
    for (size_t i = 0; i < scene->ball_count; i++) {
        first += scene->balls[i].mass * scene->balls[i].velocity.x;
    }
    write_change(text, "Momentum", beyond_rounding(first, span), beyond_rounding(total.x, span));
    box window = {{reach.low.x - 0.06 * span, -rows + 0.4}, {reach.high.x + 0.06 * span, 0.6}};
    panel panel = chart_panel(figure, cell, window, text);
    panel.hides_y_numbers = true;
    figure_panel(figure, &panel);
    vec2 tail = {0, 0};
    for (size_t i = 0; i <= scene->ball_count; i++) {
        bool is_total = i == scene->ball_count;
        vec2 tip = {is_total ? total.x : tail.x + momentum_of(context, i).x, tail.y};
        figure_layer(figure, (pen){MARK_LINE, figure->theme->faint_ink, .size = 0.7});
        figure_point(figure, tip);
        figure_point(figure, (vec2){tip.x, tip.y - !is_total});
        figure_arrow(figure, is_total ? (vec2){0, tail.y} : tail, tip,
                     is_total ? figure->theme->ink : on_paper(context, i), 4.5);
        vec2 margin = panel_to_canvas(&figure->panel, (vec2){figure->panel.window.low.x, tip.y});
        margin.x -= 0.5 * figure->em;
        figure_fitted_text(
            figure, margin, 3.5 * figure->em,
            (lettering){figure->theme->ink, lesser(7 / rows, 0.85), .alignment = ALIGN_RIGHT},
            is_total ? "total" : ball_name(scene, i, text));
        tail = (vec2){tip.x, tip.y - 1};
    }
}

static void draw_momentum_chain(const drawing_context *context, box reach, box cell, vec2 total) {
    figure *figure = context->figure;
    const carom_scene *scene = context->run_panel->scene;
    double span = box_longer_side(reach);
    char title[TITLE_ROOM];
    snprintf(title, sizeof title, "Momentum: (%.3g, %.3g)", beyond_rounding(total.x, span),
             beyond_rounding(total.y, span));
    panel panel = chart_panel(figure, cell, box_padded(reach, 0.06 * span), title);
    panel.place.low.y -= 1.2 * figure->em; // it has no label below
    panel.window = window_filling(panel.place, panel.window);
    figure_panel(figure, &panel);
    vec2 tail = {0, 0};
    figure_arrow(figure, tail, total, figure->theme->ink, 5.5);
    for (size_t i = 0; i < scene->ball_count; i++) {
        vec2 tip = add(tail, momentum_of(context, i));
        figure_arrow(figure, tail, tip, on_paper(context, i), 3);
        tail = tip;
    }
    figure_layer(figure, (pen){MARK_DOT, figure->theme->ink, .size = 7});
    figure_point(figure, (vec2){0, 0});
}

void momentum_chart(const drawing_context *context, box cell) {
    box reach = {{0, 0}, {0, 0}};
    vec2 total = {0, 0};
    for (size_t i = 0; i < context->run_panel->scene->ball_count; i++) {
        total = add(total, momentum_of(context, i));
        reach = box_with(reach, total);
    }
    if (context->run_panel->is_moving) {
        reach = context->ranges->momentum_reach;
    }
    if (context->run_panel->is_on_a_line) {
        draw_momentum_rows(context, reach, cell, total);
    } else {
        draw_momentum_chain(context, reach, cell, total);
    }
}

// The recorder's samples, and then the present.
static const energy_sample *sample_at(const recorder *recorder, int index) {
    return index < recorder->sample_count ? &recorder->samples[index] : &recorder->now;
}

// A window that outlives the survey has a time axis that doubles as needed.
static double time_span(const drawing_context *context) {
    double end = context->run_panel->end_time;
    double now = context->recorder->now.time;
    return end > 0 && now > end ? end * exp2(ceil(log2(now / end))) : end;
}

static void draw_share_bars(const drawing_context *context, panel panel) {
    figure *figure = context->figure;
    const carom_scene *scene = context->run_panel->scene;
    const energy_sample *now = &context->recorder->now;
    double count = (double)scene->ball_count;
    double total_width = greater(count / 6, 1);
    panel.window.high.x = count + 0.4 + total_width;
    panel.hides_x_numbers = true;
    panel.place.low.y -= figure->em;
    figure_panel(figure, &panel);
    double stacked = 0;
    for (size_t i = 0; i <= scene->ball_count; i++) {
        bool is_total = i == scene->ball_count;
        double left = (double)i + (is_total ? 0.3 : 0.15);
        double width = is_total ? total_width - 0.1 : 0.7;
        char number[24];
        vec2 foot = panel_to_canvas(&figure->panel, (vec2){left + width / 2, 0});
        foot.y -= 0.9 * figure->em;
        if (is_total || scene->balls[i].label || scene->balls[i].coloring == COLOR_AUTO) {
            figure_fitted_text(figure, foot,
                               (width + 0.3) / panel.window.high.x * box_size(panel.place).x,
                               (lettering){figure->theme->ink, 0.85, .alignment = ALIGN_CENTER},
                               is_total ? "total" : ball_name(scene, i, number));
        }
        if (!is_total) {
            double kinetic = now->ball_kinetic[i];
            figure_layer(figure, (pen){MARK_AREA, .color = on_paper(context, i)});
            figure_rectangle(figure, (box){{left, 0}, {left + width, kinetic}});
            figure_rectangle(figure, (box){{count + 0.3, stacked},
                                           {count + 0.2 + total_width, stacked + kinetic}});
            stacked += kinetic;
        }
    }
}

// Each ball's band lies on those before it, so the top of the last is the total.
static void draw_share_bands(const drawing_context *context, panel panel) {
    figure *figure = context->figure;
    const recorder *recorder = context->recorder;
    panel.x_label = "time";
    figure_panel(figure, &panel);
    for (size_t ball = context->run_panel->scene->ball_count; ball-- > 0;) {
        bool is_top = ball + 1 == context->run_panel->scene->ball_count;
        pen pens[] = {{MARK_AREA, .color = on_paper(context, ball)},
                      {MARK_LINE, is_top ? figure->theme->ink : figure->theme->paper,
                       .size = is_top ? 2 : 0.4}};
        for (int pass = 0; pass < 2; pass++) {
            figure_layer(figure, pens[pass]);
            for (int i = 0; i <= recorder->sample_count; i++) {
                const energy_sample *sample = sample_at(recorder, i);
                double stacked = 0;
                for (size_t below = 0; below <= ball; below++) {
                    stacked += sample->ball_kinetic[below];
                }
                figure_point(figure, (vec2){sample->time, stacked});
            }
            if (pens[pass].mark == MARK_AREA) {
                figure_point(figure, (vec2){recorder->now.time, 0});
                figure_point(figure, (vec2){0, 0});
            }
        }
    }
}

void shares_chart(const drawing_context *context, box cell) {
    char title[TITLE_ROOM];
    write_change(title, "Kinetic energy", context->recorder->samples[0].kinetic,
                 context->recorder->now.kinetic);
    box window = {{0, 0}, {time_span(context), 1.1 * context->ranges->top_kinetic}};
    panel panel = chart_panel(context->figure, cell, window, title);
    (context->run_panel->is_moving ? draw_share_bars : draw_share_bands)(context, panel);
}

static void draw_course(const drawing_context *context, pen pen, bool is_kinetic) {
    figure_layer(context->figure, pen);
    for (int i = 0; i <= context->recorder->sample_count; i++) {
        const energy_sample *sample = sample_at(context->recorder, i);
        figure_point(context->figure,
                     (vec2){sample->time, is_kinetic ? sample->kinetic : sample->energy});
    }
}

void energy_chart(const drawing_context *context, box cell) {
    figure *figure = context->figure;
    bool has_both = field_has_potential(&context->run_panel->scene->field);
    double energy = context->recorder->now.energy;
    double low = lesser(lesser(context->ranges->least_energy, energy), 0);
    double high = greater(greater(context->ranges->top_energy, energy),
                          has_both ? context->ranges->top_kinetic : 0);
    low -= low < 0 ? 0.04 * (high - low) : 0; // or a pile at rest would lie on the axis
    char title[TITLE_ROOM];
    write_change(title, "Total energy", context->recorder->samples[0].energy, energy);
    box window = {{0, low}, {time_span(context), high + (has_both ? 0.35 : 0.12) * (high - low)}};
    panel panel = chart_panel(figure, cell, window, title);
    panel.x_label = "time";
    // In a closing room the last instant would flatten all the rest.
    panel.log_y = !has_both && context->ranges->least_energy > 0 &&
                  high > 1000 * context->ranges->least_energy;
    if (panel.log_y) {
        panel.window.low.y = pow(10, floor(log10(lesser(context->ranges->least_energy, energy))));
        panel.window.high.y = 2 * high;
    }
    figure_panel(figure, &panel);
    if (has_both) {
        draw_course(context, (pen){MARK_LINE, figure->theme->series[1], 2, "kinetic"}, true);
    }
    draw_course(context, (pen){MARK_LINE, figure->theme->series[0], 2.2, has_both ? "total" : NULL},
                false);
}
