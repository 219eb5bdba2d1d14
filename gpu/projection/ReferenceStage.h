// The range image in plain Thrust, for even rows. Read this first: it is the whole idea. The tuned kernel in
// AccumulateStage.h is tested against it bit for bit, and the benchmark times it as "sort".
//
// For a point (x, y, z) in the sensor's frame, an image of H rows and W columns, and a view from `down` to
// `up` and from `left` to `right`, which for a full turn are pi and -pi:
//
//   azimuth   = atan2(y, x)              column = floor(W * (left - azimuth) / (left - right))
//   elevation = atan2(z, hypot(x, y))    row    = floor(H * (up - elevation) / (up - down))
//
// Each pixel keeps its nearest point, and of equally near ones the first.
#pragma once

#include "gpu/projection/Projection.h"

#include <thrust/fill.h>
#include <thrust/functional.h>
#include <thrust/reduce.h>
#include <thrust/scatter.h>
#include <thrust/sort.h>

namespace rangeloom {

struct ReferenceProjection {
    PointArrays points;
    Projection view;
    Key* image; // the result: a key for each pixel, and one more for the points that have none
    int *pixels, *filledPixels; // scratch: one for each point, and as many as `image`
    Key *keys, *nearestKeys;    // likewise
};

template <class System>
void execute(System& system, const ReferenceProjection& stage)
{
    // 1. Each point gets a pixel, and a key that orders points by range and then by index.
    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        const Projection& view = stage.view;
        const Vec3 p = view.frame(stage.points[i]);
        const float squaredRange = squaredRangeOf(p);
        const Angles angles = anglesOf(p); // divided by pi
        const float azimuth = view.columns.unwrapped(angles.azimuth);
        const int column = clampedFloor(view.columns.columnOf(azimuth), view.width);
        const int row = clampedFloor((view.up - angles.elevation) * view.rowsPerHalfTurn, view.height);
        const bool inView = squaredRange > view.minSquared && squaredRange < view.maxSquared &&
                            angles.elevation <= view.keepUp && angles.elevation >= view.keepDown &&
                            azimuth >= view.columns.keepRight;
        stage.pixels[i] = inView ? row * view.width + column : view.pixels();
        stage.keys[i] = makeKey(squaredRange, std::uint32_t(i));
    });

    // 2. Bring each pixel's points together, and take their least key.
    int* const pixelsEnd = stage.pixels + stage.points.count;
    thrust::sort_by_key(system.policy(), stage.pixels, pixelsEnd, stage.keys);
    const auto ends =
        thrust::reduce_by_key(system.policy(), stage.pixels, pixelsEnd, stage.keys, stage.filledPixels,
                              stage.nearestKeys, thrust::equal_to<int>(), thrust::minimum<Key>());

    // 3. Put those keys into an empty image.
    thrust::fill_n(system.policy(), stage.image, stage.view.pixels(), Key(emptyKey));
    thrust::scatter(system.policy(), stage.nearestKeys, ends.second, stage.filledPixels, stage.image);
}

RL_STAGE(ReferenceProjection);

} // namespace rangeloom
