// Each ball's velocity, momentum and kinetic energy, before and after.
#include "study/summary/collision_table.h"

#include "physics/ledger.h"

static void enter(carom_motion *own, carom_motion *total, double mass, vec2 velocity) {
    *own = (carom_motion){velocity, times(mass, velocity), kinetic_energy(mass, velocity)};
    total->momentum = add(total->momentum, own->momentum);
    total->kinetic += own->kinetic;
}

carom_collision_table collision_table_in(carom_simulation *simulation, const vec2 frame[2]) {
    carom_collision_table table = {0};
    const carom_scene *scene = carom_simulation_scene(simulation);
    if (!scene || scene->ball_count > CAROM_FEW_BALLS) {
        return table;
    }
    table.is_at_collision = carom_simulation_summary(simulation).is_at_collision;
    carom_collision_row *total = &table.total;
    for (size_t i = 0; i < scene->ball_count; i++) {
        carom_ball ball = carom_simulation_ball(simulation, i);
        if (ball.is_in_play) {
            carom_collision_row *row = &table.rows[table.count++];
            *row = (carom_collision_row){.ball = (int)i, .label = ball.label, .mass = ball.mass};
            enter(&row->before, &total->before, ball.mass,
                  sub(ball.velocity_before, frame[table.is_at_collision]));
            enter(&row->after, &total->after, ball.mass, sub(ball.velocity, frame[1]));
            total->mass += ball.mass;
        }
    }
    total->before.velocity = times(1 / total->mass, total->before.momentum);
    total->after.velocity = times(1 / total->mass, total->after.momentum);
    return table;
}

carom_collision_table carom_simulation_collision_table(carom_simulation *simulation) {
    return collision_table_in(simulation, (vec2[]){{0, 0}, {0, 0}});
}
