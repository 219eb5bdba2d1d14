// Runs stages on the GPU, as Thrust loops on one stream that neither allocate nor wait.
#pragma once

#include "gpu/stages/Types.h"

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

namespace rl {

struct CudaSystem {
    // Each worker takes four points, as one 16-byte load from each coordinate array.
    static constexpr int lanes = 4, stepLanes = lanes, teamSize = blockPoints / lanes;
    using StepCount = std::uint32_t;
    static constexpr bool privateLayers = false;

    cudaStream_t stream;
    int multiprocessors;

    auto policy() const { return thrust::cuda::par_nosync.on(stream); }

    template <class Work>
    void forEachWorker(int workers, const Work& work) const
    {
        thrust::for_each_n(policy(), thrust::counting_iterator<int>(0), workers, work);
    }

    // No more workers than fill the chip a few times, so that their tallies stay cheap to add.
    int workersFor(std::int64_t count) const
    {
        return int(lesser<std::int64_t>(count, std::int64_t(multiprocessors) * 16384));
    }

    template <class Work>
    void tally(std::int64_t count, Tally* slots, const Work& work, int = 0) const
    {
        const int workers = workersFor(count);
        forEachWorker(workers, [=] __device__(int worker) {
            Tally local{};
            for (std::int64_t i = worker; i < count; i += workers)
                work(i, local);
            add(slots, worker, local);
        });
    }

    template <class Work>
    void forEach(std::int64_t count, const Work& work) const
    {
        const int workers = workersFor(count);
        forEachWorker(workers, [=] __device__(int worker) {
            for (std::int64_t i = worker; i < count; i += workers)
                work(i);
        });
    }

    static __device__ Share share(int team, int teams, int blocks) { return {team, blocks, teams}; }

    struct Loaded {
        Vec3 points[lanes];
        __device__ Vec3 operator[](int lane) const { return points[lane]; }
    };

    // Streaming loads: the points are read once, and must not push the image out of the caches.
    static __device__ Loaded load(const Points& points, std::size_t first)
    {
        const float4 x = __ldcs(reinterpret_cast<const float4*>(points.x + first));
        const float4 y = __ldcs(reinterpret_cast<const float4*>(points.y + first));
        const float4 z = __ldcs(reinterpret_cast<const float4*>(points.z + first));
        return {{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}, {x.w, y.w, z.w}}};
    }

    // Nearly every point loses, and a plain read finds that out at a fraction of an atomic's cost.
    // A stale read is only ever too large, so it can cost an atomic but never lose a point.
    static __device__ void keepLeast(Key* keys, const int* pixels, const float* squared, std::uint32_t first)
    {
        Key held[lanes];
        RL_UNROLL
        for (int lane = 0; lane < lanes; ++lane)
            held[lane] = pixels[lane] >= 0 ? keys[pixels[lane]] : 0;
        RL_UNROLL
        for (int lane = 0; lane < lanes; ++lane) {
            const Key key = makeKey(squared[lane], first + lane);
            if (key < held[lane])
                ::atomicMin(keys + pixels[lane], key);
        }
    }

    // Combines a value over the threads of a warp that are here together; all but one of them get 0.
    template <bool Sum>
    static __device__ std::uint32_t overWarp(std::uint32_t value)
    {
#if __CUDA_ARCH__ >= 800
        const unsigned present = __activemask();
        value = Sum ? __reduce_add_sync(present, value) : __reduce_max_sync(present, value);
        return threadIdx.x % 32 == __ffs(int(present)) - 1 ? value : 0;
#else
        return value;
#endif
    }

    static __device__ void count(std::uint32_t& to, std::uint32_t value)
    {
        if ((value = overWarp<true>(value)) != 0)
            ::atomicAdd(&to, value);
    }

    static __device__ Tally& slotOf(Tally* slots, int worker)
    {
        return slots[unsigned(worker) / 32 % tallySlots];
    }

    static __device__ void add(Tally* slots, int worker, const Tally& part)
    {
        const auto sum = [](std::uint32_t& to, std::uint32_t value) { count(to, value); };
        const auto raise = [](std::uint32_t& to, std::uint32_t value) {
            if ((value = overWarp<false>(value)) != 0)
                ::atomicMax(&to, value);
        };
        merge(slotOf(slots, worker), part, sum, raise);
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

} // namespace rl
