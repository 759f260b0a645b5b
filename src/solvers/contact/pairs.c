// Lists the pairs of particles that may meet in the next few steps. The particles are sorted into
// columns, and by height within each, so empty space costs nothing and the scene may be endless.
#include "base/memory.h"
#include "solvers/contact/pile.h"

#include <stdlib.h>
#include <string.h>

#define MEAN_LEEWAY 1.0  // for speed, in radii
#define LEAST_LEEWAY 0.2 // in radii
#define WIDEST_CELL 1.4  // over the mean width of a reach

enum { ROWS_PER_CELL = 4, MOST_DIGIT_BITS = 11, LISTINGS_A_FILING = 32 };

// A particle's place. Two particles make a pair if their reaches overlap.
typedef struct site {
    vec2 position;
    double reach;
    uint64_t key; // column * rows + row
} site;

typedef struct ticket {
    uint64_t key;
    int particle;
} ticket;

struct sorter {
    site *sites; // with one more, whose key ends every search
    ticket *tickets, *spare_tickets;
    particle *spare_particles;
    particle_notes *spare_notes;
    int *moved_to;
    int64_t listings;
    vec2 origin;
    double cell; // the width of a column; particles that reach over half of it are outsized
    uint64_t rows;
};

sorter *sorter_create(int count) {
    sorter *made = calloc(1, sizeof *made);
    if (!made) {
        return NULL;
    }
    made->sites = calloc((size_t)count + 1, sizeof *made->sites);
    made->tickets = calloc((size_t)count, sizeof *made->tickets);
    made->spare_tickets = calloc((size_t)count, sizeof *made->tickets);
    made->spare_particles = table_allocate((size_t)count, sizeof *made->spare_particles);
    made->spare_notes = table_allocate((size_t)count, sizeof *made->spare_notes);
    made->moved_to = calloc((size_t)count, sizeof *made->moved_to);
    if (!made->sites || !made->tickets || !made->spare_tickets || !made->spare_particles ||
        !made->spare_notes || !made->moved_to) {
        sorter_destroy(made);
        return NULL;
    }
    made->sites[count].key = UINT64_MAX;
    return made;
}

void sorter_destroy(sorter *sorter) {
    if (sorter) {
        free(sorter->sites);
        free(sorter->tickets);
        free(sorter->spare_tickets);
        free(sorter->spare_particles);
        free(sorter->spare_notes);
        free(sorter->moved_to);
        free(sorter);
    }
}

static uint64_t slot_of(double place) {
    return (uint64_t)(int64_t)lesser(greater(place, 0), 0x1p30);
}

static uint64_t column_of(const sorter *sorter, double x) {
    return slot_of((x - sorter->origin.x) / sorter->cell);
}

// A cell's worth of rows stays empty at each end of a column, so that searches do not wrap.
static uint64_t row_of(const sorter *sorter, double y) {
    return ROWS_PER_CELL + slot_of((y - sorter->origin.y) * (ROWS_PER_CELL / sorter->cell));
}

static double listed_speed(const particle *particle) {
    return is_alone(particle) ? 0 : norm(particle->velocity);
}

// How long a listing should last. The faster the particles, the more pairs each further step adds.
static double time_ahead(const pile *pile) {
    double pace = 0;
    for (int i = 0; i < pile->count; i++) {
        pace += listed_speed(&pile->particles[i]) / size_of(pile, &pile->particles[i]);
    }
    return greater(2 * pile->pace.step,
                   lesser(MEAN_LEEWAY * pile->count / pace, 5 * pile->pace.step));
}

// Gives each particle its leeway, and fits the cells to them. Returns the number of keys.
static uint64_t lay_out_cells(pile *pile) {
    sorter *sorter = pile->sorter;
    box area = empty_box();
    double total = 0;
    double largest = 0;
    double ahead = time_ahead(pile);
    for (int i = 0; i < pile->count; i++) {
        particle *particle = &pile->particles[i];
        particle->listed_at = particle->position;
        particle->leeway = LEAST_LEEWAY * size_of(pile, particle) + ahead * listed_speed(particle);
        area = box_with(area, particle->position);
        total += particle->radius + particle->leeway;
        largest = greater(largest, particle->radius + particle->leeway);
    }
    sorter->cell = 2 * lesser(largest, WIDEST_CELL * total / pile->count);
    sorter->origin = area.low;
    sorter->rows = row_of(sorter, area.high.y) + ROWS_PER_CELL + 1;
    return (column_of(sorter, area.high.x) + 1) * sorter->rows;
}

static void radix_sort(sorter *sorter, int count, uint64_t key_count) {
    int bits = 64 - __builtin_clzll(key_count);
    int digits = (bits + MOST_DIGIT_BITS - 1) / MOST_DIGIT_BITS;
    int width = (bits + digits - 1) / digits;
    uint64_t mask = ((uint64_t)1 << width) - 1;
    int starts[(1 << MOST_DIGIT_BITS) + 1];
    for (int shift = 0; shift < bits; shift += width) {
        ticket *from = sorter->tickets;
        memset(starts, 0, (mask + 2) * sizeof *starts);
        for (int i = 0; i < count; i++) {
            starts[(from[i].key >> shift & mask) + 1]++;
        }
        for (uint64_t digit = 0; digit < mask; digit++) {
            starts[digit + 1] += starts[digit];
        }
        for (int i = 0; i < count; i++) {
            sorter->spare_tickets[starts[from[i].key >> shift & mask]++] = from[i];
        }
        sorter->tickets = sorter->spare_tickets;
        sorter->spare_tickets = from;
    }
}

static void issue_tickets(pile *pile, strip *strip) {
    sorter *sorter = pile->sorter;
    for (int i = strip->begin; i < strip->end; i++) {
        vec2 place = pile->particles[i].position;
        sorter->tickets[i] =
            (ticket){column_of(sorter, place.x) * sorter->rows + row_of(sorter, place.y), i};
    }
}

static void move_particles(pile *pile, strip *strip) {
    sorter *sorter = pile->sorter;
    for (int i = strip->begin; i < strip->end; i++) {
        ticket ticket = sorter->tickets[i];
        const particle *particle = &sorter->spare_particles[ticket.particle];
        pile->particles[i] = *particle;
        pile->particle_of[particle->ball] = i;
        sorter->moved_to[ticket.particle] = i;
        sorter->sites[i] =
            (site){particle->position, particle->radius + particle->leeway, ticket.key};
        for (int phase = 0; phase < PHASES; phase++) {
            pile->first_pairs[(size_t)phase * pile->count + i] = -1;
        }
    }
}

static void move_notes(pile *pile, strip *strip) {
    for (int i = strip->begin; i < strip->end; i++) {
        pile->notes[i] = pile->sorter->spare_notes[pile->particles[i].notes];
        pile->particles[i].notes = i;
    }
}

// Left in the scene's order, the notes of a large pile would cost a cache miss at every look.
static void file_notes(pile *pile) {
    particle_notes *filed = pile->sorter->spare_notes;
    pile->sorter->spare_notes = pile->notes;
    pile->notes = filed;
    each_strip(pile, move_notes);
}

static bool reaches_overlap(const site *a, const site *b) {
    vec2 apart = sub(a->position, b->position);
    return dot(apart, apart) < (a->reach + b->reach) * (a->reach + b->reach);
}

// Whether a thin wall stands between two particles, and will while they keep within their leeways.
static bool are_parted(const pile *pile, const particle *a, const particle *b) {
    const particle_notes *notes = &pile->notes[a->notes];
    for (int i = 0; i < notes->near_count && i < NEAR_WALLS; i++) {
        const wall *wall = &pile->barriers.world->walls[notes->near[i]];
        if (wall->kind == WALL_EDGE && wall->region < 0 && wall->body == STILL_BODY &&
            view_in_body(wall, b->position).distance < 0 &&
            view_in_body(wall, a->position).distance > 0) {
            vec2 along = (vec2){wall->normal.y, -wall->normal.x};
            double margin = a->radius + a->leeway + b->radius + b->leeway;
            if (dot(along, sub(a->position, wall->from)) > margin &&
                dot(along, sub(wall->to, a->position)) > margin) {
                return true;
            }
        }
    }
    return false;
}

static void link_pair(strip *strip, int a, int b) {
    int link = (int)strip->pairs.count++;
    strip->pairs.items[link] = (pair){{a, b}, {strip->first_pair[a], strip->first_pair[b]}, 0};
    strip->first_pair[a] = strip->first_pair[b] = link;
}

// Makes pairs of a particle and those in `struck`.
static bool add_pairs(pile *pile, strip *strip, int index) {
    const index_list *found = &strip->struck;
    if (!list_reserve(strip->pairs, found->count) || !list_reserve(strip->strays, found->count)) {
        return false;
    }
    const particle *own = &pile->particles[index];
    bool is_by_wall = own->clearance < own->radius;
    int end = strip[1].end;
    for (size_t i = 0; i < found->count; i++) {
        int other = found->items[i];
        if (own->radius + pile->particles[other].radius == 0 || is_alone(own) ||
            is_alone(&pile->particles[other]) ||
            (is_by_wall && are_parted(pile, own, &pile->particles[other]))) {
            continue;
        }
        int a = index < other ? index : other;
        int b = index < other ? other : index;
        if (a >= strip->begin && b < end) {
            link_pair(strip, a, b);
        } else {
            strip->strays.items[strip->strays.count++] = (pair){.ends = {a, b}};
        }
    }
    return true;
}

// The search widens from a site nearby, so that its cost does not grow with the pile.
static int first_site_from(const pile *pile, uint64_t key, int nearby) {
    const site *sites = pile->sorter->sites;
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

// Finds the ordinary neighbours of an ordinary particle, among the sites from `first` up to a key.
static void search_run(const sorter *sorter, int index, int first, uint64_t last_key,
                       index_list *found) {
    const site *sites = sorter->sites;
    size_t count = found->count;
    for (int i = first; sites[i].key <= last_key; i++) {
        found->items[count] = i;
        count += reaches_overlap(&sites[index], &sites[i]) & (2 * sites[i].reach <= sorter->cell);
    }
    found->count = count;
}

// An outsized particle finds all its neighbours that reach less far.
static void search_widely(const pile *pile, int index, index_list *found) {
    const sorter *sorter = pile->sorter;
    const site *own = &sorter->sites[index];
    box area = box_about(own->position, 2 * own->reach);
    uint64_t low_row = row_of(sorter, area.low.y);
    uint64_t high_row = row_of(sorter, area.high.y);
    high_row = high_row < sorter->rows ? high_row : sorter->rows - 1;
    uint64_t last_column = column_of(sorter, area.high.x);
    int i = index;
    for (uint64_t column = column_of(sorter, area.low.x); column <= last_column;) {
        i = first_site_from(pile, column * sorter->rows + low_row, i);
        for (; sorter->sites[i].key <= column * sorter->rows + high_row; i++) {
            const site *other = &sorter->sites[i];
            found->items[found->count] = i;
            found->count +=
                reaches_overlap(own, other) &
                ((other->reach < own->reach) | ((other->reach == own->reach) & (i > index)));
        }
        uint64_t next = sorter->sites[i].key / sorter->rows;
        column = next > column ? next : column + 1;
    }
}

static void find_pairs(pile *pile, strip *strip) {
    const sorter *sorter = pile->sorter;
    pair_list spare = strip->old_pairs;
    strip->old_pairs = strip->pairs;
    strip->pairs = spare;
    strip->pairs.count = strip->strays.count = strip->struck.count = 0;
    if (strip->begin == strip->end) {
        return;
    }
    // Only the pages that a search fills are ever touched.
    bool has_memory = list_reserve(strip->struck, (size_t)pile->count + 1);
    uint64_t beside = sorter->rows - ROWS_PER_CELL;
    int next = first_site_from(pile, sorter->sites[strip->begin].key + beside, strip->begin);
    for (int i = strip->begin; has_memory && i < strip->end; i++) {
        fetch_particles_ahead(pile, strip, i);
        uint64_t key = sorter->sites[i].key;
        strip->struck.count = 0;
        if (2 * sorter->sites[i].reach > sorter->cell) {
            search_widely(pile, i, &strip->struck);
        } else {
            while (sorter->sites[next].key < key + beside) {
                next++;
            }
            search_run(sorter, i, i + 1, key + ROWS_PER_CELL, &strip->struck);
            search_run(sorter, i, next, key + sorter->rows + ROWS_PER_CELL, &strip->struck);
        }
        has_memory = add_pairs(pile, strip, i);
    }
    strip->is_short_of_memory |= !has_memory;
}

// The strip whose group joins two particles, the lower first.
static strip *group_of(const pile *pile, int a, int b) {
    strip *own = &pile->strips[a / pile->strips[0].end];
    return b < own[1].end ? own : &pile->strips[pile->strip_count];
}

// Files the pairs that a strip found for another group.
static bool gather_strays(pile *pile) {
    for (const strip *from = pile->strips; from < pile->strips + pile->strip_count; from++) {
        for (size_t i = 0; i < from->strays.count; i++) {
            const int *ends = from->strays.items[i].ends;
            strip *group = group_of(pile, ends[0], ends[1]);
            if (!list_reserve(group->pairs, 1)) {
                return false;
            }
            link_pair(group, ends[0], ends[1]);
        }
    }
    return true;
}

static pair *find_in_group(const strip *strip, int a, int b) {
    for (int link = strip->first_pair[a]; link >= 0;) {
        pair *pair = &strip->pairs.items[link];
        if (pair->ends[1] == b) {
            return pair;
        }
        link = pair->next[pair->ends[1] == a];
    }
    return NULL;
}

static void carry_forces_over(pile *pile, strip *from) {
    for (size_t i = 0; i < from->old_pairs.count; i++) {
        const pair *old = &from->old_pairs.items[i];
        if (old->force > 0) {
            int one = pile->sorter->moved_to[old->ends[0]];
            int other = pile->sorter->moved_to[old->ends[1]];
            int a = one < other ? one : other;
            int b = one < other ? other : one;
            pair *kept = find_in_group(group_of(pile, a, b), a, b);
            if (kept) {
                kept->force = old->force;
            }
        }
    }
}

void list_pairs(pile *pile) {
    sorter *sorter = pile->sorter;
    uint64_t key_count = lay_out_cells(pile);
    each_strip(pile, issue_tickets);
    radix_sort(sorter, pile->count, key_count);
    particle *sorted = sorter->spare_particles;
    sorter->spare_particles = pile->particles;
    pile->particles = sorted;
    each_strip(pile, move_particles);
    if (sorter->listings++ % LISTINGS_A_FILING == 0) {
        file_notes(pile);
    }
    each_strip(pile, find_pairs);
    pile->strips[0].is_short_of_memory |= !gather_strays(pile);
    each_strip(pile, carry_forces_over);
    pile->sleep_changed = true;
}
