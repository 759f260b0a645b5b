// Gauss-Legendre rules for the mean of a function over [0, 1].
#ifndef BASE_GAUSS_H
#define BASE_GAUSS_H

#include <stdbool.h>

typedef struct gauss_node {
    double share, weight;
} gauss_node;

typedef struct gauss_rule {
    const gauss_node *nodes;
    int count;
} gauss_rule;

// Exact up to the degree 3 if `is_short`, and otherwise 11.
static inline gauss_rule gauss_rule_of(bool is_short) {
    static const gauss_node two[] = {{0.21132486540518711775, 0.5}, {0.78867513459481288225, 0.5}};
    static const gauss_node six[] = {{0.03376524289842398609, 0.08566224618958517252},
                                     {0.16939530676686774317, 0.18038078652406930379},
                                     {0.38069040695840154568, 0.23395696728634552369},
                                     {0.61930959304159845432, 0.23395696728634552369},
                                     {0.83060469323313225683, 0.18038078652406930379},
                                     {0.96623475710157601391, 0.08566224618958517252}};
    return is_short ? (gauss_rule){two, 2} : (gauss_rule){six, 6};
}

#endif
