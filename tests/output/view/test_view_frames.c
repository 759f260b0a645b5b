// What needs no screen: the messages when there can be no window, and the restating of frames.
#include "output/view/repertoire.h"
#include "support/program.h"

#include <string.h>

static void no_window_gives_advice(void **state) {
    (void)state;
    outcome result = shell("unset DISPLAY WAYLAND_DISPLAY; carom view triangle");
    assert_status(result, 1);
    assert_contains(result.err, "there is no display");
    assert_contains(result.err, "-o film.gif");

    // That is no display's name, so nothing is connected to.
    result = shell("unset WAYLAND_DISPLAY GNUTERM; DISPLAY=nonsense carom view triangle");
    assert_status(result, 1);
    assert_contains(result.err, "cannot open a window on this display");

    // The real gnuplot, with its list of terminals changed to that of a build without windows.
    mock_program("gnuplot", "sed -u \"s/GPVAL_TERMINALS/' png svg '/g\" | "
                            "PATH=${PATH#*:} gnuplot \"$@\"");
    result = shell("DISPLAY=nonsense carom view triangle");
    assert_status(result, 1);
    assert_contains(result.err, "sudo apt install gnuplot-x11");
}

static void a_bad_scene_opens_no_window(void **state) {
    (void)state;
    write_file("bad.yaml", "time: 1\nromo: {regular: 3}\n");
    outcome result = shell("unset DISPLAY WAYLAND_DISPLAY; carom view bad.yaml");
    assert_status(result, 2);
    assert_contains(result.err, "bad.yaml:2");
}

// One repertoire through a run of frames, with panels that are new, known and stale.
static void restated_frames_draw_the_same(void **state) {
    (void)state;
    static const char *const runs[] = {"pool --time 0.1", "pool --time 0.1", "pool --time 0.6",
                                       "triangle",        "cradle",          "pool --time 0.1"};
    enum { RUNS = sizeof runs / sizeof *runs };
    repertoire known = {0};
    FILE *scripts[] = {fopen("plain.gp", "w"), fopen("restated.gp", "w")};
    for (int i = 0; i < RUNS; i++) {
        assert_status(shell("carom run %s --size 400x300 -o frame.gp", runs[i]), 0);
        const char *frame = strstr(read_file("frame.gp", NULL), "set multiplot");
        for (int way = 0; way < 2; way++) {
            fprintf(scripts[way], "set terminal pngcairo size 400,300; pixel = 0.2\n");
            fprintf(scripts[way], "set output '%d-%d.png'\n", i, way);
        }
        fputs(frame, scripts[0]);
        restate_frame(&known, frame, scripts[1]);
    }
    fclose(scripts[0]);
    fclose(scripts[1]);
    assert_status(shell("gnuplot plain.gp && gnuplot restated.gp"), 0);
    assert_null(strstr(read_file("restated.gp", NULL), "\nplot $"));
    for (int i = 0; i < RUNS; i++) {
        assert_status(shell("cmp %d-0.png %d-1.png >&2", i, i), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(no_window_gives_advice),
        folder_test(a_bad_scene_opens_no_window),
        folder_test(restated_frames_draw_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
