// From the end of one step to the start of the next, stage by stage.
#include "solvers/contact/pile.h"

enum { SLEEP_STEPS = 16 }; // between looks for islands that have come to rest

void end_step_now(pile *pile) {
    double shown = hop_phase(pile, pile->now);
    for (int i = 0; i < pile->count; i++) {
        pile->particles[i].lift = times(shown, pile->particles[i].lift);
    }
    pile->control.step = pile->now;
    pile->queue.count = 0;
}

// Returns how many particles are set to leave their skins in another such step.
static int finish_step(pile *pile) {
    double step = pile->control.step;
    int leaving = 0;
    double speeds = 0;
    for (int i = 0; i < pile->count; i++) {
        particle *particle = &pile->particles[i];
        if (!particle->is_asleep) {
            catch_up(pile, particle, step);
            particle->clock = 0;
            particle->until -= step;
            leaving += leaves_skin(particle, step);
            speeds += taxicab(add(particle->velocity, particle->lift));
        }
    }
    pile->control.mean_speed = speeds / greater(pile->awake_count, 1);
    pile->start = time_into_step(pile, step);
    pile->now = 0;
    return leaving;
}

// Returns the work of moving walls in the kicks, and gives the share `booked` of it to the balls.
static double work_in_kicks(pile *pile, double booked) {
    double total = 0;
    for (size_t i = 0; pile->walls_move && i < pile->wall_contacts.count; i++) {
        const wall_contact *contact = &pile->wall_contacts.items[i];
        const particle *particle = &pile->particles[contact->particle];
        double work = is_loaded(particle) * contact->mass * contact->push * contact->speed;
        pile->balls[particle->ball].work += booked * work;
        total += work;
    }
    return total;
}

static void book_pressure(pile *pile) {
    for (size_t i = 0; i < pile->wall_contacts.count; i++) {
        const wall_contact *contact = &pile->wall_contacts.items[i];
        const particle *particle = &pile->particles[contact->particle];
        int wall = pile->notes[particle->ball].support_walls[contact->place];
        double impulse = is_loaded(particle) * contact->mass * contact->push;
        pile->balls[particle->ball].push += book_wall_impulse(pile, wall, impulse, true);
    }
    for (size_t i = 0; scene_is_periodic(pile->scene) && i < pile->pressed.count; i++) {
        const pair *pair = &pile->pairs.items[pile->pressed.items[i]];
        const particle *a = &pile->particles[pair->ends[0]];
        const particle *b = &pile->particles[pair->ends[1]];
        double impulse = pair->force * kick_time(pile) / (a->inverse_mass + b->inverse_mass);
        pile->balls[a->ball].push += impulse * (a->radius + b->radius);
    }
}

// Kicks that push an overlap back, or start a hop, make energy, and are refused unless the balls
// have lost as much before. The overlaps then stay as they are. If even that is refused, the balls
// sink for a step, which pays for the next kicks. But where soft walls have closed on the balls,
// rigid ones would have taken that energy from the walls, so it is their work.
static bool book_kicks(pile *pile) {
    double lost = work_in_kicks(pile, 0);
    for (size_t k = 0; k < pile->touching.count; k++) {
        const particle *particle = &pile->particles[pile->touching.items[k]];
        vec2 kick = pile->kicks[pile->touching.items[k]];
        lost -= is_loaded(particle) * dot(kick, add_times(particle->velocity, 0.5, kick)) /
                particle->inverse_mass;
    }
    double total = pile->lost + lost;
    if (pile->walls_move && pile->control.extremes.accel > 0) {
        pile->lost = greater(total, lesser(pile->lost, pile->lost_before_steps));
        pile->balls[0].work += pile->lost - total;
    } else if (total >= 0) {
        pile->lost = total;
    } else {
        return false;
    }
    work_in_kicks(pile, 1);
    book_pressure(pile);
    return true;
}

static void start_flights(pile *pile, bool are_kicked) {
    for (int i = 0; i < pile->count; i++) {
        particle *particle = &pile->particles[i];
        if (particle->is_asleep) {
            continue;
        }
        vec2 kick = {0, 0};
        if (are_kicked && is_loaded(particle)) {
            kick = pile->kicks[i];
            if (particle->is_planned) {
                cut_flight(pile, particle, 0);
            }
            particle->velocity = add(particle->velocity, kick);
        }
        // A kick that comes only once stops an impact, and starts no hop.
        bool is_weaker = dot(kick, kick) < dot(particle->kick, particle->kick);
        particle->lift = times(0.5, is_weaker ? kick : particle->kick);
        particle->kick = kick;
        particle->damping = 0;
        particle->island = particle->has_contact ? particle->island : -1;
        particle->has_contact = false;
        start_flight(pile, particle);
        foresee_flight_end(pile, particle);
    }
}

bool begin_next_step(pile *pile, carom_error *error) {
    int leaving = finish_step(pile);
    if (++pile->steps % SLEEP_STEPS == 0 &&
        !pile->scene->surfaces.has_gates) { // a gate may open under them
        put_calm_islands_to_sleep(pile);
    }
    if (!choose_step(pile)) {
        pile->control.step = 0;
        return report(error, CAROM_CUT_SHORT, "the walls crush the balls at t = %g",
                      pile->start.high);
    }
    if (isinf(pile->control.step)) {
        return true;
    }
    if (pile->has_pairs && is_listing_due(pile, leaving)) {
        while (!list_pairs(pile)) {
            shorten_step(pile, pile->control.step / 2);
        }
    }
    wake_disturbed_islands(pile);
    freeze_field(pile);
    solve_contacts(pile, true);
    bool are_kicked = !shorten_for_sinking(pile) && book_kicks(pile);
    if (!are_kicked) {
        solve_contacts(pile, false);
        are_kicked = book_kicks(pile);
    }
    start_flights(pile, are_kicked);
    foresee_collisions(pile);
    return true;
}
