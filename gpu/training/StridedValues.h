// Numbers of any type, where they lie: a field of a caller's points, or an image of classes. C++17, for nvcc.
#pragma once

#include "gpu/spatial/StridedPoints.h"

namespace rangeloom {

struct StridedValues {
    const void* first;
    std::int64_t stride; // in bytes
    char kind;           // F, I or U, and the size: as in Scalar
    std::uint8_t bytes;

    template <class T>
    static StridedValues dense(const T* first)
    {
        return {first, sizeof(T),
                std::is_floating_point_v<T> ? 'F'
                : std::is_signed_v<T>       ? 'I'
                                            : 'U',
                sizeof(T)};
    }

    StridedValues from(std::int64_t i) const
    {
        return {static_cast<const char*>(first) + i * stride, stride, kind, bytes};
    }

    template <class T>
    RL_HOST_DEVICE T at(std::int64_t i) const
    {
        if (kind == 'F')
            return bytes == 4 ? converted<T>(valueAt<float>(first, i, stride))
                              : converted<T>(valueAt<double>(first, i, stride));
        if (bytes == 1)
            return integerAt<T, std::int8_t>(i);
        if (bytes == 2)
            return integerAt<T, std::int16_t>(i);
        return bytes == 4 ? integerAt<T, std::int32_t>(i) : integerAt<T, std::int64_t>(i);
    }

private:
    // The backends would differ on a float that no integer can hold, so that gives -1.
    template <class T, class Real>
    static RL_HOST_DEVICE T converted(Real value)
    {
        return std::is_floating_point_v<T> || (value > Real(-1e18) && value < Real(1e18)) ? T(value) : T(-1);
    }

    template <class T, class Signed>
    RL_HOST_DEVICE T integerAt(std::int64_t i) const
    {
        const auto value = valueAt<Signed>(first, i, stride);
        return kind == 'I' ? T(value) : T(std::make_unsigned_t<Signed>(value));
    }
};

} // namespace rangeloom
