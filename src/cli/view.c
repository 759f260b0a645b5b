// carom view: one scene, live in a window.
#include "command.h"

static const option options[] = {
    {"paused", NULL, "wait at the start for the space bar", OPTION_FLAG,
     .offset = offsetof(carom_view_options, paused)},
    {0},
};

static bool adjust(void *asked, carom_draft *draft, carom_error *error) {
    return apply_settings(asked, draft, error);
}

// The run has no end of its own, so Ctrl-C is as good a way to finish as any.
static bool view_scene(const request *asked, carom_error *error) {
    carom_view_options wanted = *(const carom_view_options *)asked->own;
    wanted.adjust = adjust;
    wanted.context = (void *)asked;
    wanted.progress = terminal_progress();
    return carom_view(asked->scenes.items[0], &wanted, error) || error->status == CAROM_INTERRUPTED;
}

const command view_command = {
    .name = "view",
    .operands = "SCENE",
    .purpose = "Watch a scene live in a window, and poke at it with keys and clicks",
    .examples = "  carom view galton\n"
                "  carom view pool --paused --size 1400x800\n"
                "  carom view my-room.yaml --theme dark\n",
    .fewest_scenes = 1,
    .most_scenes = 1,
    .takes = TAKES_THREADS | TAKES_STILL,
    .options = options,
    .own_size = sizeof(carom_view_options),
    .run = view_scene,
};
