// carom orbits: the periodic orbits of a scene.
#include "command.h"
#include "summary.h"

enum { MOST_LISTED = 60 };

#define FIELD(name) .offset = offsetof(carom_orbit_options, name)

static const option options[] = {
    {"bounces", "N", "the most in one period; of a bound state, swings (default: 4)", OPTION_COUNT,
     FIELD(bounces)},
    {"vary", "KEY=VALUES", "follow the orbits of the first value through the others", OPTION_TEXT,
     FIELD(vary)},
    {"section", "FILE", "mark the orbits on a Poincare section, as a picture or CSV", OPTION_OUTPUT,
     FIELD(section)},
    {"save", "DIR", "write a scene file for each orbit, which runs once round it", OPTION_TEXT,
     FIELD(folder)},
    {0},
};

static void print_findings(FILE *stream, const carom_orbit_list *list,
                           const carom_orbit_options *wanted) {
    const char *counted = list->counts_swings ? "swings" : "bounces";
    print_line(stream, carom_scene_describe(list->scene).title);
    print_item(stream, "orbits", "%zu, with up to %d %s\n", list->count, (int)wanted->bounces,
               counted);
    if (list->variation) {
        print_text_item(stream, "found at", list->variation->values[0].name);
    }
    print_heading(stream, "search");
    if (list->settled < wanted->bounces) {
        fprintf(stream, "still finding orbits of %d %s or more, so some are missing\n",
                list->settled + 1, counted);
    } else {
        fputs("doubling it found nothing more\n", stream);
    }
    if (wanted->folder) {
        print_text_item(stream, "saved in", wanted->folder);
    }
}

static void print_orbits(FILE *stream, const carom_orbit_list *list) {
    fprintf(stream, "\n  %5s %8s %16s %14s  %s\n", "orbit",
            list->counts_swings ? "swings" : "bounces", "period", "trace", "kind");
    for (size_t i = 0; i < list->count && i < MOST_LISTED; i++) {
        const carom_orbit *orbit = &list->orbits[i];
        fprintf(stream, "  %5zu %8d %16.12g %14.8g  %s%s", i, orbit->bounces, orbit->found.period,
                orbit->found.trace, carom_stability_name(orbit->found.kind),
                orbit->is_family ? " family" : "");
        for (size_t k = 0; k < orbit->change_count; k++) {
            fprintf(stream, ", %s at %.6g", carom_stability_name(orbit->changes[k].kind),
                    orbit->changes[k].value);
        }
        fputc('\n', stream);
    }
    if (list->count > MOST_LISTED) {
        fprintf(stream, "  %5s %zu more; -o orbits.csv lists them all\n", "...",
                list->count - MOST_LISTED);
    }
}

static bool find_orbits(const request *asked, carom_error *error) {
    carom_orbit_options wanted = *(const carom_orbit_options *)asked->own;
    FILE *stream = asked->summary;
    carom_draft *draft = load_draft(asked, asked->scenes.items[0], error);
    if (!draft) {
        return false;
    }
    wanted.bounces = wanted.bounces ? wanted.bounces : carom_default_orbit_options().bounces;
    TAKE_SHARED_OPTIONS(wanted, asked);
    carom_orbit_list *list = carom_orbits(draft, &wanted, error);
    clear_progress();
    bool ok = list && (!asked->json || carom_write_orbits(stream, list, error));
    if (ok && !asked->json) {
        print_findings(stream, list, &wanted);
        if (list->count > 0) {
            print_orbits(stream, list);
        }
    }
    carom_orbit_list_destroy(list);
    carom_draft_destroy(draft);
    return ok;
}

const command orbits_command = {
    .name = "orbits",
    .operands = "SCENE",
    .purpose = "Find periodic orbits and their stability, into a sheet or a .csv",
    .examples = "  carom orbits stadium --bounces 4 -o orbits.png --section section.png\n"
                "  carom orbits bound-state --bounces 2 --save orbits\n"
                "  carom orbits rotating-octagon --set stiffness=hard --vary room.spin=0.5:1:51 -o "
                "spins.png\n",
    .fewest_scenes = 1,
    .most_scenes = 1,
    .takes = TAKES_OUTPUTS | TAKES_JSON | TAKES_THREADS | TAKES_STILL,
    .options = options,
    .own_size = sizeof(carom_orbit_options),
    .run = find_orbits,
};
