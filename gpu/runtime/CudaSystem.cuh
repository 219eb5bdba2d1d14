// Runs stages on the GPU, as Thrust algorithms on one stream. The loops neither allocate nor wait.
#pragma once

#define RL_STAGE(Stage) template void runOnCuda(const Stage&, const CudaQueue&)

#include "gpu/runtime/StageTypes.h"

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform_reduce.h>

namespace rangeloom {

// ScratchMemory in the form that Thrust takes.
struct ScratchAllocator {
    using value_type = char;

    ScratchMemory* memory;

    char* allocate(std::ptrdiff_t bytes) const { return static_cast<char*>(memory->borrow(bytes)); }
    void deallocate(char* block, std::size_t) const { memory->giveBack(block); }
};

template <class Value>
struct Include {
    RL_HOST_DEVICE Value operator()(Value a, const Value& b) const { return a.include(b), a; }
};

// CpuSystem says what each member is for.
struct CudaSystem {
    // Each worker takes four points, as one 16-byte load from each coordinate array.
    static constexpr int lanes = 4, stepLanes = lanes, teamSize = blockPoints / lanes;
    static constexpr int stridedLaneStep = teamSize; // so that neighbouring threads read neighbouring structs
    using StepCount = std::uint32_t;
    static constexpr bool privateCopies = false;
    static constexpr int chunk = 1;

    cudaStream_t stream;
    int multiprocessors;
    mutable ScratchAllocator scratch;

    auto policy() const { return thrust::cuda::par_nosync(scratch).on(stream); }

    template <class Work>
    void forEachWorker(int workers, const Work& work) const
    {
        thrust::for_each_n(policy(), thrust::counting_iterator<int>(0), workers, work);
    }

    // No more workers than fill the chip a few times, so that their counters stay cheap to add.
    int workersFor(std::int64_t count) const
    {
        return int(lesser<std::int64_t>(count, std::int64_t(multiprocessors) * 16384));
    }

    template <class Work>
    void forEachCounting(std::int64_t count, Counters* slots, const Work& work) const
    {
        const int workers = workersFor(count);
        forEachWorker(workers, [=] __device__(int worker) {
            Counters local{};
            for (std::int64_t i = worker; i < count; i += workers)
                work(i, local);
            add(slotOf(slots, worker), local);
        });
    }

    template <class Work>
    void forEach(std::int64_t count, const Work& work, int = 0) const
    {
        const int workers = workersFor(count);
        forEachWorker(workers, [=] __device__(int worker) {
            for (std::int64_t i = worker; i < count; i += workers)
                work(i);
        });
    }

    // Waits for the result.
    template <class ValueAt>
    auto reduce(std::int64_t count, const ValueAt& valueAt) const
    {
        using Value = decltype(valueAt(0));
        const thrust::counting_iterator<std::int64_t> items(0);
        return thrust::transform_reduce(policy(), items, items + count, valueAt, Value{}, Include<Value>());
    }

    static __device__ BlockRange blocksOf(int team, int teams, int blocks) { return {team, blocks, teams}; }

    struct Loaded {
        Vec3 points[lanes];
        __device__ Vec3 operator[](int lane) const { return points[lane]; }
    };

    // Streaming loads: the points are read once, and must not push the image out of the caches.
    static __device__ Loaded load(const PointArrays& points, std::size_t first)
    {
        const float4 x = __ldcs(reinterpret_cast<const float4*>(points.x + first));
        const float4 y = __ldcs(reinterpret_cast<const float4*>(points.y + first));
        const float4 z = __ldcs(reinterpret_cast<const float4*>(points.z + first));
        return {{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}, {x.w, y.w, z.w}}};
    }

    // Nearly every point loses, and a plain read finds that out at a fraction of an atomic's cost.
    // A stale read is only ever too large, so it can cost an atomic but never lose a point.
    template <int LaneStep>
    static __device__ void keepLeast(Key* keys, const int* pixels, const float* squared, std::uint32_t first)
    {
        Key held[lanes];
        RL_UNROLL
        for (int lane = 0; lane < lanes; ++lane)
            held[lane] = pixels[lane] >= 0 ? keys[pixels[lane]] : 0;
        RL_UNROLL
        for (int lane = 0; lane < lanes; ++lane) {
            const Key key = makeKey(squared[lane], first + lane * LaneStep);
            if (key < held[lane])
                ::atomicMin(keys + pixels[lane], key);
        }
    }

    enum class Combine { Sum, Maximum };

    // Combines a value over some threads of a warp, so that only one of them needs an atomic: the others get
    // 0.
    template <Combine How>
    static __device__ std::uint32_t overWarp(unsigned threads, std::uint32_t value)
    {
#if __CUDA_ARCH__ >= 800
        value = How == Combine::Sum ? __reduce_add_sync(threads, value) : __reduce_max_sync(threads, value);
        return threadIdx.x % 32 == __ffs(int(threads)) - 1 ? value : 0;
#else
        return value;
#endif
    }

    static __device__ Counters& slotOf(Counters* slots, int worker)
    {
        return slots[unsigned(worker) / 32 % counterSlots];
    }

    // For slots that are all summed in the end, so that it does not matter whose slot a warp's total goes to.
    static __device__ void count(std::uint32_t& to, std::uint32_t value)
    {
        if ((value = overWarp<Combine::Sum>(__activemask(), value)) != 0)
            ::atomicAdd(&to, value);
    }

    // For a batch, where the threads of one warp may be counting for different images.
    static __device__ void countPerImage(std::uint32_t& to, std::uint32_t value)
    {
#if __CUDA_ARCH__ >= 800
        value = overWarp<Combine::Sum>(__match_any_sync(__activemask(), std::uintptr_t(&to)), value);
#endif
        if (value != 0)
            ::atomicAdd(&to, value);
    }

    static __device__ void add(Counters& slot, const Counters& part)
    {
        const auto raise = [](std::uint32_t& to, std::uint32_t value) {
            if ((value = overWarp<Combine::Maximum>(__activemask(), value)) != 0)
                ::atomicMax(&to, value);
        };
        count(slot.kept, part.kept);
        count(slot.outside, part.outside);
        count(slot.invalid, part.invalid);
        raise(slot.values.lowCode, part.values.lowCode);
        raise(slot.values.highCode, part.values.highCode);
    }

    template <class T>
    static __device__ T atomicLoad(const T* at)
    {
        return *static_cast<const volatile T*>(at);
    }

    template <class T>
    static __device__ void atomicStore(T* at, T value)
    {
        *static_cast<volatile T*>(at) = value;
    }

    template <class T>
    static __device__ T atomicAdd(T* at, T value)
    {
        return ::atomicAdd(at, value);
    }

    template <class T>
    static __device__ T compareAndSwap(T* at, T expected, T value)
    {
        return ::atomicCAS(at, expected, value);
    }

    template <class T>
    static __device__ void atomicMin(T* at, T value)
    {
        ::atomicMin(at, value);
    }
    template <class T>
    static __device__ void atomicMax(T* at, T value)
    {
        ::atomicMax(at, value);
    }
};

template <class Stage>
void runOnCuda(const Stage& stage, const CudaQueue& queue)
{
    CudaSystem system{static_cast<cudaStream_t>(queue.stream), queue.multiprocessors, {queue.scratch}};
    execute(system, stage);
}

} // namespace rangeloom
