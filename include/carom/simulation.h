// Running a scene. A simulation belongs to one thread at a time; separate ones share nothing.
#ifndef CAROM_SIMULATION_H
#define CAROM_SIMULATION_H

#include <carom/scene.h>

typedef struct carom_simulation carom_simulation;

typedef enum carom_event_kind {
    CAROM_ENTER,   // into a soft wall
    CAROM_LEAVE,   // out of a soft wall
    CAROM_BOUNCE,  // off a hard wall
    CAROM_COLLIDE, // with another ball; each of the two gets an event
    CAROM_ABSORB,  // by a wall; the velocity is the one that it arrived with
    CAROM_PASS,    // through a wall that transmits
    CAROM_WRAP,    // across a periodic edge; the position is on the opposite one
    CAROM_REFRACT, // into or out of glass
} carom_event_kind;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the released fields keep their order
typedef struct carom_event {
    double time;
    carom_event_kind kind;
    int ball;
    int other;                     // the wall's number, or the other ball's
    carom_vec2 position, velocity; // just after the event
    bool is_bounce;                // counts in `bounces`, and has the section coordinates below
    double arc_length;             // along all walls, in the order of their numbers
    double sine;                   // of the angle to the wall's normal, as the wall sees it
    carom_vec2 incoming_velocity;  // just before the event
    carom_vec2 impulse;            // on the ball; zero at a soft wall, whose push takes time
    const char *label;             // the wall's; NULL if it has none
} carom_event;

// A smooth stretch of one ball's path. The cubic through its two ends follows it: exactly for a
// line or a parabola, and closely enough to draw otherwise.
typedef struct carom_flight {
    int ball;
    bool in_wall;
    double start_time, end_time;
    carom_vec2 start_position, start_velocity, end_position, end_velocity;
    // Where a flight is long and curved, by how much the acceleration at each end exceeds that of
    // the cubic, times the duration squared. Otherwise 0. They make the cubic a closer quintic.
    carom_vec2 start_excess, end_excess;
} carom_flight;

// Any callback may be NULL. Watching never changes a result.
typedef struct carom_observer {
    void *context;
    // In time order.
    void (*on_event)(void *context, const carom_event *event);
    // In time order for each ball, as each flight ends.
    void (*on_flight)(void *context, const carom_flight *flight);
    // Called many times a second. On false, advancing stops with CAROM_INTERRUPTED and can resume.
    bool (*keep_going)(void *context, double time);
} carom_observer;

typedef struct carom_simulation_options {
    carom_observer observer;
    int64_t bounce_limit;    // time stops at this bounce; 0 for no limit
    int threads;             // not used
    int64_t collision_limit; // time stops at this collision; 0 for no limit
    // Each advance returns just after its first event of these kinds, and the next one goes on.
    // An example is 1 << CAROM_BOUNCE | 1 << CAROM_COLLIDE.
    unsigned stop_at;
    bool keeps_events; // for carom_simulation_events
    // Measure each ball's largest Lyapunov exponent, or all four. A clone measures as its original.
    bool lyapunov, spectrum;
} carom_simulation_options;

typedef struct carom_ball {
    const char *label; // the scene's; NULL if it has none
    carom_vec2 position, velocity;
    double mass, radius;
    double energy; // kinetic + wall potential - m g.x
    // An absorbed ball keeps the state that it ended in, and counts in no total but `absorbed`.
    double exit_time;     // NAN unless it was absorbed
    const char *exit;     // the label of that wall; NULL if there is none
    carom_vec2 unwrapped; // the position, had no periodic edge moved it
    bool is_in_play;      // false too while it waits for its `release`
    // Just before the collision at which a limit has stopped a run of few balls; else at the start.
    carom_vec2 velocity_before;
} carom_ball;

typedef struct carom_exponents {
    int count; // measured: 0, 1 or 4
    // Per unit time and falling, with NAN beyond the count. A lasting contact makes two -INFINITY.
    double spectrum[4];
    bool is_chaotic; // neighbouring orbits have parted faster than those of any regular one
} carom_exponents;

typedef struct carom_ledger {
    double start, end;
    double kinetic;  // at the end
    double work;     // put in by moving walls, integrated on its own
    double lost;     // taken out by restitution
    double drift;    // what the others leave unexplained / the largest kinetic energy
    double set;      // put in by carom_simulation_set_ball
    double heat;     // put in by heat baths
    double absorbed; // carried off by absorbed balls
    double released; // brought in by balls with a `release`
} carom_ledger;

// What has happened at the walls that share a label.
typedef struct carom_surface {
    const char *label; // the scene's
    int64_t hits;      // all arrivals, of which some passed through and some were absorbed
    int64_t passed, absorbed;
    double impulse; // the sum of its pushes, each along the normal
} carom_surface;

// Those balls with one label that are in play.
typedef struct carom_group {
    const char *label; // the scene's
    int64_t count;
    double kinetic, temperature, mean_x;
} carom_group;

typedef struct carom_summary {
    double time;
    int64_t bounces, crossings, collisions;
    carom_ledger energy;
    bool has_jacobi;                 // the walls spin uniformly, so E - wL is conserved
    double jacobi_start, jacobi_end; // E - wL
    carom_vec2 momentum;
    double angular_momentum; // about the origin
    double mean_x, std_x;
    size_t bin_count;
    const int64_t *bins; // the simulation's, valid until its next summary
    int64_t steps;       // time steps of the contact solver
    double step_length;
    double worst_overlap, mean_overlap; // in radii
    // The contact solver took part. The four figures above are then valid, and the drift is NAN.
    bool has_steps;
    const char *solver, *method; // static: the one that really ran, and in words how
    int64_t outside_bins;        // with compartments, the balls that are in none
    int64_t absorbed;

    size_t surface_count;
    const carom_surface *surfaces; // the simulation's, like `bins`
    int64_t in_play, waiting;
    // The mean force on the room's walls over their mean length, or from the virial if all are
    // glued. NAN without a room, and at the start.
    double pressure;
    // Now, and pressure x mean length x time, from which the pressure in any interval follows.
    double room_area, room_length, room_impulse;
    double temperature; // kT: a ball's mean kinetic energy, times 2 / dimensions
    carom_vec2 center_of_mass, center_velocity; // of the balls in play, unwrapped
    size_t group_count;
    const carom_group *groups; // the simulation's, like `bins`
    int dimensions;            // 1 if all balls move on one line, and otherwise 2
    bool is_at_collision;      // a collision limit has stopped the run
} carom_summary;

enum { CAROM_FEW_BALLS = 24 };

typedef struct carom_motion {
    carom_vec2 velocity, momentum;
    double kinetic;
} carom_motion;

typedef struct carom_collision_row {
    int ball;
    const char *label; // the scene's; NULL if it has none
    double mass;
    carom_motion before, after;
} carom_collision_row;

// Across the collision at which a limit has stopped the run, or else from its start until now.
typedef struct carom_collision_table {
    bool is_at_collision;
    int count; // of the balls in play; 0 in a scene with more than CAROM_FEW_BALLS
    carom_collision_row rows[CAROM_FEW_BALLS];
    carom_collision_row total; // its velocities are those of the centre of mass
} carom_collision_table;

CAROM_API carom_simulation_options carom_default_simulation_options(void);

// Begins at the scene's start. `options` may be NULL. The caller destroys it, before the scene.
CAROM_API carom_simulation *carom_simulation_create(const carom_scene *scene,
                                                    const carom_simulation_options *options,
                                                    carom_error *error);
CAROM_API void carom_simulation_destroy(carom_simulation *simulation);

// A copy that goes on with the same bits as the original would, under options of its own, which
// may be NULL. Limits count from the start of the original. The caller destroys it.
CAROM_API carom_simulation *carom_simulation_clone(const carom_simulation *simulation,
                                                   const carom_simulation_options *options,
                                                   carom_error *error);

// Runs on to `time`, which may lie past the scene's own, or to a limit or a stop. How a run is cut
// into calls changes no bit of it. After CAROM_CUT_SHORT the simulation stands where it ended.
CAROM_API bool carom_simulation_advance(carom_simulation *simulation, double time,
                                        carom_error *error);

CAROM_API double carom_simulation_time(const carom_simulation *simulation);
CAROM_API carom_ball carom_simulation_ball(carom_simulation *simulation, size_t ball);
CAROM_API carom_summary carom_simulation_summary(carom_simulation *simulation);
CAROM_API carom_collision_table carom_simulation_collision_table(carom_simulation *simulation);
CAROM_API const carom_scene *carom_simulation_scene(const carom_simulation *simulation);

// Fills the caller's arrays with an element for each ball. Any of them may be NULL.
CAROM_API void carom_simulation_states(carom_simulation *simulation, carom_vec2 *positions,
                                       carom_vec2 *velocities, double *energies);

// Over the last nine tenths of the run at the scene's own time, and about that at any other.
CAROM_API carom_exponents carom_simulation_exponents(carom_simulation *simulation, size_t ball);

// With `keeps_events`, the events of the last advance. They are valid until the next.
CAROM_API const carom_event *carom_simulation_events(const carom_simulation *simulation,
                                                     size_t *count);

// Moves a ball, now. A place behind a mirror or in another disc is refused, and nothing changes.
CAROM_API bool carom_simulation_set_ball(carom_simulation *simulation, size_t ball,
                                         carom_vec2 position, carom_vec2 velocity,
                                         carom_error *error);

// The part of a ball's present flight that it has flown so far, which on_flight has yet to report.
CAROM_API carom_flight carom_simulation_flight(carom_simulation *simulation, size_t ball);

// Changes the number of passes from now on. Only the relax solver has any.
CAROM_API void carom_simulation_set_relaxation(carom_simulation *simulation, int passes);

// The point of a flight at a time within it.
CAROM_API carom_vec2 carom_flight_position(const carom_flight *flight, double time);

#endif
