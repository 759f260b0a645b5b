#include "solvers/discs/rest.h"

enum {
    EVENTS_A_LOOK = 32, // for each ball
    HIGHEST_HOP = 60,   // in cutoffs
    LOOSE_SHARE = 4,    // at most one disc in this many is loose
};

// In 64 sqrt(r / g), one disc topples off another even if only rounding has put it off centre. A
// coarser cutoff shakes it off sooner.
bool rest_open(rest_watch *watch, const carom_scene *scene, const collision_law *law) {
    *watch = (rest_watch){.count = scene->ball_count, .since = -1, .gravity = scene->gravity};
    if (!law->is_lossy || taxicab(scene->gravity) == 0 || world_moves(scene->world)) {
        return true;
    }
    for (size_t i = 0; i < watch->count; i++) {
        watch->largest_radius = greater(watch->largest_radius, scene->balls[i].radius);
    }
    watch->wait =
        64 * sqrt(watch->largest_radius / norm(scene->gravity) * FINE_CUTOFF / law->cutoff);
    watch->play = HIGHEST_HOP * law->cutoff;
    watch->until_look = EVENTS_A_LOOK * (int64_t)watch->count;
    watch->marks = table_allocate(watch->count, sizeof *watch->marks);
    return watch->marks;
}

// A disc that carries no load is knocked to and fro between its neighbours by the trembling.
static bool is_loose(const rest_watch *watch, const disc *ball, double flown, vec2 strayed,
                     vec2 velocity) {
    double highest = 4 * watch->play * ball->radius * norm(watch->gravity); // as a potential
    return ball->free_time + flown < watch->wait && norm(strayed) < 2 * watch->largest_radius &&
           fabs(dot(strayed, watch->gravity)) < highest && dot(velocity, velocity) < 2 * highest;
}

static bool keep_to_marks(const rest_watch *watch, workspace *workspace, const disc *discs,
                          instant now) {
    size_t loose = 0;
    for (size_t i = 0; i < watch->count; i++) {
        const disc *ball = &discs[i];
        double flown = ball_flown(&ball->state, now);
        motion present = disc_motion(workspace, ball, flown);
        vec2 strayed = sub(present.position, watch->marks[i]);
        if (norm(strayed) > watch->play * ball->radius) {
            if (!is_loose(watch, ball, flown, strayed, present.velocity)) {
                return false;
            }
            loose++;
        }
    }
    return LOOSE_SHARE * loose <= watch->count;
}

bool has_settled(rest_watch *watch, collision_law *law, workspace *workspace, const disc *discs,
                 instant now) {
    watch->until_look = EVENTS_A_LOOK * (int64_t)watch->count;
    if (watch->since >= 0 && keep_to_marks(watch, workspace, discs, now)) {
        return now.high - watch->since > watch->wait;
    }
    if (law->lost > 1.01 * watch->lost) {
        watch->lost = law->lost;
        watch->cooled = now.high;
    }
    law->is_cramped = now.high - watch->cooled > watch->wait / 2;
    watch->since = now.high;
    for (size_t i = 0; i < watch->count; i++) {
        const disc *ball = &discs[i];
        watch->marks[i] = disc_motion(workspace, ball, ball_flown(&ball->state, now)).position;
    }
    return false;
}
