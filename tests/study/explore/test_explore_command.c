// carom explore, as a user runs it.
#include "study/summaries.h"
#include "support/program.h"
#include "support/raster.h"

#include <string.h>

// Into a folder of its own, with the same paths in every summary.
#define EXPLORE_IN(folder, launcher, more)                                                         \
    "mkdir " folder " && (cd " folder " && " launcher                                              \
    " carom explore --sides 5 --count 7 --time 300 "                                               \
    "--save rooms -o r.csv -o r.gp --json " more " > r.json)"

// A run's drift depends on every bit of a chaotic orbit.
static void saved_scenes_replay_exactly(void **state) {
    (void)state;
    json_t *rooms = summary_of(
        shell("carom explore --sides 4 --count 5 --seed 3 --save a/b --json"), 0, "rooms");
    assert_int_equal(json_array_size(rooms), 5);
    for (size_t i = 0; i < 5; i++) {
        const char *path = text_of(rooms, i, "scene");
        json_t *run = summary_of(shell("carom run %s --json --events e.csv", path), 0, NULL);
        assert_string_equal(json_string_value(json_object_get(run, "solver")), "exact");
        assert_true(json_equal(json_object_get(json_object_get(run, "energy"), "drift"),
                               member_of(rooms, i, "drift")));
        assert_true(number_of(rooms, i, "drift") < 1e-10);
        json_decref(run);

        // It starts outside, so it has potential energy.
        json_t *energy = summary_of(shell("carom run %s --json --time 0", path), 0, "energy");
        assert_true(json_number_value(json_object_get(energy, "start")) > 0.5 + 1e-3);
        json_decref(energy);
    }
    json_t *again = summary_of(
        shell("carom explore --sides 4 --count 1 --seed %.0f --json", number_of(rooms, 3, "seed")),
        0, "rooms");
    assert_near(number_of(again, 0, "lyapunov"), number_of(rooms, 3, "lyapunov"), 0);
    json_decref(again);
    json_decref(rooms);
}

static void integrable_rooms_have_no_chaos(void **state) {
    (void)state;
    assert_contains(shell("carom explore --count 40 --set 'room={box: [2, 1]}'").out,
                    "0 chaotic, 40 regular");
    outcome circles = shell("carom explore --count 3 --set 'room={circle: 1}'");
    assert_contains(circles.out, "0 chaotic, 3 regular");
    assert_contains(circles.out, "taylor");
}

static void the_start_and_the_run_can_be_changed(void **state) {
    (void)state;
    outcome result =
        shell("carom explore --count 2 --set 'room={regular: 4, radius: 2}' --distance 3 "
              "--speed 0.25 --time 7 --solver rk4 -o - | awk -F, 'NR > 1 {print "
              "sqrt($8^2 + $9^2), sqrt($10^2 + $11^2), $12}'");
    assert_string_equal(result.out, "6 0.25 7\n6 0.25 7\n");
    assert_contains(result.err, "rk4");
    assert_contains(result.err, "too short");
    result = shell("carom explore --count 1 --set 'balls.0.position=[4, 5]' "
                   "--set 'balls.0.velocity=[0.5, 0]' -o -");
    assert_contains(result.out, ",4,5,0.5,0,");
}

// A stiffer wall only quickens the clock.
static void the_defaults_follow_the_stiffness(void **state) {
    (void)state;
    json_t *rooms[2];
    for (int i = 0; i < 2; i++) {
        rooms[i] = summary_of(shell("carom explore --count 3 --set 'room={box: [2, 1]}' --json "
                                    "--set stiffness=%d",
                                    i ? 10000 : 1),
                              0, "rooms");
    }
    for (size_t i = 0; i < 3; i++) {
        assert_near(100 * number_of(rooms[1], i, "time"), number_of(rooms[0], i, "time"), 0);
        assert_near(number_of(rooms[1], i, "reach"), number_of(rooms[0], i, "reach"), 1e-6);
    }
    json_decref(rooms[0]);
    json_decref(rooms[1]);
}

static void rooms_are_ranked(void **state) {
    (void)state;
    static const char *const keys[] = {"lyapunov", "reach", "inside"};
    for (int k = 0; k < 3; k++) {
        json_t *rooms =
            summary_of(shell("carom explore --count 9 --rank %s --json", keys[k]), 0, "rooms");
        for (size_t i = 0; i < 9; i++) {
            int higher = 0;
            for (size_t j = 0; j < 9; j++) {
                higher += number_of(rooms, j, keys[k]) > number_of(rooms, i, keys[k]);
            }
            assert_near(number_of(rooms, i, "rank"), higher + 1, 0);
        }
        json_decref(rooms);
    }
}

static void failed_rooms_are_kept_and_named(void **state) {
    (void)state;
    outcome result = shell("carom explore --count 3 --set room.shrink=0.1 --time 20 --json "
                           "-o s.png -o s.csv --save rooms");
    assert_contains(result.err, "3 of 3 rooms failed");
    json_t *rooms = summary_of(result, 1, "rooms");
    for (size_t i = 0; i < 3; i++) {
        assert_string_equal(text_of(rooms, i, "kind"), "failed");
        assert_true(json_is_null(member_of(rooms, i, "reach")));
        assert_contains(shell("carom run %s", text_of(rooms, i, "scene")).err, "shr");
    }
    assert_string_equal(shell("grep -c ,failed, s.csv").out, "3\n");
    json_decref(rooms);
}

static void the_sheet_colours_each_kind(void **state) {
    (void)state;
    static const char *const requests[] = {
        "--set 'room={box: [2, 1]}'",
        "--set 'room={box: [2, 2]}' --set 'obstacles=[{circle: 0.4}]' --set stiffness=hard "
        "--set 'balls.0.position=[0.7, 0.1]'",
    };
    for (int is_chaotic = 0; is_chaotic < 2; is_chaotic++) {
        outcome drawn = shell("carom explore --count 6 %s -o s.png", requests[is_chaotic]);
        assert_status(drawn, 0);
        assert_string_equal(drawn.err, "");
        raster picture = read_raster("s.png");
        int blue = find_color(&picture, all_of(&picture), 0x2874d0, 20).count;
        int red = find_color(&picture, all_of(&picture), 0xdc3c50, 20).count;
        assert_int_equal(is_chaotic ? blue : red, 0);
        assert_true(blue + red > 3000);
        free(picture.rgb);
    }
}

static void threads_and_ranks_change_no_byte(void **state) {
    (void)state;
    assert_status(shell(EXPLORE_IN("a", "", "--threads 1")), 0);
    assert_status(shell(EXPLORE_IN("b", "", "--threads 5") " && diff -r a b"), 0);
#ifdef CAROM_MPIEXEC
    assert_status(shell(EXPLORE_IN("c", MPIRUN " -n 3", "") " && diff -r a c"), 0);
#endif
}

static void an_interruption_keeps_the_old_scenes(void **state) {
    (void)state;
    assert_status(shell("carom explore --count 2 --time 5 --save a && cp -r a b"), 0);
    outcome result = interrupt_shell(start_shell("exec carom explore --time 1e12 --save a"));
    assert_status(result, 1);
    assert_status(shell("diff -r a b"), 0);
}

static void a_failure_leaves_no_new_folder(void **state) {
    (void)state;
    assert_status(shell("mkdir old && carom explore --save old/a/b/ -o old/a/b/rooms.txt"), 2);
    assert_status(shell("carom explore --save old -o rooms.txt"), 2);
    assert_string_equal(shell("find old").out, "old\n");
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"triangle", "takes no scene"},
        {"--sides 2", "at least 3"},
        {"--count 1e7", "1e6"},
        {"--rank beauty", "lyapunov, reach or inside"},
        {"--set stiffness=hard", "only soft walls pull a ball in"},
        {"--set balls.0.count=2", "single ball"},
        {"--time 0", "above 0"},
        {"--save old.csv", "cannot save in"},
        {"-o sheet.gif", "must end in"},
    };
    assert_refusals("explore", rows, sizeof rows / sizeof *rows);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(saved_scenes_replay_exactly),
        folder_test(integrable_rooms_have_no_chaos),
        folder_test(the_start_and_the_run_can_be_changed),
        folder_test(the_defaults_follow_the_stiffness),
        folder_test(rooms_are_ranked),
        folder_test(failed_rooms_are_kept_and_named),
        folder_test(the_sheet_colours_each_kind),
        folder_test(threads_and_ranks_change_no_byte),
        folder_test(an_interruption_keeps_the_old_scenes),
        folder_test(a_failure_leaves_no_new_folder),
        folder_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
