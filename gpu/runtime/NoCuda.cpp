// Takes the place of the Cuda*.cpp files in a build without a CUDA toolkit.
#include "gpu/runtime/Devices.h"
#include "gpu/runtime/Interop.h"

#ifndef RANGELOOM_NO_CUDA_REASON // cmake/Cuda.cmake gives the real one
#define RANGELOOM_NO_CUDA_REASON "no CUDA toolkit was found"
#endif

namespace rangeloom {
namespace {

constexpr const char* problem = "this build has no CUDA: " RANGELOOM_NO_CUDA_REASON;

} // namespace

CudaFacts cudaFacts()
{
    return {{}, {}, {}, problem};
}

std::unique_ptr<Backend> makeCudaBackend(std::optional<CUstream_st*>, std::optional<int>)
{
    throw DeviceError(problem);
}

std::shared_ptr<void> registerGlBuffer(unsigned)
{
    throw DeviceError(problem);
}

GlMapping::GlMapping(Backend& backend, std::vector<void*> registered)
    : m_stream(backend.stream()), m_registered(std::move(registered))
{
}

GlMapping::~GlMapping() = default;

void* GlMapping::pointer(void*) const
{
    throw DeviceError(problem);
}

void GlMapping::unmap() {}

} // namespace rangeloom
