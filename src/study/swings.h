// The swings of a bound state: its distance from the room's centroid rises and falls once in each.
// A finder belongs to one thread.
#ifndef STUDY_SWINGS_H
#define STUDY_SWINGS_H

#include "geometry/kinematics.h"
#include "scene/scene.h"

#include <carom/ensemble.h>
#include <carom/simulation.h>

typedef struct swing_finder {
    const carom_scene *scene;
    kinematics *walls; // NULL unless the room moves
    vec2 centroid;     // in the room's own coordinates if it does; the origin if there is no room
    vec2 first_turn;
} swing_finder;

// A nearest or farthest point.
typedef struct apsis {
    double time;
    bool is_far;
    carom_state state;
} apsis;

enum { MOST_APSIDES = 8 }; // of one flight

// Whether any of the starts is outside a soft room.
bool any_outside(const carom_scene *scene, const carom_state *starts, int64_t count);

static inline bool starts_outside(const carom_scene *scene) {
    return any_outside(scene, &(carom_state){scene->balls[0].position, scene->balls[0].velocity},
                       1);
}

bool swing_finder_open(swing_finder *finder, const carom_scene *scene, carom_error *error);
void swing_finder_close(swing_finder *finder); // a zeroed one too

// A state of the lab less that of the centroid, along axes that turn with the room.
carom_state seen_from_centroid(const swing_finder *finder, carom_state ball, double time);

// Those of a flight, in order. Returns their number.
int find_apsides(const swing_finder *finder, const carom_flight *flight, apsis found[MOST_APSIDES]);

// The points of a section that stand for the far ends of swings in a flight. The arc length is the
// bearing from the centroid as a share of the perimeter. The sine is u / sqrt(u^2 + V^2), where u
// is the sideways velocity and V the scene's speed.
int swing_points(const swing_finder *finder, const carom_flight *flight,
                 carom_section_point points[MOST_APSIDES]);

// The point of a bounce. For either kind, `member` is the ball.
static inline carom_section_point bounce_point(const carom_event *bounce) {
    return (carom_section_point){bounce->ball, bounce->time,  bounce->arc_length,
                                 bounce->sine, bounce->other, norm(bounce->velocity)};
}

typedef bool section_receiver(void *context, const carom_section_point *point, carom_error *error);

#endif
