#include "study/ensemble/free_region.h"

// A cell is classified only once it has been asked about this often, so that few members pay
// nothing.
enum { VISITS = 3, CELL_FREE, CELL_SOLID, CELL_MIXED };

// Classifying a cell looks at every wall.
enum { MOST_CLASSIFYING_WALLS = 1000 };

static bool ask_walls(free_region *self, vec2 position) {
    return kinematics_is_free(self->walls, position, self->scene->balls[0].radius);
}

static uint8_t classify(free_region *self, vec2 center, double half_diagonal) {
    const world *walls = self->scene->world;
    bool may_reach_far =
        walls->region_count > 0 && self->scene->balls[0].radius > 0; // a soft corner
    if (walls->wall_count > MOST_CLASSIFYING_WALLS || may_reach_far) {
        return CELL_MIXED;
    }
    double reach =
        1.01 * half_diagonal + self->scene->balls[0].radius + 4 * walls->length_tolerance;
    for (int i = 0; i < walls->wall_count; i++) {
        const wall *face = &walls->walls[i];
        pose start = kinematics_pose(self->walls, face->body, instant_at(self->scene->start), 0);
        if (!(fabs(start.scale) * wall_distance_within(face, pose_to_body(&start, center), 0,
                                                       2 * reach / fabs(start.scale)) >
              reach)) {
            return CELL_MIXED;
        }
    }
    return ask_walls(self, center) ? CELL_FREE : CELL_SOLID;
}

// A region without width gives NaN, and cell 0.
static int cell_along(double place, double low, double high) {
    return (int)lesser(greater((place - low) * (REGION_CELLS / (high - low)), 0), REGION_CELLS - 1);
}

bool free_region_holds(free_region *self, vec2 position) {
    box region = self->region;
    int across = cell_along(position.x, region.low.x, region.high.x);
    int up = cell_along(position.y, region.low.y, region.high.y);
    uint8_t *cell = &self->cells[up][across];
    if (*cell <= VISITS && ++*cell > VISITS) {
        vec2 size = times(1.0 / REGION_CELLS, box_size(region));
        vec2 center = add(region.low, (vec2){(across + 0.5) * size.x, (up + 0.5) * size.y});
        *cell = classify(self, center, 0.5 * norm(size));
    }
    return *cell == CELL_FREE || (*cell != CELL_SOLID && ask_walls(self, position));
}
