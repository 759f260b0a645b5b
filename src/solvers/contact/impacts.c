// The events within a step, in order of time: collisions, and the ends of flights at walls.
#include "physics/collision.h"
#include "solvers/contact/pile.h"

static void enqueue(pile *pile, const particle *a, const particle *b, double time) {
    if (!list_reserve(pile->queue, 1)) {
        pile->is_short_of_memory = true;
        return;
    }
    due_event *heap = pile->queue.items;
    size_t place = pile->queue.count++;
    for (; place > 0 && time < heap[(place - 1) / 2].time; place = (place - 1) / 2) {
        heap[place] = heap[(place - 1) / 2];
    }
    heap[place] = (due_event){time, (int)(a - pile->particles), (int)(b - pile->particles),
                              a->stamp + b->stamp};
}

static due_event dequeue(pile *pile) {
    due_event *heap = pile->queue.items;
    due_event first = heap[0];
    size_t count = --pile->queue.count;
    size_t place = 0;
    for (size_t child = 1; child < count; child = 2 * place + 1) {
        child += heap[child + 1].time < heap[child].time;
        if (heap[child].time >= heap[count].time) {
            break;
        }
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = heap[count];
    return first;
}

// When |apart|^2 falls to reach^2, or to its first value if that is less; INFINITY past `limit`.
static double meeting_time(vec2 apart, vec2 velocity, vec2 accel, double reach, double limit) {
    double level = lesser(dot(apart, apart), reach * reach);
    double pull = taxicab(accel);
    double jerk = 3 * pull * (taxicab(velocity) + pull * limit);
    double time = 0;
    for (int tries = 0; tries < 64; tries++) {
        vec2 x = parabola_at(apart, velocity, accel, time);
        vec2 v = add_times(velocity, time, accel);
        gap gap = {greater(0.5 * (dot(x, x) - level), 0), dot(x, v), dot(v, v) + dot(x, accel),
                   jerk};
        safe_step step = gap_step(gap, limit - time, RATE_NOISE * level);
        time += step.time;
        if (step.arrives || time >= limit) {
            break;
        }
    }
    return time < limit ? time : INFINITY;
}

// One ball as another sees it.
typedef struct relative_motion {
    vec2 apart, velocity, accel;
} relative_motion;

static ALWAYS_INLINE relative_motion motion_of(const particle *a, const particle *b, double time) {
    return (relative_motion){sub(position_at(a, time), position_at(b, time)),
                             sub(velocity_at(a, time), velocity_at(b, time)),
                             sub(a->accel, b->accel)};
}

// Bounds on what a pair may do in the rest of the step. Each is times the distance at contact.
typedef struct encounter {
    int link;
    double depth, approach;
} encounter;

// Most pairs stay on either side of the line that parts them now.
static ALWAYS_INLINE int may_touch(const pile *pile, encounter *bounds) {
    const particle *a = &pile->particles[pile->pairs.items[bounds->link].ends[0]];
    const particle *b = &pile->particles[pile->pairs.items[bounds->link].ends[1]];
    double limit = pile->control.step - pile->now;
    relative_motion seen = motion_of(a, b, pile->now);
    double reach = a->radius + b->radius;
    double gain = limit * positive_part(-dot(seen.apart, seen.accel));
    double rate = -dot(seen.apart, seen.velocity);
    double closing = limit * (0.5 * gain + rate);
    bounds->depth = 0.5 * (reach * reach - dot(seen.apart, seen.apart));
    bounds->approach = rate + gain;
    return (greater(closing, rate) > 0) & (positive_part(closing) + bounds->depth >= 0);
}

// NOLINTBEGIN(clang-analyzer-core.uninitialized.ArraySubscript): a link counts only once set
// Others are pressed together too hard for any approach that they can reach.
static ALWAYS_INLINE int may_rebound(const pile *pile, const encounter *bounds) {
    const particle *a = &pile->particles[pile->pairs.items[bounds->link].ends[0]];
    const particle *b = &pile->particles[pile->pairs.items[bounds->link].ends[1]];
    double per_reach = 1 / (a->radius + b->radius);
    return !is_dead(pile, a, b, positive_part(bounds->depth) * per_reach,
                    bounds->approach * per_reach, 0);
}

// NOLINTEND(clang-analyzer-core.uninitialized.ArraySubscript)

// With the image of the first ball that is `shift` away from it.
static void foresee_with_image(pile *pile, const pair *pair, vec2 shift) {
    const particle *a = &pile->particles[pair->ends[0]];
    const particle *b = &pile->particles[pair->ends[1]];
    double now = pile->now;
    double limit = pile->control.step - now;
    relative_motion seen = motion_of(a, b, now);
    vec2 apart = add(seen.apart, shift);
    vec2 velocity = seen.velocity;
    vec2 accel = seen.accel;
    double reach = a->radius + b->radius;
    limit = lesser(limit, lesser(a->until, b->until) - now);
    double time = meeting_time(apart, velocity, accel, reach, limit);
    if (isinf(time) || a->is_out || b->is_out) {
        return;
    }
    vec2 normal = unit(parabola_at(apart, velocity, accel, time));
    velocity = add_times(velocity, time, accel);
    // Balls that slide on each other cut the corner within each step, which is no approach.
    double slip = (pair->load > 0) * cross(normal, velocity);
    double approach = -dot(normal, velocity) - slip * slip * pile->control.step / (2 * reach);
    if (approach > 0 &&
        !is_left_to_contacts(pile, pair, normal, positive_part(reach - norm(apart)), approach)) {
        enqueue(pile, a, b, now + time);
    }
}

static void foresee_collision(pile *pile, const pair *pair) {
    const periodic_cell *cell = &pile->scene->surfaces.cell;
    foresee_with_image(pile, pair, (vec2){0, 0});
    if (cell->image_count == 0) {
        return;
    }
    // Their skins hold both balls for the rest of their flights in this step.
    const particle *a = &pile->particles[pair->ends[0]];
    const particle *b = &pile->particles[pair->ends[1]];
    double reach = a->radius + a->skin + b->radius + b->skin;
    bool is_far_inside = norm(sub(a->listed_at, b->listed_at)) + reach < cell->width;
    for (int i = 0; !is_far_inside && i < cell->image_count; i++) {
        foresee_with_image(pile, pair, cell->images[i]);
    }
}

void foresee_flight_end(pile *pile, const particle *particle) {
    if (particle->until < pile->control.step) {
        enqueue(pile, particle, particle, particle->until);
    }
}

enum { SIFTED = 64 }; // pairs at a time

// They are sifted first, without a branch that the processor could not predict.
static void foresee_among(pile *pile, const int *links, size_t count) {
    int is_periodic = scene_is_periodic(pile->scene);
    encounter kept[SIFTED];
    size_t touching = 0;
    for (size_t i = 0; i < count; i++) {
        kept[touching].link = links[i];
        touching += may_touch(pile, &kept[touching]) | is_periodic;
    }
    size_t rebounding = 0;
    for (size_t i = 0; i < touching; i++) {
        int rebounds = may_rebound(pile, &kept[i]);
        kept[rebounding].link = kept[i].link;
        rebounding += rebounds | is_periodic;
    }
    for (size_t i = 0; i < rebounding; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): as above
        foresee_collision(pile, &pile->pairs.items[kept[i].link]);
    }
}

// For a particle that has begun a new flight.
static void look_ahead(pile *pile, int index) {
    foresee_flight_end(pile, &pile->particles[index]);
    for (int link = pile->particles[index].first_pair; link >= 0;) {
        int links[SIFTED];
        size_t count = 0;
        while (link >= 0 && count < SIFTED) {
            const pair *pair = &pile->pairs.items[link];
            links[count++] = link;
            link = pair->next[pair->ends[1] == index];
        }
        foresee_among(pile, links, count);
    }
}

// The passes have seen to the contacts, until one of their balls changes course.
void foresee_collisions(pile *pile) {
    for (size_t i = pile->pressed.count + pile->parted.count; i < pile->live.count; i++) {
        foresee_collision(pile, &pile->pairs.items[pile->live.items[i]]); // found since the passes
    }
    for (size_t first = 0; first < pile->parted.count; first += SIFTED) {
        size_t left = pile->parted.count - first;
        foresee_among(pile, pile->parted.items + first, left < SIFTED ? left : SIFTED);
    }
}

static void strike(pile *pile, particle *self, const particle *other, vec2 kick) {
    vec2 incoming = self->velocity;
    self->velocity = add(incoming, kick);
    self->damping += (float)greater(1 - pile->scene->ball_restitution, LEAST_DAMPING);
    const carom_observer *observer = &pile->run->observer;
    if (observer->on_event) {
        carom_event event = {.time = time_into_step(pile, pile->now).high,
                             .kind = CAROM_COLLIDE,
                             .ball = self->ball,
                             .other = other->ball,
                             .position = self->position,
                             .velocity = self->velocity,
                             .incoming_velocity = incoming,
                             .impulse = times(1 / self->inverse_mass, kick)};
        observer->on_event(observer->context, &event);
    }
}

void interrupt_flight(pile *pile, particle *particle) {
    cut_flight(pile, particle, pile->now);
    if (particle->is_asleep) {
        wake_island_of(pile, particle);
        particle->is_asleep = false;
        pile->awake_count++;
    }
}

// The parabola of a curved flight may have foreseen it a little early.
static void collide(pile *pile, particle *a, particle *b) {
    interrupt_flight(pile, a);
    interrupt_flight(pile, b);
    vec2 apart = separation(pile, b->position, a->position);
    vec2 relative = sub(b->velocity, a->velocity);
    double reach = (a->radius + b->radius) * (1 + 1e-6);
    bool is_early = (a->is_curved || b->is_curved) && dot(apart, apart) > reach * reach;
    if (!is_early && dot(apart, relative) < 0) {
        pair_impact impact = collision_of(1 / a->inverse_mass, 1 / b->inverse_mass, apart, relative,
                                          pile->scene->ball_restitution);
        strike(pile, a, b, impact.first_kick);
        strike(pile, b, a, impact.second_kick);
        pile->lost += impact.lost;
        pile->collisions++;
        if (scene_is_periodic(pile->scene)) {
            pile->balls[b->ball].push += dot(impact.second_kick, apart) / b->inverse_mass;
        }
        if (lesser(a->damping, b->damping) >= MOST_DAMPING) {
            // The next step must leave this approach to the contacts, or it would end as this one.
            double size = pair_size(pile, a, b);
            double room = dead_room(pile, size, positive_part(a->radius + b->radius - norm(apart)));
            double jolt_step =
                0.5 * lesser(room / norm(relative), pile->now > 0 ? INFINITY : pile->control.step);
            pile->control.jolt_step = lesser(pile->control.jolt_step, jolt_step);
            pile->is_overrun = true;
        }
    }
    start_flight(pile, a);
    start_flight(pile, b);
}

bool take_next_event(pile *pile, carom_error *error) {
    due_event due = dequeue(pile);
    particle *a = &pile->particles[due.a];
    particle *b = &pile->particles[due.b];
    if (a->stamp + b->stamp != due.stamps) {
        return true;
    }
    pile->now = due.time;
    if (a != b) {
        collide(pile, a->ball < b->ball ? a : b, a->ball < b->ball ? b : a);
        look_ahead(pile, due.b);
    } else if (!finish_flight(pile, a, error)) {
        return false;
    }
    look_ahead(pile, due.a);
    return true;
}
