// What is drawn over a room to explain it: notes, angles, the centre of mass and the key.
#include "figure/run/drawing_context.h"
#include "figure/run/units.h"
#include "figure/surfaces.h"

enum { MOST_GROUPS_IN_KEY = 8, ARC_CHORDS = 16 };
static const double ANGLE_SIZE = 0.8; // in ems

static double em_length(const figure *figure) {
    return figure->em * panel_pixel(&figure->panel);
}

static box label_place(const figure *figure, vec2 point, vec2 way, double clearance, double size,
                       const char *text) {
    vec2 half = {0.5 * figure_text_width(figure, text, size) / figure->em + 0.25,
                 0.5 * size + 0.25};
    half = times(em_length(figure), half);
    double distance = clearance + fabs(way.x) * half.x + fabs(way.y) * half.y;
    box window = figure->panel.window;
    vec2 margin = {lesser(half.x, box_size(window).x / 2), lesser(half.y, box_size(window).y / 2)};
    vec2 middle = box_clamp((box){add(window.low, margin), sub(window.high, margin)},
                            add_times(point, distance, way));
    return box_around(middle, times(2, half));
}

void label_beside(figure *figure, vec2 point, vec2 way, double clearance, lettering lettering,
                  const char *text) {
    lettering.alignment = ALIGN_CENTER;
    if (box_holds(figure->panel.window, point)) {
        box place = label_place(figure, point, way, clearance, lettering.size, text);
        figure_label(figure, box_middle(place), lettering, text);
    }
}

// The text stands above a point, behind an arrow's tail, and beside the middle of a line.
static void draw_note(figure *figure, const picture_note *note, color ink) {
    color own = note->has_color ? note->rgb : ink;
    vec2 along = same_point(note->from, note->to) ? (vec2){1, 0} : unit(sub(note->to, note->from));
    vec2 at = note->from;
    vec2 way = {0, 0};
    switch (note->kind) {
    case NOTE_POINT:
        figure_dot(figure, (pen){MARK_DOT, own, .size = 10}, at);
        way.y = 1;
        break;
    case NOTE_ARROW:
        figure_arrow(figure, at, note->to, own, 2.2);
        way = times(-1, along);
        break;
    case NOTE_LINE:
        figure_line(figure, (pen){MARK_DASHES, own, .size = 1.2}, at, note->to);
        at = times(0.5, add(at, note->to));
        way = times(along.x < 0 ? -1 : 1, left_of(along));
        break;
    default:
        break;
    }
    if (note->text) {
        color letters = note->has_color ? own : figure->theme->ink;
        label_beside(figure, at, way, 0.4 * em_length(figure),
                     (lettering){letters, 0.95, .is_boxed = true}, note->text);
    }
}

// Between a ray, pointing away from the wall, and the nearer half of the normal.
typedef struct angle_mark {
    vec2 at, normal;
    double angle, radius;
    short_text number;
    box place; // of the number: beyond the arc, or beside it if that is narrow
} angle_mark;

static angle_mark angle_between(const figure *figure, vec2 at, vec2 normal, vec2 ray, double ems) {
    normal = times(dot(normal, ray) < 0 ? -1 : 1, normal);
    double angle = atan2(cross(normal, ray), dot(normal, ray));
    angle_mark made = {at, normal, angle, ems * em_length(figure),
                       .number = format_text("%.0f°", fabs(angle) * 180 / M_PI)};
    bool is_narrow = fabs(angle) < 0.5;
    vec2 way = is_narrow ? times(angle < 0 ? -1 : 1, left_of(unit(ray)))
                         : rotate(normal, (vec2){cos(angle / 2), sin(angle / 2)});
    made.place = label_place(figure, is_narrow ? add_times(at, 1.3 * made.radius, unit(ray)) : at,
                             way, is_narrow ? 0 : made.radius, ANGLE_SIZE, made.number.text);
    return made;
}

static void draw_angle(figure *figure, const angle_mark *mark, color ink) {
    figure_line(figure, (pen){MARK_DASHES, ink, .size = 1.2}, mark->at,
                add_times(mark->at, mark->radius + 2.2 * em_length(figure), mark->normal));
    figure_layer(figure, (pen){MARK_LINE, ink, .size = 1});
    for (int i = 0; i <= ARC_CHORDS; i++) {
        double turn = mark->angle * i / ARC_CHORDS;
        figure_point(figure, add_times(mark->at, mark->radius,
                                       rotate(mark->normal, (vec2){cos(turn), sin(turn)})));
    }
    figure_label(figure, box_middle(mark->place),
                 (lettering){ink, ANGLE_SIZE, ALIGN_CENTER, .is_boxed = true}, mark->number.text);
}

// With arcs of that many ems, unless a number would then lie on some text. Says whether it drew.
static bool draw_bounce(figure *figure, const camera *camera, const seen_bounce *bounce, double ems,
                        color ink) {
    vec2 at = camera_see(camera, bounce->position, bounce->time);
    vec2 normal = camera_see_vector(camera, bounce->normal, bounce->time);
    vec2 rays[] = {times(-1, bounce->incoming), bounce->outgoing};
    int count = isfinite(rays[1].x) ? 2 : 1;
    angle_mark marks[2];
    bool is_clear = box_holds(figure->panel.window, at);
    for (int i = 0; i < count; i++) {
        marks[i] = angle_between(figure, at, normal,
                                 camera_see_vector(camera, rays[i], bounce->time), ems + 0.25 * i);
        is_clear &=
            figure_is_clear(figure, (box){panel_to_canvas(&figure->panel, marks[i].place.low),
                                          panel_to_canvas(&figure->panel, marks[i].place.high)});
    }
    for (int i = 0; is_clear && i < count; i++) {
        draw_angle(figure, &marks[i], ink);
    }
    return is_clear;
}

// Of bounces too close together to tell apart, the first.
static void draw_angles(figure *figure, const recorder *recorder, color ink) {
    const camera *camera = &recorder->camera;
    vec2 marked[MOST_ANGLES];
    int count = 0;
    for (const seen_bounce *bounce = recorder->bounces;
         bounce < recorder->bounces + recorder->bounce_count; bounce++) {
        marked[count] = camera_see(camera, bounce->position, bounce->time);
        bool is_apart = true;
        for (int i = 0; i < count; i++) {
            is_apart &= norm(sub(marked[i], marked[count])) > 2 * em_length(figure);
        }
        count += is_apart && (draw_bounce(figure, camera, bounce, 2.2, ink) ||
                              draw_bounce(figure, camera, bounce, 1.3, ink) ||
                              draw_bounce(figure, camera, bounce, 3.6, ink));
    }
}

// A circle with two dark quarters.
static void mark_center(figure *figure, vec2 at) {
    double radius = 0.45 * em_length(figure);
    figure_layer(figure, (pen){MARK_DISC, .size = 0});
    figure_disc(figure, at, radius, figure->theme->paper);
    figure_layer(figure, (pen){MARK_AREA, .color = figure->theme->ink});
    for (int sign = -1; sign <= 1; sign += 2) {
        figure_point(figure, at);
        for (int i = 0; i <= ARC_CHORDS; i++) {
            double turn = M_PI / 2 * i / ARC_CHORDS;
            figure_point(figure, add_times(at, sign * radius, (vec2){cos(turn), sin(turn)}));
        }
        figure_gap(figure);
    }
    figure_layer(figure, (pen){MARK_CIRCLE, .size = 1.2});
    figure_disc(figure, at, radius, figure->theme->ink);
}

void draw_annotations(const drawing_context *context) {
    figure *figure = context->figure;
    const recorder *recorder = context->recorder;
    const carom_scene *scene = context->run_panel->scene;
    color ink = color_against(figure->theme->ink, floor_color(figure->theme, scene));
    if (marks_center(scene)) {
        figure_layer(figure, (pen){MARK_DASHES, ink, .size = 1.2});
        for (int i = 0; i <= recorder->sample_count; i++) {
            figure_point(figure, recorder_sample(recorder, i)->center);
        }
        mark_center(figure, recorder->now.center);
    }
    for (size_t i = 0; i < scene->picture.note_count; i++) {
        draw_note(figure, &scene->picture.notes[i], ink);
    }
    draw_angles(figure, recorder, ink);
}

// A round number whose arrow is a few ems long.
static key_entry arrow_entry(const figure *figure, const run_panel *run_panel) {
    double pixels = run_panel->arrow_scale / panel_pixel(&figure->panel);
    double value = round_step(1.6 * figure->em / pixels);
    bool is_velocity = run_panel->scene->picture.arrows == ARROWS_VELOCITY;
    short_text unit = unit_of(run_panel->scene, is_velocity ? OF_VELOCITY : OF_MOMENTUM);
    return (key_entry){format_text("%s %g%s%s", is_velocity ? "velocity" : "momentum", value,
                                   *unit.text ? " " : "", unit.text),
                       .width = value * pixels};
}

// The groups, the arrows' scale and the centre of mass, under the key of the walls.
void draw_ball_key(figure *figure, const run_panel *run_panel) {
    const carom_scene *scene = run_panel->scene;
    key_entry entries[MOST_GROUPS_IN_KEY + 2];
    color colors[MOST_GROUPS_IN_KEY];
    int groups = 0;
    for (size_t i = 0; i < scene->label_count && groups < MOST_GROUPS_IN_KEY; i++) {
        if (run_panel->labels[i].count > 1) {
            colors[groups] =
                color_against(run_panel->colors[run_panel->labels[i].first], figure->theme->paper);
            entries[groups++] =
                (key_entry){format_text("%s", scene->labels[i]), .width = 0.7 * figure->em};
        }
    }
    int count = groups;
    if (run_panel->arrow_scale > 0) {
        entries[count++] = arrow_entry(figure, run_panel);
    }
    if (marks_center(scene)) {
        entries[count++] = (key_entry){{"centre of mass"}, .width = 0.9 * figure->em};
    }
    figure_key_row(figure, entries, count, needs_wall_key(scene));
    for (int i = 0; i < count; i++) {
        vec2 middle = times(0.5, add(entries[i].from, entries[i].to));
        if (i < groups) {
            figure_dot(figure, (pen){MARK_DOT, colors[i], .size = 11}, middle);
        } else if (i == groups && run_panel->arrow_scale > 0) {
            figure_arrow(figure, entries[i].from, entries[i].to, figure->theme->ink, 3);
        } else {
            mark_center(figure, middle);
        }
    }
}
