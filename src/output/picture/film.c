// The caller's thread fills each frame's figure and encodes the finished frames. In between, a
// pool's threads draw them, each with a gnuplot of its own.
#include "output/picture/film.h"

#include "base/progress.h"
#include "base/thread_pool.h"
#include "output/descriptor.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES_A_THREAD = 3, MOST_GNUPLOTS = 32 };

typedef struct frame {
    figure figure;
    void *picture; // NULL if it could not be drawn
    size_t png_size;
    carom_error error;
} frame;

typedef struct renderer {
    process *gnuplot;
    script_writer writer;
    memory_stream png; // what gnuplot has written of the present frame
    carom_error error; // once it has failed
} renderer;

typedef struct film {
    const picture_plan *plan;
    const film_encoder *type;
    void *encoder;
    atomic_bool is_stopping;
    carom_progress until_stopped;
    renderer renderers[MOST_GNUPLOTS];
    frame queue[FRAMES_A_THREAD * MOST_GNUPLOTS];
    int frame_count, queue_length;
    thread_pool *pool;
} film;

static bool film_goes_on(void *context, const char *task, double done) {
    (void)task, (void)done;
    return !((film *)context)->is_stopping;
}

static bool is_whole_png(const memory_stream *png) {
    static const char ending[] = "\0\0\0\0IEND\xae\x42\x60\x82";
    size_t length = sizeof ending - 1;
    return png->length >= length && memcmp(png->text + png->length - length, ending, length) == 0;
}

static void *render(const film *film, renderer *renderer, frame *frame) {
    memory_stream *png = &renderer->png;
    rewind(png->stream);
    if (!script_write_figure(&renderer->writer, process_input(renderer->gnuplot), &frame->figure,
                             &renderer->error)) {
        return NULL;
    }
    do {
        if (!process_poll(renderer->gnuplot, 0.1, &renderer->error)) {
            return NULL;
        }
        fflush(png->stream);
    } while (!is_whole_png(png));
    frame->png_size = png->length;
    if (film->type->prepare) {
        return film->type->prepare(film->plan->canvas, png->text, png->length, &renderer->error);
    }
    void *copy = malloc(png->length);
    if (!copy) {
        out_of_memory(&renderer->error);
        return NULL;
    }
    return memcpy(copy, png->text, png->length);
}

static frame *frame_of(film *film, int64_t number) {
    return &film->queue[number % film->queue_length];
}

static void draw_frame(void *context, int64_t number, int thread) {
    film *film = context;
    renderer *renderer = &film->renderers[thread];
    frame *frame = frame_of(film, number);
    frame->picture = renderer->error.status ? NULL : render(film, renderer, frame);
    frame->error = renderer->error;
}

static bool renderer_open(film *film, renderer *renderer, carom_error *error) {
    renderer->png.stream = open_memstream(&renderer->png.text, &renderer->png.length);
    if (!renderer->png.stream) {
        return out_of_memory(error);
    }
    renderer->gnuplot = start_gnuplot(renderer->png.stream, &film->until_stopped, error);
    if (renderer->gnuplot) {
        script_set_terminal(&renderer->writer, process_input(renderer->gnuplot), film->plan->canvas,
                            "pngcairo", "");
    }
    return renderer->gnuplot;
}

static void renderer_close(renderer *renderer) {
    process_destroy(renderer->gnuplot);
    script_writer_close(&renderer->writer);
    if (renderer->png.stream) {
        fclose(renderer->png.stream);
        free(renderer->png.text);
    }
}

static bool queue_frame(film *film, int number, carom_error *error) {
    if (!paint_frame(film->plan, &frame_of(film, number)->figure,
                     (double)number / (film->frame_count - 1), error)) {
        return false;
    }
    pool_extend(film->pool, number + 1);
    return true;
}

static bool encode_frame(film *film, int number, carom_error *error) {
    const picture_plan *plan = film->plan;
    do {
        if (!tell_progress(plan->file->progress, "drawing", (double)number / film->frame_count,
                           error)) {
            return false;
        }
    } while (pool_wait(film->pool, number + 1, 1e-3 * POLL_MS) <= number);
    frame *frame = frame_of(film, number);
    if (!frame->picture) {
        return report(error, frame->error.status, "%s", frame->error.message);
    }
    bool added = film->type->add(film->encoder, frame->picture, frame->png_size, error);
    free(frame->picture);
    frame->picture = NULL;
    return added && output_check(plan->file, error);
}

static bool write_frames(film *film, carom_error *error) {
    int count = film->frame_count;
    int queued = 0;
    pool_start(film->pool, 0, draw_frame, film);
    for (int encoded = 0; encoded < count; encoded++) {
        for (; queued < count && queued < encoded + film->queue_length; queued++) {
            if (!queue_frame(film, queued, error)) {
                return false;
            }
        }
        if (!encode_frame(film, encoded, error)) {
            return false;
        }
    }
    return film->type->finish(film->encoder, error);
}

bool film_write(const picture_plan *plan, carom_error *error) {
    film *film = calloc(1, sizeof *film);
    if (!film) {
        return out_of_memory(error);
    }
    int threads = (int)lesser(thread_count(plan->threads), MOST_GNUPLOTS);
    film->plan = plan;
    film->type = plan->file->format == FORMAT_GIF ? &gif_encoder : &mp4_encoder;
    film->until_stopped = (carom_progress){film, film_goes_on};
    film->queue_length = FRAMES_A_THREAD * threads;
    double fps = plan->settings->fps > 0 ? plan->settings->fps : 20;
    fps =
        plan->file->format == FORMAT_GIF ? lesser(fps, 50) : fps; // browsers slow down a faster one
    double length = plan->settings->length > 0 ? plan->settings->length : 10;
    film->frame_count = (int)greater(round(length * fps), 2);
    film->encoder = film->type->open(plan, fps, error);
    bool is_going = film->encoder != NULL;
    for (int i = 0; is_going && i < threads; i++) {
        is_going = renderer_open(film, &film->renderers[i], error);
    }
    film->pool = is_going ? pool_create(threads, error) : NULL;
    is_going = film->pool && write_frames(film, error);
    film->is_stopping = true;
    pool_destroy(film->pool);
    for (int i = 0; i < threads; i++) {
        renderer_close(&film->renderers[i]);
    }
    for (int i = 0; i < film->queue_length; i++) {
        figure_release(&film->queue[i].figure);
        free(film->queue[i].picture);
    }
    if (film->encoder) {
        film->type->destroy(film->encoder);
    }
    free(film);
    return is_going;
}
