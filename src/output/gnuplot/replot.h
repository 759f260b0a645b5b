// After every `plot`, wxt paints all that it has so far. A frame of several panels would flicker,
// and cost several paintings. `replot` paints nothing, but it can only add to the last plot
// command. So in a window that command lists all recent panels, of which a variable picks one.
#ifndef OUTPUT_GNUPLOT_REPLOT_H
#define OUTPUT_GNUPLOT_REPLOT_H

#include "output/gnuplot/blocks.h"

enum { MOST_KNOWN_PANELS = 32 };

// What gnuplot's last plot command holds. Zero it whenever that is in doubt.
typedef struct replot_list {
    uint64_t panels[MOST_KNOWN_PANELS]; // hashes of their items
    size_t panel_count;
    size_t item_count, frame_item_count; // in all of them, and in those of the last frame
} replot_list;

// These stand for `set multiplot`, and for a panel's `plot`.
void replot_begin_frame(replot_list *known, FILE *script, size_t panel_count);
void replot_panel(replot_list *known, FILE *script, const block_list *blocks);

#endif
