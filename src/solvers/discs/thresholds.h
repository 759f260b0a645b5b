#ifndef SOLVERS_DISCS_THRESHOLDS_H
#define SOLVERS_DISCS_THRESHOLDS_H

// A collision is prompt after a free path of under this many radii,
#define PROMPT_PATH 1e-5
// or after a hop that is lower than this many.
#define PROMPT_HOP 0.006
// The prompt collisions after which two equal balls stay in contact.
#define LASTING_RATTLE 256
// They have this many more for each unit of their ratio of masses, up to a limit.
#define BRAKING_RATTLE 64
#define MOST_BRAKING_RATTLE 131072
// Balls stay in contact, too, if a search takes this many steps within this share of their reach.
#define RIDING_STEPS 32
#define RIDING_GAP 1e-4
// The contact solver first lets go after this many steps without a contact.
#define CALM_STEPS 16
// Impacts are simultaneous across this many times the rounding in a gap,
#define TOUCHING_NOISE 16
// alike if their speeds or directions differ by less than this share,
#define EQUAL_MISFIT 1e-9
// and taken together up to this rattle.
#define ORDERLY_RATTLE 128
// In each round of a squeeze the mean free path falls to this share, or is rounding, in radii.
#define SQUEEZE_SHRINK 0.75
#define CLOSED_PATH 1e-12
// A crush takes this many rounds,
#define CRUSH_ROUNDS 3
// and a path of under this many radii for each collision, and in all.
#define CRUSH_PATH 1.5e-8
#define WIDEST_CRUSH_PATH 0.05
// It waits for a row at this angle to buckle, for up to this many collisions.
#define BUCKLING_ANGLE 1e-3
#define BUCKLING_COLLISIONS 65536
// Walls that stop short are followed down to this share of that path.
#define NEAR_CRUSH_SHARE 0.005

#endif
