// Turns the CUDA runtime's status codes into errors in words.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <memory>
#include <type_traits>

namespace rl {

// `doing` completes "CUDA failed to ...". `bytes` is what an allocation asked for.
void checkCuda(cudaError_t status, const char* doing, std::int64_t bytes = 0);

// Releasing cannot throw, and its failure must not be blamed on a later call.
inline void forgetFailure(cudaError_t status)
{
    if (status != cudaSuccess)
        cudaGetLastError();
}

template <auto Release>
struct CudaRelease {
    template <class Handle>
    void operator()(Handle handle) const
    {
        forgetFailure(Release(handle));
    }
};

template <class Handle, auto Release>
using CudaOwned = std::unique_ptr<std::remove_pointer_t<Handle>, CudaRelease<Release>>;

} // namespace rl
