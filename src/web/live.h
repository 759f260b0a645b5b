// The inside of a live run.
#ifndef WEB_LIVE_H
#define WEB_LIVE_H

#include "figure/run/page.h"
#include "figure/run/recorded_run.h"
#include "web/exports.h"

enum { MOST_SNAPSHOTS = 32, MOST_SNAPSHOT_BALLS = 100000, MOST_STARTS = 100 };

struct live {
    carom_draft *draft;
    carom_scene *scene;
    double deadline; // on the clock, for whichever run is advancing
    carom_progress progress;

    recorded_run survey; // runs ahead, to fix the axes and find where the balls end
    double surveyed;     // the share of the run that `page` knows
    page page;
    coloring coloring;
    figure figure;

    recorded_run *shown;
    recorded_run ahead; // the first few flights; zeroed until they are drawn
    // Of `shown`, in the order of time, and far enough apart to be worth their memory.
    recorded_run *snapshots[MOST_SNAPSHOTS];
    int snapshot_count;
    double snapshot_seconds, unsaved_seconds; // of work between two, and since the last

    size_t start_balls[MOST_STARTS]; // of the description's starts
    size_t start_count;
};

// Takes one of its runs towards a time, until the seconds are up.
bool live_advance(live *run, recorded_run *which, double time, double seconds, carom_error *error);

#endif
