// The JSON Schema has the loader's keys and names, and agrees with it on values.
#include "loading.h"
#include "scene/keys.h"
#include "scene/words.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static json_t *schema;

static json_t *definition(const char *name) {
    return name ? json_object_get(json_object_get(schema, "definitions"), name) : schema;
}

static json_t *property(const char *section, const char *key) {
    return json_object_get(json_object_get(definition(section), "properties"), key);
}

static bool has_type(const json_t *value, const json_t *type) {
    for (size_t i = 0; i < json_array_size(type); i++) {
        if (has_type(value, json_array_get(type, i))) {
            return true;
        }
    }
    static const char *const names[] = {
        [JSON_OBJECT] = "object",   [JSON_ARRAY] = "array", [JSON_STRING] = "string",
        [JSON_INTEGER] = "integer", [JSON_REAL] = "number", [JSON_TRUE] = "boolean",
        [JSON_FALSE] = "boolean",   [JSON_NULL] = "null"};
    const char *name = json_is_string(type) ? json_string_value(type) : "";
    return strcmp(name, names[json_typeof(value)]) == 0 ||
           (json_is_integer(value) && strcmp(name, "number") == 0);
}

static bool conforms(json_t *value, json_t *rules);

static size_t count_matches(json_t *value, const json_t *choices, bool are_values) {
    size_t matches = 0;
    for (size_t i = 0; i < json_array_size(choices); i++) {
        json_t *choice = json_array_get(choices, i);
        matches += are_values ? json_equal(value, choice) : conforms(value, choice);
    }
    return matches;
}

static bool keeps_object_rule(json_t *value, const char *word, json_t *rule) {
    bool ok = true;
    for (size_t i = 0; strcmp(word, "required") == 0 && i < json_array_size(rule); i++) {
        ok &= json_object_get(value, json_string_value(json_array_get(rule, i))) != NULL;
    }
    const char *key = NULL;
    json_t *item = NULL;
    json_object_foreach(value, key, item) {
        json_t *rules = json_object_get(rule, key);
        ok &= strcmp(word, "properties") != 0 || conforms(item, rules);
    }
    return ok;
}

// The part of JSON Schema that ours uses.
static bool keeps_rule(json_t *value, const char *word, json_t *rule) {
    double number = json_number_value(value), bound = json_number_value(rule);
    double size = (double)json_array_size(value);
#define RULE(name, holds) (strcmp(word, name) != 0 || (holds))
    bool ok =
        RULE("type", has_type(value, rule)) &&
        RULE("$ref", conforms(value, definition(strrchr(json_string_value(rule), '/') + 1))) &&
        RULE("enum", count_matches(value, rule, true) > 0) && RULE("not", !conforms(value, rule)) &&
        RULE("anyOf", count_matches(value, rule, false) > 0) &&
        RULE("oneOf", count_matches(value, rule, false) == 1) &&
        RULE("allOf", count_matches(value, rule, false) == json_array_size(rule));
    if (json_is_number(value)) {
        return ok && RULE("minimum", number >= bound) && RULE("maximum", number <= bound) &&
               RULE("exclusiveMinimum", number > bound);
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        ok &= RULE("items", conforms(json_array_get(value, i), rule));
    }
    if (json_is_array(value)) {
        return ok && RULE("minItems", size >= bound) && RULE("maxItems", size <= bound);
    }
    return ok && (!json_is_object(value) || keeps_object_rule(value, word, rule));
}

static bool conforms(json_t *value, json_t *rules) {
    const char *word = NULL;
    json_t *rule = NULL;
    bool is_closed = json_is_false(json_object_get(rules, "additionalProperties"));
    json_object_foreach(value, word, rule) {
        if (is_closed && !json_object_get(json_object_get(rules, "properties"), word)) {
            return false;
        }
    }
    json_object_foreach(rules, word, rule) {
        if (!keeps_rule(value, word, rule)) {
            return false;
        }
    }
    return true;
}

// A scene in which a key of the section can be set to any value of the right form.
static const struct section {
    const char *name;
    const char *const *keys;
    const char *path, *scene;
} sections[] = {
    {NULL, scene_keys, "", "{}"},
    {"restitution", restitution_keys, "restitution.", "{}"},
    {"shape", shape_keys, "obstacles.0.", "obstacles: [{regular: 3}]"},
    {"repeat", repeat_keys, "obstacles.0.repeat.",
     "obstacles: [{circle: 1, repeat: {step: [3, 3]}}]"},
    {"compartments", compartment_keys, "compartments.",
     "compartments: {from: -1e10, to: 1e10, count: 1, height: 1}"},
    {"ball", ball_keys, "balls.0.", "room: {circle: 1e10}\nballs: [{count: 1}, {}]"},
    {"picture", picture_keys, "picture.", "{}"},
};

static bool loads(const struct section *section, const char *key, const json_t *value) {
    carom_draft *draft = draft_of(section->scene);
    for (int form = 0; section->keys == shape_keys && form < FORM_COUNT; form++) {
        if (strcmp(key, shape_keys[form]) == 0) {
            set(draft, "obstacles.0.regular", "null");
        }
    }
    if (strcmp(key, "open") == 0 || strcmp(key, "outline") == 0) {
        set(draft, "obstacles.0", "{file: room.csv}");
    }
    scene_text path = {0};
    scene_text_add(&path, "%s%s", section->path, key);
    char *text = json_dumps(value, JSON_ENCODE_ANY);
    set(draft, path.text, text);
    carom_scene *scene = carom_scene_create(draft, NULL);
    bool ok = scene;
    carom_scene_destroy(scene);
    carom_draft_destroy(draft);
    free(text);
    return ok;
}

static void compare(const struct section *section, const char *key, json_t *value) {
    bool is_valid = conforms(value, property(section->name, key));
    if (loads(section, key, value) != is_valid) {
        fail_msg("%s%s: %s is %s the schema only", section->path, key,
                 json_dumps(value, JSON_ENCODE_ANY), is_valid ? "valid in" : "refused by");
    }
}

// Each bound, and the whole numbers just beyond. The largest counts would take too long to load.
static void compare_bounds(const struct section *section, const char *key) {
    const json_t *rules = property(section->name, key);
    for (int side = -1; side <= 1; side += 2) {
        json_t *bound = json_object_get(rules, side < 0 ? "minimum" : "maximum");
        json_t *beyond = json_integer((json_int_t)json_number_value(bound) + side);
        if (bound) {
            compare(section, key, beyond);
        }
        if (bound && json_number_value(bound) < 1e5) {
            compare(section, key, bound);
        }
        json_decref(beyond);
    }
}

static void compare_key(const struct section *section, const char *key, const json_t *probes) {
    json_t *rules = property(section->name, key);
    const json_t *examples = json_object_get(rules, "examples");
    assert_true(json_string_length(json_object_get(rules, "description")) > 0);
    assert_true(json_array_size(examples) > 0);
    for (size_t i = 0; i < json_array_size(examples); i++) {
        assert_true(conforms(json_array_get(examples, i), rules));
        compare(section, key, json_array_get(examples, i));
    }
    // No schema can tell whether a file exists, how many outlines it has, or whether vertices
    // enclose an area.
    // Nor does this test follow the rules for edges, or between fresnel and index.
    bool needs_more = strcmp(key, "edges") == 0 || strcmp(key, "fresnel") == 0 ||
                      strcmp(key, "file") == 0 || strcmp(key, "outline") == 0 ||
                      strcmp(key, "vertices") == 0;
    for (size_t i = 0; !needs_more && i < json_array_size(probes); i++) {
        compare(section, key, json_array_get(probes, i));
    }
    compare_bounds(section, key);
    if (section->keys != shape_keys || find_word(key, shape_keys) >= FORM_COUNT) {
        compare(section, key, json_null());
    }
}

static void the_schema_and_the_loader_agree(void **state) {
    (void)state;
    write_file("room.csv", "0,0\n1,0\n0,1\n");
    json_t *probes =
        json_loads("[-1, 0, 0.5, 1, 5, true, [], [1], [1, 2], [-1, 2], [100, 200], "
                   "[1, 2, 3], [[0, 0], [1, 2]], [[[0, 0], [1, 2]]], {}, [{}], "
                   "{\"circle\": 1}, [{\"circle\": 1, \"box\": [1, 1]}], {\"odd\": 1}, "
                   "{\"circle\": 1, \"box\": null}, {\"circle\": null}]",
                   0, NULL);
    assert_non_null(probes);
    for (const struct section *section = sections; section < sections + COUNT_OF(sections);
         section++) {
        size_t count = 0;
        for (; section->keys[count]; count++) {
            compare_key(section, section->keys[count], probes);
        }
        const json_t *rules = definition(section->name);
        assert_int_equal(json_object_size(json_object_get(rules, "properties")), count);
        assert_true(json_is_false(json_object_get(rules, "additionalProperties")));
    }
    json_decref(probes);
}

// These have no scene in which each key stands alone.
static void the_small_maps_have_the_same_keys(void **state) {
    (void)state;
    const struct {
        json_t *rules;
        const char *const *keys;
    } maps[] = {
        {definition("curve"), curve_keys},
        {definition("edge"), edge_keys},
        {definition("note"), note_keys},
        {property("picture", "units"), unit_keys},
        {json_array_get(json_object_get(definition("control"), "anyOf"), 1), control_keys},
    };
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        const json_t *listed = json_object_get(maps[i].rules, "properties");
        size_t count = 0;
        for (const char *const *key = maps[i].keys; *key; key++) {
            bool is_taken = strcmp(*key, "index") != 0; // the loader says that it is a shape's
            assert_int_equal(json_object_get(listed, *key) != NULL, is_taken);
            count += is_taken;
        }
        assert_int_equal(json_object_size(listed), count);
    }
}

static void assert_names(const json_t *rules, const char *const *names) {
    const json_t *choices = json_object_get(rules, "anyOf");
    const json_t *listed = json_object_get(choices ? json_array_get(choices, 0) : rules, "enum");
    size_t count = 0;
    for (; names[count]; count++) {
        assert_true(count < json_array_size(listed));
        assert_string_equal(json_string_value(json_array_get(listed, count)), names[count]);
    }
    assert_int_equal(json_array_size(listed), count + json_is_null(json_array_get(listed, count)));
}

static void the_named_values_are_the_same(void **state) {
    (void)state;
    assert_names(property(NULL, "solver"), solver_names);
    assert_names(definition("stiffness"), stiffness_names);
    assert_names(property("ball", "color"), coloring_names);
    assert_names(property("shape", "surface"), surface_names);
    assert_names(property("picture", "theme"), theme_names);
    assert_names(property("picture", "frame"), frame_names);
    assert_names(property("picture", "style"), style_names);
    assert_names(property("picture", "arrows"), arrow_names);
    assert_names(property("picture", "law"), law_names);
    assert_names(definition("chart"), chart_names);
}

int main(void) {
    schema =
        json_load_file(CAROM_SOURCE_DIR "/schema/carom.schema.json", JSON_REJECT_DUPLICATES, NULL);
    const struct CMUnitTest tests[] = {folder_test(the_schema_and_the_loader_agree),
                                       cmocka_unit_test(the_small_maps_have_the_same_keys),
                                       cmocka_unit_test(the_named_values_are_the_same)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    json_decref(schema);
    return failures;
}
