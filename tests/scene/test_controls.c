// The sliders that a scene offers the browser page.
#include "loading.h"
#include "scene/controls.h"

#include <string.h>

static control_list controls_of(const char *text) {
    carom_error error;
    carom_draft *draft = carom_draft_parse(text, "scene", &error);
    carom_scene *scene = trial_scene(text);
    draft_reading reading = {.draft = draft, .error = &error};
    control_list list;
    assert_true(read_controls(&(field){.node = &draft->root, .reading = &reading}, scene, &list));
    carom_scene_destroy(scene);
    carom_draft_destroy(draft);
    return list;
}

static void assert_keys(const char *text, const char *wanted) {
    control_list list = controls_of(text);
    char keys[256] = "";
    char *end = keys;
    for (const control *item = list.items; item < list.items + list.count; item++) {
        end = stpcpy(stpcpy(end, item == list.items ? "" : " "), item->key);
        assert_true(item->from <= item->value && item->value <= item->to && item->from < item->to);
    }
    assert_string_equal(keys, wanted);
}

static void a_scene_offers_what_matters_in_it(void **state) {
    (void)state;
    assert_keys("stiffness: 100\nroom: {regular: 8, spin: 0.5}", "room.spin stiffness gravity");
    assert_keys("stiffness: hard\nroom: {circle: 1}\ngravity: [0, 3]", "gravity restitution");
    assert_keys("balls: [{position: [0, 0], radius: 1}, {position: [3, 0], radius: 1}]",
                "gravity balls.0.mass balls.1.mass restitution");
    assert_keys("room: {box: [2, 2]}\ncontrols: none", "");
}

static void a_teacher_picks_them(void **state) {
    (void)state;
    control_list list =
        controls_of("room: {regular: 5, radius: 6/2}\ngravity: [1, -2]\ncontrols:\n"
                    "- {key: Gravity, label: g, to: 9}\n- room.radius\n- room.regular");
    assert_int_equal(list.count, 3);
    assert_string_equal(list.items[0].label, "g");
    assert_string_equal(list.items[0].before, "[1, -");
    assert_true(list.items[0].value == 2 && list.items[0].to == 9);
    assert_true(list.items[1].value == 3 && !list.items[1].is_whole && list.items[2].is_whole);
    assert_keys("room: {regular: 5, edges: {0: {restitution: 0.5}}}\n"
                "controls: [room.edges.0.restitution]",
                "room.edges.0.restitution");
    assert_refused("room: {regular: 5}\ncontrols: [spinn]", "did you mean 'spin'");
    assert_refused("room: {regular: 5}\ncontrols: [{key: spin, from: 9}]", "greater than");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_scene_offers_what_matters_in_it),
                                       cmocka_unit_test(a_teacher_picks_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
