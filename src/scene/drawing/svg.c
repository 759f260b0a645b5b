#include "scene/drawing/svg.h"

#include "base/error.h"
#include "scene/caps.h"
#include "scene/drawing/drawing.h"
#include "scene/drawing/elements.h"
#include "scene/drawing/path.h"
#include "scene/drawing/style.h"
#include "scene/words.h"

#include <stdio.h>
#include <stdlib.h>

#define ROUNDED_GAP 1e-3   // of an outline's size: programs round their numbers by up to this
#define GEOGEBRA_MARK 18.5 // pixels across its largest point; ticks and arrowheads are smaller
#define GEOGEBRA_LETTER 48 // pixels, in its largest font

typedef struct svg_reader {
    xml_document document;
    style_sheet sheet;
    const xml_element **by_id;
    drawing *drawing;
    box page; // in the scene's coordinates
    bool is_geogebra;
    size_t visits, bytes;
    int line; // of the element at fault
    carom_error *error;
} svg_reader;

// What an element takes over from the one that holds or uses it.
typedef struct svg_context {
    svg_viewport view;
    vec2 used_size; // that a `use` gives its symbol; below 0 for none
    unsigned off;   // CSS properties
    int depth;
    const char *name;
    int line; // of the outermost `use`; 0 for none
    bool is_in_figure, is_clipped;
} svg_context;

bool is_svg(const char *path, const char *text) {
    return same_word(extension_of(path), "svg") ||
           (*after_spaces(text) == '<' && strstr(text, "<svg"));
}

// A fill may reach past the page, and its numbers may be rounded. A frame lies right on the border.
static bool covers_page(const svg_reader *in, const drawn_outline *outline, bool is_stroked) {
    box bounds = outline->bounds;
    vec2 size = box_size(bounds);
    double gap = (is_stroked ? 1e-6 : ROUNDED_GAP) * box_longer_side(in->page);
    box wider = box_padded(bounds, gap), page = box_padded(in->page, gap);
    return outline->is_closed && fabs(outline->area) >= (1 - 1e-6) * size.x * size.y &&
           box_holds(wider, in->page.low) && box_holds(wider, in->page.high) &&
           (!is_stroked || (box_holds(page, bounds.low) && box_holds(page, bounds.high)));
}

// GeoGebra draws its points, labels, grid and axes with the same paths as the figure.
static bool is_geogebras_own(const svg_reader *in, const drawn_outline *outline, double pixel,
                             bool is_stroked) {
    vec2 size = box_size(outline->bounds), page = box_size(in->page);
    return in->is_geogebra &&
           (greater(size.x, size.y) <= (is_stroked ? GEOGEBRA_MARK : GEOGEBRA_LETTER) * pixel ||
            (size.y == 0 && size.x >= page.x - GEOGEBRA_MARK * pixel) ||
            (size.x == 0 && size.y >= page.y - GEOGEBRA_MARK * pixel));
}

static bool draw(svg_reader *in, const xml_element *element, const svg_context *context) {
    bool is_filled = !(context->off & (CSS_FILL | CSS_FILL_OPACITY));
    bool is_stroked = !(context->off & (CSS_STROKE | CSS_STROKE_OPACITY | CSS_STROKE_WIDTH));
    // matplotlib clips what is plotted, but not the frame, the background or the labels.
    if ((context->off & CSS_VISIBILITY) || !(is_filled || is_stroked) ||
        (context->is_in_figure && !context->is_clipped)) {
        return true;
    }
    drawing *drawing = in->drawing;
    size_t first = drawing->outlines.count;
    plotter plotter = {drawing,
                       context->view.map,
                       ROUNDED_GAP,
                       .closes_all = !is_stroked,
                       .model.line = context->line ? context->line : element->line,
                       .error = in->error};
    snprintf(plotter.model.name, sizeof plotter.model.name, "%s", context->name);
    if (!plot_element(&plotter, element, &context->view)) {
        return false;
    }
    size_t end = drawing->outlines.count;
    drawing->outlines.count = first;
    for (size_t i = first; i < end; i++) {
        drawn_outline outline = drawing->outlines.items[i];
        outline.is_page = end == first + 1 && covers_page(in, &outline, is_stroked);
        if (!is_geogebras_own(in, &outline, norm(plotter.map.x), is_stroked)) {
            drawing->outlines.items[drawing->outlines.count++] = outline;
        }
    }
    return true;
}

static int compare_ids(const void *a, const void *b) {
    return strcmp((*(const xml_element *const *)a)->id, (*(const xml_element *const *)b)->id);
}

static bool visit(svg_reader *in, const xml_element *element, svg_context context);

static bool visit_used(svg_reader *in, const xml_element *use, svg_context context) {
    const char *link = NULL;
    for (char **pair = use->attributes; *pair; pair += 2) {
        const char *colon = strchr(*pair, ':');
        link = strcmp(colon ? colon + 1 : *pair, "href") == 0 ? pair[1] : link;
    }
    if (link && *link && *link != '#') {
        return report(in->error, CAROM_BAD_INPUT,
                      "this use points to another file, which Carom does not read; unlink it");
    }
    const xml_element *wanted = &(xml_element){.id = link && *link ? link + 1 : ""};
    const xml_element **found = bsearch(&wanted, in->by_id, in->document.elements.count,
                                        sizeof(xml_element *), compare_ids);
    context.line = context.line ? context.line : use->line;
    return !*wanted->id || !found ||
           (read_lengths(use, "width", "height", &context.view, &context.used_size, in->error) &&
            visit(in, *found, context));
}

static bool visit_children(svg_reader *in, const xml_element *element, svg_context context) {
    bool takes_one = strcmp(element->name, "switch") == 0;
    for (int next = element->first_child; next;) {
        const xml_element *child = &in->document.elements.items[next];
        next = child->next;
        in->bytes += child->bytes;
        if (xml_attribute(child, "requiredExtensions") || strcmp(child->name, "symbol") == 0) {
            continue;
        }
        if (!visit(in, child, context)) {
            return false;
        }
        next = takes_one && !strstr(" title desc metadata foreignObject ", child->name) ? 0 : next;
    }
    return true;
}

static bool check_limits(svg_reader *in, const xml_element *element, int depth) {
    in->bytes += element->bytes;
    if (depth > MOST_DRAWN_NESTING) {
        return report(in->error, CAROM_BAD_INPUT,
                      "groups and uses nest deeper than the limit of %d, or one uses itself",
                      MOST_DRAWN_NESTING);
    }
    if (++in->visits > MOST_DRAWN_ELEMENTS || in->bytes > MOST_DRAWN_BYTES) {
        return report(in->error, CAROM_BAD_INPUT,
                      "with each use written out, the drawing passes the limit of %d elements or "
                      "%d MiB",
                      MOST_DRAWN_ELEMENTS, MOST_DRAWN_BYTES >> 20);
    }
    return in->sheet.tests <= MOST_DRAWING_TESTS ||
           report(in->error, CAROM_BAD_INPUT,
                  "the style sheet takes more than the limit of %d tests", MOST_DRAWING_TESTS);
}

static bool is_matplotlibs_own(const xml_element *element, const svg_context *context) {
    return context->is_in_figure &&
           (starts_with(element->id, "matplotlib.axis_") || starts_with(element->id, "text_"));
}

static bool visit(svg_reader *in, const xml_element *element, svg_context context) {
    enum { GROUP, LINK, SWITCH, SVG, SYMBOL, USE };
    static const char *const holders[] = {"g", "a", "switch", "svg", "symbol", "use", NULL};
    in->line = element->line;
    css_style style = style_of(&in->sheet, element);
    if (!check_limits(in, element, ++context.depth)) {
        return false;
    }
    context.off = (context.off & ~style.given) | style.off;
    if ((context.off & (CSS_DISPLAY | CSS_OPACITY)) || is_matplotlibs_own(element, &context)) {
        return true;
    }
    unsigned on = style.given & ~style.off;
    if ((on & CSS_TRANSFORM) ||
        ((on & CSS_TRANSFORM_ORIGIN) && xml_attribute(element, "transform"))) {
        return report(in->error, CAROM_BAD_INPUT,
                      "Carom reads no CSS transform or transform-origin; use the attribute "
                      "transform alone");
    }
    if (!enter_element(element, &context.view, in->error)) {
        return false;
    }
    if (cross(context.view.map.x, context.view.map.y) == 0) {
        return true;
    }
    context.name = *element->id && !context.line ? element->id : context.name;
    context.is_clipped |= xml_attribute(element, "clip-path") != NULL;
    context.is_in_figure |=
        starts_with(element->id, "figure_") &&
        starts_with(in->document.elements.items[element->first_child].id, "patch_");
    int holder = find_word(element->name, holders);
    if ((holder == SVG && element->parent >= 0) || holder == SYMBOL) {
        vec2 size = context.view.size;
        bool ok = read_lengths(element, "width", "height", &context.view, &size, in->error);
        size = (vec2){context.used_size.x < 0 ? size.x : context.used_size.x,
                      context.used_size.y < 0 ? size.y : context.used_size.y};
        if (!ok || !enter_viewport(element, size, &context.view, in->error)) {
            return false;
        }
    }
    context.used_size = (vec2){-1, -1};
    return holder < 0      ? draw(in, element, &context)
           : holder == USE ? visit_used(in, element, context)
                           : visit_children(in, element, context);
}

static bool visit_root(svg_reader *in) {
    const xml_element *root = in->document.elements.items;
    svg_context context = {
        .view = {{{1, 0}, {0, -1}, {0, 0}}, {NAN, NAN}}, .off = CSS_STROKE, .name = ""};
    box page = {{0, 0}, {NAN, NAN}};
    in->line = root->line;
    if (strcmp(root->name, "svg") != 0) {
        return report(in->error, CAROM_BAD_INPUT, "this is XML, but no SVG drawing");
    }
    if (!(xml_attribute(root, "viewBox")
              ? read_view_box(root, &page, in->error)
              : read_lengths(root, "width", "height", &context.view, &page.high, in->error))) {
        return false;
    }
    context.view.size = box_size(page);
    in->page = (box){{page.low.x, -page.high.y}, {page.high.x, -page.low.y}};
    if (!visit(in, root, context)) {
        return false;
    }
    in->line = root->line;
    return in->drawing->outlines.count > 0 ||
           report(
               in->error, CAROM_BAD_INPUT,
               "the drawing shows no path or shape; text, images and what is hidden do not count");
}

static bool index_ids(svg_reader *in) {
    size_t count = in->document.elements.count;
    in->by_id = calloc(count, sizeof(xml_element *));
    if (!in->by_id) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        in->by_id[i] = &in->document.elements.items[i];
    }
    qsort(in->by_id, count, sizeof(xml_element *), compare_ids);
    return true;
}

bool svg_read(const char *text, size_t length, const char *origin, drawing *drawing,
              carom_error *error) {
    *drawing = (struct drawing){0};
    carom_error cause = {CAROM_OK, ""};
    // How its apps start a stroke, and how its desktop program starts or signs a file.
    bool is_geogebra = strstr(text, "paint-order=\"fill stroke markers\" d=\" M") ||
                       strstr(text, "</g><!-- misc -->") || strstr(text, "geogebra.export");
    svg_reader in = {.drawing = drawing, .is_geogebra = is_geogebra, .error = &cause};
    bool ok = xml_read(text, length, origin, &in.document, error) &&
              ((sheet_read(&in.document, &in.sheet) && index_ids(&in)) || out_of_memory(error)) &&
              (visit_root(&in) ||
               report(error, cause.status, "%s:%d: %s", origin, in.line, cause.message)) &&
              (join_outlines(drawing) || out_of_memory(error));
    free(in.by_id);
    free(in.sheet.rules.items);
    xml_release(&in.document);
    return ok;
}
