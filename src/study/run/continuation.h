// A scene that goes on from where a run stands: see carom_draft_continue.
#ifndef STUDY_RUN_CONTINUATION_H
#define STUDY_RUN_CONTINUATION_H

#include <carom/run.h>

// The checks that need no run.
bool continuation_check(const carom_draft *draft, const carom_scene *scene, carom_error *error);

#endif
