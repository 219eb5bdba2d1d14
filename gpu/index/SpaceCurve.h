// Numbers points along a Hilbert curve, so that points with near numbers are near in space. C++17, for nvcc.
#pragma once

#include "core/Vec3.h"

namespace rangeloom {

struct SpaceCurve {
    static constexpr int axisBits = 21;

    Vec3 corner; // of the cube that it fills; points outside are taken to its faces
    float cellsPerM;

    // Free of branches, so that the CPU can vectorise a loop over it.
    RL_HOST_DEVICE std::uint64_t positionOf(Vec3 point) const
    {
        const Vec3 cell = (point - corner) * cellsPerM;
        std::uint32_t x = clamped(cell.x), y = clamped(cell.y), z = clamped(cell.z);
        // From the coarsest octant to the finest, mirror or exchange the finer bits, so that the curve enters
        // each octant where it left the one before (J. Skilling, "Programming the Hilbert curve", 2004).
#ifdef __CUDA_ARCH__
#pragma unroll
#elif !defined(__CUDACC__)
#pragma GCC unroll 20
#endif
        for (int bit = axisBits - 1; bit > 0; --bit) {
            const std::uint32_t finer = (1U << bit) - 1;
            x ^= finer & (0U - (x >> bit & 1));
            orient(x, y, bit, finer);
            orient(x, z, bit, finer);
        }
        const std::uint64_t gray = spread(x) << 2 | spread(y) << 1 | spread(z);
        std::uint64_t position = gray ^ gray >> 1;
        position ^= position >> 2, position ^= position >> 4, position ^= position >> 8;
        position ^= position >> 16;
        return position ^ position >> 32;
    }

private:
    static RL_HOST_DEVICE std::uint32_t clamped(float cell)
    {
        return std::uint32_t(int(lesser(greater(0.f, cell), float((1 << axisBits) - 1))));
    }

    static RL_HOST_DEVICE void orient(std::uint32_t& x, std::uint32_t& other, int bit, std::uint32_t finer)
    {
        const std::uint32_t isSet = 0U - (other >> bit & 1), exchanged = (x ^ other) & finer & ~isSet;
        x ^= exchanged | (finer & isSet);
        other ^= exchanged;
    }

    // Bit i goes to bit 3 i.
    static RL_HOST_DEVICE std::uint64_t spread(std::uint64_t bits)
    {
        bits = (bits | bits << 32) & 0x001F00000000FFFF;
        bits = (bits | bits << 16) & 0x001F0000FF0000FF;
        bits = (bits | bits << 8) & 0x100F00F00F00F00F;
        bits = (bits | bits << 4) & 0x10C30C30C30C30C3;
        return (bits | bits << 2) & 0x1249249249249249;
    }
};

// Shortens a position on the curve to 32 bits, which sort in half the time and memory. The curve is cut into
// stretches that hold about as many points each. A code is the number of the stretch, followed by as many of
// the leading bits of the position within it as fit.
struct CurveStretches {
    static constexpr std::uint32_t invalidCode = ~0U;

    const std::uint64_t* starts; // ascending from 0
    const int* droppedBits;      // of each
    int bits;                    // there are 2^bits stretches, and at least two

    RL_HOST_DEVICE std::uint32_t codeIn(int stretch, std::uint64_t position) const
    {
        return std::uint32_t(stretch) << (32 - bits) |
               std::uint32_t((position - starts[stretch]) >> droppedBits[stretch]);
    }
};

} // namespace rangeloom
