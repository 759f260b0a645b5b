// The examples, and a scene's text, trajectory and summary.
#include "base/error.h"
#include "output/run/sinks.h"
#include "scene/draft/draft.h"
#include "study/summary/json.h"
#include "web/exports.h"

#include <carom/carom.h>

#include <stdlib.h>

carom_error *web_error_create(void) {
    return calloc(1, sizeof(carom_error));
}

static void put_examples(json_writer *json, void *subject) {
    (void)subject;
    size_t count = 0;
    const carom_example *examples = carom_examples(&count);
    json_begin_array(json, "examples");
    for (const carom_example *example = examples; example < examples + count; example++) {
        carom_draft *draft = carom_draft_parse(example->text, example->name, NULL);
        const node *title = draft ? node_find(&draft->root, "title") : NULL;
        json_begin_object(json, NULL);
        json_put_text(json, "name", example->name);
        json_put_text(json, "title", title ? title->text : example->name);
        json_put_text(json, "text", example->text);
        json_end_object(json);
        carom_draft_destroy(draft);
    }
    json_end_array(json);
}

char *web_examples(carom_error *error) {
    return json_text(put_examples, "", error);
}

char *web_draft_text(const carom_draft *draft, carom_error *error) {
    return draft_text_as_typed(draft, error);
}

char *web_trajectory(const carom_draft *draft, carom_error *error) {
    char *text = NULL;
    size_t length = 0;
    output_file file = {.name = "the CSV", .stream = open_memstream(&text, &length)};
    if (!file.stream) {
        out_of_memory(error);
        return NULL;
    }
    carom_scene *scene = carom_scene_create(draft, error);
    scene_run *run = scene ? run_create(scene, NULL, error) : NULL;
    bool ok = run && add_trajectory(run, &file, NULL, error) && run_complete(run, error) &&
              (!ferror(file.stream) || out_of_memory(error));
    run_end(run, false);
    carom_scene_destroy(scene);
    fclose(file.stream);
    if (!ok) {
        free(text);
        return NULL;
    }
    return text;
}

char *web_summary(const carom_draft *draft, bool lyapunov, bool spectrum, int bounces,
                  int collisions, carom_error *error) {
    carom_run_options options = carom_default_run_options();
    options.lyapunov = lyapunov;
    options.spectrum = spectrum;
    options.bounce_limit = bounces;
    options.collision_limit = collisions;
    options.ignore_time = bounces || collisions;
    carom_scene *scene = carom_scene_create(draft, error);
    carom_run_result *result = scene ? carom_compute_run(scene, &options, error) : NULL;
    char *summary = result ? carom_summary_json(result->simulation, error) : NULL;
    carom_run_result_destroy(result);
    carom_scene_destroy(scene);
    return summary;
}
