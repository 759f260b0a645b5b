#include "output/ensemble/section.h"

#include "base/error.h"
#include "output/sink.h"
#include "study/ensemble/result.h"

#include <stdlib.h>

bool section_open(section *map, const carom_scene *scene, output_file *file, const char *orbit_name,
                  const char *axes, const carom_progress *progress, carom_error *error) {
    *map = (section){
        .sample.scene = scene, .file = file, .orbit_name = orbit_name, .progress = progress};
    if (file && file->format == FORMAT_CSV) {
        map->rows = csv_table_open(&map->table, file->stream);
        carom_section_row(map->rows, orbit_name, NULL);
        return section_choose_axes(&map->sample, axes, error);
    }
    return (!file || picture_check(file, error)) &&
           section_sample_open(&map->sample, scene, error) &&
           section_choose_axes(&map->sample, axes, error);
}

void section_close(section *map) {
    free(map->sample.points);
    map->sample.points = NULL;
    swing_finder_close(&map->swings);
}

bool section_add(void *context, int64_t orbit, const carom_event *bounce, carom_error *error) {
    section *map = context;
    if (map->sample.points) {
        section_sample_add(&map->sample, orbit, bounce);
        return true;
    }
    map->sample.count++;
    carom_section_point point = bounce_in_section(orbit, bounce);
    carom_section_row(map->rows, map->orbit_name, &point);
    return !map->file || output_check(map->file, error);
}

bool section_finish(section *map, carom_error *error) {
    figure figure = {0};
    bool ok = !map->file || !map->sample.points ||
              (section_figure(&figure, &map->sample, error) &&
               picture_write_figure(map->file, &figure, map->progress, error));
    figure_release(&figure);
    return ok;
}

static bool take_event(void *sink, const carom_event *event, carom_error *error) {
    return !event->is_bounce || section_add(sink, event->ball, event, error);
}

static bool take_flight(void *sink, const carom_flight *flight, carom_error *error) {
    carom_event far[MOST_APSIDES];
    bool ok = true;
    for (int i = 0, count = swing_events(&((section *)sink)->swings, flight, far); ok && i < count;
         i++) {
        ok = take_event(sink, &far[i], error);
    }
    return ok;
}

static bool finish(void *sink, carom_simulation *simulation, carom_error *error) {
    (void)simulation;
    return section_finish(sink, error);
}

static void destroy(void *sink) {
    section_close(sink);
    free(sink);
}

static bool open_for_caller(section *map, const carom_table_receiver *rows) {
    *map = (section){.rows = rows, .orbit_name = "ball"};
    carom_section_row(rows, map->orbit_name, NULL);
    return true;
}

// With no `file`, the rows go to the options' receiver.
bool add_section(scene_run *run, output_file *file, carom_error *error) {
    static const sink_type of_bounces = {.event = take_event, .finish = finish, .destroy = destroy};
    static const sink_type of_swings = {
        .flight = take_flight, .finish = finish, .destroy = destroy};
    bool is_bound = starts_outside(run->scene);
    section *map = calloc(1, sizeof *map);
    return (map || out_of_memory(error)) &&
           run_add_sink(run, is_bound ? &of_swings : &of_bounces, map, error) &&
           (file ? section_open(map, run->scene, file, "ball", run->options.section_axes,
                                &run->options.progress, error)
                 : open_for_caller(map, run->options.section_receiver)) &&
           (!is_bound || swing_finder_open(&map->swings, run->scene, error));
}
