// A section to choose orbits from.
#include "figure/study/section.h"
#include "base/error.h"
#include "web/exports.h"
#include "web/figure_json.h"

#include <carom/ensemble.h>

#include <stdlib.h>

enum { ORBITS = 40, CROSSINGS_OF_THE_ROOM = 400, POINTS = 8000 };

struct live_section {
    carom_scene *scene;
    carom_ensemble_result *orbits;
    section_sample sample;
    figure figure;
};

live_section *section_open(carom_draft *draft, bool is_dark, carom_error *error) {
    live_section *section = calloc(1, sizeof *section);
    if (!section) {
        out_of_memory(error);
        return NULL;
    }
    carom_ensemble_options options = carom_default_ensemble_options();
    options.count = ORBITS;
    options.section_points = POINTS;
    options.keeps_members = options.keeps_section = true;
    carom_scene *scene = section->scene = themed_scene(draft, is_dark, error);
    if (scene) {
        scene->time = scene->start + CROSSINGS_OF_THE_ROOM * scene->length / scene->speed;
        section->orbits = carom_compute_ensemble(scene, &options, error);
    }
    if (!section->orbits || !section_sample_open(&section->sample, scene, NULL, error)) {
        section_close(section);
        return NULL;
    }
    for (size_t i = 0; i < section->orbits->section_count; i++) {
        section_sample_add(&section->sample, &section->orbits->section[i], NULL);
    }
    return section;
}

void section_close(live_section *section) {
    if (section) {
        figure_release(&section->figure);
        free(section->sample.points);
        carom_ensemble_result_destroy(section->orbits);
        carom_scene_destroy(section->scene);
        free(section);
    }
}

char *section_draw(live_section *section, int width, int height, double em, carom_error *error) {
    box cell = begin_figure(&section->figure, section->scene, width, height, em);
    cell.high.y += em; // it has no title
    draw_section(&section->figure, &section->sample, box_padded(cell, -0.2 * em), NULL);
    return end_figure(&section->figure, error);
}

static void put_start(json_writer *json, void *subject) {
    const carom_member *member = subject;
    json_put_point(json, "position", member->start_position);
    json_put_point(json, "velocity", member->start_velocity);
}

char *section_orbit(live_section *section, double x, double y, carom_error *error) {
    size_t orbit =
        section_nearest_orbit(&section->sample, section->figure.panels.items, (vec2){x, y});
    return json_text(put_start, &section->orbits->members[orbit], error);
}
