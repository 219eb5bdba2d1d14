// The points behind each image of a batch, as the stages see them. C++17, for nvcc.
#pragma once

#include "gpu/projection/Projection.h"
#include "gpu/spatial/HeldPoints.h"
#include "gpu/spatial/StridedPoints.h"

namespace rangeloom {

template <class Points>
struct ImageSource {
    Points points;
    StridedFloats intensity;
    SensorFrame frame;
    std::uint32_t firstIndex;  // of its first point, in an image that holds earlier points too
    std::int64_t pointsBefore; // in the earlier images of the batch
    StridedRings rings;        // a caller's; a resident cloud's are in its Projection

    // `projection` has this source's frame.
    RL_HOST_DEVICE Hit locate(const Projection& projection, std::int64_t i) const
    {
        return rings.first ? hitAt(projection, placeWithPhases<ProjectionKind::Rings>(projection, points[i],
                                                                                      rings.rowOf(i)))
                           : locateAny(projection, points[i], points.indexAt(int(i)));
    }
};

// One resident cloud, which is behind every layer of its image, or behind each of several views.
struct ResidentSource {
    ImageSource<HeldPoints> only;
    const SensorFrame* frames; // of the views; null for one
    PointRange leftOut;

    RL_HOST_DEVICE ImageSource<HeldPoints> operator[](int image) const
    {
        ImageSource<HeldPoints> source = only;
        if (frames) {
            source.frame = frames[image];
            source.pointsBefore = image * only.points.count;
        }
        return source;
    }

    RL_HOST_DEVICE PointOrder order() const { return only.points.order; }
    RL_HOST_DEVICE bool leavesOut(int place) const
    {
        return leftOut.count > 0 && leftOut.contains(order().indexAt(place));
    }

    // The padding is projected with the points, and counted as invalid.
    RL_HOST_DEVICE std::int64_t padding() const
    {
        return std::int64_t(only.points.blocks()) * blockPoints - only.points.count;
    }
};

// A caller's points. A single source travels with each kernel's arguments, which saves filling the table.
struct StridedSources {
    ImageSource<StridedPoints> first;
    const ImageSource<StridedPoints>* table; // null for a single source

    RL_HOST_DEVICE ImageSource<StridedPoints> operator[](int image) const
    {
        return table ? table[image] : first;
    }
    RL_HOST_DEVICE PointOrder order() const { return {}; }
    RL_HOST_DEVICE bool leavesOut(int) const { return false; }
    RL_HOST_DEVICE std::int64_t padding() const { return 0; }
};

} // namespace rangeloom
