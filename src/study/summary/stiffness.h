// The walls' stiffness, as the summaries of runs and of ensembles give it.
#ifndef STUDY_SUMMARY_STIFFNESS_H
#define STUDY_SUMMARY_STIFFNESS_H

#include "study/summary/json.h"

#include <math.h>

static inline void put_stiffness(json_writer *json, double stiffness, const char *reason) {
    if (isinf(stiffness)) {
        json_put_text(json, "stiffness", "hard");
    } else {
        json_put_number(json, "stiffness", stiffness);
    }
    json_put_text(json, "stiffness_reason", reason);
}

#endif
