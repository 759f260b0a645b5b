// The columns of every table, for CSV files and for callers.
#include "scene/scene.h"

#include <carom/table.h>

typedef const carom_table_receiver receiver;

static void number(receiver *to, const char *column, double value) {
    to->number(to->context, column, value);
}

static void integer(receiver *to, const char *column, int64_t value) {
    to->integer(to->context, column, value);
}

static void text(receiver *to, const char *column, const char *value) {
    to->text(to->context, column, value ? value : "");
}

static void state(receiver *to, bool is_start, vec2 position, vec2 velocity) {
    number(to, is_start ? "x0" : "x", position.x);
    number(to, is_start ? "y0" : "y", position.y);
    number(to, is_start ? "vx0" : "vx", velocity.x);
    number(to, is_start ? "vy0" : "vy", velocity.y);
}

const char *carom_event_kind_name(int kind) {
    static const char *const names[] = {
        [CAROM_ENTER] = "enter",     [CAROM_LEAVE] = "leave",     [CAROM_BOUNCE] = "bounce",
        [CAROM_COLLIDE] = "collide", [CAROM_ABSORB] = "absorb",   [CAROM_PASS] = "pass",
        [CAROM_WRAP] = "wrap",       [CAROM_REFRACT] = "refract",
    };
    return (size_t)kind < sizeof names / sizeof *names ? names[kind] : NULL;
}

void carom_event_row(receiver *to, const carom_scene *scene, const carom_event *event) {
    static const carom_event blank;
    event = event ? event : &blank;
    number(to, "t", event->time);
    text(to, "kind", carom_event_kind_name((int)event->kind));
    integer(to, "ball", event->ball);
    integer(to, "other", event->other);
    state(to, false, event->position, event->velocity);
    if (scene && scene->surfaces.labels.count > 0) {
        text(to, "label", event->label);
    }
    to->end_row(to->context);
}

void carom_member_row(receiver *to, const carom_scene *scene, const carom_ensemble_options *options,
                      const carom_member *member) {
    static const carom_member blank;
    member = member ? member : &blank;
    integer(to, "member", member->number);
    state(to, true, member->start_position, member->start_velocity);
    state(to, false, member->position, member->velocity);
    integer(to, "bounces", member->bounces);
    number(to, "energy", member->energy);
    if (options && (options->lyapunov || options->spectrum)) {
        number(to, "lyapunov", member->lyapunov);
    }
    if (options && options->spectrum) {
        number(to, "lyapunov2", member->spectrum[1]);
        number(to, "lyapunov3", member->spectrum[2]);
        number(to, "lyapunov4", member->spectrum[3]);
        integer(to, "chaotic", member->is_chaotic);
    }
    if (scene && surfaces_include(&scene->surfaces, SURFACE_ABSORB)) {
        number(to, "exit_time", member->exit_time);
        integer(to, "exit_wall", member->exit_wall);
        text(to, "exit", member->exit);
    }
    if (scene && scene_is_periodic(scene)) {
        number(to, "unwrapped_x", member->unwrapped.x);
        number(to, "unwrapped_y", member->unwrapped.y);
    }
    to->end_row(to->context);
}

void carom_section_row(receiver *to, const char *orbit_name, const carom_section_point *point) {
    static const carom_section_point blank;
    point = point ? point : &blank;
    integer(to, orbit_name, point->member);
    number(to, "t", point->time);
    integer(to, "wall", point->wall);
    number(to, "arc_length", point->arc_length);
    number(to, "sine", point->sine);
    number(to, "speed", point->speed);
    to->end_row(to->context);
}

// In each table below, row 0 is the blank one.

void carom_energy_table(receiver *to, const carom_ensemble_result *result) {
    for (size_t i = 0; result && i <= result->energy_count; i++) {
        carom_energy_point point = i ? result->energy[i - 1] : (carom_energy_point){0};
        number(to, "t", point.time);
        number(to, "mean", point.mean);
        number(to, "std", point.std);
        number(to, "error", point.error);
        to->end_row(to->context);
    }
}

static void estimate_row(receiver *to, const char *column, double time, double value,
                         double error) {
    number(to, "t", time);
    number(to, column, value);
    number(to, "error", error);
    to->end_row(to->context);
}

void carom_survival_table(receiver *to, const carom_ensemble_result *result) {
    for (size_t i = 0; result && i <= result->survival_count; i++) {
        carom_survival_point point = i ? result->survival[i - 1] : (carom_survival_point){0};
        estimate_row(to, "survival", point.time, point.share, point.error);
    }
}

void carom_spread_table(receiver *to, const carom_ensemble_result *result) {
    for (size_t i = 0; result && i <= result->spread_count; i++) {
        carom_spread_point point = i ? result->spread[i - 1] : (carom_spread_point){0};
        estimate_row(to, "mean_square", point.time, point.mean_square, point.error);
    }
}

static void density_row(receiver *to, vec2 center, double density) {
    number(to, "x", center.x);
    number(to, "y", center.y);
    number(to, "density", density);
    to->end_row(to->context);
}

void carom_density_table(receiver *to, const carom_ensemble_result *result) {
    carom_density map = result ? result->density : (carom_density){0};
    vec2 size = box_size(map.window);
    vec2 cell = {size.x / map.columns, size.y / map.rows};
    density_row(to, (vec2){0, 0}, 0);
    for (int row = 0; row < map.rows; row++) {
        for (int across = 0; across < map.columns; across++) {
            vec2 offset = {(across + 0.5) * cell.x, (row + 0.5) * cell.y};
            density_row(to, add(map.window.low, offset), map.values[row * map.columns + across]);
        }
    }
}

void carom_comparison_table(receiver *to, const carom_comparison *comparison) {
    for (size_t i = 0; comparison && i <= comparison->count; i++) {
        carom_compared_run run = i ? comparison->runs[i - 1] : (carom_compared_run){0};
        text(to, "run", run.name);
        number(to, "value", run.value);
        number(to, "time", run.summary.time);
        integer(to, "bounces", run.summary.bounces);
        integer(to, "collisions", run.summary.collisions);
        number(to, "energy_start", run.summary.energy.start);
        number(to, "energy_end", run.summary.energy.end);
        number(to, "work", run.summary.energy.work);
        number(to, "lost", run.summary.energy.lost);
        number(to, "drift", run.summary.energy.drift);
        number(to, "mean_x", run.summary.mean_x);
        number(to, "std_x", run.summary.std_x);
        number(to, "separation", run.separation);
        number(to, "parting_time", run.parting_time);
        text(to, "ending", run.ending);
        to->end_row(to->context);
    }
}

void carom_exploration_table(receiver *to, const carom_exploration *exploration) {
    for (size_t i = 0; exploration && i <= exploration->count; i++) {
        carom_bound_state room = i ? exploration->rooms[i - 1] : (carom_bound_state){0};
        integer(to, "seed", (int64_t)room.seed);
        integer(to, "rank", (int64_t)room.rank);
        number(to, "reach", room.reach);
        number(to, "inside", room.inside);
        number(to, "lyapunov", room.lyapunov);
        text(to, "kind", carom_bound_state_kind(&room));
        number(to, "drift", room.drift);
        state(to, true, room.position, room.velocity);
        number(to, "time", room.time);
        number(to, "stiffness", room.stiffness);
        text(to, "scene", room.scene);
        text(to, "failure", room.failure);
        number(to, "area", room.area);
        number(to, "least_angle", room.least_angle);
        number(to, "greatest_angle", room.greatest_angle);
        number(to, "energy", room.energy);
        number(to, "circulation", room.circulation);
        number(to, "frequency_ratio", room.frequency_ratio);
        text(to, "family", carom_bound_state_family(&room));
        to->end_row(to->context);
    }
}

static void orbit_row(receiver *to, const carom_orbit_list *list, size_t index,
                      const carom_orbit *orbit, const carom_orbit_point *point) {
    integer(to, "orbit", (int64_t)index);
    if (list->variation) {
        number(to, "value", point->value);
    }
    integer(to, "bounces", orbit->bounces);
    number(to, "period", point->period);
    number(to, "trace", point->trace);
    text(to, "kind", carom_stability_name(point->kind));
    state(to, false, point->position, point->velocity);
    integer(to, "family", orbit->is_family && point->kind == CAROM_MARGINAL);
    to->end_row(to->context);
}

void carom_orbit_table(receiver *to, const carom_orbit_list *list) {
    for (size_t i = 0; list && i <= list->count; i++) {
        carom_orbit orbit = i ? list->orbits[i - 1] : (carom_orbit){0};
        orbit_row(to, list, i - 1, &orbit, &orbit.found);
        for (size_t k = 1; k < orbit.point_count; k++) {
            orbit_row(to, list, i - 1, &orbit, &orbit.points[k]);
        }
    }
}
