// Turns the CUDA runtime's status codes into errors in words.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <memory>
#include <type_traits>

namespace rangeloom {

// `doing` completes "CUDA failed to ...". `bytes` is what an allocation asked for.
void checkCuda(cudaError_t status, const char* doing, std::int64_t bytes = 0);

// True in a child of fork() whose parent had used CUDA through this library. It must not call CUDA at all,
// even to free what it inherited.
bool isForkedFromCuda();

// For destructors, which cannot throw. It clears the error, so that a later call is not blamed for it.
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
        if (!isForkedFromCuda())
            forgetFailure(Release(handle));
    }
};

template <class Handle, auto Release>
using CudaOwned = std::unique_ptr<std::remove_pointer_t<Handle>, CudaRelease<Release>>;

} // namespace rangeloom
