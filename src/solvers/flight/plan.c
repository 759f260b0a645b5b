// Planning a leg: freeze the contacts, then find how long they stay as they are.
#include "solvers/flight/engage.h"
#include "solvers/flight/flight.h"
#include "solvers/flight/constraints.h"
#include "solvers/flight/ray.h"
#include "solvers/flight/search.h"

static void search_ray(search *search) {
    const pilot *pilot = search->pilot;
    mover *mover = search->mover;
    ray ray = ray_of(pilot, mover);
    meeting hit = ray_search(pilot, mover, &ray, mover->leg.duration);
    search_offer(search, (safe_step){hit.time, hit.wall >= 0}, LEG_HITS, hit.wall, 0);
}

// Whether the depth formulas and the holds are as they were, a time `ahead` into the leg.
static bool contacts_last(pilot *pilot, const mover *mover, double ahead) {
    if (pilot->deforms && !formulas_last(pilot, mover, ahead)) {
        return false;
    }
    if (hold_count(mover) == 0 || mover->leg.flight != FLIGHT_CURVED) {
        return true;
    }
    mover_state state = flight_state(pilot, mover, ahead);
    load load = load_at(pilot, mover, ahead, state.position, state.velocity);
    return holds_margin(pilot, mover, &load) >= 0;
}

// These changes come with no bounds of their own, so bisection finds them.
static void search_lapses(pilot *pilot, mover *mover) {
    double early = 0;
    double late = mover->leg.duration;
    if (contacts_last(pilot, mover, late)) {
        return;
    }
    for (int halvings = 0; halvings < 50; halvings++) {
        double middle = 0.5 * (early + late);
        *(contacts_last(pilot, mover, middle) ? &early : &late) = middle;
    }
    mover->leg.duration = late;
    mover->leg.ending = LEG_REFORMS;
}

void mover_plan(pilot *pilot, mover *mover) {
    if (hold_count(mover) > 0) {
        holds_review(pilot, mover);
    }
    leg *leg = &mover->leg;
    *leg = (struct leg){.duration = INFINITY, .target = leg->target};
    flight_describe(pilot, mover);
    search search;
    search.pilot = pilot;
    search.mover = mover;
    search.slack = slack_at(pilot, mover->position);
    search.body = -1;
    if (mover->contacts) {
        search_soft_walls(&search);
    }
    if (pilot->has_mirrors && flies_a_ray(pilot, leg)) {
        search_ray(&search);
    } else if (pilot->has_mirrors) {
        search_mirrors(&search);
    }
    if (hold_count(mover) > 0) {
        search_slips(&search);
    }
    if (mover->contacts && !pilot->is_flat && isfinite(leg->duration)) {
        search_lapses(pilot, mover);
    }
    if (leg->flight >= FLIGHT_TURNING) {
        flight_check_brief(pilot, mover);
    }
}
