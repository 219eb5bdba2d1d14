// Lays the curve of SpaceCurve.h through one cloud, from a sample of its points. Only the speed of the index
// depends on how well it fits.
#pragma once

#include "gpu/index/SpaceCurve.h"
#include "gpu/runtime/Backend.h"

#include <vector>

namespace rangeloom {

struct CurveFit {
    CurveFit(Backend& backend, const PointArrays& points);

    SpaceCurve curve{};
    int bits = 1; // these three are those of CurveStretches
    std::vector<std::uint64_t> starts;
    std::vector<int> droppedBits;
};

} // namespace rangeloom
