// Gives each probe its shape: the piece of surface that the scan itself shows around the probe's point.
// Rails, wires and the edge of a roof lie in a single row of the image, so their probes have no height, and
// no ray can cross them.
#pragma once

#include "gpu/cleaning/ChooseProbesStage.h"
#include "gpu/cleaning/Evidence.h"

namespace rangeloom {

struct ProbeShape {
    Vec3 centre;    // in the sensor's frame
    Vec3 halfSpan;  // from the centre to one end of the surface, across the rows
    float widthM;   // along the row
    bool isAssumed; // its rows lie so far apart that there may be a gap between them, as between two rails
    bool isDense;   // its rows lie too close together for each to be on another rail of a fence
    bool isUpright; // unlike a table top or a roof, which rays skim
    int links[ImageWalk::directions]; // the probes at the ends of its surface, or -1
};

struct Probes {
    static constexpr int perTask = 512; // on the CPU

    const int* points; // the one that each stands for
    ProbeShape* shapes;
    std::int64_t count;
};

struct ShapeProbes {
    DepthImage scan;
    LevelScan level;
    ProbeVoxels voxels;
    Tolerance tolerance;
    Probes probes;
};

// True if two neighbours in the image lie on one surface that faces the sensor within about 45 degrees.
RL_HOST_DEVICE bool areJoined(Vec3 a, Vec3 b)
{
    constexpr float noiseM = 0.015f, mostSine = 0.7f;
    const Vec3 apart = b - a;
    return fabsf(apart.dot(a)) <= (noiseM + mostSine * apart.length()) * a.length();
}

// How far the surface around a point reaches in one direction of the image.
struct SurfaceEnd {
    int point; // the last one on it
    Vec3 place;
    bool isAssumed;
    int steps = 0; // through the image
};

RL_HOST_DEVICE SurfaceEnd endOfSurface(const ShapeProbes& stage, int start, ImageWalk walk, float farthestM)
{
    constexpr int mostSteps = 16;
    // Across a wider gap between two rays, the surface is taken to go on only this far.
    const float widestGapM = 0.45f * stage.level.scale, assumedM = widestGapM / 2;
    const Vec3 first = stage.scan.points[start];
    SurfaceEnd end{start, first, false};
    for (int step = 0; step < mostSteps; ++step) {
        const int next = walk.next(stage.scan);
        if (next < 0 || !stage.level.isRaised(next) || !areJoined(end.place, stage.scan.points[next]))
            break;
        const Vec3 gap = stage.scan.points[next] - end.place;
        if (gap.dot(gap) > widestGapM * widestGapM)
            return {next, end.place + gap * (assumedM / gap.length()), true, step + 1};
        end = {next, stage.scan.points[next], false, step + 1};
        if (const Vec3 way = end.place - first; way.dot(way) >= farthestM * farthestM)
            break;
    }
    return end;
}

RL_HOST_DEVICE ProbeShape shapeOfProbe(const ShapeProbes& stage, int point)
{
    constexpr float halfSizeM = ProbeVoxels::voxelM / 2, longestLinkM = 1, closestRailsM = 0.14f;
    const Vec3 at = stage.scan.points[point];
    const int pixel = stage.level.isRaised(point) ? locateAny(stage.scan.projection, at, point).pixel : -1;
    const float halfWidthM = halfSizeM * stage.level.scale,
                halfHeightM = halfWidthM + stage.tolerance.sidewaysAt(at.length());
    ProbeShape shape{};
    SurfaceEnd ends[ImageWalk::directions];
    for (int way = 0; way < ImageWalk::directions; ++way) {
        ends[way] = pixel < 0 ? SurfaceEnd{point, at, false}
                              : endOfSurface(stage, point, ImageWalk(stage.scan, pixel, way),
                                             ImageWalk::crossesRows(way) ? halfHeightM : halfWidthM);
        const bool isNear =
            (stage.level.points[ends[way].point] - stage.level.points[point]).length() < longestLinkM;
        shape.links[way] = isNear ? stage.voxels.probeOfPoint(ends[way].point) : -1;
    }
    const SurfaceEnd &top = ends[ImageWalk::Up], &bottom = ends[ImageWalk::Down],
                     &left = ends[ImageWalk::Left], &right = ends[ImageWalk::Right];
    const float* z = stage.level.points.z;
    shape.centre = (top.place + bottom.place) * 0.5f;
    shape.halfSpan = (top.place - bottom.place) * 0.5f;
    shape.widthM = (left.place - right.place).length();
    shape.isAssumed = top.isAssumed || bottom.isAssumed;
    shape.isDense =
        2 * shape.halfSpan.length() < closestRailsM * stage.level.scale * float(top.steps + bottom.steps);
    shape.isUpright =
        greater(fabsf(z[top.point] - z[bottom.point]), fabsf(z[left.point] - z[right.point])) >= halfSizeM;
    return shape;
}

template <class System>
void execute(System& system, const ShapeProbes& stage)
{
    system.forEach(stage.probes.count, [stage] RL_DEVICE(std::int64_t i) {
        stage.voxels.claims[stage.voxels.slotOfPoint[stage.probes.points[i]]] = std::uint32_t(i);
    });
    system.forEach(
        stage.probes.count,
        [stage] RL_DEVICE(std::int64_t i) {
            stage.probes.shapes[i] = shapeOfProbe(stage, stage.probes.points[i]);
        },
        Probes::perTask);
}

RL_STAGE(ShapeProbes);

} // namespace rangeloom
