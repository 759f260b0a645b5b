#include "output/ensemble/section.h"

#include <stdlib.h>

bool section_open(section *map, const carom_scene *scene, output_file *file, const char *orbit_name,
                  carom_error *error) {
    *map = (section){.sample.scene = scene, .file = file};
    if (file && file->format == FORMAT_CSV) {
        map->csv.stream = file->stream;
        fprintf(file->stream, "%s,t,wall,arc_length,sine\n", orbit_name);
        return true;
    }
    return (!file || picture_check(file, error)) && section_sample_open(&map->sample, scene, error);
}

void section_close(section *map) {
    free(map->sample.points);
    map->sample.points = NULL;
}

bool section_add(section *map, int64_t orbit, const carom_event *bounce, carom_error *error) {
    if (map->sample.points) {
        section_sample_add(&map->sample, orbit, bounce);
        return true;
    }
    map->sample.count++;
    csv_integer(&map->csv, orbit);
    csv_number(&map->csv, bounce->time);
    csv_integer(&map->csv, bounce->other);
    csv_number(&map->csv, bounce->arc_length);
    csv_number(&map->csv, bounce->sine);
    csv_end_row(&map->csv);
    return output_check(map->file, error);
}

static bool paint_section(void *sample, figure *figure, int frame, carom_error *error) {
    (void)frame, (void)error;
    draw_section_page(figure, sample);
    return true;
}

bool section_finish(section *map, const carom_progress *progress, carom_error *error) {
    picture_plan plan = {.file = map->file,
                         .canvas = canvas_for(&map->sample.scene->picture, 1280, 800),
                         .paint = paint_section,
                         .context = &map->sample,
                         .progress = progress};
    return !map->file || !map->sample.points || picture_write(&plan, error);
}
