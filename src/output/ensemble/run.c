// carom_run_ensemble: checks all that it can, runs the members, and writes the files from rank 0.
#include "base/error.h"
#include "output/ensemble/report.h"
#include "output/study/files.h"
#include "study/share.h"

#include <stdlib.h>

enum {
    CENSUS_CELLS = 256, // along the longer side
    FEWEST_MARKS = 20,
    SECTION_TABLE_POINTS = 10000000,
    ORBIT_POINTS = 2000, // enough to trace an orbit in a section
};

typedef struct production {
    const carom_ensemble_options *options;
    ensemble study;
    camera view;
    // The rest is rank 0's.
    study_files files;
    output_file *energy, *density;
    section asked_section, overview_section;
} production;

carom_ensemble_options carom_default_ensemble_options(void) {
    return (carom_ensemble_options){.count = 1000};
}

static bool asks_for(const carom_ensemble_options *options, unsigned formats) {
    for (size_t i = 0; i < options->output_count; i++) {
        if (formats & 1U << output_format_of(options->outputs[i])) {
            return true;
        }
    }
    return false;
}

static bool take_member(void *context, const carom_member *member, carom_error *error) {
    const production *self = context;
    const carom_ensemble_options *options = self->options;
    if (options->on_member) {
        options->on_member(options->context, member);
    }
    for (size_t i = 0; i < options->output_count; i++) {
        if (self->files.items[i]->format == FORMAT_CSV) {
            write_member(self->files.items[i]->stream, member, options->lyapunov);
            if (!output_check(self->files.items[i], error)) {
                return false;
            }
        }
    }
    return true;
}

static vec2 see_through(const void *view, kinematics *walls, phase_point ball) {
    camera own = *(const camera *)view;
    own.kinematics = walls;
    return camera_see(&own, ball.position, ball.time);
}

// The walls and the starts, and as far as a ball can climb into a soft wall or against gravity.
static box census_window(const production *self) {
    const ensemble *study = &self->study;
    const carom_scene *scene = study->motion.scene;
    if (scene->picture.has_window) {
        return scene->picture.window;
    }
    box window = box_joined(camera_wall_bounds(&self->view, study->time), study->starts.region);
    double kinetic = 0.5 * greater(start_square_speed(&study->starts, study->starts.region.low),
                                   start_square_speed(&study->starts, study->starts.region.high));
    double depth = scene->stiffness > 0 ? 2 * scene->balls[0].mass * kinetic / scene->stiffness : 0;
    double square_pull = dot(scene->gravity, scene->gravity);
    if (square_pull > 0 && !scene_has_room(scene)) {
        vec2 climb = times(-kinetic / square_pull, scene->gravity);
        window = box_with(window, add(study->starts.region.low, climb));
        window = box_with(window, add(study->starts.region.high, climb));
    }
    double size = box_longer_side(window);
    return box_padded(window, greater(depth, 0.02 * (size > 0 ? size : scene->length)));
}

static bool open_census(production *self, carom_error *error) {
    if (!camera_open(&self->view, self->study.motion.scene, error)) {
        return false;
    }
    box window = census_window(self);
    vec2 size = box_size(window);
    double cell = greater(size.x, size.y) / CENSUS_CELLS;
    census *map = &self->study.map;
    *map = (census){.window = window,
                    .columns = (int)greater(round(size.x / cell), 2),
                    .rows = (int)greater(round(size.y / cell), 2),
                    .see = self->view.turns ? see_through : NULL,
                    .view = &self->view};
    map->counts = calloc((size_t)map->columns * (size_t)map->rows + 1, sizeof *map->counts);
    return map->counts || out_of_memory(error);
}

// Every rank decides this alike.
static bool choose_measurements(production *self, carom_error *error) {
    const carom_ensemble_options *options = self->options;
    ensemble *study = &self->study;
    bool has_overview = asks_for(options, STILL_FORMATS);
    if (options->energy || (has_overview && !keeps_energy(study->motion.scene))) {
        // A reading costs about as much as a few bounces.
        bool is_long = ensemble_transits(study) >= FEWEST_MARKS || options->count <= 1000000;
        study->marks = is_long ? MOST_MARKS : FEWEST_MARKS;
    }
    if (options->on_member || asks_for(options, TABLE_FORMATS)) {
        study->receive = take_member;
        study->context = self;
    }
    return !(options->density || has_overview) || open_census(self, error);
}

// `path` may be NULL, which leaves the file so.
static bool add_file(production *self, const char *path, output_file **file, carom_error *error) {
    if (!path) {
        return true;
    }
    output_file *added =
        output_set_add(self->files.set, path, TABLE_FORMATS | STILL_FORMATS, error);
    *file = added;
    return added && (added->format == FORMAT_CSV || picture_check(added, error));
}

static bool is_table(const output_file *file) {
    return file && file->format == FORMAT_CSV;
}

static bool open_files(production *self, carom_error *error) {
    const carom_ensemble_options *options = self->options;
    const carom_scene *scene = self->study.motion.scene;
    self->files.set = output_set_create(&options->progress, error);
    bool ok = self->files.set && output_set_protect(self->files.set, scene, error) &&
              study_files_add(&self->files, options->outputs, options->output_count,
                              TABLE_FORMATS | STILL_FORMATS, error);
    output_file *bounces = NULL;
    ok = ok && add_file(self, options->energy, &self->energy, error) &&
         add_file(self, options->density, &self->density, error) &&
         add_file(self, options->section, &bounces, error) &&
         (!bounces || section_open(&self->asked_section, scene, bounces, "member", error)) &&
         (!asks_for(options, STILL_FORMATS) ||
          section_open(&self->overview_section, scene, NULL, NULL, error));
    for (size_t i = 0; ok && i < options->output_count; i++) {
        if (is_table(self->files.items[i])) {
            write_member_header(self->files.items[i]->stream, options->lyapunov);
        }
    }
    return ok;
}

static bool take_bounce(void *map, int64_t member, const carom_event *bounce, carom_error *error) {
    return section_add(map, member, bounce, error);
}

// If not every bounce fits, the members share the points, but each keeps enough to show its orbit.
static bool fill_section(production *self, section *map, int64_t most, carom_error *error) {
    if (!map->sample.scene) {
        return true;
    }
    int64_t share = most / self->options->count;
    int64_t each = self->study.total.bounces <= most ? most
                   : share > ORBIT_POINTS            ? share
                                                     : ORBIT_POINTS;
    return ensemble_replay(&self->study, each, most, take_bounce, map, error) &&
           section_finish(map, &self->options->progress, error);
}

static bool draw(production *self, output_file *file, frame_painter *paint, int width, int height,
                 carom_error *error) {
    ensemble_results found = {&self->study, &self->view, &self->overview_section.sample};
    picture_plan plan = {.file = file,
                         .canvas = canvas_for(&self->study.motion.scene->picture, width, height),
                         .paint = paint,
                         .context = &found,
                         .progress = &self->options->progress};
    return !file || file->format == FORMAT_CSV || picture_write(&plan, error);
}

static bool write_files(production *self, carom_error *error) {
    const carom_ensemble_options *options = self->options;
    if (is_table(self->energy)) {
        write_energy_table(self->energy->stream, &self->study);
    }
    if (is_table(self->density)) {
        write_density_table(self->density->stream, &self->study.map);
    }
    int64_t points = options->section_points > 0         ? options->section_points
                     : self->asked_section.sample.points ? SECTION_PICTURE_POINTS
                                                         : SECTION_TABLE_POINTS;
    bool ok = fill_section(self, &self->asked_section, points, error) &&
              fill_section(self, &self->overview_section, SECTION_PICTURE_POINTS / 4, error) &&
              draw(self, self->energy, paint_energy, 1280, 800, error) &&
              draw(self, self->density, paint_density, 1100, 900, error);
    for (size_t i = 0; ok && i < options->output_count; i++) {
        ok = draw(self, self->files.items[i], paint_overview, 1440, 810, error);
    }
    return ok && output_set_commit(self->files.set, error);
}

static void tell_ending(const ensemble *study, carom_error *error) {
    const tally *total = &study->total;
    if (total->failed > 0) {
        set_error(error, CAROM_CUT_SHORT,
                  "%lld of %lld members failed and are left out of the figures. The first is "
                  "member %lld: %s%s%s",
                  (long long)total->failed, (long long)study->options->count,
                  (long long)total->first_failed, total->first_failure.message,
                  study->ending.status ? ". Also, " : "", study->ending.message);
    } else {
        set_error(error, study->ending.status, "%s", study->ending.message);
    }
}

static bool check_arguments(const carom_scene *scene, const carom_ensemble_options *options,
                            carom_error *error) {
    for (size_t i = 0; i < options->output_count; i++) {
        if (!options->outputs || !options->outputs[i]) {
            return report(error, CAROM_BAD_INPUT, "an output's name is NULL");
        }
    }
    return is_given(scene, "scene", error);
}

bool carom_run_ensemble(const carom_scene *scene, const carom_ensemble_options *options,
                        carom_ensemble_summary *summary, carom_error *error) {
    carom_ensemble_options defaults = carom_default_ensemble_options();
    production self = {.options = options ? options : &defaults};
    bool leads = team_leads(self.options->team);
    bool ok = check_arguments(scene, self.options, error) &&
              ensemble_prepare(&self.study, scene, self.options, error) &&
              choose_measurements(&self, error) && (!leads || open_files(&self, error)) &&
              ensemble_run(&self.study, error) && (!leads || write_files(&self, error));
    if (ok && leads && summary) {
        *summary = ensemble_summary(&self.study);
        summary->section_points = self.asked_section.sample.count;
    }
    if (ok && leads) {
        tell_ending(&self.study, error);
    } else if (ok) {
        set_error(error, CAROM_OK, "%s", "");
    }
    section_close(&self.asked_section);
    section_close(&self.overview_section);
    study_files_close(&self.files);
    free(self.study.map.counts);
    camera_close(&self.view);
    return ok;
}
