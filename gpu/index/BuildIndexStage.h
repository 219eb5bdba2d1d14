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

// Each loop over the lanes is vectorised on the CPU.
template <int Lanes>
RL_HOST_DEVICE void encodeLanes(const EncodePoints& stage, std::int64_t first)
{
    std::uint64_t positions[Lanes];
    int stretches[Lanes] = {};
    for (int lane = 0; lane < Lanes; ++lane)
        positions[lane] = stage.curve.positionOf(stage.points[first + lane]);
    for (int half = 1 << (stage.stretches.bits - 1); half > 0; half /= 2) {
        for (int lane = 0; lane < Lanes; ++lane)
            stretches[lane] += half & -int(stage.stretches.starts[stretches[lane] + half] <= positions[lane]);
    }
    for (int lane = 0; lane < Lanes; ++lane) {
        const float x = stage.points.x[first + lane];
        stage.codes[first + lane] =
            x == x ? stage.stretches.codeIn(stretches[lane], positions[lane]) : CurveStretches::invalidCode;
        stage.indices[first + lane] = std::uint32_t(first + lane);
    }
}

template <class System>
constexpr int encodedAtOnce = System::chunk == 1 ? 1 : leafPoints;

template <class System>
void execute(System& system, const EncodePoints& stage)
{
    const auto encode = [stage] RL_DEVICE(std::int64_t step) {
        encodeLanes<encodedAtOnce<System>>(stage, step * encodedAtOnce<System>);
    };
    system.forEach(std::int64_t(stage.points.blocks()) * (blockPoints / encodedAtOnce<System>), encode,
                   System::chunk / encodedAtOnce<System>);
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
constexpr int permutedAtOnce = System::chunk == 1 ? 2 : blockPoints;

template <class System>
void execute(System& system, const PermutePoints& stage)
{
    // The workers go along the curve, so that neighbours in space, which are often neighbours in the file,
    // are fetched at about the same time.
    system.forEachWorker(stage.from.blocks() * (blockPoints / permutedAtOnce<System>),
                         [stage] RL_DEVICE(int worker) {
                             const std::int64_t first = std::int64_t(worker) * permutedAtOnce<System>;
                             Vec3 points[permutedAtOnce<System>];
                             for (int i = 0; i < permutedAtOnce<System>; ++i)
                                 points[i] = stage.from[stage.indices[first + i]];
                             for (int i = 0; i < permutedAtOnce<System>; ++i)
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
