#include "figure/run/caption.h"

#include "figure/run/units.h"

#include <string.h>

#define append(caption, ...)                                                                       \
    snprintf((caption)->text + strlen((caption)->text),                                            \
             sizeof(caption)->text - strlen((caption)->text), __VA_ARGS__)

// With commas between thousands, and the noun in the right number.
static void append_count(caption *caption, int64_t count, const char *noun) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%lld", (long long)count);
    append(caption, "  ·  ");
    for (int i = 0; i < length; i++) {
        append(caption, "%s%c", i > 0 && (length - i) % 3 == 0 ? "," : "", digits[i]);
    }
    append(caption, " %s%s", noun, count == 1 ? "" : "s");
}

// In a film, to a fixed number of places, so that the words after it keep still.
static void append_value(caption *caption, const char *name, double value, double scale) {
    if (scale >= 0.01 && scale < 1e6) {
        append(caption, "%s%.*f", name, (int)greater(2 - floor(log10(scale)), 0), value);
    } else {
        append(caption, "%s%.*g", name, fabs(value) < 1e6 ? 6 : 9, value);
    }
}

caption caption_of(const drawing_context *context) {
    const run_panel *run_panel = context->run_panel;
    const carom_scene *scene = run_panel->scene;
    carom_summary summary = carom_simulation_summary(context->simulation);
    caption caption = {""};
    append_value(&caption, "t = ", summary.time, run_panel->is_moving ? run_panel->end_time : 0);
    if (scene->picture.units[UNIT_TIME]) {
        append(&caption, " %.40s", unit_of(scene, OF_TIME).text);
    }
    if (scene->ball_count > FEW_BALLS) {
        bool are_rays =
            !scene->has_discs && !world_moves(scene->world) && field_is_zero(&scene->field);
        append_count(&caption, (int64_t)scene->ball_count, are_rays ? "ray" : "ball");
    }
    if (scene->compartments.count > 0) {
        double width = scene->compartments.to - scene->compartments.from;
        append_value(&caption, "  ·  mean x = ", summary.mean_x, width / 20);
        append_value(&caption, "  ·  standard deviation = ", summary.std_x, width / 20);
    } else if (!summary.has_steps) {
        if (scene_has_collisions(scene)) {
            append_count(&caption, summary.collisions, "collision");
        }
        if (scene->shape_count > 0) {
            append_count(&caption, summary.bounces, "bounce");
        }
        if (scene->has_discs && scene->ball_count == 2 && scene->shape_count > 0) {
            append_count(&caption, summary.collisions + summary.bounces, "impact");
            append(&caption, " in all");
        }
    }
    if (summary.has_jacobi && scene->world->spin != 0 && !scene->has_discs) {
        append_value(&caption, "  ·  E = ", summary.energy.end, fabs(summary.energy.start));
        append_value(&caption, "  ·  E − ωL = ", summary.jacobi_end, fabs(summary.energy.start));
    }
    if (scene_has_collisions(scene) && marks_starts(run_panel)) {
        append(&caption, "  ·  rings mark the start");
    }
    if (scene->field.potential) {
        append(&caption, "  ·  faint lines: the potential");
    }
    if (summary.absorbed > 0) {
        append(&caption, "  ·  %lld absorbed", (long long)summary.absorbed);
    }
    if (context->recorder->unfolding) {
        append(&caption, "  ·  unfolded");
    }
    if (context->recorder->camera.turns) {
        append(&caption, "  ·  in the %s",
               context->recorder->camera.follows_center ? "frame of the centre of mass"
                                                        : "room's frame");
    }
    return caption;
}
