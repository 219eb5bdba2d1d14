// Compares two range images of one sensor model, pixel by pixel.
#pragma once

#include "gpu/runtime/StageTypes.h"

namespace rangeloom {

enum class Comparison {
    Difference, // scan - other
    Residual,   // |scan - other| / scan, as in LiDAR-MOS
};

// NaN unless both pixels hold a point.
RL_HOST_DEVICE float compareRanges(Comparison comparison, Key scanKey, Key otherKey)
{
    const float scan = rangeOf(scanKey), other = rangeOf(otherKey);
    const float value = comparison == Comparison::Residual ? fabsf(scan - other) / scan : scan - other;
    return scan >= 0 && other >= 0 ? value : notANumber;
}

struct CompareImages {
    Comparison comparison;
    const Key *scanKeys, *otherKeys;
    int pixels;
    float empty; // for the pixels that either image lacks
    float* values;
};

template <class System>
void execute(System& system, const CompareImages& stage)
{
    system.forEach(stage.pixels, [stage] RL_DEVICE(std::int64_t i) {
        const float value = compareRanges(stage.comparison, stage.scanKeys[i], stage.otherKeys[i]);
        stage.values[i] = value == value ? value : stage.empty;
    });
}

RL_STAGE(CompareImages);

} // namespace rangeloom
