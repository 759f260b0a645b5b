#include "solvers/flight/crush.h"

#include "solvers/flight/soft.h"

enum { LOOKS = 16 };

static bool keeps_on(double product_of_rates, double square_of_first) {
    return product_of_rates > 0 || square_of_first == 0;
}

// Whether no wall stops or turns back within a time `ahead`.
static bool walls_keep_on(workspace *workspace, instant now, double ahead) {
    for (int body = STILL_BODY + 1; body < workspace->world->body_count; body++) {
        pose first = kinematics_pose(workspace->kinematics, body, now, 0);
        for (int look = 1; look <= LOOKS; look++) {
            pose then = kinematics_pose(workspace->kinematics, body,
                                        instant_after(now, ahead * look / LOOKS), 0);
            if (!keeps_on(dot(first.center_rate, then.center_rate),
                          dot(first.center_rate, first.center_rate)) ||
                !keeps_on(first.scale_rate * then.scale_rate,
                          first.scale_rate * first.scale_rate)) {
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
    if ((double)flights->count < least || !has_run_away(workspace, ball->velocity)) {
        return false;
    }
    double ahead = ratio * span;
    for (int64_t count = 2 * flights->count; (double)count < CRUSH_FORESIGHT; count *= 2) {
        ahead = ratio * (span + ahead);
    }
    return walls_keep_on(workspace, ball->time, ahead);
}

bool crush_check(workspace *workspace, const ball_state *ball, carom_error *error) {
    int64_t flights = ++workspace->flights.count;
    bool is_runaway = (flights & (flights - 1)) == 0 && runs_away(workspace, ball);
    bool is_stuck = ball->stalls > CRUSH_STALLS || (ball->stalls > 0 && soft_pins(workspace, ball));
    return (!is_runaway && !is_stuck) ||
           report(error, CAROM_CUT_SHORT,
                  "the walls crush ball %d at t = %.7g, near (%.6g, %.6g)%s", ball->number,
                  ball->time.high, ball->position.x, ball->position.y,
                  is_runaway ? ": its bounces grow too many to follow" : "");
}
