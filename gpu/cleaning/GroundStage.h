// Levels a scan, and finds each point's height above the ground. The lowest point of each grid cell gives a
// surface; a morphological opening then levels whatever is narrower than its window, and leaves ramps as they
// are.
//
// Lengths here and in the stages that follow are a street's. A smaller scene is enlarged as it is levelled.
#pragma once

#include "gpu/runtime/StageTypes.h"

namespace rangeloom {

struct GroundGrid {
    static constexpr int side = 448, cells = side * side; // 224 m across: twice the range of a usual LiDAR
    static constexpr int radius = 8; // of the window, in cells: 8.5 m across is wider than any vehicle
    static constexpr float cellM = 0.5f;
    static constexpr std::uint32_t none = ~0U;

    std::uint32_t *height, *scratch; // ordered floats

    // -1 off the grid. A rim as wide as the window stays empty, so that no window leaves the grid.
    static RL_HOST_DEVICE int cellOf(Vec3 p)
    {
        constexpr float reachM = (0.5f * side - radius - 1) * cellM;
        const bool inside = (fabsf(p.x) < reachM) & (fabsf(p.y) < reachM);
        const int cell = int((inside ? p.y : 0) / cellM + 0.5f * side) * side +
                         int((inside ? p.x : 0) / cellM + 0.5f * side);
        return inside ? cell : -1;
    }
};

// A scan with z up.
struct LevelScan {
    static constexpr float groundBandM = 0.2f; // a kerb still counts as ground
    static constexpr float reachM = 1e4f;      // keeps voxel indices in range

    float scale; // the sensor's metres for each of its own
    PointArrays points;
    float* heights; // above the ground: infinite off the grid, and NaN for a point that is invalid or out of
                    // reach

    std::uint8_t* isCellUnderThings; // for each cell of the grid: whether a raised point lies just above it

    RL_HOST_DEVICE bool isRaised(std::int64_t i) const { return heights[i] >= groundBandM; }
    RL_HOST_DEVICE bool isLow(std::int64_t i) const { return heights[i] < groundBandM; }
};

struct FindGround {
    PointArrays points; // in the sensor's frame
    SensorFrame toLevel;
    GroundGrid grid;
    LevelScan level;
};

enum class Extreme { Least, Greatest };

template <Extreme Which>
RL_HOST_DEVICE std::uint32_t extremeAround(const std::uint32_t* values, std::int64_t cell)
{
    constexpr int radius = GroundGrid::radius;
    std::uint32_t extreme = values[cell];
    for (std::int64_t row = -radius; row <= radius; ++row) {
        for (int column = -radius; column <= radius; ++column) {
            const std::uint32_t value = values[cell + row * GroundGrid::side + column];
            extreme = Which == Extreme::Least ? lesser(extreme, value) : greater(extreme, value);
        }
    }
    return extreme;
}

template <class System>
RL_DEVICE void markCellsUnder(const LevelScan& level, std::int64_t point)
{
    constexpr float justAboveM = 1.2f, slackM = 0.1f;
    if (!level.isRaised(point) || level.heights[point] > justAboveM)
        return;
    for (int corner = 0; corner < 4; ++corner) {
        const int cell = GroundGrid::cellOf(
            level.points[point] + Vec3{corner & 1 ? slackM : -slackM, corner & 2 ? slackM : -slackM, 0});
        if (cell >= 0 && !System::atomicLoad(level.isCellUnderThings + cell))
            System::atomicStore(level.isCellUnderThings + cell, std::uint8_t(1));
    }
}

template <class System>
void execute(System& system, const FindGround& stage)
{
    const GroundGrid grid = stage.grid;
    system.forEach(GroundGrid::cells, [stage] RL_DEVICE(std::int64_t i) {
        stage.grid.height[i] = GroundGrid::none;
        stage.level.isCellUnderThings[i] = 0;
    });
    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        const Vec3 p = stage.toLevel(stage.points[i]);
        stage.level.points.set(i, p);
        if (const int cell = GroundGrid::cellOf(p); cell >= 0)
            System::atomicMin(stage.grid.height + cell, toOrdered(p.z));
    });
    system.forEach(GroundGrid::cells, [grid] RL_DEVICE(std::int64_t i) {
        grid.scratch[i] =
            grid.height[i] == GroundGrid::none ? 0 : extremeAround<Extreme::Least>(grid.height, i);
    });
    system.forEach(GroundGrid::cells, [grid] RL_DEVICE(std::int64_t i) {
        if (grid.scratch[i] != 0)
            grid.height[i] = extremeAround<Extreme::Greatest>(grid.scratch, i);
    });
    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        const Vec3 p = stage.level.points[i];
        const int cell = GroundGrid::cellOf(p);
        const float offGrid = p.dot(p) < LevelScan::reachM * LevelScan::reachM ? infinity : notANumber;
        stage.level.heights[i] = cell >= 0 ? p.z - fromOrdered(stage.grid.height[cell]) : offGrid;
        markCellsUnder<System>(stage.level, i);
    });
}

RL_STAGE(FindGround);

} // namespace rangeloom
