// An ensemble as CSV.
#include "output/ensemble/report.h"

void write_member_header(FILE *stream, const carom_ensemble_options *options,
                         const carom_scene *scene) {
    fprintf(stream, "member,x0,y0,vx0,vy0,x,y,vx,vy,bounces,energy%s%s%s%s\n",
            options->lyapunov || options->spectrum ? ",lyapunov" : "",
            options->spectrum ? ",lyapunov2,lyapunov3,lyapunov4,chaotic" : "",
            surfaces_include(&scene->surfaces, SURFACE_ABSORB) ? ",exit_time,exit_wall,exit" : "",
            scene_is_periodic(scene) ? ",unwrapped_x,unwrapped_y" : "");
}

void write_member(FILE *stream, const carom_member *member, const carom_ensemble_options *options,
                  const carom_scene *scene) {
    csv_writer csv;
    csv_begin(&csv, stream);
    csv_integer(&csv, member->number);
    csv_vector(&csv, member->start_position);
    csv_vector(&csv, member->start_velocity);
    csv_vector(&csv, member->position);
    csv_vector(&csv, member->velocity);
    csv_integer(&csv, member->bounces);
    csv_number(&csv, member->energy);
    if (options->lyapunov || options->spectrum) {
        csv_number(&csv, member->lyapunov);
    }
    if (options->spectrum) {
        for (int i = 1; i < PHASE_DIMENSIONS; i++) {
            csv_number(&csv, member->spectrum[i]);
        }
        csv_integer(&csv, member->is_chaotic);
    }
    if (surfaces_include(&scene->surfaces, SURFACE_ABSORB)) {
        csv_number(&csv, member->exit_time);
        csv_integer(&csv, member->exit_wall);
        csv_text(&csv, member->exit ? member->exit : "");
    }
    if (scene_is_periodic(scene)) {
        csv_vector(&csv, member->unwrapped);
    }
    csv_end_row(&csv);
}

void write_energy_table(FILE *stream, const carom_ensemble_result *result) {
    fputs("t,mean,std,error\n", stream);
    csv_writer csv = {.stream = stream};
    for (size_t i = 0; i < result->energy_count; i++) {
        csv_number(&csv, result->energy[i].time);
        csv_number(&csv, result->energy[i].mean);
        csv_number(&csv, result->energy[i].std);
        csv_number(&csv, result->energy[i].error);
        csv_end_row(&csv);
    }
}

static void write_estimate(csv_writer *csv, double time, double value, double error) {
    csv_number(csv, time);
    csv_number(csv, value);
    csv_number(csv, error);
    csv_end_row(csv);
}

void write_survival_table(FILE *stream, const carom_ensemble_result *result) {
    fputs("t,survival,error\n", stream);
    csv_writer csv = {.stream = stream};
    for (size_t i = 0; i < result->survival_count; i++) {
        carom_survival_point point = result->survival[i];
        write_estimate(&csv, point.time, point.share, point.error);
    }
}

void write_spread_table(FILE *stream, const carom_ensemble_result *result) {
    fputs("t,mean_square,error\n", stream);
    csv_writer csv = {.stream = stream};
    for (size_t i = 0; i < result->spread_count; i++) {
        carom_spread_point point = result->spread[i];
        write_estimate(&csv, point.time, point.mean_square, point.error);
    }
}

void write_density_table(FILE *stream, const carom_density *map) {
    vec2 size = box_size(map->window);
    vec2 cell = {size.x / map->columns, size.y / map->rows};
    fputs("x,y,density\n", stream);
    csv_writer csv = {.stream = stream};
    for (int row = 0; row < map->rows; row++) {
        for (int across = 0; across < map->columns; across++) {
            csv_vector(&csv,
                       add(map->window.low, (vec2){(across + 0.5) * cell.x, (row + 0.5) * cell.y}));
            csv_number(&csv, map->values[row * map->columns + across]);
            csv_end_row(&csv);
        }
    }
}
