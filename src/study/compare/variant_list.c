// The variants of one scene: with each value of a key, or held still and moving.
#include "base/error.h"
#include "scene/draft/draft.h"

#include <carom/compare.h>

#include <math.h>
#include <stdlib.h>

// Gives the new variant's draft.
static carom_draft *add_variant(carom_variant_list *list, const carom_draft *model,
                                const char *name, double value, carom_error *error) {
    carom_draft *draft = carom_draft_copy(model, error);
    list->variants[list->count++] = (carom_variant){draft, name, value};
    return draft;
}

static bool add_values(carom_variant_list *list, const carom_draft *model,
                       const carom_variation *varied, carom_error *error) {
    bool ok = varied->count <= CAROM_MOST_VARIANTS ||
              report(error, CAROM_BAD_INPUT, "--vary takes at most %d values", CAROM_MOST_VARIANTS);
    for (size_t i = 0; ok && i < varied->count; i++) {
        const carom_value *value = &varied->values[i];
        carom_draft *draft = add_variant(list, model, value->name, value->number, error);
        ok = draft && carom_draft_set(draft, varied->key, value->yaml, error);
    }
    return ok;
}

static bool add_still_and_moving(carom_variant_list *list, const carom_draft *model,
                                 carom_error *error) {
    carom_scene *scene = carom_scene_create(model, error);
    bool moves = scene && (carom_scene_describe(scene).walls_move ||
                           report(error, CAROM_BAD_INPUT,
                                  "no wall of %s moves, so there is nothing to compare it with. "
                                  "Name a second scene, or vary a value, as in --vary "
                                  "room.spin=0,0.5",
                                  model->origin));
    carom_scene_destroy(scene);
    carom_draft *still = moves ? add_variant(list, model, "still", NAN, error) : NULL;
    return still && carom_draft_hold_still(still, error) &&
           add_variant(list, model, "moving", NAN, error);
}

carom_variant_list *carom_variant_list_create(const carom_draft *model,
                                              const carom_variation *varied, carom_error *error) {
    carom_variant_list *list = calloc(1, sizeof *list);
    if (list) {
        list->variants = calloc(varied ? varied->count : 2, sizeof *list->variants);
    }
    if (((list && list->variants) || out_of_memory(error)) &&
        (varied ? add_values(list, model, varied, error)
                : add_still_and_moving(list, model, error))) {
        return list;
    }
    carom_variant_list_destroy(list);
    return NULL;
}

void carom_variant_list_destroy(carom_variant_list *list) {
    if (list) {
        for (size_t i = 0; i < list->count; i++) {
            carom_draft_destroy((carom_draft *)list->variants[i].draft);
        }
        free(list->variants);
        free(list);
    }
}
