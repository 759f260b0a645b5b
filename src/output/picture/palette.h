// Choosing the few colours that a GIF frame may have. Like colours share a bucket, 32 to a channel.
#ifndef OUTPUT_PICTURE_PALETTE_H
#define OUTPUT_PICTURE_PALETTE_H

#include "figure/theme.h"

enum { PALETTE_SIZE = 255, BUCKET_COUNT = 1 << 15 };

typedef struct bucket {
    uint64_t sums[3];
    uint32_t count;
    uint8_t entry; // of the palette, once that is chosen
} bucket;

// Zeroed, it is empty.
typedef struct palette {
    bucket buckets[BUCKET_COUNT];
    struct palette_candidate {
        int bucket;
        float channels[3];
        float weight;
        float miss; // the squared distance to its nearest entry so far
    } candidates[BUCKET_COUNT];
    int candidate_count;
    uint8_t entries[PALETTE_SIZE][3];
    int entry_count;
} palette;

static inline int bucket_number(const uint8_t rgb[3]) {
    return (rgb[0] >> 3) << 10 | (rgb[1] >> 3) << 5 | rgb[2] >> 3;
}

void palette_clear(palette *palette);
void palette_count(palette *palette, const uint8_t rgb[3]);

// Picks the entries for the colours counted, and gives each bucket its nearest.
void palette_choose(palette *palette);

#endif
