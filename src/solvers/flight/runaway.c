#include "solvers/flight/runaway.h"

// Some seconds' worth of flights, and the doublings that would make them minutes.
enum { LEAST_FLIGHTS = 1 << 24, DOUBLINGS_AHEAD = 5, LOOKS = 16 };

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

// In a steady run each doubling of the flights takes twice as long as the last. It takes just as
// long between walls that close exponentially, and half as long between walls that close steadily.
bool runaway_is_ahead(workspace *workspace, const ball_state *ball) {
    pace *pace = &workspace->pace;
    double now = ball->time.high;
    double span = now - pace->last_doubling;
    double ratio = span / (pace->last_doubling - pace->doubling_before);
    *pace = (struct pace){pace->flights, now, pace->last_doubling};
    if (pace->flights < LEAST_FLIGHTS || !is_racing(workspace, ball->velocity) || !(ratio < 1.1)) {
        return false;
    }
    double ahead = 0;
    for (int i = 0; i < DOUBLINGS_AHEAD; i++) {
        ahead = ratio * (span + ahead);
    }
    bool ends_first = now < workspace->scene->time && workspace->scene->time <= now + ahead;
    return !ends_first && walls_keep_on(workspace, ball->time, ahead);
}
