#include "study/orbits/symmetry.h"

static vec2 centroid_of(const return_map *map) {
    carom_state origin = {{0, 0}, {0, 0}};
    return times(-1, seen_from_centroid(&map->swings, origin, map->scene->start).position);
}

phase phase_rotated(const return_map *map, phase state, double turns) {
    carom_state ball = state_of(map->scene, state);
    vec2 center = centroid_of(map);
    vec2 turn = {cos(2 * M_PI * turns), sin(2 * M_PI * turns)};
    return phase_of(map->scene, add(center, rotate(turn, sub(ball.position, center))),
                    rotate(turn, ball.velocity));
}

bool leg_is_symmetric(return_map *map, phase node, int fold) {
    leg own, image;
    return leg_measure(map, node, INFINITY, &own) &&
           leg_measure(map, phase_rotated(map, node, 1.0 / fold), INFINITY, &image) &&
           fabs(own.time - image.time) < SAME_ORBIT * own.time;
}

// The place along one axis changes sign, and so does the velocity along the other.
static phase mirrored(const return_map *map, phase state, int axis) {
    state.at[axis] =
        2 * phase_of(map->scene, centroid_of(map), (vec2){0, 0}).at[axis] - state.at[axis];
    state.at[3 - axis] = -state.at[3 - axis];
    return state;
}

cycle cycle_image(return_map *map, const cycle *loop, orbit_image image, uint64_t folds) {
    int fold = 63 - __builtin_clzll(folds);
    cycle made = {.count = loop->count};
    for (int i = 0; i < loop->count; i++) {
        phase back = loop->nodes[loop->count - 1 - i];
        made.nodes[i] = image == IMAGE_ROTATED ? phase_rotated(map, loop->nodes[i], 1.0 / fold)
                        : image == IMAGE_REVERSED
                            ? phase_turned(map, back, (vec2){-1, 0})
                            : mirrored(map, back, image == IMAGE_MIRRORED_IN_Y);
        leg next; // a reversed node lies elsewhere in its flight, but the end of its leg is right
        made.nodes[i] = leg_fly(map, made.nodes[i], false, &next) ? next.end : made.nodes[i];
    }
    return made;
}
