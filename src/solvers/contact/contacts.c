// The lasting contacts of a step. Each starts with the force that it had in the step before.
#include "physics/wall_potential.h"
#include "solvers/contact/pile.h"

#define SAME_SUPPORT 0.99 // the cosine between two normals
#define ALONG_WALL 0.01   // the sine between a row and a wall

static void clear_particles(pile *pile) {
    double half_step = 0.5 * pile->control.step;
    pile->rough_kicks[pile->count] = (rough_kick){0};
    for (int i = 0; i < pile->count; i++) {
        particle *particle = &pile->particles[i];
        if (!particle->is_asleep) {
            vec2 accel =
                is_softly_in_wall(pile, particle) ? particle->accel : field_at(pile, particle);
            pile->drifts[i] = add_times(particle->velocity, half_step, accel);
            pile->rough_kicks[i] = (rough_kick){0};
            pile->batch_of[i] = -1;
            pile->parents[i] = i;
            particle->has_contact = false;
        }
    }
}

// Here and below, each pair is written to every list and counted in one, which needs no branch.
static void sort_by_gap(pile *pile) {
    size_t pressed = 0;
    size_t close = 0;
    for (size_t i = 0; i < pile->live.count; i++) {
        int link = pile->live.items[i];
        const particle *a = &pile->particles[pile->pairs.items[link].ends[0]];
        const particle *b = &pile->particles[pile->pairs.items[link].ends[1]];
        vec2 apart = separation(pile, a->position, b->position);
        double square = dot(apart, apart);
        double size = pair_size(pile, a, b);
        double inner = a->radius + b->radius - CONTACT_NOISE * size;
        double outer = a->radius + b->radius + CONTACT_REACH * size;
        int is_near = (square < outer * outer) & (square > 0) &
                      !(a->is_asleep | b->is_asleep | a->is_out | b->is_out);
        int overlaps = square < inner * inner;
        pile->pressed.items[pressed] = pile->close.items[close] = link;
        pile->parted.items[i - pressed - close] = link;
        pressed += is_near & overlaps;
        close += is_near & !overlaps;
    }
    pile->pressed.count = pressed;
    pile->close.count = close;
    pile->parted.count = pile->live.count - pressed - close;
}

static vec2 relative_mean_velocity(const particle *a, const particle *b) {
    return sub(add(a->velocity, a->lift), add(b->velocity, b->lift));
}

// Balls that overlap have been left to the contacts already. Others must be about to be.
static void sort_close_pairs(pile *pile) {
    for (size_t i = 0; i < pile->close.count; i++) {
        int link = pile->close.items[i];
        const pair *pair = &pile->pairs.items[link];
        const particle *a = &pile->particles[pair->ends[0]];
        const particle *b = &pile->particles[pair->ends[1]];
        vec2 apart = separation(pile, a->position, b->position);
        vec2 normal = times(1 / norm(apart), apart);
        int lasts =
            is_left_to_contacts(pile, pair, normal, 0, -dot(normal, relative_mean_velocity(a, b)));
        pile->pressed.items[pile->pressed.count] = pile->parted.items[pile->parted.count] = link;
        pile->pressed.count += lasts;
        pile->parted.count += !lasts;
    }
    for (size_t i = 0; i < pile->parted.count; i++) {
        pair *pair = &pile->pairs.items[pile->parted.items[i]];
        pair->force = pair->load = 0;
    }
}

typedef struct batch_place {
    contact_batch *batch; // NULL if memory ran out
    batch_notes *notes;
    int lane;
} batch_place;

static batch_place open_batch(pile *pile) {
    if (!list_reserve(pile->batches, 1) || !list_reserve(pile->batch_notes, 1)) {
        pile->is_short_of_memory = true;
        return (batch_place){0};
    }
    int spare = pile->count;
    batch_place place = {&pile->batches.items[pile->batches.count++],
                         &pile->batch_notes.items[pile->batch_notes.count++], 0};
    contact_batch *batch = place.batch;
    batch_notes *notes = place.notes;
    for (int lane = 0; lane < BATCH_SIZE; lane++) {
        batch->a[lane] = batch->b[lane] = spare;
    }
    batch->normal.low = batch->normal.high = batch->a_share = batch->b_share = quad_of(0);
    batch->give = batch->push = quad_of(0);
    batch->most = quad_of(INFINITY);
    notes->depth = notes->rate = notes->slip = notes->bend = notes->load = quad_of(0);
    notes->size = quad_of(1);
    return place;
}

// For a contact between two particles, after the place of the one before, if it has a batch.
static ALWAYS_INLINE batch_place next_place(pile *pile, batch_place last, int a, int b, int link) {
    int *batch_of = pile->batch_of;
    int open = (int)pile->batches.count - 1;
    batch_of[pile->count] = -1;
    batch_place place = {last.batch, last.notes, last.lane + 1};
    if (!last.batch | (place.lane == BATCH_SIZE) | (batch_of[a] == open) | (batch_of[b] == open)) {
        place = open_batch(pile);
        open++;
    }
    if (place.batch) {
        batch_of[a] = batch_of[b] = open;
        place.batch->a[place.lane] = a;
        place.batch->b[place.lane] = b;
        place.notes->link[place.lane] = link;
        place.notes->count = place.lane + 1;
    }
    return place;
}

static bool lies_along_wall(const pile *pile, const particle *particle, vec2 direction) {
    const particle_notes *notes = &pile->notes[particle->ball];
    bool is_along = false;
    for (int i = 0; i < notes->support_count; i++) {
        is_along |= fabs(dot(notes->support_normals[i], direction)) < ALONG_WALL;
    }
    return is_along;
}

// A row that lies along a wall is perfectly straight, and could bear any force without buckling as
// a real one does. So where two of its balls are pressed deep, their normal leans to one side.
static vec2 tilted(vec2 normal, double depth, int side) {
    double tilt = MOST_TILT * lesser(depth / BUCKLING_OVERLAP - 1, 1);
    return unit(add_times(normal, side % 2 ? tilt : -tilt, left_of(normal)));
}

static void add_pair_contacts(pile *pile) {
    double per_size = 1 / pile->size;
    double per_unit = 1 / speed_unit(pile);
    double push_scale = kick_time(pile) * per_unit;
    double bend_scale = 0.5 * pile->control.step * per_unit;
    float compliance = (float)pile->control.compliance;
    batch_place place = {0};
    for (size_t i = 0; i < pile->pressed.count; i++) {
        int link = pile->pressed.items[i];
        const pair *pair = &pile->pairs.items[link];
        int ends[2] = {pair->ends[0], pair->ends[1]};
        place = next_place(pile, place, ends[0], ends[1], link);
        if (!place.batch) {
            return;
        }
        particle *a = &pile->particles[ends[0]];
        particle *b = &pile->particles[ends[1]];
        vec2 apart = separation(pile, a->position, b->position);
        double distance = norm(apart);
        double per_distance = 1 / distance;
        vec2 normal = times(per_distance, apart);
        double depth = a->radius + b->radius - distance;
        double size = pair_size(pile, a, b);
        if ((a->is_on_wall & b->is_on_wall & (depth > BUCKLING_OVERLAP * size)) &&
            lies_along_wall(pile, a, normal) && lies_along_wall(pile, b, normal)) {
            normal = tilted(normal, depth / size, a->ball + b->ball);
        }
        vec2 drift = times(per_unit, sub(pile->drifts[ends[0]], pile->drifts[ends[1]]));
        double slip = cross(normal, relative_mean_velocity(a, b));
        double mass = 1 / (a->inverse_mass + b->inverse_mass);
        int lane = place.lane;
        set_normal(place.batch, lane, normal);
        place.batch->a_share[lane] = (float)(mass * a->inverse_mass);
        place.batch->b_share[lane] = (float)(-mass * b->inverse_mass);
        place.batch->give[lane] = compliance;
        place.batch->push[lane] = (float)(pair->force * push_scale);
        place.notes->mass[lane] = mass;
        place.notes->depth[lane] = (float)(depth * per_size);
        place.notes->size[lane] = (float)(size * per_size);
        place.notes->rate[lane] = (float)dot(normal, drift);
        place.notes->slip[lane] = (float)cross(normal, drift);
        place.notes->bend[lane] = (float)(slip * slip * per_distance * bend_scale);
        place.notes->load[lane] = pair->load;
        a->has_contact = b->has_contact = true;
        int joins = (pair->force > 0) | (depth > 0);
        join_islands(pile->parents, ends[0], ends[joins]);
    }
}

// The nearest walls that a particle faces within reach.
typedef struct wall_survey {
    const pile *pile;
    const particle *particle;
    double reach;
    int count;
    int walls[SUPPORTING_WALLS];
    touch touches[SUPPORTING_WALLS];
} wall_survey;

static touch touch_with(const wall *wall, const pose *poses, vec2 x, double radius) {
    return wall->body == STILL_BODY ? wall_touch(wall, x, 1, radius)
                                    : wall_touch_posed(wall, &poses[wall->body], x, radius);
}

static void keep_if_near(wall_survey *survey, int index, touch touch) {
    int place = survey->count;
    if (place < SUPPORTING_WALLS) {
        survey->count++;
    } else {
        place = 0;
        for (int i = 1; i < SUPPORTING_WALLS; i++) {
            place = survey->touches[i].gap > survey->touches[place].gap ? i : place;
        }
        if (touch.gap > survey->touches[place].gap) {
            return;
        }
    }
    survey->walls[place] = index;
    survey->touches[place] = touch;
}

static bool holds(const pile *pile, const particle *particle, const wall *wall) {
    const surface *surface = surface_of(pile->scene, wall);
    return surface_holds(surface) && !passes_surface(pile->balls[particle->ball].surfaces, wall) &&
           !gate_is_open(surface, pile->start.high, particle->position,
                         add(particle->velocity, particle->lift));
}

static void survey_wall(void *context, int index) {
    wall_survey *survey = context;
    const pile *pile = survey->pile;
    const particle *particle = survey->particle;
    const wall *wall = &pile->scene->world->walls[index];
    double tolerance = pile->scene->world->length_tolerance;
    touch touch = touch_with(wall, pile->poses, particle->position, particle->radius);
    bool acts_in_flight = wall->region >= 0 && is_softly_in_wall(pile, particle);
    double least = acts_in_flight ? tolerance : -particle->radius - tolerance;
    if (touch.gap > survey->reach || touch.gap < least ||
        (wall->surface && !holds(pile, particle, wall))) {
        return;
    }
    double excess = wall->body == STILL_BODY
                        ? wall_excess(wall, particle->position, 1)
                        : wall_excess_posed(wall, &pile->poses[wall->body], particle->position);
    if (excess > tolerance) {
        return;
    }
    keep_if_near(survey, index, touch);
}

// The speed along the normal that ends the step just off the wall. The margin is for the wall's
// curve and motion, which are only foreseen, and for a path that bulges towards it.
static double speed_to_stay_off(const pile *pile, const particle *particle, const wall *wall,
                                touch touch) {
    const world *world = pile->scene->world;
    double step = pile->control.step;
    double margin = 0.1 * CONTACT_NOISE * size_of(pile, particle) + world->length_tolerance +
                    greater(dot(touch.normal, field_at(pile, particle)), 0) * step * step / 7;
    double bend = 0;
    if (wall->body != STILL_BODY || wall_curvature(wall, particle->position) < 0) {
        vec2 mean = add(particle->velocity, particle->lift);
        vec2 move = times(step, add_times(mean, 0.5, gain_in_step(pile, particle)));
        double end_gap = touch_with(wall, pile->poses + world->body_count,
                                    add(particle->position, move), particle->radius)
                             .gap;
        bend = touch.gap + dot(touch.normal, move) - touch.speed * step - end_gap;
    }
    return touch.speed + (margin + 0.3 * fabs(bend) + bend - touch.gap) / step;
}

// A ball that is about to bounce is not slowed first, but it cannot be pushed on any faster.
static wall_contact contact_with(const pile *pile, int index, const wall *wall, touch touch,
                                 double force) {
    const particle *particle = &pile->particles[index];
    double target = speed_to_stay_off(pile, particle, wall, touch);
    double approach = touch.speed - dot(touch.normal, add(particle->velocity, particle->lift));
    double pull = force * pile->control.step - dot(touch.normal, gain_in_step(pile, particle));
    // The balls that it bears on would send it back to the wall.
    pull += particle->island >= 0 ? 2 * particle->grip * pile->scene->speed : 0;
    if (approach * pile->control.step > CONTACT_NOISE * pile->size &&
        !is_pressed_shut(approach, surface_of(pile->scene, wall)->restitution, pull)) {
        target = lesser(target, touch.speed - approach - greater(pull, 0));
        force = 0;
    }
    double strength =
        wall->region < 0
            ? INFINITY
            : wall_strength(
                  pile->scene->world->regions[wall->region].stiffness,
                  region_exponent(pile->scene->world, &pile->scene->world->regions[wall->region]));
    strength *= particle->inverse_mass;
    return (wall_contact){.normal = touch.normal,
                          .lack = target - dot(touch.normal, pile->drifts[index]),
                          .push = lesser(force, strength) * kick_time(pile),
                          .most = strength * kick_time(pile),
                          .speed = touch.speed,
                          .mass = 1 / particle->inverse_mass,
                          .particle = index};
}

// Forces are known by their direction, so that one outlasts a slide from one piece of a wall to the
// next. Each is handed on only once.
static double take_last_force(particle_notes *notes, vec2 normal) {
    double force = 0;
    for (int i = 0; i < notes->support_count; i++) {
        if (dot(notes->support_normals[i], normal) > SAME_SUPPORT) {
            force += notes->support_forces[i];
            notes->support_forces[i] = 0;
        }
    }
    return force;
}

static void add_wall_contacts(pile *pile, int index) {
    particle *particle = &pile->particles[index];
    particle_notes *notes = &pile->notes[particle->ball];
    wall_survey survey; // clearing its lists would cost as much as filling them
    survey.pile = pile;
    survey.particle = particle;
    survey.reach = CONTACT_REACH * size_of(pile, particle);
    survey.count = 0;
    visit_near_walls(pile, particle, survey.reach, survey_wall, &survey);
    for (int place = 0; place < survey.count; place++) {
        const wall *wall = &pile->scene->world->walls[survey.walls[place]];
        double force =
            particle->is_on_wall ? take_last_force(notes, survey.touches[place].normal) : 0;
        wall_contact *made = &pile->wall_contacts.items[pile->wall_contacts.count++];
        *made = contact_with(pile, index, wall, survey.touches[place], force);
        made->place = place;
    }
    notes->support_count = survey.count;
    for (int place = 0; place < survey.count; place++) {
        notes->support_walls[place] = survey.walls[place];
        notes->support_normals[place] = survey.touches[place].normal;
    }
    particle->is_on_wall = survey.count > 0;
}

// Also lists the particles that have contacts.
static void find_wall_contacts(pile *pile) {
    for (int i = 0; i < pile->count; i++) {
        particle *particle = &pile->particles[i];
        if (!particle->has_contact) {
            particle->is_on_wall &= particle->is_asleep;
            continue;
        }
        pile->touching.items[pile->touching.count++] = i;
        if (particle->clearance > CONTACT_REACH * size_of(pile, particle)) {
            particle->is_on_wall = false;
        } else if (list_reserve(pile->wall_contacts, SUPPORTING_WALLS)) {
            add_wall_contacts(pile, i);
        } else {
            pile->is_short_of_memory = true;
        }
    }
}

static void batch_wall_contacts(pile *pile) {
    double per_unit = 1 / speed_unit(pile);
    batch_place place = {0};
    for (size_t i = 0; i < pile->wall_contacts.count; i++) {
        const wall_contact *contact = &pile->wall_contacts.items[i];
        place = next_place(pile, place, contact->particle, pile->count, (int)i);
        if (!place.batch) {
            return;
        }
        int lane = place.lane;
        set_normal(place.batch, lane, contact->normal);
        place.batch->a_share[lane] = 1;
        place.batch->most[lane] = (float)(contact->most * per_unit);
        place.batch->push[lane] = (float)(contact->push * per_unit);
        place.notes->mass[lane] = contact->mass;
        place.notes->rate[lane] = (float)(-contact->lack * per_unit);
    }
}

void find_contacts(pile *pile) {
    pile->pressed.count = pile->close.count = pile->parted.count = pile->touching.count = 0;
    pile->batches.count = pile->batch_notes.count = pile->pair_batches = 0;
    pile->wall_contacts.count = 0;
    size_t most = pile->live.count;
    if (!list_reserve(pile->pressed, most) || !list_reserve(pile->close, most) ||
        !list_reserve(pile->parted, most) || !list_reserve(pile->touching, (size_t)pile->count)) {
        pile->is_short_of_memory = true;
        return;
    }
    clear_particles(pile);
    sort_by_gap(pile);
    sort_close_pairs(pile);
    add_pair_contacts(pile);
    pile->pair_batches = pile->batches.count;
    find_wall_contacts(pile);
    batch_wall_contacts(pile);
}
