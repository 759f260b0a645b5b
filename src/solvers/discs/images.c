// In a periodic room a ball also meets the images of the others, in the cells round it. Every
// flight stays within the room, so a ball looks for them by looking from its own images.
#include "solvers/discs/system.h"

// The most that `value + rate s` gets to within a time, which may be endless.
static double most_within(double value, double rate, double time) {
    return rate > 0 ? value + rate * time : value;
}

static bool comes_before(const disc *a, const disc *b) {
    double lead = instant_since(b->due, a->due);
    return lead > 0 || (lead == 0 && a->partner <= b->partner);
}

// Lists the balls that one with the search's snapshot may meet, if it strays so far from its line.
static void list_candidates(disc_system *system, const disc *self, pair_search *search,
                            double stray) {
    const ball_snapshot *ball = &search->ball;
    if (!system->has_grid) {
        search->count = system_neighbours(system, self->state.number, search->candidates);
        return;
    }
    vec2 start = ball->motion.position;
    vec2 end = add_times(start, lesser(ball->horizon, DBL_MAX), ball->motion.velocity);
    box area = box_padded(box_with((box){start, start}, end), ball->radius + stray);
    search->count = grid_list_near(&system->grid, area, search->candidates);
}

bool find_partner_across(disc_system *system, disc *self, pair_search *search, bool meets) {
    const carom_scene *scene = system->scene;
    const periodic_cell *cell = &scene->surfaces.cell;
    const flight *flight = &self->state.flight;
    motion own = search->ball.motion;
    double time = search->ball.horizon;
    double accel =
        taxicab(flight->accel) + (flight->jerk > 0 ? flight->jerk * flight->duration : 0);
    double stray = (accel > 0 ? 0.5 * accel * time * time : 0) + 4 * scene->world->length_tolerance;
    double reach = self->radius + cell->largest_radius + stray;
    // An image lies beyond each edge that faces its shift, and the ball must come near all those.
    unsigned wanted = (1U << cell->image_count) - 1;
    for (int i = 0; i < cell->edge_count; i++) {
        const glued_edge *edge = &cell->edges[i];
        double depth = edge->offset - dot(edge->normal, own.position);
        if (most_within(depth, -dot(edge->normal, own.velocity), time) < -reach) {
            wanted &= ~edge->images_beyond;
        }
    }
    for (; wanted; wanted &= wanted - 1) {
        search->shift = cell->images[__builtin_ctz(wanted)];
        search->ball.motion.position = sub(own.position, search->shift);
        list_candidates(system, self, search, stray);
        filter_candidates(&system->rules, self, search);
        if (!search->likely && search->count <= FILTER_SIZE && system->rules.forced_count == 0) {
            continue;
        }
        disc before = *self;
        if (find_partner(&system->rules, self, search)) {
            *self = meets && comes_before(&before, self) ? before : *self;
            meets = true;
        }
    }
    return meets;
}

void note_glued_edges(const disc_system *system, disc *self) {
    const periodic_cell *cell = &system->scene->surfaces.cell;
    self->is_by_glued_edge =
        !system->has_grid ||
        depth_in_cell(cell, grid_cell_center(&system->grid, self)) <
            1.5 * grid_cell_range(&system->grid, self) + self->radius + cell->largest_radius;
}
