// Runs stages on the GPU, as Thrust algorithms on one stream. The loops neither allocate nor wait.
#pragma once

#define RL_STAGE(Stage) template void runOnCuda(const Stage&, const CudaQueue&)

#include "gpu/runtime/CudaPixels.cuh"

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

// From compute capability 9.0, a kernel may start while the one before it still runs, and wait here for its
// results. That saves a microsecond on each of the short kernels of an indexed projection.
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
struct CudaSystem : CudaPixels {
    static constexpr int chunk = 1, boxLanes = 1;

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
};

template <class Stage>
void runOnCuda(const Stage& stage, const CudaQueue& queue)
{
    CudaSystem system{{},
                      static_cast<cudaStream_t>(queue.stream),
                      queue.multiprocessors,
                      queue.computeMajor,
                      {queue.scratch}};
    execute(system, stage);
}

} // namespace rangeloom
