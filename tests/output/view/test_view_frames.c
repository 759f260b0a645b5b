// What needs no screen: the messages when there can be no window.
#include "support/program.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(no_window_gives_advice),
        folder_test(a_bad_scene_opens_no_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
