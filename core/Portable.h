// Arithmetic that gives the same bits on the CPU and the GPU: only IEEE operations, with every fused
// multiply-add spelled out. The build turns contraction off for both compilers. C++17, for nvcc.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#ifdef __CUDACC__
#define RL_HOST_DEVICE __host__ __device__ __forceinline__
#define RL_DEVICE __device__
#else
#define RL_HOST_DEVICE inline
#define RL_DEVICE
#endif

#ifdef __CUDA_ARCH__
#define RL_UNROLL _Pragma("unroll")
#else
#define RL_UNROLL
#endif

namespace rangeloom {

constexpr float infinity = INFINITY;
constexpr float notANumber = NAN;
constexpr double pi = 3.14159265358979323846;

// Coordinate arrays are padded with NaN to whole blocks, so that no stage has a ragged end.
constexpr int blockPoints = 1024;

// A spatial index has a box around every so many points, which are called a leaf.
constexpr int leafPoints = 128;

RL_HOST_DEVICE std::int64_t blocksFor(std::int64_t points)
{
    return (points + blockPoints - 1) / blockPoints;
}

template <class To, class From>
RL_HOST_DEVICE To bitCast(From value)
{
    static_assert(sizeof(To) == sizeof(From));
    To result;
    memcpy(&result, &value, sizeof(To));
    return result;
}

inline void prefetchLine(const void* address)
{
    __builtin_prefetch(address);
    asm volatile(""); // or GCC takes a function that only prefetches to have no effect, and drops its calls
}

// Both give `a` when `b` is NaN.
template <class T>
RL_HOST_DEVICE T lesser(T a, T b)
{
    return b < a ? b : a;
}

template <class T>
RL_HOST_DEVICE T greater(T a, T b)
{
    return b > a ? b : a;
}

// atan(q) / pi for 0 <= q <= 1: a minimax polynomial, within 1.2e-8 before rounding.
RL_HOST_DEVICE float atanHalfTurns(float q)
{
    const float s = q * q;
    float p = -1.290605520e-03f;
    p = fmaf(p, s, 6.959183607e-03f);
    p = fmaf(p, s, -1.779742911e-02f);
    p = fmaf(p, s, 3.069205582e-02f);
    p = fmaf(p, s, -4.427253827e-02f);
    p = fmaf(p, s, 6.349188834e-02f);
    p = fmaf(p, s, -1.060922444e-01f);
    p = fmaf(p, s, 3.183096647e-01f);
    return p * q;
}

// atan2(y, x) / pi, in half turns, so that the axes are exact: left is 0.5 and behind is 1.
// It needs the division smaller / larger. That is left to the caller, who passes 1 / larger, so that azimuth
// and elevation can share one division.
struct SplitAtan2 {
    float y, x, smaller, larger;

    RL_HOST_DEVICE SplitAtan2(float y, float x) : y(y), x(x)
    {
        constexpr float tiny = 1e-20f; // keeps 0 / 0 away from the poles
#ifdef __CUDA_ARCH__
        smaller = fminf(fabsf(x), fabsf(y));
        larger = fmaxf(fmaxf(fabsf(x), fabsf(y)), tiny);
#else
        smaller = lesser(fabsf(x), fabsf(y));
        larger = greater(greater(fabsf(x), fabsf(y)), tiny);
#endif
    }

    // For x >= 0.
    RL_HOST_DEVICE float forwardHalfTurns(float inverseLarger) const
    {
        return copysignf(fromAxis(inverseLarger), y);
    }

    RL_HOST_DEVICE float halfTurns(float inverseLarger) const
    {
        const float angle = fromAxis(inverseLarger);
        return copysignf(x < 0 ? 1 - angle : angle, y);
    }

    RL_HOST_DEVICE float halfTurns() const
    {
        const float inverseLarger = 1 / larger;
        return halfTurns(inverseLarger);
    }

    RL_HOST_DEVICE float fromAxis(float inverseLarger) const
    {
        const float angle = atanHalfTurns(smaller * inverseLarger);
        return fabsf(y) > fabsf(x) ? 0.5f - angle : angle;
    }
};

// sin(pi * t), within 4e-6.
RL_HOST_DEVICE float sinHalfTurns(float t)
{
    t -= 2 * floorf(t / 2 + 0.5f);
    const float x = float(pi) * (fabsf(t) > 0.5f ? copysignf(1, t) - t : t);
    const float s = x * x;
    return x * (1 - s * (1 / 6.f) * (1 - s * (1 / 20.f) * (1 - s * (1 / 42.f) * (1 - s * (1 / 72.f)))));
}

RL_HOST_DEVICE float cosHalfTurns(float t)
{
    return sinHalfTurns(t + 0.5f);
}

// Hashes a seed and a counter into 64 random bits (the SplitMix64 mixing constants).
RL_HOST_DEVICE std::uint64_t hashBits(std::uint64_t seed, std::uint64_t counter = 0)
{
    std::uint64_t bits = seed + (counter + 1) * 0x9E3779B97F4A7C15ULL;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL;
    return bits ^ (bits >> 31);
}

// Item `i` of a sample of `samples` among `count`: evenly spread, but not in step with a sweep's rings.
RL_HOST_DEVICE std::int64_t jitteredSample(std::int64_t i, std::int64_t samples, std::int64_t count)
{
    return i * count / samples + std::int64_t(hashBits(i) % greater<std::int64_t>(1, count / samples));
}

// One of three independent numbers in (0, 1) held by 64 random bits.
RL_HOST_DEVICE float uniform(std::uint64_t bits, int which = 0)
{
    constexpr int steps = 1 << 21;
    return (float(int(bits >> (21 * which)) & (steps - 1)) + 0.5f) * (1.f / steps);
}

} // namespace rangeloom
