// What follows from the surfaces for the shapes, and which scenes they do not go with.
#include "scene/loader.h"

static bool refuse(const loader *load, const shape *shape, const char *cause) {
    return report(load->error, CAROM_BAD_INPUT, "%s: %s", shape->origin, cause);
}

static void take_in(surface_table *table, shape *shape, edge_surface *edge) {
    const surface *surface = &table->items[edge->number];
    table->laws |= 1U << surface->law;
    table->has_gates |= surface->gate != NULL;
    table->is_random |= surface_is_random(surface);
    table->least_restitution = lesser(table->least_restitution, surface->restitution);
    table->largest_index = greater(table->largest_index, surface->index);
    bool lets_in = surface->gate || surface->index > 0;
    edge->lets_through =
        surface->gate || surface->law == SURFACE_GLASS || surface->law == SURFACE_PERIODIC;
    shape->is_two_sided |= lets_in;
    shape->is_glass |= surface->index > 0;
}

static bool check_glass(const loader *load, const shape *glass) {
    const carom_scene *scene = load->scene;
    bool has_soft_walls = false;
    for (size_t i = 0; i < scene->shape_count; i++) {
        has_soft_walls |= is_soft(scene->shapes[i].stiffness);
    }
    const char *cause =
        glass->is_room || glass->kind == SHAPE_SEGMENT ? "index is for an obstacle with an inside"
        : shape_moves(glass)                           ? "glass (index) must stand still"
        : scene->has_discs ? "glass (index) is for points, not for discs"
        : !field_is_zero(&scene->field)
            ? "glass (index) needs a scene without gravity or other forces"
        : has_soft_walls ? "glass (index) does not go with soft walls; use stiffness: hard"
                         : NULL;
    return !cause || refuse(load, glass, cause);
}

// Only a mirror takes the scene's restitution for want of its own.
static void fill_in_restitution(carom_scene *scene) {
    surface_table *table = &scene->surfaces;
    for (surface *each = table->items; each < table->items + table->count; each++) {
        bool rebounds = each->law == SURFACE_MIRROR || each->law == SURFACE_DIFFUSE;
        if (!rebounds || isnan(each->restitution)) {
            each->restitution = each->law == SURFACE_MIRROR ? scene->wall_restitution : 1;
        }
    }
}

bool settle_surfaces(loader *load) {
    carom_scene *scene = load->scene;
    surface_table *table = &scene->surfaces;
    if (!glue_edges(load)) {
        return false;
    }
    fill_in_restitution(scene);
    table->least_restitution = table->largest_index = 1;
    bool has_checked_scene = false;
    for (shape *shape = scene->shapes; shape < scene->shapes + scene->shape_count; shape++) {
        for (size_t i = 0; i < shape_edge_count(shape); i++) {
            edge_surface *edge = shape_surface(shape, i);
            take_in(table, shape, edge);
            if (!shape->is_room && table->items[edge->number].law == SURFACE_PERIODIC) {
                return refuse(load, shape, "only the edges of the room can be periodic");
            }
        }
        bool is_suspect = shape->kind == SHAPE_SEGMENT || shape_moves(shape) || !has_checked_scene;
        if (shape->is_glass && is_suspect && !check_glass(load, shape)) {
            return false;
        }
        has_checked_scene |= shape->is_glass;
    }
    // The rings of one obstacle bound one solid, so a way into it makes them all two-sided.
    for (size_t i = 1; i < scene->shape_count; i++) {
        shape *back = &scene->shapes[scene->shape_count - i];
        back[-1].is_two_sided |= back->is_extra && back->is_two_sided;
    }
    for (size_t i = 1; i < scene->shape_count; i++) {
        shape *next = &scene->shapes[i];
        next->is_two_sided |= next->is_extra && next[-1].is_two_sided;
    }
    return true;
}

double scene_index_at(const carom_scene *scene, kinematics *kinematics, vec2 point) {
    int glass = surfaces_include(&scene->surfaces, SURFACE_GLASS)
                    ? kinematics_glass_at(kinematics, point)
                    : -1;
    return glass < 0 ? 1 : scene->surfaces.items[scene->shapes[glass].surface.number].index;
}
