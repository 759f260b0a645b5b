#include "output/section_file.h"

#include "output/run/sinks.h"

#include <stdlib.h>

static bool start_table(section_file *self, const carom_table_receiver *rows,
                        const char *orbit_name) {
    self->rows = rows;
    self->orbit_name = orbit_name;
    carom_section_row(rows, orbit_name, NULL);
    return true;
}

bool section_open(section_file *self, const carom_scene *scene, output_file *file,
                  const char *orbit_name, const char *axes, carom_error *error) {
    *self = (section_file){.file = file};
    return section_sample_open(&self->sample, scene, axes, error) &&
           (file->format != FORMAT_CSV ||
            start_table(self, csv_table_open(&self->table, file->stream), orbit_name));
}

void section_close(void *section) {
    section_file *self = section;
    free(self->sample.points);
    swing_finder_close(&self->swings);
}

bool section_add(void *section, const carom_section_point *point, carom_error *error) {
    section_file *self = section;
    if (!self->rows) {
        return section_sample_add(&self->sample, point, error);
    }
    self->sample.count++;
    carom_section_row(self->rows, self->orbit_name, point);
    return !self->file || output_check(self->file, error);
}

bool section_finish(const section_file *self, carom_error *error) {
    figure figure = {0};
    bool ok = self->rows || (section_figure(&figure, &self->sample, error) &&
                             picture_write_figure(self->file, &figure, error));
    figure_release(&figure);
    return ok;
}

static bool take_event(void *sink, const carom_event *event, carom_error *error) {
    carom_section_point point = bounce_point(event);
    return !event->is_bounce || section_add(sink, &point, error);
}

static bool take_flight(void *sink, const carom_flight *flight, carom_error *error) {
    carom_section_point far[MOST_APSIDES];
    int count = swing_points(&((section_file *)sink)->swings, flight, far);
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        ok = section_add(sink, &far[i], error);
    }
    return ok;
}

static bool finish(void *sink, carom_simulation *simulation, carom_error *error) {
    (void)simulation;
    return section_finish(sink, error);
}

bool add_section(scene_run *run, output_file *file, carom_error *error) {
    bool is_bound = starts_outside(run->scene);
    sink_type type = {.event = is_bound ? NULL : take_event,
                      .flight = is_bound ? take_flight : NULL,
                      .finish = finish,
                      .close = section_close};
    section_file *self = run_add_sink(run, type, sizeof *self, error);
    return self &&
           (file ? section_open(self, run->scene, file, "ball", run->options.section_axes, error)
                 : start_table(self, run->options.section_receiver, "ball")) &&
           (!is_bound || swing_finder_open(&self->swings, run->scene, error));
}
