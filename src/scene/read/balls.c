// The `balls` key, as groups that are yet to be placed.
#include "base/angle.h"
#include "scene/caps.h"
#include "scene/keys.h"
#include "scene/loader.h"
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
           read_points(beam, &group->model.position, &group->beam_end) &&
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
    if (group->placement == PLACE_SCATTERED && !region.node && !scene_has_room(load->scene)) {
        return complain(*item, "needs a %s, since the scene has no room",
                        is_many ? "region" : "position");
    }
    if (position.node && group->count > 1 && group->model.radius > 0 && !group->is_released) {
        return complain(*item,
                        "%zu discs at one position would overlap; give them a region, or a release",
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

// `release: next` goes on with the queue of the item before.
static bool read_release(const loader *load, const field *item, scene_group *group) {
    field release = field_at(item, "release");
    field from = field_at(item, "release_from");
    group->release_from = load->scene->start;
    if (!field_is(release, "next")) {
        return (field_is_nothing(release) || read_not_negative(release, &group->release)) &&
               read_not_negative(from, &group->release_from);
    }
    if (load->group_count == 0 || !group[-1].is_released) {
        return complain(release, "'next' must follow balls that have a release");
    }
    group[-1].is_continued = group->count > 0;
    group->release = group[-1].release;
    group->release_from = release_time(&group[-1], group[-1].count);
    return !from.node || complain(from, "cannot go with 'release: next'");
}

static bool read_group(loader *load, field item, label_list *labels, ball_group *group) {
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
    scene_group *kept = &scene->groups[load->group_count];
    *kept = (scene_group){.first = group->first,
                          .count = group->count,
                          .label = NO_LABEL,
                          .is_released = !field_is_nothing(field_at(&item, "release")) ||
                                         field_at(&item, "release_from").node};
    group->is_released = kept->is_released;
    group->model.charge = 1;
    bool ok = read_radius(field_at(&item, "radius"), group) &&
              read_positive(field_at(&item, "mass"), &group->model.mass) &&
              read_number(field_at(&item, "charge"), &group->model.charge) &&
              read_coloring(field_at(&item, "color"), &group->model) &&
              read_seed(field_at(&item, "stream"), &group->model.stream) &&
              read_placement(load, &item, group) && read_heading(&item, group) &&
              read_release(load, &item, kept) &&
              read_trail(field_at(&item, "trail"), &kept->has_trail, &kept->trail) &&
              read_label(field_at(&item, "label"), labels, &load->known_ball_labels, &kept->label);
    group->model.label = ok && kept->label != NO_LABEL ? labels->items[kept->label] : NULL;
    scene->has_releases |= count > 0 && kept->is_released;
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
    scene->groups = calloc(count + 1, sizeof *scene->groups);
    if (!load->groups || !scene->groups) {
        return out_of_memory(load->error);
    }
    if (count == 0) {
        load->groups[load->group_count++] = (ball_group){.source = load->root,
                                                         .count = 1,
                                                         .model.velocity = generic_direction,
                                                         .model.charge = 1,
                                                         .placement = PLACE_GENERIC,
                                                         .speed = 1};
        scene->ball_count = 1;
        scene->groups[0] = (scene_group){.count = 1, .label = NO_LABEL};
    }
    label_list labels = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ball_group *group = &load->groups[load->group_count];
        ok = read_group(load, nth_item(&load->balls, i), &labels, group);
        load->group_count += group->count > 0;
    }
    scene->group_count = load->group_count;
    scene->labels = labels.items;
    scene->label_count = labels.count;
    return ok &&
           (scene->ball_count > 0 || complain(load->balls, "a scene needs at least one ball"));
}
