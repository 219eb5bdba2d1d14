// The plain values that stages pass around. Everything under stages/ is C++17 and compiled twice, as a
// template on a System (CpuSystem.h, CudaSystem.cuh) that supplies the Thrust loops and the atomics.
#pragma once

#include "core/Portable.h"

namespace rl {

struct Vec3 {
    float x, y, z;

    RL_SHARED Vec3 operator+(Vec3 b) const { return {x + b.x, y + b.y, z + b.z}; }
    RL_SHARED Vec3 operator-(Vec3 b) const { return {x - b.x, y - b.y, z - b.z}; }
    RL_SHARED Vec3 operator*(float s) const { return {x * s, y * s, z * s}; }
    RL_SHARED float dot(Vec3 b) const { return fmaf(x, b.x, fmaf(y, b.y, z * b.z)); }
    RL_SHARED Vec3 cross(Vec3 b) const { return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x}; }
    RL_SHARED Vec3 magnitudes() const { return {fabsf(x), fabsf(y), fabsf(z)}; }
    RL_SHARED float length() const { return sqrtf(dot(*this)); }
};

// Takes a cloud's coordinates into a sensor's frame.
struct SensorFrame {
    Vec3 position, forward, left, up;

    RL_SHARED Vec3 operator()(Vec3 point) const
    {
        const Vec3 d = point - position;
        // A y of -0 picks the last column and +0 the first. -(0 - rest) is rest, but never a +0, which
        // would wipe out that sign.
        const float rest = fmaf(left.x, d.x, left.z * d.z);
        return {forward.dot(d), fmaf(left.y, d.y, -(0.f - rest)), up.dot(d)};
    }
};

// Coordinate arrays, padded with NaN to whole blocks.
struct Points {
    float *x, *y, *z;
    std::int64_t count;

    RL_SHARED Vec3 operator[](std::int64_t i) const { return {x[i], y[i], z[i]}; }
    RL_SHARED int blocks() const { return int(blocksFor(count)); }

    RL_SHARED void set(std::int64_t i, Vec3 point) const
    {
        x[i] = point.x;
        y[i] = point.y;
        z[i] = point.z;
    }
};

// The box around one block's valid points. With none, low is above high.
struct alignas(16) Block {
    Vec3 low, high;
    int invalid;

    RL_SHARED void include(Vec3 p) // NaN changes nothing
    {
        low = {lesser(low.x, p.x), lesser(low.y, p.y), lesser(low.z, p.z)};
        high = {greater(high.x, p.x), greater(high.y, p.y), greater(high.z, p.z)};
    }

    RL_SHARED float squaredDistanceTo(Vec3 p) const
    {
        const Vec3 gap{greater(greater(0.f, low.x - p.x), p.x - high.x),
                       greater(greater(0.f, low.y - p.y), p.y - high.y),
                       greater(greater(0.f, low.z - p.z), p.z - high.z)};
        return gap.dot(gap);
    }
};

// `bits of the squared range << 32 | point index`: the least key is the nearest point, and on a tie
// the first. Squaring keeps the order, and leaves one square root to each pixel, not each point.
using Key = unsigned long long;
constexpr Key emptyKey = ~Key(0);

RL_SHARED Key makeKey(float squaredRange, std::uint32_t index)
{
    return Key(bitCast<std::uint32_t>(squaredRange)) << 32 | index;
}

RL_SHARED int indexOf(Key key)
{
    return int(std::uint32_t(key)); // -1 for an empty one
}

RL_SHARED float rangeOf(Key key)
{
    // -1 for an empty one, by masks: the CPU's compiler does not vectorise a sum over a branch.
    const auto squared = std::uint32_t(key >> 32), empty = 0U - (squared >> 31);
    const float range = sqrtf(bitCast<float>(squared & ~empty));
    return bitCast<float>(bitCast<std::uint32_t>(range) | (bitCast<std::uint32_t>(-1.f) & empty));
}

// Unsigned integers in the order of the floats, for atomics.
RL_SHARED std::uint32_t toOrdered(float value)
{
    const auto bits = bitCast<std::uint32_t>(value);
    return bits ^ (std::uint32_t(std::int32_t(bits) >> 31) | 0x80000000U);
}

RL_SHARED float fromOrdered(std::uint32_t code)
{
    return bitCast<float>(code ^ (code >> 31 ? 0x80000000U : ~0U));
}

// The least and greatest of some floats, coded so that all zeros means none, and merging is a maximum.
struct Span {
    std::uint32_t lowCode, highCode;

    RL_SHARED void include(float value, bool wanted = true)
    {
        const std::uint32_t mask = 0U - std::uint32_t(wanted);
        lowCode = greater(lowCode, ~toOrdered(value) & mask);
        highCode = greater(highCode, toOrdered(value) & mask);
    }

    RL_SHARED bool empty() const { return highCode == 0; }
    RL_SHARED float low() const { return fromOrdered(~lowCode); }
    RL_SHARED float high() const { return fromOrdered(highCode); }
};

// What a stage counts. Workers add theirs to one of several slots, which the host then sums.
struct alignas(64) Tally {
    std::uint32_t kept, outside, invalid;
    Span spans[3];
};

constexpr int tallySlots = 32;

// Adds `part` to `whole` through the two given operations, which may be atomic.
template <class Add, class Raise>
RL_SHARED void merge(Tally& whole, const Tally& part, const Add& add, const Raise& raise)
{
    add(whole.kept, part.kept);
    add(whole.outside, part.outside);
    add(whole.invalid, part.invalid);
    RL_UNROLL
    for (int i = 0; i < 3; ++i) {
        raise(whole.spans[i].lowCode, part.spans[i].lowCode);
        raise(whole.spans[i].highCode, part.spans[i].highCode);
    }
}

// The blocks that one team of workers takes.
struct Share {
    int first, end, step;
};

// A pixel for the shaders. `value` holds the bits of a float for the colour map, or a colour as
// 0xFFRRGGBB, which as a float would be NaN or below -1e38.
struct alignas(8) Texel {
    float range; // -1 where empty
    std::uint32_t value;
};

constexpr std::uint32_t literalColour = 0xFF000000;

} // namespace rl
