// GSL's rk8pd handed the raw piecewise force, with no search for crossings. They are counted from
// the signs of the depths after each step.
#include "soft_room.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>
#include <string.h>

struct solver {
    const soft_room *room;
    gsl_odeiv2_system system;
    gsl_odeiv2_driver *driver;
    double t, state[4];
    bool inside[MAX_SIDES];
    long crossings;
};

// Returns how many flags changed.
static int update_flags(const soft_room *room, double t, const double state[4], bool *inside) {
    double depths[MAX_SIDES];
    soft_room_depths(room, t, state, depths);
    int changes = 0;
    for (int i = 0; i < room->sides; i++) {
        changes += inside[i] != (depths[i] > 0);
        inside[i] = depths[i] > 0;
    }
    return changes;
}

static int raw_rates(double t, const double state[], double rates[], void *context) {
    const solver *self = context;
    bool inside[MAX_SIDES] = {false};
    update_flags(self->room, t, state, inside);
    soft_room_rates(self->room, inside, t, state, rates);
    return GSL_SUCCESS;
}

solver *solver_create(const soft_room *room) {
    if (!soft_room_is_plain(room)) {
        return NULL;
    }
    static solver self;
    self.room = room;
    memcpy(self.state, room->start, sizeof self.state);
    self.system = (gsl_odeiv2_system){raw_rates, NULL, 4, &self};
    self.driver = gsl_odeiv2_driver_alloc_y_new(&self.system, gsl_odeiv2_step_rk8pd, 1e-3,
                                                room->tolerance, room->tolerance);
    return self.driver ? &self : NULL;
}

bool solver_advance(solver *self, double time, double state[4], long *crossings) {
    gsl_odeiv2_driver *driver = self->driver;
    while (self->t < time) {
        if (gsl_odeiv2_evolve_apply(driver->e, driver->c, driver->s, &self->system, &self->t, time,
                                    &driver->h, self->state) != GSL_SUCCESS) {
            return false;
        }
        self->crossings += update_flags(self->room, self->t, self->state, self->inside);
    }
    memcpy(state, self->state, sizeof self->state);
    *crossings = self->crossings;
    return true;
}
