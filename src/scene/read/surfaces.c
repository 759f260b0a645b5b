// The keys that say what a shape's walls are made of, for all of them or edge by edge.
#include "formula/tape.h"
#include "scene/keys.h"
#include "scene/loader.h"
#include "scene/words.h"

#include <stdlib.h>
#include <string.h>

// In the order of gate_is_open.
static const char *const gate_variables[] = {"t", "x", "y", "vx", "vy", "speed", NULL};

// In the order of a box's edges.
static const char *const box_sides[] = {"bottom", "right", "top", "left", NULL};

bool add_surface(loader *load, surface made, int *number) {
    surface_table *table = &load->scene->surfaces;
    if (!list_reserve(*table, 1)) {
        return out_of_memory(load->error);
    }
    *number = (int)table->count++;
    table->items[*number] = made;
    return true;
}

static bool read_gate(loader *load, field value, surface *surface) {
    surface_table *table = &load->scene->surfaces;
    if (!value.node) {
        return true;
    }
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a list of pointers
    tape *gate = list_reserve(table->gates, 1) ? tape_create() : NULL;
    if (!gate) {
        return out_of_memory(load->error);
    }
    table->gates.items[table->gates.count++] = gate;
    int flag = field_flag(value);
    surface->gate = flag == 0 ? NULL : gate;
    surface->gate_formula = ONE;
    return flag >= 0 ||
           (compile_field(value, gate_variables, gate, &surface->gate_formula) &&
            (tape_length(gate) <= MOST_GATE_OPERATIONS ||
             complain(value, "has more than the limit of %d operations", MOST_GATE_OPERATIONS)));
}

// A law that the map names takes the place of the one that it has inherited.
static bool read_law(const field *map, surface *surface, bool *is_named) {
    field kind = field_at(map, "surface");
    field temperature = field_at(map, "temperature");
    field index = field_at(map, "index");
    field restitution = field_at(map, "restitution");
    int law = (int)surface->law;
    if (!read_choice(kind, surface_names, &law) ||
        !read_positive(temperature, &surface->temperature) ||
        !read_between(index, 1e-3, 1e3, &surface->index) ||
        !read_between(restitution, 0, 1, &surface->restitution)) {
        return false;
    }
    *is_named = kind.node || temperature.node || index.node || restitution.node;
    bool rebounds = law == SURFACE_MIRROR || law == SURFACE_DIFFUSE;
    bool kind_agrees = temperature.node ? law == SURFACE_DIFFUSE : restitution.node && rebounds;
    const node *laws[] = {temperature.node, index.node, restitution.node,
                          kind_agrees ? NULL : kind.node};
    const node *first = NULL;
    for (size_t i = 0; i < 4; i++) {
        if (first && laws[i]) {
            return complain(*map, "has both '%s' and '%s', but a wall follows one law", first->key,
                            laws[i]->key);
        }
        first = first ? first : laws[i];
    }
    surface->law = temperature.node                ? SURFACE_THERMAL
                   : index.node                    ? SURFACE_GLASS
                   : restitution.node && !rebounds ? SURFACE_MIRROR
                                                   : (surface_law)law;
    return true;
}

// `number` is the surface that the map inherits, and becomes its own.
static bool read_surface(loader *load, const field *map, int *number, bool *names_law) {
    surface_table *table = &load->scene->surfaces;
    surface made = table->items[*number];
    field fresnel = field_at(map, "fresnel");
    field gate = field_at(map, "transmit");
    field label = field_at(map, "label");
    if (!read_law(map, &made, names_law) || !read_flag(fresnel, &made.has_fresnel) ||
        !read_gate(load, gate, &made) ||
        !read_label(label, &table->labels, &load->known_wall_labels, &made.label)) {
        return false;
    }
    if (fresnel.node && made.has_fresnel && made.law != SURFACE_GLASS) {
        return complain(fresnel, "goes only with index");
    }
    if (made.gate && (made.index > 0 || made.law == SURFACE_PERIODIC)) {
        return complain(*map, "transmit does not go with %s",
                        made.index > 0 ? "index" : "surface: periodic");
    }
    if (!*names_law && !fresnel.node && !gate.node && !label.node) {
        return true;
    }
    table->hottest = greater(table->hottest, made.temperature);
    table->coldest =
        made.temperature > 0 ? lesser(table->coldest, made.temperature) : table->coldest;
    return add_surface(load, made, number);
}

static const node *hardening_key(const field *map) {
    for (const char *const *key = edge_keys; *key; key++) {
        if (strcmp(*key, "label") != 0 && field_at(map, *key).node) {
            return field_at(map, *key).node;
        }
    }
    return NULL;
}

static bool harden(loader *load, const field *item, const field *map, shape *shapes, size_t count) {
    const node *cause = hardening_key(map);
    field stiffness = field_at(item, "stiffness");
    if (cause && stiffness.node && is_soft(shapes->stiffness)) {
        return complain(stiffness, "'%s' makes this shape hard, so it takes no stiffness",
                        cause->key);
    }
    for (size_t i = 0; cause && i < count; i++) {
        if (shapes[i].stiffness != INFINITY) {
            load->scene->stiffness_reason = HARD_FOR_SURFACES;
        }
        shapes[i].stiffness = INFINITY;
    }
    return true;
}

static bool find_edge(const field *item, field edge, int count, int *number) {
    const char *key = edge.node->key;
    bool is_box = field_at(item, "box").node;
    *number = is_box ? find_word(key, box_sides) : -1;
    if (is_all_digits(key) && strlen(key) < 10) {
        *number = (int)strtol(key, NULL, 10);
    }
    if (*number >= 0 && *number < count) {
        return true;
    }
    return is_box ? complain(edge, "the edges of a box are left, right, bottom and top")
                  : complain(edge, "the edges of this shape are numbered from 0 to %d", count - 1);
}

// Neither a cut in a curve starts one, nor a last vertex that repeats the first.
static bool starts_typed_edge(const shape *shape, size_t edge) {
    if (shape->vertex_count == 0) {
        return true;
    }
    const vertex *first = shape->vertices, *own = first + edge;
    return !own->is_cut && !(edge + 1 == shape->vertex_count && functions_agree(own->x, first->x) &&
                             functions_agree(own->y, first->y));
}

int count_typed_edges(const shape *shape) {
    int count = 0;
    for (size_t i = 0; i < shape_edge_count(shape); i++) {
        count += starts_typed_edge(shape, i);
    }
    return count;
}

static bool read_edge(loader *load, const field *item, field edge, shape *shapes, size_t count,
                      int total) {
    int number = 0;
    edge_surface own = shapes->surface;
    field index = field_at(&edge, "index");
    if (index.node) {
        return complain(index, "belongs to the whole obstacle, not to one edge");
    }
    if (!find_edge(item, edge, total, &number) ||
        !expect_map(edge, edge_keys, "keys such as {surface: absorb}") ||
        !harden(load, item, &edge, shapes, count) ||
        !read_surface(load, &edge, &own.number, &own.names_law)) {
        return false;
    }
    // The room comes first among the shapes, wherever it was typed.
    for (shape *owner = shapes; owner < shapes + count; owner++) {
        int typed = owner->first_edge - 1;
        for (size_t i = 0; typed <= number && i < shape_edge_count(owner); i++) {
            typed += starts_typed_edge(owner, i);
            if (typed == number) {
                *shape_surface(owner, i) = own;
            }
        }
    }
    return true;
}

bool read_surfaces(loader *load, const field *item, shape *shapes, size_t count) {
    edge_surface whole = {0};
    bool names_law = false;
    if (!read_surface(load, item, &whole.number, &names_law) ||
        !harden(load, item, item, shapes, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        // The holes in a periodic room are mirrors.
        surface made = load->scene->surfaces.items[whole.number];
        if (i == 1 && shapes->is_room && made.law == SURFACE_PERIODIC) {
            made.law = SURFACE_MIRROR;
            if (!add_surface(load, made, &whole.number)) {
                return false;
            }
        }
        shapes[i].surface = whole;
        for (size_t j = 0; j < shapes[i].vertex_count; j++) {
            shapes[i].vertices[j].surface = whole;
        }
    }
    field edges = field_at(item, "edges");
    if (field_is_nothing(edges)) {
        return true;
    }
    if (edges.node->kind != NODE_MAP) {
        return complain(edges, "expected edges with their keys, such as {0: {surface: absorb}}");
    }
    int total = 0;
    for (size_t i = 0; i < count; i++) {
        total += count_typed_edges(&shapes[i]);
    }
    for (size_t i = 0; i < edges.node->count; i++) {
        field edge = field_item(&edges, i);
        if (edge.node->kind != NODE_NULL && !read_edge(load, item, edge, shapes, count, total)) {
            return false;
        }
    }
    return true;
}

void surfaces_release(surface_table *table) {
    for (size_t i = 0; i < table->labels.count; i++) {
        free(table->labels.items[i]);
    }
    for (size_t i = 0; i < table->gates.count; i++) {
        tape_destroy(table->gates.items[i]);
    }
    free(table->labels.items);
    free(table->gates.items);
    free(table->items);
}
