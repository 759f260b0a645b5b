// Every example says what to notice, can be drawn, and has its picture in the gallery.
#include "support/file_tests.h"
#include "support/program.h"
#include "support/raster.h"

#include <stdlib.h>
#include <string.h>

static void check_example(const char *path) {
    assert_memory_equal(read_file(path, NULL), "# ", 2);
    outcome drawn = shell("carom run '%s' --set picture.size=[400,300] -o s.png", path);
    assert_status(drawn, 0);
    assert_string_equal(drawn.err, "");
    raster picture = read_raster("s.png");
    uint32_t paper = raster_color(&picture, (vec2){1, 1});
    assert_true(find_color(&picture, all_of(&picture), paper, 40).count < 0.98 * 400 * 300);
    free(picture.rgb);
    assert_status(shell("test -s \"%s/plots/$(basename '%s' .yaml).png\"", CAROM_SOURCE_DIR, path),
                  0);
}

static void the_gallery_is_small(void **state) {
    (void)state;
    outcome bytes = shell("cat '%s'/plots/* | wc -c", CAROM_SOURCE_DIR);
    assert_in_range(strtol(bytes.out, NULL, 10), 1, 5000000);
}

int main(void) {
    const struct CMUnitTest tests[] = {folder_test(the_gallery_is_small)};
    return cmocka_run_group_tests(tests, NULL, NULL) +
           run_file_tests("polygons/*.yaml", check_example);
}
