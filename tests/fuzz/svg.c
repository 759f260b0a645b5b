// An SVG file gives sound outlines, or a cause.
#include "scene/drawing/svg.h"
#include "outlines.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = as_text(data, size);
    drawing drawing;
    carom_error error = {0};
    check_outlines(svg_read(text, size, "drawing", &drawing, &error), &drawing, &error);
    free(text);
    return 0;
}
