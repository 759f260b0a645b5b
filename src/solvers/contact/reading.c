#include "solvers/contact/reading.h"

#include "solvers/contact/soft_walls.h"

piece piece_at(const pile *pile, int ball, double into) {
    const particle *particle = &pile->particles[pile->particle_of[ball]];
    const particle_notes *notes = &pile->notes[particle->notes];
    vec2 velocity = shown_velocity(particle);
    turn end = {.time = is_at_rest(pile) ? INFINITY : pile->pace.step,
                .position = particle->position,
                .before = velocity,
                .after = velocity,
                .work = notes->step_work,
                .previous = particle->last_turn};
    turn start = end;
    while (start.time > into) {
        end = start;
        start =
            end.previous.strip < 0
                ? (turn){.position = particle->start_position, .after = particle->start_velocity}
                : pile->strips[end.previous.strip].turns.items[end.previous.place];
    }
    // A bounce does its work at once, and after the piece that leads up to it.
    double end_work = same_point(end.before, end.after) ? end.work : start.work;
    return (piece){start.time,   end.time,   start.position,           start.after,
                   end.position, end.before, notes->work + start.work, notes->work + end_work};
}

// A chord may cut into a wall that accelerates under a resting point.
static vec2 kept_clear(const pile *pile, int ball, double into, vec2 position) {
    const particle *particle = &pile->particles[pile->particle_of[ball]];
    const particle_notes *notes = &pile->notes[particle->notes];
    if (particle->radius > 0 || !pile->barriers.move || !particle->is_on_wall || into <= 0 ||
        into >= pile->pace.step) {
        return position;
    }
    for (int i = 0; i < 4 * notes->resting_count; i++) {
        const wall *wall = &pile->barriers.world->walls[notes->resting[i % notes->resting_count]];
        wall_view view = barriers_view(&pile->barriers, wall, into, position);
        if (wall->region < 0 && view.distance < 0.5 * rim_of(pile, particle)) {
            position = add_times(position, rim_of(pile, particle) - view.distance, view.normal);
        }
    }
    return position;
}

// A free flight bends, and so does one within a soft wall. Any other keeps to its chord, which is
// clear of the mirrors.
static bool is_parabola(const pile *pile, const piece *piece) {
    double duration = piece->to - piece->from;
    vec2 gain = sub(piece->end_velocity, piece->start_velocity);
    if (isinf(duration) ||
        norm(add_times(gain, -duration, pile->scene->gravity)) <= 1e-3 * norm(gain)) {
        return true;
    }
    vec2 end =
        add_times(piece->start_position, duration, add_times(piece->start_velocity, 0.5, gain));
    return pile->barriers.world->region_count > 0 &&
           norm(sub(end, piece->end_position)) <= 0.02 * duration * norm(gain);
}

carom_flight piece_as_flight(const pile *pile, int ball, const piece *piece, double into) {
    double duration = piece->to - piece->from;
    double elapsed = into - piece->from;
    double share = duration > 0 ? elapsed / duration : 0;
    vec2 chord = sub(piece->end_position, piece->start_position);
    vec2 gain = sub(piece->end_velocity, piece->start_velocity);
    vec2 position = add_times(piece->start_position, share, chord);
    position = add_times(position, is_parabola(pile, piece) ? elapsed * (share - 1) / 2 : 0, gain);
    return (carom_flight){.ball = ball,
                          .start_time = instant_after(pile->start, piece->from).high,
                          .end_time = instant_after(pile->start, into).high,
                          .start_position = piece->start_position,
                          .start_velocity = piece->start_velocity,
                          .end_position = kept_clear(pile, ball, into, position),
                          .end_velocity = add_times(piece->start_velocity, share, gain)};
}

static double potential_at(const pile *pile, int ball, vec2 position, double into) {
    particle probe = {.position = position,
                      .clock = lesser(into, pile->pace.step),
                      .radius = pile->scene->balls[ball].radius};
    return wall_potential(pile, pile->strips[0].scales, &probe);
}

// A chord may cut into a stiff wall, far deeper than the ball's energy would take it.
double potential_on(const pile *pile, const piece *piece, const carom_flight *flown, double into) {
    const carom_scene *scene = pile->scene;
    int ball = (int)flown->ball;
    double potential = potential_at(pile, ball, flown->end_position, into);
    if (potential == 0) {
        return 0;
    }
    double first = potential_at(pile, ball, piece->start_position, piece->from) +
                   flight_energy(scene, ball, piece->start_position, piece->start_velocity);
    double last = potential_at(pile, ball, piece->end_position, piece->to) +
                  flight_energy(scene, ball, piece->end_position, piece->end_velocity);
    double own = flight_energy(scene, ball, flown->end_position, flown->end_velocity);
    return lesser(potential, greater(greater(first, last) - own, 0));
}

double work_on(const piece *piece, double into) {
    double share = into > piece->from ? (into - piece->from) / (piece->to - piece->from) : 0;
    return piece->start_work + share * (piece->end_work - piece->start_work);
}

static vec2 position_at(const pile *pile, const particle *particle, double into) {
    piece piece = piece_at(pile, particle->ball, into);
    return piece_as_flight(pile, particle->ball, &piece, into).end_position;
}

typedef struct overlap_sum {
    const barriers *barriers;
    double into;
    vec2 position;
    double radius;
    double worst, total, count;
} overlap_sum;

static void add_overlap(overlap_sum *sum, double overlap) {
    if (overlap > 0) {
        sum->worst = greater(sum->worst, overlap);
        sum->total += overlap;
        sum->count++;
    }
}

static void add_wall_overlap(void *context, int index) {
    overlap_sum *sum = context;
    const wall *wall = &sum->barriers->world->walls[index];
    if (wall->region < 0 && barriers_face(sum->barriers, wall, sum->into, sum->position)) {
        double distance = barriers_view(sum->barriers, wall, sum->into, sum->position).distance;
        sum->worst = greater(sum->worst, 1 - distance / sum->radius);
    }
}

overlaps overlaps_at(const pile *pile, double into) {
    overlap_sum sum = {.barriers = &pile->barriers, .into = lesser(into, pile->pace.step)};
    for (int s = 0; s <= pile->strip_count; s++) {
        const pair_list *pairs = &pile->strips[s].pairs;
        for (size_t i = 0; i < pairs->count; i++) {
            const particle *a = &pile->particles[pairs->items[i].ends[0]];
            const particle *b = &pile->particles[pairs->items[i].ends[1]];
            vec2 apart = sub(position_at(pile, a, into), position_at(pile, b, into));
            add_overlap(&sum, (a->radius + b->radius - norm(apart)) / pair_size(pile, a, b));
        }
    }
    for (int i = 0; pile->steps > 0 && i < pile->count; i++) {
        const particle *particle = &pile->particles[i];
        if (particle->is_on_wall && particle->radius > 0) {
            const particle_notes *notes = &pile->notes[particle->notes];
            sum.position = position_at(pile, particle, into);
            sum.radius = particle->radius;
            for (int place = 0; place < notes->resting_count; place++) {
                add_wall_overlap(&sum, notes->resting[place]);
            }
        }
    }
    return (overlaps){sum.worst, sum.count > 0 ? sum.total / sum.count : 0};
}
