#include "output/gnuplot/replot.h"

#include "base/hash.h"

#include <string.h>

// Items that are not picked must still be parsed, so the list starts afresh once they outnumber the
// others by this margin.
enum { SPARE_ITEMS = 30 };

// With the mouse on, qt shows the unfinished frame. No click is lost: they wait for a line's end.
static void put_unseen(FILE *script, const char *command) {
    fprintf(script, "unset mouse; %s; set mouse\n", command);
}

void replot_begin_frame(replot_list *known, FILE *script, size_t panel_count) {
    if (known->panel_count == 0 || known->panel_count + panel_count > MOST_KNOWN_PANELS ||
        known->item_count > 2 * known->frame_item_count + SPARE_ITEMS) {
        *known = (replot_list){0};
        // Into a table, so that the window keeps its picture.
        fputs("$nothing << END\n0 0 0 0\nEND\nset xrange [0:1]\nset yrange [0:1]\n"
              "set table $unseen\nplot for [once = 1:0] $nothing notitle\nunset table\n",
              script);
    }
    known->frame_item_count = 0;
    put_unseen(script, "set multiplot");
}

void replot_panel(replot_list *known, FILE *script, const block_list *blocks) {
    uint64_t wanted = EMPTY_HASH;
    for (size_t i = 0; i < blocks->count; i++) {
        wanted = hash_text(wanted, blocks->items[i].style, strlen(blocks->items[i].style) + 1);
    }
    size_t number = 0;
    while (number < known->panel_count && known->panels[number] != wanted) {
        number++;
    }
    known->frame_item_count += blocks->count;
    fprintf(script, "panel = %zu\n", number);
    if (number < known->panel_count || number == MOST_KNOWN_PANELS) {
        put_unseen(script, "replot");
        return;
    }
    known->panels[known->panel_count++] = wanted;
    known->item_count += blocks->count;
    // gnuplot reads an item's data even if its loop is empty, so that is then a single row.
    for (size_t i = 0; i < blocks->count; i++) {
        fprintf(script,
                "%s for [once = 1:(panel == %zu)] (panel == %zu ? '$layer%zu' : '$nothing') %s",
                i ? NEXT_ITEM : "replot", number, number, i + 1, blocks->items[i].style);
    }
    fputc('\n', script);
}
