// Runs stages on the GPU, as Thrust algorithms on one stream. The loops neither allocate nor wait.
#pragma once

#define RL_STAGE(Stage) template void runOnCuda(const Stage&, const CudaQueue&)

#include "gpu/spatial/HeldPoints.h"

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sort.h>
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

constexpr int shareThreads = 256;
constexpr unsigned wholeWarp = ~0U;

// From compute capability 9.0, a kernel may start while the one before it still runs, and wait here for its
// results. That halves the gap between the many short kernels of an indexed projection.
template <class Count, class Work>
__global__ void __launch_bounds__(shareThreads, 4)
    shareKernel(const __grid_constant__ Count count, const __grid_constant__ Work work)
{
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
    cudaTriggerProgrammaticLaunchCompletion();
#endif
    const BlockRange share{int(blockIdx.x * shareThreads + threadIdx.x), count(),
                           int(gridDim.x * shareThreads)};
    if (share.first < share.end)
        work(share);
}

// CpuSystem says what each member is for.
struct CudaSystem {
    // Each worker takes four points, as one 16-byte load from each coordinate array.
    static constexpr int lanes = 4, stepLanes = lanes, teamSize = blockPoints / lanes;
    static constexpr int stridedLaneStep = teamSize; // so that neighbouring threads read neighbouring structs
    using StepCount = std::uint32_t;
    static constexpr bool privateCopies = false;
    static constexpr int chunk = 1, boxLanes = 1, leafTeam = leafPoints / lanes;

    cudaStream_t stream;
    int multiprocessors, computeMajor;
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

    // Thrust's loops need the count on the host. This starts as many threads as the chip holds at once.
    template <class Count, class Work>
    void forEachShare(int mostItems, int, const Count& count, const Work& work) const
    {
        struct Facts {
            int blocksPerMultiprocessor = 1;
            cudaFuncAttributes kernel{};
        };
        static const Facts facts = [] {
            Facts found;
            cudaOccupancyMaxActiveBlocksPerMultiprocessor(&found.blocksPerMultiprocessor,
                                                          shareKernel<Count, Work>, shareThreads, 0);
            cudaFuncGetAttributes(&found.kernel, shareKernel<Count, Work>);
            return found;
        }();
        // Before CUDA 12.3, a graph cannot capture such a launch.
        const bool mayStartEarly =
            computeMajor >= 9 && facts.kernel.ptxVersion >= 90 && CUDART_VERSION >= 12030;
        cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
        early.val.programmaticStreamSerializationAllowed = 1;
        const int blocks =
            lesser(mostItems / shareThreads + 1, multiprocessors * facts.blocksPerMultiprocessor);
        const cudaLaunchConfig_t launch{dim3(blocks), dim3(shareThreads),     0, stream,
                                        &early,       mayStartEarly ? 1U : 0U};
        cudaLaunchKernelEx(&launch, shareKernel<Count, Work>, count, work); // the backend checks for an error
    }

    // One atomic for each warp.
    struct ListWriter {
        WorkList list;

        __device__ void add(std::uint32_t entry) const
        {
            const unsigned threads = __activemask(),
                           before = __popc(threads & ((1U << threadIdx.x % 32) - 1));
            const std::uint32_t first = before == 0 ? ::atomicAdd(list.count, __popc(threads)) : 0;
            list.entries[__shfl_sync(threads, first, __ffs(int(threads)) - 1) + before] = entry;
        }
        __device__ void flush() const {}
    };

    void sortByKey(std::uint32_t* keys, std::uint32_t* values, std::int64_t count) const
    {
        thrust::stable_sort_by_key(policy(), keys, keys + count, values);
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

    // The warp's threads take neighbouring points at a time, so that each of its reads and atomics touches a
    // small patch of the image.
    static __device__ Loaded loadLeaf(const PointArrays& points, std::size_t first)
    {
        Loaded loaded;
        RL_UNROLL
        for (int lane = 0; lane < lanes; ++lane) {
            const std::size_t i = first + lane * leafTeam;
            loaded.points[lane] = {__ldcs(points.x + i), __ldcs(points.y + i), __ldcs(points.z + i)};
        }
        return loaded;
    }

    // The points of a distant node fall in one pixel, where their atomics would queue. So of those that share
    // the pixel of the warp's middle thread, only the nearest go on.
    static __device__ bool winsInWarp(bool contends, int pixel, std::uint32_t depth)
    {
#if __CUDA_ARCH__ >= 800
        const bool shares = (pixel == __shfl_sync(wholeWarp, pixel, 16)) & contends;
        const std::uint32_t least = __reduce_min_sync(wholeWarp, shares ? depth : ~0U);
        return contends & (!shares | (depth == least));
#else
        return contends;
#endif
    }

    // A whole warp calls this together, as it does countMissed().
    static __device__ void keepLeastInOrder(Key* keys, const int* pixels, const float* squared,
                                            std::uint32_t firstPlace, std::uint32_t stride, PointOrder order,
                                            PointRange leftOut)
    {
        bool contends[lanes];
        RL_UNROLL
        for (int lane = 0; lane < lanes; ++lane)
            contends[lane] =
                __float_as_uint(squared[lane]) <= lesser(depthOf(keys[pixels[lane]]), depthOf(emptyKey) - 1);
        if (!__any_sync(wholeWarp, contends[0] | contends[1] | contends[2] | contends[3]))
            return;
        if (leftOut.count > 0) {
            RL_UNROLL
            for (int lane = 0; lane < lanes; ++lane)
                contends[lane] =
                    contends[lane] && !leftOut.contains(order.indices[firstPlace + lane * stride]);
        }
        Key offers[lanes], before[lanes];
        bool ties = false;
        RL_UNROLL
        for (int lane = 0; lane < lanes; ++lane) {
            offers[lane] = makeKey(squared[lane], firstPlace + lane * stride);
            before[lane] = offers[lane];
            if (winsInWarp(contends[lane], pixels[lane], __float_as_uint(squared[lane])))
                before[lane] = ::atomicMin(keys + pixels[lane], offers[lane]);
        }
        RL_UNROLL
        for (int lane = 0; lane < lanes; ++lane)
            ties |= isTie(before[lane], offers[lane]);
        if (!ties)
            return;
        RL_UNROLL
        for (int lane = 0; lane < lanes; ++lane) {
            if (isTie(before[lane], offers[lane]))
                order.settleTie<CudaSystem>(keys + pixels[lane], before[lane], offers[lane]);
        }
    }

    static __device__ void countMissed(Counters& slot, std::uint32_t outside, std::uint32_t invalid)
    {
        const std::uint32_t both = overWarp<Combine::Sum>(wholeWarp, outside | invalid << 16);
        if (both & 0xFFFF)
            ::atomicAdd(&slot.outside, both & 0xFFFF);
        if (both >> 16)
            ::atomicAdd(&slot.invalid, both >> 16);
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
    static __device__ T atomicMin(T* at, T value)
    {
        return ::atomicMin(at, value);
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
    CudaSystem system{
        static_cast<cudaStream_t>(queue.stream), queue.multiprocessors, queue.computeMajor, {queue.scratch}};
    execute(system, stage);
}

} // namespace rangeloom
