// Charts of the momenta and energies of a few balls.
#include "figure/run/charts.h"

static vec2 momentum_in(const run_sample *sample, size_t ball) {
    const track_sample *own = &sample->tracks[ball];
    return own->count > 0 ? times(own->mass, own->velocity) : (vec2){0, 0};
}

static vec2 momentum_of(const drawing_context *context, size_t ball) {
    return momentum_in(&context->recorder->now, ball);
}

static color on_paper(const drawing_context *context, size_t ball) {
    return track_color(context->run_panel, (int)ball);
}

// On a line the arrows would hide each other, so each starts a row lower, with the total last.
static void draw_momentum_rows(const drawing_context *context, box reach, box cell, vec2 total) {
    figure *figure = context->figure;
    const carom_scene *scene = context->run_panel->scene;
    double rows = (double)scene->ball_count + 1;
    double span = box_size(reach).x;
    double first = 0;
    for (size_t i = 0; i < scene->ball_count; i++) {
        first += momentum_in(context->recorder->samples, i).x;
    }
    short_text title =
        title_of_change(name_with_unit(scene, "Momentum", OF_MOMENTUM).text,
                        beyond_rounding(first, span), beyond_rounding(total.x, span));
    box window = {{reach.low.x - 0.06 * span, -rows + 0.4}, {reach.high.x + 0.06 * span, 0.6}};
    panel panel = chart_panel(figure, cell, window, title.text);
    panel.hides_y_numbers = true;
    figure_panel(figure, &panel);
    vec2 tail = {0, 0};
    for (size_t i = 0; i <= scene->ball_count; i++) {
        bool is_total = i == scene->ball_count;
        vec2 tip = {is_total ? total.x : tail.x + momentum_of(context, i).x, tail.y};
        figure_line(figure, (pen){MARK_LINE, figure->theme->faint_ink, .size = 0.7}, tip,
                    (vec2){tip.x, tip.y - !is_total});
        figure_arrow(figure, is_total ? (vec2){0, tail.y} : tail, tip,
                     is_total ? figure->theme->ink : on_paper(context, i), 4.5);
        vec2 margin = panel_to_canvas(&figure->panel, (vec2){figure->panel.window.low.x, tip.y});
        margin.x -= 0.5 * figure->em;
        figure_fitted_text(
            figure, margin, 3.5 * figure->em,
            (lettering){figure->theme->ink, lesser(7 / rows, 0.85), .alignment = ALIGN_RIGHT},
            is_total ? "total" : ball_name(scene, i).text);
        tail = (vec2){tip.x, tip.y - 1};
    }
}

static void draw_momentum_chain(const drawing_context *context, box reach, box cell, vec2 total) {
    figure *figure = context->figure;
    const carom_scene *scene = context->run_panel->scene;
    double span = box_longer_side(reach);
    short_text title =
        format_text("Momentum: (%.3g, %.3g) %s", beyond_rounding(total.x, span),
                    beyond_rounding(total.y, span), unit_of(scene, OF_MOMENTUM).text);
    panel panel = chart_panel(figure, cell, box_padded(reach, 0.06 * span), title.text);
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
    figure_dot(figure, (pen){MARK_DOT, figure->theme->ink, .size = 7}, (vec2){0, 0});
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

static void draw_share_bars(const drawing_context *context, panel panel) {
    figure *figure = context->figure;
    const carom_scene *scene = context->run_panel->scene;
    const run_sample *now = &context->recorder->now;
    double count = (double)scene->ball_count;
    double total_width = greater(count / 6, 1);
    panel.window.low.x = 0;
    panel.window.high.x = count + 0.4 + total_width;
    panel.hides_x_numbers = true;
    panel.place.low.y -= figure->em;
    figure_panel(figure, &panel);
    double stacked = 0;
    for (size_t i = 0; i <= scene->ball_count; i++) {
        bool is_total = i == scene->ball_count;
        double left = (double)i + (is_total ? 0.3 : 0.15);
        double width = is_total ? total_width - 0.1 : 0.7;
        vec2 foot = panel_to_canvas(&figure->panel, (vec2){left + width / 2, 0});
        foot.y -= 0.9 * figure->em;
        double room = (width + 0.25) / panel.window.high.x * box_size(panel.place).x;
        if (is_total || scene->balls[i].label || scene->balls[i].coloring == COLOR_AUTO) {
            figure_fitted_text(figure, foot, room,
                               (lettering){figure->theme->ink, 0.85, .alignment = ALIGN_CENTER},
                               is_total ? "total" : ball_name(scene, i).text);
        }
        double kinetic = is_total ? now->kinetic : now->tracks[i].kinetic;
        vec2 top = panel_to_canvas(&figure->panel, (vec2){left + width / 2, kinetic});
        short_text number = format_digits(beyond_rounding(kinetic, now->kinetic), 3);
        figure_fitted_text(figure, (vec2){top.x, top.y + 0.7 * figure->em}, room,
                           (lettering){figure->theme->ink, 0.8, .alignment = ALIGN_CENTER},
                           number.text);
        if (!is_total) {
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
    const carom_scene *scene = context->run_panel->scene;
    end_label labels[FEW_BALLS];
    int count = 0;
    double below = 0;
    for (int i = 0; i < (int)scene->ball_count; i++) {
        double kinetic = recorder->now.tracks[i].kinetic;
        short_text number = format_digits(beyond_rounding(kinetic, recorder->now.kinetic), 3);
        labels[count] =
            (end_label){below + kinetic / 2, on_paper(context, (size_t)i),
                        format_text("%.30s: %s", track_name(scene, i).text, number.text)};
        below += kinetic;
        // Of many balls, only the larger shares have room for a number.
        count += scene->ball_count <= SERIES_COLORS ||
                 kinetic * (double)scene->ball_count > recorder->now.kinetic;
    }
    short_text across = name_with_unit(scene, "time", OF_TIME);
    panel.x_label = across.text;
    panel.place.high.x -= end_labels_width(figure, labels, count);
    figure_panel(figure, &panel);
    draw_end_labels(figure, labels, count);
    for (size_t ball = context->run_panel->scene->ball_count; ball-- > 0;) {
        bool is_top = ball + 1 == context->run_panel->scene->ball_count;
        pen pens[] = {{MARK_AREA, .color = on_paper(context, ball)},
                      {MARK_LINE, is_top ? figure->theme->ink : figure->theme->paper,
                       .size = is_top ? 2 : 0.4}};
        for (int pass = 0; pass < 2; pass++) {
            figure_layer(figure, pens[pass]);
            for (int i = 0; i <= recorder->sample_count; i++) {
                const run_sample *sample = recorder_sample(recorder, i);
                double stacked = 0;
                for (size_t lower = 0; lower <= ball; lower++) {
                    stacked += sample->tracks[lower].kinetic;
                }
                figure_point(figure, (vec2){sample->time, stacked});
            }
            if (pens[pass].mark == MARK_AREA) {
                figure_point(figure, (vec2){recorder->now.time, 0});
                figure_point(figure, (vec2){panel.window.low.x, 0});
            }
        }
    }
}

void shares_chart(const drawing_context *context, box cell) {
    const run_panel *run_panel = context->run_panel;
    short_text title =
        title_of_change(name_with_unit(run_panel->scene, "Kinetic energy", OF_ENERGY).text,
                        context->recorder->samples[0].kinetic, context->recorder->now.kinetic);
    bool has_bars = run_panel->is_moving || run_panel_span(run_panel) == 0;
    box window = time_window(context, 0, (has_bars ? 1.16 : 1.1) * context->ranges->top_kinetic);
    (has_bars ? draw_share_bars
              : draw_share_bands)(context, chart_panel(context->figure, cell, window, title.text));
}
