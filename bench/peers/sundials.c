// SUNDIALS' ERKStep with its own root finder, and the walls' flags frozen between crossings.
// The setting is the order of the method.
#include "soft_room.h"

#include <arkode/arkode_erkstep.h>
#include <nvector/nvector_serial.h>
#include <stdlib.h>
#include <string.h>

struct solver {
    const soft_room *room;
    void *stepper;
    N_Vector state;
    bool inside[MAX_SIDES];
    long crossings;
};

static int frozen_rates(double t, N_Vector state, N_Vector rates, void *context) {
    const solver *self = context;
    soft_room_rates(self->room, self->inside, t, NV_DATA_S(state), NV_DATA_S(rates));
    return 0;
}

static int wall_depths(double t, N_Vector state, double *depths, void *context) {
    const solver *self = context;
    soft_room_depths(self->room, t, NV_DATA_S(state), depths);
    return 0;
}

solver *solver_create(const soft_room *room) {
    if (!soft_room_is_plain(room)) {
        return NULL;
    }
    static solver self;
    self.room = room;
    SUNContext context;
    if (SUNContext_Create(0, &context) != 0 || !(self.state = N_VNew_Serial(4, context))) {
        return NULL;
    }
    memcpy(NV_DATA_S(self.state), room->start, sizeof room->start);
    self.stepper = ERKStepCreate(frozen_rates, 0, self.state, context);
    int best_order = room->spin == 0 ? 3 : 5;
    bool failed = !self.stepper || ERKStepSetUserData(self.stepper, &self) ||
                  ERKStepSetOrder(self.stepper, room->setting ? atoi(room->setting) : best_order) ||
                  ERKStepSStolerances(self.stepper, room->tolerance, room->tolerance) ||
                  ERKStepSetMaxNumSteps(self.stepper, -1) ||
                  ERKStepRootInit(self.stepper, room->sides, wall_depths);
    return failed ? NULL : &self;
}

bool solver_advance(solver *self, double time, double state[4], long *crossings) {
    double t;
    int stop;
    while ((stop = ERKStepEvolve(self->stepper, time, self->state, &t, ARK_NORMAL)) ==
           ARK_ROOT_RETURN) {
        int directions[MAX_SIDES];
        ERKStepGetRootInfo(self->stepper, directions);
        for (int i = 0; i < self->room->sides; i++) {
            if (directions[i] != 0) {
                self->inside[i] = directions[i] > 0;
                self->crossings++;
            }
        }
        ERKStepReset(self->stepper, t, self->state);
    }
    memcpy(state, NV_DATA_S(self->state), 4 * sizeof *state);
    *crossings = self->crossings;
    return stop == ARK_SUCCESS;
}
