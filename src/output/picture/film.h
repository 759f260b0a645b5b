// Films. Several gnuplots draw the frames as PNGs, and an encoder takes them in order.
#ifndef OUTPUT_PICTURE_FILM_H
#define OUTPUT_PICTURE_FILM_H

#include "output/gnuplot/script.h"
#include "output/picture/picture.h"
#include "output/process.h"

typedef struct film_encoder {
    void *(*open)(const picture_plan *plan, double fps, carom_error *error);
    // Turns a PNG into what `add` takes, which is to be freed. It runs on any thread, and is NULL
    // if `add` takes the PNG itself.
    void *(*prepare)(canvas canvas, const void *png, size_t size, carom_error *error);
    bool (*add)(void *encoder, const void *frame, size_t png_size, carom_error *error);
    bool (*finish)(void *encoder, carom_error *error);
    void (*destroy)(void *encoder);
} film_encoder;

extern const film_encoder gif_encoder, mp4_encoder;

bool film_write(const picture_plan *plan, carom_error *error);

// What films share with stills.
bool paint_frame(const picture_plan *plan, figure *figure, double share, carom_error *error);
process *start_gnuplot(FILE *output, const carom_progress *progress, carom_error *error);

#endif
