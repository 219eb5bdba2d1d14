// How far the surfaces of one scan lie from those of another, as histograms.
//
// Only a patch in front of what the other scan saw is counted: one behind it may simply be hidden there. A
// surface that is out of place lies in front from one side or the other, so each pair is taken both ways.
// Each direction that a surface can face has a histogram of its own, since ground and side walls agree under
// any error along a street, and would outvote the few surfaces that show it.
#pragma once

#include "gpu/alignment/Surface.h"

namespace rangeloom {

struct GapHistograms {
    // The 13 axes of a cube, through its faces, edges and corners; and one more for upright patches.
    static constexpr int facings = 14, upright = 13;
    static constexpr int binsPerDoubling = 4, bins = 14 * binsPerDoubling;
    static constexpr float leastM = 0.001f; // bin b starts where (gap + leastM) / leastM reaches binStart(b)
    static constexpr float unitsPerM2 = 1e7f; // areas are whole numbers, whose sum has no order

    unsigned long long areas[facings][bins];
    unsigned patches[facings];

    static double binStart(int bin)
    {
        return std::ldexp(1 + double(bin % binsPerDoubling) / binsPerDoubling, bin / binsPerDoubling);
    }

    // A float's exponent and the first two bits of its mantissa.
    static RL_HOST_DEVICE int binOf(float gapM)
    {
        const std::uint32_t bits = bitCast<std::uint32_t>(1 + gapM / leastM) - bitCast<std::uint32_t>(1.f);
        return lesser(int(bits >> 21), bins - 1);
    }

    static RL_HOST_DEVICE int facingOf(Vec3 normal)
    {
        constexpr float between = 0.414f; // tan(22.5 degrees)
        const Vec3 size = normal.magnitudes();
        const float least = between * greater(greater(size.x, size.y), size.z);
        const int code = 9 * ((normal.x > least) - (normal.x < -least)) +
                         3 * ((normal.y > least) - (normal.y < -least)) + (normal.z > least) -
                         (normal.z < -least);
        return (code < 0 ? -code : code) - 1;
    }
};

struct MeasureGaps {
    const SurfacePair* pairs;  // each followed by its reverse
    int count;                 // of both
    GapHistograms* histograms; // one for each pair and its reverse, zeroed
};

constexpr float rangeNoiseM = 0.05f;
constexpr float notInFront = -1;

// What the nine cells around a point's own hold.
struct Surroundings {
    float nearestM = infinity; // the least range
    float gapM; // from the point to the nearest patch, or to its plane if that faces the same way

    RL_HOST_DEVICE Surroundings(const Surface& target, Cell cell, Vec3 point, Vec3 normal)
    {
        float squared = infinity;
        for (int i = 0; i < 9; ++i) {
            const Patch patch = target.at(cell.row + i / 3 - 1, cell.column + i % 3 - 1);
            const Vec3 apart = point - patch.centre;
            const float across = patch.normal.dot(apart);
            nearestM = lesser(nearestM, patch.nearestM);
            squared = lesser(squared, fabsf(patch.normal.dot(normal)) > sameSurfaceCosine ? across * across
                                                                                          : apart.dot(apart));
        }
        gapM = sqrtf(squared);
    }
};

RL_HOST_DEVICE float gapOfFlat(const Surface& target, Vec3 point, Vec3 normal)
{
    const Cell cell = target.grid.cellOf(point);
    const Patch partner = target.at(cell.row, cell.column);
    const float beforePlaneM = partner.normal.dot(point - partner.centre);
    if (!(beforePlaneM >= 0))
        return notInFront;
    const bool isSameSurface = partner.normal.dot(normal) > sameSurfaceCosine;
    if (isSameSurface && beforePlaneM < rangeNoiseM)
        return beforePlaneM;
    // At the rim of an object, the partner may be the background, and the object in the next cell.
    const Surroundings around(target, cell, point, normal);
    if (isSameSurface)
        return lesser(beforePlaneM, around.gapM + rangeNoiseM);
    return target.grid.fromEye(point).length() < around.nearestM - rangeNoiseM ? around.gapM : notInFront;
}

// Whether a patch faces the way of travel, and yet lies where it would if the sensor had not moved: a vehicle
// that keeps pace.
RL_HOST_DEVICE bool keepsPace(const SurfacePair& pair, const Patch& source)
{
    constexpr float leastTravelM = 0.5f, paceShare = 0.3f;
    const bool isFlat = source.shape == Patch::Flat;
    const float travelM = pair.toTarget.position.length();
    const float alongM = isFlat ? fabsf(source.normal.dot(pair.toTarget.position)) : travelM;
    if (alongM < greater(leastTravelM, sameSurfaceCosine * travelM))
        return false;
    const Cell cell = pair.target.grid.cellOf(source.centre);
    const float movedM =
        isFlat ? fabsf(source.normal.dot(source.centre - pair.target.at(cell.row, cell.column).centre))
               : pair.target.fromNearestUpright(source.centre, cell, paceShare * alongM).length();
    return movedM < paceShare * alongM;
}

// Such a patch is placed no better than to its cell, so only the distance beyond that counts.
RL_HOST_DEVICE float gapOfUpright(const Surface& target, Vec3 point)
{
    constexpr float searchM = 2;
    const Cell cell = target.grid.cellOf(point);
    if (!target.at(cell.row, cell.column).isFilled())
        return notInFront;
    const Surroundings around(target, cell, point, {0, 0, 0});
    const float rangeM = target.grid.fromEye(point).length(),
                cellM = fmaf(rangeM, target.grid.cellRad(), rangeNoiseM);
    const float gapM = lesser(around.gapM, target.fromNearestUpright(point, cell, searchM).length());
    return gapM < cellM ? 0 : rangeM < around.nearestM - rangeNoiseM ? gapM - cellM : notInFront;
}

template <class System>
void execute(System& system, const MeasureGaps& stage)
{
    constexpr int workersPerPair = 1024;
    system.forEach(
        std::int64_t(stage.count) * workersPerPair,
        [stage] RL_DEVICE(std::int64_t i) {
            constexpr float farthestM = 40; // farther patches count no more than these, as they are less sure
            const int index = int(i / workersPerPair);
            const SurfacePair pair = stage.pairs[index];
            GapHistograms& histograms = stage.histograms[index / 2];
            const int cells = pair.source.grid.cells(), length = cells / workersPerPair + 1;
            const int first = int(i % workersPerPair) * length;
            for (int cell = first; cell < lesser(cells, first + length); ++cell) {
                const Patch source = pair.source.patches[cell];
                if (!source.isSource())
                    continue;
                const bool isFlat = source.shape == Patch::Flat;
                const Vec3 point = pair.toTarget(source.centre), normal = pair.turned(source.normal);
                const float gapM =
                    isFlat ? gapOfFlat(pair.target, point, normal) : gapOfUpright(pair.target, point);
                if (gapM == notInFront || (gapM > rangeNoiseM && keepsPace(pair, source)))
                    continue;
                const int facing = isFlat ? GapHistograms::facingOf(index % 2 == 0 ? source.normal : normal)
                                          : GapHistograms::upright;
                const float sideM = lesser(source.nearestM, farthestM) * pair.source.grid.cellRad();
                const float area = sideM * sideM * GapHistograms::unitsPerM2;
                System::atomicAdd(&histograms.areas[facing][GapHistograms::binOf(gapM)], Key(area));
                System::atomicAdd(&histograms.patches[facing], 1U);
            }
        },
        workersPerPair);
}

RL_STAGE(MeasureGaps);

} // namespace rangeloom
