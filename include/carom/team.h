// Processes that share one study, such as the ranks of an MPI job. The library needs no MPI itself.
#ifndef CAROM_TEAM_H
#define CAROM_TEAM_H

#include <carom/base.h>

// Every rank makes the same call with the same scene and options, and rank 0 gets the result. If
// the call fails on one rank, the caller must end the others, which would wait for it.
// The functions are called from the caller's own thread. Messages from a rank keep their order.
typedef struct carom_team {
    int rank, size;
    int ranks_on_host; // this one included; by default they split the host's cores
    void *context;
    bool (*send)(void *context, const void *data, size_t size); // to rank 0
    bool (*has_message)(void *context, int rank);               // never waits
    bool (*receive)(void *context, int rank, void *data, size_t size);
    // From rank 0 to all the others, which call it too. Only a checkpoint needs it.
    bool (*broadcast)(void *context, void *data, size_t size);
} carom_team;

#endif
