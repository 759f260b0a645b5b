#include "solvers/fast_paths.h"

#include "geometry/ellipse.h"

// What is true of a scene. A new law or kind of wall takes away the traits that it breaks.
typedef enum scene_trait {
    UNIFORM_FIELD = 1 << 0,
    NO_FIELD = 1 << 1,
    STILL = 1 << 2,
    CONICS = 1 << 3,     // every wall is a line, an arc or a whole ellipse
    CONVEX = 1 << 4,     // every wall acts as an endless line
    FEW_WALLS = 1 << 5,  // the still ones are in no index
    LARGE_ROOM = 1 << 6, // they are, and they are one room
    MIRRORS = 1 << 7,    // every wall reflects, and none is soft
    ELASTIC = 1 << 8,
    POINTS = 1 << 9,
    TRACEABLE = 1 << 10,      // a straight flight meets each wall at the root of one equation
    NO_SPRINGS = 1 << 11,     // a soft wall's force is the same at every depth
    BARE = 1 << 12,           // no wall has a surface of its own, nor a label
    MET_BY_RIMS = 1 << 13,    // no disc goes round a periodic room
    PLAIN_OPENINGS = 1 << 14, // every wall only reflects, absorbs or is glued
    ONLY_MAGNETIC = 1 << 15,  // flights are circles
    LINES_AND_ARCS = 1 << 16,
    NO_FRICTION = 1 << 17,
    STEADY = 1 << 18, // still, or all mirrors that only drift and shrink uniformly
} scene_trait;

static const struct {
    fast_path path;
    unsigned needs;
} TABLE[] = {
    {FAST_PARABOLAS, UNIFORM_FIELD},
    {FAST_ENDLESS_FLIGHTS, UNIFORM_FIELD | NO_SPRINGS | STEADY | CONVEX | FEW_WALLS},
    {FAST_RAYS, UNIFORM_FIELD | STILL | TRACEABLE},
    {FAST_RAY_LOOP, NO_FIELD | STILL | TRACEABLE | MIRRORS | MET_BY_RIMS},
    {FAST_CONVEX_LOOP, NO_FIELD | STILL | CONVEX | FEW_WALLS | MIRRORS | ELASTIC | BARE},
    {FAST_BISECTION, STILL | CONVEX | LARGE_ROOM | MET_BY_RIMS},
    {FAST_STILL_LINES, STILL},
    {FAST_TURNING, UNIFORM_FIELD},
    {FAST_BRIEF, 0},
    {FAST_LANES, NO_FRICTION | CONICS | ELASTIC | POINTS | PLAIN_OPENINGS},
    {FAST_NEIGHBOURS, 0},
    {FAST_CARRIED, UNIFORM_FIELD},
    {FAST_PLAIN_BOUNCES, UNIFORM_FIELD | MIRRORS | BARE},
    {FAST_MOVING_LINES, 0},
    {FAST_SERIES, 0},
    {FAST_CIRCLES, ONLY_MAGNETIC | STILL},
    {FAST_CIRCLE_HITS,
     ONLY_MAGNETIC | STILL | LINES_AND_ARCS | FEW_WALLS | MIRRORS | PLAIN_OPENINGS | MET_BY_RIMS},
    {FAST_CIRCLE_LOOP, ONLY_MAGNETIC | STILL | LINES_AND_ARCS | FEW_WALLS | MIRRORS | BARE},
};

static unsigned trait_if(bool holds, scene_trait trait) {
    return holds ? trait : 0;
}

static unsigned traits_of(const carom_scene *scene) {
    const world *world = scene->world;
    const surface_table *surfaces = &scene->surfaces;
    bool is_indexed = world->bodies[STILL_BODY].index != NULL;
    bool has_curves = false;
    bool are_conics = true;
    for (const wall *wall = world->walls; wall < world->walls + world->wall_count; wall++) {
        has_curves |= wall->kind == WALL_CURVE;
        are_conics &= wall->kind != WALL_CURVE || wall_is_elliptic(wall);
    }
    bool is_steady = world->region_count == 0 || !world_moves(world);
    for (const body *body = world->bodies + 1; body < world->bodies + world->body_count; body++) {
        is_steady &= body->is_uniform && !body->turns && body->edge < 0 && !body->index;
    }
    return trait_if(is_steady, STEADY) | trait_if(field_is_uniform(&scene->field), UNIFORM_FIELD) |
           trait_if(field_is_zero(&scene->field), NO_FIELD) | trait_if(!world_moves(world), STILL) |
           trait_if(are_conics, CONICS) | trait_if(!has_curves || !scene->has_discs, TRACEABLE) |
           trait_if(world->is_convex, CONVEX) | trait_if(!is_indexed, FEW_WALLS) |
           trait_if(is_indexed && world->wall_count == world->convex_edges, LARGE_ROOM) |
           trait_if(world->region_count == 0, MIRRORS) |
           trait_if(scene_walls_are_elastic(scene), ELASTIC) |
           trait_if(surfaces->count == 1, BARE) |
           trait_if(!scene->has_discs || !scene_is_periodic(scene), MET_BY_RIMS) |
           trait_if(!surfaces->is_random && !surfaces->has_gates &&
                        !surfaces_include(surfaces, SURFACE_GLASS),
                    PLAIN_OPENINGS) |
           trait_if(!scene->has_discs, POINTS) | trait_if(!world_has_springs(world), NO_SPRINGS) |
           trait_if(field_is_magnetic_alone(&scene->field), ONLY_MAGNETIC) |
           trait_if(!has_curves, LINES_AND_ARCS) |
           trait_if(scene->field.friction == 0, NO_FRICTION);
}

unsigned fast_paths_for(const carom_scene *scene) {
    unsigned traits = traits_of(scene);
    unsigned paths = 0;
    for (size_t i = 0; i < sizeof TABLE / sizeof *TABLE; i++) {
        paths |= (TABLE[i].needs & ~traits) == 0 ? TABLE[i].path : 0;
    }
    return paths & ~scene->fast_paths_off;
}
