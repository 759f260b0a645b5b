// Verlet lists of the pairs that may meet. The particles are sorted into columns, and by height
// within each, so empty space costs nothing and the scene may be endless. A particle that is about
// to leave its skin gets a new one by itself, so no collision is missed, however fast it has
// become.
#include "solvers/contact/pile.h"

#include <stdlib.h>
#include <string.h>

#define LEAST_SKIN 0.2  // radii
#define SKIN_STEPS 2.5  // of travel, that are added to it
#define SKIN_LEAD 2     // steps of travel, by which its center lies ahead of the ball
#define WIDEST_CELL 1.4 // over the mean width of a site
#define STRAY_REACH 1.5 // cells

enum { ROWS_PER_CELL = 4, MOST_DIGIT_BITS = 11 };

typedef struct ticket {
    uint64_t key;
    int particle;
} ticket;

bool grid_allocate(neighbour_grid *grid, int count) {
    grid->sites = calloc((size_t)count + 1, sizeof *grid->sites);
    grid->tickets = calloc(2 * (size_t)count, sizeof *grid->tickets);
    grid->spare_particles = table_allocate((size_t)count, sizeof *grid->spare_particles);
    grid->moved_to = calloc((size_t)count + 1, sizeof *grid->moved_to);
    return grid->sites && grid->tickets && grid->spare_particles && grid->moved_to;
}

void grid_free(neighbour_grid *grid) {
    free(grid->sites);
    free(grid->strays.items);
    free(grid->tickets);
    free(grid->spare_particles);
    free(grid->moved_to);
    free(grid->found.items);
    free(grid->old_pairs.items);
}

static uint64_t slot_of(double place) {
    return (uint64_t)(int64_t)lesser(greater(place, 0), 0x1p30);
}

static uint64_t column_of(const neighbour_grid *grid, double x) {
    return slot_of((x - grid->origin.x) / grid->cell);
}

// A cell's worth of rows stays empty at each end of a column, so that searches do not wrap.
static uint64_t row_of(const neighbour_grid *grid, double y) {
    return ROWS_PER_CELL + slot_of((y - grid->origin.y) * (ROWS_PER_CELL / grid->cell));
}

static void fit_skin(const pile *pile, particle *particle) {
    double step = pile->control.step;
    double speed = norm(particle->velocity) +
                   lesser(particle->until - particle->clock, step) * taxicab(particle->accel);
    particle->listed_at = add_times(particle->position, SKIN_LEAD * step, particle->velocity);
    particle->skin = LEAST_SKIN * size_of(pile, particle) + SKIN_STEPS * step * speed;
}

// Fits the cells to new skins. Returns the number of keys.
static uint64_t lay_out_cells(pile *pile) {
    neighbour_grid *grid = &pile->grid;
    box area = empty_box();
    double total = 0;
    double largest = 0;
    for (int i = 0; i < pile->count; i++) {
        particle *particle = &pile->particles[i];
        fit_skin(pile, particle);
        area = box_with(area, particle->listed_at);
        // A few very fast balls do not widen the cells.
        total += particle->radius + lesser(particle->skin, 8 * size_of(pile, particle));
        largest = greater(largest, particle->radius + particle->skin);
    }
    grid->cell = 2 * lesser(largest, WIDEST_CELL * total / pile->count);
    grid->origin = area.low;
    grid->rows = row_of(grid, area.high.y) + ROWS_PER_CELL + 1;
    return (column_of(grid, area.high.x) + 1) * grid->rows;
}

// Returns whichever of the two lists ends up sorted.
static ticket *radix_sort(ticket *from, ticket *to, int count, uint64_t key_count) {
    int bits = 64 - __builtin_clzll(key_count);
    int digits = (bits + MOST_DIGIT_BITS - 1) / MOST_DIGIT_BITS;
    int width = (bits + digits - 1) / digits;
    uint64_t mask = ((uint64_t)1 << width) - 1;
    int starts[(1 << MOST_DIGIT_BITS) + 1];
    for (int shift = 0; shift < bits; shift += width) {
        memset(starts, 0, (size_t)(mask + 2) * sizeof *starts);
        for (int i = 0; i < count; i++) {
            starts[(from[i].key >> shift & mask) + 1]++;
        }
        for (uint64_t digit = 0; digit < mask; digit++) {
            starts[digit + 1] += starts[digit];
        }
        for (int i = 0; i < count; i++) {
            to[starts[from[i].key >> shift & mask]++] = from[i];
        }
        ticket *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

static site site_of(const particle *particle, uint64_t key) {
    return (site){particle->listed_at, particle->radius + particle->skin, key};
}

// Leaves out the particles that are out of play, unless that would leave none.
static void issue_tickets(pile *pile) {
    neighbour_grid *grid = &pile->grid;
    int count = 0;
    for (int i = 0; i < pile->count; i++) {
        const particle *particle = &pile->particles[i];
        vec2 place = particle->listed_at;
        if (particle->is_out && (count > 0 || i + 1 < pile->count)) {
            pile->particle_of[particle->ball] = grid->moved_to[i] = -1;
            pile->awake_count -= !particle->is_asleep;
        } else {
            grid->tickets[count++] =
                (ticket){column_of(grid, place.x) * grid->rows + row_of(grid, place.y), i};
        }
    }
    pile->count = count;
}

static void sort_particles(pile *pile) {
    neighbour_grid *grid = &pile->grid;
    uint64_t key_count = lay_out_cells(pile);
    particle *old = pile->particles;
    issue_tickets(pile);
    const ticket *sorted =
        radix_sort(grid->tickets, grid->tickets + pile->count, pile->count, key_count);
    pile->particles = grid->spare_particles;
    grid->spare_particles = old;
    for (int i = 0; i < pile->count; i++) {
        particle *particle = &pile->particles[i];
        *particle = old[sorted[i].particle];
        particle->first_pair = -1;
        pile->particle_of[particle->ball] = i;
        grid->moved_to[sorted[i].particle] = i;
        grid->sites[i] = site_of(particle, sorted[i].key);
    }
    grid->sites[pile->count].key = UINT64_MAX;
    size_t kept = 0; // only for their forces
    for (size_t i = 0; i < pile->pairs.count; i++) {
        pair pair = pile->pairs.items[i];
        pair.ends[0] = grid->moved_to[pair.ends[0]];
        pair.ends[1] = grid->moved_to[pair.ends[1]];
        pile->pairs.items[kept] = pair;
        kept += (pair.force > 0) & (pair.ends[0] >= 0) & (pair.ends[1] >= 0);
    }
    pile->pairs.count = kept;
}

static bool sites_overlap(const site *a, const site *b) {
    vec2 apart = sub(a->position, b->position);
    return dot(apart, apart) < (a->reach + b->reach) * (a->reach + b->reach);
}

// The search widens from a site nearby, so that its cost does not grow with the pile.
static int first_site_from(const pile *pile, uint64_t key, int nearby) {
    const site *sites = pile->grid.sites;
    int low = nearby;
    int high = nearby;
    for (int leap = 64; low > 0 && sites[low - 1].key >= key; leap *= 4) {
        low = low > leap ? low - leap : 0;
    }
    for (int leap = 64; sites[high].key < key; leap *= 4) {
        high = pile->count - high > leap ? high + leap : pile->count;
    }
    for (int length = high - low + 1; length > 1; length -= length / 2) {
        low += sites[low + length / 2 - 1].key < key ? length / 2 : 0;
    }
    return low;
}

// Finds the ordinary neighbours of an ordinary site, among those from `first` up to a key.
static int search_run(const neighbour_grid *grid, const site *own, int first, uint64_t last_key,
                      int *found) {
    int count = 0;
    for (int i = first; grid->sites[i].key <= last_key; i++) {
        found[count] = i;
        count += sites_overlap(own, &grid->sites[i]) & (2 * grid->sites[i].reach <= grid->cell);
    }
    return count;
}

// Finds the neighbours of any site that reach less far than `widest`, or as far and come later.
static int search_widely(const pile *pile, const site *own, int index, double widest, int *found) {
    const neighbour_grid *grid = &pile->grid;
    box area = box_about(own->position, own->reach + widest);
    uint64_t low_row = row_of(grid, area.low.y);
    uint64_t high_row = row_of(grid, area.high.y);
    high_row = high_row < grid->rows ? high_row : grid->rows - 1;
    uint64_t last_column = column_of(grid, area.high.x);
    int count = 0;
    int i = index;
    for (uint64_t column = column_of(grid, area.low.x); column <= last_column;) {
        i = first_site_from(pile, column * grid->rows + low_row, i);
        for (; grid->sites[i].key <= column * grid->rows + high_row; i++) {
            const site *other = &grid->sites[i];
            found[count] = i;
            count += sites_overlap(own, other) &
                     ((other->reach < widest) | ((other->reach == widest) & (i > index)));
        }
        uint64_t next = grid->sites[i].key / grid->rows;
        column = next > column ? next : column + 1;
    }
    return count;
}

static inline int can_meet(const particle *own, const particle *other, const divider *dividers,
                           int divider_count) {
    int can = (own->radius + other->radius > 0) & !(own->is_out | other->is_out);
    for (const divider *divider = dividers; divider < dividers + divider_count; divider++) {
        can &= (dot(divider->normal, other->position) >= divider->offset) |
               (other->radius + other->skin >= divider->room);
    }
    return can;
}

static size_t most_pairs(const pile *pile) {
    return TOO_MANY_PAIRS * ((size_t)pile->count + 8) / 2;
}

// A search leaves its finds past the end of the list, and their pairs are then written before them.
static void find_pairs(pile *pile) {
    neighbour_grid *grid = &pile->grid;
    index_list *list = &grid->found;
    list->count = 0;
    uint64_t beside = grid->rows - ROWS_PER_CELL;
    int next = 0;
    for (int i = 0; i < pile->count && list->count <= 2 * most_pairs(pile); i++) {
        if (!list_reserve(*list, 2 * (size_t)pile->count + 2)) { // few of these pages are touched
            pile->is_short_of_memory = true;
            return;
        }
        int *found = list->items + list->count + pile->count + 1;
        const site *own = &grid->sites[i];
        int count = 0;
        if (2 * own->reach > grid->cell) {
            count = search_widely(pile, own, i, own->reach, found);
        } else {
            while (grid->sites[next].key < own->key + beside) {
                next++;
            }
            count = search_run(grid, own, i + 1, own->key + ROWS_PER_CELL, found);
            count +=
                search_run(grid, own, next, own->key + grid->rows + ROWS_PER_CELL, found + count);
        }
        divider dividers[NEAR_WALLS];
        int divider_count = find_dividers(pile, &pile->particles[i], dividers);
        for (int k = 0; k < count; k++) {
            int other = found[k];
            list->items[list->count] = i;
            list->items[list->count + 1] = other;
            list->count += 2 * (size_t)can_meet(&pile->particles[i], &pile->particles[other],
                                                dividers, divider_count);
        }
    }
}

static void link_pair(pile *pile, int one, int other) {
    int a = one < other ? one : other;
    int b = one < other ? other : one;
    int link = (int)pile->pairs.count++;
    pile->pairs.items[link] = (pair){
        .ends = {a, b}, .next = {pile->particles[a].first_pair, pile->particles[b].first_pair}};
    pile->particles[a].first_pair = pile->particles[b].first_pair = link;
}

// Looks among the pairs of `own`.
static pair *pair_of(const pile *pile, int own, int other) {
    for (int link = pile->particles[own].first_pair; link >= 0;) {
        pair *pair = &pile->pairs.items[link];
        int side = pair->ends[1] == own;
        if (pair->ends[!side] == other) {
            return pair;
        }
        link = pair->next[side];
    }
    return NULL;
}

static void add_stray(pile *pile, int index) {
    neighbour_grid *grid = &pile->grid;
    if (list_reserve(grid->strays, 1)) {
        grid->strays.items[grid->strays.count++] =
            site_of(&pile->particles[index], (uint64_t)index);
    } else {
        pile->is_short_of_memory = true;
    }
}

static void link_found_pairs(pile *pile, size_t count) {
    neighbour_grid *grid = &pile->grid;
    pair_list old = pile->pairs;
    pile->pairs = grid->old_pairs;
    grid->old_pairs = old;
    pile->pairs.count = 0;
    if (!list_reserve(pile->pairs, count)) {
        pile->is_short_of_memory = true;
        return;
    }
    for (size_t i = 0; i < grid->found.count; i += 2) {
        link_pair(pile, grid->found.items[i], grid->found.items[i + 1]);
    }
}

static void keep_forces(pile *pile) {
    const pair_list *old = &pile->grid.old_pairs;
    for (size_t i = 0; i < old->count; i++) {
        const pair *before = &old->items[i];
        pair *kept = pair_of(pile, before->ends[0], before->ends[1]);
        if (kept) {
            kept->force = before->force;
            kept->load = before->load;
        }
    }
}

static void add_pairs_of(pile *pile, int index, bool is_listed);

bool list_pairs(pile *pile) {
    neighbour_grid *grid = &pile->grid;
    sort_particles(pile);
    find_pairs(pile);
    size_t count = grid->found.count / 2;
    if (count > most_pairs(pile)) {
        return false;
    }
    link_found_pairs(pile, count);
    grid->strays.count = 0;
    for (int i = 0; i < pile->count; i++) {
        if (grid->sites[i].reach >= STRAY_REACH * grid->cell) {
            add_stray(pile, i);
        }
    }
    grid->listed_strays = grid->strays.count;
    // Of two sites that overlap across a glued edge, one reaches over it.
    for (int i = 0; scene_is_periodic(pile->scene) && i < pile->count; i++) {
        if (depth_in_cell(&pile->scene->surfaces.cell, grid->sites[i].position) <
            grid->sites[i].reach) {
            add_pairs_of(pile, i, true);
        }
    }
    keep_forces(pile);
    pile->is_live_stale = true;
    return true;
}

// Each new skin is tried against all the others, so they are worth it only while they are few.
bool is_listing_due(const pile *pile, int leaving_count) {
    double renewed = (double)(pile->grid.strays.count - pile->grid.listed_strays) + leaving_count;
    return pile->grid.rows == 0 || pile->pairs.count > most_pairs(pile) ||
           renewed > lesser(pile->count / 8.0, 4 * sqrt(pile->count));
}

static void add_live_pair(pile *pile, int link) {
    if (list_reserve(pile->live, 1)) {
        pile->live.items[pile->live.count++] = link;
    } else {
        pile->is_short_of_memory = true;
    }
}

// A contact waits for the one before it if they share a ball. So the pairs are taken from several
// stretches of the list in turn, and the processor works on those together.
void sort_out_live_pairs(pile *pile) {
    enum { STRETCHES = 64, SHORTEST_STRETCH = 6 };
    if (!pile->is_live_stale) {
        return;
    }
    pile->live.count = 0;
    bool are_all_awake = pile->awake_count == pile->count;
    size_t stretch = (pile->pairs.count / STRETCHES + SHORTEST_STRETCH) | 1;
    for (size_t first = 0; first < stretch; first++) {
        for (size_t i = first; i < pile->pairs.count; i += stretch) {
            const int *ends = pile->pairs.items[i].ends;
            if (are_all_awake ||
                !(pile->particles[ends[0]].is_asleep & pile->particles[ends[1]].is_asleep)) {
                add_live_pair(pile, (int)i);
            }
        }
    }
    pile->is_live_stale = false;
}

static void add_pair_once(pile *pile, int index, int other) {
    const particle *own = &pile->particles[index];
    divider dividers[NEAR_WALLS];
    site sites[2] = {site_of(own, 0), site_of(&pile->particles[other], 0)};
    sites[1].position =
        add(sites[0].position, separation(pile, sites[1].position, sites[0].position));
    if (other == index || !sites_overlap(&sites[0], &sites[1]) || pair_of(pile, other, index) ||
        !can_meet(own, &pile->particles[other], dividers, find_dividers(pile, own, dividers))) {
        return;
    }
    if (list_reserve(pile->pairs, 1)) {
        link_pair(pile, index, other);
        add_live_pair(pile, (int)pile->pairs.count - 1);
    } else {
        pile->is_short_of_memory = true;
    }
}

static void add_pairs_at(pile *pile, int index, site own) {
    neighbour_grid *grid = &pile->grid;
    int *found = grid->moved_to;
    int count = search_widely(pile, &own, index, STRAY_REACH * grid->cell, found);
    for (int i = 0; i < count; i++) {
        add_pair_once(pile, index, found[i]);
    }
    for (size_t i = 0; i < grid->strays.count; i++) {
        if (sites_overlap(&own, &grid->strays.items[i])) {
            add_pair_once(pile, index, (int)grid->strays.items[i].key);
        }
    }
}

// Those across glued edges too. A particle that has just been listed lacks only those.
static void add_pairs_of(pile *pile, int index, bool is_listed) {
    const periodic_cell *cell = &pile->scene->surfaces.cell;
    site own = site_of(&pile->particles[index], 0);
    if (!is_listed) {
        add_pairs_at(pile, index, own);
    }
    for (int i = 0; i < cell->image_count; i++) {
        add_pairs_at(pile, index, (site){add(own.position, cell->images[i]), own.reach, 0});
    }
}

void renew_skin(pile *pile, particle *particle) {
    int index = (int)(particle - pile->particles);
    fit_skin(pile, particle);
    add_pairs_of(pile, index, false);
    add_stray(pile, index);
}
