// The bounding box of each block of a cloud, and of the whole.
#pragma once

#include "gpu/runtime/StageTypes.h"
#include "gpu/spatial/BlockBox.h"

namespace rangeloom {

// Of every `Points` consecutive points.
template <int Points>
struct BoundBlocks {
    PointArrays points;
    BlockBox* boxes;
};

struct AxisRanges {
    ValueRange x, y, z;

    RL_HOST_DEVICE void include(const AxisRanges& other)
    {
        x.include(other.x);
        y.include(other.y);
        z.include(other.z);
    }
};

struct MergeBoxes {
    const BlockBox* boxes;
    int count;
    AxisRanges* result; // on the host

    RL_HOST_DEVICE AxisRanges operator()(std::int64_t block) const
    {
        const BlockBox box = boxes[block];
        AxisRanges ranges{};
        const Vec3 corners[] = {box.low, box.high};
        for (const Vec3& corner : corners) {
            ranges.x.include(corner.x, !box.isEmpty());
            ranges.y.include(corner.y, !box.isEmpty());
            ranges.z.include(corner.z, !box.isEmpty());
        }
        return ranges;
    }
};

// Returns how many of a block's values are NaN.
template <int Points>
RL_HOST_DEVICE int boundAxis(const float* values, float& low, float& high)
{
    ValueRange span{};
    int invalid = 0;
    const auto take = [&](float value) {
        span.include(value, value == value);
        invalid += value != value;
    };
#ifdef __CUDA_ARCH__
#pragma unroll 16 // wide loads, and many in flight
    for (int i = 0; i < Points / 4; ++i) {
        const float4 run = __ldg(reinterpret_cast<const float4*>(values) + i);
        take(run.x), take(run.y), take(run.z), take(run.w);
    }
#else
    for (int i = 0; i < Points; ++i)
        take(values[i]);
#endif
    low = span.empty() ? infinity : span.low();
    high = span.empty() ? -infinity : span.high();
    return invalid;
}

template <class System, int Points>
void execute(System& system, const BoundBlocks<Points>& stage)
{
    // A small cloud has too few blocks to keep a GPU busy, so each of their axes is an item of its own.
    constexpr int manyBlocks = 32768, itemsPerCpuTask = 64;
    const int blocks = stage.points.blocks() * (blockPoints / Points);
    const int itemsPerBlock = blocks < manyBlocks ? 3 : 1;
    const auto bound = [stage, itemsPerBlock] RL_DEVICE(std::int64_t item) {
        const std::int64_t block = item / itemsPerBlock;
        BlockBox& box = stage.boxes[block];
        for (int axis = int(item % itemsPerBlock); axis < 3; axis += itemsPerBlock) {
            const float* values = axis == 0 ? stage.points.x : axis == 1 ? stage.points.y : stage.points.z;
            const auto along = [axis](Vec3& corner) -> float& {
                return axis == 0 ? corner.x : axis == 1 ? corner.y : corner.z;
            };
            const int invalid = boundAxis<Points>(values + block * Points, along(box.low), along(box.high));
            if (axis == 0)
                box.invalid = invalid;
        }
    };
    system.forEach(std::int64_t(itemsPerBlock) * blocks, bound, itemsPerCpuTask);
}

template <class System>
void execute(System& system, const MergeBoxes& stage)
{
    *stage.result = system.reduce(stage.count, stage);
}

RL_STAGE(BoundBlocks<blockPoints>);
RL_STAGE(BoundBlocks<leafPoints>);
RL_STAGE(MergeBoxes);

} // namespace rangeloom
