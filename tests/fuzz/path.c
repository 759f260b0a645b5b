// Path data gives sound outlines, or a cause.
#include "scene/drawing/path.h"
#include "outlines.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = as_text(data, size);
    drawing drawing;
    carom_error error = {0};
    check_outlines(path_read(text, &drawing, &error), &drawing, &error);
    free(text);
    return 0;
}
