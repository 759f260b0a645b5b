// Where the orbits of a list meet a Poincare section.
#include "study/orbits/orbits.h"

typedef struct orbit_replay {
    return_map map;
    section_receiver *receive;
    void *context;
    int64_t orbit;
    carom_error *error;
    bool has_failed;
} orbit_replay;

static void pass_on(orbit_replay *self, carom_section_point point) {
    point.member = self->orbit;
    point.time += self->map.time_replayed;
    self->has_failed = self->has_failed || !self->receive(self->context, &point, self->error);
}

static void take_event(void *context, const carom_event *event) {
    orbit_replay *self = context;
    if (event->is_bounce && !self->map.counts_swings) {
        pass_on(self, bounce_point(event));
    }
}

static void take_flight(void *context, const carom_flight *flight) {
    orbit_replay *self = context;
    carom_section_point far[MOST_APSIDES];
    int count = self->map.counts_swings ? swing_points(&self->map.swings, flight, far) : 0;
    for (int i = 0; i < count; i++) {
        pass_on(self, far[i]);
    }
}

bool orbit_section(const orbit_study *study, section_receiver *receive, void *context,
                   carom_error *error) {
    orbit_replay self = {.receive = receive, .context = context, .error = error};
    carom_observer observer = {&self, take_event, .on_flight = take_flight};
    self.has_failed = !return_map_open(&self.map, study->list.scene, &observer, error);
    for (; !self.has_failed && self.orbit < (int64_t)study->list.count; self.orbit++) {
        cycle_replay(&self.map, &study->cycles[self.orbit]);
    }
    return_map_close(&self.map);
    return !self.has_failed;
}
