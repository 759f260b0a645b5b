// Paths, SVG drawings, and tables with several rings.
#include "geometry/kinematics.h"
#include "loading.h"

#include <carom/walls.h>

// The outlines at t = 0, by the public interface.
typedef struct survey {
    size_t count;
    carom_outline outlines[8]; // without their points
    box bounds;                // of the first
} survey;

static survey survey_of(carom_scene *scene) {
    survey seen = {0};
    carom_walls *walls = carom_walls_create(scene, NULL);
    const carom_outline *outlines = carom_walls_at(walls, 0, 1e-9, &seen.count, NULL);
    assert_in_range(seen.count, 1, COUNT_OF(seen.outlines));
    for (size_t i = 0; i < seen.count; i++) {
        seen.outlines[i] = outlines[i];
    }
    seen.bounds = box_of_points(outlines->points, outlines->point_count);
    carom_walls_destroy(walls);
    carom_scene_destroy(scene);
    return seen;
}

static survey survey_file(const char *path) {
    carom_error error = {0};
    carom_scene *scene = carom_scene_load(path, &error);
    assert_string_equal(error.message, "");
    return survey_of(scene);
}

static void write_drawing(const char *elements) {
    scene_text svg = {0};
    scene_text_add(&svg, "<svg viewBox='0 0 200 100'>\n%s</svg>", elements);
    write_file("d.svg", svg.text);
}

static void every_command_of_a_path_draws(void **state) {
    (void)state;
    // A parabola's cap is two thirds of its control triangle, and this cubic's is 3/5 of its
    // square.
    const struct {
        const char *path;
        double area;
    } rooms[] = {
        {"M0 0 L2 0 2 3 0 3 Z", 6},
        {"m1,1h2v3H1V1", 6},
        {"M.5.5l2e0-0 0+3-2 0z", 6},
        {"M0 0C1 0 1 0 2 0V3H0z", 6},
        {"M-1-1H1A1 1 0 0 1 1 1H-1a1 1 0 010-2z", 4 + M_PI},
        {"M1 0A1 1 0 1 0 0 1L0 0z", 0.75 * M_PI},
        {"M1 0A.1 .1 0 0 1-1 0z", M_PI / 2},
        {"M0 0A0 1 0 0 1 2 0V3z", 3},
        {"M3 0A3 2 0 0 1-3 0A3 2 0 0 1 3 0", 6 * M_PI},
        {"M0 3A3 2 90 1 1 2 0L0 0z", 4.5 * M_PI},
        {"M0 0Q1 2 2 0z", 4.0 / 3},
        {"M0 0q1 1 2 0t2 0V-3H0z", 12},
        {"M0 0C0 1 1 1 1 0z", 0.6},
        {"M0 0c0 1 1 1 1 0s1-1 1 0H3V-2H0z", 6},
        {"M0 0C3 1 1 3 0 0", 1.2},
    };
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        scene_text scene = {0};
        scene_text_add(&scene, "room: {path: '%s'}", rooms[i].path);
        survey seen = survey_of(trial_scene(scene.text));
        assert_int_equal(seen.count, 1);
        assert_near(seen.outlines[0].area, rooms[i].area, 1e-13);
    }
}

static void elements_stand_where_they_are_drawn(void **state) {
    (void)state;
    const struct {
        const char *elements;
        box bounds;
        double area;
    } rooms[] = {
        {"<rect x='1in' y='10%' width='3pc' height='6pt'/>", {{96, -18}, {144, -10}}, 384},
        {"<rect width='8' height='6' rx='2'/>", {{0, -6}, {8, 0}}, 32 + 4 * M_PI},
        {"<rect width='8' height='6' rx='9'/>", {{0, -6}, {8, 0}}, 12 * M_PI},
        {"<circle r='2' transform='translate(5,1) scale(3 1)'/>", {{-1, -3}, {11, 1}}, 12 * M_PI},
        {"<rect width='4' height='2' transform='rotate(90 1 1)'/>", {{0, -4}, {2, 0}}, 8},
        {"<rect width='4' height='2' transform='skewX(45)'/>", {{0, -2}, {6, 0}}, 8},
        {"<polyline points='0,0 4,0 4,2'/>", {{0, -2}, {4, 0}}, 4},
        {"<symbol id='s' viewBox='0 0 1 1'><rect width='1' height='1'/></symbol>"
         "<use href='#s' x='1' width='6' height='4'/>",
         {{2, -4}, {6, 0}},
         16},
        {"<rect width='100%' height='100%'/>", {{0, -100}, {200, 0}}, 20000},
        {"<style>g rect, .a {display: none !important} #b {display: inline}</style>"
         "<g><a><rect id='b' width='9' height='9'/></a></g><rect width='1' height='1'/>",
         {{0, -1}, {1, 0}},
         1},
    };
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        write_drawing(rooms[i].elements);
        survey seen = survey_file("d.svg");
        assert_int_equal(seen.count, 1);
        assert_near(seen.outlines[0].area / rooms[i].area, 1, 1e-14);
        assert_near(norm(sub(seen.bounds.low, rooms[i].bounds.low)), 0, 1e-8);
        assert_near(norm(sub(seen.bounds.high, rooms[i].bounds.high)), 0, 1e-8);
    }
}

static void each_programs_manner_gives_the_same_room(void **state) {
    (void)state;
    const char *const names[] = {"layers", "classes", "axes", "canvas"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        scene_text path = {0};
        scene_text_add(&path, "%s/tests/scene/drawings/%s.svg", CAROM_SOURCE_DIR, names[i]);
        survey seen = survey_file(path.text);
        double unit = i == 3 ? 10 : 1;
        assert_int_equal(seen.count, 2);
        assert_near(seen.outlines[0].area / (unit * unit), 1200, 1e-11);
        assert_int_equal(seen.outlines[0].wall_count, 4);
        assert_near(seen.outlines[1].area / (unit * unit), 25 * M_PI, 1e-11);
        assert_near(norm(sub(seen.bounds.low, times(unit, (vec2){10, -40}))), 0, 1e-12);
    }
}

static void a_clear_colour_hides_a_shape(void **state) {
    (void)state;
    write_drawing("<rect width=' 40px ' height='30'/><circle cx='3' cy='9' r='1' fill='#ff000000'/>"
                  "<circle cx='6' cy='9' r='1' style='fill: rgba(9, 9, 9, 0); stroke: #f000'/>"
                  "<circle cx='9' cy='9' r='1' fill='rgb(9 9 9 / 0%)'/>"
                  "<circle cx='12' cy='9' r='1' style='fill: rgb(0, 0, 0); x: 1, 0'/>"
                  "<circle cx='15' cy='9' r='1' fill='#000000'/>");
    assert_int_equal(survey_file("d.svg").count, 3);
}

static void an_unclear_room_is_picked(void **state) {
    (void)state;
    write_drawing("<rect id='hall' width='40' height='30'/>\n<circle cx='70' cy='9' r='9'/>"
                  "<circle cx='70' cy='9' r='1'/>");
    assert_file_refused("d.svg", "room.outline=NUMBER: 0 (hall, line 2, 40 by 30 at 20, -15); "
                                 "1 (line 3, 18 by 18 at 70, -9)");
    assert_int_equal(survey_of(trial_scene("room: {file: d.svg, outline: hall}")).count, 1);
    survey seen = survey_of(trial_scene("room: {file: d.svg, outline: 1}"));
    assert_int_equal(seen.count, 2);
    assert_near(seen.outlines[0].area, 81 * M_PI, 1e-12);
    assert_refused("room: {file: d.svg, outline: attic}", "no outline has this number or id");
}

static void mistakes_are_named(void **state) {
    (void)state;
    const char *const scenes[][2] = {
        {"room: {path: L 1 1}", "s.yaml:1: room.path: expected M at character 1"},
        {"room: {path: M 0 0 L 1 x}", "a number at character 11"},
        {"room: {path: M 0 0 A 1 1 0 2 0 1 1}", "a flag"},
        {"room: {path: M 0 0 H 1 V 1 Z 3}", "one of the commands"},
        {"room: {path: M 0 0 Q 1 1}", "ends where it needs a number"},
        {"room: {path: M 0 0}", "no edges"},
        {"room: {path: M 0 0 H 1e99 V 1 Z}", "beyond the limit"},
        {"room: {path: M 0 0 H 9 V 9 H 0 M 1 1 h 1 v 1 z}", "from (0, 0) to (0, 9) does not close"},
        {"room: {path: M 0 0 L 2 2 V 0 L 0 2 Z}", "crosses or touches itself at (1, 1)"},
        {"room: {vertices: [[0, 0], [1, 0], [1, 1]], open: true}", "list it under obstacles"},
        {"obstacles: {box: [1, 1], open: true}", "goes only with vertices or a table"},
        {"obstacles: {vertices: [[0, 0], [0, 0]], open: true}", "two different vertices"},
        {"obstacles: {path: M 0 0 H 1, stiffness: 5}", "always a mirror"},
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        assert_refused(scenes[i][0], scenes[i][1]);
    }
    const char *const drawings[][2] = {
        {"<g>", "d.svg:2: this is not sound XML"},
        {"<text>A</text>", "shows no path or shape"},
        {"\n<path d='M 0 0 L 1'/>", "d.svg:3: the path ends"},
        {"<circle r='2 feet'/>", "the r of this circle is '2 feet'"},
        {"<circle r='2' transform='rotate(1, 2)'/>", "not a list of transforms"},
        {"<circle r='2' style='transform: scale(2)'/>", "no CSS transform"},
        {"<use href='other.svg#a'/>", "another file"},
        {"<g id='a'><use href='#a'/></g>", "uses itself"},
    };
    for (size_t i = 0; i < COUNT_OF(drawings); i++) {
        write_drawing(drawings[i][0]);
        assert_file_refused("d.svg", drawings[i][1]);
    }
}

static void nothing_is_expanded_without_limit(void **state) {
    (void)state;
    scene_text uses = {0};
    scene_text_add(&uses, "<defs><g id='u0'/>");
    for (int i = 1; i < 40; i++) {
        scene_text_add(&uses, "<g id='u%d'><use href='#u%d'/><use href='#u%d'/></g>", i, i - 1,
                       i - 1);
    }
    scene_text_add(&uses, "</defs><use href='#u39'/>");
    write_drawing(uses.text);
    assert_file_refused("d.svg", "passes the limit of 1000000 elements");
    write_file("d.svg", "<!DOCTYPE svg [<!ENTITY r '2'>]><svg><circle r='&r;'/></svg>");
    assert_file_refused("d.svg", "declares the entity 'r'");
    write_file("d.svg", "<!DOCTYPE svg [<!ENTITY r SYSTEM 'r.txt'>]><svg>&r;</svg>");
    assert_file_refused("d.svg", "declares the entity 'r'");
    write_file("d.svg", "<!DOCTYPE svg [\n<!ENTITY a 'http:a'>\n]>\n<svg><circle r='x&a;'/></svg>");
    assert_file_refused("d.svg", "d.svg:4: the r of this circle is 'x',");
}

static void rings_move_together_and_count_in_order(void **state) {
    (void)state;
    write_file("t.csv", "Ring;x;y\nhole;1;1\n;2;1\n;2;2\nwall;0;0\n;4;0\n;4;3\n;0;3\n");
    assert_int_equal(survey_file("t.csv").count, 2);
    carom_scene *scene =
        trial_scene("room: {file: t.csv, scale: 2}\nobstacles: {path: M 0 0 h 1 v 1, "
                    "center: [5, 1], repeat: {rows: 2, step: [0, 2]}}");
    assert_int_equal(scene->shapes[0].first_edge, 3);
    survey seen = survey_of(scene);
    const int first_walls[] = {0, 4, 7, 9};
    const double areas[] = {48, 2, 0, 0};
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(seen.outlines[i].first_wall, first_walls[i]);
        assert_near(seen.outlines[i].area, areas[i], 1e-14);
    }
    assert_refused("room: {file: t.csv}\nballs: {position: [1.9, 1.1]}",
                   "(s.yaml:1: room (t.csv:2))");
}

static void a_hole_in_an_obstacle_is_free(void **state) {
    (void)state;
#define FRAME "obstacles: {path: M-3-3H3V3H-3z M-2-2H2V2H-2z M-1-1H1V1H-1z, center: [t/2, 0]}\n"
    trial run = trial_of(FRAME "time: 0.9\nballs: {position: [1.5, 0], velocity: [1.5, 0]}");
    assert_state(run.ball, 2.05, 0, -0.5, 0, 1e-12);
    assert_refused(FRAME "balls: {position: [2.5, 0]}", "inside a mirror obstacle");
    assert_refused(FRAME "balls: {position: [0, 0]}", "inside a mirror obstacle");
    assert_refused(FRAME "balls: {position: [1.8, 0], radius: 0.3}", "does not fit");
}

static void a_chain_reflects_on_both_sides(void **state) {
    (void)state;
#define HOOK "time: 2\nobstacles: {vertices: [[-2, -1], [0, -1, 1], [0, 1]], open: true}\nballs: "
    assert_state(trial_of(HOOK "{position: [0, 0], direction: 0}").ball, 0, 0, -1, 0, 1e-12);
    assert_state(trial_of(HOOK "{position: [2, 0], direction: pi}").ball, 2, 0, 1, 0, 1e-12);
    assert_state(trial_of(HOOK "{position: [-1, 0], direction: -pi/2}").ball, -1, 0, 0, 1, 1e-12);
    assert_state(trial_of(HOOK "{position: [-1, 0], direction: pi/2}").ball, -1, 2, 0, 1, 1e-12);
    assert_state(trial_of(HOOK "{position: [-1.5, 1], direction: 0, radius: 0.5}").ball, -1.5, 1,
                 -1, 0, 1e-9);
    // Right at a sharp tip.
    trial run = trial_of("time: 2\nobstacles: {path: M 5 1 L 0 0 L 5 -1}\n"
                         "balls: {position: [-1, 0], direction: 0}");
    assert_true(fabs(run.ball.position.y) > run.ball.position.x / 5);
}

// A chain that comes back to its start holds points and discs in or out, as a ring would.
static void nothing_passes_a_chain(void **state) {
    (void)state;
    random_stream stream = random_open(14, 0);
    for (int round = 0; round < 24; round++) {
        scene_text chain = {0};
        scene_text_add(&chain, "vertices: [");
        for (int i = 0; i < 6; i++) {
            double reach = i ? random_between(&stream, 1, 1.5) : 1;
            double bulge = i % 2 ? 0 : random_between(&stream, -0.2, 0.3);
            scene_text_add(&chain, "[%.17g, %.17g, %g], ", reach * cos(i * M_PI / 3),
                           reach * sin(i * M_PI / 3), bulge);
        }
        bool is_inside = round % 2;
        double spin = round % 4 < 2 ? 0 : 0.1;
        scene_text text = {0};
        scene_text_add(
            &text,
            "time: 1000\ngravity: [0, %d]\nroom: {circle: 2.2}\nobstacles: {%s[1, 0]], "
            "open: true, spin: %g}\nballs: {position: [%g, 0], direction: %d, radius: %g}",
            -(round % 3 == 0), chain.text, spin, is_inside ? 0 : 1.95, round, round < 12 ? 0 : 0.1);
        trial run = trial_watched(text.text, NULL);
        text = (scene_text){0};
        scene_text_add(&text, "room: {%s], angle: %g}", chain.text, spin * 1000);
        carom_scene *ring = trial_scene(text.text);
        kinematics *walls = kinematics_create(ring->world, NULL);
        assert_int_equal(kinematics_blocker(walls, 0, run.ball.position, 0, false) < 0, is_inside);
        assert_true(run.summary.bounces > 200);
        kinematics_destroy(walls);
        carom_scene_destroy(ring);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_command_of_a_path_draws),
                                       folder_test(elements_stand_where_they_are_drawn),
                                       cmocka_unit_test(each_programs_manner_gives_the_same_room),
                                       folder_test(a_clear_colour_hides_a_shape),
                                       folder_test(an_unclear_room_is_picked),
                                       folder_test(mistakes_are_named),
                                       folder_test(nothing_is_expanded_without_limit),
                                       folder_test(rings_move_together_and_count_in_order),
                                       cmocka_unit_test(a_hole_in_an_obstacle_is_free),
                                       cmocka_unit_test(a_chain_reflects_on_both_sides),
                                       cmocka_unit_test(nothing_passes_a_chain)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
