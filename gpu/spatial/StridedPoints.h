// A caller's points as stages read them: float or double, at any stride, as they lie. C++17, for nvcc.
#pragma once

#include "core/Vec3.h"
#include "rangeloom/Views.h"

namespace rangeloom {

struct StridedPoints {
    const char *x, *y, *z;
    std::int64_t count, stride;
    Precision precision;
    Vec3 origin; // subtracted before rounding to float32, so that distant points keep their millimetres

    static StridedPoints of(const PointsView& view, Vec3 origin)
    {
        const auto bytes = [](const void* first) { return static_cast<const char*>(first); };
        return {bytes(view.x),    bytes(view.y),  bytes(view.z), view.count,
                view.strideBytes, view.precision, origin};
    }

    template <class Real>
    RL_HOST_DEVICE Real stored(const char* axis, std::int64_t i) const
    {
        const Real* value = reinterpret_cast<const Real*>(axis + i * stride);
#ifdef __CUDA_ARCH__
        return __ldg(value);
#else
        return *value;
#endif
    }

    // As PointCloud holds a point: relative to the origin, and NaN if it is not finite or is (0, 0, 0).
    template <class Real>
    RL_HOST_DEVICE Vec3 converted(Real storedX, Real storedY, Real storedZ) const
    {
        const Vec3 p{float(storedX - origin.x), float(storedY - origin.y), float(storedZ - origin.z)};
        const bool isZero = (storedX == 0) & (storedY == 0) & (storedZ == 0);
        const bool valid = !isZero & (fabsf(p.x) + fabsf(p.y) + fabsf(p.z) < infinity);
        return {valid ? p.x : notANumber, valid ? p.y : notANumber, valid ? p.z : notANumber};
    }

    RL_HOST_DEVICE Vec3 operator[](std::int64_t i) const
    {
        if (precision == Precision::Float64)
            return converted(stored<double>(x, i), stored<double>(y, i), stored<double>(z, i));
        return converted(stored<float>(x, i), stored<float>(y, i), stored<float>(z, i));
    }
};

// One float for each point, such as its intensity.
struct StridedFloats {
    const float* first; // null for none
    std::int64_t stride;

    RL_HOST_DEVICE float operator[](std::int64_t i) const
    {
        return *reinterpret_cast<const float*>(reinterpret_cast<const char*>(first) + i * stride);
    }
};

} // namespace rangeloom
