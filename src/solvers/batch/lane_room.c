#include "solvers/batch/lane_room.h"

#include "geometry/gap.h"
#include "physics/wall_potential.h"
#include "solvers/batch/batch.h"
#include "solvers/fast_paths.h"

// Whether the edge's line touches the room only along the edge. A ball in the room then meets the
// line nowhere else.
static bool bounds_whole_room(const world *walls, const wall *edge) {
    int ends_on_line = 0;
    for (int i = 0; i < walls->wall_count; i++) {
        const wall *other = &walls->walls[i];
        if (other->kind == WALL_LINE) {
            continue;
        }
        box around = wall_is_straight(other) ? (box){other->from, other->to} : wall_bounds(other);
        vec2 points[] = {
            around.low, around.high, {around.low.x, around.high.y}, {around.high.x, around.low.y}};
        for (int j = 0; j < (wall_is_straight(other) ? 2 : 4); j++) {
            double gap = dot(edge->normal, points[j]) - edge->offset;
            if (gap < -walls->length_tolerance) {
                return false;
            }
            ends_on_line += gap <= walls->length_tolerance;
        }
    }
    return ends_on_line <= 4; // its own and its neighbours'
}

static bool acts_as_line(const carom_scene *scene, const wall *face) {
    const world *walls = scene->world;
    if (!wall_is_straight(face)) {
        return false;
    }
    if (face->region >= 0) {
        return walls->regions[face->region].is_plain_sum;
    }
    return face->kind == WALL_LINE || (scene_has_room(scene) && bounds_whole_room(walls, face));
}

static void add_edge(lane_room *room, const carom_scene *scene, int index) {
    const world *walls = scene->world;
    const wall *face = &walls->walls[index];
    double from = dot(left_of(face->normal), face->from);
    double to = dot(left_of(face->normal), face->to);
    double stiffness = face->region >= 0 ? walls->regions[face->region].stiffness : 0;
    room->edges[room->edge_count++] =
        (lane_edge){.normal = face->normal,
                    .offset = face->offset,
                    .middle = 0.5 * (from + to),
                    .half_length = 0.5 * fabs(to - from),
                    .stiffness = stiffness,
                    .accel = wall_force(stiffness) / scene->balls[0].mass,
                    .index = index};
}

static void add_arc(lane_room *room, const wall *face, int index) {
    wall_end ends[2];
    wall_ends(face, ends);
    room->arcs[room->arc_count++] = (lane_arc){.center = face->center,
                                               .radius = face->radius,
                                               .side = face->side,
                                               .curvature = 1 / face->radius,
                                               .has_ends = wall_has_ends(face),
                                               .is_wide = wall_is_wide(face),
                                               .ends = {ends[0].normal, ends[1].normal},
                                               .index = index};
}

// A mirror has none.
static double exponent_of(const world *walls, const wall *face) {
    return face->region < 0 ? 0 : region_exponent(walls, &walls->regions[face->region]);
}

// Of the walls with moving vertices, that is taken of an endless one that shifts.
static bool keeps_its_shape(const world *walls, const wall *face) {
    const body *body = &walls->bodies[face->body];
    if (face->body == STILL_BODY || body->edge < 0) {
        return true;
    }
    const shape *shape = &walls->plan.shapes[body->shape];
    return face->kind == WALL_LINE && is_shifting_edge(body) && !shape_drifts(shape) &&
           !shape_turns(shape) && !shape_resizes(shape) && shape->angle.start == 0 &&
           shape->scale.start == 1;
}

// Few walls, all on one body that keeps its shape, and all under one law.
static bool is_one_small_body(const world *walls) {
    const wall *first = walls->walls;
    bool is_one = walls->wall_count <= MOST_LANE_WALLS;
    for (int i = 0; is_one && i < walls->wall_count; i++) {
        const wall *face = &walls->walls[i];
        double exponent = exponent_of(walls, face);
        is_one = face->body == first->body && exponent == exponent_of(walls, first) &&
                 (exponent <= 1 || exponent == 2) && keeps_its_shape(walls, face);
    }
    return is_one;
}

static void add_openings(lane_room *room, const carom_scene *scene, surface_law law) {
    for (int i = 0; i < scene->world->wall_count; i++) {
        const surface *surface = surface_of(scene, &scene->world->walls[i]);
        if (surface->law == law) {
            room->openings[room->opening_count++] = (lane_opening){i, surface->shift};
        }
    }
}

static room_kind kind_of(const lane_room *room) {
    if (!room->moves && !room->is_soft && field_is_magnetic_alone(&room->field)) {
        return room->cyclotron != 0 ? MAGNETIC_MIRRORS : OPEN_MIRRORS;
    }
    if (room->moves || room->exponent > 1 || !field_is_zero(&room->field)) {
        return SEARCHED;
    }
    return room->is_soft ? STILL_SOFT : room->opening_count > 0 ? OPEN_MIRRORS : STILL_MIRRORS;
}

bool lane_room_describe(const carom_scene *scene, lane_room *room) {
    const world *walls = scene->world;
    const force_field *field = &scene->field;
    if (!(fast_paths_for(scene) & FAST_LANES) || !is_one_small_body(walls) ||
        (field->potential && potential_needs_bounds(field->potential))) {
        return false;
    }
    const scene_ball *ball = &scene->balls[0];
    int body = walls->wall_count > 0 ? walls->walls[0].body : STILL_BODY;
    double exponent = walls->wall_count > 0 ? exponent_of(walls, walls->walls) : 0;
    *room = (lane_room){.body = body,
                        .is_closed = scene_has_room(scene),
                        .is_soft = exponent > 0,
                        .moves = body != STILL_BODY,
                        .turns = body != STILL_BODY && walls->bodies[body].turns,
                        .resizes = body != STILL_BODY &&
                                   shape_resizes(&walls->plan.shapes[walls->bodies[body].shape]),
                        .exponent = exponent,
                        .field = *field,
                        .is_steady = field_is_steady(field),
                        .cyclotron = cyclotron_frequency(field->magnetic, ball->charge, ball->mass),
                        .length_tolerance = walls->length_tolerance,
                        .stall_time = LANE_STALL_TIME * scene->length / scene->speed,
                        .speed = scene->speed,
                        .length = scene->length,
                        .tolerance = scene->tolerance,
                        .faint_term = LANE_FAINT_TERM};
    if (room->moves && scene_lacks_closed_form(scene)) {
        room->faint_term = greater(LANE_TERM_SHARE * scene->tolerance, LANE_FAINT_TERM);
    }
    for (int i = 0; i < walls->wall_count; i++) {
        if (acts_as_line(scene, &walls->walls[i])) {
            add_edge(room, scene, i);
        }
    }
    room->line_count = room->edge_count;
    add_openings(room, scene, SURFACE_PERIODIC);
    room->glued_count = room->opening_count;
    add_openings(room, scene, SURFACE_ABSORB);
    room->kind = kind_of(room);
    if (room->kind == STILL_SOFT || room->kind == SEARCHED) {
        return room->line_count == walls->wall_count && room->opening_count == 0;
    }
    for (int i = 0; i < walls->wall_count; i++) {
        if (walls->walls[i].kind == WALL_ARC) {
            add_arc(room, &walls->walls[i], i);
        } else if (wall_is_elliptic(&walls->walls[i])) {
            room->ellipses[room->ellipse_count++] = (lane_ellipse){ellipse_of(&walls->walls[i]), i};
            i += QUARTERS - 1;
        } else if (!acts_as_line(scene, &walls->walls[i])) {
            add_edge(room, scene, i);
        }
    }
    return room->kind != MAGNETIC_MIRRORS || room->ellipse_count == 0;
}

bool lanes_can_take(const carom_scene *scene) {
    lane_room room;
    return lane_room_describe(scene, &room);
}
