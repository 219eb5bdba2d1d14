// Compares two range images of one sensor model, pixel by pixel.
#pragma once

#include "gpu/projection/Normals.h"

namespace rangeloom {

enum class Comparison {
    Difference, // from the other's point to the scan's surface; positive where the other is nearer
    Residual,   // |scan - other| / scan, as in LiDAR-MOS
};

// The nearest of a map's many points in a pixel is nearer than the scan's one, by metres on a road that is
// seen at a grazing angle, and at the rim of an object it lies on that object. So the distance is taken to
// the scan's surface: to the plane of the pixel's own point, or to the nearest point of the pixels around and
// its plane, whichever is less.
RL_HOST_DEVICE float distanceToSurface(const DepthImage& scan, int pixel, Vec3 point)
{
    constexpr int columns = 3;         // to either side
    constexpr float noiseM = 0.02f;    // no search would make a distance below this any truer
    const auto toPlane = [&](int at) { // NaN where there is no normal
        return fabsf(normalAt(scan, at).dot(point - scan.pointOf(indexOf(scan.keys[at]))));
    };
    const float toOwnPlane = toPlane(pixel);
    if (toOwnPlane < noiseM)
        return toOwnPlane;
    const int width = scan.projection.width, row = pixel / width, column = pixel % width;
    float squared = infinity;
    int nearest = pixel;
    for (int down = -1; down <= 1; ++down) {
        for (int across = -columns; across <= columns; ++across) {
            if (const Vec3 apart = point - scan.pointAt(row + down, column + across);
                apart.dot(apart) < squared) {
                squared = apart.dot(apart);
                nearest = (row + down) * width + (column + across + columns * width) % width;
            }
        }
    }
    const float least = lesser(sqrtf(squared), toOwnPlane);
    return nearest == pixel ? least : lesser(least, toPlane(nearest));
}

// NaN unless both ranges are those of points.
RL_HOST_DEVICE float residualOf(float scanM, float otherM)
{
    return scanM < 0 || otherM < 0 ? notANumber : fabsf(scanM - otherM) / scanM;
}

// NaN unless both pixels hold a point.
RL_HOST_DEVICE float comparePixels(Comparison comparison, const DepthImage& scan, const DepthImage& other,
                                   int pixel)
{
    const float scanM = rangeOf(scan.keys[pixel]), otherM = rangeOf(other.keys[pixel]);
    if (const float residual = residualOf(scanM, otherM);
        comparison == Comparison::Residual || residual != residual)
        return residual;
    return copysignf(distanceToSurface(scan, pixel, other.pointOf(indexOf(other.keys[pixel]))),
                     scanM - otherM);
}

struct CompareImages {
    Comparison comparison;
    DepthImage scan, other;
    float empty; // for the pixels that either image lacks
    float* values;
};

template <class System>
void execute(System& system, const CompareImages& stage)
{
    system.forEach(stage.scan.projection.pixels(), [stage] RL_DEVICE(std::int64_t i) {
        const float value = comparePixels(stage.comparison, stage.scan, stage.other, int(i));
        stage.values[i] = value == value ? value : stage.empty;
    });
}

// Turns several images of other scans, in place, into their residuals against one scan's.
struct RangesToResiduals {
    const float* scan;
    float* others;
    int images, pixels;
};

template <class System>
void execute(System& system, const RangesToResiduals& stage)
{
    system.forEach(std::int64_t(stage.images) * stage.pixels, [stage] RL_DEVICE(std::int64_t i) {
        const float residual = residualOf(stage.scan[i % stage.pixels], stage.others[i]);
        stage.others[i] = residual == residual ? residual : 0;
    });
}

RL_STAGE(CompareImages);
RL_STAGE(RangesToResiduals);

} // namespace rangeloom
