// Lasting contacts with walls. Unlike those between balls they do not give, but a soft wall has
// only so much force, and a greater load sinks into it.
#include "solvers/contact/soft_walls.h"

// Radii. A grain rests this far off a soft wall, so that no error of the passes takes it inside.
#define SKIN 1e-3

enum { STEADILY = 0xe }; // in `leaning`: each of the last three steps

// A wall that a grain rests on.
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
    const grain *grain;
    double clearance;
    int count;
    seat seats[RESTING_WALLS];
} wall_touch;

// Whether a ball at a wall is not about to bounce off it. A hollow wall bends towards a sliding
// ball.
static bool settles_on(const pile *pile, const grain *grain, const wall *wall, wall_view view) {
    vec2 slip =
        sub(shown_velocity(grain), barriers_velocity(&pile->barriers, wall, 0, grain->position));
    double slow = is_in_pile(grain) ? pile->pace.jolt_speed : pile->pace.rest_speed;
    if (wall_is_hollow(wall)) {
        double radius = wall->radius * barriers_placement(&pile->barriers, wall->body, 0).scale;
        double orbit = radius - view.distance;
        slow += lesser(pile->pace.step * dot(slip, slip) / orbit, 0.05 * norm(slip));
    }
    double rate = dot(view.normal, slip);
    bool may_be_pushed_back = pile->has_pairs && (grain->is_supported || grain->impacts);
    return rate >= -slow && (rate <= slow || may_be_pushed_back);
}

// A lone ball that was struck late in the last step has yet to bounce.
static bool stays_seated(const grain *grain, const seat *seat) {
    return seat->force > 0 && (grain->impacts == 0 || is_in_pile(grain));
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
    const grain *grain = touch->grain;
    const wall *wall = &barriers->world->walls[index];
    wall_view view = barriers_view(barriers, wall, 0, grain->position);
    double rim = rim_of(pile, grain);
    double gap = view.distance - rim;
    bool is_behind = view.distance < -barriers->world->slack;
    if (is_behind || gap > TOUCH * size_of(pile, grain) ||
        !((wall->body == STILL_BODY && is_plainly_covered(wall, grain->position)) ||
          barriers_face(barriers, wall, 0, grain->position))) {
        touch->clearance = lesser(touch->clearance, is_behind ? -view.distance : gap);
        return;
    }
    if (gap < -CRUSH_DEPTH * rim && grain->radius == rim && barriers->move) {
        note_crush(touch->strip, grain, 0);
    }
    seat seat = {index, view.normal, rim, gap, resting_force(pile, grain, index), INFINITY};
    bool rests = stays_seated(grain, &seat) || settles_on(pile, grain, wall, view);
    bool has_place = touch->count < RESTING_WALLS;
    touch->clearance = lesser(touch->clearance, has_place ? gap + rests * WALL_GIVE * rim : 0);
    if (rests) {
        add_seat(touch, &seat);
    }
}

// The passes must know of the force on a grain that leans on others. Any other that is well inside
// a soft wall, or has the energy to leap out of it, gets the force exactly during its flight.
static bool rests_in(const pile *pile, const grain *grain, const seat *seat, wall_view view) {
    const wall *wall = &pile->barriers.world->walls[seat->wall];
    double depth = grain->radius - view.distance - surface_of(pile, grain, wall);
    if (depth > 0 && (grain->leaning & STEADILY) == STEADILY) {
        return true;
    }
    double leap_squared = 2 * depth * seat->strength * grain->inverse_mass;
    return depth < TOUCH * size_of(pile, grain) &&
           (stays_seated(grain, seat) ||
            (leap_squared <= pile->pace.rest_speed * pile->pace.rest_speed &&
             settles_on(pile, grain, wall, view)));
}

static void touch_region(wall_touch *touch, const region *region) {
    const pile *pile = touch->pile;
    const grain *grain = touch->grain;
    double size = size_of(pile, grain);
    double radius = grain->radius + SKIN * size;
    const int *weights = weigh_region(pile, touch->strip->scales, grain, region, TOUCH * size);
    for (int i = 0; i < region->wall_count; i++) {
        int index = region->walls[i];
        wall_view view =
            barriers_view(&pile->barriers, wall_of(&pile->barriers, region, i), 0, grain->position);
        double gap = view.distance - radius;
        touch->clearance = lesser(touch->clearance, weights[i] > 0 ? 0 : fabs(gap) - SKIN * size);
        if (weights[i] > 0) {
            seat seat = {index,
                         view.normal,
                         radius,
                         gap,
                         resting_force(pile, grain, index),
                         weights[i] * region->stiffness};
            if (rests_in(pile, grain, &seat, view)) {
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
// motion. `heading` is where the grain will be then, if its supports do as they did.
static wall_contact contact_with(const pile *pile, const grain *grain, const seat *seat,
                                 vec2 heading) {
    double step = pile->pace.step;
    const wall *wall = &pile->barriers.world->walls[seat->wall];
    double end_gap = barriers_view(&pile->barriers, wall, step, heading).distance - seat->radius;
    double wanted = (1 - PUSH_BACK) * lesser(seat->gap, 0);
    double advance = dot(seat->normal, sub(heading, grain->position));
    return (wall_contact){.normal = seat->normal,
                          .target = (advance + wanted - end_gap) / step,
                          .impulse = lesser(seat->force, seat->strength) * step,
                          .most = seat->strength * step,
                          .mass = 1 / grain->inverse_mass,
                          .inverse_mass = grain->inverse_mass};
}

void find_wall_contacts(pile *pile, strip *strip, int index) {
    if (!list_reserve(strip->wall_contacts, RESTING_WALLS)) {
        strip->is_short_of_memory = true;
        return;
    }
    grain *grain = &pile->grains[index];
    grain_notes *notes = &pile->notes[grain->notes];
    wall_touch touch; // clearing its seats would cost as much as filling them
    touch.pile = pile;
    touch.strip = strip;
    touch.grain = grain;
    touch.clearance = INFINITY;
    touch.count = 0;
    visit_near_walls(pile, grain, TOUCH * size_of(pile, grain), touch_wall, &touch);
    grain->clearance = lesser(touch.clearance, near_range(pile, grain));
    grain->is_on_wall = touch.count > 0;
    notes->resting_count = touch.count;

    vec2 *drift = &pile->drifts[index];
    vec2 heading = add_times(grain->position, pile->pace.step, add_times(*drift, 2, grain->lift));
    for (int place = 0; place < touch.count; place++) {
        wall_contact *made = &strip->wall_contacts.items[strip->wall_contacts.count++];
        *made = contact_with(pile, grain, &touch.seats[place], heading);
        made->grain = index;
        made->place = place;
        notes->resting[place] = touch.seats[place].wall;
        *drift = add_times(*drift, made->impulse * made->inverse_mass, made->normal);
    }
}

static void add_impulse(vec2 *drift, wall_contact *contact, double change) {
    contact->impulse += change;
    *drift = add_times(*drift, change * contact->inverse_mass, contact->normal);
}

// Passes would take very long to settle a grain in a narrow wedge, so its two walls are solved as
// one.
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
        vec2 *drift = &pile->drifts[contact->grain];
        if (i + 1 < strip->wall_contacts.count && contact[1].grain == contact->grain) {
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
        const grain *grain = &pile->grains[contact->grain];
        grain_notes *notes = &pile->notes[grain->notes];
        notes->resting_force[contact->place] = contact->impulse / pile->pace.step;
        if (barriers->move) {
            const wall *wall = &barriers->world->walls[notes->resting[contact->place]];
            vec2 velocity = barriers_velocity(barriers, wall, 0, grain->position);
            notes->step_work += contact->impulse * dot(contact->normal, velocity);
        }
    }
}
