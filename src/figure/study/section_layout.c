#include "figure/study/section_layout.h"

#include <stdlib.h>

wall_span *wall_span_of(const section_layout *layout, int wall) {
    return &layout->walls[wall + 1];
}

// The marks come last.
static const section_point *point_at(const section_sample *sample, size_t index) {
    return index < sample->kept ? &sample->points[index]
                                : &sample->marks[index - sample->kept].point;
}

vec2 section_place(const section_layout *layout, size_t index) {
    const section_axis *axes = layout->sample->axes;
    const section_point *point = point_at(layout->sample, index);
    const wall_span *part = wall_span_of(layout, point->wall);
    return layout->skips_still_walls && !part->moves
               ? (vec2){NAN, NAN}
               : (vec2){point->x * axes[0].unit + part->shift, point->y * axes[1].unit};
}

// The typed copy of a shape of which another is a periodic image.
static size_t original_copy(const carom_scene *scene, const shape *shape, size_t image) {
    size_t best = 0;
    double least = INFINITY;
    for (size_t copy = 0; copy < shape->copy_count - shape->image_count; copy++) {
        double apart = norm(
            nearest_image(&scene->surfaces.cell, sub(shape->copies[image], shape->copies[copy])));
        best = apart < least ? copy : best;
        least = lesser(apart, least);
    }
    return best;
}

static void find_originals(const section_layout *layout) {
    const carom_scene *scene = layout->sample->scene;
    int first = 0;
    for (const shape *shape = scene->shapes; shape < scene->shapes + scene->shape_count; shape++) {
        int edges = shape_typed_count(shape);
        for (size_t image = shape->copy_count - shape->image_count; image < shape->copy_count;
             image++) {
            int original = first + edges * (int)original_copy(scene, shape, image);
            for (int i = 0; i < edges; i++) {
                wall_span_of(layout, first + edges * (int)image + i)->original = original + i;
            }
        }
        first += edges * (int)shape->copy_count;
    }
}

// Nothing bounces off a periodic or absorbing wall, so it takes none of the axis. The images of an
// obstacle lie on it, and together they give its whole section. Returns the length that is left.
static double lay_out_finite_walls(const section_layout *layout) {
    const world *world = layout->sample->scene->world;
    find_originals(layout);
    double skipped = 0;
    for (int i = 0; i < world->wall_count; i++) {
        const wall *face = &world->walls[i];
        wall_span *part = wall_span_of(layout, face->number);
        const wall_span *original = wall_span_of(layout, part->original);
        part->shift =
            part->original < 0 ? -skipped : original->start + original->shift - part->start;
        surface_law law = surface_of(layout->sample->scene, face)->law;
        if (part->original >= 0 || law == SURFACE_PERIODIC || law == SURFACE_ABSORB) {
            skipped += (i + 1 < world->wall_count ? face[1].arc_start : world->perimeter) -
                       face->arc_start;
        }
    }
    return world->perimeter - skipped;
}

// An endless wall has no length of its own. Each gets as much of the axis as its bounces cover,
// after the perimeter. If there is no perimeter, the first keeps its own arc lengths.
static void lay_out_endless_walls(section_layout *layout, int count) {
    const section_sample *sample = layout->sample;
    for (size_t i = 0; i < sample->kept + sample->mark_count; i++) {
        wall_span *part = wall_span_of(layout, point_at(sample, i)->wall);
        part->low = lesser(section_place(layout, i).x, part->low);
        part->high = greater(section_place(layout, i).x, part->high);
    }
    box *window = &layout->window;
    window->low.x = 0;
    window->high.x =
        sample->has_swings ? sample->scene->world->perimeter : lay_out_finite_walls(layout);
    bool is_first = window->high.x == 0;
    for (wall_span *part = layout->walls; part < layout->walls + count; part++) {
        if (part->is_endless && part->low <= part->high) {
            double margin = 0.02 * greater(part->high - part->low, sample->scene->length);
            part->low -= margin;
            if (is_first) {
                window->low.x = window->high.x = part->low;
            }
            part->shift = window->high.x - part->low;
            window->high.x = part->high + margin + part->shift;
            is_first = false;
        }
    }
}

// From `low` to `high` lie the points, if there are any.
static vec2 range_of(const section_axis *axis, double low, double high) {
    double margin = 0.03 * (high > low ? high - low : axis->unit);
    return axis->period > 0              ? (vec2){0, axis->period}
           : axis->column == COLUMN_SINE ? (vec2){-1, 1}
           : low <= high                 ? (vec2){low - margin, high + margin}
                                         : (vec2){0, axis->unit};
}

static bool is_phase(const section_axis *axis) {
    return axis->column == COLUMN_TIME && axis->period > 0;
}

// Against the phase of the walls' motion, the bounces off still walls would be a second section
// on top of the first.
bool skips_still_walls(const section_sample *sample) {
    return world_moves(sample->scene->world) && !sample->has_swings &&
           (is_phase(&sample->axes[0]) || is_phase(&sample->axes[1]));
}

bool section_layout_open(section_layout *layout, const section_sample *sample) {
    const world *walls = sample->scene->world;
    int count = 1;
    for (int i = 0; i < walls->wall_count; i++) {
        count = walls->walls[i].number + 1 < count ? count : walls->walls[i].number + 2;
    }
    *layout = (section_layout){sample, calloc((size_t)count, sizeof(wall_span)),
                               .is_along_walls = sample->axes[0].column == COLUMN_ARC_LENGTH &&
                                                 sample->axes[0].period == 0,
                               .skips_still_walls = skips_still_walls(sample)};
    if (!layout->walls) {
        return false;
    }
    for (int i = walls->wall_count; i-- > 0;) {
        const wall *face = &walls->walls[i];
        *wall_span_of(layout, face->number) = (wall_span){
            face->kind == WALL_LINE, face->body != STILL_BODY, INFINITY, -INFINITY, face->arc_start,
            .original = -1};
    }
    box bounds = empty_box();
    for (size_t i = 0; i < sample->kept + sample->mark_count; i++) {
        vec2 place = section_place(layout, i);
        bounds = isnan(place.x) ? bounds : box_with(bounds, place);
    }
    vec2 across = range_of(&sample->axes[0], bounds.low.x, bounds.high.x);
    vec2 up = range_of(&sample->axes[1], bounds.low.y, bounds.high.y);
    layout->window = (box){{across.x, up.x}, {across.y, up.y}};
    if (layout->is_along_walls) {
        lay_out_endless_walls(layout, count);
    }
    if (layout->window.high.x <= layout->window.low.x) {
        layout->window.high.x = layout->window.low.x + sample->scene->length;
    }
    return true;
}
