#include "solvers/flight/contacts.h"

#include "solvers/flight/bends.h"
#include "solvers/flight/still_formula.h"
#include "solvers/flight/surfaces.h"
#include "solvers/flight/tangents.h"

#include <stdlib.h>
#include <string.h>

bool contacts_ensure(ball_state *ball) {
    if (!ball->contacts) {
        ball->contacts = calloc(1, sizeof *ball->contacts);
    }
    return ball->contacts != NULL;
}

// Makes room for one more active set, and for all of its walls to push at once.
static bool reserve(contacts *contacts, int walls) {
    if (contacts->active_set_count == contacts->active_set_capacity) {
        int capacity = 2 * contacts->active_set_capacity + 1;
        active_set *grown = reallocarray(contacts->active_sets, capacity, sizeof *grown);
        if (!grown) {
            return false;
        }
        contacts->active_sets = grown;
        contacts->active_set_capacity = capacity;
    }

    for (int i = 0; i < contacts->active_set_count; i++) {
        walls += contacts->active_sets[i].formula.wall_count;
    }
    if (walls > contacts->active_wall_capacity) {
        int capacity = walls + contacts->active_wall_capacity;
        active_wall *grown = reallocarray(contacts->active_walls, capacity, sizeof *grown);
        if (!grown) {
            return false;
        }
        contacts->active_walls = grown;
        contacts->active_wall_capacity = capacity;
    }
    return true;
}

static void link_terms(active_set *active_set) {
    const formula *formula = &active_set->formula;
    int *next_leaves = active_set->leaves + formula->wall_count;
    memset(active_set->leaves, -1, formula->wall_count * sizeof(int));
    for (int i = 0; i < formula->term_count; i++) {
        term t = formula->terms[i];
        if (t.kind == TERM_WALL) {
            next_leaves[i] = active_set->leaves[t.first];
            active_set->leaves[t.first] = i;
        } else {
            active_set->parents[t.first] = active_set->parents[t.second] = i;
        }
    }
}

// Hands out the next part of a block, or with no block only counts.
static void *take(char *block, size_t *used, size_t count, size_t size) {
    void *part = block && count > 0 ? block + *used : NULL;
    *used += (count * size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    return part;
}

static void lay_out(active_set *set, char *block, bool has_lines) {
    size_t walls = (size_t)set->formula.wall_count;
    size_t terms = (size_t)set->formula.term_count;
    size_t *used = &set->size;
    *used = 0;
    set->weights = (void *)block;
    take(block, used, walls, sizeof(int));
    set->is_inside = take(block, used, walls, sizeof(bool));
    set->is_deep = take(block, used, terms, sizeof(bool));
    set->takes_second = take(block, used, terms, sizeof(bool));
    set->parents = take(block, used, terms, sizeof(int));
    set->leaves = take(block, used, walls + terms, sizeof(int));
    set->lines = take(block, used, has_lines, lines_size(terms));
    if (set->formula.terms != set->region->terms) {
        int *own_walls = take(block, used, walls, sizeof(int));
        term *own_terms = take(block, used, terms, sizeof(term));
        if (block) {
            set->formula.walls = memcpy(own_walls, set->formula.walls, walls * sizeof(int));
            set->formula.terms = memcpy(own_terms, set->formula.terms, terms * sizeof(term));
        }
    }
}

active_set *contacts_add_set(ball_state *ball, const region *region, formula formula,
                             bool has_lines) {
    if (!contacts_ensure(ball) || !reserve(ball->contacts, formula.wall_count)) {
        return NULL;
    }
    active_set *set = &ball->contacts->active_sets[ball->contacts->active_set_count];
    *set = (active_set){.region = region, .formula = formula, .radius = ball->radius};
    lay_out(set, NULL, has_lines);
    char *block = calloc(set->size, 1);
    if (!block) {
        return NULL;
    }
    lay_out(set, block, has_lines);
    link_terms(set);
    ball->contacts->active_set_count++;
    return set;
}

void contacts_drop_set(contacts *contacts, active_set *active_set) {
    free(active_set->weights);
    *active_set = contacts->active_sets[--contacts->active_set_count];
}

void contacts_clear(contacts *contacts) {
    for (int i = 0; i < contacts->active_set_count; i++) {
        free(contacts->active_sets[i].weights);
    }
    contacts->active_set_count = contacts->active_wall_count = contacts->constraint_count = 0;
    contacts->just_crossed = NULL;
}

void contacts_set_active_wall(contacts *contacts, const wall *wall, double stiffness,
                              double exponent) {
    int i = 0;
    while (i < contacts->active_wall_count && contacts->active_walls[i].wall != wall) {
        i++;
    }
    if (stiffness > 0) {
        contacts->active_walls[i].wall = wall;
        contacts->active_walls[i].stiffness = stiffness;
        contacts->active_walls[i].exponent = exponent;
        contacts->active_walls[i].force = wall_strength(stiffness, exponent);
        contacts->active_wall_count += i == contacts->active_wall_count;
    } else if (i < contacts->active_wall_count) {
        contacts->active_walls[i] = contacts->active_walls[--contacts->active_wall_count];
    }
}

void contacts_drop_constraint(contacts *contacts, int constraint) {
    contacts->constraints[constraint] = contacts->constraints[--contacts->constraint_count];
}

static bool copy_active_set(ball_state *ball, const active_set *original) {
    active_set *copy = contacts_add_set(ball, original->region, original->formula, original->lines);
    if (!copy) {
        return false;
    }
    memcpy(copy->weights, original->weights, original->size);
    copy->look_ahead = original->look_ahead;
    copy->anchor = original->anchor;
    copy->reach = original->reach;
    copy->deep_walls = original->deep_walls;
    copy->likeliest = original->likeliest;
    return true;
}

bool ball_copy(ball_state *copy, const ball_state *ball, carom_error *error) {
    const contacts *original = ball->contacts;
    *copy = *ball;
    copy->contacts = NULL;
    copy->tangents = NULL;
    copy->surfaces = NULL;
    if (!surfaces_copy(copy, ball->surfaces)) {
        return out_of_memory(error);
    }
    if (ball->tangents && !ball_set_tangents(copy, ball->tangents, error)) {
        return false;
    }
    if (!original) {
        return true;
    }
    bool has_memory = contacts_ensure(copy);
    for (int i = 0; has_memory && i < original->active_set_count; i++) {
        has_memory = copy_active_set(copy, &original->active_sets[i]);
    }
    if (!has_memory) {
        return out_of_memory(error);
    }
    contacts *fresh = copy->contacts;
    for (int i = 0; original->active_set_count > 0 && i < original->active_wall_count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): each set reserved room for its walls
        fresh->active_walls[i] = original->active_walls[i];
    }
    memcpy(fresh->constraints, original->constraints, sizeof fresh->constraints);
    fresh->active_wall_count = original->active_wall_count;
    fresh->constraint_count = original->constraint_count;
    fresh->just_crossed = original->just_crossed;
    return bends_copy(fresh, original) || out_of_memory(error);
}

void ball_release(ball_state *ball) {
    surfaces_free(ball);
    free(ball->tangents);
    ball->tangents = NULL;
    if (ball->contacts) {
        contacts_clear(ball->contacts);
        free(ball->contacts->active_sets);
        free(ball->contacts->active_walls);
        free(ball->contacts->bend);
        free(ball->contacts);
        ball->contacts = NULL;
    }
}

bool ball_is_free(const ball_state *ball) {
    return active_wall_count(ball) == 0 && constraint_count(ball) == 0;
}
