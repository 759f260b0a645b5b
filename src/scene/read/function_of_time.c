// Numbers that may change with time.
#include "base/list.h"
#include "scene/caps.h"
#include "scene/loader.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct known_function {
    const node *value;
    int number;
} known_function;

static int compare_functions(const void *a, const void *b) {
    const node *first = ((const known_function *)a)->value;
    const node *second = ((const known_function *)b)->value;
    if (first->kind != second->kind) {
        return first->kind < second->kind ? -1 : 1;
    }
    if (first->kind == NODE_TEXT) {
        return strcmp(first->text, second->text);
    }
    double gap = first->caller->time_scale - second->caller->time_scale;
    return gap != 0 ? (gap > 0) - (gap < 0)
                    : memcmp(first->caller, second->caller, offsetof(caller_function, time_scale));
}

static bool add_function(loader *load, field value, function_of_time *function) {
    carom_scene *scene = load->scene;
    if (scene->function_count == MOST_FUNCTIONS) {
        return complain(value, "the scene has more than the limit of %d different formulas of t",
                        MOST_FUNCTIONS);
    }
    known_function *known = malloc(sizeof *known);
    if (known) {
        *known = (known_function){value.node, (int)scene->function_count + 1};
    }
    if (!known ||
        !array_reserve(scene->functions, load->function_capacity, scene->function_count + 1) ||
        !tsearch(known, &load->known_functions, compare_functions)) {
        free(known);
        return out_of_memory(load->error);
    }
    waveform *added = &scene->functions[scene->function_count++];
    *added = (waveform){.origin = field_origin(value)};
    *function = (function_of_time){.function = (int)scene->function_count};
    if (!added->origin) {
        return out_of_memory(load->error);
    }
    if (value.node->kind == NODE_TEXT) {
        return formula_waveform(value.node->text, added, load->error);
    }
    const caller_function *caller = value.node->caller;
    added->function = caller->function;
    added->context = caller->context;
    added->time_scale = caller->time_scale;
    added->start = caller->function(0, caller->context);
    return fabs(added->start) <= LARGEST_NUMBER ||
           complain(value, "the function gives %g at t = 0", added->start);
}

bool read_function_of_time(loader *load, field value, function_of_time *function) {
    if (!value.node) {
        return true;
    }
    known_function **known = NULL;
    if (value.node->kind == NODE_TEXT || value.node->kind == NODE_FUNCTION) {
        known = tfind(&(known_function){value.node, 0}, &load->known_functions, compare_functions);
    }
    if (known) {
        *function = (function_of_time){.function = (*known)->number};
        return true;
    }
    if (value.node->kind == NODE_FUNCTION) {
        return add_function(load, value, function);
    }
    formula_facts facts;
    if (!read_formula(value, &facts)) {
        return false;
    }
    *function = (function_of_time){.start = facts.start, .rate = facts.rate};
    return facts.kind != FORMULA_GENERAL || add_function(load, value, function);
}
