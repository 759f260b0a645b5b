// carom run: one scene, into a summary and any outputs.
#include "command.h"
#include "summary.h"

#define FIELD(name) .offset = offsetof(carom_run_options, name)
static const option options[] = {
    {"every", "DT", "the time between a trajectory's samples (default: about 1,000 of them)",
     OPTION_POSITIVE, FIELD(every)},
    {"events", "FILE", "write every crossing, bounce and collision as CSV", OPTION_OUTPUT,
     FIELD(events)},
    {SECTION_OPTION, FIELD(section)},
    {SECTION_AXES_OPTION, FIELD(section_axes)},
    {"bounces", "N", "end at the Nth bounce, however late, or at --time if that is sooner",
     OPTION_COUNT, FIELD(bounce_limit)},
    {"collisions", "N", "end at the Nth collision, likewise", OPTION_COUNT, FIELD(collision_limit)},
    {"save", "FILE", "write a scene that begins where the run ends", OPTION_OUTPUT, FIELD(save)},
    {"lyapunov", NULL, "measure each ball's largest Lyapunov exponent", OPTION_FLAG,
     FIELD(lyapunov)},
    {"spectrum", NULL, "measure all four Lyapunov exponents", OPTION_FLAG, FIELD(spectrum)},
    {0},
};

// A run that is cut short still has its summary.
static bool run_scene(const request *asked, carom_error *error) {
    carom_run_options wanted = *(const carom_run_options *)asked->own;
    carom_draft *draft = load_draft(asked, asked->scenes.items[0], error);
    carom_scene *scene = draft ? carom_scene_create(draft, error) : NULL;
    wanted.draft = draft;
    wanted.ignore_time = !sets_key(asked, "time");
    TAKE_SHARED_OPTIONS(wanted, asked);
    carom_run_result *result = scene ? carom_run(scene, &wanted, error) : NULL;
    clear_progress();
    if (result && asked->json) {
        carom_write_summary(asked->summary, scene, result->simulation, error);
    } else if (result) {
        print_summary(asked->summary, scene, result);
    }
    carom_run_result_destroy(result);
    carom_scene_destroy(scene);
    carom_draft_destroy(draft);
    return error->status == CAROM_OK;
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
