#include "solvers/flight/contacts.h"

#include <stdlib.h>
#include <string.h>

bool contacts_ensure(mover *mover) {
    if (!mover->contacts) {
        mover->contacts = calloc(1, sizeof *mover->contacts);
    }
    return mover->contacts != NULL;
}

// Makes room for one more engagement, and for all of its walls to push at once.
static bool reserve(contacts *contacts, int walls) {
    if (contacts->engaged_count == contacts->engaged_capacity) {
        int capacity = 2 * contacts->engaged_capacity + 1;
        engagement *grown = reallocarray(contacts->engaged, capacity, sizeof *grown);
        if (!grown) {
            return false;
        }
        contacts->engaged = grown;
        contacts->engaged_capacity = capacity;
    }

    for (int i = 0; i < contacts->engaged_count; i++) {
        walls += contacts->engaged[i].formula.wall_count;
    }
    if (walls > contacts->push_capacity) {
        int capacity = walls + contacts->push_capacity;
        push *grown = reallocarray(contacts->pushes, capacity, sizeof *grown);
        if (!grown) {
            return false;
        }
        contacts->pushes = grown;
        contacts->push_capacity = capacity;
    }
    return true;
}

engagement *contacts_engage(mover *mover, const region *region, formula formula) {
    if (!contacts_ensure(mover) || !reserve(mover->contacts, formula.wall_count)) {
        return NULL;
    }
    // One block holds the weights, the copy of the formula, and the flags.
    size_t walls = (size_t)formula.wall_count;
    size_t terms = (size_t)formula.term_count;
    bool is_own = formula.terms != region->terms;
    size_t flags_at =
        walls * sizeof(int) + (is_own ? walls * sizeof(int) + terms * sizeof(term) : 0);
    void *block = calloc(flags_at + (walls + 2 * terms) * sizeof(bool), 1);
    if (!block) {
        return NULL;
    }
    int *weights = block;
    if (is_own) {
        formula.walls = memcpy(weights + walls, formula.walls, walls * sizeof(int));
        formula.terms = memcpy(weights + 2 * walls, formula.terms, terms * sizeof(term));
    }
    bool *flags = (bool *)((char *)block + flags_at);
    engagement *engagement = &mover->contacts->engaged[mover->contacts->engaged_count++];
    *engagement = (struct engagement){.region = region,
                                      .formula = formula,
                                      .weights = weights,
                                      .is_inside = flags,
                                      .is_deep = flags + walls,
                                      .takes_second = flags + walls + terms};
    return engagement;
}

void contacts_disengage(contacts *contacts, engagement *engagement) {
    free(engagement->weights);
    *engagement = contacts->engaged[--contacts->engaged_count];
}

void contacts_clear(contacts *contacts) {
    for (int i = 0; i < contacts->engaged_count; i++) {
        free(contacts->engaged[i].weights);
    }
    contacts->engaged_count = contacts->push_count = contacts->hold_count = 0;
    contacts->just_crossed = NULL;
}

void contacts_set_push(contacts *contacts, const wall *wall, double force) {
    int i = 0;
    while (i < contacts->push_count && contacts->pushes[i].wall != wall) {
        i++;
    }
    if (force > 0) {
        contacts->pushes[i].wall = wall;
        contacts->pushes[i].force = force;
        contacts->push_count += i == contacts->push_count;
    } else if (i < contacts->push_count) {
        contacts->pushes[i] = contacts->pushes[--contacts->push_count];
    }
}

void contacts_drop_hold(contacts *contacts, int hold) {
    contacts->holds[hold] = contacts->holds[--contacts->hold_count];
}

void mover_release(mover *mover) {
    if (mover->contacts) {
        contacts_clear(mover->contacts);
        free(mover->contacts->engaged);
        free(mover->contacts->pushes);
        free(mover->contacts);
        mover->contacts = NULL;
    }
}

bool mover_is_free(const mover *mover) {
    return push_count(mover) == 0 && hold_count(mover) == 0;
}
