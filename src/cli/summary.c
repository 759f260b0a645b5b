#include "summary.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>

enum { FEW_BALLS = 20, LINE_WIDTH = 100, HEADING_WIDTH = 14 };

void print_heading(FILE *stream, const char *heading) {
    fprintf(stream, "  %-*s", HEADING_WIDTH - 2, heading);
}

void print_item(FILE *stream, const char *heading, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_heading(stream, heading);
    vfprintf(stream, format, arguments);
    va_end(arguments);
}

void print_text_item(FILE *stream, const char *heading, const char *text) {
    print_heading(stream, heading);
    print_line(stream, text);
}

void print_stiffness(FILE *stream, double stiffness, const char *reason) {
    print_heading(stream, "stiffness");
    if (isinf(stiffness)) {
        fprintf(stream, "hard (%s)\n", reason);
    } else {
        fprintf(stream, "%g (%s)\n", stiffness, reason);
    }
}

static void print_setup(FILE *stream, const carom_scene_facts *facts,
                        const carom_summary *summary) {
    print_line(stream, facts->title);
    print_item(stream, "time", "%.10g\n", summary->time);
    print_item(stream, "solver", "%s (%s)\n", summary->solver, summary->method);
    print_stiffness(stream, facts->stiffness, facts->stiffness_reason);
}

static void print_counts(FILE *stream, const carom_summary *summary) {
    const struct {
        const char *heading;
        int64_t count;
    } rows[] = {
        {"bounces", summary->bounces},
        {"crossings", summary->crossings},
        {"collisions", summary->collisions},
        {"absorbed", summary->absorbed},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (i == 0 || rows[i].count > 0) {
            print_item(stream, rows[i].heading, "%" PRId64 "\n", rows[i].count);
        }
    }
}

static void print_steps(FILE *stream, const carom_scene_facts *facts, const carom_summary *summary,
                        double seconds) {
    print_item(stream, "steps", "%" PRId64 " of mean length %.3g with %d %s, %.3g ms a step\n",
               summary->steps, summary->step_length, facts->relaxation,
               facts->relaxation == 1 ? "pass" : "passes",
               1e3 * seconds / fmax(1, (double)summary->steps));
    print_item(stream, "overlap", "worst %.2g%%, mean %.2g%% of a radius\n",
               100 * summary->worst_overlap, 100 * summary->mean_overlap);
}

static void print_ledger(FILE *stream, const carom_summary *summary) {
    const carom_ledger *energy = &summary->energy;
    print_item(stream, "energy", "%.9g at the start, %.9g at the end\n", energy->start,
               energy->end);
    if (energy->work != 0) {
        print_item(stream, "work", "%.9g by moving walls or a changing potential\n", energy->work);
    }
    if (energy->lost != 0) {
        print_item(stream, "lost", "%.9g to restitution, drag or friction\n", energy->lost);
    }
    if (energy->heat != 0) {
        print_item(stream, "heat", "%.9g from the walls\n", energy->heat);
    }
    if (summary->absorbed > 0) {
        print_item(stream, "carried off", "%.9g by absorbed balls\n", energy->absorbed);
    }
    if (energy->released != 0) {
        print_item(stream, "released", "%.9g brought in by the balls\n", energy->released);
    }
    if (!summary->has_steps) {
        print_item(stream, "drift", "%.2g\n", energy->drift);
    }
    if (summary->has_jacobi) {
        print_item(stream, "E - wL", "%.9g at the start, %.9g at the end\n", summary->jacobi_start,
                   summary->jacobi_end);
    }
}

static void print_surfaces(FILE *stream, const carom_summary *summary) {
    int width = text_width("wall");
    for (size_t i = 0; i < summary->surface_count; i++) {
        width = (int)fmax(width, text_width(summary->surfaces[i].label));
    }
    fprintf(stream, "\n  %-*s %12s %12s %12s %12s\n", width, "wall", "hits", "passed", "absorbed",
            "impulse");
    for (size_t i = 0; i < summary->surface_count; i++) {
        const carom_surface *wall = &summary->surfaces[i];
        fputs("  ", stream);
        print_text(stream, wall->label, width);
        fprintf(stream, " %12" PRId64 " %12" PRId64 " %12" PRId64 " %12.6g\n", wall->hits,
                wall->passed, wall->absorbed, wall->impulse);
    }
}

static void print_bins(FILE *stream, const carom_summary *summary) {
    print_heading(stream, "bins");
    int column = HEADING_WIDTH;
    for (size_t i = 0; i < summary->bin_count; i++) {
        if (column > LINE_WIDTH - 10) {
            column = fprintf(stream, "\n%*s", HEADING_WIDTH, "") - 1;
        }
        column +=
            fprintf(stream, "%s%" PRId64, column > HEADING_WIDTH ? " " : "", summary->bins[i]);
    }
    fputc('\n', stream);
    if (summary->outside_bins > 0) {
        print_item(stream, "outside",
                   "%" PRId64 " beside, above or below the compartments, and so in no bin\n",
                   summary->outside_bins);
    }
}

void print_spectrum(FILE *stream, const double *spectrum, int count, bool is_mean) {
    print_heading(stream, count > 1 ? "spectrum" : "lyapunov");
    for (int i = 0; i < count; i++) {
        fprintf(stream, "%s%.6g", i > 0 ? ", " : "", spectrum[i]);
    }
    fputs(is_mean ? " per unit time, on average\n" : " per unit time\n", stream);
}

void print_chaos(FILE *stream, double share, bool is_mean) {
    print_heading(stream, "chaotic");
    if (is_mean) {
        fprintf(stream, "%.4g%% of the orbits\n", 100 * share);
    } else {
        fputs(share > 0 ? "yes\n" : "not within this time\n", stream);
    }
}

static void print_mean_exponents(FILE *stream, carom_simulation *simulation, size_t balls) {
    carom_exponents mean = {.count = carom_simulation_exponents(simulation, 0).count};
    double chaotic = 0;
    for (size_t i = 0; mean.count > 0 && i < balls; i++) {
        carom_exponents own = carom_simulation_exponents(simulation, i);
        chaotic += own.is_chaotic / (double)balls;
        for (int j = 0; j < own.count; j++) {
            mean.spectrum[j] += own.spectrum[j] / (double)balls;
        }
    }
    if (mean.count > 0) {
        print_spectrum(stream, mean.spectrum, mean.count, balls > 1);
        print_chaos(stream, chaotic, balls > 1);
    }
}

static void print_balls(FILE *stream, carom_simulation *simulation, size_t count) {
    int width = text_width("ball");
    for (size_t i = 0; i < count; i++) {
        const char *label = carom_simulation_ball(simulation, i).label;
        width = label && text_width(label) > width ? text_width(label) : width;
    }
    fprintf(stream, "\n  %-*s %12s %12s %12s %12s %12s %12s\n", width, "ball", "mass", "x", "y",
            "vx", "vy", "energy");
    for (size_t i = 0; i < count; i++) {
        carom_ball ball = carom_simulation_ball(simulation, i);
        char number[24];
        snprintf(number, sizeof number, "%zu", i);
        fputs("  ", stream);
        print_text(stream, ball.label ? ball.label : number, width);
        fprintf(stream, " %12.6g %12.6g %12.6g %12.6g %12.6g %12.6g", ball.mass, ball.position.x,
                ball.position.y, ball.velocity.x, ball.velocity.y, ball.energy);
        if (!isnan(ball.exit_time)) {
            fprintf(stream, "  absorbed at t = %.6g", ball.exit_time);
        } else if (!ball.is_in_play) {
            fputs("  waiting", stream);
        }
        fputc('\n', stream);
    }
}

static void print_gas(FILE *stream, const carom_summary *summary, size_t balls) {
    if (summary->waiting > 0) {
        print_item(stream, "waiting", "%" PRId64 " to be released\n", summary->waiting);
    }
    if (summary->in_play > 1) {
        print_item(stream, "mass centre", "at (%.6g, %.6g), with velocity (%.6g, %.6g)\n",
                   summary->center_of_mass.x, summary->center_of_mass.y, summary->center_velocity.x,
                   summary->center_velocity.y);
    }
    if (balls <= FEW_BALLS || summary->in_play == 0) {
        return;
    }
    print_item(stream, "temperature", "kT = %.6g at the end\n", summary->temperature);
    if (!isnan(summary->pressure)) {
        print_item(stream, "pressure", "%.6g on average\n", summary->pressure);
    }
    for (size_t i = 0; i < summary->group_count && i < FEW_BALLS; i++) {
        const carom_group *group = &summary->groups[i];
        print_heading(stream, "group");
        print_text(stream, group->label, 0);
        fprintf(stream, ": %" PRId64 " in play", group->count);
        if (group->count > 0) {
            fprintf(stream, ", kT = %.6g, mean x = %.6g", group->temperature, group->mean_x);
        }
        fputc('\n', stream);
    }
}

static void print_collision(FILE *stream, const carom_collision_table *table) {
    int width = text_width("total");
    for (int i = 0; i < table->count; i++) {
        const char *label = table->rows[i].label;
        width = label && text_width(label) > width ? text_width(label) : width;
    }
    fprintf(stream, "\n  %-*s %6s %12s %12s %12s %12s %12s\n", width, "ball", "", "vx", "vy", "px",
            "py", "kinetic");
    for (int i = 0; i < 2 * table->count + 2; i++) {
        bool is_total = i / 2 == table->count;
        const carom_collision_row *row = is_total ? &table->total : &table->rows[i / 2];
        const carom_motion *motion = i % 2 ? &row->after : &row->before;
        char number[24];
        snprintf(number, sizeof number, "%d", row->ball);
        fputs("  ", stream);
        print_text(stream,
                   i % 2        ? ""
                   : is_total   ? "total"
                   : row->label ? row->label
                                : number,
                   width);
        fprintf(stream, " %-6s", i % 2 ? "after" : "before");
        if (is_total) {
            fprintf(stream, " %25s", "");
        } else {
            fprintf(stream, " %12.6g %12.6g", motion->velocity.x, motion->velocity.y);
        }
        fprintf(stream, " %12.6g %12.6g %12.6g\n", motion->momentum.x, motion->momentum.y,
                motion->kinetic);
    }
}

void print_summary(FILE *stream, const carom_scene *scene, const carom_run_result *result) {
    carom_scene_facts facts = carom_scene_describe(scene);
    carom_summary summary = carom_simulation_summary(result->simulation);
    print_setup(stream, &facts, &summary);
    print_counts(stream, &summary);
    if (summary.has_steps) {
        print_steps(stream, &facts, &summary, result->seconds);
    }
    print_ledger(stream, &summary);
    print_mean_exponents(stream, result->simulation, facts.ball_count);
    if (facts.ball_count > 1) {
        print_item(stream, "momentum", "(%.6g, %.6g)\n", summary.momentum.x, summary.momentum.y);
    }
    if (facts.ball_count > FEW_BALLS || summary.bin_count > 0) {
        print_item(stream, "balls", "%zu, at x = %.6g with a standard deviation of %.6g\n",
                   facts.ball_count, summary.mean_x, summary.std_x);
    }
    print_gas(stream, &summary, facts.ball_count);
    if (summary.bin_count > 0) {
        print_bins(stream, &summary);
    }
    if (summary.surface_count > 0) {
        print_surfaces(stream, &summary);
    }
    if (facts.ball_count <= FEW_BALLS) {
        print_balls(stream, result->simulation, facts.ball_count);
    }
    carom_collision_table table = carom_simulation_collision_table(result->simulation);
    if (table.is_at_collision) {
        print_collision(stream, &table);
    }
}
