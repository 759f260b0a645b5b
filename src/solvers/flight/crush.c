#include "solvers/flight/crush.h"

#include "geometry/curve.h"
#include "solvers/flight/soft.h"

enum { LOOKS = 16 };

static bool keeps_on(vec2 first, vec2 then, double share) {
    return dot(first, then) > share * dot(first, first) || taxicab(first) == 0;
}

// The same for a curve that deforms, over the middles of its pieces taken together.
static bool curve_keeps_on(const world *world, const body *body, double first, double then,
                           double share) {
    double along = 0;
    double square = 0;
    for (int i = 0; body_formula(world, body) && i < body->finite_count; i++) {
        const wall *piece = &world->walls[body->first_wall + i];
        if (piece->kind == WALL_CURVE) {
            wall ends[] = {wall_when(piece, first), wall_when(piece, then)};
            vec2 velocity = curve_motion_at(&ends[0], 0).dt;
            along += dot(velocity, curve_motion_at(&ends[1], 0).dt);
            square += dot(velocity, velocity);
        }
    }
    return along > share * square || square == 0;
}

bool walls_keep_on(const world *world, kinematics *kinematics, instant now, double ahead,
                   double share) {
    for (int body = STILL_BODY + 1; body < world->body_count; body++) {
        pose first = kinematics_pose(kinematics, body, now, 0);
        for (int look = 1; look <= LOOKS; look++) {
            pose then =
                kinematics_pose(kinematics, body, instant_after(now, ahead * look / LOOKS), 0);
            if (!keeps_on(first.center_rate, then.center_rate, share) ||
                !keeps_on((vec2){first.scale_rate, 0}, (vec2){then.scale_rate, 0}, share) ||
                !keeps_on((vec2){first.spin, 0}, (vec2){then.spin, 0}, share) ||
                !curve_keeps_on(world, &world->bodies[body], first.time, then.time, share)) {
                return false;
            }
        }
    }
    return true;
}

// Mirrors that close slowly need billions of bounces to stall a ball, so this sees that coming. In
// a steady run each doubling of the flights takes twice as long as the last. It takes just as long
// between walls that close exponentially, and less between walls that will meet.
static bool runs_away(workspace *workspace, const ball_state *ball) {
    flight_count *flights = &workspace->flights;
    double now = ball->time.high;
    double span = now - flights->last_doubling;
    double ratio = span / (flights->last_doubling - flights->doubling_before);
    *flights = (flight_count){flights->count, now, flights->last_doubling};
    double least = ratio < 0.9 ? CRUSH_FLIGHTS : ratio < 1.1 ? EXPONENTIAL_CRUSH_FLIGHTS : INFINITY;
    int last = ball->last_mirror;
    bool is_on_curve = last >= 0 && workspace->world->walls[last].kind == WALL_CURVE;
    if ((double)flights->count * (is_on_curve ? CURVE_FLIGHT_COST : 1) < least ||
        !has_run_away(workspace, ball->velocity)) {
        return false;
    }
    double ahead = ratio * span;
    for (int64_t count = 2 * flights->count; (double)count < CRUSH_FORESIGHT; count *= 2) {
        ahead = ratio * (span + ahead);
    }
    return walls_keep_on(workspace->world, workspace->kinematics, ball->time, ahead, 0);
}

// Whether a disc that all but fills an arc could leave by its opening, as from a rounded corner.
static bool has_way_out(workspace *workspace, const ball_state *ball, const wall *arc,
                        const pose *pose) {
    vec2 place =
        add_times(ball->position, -4 * RIDING_GAP * ball->radius, rotate(pose->turn, arc->middle));
    return arc->cos_half > CUSP_SINE && // a half circle opens no wider than the disc
           kinematics_blocker(workspace->kinematics, ball->time.high, place, ball->radius, false) <
               0;
}

// A disc that slides round a hollow wall turns ever faster as that shrinks to the disc's own size.
static bool is_enclosed(workspace *workspace, const ball_state *ball) {
    for (int i = 0; ball->radius > 0 && i < constraint_count(ball); i++) {
        const wall *wall = ball->contacts->constraints[i].wall;
        pose pose = kinematics_pose(workspace->kinematics, wall->body, ball->time, 0);
        double turning_radius =
            pose.scale / fabs(wall_curvature(wall, pose_to_body(&pose, ball->position)));
        if (wall_is_hollow(wall) && pose.scale_rate < 0 &&
            turning_radius < RIDING_GAP * ball->radius &&
            !has_way_out(workspace, ball, wall, &pose) &&
            walls_keep_on(workspace->world, workspace->kinematics, ball->time,
                          2 * turning_radius / (-pose.scale_rate * wall->radius), 0.5)) {
            return true;
        }
    }
    return false;
}

// Two walls that close on a disc at a vanishing angle drive it ever faster, in ever shorter
// flights.
static bool is_pinched(const workspace *workspace, const ball_state *ball) {
    return ball->stalls > PINCH_STALLS && constraint_count(ball) == MOST_CONSTRAINTS &&
           ball->radius > 0 && has_run_away(workspace, ball->velocity);
}

bool crush_check(workspace *workspace, const ball_state *ball, carom_error *error) {
    int64_t flights = ++workspace->flights.count;
    bool is_runaway = (flights & (flights - 1)) == 0 && runs_away(workspace, ball);
    bool is_stuck = ball->stalls > CRUSH_STALLS || is_pinched(workspace, ball) ||
                    (ball->stalls > 0 && soft_pins(workspace, ball)) ||
                    is_enclosed(workspace, ball);
    return (!is_runaway && !is_stuck) ||
           report(error, CAROM_CUT_SHORT,
                  "the walls crush ball %d at t = %.7g, near (%.6g, %.6g)%s", ball->number,
                  ball->time.high, ball->position.x, ball->position.y,
                  is_runaway ? ": its bounces grow too many to follow" : "");
}
