// Points and images in memory that the caller owns. A view copies nothing and frees nothing.
#pragma once

#include "rangeloom/Error.h"

#include <cstdint>
#include <cstdlib>
#include <vector>

namespace rangeloom {

enum class Memory { Host, Device };
enum class Precision { Float32, Float64 };
enum class RingType { UInt8, UInt16, Int32, Float32 };

// Point i has its x at `x + i * strideBytes`, and likewise its y and z. Nothing need be aligned. A point that
// is not finite, or is exactly (0, 0, 0), counts as invalid.
//
//   PointsView::onHost(cloud.data(), cloud.size())        a pcl::PointCloud, or a vector of Eigen::Vector3d
//   PointsView::onDevice(points.data().get(), n)          a thrust::device_vector<float4>
//   PointsView::onHost(floats, n, 16)                     KITTI's four floats a point
struct PointsView {
    Memory memory = Memory::Host;
    Precision precision = Precision::Float32;
    const void *x = nullptr, *y = nullptr, *z = nullptr; // of the first point
    std::int64_t count = 0;
    std::int64_t strideBytes = 0;

    // Optional, and in the same kind of memory.
    const float* intensity = nullptr;
    std::int64_t intensityStrideBytes = 0;
    const void* ring = nullptr;
    std::int64_t ringStrideBytes = 0;
    RingType ringType = RingType::UInt16;

    // The stride of points that have nothing between them.
    template <class T>
    static constexpr std::int64_t packedBytes()
    {
        return std::int64_t(sizeof(T)) * (std::is_arithmetic_v<T> ? 3 : 1);
    }

    // `first` points to a float or a double that y and z follow, to a struct with members x, y and z, or to a
    // vector of three or more whose data() are those.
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

    // `first` is a member of the first point, as in `withIntensity(&cloud[0].intensity)`, or the start of a
    // dense array of its own. Any other layout needs its stride.
    PointsView withIntensity(const float* first, std::int64_t ownStrideBytes = 0) const
    {
        PointsView view = *this;
        view.intensity = first;
        view.intensityStrideBytes = ownStrideBytes != 0 ? ownStrideBytes : strideOf(first);
        return view;
    }

    // Likewise, the number of the beam that measured each point. With beam rows, a point then goes to the row
    // whose Beam::ring it names, as in the commands, and is outside if there is none.
    template <class Number>
    PointsView withRings(const Number* first, std::int64_t ownStrideBytes = 0) const
    {
        static_assert(std::is_arithmetic_v<Number> && sizeof(Number) <= 4);
        PointsView view = *this;
        view.ring = first;
        view.ringStrideBytes = ownStrideBytes != 0 ? ownStrideBytes : strideOf(first);
        view.ringType = std::is_floating_point_v<Number> ? RingType::Float32
                        : sizeof(Number) == 1            ? RingType::UInt8
                        : sizeof(Number) == 2            ? RingType::UInt16
                                                         : RingType::Int32;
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
            return ofStructs(memory, first, count, strideBytes);
    }

    template <class T, class = std::enable_if_t<std::is_arithmetic_v<decltype(T::x)>>>
    static PointsView ofStructs(Memory memory, const T* first, std::int64_t count, std::int64_t strideBytes)
    {
        return {memory, precisionOf(&first->x), &first->x, &first->y, &first->z, count, strideBytes};
    }

    // A vector that owns memory elsewhere, such as a std::vector, has no place here.
    template <class T, class Value = std::remove_pointer_t<decltype(std::declval<const T&>().data())>,
              class = std::enable_if_t<std::is_trivially_destructible_v<T> && sizeof(T) >= 3 * sizeof(Value)>>
    static PointsView ofStructs(Memory memory, const T* first, std::int64_t count, std::int64_t strideBytes)
    {
        return of(memory, first->data(), count, strideBytes);
    }

    static Precision precisionOf(const float*) { return Precision::Float32; }
    static Precision precisionOf(const double*) { return Precision::Float64; }

    template <class Number>
    std::int64_t strideOf(const Number* first) const
    {
        const auto apart = std::int64_t(std::uintptr_t(first) - std::uintptr_t(x));
        const auto denseBytes = std::int64_t(sizeof(Number));
        if (count < 2 || std::abs(apart) >= std::abs(strideBytes))
            return denseBytes;
        // A very short array could end just before the points. A stride of 0 is refused when it is used.
        return -apart >= count * denseBytes ? 0 : strideBytes;
    }
};

// Several values, from a vector, a braced list or a pointer. It is for passing them, not for keeping them.
template <class T>
class ListView {
public:
    ListView(const T* first, std::size_t size) : m_first(first), m_size(size) {}
    ListView(const std::vector<T>& values) : ListView(values.data(), values.size()) {}
    ListView(std::initializer_list<T> values) : ListView(values.begin(), values.size()) {}

    const T* begin() const { return m_first; }
    const T* end() const { return m_first + m_size; }

private:
    const T* m_first;
    std::size_t m_size;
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
// null. Each array is dense, image after image and row after row, unless `planeStride` says otherwise.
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

    float *x = nullptr, *y = nullptr, *z = nullptr; // B x H x W: the values of `xyz`, in planes of their own

    // For a B x C x H x W tensor, point `range`, `x`, `y`, `z` and `intensity` at their channels of the first
    // image, and set this to C * H * W: the floats from one image to the next in those five. 0 is H * W.
    std::int64_t planeStride = 0;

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
