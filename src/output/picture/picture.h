// Making a picture file, still or moving, from a figure or from a function that draws each frame.
#ifndef OUTPUT_PICTURE_PICTURE_H
#define OUTPUT_PICTURE_PICTURE_H

#include "figure/draw.h"
#include "output/file.h"

// Draws on a figure that has been begun, and leaves it to be ended. It is called on the caller's
// thread, with the share of the run that each frame shows, from 0 to 1; a still shows 1.
typedef bool frame_painter(void *context, figure *figure, double share, carom_error *error);

typedef struct picture_plan {
    output_file *file; // of STILL_FORMATS or FILM_FORMATS
    canvas canvas;
    frame_painter *paint;
    void *context;
    const picture_settings *settings; // from here on, for a film: its rate and length
    int threads;                      // how many gnuplots draw at once; 0 for all cores
} picture_plan;

static inline bool is_film(const output_file *file) {
    return (FILM_FORMATS >> file->format & 1) != 0;
}

// These write the whole file. One figure makes a still.
bool picture_write(const picture_plan *plan, carom_error *error);
bool picture_write_figure(output_file *file, const figure *figure, carom_error *error);

#endif
