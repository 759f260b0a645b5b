// carom run: one scene, into a summary and any outputs.
#include "command.h"
#include "summary.h"
#include "terminal.h"

static const option options[] = {
    {"every", "DT", "the time between a trajectory's samples (default: about 1,000 of them)",
     OPTION_POSITIVE, .offset = offsetof(carom_run_options, every)},
    {"events", "FILE", "write every crossing, bounce and collision as CSV", OPTION_TEXT,
     .offset = offsetof(carom_run_options, events)},
    {"section", "FILE", "write the Poincare section of the bounces, as a picture or CSV",
     OPTION_TEXT, .offset = offsetof(carom_run_options, section)},
    {"section-axes", "X,Y",
     "the columns that its picture shows, such as t%1,speed (default: arc_length,sine)",
     OPTION_TEXT, .offset = offsetof(carom_run_options, section_axes)},
    {"bounces", "N", "end at the Nth bounce, however late, or at --time if that is sooner",
     OPTION_COUNT, .offset = offsetof(carom_run_options, bounce_limit)},
    {"collisions", "N", "end at the Nth collision, likewise", OPTION_COUNT,
     .offset = offsetof(carom_run_options, collision_limit)},
    {"save", "FILE", "write a scene that begins where the run ends", OPTION_TEXT,
     .offset = offsetof(carom_run_options, save)},
    {"lyapunov", NULL, "measure each ball's largest Lyapunov exponent", OPTION_FLAG,
     .offset = offsetof(carom_run_options, lyapunov)},
    {"spectrum", NULL, "measure all four Lyapunov exponents", OPTION_FLAG,
     .offset = offsetof(carom_run_options, spectrum)},
    {0},
};

// A run that is cut short still has its summary.
static bool run_and_sum_up(const request *asked, const carom_draft *draft, const carom_scene *scene,
                           FILE *stream, carom_error *error) {
    carom_run_options wanted = *(const carom_run_options *)asked->own;
    wanted.draft = draft;
    wanted.outputs = asked->outputs.items;
    wanted.output_count = asked->outputs.count;
    wanted.ignore_time = !sets_key(asked, "time");
    wanted.threads = (int)asked->threads;
    wanted.progress = terminal_progress();
    carom_run_result *result = carom_run(scene, &wanted, error);
    clear_progress();
    if (!result) {
        return false;
    }
    if (asked->json) {
        carom_write_summary(stream, scene, result->simulation, error);
    } else {
        print_summary(stream, scene, result);
    }
    carom_run_result_destroy(result);
    return error->status == CAROM_OK;
}

static bool run_scene(const request *asked, carom_error *error) {
    const carom_run_options *wanted = asked->own;
    FILE *stream = summary_stream(
        asked, (const char *[]){wanted->events, wanted->section, wanted->save}, 3, error);
    carom_draft *draft = stream ? load_draft(asked, asked->scenes.items[0], error) : NULL;
    carom_scene *scene = draft ? carom_scene_create(draft, error) : NULL;
    bool done = scene && run_and_sum_up(asked, draft, scene, stream, error);
    carom_scene_destroy(scene);
    carom_draft_destroy(draft);
    return done;
}

const command run_command = {
    .name = "run",
    .operands = "SCENE",
    .purpose = "Run a scene into pictures (.png .svg .pdf .gp), films (.gif .mp4), .csv or .html",
    .examples = "  carom run triangle -o triangle.png\n"
                "  carom run rotating-octagon --set room.spin=1 --theme dark -o octagon.gif\n"
                "  carom run triangle --time 100 --every 0.1 -o path.csv --events events.csv\n"
                "  carom run stadium --bounces 1e4 --section section.png\n"
                "  carom run sinai --time 1e4 --lyapunov\n"
                "  carom run pool --json\n",
    .fewest_scenes = 1,
    .most_scenes = 1,
    .takes = TAKES_OUTPUTS | TAKES_JSON | TAKES_THREADS | TAKES_STILL | TAKES_FILM,
    .options = options,
    .own_size = sizeof(carom_run_options),
    .run = run_scene,
};
