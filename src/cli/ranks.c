// The ranks of an MPI job. MPI's own waits spin and cannot be interrupted, so every message is
// polled for.
#include "command.h"

#include <stdlib.h>
#include <string.h>

// How many copies of this program a launcher says it started; 0 if none says.
static long launched_count(void) {
    static const char *const names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    const char *choice = getenv("CAROM_MPI");
    if (choice && strcmp(choice, "off") == 0) {
        return 1;
    }
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *count = getenv(names[i]);
        if (count) {
            return strtol(count, NULL, 10);
        }
    }
    return 0;
}

static bool check_not_alone(const char *cause, carom_error *error) {
    return launched_count() < 2 ||
           complain(error, CAROM_BAD_INPUT,
                    "the launcher started %ld ranks, and each would do the whole job: %s. If they "
                    "are meant to be separate jobs, set CAROM_MPI=off",
                    launched_count(), cause);
}

#ifdef CAROM_MPI

#include <errno.h>
#include <limits.h>
#include <mpi.h>
#include <sys/stat.h>
#include <time.h>

#define MISMATCH "use the mpirun of the MPI that Carom was built with, or srun --mpi=pmix"

enum { POLL_NS = 100000, LAST_POLLS = 10000 };

static void end_job(const char *message, int status) {
    print_message(message);
    MPI_Abort(MPI_COMM_WORLD, status);
}

// Returns once MPI_Wait would not have to. On an error MPI itself ends the job. After a signal,
// rank 0 has a second in which to save a checkpoint.
static void await(MPI_Request message) {
    int done = 0, late_polls = 0;
    while (MPI_Request_get_status(message, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done) {
        if (stop_signal() && ++late_polls > LAST_POLLS) {
            end_job("interrupted", 1);
        }
        nanosleep(&(struct timespec){.tv_nsec = POLL_NS}, NULL);
    }
}

// Synchronous, or a fast rank would pile its results up in rank 0's memory.
static bool send_to_leader(void *context, const void *data, size_t size) {
    (void)context;
    MPI_Request message;
    MPI_Issend(data, (int)size, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &message);
    await(message);
    return MPI_Wait(&message, MPI_STATUS_IGNORE) == MPI_SUCCESS;
}

static bool has_message(void *context, int rank) {
    (void)context;
    int has = 0;
    MPI_Iprobe(rank, 0, MPI_COMM_WORLD, &has, MPI_STATUS_IGNORE);
    return has;
}

static bool receive(void *context, int rank, void *data, size_t size) {
    (void)context;
    MPI_Request message;
    MPI_Irecv(data, (int)size, MPI_BYTE, rank, 0, MPI_COMM_WORLD, &message);
    await(message);
    return MPI_Wait(&message, MPI_STATUS_IGNORE) == MPI_SUCCESS;
}

static bool broadcast(void *context, void *data, size_t size) {
    (void)context;
    MPI_Request message;
    MPI_Ibcast(data, (int)size, MPI_BYTE, 0, MPI_COMM_WORLD, &message);
    await(message);
    return MPI_Wait(&message, MPI_STATUS_IGNORE) == MPI_SUCCESS;
}

static carom_team join_team(void) {
    int support;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &support);
    carom_team team = {.send = send_to_leader,
                       .has_message = has_message,
                       .receive = receive,
                       .broadcast = broadcast};
    MPI_Comm_rank(MPI_COMM_WORLD, &team.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &team.size);
    MPI_Comm host;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &team.ranks_on_host);
    MPI_Comm_free(&host);
    return team;
}

// A rank can start MPI once, and a second try aborts. So the first leaves a mark in the launcher's
// own folder, which goes when the job ends.
static bool rank_has_used_mpi(void) {
    const char *folder = getenv("PMIX_SERVER_TMPDIR");
    const char *job = getenv("PMIX_NAMESPACE");
    const char *rank = getenv("PMIX_RANK");
    char mark[PATH_MAX];
    return folder && job && rank &&
           snprintf(mark, sizeof mark, "%s/carom.%s.%s", folder, job, rank) < PATH_MAX &&
           mkdir(mark, 0700) != 0 && errno == EEXIST;
}

bool run_on_ranks(const command *chosen, request *asked, carom_error *error) {
    // Launchers speak one of these two protocols. Starting MPI takes longer than most runs.
    const char *rank = getenv("PMIX_RANK") ? getenv("PMIX_RANK") : getenv("PMI_RANK");
    if (!rank || launched_count() == 1) {
        return check_not_alone(MISMATCH, error) && chosen->run(asked, error);
    }
    if (rank_has_used_mpi()) {
        if (strcmp(rank, "0") != 0) {
            return true;
        }
        print_message("these ranks have used MPI before, so rank 0 does all the work; launch each "
                      "command by itself to share it");
        return chosen->run(asked, error);
    }
    carom_team team = join_team();
    if (team.size == 1 && !check_not_alone(MISMATCH, error)) {
        MPI_Finalize();
        return false;
    }
    if (team.rank != 0) {
        forbid_progress_bar();
    }
    asked->team = &team;
    bool done = chosen->run(asked, error);
    asked->team = NULL;
    if (!done && error->status != CAROM_CUT_SHORT) {
        // Every rank finds the same mistake in the input, so the others let rank 0 name it first.
        if (team.rank != 0) {
            nanosleep(&(struct timespec){.tv_sec = 1}, NULL);
        }
        end_job(error->message, error->status == CAROM_BAD_INPUT ? 2 : 1);
    }
    MPI_Finalize();
    return done;
}

#else

bool run_on_ranks(const command *chosen, request *asked, carom_error *error) {
    return check_not_alone("this Carom was built without MPI", error) && chosen->run(asked, error);
}

#endif
