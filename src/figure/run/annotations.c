// What is drawn over a room to explain it: notes, angles, the centre of mass and the key.
#include "figure/run/drawing_context.h"
#include "figure/run/units.h"
#include "figure/surfaces.h"

enum { MOST_KEY_ENTRIES = 10, ARC_CHORDS = 16 };

static double em_length(const figure *figure) {
    return figure->em * panel_pixel(&figure->panel);
}

void label_beside(figure *figure, vec2 point, vec2 way, double clearance, lettering lettering,
                  const char *text) {
    double em = em_length(figure);
    vec2 half = {0.5 * figure_text_width(figure, text, lettering.size) / figure->em + 0.25,
                 0.5 * lettering.size + 0.25};
    half = times(em, half);
    double distance = clearance + fabs(way.x) * half.x + fabs(way.y) * half.y;
    box window = figure->panel.window;
    vec2 margin = {lesser(half.x, box_size(window).x / 2), lesser(half.y, box_size(window).y / 2)};
    lettering.alignment = ALIGN_CENTER;
    if (box_holds(window, point)) {
        figure_label(figure,
                     box_clamp((box){add(window.low, margin), sub(window.high, margin)},
                               add_times(point, distance, way)),
                     lettering, text);
    }
}

static void draw_dot(figure *figure, vec2 at, color color, double size) {
    figure_layer(figure, (pen){MARK_DOT, color, .size = size});
    figure_point(figure, at);
}

static void draw_dashes(figure *figure, vec2 from, vec2 to, color color) {
    figure_layer(figure, (pen){MARK_DASHES, color, .size = 1.2});
    figure_point(figure, from);
    figure_point(figure, to);
}

// The text stands above a point, behind an arrow's tail, and beside the middle of a line.
static void draw_note(figure *figure, const picture_note *note, color ink) {
    color own = note->has_color ? note->rgb : ink;
    vec2 along = same_point(note->from, note->to) ? (vec2){1, 0} : unit(sub(note->to, note->from));
    vec2 at = note->from;
    vec2 way = {0, 0};
    switch (note->kind) {
    case NOTE_POINT:
        draw_dot(figure, at, own, 10);
        way.y = 1;
        break;
    case NOTE_ARROW:
        figure_arrow(figure, at, note->to, own, 2.2);
        way = times(-1, along);
        break;
    case NOTE_LINE:
        draw_dashes(figure, at, note->to, own);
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

// Between a ray, pointing away from the wall, and the nearer half of the normal. A narrow angle has
// its number beside it.
static void draw_angle(figure *figure, vec2 at, vec2 normal, vec2 ray, double radius, color ink) {
    normal = times(dot(normal, ray) < 0 ? -1 : 1, normal);
    double angle = atan2(cross(normal, ray), dot(normal, ray));
    draw_dashes(figure, at, add_times(at, 2 * radius, normal), ink);
    figure_layer(figure, (pen){MARK_LINE, ink, .size = 1});
    for (int i = 0; i <= ARC_CHORDS; i++) {
        double turn = angle * i / ARC_CHORDS;
        figure_point(figure, add_times(at, radius, rotate(normal, (vec2){cos(turn), sin(turn)})));
    }
    char text[16];
    snprintf(text, sizeof text, "%.0f°", fabs(angle) * 180 / M_PI);
    bool is_narrow = fabs(angle) < 0.5;
    vec2 way = is_narrow ? times(angle < 0 ? -1 : 1, left_of(unit(ray)))
                         : rotate(normal, (vec2){cos(angle / 2), sin(angle / 2)});
    label_beside(figure, is_narrow ? add_times(at, 1.3 * radius, unit(ray)) : at, way,
                 is_narrow ? 0 : radius, (lettering){ink, .size = 0.8}, text);
}

static void draw_angles(const drawing_context *context, color ink) {
    const recorder *recorder = context->recorder;
    const camera *camera = &recorder->camera;
    for (const seen_bounce *bounce = recorder->bounces;
         bounce < recorder->bounces + recorder->bounce_count; bounce++) {
        vec2 rays[] = {times(-1, bounce->incoming), bounce->outgoing};
        for (int i = 0; i < 2 && isfinite(rays[i].x); i++) {
            draw_angle(context->figure, camera_see(camera, bounce->position, bounce->time),
                       camera_see_vector(camera, bounce->normal, bounce->time),
                       camera_see_vector(camera, rays[i], bounce->time),
                       (2.2 + 0.25 * i) * em_length(context->figure), ink);
        }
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
    draw_angles(context, ink);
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
}

typedef enum key_symbol { KEY_GROUP, KEY_ARROW, KEY_CENTER } key_symbol;

typedef struct key_entry {
    key_symbol symbol;
    color color;
    double width; // of the symbol, in pixels
    char text[160];
} key_entry;

// A round number whose arrow is a few ems long.
static key_entry arrow_entry(const figure *figure, const run_panel *run_panel) {
    double pixels = run_panel->arrow_scale / panel_pixel(&figure->panel);
    double value = round_step(1.6 * figure->em / pixels);
    bool is_velocity = run_panel->scene->picture.arrows == ARROWS_VELOCITY;
    axis_name unit = unit_of(run_panel->scene, is_velocity ? OF_VELOCITY : OF_MOMENTUM);
    key_entry entry = {KEY_ARROW, figure->theme->ink, .width = value * pixels};
    snprintf(entry.text, sizeof entry.text, "%s %g%s%.80s", is_velocity ? "velocity" : "momentum",
             value, *unit.text ? " " : "", unit.text);
    return entry;
}

static int list_key(const figure *figure, const run_panel *run_panel, key_entry *entries) {
    const carom_scene *scene = run_panel->scene;
    int count = 0;
    for (size_t i = 0; i < scene->label_count && count < MOST_KEY_ENTRIES - 2; i++) {
        ball_set named = run_panel->labels[i];
        if (named.count > 1) {
            entries[count] =
                (key_entry){KEY_GROUP, run_panel->colors[named.first], .width = 0.7 * figure->em};
            snprintf(entries[count++].text, sizeof entries->text, "%s", scene->labels[i]);
        }
    }
    if (run_panel->arrow_scale > 0) {
        entries[count++] = arrow_entry(figure, run_panel);
    }
    if (marks_center(scene)) {
        entries[count++] = (key_entry){KEY_CENTER, 0, 0.9 * figure->em, "centre of mass"};
    }
    return count;
}

// In a row along the top, under the key of the walls.
void draw_ball_key(figure *figure, const run_panel *run_panel) {
    key_entry entries[MOST_KEY_ENTRIES];
    int count = list_key(figure, run_panel, entries);
    const panel *panel = &figure->panel;
    double em = figure->em;
    double symbols = 0;
    double words = 0;
    for (int i = 0; i < count; i++) {
        symbols += entries[i].width;
        words += figure_text_width(figure, entries[i].text, 1) + 2 * em;
    }
    if (count == 0) {
        return;
    }
    double size = greater(lesser(0.85, (box_size(panel->place).x - symbols - em) / words), 0.2);
    double width = symbols + size * (words - 1.5 * em);
    vec2 at = {box_middle(panel->place).x - width / 2,
               panel->place.high.y - (needs_wall_key(run_panel->scene) ? 2.6 : 1) * em};
    figure_layer(figure, (pen){MARK_AREA, .color = figure->theme->label_patch});
    figure_rectangle(
        figure, (box){canvas_to_panel(panel, add_times(at, -em, (vec2){0.5, 0.7})),
                      canvas_to_panel(panel, (vec2){at.x + width + 0.5 * em, at.y + 0.7 * em})});
    for (const key_entry *entry = entries; entry < entries + count; entry++) {
        vec2 from = canvas_to_panel(panel, at);
        at.x += entry->width;
        vec2 to = canvas_to_panel(panel, at);
        if (entry->symbol == KEY_ARROW) {
            figure_arrow(figure, from, to, entry->color, 3);
        } else if (entry->symbol == KEY_CENTER) {
            mark_center(figure, times(0.5, add(from, to)));
        } else {
            draw_dot(figure, times(0.5, add(from, to)),
                     color_against(entry->color, figure->theme->paper), 11);
        }
        figure_text(figure, (vec2){at.x + 0.5 * size * em, at.y},
                    (lettering){figure->theme->ink, .size = size}, entry->text);
        at.x += figure_text_width(figure, entry->text, size) + 2 * size * em;
    }
}
