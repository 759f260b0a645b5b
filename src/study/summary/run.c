// The summaries of a run and of a comparison of runs.
#include "base/error.h"
#include "scene/scene.h"
#include "study/summary/json.h"

#include <carom/compare.h>
#include <carom/output.h>

#include <math.h>

void put_stiffness(json_writer *json, double stiffness, const char *reason) {
    if (isinf(stiffness)) {
        json_put_text(json, "stiffness", "hard");
    } else {
        json_put_number(json, "stiffness", stiffness);
    }
    json_put_text(json, "stiffness_reason", reason);
}

static void put_energy(json_writer *json, const carom_summary *summary) {
    json_begin_object(json, "energy");
    json_put_number(json, "start", summary->energy.start);
    json_put_number(json, "end", summary->energy.end);
    json_put_number(json, "kinetic", summary->energy.kinetic);
    json_put_number(json, "work", summary->energy.work);
    json_put_number(json, "lost", summary->energy.lost);
    json_put_number(json, "heat", summary->energy.heat);
    json_put_number(json, "absorbed", summary->energy.absorbed);
    json_put_number(json, "released", summary->energy.released);
    if (summary->energy.set != 0) {
        json_put_number(json, "set", summary->energy.set);
    }
    if (!summary->has_steps) {
        json_put_number(json, "drift", summary->energy.drift);
    }
    json_end_object(json);
    if (summary->has_jacobi) {
        json_begin_object(json, "jacobi");
        json_put_number(json, "start", summary->jacobi_start);
        json_put_number(json, "end", summary->jacobi_end);
        json_end_object(json);
    }
}

static void put_board(json_writer *json, const carom_summary *summary) {
    if (summary->bin_count > 0) {
        json_begin_array(json, "bins");
        for (size_t i = 0; i < summary->bin_count; i++) {
            json_put_integer(json, NULL, summary->bins[i]);
        }
        json_end_array(json);
        json_put_integer(json, "outside_bins", summary->outside_bins);
    }
    if (summary->has_steps) {
        json_put_integer(json, "steps", summary->steps);
        json_put_number(json, "step_length", summary->step_length);
        json_begin_object(json, "overlap");
        json_put_number(json, "worst", summary->worst_overlap);
        json_put_number(json, "mean", summary->mean_overlap);
        json_end_object(json);
    }
}

static void put_surfaces(json_writer *json, const carom_summary *summary) {
    if (summary->surface_count == 0) {
        return;
    }
    json_begin_object(json, "surfaces");
    for (size_t i = 0; i < summary->surface_count; i++) {
        const carom_surface *surface = &summary->surfaces[i];
        json_begin_object(json, surface->label);
        json_put_integer(json, "hits", surface->hits);
        json_put_integer(json, "passed", surface->passed);
        json_put_integer(json, "absorbed", surface->absorbed);
        json_put_number(json, "impulse", surface->impulse);
        json_end_object(json);
    }
    json_end_object(json);
}

static void put_gas(json_writer *json, const carom_summary *summary) {
    json_put_number(json, "pressure", summary->pressure);
    json_put_number(json, "temperature", summary->temperature);
    json_begin_object(json, "center_of_mass");
    json_put_number(json, "x", summary->center_of_mass.x);
    json_put_number(json, "y", summary->center_of_mass.y);
    json_put_number(json, "vx", summary->center_velocity.x);
    json_put_number(json, "vy", summary->center_velocity.y);
    json_end_object(json);
    if (summary->waiting > 0) {
        json_put_integer(json, "waiting", summary->waiting);
    }
    if (summary->group_count == 0) {
        return;
    }
    json_begin_object(json, "groups");
    for (size_t i = 0; i < summary->group_count; i++) {
        const carom_group *group = &summary->groups[i];
        json_begin_object(json, group->label);
        json_put_integer(json, "count", group->count);
        json_put_number(json, "temperature", group->temperature);
        json_put_number(json, "mean_x", group->mean_x);
        json_end_object(json);
    }
    json_end_object(json);
}

static void put_motions(json_writer *json, const carom_collision_row *row) {
    for (int is_after = 0; is_after < 2; is_after++) {
        const carom_motion *motion = is_after ? &row->after : &row->before;
        json_begin_object(json, is_after ? "after" : "before");
        json_put_number(json, "vx", motion->velocity.x);
        json_put_number(json, "vy", motion->velocity.y);
        json_put_number(json, "px", motion->momentum.x);
        json_put_number(json, "py", motion->momentum.y);
        json_put_number(json, "kinetic", motion->kinetic);
        json_end_object(json);
    }
}

static void put_collision(json_writer *json, const carom_collision_table *table) {
    json_begin_object(json, "collision");
    put_motions(json, &table->total);
    json_begin_array(json, "balls");
    for (int i = 0; i < table->count; i++) {
        json_begin_object(json, NULL);
        json_put_integer(json, "ball", table->rows[i].ball);
        put_motions(json, &table->rows[i]);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void put_ball(json_writer *json, const carom_scene *scene, carom_ball ball,
                     carom_exponents exponents) {
    json_begin_object(json, NULL);
    if (ball.label) {
        json_put_text(json, "label", ball.label);
    }
    json_put_number(json, "x", ball.position.x);
    json_put_number(json, "y", ball.position.y);
    json_put_number(json, "vx", ball.velocity.x);
    json_put_number(json, "vy", ball.velocity.y);
    json_put_number(json, "mass", ball.mass);
    json_put_number(json, "radius", ball.radius);
    json_put_number(json, "energy", ball.energy);
    if (!isnan(ball.exit_time)) {
        json_put_number(json, "exit_time", ball.exit_time);
        json_put_text(json, "exit", ball.exit);
    } else if (!ball.is_in_play) {
        json_put_flag(json, "waiting", true);
    }
    if (scene_is_periodic(scene)) {
        json_put_number(json, "unwrapped_x", ball.unwrapped.x);
        json_put_number(json, "unwrapped_y", ball.unwrapped.y);
    }
    if (exponents.count > 0) {
        json_put_number(json, "lyapunov", exponents.spectrum[0]);
        json_put_integer(json, "chaotic", exponents.is_chaotic);
    }
    if (exponents.count > 1) {
        json_put_numbers(json, "spectrum", exponents.spectrum, exponents.count);
    }
    json_end_object(json);
}

static void put_figures(json_writer *json, const carom_scene *scene, carom_summary summary) {
    carom_scene_facts facts = carom_scene_describe(scene);
    json_put_number(json, "time", summary.time);
    json_put_text(json, "solver", summary.solver);
    json_put_text(json, "method", summary.method);
    json_put_integer(json, "bounces", summary.bounces);
    json_put_integer(json, "crossings", summary.crossings);
    json_put_integer(json, "collisions", summary.collisions);
    json_put_integer(json, "absorbed", summary.absorbed);
    put_energy(json, &summary);
    put_stiffness(json, facts.stiffness, facts.stiffness_reason);
    json_put_numbers(json, "momentum", (double[]){summary.momentum.x, summary.momentum.y}, 2);
    json_put_number(json, "angular_momentum", summary.angular_momentum);
    json_put_number(json, "mean_x", summary.mean_x);
    json_put_number(json, "std_x", summary.std_x);
    put_gas(json, &summary);
    put_board(json, &summary);
    put_surfaces(json, &summary);
}

void put_run(json_writer *json, void *simulation) {
    const carom_scene *scene = carom_simulation_scene(simulation);
    put_figures(json, scene, carom_simulation_summary(simulation));
    carom_collision_table table = carom_simulation_collision_table(simulation);
    if (table.is_at_collision) {
        put_collision(json, &table);
    }
    json_begin_array(json, "balls");
    size_t count = carom_scene_describe(scene).ball_count;
    for (size_t i = 0; i < count && json_wants_more(json); i++) {
        put_ball(json, scene, carom_simulation_ball(simulation, i),
                 carom_simulation_exponents(simulation, i));
    }
    json_end_array(json);
}

bool carom_write_summary(FILE *stream, const carom_scene *scene, carom_simulation *simulation,
                         carom_error *error) {
    return is_given(scene, "scene", error) && json_write(stream, put_run, simulation, error);
}

char *carom_summary_json(carom_simulation *simulation, carom_error *error) {
    return json_text(put_run, simulation, error);
}

bool carom_summary_number(carom_simulation *simulation, const char *path, double *value,
                          carom_error *error) {
    return json_find(path, value, put_run, simulation, error);
}

static void put_comparison(json_writer *json, void *subject) {
    const carom_comparison *comparison = subject;
    json_begin_array(json, "runs");
    for (size_t i = 0; i < comparison->count; i++) {
        const carom_compared_run *run = &comparison->runs[i];
        json_begin_object(json, NULL);
        json_put_text(json, "name", run->name);
        if (!isnan(run->value)) {
            json_put_number(json, "value", run->value);
        }
        json_put_text(json, "start", run->start == CAROM_OWN_START ? "own" : "shared");
        json_put_number(json, "separation", run->separation);
        json_put_number(json, "parting_time", run->parting_time);
        if (run->ending) {
            json_put_text(json, "ending", run->ending);
        }
        put_figures(json, run->scene, run->summary);
        json_begin_array(json, "balls");
        size_t count = carom_scene_describe(run->scene).ball_count;
        for (size_t j = 0; j < count && json_wants_more(json); j++) {
            put_ball(json, run->scene, run->balls[j], (carom_exponents){0});
        }
        json_end_array(json);
        json_end_object(json);
    }
    json_end_array(json);
}

bool carom_write_comparison(FILE *stream, const carom_comparison *comparison, carom_error *error) {
    return json_write(stream, put_comparison, (void *)comparison, error);
}

char *carom_comparison_json(const carom_comparison *comparison, carom_error *error) {
    return json_text(put_comparison, (void *)comparison, error);
}
