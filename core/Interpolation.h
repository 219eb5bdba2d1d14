// Where a moment lies among the times of some poses.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace rangeloom {

// Times are often printed to the millisecond.
constexpr double sameMomentS = 1e-3;
constexpr double widestInterpolatedS = 0.55; // poses at 2 Hz are still interpolated

// `share` of the way from one pose to another.
struct Between {
    std::int64_t from, to;
    double share = 0;

    static Between just(std::int64_t pose) { return {pose, pose}; }
    std::int64_t nearest() const { return share < 0.5 ? from : to; }
};

// `timesS` is sorted and not empty. Unset where Trajectory::at() is.
std::optional<Between> placeInTime(const std::vector<double>& timesS, double timeS);

std::int64_t nearestInTime(const std::vector<double>& timesS, double timeS);

// The median of the steps between times that are sorted; 0 if there is none.
double typicalStep(const std::vector<double>& times);

// The places of the values, from the least to the greatest; equal ones keep their order.
std::vector<std::int64_t> sortedOrder(const std::vector<double>& values);

} // namespace rangeloom
