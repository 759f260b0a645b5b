// The first of several straight walls that a ball meets. Which one it is cannot be
// predicted, so these take the walls two at a time in vector lanes, with no branch on the answer.
#ifndef SOLVERS_FLIGHT_LINES_H
#define SOLVERS_FLIGHT_LINES_H

#include "base/instant.h"
#include "geometry/body_view.h"
#include "geometry/wall.h"

typedef struct meeting {
    double time;
    int wall;      // -1 for none
    int is_at_end; // a bool would have to be packed into its register
} meeting;

// Two mirrors side by side. An odd one out is doubled.
typedef struct line_pair {
    double normal_x[2], normal_y[2], offset[2];
    double is_endless[2];  // INFINITY if so, as it then has no back; otherwise 0
    double from[2], to[2]; // its ends, in cross(p, normal)
    double wall[2];
} line_pair;

// For a straight flight in a convex room.
meeting first_line_met(const line_pair *pairs, int pair_count, vec2 position, vec2 velocity,
                       double radius, double rate_noise);

// For one elsewhere, which meets a line only from its front or from within `zone` behind it,
// and not clearly beyond its ends. It counts as at an end unless it is clearly not.
meeting first_front_met(const line_pair *pairs, int pair_count, vec2 position, vec2 velocity,
                        double radius, double rate_noise, double zone);

// Elastic bounces in a convex room, one after another.
typedef struct convex_orbit {
    vec2 position, velocity;
    instant time;
    meeting next;
    int last_wall;
    double top_speed_squared, path; // the latter if it is measured
    double push;                    // see pressure.h
} convex_orbit;

// The loop ends before a flight or a bounce that is any less, or that lands deeper in a wall.
typedef struct convex_limits {
    double least_time, least_kick, most_depth;
    double radius, usual_speed;
    double mass, room_walls; // the walls below this number add to the push
    bool measures_path;
} convex_limits;

// Makes `most` bounces at most, all before `until`, and returns how many.
int bounce_in_convex_room(const line_pair *pairs, int pair_count, const convex_limits *rules,
                          double until, int most, convex_orbit *orbit);

typedef struct parabolic_flight {
    vec2 position, velocity, accel;
    double radius;
    double rate_noise, accel_noise;
    int just_crossed; // the wall whose gap is zero by definition, or -1
    double bend;      // w^2 / 2 for a circle, whose times are then the tau of circle.h
} parabolic_flight;

// For a parabola that crosses walls[numbers[i]] from the side that is_inside[i] says. Gives i.
meeting first_line_crossed(const wall *walls, const int *numbers, const bool *is_inside, int count,
                           const parabolic_flight *flight);

// For a circle among mirrors. `zone` is as for first_front_met, or 0 if all of them act as endless.
meeting first_line_circled(const line_pair *pairs, int pair_count, const parabolic_flight *flight,
                           double zone);

enum { MOST_LINES = 16 };

// A wall is met only between its line and a parallel one that is `depth` behind.
typedef struct slab {
    vec2 normal;
    double offset, depth;
} slab;

// Straight walls of one body: consecutive mirrors with no back, soft walls that are each seen from
// the side that the ball is on, or slabs.
typedef struct line_list {
    int count;
    const wall *walls;
    const int *numbers; // of the soft ones in `walls`
    const bool *is_inside;
    int just_crossed;
    const slab *slabs;
    double near, slow;               // a gap and a rate that are next to nothing
    double length, length_tolerance; // of the scene
} line_list;

// How long each is sure to stay clear. That is 0 where the ball is within a slab, or lingers: it is
// near, and neither clearly leaves nor runs in.
typedef struct line_times {
    double each[MOST_LINES];
    double first, second; // the two shortest
    int nearest;
} line_times;

// Valid up to `horizon`, which the view's bounds must reach.
void time_lines(const line_list *lines, const body_view *view, double horizon, line_times *times);

#endif
