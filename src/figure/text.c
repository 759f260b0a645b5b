// The text of a figure.
#include "figure/draw.h"
#include "scene/words.h"

#include <string.h>

enum { MOST_TEXT_BYTES = 1000 };

const char *figure_keep_text(figure *figure, const char *text) {
    if (!text) {
        return NULL;
    }
    char *copy = figure_reserve(figure, texts) ? strndup(text, MOST_TEXT_BYTES) : NULL;
    if (!copy) {
        figure->ran_out_of_memory = true;
        return NULL;
    }
    make_printable(copy);
    return figure->texts.items[figure->texts.count++] = copy;
}

// In ems, for DejaVu Sans, which is as wide as sans fonts come.
static double character_width(unsigned char first_byte) {
    if (first_byte >= 0x80) {
        return first_byte < 0xc0 ? 0 : first_byte < 0xe3 ? 0.7 : 1;
    }
    if (strchr(" .,:;'!|()ijlftrI-", first_byte)) {
        return 0.35;
    }
    if (strchr("mwMW@%", first_byte)) {
        return 0.97;
    }
    return first_byte >= 'A' && first_byte <= 'Z' ? 0.72 : 0.63;
}

double figure_text_width(const figure *figure, const char *text, double size) {
    double width = 0;
    for (; *text; text++) {
        width += character_width((unsigned char)*text);
    }
    return width * size * figure->em;
}

static void put_label(figure *figure, plot_label label) {
    label.text = figure_keep_text(figure, label.text);
    label.lettering.size = figure->em * (label.lettering.size > 0 ? label.lettering.size : 1);
    if (label.text && figure_reserve(figure, labels)) {
        figure->labels.items[figure->labels.count++] = label;
    }
}

void figure_text(figure *figure, vec2 pixel, lettering lettering, const char *text) {
    put_label(figure, (plot_label){text, lettering, pixel, .is_on_canvas = true});
}

void figure_label(figure *figure, vec2 point, lettering lettering, const char *text) {
    if (box_holds(figure->panel.window, point)) {
        put_label(figure, (plot_label){text, lettering, point, .is_on_canvas = false});
    }
}

void figure_fitted_text(figure *figure, vec2 pixel, double width, lettering lettering,
                        const char *text) {
    double size = lettering.size > 0 ? lettering.size : 1;
    double natural = figure_text_width(figure, text, lettering.is_bold ? 1.13 * size : size);
    lettering.size = size * greater(lesser(width / natural, 1), 0.3);
    figure_text(figure, pixel, lettering, text);
}

void figure_heading(figure *figure, const char *title, const char *subtitle) {
    box body = canvas_body(figure->canvas);
    double left = body.low.x + 0.4 * figure->em;
    double width = body.high.x - left;
    figure_fitted_text(figure, (vec2){left, figure->canvas.height - 1.6 * figure->em}, width,
                       (lettering){figure->theme->ink, 1.45, .is_bold = true, .role = TEXT_HEADING},
                       title);
    if (subtitle && !figure->canvas.hides_subtitle) {
        figure_fitted_text(figure, (vec2){left, body.high.y + 1.5 * figure->em}, width,
                           (lettering){figure->theme->faint_ink, 0.95, .role = TEXT_SUBHEADING},
                           subtitle);
    }
}

static box text_box(const figure *figure, vec2 pixel, alignment alignment, double pixels,
                    const char *text) {
    vec2 size = {figure_text_width(figure, text, pixels / figure->em), pixels};
    pixel.x += ((int)ALIGN_CENTER - (int)alignment) * size.x / 2;
    return box_around(pixel, size);
}

bool figure_is_clear(const figure *figure, box pixels) {
    for (size_t i = 0; i < figure->labels.count; i++) {
        const plot_label *label = &figure->labels.items[i];
        lettering own = label->lettering;
        vec2 at = label->is_on_canvas ? label->at : panel_to_canvas(&figure->panel, label->at);
        vec2 shared = box_size(
            box_shared(pixels, text_box(figure, at, own.alignment, own.size, label->text)));
        if (shared.x > 0 && shared.y > 0 && !own.is_upright) {
            return false;
        }
    }
    return true;
}

void figure_text_if_clear(figure *figure, vec2 pixel, lettering lettering, const char *text) {
    box place = text_box(figure, pixel, lettering.alignment, lettering.size * figure->em, text);
    if (figure_is_clear(figure, box_padded(place, 0.15 * figure->em))) {
        figure_text(figure, pixel, lettering, text);
    }
}

void figure_key_row(figure *figure, key_entry *entries, int count, int row) {
    const panel *panel = &figure->panel;
    double em = figure->em;
    double symbols = 0;
    double words = 0; // with their gaps, at a size of 1
    for (int i = 0; i < count; i++) {
        symbols += entries[i].width;
        words += figure_text_width(figure, entries[i].name.text, 1) + 2 * em;
    }
    if (count == 0) {
        return;
    }
    double size = greater(lesser(0.85, (box_size(panel->place).x - symbols - em) / words), 0.2);
    double width = symbols + size * (words - 1.5 * em);
    vec2 at = {box_middle(panel->place).x, panel->place.high.y - (1 + 1.5 * row) * em};
    box patch = box_around(at, (vec2){width + em, 1.4 * em});
    figure_fill(figure, figure->theme->label_patch,
                (box){canvas_to_panel(panel, patch.low), canvas_to_panel(panel, patch.high)});
    at.x -= width / 2;
    for (key_entry *entry = entries; entry < entries + count; entry++) {
        entry->from = canvas_to_panel(panel, at);
        at.x += entry->width;
        entry->to = canvas_to_panel(panel, at);
        figure_text(figure, (vec2){at.x + 0.5 * size * em, at.y},
                    (lettering){figure->theme->ink, .size = size}, entry->name.text);
        at.x += figure_text_width(figure, entry->name.text, size) + 2 * size * em;
    }
}
