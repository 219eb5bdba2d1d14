// The elevations and ranges that a cloud spans, as a sensor sees it.
#pragma once

#include "gpu/projection/Projection.h"

namespace rangeloom {

struct SeenRanges {
    ValueRange elevation; // in half turns
    ValueRange squaredRange;

    RL_HOST_DEVICE void include(const SeenRanges& other)
    {
        elevation.include(other.elevation);
        squaredRange.include(other.squaredRange);
    }
};

// Over the points within the projection's range limits.
struct MeasureExtent {
    PointArrays points;
    Projection projection;
    SeenRanges* result; // on the host

    RL_HOST_DEVICE SeenRanges operator()(std::int64_t i) const
    {
        const Vec3 p = projection.frame(points[i]);
        const float squared = squaredRangeOf(p);
        const bool inRange = (squared > projection.minSquared) & (squared < projection.maxSquared);
        SeenRanges seen{};
        seen.elevation.include(anglesOf(p).elevation, inRange);
        seen.squaredRange.include(squared, inRange);
        return seen;
    }
};

template <class System>
void execute(System& system, const MeasureExtent& stage)
{
    *stage.result = system.reduce(stage.points.count, stage);
}

RL_STAGE(MeasureExtent);

} // namespace rangeloom
