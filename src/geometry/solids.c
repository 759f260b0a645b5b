#include "geometry/solids.h"

#include "geometry/layout.h"

#include <stdlib.h>

enum { MOST_UNINDEXED = 16 };

typedef enum solid_kind { UNBOUNDED, MOVING, STILL } solid_kind;

static solid_kind kind_of(const shape *shape) {
    return shape->is_room || shape->kind == SHAPE_LINE ? UNBOUNDED
           : shape_moves(shape)                        ? MOVING
                                                       : STILL;
}

static bool index_solid(solid *solid, const shape *shape, const layout *layout, box *boxes) {
    solid->bounds = own_bounds(shape, layout->points, 0);
    size_t edges = shape_edge_count(shape);
    if (edges > MOST_UNINDEXED) {
        for (size_t i = 0; i < edges; i++) {
            wall wall = own_wall(shape, layout->points, i, 0);
            boxes[i] = wall_bounds(&wall);
        }
        solid->edges = index_create(boxes, edges);
    }
    if (shape->copy_count > MOST_UNINDEXED) {
        for (size_t i = 0; i < shape->copy_count; i++) {
            boxes[i] = box_about(shape->copies[i], 0);
        }
        solid->copies = index_create(boxes, shape->copy_count);
    }
    return (solid->edges || edges <= MOST_UNINDEXED) &&
           (solid->copies || shape->copy_count <= MOST_UNINDEXED);
}

static bool index_obstacles(solids *solids, const world *world, box *boxes) {
    int listed = 0;
    for (solid_kind wanted = UNBOUNDED; wanted <= STILL; wanted++) {
        for (size_t i = 0; i < world->plan.shape_count; i++) {
            if (kind_of(&world->plan.shapes[i]) == wanted) {
                solids->order[listed++] = (int)i;
                solids->unbounded_count += wanted == UNBOUNDED;
                solids->moving_count += wanted == MOVING;
            }
        }
    }
    int count = listed - solids->unbounded_count;
    for (int i = 0; i < count; i++) {
        int number = solids->order[solids->unbounded_count + i];
        boxes[i] = layout_bounds(&world->layouts[number], &world->plan.shapes[number]);
    }
    solids->obstacles = index_create(boxes, count);
    return solids->obstacles != NULL;
}

solids *solids_create(const world *world) {
    size_t count = world->plan.shape_count;
    size_t most = count + 1;
    for (size_t i = 0; i < count; i++) {
        size_t parts = world->plan.shapes[i].vertex_count + world->plan.shapes[i].copy_count;
        most = parts > most ? parts : most;
    }
    solids *made = calloc(1, sizeof *made);
    if (!made) {
        return NULL;
    }
    made->by_shape = calloc(count + 1, sizeof *made->by_shape);
    made->order = calloc(count + 1, sizeof *made->order);
    box *boxes = calloc(most, sizeof *boxes);
    bool ok = made->by_shape && made->order && boxes && index_obstacles(made, world, boxes);
    for (size_t i = 0; ok && i < count; i++) {
        ok = index_solid(&made->by_shape[i], &world->plan.shapes[i], &world->layouts[i], boxes);
    }
    free(boxes);
    if (!ok) {
        solids_destroy(made, count);
        return NULL;
    }
    return made;
}

void solids_destroy(solids *solids, size_t shape_count) {
    if (!solids) {
        return;
    }
    for (size_t i = 0; solids->by_shape && i < shape_count; i++) {
        index_destroy(solids->by_shape[i].edges);
        index_destroy(solids->by_shape[i].copies);
    }
    index_destroy(solids->obstacles);
    free(solids->by_shape);
    free(solids->order);
    free(solids);
}
