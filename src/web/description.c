// What the page needs to know of a scene: its sliders, and what can be dragged in it.
#include "geometry/measures.h"
#include "scene/controls.h"
#include "scene/keys.h"
#include "web/figure_json.h"
#include "web/live.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_CORNERS = 64, MOST_SHAPES = 100 };

static void put_controls(json_writer *json, const field *root, const carom_scene *scene) {
    control_list list;
    read_controls(root, scene, &list);
    json_begin_array(json, "controls");
    for (const control *item = list.items; item < list.items + list.count; item++) {
        json_begin_object(json, NULL);
        json_put_text(json, "key", item->key);
        json_put_text(json, "label", item->label);
        json_put_number(json, "value", item->value);
        json_put_number(json, "from", item->from);
        json_put_number(json, "to", item->to);
        json_put_flag(json, "isLog", item->is_log);
        json_put_flag(json, "isWhole", item->is_whole);
        json_put_text(json, "before", item->before);
        json_put_text(json, "after", item->after);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_start(json_writer *json, live *run, size_t item, size_t first, size_t count) {
    const scene_ball *ball = &run->scene->balls[first];
    const scene_ball *last = ball + count - 1;
    if (!same_point(ball->position, last->position) || run->start_count == MOST_STARTS) {
        return;
    }
    char key[32];
    snprintf(key, sizeof key, "balls.%zu", item);
    run->start_balls[run->start_count++] = first;
    json_begin_object(json, NULL);
    json_put_text(json, "key", key);
    json_put_integer(json, "ball", (int64_t)item);
    json_put_point(json, "position", ball->position);
    if (count == 1) {
        json_put_point(json, "velocity", ball->velocity);
    } else {
        json_put_text(json, "velocity", NULL);
    }
    json_put_number(json, "radius", ball->radius);
    json_end_object(json);
}

static void put_starts(json_writer *json, live *run, field balls) {
    size_t items = 0;
    count_items(balls, &items);
    json_put_integer(json, "ballItems", (int64_t)items);
    json_begin_array(json, "starts");
    run->start_count = 0;
    for (size_t i = 0, first = 0; first < run->scene->ball_count; i++) {
        size_t count = items ? item_ball_count(nth_item(&balls, i)) : 1;
        put_start(json, run, i, first, count);
        first += count;
    }
    json_end_array(json);
}

static void put_corner(json_writer *json, const double corner[3]) {
    json_begin_array(json, NULL);
    for (int i = 0; i < 3; i++) {
        json_put_number(json, NULL, corner[i]);
    }
    json_end_array(json);
}

// As typed where they were, so that each keeps its place in the list. Otherwise counter-clockwise,
// as a polygon is made.
static void put_corners(json_writer *json, field typed, const shape *shape, bool can_move) {
    size_t count = typed.node ? typed.node->count : shape->vertex_count;
    can_move &= count <= MOST_CORNERS;
    for (size_t i = 0; i < shape->vertex_count; i++) {
        can_move &=
            vertex_is_fixed(&shape->vertices[i]) && (typed.node || shape->vertices[i].bulge == 0);
    }
    json_begin_array(json, "corners");
    for (size_t i = 0; can_move && i < count; i++) {
        double corner[3] = {0};
        if (typed.node) {
            field vertex = field_item(&typed, i);
            for (size_t part = 0; part < vertex.node->count && part < 3; part++) {
                read_number(field_item(&vertex, part), &corner[part]);
            }
        } else {
            const vertex *made = &shape->vertices[shape->is_reversed ? count - 1 - i : i];
            corner[0] = made->x.start;
            corner[1] = made->y.start;
        }
        put_corner(json, corner);
    }
    json_end_array(json);
}

static void put_shape(json_writer *json, live *run, const char *key, field item, int number) {
    const shape *shape = &run->scene->shapes[number];
    int form = 0;
    while (!field_at(&item, shape_keys[form]).node) {
        form++;
    }
    pose pose =
        kinematics_shape_pose(run->shown->recorder->camera.kinematics, number, run->scene->start);
    shape_measures measures;
    json_begin_object(json, NULL);
    json_put_text(json, "key", key);
    json_put_text(json, "form", shape_keys[form]);
    json_put_point(json, "center", pose.center);
    json_put_point(json, "axis", times(pose.scale, pose.turn));
    if (!shape_drifts(shape) && shape_measure(shape, run->scene->functions, &measures, NULL)) {
        json_put_point(json, "grip", box_middle(measures.bounds));
    } else {
        json_put_text(json, "grip", NULL);
    }
    bool is_alone = (size_t)number + 1 == run->scene->shape_count || !shape[1].is_extra;
    bool is_typed = form == FORM_VERTICES || form == FORM_SEGMENT;
    bool has_edges = field_at(&item, "edges").node != NULL;
    put_corners(json, is_typed ? field_at(&item, shape_keys[form]) : (field){0}, shape,
                is_typed || (shape->kind == SHAPE_OUTLINE && is_alone && !has_edges));
    json_put_flag(json, "hasEdges", has_edges);
    json_put_flag(json, "isClosed", shape->kind == SHAPE_OUTLINE);
    json_end_object(json);
}

static void put_shapes(json_writer *json, live *run, const field *root) {
    field obstacles = field_at(root, "obstacles");
    size_t items = 0;
    count_items(obstacles, &items);
    json_put_integer(json, "obstacleItems", (int64_t)items);
    json_begin_array(json, "shapes");
    for (size_t number = 0, i = 0; number < run->scene->shape_count && i < MOST_SHAPES; number++) {
        const shape *shape = &run->scene->shapes[number];
        char key[32];
        snprintf(key, sizeof key, "obstacles.%zu", i);
        if (number == 0 && shape->is_room) {
            put_shape(json, run, "room", field_at(root, "room"), 0);
        } else if (!shape->is_extra && i < items) {
            put_shape(json, run, key, nth_item(&obstacles, i++), (int)number);
        }
    }
    json_end_array(json);
}

// A page without charts gains one of the energy, unless nothing could change that.
static int count_charts(const live *run) {
    const carom_scene *scene = run->scene;
    bool may_change = world_moves(scene->world) || !field_is_zero(&scene->field) ||
                      !scene_walls_are_elastic(scene);
    return run->page.chart_count > 0 || scene->picture.has_charts ? run->page.chart_count
                                                                  : may_change;
}

static void put_description(json_writer *json, void *subject) {
    live *run = subject;
    const carom_scene *scene = run->scene;
    carom_error unheeded; // the scene was made from this draft, so nothing in it is wrong
    draft_reading reading = {.draft = run->draft, .error = &unheeded};
    field root = {.node = &run->draft->root, .reading = &reading};
    char seed[24];
    snprintf(seed, sizeof seed, "%" PRIu64, scene->seed);
    json_put_text(json, "title", scene->title);
    json_put_number(json, "start", scene->start);
    json_put_number(json, "end", scene->time);
    json_put_number(json, "pace", playback_rate(scene));
    json_put_number(json, "speed", scene->speed);
    json_put_text(json, "seed", seed);
    json_put_box(json, "window", run->page.run_panel.window);
    json_put_integer(json, "chartCount", count_charts(run));
    json_put_integer(json, "ballCount", (int64_t)scene->ball_count);
    json_put_flag(json, "wallsMove", world_moves(scene->world));
    json_put_flag(json, "hasSection", scene_has_room(scene) && scene->ball_count == 1);
    put_controls(json, &root, scene);
    put_starts(json, run, field_at(&root, "balls"));
    put_shapes(json, run, &root);
}

char *live_describe(live *run, carom_error *error) {
    return json_text(put_description, run, error);
}
