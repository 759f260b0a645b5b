// The most that a scene may ask for. docs/scenes.md states each of these.
#ifndef SCENE_CAPS_H
#define SCENE_CAPS_H

// A fuzzer should spend its time on odd scenes, not on large ones.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define SIZE_CAP(most) 2000
#else
#define SIZE_CAP(most) (most)
#endif

enum {
    MOST_FILE_BYTES = 32 << 20,
    MOST_NESTING = 32,
    MOST_KEYS = 1000,       // of one map
    MOST_TEXT_BYTES = 4000, // of a formula, a text or a key
    MOST_VALUES = 2000000,
    MOST_ALIASED_VALUES = 500000,
    MOST_TABLE_ROWS = 1000000,
    MOST_TABLE_BYTES = 64 << 20, // of all the tables and drawings that a scene names
    // Of one drawing, with each `use` written out.
    MOST_DRAWN_ELEMENTS = SIZE_CAP(1000000),
    MOST_DRAWN_BYTES = 64 << 20,
    MOST_DRAWN_EDGES = SIZE_CAP(1000000),
    MOST_DRAWN_OUTLINES = 100000,
    MOST_DRAWN_NESTING = 100,
    MOST_DRAWING_TESTS = 200000000, // of selectors on elements, or of rings for holding each other
    MOST_FUNCTIONS = 20000,
    MOST_EDGES = SIZE_CAP(2000000),       // of all shapes and their copies; a circle counts as one
    MOST_CURVE_PIECES = SIZE_CAP(200000), // which copies share
    MOST_RANDOM_VERTICES = 100000,
    MOST_BALLS = SIZE_CAP(10000000),
    MOST_COMPARTMENTS = 100000,
    MOST_EXPONENT = 16,
    MOST_NOTES = 1000,
    MOST_RELAXATION = 1000,
    FEWEST_PIXELS = 64,
    MOST_PIXELS = 8192, // on a side
    MOST_FPS = 120,
    MOST_FILM_SECONDS = 600,
};

// Within these, products of a few quantities neither overflow nor vanish.
#define LARGEST_NUMBER 1e60
#define SMALLEST_SCALE 1e-60

#endif
