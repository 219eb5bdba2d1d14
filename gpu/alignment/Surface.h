// A scan as a coarse range image of small surface patches. Projecting a point of another scan into it gives
// that point its partner, with no search. C++17, for nvcc.
#pragma once

#include "gpu/projection/Projection.h"

namespace rangeloom {

// What a scan saw in one cell of its image, in the sensor's frame.
struct alignas(16) Patch {
    enum Shape : std::uint8_t {
        Rough,
        Flat,    // it lies on a plane with the cells around it
        Upright, // it stands out from those beside it, as a pole, a trunk or the corner of a house does
    };

    Vec3 centre;    // the mean of the cell's nearest surface; NaN for an empty cell
    float nearestM; // the least range in the cell, or infinity
    Vec3 normal;    // faces the sensor; zero unless it is flat
    Shape shape;
    bool isCopy;              // of a beam's patch, to fill the gap between two beams
    std::uint8_t thicknessMm; // how far the cells around a flat one lie from its plane

    RL_HOST_DEVICE bool isFilled() const { return nearestM < infinity; }
    RL_HOST_DEVICE bool isSource() const
    {
        return shape != Rough && !isCopy;
    } // it is looked up in other scans
};

RL_HOST_DEVICE Patch emptyPatch()
{
    return {{notANumber, notANumber, notANumber}, infinity};
}

struct Cell {
    int row, column;
};

// Square cells over a full turn, and the elevations that the scan covers.
struct PatchGrid {
    int width, height;
    float up;   // the top edge, in half turns
    float eyeZ; // angles and ranges are taken from this height above the origin

    RL_HOST_DEVICE Vec3 fromEye(Vec3 point) const { return {point.x, point.y, point.z - eyeZ}; }
    RL_HOST_DEVICE int cells() const { return width * height; }
    RL_HOST_DEVICE float cellRad() const { return 2 * float(pi) / float(width); }

    // Its row may lie off the grid.
    RL_HOST_DEVICE Cell cellOf(Vec3 point) const
    {
        const Angles angles = anglesOf(fromEye(point));
        const float perHalfTurn = 0.5f * float(width);
        return {clampedFloor(fmaf(up - angles.elevation, perHalfTurn, 1.f), height + 2) - 1,
                clampedFloor((1 - angles.azimuth) * perHalfTurn, width)};
    }
};

struct Surface {
    PatchGrid grid;
    const Patch* patches;

    // Empty above and below the grid. The columns wrap around.
    RL_HOST_DEVICE Patch at(int row, int column) const
    {
        column += column < 0 ? grid.width : column >= grid.width ? -grid.width : 0;
        return row >= 0 && row < grid.height ? patches[row * grid.width + column] : emptyPatch();
    }

    // From the nearest upright patch in a point's row, up to `reachM` to either side, to the point; without
    // its height, which such a patch does not fix. Infinite if there is none.
    RL_HOST_DEVICE Vec3 fromNearestUpright(Vec3 point, Cell cell, float reachM) const
    {
        constexpr int mostColumns = 10;
        const int columns =
            1 + clampedFloor(reachM / (grid.fromEye(point).length() * grid.cellRad()), mostColumns);
        Vec3 nearest{infinity, 0, 0};
        for (int column = cell.column - columns; column <= cell.column + columns; ++column) {
            const Patch patch = at(cell.row, column);
            const Vec3 apart{point.x - patch.centre.x, point.y - patch.centre.y, 0};
            if (patch.shape == Patch::Upright && apart.dot(apart) < nearest.dot(nearest))
                nearest = apart;
        }
        return nearest;
    }
};

// The patches of one scan, to be looked up in the image of another.
struct SurfacePair {
    Surface source, target;
    SensorFrame toTarget; // the target's sensor, in the source's frame

    RL_HOST_DEVICE Vec3 turned(Vec3 direction) const
    {
        return {toTarget.forward.dot(direction), toTarget.left.dot(direction), toTarget.up.dot(direction)};
    }
};

// Two patches whose normals are further apart than this, 37 degrees, are not of one surface.
constexpr float sameSurfaceCosine = 0.8f;

} // namespace rangeloom
