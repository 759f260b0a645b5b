#include "solvers/exponents.h"

#include "base/error.h"
#include "physics/wall_potential.h"

bool exponents_check(const carom_scene *scene, carom_error *error) {
    if (scene_has_collisions(scene)) {
        return report(error, CAROM_BAD_INPUT,
                      "Lyapunov exponents are for points or a single disc, not for discs that "
                      "collide");
    }
    if (scene->has_releases) {
        return report(error, CAROM_BAD_INPUT,
                      "Lyapunov exponents are for balls that are in play from the start, not for "
                      "those with a release");
    }
    if (scene->surfaces.is_random) {
        return report(error, CAROM_BAD_INPUT,
                      "Lyapunov exponents are for deterministic laws, not for random surfaces "
                      "(surface: diffuse, temperature or fresnel)");
    }
    if (scene->solver == SOLVER_RELAX) {
        return report(error, CAROM_BAD_INPUT,
                      "the relax solver takes time steps, so it has no Lyapunov exponents; name "
                      "another solver, such as exact");
    }
    return scene_check_chaos_is_its_own(scene, "exponents", error);
}

// A unit quaternion and its products with i, j and k.
tangent_frame frame_at_start(const carom_scene *scene) {
    double a = sqrt(2.0 / 17);
    double b = sqrt(3.0 / 17);
    double c = sqrt(5.0 / 17);
    double d = sqrt(7.0 / 17);
    tangent_frame frame = {.vectors = {
                               {{a, b}, {c, d}},
                               {{-b, a}, {-d, c}},
                               {{-c, d}, {a, -b}},
                               {{-d, -c}, {b, a}},
                           }};
    for (int i = 0; i < PHASE_DIMENSIONS; i++) {
        frame.vectors[i].velocity = times(1 / tangent_time_scale(scene), frame.vectors[i].velocity);
    }
    return frame;
}

static double log_length(const tangent_frame *frame, int i, double time_scale) {
    return 0.5 * log(tangent_dot(frame->vectors[i], frame->vectors[i], time_scale)) +
           frame->rescalings[i] * log(RESCALING);
}

// A neighbour that enters a stiff wall dt late differs by accel dt in velocity until it leaves. For
// the separation, dv therefore counts only for as long as the force takes to turn a ball round.
tangent_growth frame_growth(const carom_scene *scene, const tangent_frame *carried, int count,
                            double time, double accel) {
    double time_scale = tangent_time_scale(scene);
    tangent_frame frame = *carried;
    frame_orthogonalize(&frame, count, time_scale);
    tangent_growth growth = {
        .time = time,
        .separation = log_length(&frame, 0, 1 / (1 / time_scale + accel / scene->speed))};
    for (int i = 0; i < count; i++) {
        growth.vectors[i] = log_length(&frame, i, time_scale);
    }
    return growth;
}

// A soft wall of the force F magnifies dv by F L / m V^2 on the way in and undoes that on the way
// out. Where the same numbers recur, as in a box, rounding errs the same way each time, and shear
// turns an error into growth at the rate of its square root.
double rounding_growth(const carom_scene *scene, double events) {
    double force = isfinite(scene->stiffness)
                       ? 0.5 * scene->balls[0].mass * scene->speed * scene->speed /
                             scene_wall_depth(scene, scene->speed)
                       : 0;
    double gain = force * scene->length / (scene->balls[0].mass * scene->speed * scene->speed);
    return 0.25 * events * sqrt(DBL_EPSILON * (1 + gain));
}

// A regular orbit's separation is log(n) plus a constant, and a chaotic one's is its exponent times
// the time. No fixed bound on the exponent tells them apart, so the test is on the growth.
carom_exponents exponents_between(const carom_scene *scene, int count, const tangent_growth *early,
                                  const tangent_growth *late, double events) {
    carom_exponents found = no_exponents();
    found.count = count;
    found.is_chaotic = late->separation > log1p(chances_to_part(scene, late->time, events)) +
                                              CHAOS_MARGIN + rounding_growth(scene, events);
    for (int i = 0; i < count && late->time > early->time; i++) {
        double exponent = isinf(late->vectors[i]) // a lasting contact has wiped that offset out
                              ? late->vectors[i]
                              : (late->vectors[i] - early->vectors[i]) / (late->time - early->time);
        int place = i;
        for (; place > 0 && found.spectrum[place - 1] < exponent; place--) {
            found.spectrum[place] = found.spectrum[place - 1];
        }
        found.spectrum[place] = exponent;
    }
    return found;
}
