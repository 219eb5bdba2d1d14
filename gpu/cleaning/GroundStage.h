// The height of the ground under a scan. The lowest point of each grid cell gives a surface; a
// morphological opening then levels whatever is narrower than its window, and leaves ramps as they are.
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
        if (!(fabsf(p.x) < reachM && fabsf(p.y) < reachM))
            return -1;
        return int(p.y / cellM + 0.5f * side) * side + int(p.x / cellM + 0.5f * side);
    }

    // NaN off the grid.
    RL_HOST_DEVICE float heightOf(Vec3 p) const
    {
        const int cell = cellOf(p);
        return cell < 0 ? notANumber : p.z - fromOrdered(height[cell]);
    }
};

struct FindGround {
    PointArrays points;
    GroundGrid grid;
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
void execute(System& system, const FindGround& stage)
{
    const GroundGrid grid = stage.grid;
    system.forEach(GroundGrid::cells,
                   [grid] RL_DEVICE(std::int64_t i) { grid.height[i] = GroundGrid::none; });
    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        if (const int cell = GroundGrid::cellOf(stage.points[i]); cell >= 0)
            System::atomicMin(stage.grid.height + cell, toOrdered(stage.points.z[i]));
    });
    system.forEach(GroundGrid::cells, [grid] RL_DEVICE(std::int64_t i) {
        grid.scratch[i] =
            grid.height[i] == GroundGrid::none ? 0 : extremeAround<Extreme::Least>(grid.height, i);
    });
    system.forEach(GroundGrid::cells, [grid] RL_DEVICE(std::int64_t i) {
        if (grid.scratch[i] != 0)
            grid.height[i] = extremeAround<Extreme::Greatest>(grid.scratch, i);
    });
}

RL_STAGE(FindGround);

} // namespace rangeloom
