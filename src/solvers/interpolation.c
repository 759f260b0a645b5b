#include "base/vec2.h"

#include <carom/simulation.h>

// The cubic Hermite curve through the two ends.
carom_vec2 carom_flight_position(const carom_flight *flight, double time) {
    double duration = flight->end_time - flight->start_time;
    if (duration <= 0) {
        return flight->start_position;
    }
    double u = (time - flight->start_time) / duration;
    vec2 chord = sub(flight->end_position, flight->start_position);
    vec2 point = add_times(flight->start_position, u * u * (3 - 2 * u), chord);
    point = add_times(point, duration * u * (1 - u) * (1 - u), flight->start_velocity);
    return add_times(point, -duration * u * u * (1 - u), flight->end_velocity);
}
