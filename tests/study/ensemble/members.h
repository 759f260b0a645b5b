// Running an ensemble from the text of a scene, and keeping its members.
#ifndef STUDY_ENSEMBLE_MEMBERS_H
#define STUDY_ENSEMBLE_MEMBERS_H

#include "support/check.h"
#include "support/trial.h"

#include <carom/carom.h>

static inline void keep_member(void *members, const carom_member *member) {
    ((carom_member *)members)[member->number] = *member;
}

// `members` has room for them all, or is NULL. No member may fail.
static inline carom_ensemble_summary run_members(const char *yaml, carom_ensemble_options options,
                                                 carom_member *members) {
    carom_scene *scene = trial_scene(yaml);
    options.on_member = members ? keep_member : NULL;
    options.context = members;
    carom_ensemble_summary summary = {0};
    carom_error error;
    carom_run_ensemble(scene, &options, &summary, &error);
    carom_scene_destroy(scene);
    if (error.status != CAROM_OK) {
        fail_msg("%s\n%s", error.message, yaml);
    }
    return summary;
}

#endif
