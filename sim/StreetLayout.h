// Sorts the props of a site into the cells that rays are cast through.
#pragma once

#include "sim/Sites.h"

namespace rangeloom {

// The stretch from `fromX` to `toX`.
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
