// Surfaces as a user meets them: the unfolded frame, the key, the files and the messages.
#include "support/program.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void an_unfolded_path_is_straight(void **state) {
    (void)state;
    const char *rooms[] = {
        "room: {regular: 5}", "room: {regular: 6, surface: periodic}", "room: {box: [2, 2]}",
        "room: {vertices: [[-1, -1], [2, -1], [2, 0.5], [0.7, 0.5], [0.7, 1], [-1, 2]]}",
        "walls: [[[-1, -1], [1, -0.7]], [[1, 0.7], [-1, 1]]]"};
    for (size_t i = 0; i < 2 * COUNT_OF(rooms); i++) {
        write_file("s.yaml", rooms[i / 2]);
        outcome result = shell(
            "carom run s.yaml --time 30 --set stiffness=hard --set 'balls=[{position: [0, 0], "
            "velocity: [1, 1], radius: %g}]' --frame unfolded --every 0.7 -o -",
            i / 2 == 3 ? 0 : 0.1 * (double)(i % 2));
        assert_status(result, 0);
        int rows = 0;
        for (char *row = strchr(result.out, '\n'); row[1]; row = strchr(row + 1, '\n'), rows++) {
            double cells[6];
            char *cell = row;
            for (size_t k = 0; k < COUNT_OF(cells); k++) {
                cells[k] = strtod(cell + 1, &cell);
            }
            assert_near(hypot(cells[2] - cells[0], cells[3] - cells[0]), 0, 1e-9);
            assert_near(hypot(cells[4] - 1, cells[5] - 1), 0, 1e-9);
        }
        assert_true(rows > 40);
    }
    outcome refused = shell("carom run rotating-octagon --frame unfolded -o u.png");
    assert_status(refused, 2);
    assert_contains(refused.err, "unfolded");
}

static void each_kind_of_wall_is_in_the_key(void **state) {
    (void)state;
    write_file("s.yaml",
               "time: 1\nroom: {box: [2, 1], edges: {left: {surface: periodic}, "
               "top: {temperature: 3}, bottom: {surface: absorb, label: drain}}}\n"
               "obstacles: [{circle: 0.2, index: 1.5}, {box: [0.1, 0.1], center: [0.5, 0], "
               "surface: diffuse}, {segment: [[-0.5, 0], [-0.5, 0.3]], transmit: 1}]");
    assert_status(shell("carom run s.yaml -o s.svg"), 0);
    const char *words[] = {"periodic", "kT = 3",  "absorbs",  "drain",
                           "n = 1.5",  "diffuse", "transmits"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        assert_contains(read_file("s.svg", NULL), words[i]);
    }
}

static void an_ensemble_writes_its_survival_and_spread(void **state) {
    (void)state;
    write_file("s.yaml", "time: 8\nroom: {box: [1, 1], edges: {left: {surface: periodic}, "
                         "top: {surface: absorb, label: 'a,b'}}}");
    assert_status(shell("carom ensemble s.yaml --survival a.csv --spread b.csv -o m.csv"), 0);
    assert_contains(read_file("a.csv", NULL), "t,survival,error\n0,1,0\n0.0625,");
    assert_contains(read_file("b.csv", NULL), "t,mean_square,error\n0,0,0\n0.08,");
    assert_contains(read_file("m.csv", NULL), ",2,\"a,b\",");
    assert_status(shell("carom ensemble s.yaml --survival a.svg --spread b.svg"), 0);
    assert_contains(read_file("a.svg", NULL), "not yet absorbed");
    assert_contains(read_file("b.svg", NULL), "mean square displacement");
    outcome refused = shell("carom ensemble sinai --survival c.csv");
    assert_status(refused, 2);
    assert_contains(refused.err, "surface: absorb");
#ifdef CAROM_MPIEXEC
    const char *study = "carom ensemble s.yaml --set room.edges.bottom.temperature=1 --survival";
    assert_status(shell("%s a.csv -o m.csv", study), 0);
    assert_status(shell(MPIRUN " -n 2 %s c.csv -o n.csv", study), 0);
    assert_status(shell("cmp a.csv c.csv && cmp m.csv n.csv"), 0);
#endif
}

static void going_round_parts_no_runs(void **state) {
    (void)state;
    write_file("s.yaml", "time: 10\nroom: {box: [2, 1], surface: periodic}\nballs: [{position: "
                         "[0.1, 0], velocity: [0.8, 0.6]}]");
    outcome result = shell("carom compare s.yaml --vary balls.0.velocity.0=0.8,0.801 --json | grep "
                           "-o 'parting_time[^,]*'");
    assert_string_equal(result.out, "parting_time\": null\nparting_time\": null\n");
}

static void a_mistake_names_its_cause(void **state) {
    (void)state;
    static const char *const mistakes[][2] = {
        {"room: {box: [1, 1], edges: {middle: {surface: absorb}}}", "left, right, bottom and top"},
        {"room: {regular: 3, edges: {3: {surface: absorb}}}", "from 0 to 2"},
        {"room: {regular: 3, surface: periodic}", "edge 0 has none"},
        {"room: {regular: 4, stiffness: 9, edges: {0: {transmit: 1}}}", "takes no stiffness"},
        {"room: {regular: 4, index: 2}", "an obstacle with an inside"},
        {"room: {regular: 4, restitution: 0.5, temperature: 1}", "one law"},
        {"room: {regular: 4, transmit: z > 1}", "unknown name 'z'"},
        {"room: {box: [1, 1], surface: periodic, edges: {top: {surface: absorb}}}",
         "opposite edge 2"},
        {"room: {regular: 8, surface: periodic}\nballs: {radius: 0.1}", "parallelogram"},
        {"obstacles: {circle: 1, surface: periodic}", "edges of the room"},
        {"obstacles: {circle: 1, fresnel: true}", "only with index"},
        {"obstacles: {regular: 3, spin: 1, index: 2}", "must stand still"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        write_file("s.yaml", mistakes[i][0]);
        outcome result = shell("carom run s.yaml");
        assert_status(result, 2);
        assert_contains(result.err, "s.yaml:1: ");
        assert_contains(result.err, mistakes[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(an_unfolded_path_is_straight), folder_test(each_kind_of_wall_is_in_the_key),
        folder_test(an_ensemble_writes_its_survival_and_spread),
        folder_test(going_round_parts_no_runs), folder_test(a_mistake_names_its_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
