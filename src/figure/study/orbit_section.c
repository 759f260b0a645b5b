// Periodic orbits as marks on a Poincare section.
#include "base/error.h"
#include "figure/study/orbit_sheet.h"
#include "study/ensemble/result.h"

#include <stdlib.h>

enum { MEMBERS = 150, CROSSINGS = 600, MOST_NUMBERED = 48 }; // the second, of the scene by each

typedef struct marked_section {
    const carom_orbit_list *list;
    section_sample sample;
    LIST_OF(section_mark) marks;
} marked_section;

static bool add_mark(void *context, const carom_section_point *point, carom_error *error) {
    marked_section *self = context;
    if (!list_reserve(self->marks, 1)) {
        return out_of_memory(error);
    }
    self->marks.items[self->marks.count++] = (section_mark){
        section_point_of(&self->sample, point), self->list->orbits[point->member].found.kind};
    return true;
}

static bool add_background(marked_section *self, const carom_orbit_options *asked,
                           carom_error *error) {
    carom_scene scene = *self->list->scene;
    scene.time = scene.start + CROSSINGS * scene.length / scene.speed;
    carom_ensemble_options options = {
        .count = MEMBERS, .threads = asked->threads, .progress = asked->progress};
    ensemble_result *members = scene_has_room(&scene) || find_reach(&scene, &options.region, error)
                                   ? ensemble_open(&scene, &options, error)
                                   : NULL;
    bool ok = members && ensemble_measure(members, error) &&
              ensemble_section(&members->study, SECTION_PICTURE_POINTS / 4, section_sample_add,
                               &self->sample, error);
    carom_ensemble_result_destroy((carom_ensemble_result *)members);
    return ok;
}

bool orbit_section_figure(figure *figure, const orbit_study *study, carom_error *error) {
    const carom_scene *scene = study->list.scene;
    marked_section self = {.list = &study->list};
    bool ok = section_sample_open(&self.sample, scene, NULL, error) &&
              add_background(&self, &study->options, error) &&
              orbit_section(study, add_mark, &self, error);
    if (ok) {
        self.sample.marks = self.marks.items;
        self.sample.mark_count = self.marks.count;
        self.sample.numbers_marks = study->list.count <= MOST_NUMBERED;
        self.sample.has_swings = study->list.counts_swings;
        figure_begin(figure, canvas_for(&scene->picture, 1280, 800));
        figure_heading(
            figure, scene->title,
            "Periodic orbits on the Poincaré section: a dot if stable, a ring if unstable, "
            "and both if marginal");
        draw_section(figure, &self.sample, canvas_body(figure->canvas), NULL);
        ok = figure_end(figure, error);
    }
    free(self.sample.points);
    free(self.marks.items);
    return ok;
}
