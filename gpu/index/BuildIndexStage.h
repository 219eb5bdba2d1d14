// The steps that build a spatial index. SpatialIndex.cpp runs them in this order.
#pragma once

#include "gpu/index/IndexLevel.h"
#include "gpu/index/SpaceCurve.h"

namespace rangeloom {

// Gives each point, and each of the padding, its code and its index.
struct EncodePoints {
    PointArrays points;
    SpaceCurve curve;
    CurveStretches stretches;
    std::uint32_t *codes, *indices;
};

template <class System>
void execute(System& system, const EncodePoints& stage)
{
    constexpr int lanes = System::chunk == 1 ? 1 : leafPoints; // the CPU's loops over these are vectorised
    const auto encode = [stage] RL_DEVICE(std::int64_t step) {
        const std::int64_t first = step * lanes;
        std::uint64_t positions[lanes];
        int stretches[lanes] = {};
        for (int lane = 0; lane < lanes; ++lane)
            positions[lane] = stage.curve.positionOf(stage.points[first + lane]);
        for (int half = 1 << (stage.stretches.bits - 1); half > 0; half /= 2) {
            for (int lane = 0; lane < lanes; ++lane)
                stretches[lane] +=
                    half & -int(stage.stretches.starts[stretches[lane] + half] <= positions[lane]);
        }
        for (int lane = 0; lane < lanes; ++lane) {
            const float x = stage.points.x[first + lane];
            stage.codes[first + lane] = x == x ? stage.stretches.codeIn(stretches[lane], positions[lane])
                                               : CurveStretches::invalidCode;
            stage.indices[first + lane] = std::uint32_t(first + lane);
        }
    };
    system.forEach(std::int64_t(stage.points.blocks()) * (blockPoints / lanes), encode,
                   System::chunk / lanes);
}

// The sort is stable, so the padding stays last.
struct SortByCode {
    std::uint32_t *codes, *indices;
    std::int64_t count;
};

template <class System>
void execute(System& system, const SortByCode& stage)
{
    system.sortByKey(stage.codes, stage.indices, stage.count);
}

// Fills the leaves.
struct PermutePoints {
    PointArrays from;
    const std::uint32_t* indices;
    PointArrays to;
};

template <class System>
void execute(System& system, const PermutePoints& stage)
{
    // A worker for each chunk, so that neighbours in space, which are often neighbours in the file, are
    // fetched at about the same time.
    constexpr int each = System::chunk == 1 ? 2 : blockPoints;
    system.forEachWorker(stage.from.blocks() * (blockPoints / each), [stage] RL_DEVICE(int worker) {
        const std::int64_t first = std::int64_t(worker) * each;
        Vec3 points[each];
        for (int i = 0; i < each; ++i)
            points[i] = stage.from[stage.indices[first + i]];
        for (int i = 0; i < each; ++i)
            stage.to.set(first + i, points[i]);
    });
}

// Fills a level's boxes and samples from those of the level below.
struct BuildLevel {
    IndexLevel below, level;
};

template <class System>
void execute(System& system, const BuildLevel& stage)
{
    system.forEach(stage.level.nodes, [stage] RL_DEVICE(std::int64_t node) {
        BlockBox box{{infinity, infinity, infinity}, {-infinity, -infinity, -infinity}, 0};
        const int first = int(node) * fanOut;
        for (int child = first; child < lesser(first + fanOut, stage.below.nodes); ++child)
            box.include(stage.below.boxes[child]);
        stage.level.boxes[node] = box;
    });
    system.forEach(std::int64_t(stage.level.nodes) * leafPoints, [stage] RL_DEVICE(std::int64_t i) {
        const bool exists = i * fanOut < std::int64_t(stage.below.nodes) * leafPoints;
        stage.level.points.set(i, exists ? stage.below.points[i * fanOut]
                                         : Vec3{notANumber, notANumber, notANumber});
    });
}

RL_STAGE(EncodePoints);
RL_STAGE(SortByCode);
RL_STAGE(PermutePoints);
RL_STAGE(BuildLevel);

} // namespace rangeloom
