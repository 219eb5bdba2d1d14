// Copies a cloud, in the order of its file, with no return for the points that are hidden or clipped.
#pragma once

#include "core/ClipTest.h"
#include "core/PackedBits.h"
#include "gpu/spatial/HeldPoints.h"

namespace rangeloom {

struct FilterPoints {
    HeldPoints from;
    PackedBits hidden;
    bool clips;
    ClipTest box;
    PointArrays to;     // filled with NaN
    Counters* counters; // zeroed slots, whose `outside` counts the valid points that are dropped
};

template <class System>
void execute(System& system, const FilterPoints& stage)
{
    system.forEachCounting(
        stage.from.count, stage.counters, [stage] RL_DEVICE(std::int64_t place, Counters & counters) {
            const Vec3 point = stage.from[place];
            if (point.x != point.x)
                return;
            const int index = stage.from.indexAt(int(place));
            if ((stage.clips && !stage.box.contains(point)) || (stage.hidden.words && stage.hidden[index]))
                ++counters.outside;
            else
                stage.to.set(index, point);
        });
}

RL_STAGE(FilterPoints);

} // namespace rangeloom
