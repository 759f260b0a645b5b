// Bad scenes get their place and cause, and those past a limit are refused.
#include "loading.h"
#include "scene/caps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define ROOM "room: {box: [2, 2]}\n"

static const char *const mistakes[][2] = {
    {"", "s.yaml: the scene is empty"},
    {"- 1", "s.yaml:1: a scene is made of"},
    {"time: 1\nroom: {regular: 3\nballs: []", "s.yaml:3: bad YAML"},
    {"room:\n\tregular: 3", "not tabs"},
    {"time: 1\ntitle:\u00a0a\nseed: 1", "no-break space"},
    {"time: 1\ntitle: caf\xe9\n", "s.yaml:2: "},
    {"time: 1\n---\ntime: 2", "s.yaml:3: a second document"},
    {"time: 1\n\nTIME: 2", "s.yaml:3: the key 'TIME' is repeated"},
    {"time: 1\ngravty: [0, 1]", "s.yaml:2: gravty: unknown key; did you mean 'gravity'?"},
    {"room: {regular: 3, centre: [0, 0]}", "room.centre: unknown key; did you mean 'center'?"},
    {"room: {sides: 3}", "choose from regular, vertices"},
    {"room: {rectangle: [2, 1]}", "choose from regular, vertices, box"},
    {"balls: {start_position: [0, 0]}", "did you mean 'position'?"},
    {"room:\nregular: 3", "s.yaml:2: regular: unknown key here; it belongs under room"},
    {ROOM "velocity: [1, 0]", "it belongs under a ball"},
    {ROOM "theme: dark", "it belongs under picture"},
    {"room:\n  regular: 3\n  gravity: [0, -1]",
     "s.yaml:3: room.gravity: unknown key here; it belongs at the top"},
    {"room: {regular:3}", "a space after the colon"},
    {"room: {circle: 0,5}", "decimals with a point"},
    {"solver: rk45", "did you mean 'rkf45'?"},
    {"time:", "time: expected a number, but the value is missing"},
    {"time: -1", "cannot be negative"},
    {"time: .nan", "not a finite number"},
    {"time: 1e999", "not a finite number"},
    {"time: 1e100", "beyond the limit"},
    {"time: 2*t", "cannot depend on t"},
    {"seed: 18446744073709551616", "whole number"},
    {"stiffness: mirror", "hard or auto"},
    {"stiffness: 0", "must be positive"},
    {"gravity: -9.8", "such as [0, -9.8]"},
    {"restitution: 1.1", "from 0 to 1"},
    {ROOM "stiffness: 10\nrestitution: 0.5", "s.yaml:3: restitution: a soft wall's"},
    {"room: {circle: 1}\nstiffness: 10\nsolver: exact", "s.yaml:3: solver: exact has no closed"},
    {"room: {regular: 3, angle: sin(t)}\nstiffness: 9\nsolver: exact", "exact has no closed form"},
    {"room: {regular: 2}", "at least 3"},
    {"room: {regular: 3.5}", "whole number"},
    {"room: {regular: 3, circle: 1}", "both 'regular' and 'circle'"},
    {"room: {circle: 1, center: [0, 1e30]}", "lost in rounding"},
    {"room: {spin: 1}", "needs one of"},
    {"room: {box: [1, 1], radius: 2}", "goes only with regular or random"},
    {"room: {box: [1, 1], scale: t}", "positive at t = 0"},
    {"room: {segment: [[0, 0], [1, 1]]}", "under obstacles"},
    {"room: {circle: 1, repeat: {columns: 2, step: [3, 0]}}", "only an obstacle"},
    {"room: {vertices: [[0, 0], [1, 1], [2, 2]]}", "area"},
    {"room:\n  vertices:\n  - [0, 0]\n  - [1]\n  - [0, 1]", "s.yaml:4: room.vertices.1: expected"},
    {"room: {vertices: [[0, 0], [1, 0], [0, max(1, t)]]}", "needs quotes"},
    {"room: {regular: 3, angle: min(t, 1)}", "needs quotes"},
    {"time: 9\nroom: {regular: 3, angle: floor(t/7)}", "s.yaml:2: room.angle: the value jumps"},
    {"time: 9\nroom: {regular: 3, angle: log(3 - t)}", "s.yaml:2: room.angle: the value"},
    {"obstacles: [{segment: [[0, 0], [1, 1]], stiffness: 5}]", "always a mirror"},
    {"room: {vertices: [[0, 0, 1], [1, 0, 1]], stiffness: 5}", "always a mirror"},
    {"obstacles: {circle: 1, repeat: {rows: 2, step: [3, 0]}}", "on top of each other"},
    {"walls: [[0, 0], [1, 0]]", "a wall is two points"},
    {"walls: [[[1, 1], [1, 1]]]", "the two points are the same"},
    {"compartments: {from: 1, to: 0, count: 2, height: 1}", "greater than 'from'"},
    {"compartments: {from: 0, to: 1, height: 1}", "needs 'count'"},
    {"balls: [{position: [0, 0], mass: -1}]", "balls.0.mass: must be positive, not -1"},
    {"balls: [{velocity: [1, 0], speed: 1}]", "both 'velocity' and 'speed'"},
    {"balls: [{count: 5, radius: 1}]", "needs a region"},
    {"balls: [{count: 0, position: [0, 0]}]", "at least one ball"},
    {"balls: [{count: 2, radius: 1, position: [0, 0]}]", "would overlap"},
    {"balls:\n- color: #ff0000", "quotes"},
    {"balls: [{color: gren}]", "did you mean 'green'?"},
    {"balls: [{color: \"red'; system('x')\"}]", "neither a colour"},
    {"balls:\n- {label: A, position: [0, 0], radius: 1}\n- {position: [1.999999, 0], radius: 1}",
     "s.yaml:2: balls.0: ball 0 ('A') at (0, 0) and ball 1 at (2, 0) overlap by 1e-06"},
    {"balls: [{position: [0.5, 0]}, {position: [0, 0], radius: 1}]", "overlap"},
    {ROOM "balls: [{position: [0.9, 0], radius: 0.2}]", "ball 0 does not fit"},
    {"room: {box: [2, 2]}\nobstacles: {box: [1.999, 1.999]}\n"
     "balls: {count: 400, radius: 0.01, release: 1}",
     "does not fit in the free part of the room"},
    {ROOM "balls: [{position: [3, 0], radius: 0.2}]", "outside the mirror room (s.yaml:1: room)"},
    {"obstacles: [{circle: 1}]\nballs: [{position: [0, 0]}]", "inside a mirror obstacle"},
    {"balls: {direction: 1, velocity: [1, 0]}", "has both 'velocity' and 'direction'"},
    {"balls: {beam: [[0, 0], [1, 0]]}", "needs 'count'"},
    {"balls: {beam: [[0, 0], [1, 0]], count: 3, radius: 0.3}", "overlap by 0.1"},
    {"room: {circle: 1, stiffness: hard}\nballs: {beam: [[0, 0], [2, 0]], count: 2}",
     "ball 1 starts at (2, 0)"},
    {"stiffness: hard\nwalls: [[[1, 0], [0, 0]]]\nballs: [{position: [0, 1]}]", "on the left"},
    {ROOM "balls: [{count: 6, radius: 0.45}]", "6 balls of radius 0.45 do not fit"},
    {ROOM "balls: [{count: 3, region: [[5, 5], [6, 6]]}]", "no free space"},
    {"picture: {window: [[0, 0], [0, 1]]}", "must differ"},
    {"picture: {size: [100000, 100]}", "limit of 8192"},
    {"picture: {length: 1e6}", "limit of 600 seconds"},
    {"room: {regular: 1e9}", "limit of 2000000"},
    {"obstacles: {circle: 1, repeat: {columns: 1e6, rows: 1e6, step: [3, 3]}}", "limit of 2000000"},
    {ROOM "balls: [{count: 9e6}, {count: 9e6}]", "limit of 10000000 balls"},
    {"room: {path: M 0,0 L 1,0 L 1,1 Z}", "a path with commas needs quotes"},
    {"room: {curve: {x: cos(t), y: sin(t)}}", "room.curve: x and y must depend on u"},
    {"room: {polar: 2 + cos(theta)}", "unknown name 'theta'; its variables are u, t"},
    {"room: {box: [1, 1], transmit: 1 < abs(t) <= 3}", "chains comparisons"},
    {"potential: [x, y]", "expected a formula of x, y, t, not a list"},
    {"potential: x > 0 ? x : 0", "quote text or a formula that has a colon"},
    {"room: {circle: 1, transmit: t > 5 ? 1 : 0}", "quote"},
    {"room: {circle: 1, angle: t > 5 ? 1 : 0}", "quote"},
    {"room: {circle: 1, shrink: 0.1}\nstart: 20", "s.yaml:2: start: a shape has shrunk away"},
    {"room: {polar: 2 + sin(1e9*u)}", "limit of 20000 pieces"},
    {"time: *missing", "no anchor"},
    {"balls: &a [*a]", "no anchor"},
    {"\"\\e[2J\": 1", "s.yaml:1:  [2j: unknown key"},
};

static void each_mistake_gets_its_cause(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        assert_refused(mistakes[i][0], mistakes[i][1]);
    }
}

static void assert_repeats_refused(const char *head, const char *format, int count,
                                   const char *cause) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    fputs(head, stream);
    for (int i = 0; i < count; i++) {
        for (const char *c = format; *c; c++) {
            // '@' stands for the number of this repeat, and '$' for that of the one before.
            if (*c == '@' || *c == '$') {
                fprintf(stream, "%d", i + (*c == '@'));
            } else {
                fputc(*c, stream);
            }
        }
    }
    fclose(stream);
    assert_refused(text, cause);
    free(text);
}

static void yaml_has_limits(void **state) {
    (void)state;
    assert_repeats_refused("balls: ", "[", 100000, "nested deeper");
    assert_repeats_refused("a0: &a0 1\n", "a@: &a@ [*a$]\n", 50, "nested deeper");
    assert_repeats_refused("a0: &a0 1\n", "a@: &a@ [*a$, *a$, *a$, *a$, *a$]\n", 20, "aliases");
    assert_repeats_refused("", "a@: 1\n", 1001, "limit of 1000 keys");
    assert_repeats_refused("title: ", "x", 5000, "limit of 4000 bytes");
    assert_repeats_refused("time: ", "1+", 2001, "limit of 4000 bytes");
    assert_repeats_refused("room:\n  path: M 0 0", " q1 1 2 0", MOST_CURVE_PIECES + 9,
                           "200000 curves");
    assert_repeats_refused("", "%TAG !a@! b\n", 100000, "directives");
    assert_repeats_refused("walls: [", "1,", MOST_VALUES + 9, "limit of 2000000 values");
}

static void long_paths_and_many_edges_are_within_the_limits(void **state) {
    (void)state;
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    fputs("room:\n  label:\n  path: M 999 999999", stream);
    for (int i = 0; i < 999; i++) {
        fprintf(stream, " %d,%d", i, i * i);
    }
    fputs(" Z\n  edges:\n", stream);
    for (int i = 0; i < 999; i++) {
        fprintf(stream, "    %d: {label: bin %d, transmit: x > 0 && (y < 1) > 0}\n", i, i / 2);
    }
    fclose(stream);
    carom_scene *scene = trial_scene(text);
    assert_int_equal(scene->shapes[0].vertex_count, 1000);
    assert_int_equal(scene->surfaces.labels.count, 500);
    carom_scene_destroy(scene);
    free(text);
}

static void odd_files_neither_hang_nor_flood(void **state) {
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_int_equal(mkdir("folder", 0700), 0);
    assert_refused("room: {file: pipe}", "s.yaml:1: room.file: pipe: not a regular file");
    assert_refused("room: {file: /dev/zero}", "not a regular file");
    assert_refused("room: {file: gone.csv}", "gone.csv: cannot be read: No such file");
    assert_file_refused("pipe", "pipe: ");
    assert_file_refused("/dev/zero", "limit of 32 MiB");
    assert_file_refused("folder", "a folder");
    assert_file_refused("rotating-octogon", "did you mean 'rotating-octagon'?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(each_mistake_gets_its_cause), cmocka_unit_test(yaml_has_limits),
        cmocka_unit_test(long_paths_and_many_edges_are_within_the_limits),
        folder_test(odd_files_neither_hang_nor_flood)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
