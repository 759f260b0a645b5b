// Running a scene, given as text, through the library. Any failure fails the test.
#ifndef SUPPORT_TRIAL_H
#define SUPPORT_TRIAL_H

#include "base/random.h"

#include <carom/simulation.h>

typedef struct trial {
    carom_summary summary;
    carom_ball ball; // the first
} trial;

// Scene text under construction.
typedef struct scene_text {
    char text[16384];
    size_t length;
} scene_text;

__attribute__((format(printf, 2, 3))) void scene_text_add(scene_text *scene, const char *format,
                                                          ...);

// Adds "vertices: [...]" with every digit.
void scene_text_add_vertices(scene_text *scene, const vec2 *points, int count);

// The caller destroys the scene.
carom_scene *trial_scene(const char *text);

// Runs to the scene's own time. `observer` may be NULL.
trial trial_watched(const char *text, const carom_observer *observer);
__attribute__((format(printf, 1, 2))) trial trial_of(const char *format, ...);

#define assert_state(ball, px, py, vx, vy, tolerance)                                              \
    do {                                                                                           \
        assert_near((ball).position.x, px, tolerance);                                             \
        assert_near((ball).position.y, py, tolerance);                                             \
        assert_near((ball).velocity.x, vx, tolerance);                                             \
        assert_near((ball).velocity.y, vy, tolerance);                                             \
    } while (0)

#define assert_same_state(ball, other, tolerance)                                                  \
    assert_state(ball, (other).position.x, (other).position.y, (other).velocity.x,                 \
                 (other).velocity.y, tolerance)

#endif
