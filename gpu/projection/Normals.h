// Surface normals from a range image's neighbouring pixels, never across a jump in depth. C++17, for nvcc.
#pragma once

#include "gpu/projection/Projection.h"
#include "gpu/spatial/HeldPoints.h"

namespace rangeloom {

// A projected cloud: its points, and the key of each pixel.
template <class Points>
struct DepthImageOf {
    Points points;
    Projection projection;
    const Key* keys;
    int layer = 0; // that these are the keys of; those of the others lie before and after them

    // In the sensor's frame; NaN for the place -1.
    RL_HOST_DEVICE Vec3 pointOf(int place) const
    {
        return place < 0 ? Vec3{notANumber, notANumber, notANumber} : projection.frame(points[place]);
    }

    // NaN for an empty pixel, or one off the image. The columns of a full turn wrap around.
    RL_HOST_DEVICE Vec3 pointAt(int row, int column) const
    {
        const int width = projection.width;
        const bool inside = row >= 0 && row < projection.height &&
                            (projection.columns.isFullTurn() || (column >= 0 && column < width));
        return pointOf(inside ? indexOf(keys[row * width + (column + 3 * width) % width]) : -1);
    }
};

using DepthImage = DepthImageOf<PointArrays>;
// Of a cloud that may be indexed, for those who need to know which of the file's points a key names.
using HeldImage = DepthImageOf<HeldPoints>;

RL_HOST_DEVICE bool areCollinear(Vec3 step, Vec3 nextStep)
{
    constexpr float leastCosine = 0.97f; // 14 degrees
    return step.dot(nextStep) > leastCosine * step.length() * nextStep.length();
}

// A step from `here` to `next` stays on the surface if it barely changes the range, or if it is in line with
// the step before or after it, as on ground that is seen at a grazing angle.
RL_HOST_DEVICE bool staysOnSurface(Vec3 before, Vec3 here, Vec3 next, Vec3 beyond)
{
    constexpr float rangeNoiseM = 0.05f;
    constexpr float steepestSine =
        0.94f;                           // a surface turned over 70 degrees from the sensor looks like a jump
    constexpr float largestShare = 0.1f; // and so does a change of a tenth of the range
    const Vec3 step = next - here;
    const float rise = fabsf(next.length() - here.length());
    const bool facing = rise < steepestSine * step.length() && rise < largestShare * here.length();
    return rise < rangeNoiseM || facing || areCollinear(here - before, step) ||
           areCollinear(step, beyond - next);
}

// Along a row or a column, from whichever neighbours are on the same surface. Zero if neither is.
template <class Image>
RL_HOST_DEVICE Vec3 tangentAt(const Image& image, int row, int column, int rowStep, int columnStep)
{
    Vec3 p[5];
    RL_UNROLL
    for (int i = 0; i < 5; ++i)
        p[i] = image.pointAt(row + (i - 2) * rowStep, column + (i - 2) * columnStep);
    const bool ahead = staysOnSurface(p[1], p[2], p[3], p[4]),
               behind = staysOnSurface(p[3], p[2], p[1], p[0]);
    if (ahead && behind)
        return p[3] - p[1];
    return ahead ? p[3] - p[2] : behind ? p[2] - p[1] : Vec3{0, 0, 0};
}

// Of unit length and facing the sensor, or NaN.
template <class Image>
RL_HOST_DEVICE Vec3 normalAt(const Image& image, int pixel)
{
    const int row = pixel / image.projection.width, column = pixel % image.projection.width;
    const Vec3 normal = tangentAt(image, row, column, 0, 1).cross(tangentAt(image, row, column, 1, 0));
    const float length = normal.length();
    if (!(length > 1e-15f && length < infinity))
        return {notANumber, notANumber, notANumber};
    return normal * ((normal.dot(image.pointAt(row, column)) > 0 ? -1.f : 1.f) / length);
}

} // namespace rangeloom
