#include "solvers/batch/lane_motion.h"

#include "geometry/kinematics_parts.h"
#include "solvers/turning_force.h"

// A piece holds up to about 8 radians of a wave. The rule of order 8 takes 0.15 of one.
static const double PIECE_RADIANS = 8, GAUSS_RADIANS = 0.15;

static void follow(lane_function *to, lane_motion *motion, kinematics *kinematics,
                   function_of_time function) {
    to->value = function.start + function.rate * motion->start;
    to->rate = function.rate;
    to->has_piece = function.function != 0;
    if (to->has_piece) {
        to->piece =
            *fitter_piece_from(kinematics->fitter, function.function, instant_at(motion->start));
        double length = 2 / to->piece.scale;
        motion->longest_step = lesser(length * GAUSS_RADIANS / PIECE_RADIANS, motion->longest_step);
    }
}

void lane_motion_from(lane_motion *motion, kinematics *kinematics, int body, double start) {
    static const shape fixed = {0};
    const struct body *moving = &kinematics->world->bodies[body];
    const shape *shape =
        body == STILL_BODY ? &fixed : &kinematics->world->plan.shapes[moving->shape];
    pose first = kinematics_pose(kinematics, body, instant_at(start), 0);
    pose_bounds bounds = kinematics_bounds(kinematics, body, instant_at(start));
    motion->start = start;
    motion->end = greater(start + lesser(bounds.span, 4 * TURNING_LIMIT / bounds.angle[0]),
                          nextafter(start, INFINITY));
    motion->moves = body != STILL_BODY;
    motion->turns = motion->moves && moving->turns;
    motion->turn = first.turn;
    motion->bounds = bounds;
    motion->longest_step = GAUSS_RADIANS / bounds.angle[0];

    bool resizes = motion->moves && shape_resizes(shape);
    function_of_time angle = motion->turns ? shape->angle : (function_of_time){0};
    follow(&motion->center_x, motion, kinematics, shape->center_x);
    follow(&motion->center_y, motion, kinematics, shape->center_y);
    follow(&motion->angle, motion, kinematics, angle);
    follow(&motion->scale, motion, kinematics,
           resizes ? shape->scale : (function_of_time){.start = first.scale});
    follow(&motion->shrinking, motion, kinematics, (function_of_time){1, -shape->shrink, 0});
    motion->center_x.value += moving->copy.x;
    motion->center_y.value += moving->copy.y;
    motion->angle.value = -function_jet(kinematics, (function_of_time){.function = angle.function},
                                        instant_at(start), 0)
                               .value;
}
