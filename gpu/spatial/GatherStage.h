// Copies chosen points, and one value of each, into dense arrays.
#pragma once

#include "gpu/runtime/StageTypes.h"
#include "gpu/spatial/StridedPoints.h"

namespace rangeloom {

template <class Points>
struct GatherPoints {
    Points from;
    StridedFloats values;
    const int* indices; // one for each point of `to`, where -1 gives NaN; null takes the points in order
    PointArrays to;
    float* toValues; // filled if there are values
};

template <class System, class Points>
void execute(System& system, const GatherPoints<Points>& stage)
{
    system.forEach(stage.to.count, [stage] RL_DEVICE(std::int64_t i) {
        const std::int64_t index = stage.indices ? stage.indices[i] : i;
        stage.to.set(i, index < 0 ? Vec3{notANumber, notANumber, notANumber} : stage.from[index]);
        if (stage.values.first)
            stage.toValues[i] = index < 0 ? notANumber : stage.values[index];
    });
}

RL_STAGE(GatherPoints<PointArrays>);
RL_STAGE(GatherPoints<StridedPoints>);

} // namespace rangeloom
