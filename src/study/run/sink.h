// A sink takes what it wants of one run. Each kind is one table of functions, called from one
// thread: start, then flights, events and samples, then finish and close. After a failure
// anywhere, only close follows.
#ifndef STUDY_RUN_SINK_H
#define STUDY_RUN_SINK_H

#include <carom/simulation.h>

// Any of them may be NULL. Events and flights cost time, and are made only if a sink takes them.
typedef struct sink_type {
    // The run will end at `end_time` unless it is cut short. With a limit, learning that time takes
    // a run of its own, which is made only if some sink has this function.
    bool (*start)(void *sink, double end_time, carom_error *error);

    // As in carom_observer. Each ball's last, unfinished flight also comes, before finish.
    bool (*flight)(void *sink, const carom_flight *flight, carom_error *error);
    bool (*event)(void *sink, const carom_event *event, carom_error *error);

    // The time of the next sample that it wants, or INFINITY. Asked after start and each sample.
    double (*next_sample)(void *sink);
    // The simulation stands at that time. Read it, but never advance it.
    bool (*sample)(void *sink, carom_simulation *simulation, carom_error *error);

    // The simulation stands at its end, which may be before samples that the sink still wants.
    bool (*finish)(void *sink, carom_simulation *simulation, carom_error *error);
    // Frees what it holds, and discards whatever is unfinished.
    void (*close)(void *sink);
} sink_type;

#endif
