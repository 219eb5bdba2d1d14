// What stands and moves at each site of the simulator.
#pragma once

#include "core/Settings.h"
#include "sim/Props.h"

#include <optional>

namespace rangeloom {

struct StreetPlan {
    std::uint64_t seed = 0;
    double gradeDeg = 0;                     // the steepest slope of its hills
    std::optional<double> trafficTimeS = {}; // unset for a street in which nothing moves
    Site site = Site::Street;

    double groundZ(double x) const;
};

// At least those that reach into the stretch. The same plan gives the same things, whatever the stretch.
std::vector<Prop> propsBetween(const StreetPlan& plan, float fromX, float toX);

} // namespace rangeloom
