// The points behind each image of a batch, as the stages see them. C++17, for nvcc.
#pragma once

#include "gpu/projection/Projection.h"
#include "gpu/spatial/HeldPoints.h"
#include "gpu/spatial/StridedPoints.h"

namespace rangeloom {

// Takes a pixel apart into its row and column, by a multiplication that is exact within the limits of an
// image.
struct PixelSplitter {
    static constexpr int shift = 42; // the bits of the greatest pixel and of the greatest width

    std::uint64_t reciprocal;
    int width;

    static PixelSplitter of(int width) { return {(std::uint64_t(1) << shift) / width + 1, width}; }

    // -1 twice for a point that has no pixel.
    RL_HOST_DEVICE void store(int pixel, std::int32_t* out) const
    {
        const auto row = int(std::uint32_t(pixel) * reciprocal >> shift), none = pixel >> 31;
#ifdef __CUDA_ARCH__
        if (std::uintptr_t(out) % sizeof(int2) == 0)
            return __stcs(reinterpret_cast<int2*>(out), make_int2(row | none, (pixel - row * width) | none));
#endif
        out[0] = row | none;
        out[1] = std::int32_t(pixel - std::uint32_t(row) * width) | none;
    }
};

// Takes a held point into the sensor's frame in float64, step by step as HostImage::xyz() does, so that a
// caller's coordinates have the bits of a file's.
struct ExactFrame {
    double origin[3], position[3], axes[3][3];

    RL_HOST_DEVICE Vec3 operator()(Vec3 p) const
    {
        const double x = origin[0] + p.x - position[0], y = origin[1] + p.y - position[1],
                     z = origin[2] + p.z - position[2];
        const auto along = [&](const double* axis) { return float(axis[0] * x + axis[1] * y + axis[2] * z); };
        return {along(axes[0]), along(axes[1]), along(axes[2])};
    }
};

template <class Points>
struct ImageSource {
    Points points;
    StridedFloats intensity;
    SensorFrame frame;
    std::uint32_t firstIndex;  // of its first point, in an image that holds earlier points too
    std::int64_t pointsBefore; // in the earlier images of the batch
    StridedRings rings;        // a caller's; a resident cloud's are in its Projection

    // Calls `use(read)`, where `read(place)` gives a point that is known to be valid, in the quickest way
    // that the layout allows.
    template <class Use>
    RL_HOST_DEVICE void withReader(bool wantsIntensity, const Use& use) const
    {
        if (points.count == 0)
            return use([](int) { return Quad(); });
        if constexpr (std::is_same_v<Points, StridedPoints>) {
            if (points.alignment == Alignment::Quad)
                return use([&](int place) {
                    const Quad p = points.template quadAt<true>(place);
                    return Quad{p.x - points.origin.x, p.y - points.origin.y, p.z - points.origin.z,
                                p.intensity};
                });
        }
        use([&](int place) {
            const Vec3 p = points.validPoint(place);
            return Quad{p.x, p.y, p.z, wantsIntensity ? intensity[points.indexAt(place)] : 0};
        });
    }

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
