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

// With the image of the first ball that is `shift` away from it.
static ALWAYS_INLINE void foresee_with_image(pile *pile, const pair *pair, vec2 shift) {
    const particle *a = &pile->particles[pair->ends[0]];
    const particle *b = &pile->particles[pair->ends[1]];
    double now = pile->now;
    double limit = pile->control.step - now;
    vec2 apart = add(sub(position_at(a, now), position_at(b, now)), shift);
    vec2 velocity = sub(velocity_at(a, now), velocity_at(b, now));
    vec2 accel = sub(a->accel, b->accel);
    double reach = a->radius + b->radius;
    // Most pairs stay on either side of the line that parts them now.
    double closing = limit * (0.5 * limit * greater(-dot(apart, accel), 0) - dot(apart, velocity));
    if ((closing <= 0 && dot(apart, velocity) >= 0) |
        (dot(apart, apart) - reach * reach > 2 * greater(closing, 0))) {
        return;
    }
    limit = lesser(limit, lesser(a->until, b->until) - now);
    double time = meeting_time(apart, velocity, accel, reach, limit);
    if (isinf(time) || a->is_out || b->is_out) {
        return;
    }
    vec2 normal = unit(parabola_at(apart, velocity, accel, time));
    double approach = -dot(normal, add_times(velocity, time, accel));
    if (approach > 0 && !is_left_to_contacts(pile, pair, normal, approach, pair_size(pile, a, b))) {
        enqueue(pile, a, b, now + time);
    }
}

static ALWAYS_INLINE void foresee_collision(pile *pile, const pair *pair) {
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

// For a particle that has begun a new flight.
static void look_ahead(pile *pile, int index) {
    foresee_flight_end(pile, &pile->particles[index]);
    for (int link = pile->particles[index].first_pair; link >= 0;) {
        const pair *pair = &pile->pairs.items[link];
        foresee_collision(pile, pair);
        link = pair->next[pair->ends[1] == index];
    }
}

// The passes have seen to the contacts, until one of their balls changes course.
void foresee_collisions(pile *pile) {
    for (int s = 0; s <= pile->strip_count; s++) {
        const index_list *live = &pile->strips[s].live;
        for (size_t i = 0; i < live->count; i++) {
            const pair *pair = &pile->pairs.items[live->items[i]];
            if (!pair->is_contact) {
                foresee_collision(pile, pair);
            }
        }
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
        if (lesser(a->damping, b->damping) >= MOST_DAMPING) {
            double jolt_step = CONTACT_JOLT * pair_size(pile, a, b) / norm(relative);
            pile->control.sinking_step = lesser(pile->control.sinking_step, jolt_step);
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
