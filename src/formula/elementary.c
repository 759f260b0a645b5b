// The smooth functions of one value. A new one is a row here.
#include "formula/tape.h"

// Each of these bounds the size of a derivative within r of a, in the complex plane. It is
// infinite or NaN if a singularity lies that near.
static double of_sin(double a, double r) {
    return (fabs(cos(a)) + r) * cosh(r);
}

static double of_cos(double a, double r) {
    return (fabs(sin(a)) + r) * cosh(r);
}

static double over(double distance) {
    return distance > 0 ? 1 / distance : INFINITY;
}

static double of_tan(double a, double r) {
    return pow(over(fabs(cos(a)) - r), 2);
}

static double of_atanh(double a, double r) {
    return over(1 - fabs(a) - r);
}

static double of_asin(double a, double r) {
    return sqrt(of_atanh(a, r));
}

static double of_asinh(double a, double r) {
    return over(hypot(a, 1) - r);
}

static double of_atan(double a, double r) {
    return pow(of_asinh(a, r), 2);
}

static double of_sinh(double a, double r) {
    return cosh(fabs(a) + r);
}

// |cosh(x + iy)|^2 = sinh^2 x + cos^2 y
static double of_tanh(double a, double r) {
    return over(pow(sinh(greater(fabs(a) - r, 0)), 2) + (r < M_PI / 2 ? pow(cos(r), 2) : 0));
}

static double of_exp(double a, double r) {
    return exp(a + r);
}

static double of_log(double a, double r) {
    return M_LOG2E * over(a - r);
}

static double of_sqrt(double a, double r) {
    return 0.5 * sqrt(over(a - r));
}

static double of_acosh(double a, double r) {
    return sqrt(over(a - 1 - r));
}

static double of_cbrt(double a, double r) {
    return pow(over(fabs(a) - r), 2.0 / 3) / 3;
}

const elementary elementaries[ELEMENTARY_COUNT] = {
    {"sin", sin, "cos(a)*da", of_sin, GRAPH_SINE},
    {"cos", cos, "-sin(a)*da", of_cos, GRAPH_COSINE},
    {"tan", tan, "(1 + f^2)*da", of_tan, GRAPH_TANGENT},
    {"asin", asin, "da/sqrt(1 - a^2)", of_asin, GRAPH_MONOTONE},
    {"acos", acos, "-da/sqrt(1 - a^2)", of_asin, GRAPH_MONOTONE},
    {"atan", atan, "da/(1 + a^2)", of_atan, GRAPH_MONOTONE},
    {"sinh", sinh, "cosh(a)*da", of_sinh, GRAPH_MONOTONE},
    {"cosh", cosh, "sinh(a)*da", of_sinh, GRAPH_EVEN},
    {"tanh", tanh, "(1 - f^2)*da", of_tanh, GRAPH_MONOTONE},
    {"asinh", asinh, "da/hypot(a, 1)", of_asinh, GRAPH_MONOTONE},
    {"acosh", acosh, "da/sqrt(a^2 - 1)", of_acosh, GRAPH_MONOTONE},
    {"atanh", atanh, "da/(1 - a^2)", of_atanh, GRAPH_MONOTONE},
    {"exp", exp, "f*da", of_exp, GRAPH_MONOTONE},
    {"log", log, "da/a", of_log, GRAPH_MONOTONE},
    {"ln", log, "da/a", of_log, GRAPH_MONOTONE},
    {"log2", log2, "da/(a*log(2))", of_log, GRAPH_MONOTONE},
    {"log10", log10, "da/(a*log(10))", of_log, GRAPH_MONOTONE},
    {"sqrt", sqrt, "da/(2*f)", of_sqrt, GRAPH_MONOTONE},
    {"cbrt", cbrt, "da/(3*f^2)", of_cbrt, GRAPH_MONOTONE},
};
