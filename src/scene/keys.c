#include "scene/keys.h"

#include <stddef.h>

#define EDGE_KEYS "label", "surface", "restitution", "temperature", "transmit", "index", "fresnel"

const char *const scene_keys[] = {
    "title",        "time",     "stiffness", "gravity",     "magnetic",  "potential",
    "drag",         "friction", "exponent",  "restitution", "solver",    "tolerance",
    "relaxation",   "seed",     "still",     "room",        "obstacles", "walls",
    "compartments", "balls",    "picture",   "controls",    "start",     NULL};
const char *const restitution_keys[] = {"balls", "walls", NULL};
const char *const repeat_keys[] = {"columns", "rows", "step", "stagger", NULL};
const char *const curve_keys[] = {"x", "y", "from", "to", NULL};
const char *const compartment_keys[] = {"from", "to", "count", "floor", "height", NULL};
const char *const ball_keys[] = {"position", "velocity",     "radius", "mass",   "charge",
                                 "label",    "color",        "count",  "region", "speed",
                                 "fan",      "direction",    "beam",   "stream", "release",
                                 "trail",    "release_from", NULL};
const char *const picture_keys[] = {
    "size",   "window",    "inset",  "theme",  "frame",      "style",  "floor",          "fps",
    "length", "trail",     "charts", "law",    "subtitle",   "axes",   "x_label",        "y_label",
    "units",  "font_size", "notes",  "arrows", "arrowheads", "angles", "center_of_mass", NULL};
const char *const note_keys[] = {"at", "point", "arrow", "line", "text", "color", NULL};
const char *const unit_keys[] = {"mass", "length", "time", NULL};
const char *const control_keys[] = {"key", "label", "from", "to", NULL};
const char *const shape_keys[] = {"regular", "vertices", "box",       "circle",   "random",
                                  "file",    "ellipse",  "polar",     "curve",    "segment",
                                  "path",    "radius",   "center",    "angle",    "scale",
                                  "spin",    "shrink",   "stiffness", "exponent", "repeat",
                                  "open",    "outline",  "edges",     EDGE_KEYS,  NULL};
const char *const edge_keys[] = {EDGE_KEYS, NULL};

const char *const solver_names[] = {"rk8pd",   "rkf45",  "rkck",  "rk4",   "rk2",
                                    "msadams", "taylor", "exact", "relax", NULL};
const char *const surface_names[] = {"mirror", "absorb", "diffuse", "periodic", NULL};
const char *const theme_names[] = {"light", "dark", "print", NULL};
const char *const frame_names[] = {"lab", "room", "unfolded", "center_of_mass", NULL};
const char *const style_names[] = {"auto", "path", "density", "balls", NULL};
const char *const arrow_names[] = {"auto", "momentum", "velocity", "none", NULL};
const char *const law_names[] = {"normal", "binomial", "none", NULL};
const char *const chart_names[] = {"momentum",      "shares",   "table",  "split",       "energy",
                                   "position",      "velocity", "speeds", "temperature", "pressure",
                                   "pressure_area", "bins",     NULL};
const char *const stiffness_names[] = {"auto", "hard", NULL};
const char *const coloring_names[] = {"auto", "initial", "random", "final", NULL};
const char *const control_names[] = {"spin",        "stiffness",  "gravity", "masses",
                                     "restitution", "relaxation", NULL};
const char *const whole_number_keys[] = {"regular", "random", "count", "columns",
                                         "rows",    "seed",   NULL};
