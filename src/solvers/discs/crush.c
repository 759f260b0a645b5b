#include "solvers/discs/crush.h"

#include "base/tolerances.h"
#include "solvers/flight/crush.h"

// A wall at the speed u that only rams or lifts a mass M with the kinetic energy K does less work
// than 2 K + 3 M u^2 + M a u t.
static bool ends_round(const disc_sums *start, const disc_sums *now) {
    double speed = greater(start->wall_speed, now->wall_speed);
    double gain = now->accel * instant_since(now->time, start->time);
    return now->work - start->work >
           3 * start->kinetic + now->mass * speed * (4 * speed + 2 * gain);
}

// A row at a small angle to the squeeze slips out with that share of the walls' impulse.
static bool may_buckle(const crush_watch *watch, const disc_sums *now) {
    double momentum = sqrt(2 * now->mass * now->kinetic);
    return momentum * now->wall_speed > BUCKLING_ANGLE * watch->work &&
           watch->squeezed < BUCKLING_COLLISIONS;
}

// Speeds rise no faster than 1 / gap, so a round at least halves the gaps, and walls that go on as
// they are would close them within one more.
crush_verdict crush_judge(crush_watch *watch, disc_sums now, const world *world,
                          kinematics *kinematics) {
    int64_t collisions = now.collisions - watch->start.collisions;
    if (collisions == 0 || !ends_round(&watch->start, &now)) {
        return NOT_CRUSHED;
    }
    double path = watch->path / (double)collisions;
    double time = instant_since(now.time, watch->start.time);
    double work = now.work - watch->start.work;
    bool is_tighter = path < greater(SQUEEZE_SHRINK * watch->last_path, CLOSED_PATH);
    *watch = (crush_watch){.start = now,
                           .last_path = path,
                           .rounds = is_tighter ? watch->rounds + 1 : 0,
                           .squeezed = is_tighter ? watch->squeezed + collisions : 0,
                           .work = is_tighter ? watch->work + work : 0,
                           .last_ball = watch->last_ball};
    double jammed_path = CRUSH_PATH * (double)watch->squeezed;
    if (watch->rounds < CRUSH_ROUNDS || may_buckle(watch, &now) ||
        path >= lesser(jammed_path, WIDEST_CRUSH_PATH)) {
        return NOT_CRUSHED;
    }
    if (walls_keep_on(world, kinematics, now.time, 4 * time, 0.5)) {
        return CRUSHED;
    }
    return path < NEAR_CRUSH_SHARE * jammed_path ? NEARLY_CRUSHED : NOT_CRUSHED;
}
