// The tangent map against fourth-order differences of the motion itself.
#include "solvers/flight/tangents.h"
#include "support/check.h"
#include "support/trial.h"

#include <string.h>

#define BALL "balls: [{position: [0.4, 0.35], velocity: [0.8, 0.6], mass: 2}]\n"
#define DISC "balls: [{position: [0.4, 0.35], velocity: [0.8, 0.6], radius: 0.15}]\n"
#define L_SHAPE "vertices: [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]"
#define STADIUM "vertices: [[-1, -1], [1, -1, 1], [1, 1], [-1, 1, 1]]"
#define DEFORMING "vertices: [[-1, -1], [1.5, -1], [1 + 0.3*sin(t), 1 + 0.2*cos(2*t)], [-1, 1.2]]"
#define WANDERING                                                                                  \
    "angle: 0.4*sin(t), scale: 1 + 0.1*sin(1.7*t), center: [0.1*sin(2*t), 0.1*t - 0.01*t^2]"

typedef struct outcome {
    double state[PHASE_DIMENSIONS];
    double matrix[PHASE_DIMENSIONS][PHASE_DIMENSIONS]; // by column
    int64_t events;
    int most_constraints;
} outcome;

static void spread(vec2 position, vec2 velocity, double into[PHASE_DIMENSIONS]) {
    memcpy(into, (double[]){position.x, position.y, velocity.x, velocity.y},
           PHASE_DIMENSIONS * sizeof *into);
}

// Starts with `step` added to coordinate `which`.
static outcome fly(const carom_scene *scene, int which, double step, bool has_matrix) {
    const scene_ball *first = &scene->balls[0];
    double start[PHASE_DIMENSIONS];
    spread(first->position, first->velocity, start);
    start[which] += step;
    ball_state ball = {.position = {start[0], start[1]},
                       .velocity = {start[2], start[3]},
                       .mass = first->mass,
                       .radius = first->radius};
    workspace *workspace = workspace_create(scene, scene->solver, NULL, false, NULL);
    assert_true(workspace && ball_start(workspace, &ball, NULL));
    assert_true(!has_matrix || ball_carry_matrix(&ball, NULL));
    ball_plan(workspace, &ball);
    outcome found = {0};
    while (!ball_reaches(&ball, scene->time)) {
        assert_true(ball_run(workspace, &ball, scene->time, INT64_MAX, 1, NULL));
        found.most_constraints = (int)greater(found.most_constraints, constraint_count(&ball));
    }
    double ahead = ball_flown(&ball, instant_at(scene->time));
    flight_point end = ball_read(workspace, &ball, ahead);
    spread(end.position, end.velocity, found.state);
    if (has_matrix) {
        tangent columns[PHASE_DIMENSIONS];
        ball_matrix(workspace, &ball, ahead, columns);
        for (int j = 0; j < PHASE_DIMENSIONS; j++) {
            spread(columns[j].position, columns[j].velocity, found.matrix[j]);
        }
    }
    found.events = workspace_counts(workspace)->bounces + workspace_counts(workspace)->crossings;
    ball_release(&ball);
    workspace_destroy(workspace);
    return found;
}

// `tolerance` is a share of a column's largest element.
static outcome check_matrix(const char *yaml, double step, double tolerance) {
    carom_scene *scene = trial_scene(yaml);
    outcome exact = fly(scene, 0, 0, true);
    outcome plain = fly(scene, 0, 0, false);
    assert_memory_equal(exact.state, plain.state, sizeof plain.state);
    for (int j = 0; j < PHASE_DIMENSIONS; j++) {
        outcome near[] = {fly(scene, j, step, false), fly(scene, j, -step, false),
                          fly(scene, j, 2 * step, false), fly(scene, j, -2 * step, false)};
        double largest = 1;
        for (int i = 0; i < PHASE_DIMENSIONS; i++) {
            largest = greater(largest, fabs(exact.matrix[j][i]));
        }
        for (int i = 0; i < PHASE_DIMENSIONS; i++) {
            double slope = (8 * (near[0].state[i] - near[1].state[i]) -
                            (near[2].state[i] - near[3].state[i])) /
                           (12 * step);
            if (!(fabs(exact.matrix[j][i] - slope) <= tolerance * largest)) {
                fail_msg("row %d of column %d is %.10g, not %.10g, in\n%s", i, j,
                         exact.matrix[j][i], slope, yaml);
            }
        }
    }
    carom_scene_destroy(scene);
    return exact;
}

static void check_walls(const char *walls, const char *rest) {
    scene_text scene = {0};
    scene_text_add(&scene, "time: 7\n%s\n%s", walls, rest);
    assert_true(check_matrix(scene.text, 1e-6, 2e-6).events > 0);
}

static const char *const motions[] = {
    "angle: 0.2", "spin: 0.7", "shrink: 0.03", "center: [0.1*t, -0.05*t]", WANDERING,
};

static void check_in_every_motion(const char *shape, const char *rest) {
    for (size_t i = 0; i < sizeof motions / sizeof *motions; i++) {
        scene_text room = {0};
        scene_text_add(&room, "room: {%s, %s}", shape, motions[i]);
        check_walls(room.text, rest);
    }
}

static void mirrors(void **state) {
    (void)state;
    static const char *const shapes[] = {"regular: 5, radius: 1.3", "circle: 1.2", STADIUM,
                                         L_SHAPE};
    static const char *const laws[] = {
        "stiffness: hard\n" BALL,
        "stiffness: hard\ngravity: [0.1, -0.4]\n" BALL,
        "stiffness: hard\nrestitution: 0.9\n" BALL,
        "stiffness: hard\ngravity: [0, -0.2]\nrestitution: 0.95\n" DISC,
    };
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        for (size_t j = 0; j < sizeof laws / sizeof *laws; j++) {
            check_in_every_motion(shapes[i], laws[j]);
        }
    }
}

static void curves(void **state) {
    (void)state;
    static const char *const shapes[] = {"ellipse: [1.6, 1.1]", "polar: 1.3 + 0.2*cos(3*u)",
                                         "ellipse: [1.6 + 0.2*sin(t), 1.1]",
                                         "polar: 1.3 + 0.1*cos(2*u - t)"};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        check_in_every_motion(shapes[i], BALL);
        check_in_every_motion(shapes[i], "gravity: [0, -0.2]\nrestitution: 0.95\n" DISC);
    }
}

static void soft_walls(void **state) {
    (void)state;
    static const char *const shapes[] = {"regular: 5, radius: 1.3", "circle: 1.2", L_SHAPE};
    static const char *const laws[] = {
        "stiffness: 3\n" BALL,
        "stiffness: 300\ngravity: [0.1, -0.4]\n" BALL,
        "stiffness: 10\n" DISC,
    };
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        for (size_t j = 0; j < sizeof laws / sizeof *laws; j++) {
            check_in_every_motion(shapes[i], laws[j]);
        }
    }
    check_walls("room: {regular: 8, spin: 0.5}", "stiffness: 20\nsolver: exact\n" BALL);
}

static void obstacles_and_deforming_walls(void **state) {
    (void)state;
    static const char *const scenes[] = {
        "room: {" DEFORMING "}",
        "room: {box: [3, 3]}\nobstacles: [{circle: 0.3, center: [1, 0.7 + 0.2*sin(t)]}]",
        "room: {box: [3, 3]}\nobstacles: [{regular: 3, radius: 0.3, center: [1, 0.8], spin: 1}]",
    };
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        check_walls(scenes[i], "stiffness: hard\n" BALL);
        check_walls(scenes[i], "stiffness: hard\n" DISC);
        check_walls(scenes[i], "stiffness: 30\n" BALL);
    }
    check_walls("room: {vertices: [[-1, -1, 0.3], [1.5 + 0.2*sin(t), -1, 0.4], [1, 1], [-1, 1]]}",
                "stiffness: hard\n" BALL);
    check_walls("room: {" L_SHAPE "}", // the disc hits the jutting corner
                "stiffness: hard\nballs: [{position: [0.4, 0.45], velocity: [1, 1], radius: 0.2}]");
}

// A ball outside a room that is not convex crosses the ridges of its depth formula.
static void bound_states_cross_ridges(void **state) {
    (void)state;
    static const char *const shapes[] = {L_SHAPE, "random: 9", "random: 40"};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        check_in_every_motion(shapes[i],
                              "stiffness: 1\nballs: [{position: [2.2, 1.6], velocity: [-1, 0.6]}]");
    }
}

// Dull balls come to rest on a wall and slide on, and so do all their neighbours.
static void sliding(void **state) {
    (void)state;
    static const char *const scenes[] = {
        "room: {box: [20, 2], angle: 0.05}",
        "room: {circle: 1}",
        "room: {circle: 1, scale: 1 + 0.05*sin(t), center: [0.1*sin(t), 0]}",
        "room: {box: [20, 2], angle: 0.05*sin(t)}",
        "room: {box: [9, 2]}", // it bounces off the side as it slides
        "obstacles: [{box: [4, 0.2], center: [0.5, -0.1], angle: 0.02*t}]", // it slides off the end
        "room: {ellipse: [1.5, 1]}",
        "room: {ellipse: [1.5, 1 + 0.05*sin(t)]}",
        "obstacles: [{circle: 20, center: [0, -20]}]",
        "room: {vertices: [[-2, 0], [2.5, 0, 1], [2.5, 3], [-2, 3, 1]]}",
    };
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        for (int is_dead = 0; is_dead < 2; is_dead++) {
            scene_text scene = {0};
            scene_text_add(&scene, "time: 6\ngravity: [0, -2]\nrestitution: %g\n%s\n" BALL,
                           is_dead ? 0 : 0.2, scenes[i]);
            assert_true(check_matrix(scene.text, 1e-4, 1e-4).most_constraints > 0);
        }
    }
}

static void forces(void **state) {
    (void)state;
    static const char *const laws[] = {
        "magnetic: 1.7",
        "drag: 0.15\ngravity: [0.1, -0.4]",
        "potential: x^4/8 + 0.3*x*y*cos(t)",
        "potential: 0.2*abs(x - 0.5) + 0.1*y*(t > 3)",
        "friction: 0.03\nmagnetic: 0.3\npotential: 0.05*y^2",
    };
    static const char *const walls[] = {
        "stiffness: hard\nroom: {" STADIUM "}",
        "stiffness: hard\nroom: {ellipse: [1.5, 1], spin: 0.3}",
        "stiffness: 30\nroom: {regular: 5, radius: 1.3, spin: 0.4}",
        "stiffness: 30\nexponent: 2\nroom: {" L_SHAPE "}",
        "stiffness: 300\nexponent: 4\nroom: {circle: 1.2}",
        "stiffness: 30\nexponent: 2\nroom: {circle: 1.2}",
        "stiffness: 300\nexponent: 3\nroom: {regular: 5, radius: 1.3}",
        "stiffness: 300\nexponent: 2.5\nroom: {circle: 1.2, " WANDERING "}",
    };
    for (size_t i = 0; i < sizeof laws / sizeof *laws; i++) {
        for (size_t j = 0; j < sizeof walls / sizeof *walls; j++) {
            scene_text rest = {0};
            scene_text_add(&rest, "%s\n" BALL, laws[i]);
            check_walls(walls[j], rest.text);
        }
    }
    check_walls("room: {" L_SHAPE "}",
                "stiffness: 1\nexponent: 2\nballs: [{position: [2.2, 1.6], velocity: [-1, 0.6]}]");
    check_matrix("time: 6\nstiffness: 40\nexponent: 1.5\nroom: {regular: 5}\n" BALL, 1e-4, 1e-4);
}

// A ball stops for good, turns back, sets off late, or slides on a wall.
static void friction_stops_neighbours(void **state) {
    (void)state;
    static const char *const scenes[] = {
        "friction: 0.3",
        "friction: 0.3\nmagnetic: 1\ndrag: 0.1",
        "friction: 0.3\ngravity: [0.1, -0.15]",
        "friction: 0.3\ngravity: [-0.4, -0.3]",
        "friction: 0.5\npotential: -0.1*t*(x + y^2/9)",
        "friction: 0.2\ngravity: [0, -2]\nrestitution: 0\nmagnetic: 0.3\nroom: {circle: 1}",
        "friction: 0.2\ngravity: [0, -2]\nrestitution: 0\nroom: {box: [20, 2], angle: 0.2}",
    };
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        scene_text scene = {0};
        scene_text_add(&scene, "time: 6\n%s\n" BALL, scenes[i]);
        check_matrix(scene.text, 1e-4, 1e-4);
    }
}

static void a_corner_wipes_out_every_offset(void **state) {
    (void)state;
    outcome end = check_matrix(
        "time: 30\ngravity: [1, -2]\nrestitution: 0.2\nroom: {box: [2, 2]}\n" BALL, 1e-4, 1e-9);
    assert_int_equal(end.most_constraints, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mirrors),
        cmocka_unit_test(curves),
        cmocka_unit_test(soft_walls),
        cmocka_unit_test(obstacles_and_deforming_walls),
        cmocka_unit_test(bound_states_cross_ridges),
        cmocka_unit_test(sliding),
        cmocka_unit_test(forces),
        cmocka_unit_test(friction_stops_neighbours),
        cmocka_unit_test(a_corner_wipes_out_every_offset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
