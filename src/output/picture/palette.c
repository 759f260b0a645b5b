#include "output/picture/palette.h"

typedef struct palette_candidate candidate;

void palette_clear(palette *palette) {
    for (int i = 0; i < palette->candidate_count; i++) {
        palette->buckets[palette->candidates[i].bucket] = (bucket){0};
    }
    palette->candidate_count = palette->entry_count = 0;
}

void palette_count(palette *palette, const uint8_t rgb[3]) {
    int number = bucket_number(rgb);
    bucket *bucket = &palette->buckets[number];
    if (bucket->count++ == 0) {
        palette->candidates[palette->candidate_count++].bucket = number;
    }
    for (int i = 0; i < 3; i++) {
        bucket->sums[i] += rgb[i];
    }
}

// Makes an entry of one candidate, and returns the one that is then served worst, or NULL.
static const candidate *add_entry(palette *palette, candidate chosen) {
    int entry = palette->entry_count++;
    for (int i = 0; i < 3; i++) {
        palette->entries[entry][i] = (uint8_t)lroundf(chosen.channels[i]);
    }
    const candidate *worst = NULL;
    float worst_cost = 0;
    for (int i = 0; i < palette->candidate_count; i++) {
        candidate *other = &palette->candidates[i];
        float red = other->channels[0] - chosen.channels[0];
        float green = other->channels[1] - chosen.channels[1];
        float blue = other->channels[2] - chosen.channels[2];
        float miss = red * red + green * green + blue * blue;
        if (miss < other->miss) {
            other->miss = miss;
            palette->buckets[other->bucket].entry = (uint8_t)entry;
        }
        if (other->miss * other->weight > worst_cost) {
            worst_cost = other->miss * other->weight;
            worst = other;
        }
    }
    return worst;
}

// Greedily, so that flat colours are kept as they are and the shades of their edges share the rest.
void palette_choose(palette *palette) {
    for (int i = 0; i < palette->candidate_count; i++) {
        candidate *each = &palette->candidates[i];
        const bucket *bucket = &palette->buckets[each->bucket];
        for (int j = 0; j < 3; j++) {
            each->channels[j] = (float)bucket->sums[j] / (float)bucket->count;
        }
        each->weight = (float)bucket->count;
        each->miss = INFINITY;
    }
    const candidate *next = palette->candidate_count ? palette->candidates : NULL;
    while (next && palette->entry_count < PALETTE_SIZE) {
        next = add_entry(palette, *next);
    }
}
