#include "solvers/flight/runaway.h"

// Some seconds' worth of legs, and the doublings that would make them minutes.
enum { LEAST_LEGS = 1 << 24, DOUBLINGS_AHEAD = 5, LOOKS = 16 };

static bool keeps_on(double product_of_rates, double square_of_first) {
    return product_of_rates > 0 || square_of_first == 0;
}

// Whether no wall stops or turns back within a time `ahead`.
static bool walls_keep_on(pilot *pilot, instant now, double ahead) {
    for (int body = STILL_BODY + 1; body < pilot->world->body_count; body++) {
        pose first = stage_pose(pilot->stage, body, now, 0);
        for (int look = 1; look <= LOOKS; look++) {
            pose then = stage_pose(pilot->stage, body, instant_after(now, ahead * look / LOOKS), 0);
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

// In a steady run each doubling of the legs takes twice as long as the last. It takes just as long
// between walls that close exponentially, and half as long between walls that close steadily.
bool runaway_is_ahead(pilot *pilot, const mover *mover) {
    pace *pace = &pilot->pace;
    double now = mover->time.high;
    double span = now - pace->last_doubling;
    double ratio = span / (pace->last_doubling - pace->doubling_before);
    *pace = (struct pace){pace->legs, now, pace->last_doubling};
    if (pace->legs < LEAST_LEGS || !is_racing(pilot, mover->velocity) || !(ratio < 1.1)) {
        return false;
    }
    double ahead = 0;
    for (int i = 0; i < DOUBLINGS_AHEAD; i++) {
        ahead = ratio * (span + ahead);
    }
    bool ends_first = now < pilot->scene->time && pilot->scene->time <= now + ahead;
    return !ends_first && walls_keep_on(pilot, mover->time, ahead);
}
