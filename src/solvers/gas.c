// What the summary says of the balls as a gas: its pressure and temperature, and those of its
// groups.
#include "geometry/layout.h"
#include "geometry/shape_outline.h"
#include "solvers/simulation.h"

static double room_length(const carom_simulation *simulation, double time) {
    const carom_scene *scene = simulation->scene;
    shape_instant at = {scene->world, simulation->kinematics, 0, 0, time};
    double length = 0;
    for (size_t i = 0; i < shape_edge_count(&scene->shapes[0]); i++) {
        wall edge = shape_wall(&at, i);
        length += wall_length(&edge);
    }
    return length;
}

// Proportional to the room's length.
static double room_size(const carom_simulation *simulation, double time) {
    return simulation->scene->world->layouts[0].deforms
               ? room_length(simulation, time)
               : kinematics_shape_pose(simulation->kinematics, 0, time).scale;
}

// One sample in each cell of time. A cell's width is a power of two, so later summaries reuse the
// sum. The golden ratio keeps the samples out of step with a wall's rhythm.
static double mean_room_length(carom_simulation *simulation, double length, double duration) {
    enum { MOST_CELLS = 256, MOST_EDGES = 1 << 14 };
    size_t edges = shape_edge_count(&simulation->scene->shapes[0]);
    double most = greater(lesser(MOST_CELLS, MOST_EDGES / (double)edges), 8);
    double width = ldexp(2, ilogb(greater(duration / most, DBL_MIN)));
    size_samples *known = &simulation->room_sizes;
    if (known->width != width) {
        *known = (size_samples){.width = width};
    }
    for (; (known->count + 1) * width <= duration; known->count++) {
        double cell = known->count + fmod(0.5 + known->count * (sqrt(5) - 1) / 2, 1);
        known->sum += room_size(simulation, simulation->first.time + cell * width);
    }
    double rest = duration - known->count * width;
    double integral = known->sum * width + rest * room_size(simulation, simulation->now - rest / 2);
    return integral / duration * length / room_size(simulation, simulation->now);
}

void measure_pressure(carom_simulation *simulation, double push, carom_summary *summary) {
    const carom_scene *scene = simulation->scene;
    summary->pressure = summary->room_area = summary->room_length = summary->room_impulse = NAN;
    if (!scene_has_room(scene)) {
        return;
    }
    bool resizes = shape_resizes(&scene->shapes[0]) || scene->world->layouts[0].deforms;
    const carom_summary *first = &simulation->first;
    bool is_known = first->solver && !resizes;
    double area = is_known ? first->room_area
                           : kinematics_area(simulation->kinematics, 0, simulation->now) -
                                 scene->room.covered_area;
    double length = is_known ? first->room_length : room_length(simulation, simulation->now);
    double duration = first->solver ? simulation->now - first->time : 0;
    summary->room_area = area;
    summary->room_length = length;
    int dimensions = scene->ball_count > 1 ? summary->dimensions : 2; // a lone ball is no ring
    summary->room_impulse = scene_is_periodic(scene) ? push * length / (dimensions * area) : push;
    if (duration > 0) {
        summary->pressure = summary->room_impulse / duration /
                            (resizes ? mean_room_length(simulation, length, duration) : length);
    }
}

static bool keeps_to(vec2 *direction, vec2 vector, double scale) {
    double least = COLLINEAR * scale;
    if (taxicab(*direction) == 0 && norm(vector) > least) {
        *direction = unit(vector);
    }
    return fabs(cross(*direction, vector)) <= least + COLLINEAR * taxicab(vector);
}

// Whether one line holds every ball's place and velocity, both at the start and now.
static bool all_move_on_a_line(carom_simulation *simulation) {
    const carom_scene *scene = simulation->scene;
    vec2 origin = scene->balls[0].position;
    vec2 direction = {0, 0};
    for (size_t i = 0; i < scene->ball_count; i++) {
        const scene_ball *start = &scene->balls[i];
        ball_reading now = simulation->type->read(simulation->engine, i);
        if (!keeps_to(&direction, start->velocity, scene->speed) ||
            !keeps_to(&direction, sub(start->position, origin), scene->length) ||
            !keeps_to(&direction, now.velocity, scene->speed) ||
            !keeps_to(&direction, sub(now.position, origin), scene->length)) {
            return false;
        }
    }
    return true;
}

// Equipartition gives each ball kT / 2 for each direction that it moves in.
void measure_temperatures(carom_simulation *simulation, carom_summary *summary) {
    summary->dimensions = all_move_on_a_line(simulation) ? 1 : 2;
    double per_energy = 2.0 / summary->dimensions;
    summary->temperature = per_energy * summary->energy.kinetic / (double)summary->in_play;
    for (size_t i = 0; i < summary->group_count; i++) {
        carom_group *group = &simulation->groups[i];
        group->temperature = per_energy * group->kinetic / (double)group->count;
    }
}
