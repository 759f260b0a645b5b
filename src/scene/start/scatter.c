// Discs are dropped at random, which jams at about half of the area. Denser groups go on a
// lattice, as wide as holds them, and are shaken within the gaps that it leaves.
#include "scene/caps.h"
#include "scene/start/placed.h"

#include <stdlib.h>

#define MOST_WASTED_TRIES 1e8     // on places within walls
#define MOST_PROBES SIZE_CAP(1e6) // for any free place at all
#define CLOSE_PACKING 0.907

typedef struct scatterer {
    const ball_group *group;
    scene_ball *balls; // the scene's
    kinematics *kinematics;
    placed_discs *placed;
    random_stream stream;
    box area;
    double free_share; // of the area; an estimate
} scatterer;

box scatter_area(const loader *load, const ball_group *group) {
    box room = load->survey.bounds;
    box region = group->has_region ? group->region : room;
    return scene_has_room(load->scene) ? box_shared(region, room) : region;
}

// Where a disc's centre may be. In an area thinner than the disc, that is the middle line.
static box centres_within(box area, double radius) {
    vec2 half = times(0.5, box_size(area));
    vec2 margin = {lesser(radius, half.x), lesser(radius, half.y)};
    return (box){add(area.low, margin), sub(area.high, margin)};
}

static bool clears_walls(const scatterer *work, vec2 point, double radius) {
    return kinematics_is_free(work->kinematics, point, radius);
}

static double estimate_free_share(scatterer *work) {
    double wanted = lesser(400, greater(32, (double)work->group->count));
    int found = 0, probes = 0;
    for (; found < wanted && probes < MOST_PROBES; probes++) {
        found += clears_walls(work, random_point(&work->stream, work->area), 0);
    }
    return (double)found / probes;
}

// `tries` is how often in all a disc may land in the free region.
static bool drop_at_random(scatterer *work, double tries) {
    enum { MOST_WALL_MISSES = 20000 };
    size_t first = work->group->first, end = first + work->group->count;
    tries = lesser(tries / work->free_share, tries + MOST_WASTED_TRIES);
    double most_misses = (1000 + 1e8 / (double)work->group->count) / work->free_share;
    double misses = 0, wall_misses = 0; // since a disc last found a place
    bool is_alone = work->group->is_released;
    size_t next = first;
    while (next < end && misses++ < most_misses &&
           wall_misses * work->free_share < MOST_WALL_MISSES &&
           (next > first || wall_misses < MOST_PROBES) && tries-- > 0) {
        scene_ball *ball = &work->balls[next];
        ball->position = random_point(&work->stream, centres_within(work->area, ball->radius));
        if (!is_alone && placed_overlap(work->placed, next) >= 0) {
            continue;
        }
        wall_misses++;
        if (clears_walls(work, ball->position, ball->radius)) {
            if (!is_alone) {
                placed_add(work->placed, next);
            }
            next++;
            misses = wall_misses = 0;
        }
    }
    if (next < end && !is_alone) {
        placed_remove(work->placed, first, next);
    }
    return next == end;
}

typedef struct site_lattice {
    double spacing;
    double row_height; // in spacings
    double shift;      // of every second row, in spacings
    bool is_upright;   // its rows run along y
} site_lattice;

static vec2 swapped_if(bool swap, vec2 a) {
    return swap ? (vec2){a.y, a.x} : a;
}

// Whether the group's largest disc could stand there. `ball` is one that has no place yet.
static bool has_space(const scatterer *work, size_t ball, vec2 point) {
    scene_ball *trial = &work->balls[ball];
    double radius = trial->radius;
    trial->position = point;
    trial->radius = work->group->model.radius;
    bool ok = placed_overlap(work->placed, ball) < 0 && clears_walls(work, point, trial->radius);
    trial->radius = radius;
    return ok;
}

// Puts a ball near the site, by no more than keeps it clear of those at other sites.
static void place_near_site(scatterer *work, size_t ball, vec2 site, double gap) {
    box allowed = centres_within(work->area, work->group->model.radius);
    double distance = 0.5 * gap * sqrt(random_between(&work->stream, 0, 1));
    vec2 shaken = add_times(site, distance, random_direction(&work->stream));
    shaken = box_clamp(allowed, shaken);
    work->balls[ball].position = has_space(work, ball, shaken) ? shaken : site;
}

// Counts the sites that have space. Given that count, it fills an even random choice of them.
static size_t visit_sites(scatterer *work, site_lattice grid, size_t known_count) {
    const ball_group *group = work->group;
    box allowed = centres_within(work->area, group->model.radius);
    vec2 corner = swapped_if(grid.is_upright, allowed.low);
    vec2 span = swapped_if(grid.is_upright, box_size(allowed));
    span = times((1 + 1e-14) / grid.spacing, span);
    if ((span.x + 1) * (span.y + 1) * work->free_share > 8 * (double)group->count + 1e5) {
        // So few of so many sites can be free only among other discs, where dropping does better.
        return 0;
    }
    size_t seen = 0, filled = 0;
    for (int64_t row = 0; (double)row * grid.row_height <= span.y; row++) {
        double shift = row % 2 ? grid.shift : 0;
        for (int64_t column = 0; (double)column + shift <= span.x && filled < group->count;
             column++) {
            vec2 steps = {(double)column + shift, (double)row * grid.row_height};
            vec2 site = swapped_if(grid.is_upright, add_times(corner, grid.spacing, steps));
            if (!has_space(work, group->first + filled, site)) {
                continue;
            }
            double left = (double)known_count - (double)seen++;
            if (known_count &&
                random_between(&work->stream, 0, left) < (double)(group->count - filled)) {
                place_near_site(work, group->first + filled++, site,
                                grid.spacing - 2 * group->model.radius);
            }
        }
    }
    return seen;
}

// The balls take the sites in random order, or else their sizes and kinds would lie in layers.
static void fill_lattice(scatterer *work, site_lattice grid, size_t site_count) {
    const ball_group *group = work->group;
    scene_ball *balls = work->balls + group->first;
    visit_sites(work, grid, site_count);
    for (size_t i = group->count; i > 1; i--) {
        scene_ball *other = &balls[random_bits(&work->stream) % i];
        vec2 position = other->position;
        other->position = balls[i - 1].position;
        balls[i - 1].position = position;
    }
    for (size_t i = 0; i < group->count; i++) {
        placed_add(work->placed, group->first + i);
    }
}

static bool pack_on_lattice(scatterer *work, double free_area) {
    enum { WIDE_TRIALS = 6 };
    const double height = sqrt(0.75);
    double count = (double)work->group->count;
    double tightest = 2 * work->group->model.radius;
    const site_lattice tight[] = {
        {tightest, height, 0.5, false}, {tightest, height, 0.5, true}, {tightest, 1, 0, false}};
    site_lattice wide = {sqrt(free_area / (count * height)), height, 0.5, false};
    for (int i = 0; i < WIDE_TRIALS && wide.spacing > tightest; i++) {
        size_t sites = visit_sites(work, wide, 0);
        if (sites >= work->group->count) {
            fill_lattice(work, wide, sites);
            return true;
        }
        wide.spacing *= greater(0.5, sqrt((double)sites / count)) * (1 - 0.002 * (1 << i));
    }
    for (size_t i = 0; i < sizeof tight / sizeof *tight; i++) {
        size_t sites = visit_sites(work, tight[i], 0);
        if (sites >= work->group->count) {
            fill_lattice(work, tight[i], sites);
            return true;
        }
    }
    return false;
}

static bool find_places(scatterer *work, double free_area, double cover) {
    const ball_group *group = work->group;
    double count = (double)group->count;
    double jam = group->least_radius < group->model.radius ? 0.75 : 0.55;
    // The lattice is the quicker way for a large and fairly dense group.
    bool drops_first = cover < 0.35 || (cover < 0.7 && count < 20000) || count < 32;
    if (drops_first && drop_at_random(work, 4 * count + 3e5)) {
        return true;
    }
    if (group->model.radius > 0 && pack_on_lattice(work, free_area)) {
        return true;
    }
    return cover < jam && drop_at_random(work, 30 * count + 1e6);
}

static bool refuse_crowding(const ball_group *group, double cover) {
    double radius = group->model.radius;
    const char *up_to = group->least_radius < radius ? "up to " : "";
    const char *place = group->has_region ? "region" : "room";
    if (group->count == 1 || cover < 0.2) {
        return complain(group->source,
                        "a ball of radius %s%g does not fit in the free part of the %s", up_to,
                        radius, place);
    }
    return complain(group->source,
                    "%zu balls of radius %s%g do not fit in the %s without overlap, at random or "
                    "on a lattice: they would cover about %.0f%% of it",
                    group->count, up_to, radius, place, 100 * cover);
}

static bool check_free_share(const ball_group *group, double share) {
    if (share == 0) {
        return complain(group->source,
                        "found no free space in the %s: it is outside the room, or within walls",
                        group->has_region ? "region" : "room's bounds");
    }
    return greater((double)group->count, 3000) / share <= MOST_WASTED_TRIES ||
           complain(
               group->source,
               "only %.2g%% of the region is free; give one that fits the free space more closely",
               100 * share);
}

bool scatter(const loader *load, const ball_group *group, placed_discs *placed) {
    scatterer work = {.group = group,
                      .balls = load->scene->balls,
                      .kinematics = load->kinematics,
                      .placed = placed,
                      .stream = group_stream(load, group, DRAW_PLACES),
                      .area = scatter_area(load, group)};
    vec2 size = box_size(work.area);
    work.free_share = size.x >= 0 && size.y >= 0 ? estimate_free_share(&work) : 0;
    if (!check_free_share(group, work.free_share)) {
        return false;
    }
    if (group->is_released) {
        return drop_at_random(&work, 30 * (double)group->count + 1e6) || refuse_crowding(group, 0);
    }
    double radius = group->model.radius;
    double free_area = work.free_share * greater(size.x, 2 * radius) * greater(size.y, 2 * radius);
    double covered = 0;
    for (size_t i = 0; i < group->count; i++) {
        covered += disc_area(work.balls[group->first + i].radius);
    }
    double cover = covered > 0 ? covered / free_area : 0;
    placed_expect(placed, radius);
    // The estimate of the area is rough, unless no probe met a wall or the group is large.
    double most_cover = work.free_share == 1 ? CLOSE_PACKING : group->count < 400 ? INFINITY : 1.1;
    return (cover < most_cover && find_places(&work, free_area, cover)) ||
           refuse_crowding(group, cover);
}
