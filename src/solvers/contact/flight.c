// A particle's flight among the walls. Each wall is met at the first time that the path reaches it.
#include "physics/laws.h"
#include "solvers/contact/soft_walls.h"

#define RATTLE 0.05 // radii; a particle that stays within this is getting nowhere

static void note_near_wall(void *context, int wall) {
    particle_notes *notes = context;
    if (notes->near_count < NEAR_WALLS) {
        notes->near[notes->near_count] = wall;
    }
    notes->near_count++;
}

double near_range(const pile *pile, const particle *particle) {
    const particle_notes *notes = &pile->notes[particle->notes];
    return notes->range - pile->barriers.odometer - norm(sub(particle->position, notes->center));
}

void visit_near_walls(const pile *pile, const particle *particle, double travel,
                      wall_visitor *visit, void *context) {
    const barriers *barriers = &pile->barriers;
    particle_notes *notes = &pile->notes[particle->notes];
    double wall_travel = barriers->speed * pile->pace.step;
    double rim = rim_of(pile, particle) + wall_travel;
    if (near_range(pile, particle) <= travel) {
        double range = 2 * (travel + size_of(pile, particle));
        notes->center = particle->position;
        notes->range = range + barriers->odometer;
        notes->near_count = 0;
        barriers_search(barriers, particle->position, rim + range, note_near_wall, notes);
    }
    if (notes->near_count > NEAR_WALLS) {
        notes->center = particle->position;
        notes->range = travel + barriers->odometer;
        barriers_search(barriers, particle->position, rim + travel, visit, context);
        return;
    }
    for (int i = 0; i < notes->near_count; i++) {
        visit(context, notes->near[i]);
    }
}

typedef struct lookout {
    const pile *pile;
    const particle *particle;
    leg leg;
    double closing; // how much nearer the leg can bring a wall
    double clearance;
    double time;       // of the first meeting or crossing
    const wall *wall;  // the mirror that it meets then, or NULL
    const wall *soft;  // a soft wall that may end the leg, or NULL
    double rate;       // towards that one, if the time is 0
    double crush_time; // when a round room becomes too small for the ball
} lookout;

static bool rests_on(const pile *pile, const particle *particle, int wall) {
    const particle_notes *notes = &pile->notes[particle->notes];
    if (particle->is_on_wall && notes->resting_count == RESTING_WALLS) {
        return true; // a finely divided wall, of which it touches more pieces than it can list
    }
    return resting_place(pile, particle, wall) >= 0;
}

static void look_at_mirror(lookout *look, int index) {
    const barriers *barriers = &look->pile->barriers;
    const particle *particle = look->particle;
    const wall *wall = &barriers->world->walls[index];
    double radius =
        rim_of(look->pile, particle) * (1 - WALL_GIVE * rests_on(look->pile, particle, index));
    double distance = barriers_view(barriers, wall, particle->clock, particle->position).distance;
    double room = distance < -look->closing - barriers->world->length_tolerance ? -distance
                                                                                : distance - radius;
    look->clearance = lesser(look->clearance, room);
    bool is_hollow = wall_is_hollow(wall);
    if (room > look->closing ||
        (is_hollow && wall->cos_half > -1 &&
         wall->radius * barriers_placement(barriers, wall->body, particle->clock).scale < radius)) {
        return; // out of reach, or a hollow that the ball cannot enter
    }
    path flight = {particle->position, particle->velocity, look->leg.accel, radius, 0};
    path path = path_on_body(barriers, wall->body, &flight, particle->clock, look->leg.duration);
    if (is_hollow && wall->cos_half <= -1 && path.growth > 0) {
        look->crush_time = greater(wall->radius - path.radius, 0) / path.growth;
    }
    double time = meeting_time(barriers, wall, &path, look->leg.duration);
    // Of several walls that it touches already, it meets first the one that it approaches fastest.
    double rate = time == 0 ? dot(view_in_body(wall, path.start).normal, path.velocity) : 0;
    if (time < look->time || (time == 0 && rate < look->rate)) {
        look->time = time;
        look->rate = rate;
        look->wall = wall;
    }
}

static void look_at_wall(void *context, int index) {
    lookout *look = context;
    const particle *particle = look->particle;
    const region *region = region_of(&look->pile->barriers, index);
    if (!region) {
        look_at_mirror(look, index);
        return;
    }
    path flight = {particle->position, particle->velocity, look->leg.accel, particle->radius, 0};
    double time = time_to_cross(look->pile, particle, region, &flight, look->leg.duration,
                                look->closing, &look->clearance);
    if (time < look->time) {
        look->time = time;
        look->wall = NULL;
        look->soft = wall_of(&look->pile->barriers, region, 0);
    }
}

// `time` is INFINITY only if the particle flies on undisturbed for the whole duration.
static lookout look_ahead(const pile *pile, strip *strip, const particle *particle,
                          double duration) {
    lookout look = {.pile = pile,
                    .particle = particle,
                    .leg = {.duration = duration, .accel = pile->scene->gravity},
                    .time = INFINITY,
                    .crush_time = INFINITY};
    if (strip->scales) {
        look.leg = plan_leg(pile, strip->scales, particle, duration);
        look.soft = look.leg.pusher;
        if (look.leg.firm_wall) {
            look.time = 0;
            look.wall = look.leg.firm_wall;
            look.leg = (leg){.accel = pile->scene->gravity};
            return look;
        }
    }
    double push = taxicab(sub(look.leg.accel, pile->scene->gravity));
    double travel = travel_in(pile, particle, look.leg.duration) +
                    0.5 * push * look.leg.duration * look.leg.duration;
    look.closing = travel + look.leg.duration * pile->barriers.speed;
    if (look.leg.duration > (pile->barriers.move ? moment_of(pile) : 0)) {
        look.clearance = INFINITY;
        visit_near_walls(pile, particle, travel, look_at_wall, &look);
        look.clearance = look.leg.pushes ? 0 : lesser(look.clearance, near_range(pile, particle));
    }
    if (look.leg.duration < lesser(look.time, duration)) {
        look.time = greater(look.leg.duration, moment_of(pile));
        look.wall = NULL;
    }
    return look;
}

// Changes the velocity along a wall's normal, and books the wall's work.
static void push_off(pile *pile, strip *strip, particle *particle, vec2 normal, vec2 wall_velocity,
                     double change) {
    pile->notes[particle->notes].step_work +=
        change / particle->inverse_mass * dot(normal, wall_velocity);
    change_velocity(pile, strip, particle, change, normal);
}

// A rebound too weak to last out the step becomes the hop that just does.
static void bounce(pile *pile, strip *strip, particle *particle, const lookout *look,
                   double restitution) {
    const barriers *barriers = &pile->barriers;
    const wall *wall = look->wall;
    vec2 normal = barriers_view(barriers, wall, particle->clock, particle->position).normal;
    vec2 wall_velocity = barriers_velocity(barriers, wall, particle->clock, particle->position);
    double rate = dot(normal, sub(particle->velocity, wall_velocity));
    double left = greater(pile->pace.step - particle->clock, moment_of(pile));
    path flight = {particle->position, particle->velocity, look->leg.accel, rim_of(pile, particle),
                   0};
    path path = path_on_body(barriers, wall->body, &flight, particle->clock, left);
    double hop = hop_speed(wall, &path, left) *
                 barriers_placement(barriers, wall->body, particle->clock).scale;
    hop = 1.001 * greater(hop, 0) + 1e-12 * size_of(pile, particle) / pile->pace.step;
    push_off(pile, strip, particle, normal, wall_velocity,
             greater(rebound(rate, restitution), hop));
    if (rate < -pile->pace.rest_speed) {
        record_event(strip, BOUNCE, particle->clock);
        for (int i = 0; wall->region >= 0 && i < 2; i++) {
            record_event(strip, CROSSING, particle->clock);
        }
    }
}

typedef struct squeeze {
    const barriers *barriers;
    const particle *before, *after;
    bool is_crushed;
} squeeze;

static void check_squeeze(void *context, int index) {
    squeeze *check = context;
    const barriers *barriers = check->barriers;
    const particle *after = check->after;
    const wall *wall = &barriers->world->walls[index];
    double distance = barriers_view(barriers, wall, after->clock, after->position).distance;
    check->is_crushed |=
        wall->region < 0 &&
        distance < (1 - CRUSH_DEPTH) * after->radius - barriers->world->length_tolerance &&
        barriers_face(barriers, wall, check->before->clock, check->before->position);
}

// A particle that is wedged in goes along with the wall that it met last. If that takes it into
// a mirror, it is crushed. To press it into a soft wall takes work.
static void carry(pile *pile, strip *strip, particle *wedged, const wall *wall, double until) {
    const barriers *barriers = &pile->barriers;
    record_turn(pile, strip, wedged, wedged->velocity);
    const particle before = *wedged;
    placement from = barriers_placement(barriers, wall->body, before.clock);
    placement to = barriers_placement(barriers, wall->body, until);
    wedged->position = placed(&to, unplaced(&from, before.position));
    wedged->clock = until;
    wedged->clearance = 0;
    vec2 wall_velocity = barriers_velocity(barriers, wall, until, wedged->position);
    particle_notes *notes = &pile->notes[wedged->notes];
    notes->is_wedged = wall->region >= 0;
    if (notes->is_wedged && until > before.clock) {
        wall_velocity = times(1 / (until - before.clock), sub(wedged->position, before.position));
    }
    if (strip->scales && barriers->move) {
        notes->step_work += wall_potential(pile, strip->scales, wedged) -
                            wall_potential(pile, strip->scales, &before);
        record_turn(pile, strip, wedged, wedged->velocity);
    }
    vec2 slip = sub(wall_velocity, wedged->velocity);
    if (dot(slip, slip) > 0) {
        push_off(pile, strip, wedged, unit(slip), wall_velocity, norm(slip));
    }
    squeeze check = {barriers, &before, wedged, false};
    visit_near_walls(pile, wedged, norm(sub(wedged->position, before.position)), check_squeeze,
                     &check);
    if (check.is_crushed && barriers->move) {
        note_crush(strip, wedged, before.clock);
    }
}

// Flies on to what it has seen ahead, or else to `until`, and bounces if that is a mirror.
static void take_leg(pile *pile, strip *strip, particle *particle, const lookout *look,
                     double until, double restitution) {
    double end = lesser(particle->clock + look->time, until);
    if (strip->scales) {
        fly_leg(pile, strip, particle, &look->leg, end);
    } else {
        coast(particle, look->leg.accel, end);
    }
    if (look->wall) {
        bounce(pile, strip, particle, look, restitution);
    }
}

double time_to_wall(const pile *pile, strip *strip, const particle *particle, double limit) {
    return look_ahead(pile, strip, particle, limit).time;
}

bool fly_to_wall(pile *pile, strip *strip, particle *particle, double until) {
    lookout look = look_ahead(pile, strip, particle, until - particle->clock);
    bool arrives = isfinite(look.time);
    if (arrives) {
        take_leg(pile, strip, particle, &look, until, pile->scene->wall_restitution);
    }
    particle->clearance = arrives ? 0 : look.clearance;
    return arrives;
}

// The legs of a flight that have ended at soft walls.
typedef struct rattle {
    int legs, legs_here;
    vec2 here;
} rattle;

// Between soft walls that oppose each other a particle may shiver ever faster and get nowhere.
static bool rattles_in_vain(const pile *pile, const particle *particle, rattle *rattle) {
    enum { MOST_LEGS = 200000, MOST_HERE = 10000, MOST_IF_WEDGED = 100 };
    particle_notes *notes = &pile->notes[particle->notes];
    if (norm(sub(particle->position, rattle->here)) > RATTLE * size_of(pile, particle)) {
        rattle->here = particle->position;
        rattle->legs_here = 0;
        notes->is_wedged = false;
    }
    return ++rattle->legs == MOST_LEGS ||
           ++rattle->legs_here == (notes->is_wedged ? MOST_IF_WEDGED : MOST_HERE);
}

void fly_among_walls(pile *pile, strip *strip, particle *particle, double until) {
    enum { LIVELY_STALLS = 16, MOST_STALLS = 64, MOST_BOUNCES = 10000 };
    rattle rattle = {.here = particle->position};
    for (int bounces = 0, stalls = 0;;) {
        lookout look = look_ahead(pile, strip, particle, until - particle->clock);
        if (look.crush_time <= look.leg.duration) {
            note_crush(strip, particle, particle->clock + look.crush_time);
        }
        bool is_stalled = look.wall && look.wall->region < 0 && look.time < 1e3 * moment_of(pile);
        stalls = is_stalled ? stalls + 1 : 0;
        take_leg(pile, strip, particle, &look, until,
                 stalls < LIVELY_STALLS ? pile->scene->wall_restitution : 0);
        if (!look.wall && particle->clock == until) {
            particle->clearance = look.clearance - look.closing;
            if (strip->scales) {
                pile->notes[particle->notes].is_wedged = false;
            }
            return;
        }
        if (!look.wall && look.soft && rattles_in_vain(pile, particle, &rattle)) {
            carry(pile, strip, particle, look.soft, until);
            return;
        }
        if (look.wall && (++bounces == MOST_BOUNCES || stalls == MOST_STALLS)) {
            carry(pile, strip, particle, look.wall, until);
            return;
        }
    }
}
