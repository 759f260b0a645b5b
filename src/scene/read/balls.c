// The `balls` key, as groups that are yet to be placed.
#include "base/angle.h"
#include "scene/caps.h"
#include "scene/keys.h"
#include "scene/loader.h"
#include "scene/read/color.h"
#include "scene/words.h"

#include <stdlib.h>

// 0.57 radians: neither a simple fraction of a turn nor a simple slope, so no special orbit.
static const vec2 generic_direction = {0.8419009751622688, 0.5396320487339692};

static bool read_radius(field value, ball_group *group) {
    double *largest = &group->model.radius;
    if (value.node && value.node->kind == NODE_LIST) {
        return expect_list(value, 2, 2, "a radius or a range [low, high]") &&
               read_positive(field_item(&value, 0), &group->least_radius) &&
               read_positive(field_item(&value, 1), largest) &&
               (group->least_radius <= *largest ||
                complain(value, "in [low, high], the smaller radius comes first"));
    }
    bool ok = read_not_negative(value, largest);
    group->least_radius = *largest;
    return ok;
}

static bool read_coloring(field value, scene_ball *ball) {
    static const coloring colorings[] = {COLOR_AUTO, COLOR_INITIAL, COLOR_RANDOM, COLOR_FINAL};
    if (!value.node) {
        return true;
    }
    int choice = value.node->kind == NODE_TEXT ? find_word(value.node->text, coloring_names) : -1;
    ball->coloring = choice < 0 ? COLOR_FIXED : colorings[choice];
    return choice >= 0 || read_color(value, coloring_names, &ball->rgb);
}

static bool exclude(const field *item, const char *key, const char *other) {
    return !field_at(item, key).node || !field_at(item, other).node ||
           complain(*item, "has both '%s' and '%s'; give one of them", key, other);
}

static bool read_beam(const field *item, field beam, ball_group *group) {
    group->placement = PLACE_GIVEN;
    group->is_beam = true;
    return exclude(item, "beam", "position") && exclude(item, "beam", "region") &&
           require_key(item, "count") &&
           expect_list(beam, 2, 2, "two points [[x0, y0], [x1, y1]]") &&
           read_pair(field_item(&beam, 0), "a point [x, y]", &group->model.position) &&
           read_pair(field_item(&beam, 1), "a point [x, y]", &group->beam_end) &&
           (norm(sub(group->beam_end, group->model.position)) >= SMALLEST_SCALE ||
            complain(beam, "the two points are the same"));
}

static bool read_placement(const loader *load, const field *item, ball_group *group) {
    field position = field_at(item, "position");
    field region = field_at(item, "region");
    field beam = field_at(item, "beam");
    if (beam.node) {
        return read_beam(item, beam, group);
    }
    bool is_many = field_at(item, "count").node && !field_at(item, "fan").node;
    group->has_region = region.node;
    group->placement = position.node                                       ? PLACE_GIVEN
                       : region.node || is_many || group->model.radius > 0 ? PLACE_SCATTERED
                                                                           : PLACE_GENERIC;
    if (group->placement == PLACE_SCATTERED && !region.node && !load->has_room) {
        return complain(*item, "needs a %s, since the scene has no room",
                        is_many ? "region" : "position");
    }
    if (position.node && group->count > 1 && group->model.radius > 0) {
        return complain(*item, "%zu discs at one position would overlap; give them a region",
                        group->count);
    }
    return exclude(item, "position", "region") &&
           read_pair(position, "[x, y]", &group->model.position) &&
           read_box(region, &group->region);
}

static bool read_heading(const field *item, ball_group *group) {
    field velocity = field_at(item, "velocity");
    field speed = field_at(item, "speed");
    field fan = field_at(item, "fan");
    field direction = field_at(item, "direction");
    vec2 angles = {0, 0};
    double angle = 0;
    if (!exclude(item, "velocity", "speed") || !exclude(item, "velocity", "fan") ||
        !exclude(item, "velocity", "direction") || !exclude(item, "direction", "fan") ||
        (fan.node && !require_key(item, "count")) ||
        !read_pair(velocity, "[vx, vy]", &group->model.velocity) ||
        !read_pair(fan, "two angles [from, to]", &angles) || !read_number(direction, &angle)) {
        return false;
    }
    bool is_aimed = direction.node || (group->is_beam && !velocity.node);
    group->heading = fan.node ? HEAD_FAN : speed.node && !is_aimed ? HEAD_RANDOM : HEAD_GIVEN;
    group->speed = fan.node || is_aimed ? 1 : norm(group->model.velocity);
    group->fan_from = angles.x;
    group->fan_to = angles.y;
    if (!read_not_negative(speed, &group->speed)) {
        return false;
    }
    if (is_aimed) {
        vec2 way = direction.node ? direction_at(angle)
                                  : left_of(unit(sub(group->beam_end, group->model.position)));
        group->model.velocity = add_times((vec2){0, 0}, group->speed, way); // with no -0
    }
    return true;
}

static bool read_group(loader *load, field item, ball_group *group) {
    carom_scene *scene = load->scene;
    int count = 1;
    *group = (ball_group){.source = item, .first = scene->ball_count};
    if (!expect_map(item, ball_keys, "a ball such as {position: [0, 0], velocity: [1, 0]}") ||
        !read_whole(field_at(&item, "count"), 0, MOST_BALLS, &count)) {
        return false;
    }
    group->count = (size_t)count;
    scene->ball_count += group->count;
    if (scene->ball_count > MOST_BALLS) {
        return complain(item, "the scene has more than the limit of %d balls", MOST_BALLS);
    }
    char **label = &scene->labels[scene->label_count];
    group->model.charge = 1;
    bool ok = read_radius(field_at(&item, "radius"), group) &&
              read_positive(field_at(&item, "mass"), &group->model.mass) &&
              read_number(field_at(&item, "charge"), &group->model.charge) &&
              read_coloring(field_at(&item, "color"), &group->model) &&
              read_placement(load, &item, group) && read_heading(&item, group) &&
              read_text(field_at(&item, "label"), label);
    group->model.label = *label;
    scene->label_count += *label != NULL;
    scene->has_discs |= count > 0 && group->model.radius > 0;
    return ok;
}

bool read_balls(loader *load) {
    carom_scene *scene = load->scene;
    size_t count = 0;
    load->balls = field_at(&load->root, "balls");
    if (!count_items(load->balls, &count)) {
        return false;
    }
    load->groups = calloc(count + 1, sizeof *load->groups);
    scene->labels = calloc(count + 1, sizeof *scene->labels);
    if (!load->groups || !scene->labels) {
        return out_of_memory(load->error);
    }
    if (count == 0) {
        load->groups[load->group_count++] = (ball_group){.source = load->root,
                                                         .count = 1,
                                                         .model.velocity = generic_direction,
                                                         .placement = PLACE_GENERIC,
                                                         .speed = 1};
        scene->ball_count = 1;
    }
    for (size_t i = 0; i < count; i++) {
        ball_group *group = &load->groups[load->group_count];
        if (!read_group(load, nth_item(&load->balls, i), group)) {
            return false;
        }
        load->group_count += group->count > 0;
    }
    return scene->ball_count > 0 || complain(load->balls, "a scene needs at least one ball");
}
