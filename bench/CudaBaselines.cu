#include "bench/BaselineStages.h"
#include "gpu/CudaSystem.cuh"

namespace rl {

// Hands Thrust memory that was allocated before the clock started.
struct ScratchAllocator {
    using value_type = char;

    char *next, *end;

    char* allocate(std::ptrdiff_t bytes)
    {
        if (bytes > end - next)
            throw std::bad_alloc();
        char* given = next;
        next += (bytes + 255) / 256 * 256;
        return given;
    }

    void deallocate(char*, std::size_t) {}
};

void execute(CudaSystem& system, const SortBased& stage)
{
    ScratchAllocator allocator{stage.scratch, stage.scratch + stage.scratchBytes};
    sortBased(system, stage, thrust::cuda::par_nosync(allocator).on(system.stream));
}

void runBaselineOnCuda(const Baseline& baseline, void* stream)
{
    CudaSystem system{static_cast<cudaStream_t>(stream), 0};
    thrust::cuda_cub::throw_on_error(
        cudaDeviceGetAttribute(&system.multiprocessors, cudaDevAttrMultiProcessorCount, 0), "query the GPU");
    std::visit([&](const auto& stage) { execute(system, stage); }, baseline);
}

} // namespace rl
