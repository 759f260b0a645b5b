// Carom in the soft-wall benchmark. The setting is the name of a solver.
#include "soft_room.h"

#include <carom/carom.h>

#include <stdio.h>
#include <string.h>

struct solver {
    carom_simulation *simulation;
};

solver *solver_create(const soft_room *room) {
    static solver self;
    char text[SCENE_SIZE];
    soft_room_scene(room, text, sizeof text);
    carom_error error;
    carom_draft *draft = carom_draft_parse(text, room->name, &error);
    carom_scene *scene = draft ? carom_scene_create(draft, &error) : NULL;
    carom_draft_destroy(draft);
    self.simulation = scene ? carom_simulation_create(scene, NULL, &error) : NULL;
    if (!self.simulation) {
        fprintf(stderr, "%s\n", error.message);
        return NULL;
    }
    return &self;
}

bool solver_advance(solver *self, double time, double state[4], long *crossings) {
    carom_error error;
    if (!carom_simulation_advance(self->simulation, time, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return false;
    }
    carom_ball ball = carom_simulation_ball(self->simulation, 0);
    double now[] = {ball.position.x, ball.position.y, ball.velocity.x, ball.velocity.y};
    memcpy(state, now, sizeof now);
    *crossings = carom_simulation_summary(self->simulation).crossings;
    return true;
}
