#include "solvers/flight/force.h"

vec2 add_normals(vec2 vector, int count, const touch *touches, const double *wanted,
                 double *amounts) {
    amounts[0] = wanted[0];
    if (count == 2) {
        double cosine = dot(touches[0].normal, touches[1].normal);
        double sine = cross(touches[0].normal, touches[1].normal);
        amounts[0] = (wanted[0] - cosine * wanted[1]) / (sine * sine);
        amounts[1] = (wanted[1] - cosine * wanted[0]) / (sine * sine);
    }
    double noise = 0;
    for (int i = 0; i < count; i++) {
        vector = add_times(vector, amounts[i], touches[i].normal);
        noise += 4 * RATE_NOISE * fabs(amounts[i]);
    }
    return taxicab(vector) > noise ? vector : (vec2){0, 0};
}

static void add_holds(pilot *pilot, const mover *mover, double ahead, vec2 position, vec2 velocity,
                      load *load) {
    int count = mover->contacts->hold_count;
    touch touches[MOST_HOLDS] = {0};
    double wanted[MOST_HOLDS] = {0};
    for (int i = 0; i < count; i++) {
        const wall *wall = mover->contacts->holds[i].wall;
        view view;
        view_of(&view, pilot, mover, wall->body, ahead, position, velocity, load->accel);
        touches[i] = touch_at(pilot, mover, wall, ahead, position);
        wanted[i] = -wall_gap(&view, wall).accel;
    }
    load->accel = add_normals(load->accel, count, touches, wanted, load->lambda);
    for (int i = 0; i < count; i++) {
        load->power += mover->mass * load->lambda[i] * touches[i].speed;
    }
}

load load_at(pilot *pilot, const mover *mover, double ahead, vec2 position, vec2 velocity) {
    const contacts *contacts = mover->contacts;
    load load = {.accel = pilot->scene->gravity};
    for (int i = 0; i < contacts->push_count; i++) {
        const push *push = &contacts->pushes[i];
        touch touch = touch_at(pilot, mover, push->wall, ahead, position);
        load.accel = add_times(load.accel, push->force / mover->mass, touch.normal);
        load.power += push->force * touch.speed;
    }
    if (contacts->hold_count > 0) {
        add_holds(pilot, mover, ahead, position, velocity, &load);
    }
    return load;
}
