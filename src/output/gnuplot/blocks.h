// The layers of a panel as gnuplot's blocks of data, $layer1, $layer2 and so on.
#ifndef OUTPUT_GNUPLOT_BLOCKS_H
#define OUTPUT_GNUPLOT_BLOCKS_H

#include "figure/figure.h"

#include <stdio.h>

#define NEXT_ITEM ", \\\n    " // of a command, since gnuplot 6 misreads a very long line

typedef struct data_block {
    char style[256];   // what follows its name in the plot command
    const pen *legend; // for the key, or NULL
} data_block;

typedef LIST_OF(data_block) block_list;

// Writes at least one block, and lists them in place of what `blocks` held. False if memory ran
// out.
bool write_blocks(FILE *script, const figure *figure, const panel *panel, block_list *blocks);

// The item of a plot command that shows a pen in the key, but for its title.
void write_key_entry(FILE *script, pen pen);

#endif
