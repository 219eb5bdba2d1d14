// The values of evenly spaced points, from which the 3D view's colour limits are set.
#pragma once

#include "gpu/render/ColourSource.h"

namespace rangeloom {

struct SampleColours {
    ColourSource colours;
    int count;
    std::uint32_t* values;
};

template <class System>
void execute(System& system, const SampleColours& stage)
{
    system.forEach(stage.count, [stage] RL_DEVICE(std::int64_t i) {
        // Jittered, so that the sample does not fall in step with the rings.
        const PointArrays& points = stage.colours.sensor.points;
        const std::int64_t index =
            i * points.count / stage.count +
            std::int64_t(hashBits(i) % greater<std::int64_t>(1, points.count / stage.count));
        stage.values[i] =
            points.x[index] == points.x[index] ? stage.colours.valueOf(int(index), 0) : literalColour;
    });
}

RL_STAGE(SampleColours);

} // namespace rangeloom
