// carom map: one figure of the summary, against one or two keys.
#include "command.h"
#include "summary.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_LINES = 50 }; // of a summary

#define FIELD(name) .offset = offsetof(carom_map_options, name)

static const option options[] = {
    {"x", "KEY=VALUES", "the key along x, with A,B,... or a range FROM:TO:COUNT[:log]", OPTION_TEXT,
     FIELD(x)},
    {"y", "KEY=VALUES", "a second key, for a heat map", OPTION_TEXT, FIELD(y)},
    {"measure", "PATH", "what to take from the JSON summary, such as balls.0.vx", OPTION_TEXT,
     FIELD(measure)},
    {"count", "N", "make each cell an ensemble of N members, and measure its summary", OPTION_COUNT,
     FIELD(count)},
    {"region", "X0,Y0,X1,Y1", "start the members within this box (default: the whole room)",
     OPTION_BOX, FIELD(region)},
    {CHECKPOINT_OPTION, FIELD(checkpoint)},
    {0},
};

static void print_cell(FILE *stream, const carom_map *map, size_t cell) {
    if (map->category_of && map->category_of[cell] >= 0) {
        print_text(stream, map->categories[map->category_of[cell]], 0);
    } else if (isnan(map->values[cell])) {
        fputc('-', stream);
    } else {
        fprintf(stream, "%.6g", map->values[cell]);
    }
    if (map->errors && !isnan(map->errors[cell])) {
        fprintf(stream, " +- %.2g", map->errors[cell]);
    }
}

static void print_place(FILE *stream, const carom_map *map, size_t cell, int width) {
    print_text(stream, map->x->values[cell % map->columns].name, width);
    if (map->y) {
        fputs(width ? "  " : ", ", stream);
        print_text(stream, map->y->values[cell / map->columns].name, width);
    }
}

static void print_cells(FILE *stream, const carom_map *map) {
    int width = 0;
    for (size_t cell = 0; cell < map->columns * map->rows; cell++) {
        int x = text_width(map->x->values[cell % map->columns].name);
        int y = map->y ? text_width(map->y->values[cell / map->columns].name) : 0;
        width = (int)fmax(width, fmax(x, y));
    }
    fputc('\n', stream);
    for (size_t cell = 0; cell < map->columns * map->rows; cell++) {
        fputs("  ", stream);
        print_place(stream, map, cell, width);
        fputs("  ", stream);
        print_cell(stream, map, cell);
        fputc('\n', stream);
    }
}

static void print_overview(FILE *stream, const carom_map *map) {
    size_t count = map->columns * map->rows;
    double sum = 0, known = 0;
    size_t ends[2] = {0, 0}, tally[CAROM_MOST_CATEGORIES] = {0};
    for (size_t cell = 0; cell < count; cell++) {
        double value = map->values[cell];
        sum += isnan(value) ? 0 : value;
        known += !isnan(value);
        ends[0] = value < map->values[ends[0]] || isnan(map->values[ends[0]]) ? cell : ends[0];
        ends[1] = value > map->values[ends[1]] || isnan(map->values[ends[1]]) ? cell : ends[1];
        if (map->category_of && map->category_of[cell] >= 0) {
            tally[map->category_of[cell]]++;
        }
    }
    if (known > 0) {
        print_item(stream, "mean", "%.6g\n", sum / known);
    }
    for (int i = 0; i < 2 && known > 0; i++) {
        print_heading(stream, i ? "greatest" : "least");
        print_cell(stream, map, ends[i]);
        fputs(" at ", stream);
        print_place(stream, map, ends[i], 0);
        fputc('\n', stream);
    }
    for (size_t i = 0; i < map->category_count && i < MOST_LINES; i++) {
        print_item(stream, i ? "" : "shares", "%5.1f%%  ", 100 * (double)tally[i] / (double)count);
        print_line(stream, map->categories[i]);
    }
}

static void print_map(FILE *stream, const carom_map *map, int64_t members) {
    size_t count = map->columns * map->rows;
    print_line(stream, map->title);
    print_text_item(stream, "measure", map->measure);
    print_item(stream, "cells", members ? "%zu, each an ensemble of %" PRId64 "\n" : "%zu\n", count,
               members);
    (count <= MOST_LINES ? print_cells : print_overview)(stream, map);
}

static bool run_map(const request *asked, carom_error *error) {
    carom_map_options wanted = *(const carom_map_options *)asked->own;
    wanted.team = asked->team;
    FILE *stream = asked->summary;
    carom_draft *model = load_draft(asked, asked->scenes.items[0], error);
    if (!model) {
        return false;
    }
    TAKE_SHARED_OPTIONS(wanted, asked);
    carom_map *map = carom_run_map(model, &wanted, error);
    clear_progress();
    if (map && map->rows > 0 && asked->json) {
        carom_write_map(stream, map, error);
    } else if (map && map->rows > 0) {
        print_map(stream, map, wanted.count);
    }
    if (map && map->failed > 0) {
        carom_error note;
        complain(&note, CAROM_OK, "%zu of %zu cells cannot run. The first has %s", map->failed,
                 map->columns * map->rows, map->failure);
        fflush(stream);
        print_message(note.message);
    }
    carom_map_destroy(map);
    carom_draft_destroy(model);
    return error->status == CAROM_OK;
}

const command map_command = {
    .name = "map",
    .operands = "SCENE --x KEY=VALUES --measure PATH",
    .purpose = "Measure one figure against one or two keys, into a curve, a heat map or a .csv",
    .examples =
        "  carom map pool --x balls.0.mass=0.1:10:41:log --measure balls.0.vx -o masses.png\n"
        "  carom map rotating-octagon --x room.spin=-1:1:21 --y stiffness=1:100:9:log \\\n"
        "      --count 100 --time 300 --measure chaotic -o chaos.png\n",
    .fewest_scenes = 1,
    .most_scenes = 1,
    .takes = TAKES_OUTPUTS | TAKES_JSON | TAKES_THREADS | TAKES_STILL | TAKES_RANKS,
    .options = options,
    .own_size = sizeof(carom_map_options),
    .run = run_map,
};
