// The table of a collision, and its velocities along and across the line of centres.
#include "figure/run/charts.h"
#include "study/summary/collision_table.h"

enum { MOST_COLUMNS = 5 };

// Its points are pixels of the canvas.
static void open_bare_panel(figure *figure, box cell, const char *title) {
    cell.high.y -= 1.7 * figure->em;
    figure_panel(figure, &(panel){cell, cell, AXES_NONE, .title = title});
}

static void draw_rule(figure *figure, double y, double size) {
    figure_line(figure, (pen){MARK_LINE, figure->theme->border, .size = size},
                (vec2){figure->panel.place.low.x, y}, (vec2){figure->panel.place.high.x, y});
}

typedef struct table_layout {
    bool is_on_a_line;
    int columns;
    double left, width; // of the first column of numbers, and of each
    double pitch, size; // of a row in pixels, and of its text in ems
    double scales[MOST_COLUMNS];
} table_layout;

static void list_numbers(const table_layout *layout, const carom_motion *motion,
                         double numbers[MOST_COLUMNS]) {
    double all[] = {motion->velocity.x, motion->velocity.y, motion->momentum.x, motion->momentum.y,
                    motion->kinetic};
    for (int i = 0; i < layout->columns; i++) {
        numbers[i] = all[layout->is_on_a_line ? 2 * i : i];
    }
}

static void put_cell(figure *figure, const table_layout *layout, int column, double y,
                     lettering lettering, const char *text) {
    lettering.alignment = ALIGN_RIGHT;
    lettering.size *= layout->size;
    figure_fitted_text(figure, (vec2){layout->left + (column + 1) * layout->width, y},
                       0.95 * layout->width, lettering, text);
}

static void draw_table_head(const drawing_context *context, const table_layout *layout, double y) {
    static const char *const names[][MOST_COLUMNS] = {{"vx", "vy", "px", "py", "energy"},
                                                      {"velocity", "", "momentum", "", "energy"}};
    static const dimension dimensions[] = {OF_VELOCITY, OF_VELOCITY, OF_MOMENTUM, OF_MOMENTUM,
                                           OF_ENERGY};
    figure *figure = context->figure;
    for (int i = 0; i < layout->columns; i++) {
        int which = layout->is_on_a_line ? 2 * i : i;
        short_text unit = unit_of(context->run_panel->scene, dimensions[which]);
        put_cell(figure, layout, i, y + (*unit.text ? 0.7 * layout->pitch : 0),
                 (lettering){figure->theme->ink, .size = 0.9}, names[layout->is_on_a_line][which]);
        if (*unit.text) {
            put_cell(figure, layout, i, y, (lettering){figure->theme->faint_ink, .size = 0.75},
                     unit.text);
        }
    }
}

// Two lines, from `top` down. The total has no velocity.
static void draw_table_row(const drawing_context *context, const table_layout *layout,
                           const carom_collision_row *row, bool is_total, double top) {
    figure *figure = context->figure;
    const theme *theme = figure->theme;
    double left = figure->panel.place.low.x;
    double share = (layout->left - left) / 2;
    draw_rule(figure, top, is_total ? 1.6 : 0.6);
    color own = is_total
                    ? theme->ink
                    : color_between(track_color(context->run_panel, row->ball), theme->ink, 0.3);
    figure_fitted_text(figure, (vec2){left, top - layout->pitch}, 0.95 * share,
                       (lettering){own, layout->size, .is_bold = true},
                       is_total ? "total"
                                : ball_name(context->run_panel->scene, (size_t)row->ball).text);
    for (int line = 0; line < 2; line++) {
        double y = top - (line + 0.5) * layout->pitch;
        const char *later = context->run_panel->is_moving ? "now" : "after";
        figure_fitted_text(figure, (vec2){left + share, y}, share,
                           (lettering){theme->faint_ink, .size = 0.9 * layout->size},
                           line ? later : "before");
        double numbers[MOST_COLUMNS];
        list_numbers(layout, line ? &row->after : &row->before, numbers);
        for (int i = is_total ? layout->columns / 2 : 0; i < layout->columns; i++) {
            double value = beyond_rounding(numbers[i], layout->scales[i]);
            put_cell(figure, layout, i, y, (lettering){theme->ink, 1, .is_bold = is_total},
                     format_digits(value, layout->is_on_a_line ? 4 : 3).text);
        }
    }
}

void table_chart(const drawing_context *context, box cell) {
    figure *figure = context->figure;
    const camera *camera = &context->recorder->camera;
    const carom_scene *scene = camera->scene;
    double now = carom_simulation_time(context->simulation);
    carom_collision_table table =
        collision_table_in(context->simulation,
                           (vec2[]){camera_drift(camera, scene->start), camera_drift(camera, now)});
    short_text title = table.is_at_collision
                           ? format_text("The collision at t = %.4g", now)
                           : format_text("From t = %.4g to t = %.4g", scene->start, now);
    open_bare_panel(figure, box_padded(cell, -0.2 * figure->em), title.text);
    box place = figure->panel.place;
    vec2 spread = context->ranges->top_velocity;
    table_layout layout = {.is_on_a_line = spread.y <= 1e-9 * spread.x};
    layout.columns = layout.is_on_a_line ? 3 : MOST_COLUMNS;
    layout.left = place.low.x + lesser(7 * figure->em, 0.3 * box_size(place).x);
    layout.width = (place.high.x - layout.left) / layout.columns;
    layout.pitch = lesser(1.5 * figure->em, box_size(place).y / (2 * table.count + 4));
    layout.size = lesser(lesser(layout.pitch / 1.2, layout.width / 4) / figure->em, 1);
    double momentum = table.total.mass * scene->speed;
    list_numbers(&layout,
                 &(carom_motion){{scene->speed, scene->speed},
                                 {momentum, momentum},
                                 1e-9 * momentum * scene->speed},
                 layout.scales);
    double top = place.high.y - 1.9 * layout.pitch;
    draw_table_head(context, &layout, top + 0.55 * layout.pitch);
    for (int i = 0; i <= table.count; i++) {
        draw_table_row(context, &layout, i < table.count ? &table.rows[i] : &table.total,
                       i == table.count, top - 2 * i * layout.pitch);
    }
}

typedef struct split_view {
    vec2 normal;           // from the first ball to the second
    vec2 velocities[2][2]; // before and after, of each ball
    int balls[2];
    double radii[2], arrow; // in pixels, and in pixels for a unit of speed
    double top_speed;
} split_view;

static void draw_split_ball(figure *figure, const split_view *view, vec2 center, vec2 velocity,
                            color own) {
    vec2 whole = times(view->arrow, velocity);
    vec2 along = times(dot(whole, view->normal), view->normal);
    vec2 parts[] = {add(center, along), add(center, sub(whole, along))};
    figure_layer(figure, (pen){MARK_DASHES, own, .size = 0.8});
    figure_point(figure, parts[0]);
    figure_point(figure, add(center, whole));
    figure_point(figure, parts[1]);
    figure_arrow(figure, center, add(center, whole), own, 3.6);
    for (int i = 0; i < 2; i++) {
        figure_arrow(figure, center, parts[i], figure->theme->ink, 1.2);
    }
}

static void draw_split(const drawing_context *context, const split_view *view, box half,
                       bool is_after) {
    figure *figure = context->figure;
    const theme *theme = figure->theme;
    double em = figure->em;
    box drawing = {{half.low.x, half.low.y + 3.6 * em}, {half.high.x, half.high.y - 1.3 * em}};
    vec2 middle = box_middle(drawing);
    double reach = view->radii[0] + view->radii[1];
    vec2 centers[] = {add_times(middle, -reach / 2, view->normal),
                      add_times(middle, reach / 2, view->normal)};
    figure_text(figure, (vec2){middle.x, half.high.y - 0.6 * em},
                (lettering){theme->faint_ink, 0.9, .alignment = ALIGN_CENTER},
                is_after ? "after" : "before");
    figure_layer(figure, (pen){MARK_DISC, .size = 0});
    for (int i = 0; i < 2; i++) {
        figure_disc(
            figure, centers[i], view->radii[i],
            color_between(track_color(context->run_panel, view->balls[i]), theme->paper, 0.75));
    }
    figure_line(figure, (pen){MARK_DASHES, theme->faint_ink, .size = 1},
                add_times(middle, -1.5 * reach, view->normal),
                add_times(middle, 1.5 * reach, view->normal));
    table_layout layout = {.left = middle.x - lesser(3 * em, 0.25 * box_size(half).x),
                           .size = 0.85};
    layout.width = lesser(3.8 * em, (half.high.x - layout.left) / 2);
    for (int i = 0; i < 2; i++) {
        color own = track_color(context->run_panel, view->balls[i]);
        vec2 velocity = view->velocities[is_after][i];
        draw_split_ball(figure, view, centers[i], velocity, own);
        double y = half.low.y + (1.7 - 1.1 * i) * em;
        figure_fitted_text(
            figure, (vec2){layout.left, y}, layout.left - half.low.x,
            (lettering){color_between(own, theme->ink, 0.3), 0.85, ALIGN_RIGHT, .is_bold = true},
            ball_name(context->run_panel->scene, (size_t)view->balls[i]).text);
        put_cell(figure, &layout, i, half.low.y + 2.8 * em,
                 (lettering){theme->faint_ink, .size = 1}, i ? "across" : "along");
        for (int column = 0; column < 2; column++) {
            double speed = column ? cross(view->normal, velocity) : dot(view->normal, velocity);
            put_cell(figure, &layout, column, y, (lettering){theme->ink, .size = 1},
                     format_digits(beyond_rounding(speed, view->top_speed), 3).text);
        }
    }
}

void split_chart(const drawing_context *context, box cell) {
    figure *figure = context->figure;
    const recorder *recorder = context->recorder;
    const carom_event *pair = recorder->collision;
    short_text title = format_text("Velocities and the line of centres, t = %.4g", pair[0].time);
    open_bare_panel(figure, cell, recorder->has_collision ? title.text : "No collision yet");
    if (!recorder->has_collision) {
        return;
    }
    box half = grid_cell(figure->panel.place, 2, 1, 0, figure->em);
    double side = greater(lesser(box_size(half).x, box_size(half).y - 4.9 * figure->em), 1);
    const scene_ball *balls = context->run_panel->scene->balls;
    vec2 drift = camera_drift(&recorder->camera, pair[0].time);
    split_view view = {.normal = unit(pair[1].impulse)};
    for (int i = 0; i < 2; i++) {
        view.balls[i] = pair[i].ball;
        view.radii[i] = 0.33 * side * balls[pair[i].ball].radius /
                        (balls[pair[0].ball].radius + balls[pair[1].ball].radius);
        view.velocities[0][i] = sub(pair[i].incoming_velocity, drift);
        view.velocities[1][i] = sub(pair[i].velocity, drift);
        view.top_speed = greater(view.top_speed,
                                 greater(norm(view.velocities[0][i]), norm(view.velocities[1][i])));
    }
    view.arrow = 0.4 * side / view.top_speed;
    for (int i = 0; i < 2; i++) {
        draw_split(context, &view, grid_cell(figure->panel.place, 2, 1, i, figure->em), i);
    }
}
