// --checkpoint, as a user meets it.
#include "study/checkpoint/samples.h"
#include "study/summaries.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Sends the signal once the work has added so many bytes to the checkpoint.
static outcome stop_midway(job started, int signal_number, off_t growth) {
    struct stat status = {0};
    for (int waits = 0; waits < 50000 && (stat("c", &status) != 0 || status.st_size < growth);
         waits++) {
        usleep(1000);
    }
    kill(started.pid, signal_number);
    return finish_shell(started);
}

static void a_broken_study_ends_with_the_same_bytes(void **state) {
    (void)state;
    static const char *const studies[] = {
        "map three-doors --x balls.0.mass=1:2:60 --y obstacles.0.circle=0.5:1:100 --measure "
        "balls.0.exit",
        "explore --count 150 --time 3000",
        ("ensemble sinai --set room.edges.left.surface=absorb --count 2000 --time 100 --lyapunov "
         "--density $d/d.csv --energy $d/e.csv --survival $d/s.csv --section $d/p.csv"),
    };
#define STUDY "d=%s; mkdir -p $d; exec %s carom %s -o $d/o.csv --json %s"
    for (size_t i = 0; i < COUNT_OF(studies); i++) {
        assert_status(shell("rm -rf c whole broken"), 0);
        outcome whole = shell(STUDY, "whole", "", studies[i], "");
        assert_status(whole, 0);
        outcome stopped =
            stop_midway(start_shell(STUDY, "broken", "", studies[i], "--threads 1 --checkpoint c"),
                        i % 2 ? SIGINT : SIGTERM, 4096);
        assert_status(stopped, 1);
        assert_contains(stopped.err, "% of the work, and the same command goes on");
        assert_null(strstr(stopped.err, "holds 0%"));
        const char *launcher = "";
#ifdef CAROM_MPIEXEC
        launcher = i == 1 ? "" : MPIRUN " -n 2";
#endif
        outcome rest = shell(STUDY, "broken", launcher, studies[i], "--threads 3 --checkpoint c");
        assert_status(rest, 0);
        assert_string_equal(rest.out, whole.out);
        assert_status(shell("diff -r whole broken"), 0);
    }
}

static void other_checkpoints_are_refused_and_left_alone(void **state) {
    (void)state;
    write_file("room.csv", "0,0\n1,0\n0,1\n");
    write_file("a.yaml", "room: {file: room.csv}\ntime: 3");
    assert_status(shell("carom ensemble a.yaml --count 9 -o a.csv --checkpoint c && cp c kept && "
                        "mkdir other && "
                        "cp a.yaml other && printf '0,0\\n2,0\\n0,1\\n' > other/room.csv"),
                  0);
    static const char *const rows[][2] = {
        {"a.yaml --count 9 --checkpoint c --seed 2", "of another scene"},
        {"other/a.yaml --count 9 --checkpoint c", "of another scene"},
        {"a.yaml --count 10 --checkpoint c", "of other options"},
        {"a.yaml --count 9 --checkpoint c --region 0,0,0.2,0.2", "of other options"},
        {"a.yaml --checkpoint a.yaml", "is not a checkpoint"},
        {"a.yaml --checkpoint /dev/null", "not an ordinary file"},
        {"a.yaml --checkpoint other", "cannot write other"},
        {"a.yaml --checkpoint old.csv", "would both go to"},
    };
    assert_refusals("ensemble", rows, COUNT_OF(rows));
    assert_contains(shell("flock c carom ensemble a.yaml --checkpoint c").err,
                    "in use by another job");
    assert_status(shell("cmp c kept"), 0);
    write_file("b.yaml", "# The same\nroom:\n  file: room.csv\ntime: 3\n");
    assert_status(
        shell("carom ensemble b.yaml --count 9 -o b.csv --checkpoint c && cmp a.csv b.csv"), 0);
}

static void stored_checkpoints_open(void **state) {
    (void)state;
    static const char *const samples[][2] = {
        [SAMPLE_MAP] = {"map-1", "\"values\": [\"rim\", \"rim\", null]"},
        [SAMPLE_ENSEMBLE] = {"ensemble-1", "\"mean_time\": 1.5"},
        [SAMPLE_EXPLORE] = {"explore-1", "\"chaotic\": 0,\n \"failed\": 0"},
    };
    for (int study = 0; study < SAMPLE_COUNT; study++) {
        assert_status(shell("cat '%s/tests/study/checkpoint/samples/%s' > c", CAROM_SOURCE_DIR,
                            samples[study][0]),
                      0);
        carom_error error = {0};
        char *json = run_sample((sample_study)study, "c", &error);
        assert_string_equal(error.message, "");
        assert_contains(json, samples[study][1]);
        free(json);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_broken_study_ends_with_the_same_bytes),
        folder_test(other_checkpoints_are_refused_and_left_alone),
        folder_test(stored_checkpoints_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
