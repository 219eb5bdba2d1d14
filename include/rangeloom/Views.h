// Points and images in memory that the caller owns. A view copies nothing and frees nothing.
#pragma once

#include "rangeloom/Error.h"

#include <cstdint>

namespace rangeloom {

enum class Memory { Host, Device };
enum class Precision { Float32, Float64 };

// Point i has its x at `x + i * strideBytes`, and likewise its y and z. A point that is not finite, or is
// exactly (0, 0, 0), counts as invalid.
//
//   PointsView::onHost(cloud.data(), cloud.size())        a pcl::PointCloud, or any structs with x, y and z
//   PointsView::onDevice(points.data().get(), n)          a thrust::device_vector<float4>
//   PointsView::onHost(floats, n, 16)                     KITTI's four floats a point
struct PointsView {
    Memory memory = Memory::Host;
    Precision precision = Precision::Float32;
    const void *x = nullptr, *y = nullptr, *z = nullptr; // of the first point
    std::int64_t count = 0;
    std::int64_t strideBytes = 0;
    const float* intensity = nullptr; // optional, and in the same kind of memory
    std::int64_t intensityStrideBytes = 0;

    // The stride of points that have nothing between them.
    template <class T>
    static constexpr std::int64_t packedBytes()
    {
        return std::int64_t(sizeof(T)) * (std::is_arithmetic_v<T> ? 3 : 1);
    }

    // `first` points to a float or a double that y and z follow, or to a struct with members x, y and z.
    template <class T>
    static PointsView onHost(const T* first, std::int64_t count, std::int64_t strideBytes = packedBytes<T>())
    {
        return of(Memory::Host, first, count, strideBytes);
    }

    template <class T>
    static PointsView onDevice(const T* first, std::int64_t count,
                               std::int64_t strideBytes = packedBytes<T>())
    {
        return of(Memory::Device, first, count, strideBytes);
    }

    // By default the intensities have the stride of the points, as in `withIntensity(&cloud[0].intensity)`.
    PointsView withIntensity(const float* first, std::int64_t ownStrideBytes = 0) const
    {
        PointsView view = *this;
        view.intensity = first;
        view.intensityStrideBytes = ownStrideBytes != 0 ? ownStrideBytes : strideBytes;
        return view;
    }

private:
    template <class T>
    static PointsView of(Memory memory, const T* first, std::int64_t count, std::int64_t strideBytes)
    {
        if (!first)
            return {memory, Precision::Float32, nullptr, nullptr, nullptr, count, strideBytes};
        if constexpr (std::is_arithmetic_v<T>)
            return {memory, precisionOf(first), first, first + 1, first + 2, count, strideBytes};
        else
            return {memory, precisionOf(&first->x), &first->x, &first->y, &first->z, count, strideBytes};
    }

    static Precision precisionOf(const float*) { return Precision::Float32; }
    static Precision precisionOf(const double*) { return Precision::Float64; }
};

// What became of the points of one image. Every point is counted exactly once.
struct RANGELOOM_API Counts {
    std::int64_t kept = 0;    // owns a pixel
    std::int64_t hidden = 0;  // behind another
    std::int64_t outside = 0; // out of view, or past the range limits
    std::int64_t invalid = 0; // no return, or at the sensor

    std::int64_t valid() const { return kept + hidden + outside; }
    std::int64_t points() const { return valid() + invalid; }
    double percentOfValid(std::int64_t count) const;
    std::string text() const; // "124,668 points: 114,956 kept (92.2%), ..."

    Counts& operator+=(const Counts& other);
    bool operator==(const Counts& other) const;
    bool operator!=(const Counts& other) const { return !(*this == other); }
};

// Where B images of H rows and W columns go. Set the pointers that you want filled, and leave the others
// null. Each array is dense: image after image, row after row.
struct ImagesView {
    Memory memory = Memory::Host;
    std::int64_t images = 0; // B
    int height = 0, width = 0;

    float* range = nullptr;         // B x H x W; -1 where empty
    std::int32_t* index = nullptr;  // B x H x W: the place of each pixel's point in its input; -1 where empty
    float* xyz = nullptr;           // B x H x W x 3, in the sensor's frame; NaN where empty
    float* intensity = nullptr;     // B x H x W; NaN where empty
    float* normals = nullptr;       // B x H x W x 3, in the sensor's frame; NaN where there is none
    std::int32_t* pixels = nullptr; // the row and column of every point, image after image; -1 for none
    Counts* counts = nullptr;       // B

    static ImagesView onHost(std::int64_t images, int height, int width)
    {
        return {Memory::Host, images, height, width};
    }

    static ImagesView onDevice(std::int64_t images, int height, int width)
    {
        return {Memory::Device, images, height, width};
    }
};

} // namespace rangeloom
