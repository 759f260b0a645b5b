// GIF films. gnuplot's own gif terminal does not smooth edges, so its PNGs are turned into frames
// here. A frame holds only the pixels that have changed, with a palette of their own.
#include "base/error.h"
#include "output/picture/film.h"
#include "output/picture/palette.h"

#include <gif_lib.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum {
    UNCHANGED = PALETTE_SIZE, // the transparent entry
    UNSEEN_CHANGE = 6,        // in a channel; smaller ones wait until they add up
};

typedef struct gif {
    const picture_plan *plan;
    GifFileType *file;
    double fps;
    int frame_count;
    uint8_t *shown;   // RGB of each pixel when it was last written
    uint8_t *entries; // of each pixel in the present frame
    palette palette;
} gif;

typedef struct patch {
    int left, right, top, bottom; // the last two of each pair are one past it
} patch;

static int write_bytes(GifFileType *file, const GifByteType *bytes, int count) {
    fwrite(bytes, 1, (size_t)count, file->UserData);
    return count; // the output remembers a failed write, and its cause
}

static bool gif_failed(const gif *film, carom_error *error) {
    return report(error, CAROM_FAILED, "%s: %s", film->plan->file->name,
                  GifErrorString(film->file->Error));
}

static void gif_destroy(void *encoder) {
    gif *film = encoder;
    if (film->file) {
        EGifCloseFile(film->file, NULL);
    }
    free(film->shown);
    free(film->entries);
    free(film);
}

static bool put_header(gif *film) {
    static const uint8_t for_ever[] = {1, 0, 0};
    canvas canvas = film->plan->canvas;
    GifFileType *file = film->file;
    EGifSetGifVersion(file, true);
    return EGifPutScreenDesc(file, canvas.width, canvas.height, 8, 0, NULL) &&
           EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(file, 11, "NETSCAPE2.0") &&
           EGifPutExtensionBlock(file, sizeof for_ever, for_ever) && EGifPutExtensionTrailer(file);
}

static void *gif_open(const picture_plan *plan, double fps, carom_error *error) {
    size_t pixels = (size_t)plan->canvas.width * (size_t)plan->canvas.height;
    gif *film = calloc(1, sizeof *film);
    if (film) {
        film->plan = plan;
        film->fps = fps;
        film->shown = calloc(pixels, 3);
        film->entries = malloc(pixels);
        film->file = EGifOpen(plan->file->stream, write_bytes, NULL);
        if (film->shown && film->entries && film->file && put_header(film)) {
            return film;
        }
        gif_destroy(film);
    }
    out_of_memory(error);
    return NULL;
}

static void *decode_png(canvas canvas, const void *png, size_t size, carom_error *error) {
    png_image reader = {.version = PNG_IMAGE_VERSION};
    uint8_t *pixels = calloc((size_t)canvas.width * (size_t)canvas.height, 3);
    if (!pixels) {
        out_of_memory(error);
        return NULL;
    }
    if (png_image_begin_read_from_memory(&reader, png, size) && (int)reader.width == canvas.width &&
        (int)reader.height == canvas.height) {
        reader.format = PNG_FORMAT_RGB;
        if (png_image_finish_read(&reader, NULL, pixels, 0, NULL)) {
            return pixels;
        }
    }
    set_error(error, CAROM_FAILED, "gnuplot did not draw a frame of %d x %d pixels. %s",
              canvas.width, canvas.height, reader.message);
    png_image_free(&reader);
    free(pixels);
    return NULL;
}

static bool looks_the_same(const uint8_t *a, const uint8_t *b) {
    return abs(a[0] - b[0]) < UNSEEN_CHANGE && abs(a[1] - b[1]) < UNSEEN_CHANGE &&
           abs(a[2] - b[2]) < UNSEEN_CHANGE;
}

// Marks the pixels that have changed, counts their colours, and returns a patch that holds them.
static patch find_changes(gif *film, const uint8_t *pixels) {
    int width = film->plan->canvas.width;
    int height = film->plan->canvas.height;
    patch changed = {width, 0, height, 0};
    memset(film->entries, UNCHANGED, (size_t)width * (size_t)height);
    for (int y = 0; y < height; y++) {
        size_t start = (size_t)y * (size_t)width;
        for (int x = 0; x < width; x++) {
            const uint8_t *pixel = pixels + 3 * (start + x);
            uint8_t *shown = film->shown + 3 * (start + x);
            if (film->frame_count > 0 && looks_the_same(pixel, shown)) {
                continue;
            }
            memcpy(shown, pixel, 3);
            palette_count(&film->palette, pixel);
            film->entries[start + x] = 0;
            changed = (patch){x < changed.left ? x : changed.left,
                              x < changed.right ? changed.right : x + 1,
                              y < changed.top ? y : changed.top, y + 1};
        }
    }
    return changed.right > 0 ? changed : (patch){0, 1, 0, 1};
}

// Delays are in hundredths of a second, and their rounding does not add up.
static bool put_delay(gif *film) {
    double hundredths = 100 / film->fps;
    double delay =
        round((film->frame_count + 1) * hundredths) - round(film->frame_count * hundredths);
    GraphicsControlBlock control = {.DisposalMode = DISPOSE_DO_NOT,
                                    .DelayTime = (int)lesser(delay, UINT16_MAX),
                                    .TransparentColor = UNCHANGED};
    GifByteType bytes[4];
    int length = (int)EGifGCBToExtension(&control, bytes);
    return EGifPutExtension(film->file, GRAPHICS_EXT_FUNC_CODE, length, bytes);
}

static bool put_patch(gif *film, const uint8_t *pixels, patch patch) {
    const palette *palette = &film->palette;
    GifColorType colors[PALETTE_SIZE + 1] = {{0}};
    memcpy(colors, palette->entries, 3 * (size_t)palette->entry_count);
    ColorMapObject map = {.ColorCount = PALETTE_SIZE + 1, .BitsPerPixel = 8, .Colors = colors};
    int width = patch.right - patch.left;
    bool is_sound = EGifPutImageDesc(film->file, patch.left, patch.top, width,
                                     patch.bottom - patch.top, false, &map);
    for (int y = patch.top; is_sound && y < patch.bottom; y++) {
        size_t start = (size_t)y * (size_t)film->plan->canvas.width + patch.left;
        for (size_t i = start; i < start + width; i++) {
            if (film->entries[i] != UNCHANGED) {
                film->entries[i] = palette->buckets[bucket_number(pixels + 3 * i)].entry;
            }
        }
        is_sound = EGifPutLine(film->file, film->entries + start, width);
    }
    return is_sound;
}

static bool gif_add(void *encoder, const void *pixels, size_t png_size, carom_error *error) {
    (void)png_size;
    gif *film = encoder;
    palette_clear(&film->palette);
    patch changed = find_changes(film, pixels);
    palette_choose(&film->palette);
    if (!put_delay(film) || !put_patch(film, pixels, changed)) {
        return gif_failed(film, error);
    }
    film->frame_count++;
    return true;
}

static bool gif_finish(void *encoder, carom_error *error) {
    gif *film = encoder;
    EGifCloseFile(film->file, NULL);
    film->file = NULL;
    return output_check(film->plan->file, error);
}

const film_encoder gif_encoder = {.open = gif_open,
                                  .prepare = decode_png,
                                  .add = gif_add,
                                  .finish = gif_finish,
                                  .destroy = gif_destroy};
