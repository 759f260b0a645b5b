// An outline with curves is checked as a polygon of many chords.
#include "base/list.h"
#include "geometry/layout.h"
#include "geometry/self_crossing.h"

#include <stdlib.h>

static bool cross_as_polygon(const shape *outline, const vec2 *points, double time, double stray,
                             self_crossing *crossing) {
    LIST_OF(vec2) corners = {0};
    bool ok = true;
    for (size_t edge = 0; ok && edge < outline->vertex_count; edge++) {
        wall wall = own_wall(outline, points, edge, time);
        int chords = wall_chord_count(&wall, stray);
        ok = list_reserve(corners, (size_t)chords);
        for (int i = 0; ok && i < chords; i++) {
            vec2 corner = i == 0 ? wall.from : wall_point_at(&wall, (double)i / chords);
            if (corners.count == 0 || norm(sub(corner, corners.items[corners.count - 1])) > stray) {
                corners.items[corners.count++] = corner;
            }
        }
    }
    while (corners.count > 1 &&
           norm(sub(corners.items[0], corners.items[corners.count - 1])) <= stray) {
        corners.count--;
    }
    shape polygon = {.kind = SHAPE_OUTLINE,
                     .vertices = calloc(corners.count + 1, sizeof(vertex)),
                     .vertex_count = corners.count};
    double rounding = LENGTH_ROUNDING * box_magnitude(box_of_points(corners.items, corners.count));
    *crossing = (self_crossing){0};
    ok = ok && polygon.vertices &&
         (corners.count < 4 || find_self_crossing(&polygon, corners.items, rounding, crossing));
    free(polygon.vertices);
    free(corners.items);
    return ok;
}

// Ten times as many chords then confirm a crossing, and place it.
bool find_curve_crossing(const shape *outline, const vec2 *points, double time, double stray,
                         self_crossing *crossing) {
    return cross_as_polygon(outline, points, time, 100 * stray, crossing) &&
           (!crossing->found || cross_as_polygon(outline, points, time, stray, crossing));
}
