// A caller's points as stages read them: float or double, at any stride, as they lie. C++17, for nvcc.
#pragma once

#include "core/Vec3.h"
#include "rangeloom/Views.h"

#include <cstring>

namespace rangeloom {

// Packed records, such as a ROS PointCloud2 of 22 bytes a point, are not aligned. A GPU reads those bytewise.
// Quad is KITTI's layout, x, y, z and the intensity as aligned floats, which a GPU reads in one load.
enum class Alignment { Quad, Natural, Any };

template <class T, Alignment Known = Alignment::Any>
RL_HOST_DEVICE T valueAt(const void* first, std::int64_t i, std::int64_t strideBytes)
{
    const char* bytes = static_cast<const char*>(first) + i * strideBytes;
#ifdef __CUDA_ARCH__
    if (Known != Alignment::Any || std::uintptr_t(bytes) % sizeof(T) == 0)
        return __ldg(reinterpret_cast<const T*>(bytes));
#endif
    T value;
    memcpy(&value, bytes, sizeof(T));
    return value;
}

struct Quad {
    float x, y, z, intensity;
};

struct StridedPoints {
    const void *x, *y, *z;
    std::int64_t count, stride;
    Precision precision;
    Alignment alignment;
    Vec3 origin; // subtracted before rounding to float32, so that distant points keep their millimetres

    static StridedPoints of(const PointsView& view, Vec3 origin)
    {
        const std::uintptr_t bits =
            std::uintptr_t(view.x) | std::uintptr_t(view.y) | std::uintptr_t(view.z) | view.strideBytes;
        const size_t bytes = view.precision == Precision::Float32 ? sizeof(float) : sizeof(double);
        const auto isAt = [&](const void* value, size_t place) {
            return std::uintptr_t(value) == std::uintptr_t(view.x) + place * sizeof(float);
        };
        const bool isQuad = bytes == sizeof(float) &&
                            (std::uintptr_t(view.x) | view.strideBytes) % sizeof(Quad) == 0 &&
                            isAt(view.y, 1) && isAt(view.z, 2) && isAt(view.intensity, 3) &&
                            view.intensityStrideBytes == view.strideBytes;
        const Alignment alignment = isQuad              ? Alignment::Quad
                                    : bits % bytes == 0 ? Alignment::Natural
                                                        : Alignment::Any;
        return {view.x, view.y, view.z, view.count, view.strideBytes, view.precision, alignment, origin};
    }

    RL_HOST_DEVICE int indexAt(int place) const { return place; } // as HeldPoints has it

    // The last use of a point lets it leave a GPU's cache first.
    template <bool IsLastUse>
    RL_HOST_DEVICE Quad quadAt(std::int64_t i) const
    {
#ifdef __CUDA_ARCH__
        const auto* place = reinterpret_cast<const float4*>(static_cast<const char*>(x) + i * stride);
        const float4 values = IsLastUse ? __ldcs(place) : __ldg(place);
        return {values.x, values.y, values.z, values.w};
#else
        const auto at = [&](int place) {
            return valueAt<float>(static_cast<const float*>(x) + place, i, stride);
        };
        return {at(0), at(1), at(2), at(3)};
#endif
    }

    template <class Real>
    RL_HOST_DEVICE Vec3 pointAt(std::int64_t i) const
    {
        return heldPoint(valueAt<Real>(x, i, stride), valueAt<Real>(y, i, stride),
                         valueAt<Real>(z, i, stride), origin);
    }

    RL_HOST_DEVICE Vec3 operator[](std::int64_t i) const
    {
        return precision == Precision::Float64 ? pointAt<double>(i) : pointAt<float>(i);
    }

    // For a point that is known to be valid.
    RL_HOST_DEVICE Vec3 validPoint(std::int64_t i) const
    {
        const auto read = [&](auto zero) {
            using Real = decltype(zero);
            return Vec3{float(valueAt<Real>(x, i, stride) - origin.x),
                        float(valueAt<Real>(y, i, stride) - origin.y),
                        float(valueAt<Real>(z, i, stride) - origin.z)};
        };
        return precision == Precision::Float64 ? read(0.0) : read(0.f);
    }
};

// One float for each point, such as its intensity.
struct StridedFloats {
    const float* first; // null for none
    std::int64_t stride;

    RL_HOST_DEVICE float operator[](std::int64_t i) const { return valueAt<float>(first, i, stride); }
};

// Each point's ring number, and the row of each number.
struct StridedRings {
    const void* first; // null for none
    std::int64_t stride;
    const std::int16_t* rowOfRing;
    int ringCount;
    RingType type;

    // -1 if the point's ring has no row.
    RL_HOST_DEVICE int rowOf(std::int64_t i) const
    {
        const float ring = type == RingType::UInt8    ? float(valueAt<std::uint8_t>(first, i, stride))
                           : type == RingType::UInt16 ? float(valueAt<std::uint16_t>(first, i, stride))
                           : type == RingType::Int32  ? float(valueAt<std::int32_t>(first, i, stride))
                                                      : valueAt<float>(first, i, stride);
        return ring >= 0 && ring < float(ringCount) ? rowOfRing[int(ring)] : -1;
    }
};

} // namespace rangeloom
