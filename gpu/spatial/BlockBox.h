// The bounding box of one block of consecutive points. C++17, for nvcc.
#pragma once

#include "core/Vec3.h"

namespace rangeloom {

struct alignas(16) BlockBox {
    Vec3 low, high; // around its valid points; with none, low is above high
    int invalid;    // how many points

    RL_HOST_DEVICE bool isEmpty() const { return low.x > high.x; }

    RL_HOST_DEVICE void include(Vec3 p) // NaN changes nothing
    {
        low = {lesser(low.x, p.x), lesser(low.y, p.y), lesser(low.z, p.z)};
        high = {greater(high.x, p.x), greater(high.y, p.y), greater(high.z, p.z)};
    }

    RL_HOST_DEVICE void include(const BlockBox& other)
    {
        if (!other.isEmpty()) {
            include(other.low);
            include(other.high);
        }
        invalid += other.invalid;
    }

    static constexpr float rounding = 1.001f; // by this much, a box on the very edge of a test passes it

    // False only if all of the box is farther from `p`.
    RL_HOST_DEVICE bool mayBeWithin(float squaredRange, Vec3 p) const
    {
        const Vec3 gap{greater(greater(0.f, low.x - p.x), p.x - high.x),
                       greater(greater(0.f, low.y - p.y), p.y - high.y),
                       greater(greater(0.f, low.z - p.z), p.z - high.z)};
        return gap.dot(gap) <= squaredRange * rounding;
    }
};

} // namespace rangeloom
