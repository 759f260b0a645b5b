// The line of figures under a page's title.
#ifndef FIGURE_RUN_CAPTION_H
#define FIGURE_RUN_CAPTION_H

#include "figure/run/drawing_context.h"

typedef struct caption {
    char text[256];
} caption;

caption caption_of(const drawing_context *context);

#endif
