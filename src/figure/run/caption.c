// The line of figures under a page's title.
#include "figure/run/drawing_context.h"
#include "figure/run/units.h"

static void append_count(short_text *caption, int64_t count, const char *noun) {
    append_text(caption, SEPARATOR "%s", format_count(count, noun).text);
}

// In a film, to a fixed number of places, so that the words after it keep still.
static void append_value(short_text *caption, const char *name, double value, double scale) {
    if (scale >= 0.01 && scale < 1e6) {
        append_text(caption, "%s%.*f", name, (int)greater(2 - floor(log10(scale)), 0), value);
    } else {
        append_text(caption, "%s%.*g", name, fabs(value) < 1e6 ? 6 : 9, value);
    }
}

short_text caption_of(const drawing_context *context) {
    const run_panel *run_panel = context->run_panel;
    const carom_scene *scene = run_panel->scene;
    carom_summary summary = carom_simulation_summary(context->simulation);
    short_text caption = {""};
    append_value(&caption, "t = ", summary.time, run_panel->is_moving ? run_panel->end_time : 0);
    if (scene->picture.units[UNIT_TIME]) {
        append_text(&caption, " %.40s", unit_of(scene, OF_TIME).text);
    }
    if (scene->ball_count > FEW_BALLS) {
        bool are_rays =
            !scene->has_discs && !world_moves(scene->world) && field_is_zero(&scene->field);
        append_count(&caption, (int64_t)scene->ball_count, are_rays ? "ray" : "ball");
    }
    if (scene->compartments.count > 0) {
        double width = scene->compartments.to - scene->compartments.from;
        append_value(&caption, SEPARATOR "mean x = ", summary.mean_x, width / 20);
        append_value(&caption, SEPARATOR "standard deviation = ", summary.std_x, width / 20);
    } else if (!summary.has_steps) {
        if (scene_has_collisions(scene)) {
            append_count(&caption, summary.collisions, "collision");
        }
        if (scene->shape_count > 0) {
            append_count(&caption, summary.bounces, "bounce");
        }
        if (scene->has_discs && scene->ball_count == 2 && scene->shape_count > 0) {
            append_count(&caption, summary.collisions + summary.bounces, "impact");
            append_text(&caption, " in all");
        }
    }
    if (summary.has_jacobi && scene->world->spin != 0 && !scene->has_discs) {
        append_value(&caption, SEPARATOR "E = ", summary.energy.end, fabs(summary.energy.start));
        append_value(&caption, SEPARATOR "E − ωL = ", summary.jacobi_end,
                     fabs(summary.energy.start));
    }
    if (scene_has_collisions(scene) && marks_starts(run_panel)) {
        append_text(&caption, SEPARATOR "rings mark the start");
    }
    if (scene->field.potential) {
        append_text(&caption, SEPARATOR "faint lines: the potential");
    }
    if (summary.absorbed > 0) {
        append_text(&caption, SEPARATOR "%lld absorbed", (long long)summary.absorbed);
    }
    if (context->recorder->unfolding) {
        append_text(&caption, SEPARATOR "unfolded");
    }
    if (context->recorder->camera.turns) {
        append_text(&caption, SEPARATOR "in the %s",
                    context->recorder->camera.follows_center ? "frame of the centre of mass"
                                                             : "room's frame");
    }
    return caption;
}
