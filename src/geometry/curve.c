#include "geometry/curve.h"

#include "base/gauss.h"
#include "geometry/curve_formula.h"

enum { MOST_ROOT_STEPS = 64 };

vec2 curve_place(const wall *wall, double s) {
    const curve_piece *piece = wall->piece;
    vec2 own = piece->formula ? formula_place(piece, wall->side * s, wall->time)
                              : piece_at(piece, wall->side * s).at;
    return add(wall->center, rotate(wall->turn, own));
}

static ALWAYS_INLINE curve_point point_at(const wall *wall, double s) {
    const curve_piece *piece = wall->piece;
    curve_point own = piece->formula ? formula_point(piece, wall->side * s, wall->time)
                                     : piece_at(piece, wall->side * s);
    return (curve_point){add(wall->center, rotate(wall->turn, own.at)),
                         rotate(times(wall->side, wall->turn), own.ds),
                         rotate(wall->turn, own.dss)};
}

curve_point curve_at(const wall *wall, double s) {
    return point_at(wall, s);
}

curve_motion curve_motion_at(const wall *wall, double s) {
    if (!curve_deforms(wall)) {
        return (curve_motion){0};
    }
    curve_motion own = formula_motion(wall->piece, wall->side * s, wall->time);
    vec2 onward = times(wall->side, wall->turn);
    return (curve_motion){rotate(wall->turn, own.dt), rotate(onward, own.dst),
                          rotate(wall->turn, own.dtt), rotate(onward, own.dstt)};
}

static vec2 end_place(const wall *wall, int end, curve_point point) {
    vec2 shift = {(end ? 1 : -1) * curve_overhang(wall, end), wall->skin};
    return add(point.at, rotate(unit(point.ds), shift));
}

void curve_find_ends(wall *wall) {
    wall->from = end_place(wall, 0, curve_at(wall, -1));
    wall->to = end_place(wall, 1, curve_at(wall, 1));
}

// A function of the place on a curve, which has a vector and a number as its parameters.
typedef struct residual {
    double value, slope, bend; // the last is 0 if it is not known
} residual;

typedef residual residual_of(curve_point point, vec2 vector, double number);

// Halley's method for a rising function, kept in its bracket by bisection.
static ALWAYS_INLINE curve_root solve(const wall *wall, residual_of *function, vec2 vector,
                                      double number, double low, double high, double guess,
                                      double last_step) {
    curve_root root = {.s = lesser(greater(guess, low), high)};
    for (int steps = 0; steps < MOST_ROOT_STEPS; steps++) {
        root.point = point_at(wall, root.s);
        residual r = function(root.point, vector, number);
        low = r.value < 0 ? root.s : low;
        high = r.value < 0 ? high : root.s;
        double next = root.s - r.value * r.slope / (r.slope * r.slope - 0.5 * r.value * r.bend);
        bool is_sound = r.slope > 0 && next >= low && next <= high;
        double step = next - root.s;
        root.s = is_sound ? next : 0.5 * (low + high);
        if (is_sound &&
            fabs(r.value) * (r.slope + 0.01 * fabs(r.bend)) <= last_step * r.slope * r.slope) {
            root.point.at = parabola_at(root.point.at, root.point.ds, root.point.dss, step);
            root.point.ds = add_times(root.point.ds, step, root.point.dss);
            break;
        }
        if (high - low <= DBL_EPSILON) {
            break;
        }
    }
    return root;
}

static ALWAYS_INLINE residual height_over(curve_point point, vec2 direction, double level) {
    return (residual){dot(direction, point.at) - level, dot(direction, point.ds),
                      dot(direction, point.dss)};
}

static ALWAYS_INLINE residual slope_along(curve_point point, vec2 direction, double unused) {
    return (residual){dot(direction, point.ds), dot(direction, point.dss), unused};
}

// How far the point is past p along its tangent, with its derivative, each times |c_s|.
static ALWAYS_INLINE residual recession(curve_point point, vec2 p, double unused) {
    vec2 arm = sub(point.at, p);
    double square = dot(point.ds, point.ds);
    return (residual){dot(arm, point.ds),
                      square + cross(point.ds, arm) * cross(point.ds, point.dss) / square, unused};
}

curve_root curve_rise(const wall *wall, vec2 direction, double level, double low, double high,
                      double guess) {
    return solve(wall, height_over, direction, level, low, high, guess, CURVE_RISE_STEP);
}

curve_root curve_lowest(const wall *wall, vec2 direction) {
    return solve(wall, slope_along, direction, 0, -1, 1, 0, CURVE_ROOT_STEP);
}

// A point near the centers of curvature may be beyond an end's normal and yet have a foot, past
// which the distance falls again. Moves that end in to where it still rises, if it does.
static bool find_hidden_foot(const wall *wall, vec2 p, double inner, double *end, residual *there) {
    double sign = copysign(1, *end - inner);
    for (double outer = *end; fabs(outer - inner) > sqrt(CURVE_ROOT_STEP);) {
        double s = 0.5 * (inner + outer);
        residual r = recession(curve_at(wall, s), p, 0);
        if (sign * r.value > 0) {
            *end = s;
            *there = r;
            return true;
        }
        *(r.slope > 0 ? &inner : &outer) = s;
    }
    return false;
}

// With the circle through `point`, at the curvature k, and p at (x, y) along and off the wall:
// the distance is (2 y + k (x^2 + y^2)) / (1 + |(k x, 1 + k y)|).
static curve_foot foot_at(const wall *wall, double s, curve_point point, vec2 p) {
    vec2 along = unit(point.ds);
    vec2 local = unrotate(along, sub(p, point.at));
    double k = curvature_of(point);
    vec2 radial = {k * local.x, 1 + k * local.y};
    double stretch = norm(radial);
    return (curve_foot){.s = s,
                        .point = point,
                        .normal = stretch > 0 ? rotate(along, unit(radial)) : left_of(along),
                        .distance =
                            (2 * local.y + k * dot(local, local)) / (1 + stretch) - wall->skin,
                        .curvature = k,
                        .stretch = stretch};
}

// A disc that just fits a hollow would turn on the spot there, with no bound on the force. For
// such a point the wall goes on as the last circle that is a little wider, and so forms a wedge.
static curve_foot eased_foot(const wall *wall, double s, curve_point point, vec2 p, double wide) {
    curve_foot foot = foot_at(wall, s, point, p);
    if (foot.stretch >= LEAST_STRETCH) {
        return foot;
    }
    for (int i = 0; i < DBL_MANT_DIG; i++) {
        double middle = 0.5 * (s + wide);
        *(1 + curvature_of(curve_at(wall, middle)) * foot.distance < LEAST_STRETCH ? &s : &wide) =
            middle;
    }
    return foot_at(wall, wide, curve_at(wall, wide), p);
}

double curve_tightest(const wall *wall) {
    double top = 0;
    for (int halvings = 1; halvings <= 12; halvings++) {
        bool is_ahead = curvature_of(curve_at(wall, top + 0x1p-13)) <
                        curvature_of(curve_at(wall, top - 0x1p-13));
        top += ldexp(is_ahead ? 1 : -1, -halvings);
    }
    return fabs(top) < 1 - 0x1p-10 ? top : NAN;
}

// The foot in a part of a piece whose curvature only rises or only falls.
typedef struct found_foot {
    curve_root root;
    double
        beyond; // how far the point is past the end's normal, if that end stands in for it; else -1
} found_foot;

static ALWAYS_INLINE found_foot find_foot(const wall *wall, vec2 p, double low, double high,
                                          const curve_point ends[2]) {
    double range[2] = {low, high};
    residual at_ends[2];
    double beyond[2];
    for (int i = 0; i < 2; i++) {
        at_ends[i] = recession(ends[i], p, 0);
        beyond[i] = (i ? -1 : 1) * at_ends[i].value / norm(ends[i].ds);
    }
    int end = beyond[1] > beyond[0];
    // On the end's very normal too, where rounding could pass off the farthest point as the foot.
    bool has_hidden_foot = beyond[!end] < 0 && at_ends[end].slope <= 0 &&
                           find_hidden_foot(wall, p, range[!end], &range[end], &at_ends[end]);
    if (beyond[end] >= 0 && !has_hidden_foot) {
        return (found_foot){{range[end], ends[end]}, beyond[end]};
    }
    double share = at_ends[0].value / (at_ends[0].value - at_ends[1].value);
    double s = solve(wall, recession, p, 0, range[0], range[1],
                     range[0] + share * (range[1] - range[0]), CURVE_ROOT_STEP)
                   .s;
    return (found_foot){{s, curve_at(wall, s)}, -1};
}

// A bend may travel into the middle of a piece that deforms. A point near its center of curvature
// then has a foot on each side of the top.
static found_foot nearer_foot(const wall *wall, vec2 p, double top, const curve_point ends[2],
                              found_foot best) {
    curve_point parted[] = {ends[0], curve_at(wall, top), ends[1]};
    for (int i = 0; i < 2; i++) {
        found_foot other = find_foot(wall, p, i ? top : -1, i ? 1 : top, parted + i);
        if (other.beyond < 0 &&
            norm(sub(other.root.point.at, p)) < norm(sub(best.root.point.at, p))) {
            best = other;
        }
    }
    return best;
}

curve_foot curve_foot_of(const wall *wall, vec2 p) {
    curve_point ends[] = {curve_at(wall, -1), curve_at(wall, 1)};
    found_foot found = find_foot(wall, p, -1, 1, ends);
    curve_point point = found.root.point;
    bool is_near_fit = recession(point, p, 0).slope <= NEAR_FIT * dot(point.ds, point.ds);
    double wide = is_near_fit && fabs(curvature_of(ends[0])) < fabs(curvature_of(ends[1])) ? -1 : 1;
    double top = is_near_fit && curve_deforms(wall) ? curve_tightest(wall) : NAN;
    if (!isnan(top)) {
        found = nearer_foot(wall, p, top, ends, found);
        wide = found.root.s < top ? -1 : 1;
    }
    curve_foot foot = eased_foot(wall, found.root.s, found.root.point, p, wide);
    int end = found.root.s > 0;
    foot.excess = (found.beyond >= 0 ? found.beyond : -norm(sub(foot.point.at, ends[end].at))) -
                  curve_overhang(wall, end) - curve_overlap(wall, end);
    return foot;
}

// The guess, or a step or two from it, leaves a shift whose square is rounding.
bool curve_foot_nearby(const wall *wall, vec2 p, vec2 *normal, double *distance) {
    vec2 chord = sub(wall->to, wall->from);
    double s = curve_guess(wall, dot(chord, sub(p, wall->from)) / dot(chord, chord));
    for (int steps = 0; steps < 3 && fabs(s) <= 1; steps++) {
        curve_point point = point_at(wall, s);
        vec2 arm = sub(p, point.at);
        double square = dot(point.ds, point.ds);
        double lead = dot(arm, point.ds);
        if (fabs(cross(arm, point.ds)) > CURVE_OVERLAP * square + fabs(lead)) {
            break;
        }
        if (fabs(lead) <= CURVE_OVERLAP * square) {
            *normal = left_of(unit(add_times(times(square, point.ds), lead, point.dss)));
            *distance = dot(*normal, arm) - wall->skin;
            return true;
        }
        s += lead * square / (square * square + 0.5 * lead * dot(point.ds, point.dss));
    }
    return false;
}

static curve_integrals integrate_once(const wall *wall, double low, double high) {
    gauss_rule rule = gauss_rule_of(false);
    curve_integrals sums = {0};
    for (const gauss_node *node = rule.nodes; node < rule.nodes + rule.count; node++) {
        curve_point point = curve_at(wall, low + (high - low) * node->share);
        double weight = (high - low) * node->weight;
        double swept = weight * cross(point.at, point.ds);
        sums.length += weight * norm(point.ds);
        sums.area += swept / 2;
        sums.moment = add_times(sums.moment, swept / 3, point.at);
    }
    return sums;
}

static curve_integrals sum_of(curve_integrals a, curve_integrals b) {
    return (curve_integrals){a.length + b.length, a.area + b.area, add(a.moment, b.moment)};
}

// Halving makes the error thousands of times smaller than the change that it brings.
static curve_integrals refine(const wall *wall, double low, double high, curve_integrals whole,
                              double size) {
    double middle = 0.5 * (low + high);
    curve_integrals first = integrate_once(wall, low, middle);
    curve_integrals second = integrate_once(wall, middle, high);
    curve_integrals both = sum_of(first, second);
    double change = fabs(both.length - whole.length) + fabs(both.area - whole.area) / size;
    return change > 256 * DBL_EPSILON * size && high - low > 0x1p-20
               ? sum_of(refine(wall, low, middle, first, size),
                        refine(wall, middle, high, second, size))
               : both;
}

curve_integrals curve_integrate(const wall *wall, double low, double high) {
    curve_integrals whole = integrate_once(wall, low, high);
    return refine(wall, low, high, whole, whole.length + norm(wall->from) + DBL_MIN);
}
