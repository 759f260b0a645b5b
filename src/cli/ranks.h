// The ranks of an MPI job, for the commands that can share their work.
#ifndef CLI_RANKS_H
#define CLI_RANKS_H

#include "command.h"

// Runs a command, with the job's team if mpirun or srun started this program, or else alone and
// without starting MPI. Only rank 0 should print. A failure on one rank ends them all.
bool run_on_ranks(const command *chosen, request *asked, carom_error *error);

#endif
