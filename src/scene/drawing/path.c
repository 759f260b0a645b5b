#include "scene/drawing/path.h"

#include "base/angle.h"
#include "base/error.h"
#include "scene/words.h"

#include <float.h>
#include <stdlib.h>

static const char *after_separator(const char *text) {
    text = after_spaces(text);
    return after_spaces(text + (*text == ','));
}

bool scan_number(const char **text, double *number) {
    const char *start = after_spaces(*text);
    const char *digits = start + (*start == '+' || *start == '-');
    size_t length = number_length(digits);
    if (length == 0) {
        return false;
    }
    *number = length == 1 && *digits == '0' ? 0 : strtod(start, NULL); // which would read 0x1
    *text = after_separator(digits + length);
    return true;
}

// An arc's flags are one digit each, and need nothing between them.
static bool scan_flag(const char **text, double *flag) {
    if (**text != '0' && **text != '1') {
        return false;
    }
    *flag = **text - '0';
    *text = after_separator(*text + 1);
    return true;
}

// On the unit circle of which the ellipse is an image, half the chord is the sine of half the
// angle. Radii that are too small grow until they reach, which gives half an ellipse.
static void plot_typed_arc(plotter *plotter, const double *numbers, vec2 to) {
    vec2 radii = {fabs(numbers[0]), fabs(numbers[1])};
    if (radii.x == 0 || radii.y == 0 || same_point(plotter->at, to)) {
        plot_line(plotter, to);
        return;
    }
    vec2 turn = direction_at(radii.x == radii.y ? 0 : numbers[2] / 180 * M_PI);
    vec2 chord = unrotate(turn, sub(to, plotter->at));
    double sine = 0.5 * hypot(chord.x / radii.x, chord.y / radii.y);
    // The square root would magnify the rounding of a half circle's ends.
    double rounding = 4 * DBL_EPSILON * (taxicab(to) + taxicab(plotter->at)) / norm(chord);
    double bulge = sine >= 1 - rounding ? 1 : sine / (1 + sqrt((1 - sine) * (1 + sine)));
    bulge = numbers[3] != 0 ? 1 / bulge : bulge;
    plot_arc(plotter, radii, turn, numbers[4] != 0 ? bulge : -bulge, to);
}

typedef struct path_state {
    char command;  // as typed
    char previous; // in lower case
    vec2 control;  // the last one of the previous curve
} path_state;

static void plot_command(plotter *plotter, path_state *path, const double *numbers, int count) {
    char kind = lower_case(path->command);
    vec2 at = plotter->at;
    vec2 origin = path->command == kind ? at : (vec2){0, 0};
    vec2 first = add(origin, (vec2){numbers[0], numbers[1]});
    vec2 to = kind == 'h'   ? (vec2){first.x, at.y}
              : kind == 'v' ? (vec2){at.x, origin.y + numbers[0]}
                            : add(origin, (vec2){numbers[count - 2], numbers[count - 1]});
    bool is_smooth = strchr(kind == 's' ? "cs" : "qt", path->previous);
    vec2 mirrored = is_smooth ? add(at, sub(at, path->control)) : at;
    switch (kind) {
    case 'm':
        plot_move(plotter, to);
        path->command = path->command == kind ? 'l' : 'L';
        break;
    case 'c':
        path->control = add(origin, (vec2){numbers[2], numbers[3]});
        plot_cubic(plotter, first, path->control, to);
        break;
    case 's':
        path->control = first;
        plot_cubic(plotter, mirrored, first, to);
        break;
    case 'q':
    case 't':
        path->control = kind == 'q' ? first : mirrored;
        plot_cubic(plotter, add_times(path->control, 1.0 / 3, sub(at, path->control)),
                   add_times(path->control, 1.0 / 3, sub(to, path->control)), to);
        break;
    case 'a':
        plot_typed_arc(plotter, numbers, to);
        break;
    default:
        plot_line(plotter, to);
    }
}

static bool refuse_path(const plotter *plotter, const char *text, const char *place,
                        const char *expected) {
    return *place ? report(plotter->error, CAROM_BAD_INPUT,
                           "expected %s at character %td of the path, not '%.20s'", expected,
                           place - text + 1, place)
                  : report(plotter->error, CAROM_BAD_INPUT, "the path ends where it needs %s",
                           expected);
}

bool plot_path(plotter *plotter, const char *text) {
    static const char commands[] = "zhvmltsqca";
    static const int counts[] = {0, 1, 1, 2, 2, 2, 4, 4, 6, 7};
    path_state path = {.command = 'z', .previous = 'z'};
    const char *next = after_spaces(text);
    if (*next && lower_case(*next) != 'm') {
        return refuse_path(plotter, text, next, "M");
    }
    while (*next && !plotter->has_failed) {
        if (strchr(commands, lower_case(*next))) {
            path.command = *next;
            next = after_separator(next + 1);
        } else if (is_letter(*next) || path.previous == 'z') {
            return refuse_path(plotter, text, next, "one of the commands M L H V C S Q T A Z");
        }
        char kind = lower_case(path.command);
        int count = counts[strchr(commands, kind) - commands];
        double numbers[7] = {0};
        for (int i = 0; i < count; i++) {
            bool is_flag = kind == 'a' && (i == 3 || i == 4);
            if (!(is_flag ? scan_flag : scan_number)(&next, &numbers[i])) {
                return refuse_path(plotter, text, next, is_flag ? "a flag, 0 or 1" : "a number");
            }
        }
        if (kind == 'z') {
            plot_end(plotter, true);
        } else {
            plot_command(plotter, &path, numbers, count);
        }
        path.previous = kind;
    }
    return plot_end(plotter, false);
}

bool path_read(const char *text, drawing *drawing, carom_error *error) {
    *drawing = (struct drawing){0};
    plotter plotter = {drawing, {{1, 0}, {0, 1}, {0, 0}}, .rounding = 1e-12, .error = error};
    return plot_path(&plotter, text) &&
           (drawing->outlines.count > 0 || report(error, CAROM_BAD_INPUT, "the path has no edges"));
}
