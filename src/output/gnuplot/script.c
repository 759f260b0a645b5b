// gnuplot takes a panel's data first, then its settings and labels, then one plot command.
#include "output/gnuplot/script.h"

#include "base/c_locale.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

static double font_points(double pixels) {
    return greater(0.75 * pixels, 1);
}

// Each terminal has its own idea of a font's size, a line's width and a point's. These settings
// make a font of 12 take 16 pixels, and a `linewidth 1` or a `pointsize pixel` one.
void script_set_terminal(script_writer *writer, FILE *script, canvas canvas, const char *name,
                         const char *options) {
    locale_t callers = c_locale_enter();
    bool is_svg = strcmp(name, "svg") == 0;
    writer->draws_glyphs = !is_svg;
    double points = font_points(canvas_em(canvas));
    fprintf(script, "set encoding utf8\nset terminal %s %s noenhanced font \"sans-serif,%.3g\"",
            name, options, points);
    if (strcmp(name, "pdfcairo") == 0) {
        // It rounds down to whole points.
        fprintf(script, " size %.5fin,%.5fin fontscale 1 linewidth 2", (canvas.width + 0.01) / 72,
                (canvas.height + 0.01) / 72);
    } else {
        fprintf(script, " size %d,%d", canvas.width, canvas.height);
    }
    if (strcmp(name, "qt") != 0) {
        fprintf(script, " rounded background \"#%06x\"", canvas.theme->paper);
    }
    fprintf(script, "%s\npixel = 1.0 / %.4g\n", is_svg ? " dynamic fontscale 1.333" : "",
            is_svg ? 0.75 * points : 6);        // svg sizes its points by the font
    fputs("set datafile nofpe_trap\n", script); // the trap costs system calls for every number
    c_locale_leave(callers);
}

void script_writer_close(script_writer *writer) {
    free(writer->fonts.bits);
    *writer = (script_writer){0};
}

static void put_axis(FILE *script, const figure *figure, const panel *panel, char name) {
    bool is_x = name == 'x';
    box window = panel->window;
    fprintf(script, "unset logscale %c\nset %crange [%.16g:%.16g]\n", name, name,
            is_x ? window.low.x : window.low.y, is_x ? window.high.x : window.high.y);
    if (is_x ? panel->log_x : panel->log_y) {
        fprintf(script, "set logscale %c\n", name);
    }
    axis_ticks ticks = is_x ? panel->x_ticks : panel->y_ticks;
    if (ticks.step == 0) {
        fprintf(script, "unset %ctics\n", name);
        return;
    }
    // gnuplot spaces the numbers by the terminal's font, whatever their own.
    double scale = panel->number_size / (NUMBER_SIZE * canvas_em(figure->canvas));
    fprintf(script,
            "set %ctics %.15g out nomirror scale %.2g,0 offset %.2g,%.2g format \"%%.%dg\" font "
            "\",%.3g\" "
            "tc rgb \"#%06x\"\n",
            name, ticks.step, 0.4 * scale, is_x ? 0 : 1 - 0.5 * scale, is_x ? 1 - 0.7 * scale : 0,
            ticks.digits, font_points(panel->number_size), figure->theme->faint_ink);
}

static void put_axes(FILE *script, const figure *figure, const panel *panel) {
    double width = figure->canvas.width;
    double height = figure->canvas.height;
    fprintf(script, "set margins at screen %.6f, at screen %.6f, at screen %.6f, at screen %.6f\n",
            panel->place.low.x / width, panel->place.high.x / width, panel->place.low.y / height,
            panel->place.high.y / height);
    fprintf(script, "set key top %s font \",%.3g\"\n",
            panel->has_key_at_left ? "left Left reverse" : "right Right noreverse",
            font_points(panel->number_size));
    static const int borders[] = {[AXES_CHART] = 3, [AXES_FRAME] = 15, [AXES_BOX] = 15, 0};
    fprintf(script, "set border %d front lw %.3g lc rgb \"#%06x\"\n", borders[panel->axes],
            panel->rule_width, figure->theme->border);
    put_axis(script, figure, panel, 'x');
    put_axis(script, figure, panel, 'y');
    if (panel->axes == AXES_CHART) {
        fprintf(script, "set grid back lt 1 lw %.3g lc rgb \"#%06x\"\n", panel->rule_width,
                figure->theme->rule);
    } else {
        fputs("unset grid\n", script);
    }
}

static void put_label(script_writer *writer, FILE *script, canvas canvas, const plot_label *label) {
    static const char *const alignments[] = {"left", "center", "right"};
    fputs("set label ", script);
    script_quote_drawn(writer, script, label->text);
    if (label->is_on_canvas) {
        fprintf(script, " at screen %.5f,%.5f", label->at.x / canvas.width,
                label->at.y / canvas.height);
    } else {
        fprintf(script, " at first %.15g,%.15g", label->at.x, label->at.y);
    }
    lettering lettering = label->lettering;
    fprintf(script, " %s front noenhanced font \"sans-serif%s,%.3g\" tc rgb \"#%06x\"%s%s\n",
            alignments[lettering.alignment], lettering.is_bold ? " Bold" : "",
            font_points(lettering.size), lettering.color, lettering.is_boxed ? " boxed" : "",
            lettering.is_upright ? " rotate by 90" : "");
}

static void put_plot(script_writer *writer, FILE *script, const block_list *blocks) {
    for (size_t i = 0; i < blocks->count; i++) {
        const data_block *block = &blocks->items[i];
        fprintf(script, "%s $layer%zu %s", i ? NEXT_ITEM : "plot", i + 1, block->style);
        if (block->legend) {
            fputs(NEXT_ITEM " ", script);
            write_key_entry(script, *block->legend);
            fputs(" title ", script);
            script_quote_drawn(writer, script, block->legend->legend);
        }
    }
    fputc('\n', script);
}

// wxt hides items at random once it has drawn a key, until the next `plot`. So in a window a legend
// is a label in its pen's colour.
static void put_legends(script_writer *writer, FILE *script, const block_list *blocks) {
    int line = 0;
    for (size_t i = 0; i < blocks->count; i++) {
        const pen *pen = blocks->items[i].legend;
        if (pen) {
            fputs("set label ", script);
            script_quote_drawn(writer, script, pen->legend);
            fprintf(script, " at graph 1,1 right offset -0.5,-%d front tc rgb \"#%06x\"\n", ++line,
                    pen->color & 0xffffff);
        }
    }
}

bool script_write_figure(script_writer *writer, FILE *script, const figure *figure,
                         carom_error *error) {
    locale_t callers = c_locale_enter();
    if (writer->is_window) {
        replot_begin_frame(&writer->replots, script, figure->panels.count);
    } else {
        fputs("set multiplot\n", script);
    }
    fprintf(script,
            "unset colorbox\nset clip two\nset key noautotitle samplen 1.5 tc rgb \"#%06x\"\n"
            "set style textbox opaque noborder fillcolor rgb \"#%06x\" margins 1,1\n",
            figure->theme->ink, figure->theme->label_patch);
    block_list blocks = {0};
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < figure->panels.count; i++) {
        const panel *panel = &figure->panels.items[i];
        fputc('\n', script);
        has_memory = write_blocks(script, figure, panel, &blocks);
        put_axes(script, figure, panel);
        for (size_t label = 0; label < panel->labels.count; label++) {
            put_label(writer, script, figure->canvas,
                      &figure->labels.items[panel->labels.first + label]);
        }
        if (writer->is_window) {
            put_legends(writer, script, &blocks);
            replot_panel(&writer->replots, script, &blocks);
        } else {
            put_plot(writer, script, &blocks);
        }
        fputs("unset label\nunset object\n", script);
    }
    fputs("unset multiplot\n", script);
    free(blocks.items);
    c_locale_leave(callers);
    return has_memory || out_of_memory(error);
}
