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
        const PointArrays& points = stage.colours.sensor.points;
        const std::int64_t place = jitteredSample(i, stage.count, points.count);
        stage.values[i] =
            points.x[place] == points.x[place] ? stage.colours.valueOf(int(place), 0) : literalColour;
    });
}

RL_STAGE(SampleColours);

} // namespace rangeloom
