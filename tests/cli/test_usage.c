// The command line: help, mistakes, and what reaches the terminal.
#include "cli/square.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void help_and_version(void **state) {
    (void)state;
    assert_string_equal(shell("carom --version").out, "carom " CAROM_VERSION "\n");
    outcome overview = shell("carom --help");
    assert_status(overview, 0);
    assert_contains(overview.out, "Commands:\n  run ");
    assert_refused(shell("carom"), 2, overview.out);
    outcome help = shell("carom run --help");
    assert_status(help, 0);
    assert_contains(help.out, "--every DT");
    assert_contains(help.out, "Examples:\n  carom run");
    assert_string_equal(shell("carom help run").out, help.out);
}

static void an_example_can_be_listed_printed_and_run(void **state) {
    (void)state;
    assert_contains(shell("carom examples").out, "rotating-octagon ");
    assert_contains(shell("carom examples --names").out, "\nrotating-octagon\n");
    outcome copy = shell("carom examples triangle > copy.yaml && carom run copy.yaml --json");
    assert_status(copy, 0);
    assert_string_equal(copy.out, shell("carom run triangle --json").out);
}

static void mistakes_are_named(void **state) {
    (void)state;
    const char *const mistakes[][2] = {
        {"rnu square.yaml", "did you mean `carom run`"},
        {"--verison", "did you mean `carom version`"},
        {"square.yaml", "did you mean `carom run square.yaml`"},
        {"frobnicate", "carom --help"},
        {"examples triangel", "did you mean triangle"},
        {"run", "needs a scene"},
        {"run absent.yaml", "absent.yaml"},
        {"run square.yaml a.png", "needs -o"},
        {"run square.yaml --evrey=1", "did you mean --every"},
        {"run square.yaml -json", "did you mean --json"},
        {"run square.yaml --frobnicate", "carom run --help"},
        {"run square.yaml --json=1", "takes no value"},
        {"run square.yaml -o", "needs a value"},
        {"run square.yaml -o ''", "empty"},
        {"run square.yaml -o --json", "not '--json'"},
        {"run square.yaml -o a.jpg", ".png"},
        {"run square.yaml --events a.png", "must end in .csv"},
        {"run square.yaml --events a.csv --events b.csv", "only once"},
        {"run square.yaml --every 0", "above 0"},
        {"run square.yaml --every nan", "above 0"},
        {"run square.yaml --every 1,5", "above 0"},
        {"run square.yaml --every 1e-12 -o a.csv", "1e+13 rows"},
        {"run square.yaml --bounces 1.5", "whole number"},
        {"run square.yaml --bounces -1", "whole number"},
        {"run square.yaml --threads 1e6", "at most"},
        {"run square.yaml --set time", "KEY=VALUE"},
        {"run square.yaml --set stifness=1", "stiffness"},
        {"run square.yaml --time -1", "time"},
        {"run square.yaml --time ''", "time"},
        {"run square.yaml --solver euler", "euler"},
        {"run square.yaml --size 100", "1280x720"},
        {"run square.yaml --window 0,0,1", "corners"},
        {"run square.yaml --window 0,0,0,1", "corners"},
        {"run square.yaml --theme pink", "pink"},
        {"run square.yaml -o - --json", "standard output"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        assert_refused(shell("carom %s", mistakes[i][0]), 2, mistakes[i][1]);
    }
    assert_string_equal(list_folder(), "square.yaml");
}

static void short_forms_are_settings_and_the_last_wins(void **state) {
    (void)state;
    outcome brief = shell("carom run --time 1 --json --time=pi --solver rk4 --tolerance 1e-6 "
                          "--seed 7 --set 'balls=[{count: 2}]' --set stiffness=9 -- square.yaml");
    outcome spelt =
        shell("carom run square.yaml --json --set time=pi --set solver=rk4 --set "
              "tolerance=1e-6 --set seed=7 --set 'balls=[{count: 2}]' --set stiffness=9");
    assert_contains(brief.out, "\"time\": 3.141592653589793,\n \"solver\": \"rk4\"");
    assert_string_equal(brief.out, spelt.out);
}

static void picture_options_are_settings(void **state) {
    (void)state;
    assert_status(shell("carom run square.yaml -o a.gp --size 300x200 --window 1,1,0,-1/2 --theme "
                        "dark --style path --frame lab --fps 5 --length 1 --trail all"),
                  0);
    char *script = read_file("a.gp", NULL);
    assert_status(shell("carom run square.yaml -o a.gp --set 'picture={size: [300, 200], window: "
                        "[[0, -0.5], [1, 1]], theme: dark, style: path}'"),
                  0);
    assert_string_equal(script, read_file("a.gp", NULL));
    assert_status(shell("carom run square.yaml -o a.gp"), 0);
    assert_string_not_equal(script, read_file("a.gp", NULL));
}

static void a_list_of_charts_needs_no_brackets(void **state) {
    (void)state;
    assert_status(shell("carom run square.yaml -o a.gp --charts position,energy && "
                        "carom run square.yaml -o b.gp --charts '[position, energy]' && "
                        "grep -q Position a.gp && sed s/b.png/a.png/ b.gp | cmp - a.gp"),
                  0);
}

static void control_characters_never_reach_the_terminal(void **state) {
    (void)state;
    outcome result =
        shell("cp square.yaml 'a\033[2J\xc2\x9b\xff\u00e9.yaml'; carom run a*.yaml "
              "--set 'balls.0.label=\"b\\u202ec\"'; carom run triangle -o '\033]0;x\a.yaml'");
    assert_contains(result.out, "\u00e9");
    assert_contains(result.out, "b?c");
    assert_null(strpbrk(result.out, "\033\x9b\xff"));
    assert_contains(result.err, "?]0;x?.yaml");
}

static void the_bar_shows_on_a_terminal_alone(void **state) {
    (void)state;
    int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    job hidden = start_shell("exec carom run square.yaml --time 1e13");
    job shown = start_shell("exec carom run square.yaml --time 1e13 2>%s", ptsname(terminal));
    char screen[4096] = "";
    size_t length = 0;
    for (int drawings = 0; drawings < 3 || !strstr(screen, "left"); drawings++) {
        ssize_t size = read(terminal, screen + length, sizeof screen - 1 - length);
        if (size <= 0) {
            break;
        }
        length += (size_t)size;
    }
    kill(shown.pid, SIGINT);
    outcome quiet = interrupt_shell(hidden);
    assert_status(finish_shell(shown), 1);
    assert_true(read(terminal, screen + length, sizeof screen - 1 - length) > 0);
    close(terminal);
    assert_contains(screen, "\rrunning [---");
    assert_contains(screen, " left");
    assert_contains(screen, "\r\033[K");
    assert_contains(quiet.err, "interrupted");
    assert_null(strchr(quiet.err, '\r'));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        square_test(help_and_version),
        square_test(an_example_can_be_listed_printed_and_run),
        square_test(mistakes_are_named),
        square_test(short_forms_are_settings_and_the_last_wins),
        square_test(picture_options_are_settings),
        square_test(a_list_of_charts_needs_no_brackets),
        square_test(control_characters_never_reach_the_terminal),
        square_test(the_bar_shows_on_a_terminal_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
