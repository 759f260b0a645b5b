// Studies under launchers that Carom cannot share its work through.
#include "support/program.h"

#define ENSEMBLE "carom ensemble sinai --count 20 --time 5 --json"

static void a_mismatched_launcher_is_refused(void **state) {
    (void)state;
    outcome result = shell("SLURM_STEP_NUM_TASKS=4 " ENSEMBLE);
    assert_status(result, 2);
    assert_contains(result.err, "started 4 ranks");
    assert_status(shell("PMI_SIZE=2 carom explore --count 1"), 2);
    assert_status(shell("SLURM_STEP_NUM_TASKS=4 CAROM_MPI=off " ENSEMBLE), 0);
    // A batch script is one process, whatever its allocation.
    assert_status(shell("SLURM_NTASKS=4 " ENSEMBLE), 0);
}

static void a_launched_shell_may_run_several_studies(void **state) {
    (void)state;
#ifdef CAROM_MPIEXEC
    assert_status(shell(ENSEMBLE " > once && cat once once > twice"), 0);
    for (int ranks = 1; ranks <= 2; ranks++) {
        assert_status(shell(MPIRUN " -n %d sh -c '" ENSEMBLE " && " ENSEMBLE
                                   "' > out && cmp out twice",
                            ranks),
                      0);
    }
#else
    skip();
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {folder_test(a_mismatched_launcher_is_refused),
                                       folder_test(a_launched_shell_may_run_several_studies)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
