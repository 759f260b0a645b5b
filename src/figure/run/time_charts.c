// Charts against time, and the pressure against the area.
#include "figure/run/charts.h"

enum { MOST_LINES = 2 * FEW_BALLS, PRESSURE_INTERVALS = 20, FEW_TRACKS = 4 };

typedef struct chart_line chart_line;
struct chart_line {
    vec2 (*point)(const chart_line *self, int sample);
    const recorder *recorder;
    int track, axis;
    double factor; // or for the pressure, the time over which it is averaged
    pen pen;
    end_label label;
};

typedef struct chart_lines {
    chart_line items[MOST_LINES];
    int count;
} chart_lines;

static double part(vec2 vector, int axis) {
    return axis ? vector.y : vector.x;
}

static vec2 energy_at(const chart_line *self, int index) {
    const run_sample *sample = recorder_sample(self->recorder, index);
    double parts[] = {sample->kinetic, sample->energy - sample->kinetic, sample->energy};
    return (vec2){sample->time, parts[self->axis]};
}

static vec2 position_at(const chart_line *self, int index) {
    const run_sample *sample = recorder_sample(self->recorder, index);
    return (vec2){sample->time, part(sample->tracks[self->track].position, self->axis)};
}

static vec2 velocity_at(const chart_line *self, int index) {
    const run_sample *sample = recorder_sample(self->recorder, index);
    return (vec2){sample->time, part(sample->tracks[self->track].velocity, self->axis)};
}

static vec2 temperature_at(const chart_line *self, int index) {
    const run_sample *sample = recorder_sample(self->recorder, index);
    const track_sample *own = self->track < 0 ? NULL : &sample->tracks[self->track];
    return (vec2){sample->time, self->factor * (own ? own->kinetic / own->count
                                                    : sample->kinetic / sample->count)};
}

// Against the time, or for axis 1 the area, in the middle of an interval that ends at the sample.
static vec2 pressure_at(const chart_line *self, int index) {
    const run_sample *late = recorder_sample(self->recorder, index);
    int first = index;
    while (first >= 0 && late->time - recorder_sample(self->recorder, first)->time < self->factor) {
        first--;
    }
    if (first < 0) {
        return (vec2){NAN, NAN};
    }
    const run_sample *early = recorder_sample(self->recorder, first);
    return (vec2){self->axis ? (early->area + late->area) / 2 : (early->time + late->time) / 2,
                  2 * (late->impulse - early->impulse) /
                      ((late->time - early->time) * (early->length + late->length))};
}

// P = N kT / A
static vec2 ideal_pressure_at(const chart_line *self, int index) {
    const run_sample *sample = recorder_sample(self->recorder, index);
    return (vec2){self->axis ? sample->area : sample->time, sample->kinetic / sample->area};
}

static void add_line(chart_lines *list, chart_line model, mark mark, color color,
                     const char *name) {
    model.pen = (pen){mark, color, .size = 2.2};
    model.label = (end_label){.color = color, .name = format_text("%s", name)};
    list->items[list->count++] = model;
}

// A component is left out if nothing moves that way, and y also if there are too many lines.
static void list_motions(chart_lines *list, const drawing_context *context, chart_line model) {
    const run_panel *run_panel = context->run_panel;
    const carom_scene *scene = run_panel->scene;
    vec2 spread = context->ranges->top_velocity;
    bool has_y = spread.y > 1e-9 * spread.x;
    bool has_x = !has_y || spread.x > 1e-9 * spread.y;
    has_y &= !has_x || scene->ball_count <= FEW_TRACKS;
    for (model.track = 0; model.track < track_count(scene); model.track++) {
        for (model.axis = !has_x; model.axis <= has_y; model.axis++) {
            bool is_alone = track_count(scene) == 1;
            bool names_axis = is_alone || has_y || spread.y > 1e-9 * spread.x;
            short_text name =
                format_text("%.40s%s%s", is_alone ? "" : track_name(scene, model.track).text,
                            names_axis && !is_alone ? ": " : "",
                            !names_axis  ? ""
                            : model.axis ? "y"
                                         : "x");
            add_line(list, model, model.axis && has_x ? MARK_DASHES : MARK_LINE,
                     track_color(run_panel, model.track), name.text);
        }
    }
}

static void list_temperatures(chart_lines *list, const drawing_context *context, chart_line model) {
    const run_panel *run_panel = context->run_panel;
    model.factor = 2.0 / run_panel->dimensions;
    int tracks[FEW_BALLS];
    int count = list_gases(run_panel, tracks);
    for (int i = 0; i < count; i++) {
        model.track = tracks[i];
        add_line(list, model, MARK_LINE, track_color(run_panel, model.track),
                 model.track < 0 ? "" : track_name(run_panel->scene, model.track).text);
    }
}

static void list_energies(chart_lines *list, const carom_scene *scene, chart_line model) {
    static const char *const names[] = {"kinetic", "potential", "total"};
    const theme *theme = theme_of(scene->picture.theme);
    bool has_parts = field_has_potential(&scene->field) ||
                     (scene->picture.has_charts && scene->world->region_count > 0);
    for (model.axis = has_parts ? 0 : 2; model.axis < 3; model.axis++) {
        add_line(list, model, model.axis == 1 ? MARK_DASHES : MARK_LINE,
                 theme->series[(model.axis + 1) % 3], has_parts ? names[model.axis] : "");
    }
}

static void list_lines(chart_lines *list, const drawing_context *context, chart_kind kind) {
    const carom_scene *scene = context->run_panel->scene;
    const theme *theme = theme_of(scene->picture.theme);
    chart_line model = {.recorder = context->recorder};
    list->count = 0;
    if (kind == CHART_POSITION || kind == CHART_VELOCITY) {
        model.point = kind == CHART_POSITION ? position_at : velocity_at;
        list_motions(list, context, model);
    } else if (kind == CHART_TEMPERATURE) {
        model.point = temperature_at;
        list_temperatures(list, context, model);
    } else if (kind == CHART_ENERGY) {
        model.point = energy_at;
        list_energies(list, scene, model);
    } else if (kind == CHART_PRESSURE || kind == CHART_PRESSURE_AREA) {
        model.axis = kind == CHART_PRESSURE_AREA;
        model.factor = run_panel_span(context->run_panel) / PRESSURE_INTERVALS;
        model.point = pressure_at;
        add_line(list, model, MARK_LINE, theme->series[0], "");
        list->items[0].pen.legend = scene_is_periodic(scene) ? "from the virial" : "on the walls";
        model.point = ideal_pressure_at;
        add_line(list, model, MARK_DASHES, theme->ink, "");
        list->items[1].pen.size = 1.3;
        list->items[1].pen.legend = "ideal gas, N kT / A";
    }
}

box time_chart_reach(const drawing_context *context, chart_kind kind) {
    chart_lines list;
    list_lines(&list, context, kind);
    box reach = empty_box();
    for (const chart_line *line = list.items; line < list.items + list.count; line++) {
        for (int i = 0; i <= context->recorder->sample_count; i++) {
            vec2 point = line->point(line, i);
            reach = isfinite(point.x + point.y) ? box_with(reach, point) : reach;
        }
    }
    return reach;
}

// A window that outlives the survey has a time axis that doubles as needed.
box time_window(const drawing_context *context, double low, double high) {
    double start = context->run_panel->scene->start;
    double span = run_panel_span(context->run_panel);
    double past = context->recorder->now.time - start;
    span *= span > 0 && past > span ? exp2(ceil(log2(past / span))) : 1;
    return (box){{start, low}, {start + span, high}};
}

// A run of no length has only dots to show.
static void draw_lines(const drawing_context *context, chart_kind kind, panel panel) {
    figure *figure = context->figure;
    chart_lines list;
    list_lines(&list, context, kind);
    end_label names[MOST_LINES];
    int named = 0;
    for (const chart_line *line = list.items; line < list.items + list.count; line++) {
        names[named] = line->label;
        names[named].height = line->point(line, context->recorder->sample_count).y;
        named += *line->label.name.text && isfinite(names[named].height);
    }
    panel.place.high.x -= end_labels_width(figure, names, named);
    figure_panel(figure, &panel);
    bool is_instant = context->recorder->now.time == context->run_panel->scene->start;
    for (const chart_line *line = list.items; line < list.items + list.count; line++) {
        pen pen = is_instant ? (struct pen){MARK_DOT, line->pen.color, .size = 11} : line->pen;
        figure_layer(figure, pen);
        for (int i = 0; i <= context->recorder->sample_count; i++) {
            figure_point(figure, line->point(line, i));
        }
    }
    draw_end_labels(figure, names, named);
}

// From zero, unless it shows places.
static panel time_panel(const drawing_context *context, box cell, chart_kind kind,
                        const char *title) {
    box reach = context->ranges->reaches[kind];
    double low = kind == CHART_POSITION ? reach.low.y : lesser(reach.low.y, 0);
    double high = kind == CHART_POSITION ? reach.high.y : greater(reach.high.y, 0);
    bool has_key = kind == CHART_PRESSURE || kind == CHART_PRESSURE_AREA;
    box window = time_window(context, low - (low != 0) * 0.05 * (high - low),
                             high + (has_key ? 0.4 : 0.1) * (high - low));
    return chart_panel(context->figure, cell, window, title);
}

static void draw_against_time(const drawing_context *context, chart_kind kind, panel panel,
                              const char *quantity, dimension dimension) {
    short_text across = name_with_unit(context->run_panel->scene, "time", OF_TIME);
    short_text up = name_with_unit(context->run_panel->scene, quantity, dimension);
    panel.x_label = across.text;
    panel.y_label = up.text;
    draw_lines(context, kind, panel);
}

void energy_chart(const drawing_context *context, box cell) {
    const recorder *recorder = context->recorder;
    short_text title =
        title_of_change("Total energy", recorder->samples[0].energy, recorder->now.energy);
    panel panel = time_panel(context, cell, CHART_ENERGY, title.text);
    // In a closing room the last instant would flatten all the rest.
    box reach = context->ranges->reaches[CHART_ENERGY];
    panel.log_y = !field_has_potential(&context->run_panel->scene->field) && reach.low.y > 0 &&
                  context->ranges->least_energy == reach.low.y && reach.high.y > 1000 * reach.low.y;
    if (panel.log_y) {
        panel.window.low.y = pow(10, floor(log10(reach.low.y)));
        panel.window.high.y = 2 * reach.high.y;
    }
    draw_against_time(context, CHART_ENERGY, panel, "energy", OF_ENERGY);
}

void position_chart(const drawing_context *context, box cell) {
    bool is_mean = context->run_panel->scene->ball_count > FEW_BALLS;
    panel panel =
        time_panel(context, cell, CHART_POSITION, is_mean ? "Centre of mass" : "Position");
    draw_against_time(context, CHART_POSITION, panel, "position", OF_LENGTH);
}

void velocity_chart(const drawing_context *context, box cell) {
    bool is_mean = context->run_panel->scene->ball_count > FEW_BALLS;
    panel panel = time_panel(context, cell, CHART_VELOCITY, is_mean ? "Drift" : "Velocity");
    draw_against_time(context, CHART_VELOCITY, panel, "velocity", OF_VELOCITY);
}

void temperature_chart(const drawing_context *context, box cell) {
    panel panel = time_panel(context, cell, CHART_TEMPERATURE, "Temperature");
    draw_against_time(context, CHART_TEMPERATURE, panel, "kT", OF_ENERGY);
}

void pressure_chart(const drawing_context *context, box cell) {
    panel panel = time_panel(context, cell, CHART_PRESSURE, "Pressure");
    box reach = context->ranges->reaches[CHART_PRESSURE];
    const run_sample *first = &context->recorder->samples[0];
    panel.has_key_at_left = first->kinetic / first->area < 0.5 * reach.high.y;
    draw_against_time(context, CHART_PRESSURE, panel, "pressure", OF_PRESSURE);
}

void pressure_area_chart(const drawing_context *context, box cell) {
    panel panel = time_panel(context, cell, CHART_PRESSURE_AREA, "Pressure against area");
    short_text across = name_with_unit(context->run_panel->scene, "area", OF_AREA);
    short_text up = name_with_unit(context->run_panel->scene, "pressure", OF_PRESSURE);
    panel.x_label = across.text;
    panel.y_label = up.text;
    panel.window.low.x = 0;
    panel.window.high.x = 1.08 * context->ranges->reaches[CHART_PRESSURE_AREA].high.x;
    draw_lines(context, CHART_PRESSURE_AREA, panel);
}
