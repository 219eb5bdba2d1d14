// What a cloud spans: as boxes, and as seen from a sensor.
#pragma once

#include "gpu/stages/Lens.h"

namespace rl {

// A box for each block, and the whole cloud's x, y and z in the tally's spans.
struct Bounds {
    Points points;
    Block* blocks;
    Tally* tally;
};

// Of the points within the lens's range limits: their elevations (span 0, in half turns) and their
// squared ranges (span 1).
struct Extent {
    Points points;
    Lens lens;
    Tally* tally;
};

// Returns how many of a block's values are NaN.
RL_SHARED int boundAxis(const float* values, float& low, float& high)
{
    Span span{};
    int invalid = 0;
    const auto take = [&](float value) {
        span.include(value, value == value);
        invalid += value != value;
    };
#ifdef __CUDA_ARCH__
#pragma unroll 16 // wide loads, and many in flight
    for (int i = 0; i < blockPoints / 4; ++i) {
        const float4 run = __ldg(reinterpret_cast<const float4*>(values) + i);
        take(run.x), take(run.y), take(run.z), take(run.w);
    }
#else
    for (int i = 0; i < blockPoints; ++i)
        take(values[i]);
#endif
    low = span.empty() ? infinity : span.low();
    high = span.empty() ? -infinity : span.high();
    return invalid;
}

template <class System>
void execute(System& system, const Bounds& stage)
{
    constexpr int heavy = 64; // blocks to a CPU task
    system.tally(
        stage.points.blocks(), stage.tally,
        [stage] RL_DEVICE(std::int64_t i, Tally & tally) {
            Block block{};
            block.invalid = boundAxis(stage.points.x + i * blockPoints, block.low.x, block.high.x);
            boundAxis(stage.points.y + i * blockPoints, block.low.y, block.high.y);
            boundAxis(stage.points.z + i * blockPoints, block.low.z, block.high.z);
            stage.blocks[i] = block;
            const Vec3 corners[] = {block.low, block.high};
            for (const Vec3& corner : corners) {
                tally.spans[0].include(corner.x, block.invalid < blockPoints);
                tally.spans[1].include(corner.y, block.invalid < blockPoints);
                tally.spans[2].include(corner.z, block.invalid < blockPoints);
            }
        },
        heavy);
}

template <class System>
void execute(System& system, const Extent& stage)
{
    system.tally(stage.points.count, stage.tally, [stage] RL_DEVICE(std::int64_t i, Tally & tally) {
        const Vec3 p = stage.lens.frame(stage.points[i]);
        const float squared = squaredRangeOf(p);
        const bool counts = (squared > stage.lens.minSquared) & (squared < stage.lens.maxSquared);
        tally.spans[0].include(anglesOf(p).elevation, counts);
        tally.spans[1].include(squared, counts);
    });
}

} // namespace rl
