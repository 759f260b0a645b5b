// The lasting contacts of a step. Each starts with the force that it had in the step before.
#include "physics/wall_potential.h"
#include "solvers/contact/pile.h"

#include <string.h>

#define SAME_SUPPORT 0.99 // the cosine between two normals

// Notes the pairs that are within reach, and returns their number.
static size_t find_near_pairs(pile *pile) {
    size_t count = 0;
    for (size_t i = 0; i < pile->live.count; i++) {
        pair *pair = &pile->pairs.items[pile->live.items[i]];
        const particle *a = &pile->particles[pair->ends[0]];
        const particle *b = &pile->particles[pair->ends[1]];
        vec2 apart = separation(pile, a->position, b->position);
        double size = pair_size(pile, a, b);
        double touching = a->radius + b->radius + CONTACT_REACH * size;
        double square = dot(apart, apart);
        int is_near = (square < touching * touching) & (square > 0) &
                      !(a->is_asleep | b->is_asleep | a->is_out | b->is_out);
        pile->contacts[count].normal = apart;
        pile->contact_notes[count].pair = pile->live.items[i];
        pile->parted.items[i - count] = pile->live.items[i];
        count += is_near;
        pair->is_contact = is_near;
        pair->force *= is_near;
        pair->load *= (float)is_near;
    }
    pile->parted.count = pile->live.count - count;
    return count;
}

// Balls that overlap have been left to the contacts already. Others must be about to be.
static void find_pair_contacts(pile *pile) {
    pile->contact_count = pile->parted.count = 0;
    if (!list_reserve(pile->parted, pile->live.count) ||
        !array_reserve(pile->contacts, pile->contact_capacity, pile->live.count) ||
        !array_reserve(pile->contact_notes, pile->notes_capacity, pile->live.count)) {
        pile->is_short_of_memory = true;
        return;
    }
    double time = kick_time(pile);
    double half_step = 0.5 * pile->control.step;
    size_t near_count = find_near_pairs(pile);
    size_t count = 0;
    for (size_t i = 0; i < near_count; i++) {
        int link = pile->contact_notes[i].pair;
        pair *pair = &pile->pairs.items[link];
        particle *a = &pile->particles[pair->ends[0]];
        particle *b = &pile->particles[pair->ends[1]];
        double distance = norm(pile->contacts[i].normal);
        double per_distance = 1 / distance;
        vec2 normal = times(per_distance, pile->contacts[i].normal);
        double size = pair_size(pile, a, b);
        double depth = a->radius + b->radius - distance;
        vec2 velocity = sub(add(a->velocity, a->lift), add(b->velocity, b->lift));
        int is_lasting = (depth > CONTACT_NOISE * size) +
                         is_left_to_contacts(pile, pair, normal, 0, -dot(normal, velocity));
        if (!is_lasting) {
            pair->is_contact = false;
            pair->force = pair->load = 0;
            pile->parted.items[pile->parted.count++] = link;
            continue;
        }
        double mass = 1 / (a->inverse_mass + b->inverse_mass);
        double slip = cross(normal, velocity);
        pair_contact contact = {
            normal, mass * a->inverse_mass, mass * b->inverse_mass, 0,
            0,      pair->force * time,     pair->ends[0],          pair->ends[1]};
        pile->contacts[count] = contact;
        pile->contact_notes[count++] = (contact_notes){
            mass, depth, size, slip * slip * half_step * per_distance, 0, 0, link, 0, pair->load};
        pile->kicks[contact.a] =
            add_times(pile->kicks[contact.a], contact.push * contact.a_share, normal);
        pile->kicks[contact.b] =
            add_times(pile->kicks[contact.b], -contact.push * contact.b_share, normal);
        a->has_contact = b->has_contact = true;
    }
    pile->contact_count = count;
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
    // A perfectly straight row could not buckle between closing walls, as any real one does.
    // A ball takes an easy step to get that far off, or a short step would fling it.
    double rough = pile->walls_move * ROUGHNESS * particle->radius * (particle->ball % 7) / 6;
    margin += rough - positive_part(rough - positive_part(touch.gap)) *
                          (1 - step / pile->control.easy_step);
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
                          .target = target,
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
        pile->kicks[index] = add_times(pile->kicks[index], made->push, made->normal);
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
    pile->wall_contacts.count = pile->touching.count = 0;
    if (!list_reserve(pile->touching, (size_t)pile->count)) {
        pile->is_short_of_memory = true;
        return;
    }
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

void find_contacts(pile *pile) {
    memset(pile->kicks, 0, (size_t)pile->count * sizeof *pile->kicks);
    find_pair_contacts(pile);
    find_wall_contacts(pile);
}
