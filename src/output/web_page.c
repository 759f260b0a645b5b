// The browser page with a scene inside, and the tables and drawings that the scene names.
#include "output/run/sinks.h"
#include "scene/draft/draft.h"
#include "scene/words.h"
#include "study/summary/json.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>

// The scene goes after this, as JSON.
static const char SCENE_MARK[] = "<script id=\"lesson\" type=\"text/plain\">";

typedef struct packed_scene {
    const carom_draft *draft;
    char *text;
    carom_error error; // of the first file that could not be read
} packed_scene;

// Beside the library in a build folder, or among the installed data.
static char *read_page(carom_error *error) {
    static const char *const folders[] = {"web", CAROM_DATA_FOLDER};
    Dl_info library = {0};
    char *own = dladdr(SCENE_MARK, &library) ? realpath(library.dli_fname, NULL) : NULL;
    char *page = NULL;
    for (int i = 0; own && !page && i < 2; i++) {
        char path[PATH_MAX + 64];
        size_t length = 0;
        snprintf(path, sizeof path, "%.*s%s/carom.html", (int)(base_name(own) - own), own,
                 folders[i]);
        page = read_whole_file(path, true, &length, NULL);
    }
    free(own);
    if (page && strstr(page, SCENE_MARK)) {
        return page;
    }
    free(page);
    set_error(error, CAROM_FAILED,
              "this Carom was built without its browser page; run scripts/web in its source "
              "folder, and install it again if it was installed");
    return NULL;
}

// Without padding. NULL if memory ran out.
static char *base64_of(const unsigned char *bytes, size_t length) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t count = (4 * length + 2) / 3;
    char *text = calloc(count + 1, 1);
    for (size_t i = 0; text && i < count; i++) {
        const unsigned char *pair = bytes + 6 * i / 8; // a zero byte follows the last
        text[i] = digits[(pair[0] << 8 | pair[1]) >> (10 - 6 * i % 8) & 63];
    }
    return text;
}

static void put_files(json_writer *json, packed_scene *scene, const node *tree) {
    for (size_t i = 0; node_has_items(tree) && i < tree->count; i++) {
        put_files(json, scene, &tree->items[i]);
    }
    if (tree->kind != NODE_TEXT || !tree->key || !same_word(tree->key, "file") ||
        scene->error.status) {
        return;
    }
    size_t length = 0;
    char *path = draft_table_path(scene->draft, tree);
    char *bytes = path ? read_whole_file(path, true, &length, &scene->error) : NULL;
    char *packed = bytes ? base64_of((const unsigned char *)bytes, length) : NULL;
    if (!packed && !scene->error.status) {
        out_of_memory(&scene->error);
    }
    json_begin_array(json, NULL);
    json_put_text(json, NULL, tree->text);
    json_put_text(json, NULL, packed);
    json_end_array(json);
    free(packed);
    free(bytes);
    free(path);
}

static void put_scene(json_writer *json, void *subject) {
    packed_scene *scene = subject;
    json_put_text(json, "name", base_name(scene->draft->origin));
    json_put_text(json, "text", scene->text);
    json_begin_array(json, "files");
    put_files(json, scene, &scene->draft->root);
    json_end_array(json);
}

bool write_web_page(const scene_run *run, output_file *file, carom_error *error) {
    packed_scene scene = {.draft = run->options.draft};
    char *page = is_given(scene.draft, "draft for the page", error) ? read_page(error) : NULL;
    scene.text = page ? draft_text_as_typed(scene.draft, error) : NULL;
    char *json = scene.text ? json_text(put_scene, &scene, error) : NULL;
    bool ok = json &&
              (!scene.error.status || report(error, scene.error.status, "%s", scene.error.message));
    if (ok) {
        const char *rest = strstr(page, SCENE_MARK) + strlen(SCENE_MARK);
        fwrite(page, 1, (size_t)(rest - page), file->stream);
        // With no '<', no text of the user's can end the element.
        for (char *unwritten = json, *part; (part = strsep(&unwritten, "<"));) {
            fprintf(file->stream, "%s%s", part, unwritten ? "\\u003c" : "");
        }
        fputs(rest, file->stream);
    }
    free(json);
    free(scene.text);
    free(page);
    return ok && output_check(file, error);
}
