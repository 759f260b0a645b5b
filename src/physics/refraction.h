// A ray that goes from the index n1 to n2, with mu = n1 / n2 and s along the surface:
//     |v'| = mu |v|,   s.v' = mu^2 s.v   (Snell's law)
// It is a particle of mass n^2 m, which keeps its energy and its momentum along the surface.
#ifndef PHYSICS_REFRACTION_H
#define PHYSICS_REFRACTION_H

#include "physics/tangent.h"

static inline double mass_in_glass(double mass, double index) {
    return index * index * mass;
}

// The cosine of the angle to the normal beyond the surface, or 0 if the ray is totally reflected.
static inline double refracted_cosine(vec2 normal, vec2 velocity, double ratio) {
    double sine = ratio * cross(normal, velocity) / norm(velocity);
    return sqrt(greater((1 - sine) * (1 + sine), 0));
}

// `normal` points back at the ray.
static inline vec2 refraction(vec2 normal, vec2 velocity, double ratio) {
    return rotate(normal,
                  (vec2){-ratio * norm(velocity) * refracted_cosine(normal, velocity, ratio),
                         ratio * ratio * cross(normal, velocity)});
}

// Fresnel's chance of reflection: the mean over the two polarisations.
static inline double reflectance(vec2 normal, vec2 velocity, double ratio) {
    double before = fabs(dot(normal, velocity)) / norm(velocity);
    double after = refracted_cosine(normal, velocity, ratio);
    double across = (ratio * before - after) / (ratio * before + after);
    double in_plane = (ratio * after - before) / (ratio * after + before);
    return 0.5 * (across * across + in_plane * in_plane);
}

// The neighbour arrives later by `delay`, where the normal has turned. Both velocities are taken
// along n and s, and the law above is differentiated there.
static inline tangent tangent_refracted(tangent offset, const wall_approach *wall, double delay,
                                        vec2 velocity, double ratio) {
    vec2 normal = wall->normal;
    vec2 outgoing = refraction(normal, velocity, ratio);
    vec2 after = unrotate(normal, outgoing);
    double turn = wall->curvature * cross(normal, offset.position) + wall->turn_rate * delay;
    double along = ratio * ratio * (cross(normal, offset.velocity) - turn * wall->rate);
    double across = (ratio * ratio * dot(velocity, offset.velocity) - after.y * along) / after.x;
    return (tangent){add_times(offset.position, delay, sub(velocity, outgoing)),
                     rotate(normal, add_times((vec2){across, along}, turn, left_of(after)))};
}

#endif
