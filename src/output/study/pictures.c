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
    double now = frame_time(frame, self->plan.frame_count, self->page.study->time);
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

typedef struct sheet_picture {
    const room_plan *plan;
    const carom_exploration *found;
} sheet_picture;

static bool paint_sheet(void *context, figure *figure, int frame, carom_error *error) {
    (void)frame;
    const sheet_picture *self = context;
    return contact_sheet_draw(figure, self->plan, self->found, error);
}

bool draw_contact_sheet(output_file *file, const room_plan *plan, const carom_scene *first,
                        const carom_exploration *found, carom_error *error) {
    picture_plan picture = {.file = file,
                            .canvas = contact_sheet_canvas(&first->picture, found),
                            .paint = paint_sheet,
                            .context = &(sheet_picture){plan, found},
                            .progress = &plan->options->progress};
    return picture_write(&picture, error);
}
