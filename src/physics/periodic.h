// A room whose edges are glued in pairs. A ball whose centre reaches one goes on from the other:
//     x' = x + shift,   v' = v,   work = m (U(x') - U(x))
// The work is that of a field whose potential U does not repeat, such as gravity. Neighbours shift
// alike, so the tangent map is the identity.
#ifndef PHYSICS_PERIODIC_H
#define PHYSICS_PERIODIC_H

#include "physics/field.h"

enum { MOST_GLUED_EDGES = 30 };

typedef struct glued_edge {
    vec2 normal; // into the room, and gap = dot(normal, x) - offset
    double offset;
    vec2 shift;
    unsigned images_beyond; // a bit for each image that lies wholly outside it
} glued_edge;

// Zeroed, it is that of a scene with no glued edge.
typedef struct periodic_cell {
    int edge_count, image_count;
    glued_edge edges[MOST_GLUED_EDGES];
    vec2 images[MOST_GLUED_EDGES]; // the shifts to the copies of the room that lie round it
    double width;                  // the length of the shortest
    double largest_radius;         // of the balls
} periodic_cell;

static inline real wrap_work(const force_field *field, real mass, real_vec position, vec2 shift,
                             real time) {
    real_vec image = {position.x + shift.x, position.y + shift.y};
    return mass * (field_potential(field, image, time) - field_potential(field, position, time));
}

// From one ball to the nearest image of another, given the way to that ball itself.
static inline vec2 nearest_image(const periodic_cell *cell, vec2 apart) {
    if (cell->image_count == 0 || 4 * dot(apart, apart) <= cell->width * cell->width) {
        return apart;
    }
    vec2 nearest = apart;
    for (int i = 0; i < cell->image_count; i++) {
        vec2 other = add(apart, cell->images[i]);
        nearest = dot(other, other) < dot(nearest, nearest) ? other : nearest;
    }
    return nearest;
}

// How far a place lies inside the glued edges of a convex room; negative outside.
static inline double depth_in_cell(const periodic_cell *cell, vec2 place) {
    double least = INFINITY;
    for (int i = 0; i < cell->edge_count; i++) {
        least = lesser(least, dot(cell->edges[i].normal, place) - cell->edges[i].offset);
    }
    return least;
}

#endif
