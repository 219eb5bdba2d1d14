// Compiles every stage for the GPU.
#include "gpu/CudaSystem.cuh"
#include "gpu/Stage.h"

namespace rl {

void runOnCuda(const Stage& stage, void* stream, int multiprocessors)
{
    CudaSystem system{static_cast<cudaStream_t>(stream), multiprocessors};
    std::visit([&](const auto& one) { execute(system, one); }, stage.one);
}

} // namespace rl
