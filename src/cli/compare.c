// carom compare: several scenes, one with a value varied, or a moving one and itself held still.
#include "command.h"
#include "terminal.h"
#include "text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct compare_request {
    carom_compare_options options;
    const char *vary;
} compare_request;

#define FIELD(name) .offset = offsetof(compare_request, name)

static const option options[] = {
    {"vary", "KEY=A,B,...", "run the scene with each value; FROM:TO:COUNT[:log] is a range",
     OPTION_TEXT, FIELD(vary)},
    {"own-starts", NULL, "let each scene keep its own balls, rather than take the first one's",
     OPTION_FLAG, FIELD(options.own_starts)},
    {"table", "FILE", "write a CSV with a row for each run", OPTION_TEXT, FIELD(options.table)},
    {"every", "DT", "the time between the trajectories' samples (default: about 1,000 of them)",
     OPTION_POSITIVE, FIELD(options.every)},
    {0},
};

typedef struct table_field {
    carom_variant *variants;
    carom_draft **drafts;
    size_t count;
} table_field;

// Takes over the draft, which is NULL if making it failed.
static bool enter(table_field *all, carom_draft *draft, const char *name, double value) {
    all->drafts[all->count] = draft;
    all->variants[all->count++] = (carom_variant){draft, name, value};
    return draft;
}

static bool enter_values(table_field *all, const carom_draft *model, const carom_variation *varied,
                         carom_error *error) {
    bool ok =
        varied->count <= CAROM_MOST_VARIANTS ||
        complain(error, CAROM_BAD_INPUT, "--vary takes at most %d values", CAROM_MOST_VARIANTS);
    for (size_t i = 0; ok && i < varied->count; i++) {
        const carom_value *value = &varied->values[i];
        ok = enter(all, carom_draft_copy(model, error), value->name, value->number) &&
             carom_draft_set(all->drafts[i], varied->key, value->yaml, error);
    }
    return ok;
}

static bool enter_still_and_moving(table_field *all, const carom_draft *model, const char *name,
                                   carom_error *error) {
    carom_scene *scene = carom_scene_create(model, error);
    if (!scene) {
        return false;
    }
    bool moves = carom_scene_describe(scene).walls_move;
    carom_scene_destroy(scene);
    if (!moves) {
        return complain(
            error, CAROM_BAD_INPUT,
            "no wall of %s moves, so there is nothing to compare it with. Name a second "
            "scene, or vary a value, as in --vary room.spin=0,0.5",
            name);
    }
    return enter(all, carom_draft_copy(model, error), "still", NAN) &&
           carom_draft_hold_still(all->drafts[0], error) &&
           enter(all, carom_draft_copy(model, error), "moving", NAN);
}

static bool enter_all(table_field *all, const request *asked, const carom_variation *varied,
                      carom_error *error) {
    const word_list *scenes = &asked->scenes;
    if (scenes->count > 1) {
        bool ok = !varied || complain(error, CAROM_BAD_INPUT, "--vary takes a single scene");
        for (size_t i = 0; ok && i < scenes->count; i++) {
            ok = enter(all, load_draft(asked, scenes->items[i], error), scenes->items[i], NAN);
        }
        return ok;
    }
    carom_draft *model = load_draft(asked, scenes->items[0], error);
    bool ok = model && (varied ? enter_values(all, model, varied, error)
                               : enter_still_and_moving(all, model, scenes->items[0], error));
    carom_draft_destroy(model);
    return ok;
}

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

static bool compare_all(const request *asked, const table_field *all, const char *parameter,
                        carom_error *error) {
    carom_compare_options wanted = ((const compare_request *)asked->own)->options;
    FILE *stream = summary_stream(asked, &wanted.table, 1, error);
    if (!stream) {
        return false;
    }
    wanted.parameter = parameter;
    wanted.outputs = asked->outputs.items;
    wanted.output_count = asked->outputs.count;
    wanted.threads = (int)asked->threads;
    wanted.progress = terminal_progress();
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

static bool compare(const request *asked, carom_error *error) {
    const char *vary = ((const compare_request *)asked->own)->vary;
    carom_variation *varied = vary ? carom_variation_parse(vary, "--vary", error) : NULL;
    if (vary && !varied) {
        return false;
    }
    table_field all = {.variants = calloc(CAROM_MOST_VARIANTS, sizeof(carom_variant)),
                       .drafts = calloc(CAROM_MOST_VARIANTS, sizeof(carom_draft *))};
    bool done = all.variants && all.drafts
                    ? enter_all(&all, asked, varied, error) &&
                          compare_all(asked, &all, varied ? varied->key : NULL, error)
                    : lack_memory(error);
    for (size_t i = 0; i < all.count; i++) {
        carom_draft_destroy(all.drafts[i]);
    }
    free(all.drafts);
    free(all.variants);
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
