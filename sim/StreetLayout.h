// Lays out the buildings, poles, trees, cars and walkers of the generated street.
#pragma once

#include "sim/Street.h"

#include <optional>
#include <vector>

namespace rangeloom {

struct StreetPlan {
    std::uint64_t seed = 0;
    double gradeDeg = 0;                     // the steepest slope of its hills
    std::optional<double> trafficTimeS = {}; // unset for a street in which nothing moves

    double groundZ(double x) const;
};

// The stretch from `fromX` to `toX`. The same plan gives the same things, whatever the stretch.
class StreetLayout {
public:
    StreetLayout(const StreetPlan& plan, float fromX, float toX);

    // Points into the vectors below.
    Street street() const
    {
        return {solids.data(), cellStarts.data(), groundAtStart.data(), m_firstX, int(cellStarts.size()) - 1};
    }

    std::vector<Solid> solids;
    std::vector<int> cellStarts;
    std::vector<float> groundAtStart;

private:
    float m_firstX;
};

} // namespace rangeloom
