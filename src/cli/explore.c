// carom explore: bound states of many random rooms.
#include "command.h"
#include "summary.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { USUAL_SIDES = 3, MOST_LISTED = 40 };

typedef struct explore_request {
    carom_explore_options options;
    int64_t sides;
    const char *rank;
} explore_request;

#define FIELD(name) .offset = offsetof(explore_request, name)

static const option options[] = {
    {"sides", "N", "of each room (default: 3)", OPTION_COUNT, FIELD(sides)},
    {"count", "N", "the number of rooms (default: 24)", OPTION_COUNT, FIELD(options.count)},
    {"distance", "D", "start D room radii from the centroid (default: 1.2 to 2.5, at random)",
     OPTION_POSITIVE, FIELD(options.distance)},
    {"speed", "V", "start at this speed (default: what suits the stiffness)", OPTION_POSITIVE,
     FIELD(options.speed)},
    {"rank", "BY", "lyapunov, reach or inside (default: lyapunov)", OPTION_TEXT, FIELD(rank)},
    {"save", "DIR", "write a scene file for each room, which `carom run` repeats exactly",
     OPTION_TEXT, FIELD(options.folder)},
    {CHECKPOINT_OPTION, FIELD(options.checkpoint)},
    {0},
};

static const char *const ranking_names[] = {[CAROM_BY_LYAPUNOV] = "lyapunov",
                                            [CAROM_BY_REACH] = "reach",
                                            [CAROM_BY_INSIDE] = "inside",
                                            NULL};

static carom_draft *make_model(const request *asked, int64_t sides, carom_error *error) {
    if (sides < 3) {
        complain(error, CAROM_BAD_INPUT, "--sides must be at least 3");
        return NULL;
    }
    carom_draft *model = carom_draft_create(error);
    if (model && !(carom_draft_set_number(model, "room.random", (double)sides, error) &&
                   apply_settings(asked, model, error))) {
        carom_draft_destroy(model);
        return NULL;
    }
    return model;
}

static void print_room(FILE *stream, const carom_bound_state *room) {
    fprintf(stream, "  %7zu %10" PRIu64 "  %-7s", room->rank, room->seed,
            carom_bound_state_kind(room));
    if (room->failure) {
        fputs("  ", stream);
        print_line(stream, room->failure);
    } else {
        fprintf(stream, " %10.3g %9.4g %7.1f%% %8.6g %8.2g", room->lyapunov, room->reach,
                100 * room->inside, room->time, room->drift);
        if (!isnan(room->frequency_ratio)) {
            fprintf(stream, "  %-4s %.4f", carom_bound_state_family(room), room->frequency_ratio);
        }
        fputc('\n', stream);
    }
}

static void print_findings(FILE *stream, const carom_exploration *found, const char *folder) {
    size_t brief = 0;
    for (size_t i = 0; i < found->count; i++) {
        brief += found->rooms[i].is_brief;
    }
    fputs("Bound states\n", stream);
    print_item(stream, "rooms", "%zu: %zu chaotic, %zu regular", found->count, found->chaotic,
               found->count - found->chaotic - found->failed);
    if (found->failed > 0) {
        fprintf(stream, ", %zu failed", found->failed);
    }
    fputc('\n', stream);
    if (brief > 0) {
        print_item(stream, "unsure", "%zu of the regular runs are too short to rule chaos out\n",
                   brief);
    }
    print_item(stream, "solver", "%s\n", found->solver);
    if (folder) {
        print_text_item(stream, "saved in", folder);
    }
}

// Of a long ranking, only the two ends.
static void print_ranking(FILE *stream, const carom_exploration *found) {
    fprintf(stream, "\n  %7s %10s  %-7s %10s %9s %8s %8s %8s  %s\n", "rank", "seed", "kind",
            "lyapunov", "reach", "inside", "time", "drift", "family, ratio");
    for (size_t i = 0; i < found->count; i++) {
        if (i == MOST_LISTED / 2 && found->count > MOST_LISTED) {
            fprintf(stream, "  %7s %zu more; -o rooms.csv lists them all\n", "...",
                    found->count - MOST_LISTED);
            i = found->count - MOST_LISTED / 2;
        }
        print_room(stream, found->ranked[i]);
    }
}

static bool explore(const request *asked, carom_error *error) {
    const explore_request *own = asked->own;
    carom_explore_options wanted = own->options;
    FILE *stream = asked->summary;
    int ranking =
        choose_name(own->rank, ranking_names, "--rank takes lyapunov, reach or inside", error);
    wanted.ranking = (carom_ranking)ranking;
    carom_draft *model =
        ranking >= 0 ? make_model(asked, own->sides ? own->sides : USUAL_SIDES, error) : NULL;
    if (!model) {
        return false;
    }
    wanted.count = wanted.count ? wanted.count : carom_default_explore_options().count;
    wanted.team = asked->team;
    TAKE_SHARED_OPTIONS(wanted, asked);
    carom_exploration *found = carom_explore(model, &wanted, error);
    clear_progress();
    if (found && found->count > 0 && asked->json) {
        carom_write_exploration(stream, found, error);
    } else if (found && found->count > 0) {
        print_findings(stream, found, wanted.folder);
        print_ranking(stream, found);
    }
    carom_exploration_destroy(found);
    carom_draft_destroy(model);
    return error->status == CAROM_OK;
}

const command explore_command = {
    .name = "explore",
    .operands = "",
    .purpose = "Measure the bound states of many random rooms, into a contact sheet or a .csv",
    .examples = "  carom explore -o sheet.png\n"
                "  carom explore --sides 5 --count 200 --seed 7 --save rooms -o rooms.csv\n"
                "  carom explore --set 'room={regular: 6}' --rank inside -o hexagon.png\n"
                "  mpirun -n 8 carom explore --count 1e5 -o rooms.csv\n",
    .takes = TAKES_OUTPUTS | TAKES_JSON | TAKES_THREADS | TAKES_STILL | TAKES_RANKS,
    .options = options,
    .own_size = sizeof(explore_request),
    .run = explore,
};
