// Numbers that may change with time.
#include "base/list.h"
#include "scene/caps.h"
#include "scene/loader.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static void *open_caller(void *definition) {
    return definition;
}

static double evaluate_caller(void *evaluator, double t) {
    const caller_function *caller = evaluator;
    return caller->function(t, caller->context);
}

static void close_caller(void *evaluator) {
    (void)evaluator;
}

static time_function function_of(const node *value) {
    if (value->kind == NODE_TEXT) {
        return formula_function(value->text);
    }
    caller_function *copy = malloc(sizeof *copy);
    if (copy) {
        *copy = *value->caller;
    }
    return (time_function){copy, open_caller, evaluate_caller, close_caller, NULL};
}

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
    return first->kind == NODE_TEXT ? strcmp(first->text, second->text)
                                    : memcmp(first->caller, second->caller, sizeof *first->caller);
}

static bool reserve_function(loader *load) {
    carom_scene *scene = load->scene;
    size_t needed = scene->function_count + 1;
    return array_reserve(scene->functions, load->function_capacity, needed) &&
           array_reserve(load->function_starts, load->start_capacity, needed);
}

static bool add_function(loader *load, field value, double start, function_of_time *function) {
    carom_scene *scene = load->scene;
    if (scene->function_count == MOST_FUNCTIONS) {
        return complain(value, "the scene has more than the limit of %d different formulas of t",
                        MOST_FUNCTIONS);
    }
    known_function *known = malloc(sizeof *known);
    if (known) {
        *known = (known_function){value.node, (int)scene->function_count + 1};
    }
    if (!known || !reserve_function(load) ||
        !tsearch(known, &load->known_functions, compare_functions)) {
        free(known);
        return out_of_memory(load->error);
    }
    load->function_starts[scene->function_count] = start;
    time_function *added = &scene->functions[scene->function_count++];
    *added = function_of(value.node);
    added->origin = field_origin(value);
    *function = (struct function_of_time){.function = (int)scene->function_count};
    return (added->definition && added->origin) || out_of_memory(load->error);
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
        *function = (struct function_of_time){.function = (*known)->number};
        return true;
    }
    if (value.node->kind == NODE_FUNCTION) {
        double start = evaluate_caller(value.node->caller, 0);
        return fabs(start) <= LARGEST_NUMBER
                   ? add_function(load, value, start, function)
                   : complain(value, "the function gives %g at t = 0", start);
    }
    formula_facts facts;
    if (!read_formula(value, &facts)) {
        return false;
    }
    *function = (struct function_of_time){.start = facts.start, .rate = facts.rate};
    return facts.kind != FORMULA_GENERAL || add_function(load, value, facts.start, function);
}
