// carom ensemble: one scene from many random starts.
#include "command.h"
#include "summary.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct ensemble_request {
    carom_ensemble_options options;
    const char *lanes;
} ensemble_request;

#define FIELD(name) .offset = offsetof(ensemble_request, name)

static const option options[] = {
    {"count", "N", "the number of members (default: 1000)", OPTION_COUNT, FIELD(options.count)},
    {"region", "X0,Y0,X1,Y1", "start them within this box (default: the whole room)", OPTION_BOX,
     FIELD(options.region)},
    {"starts", "FILE", "start one from each row of a table with the columns x, y, vx, vy",
     OPTION_TEXT, FIELD(options.starts_file)},
    {"lyapunov", NULL, "measure the largest Lyapunov exponent, and the chaotic share", OPTION_FLAG,
     FIELD(options.lyapunov)},
    {"spectrum", NULL, "measure all four Lyapunov exponents", OPTION_FLAG, FIELD(options.spectrum)},
    {"energy", "FILE", "write the mean energy against time, as a picture or CSV", OPTION_OUTPUT,
     FIELD(options.energy)},
    {"density", "FILE", "write where the members spend their time, as a picture or CSV",
     OPTION_OUTPUT, FIELD(options.density)},
    {"survival", "FILE", "write the share not yet absorbed against time, as a picture or CSV",
     OPTION_OUTPUT, FIELD(options.survival)},
    {"spread", "FILE", "write the mean square displacement against time, as a picture or CSV",
     OPTION_OUTPUT, FIELD(options.spread)},
    {SECTION_OPTION, FIELD(options.section)},
    {SECTION_AXES_OPTION, FIELD(options.section_axes)},
    {"section-points", "N", "the most bounces in it (default: 1e7 in a CSV, 524288 in a picture)",
     OPTION_COUNT, FIELD(options.section_points)},
    {"lanes", "KIND", "the vector instructions: auto, avx512, avx2, baseline or off", OPTION_TEXT,
     FIELD(lanes)},
    {CHECKPOINT_OPTION, FIELD(options.checkpoint)},
    {0},
};

static const char *const lane_names[] = {
    [CAROM_LANES_AUTO] = "auto",         [CAROM_LANES_OFF] = "off",
    [CAROM_LANES_BASELINE] = "baseline", [CAROM_LANES_AVX2] = "avx2",
    [CAROM_LANES_AVX512] = "avx512",     NULL,
};

static void print_counts(FILE *stream, const carom_ensemble_summary *summary) {
    print_item(stream, "members", "%" PRId64, summary->count);
    if (summary->failed > 0) {
        fprintf(stream, ", of which %" PRId64 " failed", summary->failed);
    }
    fputc('\n', stream);
    print_item(stream, "time", "%.10g\n", summary->time);
    print_item(stream, "solver", "%s%s (%s)\n", summary->solver,
               summary->lanes == CAROM_LANES_OFF ? "" : ", in vector lanes", summary->method);
    print_stiffness(stream, summary->stiffness, summary->stiffness_reason);
    print_item(stream, "bounces", "%" PRId64 "\n", summary->bounces);
    if (summary->crossings > 0) {
        print_item(stream, "crossings", "%" PRId64 "\n", summary->crossings);
    }
}

static void print_transport(FILE *stream, const carom_ensemble_summary *summary) {
    if (summary->has_escape) {
        print_item(stream, "absorbed", "%" PRId64, summary->absorbed);
        if (summary->absorbed > 0) {
            fprintf(stream, ", at t = %.6g on average", summary->mean_escape_time);
        }
        fputc('\n', stream);
    }
    if (!isnan(summary->escape_rate)) {
        print_item(stream, "escape rate", "%.4g per unit time, among the last tenth\n",
                   summary->escape_rate);
    }
    if (summary->has_diffusion) {
        print_item(stream, "diffusion", "%.4g, from the later half of the run\n",
                   summary->diffusion);
    }
}

static void print_figures(FILE *stream, const carom_ensemble_summary *summary, bool has_section) {
    print_transport(stream, summary);
    if (summary->bounces > 0) {
        print_item(stream, "free path", "%.6g on average\n", summary->mean_free_path);
    }
    print_item(stream, "energy", "%.6g at the start, %.6g at the end, standard deviation %.3g\n",
               summary->energy_start, summary->energy_mean, summary->energy_std);
    print_item(stream, "drift", "%.2g at worst\n", summary->drift);
    if (summary->has_lyapunov) {
        print_item(stream, "lyapunov", "%.6g", summary->lyapunov_mean);
        if (!isnan(summary->lyapunov_error)) {
            fprintf(stream, " +- %.2g", summary->lyapunov_error);
        }
        fputs(" per unit time\n", stream);
        if (summary->has_spectrum) {
            print_spectrum(stream, summary->spectrum, 4, summary->count > 1);
        }
        print_chaos(stream, summary->chaotic, summary->count > 1);
    }
    if (has_section && summary->is_bound) {
        print_item(stream, "section", "%" PRId64 " swings, each at its far end\n",
                   summary->section_points);
    } else if (has_section && summary->section_points < summary->bounces) {
        print_item(stream, "section",
                   "%" PRId64 " of the bounces; --section-points sets how many\n",
                   summary->section_points);
    }
}

static bool run_ensemble(const request *asked, carom_error *error) {
    const ensemble_request *own = asked->own;
    carom_ensemble_options wanted = own->options;
    if (wanted.count && wanted.starts_file) {
        return complain(error, CAROM_BAD_INPUT,
                        "--starts has a member for each row, so leave out --count");
    }
    wanted.count = wanted.count ? wanted.count : carom_default_ensemble_options().count;
    wanted.team = asked->team;
    int lanes = choose_name(own->lanes, lane_names,
                            "--lanes takes auto, avx512, avx2, baseline or off", error);
    wanted.lanes = (carom_lanes)lanes;
    FILE *stream = asked->summary;
    carom_draft *draft = lanes >= 0 ? load_draft(asked, asked->scenes.items[0], error) : NULL;
    carom_scene *scene = draft ? carom_scene_create(draft, error) : NULL;
    wanted.draft = draft;
    if (!scene) {
        carom_draft_destroy(draft);
        return false;
    }
    TAKE_SHARED_OPTIONS(wanted, asked);
    carom_ensemble_summary summary;
    bool has_summary = carom_run_ensemble(scene, &wanted, &summary, error) &&
                       (!wanted.team || wanted.team->rank == 0);
    clear_progress();
    if (has_summary && asked->json) {
        carom_write_ensemble_summary(stream, &summary, error);
    } else if (has_summary) {
        print_line(stream, carom_scene_describe(scene).title);
        print_counts(stream, &summary);
        print_figures(stream, &summary, wanted.section);
    }
    carom_scene_destroy(scene);
    carom_draft_destroy(draft);
    return error->status == CAROM_OK;
}

const command ensemble_command = {
    .name = "ensemble",
    .operands = "SCENE",
    .purpose = "Run a scene from many random starts, into an overview picture or a .csv of members",
    .examples = "  carom ensemble stadium --count 1e4 --time 1000 --lyapunov -o stadium.png\n"
                "  carom ensemble fermi --energy fermi.png\n"
                "  carom ensemble rotating-octagon --count 200 --time 2000 --section section.png\n"
                "  mpirun -n 8 carom ensemble sinai --count 1e9 --json\n",
    .fewest_scenes = 1,
    .most_scenes = 1,
    .takes = TAKES_OUTPUTS | TAKES_JSON | TAKES_THREADS | TAKES_STILL | TAKES_RANKS,
    .options = options,
    .own_size = sizeof(ensemble_request),
    .run = run_ensemble,
};
