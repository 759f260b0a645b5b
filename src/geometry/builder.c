#include "geometry/builder.h"

#include "geometry/curve_formula.h"
#include "geometry/layout.h"

#include <limits.h>
#include <stdlib.h>

enum { MOST_WATCHED = 16, NO_BODY = -1 };

// The copy of a shape that is being built.
typedef struct builder {
    world *world;
    const shape *shape;
    const layout *layout;
    int shape_number;
    vec2 copy;
    int rigid_body;      // carries the edges whose ends are fixed
    placement placement; // of those in that body
    int region;
    int first_number;
} builder;

static bool is_mirror(const shape *shape) {
    return shape->stiffness == INFINITY || shape->kind == SHAPE_SEGMENT;
}

static bool has_two_faces(const shape *shape) {
    return shape->kind == SHAPE_SEGMENT || shape->is_two_sided;
}

static bool keeps_its_form(const shape *shape) {
    return !shape_turns(shape) && !shape_resizes(shape) && !shape->formula;
}

static bool moves_uniformly(const shape *shape) {
    return !shape->formula && !shape->center_x.function && !shape->center_y.function &&
           !shape->scale.function && !(shape_turns(shape) && shape->angle.function) &&
           (shape->scale.rate == 0 || shape->shrink == 0);
}

static int add_body(builder *builder, body made) {
    made.shape = builder->shape_number;
    builder->world->bodies[builder->world->body_count] = made;
    return builder->world->body_count++;
}

static int rigid_body_of(builder *builder) {
    if (builder->rigid_body == NO_BODY) {
        const shape *shape = builder->shape;
        bool only_drifts = keeps_its_form(shape);
        builder->rigid_body =
            add_body(builder, (body){.is_uniform = moves_uniformly(shape),
                                     .turns = shape_turns(shape),
                                     .edge = -1,
                                     .copy = only_drifts ? (vec2){0, 0} : builder->copy,
                                     .only_drifts = only_drifts});
    }
    return builder->rigid_body;
}

static int add_edge_body(builder *builder, size_t edge, double length) {
    const shape *shape = builder->shape;
    const vertex *a = &shape->vertices[edge];
    const vertex *b = &shape->vertices[shape_next(shape, edge)];
    vec2 chord =
        sub(builder->layout->points[shape_next(shape, edge)], builder->layout->points[edge]);
    vec2 rate = {b->x.rate - a->x.rate, b->y.rate - a->y.rate};
    bool is_steady = a->x.function == b->x.function && a->y.function == b->y.function;
    bool keeps_direction = functions_agree(a->x, b->x) || functions_agree(a->y, b->y) ||
                           (is_steady && cross(chord, rate) == 0);
    bool is_uniform = keeps_direction && is_steady && !a->x.function && !a->y.function &&
                      keeps_its_form(shape) && moves_uniformly(shape);
    bool only_shifts = is_steady && taxicab(rate) == 0 && keeps_its_form(shape);
    return add_body(builder, (body){.is_uniform = is_uniform,
                                    .edge_turn = only_shifts ? unit(chord) : (vec2){0, 0},
                                    .turns = shape_turns(shape) || !keeps_direction,
                                    .edge = (int)edge,
                                    .copy = builder->copy,
                                    .edge_length = length});
}

// An edge as its body holds it.
typedef struct held_edge {
    wall wall;
    double scale; // of the body at t = 0
} held_edge;

static held_edge hold_edge(builder *builder, size_t edge) {
    const shape *shape = builder->shape;
    const layout *layout = builder->layout;
    held_edge held = {.scale = 1};
    if (shape->kind != SHAPE_CIRCLE && shape_edge_deforms(shape, edge)) {
        double length = layout->placement.scale *
                        norm(sub(layout->points[shape_next(shape, edge)], layout->points[edge]));
        held.wall = wall_between((vec2){0, 0}, (vec2){length, 0}, shape->vertices[edge].bulge);
        held.wall.kind = shape->kind == SHAPE_LINE ? WALL_LINE : held.wall.kind;
        held.wall.body = add_edge_body(builder, edge, length);
    } else {
        held.wall = placed_wall(shape, layout->points, edge, &builder->placement);
        held.wall.body = rigid_body_of(builder);
        held.scale = layout->placement.scale / builder->placement.scale;
    }
    held.wall.region = builder->region;
    held.wall.surface = surface_at(shape, edge).number;
    held.wall.number = builder->first_number + shape_typed_edge(shape, edge);
    return held;
}

// `made` takes its body, region and number from the edge.
static void add_wall(builder *builder, const held_edge *edge, wall made) {
    world *world = builder->world;
    made.body = edge->wall.body;
    made.region = edge->wall.region;
    made.surface = edge->wall.surface;
    made.number = edge->wall.number;
    made.arc_start = world->perimeter;
    world->perimeter += edge->scale * wall_length(&made);
    world->walls[world->wall_count++] = made;
}

// A corner whose normals run clockwise from `in` to `out`.
static wall corner_between(vec2 place, vec2 in, vec2 out) {
    wall corner = wall_circle(place, 0, 1);
    corner.middle = unit(dot(in, out) > 0 ? add(in, out) : left_of(sub(out, in)));
    corner.cos_half = dot(corner.middle, in);
    return corner;
}

// The tip of a cusp is narrower than rounding, and a ray along its axis would pass through.
static wall plug_for(const builder *builder, const held_edge *held, vec2 in) {
    vec2 aside = times(CUSP_PLUG * builder->world->length_tolerance / held->scale, in);
    wall plug = {.kind = WALL_EDGE,
                 .normal = left_of(in),
                 .from = sub(held->wall.from, aside),
                 .to = add(held->wall.from, aside)};
    plug.offset = dot(plug.normal, held->wall.from);
    return plug;
}

static wall turned_over(wall wall) {
    vec2 start = wall.from;
    wall.from = wall.to;
    wall.to = start;
    switch (wall.kind) {
    case WALL_EDGE:
    case WALL_LINE:
        wall.normal = times(-1, wall.normal);
        wall.offset = -wall.offset;
        break;
    case WALL_ARC:
    case WALL_CURVE:
        wall.side = -wall.side;
    }
    return wall;
}

// The wall moved toward its free side by `skin`. It overhangs by as much, so that two thin mirrors
// close their joint.
static wall face_of(wall wall, double skin) {
    vec2 first = times(skin, wall_normal_at(&wall, wall.from));
    vec2 last = times(skin, wall_normal_at(&wall, wall.to));
    wall.from = add(wall.from, add(first, left_of(first)));
    wall.to = add(wall.to, sub(last, left_of(last)));
    switch (wall.kind) {
    case WALL_EDGE:
    case WALL_LINE:
        wall.offset += skin;
        break;
    case WALL_CURVE:
        wall.skin = skin;
        break;
    case WALL_ARC:
        wall.cos_half = cos(lesser(acos(wall.cos_half) + skin / wall.radius, M_PI));
        wall.radius += wall.side * skin;
    }
    return wall;
}

// Adds a corner or a plug at one end of an edge, unless a curve goes on smoothly there for good. On
// a curve that deforms it rides on a body of its own.
static void add_at_end(builder *builder, held_edge held, size_t edge, int end, wall made) {
    const shape *shape = builder->shape;
    if (held.wall.kind == WALL_CURVE && curve_overlap(&held.wall, end) > 0 &&
        !(shape->formula && shape->formula->has_kinks)) {
        return;
    }
    if (shape->formula) {
        vec2 place = builder->layout->points[end ? shape_next(shape, edge) : edge];
        made = wall_is_corner(&made) ? wall_circle((vec2){0, 0}, 0, 1)
                                     : wall_between(sub(made.from, place), sub(made.to, place), 0);
        held.wall.body = add_body(builder, (body){.turns = shape_turns(shape),
                                                  .edge = (int)edge,
                                                  .end = end,
                                                  .copy = builder->copy});
    }
    add_wall(builder, &held, made);
}

// The two faces of a chain's edge, and the corners at its ends.
static void add_segment(builder *builder, const held_edge *held, size_t edge) {
    double skin = SEGMENT_SKIN * builder->world->length_tolerance / held->scale;
    wall side = held->wall;
    for (int i = 0; i < 2; i++, side = turned_over(side)) {
        vec2 normal = wall_normal_at(&side, side.from);
        if (builder->world->plan.has_discs && wall_has_ends(&side)) {
            add_at_end(builder, *held, edge, i,
                       corner_between(side.from, times(-1, normal), normal));
        }
        // A ball that starts on the wall of a room is inside it.
        double share = !builder->shape->is_room ? 1 : i == 0 ? 0.25 : 1.75;
        add_wall(builder, held, face_of(side, share * skin));
    }
    const shape *shape = builder->shape;
    if ((edge == 0 && shape->kind != SHAPE_OUTLINE) || shape->is_glass) {
        return;
    }
    size_t previous = shape_previous(shape, edge);
    // The faces leave a tip open that is sharper than a right angle.
    wall before = own_wall(builder->shape, builder->layout->points, previous, 0);
    wall after = own_wall(builder->shape, builder->layout->points, edge, 0);
    if (dot(wall_normal_at(&before, before.to), wall_normal_at(&after, after.from)) < -CUSP_SINE) {
        add_at_end(builder, *held, edge, 0,
                   plug_for(builder, held, wall_normal_at(&side, side.from)));
    }
}

// Adds what the start of a mirror outline's edge needs: a corner that discs can touch, or a plug.
static void add_joint(builder *builder, const held_edge *held, size_t edge) {
    const shape *shape = builder->shape;
    bool has_discs = builder->world->plan.has_discs;
    size_t previous = shape_previous(shape, edge);
    if (shape_edge_deforms(shape, previous) || shape_edge_deforms(shape, edge)) {
        if (has_discs) {
            add_wall(builder, held, wall_circle(held->wall.from, 0, 1));
        }
        return;
    }
    wall before = placed_wall(shape, builder->layout->points, previous, &builder->placement);
    vec2 in = wall_normal_at(&before, before.to);
    vec2 out = wall_normal_at(&held->wall, held->wall.from);
    // At a cusp the normals do not tell a spike from a cleft. A corner in a cleft is harmless. A
    // plug in a spike would stop a ball that slides off it, but in a cleft the walls curve apart.
    bool is_cusp = dot(in, out) < 0 && fabs(cross(in, out)) < CUSP_SINE;
    if (has_discs && (cross(in, out) < -LEAST_BEND || is_cusp || shape->formula)) {
        add_at_end(builder, *held, edge, 0, corner_between(held->wall.from, in, out));
    }
    if (is_cusp &&
        wall_curvature(&before, before.to) + wall_curvature(&held->wall, held->wall.from) > 0) {
        add_at_end(builder, *held, edge, 0, plug_for(builder, held, unit(sub(in, out))));
    }
}

static void add_edges(builder *builder) {
    const shape *shape = builder->shape;
    bool has_joints = shape->kind == SHAPE_OUTLINE && is_mirror(shape) && !has_two_faces(shape);
    for (size_t edge = 0; edge < shape_edge_count(shape); edge++) {
        held_edge held = hold_edge(builder, edge);
        if (has_joints) {
            add_joint(builder, &held, edge);
        }
        if (has_two_faces(shape)) {
            add_segment(builder, &held, edge);
        } else {
            add_wall(builder, &held, held.wall);
        }
    }
    builder->first_number += shape_typed_count(shape);
}

static bool add_first_region(builder *builder) {
    const shape *shape = builder->shape;
    int count = (int)shape_edge_count(shape);
    term *terms = calloc(2 * (size_t)count - 1, sizeof *terms);
    region *made = &builder->world->regions[builder->world->region_count++];
    *made = (region){.shape = builder->shape_number,
                     .stiffness = shape->stiffness,
                     .wall_count = count,
                     .terms = terms,
                     .deforms = builder->layout->deforms && shape->kind == SHAPE_OUTLINE};
    made->term_count = terms ? depth_formula_build(builder->layout->points, count, terms) : 0;
    made->is_plain_sum = !made->deforms || count == 3;
    for (int i = 0; i < made->term_count; i++) {
        made->is_plain_sum &= terms[i].kind != TERM_MIN;
    }
    made->is_watched = shape->kind == SHAPE_LINE ||
                       (shape->is_room && made->is_plain_sum && count <= MOST_WATCHED);
    return made->term_count > 0;
}

// Copies that keep their form share one body, and stand in it as they do in the scene.
static bool add_shape(builder *builder) {
    const shape *shape = builder->shape;
    world *world = builder->world;
    builder->rigid_body = keeps_its_form(shape) && !shape_drifts(shape) ? STILL_BODY : NO_BODY;
    for (size_t i = 0; i < shape->copy_count; i++) {
        builder->copy = shape->copies[i];
        builder->placement = builder->layout->placement;
        if (!keeps_its_form(shape)) {
            builder->rigid_body = NO_BODY;
            builder->placement = unmoved_at(0);
        } else if (shape_drifts(shape)) {
            builder->placement.shift = builder->copy;
        } else {
            builder->placement.shift = add(builder->placement.shift, builder->copy);
        }
        builder->region = is_mirror(shape) ? -1 : world->region_count;
        if (builder->region >= 0 && i > 0) {
            world->regions[world->region_count++] = world->regions[builder->region - 1];
        } else if (builder->region >= 0 && !add_first_region(builder)) {
            return false;
        }
        add_edges(builder);
    }
    return true;
}

static bool make_room(world *world) {
    size_t walls = 1;
    size_t bodies = 1;
    size_t regions = 1;
    for (size_t i = 0; i < world->plan.shape_count; i++) {
        const shape *shape = &world->plan.shapes[i];
        size_t edges = shape->copy_count * shape_edge_count(shape);
        walls += edges * ((world->plan.has_discs ? 4 : 2) +
                          has_two_faces(shape)); // with faces, corners and plugs
        bodies += shape->formula ? 3 * edges : world->layouts[i].deforms ? edges : 0;
        bodies += keeps_its_form(shape) ? shape_drifts(shape) : shape->copy_count;
        regions += is_mirror(shape) ? 0 : shape->copy_count;
    }
    if (walls > INT_MAX / 2) {
        return false;
    }
    world->walls = calloc(walls, sizeof *world->walls);
    world->bodies = calloc(bodies, sizeof *world->bodies);
    world->regions = calloc(regions, sizeof *world->regions);
    return world->walls && world->bodies && world->regions;
}

bool build_walls(world *world) {
    if (!make_room(world)) {
        return false;
    }
    builder builder = {.world = world, .shape_number = -1};
    add_body(&builder, (body){.is_uniform = true, .edge = -1});
    for (size_t i = 0; i < world->plan.shape_count; i++) {
        builder.shape_number = (int)i;
        builder.shape = &world->plan.shapes[i];
        builder.layout = &world->layouts[i];
        if (!add_shape(&builder)) {
            return false;
        }
    }
    return true;
}
