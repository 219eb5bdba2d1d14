// What all stages share. A stage is a struct of raw pointers and an execute() for it, in a header whose name
// ends in Stage.h. execute() is a template on a System (CpuSystem.h, CudaSystem.cuh), which supplies the
// Thrust loops and the atomics, and the build compiles it once for each. Such headers stay C++17, for nvcc.
#pragma once

#include "core/Vec3.h"

#include <type_traits>

namespace rangeloom {

// `bits of the squared range << 32 | point index`: the least key is the nearest point, and on a tie
// the first. Squaring keeps the order, and leaves one square root to each pixel, not each point.
using Key = unsigned long long;
constexpr Key emptyKey = ~Key(0);

RL_HOST_DEVICE Key makeKey(float squaredRange, std::uint32_t index)
{
    return Key(bitCast<std::uint32_t>(squaredRange)) << 32 | index;
}

// Of an indexed cloud, this is the point's place, which PointOrder turns into its index in the file.
RL_HOST_DEVICE int indexOf(Key key)
{
    return int(std::uint32_t(key)); // -1 for an empty one
}

// The bits of the squared range, which are in the order of the ranges. An empty key's are the greatest.
RL_HOST_DEVICE std::uint32_t depthOf(Key key)
{
    return std::uint32_t(key >> 32);
}

RL_HOST_DEVICE float rangeOf(Key key)
{
    // -1 for an empty key. It is chosen by bit masks, because a branch would stop the CPU's loops
    // vectorising.
    const auto squared = std::uint32_t(key >> 32), empty = 0U - (squared >> 31);
    const float range = sqrtf(bitCast<float>(squared & ~empty));
    return bitCast<float>(bitCast<std::uint32_t>(range) | (bitCast<std::uint32_t>(-1.f) & empty));
}

// Unsigned integers in the order of the floats, for atomics.
RL_HOST_DEVICE std::uint32_t toOrdered(float value)
{
    const auto bits = bitCast<std::uint32_t>(value);
    return bits ^ (std::uint32_t(std::int32_t(bits) >> 31) | 0x80000000U);
}

RL_HOST_DEVICE float fromOrdered(std::uint32_t code)
{
    return bitCast<float>(code ^ (code >> 31 ? 0x80000000U : ~0U));
}

// The least and greatest of some floats, coded so that all zeros means none, and merging is a maximum.
struct ValueRange {
    std::uint32_t lowCode, highCode;

    RL_HOST_DEVICE void include(float value, bool wanted = true)
    {
        const std::uint32_t mask = 0U - std::uint32_t(wanted);
        lowCode = greater(lowCode, ~toOrdered(value) & mask);
        highCode = greater(highCode, toOrdered(value) & mask);
    }

    RL_HOST_DEVICE void include(ValueRange other)
    {
        lowCode = greater(lowCode, other.lowCode);
        highCode = greater(highCode, other.highCode);
    }

    RL_HOST_DEVICE bool empty() const { return highCode == 0; }
    RL_HOST_DEVICE float low() const { return fromOrdered(~lowCode); }
    RL_HOST_DEVICE float high() const { return fromOrdered(highCode); }
};

// What a stage counts. Each worker adds its own to one of `counterSlots` copies, so that few contend for one.
struct alignas(64) Counters {
    std::uint32_t kept, outside, invalid;
    ValueRange values;
    std::uint32_t pointsRead; // by a projection through an index

    RL_HOST_DEVICE void add(const Counters& other)
    {
        kept += other.kept;
        outside += other.outside;
        invalid += other.invalid;
        values.include(other.values);
        pointsRead += other.pointsRead;
    }
};

constexpr int counterSlots = 32;

// How many of the points that are offered to an image will win their pixel: few of a map's, and many of a
// scan's.
enum class Winners { Few, Many };

// The blocks that one team of workers takes: first, first + step, and so on, below end.
struct BlockRange {
    int first, end, step;
};

// A list that the workers of one stage append to, in any order, and those of the next read.
struct WorkList {
    std::uint32_t *count, *entries;
};

// Device memory that Thrust's algorithms borrow, so that they need not allocate on every call.
class ScratchMemory {
public:
    virtual void* borrow(std::size_t bytes) = 0;
    virtual void giveBack(void* memory) = 0;

protected:
    ~ScratchMemory() = default;
};

struct CudaQueue {
    void* stream;
    int multiprocessors;
    ScratchMemory* scratch;
    int computeMajor; // 9 for compute capability 9.0
};

// Backend::run() calls these. RL_STAGE, after a stage's execute(), has them compiled for that stage.
template <class Stage>
void runOnCpu(const Stage& stage);
template <class Stage>
void runOnCuda(const Stage& stage, const CudaQueue& queue);

#ifndef RL_STAGE // each System defines it; everywhere else it only checks
#define RL_STAGE(Stage) static_assert(std::is_trivially_copyable_v<Stage>)
#endif

} // namespace rangeloom
