// Every threshold that decides what happens to a ball. Each is a pure number: a share of the scale
// that its comment names, so units do not matter. docs/numerics.md explains them.
#ifndef BASE_TOLERANCES_H
#define BASE_TOLERANCES_H

#include <float.h>

// Rounding

// Of the speeds involved: a slower approach is rounding, not motion.
#define RATE_NOISE (4 * DBL_EPSILON)
// Of the scene's speed: added to a ball's, so that a ball at rest still has a scale.
#define LEAST_SPEED 1e-3
// Of the walls' largest coordinate or radius: the length tolerance, well above a gap's rounding.
#define LENGTH_ROUNDING (16 * DBL_EPSILON)

// Walls

#define LEAST_BULGE 1e-9             // a flatter arc is an edge
#define LEAST_BEND (8 * DBL_EPSILON) // radians; a disc passes a flatter joint with no corner
#define SEGMENT_SKIN 2 // length tolerances, from a segment's line to each of its faces
#define CUSP_SINE 1e-4 // walls that meet at a smaller angle form a cusp
#define CUSP_PLUG 64   // length tolerances: half the width of what closes its tip
// Of the shorter wall: those of a cusp cross this near it if they were typed to a few digits.
#define CUSP_OVERLAP 1e-5
// The depth formula of a soft polygon.
#define TIE_TILT 1e-10    // radians: turns a direction by more than rounding, to decide ties
#define OPPOSED_SINE 1e-7 // rays this close to opposite leave no direction clearly behind both
#define SAME_ANGLE 1e-10  // radians, between walls on one line
#define SAME_PLACE 1e-13  // of the largest coordinate

// Surfaces

#define GLASS_PROBE 16    // length tolerances: the index beyond a face is taken this far in
#define GLASS_CORNER 256  // length tolerances: a ray at a corner of glass meets it this far beside
#define GATE_OVERLAP 1e-6 // of its radius: a disc that is deeper in a gate is on its way through
#define GATE_WATCH 0.01   // of the time scale: between looks at a gate whose formula has no bounds

// Curves

#define CURVE_ROOT_STEP 1e-9 // of a piece: after so short a step, Newton's method is at the root
#define CURVE_RISE_STEP 1e-6 // the same for Halley's, whose error is the cube
#define FAINT_CURVATURE 1e-7 // radians over a piece: a smaller bend, or change of bend, is none
#define CUSP_SPEED 1e-5      // of the greatest |dc/du| nearby: a curve that is slower has halted
#define NEAR_FIT 0.0625 // a hollow that is wider by less may be too tight further on, if it deforms
#define LEAST_STRETCH 1e-4 // a hollow that is wider than a disc by less than this share is a wedge
#define SMOOTH_SINE 1e-11  // pieces that meet at a smaller angle overlap
#define CURVE_OVERLAP 3e-8 // of the shorter one: its square is rounding
#define TIGHT_CHANGE                                                                               \
    0.01 // of a disc's radius: a bend too tight for it is so until it moves this far
#define CURVE_STRAY 1e-6 // of an outline's size: curves are checked for crossings this finely
#define CURVE_STEP 0.003 // of its perimeter: one that deforms is checked again after this

// One ball among walls

#define STICK_HEIGHT 32 // length tolerances: a lower hop is the start of a lasting contact
#define FAINT_GAP                                                                                  \
    3e-8 // of the scene: such a gap from a sliding wall, or hop after a collision, too
#define STICKING_RATE 1e-3 // of the ball's and the scene's speed: a faster ball never sticks
#define JOINT_STEP 4       // length tolerances: a point steps this high over a joint
#define PARALLEL_SINE 1e-7 // two walls at a smaller angle cannot hold a ball between them
// A gap is as good as unchanging below these, of the scene's speed V and of V^2 / L.
#define IDLE_RATE 1e-11
#define IDLE_ACCEL 1e-15
#define LEAST_PULL 1e-13 // of V^2 / L and the ball's acceleration: a constraint lets go beyond it
#define SLIDE_CHANGE                                                                               \
    0.05 // the share by which the load on a curve may be seen to change in a flight
#define LEAST_MARGIN 0.01 // of its forces: the most by which a constraint's may change unchecked
// One fixed step is exact to rounding for a flight within this share.
#define BRIEF_SPAN 3e-4 // of the time for which its forces were bounded
// A flight gets a ball nowhere if it is shorter than this many length tolerances, or for a ball
// that has run away, than these shares of the scene's size or of its radius.
#define STALL_LENGTH 64
#define RUNAWAY_STALL_LENGTH 2e-7
#define RUNAWAY_STALL_RADIUS 1e-5
#define RUNAWAY_SPEED 1e3   // of the scene's speed
#define PINNED_RADIUS 1e-5  // of a disc's: it is stuck at the center of a soft circle
#define PINCH_STALLS 64     // in a row, for a disc that two walls hold and drive to RUNAWAY_SPEED
#define CRUSH_STALLS 100000 // in a row: more than any corner gives to a ball that leaves it
// Flights before a runaway counts as a crush: where they would be endless within a finite time,
// and where they only grow exponentially. The walls must keep on until there would be the third.
#define CRUSH_FLIGHTS 0x1p20
#define EXPONENTIAL_CRUSH_FLIGHTS 0x1p24
#define CRUSH_FORESIGHT 0x1p29
#define CURVE_FLIGHT_COST 8 // a flight among curves counts as this many of the first two
// Below this sine, a ray that passes the end of an arc skims it, and may go on to slide along it.
#define SKIMMING_SINE 1e-4
// A flight of several times the walls' largest coordinate lands less exactly than corners need, so
// it goes only this share of the way and aims again.
#define FAR_FLIGHT_SHARE 0.9375

// Forces

// Of the scene's speed, or that from which friction stops a ball within the scene if that is less.
// A slower ball creeps along a line.
#define CREEPING_SPEED 1e-6
// Of the time to cross the scene. A potential that turns a ball faster than the first is singular,
// and so is one in which a ball that loses energy keeps taking flights shorter than the second.
#define SINGULAR_TIME 1e-12
#define SPIRAL_TIME 1e-4
// Radians: a potential that turns a ball by less in crossing the scene is bounded once for all.
#define GENTLE_TURN 8

// Joints of soft shapes

// Of the scene's size: walls this near touch, unless balls sink in by under four times as much.
#define TOUCHING_GAP 1e-4
// Of the depth to which a ball sinks: how far a side is carried on into the shape that it ends at.
#define SEAL_DEPTHS 2.5
// A side that meets a surface at less than this sine runs along it, and cannot be carried into it.
#define SEAL_SINE 0.01

// Colliding discs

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

// The contact solver

// Lengths are in radii of the smaller disc, and speeds in such radii a step.
#define CONTACT_REACH 0.05   // a smaller gap may close within the step, and is given to the passes
#define DEAD_OVERLAP 0.1     // an approach that would end deeper is an impact, unless it adds
#define LEAST_DEAD_SHARE 0.1 // less than this share of that
#define CONTACT_NOISE 1e-9   // a smaller overlap or approach is rounding
#define LEAST_REBOUND 0.01   // of an approach: a weaker pull than this kills no impact, at any e
#define COLLAPSE_DAMPING 3   // 1 - e, summed over a ball's collisions in a step, that is a collapse
#define ISLAND_DAMPING 0.5   // the same, among balls that bear on each other
#define MOST_DAMPING 30      // and at which the step ends, and the passes take even a fast approach
#define LEAST_DAMPING 0.001  // what an elastic collision counts for
#define STEP_SAG 0.006       // acceleration times step^2
#define CROWD 250 // more balls may take a longer step while they flow, as the root of their number,
#define CROWD_STEP 2         // up to this factor
#define MOST_STIFFENING 16   // the factor by which passes are added before the step is shortened
#define BLOW_CHANGE 0.05     // a larger share of new impulse in a chain calls for more passes,
#define SETTLED_CHANGE 0.001 // until a round of them changes less
#define STEP_WALL_TRAVEL 0.25
#define STEP_WALL_TURN 0.01      // radians
#define STEP_SLIP 0.6            // of two balls that push each other
#define STEP_SINKING 0.005       // the root mean square of the speeds at which overlaps grow
#define SINKING_WEIGHT 2.5       // they count (overlap / LASTING_OVERLAP)^2 times, up to this
#define DRIVEN_SINKING_WEIGHT 50 // or this where walls move, or no weight keeps the step short
#define LASTING_OVERLAP 0.033    // that a load may cause at the default number of passes
#define SLEEP_OVERLAP 0.038      // a pile with more stays awake
#define PARTING_SPEED 0.002      // at which an overlap that no force accounts for is undone
#define DEEP_OVERLAP 0.1         // beyond this, it is undone faster, and shortens the step
#define LEAST_DEEP_STEP 0.06     // to this share at the least
#define WEIGHTLESS_OVERLAP 0.025 // shortens it where there is no weight
#define BUCKLING_OVERLAP 0.016   // beyond this, the normals of a row along a wall tilt,
#define MOST_TILT 0.2            // by these radians at twice as much
#define CRUSH_STEP 0.1     // of the step that all the balls on the lightest would need: a crush
#define CALM_DISTANCE 0.03 // an island sleeps once its balls have stayed this near their places
#define CALM_FALL 10       // for as long as a fall of this many radii takes
#define CALM_ACCEL 0.01    // of g: a ball in a soft wall that gains more speed stays awake
#define STILL_SPEED 1e-6   // of sqrt(g r): a ball on its own that slides faster stays awake

// Lanes and exponents

// Of the time to cross the scene: a shorter flight is a stall. A ball pressed to a wall hops by
// rounding alone, for about the square root of epsilon.
#define LANE_STALL_TIME 1e-7
// After this many stalls in a row, lanes leave a ball to the general solver.
#define MOST_LANE_STALLS 1000.0
// Of a series' first term: a fainter one is left out. Where walls move with no closed form, so is
// one under this share of `tolerance`.
#define LANE_FAINT_TERM 1e-15
#define LANE_TERM_SHARE 0x1p-5
// Of `tolerance` times the speed: a potential's last two terms, and the kick that they may miss.
#define LANE_LAST_TERMS 0.5
#define LANE_MISSED_KICK 16
// Of the length tolerance: the error in a gap at which a root counts as found, and as proven.
#define LANE_RESOLUTION 0.25
// Of the scene's speed: lanes leave a ball that drag has made this slow to the general solver.
#define LANE_REST_SPEED 1e-100
// Of a tangent vector's length: the error allowed in a step of the variational equations.
#define TANGENT_TOLERANCE 1e-10
// The start of a run, in which tangent vectors find their directions and which exponents leave out.
#define TRANSIENT_SHARE 0.1
// A logarithm: neighbours of a chaotic orbit part about 3,000 times farther than shear explains.
#define CHAOS_MARGIN 8.0

// Release and measurements

// Of two radii: how far clear of a place a ball has to get, for another to be released there.
#define RELEASE_MARGIN 1e-9
// Of the walls' time scale: how often a waiting ball looks whether a wall has left its place.
#define RELEASE_WATCH 1e-3
// Of the scene's length or speed: how far off a line balls may be that count as moving on it.
#define COLLINEAR 1e-9

// Formulas

// As shares of a large change in a waveform. Near its corners, sqrt(1 - sin(t)^2) moves in steps of
// 1e-8.
#define LEAST_JUMP 1e-6
#define MOST_NOISE 1e-8
// A root such as sqrt(t) needs a few tiny pieces, but sin(1 / t) would need them without end.
#define TINY_PIECE 1e-7 // of the time scale
enum { MOST_TINY_PIECES = 10000 };
enum { SAMPLES_A_RUN = 8192, SAMPLES_A_TIME_SCALE = 4 }; // of a caller's function

#endif
