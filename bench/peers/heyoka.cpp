// heyoka's Taylor integrator. Each wall is a terminal event that updates the force, which is held
// in runtime parameters: two, or five for springs. The setting "batch" runs eight balls at once and
// counts the crossings of all. Compiling the equations is not timed.
#include "soft_room.h"

#include <heyoka/expression.hpp>
#include <heyoka/kw.hpp>
#include <heyoka/math/cos.hpp>
#include <heyoka/math/pow.hpp>
#include <heyoka/math/sin.hpp>
#include <heyoka/math/time.hpp>
#include <heyoka/taylor.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace hy = heyoka;

constexpr std::uint32_t BATCH = 8;
// In free flight heyoka would take endless steps, and searching those for events is slower.
constexpr double LONGEST_STEP = 1;

struct solver {
    const soft_room *room = nullptr;
    std::uint32_t balls = 1;
    std::optional<hy::taylor_adaptive<double>> single;
    std::optional<hy::taylor_adaptive_batch<double>> batch;
    std::array<std::array<bool, MAX_SIDES>, BATCH> inside{};
    long crossings = 0;
};

namespace {

solver only;

// Flips a wall's flag, and stores the force in the room's frame: (p0, p1), to which springs add
// (p2 x + p3 y, p3 x + p4 y).
bool cross(int wall, int direction, std::uint32_t ball, double *parameters) {
    const soft_room &room = *only.room;
    only.inside[ball][wall] = direction > 0;
    only.crossings++;
    std::array<double, 5> sums{};
    double force = room.has_springs ? room.stiffness * room.apothem : -room.stiffness;
    for (int i = 0; i < room.sides; i++) {
        if (only.inside[ball][i]) {
            const double *n = room.normal[i];
            sums[0] += force * n[0];
            sums[1] += force * n[1];
            sums[2] -= room.stiffness * n[0] * n[0];
            sums[3] -= room.stiffness * n[0] * n[1];
            sums[4] -= room.stiffness * n[1] * n[1];
        }
    }
    for (std::size_t i = 0; i < (room.has_springs ? 5 : 2); i++) {
        parameters[i * only.balls + ball] = sums[i];
    }
    return true;
}

using vector = std::pair<hy::expression, hy::expression>;

// By the angle that the room has turned by, or back by it.
vector turned(const soft_room &room, bool is_back, const hy::expression &x,
              const hy::expression &y) {
    if (room.spin == 0 && room.rocking == 0) {
        return {x, y};
    }
    auto angle = room.rocking == 0 ? room.spin * hy::time : room.rocking * hy::sin(hy::time);
    auto c = hy::cos(angle);
    auto s = hy::sin(angle);
    if (is_back) {
        return {c * x + s * y, c * y - s * x};
    }
    return {c * x - s * y, s * x + c * y};
}

// It holds only the terms that the room has, since heyoka would work out the others too.
vector acceleration(const soft_room &room, const vector &position, const vector &velocity) {
    const auto &[x, y] = position;
    auto [ax, ay] = turned(room, false, hy::par[0], hy::par[1]);
    if (room.has_springs) {
        ax += hy::par[2] * x + hy::par[3] * y;
        ay += hy::par[3] * x + hy::par[4] * y;
    }
    if (room.magnetic != 0) {
        ax += room.magnetic * velocity.second;
        ay -= room.magnetic * velocity.first;
    }
    if (room.quartic != 0 || room.quadratic != 0) {
        ax -= 4 * room.quartic * x * hy::pow(x, 2.0);
        ay -= 2 * room.quadratic * y;
    }
    return {ax, ay};
}

// Ball 0 has the room's start, and the others the same speed in other directions.
std::vector<double> starts(const soft_room &room, std::size_t balls) {
    std::vector<double> state(4 * balls);
    for (std::size_t ball = 0; ball < balls; ball++) {
        double angle = static_cast<double>(ball);
        state[ball] = room.start[0];
        state[balls + ball] = room.start[1];
        state[2 * balls + ball] = std::cos(angle) * room.start[2] - std::sin(angle) * room.start[3];
        state[3 * balls + ball] = std::sin(angle) * room.start[2] + std::cos(angle) * room.start[3];
    }
    return state;
}

} // namespace

solver *solver_create(const soft_room *room) {
    only.room = room;
    only.balls = room->setting ? BATCH : 1;
    auto [x, y, vx, vy] = hy::make_vars("x", "y", "vx", "vy");
    auto [ax, ay] = acceleration(*room, {x, y}, {vx, vy});
    auto [u, v] = turned(*room, true, x, y);
    hy::expression apothem{room->apothem};
    if (room->breathing != 0) {
        apothem += room->apothem * room->breathing * hy::sin(hy::time);
    }
    std::vector<std::pair<hy::expression, hy::expression>> system{
        {x, vx}, {y, vy}, {vx, ax}, {vy, ay}};
    std::vector<hy::t_event<double>> events;
    std::vector<hy::t_event_batch<double>> batch_events;
    for (int wall = 0; wall < room->sides; wall++) {
        auto depth = room->normal[wall][0] * u + room->normal[wall][1] * v - apothem;
        events.emplace_back(
            depth, hy::kw::callback = [wall](hy::taylor_adaptive<double> &taylor, int direction) {
                return cross(wall, direction, 0, taylor.get_pars_data());
            });
        batch_events.emplace_back(
            depth, hy::kw::callback = [wall](hy::taylor_adaptive_batch<double> &taylor,
                                             int direction, std::uint32_t ball) {
                return cross(wall, direction, ball, taylor.get_pars_data());
            });
    }
    if (only.balls == 1) {
        only.single.emplace(system, starts(*room, 1), hy::kw::tol = room->tolerance,
                            hy::kw::t_events = events);
    } else {
        only.batch.emplace(system, starts(*room, BATCH), BATCH, hy::kw::tol = room->tolerance,
                           hy::kw::t_events = batch_events);
    }
    return &only;
}

bool solver_advance(solver *self, double time, double state[4], long *crossings) {
    bool arrived = true;
    if (self->single) {
        arrived =
            std::get<0>(self->single->propagate_until(time, hy::kw::max_delta_t = LONGEST_STEP)) ==
            hy::taylor_outcome::time_limit;
    } else {
        self->batch->propagate_until(time, hy::kw::max_delta_t = LONGEST_STEP);
        for (const auto &result : self->batch->get_propagate_res()) {
            arrived = arrived && std::get<0>(result) == hy::taylor_outcome::time_limit;
        }
    }
    const auto &states = self->single ? self->single->get_state() : self->batch->get_state();
    for (std::size_t i = 0; i < 4; i++) {
        state[i] = states[i * self->balls];
    }
    *crossings = self->crossings;
    return arrived;
}
