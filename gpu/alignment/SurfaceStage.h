// From a scan's range image to its Surface: the mean point of each cell, and then a plane through the cells
// around it.
#pragma once

#include "gpu/alignment/PlaneFit.h"
#include "gpu/alignment/Surface.h"
#include "gpu/projection/Normals.h"

namespace rangeloom {

struct BuildSurface {
    // A cell has enough pixels for most points to get their own. The nearest of several would be too near, by
    // the sensor's noise.
    static constexpr int pixelsAcross = 4, pixelsDown = 2;

    DepthImage image;
    PatchGrid grid;
    float planeReachM; // how far apart the cells of a plane should be, for noise not to tilt it
    Patch* means;      // scratch
    Patch* patches;
};

RL_HOST_DEVICE Patch meanOfCell(const BuildSurface& stage, Cell cell)
{
    constexpr int across = BuildSurface::pixelsAcross, down = BuildSurface::pixelsDown;
    constexpr float noiseM = 0.08f,
                    slantShare = 0.03f; // points farther behind the nearest are of another surface
    Key keys[across * down], least = emptyKey;
    RL_UNROLL
    for (int i = 0; i < across * down; ++i) {
        keys[i] = stage.image.keys[(cell.row * down + i / across) * stage.image.projection.width +
                                   cell.column * across + i % across];
        least = lesser(least, keys[i]);
    }
    if (least == emptyKey)
        return emptyPatch();
    const float nearestM = rangeOf(least), farthestM = fmaf(nearestM, 1 + slantShare, noiseM);
    const Key farthest = makeKey(farthestM * farthestM, 0);
    Vec3 sum{0, 0, 0};
    float count = 0;
    RL_UNROLL
    for (const Key key : keys) {
        if (key < farthest || key == least) {
            sum = sum + stage.image.projection.frame(stage.image.points[indexOf(key)]);
            count += 1;
        }
    }
    return {sum * (1 / count) + Vec3{0, 0, stage.grid.eyeZ}, nearestM};
}

// The widest gap between two beams, in rows, that is still bridged.
constexpr int mostEmptyRows = 5;

// The first filled cell of a column, from `row` on in the direction `step`; or -1.
RL_HOST_DEVICE int nextFilledRow(const Surface& surface, int row, int column, int step)
{
    for (int tried = 0; tried <= mostEmptyRows && row >= 0 && row < surface.grid.height;
         ++tried, row += step) {
        if (surface.patches[row * surface.grid.width + column].isFilled())
            return row;
    }
    return -1;
}

// A filled cell, with the plane through it and its eight neighbours if they lie on one.
RL_HOST_DEVICE Patch withPlane(const Surface& means, Cell cell, float planeReachM)
{
    constexpr int widestStep = 4;
    constexpr int fewestPoints = 7;       // two rows of three would fit a plane even across a corner
    constexpr float thickestM = 0.06f;    // three times a usual sensor's noise
    constexpr float thickestShare = 0.3f; // of the breadth
    constexpr float edgeOnSine = 0.04f; // the two sides of a jump in depth lie on a plane through the sensor
    Patch patch = means.at(cell.row, cell.column);
    const int step = 1 + clampedFloor(planeReachM / (patch.nearestM * means.grid.cellRad()), widestStep);
    PlaneFit fit;
    for (int side = -1; side <= 1; ++side) {
        const int column = (cell.column + side * step + means.grid.width) % means.grid.width;
        const int rows[3] = {nextFilledRow(means, cell.row - step, column, -1), cell.row,
                             nextFilledRow(means, cell.row + step, column, 1)};
        for (const int row : rows) {
            if (const Patch other = means.at(row, column); other.isFilled())
                fit.add(other.centre - patch.centre);
        }
    }
    if (fit.count() < fewestPoints)
        return patch;
    const PlaneFit::Plane plane = fit.solve();
    const float facing = plane.normal.dot(means.grid.fromEye(patch.centre));
    if (plane.thicknessM < lesser(thickestM, thickestShare * plane.breadthM) &&
        fabsf(facing) > edgeOnSine * patch.nearestM) {
        patch.normal = plane.normal * (facing > 0 ? -1.f : 1.f);
        patch.shape = Patch::Flat;
        patch.thicknessMm = std::uint8_t(1000 * plane.thicknessM);
    }
    return patch;
}

// Whether a cell is well nearer than a wall through the two beside it would be, and well off that wall: on
// one that is seen at a grazing angle, the range alone jumps with where the points happen to fall.
RL_HOST_DEVICE bool standsOut(const Surface& means, int row, int column)
{
    constexpr float leastM = 0.1f, leastShare = 0.02f; // along the ray
    constexpr float leastOffM = 0.04f, leastOffCells = 0.3f;
    const Patch patch = means.at(row, column), left = means.at(row, column - 1),
                right = means.at(row, column + 1);
    const float wallRangeM = 2 / (1 / left.nearestM + 1 / right.nearestM);
    const Vec3 wall = right.centre - left.centre; // NaN beside an empty cell
    const float offM =
        fabsf(wall.cross(patch.centre - left.centre).z) / sqrtf(fmaf(wall.x, wall.x, wall.y * wall.y));
    return wallRangeM > fmaf(patch.nearestM, 1 + leastShare, leastM) &&
           offM > greater(leastOffM, leastOffCells * patch.nearestM * means.grid.cellRad());
}

// A level edge, such as a rail's, stands out wherever a beam happens to cross it, and so travels with the
// sensor. An upright one stands out in the next row too.
RL_HOST_DEVICE bool isUpright(const Surface& means, Cell cell)
{
    if (!standsOut(means, cell.row, cell.column))
        return false;
    const Patch patch = means.at(cell.row, cell.column);
    for (int step = -1; step <= 1; step += 2) {
        const int row = nextFilledRow(means, cell.row + step, cell.column, step);
        const Vec3 apart = means.at(row, cell.column).centre - patch.centre;
        if (fmaf(apart.x, apart.x, apart.y * apart.y) < apart.z * apart.z &&
            standsOut(means, row, cell.column))
            return true;
    }
    return false;
}

// A cell between two beams takes the patch of the nearer beam, so that a point that falls there has a
// partner.
RL_HOST_DEVICE Patch bridgingPatch(const Surface& means, const Patch* patches, Cell cell)
{
    const int above = nextFilledRow(means, cell.row, cell.column, -1);
    const int below = nextFilledRow(means, cell.row, cell.column, 1);
    if (above < 0 || below < 0 || below - above > mostEmptyRows + 1)
        return emptyPatch();
    Patch patch =
        patches[(cell.row - above < below - cell.row ? above : below) * means.grid.width + cell.column];
    patch.nearestM = lesser(means.at(above, cell.column).nearestM, means.at(below, cell.column).nearestM);
    patch.isCopy = true;
    return patch;
}

template <class System>
void execute(System& system, const BuildSurface& stage)
{
    constexpr int cellsPerTask = 1024;
    const Surface means{stage.grid, stage.means};
    const int width = stage.grid.width;
    system.forEach(
        stage.grid.cells(),
        [stage, width] RL_DEVICE(std::int64_t i) {
            stage.means[i] = meanOfCell(stage, {int(i) / width, int(i) % width});
        },
        cellsPerTask);
    system.forEach(
        stage.grid.cells(),
        [stage, means, width] RL_DEVICE(std::int64_t i) {
            if (!stage.means[i].isFilled())
                return;
            const Cell cell{int(i) / width, int(i) % width};
            Patch patch = withPlane(means, cell, stage.planeReachM);
            if (patch.shape == Patch::Rough && isUpright(means, cell))
                patch.shape = Patch::Upright;
            stage.patches[i] = patch;
        },
        cellsPerTask);
    system.forEach(stage.grid.cells(), [stage, means, width] RL_DEVICE(std::int64_t i) {
        if (!stage.means[i].isFilled())
            stage.patches[i] = bridgingPatch(means, stage.patches, {int(i) / width, int(i) % width});
    });
}

RL_STAGE(BuildSurface);

} // namespace rangeloom
