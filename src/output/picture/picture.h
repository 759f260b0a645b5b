// Making a picture file, still or moving, from a figure or from a function that draws each frame.
#ifndef OUTPUT_PICTURE_PICTURE_H
#define OUTPUT_PICTURE_PICTURE_H

#include "figure/draw.h"
#include "output/file.h"

// Draws on a figure that has been begun, and leaves it to be ended. It is called on the caller's
// thread, for frame 0, 1, 2 and so on; a still is frame 0.
typedef bool frame_painter(void *context, figure *figure, int frame, carom_error *error);

typedef struct picture_plan {
    output_file *file; // of STILL_FORMATS or FILM_FORMATS
    canvas canvas;
    frame_painter *paint;
    void *context;
    const carom_progress *progress; // may be NULL
    int frame_count;                // from here on, for a film; see film_timing
    double fps;
    int threads; // how many gnuplots draw at once; 0 for all cores
} picture_plan;

static inline bool is_film(const output_file *file) {
    return (FILM_FORMATS >> file->format & 1) != 0;
}

// Call it before the work starts: it looks for the programs that the file needs.
bool picture_check(const output_file *file, carom_error *error);

// These write the whole file. One figure makes a still.
bool picture_write(const picture_plan *plan, carom_error *error);
bool picture_write_figure(output_file *file, const figure *figure, const carom_progress *progress,
                          carom_error *error);

// Fills in the frame count and rate that the settings ask for.
void film_timing(picture_plan *plan, const picture_settings *settings);

// The time that a frame shows: the first is at 0 and the last at `end_time`.
double frame_time(int frame, int frame_count, double end_time);

#endif
