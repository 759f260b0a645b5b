// With h(s) the speed times the distance of the curve to the left of the ray, a hit from the free
// side is where h rises through 0. A piece bends one way only, so h rises over a single range of s.
#include "geometry/curve_ray.h"

#include "geometry/crossing.h"

curve_hit curve_cast(const wall *wall, const vec2 *start, const vec2 *ray_velocity, double speed,
                     double tolerance) {
    vec2 p = *start;
    vec2 velocity = *ray_velocity;
    tolerance *= speed;
    const curve_hit miss = {.time = INFINITY};
    vec2 left = left_of(velocity);
    vec2 own_left = unrotate(wall->turn, left);
    bool rises[2];
    for (int end = 0; end < 2; end++) {
        vec2 tangent = wall->piece->tangents[wall->side > 0 ? end : !end];
        rises[end] = wall->side * dot(own_left, tangent) > 0;
    }
    if (!rises[0] && !rises[1]) {
        return miss;
    }
    double range[2] = {-1, 1};
    double h[2] = {dot(left, sub(wall->from, p)), dot(left, sub(wall->to, p))};
    bool is_at_end = lesser(fabs(h[0]), fabs(h[1])) < 2 * JOINT_STEP * tolerance;
    double axis =
        dot(left, p) - copysign(speed * wall->skin, dot(velocity, sub(wall->to, wall->from)));
    if (rises[0] != rises[1] && (h[0] > -tolerance || h[1] < tolerance)) {
        int end = rises[0];
        if (end ? h[0] > tolerance : h[1] < -tolerance) {
            return miss;
        }
        curve_root turn = curve_lowest(wall, times(end ? -1 : 1, left));
        range[end] = turn.s;
        h[end] = dot(left, turn.point.at) - axis;
    }
    if (h[0] > tolerance || h[1] < -tolerance || h[1] - h[0] <= tolerance) {
        return miss;
    }
    // A ray that skims a hollow meets it a little past the tangent, where it truly approaches.
    double level = lesser(greater(h[0] + tolerance / 8, 0), h[1] - tolerance / 8);
    // The guess takes h as a parabola in the share of the range, with the bend of the middle.
    double rise = h[1] - h[0];
    double width = range[1] - range[0];
    double bow = width * width * dot(own_left, wall->piece->terms[2]);
    bow = lesser(greater(bow, -rise), rise);
    double way = level - h[0];
    double guess = range[0] + width * 2 * way /
                                  (rise - bow + sqrt((rise - bow) * (rise - bow) + 4 * bow * way));
    curve_point point = curve_rise(wall, left, axis + level, range[0], range[1], guess).point;
    double ds_length = norm(point.ds);
    double slope = dot(left, point.ds);
    vec2 arm = sub(point.at, p);
    double time = dot(arm, velocity) / (speed * speed);
    vec2 normal = {0, 0};
    if (slope > SKIMMING_SINE * speed * ds_length) {
        normal = times(ds_length, times(1 / dot(point.ds, point.ds), left_of(point.ds)));
        time = (wall->skin == 0 ? cross(arm, point.ds)
                                : cross(arm, point.ds) - wall->skin * ds_length) /
               slope;
    } else if (is_only_a_brush(0, -slope / ds_length, speed * curvature_of(point), tolerance)) {
        // It is met a little before, as in gap_closed_at_graze. A cusp has its plug for that.
        double early = sqrt(1.5 * tolerance / (speed * curvature_of(point))) / speed;
        return time > 2 * early && !curve_has_cusp(wall)
                   ? (curve_hit){.time = time - early, is_at_end}
                   : miss;
    }
    if (time > 0) {
        return (curve_hit){time, is_at_end, normal};
    }
    // The crossing lies behind. It counts if the ray is still at the wall, and still going in.
    double rate = -slope / ds_length;
    double gain = -time * speed * speed * curvature_of(point);
    bool is_there =
        -time * speed * (rate + 0.5 * gain) >= -tolerance && rate + gain < -RATE_NOISE * speed;
    return is_there ? (curve_hit){.is_at_end = is_at_end} : miss;
}
