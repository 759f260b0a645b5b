// Lasting contacts with walls. Unlike those between balls they do not give, but a soft wall has
// only so much force, and a greater load sinks into it.
#include "solvers/contact/soft_walls.h"

// Radii. A particle rests this far off a soft wall, so that no error of the passes takes it inside.
#define SKIN 1e-3

enum { STEADILY = 0xe }; // in `leaning`: each of the last three steps

// A wall that a particle rests on.
typedef struct seat {
    int wall;
    vec2 normal;
    double radius, gap; // with which it meets the wall
    double force;       // in the step before
    double strength;
} seat;

typedef struct wall_touch {
    pile *pile;
    strip *strip;
    const particle *particle;
    double clearance;
    int count;
    seat seats[RESTING_WALLS];
} wall_touch;

// Whether a ball at a wall is not about to bounce off it. A hollow wall bends towards a sliding
// ball.
static bool settles_on(const pile *pile, const particle *particle, const wall *wall,
                       wall_view view) {
    vec2 slip = sub(shown_velocity(particle),
                    barriers_velocity(&pile->barriers, wall, 0, particle->position));
    double slow = is_in_pile(particle) ? pile->pace.jolt_speed : pile->pace.rest_speed;
    if (wall_is_hollow(wall)) {
        double radius = wall->radius * barriers_placement(&pile->barriers, wall->body, 0).scale;
        double orbit = radius - view.distance;
        slow += lesser(pile->pace.step * dot(slip, slip) / orbit, 0.05 * norm(slip));
    }
    double rate = dot(view.normal, slip);
    bool may_be_pushed_back = pile->has_pairs && (particle->is_supported || particle->impacts);
    return rate >= -slow && (rate <= slow || may_be_pushed_back);
}

// A lone ball that was struck late in the last step has yet to bounce.
static bool stays_seated(const particle *particle, const seat *seat) {
    return seat->force > 0 && (particle->impacts == 0 || is_in_pile(particle));
}

// Keeps the nearest.
static void add_seat(wall_touch *touch, const seat *seat) {
    if (touch->count < RESTING_WALLS) {
        touch->seats[touch->count++] = *seat;
        return;
    }
    struct seat *farthest = touch->seats;
    for (int i = 1; i < RESTING_WALLS; i++) {
        farthest = touch->seats[i].gap > farthest->gap ? &touch->seats[i] : farthest;
    }
    if (seat->gap < farthest->gap) {
        *farthest = *seat;
    }
}

static void touch_mirror(wall_touch *touch, int index) {
    const pile *pile = touch->pile;
    const barriers *barriers = &pile->barriers;
    const particle *particle = touch->particle;
    const wall *wall = &barriers->world->walls[index];
    wall_view view = barriers_view(barriers, wall, 0, particle->position);
    double rim = rim_of(pile, particle);
    double gap = view.distance - rim;
    bool is_behind = view.distance < -barriers->world->length_tolerance;
    if (is_behind || gap > TOUCH * size_of(pile, particle) ||
        !((wall->body == STILL_BODY && is_plainly_covered(wall, particle->position)) ||
          barriers_face(barriers, wall, 0, particle->position))) {
        touch->clearance = lesser(touch->clearance, is_behind ? -view.distance : gap);
        return;
    }
    if (gap < -CRUSH_DEPTH * rim && particle->radius == rim && barriers->move) {
        note_crush(touch->strip, particle, 0);
    }
    seat seat = {index, view.normal, rim, gap, resting_force(pile, particle, index), INFINITY};
    bool rests = stays_seated(particle, &seat) || settles_on(pile, particle, wall, view);
    bool has_place = touch->count < RESTING_WALLS;
    touch->clearance = lesser(touch->clearance, has_place ? gap + rests * WALL_GIVE * rim : 0);
    if (rests) {
        add_seat(touch, &seat);
    }
}

// The passes must know of the force on a particle that leans on others. Any other that is well
// inside a soft wall, or has the energy to leap out of it, gets the force exactly during its
// flight.
static bool rests_in(const pile *pile, const particle *particle, const seat *seat, wall_view view) {
    const wall *wall = &pile->barriers.world->walls[seat->wall];
    double depth = particle->radius - view.distance - surface_of(pile, particle, wall);
    if (depth > 0 && (particle->leaning & STEADILY) == STEADILY) {
        return true;
    }
    double leap_squared = 2 * depth * seat->strength * particle->inverse_mass;
    return depth < TOUCH * size_of(pile, particle) &&
           (stays_seated(particle, seat) ||
            (leap_squared <= pile->pace.rest_speed * pile->pace.rest_speed &&
             settles_on(pile, particle, wall, view)));
}

static void touch_region(wall_touch *touch, const region *region) {
    const pile *pile = touch->pile;
    const particle *particle = touch->particle;
    double size = size_of(pile, particle);
    double radius = particle->radius + SKIN * size;
    const int *weights = weigh_region(pile, touch->strip->scales, particle, region, TOUCH * size);
    for (int i = 0; i < region->wall_count; i++) {
        int index = region->walls[i];
        wall_view view = barriers_view(&pile->barriers, wall_of(&pile->barriers, region, i), 0,
                                       particle->position);
        double gap = view.distance - radius;
        touch->clearance = lesser(touch->clearance, weights[i] > 0 ? 0 : fabs(gap) - SKIN * size);
        if (weights[i] > 0) {
            seat seat = {index,
                         view.normal,
                         radius,
                         gap,
                         resting_force(pile, particle, index),
                         weights[i] * region->stiffness};
            if (rests_in(pile, particle, &seat, view)) {
                add_seat(touch, &seat);
            }
        }
    }
}

static void touch_wall(void *context, int index) {
    wall_touch *touch = context;
    const region *region = region_of(&touch->pile->barriers, index);
    if (region) {
        touch_region(touch, region);
    } else {
        touch_mirror(touch, index);
    }
}

// The target is set by the gap at the end of the step, which allows for the wall's curve and
// motion. `heading` is where the particle will be then, if its supports do as they did.
static wall_contact contact_with(const pile *pile, const particle *particle, const seat *seat,
                                 vec2 heading) {
    double step = pile->pace.step;
    const wall *wall = &pile->barriers.world->walls[seat->wall];
    double end_gap = barriers_view(&pile->barriers, wall, step, heading).distance - seat->radius;
    double wanted = (1 - PUSH_BACK) * lesser(seat->gap, 0);
    double advance = dot(seat->normal, sub(heading, particle->position));
    return (wall_contact){.normal = seat->normal,
                          .target = (advance + wanted - end_gap) / step,
                          .impulse = lesser(seat->force, seat->strength) * step,
                          .most = seat->strength * step,
                          .mass = 1 / particle->inverse_mass,
                          .inverse_mass = particle->inverse_mass};
}

void find_wall_contacts(pile *pile, strip *strip, int index) {
    if (!list_reserve(strip->wall_contacts, RESTING_WALLS)) {
        strip->is_short_of_memory = true;
        return;
    }
    particle *particle = &pile->particles[index];
    particle_notes *notes = &pile->notes[particle->notes];
    wall_touch touch; // clearing its seats would cost as much as filling them
    touch.pile = pile;
    touch.strip = strip;
    touch.particle = particle;
    touch.clearance = INFINITY;
    touch.count = 0;
    visit_near_walls(pile, particle, TOUCH * size_of(pile, particle), touch_wall, &touch);
    particle->clearance = lesser(touch.clearance, near_range(pile, particle));
    particle->is_on_wall = touch.count > 0;
    notes->resting_count = touch.count;

    vec2 *drift = &pile->drifts[index];
    vec2 heading =
        add_times(particle->position, pile->pace.step, add_times(*drift, 2, particle->lift));
    for (int place = 0; place < touch.count; place++) {
        wall_contact *made = &strip->wall_contacts.items[strip->wall_contacts.count++];
        *made = contact_with(pile, particle, &touch.seats[place], heading);
        made->particle = index;
        made->place = place;
        notes->resting[place] = touch.seats[place].wall;
        *drift = add_times(*drift, made->impulse * made->inverse_mass, made->normal);
    }
}

static void add_impulse(vec2 *drift, wall_contact *contact, double change) {
    contact->impulse += change;
    *drift = add_times(*drift, change * contact->inverse_mass, contact->normal);
}

// Passes would take very long to settle a particle in a narrow wedge, so its two walls are solved
// as one.
static void solve_wedge(vec2 *drift, wall_contact *one, wall_contact *other) {
    double cosine = dot(one->normal, other->normal);
    if (cosine > -0.5 || cosine < -1 + 1e-6) {
        return;
    }
    double lack = one->target - dot(one->normal, *drift);
    double other_lack = other->target - dot(other->normal, *drift);
    double mass = one->mass / (1 - cosine * cosine);
    double change = mass * (lack - cosine * other_lack);
    double other_change = mass * (other_lack - cosine * lack);
    if (one->impulse + change > one->most || other->impulse + other_change > other->most) {
        return;
    }
    if (one->impulse + change < 0 || other->impulse + other_change < 0) {
        change = -one->impulse; // at most one of them pushes, and a single correction finds which
        other_change = -other->impulse;
    }
    add_impulse(drift, one, change);
    add_impulse(drift, other, other_change);
}

void relax_wall_contacts(pile *pile, strip *strip) {
    for (size_t i = 0; i < strip->wall_contacts.count; i++) {
        wall_contact *contact = &strip->wall_contacts.items[i];
        vec2 *drift = &pile->drifts[contact->particle];
        if (i + 1 < strip->wall_contacts.count && contact[1].particle == contact->particle) {
            solve_wedge(drift, contact, contact + 1);
        }
        double lack = contact->target - dot(contact->normal, *drift);
        double change = greater(contact->mass * lack, -contact->impulse);
        add_impulse(drift, contact, lesser(change, contact->most - contact->impulse));
    }
}

void keep_wall_forces(pile *pile, strip *strip) {
    const barriers *barriers = &pile->barriers;
    for (size_t i = 0; i < strip->wall_contacts.count; i++) {
        const wall_contact *contact = &strip->wall_contacts.items[i];
        const particle *particle = &pile->particles[contact->particle];
        particle_notes *notes = &pile->notes[particle->notes];
        notes->resting_force[contact->place] = contact->impulse / pile->pace.step;
        if (barriers->move) {
            const wall *wall = &barriers->world->walls[notes->resting[contact->place]];
            vec2 velocity = barriers_velocity(barriers, wall, 0, particle->position);
            notes->step_work += contact->impulse * dot(contact->normal, velocity);
        }
    }
}
