// Points in float32, as the stages of both backends take them. C++17, for nvcc.
#pragma once

#include "core/Portable.h"

namespace rangeloom {

struct Vec3 {
    float x, y, z;

    RL_HOST_DEVICE Vec3 operator+(Vec3 b) const { return {x + b.x, y + b.y, z + b.z}; }
    RL_HOST_DEVICE Vec3 operator-(Vec3 b) const { return {x - b.x, y - b.y, z - b.z}; }
    RL_HOST_DEVICE Vec3 operator*(float s) const { return {x * s, y * s, z * s}; }
    RL_HOST_DEVICE float dot(Vec3 b) const { return fmaf(x, b.x, fmaf(y, b.y, z * b.z)); }
    RL_HOST_DEVICE Vec3 cross(Vec3 b) const
    {
        return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
    }
    RL_HOST_DEVICE Vec3 magnitudes() const { return {fabsf(x), fabsf(y), fabsf(z)}; }
    RL_HOST_DEVICE float length() const { return sqrtf(dot(*this)); }
};

// A stored point as clouds hold it: relative to the origin, and NaN if it is not finite or is (0, 0, 0),
// which is how sensors write "no return". Free of branches, so that the CPU can vectorise a loop over it.
template <class Real, class Origin>
RL_HOST_DEVICE Vec3 heldPoint(Real x, Real y, Real z, const Origin& origin)
{
    const Vec3 p{float(x - origin.x), float(y - origin.y), float(z - origin.z)};
    const bool isZero = (x == 0) & (y == 0) & (z == 0);
    const bool valid = !isZero & (fabsf(p.x) + fabsf(p.y) + fabsf(p.z) < infinity);
    return {valid ? p.x : notANumber, valid ? p.y : notANumber, valid ? p.z : notANumber};
}

// Takes a cloud's coordinates into a sensor's frame.
struct SensorFrame {
    Vec3 position, forward, left, up;

    RL_HOST_DEVICE Vec3 operator()(Vec3 point) const
    {
        const Vec3 d = point - position;
        // Straight behind the sensor, y = +0 is the first column and y = -0 the last, so y must keep its
        // sign. Adding +0 would lose it. -(0 - rest) equals rest, except that it turns +0 into -0, which does
        // not.
        const float rest = fmaf(left.x, d.x, left.z * d.z);
        return {forward.dot(d), fmaf(left.y, d.y, -(0.f - rest)), up.dot(d)};
    }
};

// One array for each coordinate, padded with NaN to whole blocks.
struct PointArrays {
    float *x, *y, *z;
    std::int64_t count;

    RL_HOST_DEVICE Vec3 operator[](std::int64_t i) const { return {x[i], y[i], z[i]}; }
    RL_HOST_DEVICE int blocks() const { return int(blocksFor(count)); }

    RL_HOST_DEVICE void set(std::int64_t i, Vec3 point) const
    {
        x[i] = point.x;
        y[i] = point.y;
        z[i] = point.z;
    }
};

RL_HOST_DEVICE float squaredRangeOf(Vec3 p)
{
    return fmaf(p.z, p.z, fmaf(p.x, p.x, p.y * p.y));
}

// A point within a nanometre of the sensor has no direction, and counts as invalid.
constexpr float atSensorSquared = 1e-18f;

} // namespace rangeloom
