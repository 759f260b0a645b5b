// carom compare: several scenes, one with a value varied, or a moving one and itself held still.
#include "command.h"
#include "summary.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct compare_request {
    carom_compare_options options;
    const char *vary;
    word_list names;
} compare_request;

#define FIELD(name) .offset = offsetof(compare_request, name)

static const option options[] = {
    {"vary", "KEY=A,B,...", "run the scene with each value; FROM:TO:COUNT[:log] is a range",
     OPTION_TEXT, FIELD(vary)},
    {"name", "TEXT", "name a run and its panel; give it once for each, in order", OPTION_LIST,
     FIELD(names)},
    {"own-starts", NULL, "let each scene keep its own balls, rather than take the first one's",
     OPTION_FLAG, FIELD(options.own_starts)},
    {"table", "FILE", "write a CSV with a row for each run", OPTION_OUTPUT, FIELD(options.table)},
    {"every", "DT", "the time between the trajectories' samples (default: about 1,000 of them)",
     OPTION_POSITIVE, FIELD(options.every)},
    {0},
};

static void print_figure(FILE *stream, int digits, double figure) {
    if (isnan(figure)) {
        fprintf(stream, " %11s", "-");
    } else {
        fprintf(stream, " %11.*g", digits, figure);
    }
}

// Counts say little of a pile, so runs with time steps show where their balls are instead.
static void print_run(FILE *stream, const carom_compared_run *run, int width, bool shows_spread) {
    carom_summary summary = run->summary;
    fputs("  ", stream);
    print_text(stream, run->name, width);
    print_figure(stream, shows_spread ? 4 : 11,
                 shows_spread ? summary.mean_x : (double)summary.bounces);
    print_figure(stream, shows_spread ? 4 : 11,
                 shows_spread ? summary.std_x : (double)summary.collisions);
    print_figure(stream, 6, summary.energy.end);
    print_figure(stream, 4, summary.energy.work);
    print_figure(stream, 2, summary.energy.drift);
    print_figure(stream, 3, run->separation);
    print_figure(stream, 4, run->parting_time);
    if (run->ending) {
        fprintf(stream, "  cut short at t = %.6g", summary.time);
    }
    fputc('\n', stream);
}

static void print_starts(FILE *stream, const carom_comparison *result) {
    size_t counts[CAROM_OWN_START + 1] = {0};
    for (size_t i = 0; i < result->count; i++) {
        counts[result->runs[i].start]++;
    }
    size_t own = counts[CAROM_OWN_START];
    if (own == result->count - 1) {
        fputs("each from its own start", stream);
    } else if (own > 0) {
        fprintf(stream, "from the first one's start but for %zu that keep%s another", own,
                own == 1 ? "s" : "");
    } else {
        fputs(counts[CAROM_BORROWED_START] ? "all with the first one's balls (see --own-starts)"
                                           : "from the same start",
              stream);
    }
}

static void print_table(FILE *stream, const carom_comparison *result) {
    int width = text_width("run");
    double time = 0;
    bool shows_spread = false;
    for (const carom_compared_run *run = result->runs; run < result->runs + result->count; run++) {
        carom_scene_facts facts = carom_scene_describe(run->scene);
        width = text_width(run->name) > width ? text_width(run->name) : width;
        time = fmax(time, facts.time);
        shows_spread |= run->summary.has_steps;
    }
    print_text(stream, result->title, 0);
    fprintf(stream, "\n  %zu runs until t = %.10g, ", result->count, time);
    print_starts(stream, result);
    fprintf(stream, "\n\n  %-*s %11s %11s %11s %11s %11s %11s %11s\n", width, "run",
            shows_spread ? "mean x" : "bounces", shows_spread ? "std x" : "collisions", "energy",
            "work", "drift", "separation", "parts at");
    for (size_t i = 0; i < result->count; i++) {
        print_run(stream, &result->runs[i], width, shows_spread);
    }
}

static bool compare_all(const request *asked, const carom_variant_list *all, const char *parameter,
                        carom_error *error) {
    carom_compare_options wanted = ((const compare_request *)asked->own)->options;
    FILE *stream = asked->summary;
    const word_list *names = &((const compare_request *)asked->own)->names;
    if (names->count > all->count) {
        return complain(error, CAROM_BAD_INPUT, "there are %zu names for %zu runs", names->count,
                        all->count);
    }
    for (size_t i = 0; i < names->count; i++) {
        all->variants[i].name = names->items[i];
    }
    wanted.parameter = parameter;
    TAKE_SHARED_OPTIONS(wanted, asked);
    carom_comparison *result = carom_compare(all->variants, all->count, &wanted, error);
    clear_progress();
    if (result && asked->json) {
        carom_write_comparison(stream, result, error);
    } else if (result) {
        print_table(stream, result);
    }
    carom_comparison_destroy(result);
    return error->status == CAROM_OK;
}

static bool compare_scenes(const request *asked, carom_error *error) {
    const word_list *scenes = &asked->scenes;
    carom_variant_list all = {.variants = calloc(scenes->count, sizeof(carom_variant))};
    if (!all.variants) {
        return lack_memory(error);
    }
    bool ok = true;
    for (; ok && all.count < scenes->count; all.count++) {
        const char *name = scenes->items[all.count];
        all.variants[all.count] = (carom_variant){load_draft(asked, name, error), name, NAN};
        ok = all.variants[all.count].draft;
    }
    ok = ok && compare_all(asked, &all, NULL, error);
    for (size_t i = 0; i < all.count; i++) {
        carom_draft_destroy((carom_draft *)all.variants[i].draft);
    }
    free(all.variants);
    return ok;
}

static bool compare(const request *asked, carom_error *error) {
    const char *vary = ((const compare_request *)asked->own)->vary;
    if (asked->scenes.count > 1) {
        return vary ? complain(error, CAROM_BAD_INPUT, "--vary takes a single scene")
                    : compare_scenes(asked, error);
    }
    carom_variation *varied = vary ? carom_variation_parse(vary, "--vary", error) : NULL;
    carom_draft *model = varied || !vary ? load_draft(asked, asked->scenes.items[0], error) : NULL;
    carom_variant_list *all = model ? carom_variant_list_create(model, varied, error) : NULL;
    bool done = all && compare_all(asked, all, varied ? varied->key : NULL, error);
    carom_variant_list_destroy(all);
    carom_draft_destroy(model);
    carom_variation_destroy(varied);
    return done;
}

const command compare_command = {
    .name = "compare",
    .operands = "SCENE...",
    .purpose = "Run several scenes, or one with a value varied, side by side from the same start",
    .examples =
        "  carom compare rotating-octagon -o octagon.png\n"
        "  carom compare rotating-octagon --vary room.spin=0,0.5,1 --frame room -o spin.gif\n"
        "  carom compare rotating-octagon --vary room.spin=0:1:21 -o sweep.png\n"
        "  carom compare triangle stadium --time 30 -o rooms.png\n",
    .fewest_scenes = 1,
    .most_scenes = CAROM_MOST_VARIANTS,
    .takes = TAKES_OUTPUTS | TAKES_JSON | TAKES_THREADS | TAKES_STILL | TAKES_FILM,
    .options = options,
    .own_size = sizeof(compare_request),
    .run = compare,
};
