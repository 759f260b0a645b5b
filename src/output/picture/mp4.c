// MP4 films, through ffmpeg: H.264 in yuv420p with the index first, which plays everywhere.
#include "base/error.h"
#include "base/number.h"
#include "output/descriptor.h"
#include "output/picture/film.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct mp4 {
    output_file *file;
    int scratch; // ffmpeg must seek in what it writes
    process *ffmpeg;
} mp4;

static void mp4_destroy(void *encoder) {
    mp4 *film = encoder;
    process_destroy(film->ffmpeg);
    close_descriptor(&film->scratch);
    free(film);
}

static process *start_ffmpeg(const picture_plan *plan, double fps, const int *scratch,
                             carom_error *error) {
    char rate[NUMBER_ROOM + 1];
    *format_number(rate, fps) = '\0';
    // yuv420p needs an even size. ffmpeg 9 takes the colour space from the frames alone.
    char filters[256];
    snprintf(filters, sizeof filters,
             "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=0x%06x,scale=out_color_matrix=bt709,"
             "format=yuv420p,setparams=colorspace=bt709:color_primaries=bt709:"
             "color_trc=iec61966-2-1",
             plan->canvas.theme->paper);
    // clang-format off
    const char *const arguments[] = {
        "-v", "error", "-y",
        "-f", "image2pipe", "-framerate", rate, "-probesize", "32", "-c:v", "png", "-i", "pipe:0",
        "-vf", filters,
        "-c:v", "libx264", "-preset", "superfast", "-crf", "20",
        "-movflags", "+faststart", "-f", "mp4", "/dev/fd/3", NULL};
    // clang-format on
    return process_start(&(process_plan){.program = PROGRAM_FFMPEG,
                                         .arguments = arguments,
                                         .file = scratch,
                                         .progress = plan->file->progress},
                         error);
}

// It has no name. Gives -1 on failure.
static int open_scratch_file(carom_error *error) {
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/carom-XXXXXX", folder && *folder ? folder : P_tmpdir);
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0) {
        set_error(error, CAROM_FAILED, "cannot make the temporary file %s: %s", path,
                  strerror(errno));
    } else {
        unlink(path);
    }
    return descriptor;
}

static void *mp4_open(const picture_plan *plan, double fps, carom_error *error) {
    mp4 *film = calloc(1, sizeof *film);
    if (!film) {
        out_of_memory(error);
        return NULL;
    }
    film->file = plan->file;
    film->scratch = open_scratch_file(error);
    if (film->scratch >= 0) {
        film->ffmpeg = start_ffmpeg(plan, fps, &film->scratch, error);
    }
    if (!film->ffmpeg) {
        mp4_destroy(film);
        return NULL;
    }
    return film;
}

static bool mp4_add(void *encoder, const void *png, size_t size, carom_error *error) {
    mp4 *film = encoder;
    fwrite(png, 1, size, process_input(film->ffmpeg));
    return process_poll(film->ffmpeg, 0, error);
}

static bool mp4_finish(void *encoder, carom_error *error) {
    mp4 *film = encoder;
    process *ffmpeg = film->ffmpeg;
    film->ffmpeg = NULL;
    if (!process_finish(ffmpeg, error)) {
        return false;
    }
    char bytes[BUFSIZ];
    ssize_t size;
    for (off_t at = 0; (size = pread(film->scratch, bytes, sizeof bytes, at)) > 0; at += size) {
        fwrite(bytes, 1, (size_t)size, film->file->stream);
    }
    return size == 0 ||
           report(error, CAROM_FAILED, "cannot read a temporary file: %s", strerror(errno));
}

const film_encoder mp4_encoder = {
    .open = mp4_open, .add = mp4_add, .finish = mp4_finish, .destroy = mp4_destroy};
