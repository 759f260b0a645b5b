// A figure as gnuplot commands.
#ifndef OUTPUT_GNUPLOT_SCRIPT_H
#define OUTPUT_GNUPLOT_SCRIPT_H

#include "figure/figure.h"
#include "output/gnuplot/fonts.h"
#include "output/gnuplot/replot.h"

#include <stdio.h>

// What lasts from one figure of a gnuplot to the next. It starts zeroed.
typedef struct script_writer {
    bool draws_glyphs; // unlike svg, whose reader chooses the fonts
    bool is_window;
    font_coverage fonts;
    replot_list replots; // of a window
} script_writer;

// Writes `set terminal`. `name` is pngcairo, svg, pdfcairo or a window terminal such as wxt, and
// `options` is any more of its words, or "".
void script_set_terminal(script_writer *writer, FILE *script, canvas canvas, const char *name,
                         const char *options);

// The stream can take any number of figures of that canvas. False if memory ran out; a failed write
// shows on the stream.
bool script_write_figure(script_writer *writer, FILE *script, const figure *figure,
                         carom_error *error);

void script_writer_close(script_writer *writer);

// These write printable text as a gnuplot string that can only ever be text: exactly, and so that
// it is drawn as typed. A character that cannot be drawn becomes a question mark.
void script_quote(FILE *script, const char *name);
void script_quote_drawn(script_writer *writer, FILE *script, const char *text);

#endif
