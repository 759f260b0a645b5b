// The picture files of a comparison and of an exploration.
#include "figure/study/comparison_page.h"
#include "figure/study/contact_sheet.h"
#include "output/picture/picture.h"
#include "output/study/compare.h"
#include "output/study/explore.h"

typedef struct comparison_picture {
    picture_plan plan;
    comparison_page page;
} comparison_picture;

static bool paint_comparison(void *context, figure *figure, int frame, carom_error *error) {
    comparison_picture *self = context;
    const comparison *study = self->page.study;
    double now = scene_time_at(study->result.runs[0].scene, study->time,
                               frame_time(frame, self->plan.frame_count, 1));
    return comparison_page_draw(figure, &self->page, now, error);
}

bool draw_comparison(output_file *file, const comparison *study,
                     const carom_compare_options *options, carom_error *error) {
    comparison_picture self = {.plan = {.file = file,
                                        .paint = paint_comparison,
                                        .context = &self,
                                        .progress = &options->progress,
                                        .threads = options->threads}};
    if (is_film(file)) {
        film_timing(&self.plan, &study->result.runs[0].scene->picture);
    }
    bool ok = comparison_page_open(&self.page, study, options, is_film(file), error);
    self.plan.canvas = self.page.canvas;
    ok = ok && picture_write(&self.plan, error);
    comparison_page_close(&self.page);
    return ok;
}

bool draw_contact_sheet(output_file *file, const room_plan *plan, const carom_scene *first,
                        const carom_exploration *found, carom_error *error) {
    figure figure = {0};
    bool ok = contact_sheet_figure(&figure, plan, &first->picture, found, error) &&
              picture_write_figure(file, &figure, &plan->options->progress, error);
    figure_release(&figure);
    return ok;
}
