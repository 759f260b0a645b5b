#include "figure/walls.h"

#include "figure/surfaces.h"

enum { HISTORY_OUTLINES = 7, HISTORY_SWEEPS = 97, MOST_HISTORY_POINTS = 50000 };
enum { MOST_IMAGE_EDGES = 100000 };

static const double STRAY = 0.1; // of a chord from its wall, in pixels

// Follows shapes at one time, into a figure's present layer.
typedef struct tracer {
    const camera *camera;
    double time;
    figure *figure;
    const room_image *image; // NULL for the room itself
} tracer;

static vec2 in_image(const tracer *tracer, vec2 seen) {
    return tracer->image ? image_of_point(tracer->image, seen) : seen;
}

static void trace_point(void *context, vec2 point) {
    const tracer *tracer = context;
    figure_point(tracer->figure, in_image(tracer, camera_see(tracer->camera, point, tracer->time)));
}

// Enough of it to cross the window, with its solid side if the layer is an area.
static void trace_endless(figure *figure, seen_line line) {
    vec2 middle = box_middle(figure->panel.window);
    vec2 foot = foot_on_line(line, middle);
    double reach = box_longer_side(figure->panel.window) + norm(sub(middle, foot));
    vec2 corners[] = {{-reach, 0}, {reach, 0}, {reach, -reach}, {-reach, -reach}};
    for (int i = 0; i < (figure->pen.mark == MARK_AREA ? 4 : 2); i++) {
        figure_point(figure, add(foot, rotate(line.along, corners[i])));
    }
}

static void trace_copy(tracer *tracer, const shape_instant *at, index_range edges) {
    const camera *camera = tracer->camera;
    figure *figure = tracer->figure;
    const shape *shape = &camera->scene->shapes[at->shape];
    if (shape->kind == SHAPE_LINE) {
        seen_line line = camera_see_line(camera, at);
        vec2 from = in_image(tracer, line.from);
        trace_endless(figure,
                      (seen_line){from, sub(in_image(tracer, add(line.from, line.along)), from)});
    } else if (figure->pen.mark == MARK_DISC) {
        wall peg = shape_wall(at, 0);
        figure_disc(figure, in_image(tracer, camera_see(camera, peg.center, at->time)), peg.radius,
                    figure->pen.color);
    } else {
        size_t end = edges.first + edges.count;
        for (size_t edge = edges.first; edge < end; edge++) {
            edge_outline(at, edge, STRAY * panel_pixel(&figure->panel), trace_point, tracer);
        }
        if (end < shape_edge_count(shape)) {
            trace_point(tracer, shape_wall(at, end).from);
        }
    }
    figure_gap(figure);
}

// In the unfolded frame, in each image of the room. The cells round it then bring their own copies.
static void trace_edges(tracer *tracer, size_t index, index_range edges) {
    const camera *camera = tracer->camera;
    const shape *shape = &camera->scene->shapes[index];
    size_t copies = shape->copy_count - (camera->image_count > 0 ? shape->image_count : 0);
    size_t affordable = MOST_IMAGE_EDGES / (size_t)(camera->scene->world->wall_count + 1);
    for (size_t i = 0; i == 0 || (i < camera->image_count && i < affordable); i++) {
        tracer->image = camera->image_count > 0 ? &camera->images[i] : NULL;
        for (size_t copy = 0; copy < copies; copy++) {
            shape_instant at = camera_shape(camera, index, copy, tracer->time);
            trace_copy(tracer, &at, edges);
        }
    }
}

static void trace_shape(tracer *tracer, size_t index) {
    trace_edges(tracer, index,
                (index_range){0, shape_edge_count(&tracer->camera->scene->shapes[index])});
}

static void trace_sweep(tracer *tracer, size_t index, int samples, double end_time) {
    for (int sample = 0; sample < samples; sample++) {
        tracer->time = camera_sample_time(tracer->camera, sample, samples, end_time);
        trace_shape(tracer, index);
    }
}

color floor_color(const theme *theme, const carom_scene *scene) {
    return scene->picture.has_floor && !theme->is_print ? scene->picture.floor_rgb : theme->floor;
}

// An obstacle of a few pixels, such as a peg, is all wall: it is filled, and has no outline.
static bool is_tiny(const tracer *seen, size_t index) {
    const shape *shape = &seen->camera->scene->shapes[index];
    if (shape->kind != SHAPE_CIRCLE || shape->is_room || shape->is_two_sided) {
        return false;
    }
    double scale = kinematics_shape_pose(seen->camera->kinematics, (int)index, 0).scale;
    return shape->radius * scale / panel_pixel(&seen->figure->panel) < 0.35 * seen->figure->em;
}

// When an endless wall stands farthest back from the middle of the window.
static double time_of_most_floor(tracer tracer, size_t index, double end_time) {
    int samples = camera_sample_count(tracer.camera, index, HISTORY_SWEEPS, MOST_HISTORY_POINTS);
    double best_time = 0;
    double best_gap = -INFINITY;
    for (int sample = 0; sample < samples; sample++) {
        shape_instant at = camera_shape(
            tracer.camera, index, 0, camera_sample_time(tracer.camera, sample, samples, end_time));
        seen_line line = camera_see_line(tracer.camera, &at);
        double gap = cross(line.along, sub(box_middle(tracer.figure->panel.window), line.from));
        if (gap > best_gap) {
            best_gap = gap;
            best_time = at.time;
        }
    }
    return best_time;
}

// These come first, since other obstacles may stand in their cavities.
static void draw_hollow_obstacles(tracer *tracer, pen solid, pen floor) {
    const carom_scene *scene = tracer->camera->scene;
    for (size_t i = 0; i < scene->shape_count; i++) {
        const shape *shape = &scene->shapes[i];
        if (shape->next_cavity && !shape->is_cavity && (shape->is_glass || !shape->is_two_sided)) {
            figure_layer(tracer->figure,
                         shape->is_glass ? glass_pen(tracer->figure->theme) : solid);
            trace_shape(tracer, i);
            figure_layer(tracer->figure, floor);
            for (int next = shape->next_cavity; next; next = scene->shapes[next].next_cavity) {
                trace_shape(tracer, (size_t)next);
            }
        }
    }
}

void draw_floor(figure *figure, const camera *camera, double time, bool since_start) {
    const carom_scene *scene = camera->scene;
    pen floor = {MARK_AREA, .color = floor_color(figure->theme, scene)};
    pen solid = {MARK_AREA, .color = floor.color != figure->theme->floor
                                         ? color_between(floor.color, 0, 0.45)
                                         : figure->theme->solid};
    tracer tracer = {camera, time, .figure = figure};
    figure_fill(figure, scene_has_room(scene) ? solid.color : floor.color, figure->panel.window);
    if (scene_has_room(scene)) {
        figure_layer(figure, floor);
        int samples =
            since_start ? camera_sample_count(camera, 0, HISTORY_SWEEPS, MOST_HISTORY_POINTS) : 1;
        if (samples > 1) {
            trace_sweep(&tracer, 0, samples, time);
        } else {
            trace_shape(&tracer, 0);
        }
    }
    tracer.time = time;
    draw_hollow_obstacles(&tracer, solid, floor);
    figure_layer(figure, glass_pen(figure->theme));
    for (size_t i = 0; i < scene->shape_count; i++) {
        if (scene->shapes[i].is_glass && !scene->shapes[i].is_cavity &&
            !scene->shapes[i].next_cavity) {
            trace_shape(&tracer, i);
        }
    }
    figure_layer(figure, solid);
    for (size_t i = scene_has_room(scene); i < scene->shape_count; i++) {
        bool sweeps = since_start && scene->shapes[i].kind == SHAPE_LINE;
        tracer.time = sweeps ? time_of_most_floor(tracer, i, time) : time;
        bool is_hollow = scene->shapes[i].is_cavity || scene->shapes[i].next_cavity;
        bool is_solid = scene->shapes[i].kind != SHAPE_SEGMENT && !scene->shapes[i].is_two_sided &&
                        !(scene->shapes[i].kind == SHAPE_LINE && camera->image_count > 0);
        if (is_solid && !is_hollow && !is_tiny(&tracer, i)) {
            trace_shape(&tracer, i);
        }
    }
}

static double wall_width(const camera *camera, size_t index) {
    const carom_scene *scene = camera->scene;
    double width =
        scene->compartments.count > 0 || scene->shapes[index].copy_count > 50 ? 1.5 : 2.6;
    return camera->image_count > 1 ? 0.45 * width : width;
}

// Shapes in a row that look alike share a layer, since gnuplot is slow with thousands.
static void outline_edges(tracer *tracer, size_t index, index_range edges, pen pen) {
    figure *figure = tracer->figure;
    pen.size *= wall_width(tracer->camera, index);
    if (is_tiny(tracer, index)) {
        pen = (struct pen){MARK_DISC, .color = color_between(pen.color, figure->theme->floor, 0.3)};
    }
    if (pen.mark != figure->pen.mark || pen.color != figure->pen.color ||
        pen.size != figure->pen.size) {
        figure_layer(figure, pen);
    }
    trace_edges(tracer, index, edges);
}

static void outline_shape(tracer *tracer, size_t index, color color, double weight) {
    index_range all = {0, shape_edge_count(&tracer->camera->scene->shapes[index])};
    outline_edges(tracer, index, all, (pen){MARK_LINE, color, .size = weight});
}

// Each run of edges with one surface, in that surface's pen.
static void outline_surfaces(tracer *tracer, size_t index) {
    const carom_scene *scene = tracer->camera->scene;
    const shape *shape = &scene->shapes[index];
    for (size_t first = 0, end = 0; first < shape_edge_count(shape); first = end) {
        int surface = surface_at(shape, first).number;
        while (end < shape_edge_count(shape) && surface_at(shape, end).number == surface) {
            end++;
        }
        outline_edges(tracer, index, (index_range){first, end - first},
                      surface_pen(tracer->figure->theme, scene, surface));
    }
}

void draw_walls(figure *figure, const camera *camera, double time) {
    tracer tracer = {camera, time, .figure = figure};
    figure_layer(figure, (pen){0});
    for (size_t i = 0; i < camera->scene->shape_count; i++) {
        outline_surfaces(&tracer, i);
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
        tracer.time = scene_time_at(camera->scene, end_time, share);
        for (size_t i = 0; i < camera->scene->shape_count; i++) {
            int samples = camera_sample_count(camera, i, HISTORY_OUTLINES, MOST_HISTORY_POINTS);
            if (samples == HISTORY_OUTLINES || (samples > 1 && is_bold)) {
                outline_shape(&tracer, i, ramp_color(&figure->theme->outlines, share),
                              is_bold ? 1.25 : 0.35);
            } else if (samples == 1 && share == 1) {
                outline_surfaces(&tracer, i);
            }
        }
    }
}
