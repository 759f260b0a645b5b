#include "output/picture/picture.h"

#include "base/error.h"
#include "output/picture/film.h"
#include "scene/words.h"

#include <stdlib.h>
#include <string.h>

bool paint_frame(const picture_plan *plan, figure *figure, double share, carom_error *error) {
    figure_begin(figure, plan->canvas);
    bool painted = plan->paint(plan->context, figure, share, error);
    return figure_end(figure, painted ? error : NULL) && painted;
}

process *start_gnuplot(FILE *output, const carom_progress *progress, carom_error *error) {
    // gnuplot reads its standard input a byte at a time, but a named script through a buffer.
    static const char *const arguments[] = {"--default-settings", "/dev/stdin", NULL};
    return process_start(&(process_plan){PROGRAM_GNUPLOT, arguments, output, .progress = progress},
                         error);
}

// The script draws into a PNG of its own name, in the folder where it is run. The "./" keeps
// gnuplot from taking a name that starts with "|" for a command.
static bool name_output(FILE *script, const char *path, carom_error *error) {
    const char *name = base_name(path);
    const char *extension = strrchr(name, '.');
    char *target;
    if (asprintf(&target, "./%.*s.png", extension ? (int)(extension - name) : 0, name) < 0) {
        return out_of_memory(error);
    }
    make_printable(target);
    fputs("set output ", script);
    script_quote(script, target);
    fputc('\n', script);
    free(target);
    return true;
}

static bool write_script(const output_file *file, const figure *figure, FILE *script,
                         carom_error *error) {
    output_format format = file->format;
    const char *terminal = format == FORMAT_SVG   ? "svg"
                           : format == FORMAT_PDF ? "pdfcairo"
                                                  : "pngcairo";
    script_writer writer = {0};
    fputs("# Drawn by Carom. Edit it as you like, and run it with gnuplot.\n", script);
    script_set_terminal(&writer, script, figure->canvas, terminal, "");
    bool written = (format != FORMAT_GNUPLOT || name_output(script, file->name, error)) &&
                   script_write_figure(&writer, script, figure, error);
    script_writer_close(&writer);
    return written;
}

bool picture_write_figure(output_file *file, const figure *figure, carom_error *error) {
    if (file->format == FORMAT_GNUPLOT) {
        return write_script(file, figure, file->stream, error) && output_check(file, error);
    }
    process *gnuplot = start_gnuplot(file->stream, file->progress, error);
    if (!gnuplot || !write_script(file, figure, process_input(gnuplot), error)) {
        process_destroy(gnuplot);
        return false;
    }
    return process_finish(gnuplot, error) && output_check(file, error);
}

bool picture_write(const picture_plan *plan, carom_error *error) {
    if (is_film(plan->file)) {
        return film_write(plan, error) && output_check(plan->file, error);
    }
    figure figure = {0};
    bool written =
        paint_frame(plan, &figure, 1, error) && picture_write_figure(plan->file, &figure, error);
    figure_release(&figure);
    return written;
}
