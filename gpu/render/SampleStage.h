// The values of evenly spaced points, or of a range image's pixels, to which a colour scale is fitted.
#pragma once

#include "gpu/render/ColourSource.h"

namespace rangeloom {

struct SampleColours {
    enum Of { Points, Pixels };

    ColourSource colours;
    Of of;
    int count; // no more than there are
    std::uint32_t* values;
};

template <class System>
void execute(System& system, const SampleColours& stage)
{
    system.forEach(stage.count, [stage] RL_DEVICE(std::int64_t i) {
        const HeldPoints& points = stage.colours.points;
        const HeldImage& image = stage.colours.sensor;
        const int place =
            stage.of == SampleColours::Points
                ? int(jitteredSample(i, stage.count, points.count))
                : indexOf(image.keys[jitteredSample(i, stage.count, image.projection.pixels())]);
        const bool isThere = place >= 0 && points.x[place] == points.x[place];
        stage.values[i] = isThere ? stage.colours.valueOf(place, 0) : literalColour;
    });
}

RL_STAGE(SampleColours);

} // namespace rangeloom
