// The directions and ranges that a cloud spans, as a sensor sees it.
#pragma once

#include "gpu/projection/Projection.h"

namespace rangeloom {

struct SeenRanges {
    ValueRange elevation; // in half turns
    ValueRange squaredRange;
    ValueRange
        azimuth[4]; // in each quarter of the turn. A gap that is wider than a quarter ends at two of these
    std::uint32_t points;

    RL_HOST_DEVICE void include(const SeenRanges& other)
    {
        elevation.include(other.elevation);
        squaredRange.include(other.squaredRange);
        RL_UNROLL
        for (int quarter = 0; quarter < 4; ++quarter)
            azimuth[quarter].include(other.azimuth[quarter]);
        points += other.points;
    }
};

enum class Azimuths { Measured, LeftOut }; // they take half the time

// Over the points within the projection's range limits.
template <Azimuths Wanted>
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
        const Angles angles = anglesOf(p);
        seen.elevation.include(angles.elevation, inRange);
        const int own = int(angles.azimuth >= -0.5f) + int(angles.azimuth >= 0) + int(angles.azimuth >= 0.5f);
        RL_UNROLL
        for (int quarter = 0; quarter < (Wanted == Azimuths::Measured ? 4 : 0); ++quarter)
            seen.azimuth[quarter].include(angles.azimuth, inRange & (quarter == own));
        seen.points = inRange;
        seen.squaredRange.include(squared, inRange);
        return seen;
    }
};

template <class System, Azimuths Wanted>
void execute(System& system, const MeasureExtent<Wanted>& stage)
{
    *stage.result = system.reduce(stage.points.count, stage);
}

RL_STAGE(MeasureExtent<Azimuths::Measured>);
RL_STAGE(MeasureExtent<Azimuths::LeftOut>);

} // namespace rangeloom
