#include "solvers/discs/jam.h"

#include "solvers/discs/haven.h"

#define TIGHT_PATH 1e-5 // in radii
#define TOUCHING_PATH 1e-7
#define STANDSTILL_PATH 1e-10
#define STANDSTILL_LIMIT 4000000

// A squeeze is followed until the free path, in radii, is down to this much for each collision
// that it has cost. A few discs are so followed further than a crowd.
#define PATH_A_COLLISION 8e-9
#define WIDEST_JAM 2.5e-2
#define MOST_SPREAD 1e-3 // a mean path below this share of the longest is of discs that move as one

// Walls that are about to turn back may let go, and are followed to a path this many times shorter.
#define PATIENCE 200

// A heavy disc takes about pi sqrt(M / m) collisions to rebound off a light one at a wall.
jam_watch jam_watch_for(const carom_scene *scene) {
    double mass = 0;
    double lightest = INFINITY;
    for (size_t i = 0; i < scene->ball_count; i++) {
        mass += scene->balls[i].mass;
        lightest = lesser(lightest, scene->balls[i].mass);
    }
    int64_t period = 16 * (int64_t)scene->ball_count;
    int64_t rebound = (int64_t)lesser(4 * sqrt(mass / lightest), 0x1p40);
    return (jam_watch){
        .least_period = period, .period = period, .tight_limit = 32768 + 16 * period + rebound};
}

// In a squeeze the speeds go as 1 / gap. A pile that settles also closes its gaps, but cools.
// Inelastic discs that the guard has let heat up cool again under a narrower cutoff, and the
// squeeze goes on. True if it has gone a step further.
static bool follow_squeeze(jam_watch *watch, jam_sample now, collision_law *law) {
    const jam_sample *mark = &watch->mark;
    bool is_narrowed = law->cutoff < law->widest_cutoff;
    bool is_heated = false;
    if (now.free_path < 0.5 * mark->free_path) {
        is_heated = now.kinetic > 1.5 * mark->kinetic && now.work - mark->work > mark->kinetic / 2;
        watch->squeezes = is_heated || is_narrowed ? watch->squeezes + is_heated : 0;
        watch->mark = now;
    } else if (now.free_path > 2 * mark->free_path) {
        law->cutoff = lesser(greater(law->cutoff, now.free_path / 16), law->widest_cutoff);
        watch->squeezes = law->cutoff < law->widest_cutoff ? watch->squeezes : 0;
        watch->mark = now;
    }
    watch->squeezed = watch->squeezes > 0 ? watch->squeezed + watch->period : 0;
    return is_heated;
}

// Whether the discs have long had next to no room. Those that cool will stop by themselves, and
// those that the walls heat are in a squeeze.
static bool stays_tight(jam_watch *watch, double free_path, census now) {
    const census *before = &watch->before_tight;
    if (watch->tight == 0 || now.kinetic < 0.5 * before->kinetic ||
        now.work - before->work > before->kinetic + now.carried) {
        watch->before_tight = now;
        watch->tight = 0;
    }
    watch->tight = free_path < TIGHT_PATH ? watch->tight + watch->period : 0;
    return watch->tight > watch->tight_limit && watch->squeezes < 2 && watch->runaway.doublings < 2;
}

// Touching discs can take very many collisions to sort themselves out. They never will if the
// walls heat them meanwhile.
static bool is_locked(jam_watch *watch, double free_path, census now) {
    if (watch->standstill == 0) {
        watch->before_standstill = now;
    }
    watch->standstill = free_path < STANDSTILL_PATH ? watch->standstill + watch->period : 0;
    const census *before = &watch->before_standstill;
    bool is_heated = now.work - before->work > 1e4 * (before->kinetic + now.carried);
    return watch->standstill > (is_heated ? 0 : STANDSTILL_LIMIT + watch->tight_limit);
}

// How far a body's walls have gone from one pose to another: by drift, turning and growth.
typedef struct travel {
    vec2 drift, stretch;
} travel;

static travel travel_between(const pose *from, const pose *to, double length) {
    vec2 change = sub(times(to->scale, to->turn), times(from->scale, from->turn));
    return (travel){sub(to->center, from->center), times(length, change)};
}

static double travel_dot(travel a, travel b) {
    return dot(a.drift, b.drift) + dot(a.stretch, b.stretch);
}

// Whether a body will go on by `share` of what it has travelled since a time, before it turns back.
static bool presses_on(const world *world, kinematics *kinematics, int body, double since,
                       double now, double share) {
    enum { LOOKS = 64 };
    pose before = kinematics_pose(kinematics, body, instant_at(since), 0);
    pose present = kinematics_pose(kinematics, body, instant_at(now), 0);
    travel past = travel_between(&before, &present, world->plan.length);
    double wanted = share * travel_dot(past, past);
    double gone = 0;
    for (int look = 1; look <= LOOKS && gone < wanted; look++) {
        pose later = kinematics_pose(kinematics, body,
                                     instant_at(now + look * share * (now - since) / 8), 0);
        double further = travel_dot(past, travel_between(&present, &later, world->plan.length));
        if (further <= gone) {
            return false;
        }
        gone = further;
    }
    return gone >= wanted;
}

// The free path falls in step with the walls' travel, which says how much more of it closes the
// gaps. Twice that allows for the noise in a sample.
static bool gaps_will_close(const world *world, kinematics *kinematics, jam_sample before,
                            jam_sample now) {
    double share = 2 * now.free_path / (before.free_path - now.free_path);
    for (int body = 1; body <= world->roaming_count; body = next_unlike_body(world, body)) {
        if (!presses_on(world, kinematics, body, before.time, now.time, share)) {
            return false;
        }
    }
    return true;
}

// `before` and `now` need only be in proportion to the gaps.
static jam_verdict judge_squeeze(const world *world, kinematics *kinematics, jam_sample before,
                                 jam_sample now, double free_path, int64_t collisions) {
    double jammed_path = PATH_A_COLLISION * (double)collisions;
    if (free_path >= lesser(jammed_path, WIDEST_JAM)) {
        return JAM_NONE;
    }
    return gaps_will_close(world, kinematics, before, now) ? JAM_CRUSHED
           : PATIENCE * free_path < jammed_path            ? JAM_TOO_NEAR
                                                           : JAM_NONE;
}

static jam_sample gap_by_speed(census sums) {
    return (jam_sample){.free_path = 1 / sqrt(sums.kinetic), .time = sums.time};
}

// In orderly motion, as of a symmetric row, collisions coincide or come in beats, and the mean free
// path is erratic. The speeds still show a squeeze, and the longest path shows the room that is
// left.
static jam_verdict follow_runaway(jam_watch *watch, census now, const world *world,
                                  kinematics *kinematics) {
    runaway *run = &watch->runaway;
    census before = run->mark;
    double span = now.time - before.time;
    run->doublings = span < run->span ? run->doublings : 0;
    run->collisions = run->doublings > 0 ? run->collisions + watch->period : 0;
    if (now.kinetic < 0.5 * before.kinetic) {
        *run = (runaway){.mark = now};
    }
    if (now.kinetic <= 4 * before.kinetic) {
        return JAM_NONE;
    }
    bool is_sooner = span < run->span && now.work - before.work > before.kinetic;
    *run = (runaway){now, span, is_sooner ? run->doublings + 1 : 0, run->collisions};
    if (run->doublings < 3 || now.kinetic <= 16 * now.carried) {
        return JAM_NONE;
    }
    return judge_squeeze(world, kinematics, gap_by_speed(before), gap_by_speed(now), watch->longest,
                         run->collisions);
}

jam_verdict jam_judge(jam_watch *watch, census now, collision_law *law, const world *world,
                      kinematics *kinematics) {
    double free_path = exp2(0.5 + (double)watch->exponents / (double)watch->period);
    // A blow runs along touching discs in no time, however much room the row has.
    double room = free_path < TOUCHING_PATH ? watch->longest : free_path;
    jam_verdict verdict = is_locked(watch, room, now)     ? JAM_CRUSHED
                          : stays_tight(watch, room, now) ? JAM_TIGHT
                                                          : JAM_NONE;
    jam_sample before = watch->mark;
    jam_sample sample = {free_path, now.time, now.kinetic, now.work};
    // A wall that only rams a pile also heats and packs it, but not far beyond its own speed.
    bool is_squeezed = follow_squeeze(watch, sample, law) && now.kinetic > 16 * now.carried;
    if (is_squeezed && law->is_lossy && watch->squeezes >= 2) {
        law->cutoff = lesser(law->cutoff, free_path) / 16;
    }
    jam_verdict squeeze = follow_runaway(watch, now, world, kinematics);
    if (squeeze == JAM_NONE && is_squeezed && watch->squeezes >= 3) {
        double path = greater(free_path, MOST_SPREAD * watch->longest);
        squeeze = judge_squeeze(world, kinematics, before, sample, path, watch->squeezed);
    }
    watch->count = watch->exponents = 0;
    watch->longest = 0;
    watch->period = watch->least_period + watch->squeezed / 64;
    return squeeze == JAM_NONE ? verdict : squeeze;
}
