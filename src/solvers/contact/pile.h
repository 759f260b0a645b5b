// The state of the contact solver, and the stages of its time step.
//
// At the start of a step, each ball that bears on another gets one kick, which stands for the
// forces of its contacts throughout the step. Then all the balls fly, and bounce and collide at the
// true times. A ball at rest in a pile thus makes a minute hop in every step: that is the leapfrog
// scheme. A ball that bears on no other gets no kick, so its motion is exact.
#ifndef SOLVERS_CONTACT_PILE_H
#define SOLVERS_CONTACT_PILE_H

#include "base/inlining.h"
#include "base/list.h"
#include "base/tolerances.h"
#include "geometry/gap.h"
#include "solvers/contact/batch.h"
#include "solvers/contact/particle.h"
#include "solvers/contact/relax.h"
#include "solvers/flight/ball.h"

// Two particles that may meet before the next listing.
typedef struct pair {
    int ends[2];  // the lower particle first
    int next[2];  // the next pair of each end, or -1
    double force; // over their reduced mass, in this step
    float load;   // its recent mean, over their size, in 1 / pile.time_unit^2
} pair;

// In full precision. Its push makes the particle's kick along the normal `lack`, if it can.
typedef struct wall_contact {
    vec2 normal;
    double lack, push;
    double most;  // the push of a soft wall's whole force; INFINITY for a mirror
    double speed; // of the wall
    double mass;
    int particle, place; // among its supports
} wall_contact;

// A collision that is foreseen, or the end of a's flight if b is a too.
typedef struct due_event {
    double time;
    int a, b;
    uint32_t stamps; // their sum
} due_event;

// A particle's rim and skin. Two particles make a pair if these circles overlap.
typedef struct site {
    vec2 position;
    double reach;
    uint64_t key; // column * rows + row, or for a stray site its particle
} site;

// A thin wall beside a site. It parts that from any site behind it that reaches less than `room`.
typedef struct divider {
    vec2 normal;
    double offset, room;
} divider;

typedef LIST_OF(int) index_list;
typedef LIST_OF(pair) pair_list;

// Pairs for each ball: the step grows while they are few, and ends at once if they are too many.
enum { FEW_PAIRS = 6, TOO_MANY_PAIRS = 24 };

enum { DEFAULT_PASSES = 6 }; // the step is chosen as if there were this many

// The largest among some contacts, with lengths in radii.
typedef struct contact_extremes {
    double load; // a lasting force over the reduced mass
    double slip; // the speed across a contact that pushes
    double depth;
    double accel;   // that a soft wall gives to a ball which bears on another
    double sinking; // a sum: of the squares of the speeds at which deep overlaps grow
} contact_extremes;

// Stiffer contacts need a shorter step or more passes, and passes are cheaper. So the contacts are
// as stiff as the scene's own number of passes would make them at `stiff_step`, whatever the step.
typedef struct step_control {
    double step, last_step; // INFINITY once nothing will ever move again
    double stiff_step;      // no longer than the step
    double compliance;      // the overlap under a force F is this F step^2 / reduced mass
    double accel;           // of the field, the walls' motion and soft walls, at the most
    double soft_accel;      // the last of these, lately
    double mean_speed;      // of the balls that are awake
    double dead_overlap;    // the most that an approach which is left to the contacts may cause
    double easy_step;       // that those allow
    double listing_step;    // that keeps the pairs few
    double jolt_step;       // that collapses allow
    double load_step;       // the stiff step that the load on the contacts allows,
    double sinking_step;    // and that the growth of overlaps does
    double lightest, mass_ratio; // the least mass, and all the balls' over that
    bool is_jammed;              // nothing accounts for that load
    contact_extremes extremes;
} step_control;

typedef struct neighbour_grid {
    site *sites;          // by particle, with one more whose key ends every search
    LIST_OF(site) strays; // sites that are too large for the grid, or newer than it
    size_t listed_strays;
    vec2 origin;
    double cell; // the width of a column
    uint64_t rows;
    struct ticket *tickets; // from here on, scratch
    particle *spare_particles;
    int *moved_to;
    index_list found; // both ends of each pair
    pair_list old_pairs;
} neighbour_grid;

// Sums over particles that touch, kept by the one at their root.
typedef struct island {
    double mass, inertia, strain, sag, depth; // see weigh_islands
    double drive, used; // the second is the largest share of a soft wall's force
    double momentum;
    float scale, push_back;
} island;

typedef struct pile {
    const carom_scene *scene;
    const run_control *run;
    workspace *workspace;
    kinematics *kinematics;

    step_control control;
    instant start; // of the step
    double now;    // into it
    int64_t steps, collisions;
    double lost; // with what the flight solver has booked to the balls at their bounces
    double lost_before_steps; // no hop had a part in that
    int count, awake_count;   // of particles: a ball that is out of play loses its own at a listing
    int passes;
    double size;      // the smallest radius that is not 0, or a part of the scene if all are
    double time_unit; // about the time to go that far
    bool has_pairs, walls_move;
    bool field_varies;
    bool may_coast;  // no wall acts beyond its ends
    bool has_woken;  // some island is marked
    bool is_overrun; // by collisions, so the step must end
    bool is_live_stale;
    bool is_short_of_memory;

    particle *particles;
    int *particle_of; // or -1; these three by ball
    particle_notes *notes;
    ball_state *balls; // up to date while the particle is planned
    pair_list pairs;
    neighbour_grid grid;
    LIST_OF(due_event) queue; // a binary heap

    pose *poses;        // by body, at the start of the step and then at its end
    double wall_speed;  // no wall is faster during this step
    double wall_travel; // no wall has gone farther by the end of this step

    index_list live;            // pairs with an end awake
    index_list pressed, parted; // those of them that are contacts, and the others
    index_list close;           // scratch
    index_list touching;        // particles that have contacts, in order
    LIST_OF(contact_batch) batches;
    LIST_OF(batch_notes) batch_notes;
    size_t pair_batches; // those of the walls follow
    LIST_OF(wall_contact) wall_contacts;
    vec2 *drifts; // by particle, like the rest: the mean velocity over the step without a kick
    vec2 *kicks;
    rough_kick *rough_kicks; // these two with one to spare
    int *batch_of;
    int *parents;
    island *islands;
} pile;

// pile.c. The caller closes a pile after a failure too.
bool pile_open(pile *pile, const carom_scene *scene, const run_control *run, const handover *from,
               carom_error *error);
bool pile_copy(pile *copy, const pile *pile, const run_control *run, carom_error *error);
void pile_close(pile *pile);
particle particle_out_of_play(const pile *pile, int ball);

// step.c
bool begin_next_step(pile *pile, carom_error *error);
void end_step_now(pile *pile);

// step_control.c
void open_step_control(pile *pile);
bool choose_step(pile *pile);         // false if the walls crush the balls
bool shorten_for_sinking(pile *pile); // true if the contacts must be found anew
void shorten_step(pile *pile, double step);

// neighbours.c
bool grid_allocate(neighbour_grid *grid, int count);
void grid_free(neighbour_grid *grid);
bool is_listing_due(const pile *pile, int leaving_count);
bool list_pairs(pile *pile); // false if they are too many for this step, and none were listed
void renew_skin(pile *pile, particle *particle);
void sort_out_live_pairs(pile *pile);

// near_walls.c
typedef void wall_visitor(void *context, int wall);
// Visits at least the walls that the particle can meet in this step by going as far as `travel`.
// Returns how far it can go before it meets any other.
double visit_near_walls(const pile *pile, const particle *particle, double travel,
                        wall_visitor *visit, void *context);
// Lists the walls that its parabola may meet in the rest of the step, and returns their number.
// Only NEAR_WALLS of them are written.
int find_walls_in_way(const pile *pile, particle *particle, int walls[NEAR_WALLS]);
bool is_near_moving_wall(const pile *pile, const particle *particle);
int find_dividers(const pile *pile, const particle *particle, divider dividers[NEAR_WALLS]);

// flights.c
// Sets what field_at gives, for the step that begins.
void freeze_field(pile *pile);
// Gives it to the wall's label, and returns what it adds to a ball's push: see flight/pressure.h.
double book_wall_impulse(pile *pile, int index, double impulse, bool is_over);
ball_reading read_particle(pile *pile, const particle *particle, double time);
carom_flight flight_so_far(pile *pile, const particle *particle, double time);
void cut_flight(pile *pile, particle *particle, double time); // the caller then starts another
void catch_up(pile *pile, particle *particle, double time);   // cuts it only if it must
void start_flight(pile *pile, particle *particle);
void plan_flight(pile *pile, particle *particle); // on the flight solver, however clear the way
bool finish_flight(pile *pile, particle *particle, carom_error *error);
void stop_particle(pile *pile, particle *particle);
bool place_particle(pile *pile, particle *particle, vec2 position, vec2 velocity,
                    carom_error *error);

// impacts.c
void foresee_flight_end(pile *pile, const particle *particle);
void foresee_collisions(pile *pile);
void interrupt_flight(pile *pile, particle *particle); // cuts it now, and wakes it
bool take_next_event(pile *pile, carom_error *error);

// contacts.c
void find_contacts(pile *pile);

// islands.c
void prepare_passes(pile *pile, bool pushes_back);

// forces.c
void solve_contacts(pile *pile, bool pushes_back);

// passes.c
void find_kicks(pile *pile); // from the pushes
void make_passes(pile *pile, int passes);
double compliance_of(int passes);

// sleep.c
void put_calm_islands_to_sleep(pile *pile);
void wake_island_of(pile *pile, const particle *sleeper); // from the next step on
void wake_disturbed_islands(pile *pile);

// Unlike greater(x, 0), it never becomes a branch, which in these loops could not be predicted.
static inline double positive_part(double x) {
    return 0.5 * (x + fabs(x));
}

static inline instant time_into_step(const pile *pile, double time) {
    return instant_after(pile->start, time);
}

// Whether another ball pushes on it in this step, so that it gets a kick.
static inline bool is_loaded(const particle *particle) {
    return particle->has_contact & (particle->island >= 0);
}

// To the nearest image of one place from another.
static inline vec2 separation(const pile *pile, vec2 to, vec2 from) {
    return nearest_image(&pile->scene->surfaces.cell, sub(to, from));
}

// The length that its overlaps are measured against.
static inline double size_of(const pile *pile, const particle *particle) {
    return greater(particle->radius, pile->size);
}

static inline double pair_size(const pile *pile, const particle *a, const particle *b) {
    return greater(lesser(a->radius, b->radius), pile->size);
}

static inline vec2 field_at(const pile *pile, const particle *particle) {
    return pile->field_varies ? pile->notes[particle->ball].field
                              : field_uniform_accel(&pile->scene->field);
}

// Whether a soft wall's force on its flight is weak enough to last out the step. To the contacts, a
// stiffer wall is a mirror that has only so much force.
static inline bool is_softly_in_wall(const pile *pile, const particle *particle) {
    double step = pile->control.step;
    return particle->is_in_wall && norm(particle->accel) * step * step < size_of(pile, particle);
}

// How much deeper than by default a load may press balls into each other, where passes are few.
static inline double softness_of(const pile *pile) {
    return greater(compliance_of(pile->passes) / compliance_of(DEFAULT_PASSES), 1);
}

// In radii. The passes and the step keep overlaps to about this, a little over what approaches that
// are left to the contacts may cause.
static inline double deepest_overlap(const pile *pile) {
    return greater(1.3 * pile->control.dead_overlap, SLEEP_OVERLAP) * softness_of(pile);
}

// The time that a kick stands for.
static inline double kick_time(const pile *pile) {
    return 0.5 * (pile->control.last_step + pile->control.step);
}

// That of the batches.
static inline double speed_unit(const pile *pile) {
    return pile->size / pile->control.step;
}

// Added to a particle's velocity, this much of its lift hides the hop.
static inline double hop_phase(const pile *pile, double time) {
    return time < pile->control.step ? 2 * time / pile->control.step - 1 : 1;
}

// What its flight and its lasting contacts together do to its velocity in a step.
static inline vec2 gain_in_step(const pile *pile, const particle *particle) {
    return add_times(times(2, particle->lift), pile->control.step, particle->accel);
}

// The one rule for an approach that is left to the contacts, and so does not bounce: the force that
// presses the two together, and adds `pull` to their approach in a step, would close the gap again.
static inline bool is_pressed_shut(double approach, double restitution, double pull) {
    return (2 * restitution + LEAST_REBOUND) * approach < pull;
}

// How much deeper an approach that is left to the contacts may take two balls.
static inline double dead_room(const pile *pile, double size, double depth) {
    double room = pile->control.dead_overlap * size;
    return greater(room - depth, LEAST_DEAD_SHARE * room);
}

// An inelastic collapse would take endlessly many collisions to bring the balls to one speed, so
// once it is under way, the contacts finish that too.
static ALWAYS_INLINE int is_dead(const pile *pile, const particle *a, const particle *b,
                                 double depth, double approach, double pull) {
    double size = pair_size(pile, a, b);
    // In a crowd only the rest of the step counts, which saves many collisions.
    double sinking = approach * (pile->control.step - (pile->count > CROWD) * pile->now);
    float damping = a->damping < b->damping ? a->damping : b->damping;
    int are_joined = (a->island == b->island) & (a->island >= 0);
    double grip = (float)are_joined * (a->grip + b->grip) * pile->scene->speed;
    pull += positive_part(grip - pull);
    double collapse = COLLAPSE_DAMPING + are_joined * (ISLAND_DAMPING - COLLAPSE_DAMPING);
    int is_weak = (approach * pile->control.step < CONTACT_NOISE * size) | (damping >= collapse) |
                  is_pressed_shut(approach, pile->scene->ball_restitution, pull);
    return (is_weak & (sinking <= dead_room(pile, size, depth))) | (damping >= MOST_DAMPING);
}

static ALWAYS_INLINE int is_left_to_contacts(const pile *pile, const pair *pair, vec2 normal,
                                             double depth, double approach) {
    const particle *a = &pile->particles[pair->ends[0]];
    const particle *b = &pile->particles[pair->ends[1]];
    vec2 gain = sub(gain_in_step(pile, a), gain_in_step(pile, b));
    // A pair that pushes already bears hops of about its own push, even if it is elastic.
    double pull = 2 * pair->force * pile->control.step - dot(normal, gain);
    return is_dead(pile, a, b, depth, approach, pull);
}

static inline bool leaves_skin(const particle *particle, double time) {
    vec2 strayed = sub(position_at(particle, particle->clock + time), particle->listed_at);
    double allowed = particle->skin - 0.125 * time * time * taxicab(particle->accel);
    return allowed < 0 || dot(strayed, strayed) > allowed * allowed;
}

static inline int root_of(int *parents, int particle) {
    int root = parents[parents[particle]];
    while (parents[root] != root) {
        root = parents[root] = parents[parents[root]];
    }
    parents[particle] = root;
    return root;
}

static inline void join_islands(int *parents, int a, int b) {
    int one = root_of(parents, a);
    int other = root_of(parents, b);
    parents[one > other ? one : other] = one < other ? one : other;
}

#endif
