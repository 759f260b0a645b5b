// The forms that may hold several outlines: `path` and `file`.
#include "scene/caps.h"
#include "scene/drawing/drawing.h"
#include "scene/drawing/path.h"
#include "scene/drawing/svg.h"
#include "scene/loader.h"
#include "scene/table/table.h"
#include "scene/words.h"

#include <stdio.h>
#include <stdlib.h>

enum { NONE = -1, MOST_LISTED = 8 };

// Beside a room, what is smaller than this share of it is a label, a scale or an arrow.
#define LABEL_SHARE 0.04

typedef struct outline_reader {
    loader *load;
    const field *item;
    field source;     // the path or the file's name
    const char *file; // NULL for a path
    bool is_svg, is_room;
    drawing drawing;
} outline_reader;

static const drawn_outline *outline_at(const outline_reader *in, int number) {
    return &in->drawing.outlines.items[number];
}

static int outline_count(const outline_reader *in) {
    return (int)in->drawing.outlines.count;
}

static double size_of(const outline_reader *in, int number) {
    return number == NONE ? -1 : outline_size(outline_at(in, number));
}

static bool is_outermost(const drawn_outline *outline) {
    return outline->is_closed && outline->parent == NO_PARENT;
}

// Lists the largest rings that nothing holds.
static bool refuse_choice(const outline_reader *in, field place, const char *cause) {
    char list[MOST_LISTED * 90] = "";
    int listed[MOST_LISTED + 1];
    int count = 0;
    for (int i = 0; i < outline_count(in); i++) {
        int rank = count;
        for (; is_outermost(outline_at(in, i)) && rank > 0 &&
               size_of(in, listed[rank - 1]) < size_of(in, i);
             rank--) {
            listed[rank] = listed[rank - 1];
        }
        listed[rank] = i;
        count += is_outermost(outline_at(in, i)) && count < MOST_LISTED;
    }
    for (int i = 0; i < count; i++) {
        const drawn_outline *outline = outline_at(in, listed[i]);
        vec2 size = box_size(outline->bounds), middle = box_middle(outline->bounds);
        char about[60] = "";
        if (outline->line) {
            snprintf(about, sizeof about, "%s%s%sline %d, ", outline->is_page ? "the page, " : "",
                     outline->name, *outline->name ? ", " : "", outline->line);
        }
        snprintf(list + strlen(list), sizeof list - strlen(list),
                 "; %d (%s%.4g by %.4g at %.4g, %.4g)", listed[i], about, size.x, size.y, middle.x,
                 middle.y);
    }
    return count == 0 ? complain(place, "%s", cause)
                      : complain(place, "%s. Pick one with the key outline%s:%s", cause,
                                 in->is_room ? ", as in --set room.outline=NUMBER" : "", list + 1);
}

// By its name, or else its number.
static bool read_pick(const outline_reader *in, field value, int *picked) {
    for (int i = 0; value.node->kind == NODE_TEXT && i < outline_count(in); i++) {
        if (strncmp(outline_at(in, i)->name, value.node->text,
                    sizeof outline_at(in, i)->name - 1) == 0 &&
            size_of(in, i) > size_of(in, *picked)) {
            *picked = i;
        }
    }
    if (*picked == NONE && !read_whole(value, 0, outline_count(in) - 1, picked)) {
        return refuse_choice(in, value, "no outline has this number or id");
    }
    return !in->is_room || outline_at(in, *picked)->is_closed ||
           refuse_choice(in, value, "this outline does not close, so it cannot be the room");
}

static bool refuse_open(const outline_reader *in, const drawn_outline *chain) {
    vec2 from = in->drawing.edges.items[chain->first].from;
    vec2 to = in->drawing.edges.items[chain->first + chain->count - 1].to;
    char cause[200];
    snprintf(cause, sizeof cause,
             "the outline from (%g, %g) to (%g, %g) does not close, so it is a thin mirror and no "
             "room; close it, or list it under obstacles",
             from.x, from.y, to.x, to.y);
    return refuse_choice(in, in->source, cause);
}

// The page is the room only if there is nothing else.
static bool find_room(const outline_reader *in, int *room) {
    int page = NONE, chain = NONE;
    for (int i = 0; i < outline_count(in); i++) {
        const drawn_outline *outline = outline_at(in, i);
        int *largest = outline->is_page ? &page : outline->is_closed ? room : &chain;
        *largest = size_of(in, i) > size_of(in, *largest) ? i : *largest;
    }
    *room = *room == NONE && chain == NONE ? page : *room;
    if (*room == NONE) {
        return refuse_open(in, outline_at(in, chain));
    }
    box bounds = outline_at(in, *room)->bounds;
    if (chain != NONE && outline_at(in, chain)->area != 0 &&
        box_holds(outline_at(in, chain)->bounds, bounds.low) &&
        box_holds(outline_at(in, chain)->bounds, bounds.high)) {
        return refuse_open(in, outline_at(in, chain));
    }
    for (int i = 0; i < outline_count(in); i++) {
        if (i != *room && is_outermost(outline_at(in, i)) && !outline_at(in, i)->is_page &&
            (!in->is_svg || size_of(in, i) > LABEL_SHARE * size_of(in, *room))) {
            return refuse_choice(in, in->source, "several outlines could be the room");
        }
    }
    return true;
}

// With the outer one go the smaller ones that reach into it. Without one, all count.
static bool is_kept(const outline_reader *in, int outer, int number) {
    const drawn_outline *outline = outline_at(in, number);
    if (outer == NONE || outline->is_page) {
        return !outline->is_page || outline_count(in) == 1;
    }
    box shared = box_shared(outline->bounds, outline_at(in, outer)->bounds);
    return outline_at(in, outer)->is_closed && shared.low.x <= shared.high.x &&
           shared.low.y <= shared.high.y &&
           (!outline->is_closed || size_of(in, number) < size_of(in, outer));
}

static bool take_vertices(const outline_reader *in, const drawn_outline *outline, shape *shape) {
    loader *load = in->load;
    const drawn_edge *edges = in->drawing.edges.items + outline->first;
    drawn_edge end = {.from = edges[outline->count - 1].to};
    size_t count = outline->count + !outline->is_closed;
    vertex_list list = {calloc(count, sizeof(vertex)), 0, count};
    bool ok = list.items || out_of_memory(load->error);
    for (size_t i = 0; ok && i < count; i++) {
        size_t before = list.count;
        ok =
            (edge_to_vertices(i < outline->count ? &edges[i] : &end, &list, &load->scene->curves) ||
             out_of_memory(load->error)) &&
            count_edges(load, in->source, (double)(list.count - before));
    }
    shape->kind = outline->is_closed ? SHAPE_OUTLINE : SHAPE_SEGMENT;
    shape->vertices = list.items;
    shape->vertex_count = list.count;
    return ok;
}

// Messages about the shape name its place in the file too.
static bool note_place(const outline_reader *in, const drawn_outline *outline, shape *shape) {
    char *origin = NULL;
    if (!in->file || (outline_count(in) == 1 && !in->is_svg)) {
        return true;
    }
    if (asprintf(&origin, "%s (%s:%d)", shape->origin, base_name(in->file), outline->line) < 0) {
        return out_of_memory(in->load->error);
    }
    free(shape->origin);
    shape->origin = origin;
    return true;
}

// In obstacles, solid and cavity take turns from the outside in. `shapes` gives each outline's
// shape, or NONE.
static void link_cavities(const outline_reader *in, const int *shapes) {
    shape *all = in->load->scene->shapes;
    for (int i = 0; i < outline_count(in); i++) {
        bool is_cavity = false;
        for (const drawn_outline *ring = outline_at(in, i);
             shapes[i] != NONE && ring->is_enclosed && shapes[ring->parent] != NONE;
             ring = outline_at(in, ring->parent)) {
            is_cavity = !is_cavity;
        }
        if (is_cavity) {
            shape *holder = &all[shapes[outline_at(in, i)->parent]];
            all[shapes[i]].is_cavity = true;
            all[shapes[i]].next_cavity = holder->next_cavity;
            holder->next_cavity = shapes[i];
        }
    }
}

static bool add_shapes(const outline_reader *in, int outer, int *shapes) {
    carom_scene *scene = in->load->scene;
    int first = (int)scene->shape_count - 1;
    bool has_first = outer != NONE;
    int typed = 0;
    for (int i = 0; i < outline_count(in); i++) {
        const drawn_outline *outline = outline_at(in, i);
        shapes[i] = NONE;
        if (i != outer && !is_kept(in, outer, i)) {
            continue;
        }
        bool is_extra = i != outer && has_first;
        shape *shape = is_extra ? add_shape(in->load, *in->item) : &scene->shapes[first];
        if (!shape || !take_vertices(in, outline, shape) || !note_place(in, outline, shape)) {
            return false;
        }
        has_first = true;
        shapes[i] = (int)(shape - scene->shapes);
        shape->is_extra = is_extra;
        shape->first_edge = typed;
        typed += count_typed_edges(shape);
    }
    if (!in->is_room) {
        link_cavities(in, shapes);
    }
    return has_first || complain(in->source, "the drawing shows nothing but its page");
}

static bool make_shapes(outline_reader *in) {
    loader *load = in->load;
    field pick = field_at(in->item, "outline");
    int outer = NONE;
    in->is_room = load->scene->shapes[load->scene->shape_count - 1].is_room;
    int *shapes = calloc(in->drawing.outlines.count, sizeof *shapes);
    bool ok = (shapes || out_of_memory(load->error)) &&
              (find_parents(&in->drawing, in->file ? in->file : "the path", load->error) ||
               blame(in->source)) &&
              (pick.node ? read_pick(in, pick, &outer) : !in->is_room || find_room(in, &outer)) &&
              add_shapes(in, outer, shapes);
    free(shapes);
    return ok;
}

bool read_path(loader *load, const field *item) {
    outline_reader in = {load, item, .source = field_at(item, "path")};
    if (in.source.node->kind != NODE_TEXT) {
        return complain(in.source, "expected SVG path data, such as \"M 0 0 H 2 V 1 Z\"");
    }
    bool ok = (path_read(in.source.node->text, &in.drawing, load->error) || blame(in.source)) &&
              make_shapes(&in);
    drawing_release(&in.drawing);
    return ok;
}

static bool read_file_text(outline_reader *in, const char *text, size_t length, bool is_open) {
    loader *load = in->load;
    load->table_bytes += length;
    if (load->table_bytes > MOST_TABLE_BYTES) {
        return complain(
            in->source,
            "the scene's tables and drawings are larger than the limit of %d MiB in all",
            MOST_TABLE_BYTES >> 20);
    }
    in->is_svg = is_svg(in->file, text);
    if (in->is_svg) {
        return (!is_open || complain(field_at(in->item, "open"),
                                     "a drawing itself tells which outlines close")) &&
               svg_read(text, length, in->file, &in->drawing, load->error);
    }
    vertex_table table;
    bool ok = table_read(text, length, in->file, &table, load->error) &&
              (table_outlines(&table, is_open, &in->drawing) || out_of_memory(load->error));
    free(table.rows);
    return ok;
}

bool read_outline_file(loader *load, const field *item, bool is_open) {
    outline_reader in = {load, item, .source = field_at(item, "file")};
    if (in.source.node->kind != NODE_TEXT) {
        return complain(in.source, "expected the path of a vertex table or an SVG drawing");
    }
    char *path = draft_table_path(load->reading.draft, in.source.node);
    if (!path) {
        return out_of_memory(load->error);
    }
    in.file = path;
    size_t length = 0;
    char *text = read_whole_file(path, true, &length, load->error);
    bool ok = (text || blame(in.source)) && read_file_text(&in, text, length, is_open) &&
              note_file(load, path) && make_shapes(&in);
    drawing_release(&in.drawing);
    free(text);
    free(path);
    return ok;
}
