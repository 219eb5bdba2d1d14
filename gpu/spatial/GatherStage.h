// Copies chosen points, and one value of each, into dense arrays.
#pragma once

#include "gpu/spatial/HeldPoints.h"
#include "gpu/spatial/StridedPoints.h"

namespace rangeloom {

template <class Points>
struct GatherPoints {
    Points from;
    StridedFloats values;
    const int* places; // one for each point of `to`, where -1 gives NaN; null takes the points in order
    PointArrays to;
    float* toValues; // filled if there are values
};

template <class System, class Points>
void execute(System& system, const GatherPoints<Points>& stage)
{
    system.forEach(stage.to.count, [stage] RL_DEVICE(std::int64_t i) {
        const int place = stage.places ? stage.places[i] : int(i);
        stage.to.set(i, place < 0 ? Vec3{notANumber, notANumber, notANumber} : stage.from[place]);
        if (stage.values.first)
            stage.toValues[i] = place < 0 ? notANumber : stage.values[stage.from.indexAt(place)];
    });
}

RL_STAGE(GatherPoints<HeldPoints>);
RL_STAGE(GatherPoints<StridedPoints>);

} // namespace rangeloom
