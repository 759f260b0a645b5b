// carom_run_map: checks all that it can, runs the cells, and writes the files from rank 0.
#include "figure/study/map_page.h"
#include "output/csv.h"
#include "output/picture/picture.h"
#include "study/map/cell.h"

static void write_cell(csv_writer *csv, const carom_map *map, int64_t cell) {
    for (int axis = 0; axis < (map->y ? 2 : 1); axis++) {
        const carom_value *value = cell_value(map, cell, axis);
        if (isnan(value->number)) {
            csv_text(csv, value->yaml);
        } else {
            csv_number(csv, value->number);
        }
    }
    if (map->category_of && isnan(map->values[cell])) {
        csv_text(csv, map->category_of[cell] < 0 ? "" : map->categories[map->category_of[cell]]);
    } else {
        csv_number(csv, map->values[cell]);
    }
    if (map->errors) {
        csv_number(csv, map->errors[cell]);
    }
    csv_end_row(csv);
}

static void write_table(const output_file *file, const carom_map *map) {
    const char *names[] = {map->x->key, map->y ? map->y->key : NULL, map->measure,
                           map->errors ? "error" : NULL};
    csv_writer csv = {.stream = file->stream};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (names[i]) {
            csv_text(&csv, names[i]);
        }
    }
    csv_end_row(&csv);
    for (int64_t cell = 0; cell < cell_count(map) && !file->failure; cell++) {
        write_cell(&csv, map, cell);
    }
}

static bool protect_inputs(output_set *set, const map_plan *plan, carom_error *error) {
    bool ok = output_set_protect(set, plan->scene, error);
    for (int64_t cell = -1; ok && (cell = next_named_cell(plan, cell)) >= 0;) {
        carom_draft *draft = cell_draft(plan, cell, NULL);
        carom_scene *scene = carom_scene_create(draft, NULL);
        ok = output_set_protect(set, scene, error);
        carom_scene_destroy(scene);
        carom_draft_destroy(draft);
    }
    return ok;
}

static bool open_files(output_set *set, const map_plan *plan, carom_error *error) {
    const carom_map_options *options = plan->options;
    set->progress = &options->progress;
    return protect_inputs(set, plan, error) &&
           output_set_add_all(set, options->outputs, options->output_count,
                              TABLE_FORMATS | STILL_FORMATS, error) &&
           output_set_spare(set, options->checkpoint, error);
}

static bool write_files(const output_set *set, const map_plan *plan, const carom_map *map,
                        carom_error *error) {
    figure figure = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < set->files.count; i++) {
        if (set->files.items[i]->format == FORMAT_CSV) {
            write_table(set->files.items[i], map);
        } else {
            ok = map_figure(&figure, map, plan->scene, plan->options->count, error) &&
                 picture_write_figure(set->files.items[i], &figure, error);
        }
    }
    figure_release(&figure);
    return ok;
}

carom_map *carom_run_map(const carom_draft *model, const carom_map_options *options,
                         carom_error *error) {
    map_plan plan;
    output_set files = {0};
    bool leads = options && team_leads(options->team);
    carom_map *map =
        map_plan_open(&plan, model, options, error) && (!leads || open_files(&files, &plan, error))
            ? map_measure(&plan, error)
            : NULL;
    if (!output_set_close(&files, map && write_files(&files, &plan, map, error), error)) {
        carom_map_destroy(map);
        map = NULL;
    }
    map_plan_close(&plan);
    return map;
}

bool carom_save_map(const carom_map *map, const carom_draft *model,
                    const carom_map_options *options, carom_error *error) {
    map_plan plan;
    output_set files = {0};
    bool ok = map_plan_open(&plan, model, options, error) && is_given(map, "map", error) &&
              open_files(&files, &plan, error) && write_files(&files, &plan, map, error);
    map_plan_close(&plan);
    return output_set_close(&files, ok, error);
}
