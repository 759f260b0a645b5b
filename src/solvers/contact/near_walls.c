// The walls near a particle, kept in a list that lasts while it stays about where it is.
#include "solvers/contact/pile.h"

typedef struct wall_search {
    const pile *pile;
    vec2 x;
    double reach;
    wall_visitor *visit;
    void *context;
    vec2 p; // from here on, of the body being searched
    double body_reach;
    int first_finite;
} wall_search;

static bool is_still_mirror_edge(const pile *pile, const wall *wall) {
    return wall_is_straight(wall) && wall->region < 0 && wall->body == STILL_BODY &&
           surface_only_reflects(surface_of(pile->scene, wall));
}

// Whether the way round to its front is longer than the search reaches.
static bool faces_away(const wall_search *search, const wall *wall) {
    double zone = 4 * search->pile->scene->world->length_tolerance;
    return is_still_mirror_edge(search->pile, wall) &&
           dot(wall->normal, search->x) < wall->offset - zone &&
           wall_excess(wall, search->x, 1) < -search->reach;
}

static bool try_wall(void *context, int item) {
    const wall_search *search = context;
    int index = search->first_finite + item;
    const wall *wall = &search->pile->scene->world->walls[index];
    if (wall_distance_at(wall, search->p, search->pile->poses[wall->body].time) <=
            search->body_reach &&
        !faces_away(search, wall)) {
        search->visit(search->context, index);
    }
    return true;
}

static void search_body(wall_search *search, int index) {
    const body *body = &search->pile->scene->world->bodies[index];
    const pose *pose = &search->pile->poses[index];
    int unindexed = body->watched_count + body->endless_count;
    search->p = pose_to_body(pose, search->x);
    search->body_reach = search->reach / pose->scale;
    search->first_finite = body->first_wall + unindexed;
    for (int item = -unindexed; item < (body->index ? 0 : body->finite_count); item++) {
        try_wall(search, item);
    }
    if (body->index) {
        index_overlap(body->index, box_about(search->p, search->body_reach), try_wall, search);
    }
}

static bool search_confined(void *context, int item) {
    wall_search *search = context;
    search_body(search, item + 1 + search->pile->scene->world->unconfined_count);
    return true;
}

// Visits every wall that can be met within `reach` of x at the start of the step.
static void search_walls(const pile *pile, vec2 x, double reach, wall_visitor *visit,
                         void *context) {
    const world *world = pile->scene->world;
    wall_search search = {.pile = pile, .x = x, .reach = reach, .visit = visit, .context = context};
    for (int body = 0; body <= world->unconfined_count; body++) {
        search_body(&search, body);
    }
    if (world->confined) {
        index_overlap(world->confined, box_about(x, reach), search_confined, &search);
    }
}

static void note_near_wall(void *context, int wall) {
    particle_notes *notes = context;
    if (notes->near_count < NEAR_WALLS) {
        notes->near[notes->near_count] = wall;
    }
    notes->near_count++;
}

double visit_near_walls(const pile *pile, const particle *particle, double travel,
                        wall_visitor *visit, void *context) {
    particle_notes *notes = &pile->notes[particle->ball];
    double rim = particle->radius + pile->wall_speed * pile->control.step;
    double range = notes->range - pile->wall_travel - norm(sub(particle->position, notes->center));
    if (range <= travel) {
        range = 2 * (travel + size_of(pile, particle));
        notes->center = particle->position;
        notes->range = range + pile->wall_travel;
        notes->near_count = 0;
        search_walls(pile, particle->position, rim + range, note_near_wall, notes);
    }
    if (notes->near_count > NEAR_WALLS) {
        search_walls(pile, particle->position, rim + travel, visit, context);
        return travel;
    }
    for (int i = 0; i < notes->near_count; i++) {
        visit(context, notes->near[i]);
    }
    return range;
}

typedef struct way {
    const pile *pile;
    const particle *particle;
    double time, travel;
    double clearance;
    int count;
    int *walls;
} way;

// A line between a ball and a still wall: its normal, and the gap between the two. False if the
// wall may bend across that line, and the gap is then the plain distance.
static bool find_parting_line(const wall *wall, const particle *particle, touch *line) {
    bool is_convex = wall_is_straight(wall) || (wall->kind == WALL_ARC && !wall_is_hollow(wall));
    *line = wall_touch(wall, particle->position, 1, particle->radius);
    if (is_convex && line->gap >= 0) {
        return true;
    }
    if (wall_is_straight(wall) && particle->radius > 0 && line->gap < -2 * particle->radius) {
        *line = (touch){-line->gap - 2 * particle->radius, times(-1, line->normal), 0};
        return true;
    }
    vec2 away = sub(particle->position, wall_nearest(wall, particle->position).point);
    *line = (touch){norm(away) - particle->radius, unit(away), 0};
    return wall_is_straight(wall) && particle->radius > 0 && line->gap >= 0;
}

static void check_wall(void *context, int index) {
    way *way = context;
    const pile *pile = way->pile;
    const particle *particle = way->particle;
    const wall *wall = &pile->scene->world->walls[index];
    touch line = {0};
    bool is_parted = false;
    if (wall->body == STILL_BODY) {
        is_parted = find_parting_line(wall, particle, &line);
    } else {
        const pose *pose = &pile->poses[wall->body];
        line.gap = pose->scale *
                       wall_distance_at(wall, pose_to_body(pose, particle->position), pose->time) -
                   particle->radius - pile->wall_speed * pile->control.step;
    }
    way->clearance = lesser(way->clearance, line.gap);
    double rate = dot(line.normal, particle->velocity);
    double accel = dot(line.normal, particle->accel);
    bool dips = (rate < 0) & (-rate < accel * way->time) & (rate * rate >= 2 * accel * line.gap);
    bool ends_clear = line.gap + way->time * (rate + 0.5 * accel * way->time) > 0;
    if (way->count < NEAR_WALLS) {
        way->walls[way->count] = index;
    }
    way->count += !((line.gap > way->travel) | (is_parted & ends_clear & !dips));
}

int find_walls_in_way(const pile *pile, particle *particle, int walls[NEAR_WALLS]) {
    double time = pile->control.step - particle->clock;
    double travel = travel_in(particle->velocity, particle->accel, time);
    double closing = travel + time * pile->wall_speed;
    if (closing < particle->clearance) {
        particle->clearance -= closing;
        return 0;
    }
    way way = {pile, particle, time, travel, INFINITY, .count = 0};
    way.walls = walls;
    double range = visit_near_walls(pile, particle, travel, check_wall, &way);
    particle->clearance = lesser(way.clearance, range) - travel;
    return way.count;
}

typedef struct motion_check {
    const world *world;
    bool sees_motion;
} motion_check;

static void check_motion(void *context, int wall) {
    motion_check *check = context;
    check->sees_motion |= check->world->walls[wall].body != STILL_BODY;
}

bool is_near_moving_wall(const pile *pile, const particle *particle) {
    motion_check check = {pile->scene->world, pile->walls_move && particle->is_in_wall};
    if (pile->walls_move) {
        visit_near_walls(pile, particle, 0, check_motion, &check);
    }
    return check.sees_motion;
}

int find_dividers(const pile *pile, const particle *particle, divider dividers[NEAR_WALLS]) {
    if (particle->clearance >= particle->radius || scene_is_periodic(pile->scene)) {
        return 0;
    }
    const particle_notes *notes = &pile->notes[particle->ball];
    int count = 0;
    for (int i = 0; i < notes->near_count && i < NEAR_WALLS; i++) {
        const wall *wall = &pile->scene->world->walls[notes->near[i]];
        if (is_still_mirror_edge(pile, wall)) {
            double beside = -wall_excess(wall, particle->listed_at, 1);
            dividers[count] =
                (divider){wall->normal, wall->offset, beside - particle->radius - particle->skin};
            count += dot(wall->normal, particle->position) > wall->offset;
        }
    }
    return count;
}
