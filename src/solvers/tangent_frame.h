// Up to four tangent vectors, kept orthogonal so that each grows at its own Lyapunov exponent
// (Benettin, Galgani, Giorgilli and Strelcyn 1980). Lengths are |dx|^2 + |time_scale dv|^2.
#ifndef SOLVERS_TANGENT_FRAME_H
#define SOLVERS_TANGENT_FRAME_H

#include "base/inlining.h"
#include "physics/tangent.h"

enum { PHASE_DIMENSIONS = 4 };

// Scaling by a power of two is exact, and spares a root and a logarithm at every bounce.
#define RESCALING 0x1p100

typedef struct tangent_frame {
    tangent vectors[PHASE_DIMENSIONS];
    real rescalings[PHASE_DIMENSIONS]; // each vector is truly RESCALING to this power times as long
} tangent_frame;

static inline real tangent_dot(tangent a, tangent b, double time_scale) {
    return real_dot(a.position, b.position) +
           time_scale * time_scale * real_dot(a.velocity, b.velocity);
}

static inline tangent tangent_times(real factor, tangent a) {
    return (tangent){real_times(factor, a.position), real_times(factor, a.velocity)};
}

// Gram-Schmidt, leaving the lengths as they come. A vector that has vanished stays zero.
static ALWAYS_INLINE void frame_orthogonalize(tangent_frame *frame, int count, double time_scale) {
    tangent *vectors = frame->vectors;
    for (int i = 0; i < count; i++) {
        real square = tangent_dot(vectors[i], vectors[i], time_scale);
        real inverse = i + 1 < count ? pick(square > 0, -1 / square, real_of(0)) : square;
        for (int j = i + 1; j < count; j++) {
            real share = inverse * tangent_dot(vectors[i], vectors[j], time_scale);
            vectors[j] = (tangent){real_add_times(vectors[j].position, share, vectors[i].position),
                                   real_add_times(vectors[j].velocity, share, vectors[i].velocity)};
        }
        verdict is_long = square > RESCALING * RESCALING;
        verdict is_short = square < 1 / (RESCALING * RESCALING);
        if (any(is_long | is_short)) {
            real shrunk = pick(is_long, real_of(1 / RESCALING), real_of(1));
            vectors[i] = tangent_times(pick(is_short, real_of(RESCALING), shrunk), vectors[i]);
            frame->rescalings[i] +=
                pick(is_long, real_of(1), pick(is_short, real_of(-1), real_of(0)));
        }
    }
}

#endif
