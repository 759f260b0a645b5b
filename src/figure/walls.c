#include "figure/walls.h"

enum { HISTORY_OUTLINES = 7, HISTORY_SWEEPS = 97, MOST_HISTORY_POINTS = 50000 };

// Follows shapes at one time, into a figure's present layer or else into `bounds`.
typedef struct tracer {
    const camera *camera;
    double time;
    figure *figure;
    box bounds;
} tracer;

static double pixels_per_unit(const figure *figure) {
    return box_size(figure->panel.place).x / box_size(figure->panel.window).x;
}

static void trace_point(tracer *tracer, vec2 seen) {
    if (tracer->figure) {
        figure_point(tracer->figure, seen);
    } else {
        tracer->bounds = box_with(tracer->bounds, seen);
    }
}

// All but its last point, in chords that stray a tenth of a pixel at most.
static void trace_arc(tracer *tracer, vec2 center, vec2 from, double angle) {
    vec2 arm = sub(from, center);
    double pixels = tracer->figure ? norm(arm) * pixels_per_unit(tracer->figure) : 200;
    int chords = (int)lesser(ceil(fabs(angle) * sqrt(greater(pixels, 2) / 0.8)), 20000);
    for (int i = 0; i < chords; i++) {
        double turned = angle * i / chords;
        trace_point(tracer, add(center, rotate((vec2){cos(turned), sin(turned)}, arm)));
    }
}

static vec2 seen_in_copy(const tracer *tracer, int index, size_t copy, vec2 in_first_copy) {
    const vec2 *copies = tracer->camera->scene->shapes[index].copies;
    return camera_see(tracer->camera, add(in_first_copy, sub(copies[copy], copies[0])),
                      tracer->time);
}

static vec2 seen_vertex(const tracer *tracer, int index, size_t copy, size_t vertex) {
    return seen_in_copy(tracer, index, copy,
                        kinematics_vertex(tracer->camera->kinematics, index, vertex, tracer->time));
}

static void trace_circle(tracer *tracer, int index, size_t copy) {
    pose pose = kinematics_shape_pose(tracer->camera->kinematics, index, tracer->time);
    vec2 center = seen_in_copy(tracer, index, copy, pose.center);
    double radius = fabs(pose.scale) * tracer->camera->scene->shapes[index].radius;
    if (!tracer->figure) {
        tracer->bounds = box_joined(tracer->bounds, box_about(center, radius));
        return;
    }
    if (tracer->figure->pen.mark == MARK_DISC) {
        figure_disc(tracer->figure, center, radius, tracer->figure->pen.color);
        return;
    }
    vec2 start = {center.x + radius, center.y};
    trace_arc(tracer, center, start, 2 * M_PI);
    trace_point(tracer, start);
}

static void trace_ring(tracer *tracer, int index, size_t copy) {
    const shape *shape = &tracer->camera->scene->shapes[index];
    vec2 from = seen_vertex(tracer, index, copy, 0);
    for (size_t i = 0; i < shape->vertex_count; i++) {
        vec2 to = seen_vertex(tracer, index, copy, (i + 1) % shape->vertex_count);
        double bulge = shape->vertices[i].bulge;
        if (fabs(bulge) > 1e-7) {
            vec2 middle = times(0.5, add(from, to));
            vec2 center = add_times(middle, (1 / bulge - bulge) / 4, left_of(sub(to, from)));
            trace_arc(tracer, center, from, 4 * atan(bulge));
        } else {
            trace_point(tracer, from);
        }
        from = to;
    }
    trace_point(tracer, from);
}

// Enough of it to cross the window, with its solid side if the layer is an area.
static void trace_endless(figure *figure, vec2 from, vec2 to) {
    vec2 along = unit(sub(to, from));
    vec2 middle = box_middle(figure->panel.window);
    vec2 foot = add_times(from, dot(sub(middle, from), along), along);
    double reach = box_longer_side(figure->panel.window) + norm(sub(middle, foot));
    vec2 corners[] = {{-reach, 0}, {reach, 0}, {reach, -reach}, {-reach, -reach}};
    for (int i = 0; i < (figure->pen.mark == MARK_AREA ? 4 : 2); i++) {
        figure_point(figure, add(foot, rotate(along, corners[i])));
    }
}

// The stretch between its two points, as far as that is near the first ball's start.
static void bound_endless(tracer *tracer, vec2 from, vec2 to) {
    vec2 start = tracer->camera->scene->balls[0].position;
    vec2 along = unit(sub(to, from));
    vec2 foot = add_times(from, dot(sub(start, from), along), along);
    double reach = 2 * norm(sub(start, foot));
    trace_point(tracer, foot);
    for (int end = 0; end < 2; end++) {
        double away = dot(sub(end ? to : from, foot), along);
        if (fabs(away) <= reach) {
            trace_point(tracer, add_times(foot, away, along));
        }
    }
}

static void trace_straight(tracer *tracer, shape_kind kind, vec2 from, vec2 to) {
    if (kind == SHAPE_SEGMENT) {
        trace_point(tracer, from);
        trace_point(tracer, to);
    } else if (tracer->figure) {
        trace_endless(tracer->figure, from, to);
    } else {
        bound_endless(tracer, from, to);
    }
}

static void trace_shape(tracer *tracer, size_t number) {
    const shape *shape = &tracer->camera->scene->shapes[number];
    int index = (int)number;
    for (size_t copy = 0; copy < shape->copy_count; copy++) {
        if (shape->kind == SHAPE_CIRCLE) {
            trace_circle(tracer, index, copy);
        } else if (shape->kind == SHAPE_OUTLINE) {
            trace_ring(tracer, index, copy);
        } else {
            trace_straight(tracer, shape->kind, seen_vertex(tracer, index, copy, 0),
                           seen_vertex(tracer, index, copy, 1));
        }
        if (tracer->figure) {
            figure_gap(tracer->figure);
        }
    }
}

// At how many times to look at a shape: 1 if it stands still, and fewer than `wanted` if it is big.
static int count_looks(const camera *camera, size_t index, int wanted, int most_points) {
    const shape *shape = &camera->scene->shapes[index];
    double points = (double)shape->copy_count * greater((double)shape->vertex_count, 16);
    return camera_sees_move(camera, index) ? (int)greater(lesser(wanted, most_points / points), 2)
                                           : 1;
}

// Uneven but for the first and last, since even looks may catch a rhythm always in one phase.
static double time_of_look(int look, int looks, double end_time) {
    double golden = (sqrt(5) - 1) / 2;
    double shift = look > 0 && look < looks - 1 ? fmod(golden * look * look, 1) - 0.5 : 0;
    return looks > 1 ? end_time * ((look + shift) / (looks - 1)) : 0;
}

static void trace_sweep(tracer *tracer, size_t index, int looks, double end_time) {
    for (int look = 0; look < looks; look++) {
        tracer->time = time_of_look(look, looks, end_time);
        trace_shape(tracer, index);
    }
}

box camera_wall_bounds(const camera *camera, double end_time) {
    tracer tracer = {.camera = camera, .bounds = empty_box()};
    for (size_t i = 0; i < camera->scene->shape_count; i++) {
        trace_sweep(&tracer, i, count_looks(camera, i, 997, 20 * MOST_HISTORY_POINTS), end_time);
    }
    return tracer.bounds;
}

color floor_color(const theme *theme, const carom_scene *scene) {
    return scene->picture.has_floor ? scene->picture.floor_rgb : theme->floor;
}

// An obstacle of a few pixels, such as a peg, is all wall: it is filled, and has no outline.
static bool is_tiny(const tracer *seen, size_t index) {
    const shape *shape = &seen->camera->scene->shapes[index];
    if (shape->kind != SHAPE_CIRCLE || shape->is_room) {
        return false;
    }
    double scale = kinematics_shape_pose(seen->camera->kinematics, (int)index, 0).scale;
    return shape->radius * scale * pixels_per_unit(seen->figure) < 0.35 * seen->figure->em;
}

// When an endless wall stands farthest back from the middle of the window.
static double time_of_most_floor(tracer tracer, size_t index, double end_time) {
    int looks = count_looks(tracer.camera, index, HISTORY_SWEEPS, MOST_HISTORY_POINTS);
    double best_time = 0;
    double best_gap = -INFINITY;
    for (int look = 0; look < looks; look++) {
        tracer.time = time_of_look(look, looks, end_time);
        vec2 from = seen_vertex(&tracer, (int)index, 0, 0);
        vec2 along = unit(sub(seen_vertex(&tracer, (int)index, 0, 1), from));
        double gap = cross(along, sub(box_middle(tracer.figure->panel.window), from));
        if (gap > best_gap) {
            best_gap = gap;
            best_time = tracer.time;
        }
    }
    return best_time;
}

static void fill_floor(figure *figure, const camera *camera, double time, bool since_start) {
    const carom_scene *scene = camera->scene;
    pen floor = {MARK_AREA, .color = floor_color(figure->theme, scene)};
    pen solid = {MARK_AREA, .color = scene->picture.has_floor ? color_between(floor.color, 0, 0.45)
                                                              : figure->theme->solid};
    tracer tracer = {camera, time, .figure = figure};
    figure_layer(figure, scene_has_room(scene) ? solid : floor);
    figure_rectangle(figure, figure->panel.window);
    if (scene_has_room(scene)) {
        figure_layer(figure, floor);
        int looks = since_start ? count_looks(camera, 0, HISTORY_SWEEPS, MOST_HISTORY_POINTS) : 1;
        if (looks > 1) {
            trace_sweep(&tracer, 0, looks, time);
        } else {
            trace_shape(&tracer, 0);
        }
    }
    figure_layer(figure, solid);
    for (size_t i = scene_has_room(scene); i < scene->shape_count; i++) {
        bool sweeps = since_start && scene->shapes[i].kind == SHAPE_LINE;
        tracer.time = sweeps ? time_of_most_floor(tracer, i, time) : time;
        if (scene->shapes[i].kind != SHAPE_SEGMENT && !is_tiny(&tracer, i)) {
            trace_shape(&tracer, i);
        }
    }
}

void draw_floor(figure *figure, const camera *camera, double time) {
    fill_floor(figure, camera, time, false);
}

void draw_floor_history(figure *figure, const camera *camera, double end_time) {
    fill_floor(figure, camera, end_time, true);
}

static double wall_width(const camera *camera, size_t index) {
    const carom_scene *scene = camera->scene;
    return scene->compartments.count > 0 || scene->shapes[index].copy_count > 50 ? 1.5 : 2.6;
}

// Shapes in a row that look alike share a layer, since gnuplot is slow with thousands.
static void outline_shape(tracer *tracer, size_t index, color color, double weight) {
    figure *figure = tracer->figure;
    pen pen = {MARK_LINE, color, .size = weight * wall_width(tracer->camera, index)};
    if (is_tiny(tracer, index)) {
        pen = (struct pen){MARK_DISC, .color = color_between(color, figure->theme->floor, 0.3)};
    }
    if (pen.mark != figure->pen.mark || pen.color != figure->pen.color ||
        pen.size != figure->pen.size) {
        figure_layer(figure, pen);
    }
    trace_shape(tracer, index);
}

void draw_walls(figure *figure, const camera *camera, double time) {
    tracer tracer = {camera, time, .figure = figure};
    figure_layer(figure, (pen){0});
    for (size_t i = 0; i < camera->scene->shape_count; i++) {
        outline_shape(&tracer, i, figure->theme->wall, 1);
    }
}

// The first and last outlines are bold, and lie over the thin ones between them.
void draw_wall_history(figure *figure, const camera *camera, double end_time) {
    static const int order[HISTORY_OUTLINES] = {1, 2, 3, 4, 5, 0, 6};
    tracer tracer = {camera, 0, .figure = figure};
    figure_layer(figure, (pen){0});
    for (int turn = 0; turn < HISTORY_OUTLINES; turn++) {
        double share = (double)order[turn] / (HISTORY_OUTLINES - 1);
        bool is_bold = share == 0 || share == 1;
        tracer.time = share * end_time;
        for (size_t i = 0; i < camera->scene->shape_count; i++) {
            int looks = count_looks(camera, i, HISTORY_OUTLINES, MOST_HISTORY_POINTS);
            if (looks == HISTORY_OUTLINES || (looks > 1 && is_bold)) {
                outline_shape(&tracer, i, ramp_color(&figure->theme->outlines, share),
                              is_bold ? 1.25 : 0.35);
            } else if (looks == 1 && share == 1) {
                outline_shape(&tracer, i, figure->theme->wall, 1);
            }
        }
    }
}
