// An outline with curves is checked as a polygon of many chords.
#include "base/list.h"
#include "geometry/layout.h"
#include "geometry/self_crossing.h"

#include <stdlib.h>

bool find_curve_crossing(const shape *outline, const vec2 *points, double time, double stray,
                         self_crossing *crossing) {
    placement own = unmoved();
    own.time = time;
    LIST_OF(vec2) corners = {0};
    bool ok = true;
    for (size_t edge = 0; ok && edge < outline->vertex_count; edge++) {
        wall wall = placed_wall(outline, points, edge, &own);
        int chords = wall_chord_count(&wall, stray);
        ok = list_reserve(corners, (size_t)chords);
        for (int i = 0; ok && i < chords; i++) {
            corners.items[corners.count++] =
                i == 0 ? wall.from : wall_point_at(&wall, (double)i / chords);
        }
    }
    shape polygon = {.kind = SHAPE_OUTLINE,
                     .vertices = calloc(corners.count + 1, sizeof(vertex)),
                     .vertex_count = corners.count};
    ok = ok && polygon.vertices && find_self_crossing(&polygon, corners.items, 0, crossing);
    free(polygon.vertices);
    free(corners.items);
    return ok;
}
