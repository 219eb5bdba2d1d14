// Wheels and feet lie too close to the ground to be seen through, but unlike the ground they rise steeply
// from ray to ray. They go with what stands on them. C++17, for nvcc.
#pragma once

#include "gpu/cleaning/GroundStage.h"
#include "gpu/cleaning/ImageWalk.h"

namespace rangeloom {

// The raised point that a walk through the image climbs to from a low one, or -1.
RL_HOST_DEVICE int climbFrom(const DepthImage& scan, const LevelScan& level, std::int64_t foot,
                             ImageWalk walk)
{
    constexpr int mostSteps = 12;
    constexpr float firstRise = 0.7f; // of the distance between two rays
    constexpr float slackM = 0.1f,
                    leaning = 0.5f; // how far to the side it may get: at once, and for each metre up
    const Vec3 first = level.points[foot];
    Vec3 last = first;
    for (int step = 0; step < mostSteps; ++step) {
        const int next = walk.next(scan);
        if (next < 0)
            break;
        const Vec3 place = level.points[next], way = place - first;
        const float leastRiseM = step == 0 ? firstRise * last.cross(place).length() / place.length() : 0;
        if (!(place.z - last.z > leastRiseM) || Vec3{way.x, way.y, 0}.length() > slackM + leaning * way.z)
            break;
        if (level.isRaised(next))
            return next;
        last = place;
    }
    return -1;
}

// The raised point that stands on a low one, or -1.
RL_HOST_DEVICE int pointAboveFoot(const DepthImage& scan, const LevelScan& level, std::int64_t foot)
{
    constexpr float roughnessM = 0.025f; // a lower point is ground, unless the view ends under it
    if (!level.isCellUnderThings[GroundGrid::cellOf(level.points[foot])])
        return -1;
    const int pixel = locateAny(scan.projection, scan.points[foot], foot).pixel;
    for (int way = 0; way < ImageWalk::directions && pixel >= 0; ++way) {
        if (level.heights[foot] < roughnessM &&
            ImageWalk(scan, pixel, ImageWalk::opposite(way)).next(scan) >= 0)
            continue;
        if (const int above = climbFrom(scan, level, foot, ImageWalk(scan, pixel, way)); above >= 0)
            return above;
    }
    return -1;
}

} // namespace rangeloom
