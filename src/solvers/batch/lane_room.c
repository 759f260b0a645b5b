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
    const pose *start = &room->start;
    const world *walls = scene->world;
    const wall *face = &walls->walls[index];
    vec2 normal = rotate(start->turn, face->normal);
    double offset = start->scale * face->offset + dot(normal, sub(start->center, room->pivot));
    double from = dot(left_of(normal), face->from);
    double to = dot(left_of(normal), face->to);
    double stiffness = face->region >= 0 ? walls->regions[face->region].stiffness : 0;
    room->edges[room->edge_count++] =
        (lane_edge){.normal = normal,
                    .offset = offset,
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

// Few walls, all on one body that keeps its shape, and all soft or all hard.
static bool is_one_small_body(const world *walls) {
    if (walls->wall_count == 0 || walls->wall_count > MOST_LANE_WALLS) {
        return false;
    }
    const wall *first = &walls->walls[0];
    for (int i = 0; i < walls->wall_count; i++) {
        const wall *face = &walls->walls[i];
        if (face->body != first->body || (face->region < 0) != (first->region < 0)) {
            return false;
        }
    }
    return first->body == STILL_BODY || walls->bodies[first->body].edge < 0;
}

static bool find_start_pose(const world *walls, pose *start) {
    kinematics *motion = kinematics_create(walls, NULL);
    if (!motion) {
        return false;
    }
    *start = kinematics_pose(motion, walls->walls[0].body, instant_at(0), 0);
    kinematics_destroy(motion);
    return true;
}

static void add_openings(lane_room *room, const carom_scene *scene, surface_law law) {
    for (int i = 0; i < scene->world->wall_count; i++) {
        const surface *surface = surface_of(scene, &scene->world->walls[i]);
        if (surface->law == law) {
            room->openings[room->opening_count++] = (lane_opening){i, surface->shift};
        }
    }
}

bool lane_room_describe(const carom_scene *scene, lane_room *room) {
    const world *walls = scene->world;
    if (!(fast_paths_for(scene) & FAST_LANES) || !is_one_small_body(walls)) {
        return false;
    }
    bool is_soft = walls->walls[0].region >= 0;
    *room = (lane_room){.kind = is_soft ? STILL_SOFT : STILL_MIRRORS,
                        .start = {.turn = {1, 0}, .scale = 1},
                        .is_closed = scene_has_room(scene),
                        .length_tolerance = walls->length_tolerance,
                        .stall_time = LANE_STALL_TIME * scene->length / scene->speed,
                        .speed = scene->speed,
                        .length = scene->length,
                        .gravity = field_uniform_accel(&scene->field)};
    bool moves = walls->walls[0].body != STILL_BODY;
    if (!field_is_zero(&scene->field) || (moves && !(walls->spins_uniformly && walls->spin != 0))) {
        room->kind = is_soft ? MOVING_SOFT : MOVING_MIRRORS;
    } else if (moves) {
        room->kind = is_soft ? SPINNING_SOFT : SPINNING_MIRRORS;
        room->spin = walls->spin;
        room->pivot = walls->pivot;
        if (!find_start_pose(walls, &room->start)) {
            return false;
        }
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
    if (room->kind != STILL_MIRRORS) {
        return room->line_count == walls->wall_count && room->opening_count == 0;
    }
    room->kind = room->opening_count > 0 ? OPEN_MIRRORS : STILL_MIRRORS;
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
    return true;
}

bool lanes_can_take(const carom_scene *scene) {
    lane_room room;
    return lane_room_describe(scene, &room);
}
